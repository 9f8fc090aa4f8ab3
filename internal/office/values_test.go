package office_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/internal/fixture"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/testenv"
)

func TestADescriptionChangesInEveryCopy(t *testing.T) {
	const text = "Sales of 120&#10;in R&amp;D"
	picture := `<w:drawing><wp:inline><wp:docPr name="Map" title="Regions" descr="` + text + `"/><a:graphic><a:graphicData>` +
		`<x:pic><x:nvPicPr><x:cNvPr descr='` + text + `'/></x:nvPicPr><a:blip/></x:pic></a:graphicData></a:graphic></wp:inline></w:drawing>`
	report := fixture.Word(fixture.Para("<w:r>"+fixture.Alternatives(picture, `<w:pict><v:shape alt="`+text+`"/></w:pict>`)+"</w:r>") + fixture.Line("After"))
	fixture.Equal(t, report.Text(t), "|After|Regions|Sales of 120\nin R&D")
	fixture.Equal(t, *report.Read(t).Paragraphs[3].Host, doc.Host{Near: 0, Plot: -1})
	fixture.Equal(t, report.Edit(t, "120", "135"), maps.Clone(report).Replace(fixture.Document, "120", "135"))

	shape := strings.Replace(fixture.Shape("Map", fixture.Lines("Up 120")), `name="Map"`, `descr="Sales of 120"`, 1)
	deck := fixture.Deck(fixture.Alternatives(shape, shape))
	paragraphs := deck.Read(t).Paragraphs
	edited, held := deck.Apply(t, fixture.EditOf(paragraphs[0], "Up", "\t"), fixture.EditOf(paragraphs[1], "120", "135"), fixture.EditOf(paragraphs[0], "120", "135"))
	fixture.Equal(t, edited, maps.Clone(deck).Replace(fixture.Slide, "120", "135"))
	fixture.Equal(t, len(held) == 1 && held[0].Edit == 0, true)
}

const firstSheet = "xl/worksheets/sheet1.xml"

func targetWorkbook(t testing.TB) fixture.Parts {
	t.Helper()
	return fixture.Unzip(t, ot.Xlsx(ot.Sheet{Rows: [][]any{
		{"Q3 summary", ot.Cell{Value: time.Date(2026, time.September, 30, 0, 0, 0, 0, time.UTC), Format: "mmm-yy"}},
		{"Sales", 120.5, ot.Cell{Value: 0.125, Format: "0%"}, ot.Cell{Value: 0, Formula: "B2-B2"}, true},
	}}))
}

// retype gives each typed cell of a workbook the new text that is listed for its old.
func retype(t testing.TB, book fixture.Parts, texts map[string]string) (fixture.Parts, []doc.Held) {
	t.Helper()
	d, err := office.ReadTarget("book.xlsx", book.Zip())
	fixture.Must(t, err)
	var edits []doc.Edit
	for _, p := range d.Paragraphs {
		if text, ok := texts[p.Text]; ok {
			edits = append(edits, fixture.EditOf(p, p.Text, text))
		}
	}
	fixture.Equal(t, len(edits), len(texts))
	return book.Apply(t, edits...)
}

func TestAWorkbookIsEditedBySplicing(t *testing.T) {
	edited, held := retype(t, targetWorkbook(t), map[string]string{"Q3 summary": "Q4 summary", "Sep-26": "Dec-26", "120.5": "-7", "12.5%": "13.25%"})
	fixture.Equal(t, len(held), 0)
	fixture.Equal(t, edited, targetWorkbook(t).
		Replace(firstSheet, `"A1" t="s"><v>0</v>`, `"A1" t="inlineStr"><is><t xml:space="preserve">Q4 summary</t></is>`, "46295", "46387", "120.5", "-7", "0.125", "0.1325").
		Replace("xl/workbook.xml", "</sheets>", `</sheets><calcPr fullCalcOnLoad="1"/>`))

	path := filepath.Join(t.TempDir(), "book.xlsx")
	fixture.Must(t, os.WriteFile(path, edited.Zip(), 0o644))
	fixture.Equal(t, testenv.Validate(t, path), []string{})
}

func TestWorkbooksOfOtherWriters(t *testing.T) {
	book := targetWorkbook(t).Replace("xl/workbook.xml", "</sheets>", `</sheets><calcPr calcId="1" fullCalcOnLoad="0"></calcPr>`)
	book[firstSheet] = `<x:worksheet xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><x:sheetData><x:row>` +
		`<x:c/><x:c t='inlineStr'><x:is><x:t>Old</x:t></x:is></x:c><x:c t="n"><x:v>1E2</x:v></x:c>` +
		`<x:c t="inlineStr"><x:is><x:r><x:t>Ri</x:t></x:r><x:r><x:t>ch</x:t></x:r></x:is></x:c></x:row></x:sheetData></x:worksheet>`
	edited, held := retype(t, book, map[string]string{"Old": "New", "100": "101", "Rich": "Poor"})
	fixture.Equal(t, len(held) == 1 && strings.Contains(held[0].Reason, "Sheet1!D1 are formatted apart"), true)
	fixture.Equal(t, edited, maps.Clone(book).Replace(firstSheet, "<x:t>Old", `<x:t xml:space="preserve">New`, "1E2", "101").
		Replace("xl/workbook.xml", `OnLoad="0"`, `OnLoad="1"`))
}

func FuzzTargetWorkbook(f *testing.F) {
	book := targetWorkbook(f)
	f.Add(book[firstSheet])
	f.Fuzz(func(t *testing.T, content string) {
		own := maps.Clone(book)
		own[firstSheet] = content
		d, err := office.ReadTarget("book.xlsx", own.Zip())
		if err != nil {
			return
		}
		var edits []doc.Edit
		for _, p := range d.Paragraphs {
			edits = append(edits, fixture.EditOf(p, p.Text, "17"))
		}
		own.Apply(t, edits...)
	})
}
