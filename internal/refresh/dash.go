package refresh

import (
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// filledDashes finds the dashes that could not be linked because their cells
// were empty, and whose cells now hold a number. The cell is the one where the
// dash's row and column, as their other figures are linked, cross.
func filledDashes(p *ties.Pack, scope Scope) []Finding {
	var findings []Finding
	for _, s := range scope.Spots(p) {
		f, m := s.Figure(), s.Document.Text.Mentions[s.Index]
		if !m.Nil || m.Grid == nil || f.Tie != nil || f.Ruling != "" {
			continue
		}
		if cell, model, ok := crossingOf(s.Document, *m.Grid); ok && !showsAsNil(model, cell) {
			finding := found("dash_has_value", ReadFirst, "this dash is not linked, and the cell in its row and column now holds %s", say.Number(cell.Value))
			finding.Numbers = []Number{numberOf(cell, 0, false)}
			findings = append(findings, finding.on(s).withHint("to fill it in: tieout tie %s %s; then tieout prepare --mismatches",
				f.ID, say.Quote(cell.Ref().String())))
		}
	}
	return findings
}

// showsAsNil reports whether a cell would round to nothing if it were written as a neighbour is.
func showsAsNil(neighbour ties.Spot, cell fact.Fact) bool {
	amount, err := match.Amount(written(neighbour), cell.Value, neighbour.Figure().Tie.Reading)
	return err == nil && amount.IsZero()
}

// crossingOf returns the cell that a place in a table stands for, and a linked figure of its column.
func crossingOf(d *ties.Current, at mention.GridRef) (cell fact.Fact, model ties.Spot, ok bool) {
	grid := d.Text.Grids[at.Table]
	linked := func(count int, place func(int) (row, col int)) (cells []fact.Fact) {
		for n := range count {
			row, col := place(n)
			if i, found := d.Text.MentionAt(at.Table, row, col); found && len(d.Judgements[i].Facts) == 1 && !d.Figures[i].Tie.Mismatch {
				cells = append(cells, d.Judgements[i].Facts[0])
				if !d.Text.Mentions[i].Nil {
					model = ties.Spot{Document: d, Index: i}
				}
			}
		}
		return cells
	}
	row := linked(len(grid.Cols), func(n int) (int, int) { return at.Row, n })
	col := linked(len(grid.Rows), func(n int) (int, int) { return n, at.Col })
	if len(row) == 0 || len(col) < 2 || model.Document == nil || row[0].Table != col[0].Table {
		return cell, model, false
	}
	switch {
	case inOneLine(row, true) && inOneLine(col, false):
		cell, ok = row[0].Table.Fact(row[0].Row, col[0].Col)
	case inOneLine(row, false) && inOneLine(col, true): // the document's table is the sheet's turned on its side
		cell, ok = row[0].Table.Fact(col[0].Row, row[0].Col)
	}
	return cell, model, ok
}

// inOneLine reports whether cells are all in one row, or else all in one column, of one table.
func inOneLine(cells []fact.Fact, row bool) bool {
	for _, f := range cells {
		if f.Table != cells[0].Table || row && f.Row != cells[0].Row || !row && f.Col != cells[0].Col {
			return false
		}
	}
	return true
}
