package docx_test

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office/doc"
	. "github.com/tieout/tieout/internal/office/internal/fixture"
)

func table(rows ...string) string { return wrap("w:tbl", strings.Join(rows, "")) }

func row(properties string, cells ...string) string {
	return wrap("w:tr", wrap("w:trPr", properties)+strings.Join(cells, ""))
}

func cell(properties, text string) string { return wrap("w:tc", wrap("w:tcPr", properties)+Line(text)) }

type tableCase struct{ table, grid string }

func tableCases() map[string]tableCase {
	const (
		wide          = `<w:gridSpan w:val="2"/>`
		down, below   = `<w:vMerge w:val="restart"/>`, `<w:vMerge/>`
		across, right = `<w:hMerge w:val="restart"/>`, `<w:hMerge w:val="continue"/>`
	)
	a, b, c := cell("", "a"), cell("", "b"), cell("", "c")
	return map[string]tableCase{
		"span":             {table(row("", cell(wide, "a"), b)), "0,0 1x2 a|0,2 1x1 b"},
		"late start":       {table(row(`<w:gridBefore w:val="2"/>`, a), row("", b)), "0,2 1x1 a|1,0 1x1 b"},
		"merged down":      {table(row("", cell(wide+down, "a"), b), row("", cell(wide+below, "unseen"), c), row("", cell(wide+below, ""))), "0,0 3x2 a|0,2 1x1 b|1,2 1x1 c"},
		"merged across":    {table(row("", cell(across+down, "a"), cell(right+down, ""), b), row("", cell(across+below, ""), cell(right+below, ""), c)), "0,0 2x2 a|0,2 1x1 b|1,2 1x1 c"},
		"merged in part":   {table(row("", cell(across+down, "a"), cell(right+down, ""), b), row("", cell(across+below, ""), cell("", "d"), c)), "0,0 1x2 a|0,2 1x1 b|1,1 1x1 d|1,2 1x1 c"},
		"merge of nothing": {table(row("", cell(below, "a"), cell(wide, "b")), row("", cell(right, "c"), cell(below, "d"))), "0,0 1x1 a|0,1 1x2 b|1,0 1x1 c|1,1 1x1 d"},
		"deleted":          {table(row("<w:del/>", a), row("<w:ins/>", cell("<w:cellDel/>", "gone"), b)), "0,0 1x1 b"},
		"in controls":      {table(control("", row("", a, control("", b), wrap("w:customXml", c)))), "0,0 1x1 a|0,1 1x1 b|0,2 1x1 c"},
		"absurd spans":     {table(row("", cell(`<w:gridSpan w:val="-1"/>`, "a"), cell(`<w:gridSpan w:val="2000000000"/>`, "b"))), "0,0 1x1 a|0,1 1x1000 b"},
	}
}

func TestTables(t *testing.T) {
	for name, c := range tableCases() {
		t.Run(name, func(t *testing.T) { Equal(t, Grid(Word(c.table).Read(t), 0), c.grid) })
	}
}

func TestBlocksStoredTwice(t *testing.T) {
	Word(Alternatives(Line("98765"), Line("98765"))).EditsEverywhere(t, "98765", "1")
	twice := row("", cell("", "12"))
	rows := Word(table(Alternatives(twice, twice)))
	Equal(t, Grid(rows.Read(t), 0), "0,0 1x1 12")
	rows.Holds(t, "12", "13", "stores this text twice")
}

func TestNestedTable(t *testing.T) {
	d := Word(table(row("<w:del/>", cell("", "gone"))) +
		table(row("", wrap("w:tc", Line("a")+table(row("", cell("", "inner")))+Line("b")), cell("", "c")))).Read(t)
	Equal(t, []string{Grid(d, 0), Grid(d, 1)}, []string{"0,0 1x1 a b|0,1 1x1 c", "0,0 1x1 inner"})
	Equal(t, d.Paragraphs[1].Cell, &doc.CellRef{Table: 1})
}

func TestCellFormats(t *testing.T) {
	const header, bold = "<w:tblHeader/>", "<w:b/>"
	line := func(rowProperties, properties string, runs ...string) string {
		return row(rowProperties, wrap("w:tc", Para(wrap("w:pPr", properties), strings.Join(runs, ""))))
	}
	got := styled(table(
		line(header, "", Run("Total", bold), Run(" ")),
		line("", style("Inset"), Run("Part", bold), Run("ly")),
		line(header, `<w:ind w:start="12pt" w:firstLine="200"/>`),
		line("", style("Inset")+`<w:ind w:hanging="100"/>`, Run("Off", `<w:b w:val="false"/>`)),
	)).Read(t).Tables[0]
	Equal(t, got, doc.Table{Rows: 4, Cols: 1, HeaderRows: 1, Cells: []doc.Cell{
		{Row: 0, RowSpan: 1, ColSpan: 1, Paragraphs: []int{0}, Bold: true},
		{Row: 1, RowSpan: 1, ColSpan: 1, Paragraphs: []int{1}, Indent: 20},
		{Row: 2, RowSpan: 1, ColSpan: 1, Paragraphs: []int{2}, Indent: 22},
		{Row: 3, RowSpan: 1, ColSpan: 1, Paragraphs: []int{3}, Indent: 15},
	}})
}
