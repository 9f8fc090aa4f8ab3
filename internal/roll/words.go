package roll

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/ties"
)

// reason says why words that could have moved were left.
type reason uint8

const (
	// settled is for words that moved, and those that had no need to.
	settled reason = iota
	// historic words name a fixed point in time, or are part of a name.
	historic
	// heldBack words stand over figures that stay.
	heldBack
	// unsure words may or may not go with the report's period.
	unsure
	// unwritable words cannot be edited where they stand.
	unwritable
	// doubtful words may name no period at all.
	doubtful
)

func (e *Edition) moveWords() {
	known := e.movedPeriods()
	for _, w := range e.words {
		w.figures, w.reach = e.layout.under(w, func(i int) bool { return e.figures[i].course != ignored && !e.isNoteMark(i, w) })
	}
	for n, w := range e.words {
		if w.length != nil {
			e.moveLength(w)
			continue
		}
		if e.moveYearHeading(w) {
			continue
		}
		var next *word
		if n+1 < len(e.words) {
			next = e.words[n+1]
		}
		to := e.decide(w, next, known)
		if to == w.Period {
			continue
		}
		text, ok := period.Rewrite(e.doc.Text.Paragraphs[w.paragraph].Text, w.Mention, to)
		switch {
		case ok && !e.isMisplaced(w):
			w.next, w.left = e.inStyleOfMonths(w, text, to), settled
		case w.reach >= sameLine:
			e.obstructWord(w, fmt.Sprintf("its figures move on, and tieout cannot tell how to write %s in this style", e.Calendar.Next(w.Resolve(e.Calendar.Now))))
		default:
			w.left = unsure
		}
	}
}

// isNoteMark reports whether a figure is only the 1 of a heading such as "(Restated)1 2025".
func (e *Edition) isNoteMark(figure int, w *word) bool {
	m := e.doc.Text.Mentions[figure]
	return e.figures[figure].course == unlinked && len(m.Text) == 1 && m.Paragraph == w.paragraph && e.doc.Text.Paragraphs[w.paragraph].Cell != nil
}

// inStyleOfMonths shortens the month that takes the place of "May", which shows
// no style of its own, if the nearest month that is used in the same way is short.
func (e *Edition) inStyleOfMonths(w *word, text string, to period.Period) string {
	if w.Month != 5 || to.Month == 5 {
		return text
	}
	paragraphs := e.doc.Text.Paragraphs
	distance := func(other *word) int {
		const apart = 1 << 20
		gap, a, b := max(other.paragraph-w.paragraph, w.paragraph-other.paragraph), paragraphs[w.paragraph].Cell, paragraphs[other.paragraph].Cell
		if (a == nil) != (b == nil) || a != nil && a.Table != b.Table {
			gap += apart
		}
		return gap
	}
	var nearest *word
	for _, other := range e.words {
		isAlike := other.Month != 0 && other.Month != 5 && (other.Day == 0) == (w.Day == 0) && (other.Year == 0) == (w.Year == 0)
		if isAlike && (nearest == nil || distance(other) < distance(nearest)) {
			nearest = other
		}
	}
	long := time.Month(to.Month).String()
	at := strings.Index(strings.ToLower(text), strings.ToLower(long))
	if nearest == nil || at < 0 || isProse(w.before+w.text+w.after) && paragraphs[nearest.paragraph].Cell != nil {
		return text
	}
	name := strings.ToLower(time.Month(nearest.Month).String())
	if written := strings.ToLower(nearest.text); strings.Contains(written, name) || !strings.Contains(written, name[:3]) {
		return text
	}
	return text[:at+3] + text[at+len(long):]
}

// isMisplaced reports whether "Q4 last year" would need other words for its year when it moves.
func (e *Edition) isMisplaced(w *word) bool {
	cal := e.Calendar
	if w.Relative == "" || cal.Now.Year == 0 {
		return false
	}
	return cal.Next(w.Resolve(cal.Now)) != cal.Next(w.Period).Resolve(e.Next())
}

// movedPeriods gives what has taken the place of each period that a figure states.
func (e *Edition) movedPeriods() map[period.Period]period.Period {
	known := map[period.Period]period.Period{}
	e.eachCell(func(_ int, c *cell) {
		if _, seen := known[c.was()]; !c.fixed && (!seen || c.Pace != ties.Yearly) {
			known[c.was()] = c.now()
		}
	})
	return known
}

// rolling returns the cells of those figures that roll.
func (e *Edition) rolling(figures []int) []*cell {
	var cells []*cell
	for _, i := range figures {
		for n := 0; e.figures[i].course == rolled && n < len(e.figures[i].cells); n++ {
			cells = append(cells, &e.figures[i].cells[n])
		}
	}
	return cells
}

// decide returns the period that a word will name, and notes why if it is the same one.
func (e *Edition) decide(w, next *word, known map[period.Period]period.Period) period.Period {
	cal, cells := e.Calendar, e.rolling(w.figures)
	bound := slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return !e.names(w, c) })
	if w.left == doubtful && (len(bound) == 0 || w.reach < sameLine) {
		if offset, ok := cal.Offset(w.Period); ok && offset == 0 && cal.Step == period.Monthly && !w.precedes(1, "i we you it be not") {
			w.left = unsure
		}
		return w.Period
	}
	free := cal.Next(w.Period)
	startsYear := w.opensRange(next) && e.startsYear(w, next, cells)
	if startsYear || w.endsYear() && cal.Step != period.Yearly && !e.isRollingYear(w, cells) {
		free, bound = cal.NextYearly(w.Period), nil
	} else if exact, ok := known[w.Period]; ok && w.Day != 0 {
		free = exact // a year of 52 weeks ends on another day
	}
	stay := func(why reason) period.Period {
		if free != w.Period {
			w.left = why
		}
		return w.Period
	}
	switch {
	case w.isName() || w.reach == sameLine && e.isLabel(w, bound):
		return stay(historic)
	case len(w.figures) > 0 && len(cells) == 0 && !e.isTitle(w):
		return stay(heldBack)
	case len(bound) > 0 && w.reach >= sameLine:
		return e.follow(w, bound)
	case w.reach == sameSentence && e.namesStillFigure(w):
		return stay(heldBack)
	case w.isHistory() && (!e.isRecent(w.Period) || w.reach != sameSentence):
		return stay(historic)
	case len(bound) > 0 && !isProse(w.before+w.text+w.after) && agree(e.targets(w, bound)):
		return e.follow(w, bound)
	case startsYear || e.goesWithReport(w, next, known):
		return free
	case e.isLongAgo(w.Period):
		return stay(historic)
	}
	return stay(unsure)
}

// names reports whether a word is one way of naming a cell's period. "2026" may
// name a cell for Q3 2026, but "Q3 2026" does not name one for the whole year.
// In an annual report the day on which a year ends does.
func (e *Edition) names(w *word, c *cell) bool {
	p, was := w.Period, c.was()
	if relation := period.Compare(p, was); relation != period.Same && relation != period.Compatible || p.Range != was.Range {
		return false
	}
	offset, _ := e.Calendar.Offset(p)
	endsYear := e.Calendar.Step == period.Yearly && p.Day != 0 && (w.reach == sameLine || w.endsYear() || offset%12 == 0)
	return was.HasPart() || !p.HasPart() || endsYear
}

// targets gives the period that each cell would have a word name. Cells of exactly its period speak alone.
func (e *Edition) targets(w *word, bound []*cell) []period.Period {
	if w.reach == sameSentence && slices.ContainsFunc(bound, func(c *cell) bool { return c.was() == w.Period }) {
		bound = slices.DeleteFunc(slices.Clone(bound), func(c *cell) bool { return c.was() != w.Period })
	}
	targets := make([]period.Period, len(bound))
	for i, c := range bound {
		was, now := c.was(), c.now()
		switch {
		case was == now:
			targets[i] = w.Period
		case !w.HasPart():
			targets[i] = w.AddYears(now.Year - was.Year)
		case w.Day != 0 && was.Day != 0:
			targets[i] = w.AddYears(now.Year - was.Year)
			targets[i].Month, targets[i].Day = now.Month, now.Day
		case w.Day != 0 && !was.HasPart():
			targets[i] = e.yearEndNear(w, w.AddYears(now.Year-was.Year))
		default:
			targets[i] = e.shiftOf(c).Move(w.Period)
		}
	}
	return targets
}

// yearEndNear finds the day on which a year of 52 weeks ends, where the cells name
// only the year. If the document has no such date, the same day will have to do.
func (e *Edition) yearEndNear(w *word, guess period.Period) period.Period {
	if w.EndsMonth() || w.Year == 0 {
		return guess
	}
	for _, other := range e.words {
		if days := guess.DaysTo(other.Period); other.Day != 0 && other.reach == w.reach && -7 < days && days < 7 {
			guess.Year, guess.Month, guess.Day = other.Year, other.Month, other.Day
			return guess
		}
	}
	w.doubt = "the workbook does not say on which day that year ends"
	return guess
}

func agree(targets []period.Period) bool { return len(slices.Compact(slices.Clone(targets))) == 1 }

// follow moves a word as the cells that it names have moved.
func (e *Edition) follow(w *word, bound []*cell) period.Period {
	targets := e.targets(w, bound)
	if w.reach == sameSentence && !agree(targets) {
		// In "Q4 was 5 and Q3 was 4 in 2026" no one year will do, but a word may belong to its neighbour alone.
		if nearest := e.nearestNamed(w, bound); nearest != nil && w.HasPart() {
			targets = e.targets(w, []*cell{nearest})
		}
	}
	if !agree(targets) {
		other := targets[slices.IndexFunc(targets, func(p period.Period) bool { return p != targets[0] })]
		e.obstructWord(w, fmt.Sprintf("it would have to read both %s and %s; give each of its figures a period of its own", targets[0], other))
		return w.Period
	}
	if w.left = settled; bound[0].fixed {
		w.left = historic
	}
	return targets[0]
}

// nearestNamed returns the cell, among bound, of the figure that stands closest to a word.
func (e *Edition) nearestNamed(w *word, bound []*cell) *cell {
	var nearest *cell
	least := 0
	for _, i := range w.figures {
		m := e.doc.Text.Mentions[i]
		for _, c := range e.rolling([]int{i}) {
			if gap := max(m.Start-w.End, w.Start-m.End); slices.Contains(bound, c) && (nearest == nil || gap < least) {
				nearest, least = c, gap
			}
		}
	}
	return nearest
}

// isLabel reports whether a period in a row's or column's heading is part of
// its name: the source's heading keeps it, or figures of other periods stand under it too.
func (e *Edition) isLabel(w *word, bound []*cell) bool {
	clashes := func(c *cell) bool { return period.Compare(w.Period, c.was()) == period.Clash }
	holds := func(was fact.LineKey, now *fact.Line) bool {
		return slices.Equal(was.Path, now.Path) && slices.ContainsFunc(now.Path, func(text string) bool {
			return slices.ContainsFunc(period.Find(text), func(m period.Mention) bool { return m.Period == w.Period })
		})
	}
	for _, i := range w.figures {
		if cells := e.rolling([]int{i}); len(bound) > 0 && len(cells) == 1 && clashes(cells[0]) && !e.namesSeveral(w) {
			return true
		}
	}
	cells := e.rolling(w.figures)
	return slices.ContainsFunc(cells, func(c *cell) bool { return c.was() != c.now() }) && !slices.ContainsFunc(cells, func(c *cell) bool {
		t := c.next.Table
		return !holds(c.Key.Row, &t.Rows[c.next.Row]) && !holds(c.Key.Col, &t.Cols[c.next.Col])
	})
}

// namesSeveral reports whether a word's heading is little but periods: "Q3 vs Q2", or a year over its quarters and last year's.
func (e *Edition) namesSeveral(w *word) bool {
	return len(period.Find(w.before+" | "+w.after)) > 0 || len(terms(w.before+w.after)) == 0
}

// namesStillFigure reports whether the figure closest to a word, which names no
// linked one, is a figure that stays: the Q2 of "against $4m in Q2".
func (e *Edition) namesStillFigure(w *word) bool {
	nearest := slices.MinFunc(w.figures, func(a, b int) int {
		gap := func(i int) int { return max(e.doc.Text.Mentions[i].Start-w.End, w.Start-e.doc.Text.Mentions[i].End) }
		return gap(a) - gap(b)
	})
	return e.figures[nearest].course != rolled
}

// isTitle reports whether a word is in the heading of the whole document.
func (e *Edition) isTitle(w *word) bool {
	paragraphs := e.doc.Text.Paragraphs
	first := slices.IndexFunc(paragraphs, func(p doc.Paragraph) bool { return p.Text != "" })
	return w.paragraph == first && paragraphs[first].Role == doc.Heading && w.reach == nearby && e.Moves()
}

// startsYear reports whether the word that opens a range is the start of the year so far.
func (e *Edition) startsYear(w, end *word, cells []*cell) bool {
	cal := e.Calendar
	isStart := w.Quarter == 1 || w.Month == cal.FirstMonth() && w.Day <= 1
	if len(cells) == 0 {
		// The range is this year so far, or last year's to the same point.
		from, _ := cal.Offset(w.Period)
		to, _ := cal.Offset(end.Period)
		isWindow := hasAny(terms(w.before), "last past trailing rolling") || w.Year != 0 && to-from >= 12
		if isStart && !isWindow && cal.Elapsed == 12 && cal.Step != period.Yearly {
			w.doubt = "the range may be the last twelve months, and not the year so far"
		}
		return isStart && !isWindow && cal.Elapsed > cal.Step.Months()
	}
	return isStart && slices.ContainsFunc(cells, func(c *cell) bool { return c.Pace == ties.Cumulative })
}

// isRollingYear reports whether "the year to" a date is the twelve months that
// end with each edition, and not the financial year.
func (e *Edition) isRollingYear(w *word, cells []*cell) bool {
	offset, _ := e.Calendar.Offset(w.Period)
	steps := slices.ContainsFunc(cells, func(c *cell) bool { return c.was().HasPart() && c.Pace != ties.Yearly })
	return (offset == 0 || offset == -12) && (e.Calendar.Elapsed != 12 || steps)
}

// goesWithReport reports whether a word that names no linked figure is about
// the report's own period or one of its comparatives.
func (e *Edition) goesWithReport(w, next *word, known map[period.Period]period.Period) bool {
	cal, prose := e.Calendar, isProse(w.before+w.text+w.after)
	offset, placed := cal.Offset(w.Period)
	_, isKnown := known[w.Period]
	switch grain := w.Grain(); {
	case w.reach == sameLine && !slices.ContainsFunc(e.rolling(w.figures), func(c *cell) bool { return !c.was().IsZero() }) && len(terms(w.before+w.after)) <= 2:
		return true // the heading is all that dates these figures
	case prose && w.reach != sameSentence && w.tellsOfEvent(), w.Range && cal.Step != period.Yearly:
		return false
	case w.endsYear():
		return placed && -24 < offset && offset <= 12 && (!prose || offset > -12 || w.compares() || w.reach == sameSentence)
	case w.opensRange(next) && !next.IsZero() && e.isRecent(next.Period) && placed && (offset > -24 || isKnown && !prose):
		return true
	case w.Day != 0 && !isKnown && !w.EndsMonth() && w.Day != 1 && cal.Step != period.Weekly:
		return false // the day of a meeting
	case grain != "" && grain.Months() < cal.Step.Months():
		return !prose && isKnown || placed && offset == 0 && grain == period.Monthly && (!prose || w.follows(3, "end ended ending at to")) ||
			w.precedes(1, "quarter qtr half") && (w.reach == sameSentence || offset == 0)
	case !prose:
		return isKnown || e.isRecent(w.Period)
	case w.reach == sameSentence:
		if offset < 0 && !w.compares() {
			w.doubt = "no figure beside it is for that period, so it may date something that happened once"
			return e.isRecent(w.Period) && !w.tellsOfEvent()
		}
		return e.isRecent(w.Period)
	}
	// Commentary on an earlier period is true as it stands, unless it is a comparison.
	return e.isRecent(w.Period) && (offset >= 0 || w.compares() || cal.Step != period.Yearly && w.Grain() == cal.Step)
}

func (e *Edition) isLongAgo(p period.Period) bool {
	offset, ok := e.Calendar.Offset(p)
	return ok && p.Year != 0 && offset <= -24
}

// moveLength makes "nine months" into "twelve months" where it is the year so far.
func (e *Edition) moveLength(w *word) {
	cal, cells := e.Calendar, e.rolling(w.figures)
	if w.length.Months != cal.Elapsed || cal.NextElapsed() == cal.Elapsed || cal.Step == period.Weekly ||
		w.follows(1, "last past next trailing rolling within than over every previous preceding coming") || w.precedes(2, "ago earlier later") {
		return
	}
	cumulative := len(slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.Pace != ties.Cumulative }))
	// Three months may be just the quarter, and twelve just a year.
	telling := cal.Elapsed != cal.Step.Months() && cal.Elapsed != 12 || w.follows(1, "first and")
	isSpan := w.follows(1, "first and") || w.precedes(3, "ended ending to")
	switch {
	case cumulative > 0 && (cumulative == len(cells) || telling && w.reach >= sameLine):
	case !telling || !isSpan:
		return
	case len(w.figures) > 0 && len(cells) == 0:
		w.left = heldBack
		return
	case cumulative == 0 && w.reach >= sameLine:
		w.left = unsure
		return
	}
	var ok bool
	if w.next, ok = w.length.Rewrite(cal.NextElapsed()); !ok {
		w.left = unsure
	}
}
