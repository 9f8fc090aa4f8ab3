package calc

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet"
)

// book is a workbook that is being calculated.
type book struct {
	grids []*grid
	// These are keyed in lower case.
	gridIndex map[string]int
	names     map[scopedName]string
	tables    map[string]table

	steps int // that are left
	// loaded keeps large ranges, which many formulas tend to search.
	loaded     map[reference]*matrix
	loadedSize int
	functions  map[string]function
	library    library
}

type scopedName struct{ scope, name string }

type table struct {
	sheet.Table
	grid *grid
}

type state uint8

const (
	settled state = iota
	waiting
	started
)

// grid is a sheet that is being calculated.
type grid struct {
	*sheet.Sheet
	// cells includes those under merges. The next two go by index into it.
	cells  []sheet.Cell
	states []state
	arrays map[int]*arrayFormula

	rowStarts []int32 // for each row up to the last in use, and one more
	width     int
	*pool
}

// pool is the strings of one sheet, or of all those that share theirs.
type pool struct {
	texts    []string
	interned map[string]int32
}

type arrayFormula struct {
	sheet.Area
	result *matrix
}

func newBook(wb *sheet.Workbook, steps int) *book {
	b := &book{
		gridIndex: map[string]int{}, names: map[scopedName]string{}, tables: map[string]table{},
		steps: steps, loaded: map[reference]*matrix{}, functions: functions(),
	}
	var shared *pool
	for i, s := range wb.Sheets {
		if shared == nil || len(s.Strings) == 0 || len(s.Strings) != len(shared.texts) || &s.Strings[0] != &shared.texts[0] {
			shared = &pool{slices.Clip(s.Strings), map[string]int32{}}
		}
		g := b.newGrid(s, shared)
		b.grids, b.gridIndex[strings.ToLower(s.Name)] = append(b.grids, g), i
		for _, t := range s.Tables {
			b.tables[strings.ToLower(t.Name)] = table{t, g}
		}
		b.findArrays(g)
	}
	for _, n := range wb.Names {
		b.names[scopedName{strings.ToLower(n.Scope), strings.ToLower(n.Name)}] = n.Formula
	}
	return b
}

func (b *book) newGrid(s *sheet.Sheet, p *pool) *grid {
	g := &grid{Sheet: s, cells: s.Cells, arrays: map[int]*arrayFormula{}, pool: p}
	if len(s.Covered) > 0 {
		g.cells = slices.Concat(s.Cells, s.Covered)
		slices.SortFunc(g.cells, sheet.Compare)
	}
	g.states = make([]state, len(g.cells))
	for i, c := range g.cells {
		for ; len(g.rowStarts) <= int(c.Row) && b.steps >= 0; b.steps -= stepsPerItem {
			g.rowStarts = append(g.rowStarts, int32(i))
		}
		if g.width = max(g.width, int(c.Col)+1); isUncalculated(c) {
			g.states[i] = waiting
		}
	}
	g.rowStarts = append(g.rowStarts, int32(len(g.cells)))
	return g
}

func (b *book) findArrays(g *grid) {
	for _, area := range g.Arrays {
		a := &arrayFormula{Area: area}
		for row := area.Top; row <= area.Bottom && row < g.height() && b.steps >= 0; row++ {
			from, to := g.span(row, area.Left, area.Right)
			b.steps -= 1 + to - from
			for i := from; i < to; i++ {
				if g.states[i] == waiting {
					g.arrays[i] = a
				}
			}
		}
	}
}

func (g *grid) height() int { return len(g.rowStarts) - 1 }

// span returns the indexes of a row's cells from one column to another.
func (g *grid) span(row, left, right int) (from, to int) {
	if row >= g.height() {
		return 0, 0
	}
	from, end := int(g.rowStarts[row]), int(g.rowStarts[row+1])
	// In a row with no gaps, a cell's column is its index.
	if guess := from + left; guess < end && int(g.cells[guess].Col) == left {
		from = guess
	} else {
		offset, _ := sheet.Search(g.cells[from:end], row, left)
		from += offset
	}
	for to = from; to < end && int(g.cells[to].Col) <= right; {
		to++
	}
	return from, to
}

func (p *pool) intern(s string) int32 {
	index, ok := p.interned[s]
	if !ok {
		index = int32(len(p.texts))
		p.texts, p.interned[s] = append(p.texts, s), index
	}
	return index
}

// store makes v the result of a cell. A formula that points at a blank gives 0.
func (g *grid) store(c *sheet.Cell, v value) {
	c.Flags |= sheet.Computed
	c.Number, c.String = v.number, 0
	switch v.kind {
	case blankKind, numberKind:
		if c.Kind = sheet.Number; g.Styles[c.Style].IsDate(v.number, g.Date1904) {
			c.Kind = sheet.Date
		}
	case boolKind:
		c.Kind = sheet.Bool
	case textKind:
		c.Kind, c.String = sheet.Text, g.intern(v.text)
	case errorKind:
		c.Kind, c.String = sheet.Error, g.intern(v.text)
	}
}

// writeBack hands the sheet its new strings, and its results if they were not made in place.
func (g *grid) writeBack() {
	g.Strings = g.texts
	if len(g.Covered) == 0 {
		return
	}
	for _, cells := range [][]sheet.Cell{g.Cells, g.Covered} {
		for i, c := range cells {
			at, _ := sheet.Search(g.cells, int(c.Row), int(c.Col))
			cells[i] = g.cells[at]
		}
	}
}
