package chart_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/office/doc"
	. "github.com/tieout/tieout/internal/office/internal/fixture"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/office/xlsx"
)

const (
	chartPart = "ppt/charts/chart1.xml"
	bookPart  = "ppt/embeddings/Microsoft_Excel_Sheet1.xlsx"
	sheetPart = "xl/worksheets/sheet1.xml"
	spaces    = ` xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"` +
		` xmlns:cx="http://schemas.microsoft.com/office/drawing/2014/chartex"` + Namespaces
)

func deckOf(t testing.TB, c ot.Chart) Parts {
	t.Helper()
	return Unzip(t, ot.Pptx(ot.Slide{Blocks: []ot.Block{c}}))
}

func quarters() ot.Chart {
	return ot.Chart{Categories: []any{"Q1", "Q2", "Q3"}, Series: []ot.Series{{Name: "North", Values: []any{1.5, 2, 3}}, {Name: "South", Values: []any{4, nil, 6}}}}
}

// rawChart returns a deck with a chart of the given XML, over a workbook of the given rows.
func rawChart(root, content string, rows ...[]any) Parts {
	p := Deck(Frame("Sales", `<x:chart r:id="chart"/>`)).Add(Slide, "chart", "chart", chartPart, "<"+root+spaces+">"+content+"</"+root+">")
	if rows != nil {
		p.Add(chartPart, "book", "package", bookPart, string(ot.Xlsx(ot.Sheet{Name: "It's data", Rows: rows})))
	}
	return p
}

func classic(kind, series string, rows ...[]any) Parts {
	return rawChart("c:chartSpace", `<c:chart><c:plotArea><c:`+kind+`>`+series+`</c:`+kind+`></c:plotArea></c:chart><c:externalData r:id="book"/>`, rows...)
}

// numbers returns an element with cached numbers: from cells, or typed if there is no formula.
func numbers(element, formula string, values ...any) string {
	var list strings.Builder
	for i, v := range values {
		fmt.Fprintf(&list, `<c:pt idx="%d"><c:v>%v</c:v></c:pt>`, i, v)
	}
	points := fmt.Sprintf(`<c:ptCount val="%d"/>%s`, len(values), &list)
	cache := `<c:numLit>` + points + `</c:numLit>`
	if formula != "" {
		cache = `<c:numRef><c:f>` + strings.ReplaceAll(formula, "!", "'It''s data'!") + `</c:f><c:numCache>` + points + `</c:numCache></c:numRef>`
	}
	return "<c:" + element + ">" + cache + "</c:" + element + ">"
}

func ser(content ...string) string { return "<c:ser>" + strings.Join(content, "") + "</c:ser>" }

// inBook changes the embedded workbook.
func inBook(t testing.TB, p Parts, change func(book Parts)) Parts {
	t.Helper()
	book := Unzip(t, []byte(p[bookPart]))
	change(book)
	p[bookPart] = string(book.Zip())
	return p
}

// cells returns the embedded workbook's cells, with a number as it is stored.
func cells(t testing.TB, p Parts) string {
	t.Helper()
	wb, err := xlsx.Read([]byte(p[bookPart]))
	Must(t, err)
	var texts []string
	for _, c := range wb.Sheets[0].Cells {
		if text := wb.Sheets[0].Text(c); c.Number != 0 {
			texts = append(texts, fmt.Sprint(c.Number))
		} else {
			texts = append(texts, fmt.Sprintf("%q", text))
		}
	}
	return strings.Join(texts, " ")
}

// change replaces whole paragraphs, given as pairs of old and new text. It returns the reasons for holding any.
func change(t testing.TB, p Parts, oldAndNew ...string) (Parts, string) {
	t.Helper()
	paragraphs := p.Read(t).Paragraphs
	var edits []doc.Edit
	for pair := range slices.Chunk(oldAndNew, 2) {
		i := slices.IndexFunc(paragraphs, func(p doc.Paragraph) bool { return p.Text == pair[0] })
		if i < 0 {
			t.Fatalf("nothing reads %q in %s", pair[0], p.Text(t))
		}
		edits = append(edits, EditOf(paragraphs[i], pair[0], pair[1]))
	}
	edited, held := p.Apply(t, edits...)
	var reasons []string
	for _, h := range held {
		reasons = append(reasons, h.Reason)
	}
	return edited, strings.Join(reasons, "\n")
}

func changed(t testing.TB, p Parts, oldAndNew ...string) Parts {
	t.Helper()
	edited, reasons := change(t, p, oldAndNew...)
	Equal(t, reasons, "")
	return edited
}

func TestDataIsATable(t *testing.T) {
	c := quarters()
	c.Title, c.AxisTitle, c.Groups = "Sales", "$m", []string{"2025", "2026", ""}
	d := deckOf(t, c).Read(t)
	Equal(t, Grid(d, 0), "0,1 1x1 2025|0,2 1x2 2026|1,1 1x1 Q1|1,2 1x1 Q2|1,3 1x1 Q3|"+
		"2,0 1x1 North|2,1 1x1 1.5|2,2 1x1 2|2,3 1x1 3|3,0 1x1 South|3,1 1x1 4|3,3 1x1 6")
	Equal(t, d.Plots, []doc.Plot{{Name: "Chart 1", Title: "Sales", AxisTitles: []string{"$m"}, Tables: []int{0}}})
	Equal(t, *d.Paragraphs[len(d.Paragraphs)-1].Datum, doc.Datum{Value: 6, Series: "South", Category: "2026 Q3", Point: 2})
	Equal(t, len(d.Objects), 0)
}

func TestAPointChangesWithItsCellAndNothingElse(t *testing.T) {
	before := deckOf(t, quarters())
	after := changed(t, before, "6", "-0.25")
	Equal(t, after[chartPart], strings.Replace(before[chartPart], "<c:v>6<", "<c:v>-0.25<", 1))
	Equal(t, Unzip(t, []byte(after[bookPart])), Unzip(t, []byte(before[bookPart])).Replace(sheetPart, "<v>6<", "<v>-0.25<"))
	after[chartPart], after[bookPart] = before[chartPart], before[bookPart]
	Equal(t, maps.Equal(after, before), true)
}

func TestLabelsChangeInEverySeriesAndLeaveSharedStringsAlone(t *testing.T) {
	c := quarters()
	c.Title, c.Series[1].Name = "Up to Q3", "Q1"
	before := deckOf(t, c)
	after := changed(t, before, "Q1", "Q2", "Q2", "Q3", "Q3", "Q4 & _x0041_", "North", " Nørth", "Up to Q3", "Up to Q4", "2", "9")
	Equal(t, after.Text(t), "Up to Q4|Q2|Q3|Q4 & _x0041_| Nørth|1.5|9|3|Q1|4|6")
	Equal(t, cells(t, after), `" Nørth" "Q1" "Q2" 1.5 4 "Q3" 9 "Q4 & _x0041_" 3 6`)
	Equal(t, strings.Count(after[chartPart], "Q4 &amp;"), 2)
	const strs = "xl/sharedStrings.xml"
	Equal(t, Unzip(t, []byte(after[bookPart]))[strs], Unzip(t, []byte(before[bookPart]))[strs])
}

func TestDatesAndYearsStayNumbers(t *testing.T) {
	day := func(text string) time.Time {
		parsed, err := time.Parse(time.DateOnly, text)
		Must(t, err)
		return parsed
	}
	for _, tt := range []struct {
		format   string
		from     any
		old, new string
		want     any
	}{
		{"mmm-yy", day("2026-02-28"), "Feb-26", "Mar-26", day("2026-03-31")},
		{"mmm-yy", day("2026-01-01"), "Jan-26", "Oct-25", day("2025-10-01")},
		{"mmm", day("2025-12-31"), "Dec", "Jan", day("2026-01-31")},
		{"yyyy", day("2025-06-30"), "2025", "2026", day("2026-06-30")},
		{"d mmm", day("2025-12-27"), "27 Dec", "3 Jan", day("2026-01-03")},
		{"", 2025, "2025", "2026", 2026},
		{`"FY"0`, 25, "FY25", "FY26", 26},
	} {
		chart := func(category any) Parts {
			return deckOf(t, ot.Chart{Categories: []any{category}, CategoryFormat: tt.format, Series: []ot.Series{{Values: []any{1}}, {Values: []any{2}}}})
		}
		after, want := changed(t, chart(tt.from), tt.old, tt.new), chart(tt.want)
		Equal(t, after[chartPart], want[chartPart])
		Equal(t, cells(t, after), cells(t, want))
		chart(tt.from).Holds(t, tt.old, "Spring", "stored as a number or date")
	}
}

func TestACachedNameWhoseCellIsANumber(t *testing.T) {
	name := `<c:tx><c:strRef><c:f>'It''s data'!$A$1</c:f><c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>2025</c:v></c:pt></c:strCache></c:strRef></c:tx>`
	p := classic("barChart", ser(name, numbers("val", "!B1:C1", 7, 8)), []any{2025, 7, 8})
	Equal(t, cells(t, changed(t, p, "2025", "2026", "8", "9")), "2026 7 9")
	Equal(t, cells(t, changed(t, p, "2025", "FY26")), `"FY26" 7 8`)
}

func TestLevelsOfCategories(t *testing.T) {
	c := quarters()
	c.Groups = []string{"H1", "", "H2"}
	Equal(t, cells(t, changed(t, deckOf(t, c), "H2", "Later", "Q2", "Spring")), `"North" "South" "H1" "Q1" 1.5 4 "Spring" 2 "Later" "Q3" 3 6`)
}

func TestPercentagesReadAsSuch(t *testing.T) {
	after := changed(t, deckOf(t, ot.Chart{Format: "0%", Categories: []any{"A"}, Series: []ot.Series{{Values: []any{0.125}}}}), "12.5%", "7%")
	Equal(t, cells(t, after), `"A" 0.07`)
}

func TestScatterAndBubbles(t *testing.T) {
	rows := [][]any{{0.7, 10, 3}, {1.8, 20, 4}}
	p := classic("bubbleChart", ser(numbers("xVal", "!A1:A2", 0.7, 1.8), numbers("yVal", "!B1:B2", 10, 20), numbers("bubbleSize", "!C1:C2", 3, 4)), rows...)
	Equal(t, Grid(p.Read(t), 0), "0,1 1x1 0.7|0,2 1x1 1.8|1,1 1x1 10|1,2 1x1 20|2,1 1x1 3|2,2 1x1 4")
	Equal(t, cells(t, changed(t, p, "1.8", "2.5", "10", "11", "4", "5")), "0.7 11 3 2.5 20 5")

	years := classic("scatterChart", ser(numbers("xVal", "", 2024, 2025), numbers("yVal", "", 10, 20))).Read(t)
	Equal(t, years.Paragraphs[3].Datum.Category, "2025")
}

func TestPointsFindTheirCells(t *testing.T) {
	column := [][]any{{1}, {2}, {3}}
	hidden := func(book Parts) { book.Replace(sheetPart, `<row r="2"`, `<row r="2" hidden="1"`) }
	named := func(book Parts) {
		book.Replace("xl/workbook.xml", "</sheets>", `</sheets><definedNames><definedName name="Sales">'It''s data'!$A$2:$A$3</definedName></definedNames>`)
	}
	for name, p := range map[string]Parts{
		"several areas": classic("barChart", ser(numbers("val", "(!$A$1,!$A$3)", 1, 3)), column...),
		"a hidden row":  inBook(t, classic("barChart", ser(numbers("val", "!A1:A3", 1, 3)), column...), hidden),
		"a name":        inBook(t, classic("barChart", ser(numbers("val", "!Sales", 2, 3)), column...), named),
		"another type":  classic("barChart", ser(numbers("val", "!A3", 3)), column...).Replace("ppt/charts/_rels/chart1.xml.rels", "package", "xlExternalData"),
		"an error":      classic("lineChart", ser(numbers("val", "!A1:A3", 1, "#N/A", 3)), column...),
	} {
		if got := cells(t, changed(t, p, "3", "9")); got != "1 2 9" {
			t.Errorf("with %s the cells are %s", name, got)
		}
	}
}

func TestACellThatIsDrawnTwice(t *testing.T) {
	p := classic("barChart", ser(numbers("val", "!A1:A2", 1, 2))+ser(numbers("val", "!A2:A3", 2, 3)), []any{1}, []any{2}, []any{3})
	Equal(t, changed(t, p, "2", "5").Text(t), "1|5|5|3")
	paragraphs := p.Read(t).Paragraphs
	edited, held := p.Apply(t, EditOf(paragraphs[1], "2", "5"), EditOf(paragraphs[2], "2", "6"))
	Equal(t, fmt.Sprint(len(held), " ", edited.Text(t)), "2 1|2|2|3")
}

func TestHolds(t *testing.T) {
	bars := func(formula string, rows ...[]any) Parts {
		return classic("barChart", ser(numbers("val", formula, 7)), rows...)
	}
	for reason, p := range map[string]Parts{
		"(It's data!A1) holds 8":      bars("!A1", []any{8}),
		"(It's data!B1) is empty":     bars("!B1", []any{7}),
		"is a formula":                bars("!A1", []any{ot.Cell{Value: 7, Formula: "3+4"}}),
		"cannot be told from OFFSET(": bars("OFFSET(!A1,0,0)", []any{7}),
		"cannot be told from Gone":    bars("!A1", []any{7}).Replace(chartPart, "'It''s data'", "Gone"),
		"told from the chart":         bars("!A1", []any{7}).Replace(chartPart, "c:f>", "c:extLst>"),
		"cannot be changed with it":   bars("!A1").Add(chartPart, "book", "oleObject", bookPart, "an old binary workbook"),
		"two values for one point":    bars("").Replace(chartPart, "</c:numLit>", `<c:pt idx="0"><c:v>8</c:v></c:pt></c:numLit>`),
	} {
		p.Holds(t, "7", "9", reason)
	}
	bars("").Holds(t, "7", "1,200", "not a plain one")
	Equal(t, bars("!A1", []any{8}).Read(t).Paragraphs[0].Datum.OutOfStep != "", true)
}

func TestOnlyAWorkbookWithFormulasIsFlagged(t *testing.T) {
	c := quarters()
	for _, want := range []int{0, 1} {
		book := Unzip(t, []byte(changed(t, deckOf(t, c), "2", "9")[bookPart]))
		Equal(t, strings.Count(book["xl/workbook.xml"], `</sheets><calcPr fullCalcOnLoad="1"/>`), want)
		c.Series[1].Values[1] = ot.Cell{Value: 20, Formula: "B3*10"}
	}
}

func TestTableHeadingsStayInStep(t *testing.T) {
	const tablePart = "xl/tables/table1.xml"
	withTable := func(formula string) Parts {
		c := quarters()
		c.Series[1].Values[1] = ot.Cell{Value: 5, Formula: formula}
		return inBook(t, deckOf(t, c), func(book Parts) {
			book.Add(sheetPart, "table", "table", tablePart, `<table displayName="Data" ref="B1:C4"><tableColumns>`+
				`<tableColumn id="1" name="North"/><tableColumn id="2" name="South"/></tableColumns></table>`)
		})
	}
	table := Unzip(t, []byte(changed(t, withTable(""), "North", "South", "South", `"East"`)[bookPart]))[tablePart]
	Equal(t, strings.Contains(table, `id="1" name="South"/><tableColumn id="2" name="&#34;East&#34;"`), true)
	withTable("").Holds(t, "North", "south", "would have the same heading")
	withTable("Data[[#This Row],[North]]+3").Holds(t, "North", "East", "formulas name a column")
}

func TestAnOutsideWorkbookIsLeftAlone(t *testing.T) {
	c := quarters()
	c.Link = "file:///C:/model.xlsx"
	p := deckOf(t, c)
	Equal(t, p.Read(t).Plots[0].Link, c.Link)
	Equal(t, changed(t, p, "6", "7"), p.Replace(chartPart, "<c:v>6<", "<c:v>7<"))
}

func TestAxes(t *testing.T) {
	c, top := quarters(), 10.0
	c.Kind, c.Max = compose.StackedColumns, &top
	Equal(t, deckOf(t, c).Read(t).Plots[0].Axes, []doc.Axis{{Min: math.Inf(-1), Max: 10, Stacks: []doc.Stack{
		{Points: []int{4, 8}, Apart: true}, {Points: []int{5}, Apart: true}, {Points: []int{6, 9}, Apart: true},
	}}})
}

const waterfall = `<cx:chartData><cx:externalData r:id="book"/><cx:data id="0">` +
	`<cx:strDim type="cat"><cx:f>'It''s data'!$A$1:$A$3</cx:f><cx:lvl ptCount="3"><cx:pt idx="0">Open</cx:pt><cx:pt idx="1">Sales</cx:pt><cx:pt idx="2">Close</cx:pt></cx:lvl></cx:strDim>` +
	`<cx:numDim type="val"><cx:f>'It''s data'!$B$1:$B$3</cx:f><cx:lvl ptCount="3" formatCode="General"><cx:pt idx="0">100</cx:pt><cx:pt idx="1">20</cx:pt><cx:pt idx="2">120</cx:pt></cx:lvl></cx:numDim>` +
	`</cx:data></cx:chartData><cx:chart><cx:title><cx:tx><cx:txData><cx:v>Bridge</cx:v></cx:txData></cx:tx><cx:txPr><a:p><a:r><a:t>Bridge</a:t></a:r></a:p></cx:txPr></cx:title>` +
	`<cx:plotArea><cx:plotAreaRegion><cx:series layoutId="waterfall"><cx:tx><cx:txData><cx:v>Cash</cx:v></cx:txData></cx:tx><cx:dataId val="0"/>` +
	`<cx:layoutPr><cx:subtotals><cx:idx val="2"/></cx:subtotals></cx:layoutPr></cx:series></cx:plotAreaRegion>` +
	`<cx:axis id="0"><cx:catScaling/></cx:axis><cx:axis id="1"><cx:valScaling min="auto" max="130"/></cx:axis></cx:plotArea></cx:chart>`

func TestAWaterfall(t *testing.T) {
	p := rawChart("cx:chartSpace", waterfall, []any{"Open", 100}, []any{"Sales", 20}, []any{"Close", 120})
	Equal(t, p.Read(t).Plots[0].Axes, []doc.Axis{{Min: math.Inf(-1), Max: 130, Stacks: []doc.Stack{{Points: []int{5, 6}}, {Points: []int{7}}}}})
	after := changed(t, p, "Bridge", "Walk", "Sales", "Receipts", "20", "25")
	Equal(t, after.Text(t), "Walk|Open|Receipts|Close|Cash|100|25|120")
	Equal(t, cells(t, after), `"Open" 100 "Receipts" 25 "Close" 120`)
	Equal(t, strings.Count(after[chartPart], "Walk"), 2)
}

func TestShapesOnAChart(t *testing.T) {
	const shapes = "ppt/drawings/drawing1.xml"
	p := classic("barChart", ser(numbers("val", "", 7))).Add(chartPart, "shapes", "chartUserShapes", shapes, Root("x:userShapes", "<x:sp><x:txBody>"+Lines("Up 12%")+"</x:txBody></x:sp>"))
	Equal(t, changed(t, p, "Up 12%", "Up 13%").Text(t), "7|Up 13%")
	Equal(t, len(p.Read(t).Objects), 0)
	Equal(t, strings.HasPrefix(p.Replace(shapes, "<x:sp>", "<x:sp><a:blip/>").Read(t).Objects[0].Why, "a picture"), true)
}

func TestWhatCannotBeReadIsListed(t *testing.T) {
	for why, p := range map[string]Parts{
		"its data is missing from the file, or damaged": classic("barChart", "<c:ser>"),
		"it stores no values of its own":                classic("barChart", ser("<c:val><c:numRef><c:f>Sheet1!A1</c:f></c:numRef></c:val>")),
		"it has a series of more than 16383 points":     classic("lineChart", ser(numbers("val", "", slices.Repeat([]any{1}, 16384)...))),
	} {
		Equal(t, p.Read(t).Objects, []doc.Object{{Kind: doc.Chart, Part: Slide, Name: "Sales", Slide: 1, Near: -1, Why: why}})
	}
}

func FuzzChart(f *testing.F) {
	c := quarters()
	c.Groups, c.Title, c.Series[0].Labels = []string{"H1", "", "H2"}, "Sales", []string{"1.5"}
	p := deckOf(f, c)
	f.Add(p[chartPart])
	f.Add(strings.ReplaceAll(rawChart("cx:chartSpace", waterfall)[chartPart], `r:id="book"`, `r:id="rId1"`))
	f.Add(classic("bubbleChart", ser(numbers("xVal", "", 0.7, 3), numbers("yVal", "!B1:B2", 1, 2), numbers("bubbleSize", "", 3)))[chartPart])
	f.Fuzz(func(t *testing.T, content string) {
		own := maps.Clone(p)
		own[chartPart] = content
		own.Exercise(t)
	})
}
