package fact

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// role is what a column does in its table.
type role uint8

const (
	ignored role = iota
	holdsValues
	holdsLabels
	holdsUnits
	// holdsDetails is words after the values, which name a row only if its labels do not.
	holdsDetails
)

// column is what one column of a block holds.
type column struct {
	index int
	role  role
	// prefix names what a column of numbered labels counts: the "Month" of "Month 3".
	prefix string
	// heading is the lowest heading that stands in the column itself, or nil.
	heading *phrase

	numbers, years, placeholders, words int
	// some are the first few cells with words.
	some []int32
	// small says that every number is whole and under 1,000, as serial numbers are.
	whole, small bool
}

func (c *column) isNumeric() bool {
	return c.numbers > 0 && 2*(c.numbers+c.years+c.placeholders) >= c.words || c.words == 0 && c.placeholders > 0
}

func (c *column) topic() topic {
	if c.heading == nil {
		return noTopic
	}
	return topicOf(c.heading.text)
}

// layout is the columns of a block, from left to right.
type layout []*column

// layout counts what each column holds, and gives it its role.
func (g *grid) layout(b *block) layout {
	byIndex := map[int]*column{}
	at := func(index int) *column {
		c := byIndex[index]
		if c == nil {
			c = &column{index: index, whole: true, small: true}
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
			at(g.col(cell)).heading = g.phrase(cell)
		}
	}
	columns := layout(slices.SortedFunc(maps.Values(byIndex), func(a, b *column) int { return cmp.Compare(a.index, b.index) }))
	g.assignRoles(columns, rows)
	return columns
}

func (g *grid) count(c *column, cell int32) {
	switch g.classes[cell] {
	case number:
		c.numbers++
		if c.whole || c.small {
			v := g.value(cell)
			c.whole, c.small = c.whole && v == float64(int64(v)) && v >= 0, c.small && v >= 0 && v < 100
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
	}
}

func (g *grid) assignRoles(columns layout, rows int) {
	lastNumeric := -1
	for i, c := range columns {
		if c.isNumeric() || c.years > c.words {
			lastNumeric = i
		}
	}
	labelled, valued := false, false
	for i, c := range columns {
		switch {
		case !valued && i < lastNumeric && g.namesRows(columns, i, labelled):
			c.role = g.roleOfNames(c, columns[i+1])
		case c.topic() == remarkTopic && (labelled || valued) && (c.numbers == 0 || c.small && i != lastNumeric):
		case c.isNumeric() || c.years > c.words:
			c.role = holdsValues
		case (labelled || valued) && c.words > 0 && (c.topic() == unitTopic || g.holdsUnits(c)):
			c.role = g.roleOfUnits(c, columns, i)
		case labelled && c.heading != nil && c.heading.timely() && c.topic() == noTopic && (valued || c.heading.traits&onlyPeriod != 0 || c.words == 0):
			c.role = holdsValues // whatever it holds today
		case c.words == 0:
			if valued && c.heading != nil {
				c.role = holdsValues
			}
		case !valued:
			c.role = holdsLabels
		case 10*c.words >= 9*rows && (c.heading != nil || !labelled):
			c.role = holdsDetails
		}
		labelled = labelled || c.role == holdsLabels
		valued = valued || c.role == holdsValues
	}
}

// namesRows reports whether a column of numbers before the values names or numbers the rows.
func (g *grid) namesRows(columns layout, i int, labelled bool) bool {
	c, next := columns[i], columns[i+1]
	switch topic := c.topic(); {
	case c.numbers+c.years == 0 || c.words > c.numbers+c.years:
		return false
	case topic == timeTopic || topic == codeTopic:
		return c.whole && (!labelled || topic == codeTopic || c.numbers == 0 || c.small)
	case topic == serialTopic:
		return !labelled
	case c.numbers == 0:
		return !labelled && (c.heading == nil || c.heading.traits&onlyPeriod == 0)
	default:
		return !labelled && (c.whole || c.small) && next.words > next.numbers+next.years && !g.holdsUnits(next) &&
			(c.heading == nil || !c.heading.timely())
	}
}

func (g *grid) roleOfNames(c, next *column) role {
	switch topic := c.topic(); {
	case topic == timeTopic && c.numbers > 0:
		c.prefix = c.heading.text + " "
	case c.small && topic != codeTopic && next.words > 0, topic == serialTopic && next.words > 0:
		return ignored
	}
	return holdsLabels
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

// roleOfUnits ignores the signs that accounts print before each column of amounts.
func (g *grid) roleOfUnits(c *column, columns layout, i int) role {
	if slices.ContainsFunc(columns[max(0, i-4):i], func(other *column) bool { return other.role == holdsUnits }) ||
		i+2 < len(columns) && columns[i+2].words > 0 && g.holdsUnits(columns[i+2]) && c.topic() != unitTopic {
		return ignored
	}
	return holdsUnits
}

// heading is one cell of column headings, with the columns that it stands over.
type heading struct {
	*phrase
	left, right int
	merged      bool
}

// columnLines gives each column of values its headings, and b its notes.
func (g *grid) columnLines(b *block, columns layout) []Line {
	var values layout
	for i, c := range columns {
		// A heading over a gutter belongs to the amounts beside it.
		isGutter := c.numbers+c.years+c.placeholders == 0 && i+1 < len(columns) &&
			columns[i+1].index == c.index+1 && columns[i+1].heading == nil && columns[i+1].role == holdsValues
		if c.role == holdsValues && !isGutter {
			values = append(values, c)
		}
	}
	if len(values) == 0 {
		return nil
	}
	lines := make([]Line, len(values))
	for i, c := range values {
		lines[i] = Line{Index: c.index, Hidden: g.sheet.HiddenColumns[c.index]}
	}
	levels := g.headingLevels(b, columns, lines)
	starts := map[int]bool{} // the columns at which a group of an upper level begins or ends
	for depth, level := range levels {
		if depth < len(levels)-1 {
			spread(level, starts, lines)
		}
		for _, h := range level {
			starts[h.left], starts[h.right+1] = true, true
			for i, _ := lineAt(lines, h.left); i < len(lines) && lines[i].Index <= h.right; i++ {
				lines[i].add(h.phrase)
			}
		}
	}
	return lines
}

// add puts an inner heading on a line.
func (l *Line) add(p *phrase) {
	if n := len(l.Path); n > 0 && l.Path[n-1] == p.text {
		return
	}
	s := p.under(l.stated())
	l.Path, l.Meaning, l.traits, l.named = append(l.Path, p.text), s.Meaning, s.traits, true
	l.Total = p.total || l.Total && (p.onlyUnit || p.timely())
}

// headingLevels sorts the cells of the heading rows into column headings, from
// the top row down, and notes on the whole table.
func (g *grid) headingLevels(b *block, columns layout, lines []Line) [][]heading {
	var levels [][]heading
	for _, r := range b.headings {
		var level []heading
		counts := g.label(r) != nil && topicOf(g.label(r).text) == timeTopic
		numbered := false
		for cell := range g.filled(r) {
			area, p := g.area(cell), g.phrase(cell)
			h := heading{phrase: p, left: area.Left, right: area.Right, merged: area.Right > area.Left}
			i, _ := slices.BinarySearchFunc(columns, h.left, func(c *column, index int) int { return cmp.Compare(c.index, index) })
			if _, isValues := lineAt(lines, h.left); !isValues && i+1 < len(columns) && columns[i+1].index == h.left+1 &&
				columns[i+1].heading == nil && columns[i].role != holdsLabels && columns[i].topic() == noTopic {
				h.right = max(h.right, h.left+1)
			}
			switch {
			case h.right < lines[0].Index || columns[i].role == holdsLabels:
				if topic := topicOf(p.text); topic != remarkTopic && topic != unitTopic && topic != serialTopic {
					b.notes = append(b.notes, p)
				}
			case g.classes[cell] == number && counts:
				h.phrase, numbered = g.phrases.read(g.label(r).text+" "+strconv.FormatFloat(g.value(cell), 'f', -1, 64)), true
				level = append(level, h)
			case g.classes[cell] == number:
				level, numbered = append(level, h), true
			default:
				level = append(level, h)
			}
		}
		switch {
		case len(level) == 1 && level[0].isUnitLine():
			b.notes = append(b.notes, level[0].phrase)
		case numbered && len(level) >= len(lines) && g.hasDates(b):
			// A counter beside the dates starts again from 1 when the timeline moves.
		case len(level) > 0:
			levels = append(levels, level)
		}
	}
	return levels
}

func (g *grid) hasDates(b *block) bool {
	return slices.ContainsFunc(b.headings, func(r row) bool {
		last := r.cells.to - 1
		return g.classes[last] != number && g.phrase(last).Period.Year != 0
	})
}

// spread widens the unmerged headings of an upper level over the blank cells to their right.
func spread(level []heading, starts map[int]bool, lines []Line) {
	if slices.ContainsFunc(level, func(h heading) bool { return h.merged }) {
		return // the author merges what spans
	}
	first, last := lines[0].Index, lines[len(lines)-1].Index
	if h := &level[0]; len(level) == 1 && len(starts) == 0 && (leadsToPeriod(h.text) || h.Period.Day != 0 && h.Period.Year == 0) {
		h.left, h.right = first, last // wherever it was typed
		return
	}
	for i := range level {
		h, end := &level[i], last
		if i+1 < len(level) {
			end = level[i+1].left - 1
		}
		next, _ := lineAt(lines, h.left)
		for start := next; next < len(lines) && lines[next].Index <= end; next++ {
			col := lines[next].Index
			// A spacer ends a group, unless every column has one.
			if col > h.right && (starts[col] || next > start+1 && col > h.right+1 && lines[next-2].Index == h.right-1) {
				break
			}
			h.right = max(h.right, col)
		}
	}
}
