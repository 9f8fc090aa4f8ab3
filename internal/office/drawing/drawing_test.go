package drawing_test

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office/doc"
	. "github.com/tieout/tieout/internal/office/internal/fixture"
)

func cell(attributes, text string) string {
	return "<a:tc " + attributes + "><a:txBody>" + Lines(text) + "</a:txBody></a:tc>"
}

func table(rows ...string) Parts {
	return Deck(Frame("Results", `<a:tbl><a:tblPr firstRow="1"/><a:tr>`+strings.Join(rows, "</a:tr><a:tr>")+"</a:tr></a:tbl>"))
}

func TestMergedCells(t *testing.T) {
	right, below := cell(`hMerge="1"`, "unseen"), cell(`vMerge="true"`, "unseen")
	block := cell(`gridSpan="2" rowSpan="2"`, "a") + right
	file := table(block+cell("", "b"), below+cell(`hMerge="1" vMerge="1"`, "")+cell("", "98765"))
	d := file.Read(t)
	Equal(t, Grid(d, 0), "0,0 2x2 a|0,2 1x1 b|1,2 1x1 98765")
	Equal(t, []int{d.Tables[0].Rows, d.Tables[0].Cols, d.Tables[0].HeaderRows, d.Paragraphs[2].Index}, []int{2, 3, 1, 5})
	file.EditsEverywhere(t, "98765", "1")

	// A span never reaches over a cell that is shown, or out of the table.
	Equal(t, Grid(table(cell(`gridSpan="9" rowSpan="9"`, "a")+cell("", "b")).Read(t), 0), "0,0 1x1 a|0,1 1x1 b")
	Equal(t, Grid(table(block, below+cell("", "b")).Read(t), 0), "0,0 1x2 a|1,1 1x1 b")
}

func TestCellFormats(t *testing.T) {
	formatted := func(paragraph, margin string) string {
		return "<a:tc><a:txBody><a:p>" + paragraph + `</a:p></a:txBody><a:tcPr marL="` + margin + `"/></a:tc>`
	}
	cells := table(
		formatted(`<a:r><a:rPr b="1"/><a:t>Total</a:t></a:r>`, "12700"),
		formatted("", "127000"),
		formatted(`<a:pPr lvl="1"/>`, "12700"),
		formatted(`<a:pPr lvl="1" marL="254000" indent="-127000"/>`, "12700"),
	).Read(t).Tables[0].Cells
	Equal(t, []int{cells[0].Indent, cells[1].Indent, cells[2].Indent, cells[3].Indent}, []int{0, 9, 36, 10})
	Equal(t, []bool{cells[0].Bold, cells[1].Bold}, []bool{true, false})
}

const (
	diagram     = `<dgm:relIds r:dm="data"/>`
	dataPart    = "diagrams/data1.xml"
	drawingPart = "diagrams/drawing1.xml"
)

// data has three points with text. The shape "one" shows the first, and "two" the others, the last first.
func data(first, second, third string) string {
	point := func(id, text string) string {
		return `<dgm:pt modelId="` + id + `"><dgm:t>` + Lines(text) + "</dgm:t></dgm:pt>"
	}
	return "<dgm:ptLst>" + point("arrow", "") + point("a", first) + point("b", second) + point("c", third) + `</dgm:ptLst><dgm:cxnLst>
		<dgm:cxn srcId="a" destId="b"/>
		<dgm:cxn type="presOf" srcId="a" destId="one" destOrd="0"/>
		<dgm:cxn type="presOf" srcId="b" destId="two" destOrd="1"/>
		<dgm:cxn type="presOf" srcId="c" destId="two" destOrd="0"/>
		</dgm:cxnLst><dgm:extLst><a:ext><dsp:dataModelExt relId="drawing"/></a:ext></dgm:extLst>`
}

func shape(id string, texts ...string) string {
	return `<dsp:sp modelId="` + id + `"><dsp:txBody>` + Lines(texts...) + "</dsp:txBody></dsp:sp>"
}

func addDiagram(file Parts, host, data, shapes string) Parts {
	file.Add(host, "data", "diagramData", dataPart, Root("dgm:dataModel", data))
	if shapes != "" {
		file.Add(host, "drawing", "diagramDrawing", drawingPart, Root("dsp:drawing", shapes))
	}
	return file
}

func onSlide(data, shapes string) Parts {
	return addDiagram(Deck(Frame("Steps", diagram)), Slide, data, shapes)
}

func TestSmartArtChangesBothParts(t *testing.T) {
	file := func(second string) Parts {
		return onSlide(data("10%", second, "10%"), shape("two", "10%", second)+shape("one", "10%"))
	}
	d := file("10%").Read(t)
	Equal(t, len(d.Paragraphs), 3)
	Equal(t, d.Paragraphs[1], doc.Paragraph{Part: dataPart, Index: 2, Text: "10%", Story: doc.Body, Slide: 1, SlideID: "256", Shape: "Steps"})
	edited, _ := file("10%").Apply(t, EditOf(d.Paragraphs[1], "10%", "25%"))
	Equal(t, edited, file("25%"))
}

func TestSmartArtInWord(t *testing.T) {
	file := Word(Para("<w:r><w:drawing><wp:inline><a:graphic><a:graphicData>" + diagram + "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"))
	addDiagram(file, Document, data("98765", "b", "c"), shape("one", "98765")).EditsEverywhere(t, "98765", "1")
}

func TestSmartArtWithNoCopy(t *testing.T) {
	onSlide(data("98765", "b", "c"), "").EditsEverywhere(t, "98765", "1")
	onSlide(data("98765", "b", "c"), "<dsp:spTree/>").EditsEverywhere(t, "98765", "1")
}

func TestSmartArtThatIsHeld(t *testing.T) {
	points := data("12", "b", "c")
	for name, file := range map[string]Parts{
		"stale drawing":   onSlide(points, shape("one", "11")),
		"unknown shape":   onSlide(points, shape("one", "12")+shape("other", "12")),
		"shown twice":     onSlide(points, shape("one", "12", "12")),
		"broken drawing":  onSlide(points, "<"),
		"unnamed drawing": onSlide(strings.Replace(points, "relId", "other", 1), shape("one", "12")),
	} {
		t.Run(name, func(t *testing.T) { file.Holds(t, "12", "13", "twice") })
	}
}

func FuzzSmartArt(f *testing.F) {
	f.Add(data("1", "2", "2"), shape("one", "1")+shape("two", "2", "2"))
	f.Fuzz(func(t *testing.T, data, shapes string) { onSlide(data, shapes).Exercise(t) })
}
