package compare_test

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/compare"
	ot "github.com/tieout/tieout/internal/office/officetest"
)

func workbook(value float64) []byte {
	return ot.Xlsx(ot.Sheet{Name: "Q3", Rows: [][]any{{"Revenue", value}, {"Costs", 5}}})
}

func TestFiles(t *testing.T) {
	deck := func(text string) []byte { return ot.Pptx(ot.Slide{Title: "Plan", Blocks: []ot.Block{ot.Para(text)}}) }
	for _, c := range []struct {
		name          string
		before, after []byte
		lines, caveat string
	}{
		{"a.txt", []byte("a\nb\n"), []byte("a\nc\n"), "@@ -1,2 +1,2 @@\n a\n-b\n+c", ""},
		{"new.txt", nil, []byte("\xff\xfe\xe9\x00\r\x00\n\x00"), "@@ -0,0 +1 @@\n+é", ""},
		{"crlf.txt", []byte("a\n"), []byte("\uFEFFa\r\n"), "", "line endings"},
		{"a.bin", []byte("a"), []byte("a\x00b"), "", "not text"},
		{"a.docx", ot.Docx(ot.Para("Up 4%.")), ot.Docx(ot.Para("Up 5%.")), "@@\n-Up 4%.\n+Up 5%.", "word/document.xml"},
		{"broken.docx", ot.Docx(ot.Para("Up 4%.")), []byte("text"), "", "cannot be shown"},
		{"a.pptx", deck("old"), deck("new"), "@@\n slide 1: Plan\n-slide 1: old\n+slide 1: new", "not compared"},
		{"a.xlsx", workbook(10), workbook(10.5), "@@ Q3\n-B1 (Revenue): 10\n+B1 (Revenue): 10.5", "not compared"},
		{"gone.xlsx", workbook(10), nil, "@@ Q3\n-A1: Revenue\n-B1 (Revenue): 10\n-A2: Costs\n-B2 (Costs): 5", ""},
	} {
		d := compare.Files(c.name, c.before, c.after)
		if caveats := strings.Join(d.Caveats, " "); d.Lines != c.lines || !strings.Contains(caveats, c.caveat) || c.caveat == "" && caveats != "" {
			t.Errorf("%s: got %q", c.name, d)
		}
	}
}

func TestWhatIsCutOffIsSaid(t *testing.T) {
	d := compare.Files("a.txt", nil, []byte(strings.Repeat("é", 3000)+strings.Repeat("\nline", 5000)))
	if len(d.Caveats) != 2 || strings.Count(d.Lines, "\n") != 3999 || strings.Count(d.Lines, "é") != 1999 {
		t.Errorf("got %d bytes and %q", len(d.Lines), d.Caveats)
	}
}

func FuzzADifferenceIsNeverSilent(f *testing.F) {
	f.Add([]byte("a\n"), []byte("a"))
	f.Add(workbook(1), workbook(2))
	f.Fuzz(func(t *testing.T, before, after []byte) {
		for _, name := range []string{"a.txt", "a.xlsx", "a.docx"} {
			if d := compare.Files(name, before, after); (d.Lines == "" && d.Caveats == nil) != (string(before) == string(after)) {
				t.Errorf("%s: got %q", name, d)
			}
		}
	})
}
