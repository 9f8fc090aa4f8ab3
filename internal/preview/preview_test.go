package preview

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/office"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/proof/markup"
)

func TestEachKindOfFileGetsItsPreview(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, data string
		kind       Kind
		want       string
	}{
		{"a.py", "print('é')\r\n", Text, "print('é')\n"},
		{"wide.txt", "\xff\xfeh\x00\xe9\x00", Text, "hé"},
		{"cars.txt", "BMW sold more", Text, "BMW"},
		{"page.html", "<script>x()</script><p>Hello", Text, "scripts are not run"},
		{"chart.svg", "<svg/>", Image, "data:image/svg+xml;base64,"},
		{"misnamed.jpg", picture.String(), Image, "data:image/png;base64,"},
		{"not a picture.png", "<html><script>x()</script>", Text, "<script>"},
		{"huge.png", picture.String() + strings.Repeat("\x00", MaxImage), None, "larger than 10 MB"},
		{"a.pdf", "%PDF-1.4", PDF, ""},
		{"a.bin", "\x00\x01\x02", None, "this kind of file"},
		{"empty.md", "", None, "empty"},
		{"broken.docx", "PK", None, "There is no preview: "},
		{"a.pptx", string(ot.Pptx(ot.Slide{Title: "One"})), Deck, "without pictures"},
		{"long.txt", strings.Repeat("€ ", MaxText), Text, "€ € "},
	} {
		p := Of(c.name, []byte(c.data), 0, false)
		if p.Kind != c.kind || !strings.Contains(p.Text+p.Image+p.Caveat+p.DocumentCaveat, c.want) || len(p.Text) > MaxText || (len(c.data) > MaxText && p.Caveat == "") {
			t.Errorf("%s: %s, %.40q, %q", c.name, p.Kind, p.Text, p.Caveat)
		}
	}
}

func TestASheetsCornerStartsAtItsFirstCell(t *testing.T) {
	rows := [][]any{{}, {nil, "Region", "Q3"}}
	for i := range 150 {
		rows = append(rows, []any{nil, "Row", i})
	}
	s := Of("a.xlsx", ot.Xlsx(ot.Sheet{Name: "S", Rows: rows}), 0, false).Sheets[0]
	if s.FirstRow != 2 || strings.Join(s.Columns, "") != "BC" || len(s.Rows) != 100 || s.CellsLeftOut != 102 || s.Rows[8][1] != (Cell{Text: "7", Number: true}) {
		t.Errorf("from row %d, columns %v, %d rows, %d cells left out", s.FirstRow, s.Columns, len(s.Rows), s.CellsLeftOut)
	}
}

func between(text string, s *Span) string {
	return string(utf16.Decode(utf16.Encode([]rune(text))[s.Start:s.End]))
}

func TestOfTwoEqualFiguresOnlyTheCheckedOneIsUnderlined(t *testing.T) {
	data := ot.Docx(ot.Para("Costs were £4.2m."), ot.Para("📈 Revenue was £4.2m."))
	d, err := office.ReadDocument(data)
	if err != nil {
		t.Fatal(err)
	}
	p := Of("a.docx", data, 0, false)
	p.Underline(proof.ReadOffice(d).Check(nil)[1:])
	if at := p.Figures[0].InDocument; at == nil || at.Paragraph != 1 || between(p.Document.Paragraphs[1].Text, at) != "£4.2m" {
		t.Errorf("%+v", at)
	}
}

func FuzzUnderlinesLieOnTheirFigures(f *testing.F) {
	f.Add("# 📈 Café\n\nRevenue was **£4.2m**, up 12.5% on 3,730.\n\n| Région | Q3 |\n|-|-|\n| EMEA | 3,642 |\n", ".md")
	f.Add("<h1>😀</h1><p>Costs &amp; fees were <b>$1,250</b> or 17.5%.</p>", ".html")
	f.Add("name;value\r\nZoë;1,234\r\n", ".csv")
	f.Fuzz(func(t *testing.T, text, extension string) {
		Of("a"+extension, []byte(text), 0, true)
		p := Of("a"+extension, []byte(text), 0, false)
		if !utf8.ValidString(p.Text) {
			t.Fatalf("%q is not text", p.Text)
		}
		if p.Document == nil || p.marked == nil {
			return
		}
		checked := proof.Read(markup.File("a"+extension, p.Text)).Check(nil)
		p.Underline(checked)
		for _, f := range p.Figures {
			if f.InDocument == nil || between(p.Document.Paragraphs[f.InDocument.Paragraph].Text, f.InDocument) != f.Text ||
				f.InText == nil || between(p.Text, f.InText) != p.Text[f.Start:f.End] {
				t.Errorf("%q is at %+v and %+v", f.Text, f.InText, f.InDocument)
			}
		}
	})
}
