package fact

import (
	"cmp"
	"maps"
	"slices"
)

// role is what a column does in its table.
type role uint8

const (
	ignored role = iota
	holdsValues
	holdsLabels
	holdsUnits
	holdsCodes
	// holdsReferences is serial numbers, note numbers or remarks.
	holdsReferences
	// holdsDetails is words after the values, which name a row only if its labels do not.
	holdsDetails
)

// column is what one column of a block holds.
type column struct {
	index int
	role  role
	// heading is the lowest heading that stands in the column itself, or nil.
	heading *phrase
	topic   topic
	// prefix names what a column of numbered labels counts: the "Month" of "Month 3".
	prefix string

	numbers, years, placeholders, words int
	// flags counts those words that are a single letter.
	flags int
	// some are the first few cells with words.
	some []int32

	// What all its numbers are: whole and not negative; under 100; shown with
	// three or more plain digits; each more than the last.
	whole, small, coded, rising bool
	last                        float64
}

func (c *column) isNumeric() bool {
	return c.numbers > 0 && 2*(c.numbers+c.years+c.placeholders) >= c.words-c.flags ||
		c.placeholders > 0 && c.words == c.flags || c.years > c.words
}

func (c *column) isWords() bool { return c.words > c.numbers+c.years }

// isUntimed tells "Month | Sales", which is a list, from "Month | YTD".
func (c *column) isUntimed() bool {
	return c.heading != nil && c.topic != remarkTopic && !c.heading.timely()
}

func (c *column) names() bool { return c.isWords() || c.topic == codeTopic }

// layout is the columns of a block, from left to right.
type layout []*column

func (l layout) references() []int {
	var indexes []int
	for _, c := range l {
		if c.role == holdsReferences || c.role == holdsCodes {
			indexes = append(indexes, c.index)
		}
	}
	return indexes
}

// layout counts what each column holds, and gives it its role.
func (g *grid) layout(b *block) layout {
	byIndex := map[int]*column{}
	at := func(index int) *column {
		c := byIndex[index]
		if c == nil {
			c = &column{index: index, whole: true, small: true, coded: true, rising: true}
			byIndex[index] = c
		}
		return c
	}
	var last []*column // the row before, which spares most look-ups
	rows := 0
	for _, r := range b.body {
		if !r.data {
			continue
		}
		rows++
		for cell := r.cells.from; cell < r.cells.to; cell++ {
			n := int(cell - r.cells.from)
			if n == len(last) {
				last = append(last, at(g.col(cell)))
			} else if last[n].index != g.col(cell) {
				last[n] = at(g.col(cell))
			}
			g.count(last[n], cell)
		}
	}
	for _, r := range b.headings {
		for cell := range g.filled(r) {
			c := at(g.col(cell))
			c.heading = g.phrase(cell)
			if topic := topicOf(c.heading.text); topic != noTopic || c.topic != remarkTopic {
				c.topic = topic
			}
		}
	}
	columns := layout(slices.SortedFunc(maps.Values(byIndex), func(a, b *column) int { return cmp.Compare(a.index, b.index) }))
	g.assignRoles(columns, rows)
	return columns
}

func (g *grid) count(c *column, cell int32) {
	switch g.classes[cell] {
	case number:
		if c.numbers++; c.whole || c.small {
			v := g.value(cell)
			c.whole, c.small = c.whole && v == float64(int64(v)) && v >= 0, c.small && v >= 0 && v < 100
			c.coded = c.coded && c.whole && v >= 100 && showsPlainly(g.style(cell))
			c.rising, c.last = c.rising && v > c.last && v < c.last+2, v
		}
	case year:
		c.years++
		c.small = false
	case dash, absent:
		c.placeholders++
	case word, date:
		if c.words++; len(c.some) < 16 {
			c.some = append(c.some, cell)
		}
		if g.isFlag(cell) {
			c.flags++
		}
	}
}

func (g *grid) assignRoles(columns layout, rows int) {
	lastNumeric := -1
	for i, c := range columns {
		if c.isNumeric() {
			lastNumeric = i
		}
	}
	labelled, valued := false, false
	for i, c := range columns {
		if !valued && i < lastNumeric {
			c.role = g.roleBeforeValues(c, columns[i+1], labelled)
		}
		if c.role == ignored {
			c.role = g.roleOf(columns, i, rows, i == lastNumeric, labelled, valued)
		}
		labelled = labelled || c.role == holdsLabels
		valued = valued || c.role == holdsValues
	}
}

// isSerial reports whether c only counts the rows that the next column names.
func (c *column) isSerial(next *column) bool {
	return next.names() && c.numbers > 0 &&
		(c.topic == serialTopic || c.heading == nil && c.small && c.rising && c.numbers > 1)
}

// roleBeforeValues finds the columns of numbers that name rows: years, months and codes.
func (g *grid) roleBeforeValues(c, next *column, labelled bool) role {
	switch {
	case !labelled && c.isSerial(next):
		return holdsReferences
	case c.topic == codeTopic && (labelled || next.isWords()) && c.numbers+c.years > 0:
		return holdsCodes
	case c.isWords() || c.numbers+c.years == 0 || !c.whole:
		return ignored
	case c.topic == timeTopic && (!labelled || c.numbers == 0 || c.small && c.heading.Span != "" && next.isUntimed()):
		if c.numbers > 0 {
			c.prefix = c.heading.text + " "
		}
		return holdsLabels
	case labelled:
		return ignored
	case c.topic == codeTopic || c.topic == serialTopic:
		return holdsLabels
	case c.numbers == 0 && (c.heading == nil || c.heading.traits&onlyPeriod == 0):
		return holdsLabels
	case c.coded && next.isWords() && !g.holdsUnits(next) && (c.heading == nil || c.heading.onlyUnit):
		return holdsCodes
	}
	return ignored
}

// roleOf gives any other column its role, knowing whether labels and values stand to its left.
func (g *grid) roleOf(columns layout, i, rows int, isLast, labelled, valued bool) role {
	switch c := columns[i]; {
	case c.topic == remarkTopic && (labelled || valued) && (c.numbers == 0 || c.small && !isLast):
		return holdsReferences
	case c.isNumeric() && (labelled || valued || c.numbers+c.years > c.flags), valued && c.numbers > 0:
		return holdsValues
	case (labelled || valued) && c.words > 0 && (c.topic == unitTopic || g.holdsUnits(c)):
		return g.roleOfUnits(columns, i)
	case labelled && c.heading != nil && c.heading.timely() && c.topic == noTopic &&
		(valued || c.heading.traits&onlyPeriod != 0 || c.words == 0):
		return holdsValues // whatever it holds today
	case c.words == 0 && (c.placeholders > 0 || valued && c.heading != nil):
		return holdsValues
	case c.words == 0:
		return ignored
	case !valued:
		return holdsLabels
	case !labelled && 2*c.words >= rows, c.heading != nil && 10*c.words >= 9*rows:
		return holdsDetails
	}
	return ignored
}

// holdsUnits reports whether most of a column's words are units.
func (g *grid) holdsUnits(c *column) bool {
	units := 0
	for _, cell := range c.some {
		if g.phrase(cell).onlyUnit {
			units++
		}
	}
	return units > 0 && 2*units >= len(c.some)
}

// roleOfUnits ignores the signs that accounts print beside each column of amounts.
func (g *grid) roleOfUnits(columns layout, i int) role {
	for j := max(0, i-3); j < min(len(columns), i+4) && columns[i].topic != unitTopic; j++ {
		if j != i && columns[j].topic != unitTopic && g.holdsUnits(columns[j]) {
			return ignored
		}
	}
	return holdsUnits
}
