package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// A cell is one that is drawn: not one that a merged neighbour covers.
type cell struct {
	node
	row, column, rows, columns int
	// styles are the parts of the table's style that apply, strongest first.
	styles lineage
	// needs is the height of its text and margins.
	needs float64
}

// A grid is a table's cells, with the edges of its rows and columns on the slide.
type grid struct {
	properties, style node
	// styleUnknown says that the table names a style that the file does not define.
	styleUnknown bool
	xs, ys       []float64
	cells        []cell
}

// addTable adds a table and its cells. A row is as tall as it is set to be, or as its text needs.
func (s *slide) addTable(table *item, n node) {
	g := grid{properties: n.Child(a, "tblPr")}
	g.style, g.styleUnknown = s.tableStyle(g.properties)
	// A table takes its size from its rows and columns, and is never turned.
	g.xs, g.ys = []float64{table.frame.centre.x - table.frame.width/2}, []float64{table.frame.centre.y - table.frame.height/2}
	for column := range n.Child(a, "tblGrid").All(a, "gridCol") {
		g.xs = append(g.xs, g.xs[len(g.xs)-1]+length(column, "w"))
	}
	rows := slices.Collect(n.All(a, "tr"))
	heights := make([]float64, len(rows))
	stated := 0.0
	for i, r := range rows {
		heights[i] = length(r, "h")
		stated += heights[i]
		g.addRow(r, i, len(rows))
	}
	for i := range g.cells[:min(len(g.cells), maxItems)] {
		c := &g.cells[i]
		c.styles = g.stylesOf(c, len(rows))
		if direction := c.Child(a, "tcPr").Attr("", "vert"); direction == "" || direction == "horz" {
			t := s.setCell(&g, c, rect{left: g.xs[c.column], right: g.xs[c.column+c.columns]})
			c.needs = t.height - t.room.height()
		}
	}
	for _, c := range slices.SortedStableFunc(slices.Values(g.cells), func(x, y cell) int { return x.rows - y.rows }) {
		last := c.row + c.rows - 1
		for _, above := range heights[c.row:last] {
			c.needs -= above
		}
		heights[last] = max(heights[last], c.needs)
	}
	for i, height := range heights {
		g.ys = append(g.ys, g.ys[i]+height)
	}

	table.kind, table.frame = tableItem, upright(rect{g.xs[0], g.ys[0], g.xs[len(g.xs)-1], g.ys[len(rows)]})
	table.opening = n.Child(a, "tr", "tc", "txBody", "p")
	table.grown = table.frame.height - stated
	table.fill, _ = s.styledFill(lineage{g.properties}, lineage{g.style.Child(a, "tblBg")})
	s.add(table)
	for i := range g.cells[:min(len(g.cells), maxItems)] {
		s.addCell(table, &g, &g.cells[i])
	}
}

func (g *grid) addRow(r node, index, rows int) {
	columns := len(g.xs) - 1
	for column, n := range slices.Collect(r.All(a, "tc")) {
		if column < columns && len(g.cells) <= maxItems && !flow.True(n.Attr("", "hMerge")) && !flow.True(n.Attr("", "vMerge")) {
			g.cells = append(g.cells, cell{
				node: n, row: index, column: column,
				rows: flow.Number(n.Attr("", "rowSpan"), 1, min(rows-index, maxItems)), columns: flow.Number(n.Attr("", "gridSpan"), 1, columns-column),
			})
		}
	}
}

func (s *slide) addCell(table *item, g *grid, c *cell) {
	box := rect{g.xs[c.column], g.ys[c.row], g.xs[c.column+c.columns], g.ys[c.row+c.rows]}
	it := &item{
		name: table.name, own: table.own, animated: table.animated, frame: upright(box), form: rectangle,
		table: table, cell: fmt.Sprintf(", row %d, column %d", c.row+1, c.column+1),
	}
	var stated bool
	if it.fill, stated = s.styledFill(lineage{c.Child(a, "tcPr")}, c.styles.each(a, "tcStyle")); !stated {
		it.fill.unknown = g.styleUnknown
	}
	it.solid = it.fill.opaque()
	if t := s.setCell(g, c, box); len(t.rows) > 0 {
		t.anchor(c.Child(a, "tcPr").Attr("", "anchor"), false)
		it.text, it.opening = t, c.Child(a, "txBody", "p")
	}
	s.add(it)
}

// styledFill returns the fill that a table or cell states, or else that its style gives it.
func (s *slide) styledFill(own, styles lineage) (filled paint, stated bool) {
	if fill := own.child(fillNames...); fill.Exists() {
		return s.fill(fill, colour{}), true
	}
	fill := styles.child("fill", "fillRef")
	if fill.Local() == "fillRef" {
		return s.referred(fill), true
	}
	return s.fill(fill.First(), colour{}), fill.Exists()
}

func (s *slide) setCell(g *grid, c *cell, box rect) *text {
	properties, body, styles := lineage{c.Child(a, "tcPr")}, c.Child(a, "txBody"), c.styles.each(a, "tcTxStyle")
	t := &text{frame: upright(box), wraps: true}
	t.orient(properties.attr("vert"),
		rect{properties.length("marL", 7.2), properties.length("marT", 3.6), properties.length("marR", 7.2), properties.length("marB", 3.6)}, rectangle)
	style := textStyle{
		own: lineage{body.Child(a, "lstStyle")}, inherited: lineage{s.master.Root().Child(p, "txStyles", "otherStyle")},
		typeface: referredTypeface(styles.child("fontRef")), bold: styles.attr("b"), italic: styles.attr("i"), scale: 1,
	}
	if ink := styles.child("schemeClr", "srgbClr", "prstClr", "sysClr", "scrgbClr", "hslClr"); ink.Exists() || g.styleUnknown {
		style.ink = new(s.solid(ink))
	}
	t.distorted = t.frame.angle != 0 || t.distorted // its row's height is not worked out
	s.set(t, body, style, t.room.width())
	return t
}

func (g *grid) stylesOf(c *cell, rows int) (styles lineage) {
	on := func(name string) bool { return flow.True(g.properties.Attr("", name)) }
	use := func(applies bool, name string) {
		if applies {
			styles = append(styles, g.style.Child(a, name))
		}
	}
	top, bottom := on("firstRow") && c.row == 0, on("lastRow") && c.row+c.rows == rows
	left, right := on("firstCol") && c.column == 0, on("lastCol") && c.column+c.columns == len(g.xs)-1
	use(top && left, "nwCell")
	use(top && right, "neCell")
	use(bottom && left, "swCell")
	use(bottom && right, "seCell")
	use(top, "firstRow")
	use(bottom, "lastRow")
	use(left, "firstCol")
	use(right, "lastCol")
	// Bands are counted from after the headings.
	oddColumn, oddRow := c.column%2 == 0 != on("firstCol"), c.row%2 == 0 != on("firstRow")
	use(on("bandCol") && !left && !right && oddColumn, "band1V")
	use(on("bandCol") && !left && !right && !oddColumn, "band2V")
	use(on("bandRow") && !top && !bottom && oddRow, "band1H")
	use(on("bandRow") && !top && !bottom && !oddRow, "band2H")
	use(true, "wholeTbl")
	return styles
}

// The styles that programs most often name without defining, since PowerPoint knows them by heart.
const (
	mediumStyle2Accent1 = "{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}"
	noStyleNoGrid       = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
	noStyleTableGrid    = "{5940675A-B579-460E-94D1-54222C63F5DA}"
)

func (s *slide) tableStyle(properties node) (style node, unknown bool) {
	id := strings.ToUpper(strings.TrimSpace(properties.Child(a, "tableStyleId").Text()))
	if id == "" {
		return properties.Child(a, "tableStyle"), false
	}
	for style := range s.deck.related(s.deck.presentation, "tableStyles").Root().Children() {
		if s.deck.spend(1) && strings.EqualFold(style.Attr("", "styleId"), id) {
			return style, false
		}
	}
	if id == mediumStyle2Accent1 {
		return defaultTableStyle(), false
	}
	return node{}, id != noStyleNoGrid && id != noStyleTableGrid
}

var defaultTableStyle = sync.OnceValue(func() node {
	part := func(name, bold, ink, tint string) string {
		return fmt.Sprintf(`<%[1]s><tcTxStyle b="%s"><schemeClr val="%s"/></tcTxStyle><tcStyle><fill><solidFill>`+
			`<schemeClr val="accent1"><tint val="%s"/></schemeClr></solidFill></fill></tcStyle></%[1]s>`, name, bold, ink, cmp.Or(tint, "100%"))
	}
	markup := part("wholeTbl", "", "dk1", "20%") + part("band1H", "", "dk1", "40%") + part("band1V", "", "dk1", "40%")
	for _, edge := range []string{"firstRow", "lastRow", "firstCol", "lastCol"} {
		markup += part(edge, "on", "lt1", "")
	}
	tree, _ := xmltree.Parse("", []byte(`<tblStyle xmlns="`+a+`">`+markup+`</tblStyle>`), 1000) // it is well formed
	return tree.Root()
})
