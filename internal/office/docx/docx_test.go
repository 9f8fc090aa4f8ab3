package docx_test

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office/doc"
	. "github.com/tieout/tieout/internal/office/internal/fixture"
)

const (
	raised = `<w:vertAlign w:val="superscript"/>`
	styles = `
		<w:style w:type="paragraph" w:default="1" w:styleId="Standard"><w:name w:val="Normal"/></w:style>
		<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>
		<w:style w:styleId="Derived"><w:name w:val="Board section"/><w:basedOn w:val="berschrift2"/></w:style>
		<w:style w:styleId="Unlisted"><w:basedOn w:val="Derived"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr></w:style>
		<w:style w:styleId="Outlined"><w:pPr><w:outlineLvl w:val="3"/></w:pPr></w:style>
		<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
		<w:style w:styleId="Untertitel"><w:name w:val="Subtitle"/><w:basedOn w:val="Titel"/></w:style>
		<w:style w:styleId="Beschriftung"><w:name w:val="caption"/></w:style>
		<w:style w:styleId="TableTitle"><w:basedOn w:val="Beschriftung"/></w:style>
		<w:style w:styleId="Verzeichnis1"><w:name w:val="toc 1"/></w:style>
		<w:style w:styleId="Hen"><w:basedOn w:val="Egg"/></w:style><w:style w:styleId="Egg"><w:basedOn w:val="Hen"/></w:style>
		<w:style w:styleId="Inset"><w:pPr><w:ind w:left="400"/></w:pPr></w:style>
		<w:style w:styleId="Note"><w:rPr>` + raised + `</w:rPr></w:style>
		<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>`
)

func styled(body string) Parts {
	return Word(body).Add(Document, "styles", "styles", "word/styles.xml", Root("w:styles", styles))
}

func wrap(name, content string) string { return "<" + name + ">" + content + "</" + name + ">" }

func style(id string) string { return `<w:pStyle w:val="` + id + `"/>` }

// between returns "12" and "34" with the content of a run between them.
func between(content string) string { return Run("12") + wrap("w:r", content) + Run("34") }

func fieldMark(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }

func instruction(text string) string { return wrap("w:r", wrap("w:instrText", text)) }

func field(code, result string) string {
	return fieldMark("begin") + code + fieldMark("separate") + result + fieldMark("end")
}

func mark(kind doc.MarkKind, start, end int) []doc.Mark {
	return []doc.Mark{{Kind: kind, Start: start, End: end}}
}

// A paragraphCase is a paragraph's content, how it reads, and why changing all its text is held, if it is.
type paragraphCase struct {
	content, text string
	marks         []doc.Mark
	held          string
}

func paragraphCases() map[string]paragraphCase {
	return map[string]paragraphCase{
		"split number":        {Run("1") + `<w:bookmarkStart w:id="1"/><w:proofErr/>` + Run("2") + `<w:bookmarkEnd w:id="1"/>` + Run("34"), "1234", nil, ""},
		"wrappers":            {wrap("w:hyperlink", Run("1")) + wrap("w:smartTag", wrap("w:customXml", Run("2"))) + wrap("w:dir", Run("34")), "1234", nil, ""},
		"tracked changes":     {Run("1") + wrap("w:del", wrap("w:r", wrap("w:delText", "9")+"<w:tab/>")) + wrap("w:ins", Run("2")+wrap("w:del", Run("8"))) + Run("34"), "1234", nil, ""},
		"tracked move":        {wrap("w:moveFrom", Run("34")) + Run("12") + wrap("w:moveTo", Run("34")), "1234", nil, ""},
		"former formatting":   {Run("1234", wrap("w:rPrChange", wrap("w:rPr", raised))), "1234", nil, ""},
		"list number":         {`<w:pPr><w:numPr><w:numId w:val="7"/></w:numPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr>` + Run("1234"), "1234", nil, ""},
		"unseen elements":     {between("<w:softHyphen/><w:lastRenderedPageBreak/><w:commentReference/>"), "1234", nil, ""},
		"unmarked spaces":     {Run("12") + "<w:r><w:t> 34\n</w:t></w:r>", "1234", nil, ""},
		"phonetic guide":      {wrap("w:r", wrap("w:ruby", wrap("w:rt", Run("せん"))+wrap("w:rubyBase", Run("千")))), "千", nil, ""},
		"floating picture":    {between("<w:drawing><wp:anchor/></w:drawing>"), "1234", nil, ""},
		"tab":                 {between("<w:tab/>"), "12\t34", nil, "tab or a line break"},
		"line break":          {between("<w:br/><w:cr/>"), "12\n\n34", nil, "tab or a line break"},
		"hyphen":              {between("<w:noBreakHyphen/>"), "12\u201134", nil, "special hyphen"},
		"symbols":             {between(`<w:sym w:font="Symbol" w:char="F02D"/><w:sym w:font="Wingdings" w:char="0031"/><w:sym w:char="?"/>`), "12−\uF031\uFFFD34", nil, "symbol"},
		"note mark":           {between(`<w:footnoteReference w:id="2"/>`), "1234", mark(doc.Break, 2, 2), "note mark"},
		"inline picture":      {between("<w:drawing><wp:inline/></w:drawing>"), "1234", mark(doc.Break, 2, 2), "picture"},
		"equation":            {Run("12") + "<m:oMath><m:r><m:t>5</m:t></m:r></m:oMath>" + Run("34"), "1234", mark(doc.Break, 2, 2), "object"},
		"lifted digit":        {Run("12") + Run("3", `<w:position w:val="1"/>`) + Run("4", `<w:position w:val="8"/>`), "1234", mark(doc.Break, 3, 3), "note mark"},
		"superscript":         {Run("12") + Run("3", raised) + Run("4", raised), "1234", mark(doc.Raised, 2, 4), "superscript"},
		"styled superscript":  {Run("123") + Run("4", `<w:rStyle w:val="Note"/>`), "1234", mark(doc.Raised, 3, 4), "superscript"},
		"all superscript":     {Run("1234", raised), "1234", mark(doc.Raised, 0, 4), ""},
		"hidden":              {Run("12", "<w:vanish/>") + Run("34", `<w:vanish w:val="0"/>`), "1234", mark(doc.Invisible, 0, 2), "hidden"},
		"hidden by style":     {wrap("w:pPr", style("Secret")) + Run("12") + Run("34", `<w:rStyle w:val="Secret"/>`), "1234", mark(doc.Invisible, 0, 2), "hidden"},
		"page number":         {Run("12") + field(instruction(" PA")+instruction(`GE\* MERGEFORMAT`), Run("34")), "1234", mark(doc.Counter, 2, 4), "field"},
		"simple field":        {`<w:fldSimple w:instr="seq Table">` + Run("12") + "</w:fldSimple>" + Run("34"), "1234", mark(doc.Counter, 0, 2), "field"},
		"linked value":        {field(instruction("LINK Excel.Sheet.12 data.xlsx R1C1"), Run("1234")), "1234", mark(doc.Field, 0, 4), "field"},
		"cross-reference":     {field(instruction(`REF _Ref123 \h`), Run("1234")), "1234", mark(doc.Counter, 0, 4), "field"},
		"repeated bookmark":   {field(instruction(`REF Revenue \h`), Run("1234")), "1234", mark(doc.Field, 0, 4), "field"},
		"nested field":        {field(instruction("IF")+field(instruction("PAGE"), Run("9"))+instruction("= 9"), Run("12")) + Run("34"), "1234", mark(doc.Field, 0, 2), "field"},
		"field of a link":     {field(instruction("HYPERLINK 99"), Run("1234")), "1234", nil, ""},
		"field, no result":    {Run("12") + fieldMark("begin") + instruction("SYMBOL 177") + fieldMark("end") + Run("34"), "1234", mark(doc.Break, 2, 2), "object"},
		"field without end":   {fieldMark("end") + fieldMark("begin") + instruction("PAGE") + Run("1234"), "1234", nil, ""},
		"runs stored twice":   {Alternatives(Run("1234"), Run("1234")), "1234", nil, "stores this text twice"},
		"unknown alternative": {wrap("w:r", Alternatives("<x:emoji/>", "<w:t>😀</w:t>")), "😀", nil, "stores this text twice"},
	}
}

func TestParagraphs(t *testing.T) {
	for name, c := range paragraphCases() {
		t.Run(name, func(t *testing.T) {
			file := styled(Para(c.content))
			Equal(t, file.Text(t), c.text)
			Equal(t, file.Read(t).Paragraphs[0].Marks, c.marks)
			if c.held == "" {
				Equal(t, file.Edit(t, c.text, "5,678").Text(t), "5,678")
			} else {
				file.Holds(t, c.text, "5,678", c.held)
			}
		})
	}
}

func TestEditBesideWhatCannotChange(t *testing.T) {
	file := Word(Para("<w:r><w:noBreakHyphen/></w:r>", Run("98.7"), `<w:r><w:footnoteReference w:id="2"/></w:r>`, field(instruction("PAGE"), Run("1"))))
	Equal(t, file.Edit(t, "\u201198.7", "\u20116.5").Text(t), "\u20116.51")
}

func TestFieldAcrossParagraphs(t *testing.T) {
	d := Word(Para(fieldMark("begin"), instruction(`TOC \o`), fieldMark("separate"), Run("One")) +
		Para(Run("Two"), field(instruction("PAGEREF x"), Run("2"))) + Para(fieldMark("end"), Run("After"))).Read(t)
	var roles []doc.Role
	for _, p := range d.Paragraphs {
		roles = append(roles, p.Role)
	}
	Equal(t, roles, []doc.Role{doc.Contents, doc.Contents, doc.Plain})
	Equal(t, d.Paragraphs[1].Marks, append(mark(doc.Field, 0, 3), mark(doc.Counter, 3, 4)...))
	Equal(t, d.Paragraphs[2].Marks, nil)
}

func TestDeletedParagraphMarks(t *testing.T) {
	const deleted = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
	file := Word(Para(deleted, Run("kept 12")) + Para(deleted, wrap("w:del", Run("gone"))) + Line("34 too"))
	Equal(t, file.Text(t), "kept 12|34 too")
	Equal(t, file.Read(t).Paragraphs[1].Index, 2)
	file.Holds(t, "12", "56", "deleted paragraph mark")
	file.Holds(t, "34", "56", "deleted paragraph mark")
	file.EditsEverywhere(t, "kept", "held")
	file.EditsEverywhere(t, "too", "also")
}

func TestRoles(t *testing.T) {
	for properties, want := range map[string]doc.Paragraph{
		"":                                       {},
		style("berschrift2"):                     {Role: doc.Heading, Level: 2},
		style("Derived"):                         {Role: doc.Heading, Level: 2},
		style("Outlined"):                        {Role: doc.Heading, Level: 4},
		style("Heading3"):                        {Role: doc.Heading, Level: 3},
		style("Titel"):                           {Role: doc.Heading, Level: 1},
		`<w:outlineLvl w:val="0"/>`:              {Role: doc.Heading, Level: 1},
		style("Unlisted"):                        {},
		style("Untertitel"):                      {},
		style("Hen"):                             {},
		style("TableTitle"):                      {Role: doc.Caption},
		style("Verzeichnis1"):                    {Role: doc.Contents},
		`<w:numPr><w:ilvl w:val="2"/></w:numPr>`: {Level: 2},
	} {
		got := styled(Para(wrap("w:pPr", properties), Run("text"))).Read(t).Paragraphs[0]
		if got.Role != want.Role || got.Level != want.Level {
			t.Errorf("%s: role %d at level %d; want %d at %d", properties, got.Role, got.Level, want.Role, want.Level)
		}
	}
}

func TestStories(t *testing.T) {
	note := func(kind, text string) string {
		return Root("w:"+kind+"s", `<w:`+kind+` w:type="separator"><w:p/></w:`+kind+`>`+wrap("w:"+kind, Line(text)))
	}
	file := Word(Line("in body")).
		Add(Document, "1", "comments", "c.xml", Root("w:comments", wrap("w:comment", Line("in comment")))).
		Add(Document, "2", "endnotes", "e.xml", note("endnote", "in endnote")).
		Add(Document, "3", "footnotes", "n.xml", note("footnote", "in footnote")).
		Add(Document, "4", "footer", "f.xml", Root("w:ftr", Line("in footer"))).
		Add(Document, "5", "header", "h10.xml", Root("w:hdr", Line("in header"))).
		Add(Document, "6", "header", "h2.xml", Root("w:hdr", Line("in header")))
	file.Add(Document, "7", "header", "h2.xml", file["h2.xml"])
	var parts []string
	for _, p := range file.Read(t).Paragraphs {
		parts = append(parts, p.Part)
		Equal(t, p.Text, "in "+string(p.Story))
		edited, held := file.Apply(t, EditOf(p, "in", "edited"))
		Equal(t, strings.Contains(edited[p.Part], "edited"), p.Story != doc.Comment)
		Equal(t, len(held) == 1, p.Story == doc.Comment)
	}
	Equal(t, parts, []string{Document, "h2.xml", "h10.xml", "f.xml", "n.xml", "e.xml", "c.xml"})
}

func TestUnreadablePartsAreListed(t *testing.T) {
	file := Word(Line("98765")).Add(Document, "1", "header", "broken.xml", "<w:hdr>").Add(Document, "2", "footer", "gone.xml", "")
	delete(file, "gone.xml")
	Equal(t, file.Read(t).Objects, []doc.Object{
		{Kind: doc.Unreadable, Part: Document, Name: "broken.xml"},
		{Kind: doc.Unreadable, Part: Document, Name: "gone.xml"},
	})
	file.EditsEverywhere(t, "98765", "1")
}

func TestSecondBody(t *testing.T) {
	file := Word(Line("first") + "</w:body><w:body>" + Line("second"))
	Equal(t, file.Read(t).Paragraphs[1].Marks, mark(doc.Invisible, 0, 6))
	file.Holds(t, "second", "other", "second body")
}

func graphic(name, uri, content string) string {
	return `<w:drawing><wp:anchor><wp:docPr name="` + name + `"/><a:graphic><a:graphicData uri="urn:example/` + uri + `">` +
		content + "</a:graphicData></a:graphic></wp:anchor></w:drawing>"
}

func textBox(content, fallback string) string {
	return wrap("w:r", Alternatives(
		graphic("Key figures", "wordprocessingShape", wrap("x:wsp", wrap("w:txbxContent", content))),
		wrap("w:pict", wrap("v:shape", wrap("w:txbxContent", fallback)))))
}

func TestTextBoxes(t *testing.T) {
	content := Line("98765") + table(row("", cell("", "twin"), cell("", "twin")))
	file := Word(table(row("", wrap("w:tc", Para(Run("before "), textBox(content, content), Run("after"))))) + Line("last"))
	d := file.Read(t)
	Equal(t, file.Text(t), "before after|98765|twin|twin|last")
	Equal(t, d.Paragraphs[1], doc.Paragraph{Part: Document, Index: 1, Text: "98765", Story: doc.Body, Shape: "Key figures", Trackable: true})
	Equal(t, []int{d.Paragraphs[4].Index, len(d.Tables)}, []int{7, 2})
	file.EditsEverywhere(t, "98765", "1")

	edited, _ := file.Apply(t, EditOf(d.Paragraphs[3], "twin", "second"))
	Equal(t, strings.Count(edited[Document], cell("", "twin")+cell("", "second")), 2)

	Equal(t, strings.Count(Word(Para(textBox(Line("12"), Para(Run("1"), Run("2"))))).Edit(t, "12", "17")[Document], "7<"), 2)
	Word(Para(textBox(Line("12"), Line("11")))).Holds(t, "12", "13", "stores this text twice")
	Word(Para(textBox(Line("98765"), "<w:p/>"))).EditsEverywhere(t, "98765", "1")
	Word(Para(field(instruction("SHAPE"), textBox(Line("98765"), Line("98765"))))).EditsEverywhere(t, "98765", "1")
}

func TestTextOutsideARunIsHeld(t *testing.T) {
	Word(Para(Run("Sales were "), "<w:t>34</w:t>")).Holds(t, "34", "35", "Word does not write")
}

func TestTextOnACanvas(t *testing.T) {
	canvas := graphic("Canvas", "lockedCanvas", wrap("a:sp", wrap("a:txBody", Lines("98765"))))
	file := Word(Para(wrap("w:r", canvas)) + Line("last"))
	Equal(t, file.Read(t).Paragraphs[2].Index, 2)
	file.EditsEverywhere(t, "98765", "1")
}

func TestObjects(t *testing.T) {
	picture := graphic("Logo", "picture", `<x:pic><x:nvPicPr><x:cNvPr name="logo.png"/></x:nvPicPr><a:blip/></x:pic>`)
	oldPicture := `<w:pict><v:shape id="Scan"><v:imagedata r:id="1"/></v:shape></w:pict>`
	d := Word(Line("first") + Para(wrap("w:r", Alternatives(picture, oldPicture)+oldPicture+graphic("Sales", "chart", "<x:chart/>")+
		`<w:object><v:shape><v:imagedata r:id="1"/></v:shape><x:OLEObject ProgID="Excel.Sheet.12"/></w:object>`)) + "<w:altChunk/>").Read(t)
	Equal(t, d.Objects, []doc.Object{
		{Kind: doc.Picture, Part: Document, Name: "Logo", Near: 1},
		{Kind: doc.Picture, Part: Document, Name: "Scan", Near: 1},
		{Kind: doc.Embedded, Part: Document, Name: "Excel.Sheet.12", Near: 1},
		{Kind: doc.Embedded, Part: Document, Name: "inserted file", Near: 1},
		{Kind: doc.Chart, Part: Document, Name: "Sales", Near: 1, Why: "its data is missing from the file, or damaged"},
	})
}

func FuzzDocument(f *testing.F) {
	for _, c := range paragraphCases() {
		f.Add(Para(c.content), styles)
	}
	for _, c := range tableCases() {
		f.Add(c.table, "")
	}
	f.Add(Para(textBox(Para(bound(total, Run("120"))), Para(bound(total, Run("120")))), Run("$"), bound(total, Run("120"))), "")
	f.Add(Para(`<w:r><w:fldChar w:f,dCharType="end"/></w:r>`, Run("34")), "") // a name that XML does not allow
	f.Fuzz(func(t *testing.T, body, styles string) {
		withStore(body, "120").Add(Document, "styles", "styles", "word/styles.xml", Root("w:styles", styles)).Exercise(t)
	})
}
