package roll

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/ties"
)

// setPaces marks the cells that do not simply move by the report's step.
func (e *Edition) setPaces() {
	e.fixHistory()
	cal := e.Calendar
	if cal.Step == period.Yearly || cal.Step == period.Weekly {
		return
	}
	offsets := map[passage][]int{}
	e.eachCell(func(i int, c *cell) {
		if offset, ok := e.offsetOf(c); ok && c.was().HasPart() && !slices.Contains(offsets[e.passage(i)], offset) {
			offsets[e.passage(i)] = append(offsets[e.passage(i)], offset)
		}
	})
	e.eachCell(func(i int, c *cell) {
		m, beside := c.Key.Meaning, offsets[e.passage(i)]
		offset, _ := e.offsetOf(c)
		switch {
		case c.Pace != "":
		case offset == -cal.Elapsed && m.Period.HasPart() && speaksOfYearEnd(e.doc.Figures[i].Words):
			c.Pace = ties.Yearly
		case m.Span == period.YearToDate, m.Span == period.Half && m.Period.Half == 0 && cal.Elapsed == 6 && cal.Step != period.HalfYearly:
			c.Pace = ties.Cumulative
		case !m.Period.HasPart():
		case m.Span == period.FullYear, e.isLastYearEnd(i, c, offset, beside), e.isWholeYear(beside):
			c.Pace = ties.Yearly
		case offset == 12-cal.Elapsed && offset > cal.Step.Months() && !slices.Contains(beside, offset-cal.Step.Months()):
			c.Pace = ties.Yearly // where the year is expected to end
		case m.Period.Month != 0 && len(beside) <= 3 && (offset == -cal.Step.Months() || offset == -12):
			c.Pace = ties.Stepped
			c.mayBeYearEnd = offset == -cal.Elapsed && m.Period.Day != 0 && m.Span == "" && !slices.Contains(beside, offset-cal.Step.Months())
		}
	})
}

// offsetOf places a cell's period. A forecast that names no year is for this one.
func (e *Edition) offsetOf(c *cell) (int, bool) {
	p := c.was()
	if p.Year == 0 && p.Relative == "" && p.HasPart() && c.Key.Meaning.Scenario == period.Forecast {
		p.Year, p.Fiscal = e.Calendar.Year, true
	}
	return e.Calendar.Offset(p)
}

// isLastYearEnd reports whether a date is there for being the last year end, and
// not as one of a run. After one step, or after twelve months, it could be an
// ordinary comparative, and only a balance sheet's is taken for the year end.
func (e *Edition) isLastYearEnd(figure int, c *cell, offset int, beside []int) bool {
	elapsed, step := e.Calendar.Elapsed, e.Calendar.Step.Months()
	if offset != -elapsed || c.was().Month == 0 {
		return false
	}
	isBalance := len(beside) <= 3 && e.isOnBalanceSheet(figure, c)
	if elapsed == step || elapsed == 12 {
		return isBalance && !slices.Contains(beside, offset-step)
	}
	return (isBalance || c.was().Day != 0) && !slices.Contains(beside, offset+step)
}

func (e *Edition) isOnBalanceSheet(figure int, c *cell) bool {
	f := e.doc.Figures[figure]
	return strings.EqualFold(c.Key.Ref.Sheet, "BS") ||
		hasPhrase(strings.Join([]string{f.Heading, f.Outer, c.Key.Title, c.Key.Ref.Sheet}, " / "), "balance sheet", "balance sheets", "financial position")
}

func speaksOfYearEnd(text string) bool {
	return hasPhrase(text, "year end", "yearend", "start of the year", "beginning of the year", "end of last year", "end of the year", "end of the prior year")
}

// isWholeYear reports whether a table sets out this year from start to end,
// periods still to come included. It is then a frame that fills, not a window that slides.
func (e *Edition) isWholeYear(offsets []int) bool {
	elapsed := e.Calendar.Elapsed
	if len(offsets) != 4 && len(offsets) != 12 || elapsed == 12 {
		return false
	}
	return slices.Min(offsets) == 12/len(offsets)-elapsed && slices.Max(offsets) == 12-elapsed
}

// fixHistory pins the cells whose sentence makes their period a fixed point:
// the 2015 of "up 80% since 2015". A recent period moves whatever the words.
func (e *Edition) fixHistory() {
	for _, w := range e.words {
		if w.length != nil || !w.isHistory() || e.isRecent(w.Period) {
			continue
		}
		figures, reach := e.layout.under(w, func(i int) bool { return e.figures[i].course == rolled })
		for n := 0; (reach == sameSentence || reach == sameLine && w.isName()) && n < len(figures); n++ {
			for k := range e.figures[figures[n]].cells {
				if c := &e.figures[figures[n]].cells[k]; e.names(w, c) {
					c.fixed = true
				}
			}
		}
	}
}

// isRecent reports whether p is the report's own period, the one before or
// after it, or the same a year earlier.
func (e *Edition) isRecent(p period.Period) bool {
	offset, ok := e.Calendar.Offset(p)
	length := max(p.Grain().Months(), e.Calendar.Step.Months(), 1)
	if ok && e.Calendar.Step != period.Weekly && length > e.Calendar.Step.Months() {
		// A longer period is placed by the one that the report is in.
		offset -= (length - e.Calendar.Elapsed%length) % length
	}
	return ok && (offset == 0 || offset == -length || offset == length || offset == -12 && p.Week == 0 || offset == -52)
}
