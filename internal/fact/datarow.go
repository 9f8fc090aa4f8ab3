package fact

import (
	"math"
	"strings"
)

// markData finds the rows that hold values. The hard cases are rows of years,
// which may be headings or values, and rows with no number left in them.
func (g *grid) markData(rows []row, frame *Frame) {
	for i := range rows {
		g.measure(&rows[i])
	}
	for i := range rows {
		r := &rows[i]
		at := place{row: *r}
		if i > 0 && r.follows(rows[i-1]) {
			if at.underData = rows[i-1].data; !at.underData {
				at.words = rows[i-1].cells
			}
		}
		if i+1 < len(rows) {
			at.next = &rows[i+1]
		}
		switch {
		case frame != nil && r.index < frame.HeaderRows && at.next != nil && g.isMarkedHeading(at):
			r.data = false
		case !r.data:
			r.data = g.holdsYearValues(at) || g.holdsPlaceholders(r)
		case !at.underData && at.next != nil:
			r.data = !g.numbersColumns(at) && !g.headsDespiteNumber(at)
		}
		if r.data && r.last < 0 {
			g.measureYears(r)
		}
	}
}

// place is a row with its neighbours.
type place struct {
	row
	// underData says that the row directly above holds values; if it holds words, they are these.
	underData bool
	words     stretch
	next      *row
}

// measure finds the first and last value of r, and calls it data if one is a number.
func (g *grid) measure(r *row) {
	r.first, r.last = math.MaxInt, -1
	for cell := g.afterCodes(*r); cell < r.cells.to; cell++ {
		class := g.classes[cell]
		if !class.isValue() {
			continue
		}
		r.first, r.last = min(r.first, g.col(cell)), g.col(cell)
		r.data = r.data || class == number
	}
}

// afterCodes passes over the account code or the section's number that r has before its label.
func (g *grid) afterCodes(r row) int32 {
	for cell := r.cells.from; cell < min(r.cells.from+2, r.cells.to-1) && g.classes[cell] == number; cell++ {
		if label := cell + 1; g.classes[label] == word && !g.phrase(label).onlyUnit && (label+1 < r.cells.to || g.style(label).Bold) {
			return label
		}
	}
	return r.cells.from
}

func (g *grid) measureYears(r *row) {
	for cell := r.cells.from + 1; cell < r.cells.to; cell++ {
		if g.classes[cell] == year {
			r.first, r.last = min(r.first, g.col(cell)), g.col(cell)
		}
	}
}

// label returns the words that r begins with, or nil.
func (g *grid) label(r row) *phrase {
	if class := g.classes[r.cells.from]; class != word && class != date {
		return nil
	}
	return g.phrase(r.cells.from)
}

// isMarkedHeading believes a document's heading row unless it reads as a label
// with amounts: table styles often mark the first row whatever it holds.
func (g *grid) isMarkedHeading(at place) bool {
	return !at.data || g.label(at.row) == nil && g.label(*at.next) != nil
}

// holdsYearValues reports whether a row whose only numbers look like years holds values.
func (g *grid) holdsYearValues(at place) bool {
	var years, steps, bold, words int
	var previous float64
	var heading *phrase // over the first of them
	if g.classes[at.cells.from] == year {
		previous = g.value(at.cells.from)
	}
	for cell := at.cells.from + 1; cell < at.cells.to; cell++ {
		if g.classes[cell] == word && years > 0 && topicOf(g.phrase(cell).text) != remarkTopic {
			words++
		}
		if g.classes[cell] != year {
			continue
		}
		if above, ok := g.find(at.words, g.col(cell)); ok && years == 0 {
			heading = g.phrase(above)
		}
		if years++; math.Abs(g.value(cell)-previous) == 1 {
			steps++
		}
		if previous = g.value(cell); g.style(cell).Bold {
			bold++
		}
	}
	label := g.label(at.row)
	switch {
	case years == 0:
		return false
	case label == nil:
		// Under data this is a year's row, or an unlabelled total, unless it counts up.
		return at.underData && steps == 0 && bold == 0 && g.classes[at.cells.from] == year
	case at.next == nil:
		return true
	case label.onlyUnit || topicOf(label.text) == timeTopic || leadsToPeriod(label.text):
		return years == 1 && at.underData
	case at.underData:
		return steps == 0 || steps < years-1 || bold == 0 && years < 3
	case heading != nil && heading.Period.Year != 0, steps == 0 && bold == 0 && (previous < 1980 || previous > 2060):
		return true
	case years == 1 && words == 0 && bold == 0:
		return heading != nil && !leadsToPeriod(heading.text) || strings.Contains(strings.ToLower(label.text), "year")
	default:
		return heading != nil && !leadsToPeriod(heading.text) && steps == 0 && bold == 0 && words == 0
	}
}

// leadsToPeriod recognises the words that come before a date: "Year ended", "As at".
func leadsToPeriod(text string) bool {
	words := wordsOf(text)
	for i, w := range words {
		switch w {
		case "ended", "ending", "fiscal":
			return true
		case "as":
			return i+1 < len(words) && (words[i+1] == "at" || words[i+1] == "of")
		}
	}
	return false
}

// holdsPlaceholders reports whether r is a row of values that are all dashes or errors.
func (g *grid) holdsPlaceholders(r *row) bool {
	if r.last < 0 {
		return false
	}
	for cell := r.cells.from + 1; cell < r.cells.to; cell++ {
		switch g.classes[cell] {
		case date, year:
			return g.col(cell) < r.first && g.classes[r.cells.to-1].isValue()
		case word:
			if p := g.phrase(cell); g.col(cell) > r.first && (g.style(cell).Bold || p.traits&onlyPeriod != 0) || g.label(*r) == nil {
				return false
			}
		}
	}
	return true
}

// numbersColumns reports whether a row is headings that count 1, 2, 3.
func (g *grid) numbersColumns(at place) bool {
	count := 0
	var previous float64
	for cell := range g.filled(at.row) {
		if g.classes[cell] != number {
			continue
		}
		v := math.Abs(g.value(cell)) // (1) (2) (3) read as negative
		if v != math.Trunc(v) || count > 0 && v != previous+1 {
			return false
		}
		count, previous = count+1, v
	}
	if label := g.label(at.row); label != nil {
		return count >= 2 && topicOf(label.text) == timeTopic
	}
	return count >= 3 && g.label(*at.next) != nil
}

// headsDespiteNumber reports whether a row is headings with a stray number
// among them, such as a check sum or a count of weeks.
func (g *grid) headsDespiteNumber(at place) bool {
	headings, numbers := 0, 0
	for cell := at.cells.from + 1; cell < at.cells.to; cell++ {
		switch class := g.classes[cell]; {
		case class == number:
			numbers++
		case class.isHeading() && (class != year || g.style(cell).Bold) && g.phrase(cell).timely():
			if below, ok := g.find(at.next.cells, g.col(cell)); ok && g.classes[below] == number {
				headings++
			}
		}
	}
	return headings >= max(2, 2*numbers) && numbers <= 2
}
