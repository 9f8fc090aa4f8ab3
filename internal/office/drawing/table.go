package drawing

import (
	"cmp"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// table reads an a:tbl. It has an element for every place in its grid, and flags those that a merge covers.
func table(r *flow.Reader, at flow.Place, tbl xmltree.Node) {
	var grid [][]xmltree.Node
	narrowest := math.Inf(1)
	for row := range tbl.All(a, "tr") {
		cells := slices.Collect(row.All(a, "tc"))
		grid = append(grid, cells)
		if len(cells) > 0 && !isCovered(cells[0]) {
			narrowest = min(narrowest, margin(cells[0]))
		}
	}
	index, taken := r.AddTable(), map[xmltree.Node]bool{}
	r.Tables[index].Rows = len(grid)
	if len(grid) > 0 && flow.True(tbl.Child(a, "tblPr").Attr("", "firstRow")) {
		r.Tables[index].HeaderRows = 1
	}
	for row, cells := range grid {
		r.Tables[index].Cols = max(r.Tables[index].Cols, len(cells))
		for col, n := range cells {
			if r.Stopped() {
				return
			}
			if isCovered(n) {
				continue
			}
			cell := spanned(grid, taken, row, col)
			// Tables pasted from Excel indent by the cell's margin.
			cell.Indent = flow.Indent(max(0, margin(n)-narrowest) + indent(n.Child(a, "txBody", "p", "pPr")))
			TextBody(r, r.AddCell(at, index, cell), n.Child(a, "txBody"))
		}
	}
}

func isCovered(cell xmltree.Node) bool {
	return flow.True(cell.Attr("", "hMerge")) || flow.True(cell.Attr("", "vMerge"))
}

// spanned returns a cell that reaches as far as it says, but only over covered
// places that no other cell has taken. It takes them.
func spanned(grid [][]xmltree.Node, taken map[xmltree.Node]bool, row, col int) doc.Cell {
	take := func(row, col, count int) bool {
		if col+count > len(grid[row]) {
			return false
		}
		places := grid[row][col : col+count]
		if slices.ContainsFunc(places, func(n xmltree.Node) bool { return !isCovered(n) || taken[n] }) {
			return false
		}
		for _, n := range places {
			taken[n] = true
		}
		return true
	}
	n := grid[row][col]
	cols, rows := flow.Number(n.Attr("", "gridSpan"), 1, math.MaxInt32), flow.Number(n.Attr("", "rowSpan"), 1, len(grid)-row)
	cell := doc.Cell{Row: row, Col: col, RowSpan: 1, ColSpan: 1}
	for cell.ColSpan < cols && take(row, col+cell.ColSpan, 1) {
		cell.ColSpan++
	}
	for cell.RowSpan < rows && take(row+cell.RowSpan, col, cell.ColSpan) {
		cell.RowSpan++
	}
	return cell
}

func margin(cell xmltree.Node) float64 {
	return flow.Points(cmp.Or(cell.Child(a, "tcPr").Attr("", "marL"), "0.1in"), emuPerPoint)
}

// indent returns where the first line of a paragraph with these properties starts, in points.
func indent(properties xmltree.Node) float64 {
	const pointsPerLevel = 36
	left := float64(pointsPerLevel * flow.Number(properties.Attr("", "lvl"), 0, maxLevel))
	if stated := properties.Attr("", "marL"); stated != "" {
		left = flow.Points(stated, emuPerPoint)
	}
	return left + flow.Points(properties.Attr("", "indent"), emuPerPoint)
}
