package fact

import (
	"cmp"
	"slices"
	"strconv"
)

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
			spread(level, levels[len(levels)-1], starts, lines)
		}
		for n, h := range level {
			if n+1 < len(level) {
				h.right = min(h.right, level[n+1].left-1) // merged areas may overlap in a damaged file
			}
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
				columns[i+1].heading == nil && columns[i].role != holdsLabels && columns[i].topic == noTopic {
				h.right = max(h.right, h.left+1)
			}
			switch {
			case h.right < lines[0].Index || columns[i].role == holdsLabels || columns[i].role == holdsCodes:
				if topic := topicOf(p.text); topic == noTopic || topic == timeTopic {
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
func spread(level, innermost []heading, starts map[int]bool, lines []Line) {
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
			if h.isChange() && !headsPeriod(innermost, h.left) && headsPeriod(innermost, col) {
				break // "Change" stands between 2026 and 2025, and not over the second
			}
			h.right = max(h.right, col)
		}
	}
}

func (h *heading) isChange() bool {
	return len(h.text) < 40 && slices.Contains(wordsOf(h.text), "change")
}

// headsPeriod reports whether a level's heading for a column is a period and nothing else.
func headsPeriod(level []heading, col int) bool {
	i, found := slices.BinarySearchFunc(level, col, func(h heading, col int) int { return h.left - col })
	return found && level[i].traits&onlyPeriod != 0
}
