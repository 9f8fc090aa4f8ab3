package docx

import (
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// maxSpan bounds the columns that one cell or gap may claim. Word's tables have at most 63 cells in a row.
const maxSpan = 1000

// A grid is a table that is being read.
type grid struct {
	table    int
	row, col int
	// above and level have the cells that reach the row before and this row, by their first column.
	above, level map[int]int
	// left is the cell that ends at col in this row, or -1.
	left int
}

func (r *reader) table(at flow.Place, tbl xmltree.Node) {
	g := &grid{table: r.AddTable(), above: map[int]int{}, level: map[int]int{}}
	r.each(at, tbl, "tr", func(at flow.Place, tr xmltree.Node) {
		properties := tr.Child(w, "trPr")
		if hasRemoval(properties) {
			return
		}
		g.col, g.left = flow.Number(value(properties, "gridBefore"), 0, maxSpan), -1
		r.each(at, tr, "tc", func(at flow.Place, tc xmltree.Node) { r.cell(at, g, tc) })

		t := &r.Tables[g.table]
		if t.HeaderRows == g.row && toggle(properties, "tblHeader", false) {
			t.HeaderRows++
		}
		g.row++
		t.Rows, t.Cols = g.row, max(t.Cols, g.col)
		g.above, g.level = g.level, map[int]int{}
	})
	if g.row == 0 {
		r.Tables = r.Tables[:g.table]
	}
}

// each visits the rows of a table or the cells of a row, through whatever wraps them.
func (r *reader) each(at flow.Place, parent xmltree.Node, name string, visit func(flow.Place, xmltree.Node)) {
	for n := range parent.Children() {
		switch {
		case r.Stopped():
			return
		case n.Is(w, name):
			visit(at, n)
		case n.Is(w, "sdt"):
			r.each(r.inControl(at, n), n.Child(w, "sdtContent"), name, visit)
		case flow.IsAlternatives(n):
			twice := at
			twice.Hold = flow.HoldCopy
			r.each(twice, n.First(), name, visit)
		case !isRemoved(n):
			r.each(at, n, name, visit)
		}
	}
}

func (r *reader) cell(at flow.Place, g *grid, tc xmltree.Node) {
	properties := tc.Child(w, "tcPr")
	if properties.Child(w, "cellDel").Exists() {
		return
	}
	col, span := g.col, flow.Number(value(properties, "gridSpan"), 1, maxSpan)
	g.col += span

	// Word does not show the text of a cell that continues a merge.
	cells := r.Tables[g.table].Cells
	if continues(properties, "hMerge") && g.left >= 0 {
		if left := &cells[g.left]; left.Row == g.row {
			left.ColSpan += span
			return
		} else if g.col <= left.Col+left.ColSpan {
			return
		}
	}
	if i, ok := g.above[col]; ok && continues(properties, "vMerge") && (cells[i].ColSpan == span || properties.Child(w, "hMerge").Exists()) {
		cells[i].RowSpan++
		g.level[col], g.left = i, i
		return
	}
	if g.left >= 0 && col < cells[g.left].Col+cells[g.left].ColSpan {
		// A wide cell above was continued only in part, so it ends in the row before.
		cells[g.left].RowSpan--
		delete(g.level, cells[g.left].Col)
	}
	g.level[col], g.left = len(cells), len(cells)
	indent := r.styles.paragraph(firstParagraph(tc).Child(w, "pPr")).indent()
	r.story(r.AddCell(at, g.table, doc.Cell{Row: g.row, Col: col, RowSpan: 1, ColSpan: span, Indent: indent}), tc)
}

func continues(properties xmltree.Node, merge string) bool {
	n := properties.Child(w, merge)
	return n.Exists() && n.Attr(w, "val") != "restart"
}

func firstParagraph(tc xmltree.Node) xmltree.Node {
	if p := tc.Child(w, "p"); p.Exists() {
		return p
	}
	return tc.Child(w, "sdt", "sdtContent", "p")
}
