package totals

import (
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
)

// table is a grid seen one way round: its rows are added, and each column is a
// separate sum. To add across, it is transposed.
type table struct {
	rows, cols []heading
	cells      [][]cell // by row, then column
	// across says that the rows are the document's columns.
	across bool
}

type content uint8

const (
	blank content = iota
	amount
	// unknown is a cell whose amount is not given: "n/a", "x", "<5".
	unknown
)

type cell struct {
	content content
	percent bool
	mention int
	value   float64
	// step is the unit that value was rounded to, or 0 for a dash.
	step float64
}

// readTables returns the grids of d that hold figures.
func readTables(d *mention.Document) []*table {
	inGrid := make([][]int, len(d.Grids))
	for i := range d.Mentions {
		if at := d.Mentions[i].Grid; at != nil && d.Paragraphs[d.Mentions[i].Paragraph].Form == doc.Prose { // a chart or a sheet may leave parts out
			inGrid[at.Table] = append(inGrid[at.Table], i)
		}
	}
	var tables []*table
	for g, mentions := range inGrid {
		// A grid that is nearly all gaps is a layout, and would cost far more than its size.
		const sparsest = 32
		if grid := d.Grids[g]; len(mentions) >= 3 && len(grid.Rows)*len(grid.Cols) <= sparsest*len(mentions) {
			tables = append(tables, readTable(d, grid, mentions))
		}
	}
	return tables
}

func readTable(d *mention.Document, grid *fact.Table, mentions []int) *table {
	t := &table{rows: readHeadings(grid.Rows), cols: readHeadings(grid.Cols), cells: newCells(len(grid.Rows), len(grid.Cols))}
	for _, c := range grid.Sheet.Cells {
		if row, col, ok := grid.Locate(int(c.Row), int(c.Col)); ok {
			t.cells[row][col].content = unknown
		}
	}
	for _, i := range mentions {
		m := &d.Mentions[i]
		if m.Hedge != figure.Exact {
			continue
		}
		c := cell{content: amount, mention: i, value: m.Float(), percent: m.Unit != figure.None && m.Unit != figure.Money}
		if !m.Nil {
			c.step = math.Pow10(m.Scale - m.Decimals)
		}
		if d.InBrackets(*m) {
			c.value = -math.Abs(c.value)
		}
		t.cells[m.Grid.Row][m.Grid.Col] = c
	}
	t.widenSteps()
	across := t.transposed()
	across.widenSteps()
	t.cells = across.transposed().cells
	return t
}

func newCells(rows, cols int) [][]cell {
	return slices.Collect(slices.Chunk(make([]cell, rows*cols), cols))
}

func (t *table) transposed() *table {
	turned := &table{rows: t.cols, cols: t.rows, cells: newCells(len(t.cols), len(t.rows)), across: !t.across}
	for r, row := range t.cells {
		for c := range row {
			turned.cells[c][r] = row[c]
		}
	}
	return turned
}

// widenSteps notices a column that was rounded to fives, tens, hundreds or thousands.
func (t *table) widenSteps() {
	for c := range t.cols {
		step := t.commonStep(c)
		for r := range t.rows {
			if at := &t.cells[r][c]; at.step == 1 {
				at.step = step
			}
		}
	}
}

// commonStep returns the largest round step that all the whole numbers of a
// column share, if there are too many of them for that to be chance.
func (t *table) commonStep(c int) float64 {
	for _, step := range [...]float64{1000, 100, 10, 5} {
		count, largest := 0, 0.0
		for r := range t.rows {
			at := t.cells[r][c]
			if at.step < 1 || at.value == 0 {
				continue
			}
			if math.Mod(at.value, step) != 0 {
				count = 0
				break
			}
			count, largest = count+1, max(largest, math.Abs(at.value))
		}
		// Figures rounded that far would keep fewer than three digits, so they are just round.
		if math.Pow(step, float64(count)) >= 500 && count >= 3 && largest >= 100*step {
			return max(step, 10) // statistics that are rounded to fives may go either way, at random
		}
	}
	return 1
}
