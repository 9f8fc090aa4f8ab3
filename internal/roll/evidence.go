package roll

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/ties"
)

// This file asks whether a cell that was found for the next period really holds it.

// floats reports whether nothing in a cell's headings shows that it has moved on.
func (e *Edition) floats(c *cell) bool {
	m, next := c.Key.Meaning, c.next.Key()
	switch {
	case c.fixed, c.Pace == ties.Yearly, isAmongOtherPeriods(c.Key, next):
		return false
	case m.Period.HasPart():
		return m.Period == c.now() && m.Period.Year == 0 && e.Calendar.Turns(m.Period.Grain())
	case m.Span == period.FullYear && !e.Calendar.Turns(period.Yearly):
		return false
	case e.Calendar.Step == period.Yearly && m.Period != c.now():
		return false
	case m.Period == c.now() && c.Pace != ties.Cumulative && namesOtherPeriods(c.Key, next):
		return false // "Q3 vs Q2" has become "Q4 vs Q3"
	}
	return m.Period.Year == 0 || c.Key.Row.Beside != nil || c.Key.Col.Beside != nil || m.Span != "" && m.Span != period.FullYear
}

func isAmongOtherPeriods(was, now fact.Key) bool {
	return now.Row.IsOtherPeriodOf(&was.Row) || now.Col.IsOtherPeriodOf(&was.Col)
}

func namesOtherPeriods(a, b fact.Key) bool {
	periods := func(k fact.Key) []period.Period {
		var named []period.Period
		for _, text := range slices.Concat(k.Row.Path, k.Col.Path) {
			for _, m := range period.Find(text) {
				named = append(named, m.Period)
			}
		}
		return named
	}
	return !slices.Equal(periods(a), periods(b))
}

// line is the row or column of a source that stands for a period, or for none.
type line struct {
	table *fact.Table
	isRow bool
	index int
}

func lineOf(c *cell) line {
	t := c.next.Table
	row, col := &t.Rows[c.next.Row], &t.Cols[c.next.Col]
	byRow := row.Period.HasPart() && !col.Period.HasPart() || col.Period.IsZero() && col.Span == "" && (!row.Period.IsZero() || row.Span != "")
	switch sameRow, sameCol := slices.Equal(row.Path, c.Key.Row.Path), slices.Equal(col.Path, c.Key.Col.Path); {
	case sameRow != sameCol:
		byRow = sameCol
	case c.floats:
		byRow = c.Key.Col.Beside == nil && (byRow || c.Key.Row.Beside != nil)
	}
	if byRow {
		return line{t, true, c.next.Row}
	}
	return line{t, false, c.next.Col}
}

func (l line) String() string {
	side := "column"
	if l.isRow {
		side = "row"
	}
	return fmt.Sprintf("the %s %q on sheet %q", side, strings.Join(l.headings().Path, " "), l.table.Sheet.Name)
}

func (l line) headings() *fact.Line {
	if l.isRow {
		return &l.table.Rows[l.index]
	}
	return &l.table.Cols[l.index]
}

// fact returns the number where the line meets one of the other side.
func (l line) fact(cross int) (fact.Fact, bool) {
	if l.isRow {
		return l.table.Fact(l.index, cross)
	}
	return l.table.Fact(cross, l.index)
}

func (l line) length() int {
	if l.isRow {
		return len(l.table.Cols)
	}
	return len(l.table.Rows)
}

// across returns the numbers that share f's row, if l is a column, or else its column.
func (l line) across(f fact.Fact) []fact.Fact {
	other := line{l.table, !l.isRow, f.Row}
	if l.isRow {
		other.index = f.Col
	}
	var facts []fact.Fact
	for i := range other.length() {
		if f, ok := other.fact(i); ok && i != l.index {
			facts = append(facts, f)
		}
	}
	return facts
}

// tally is what the linked cells of a floating line show.
type tally struct {
	// next and other count the cells that add up for the next period, and for some other.
	next, other int
	// changed and same count those whose value has changed since it was printed, and has not.
	changed, same int
	// timed says that the line is about some period, and overshot that its table has gone past the next.
	timed, overshot bool
}

// judgeFloating decides, line by line, whether headings such as "YTD" and
// "Change" now stand over the next period: by their arithmetic where that can
// be followed, and else by whether their numbers have changed.
func (e *Edition) judgeFloating() {
	tallies := map[line]*tally{}
	e.eachCell(func(_ int, c *cell) {
		if !c.floats {
			return
		}
		l := lineOf(c)
		if tallies[l] == nil {
			tallies[l] = &tally{}
		}
		e.count(tallies[l], l, c)
	})
	e.eachCell(func(i int, c *cell) {
		if !c.floats {
			return
		}
		f := &e.figures[i]
		switch t := tallies[lineOf(c)]; {
		case t.next > t.other:
		case t.other > 0:
			f.stick("%s still adds up for another period than %s", lineOf(c), e.Next())
		case t.overshot:
			f.stick("%s names no period, and its table has gone past %s", lineOf(c), e.Next())
		case t.changed > 0 && (t.changed >= t.same || !t.timed && c.next.Value != c.Value):
		case t.timed:
			f.stick("%s names no period and has not changed, so it still seems to be for %s", lineOf(c), e.Calendar.Now)
		default:
			c.floats = false
		}
	})
	for i := range e.figures {
		f := &e.figures[i]
		isDated := func(c cell) bool {
			return c.moves() || !c.was().IsZero() || c.next.Value != c.Value || c.Key.Meaning.Span != ""
		}
		if f.course == rolled && !slices.ContainsFunc(f.cells, isDated) && e.doc.Judgements[i].Verdict == ties.InStep {
			f.course = undated
		}
	}
}

func (e *Edition) count(t *tally, l line, c *cell) {
	key, next := c.Key, c.next.Key()
	t.timed = t.timed || key.Row.Beside != nil || key.Col.Beside != nil || key.Meaning.Span != "" || !key.Meaning.Period.IsZero()
	switch {
	case c.next.Value != c.Value:
		t.changed++
	case c.Value != 0:
		t.same++
	}
	for _, sides := range [][2]fact.LineKey{{key.Row, next.Row}, {key.Col, next.Col}} {
		if was, now := sides[0].Beside, sides[1].Beside; was != nil && now != nil {
			before, _ := e.Calendar.Offset(was.Last)
			after, _ := e.Calendar.Offset(now.Last)
			t.overshot = t.overshot || after-before > max(e.Calendar.Step.Months(), 1)
		}
	}
	if c.next.Value == 0 || e.Calendar.Step == period.Weekly {
		return
	}
	ends := e.endsThatGive(c, l.across(c.next))
	if slices.Contains(ends, e.Calendar.Step.Months()) {
		t.next++
	} else if len(ends) > 0 {
		t.other++
	}
}

// endsThatGive lists the periods, as offsets from the report's, for which the
// dated numbers beside a cell give its value: as the year so far, or as a change.
func (e *Edition) endsThatGive(c *cell, beside []fact.Fact) []int {
	cal, own := e.Calendar, c.next.Meaning()
	yearsBack := 0
	if c.was().Year != 0 && cal.Year != 0 {
		yearsBack = cal.Year - c.was().Year
	} else if c.was().Relative == period.PriorYear {
		yearsBack = 1
	}
	var ends []int
	for _, grain := range []period.Step{period.Monthly, period.Quarterly, period.HalfYearly, period.Yearly} {
		values := map[int]float64{}
		for _, f := range beside {
			m := f.Meaning()
			sameKind := (m.Scenario == period.Budget) == (own.Scenario == period.Budget) && m.Span != period.YearToDate
			if offset, ok := cal.Offset(m.Period); ok && sameKind && m.Period.Grain() == grain {
				if _, taken := values[offset+12*yearsBack]; !taken {
					values[offset+12*yearsBack] = f.Value
				}
			}
		}
		for end, value := range values {
			if c.Pace == ties.Cumulative {
				if sum, ok := sumOfYear(values, end, grain.Months(), cal.Elapsed); ok && isClose(sum, c.next.Value) {
					ends = append(ends, end)
				}
				continue
			}
			for _, back := range []int{grain.Months(), 12} {
				before, ok := values[end-back]
				if ok && own.Span == "" && (isClose(value-before, c.next.Value) || before != 0 && isClose((value-before)/math.Abs(before), c.next.Value)) {
					ends = append(ends, end)
				}
			}
		}
	}
	return ends
}

// sumOfYear adds the periods from the start of a year up to the one at end.
func sumOfYear(values map[int]float64, end, length, elapsed int) (float64, bool) {
	sum := 0.0
	for at := end; ; at -= length {
		value, ok := values[at]
		if !ok || length == 12 {
			return 0, false
		}
		if sum += value; (at-length+elapsed)%12 == 0 {
			return sum, true
		}
	}
}

func isClose(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Max(math.Abs(a), math.Abs(b)) }

// refusePlaceholders stops at a period that is in the workbook but has not been
// filled in: a line of zeros, or one where a steady series would go on.
func (e *Edition) refusePlaceholders() {
	if e.options.Zeros {
		return
	}
	empty := map[line]bool{}
	e.eachCell(func(i int, c *cell) {
		scenario := c.Key.Meaning.Scenario
		if c.next.Value != 0 || c.was() == c.now() && !c.floats || scenario == period.Budget || scenario == period.Forecast {
			return
		}
		l := lineOf(c)
		if _, known := empty[l]; !known {
			empty[l] = e.isUnfilled(l, c)
		}
		if empty[l] {
			e.figures[i].stick("%s holds little but zeros, so it looks like a placeholder", l)
		} else if e.breaksSteadyRun(i, l, c) {
			e.figures[i].stick("%s is 0 after a run of steady numbers, so it looks like a placeholder", c.next.Ref())
		}
	})
}

// breaksSteadyRun reports whether a 0 follows periods that were all much alike.
// A dash is meant, and so may a 0 be in a yearly table, where a loan gets repaid.
func (e *Edition) breaksSteadyRun(figure int, l line, c *cell) bool {
	if c.floats || c.next.Nil || c.Value == 0 || e.Calendar.Step == period.Yearly && e.passage(figure).table >= 0 {
		return false
	}
	steady := 0
	for _, f := range l.across(c.next) {
		m := f.Meaning()
		if offset, ok := e.Calendar.Offset(m.Period); !ok || offset > 0 || m.Span != c.next.Meaning().Span || m.Period.Grain() != c.now().Grain() {
			continue
		}
		if ratio := f.Value / c.Value; ratio < 0.25 || ratio > 4 {
			return false
		}
		steady++
	}
	return steady >= 2
}

// isUnfilled reports whether nearly all of a line is zero or blank where the
// period before had numbers. Opening balances and the like are there from the start.
func (e *Edition) isUnfilled(l line, c *cell) bool {
	if own := l.headings(); own.Period.IsZero() && own.Span == "" {
		// The period is the whole table's, and no stores closed is a result like any other.
		filled, zeros := 0, 0
		for f := range l.table.Facts() {
			if f.Value == 0 {
				zeros++
			} else if f.Meaning().Period == c.now() && f.Meaning().Scenario == c.next.Meaning().Scenario {
				filled++
			}
		}
		return zeros > 3*filled
	}
	before, hasBefore := line{}, false
	if old := e.pack.Facts.Resolve(c.Key); old.Outcome == fact.Found && old.Fact.Table == l.table {
		if before = (line{l.table, l.isRow, old.Fact.Col}); l.isRow {
			before.index = old.Fact.Row
		}
		hasBefore = before != l
	}
	filled, unfilled := 0, 0
	for i := range l.length() {
		f, ok := l.fact(i)
		had := ok
		if hasBefore {
			was, _ := before.fact(i)
			had = was.Value != 0
		}
		if f.Value != 0 {
			filled++
		} else if had {
			unfilled++
		}
	}
	return unfilled > 3*filled
}
