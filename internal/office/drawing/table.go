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
	index := r.AddTable()
	r.Tables[index].Rows = len(grid)
	if len(grid) > 0 && flow.True(tbl.Child(a, "tblPr").Attr("", "firstRow")) {
		r.Tables[index].HeaderRows = 1
	}
	for row, cells := range grid {
		r.Tables[index].Cols = max(r.Tables[index].Cols, len(cells))
		for col, n := range cells {
			if isCovered(n) || r.Stopped() {
				continue
			}
			cell := spanned(grid, row, col)
			// Tables pasted from Excel indent by the cell's margin.
			cell.Indent = flow.Indent(max(0, margin(n)-narrowest) + indent(n.Child(a, "txBody", "p", "pPr")))
			TextBody(r, r.AddCell(at, index, cell), n.Child(a, "txBody"))
		}
	}
}

func isCovered(cell xmltree.Node) bool {
	return flow.True(cell.Attr("", "hMerge")) || flow.True(cell.Attr("", "vMerge"))
}

// spanned returns a cell that reaches as far as it says, but only over covered places.
func spanned(grid [][]xmltree.Node, row, col int) doc.Cell {
	covered := func(row, col int) bool { return col < len(grid[row]) && isCovered(grid[row][col]) }
	n := grid[row][col]
	cell := doc.Cell{Row: row, Col: col, RowSpan: 1, ColSpan: 1}
	for stated := flow.Number(n.Attr("", "gridSpan"), 1, math.MaxInt32); cell.ColSpan < stated && covered(row, col+cell.ColSpan); {
		cell.ColSpan++
	}
	for stated := flow.Number(n.Attr("", "rowSpan"), 1, len(grid)-row); cell.RowSpan < stated && covered(row+cell.RowSpan, col); {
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
