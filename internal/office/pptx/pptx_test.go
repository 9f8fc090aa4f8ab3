package pptx_test

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office/doc"
	. "github.com/tieout/tieout/internal/office/internal/fixture"
)

func placeholder(kind, body string) string {
	return strings.Replace(Shape(kind, body), "<p:nvPr/>", `<p:nvPr><p:ph type="`+kind+`"/></p:nvPr>`, 1)
}

func run(attributes, text string) string {
	return "<a:r><a:rPr " + attributes + "/><a:t>" + text + "</a:t></a:r>"
}

func TestSlidesFollowTheirList(t *testing.T) {
	const second = "ppt/slides/slide2.xml"
	file := Deck(Shape("Box", Lines("stored first")), placeholder("ctrTitle", Lines("stored second"))+placeholder("ftr", Lines("footer"))).
		Replace(Presentation, `"256" r:id="slide1"`, `"257" r:id="slide2"`, `"257" r:id="slide2"`, `"256" r:id="slide1"`).
		Replace(Slide, "<p:sld ", `<p:sld show="0" `).
		Add(Presentation, "unlisted", "slide", "ppt/slides/slide3.xml", Root("p:sld", "<p:cSld>"+Shape("", Lines("deleted"))+"</p:cSld>")).
		Add(second, "1", "notesSlide", "notes.xml", Root("p:notes", "<p:cSld><p:spTree>"+placeholder("body", Lines("say 98765"))+"</p:spTree></p:cSld>"))
	Equal(t, file.Read(t), &doc.Document{Kind: doc.PowerPoint, Slides: 2, Paragraphs: []doc.Paragraph{
		{Part: second, Text: "stored second", Story: doc.Body, Role: doc.Heading, Level: 1, Slide: 1, SlideID: "257", Shape: "ctrTitle"},
		{Part: second, Index: 1, Text: "footer", Story: doc.Footer, Slide: 1, SlideID: "257", Shape: "ftr"},
		{Part: "notes.xml", Text: "say 98765", Story: doc.SpeakerNotes, Slide: 1, SlideID: "257", Shape: "body"},
		{Part: Slide, Text: "stored first", Story: doc.Body, Slide: 2, SlideID: "256", Shape: "Box", Hidden: true},
	}})
	file.EditsEverywhere(t, "98765", "1")
}

func TestMissingSlideKeepsItsNumber(t *testing.T) {
	file := Deck("", Shape("", Lines("second")))
	delete(file, Slide)
	d := file.Read(t)
	Equal(t, d.Objects, []doc.Object{{Kind: doc.Unreadable, Part: Presentation, Name: Slide, Slide: 1, Near: -1}})
	Equal(t, d.Paragraphs[0].Slide, 2)
}

func TestNumberSplitAcrossRuns(t *testing.T) {
	deck := func(a, b string) Parts {
		return Deck(Shape("", `<a:p><a:pPr lvl="2"/>`+run(`b="1"`, "$")+run(`dirty="0"`, a)+run(`err="1"`, b)+"</a:p>"))
	}
	Equal(t, deck("1,2", "34m").Edit(t, "$1,234m", "$1,567m"), deck("1,567", "m"))
	Equal(t, deck("", "").Read(t).Paragraphs[0].Level, 2)
}

type markCase struct {
	shape, text string
	marks       []doc.Mark
	held        string
}

func markCases() map[string]markCase {
	after12 := func(content string) string { return Shape("", "<a:p>"+run(`baseline="0%"`, "12")+content+"</a:p>") }
	last := func(kind doc.MarkKind) []doc.Mark { return []doc.Mark{{Kind: kind, Start: 2, End: 3}} }
	return map[string]markCase{
		"line break":   {after12("<a:br/>" + run("", "3")), "12\n3", nil, "line break"},
		"tab":          {after12(run("", "\t3")), "12\t3", nil, "tab"},
		"superscript":  {after12(run(`baseline="30000"`, "3")), "123", last(doc.Raised), "superscript"},
		"slide number": {after12(`<a:fld type="slidenum"><a:t>3</a:t></a:fld>`), "123", last(doc.Counter), "field"},
		"date":         {after12(`<a:fld type="datetime1"><a:t>3</a:t></a:fld>`), "123", last(doc.Counter), "field"},
		"other field":  {after12(`<a:fld type="TxLink"><a:t>3</a:t></a:fld>`), "123", last(doc.Field), "field"},
		"typed number": {placeholder("sldNum", Lines("7")), "7", []doc.Mark{{Kind: doc.Counter, End: 1}}, "field"},
		"equation":     {after12("<x:m><m:oMath/></x:m>" + run("", "3")), "123", []doc.Mark{{Kind: doc.Break, Start: 2, End: 2}}, "object"},
		"stored twice": {after12(Alternatives(run("", "3"), run("", "3"))), "123", nil, "twice"},
	}
}

func TestMarks(t *testing.T) {
	for name, c := range markCases() {
		t.Run(name, func(t *testing.T) {
			file := Deck(c.shape)
			Equal(t, file.Text(t), c.text)
			Equal(t, file.Read(t).Paragraphs[0].Marks, c.marks)
			file.Holds(t, c.text, "4", c.held)
		})
	}
}

func TestGroupsAndRepeatedIDs(t *testing.T) {
	deck := func(inner string) Parts {
		return Deck(Shape("Twin", Lines("12")) + `<p:grpSp><p:nvGrpSpPr><p:cNvPr id="2" hidden="1"/></p:nvGrpSpPr><p:grpSp>` + Shape("Twin", Lines(inner)) + "</p:grpSp></p:grpSp>")
	}
	inner := deck("12").Read(t).Paragraphs[1]
	Equal(t, inner.Marks, []doc.Mark{{Kind: doc.Invisible, End: 2}})
	edited, _ := deck("12").Apply(t, EditOf(inner, "12", "34"))
	Equal(t, edited, deck("34"))
}

func TestShapeStoredTwice(t *testing.T) {
	shape := Shape("", Lines("98765"))
	file := Deck(Alternatives(shape, shape) + Shape("", Lines("next")))
	Equal(t, file.Text(t), "98765|next")
	Equal(t, file.Read(t).Paragraphs[1].Index, 2)
	file.EditsEverywhere(t, "98765", "1")
	Deck(Shape("", Alternatives(Lines("98765"), Lines("98765")))).EditsEverywhere(t, "98765", "1")
	Deck(Alternatives(shape, Shape("", Lines("\u00a0")))).EditsEverywhere(t, "98765", "1")
	Deck(Alternatives(shape, Shape("", Lines("98765", "98765")))).Holds(t, "98765", "1", "twice")
}

func TestShrinkingIsReportedAndLeftAlone(t *testing.T) {
	file := Deck(Shape("", `<a:bodyPr><a:normAutofit fontScale="62500"/></a:bodyPr>`+Lines("98765")) + Shape("", "<a:bodyPr/>"+Lines("free")))
	p := file.Read(t).Paragraphs
	Equal(t, []bool{p[0].Shrinks, p[1].Shrinks}, []bool{true, false})
	file.EditsEverywhere(t, "98765", "1,234,567,890")
}

func TestComments(t *testing.T) {
	file := Deck("").
		Add(Slide, "1", "comments", "old.xml", Root("p:cmLst", "<p:cm><p:text>first</p:text></p:cm><p:cm><p:text>second</p:text></p:cm>")).
		Add(Slide, "2", "comments", "new.xml", Root("x:cmLst", "<x:cm><x:txBody>"+Lines("third")+"</x:txBody></x:cm>"))
	Equal(t, file.Text(t), "first|second|third")
	for i, p := range file.Read(t).Paragraphs {
		Equal(t, p.Story, doc.Comment)
		Equal(t, p.Index, i%2)
		file.Holds(t, p.Text, "other", "comments")
	}
}

func TestObjects(t *testing.T) {
	const picture = `<p:pic><p:nvPicPr><p:cNvPr name="Photo"/></p:nvPicPr><p:blipFill><a:blip/></p:blipFill></p:pic>`
	d := Deck(picture + Shape("", Lines("text")) + Alternatives(Frame("Waterfall", "<x:chart/>"), picture) + Frame("Sheet", "<p:oleObj>"+picture+"</p:oleObj>")).Read(t)
	Equal(t, d.Objects, []doc.Object{
		{Kind: doc.Picture, Part: Slide, Name: "Photo", Slide: 1, Near: -1},
		{Kind: doc.Embedded, Part: Slide, Name: "Sheet", Slide: 1},
		{Kind: doc.Chart, Part: Slide, Name: "Waterfall", Slide: 1, Why: "its data is missing from the file, or damaged"},
	})
}

func FuzzSlide(f *testing.F) {
	for _, c := range markCases() {
		f.Add(Alternatives(c.shape, c.shape))
	}
	f.Add(Frame("", `<a:tbl><a:tr><a:tc rowSpan="2" gridSpan="2"><a:txBody>`+Lines("1 2")+`</a:txBody></a:tc><a:tc hMerge="1"/></a:tr>`+
		`<a:tr><a:tc vMerge="1"/><a:tc hMerge="1" vMerge="1"/><a:tc/></a:tr></a:tbl>`))
	f.Fuzz(func(t *testing.T, shapes string) { Deck(shapes).Exercise(t) })
}

func TestDatedWordsOnAMasterAreListed(t *testing.T) {
	const layout, master = "ppt/slideLayouts/own.xml", "ppt/slideMasters/own.xml"
	shapes := func(root string, shapes ...string) string {
		return Root(root, "<p:cSld><p:spTree>"+strings.Join(shapes, "")+"</p:spTree></p:cSld>")
	}
	file := Deck(Shape("", Lines("one")), Shape("", Lines("two"))).
		Add(Slide, "own", "slideLayout", layout, shapes("p:sldLayout", placeholder("title", Lines("Q1 2020 title")), Shape("", Lines("Annual report 2026")))).
		Add(layout, "own", "slideMaster", master, shapes("p:sldMaster", Shape("", Lines("Board pack, Q3 2026", "© 2026", "Confidential"))))
	var names []string
	for _, o := range file.Read(t).Objects {
		Equal(t, o.Kind, doc.MasterText)
		names = append(names, o.Name)
	}
	Equal(t, names, []string{"Annual report 2026", "Board pack, Q3 2026"})
	Equal(t, len(file.Replace(Slide, "<p:sld ", `<p:sld showMasterSp="0" `).Read(t).Objects), 0)
}
