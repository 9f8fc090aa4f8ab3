package office_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/internal/fixture"
	"github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/office/xmlscan"
)

func document() fixture.Parts { return fixture.Word(fixture.Line("Sales of €98765.")) }

func deck() fixture.Parts {
	return fixture.Deck(fixture.Shape("", fixture.Lines("Sales of €98765.")))
}

func TestIsDocument(t *testing.T) {
	for name, want := range map[string]bool{
		"a.docx": true, "B.PPTX": true, "q3/a.dotm": true, "a.ppsx": true, "a.xlsx": false, "a.doc": false, "docx": false, "a.docx/b": false,
	} {
		if office.IsDocument(name) != want {
			t.Errorf("IsDocument(%q) = %v", name, !want)
		}
	}
}

func TestFormsOfAFile(t *testing.T) {
	const word, slides = "openxmlformats-officedocument.wordprocessingml.document", "openxmlformats-officedocument.presentationml.presentation"
	strict := []string{"http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/", "/2006/", "/"}
	renamed := fixture.New("Text/Main2.xml", "application/vnd."+word+".main+xml", document()[fixture.Document])
	renamed[fixture.Document] = fixture.Word(fixture.Line("a decoy"))[fixture.Document]
	for name, file := range map[string]fixture.Parts{
		"template":         document().Replace(fixture.ContentTypes, "document.main", "template.main"),
		"macros":           document().Replace(fixture.ContentTypes, word, "ms-word.document.macroEnabled"),
		"slide show":       deck().Replace(fixture.ContentTypes, "presentation.main", "slideshow.main"),
		"deck with macros": deck().Replace(fixture.ContentTypes, slides, "ms-powerpoint.template.macroEnabled"),
		"strict document":  document().Replace(fixture.Document, strict...),
		"strict deck":      deck().Replace(fixture.Presentation, strict...).Replace(fixture.Slide, strict...),
		"other main part":  renamed,
		"other prefix":     document().Replace(fixture.Document, "xmlns:w=", "xmlns:ns0=", "w:", "ns0:"),
		"no prefix":        document().Replace(fixture.Document, "xmlns:w=", "xmlns=", "w:", ""),
		"foreign w:t":      document().Replace(fixture.Document, "</w:r>", `<w:t xmlns:w="urn:other">9</w:t></w:r>`),
		"ignorable prefix": document().Replace(fixture.Document, "<w:document ", "<!-- kept -->\r\n<w:document  mc:Ignorable='x' "),
		"byte order mark":  document().Replace(fixture.Document, "<w:document ", "\uFEFF<w:document "),
		"unused bad part":  document().Add(fixture.Document, "1", "customXml", "item.xml", "\xff\xfe<"),
	} {
		t.Run(name, func(t *testing.T) {
			fixture.Equal(t, file.Text(t), "Sales of €98765.")
			file.EditsEverywhere(t, "98765", "1,234")
		})
	}
}

func TestPartsAreNamedAsTheZipSpellsThem(t *testing.T) {
	file := document()
	file[`Word\Document.xml`] = file[fixture.Document]
	delete(file, fixture.Document)
	fixture.Equal(t, file.Read(t).Paragraphs[0].Part, "Word/Document.xml")
	file.EditsEverywhere(t, "98765", "1")
}

func TestUTF16StaysUTF16(t *testing.T) {
	for _, encoding := range []xmlscan.Encoding{xmlscan.UTF16LittleEndian, xmlscan.UTF16BigEndian} {
		encoded := func(text string) fixture.Parts {
			file := fixture.Word(fixture.Line(text))
			file[fixture.Document] = string(encoding.Encode([]byte("\uFEFF" + file[fixture.Document])))
			return file
		}
		fixture.Equal(t, encoded("𝟙 is 12").Edit(t, "12", "€7 & <8>"), encoded("𝟙 is €7 &amp; &lt;8&gt;"))
	}
}

func TestSignedFileIsHeld(t *testing.T) {
	signed := func(contentType string) fixture.Parts {
		return document().Add("", "2", "signature", "signature.bin", "").
			Replace(fixture.ContentTypes, "</Types>", `<Default Extension="bin" ContentType="`+contentType+`"/></Types>`)
	}
	signed("application/vnd.openxmlformats-package.digital-signature-xmlsignature+xml").Holds(t, "98765", "1", "digitally signed")
	signed("application/vnd.ms-office.vbaProjectSignature").EditsEverywhere(t, "98765", "1")
}

func TestNoChangeGivesTheSameFile(t *testing.T) {
	data := document().Zip()
	p := document().Read(t).Paragraphs[0]
	for _, edits := range [][]doc.Edit{nil, {fixture.EditOf(p, "98765", "98765")}, {fixture.EditOf(p, "98765", "\x00")}} {
		edited, _, err := office.EditDocument(data, edits)
		fixture.Must(t, err)
		if &edited[0] != &data[0] {
			t.Errorf("%+v made a new file", edits)
		}
	}
}

func TestEditingIsRepeatableAndLeavesItsInputAlone(t *testing.T) {
	blocks := []officetest.Block{officetest.Para("$", "1", "2m"), officetest.Table([]string{"$12m"})}
	for _, data := range [][]byte{officetest.Docx(blocks...), officetest.Pptx(officetest.Slide{Title: "$12m", Blocks: blocks, Notes: "$12m"})} {
		d, err := office.ReadDocument(data)
		fixture.Must(t, err)
		var edits []doc.Edit
		for _, p := range d.Paragraphs {
			if p.Text != "" {
				edits = append(edits, fixture.EditOf(p, "$12m", "$345m"))
			}
		}
		original := bytes.Clone(data)
		first, held, err := office.EditDocument(data, edits)
		fixture.Must(t, err)
		slices.Reverse(edits)
		second, _, err := office.EditDocument(data, edits)
		fixture.Must(t, err)
		if len(held) > 0 || !bytes.Equal(first, second) || !bytes.Equal(data, original) {
			t.Errorf("held %v; repeatable: %v; input kept: %v", held, bytes.Equal(first, second), bytes.Equal(data, original))
		}
		fixture.Equal(t, strings.Count(fixture.Unzip(t, first).Text(t), "$345m"), len(edits))
	}
}

func TestBadDocuments(t *testing.T) {
	endless := strings.Repeat("<x:a>", 100_000)
	for name, c := range map[string]struct {
		data        []byte
		code, words string
	}{
		"not a zip":       {[]byte("text"), "not_office", "not a zip"},
		"workbook":        {officetest.Xlsx(officetest.Sheet{Name: "Data"}), "not_office", "Excel workbook"},
		"drawing":         {fixture.New("a.xml", "application/vnd.ms-visio.drawing.main+xml", "<a/>").Zip(), "not_office", "visio"},
		"endless nesting": {fixture.Word(endless).Zip(), "damaged", "nested more than"},
		"endless slide":   {fixture.Deck(endless).Zip(), "damaged", fixture.Slide},
		"body cut short":  {document().Replace(fixture.Document, "</w:body></w:document>", "").Zip(), "damaged", "cut short"},
		"entities":        {document().Replace(fixture.Document, "<w:document ", `<!DOCTYPE d [<!ENTITY a "b">]><w:document `).Zip(), "damaged", "DOCTYPE"},
		"wrong document":  {document().Replace(fixture.Document, "w:document", "w:styles").Zip(), "damaged", "not a Word document"},
		"wrong deck":      {deck().Replace(fixture.Presentation, "p:presentation", "p:sld").Zip(), "damaged", "not a presentation"},
		"wrong slide":     {deck().Replace(fixture.Slide, "p:sld", "p:notes").Zip(), "damaged", "not a slide"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := office.ReadDocument(c.data)
			fixture.Refused(t, err, c.code, c.words)
			if name != "workbook" { // which can be edited, as a target
				_, _, err = office.EditDocument(c.data, nil)
				fixture.Refused(t, err, c.code, c.words)
			}
		})
	}
}

// largeReport has 10,000 table cells with a figure in each.
func largeReport() []byte {
	row := slices.Repeat([]string{"$1,234"}, 10)
	return officetest.Docx(officetest.Table(slices.Repeat([][]string{row}, 1000)...))
}

func BenchmarkReadDocument(b *testing.B) {
	data := largeReport()
	for b.Loop() {
		_, err := office.ReadDocument(data)
		fixture.Must(b, err)
	}
}

func BenchmarkEditDocument(b *testing.B) {
	data := largeReport()
	d, err := office.ReadDocument(data)
	fixture.Must(b, err)
	var edits []doc.Edit
	for _, p := range d.Paragraphs {
		edits = append(edits, fixture.EditOf(p, "$1,234", "$56,789"))
	}
	for b.Loop() {
		_, _, err := office.EditDocument(data, edits)
		fixture.Must(b, err)
	}
}
