package workpaper

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/testenv"
)

const sentenceColumn = 2

func readSheets(t *testing.T, data []byte) map[string][][]string {
	t.Helper()
	f, err := excelize.OpenReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	sheets := map[string][][]string{}
	for _, name := range f.GetSheetList() {
		if sheets[name], err = f.GetRows(name, excelize.Options{RawCellValue: true}); err != nil {
			t.Fatal(err)
		}
	}
	return sheets
}

func saved(t *testing.T, r Report) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tie-out.xlsx")
	if err := os.WriteFile(path, must(t, Workbook, r), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWorkbookHoldsTheReport(t *testing.T) {
	r := example()
	sheets := readSheets(t, must(t, Workbook, r))
	for _, c := range []struct {
		sheet string
		row   int
		want  string
	}{
		{"Summary", 2, r.Summary()},
		{"Summary", 4, "Board report Q3.docx|5|2|3|0"},
		{"Summary", 6, "All documents|10|2|5|3"},
		{"Figures", 0, "Document|Where|Sentence|Figure|Status|Source gives|Source value|Source|Source headings|Note|Result|ID|Initials"},
		{"Figures", 4, "Board report Q3.docx|Table 2, row 4, column 3||(1,204)|Out of date|(1,310)|-1310.25|" +
			"Accounts.xlsx!Cash!D14|Capital expenditure, Q3 2026||Needs attention|f4d0a6b3"},
		{"Figures", 10, "Board deck Q3.pptx|slide 6|Celebrating 25 years|25|Left out||||||Not checked|fa3f0b59"},
		{"Findings", 1, "Read first|Accounts.xlsx||" + r.Findings[2].Message},
		{"Other items not checked", 1, "Board deck Q3.pptx|slide 4|Picture: Sales by region|Figures in a picture cannot be read."},
		{"Files", 1, "Accounts.xlsx|source|" + r.Files[0].SHA256},
	} {
		if got := strings.TrimRight(strings.Join(sheets[c.sheet][c.row], "|"), "|"); got != c.want {
			t.Errorf("%s, row %d:\ngot  %s\nwant %s", c.sheet, c.row+1, got, c.want)
		}
	}
}

func TestWorkbookKeepsTextAsText(t *testing.T) {
	sheets := readSheets(t, must(t, Workbook, awkwardReport()))
	for name, columns := range map[string][]int{
		"Figures": {0, 1, 2, 3, 7, 8, 9, 11}, "Findings": {1, 2, 3}, "Other items not checked": {0, 1, 2, 3}, "Files": {0, 1, 2},
	} {
		for i, a := range awkward {
			for _, column := range columns {
				if got := sheets[name][i+1][column]; got != shown(i) {
					t.Errorf("%s, column %d: %q reads as %q", name, column+1, a.text, got)
				}
			}
		}
	}
}

func TestCountLines(t *testing.T) {
	for text, want := range map[string]int{"": 1, "ab cd": 1, "abc de": 2, "a\n\nb": 3, "abcde": 1, "a bcdefghijkl": 4, "売上高": 2} {
		if got := countLines(text, 5); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestLongTextIsCutWithNotice(t *testing.T) {
	const limit = 32_767
	for _, c := range []struct {
		unit  string
		times int
		cut   bool
	}{{"a", limit, false}, {"é", limit, false}, {"a", limit + 1, true}, {"📈", limit/2 + 1, true}, {"_x0041_", limit, true}} {
		s := strings.Repeat(c.unit, c.times)
		got := readSheets(t, must(t, Workbook, saying(s)))["Figures"][1][sentenceColumn]
		kept, cut := strings.CutSuffix(got, " [cut short: too long for a cell]")
		if size := len(utf16.Encode([]rune(got))); cut != c.cut || !strings.HasPrefix(s, kept) || size > limit || size < limit-1 {
			t.Errorf("%d of %q: %d units, cut is %v", c.times, c.unit, size, cut)
		}
	}
}

func TestWorkbookIsValid(t *testing.T) {
	t.Parallel()
	for name, r := range map[string]Report{"example": example(), "empty": {}, "awkward": awkwardReport()} {
		if faults := testenv.Validate(t, saved(t, r)); len(faults) > 0 {
			t.Errorf("%s: %q", name, faults)
		}
	}
}

func TestOpenpyxlFindsOnlyTextAndNumbers(t *testing.T) {
	t.Parallel()
	const script = `
import json, sys, openpyxl
book = openpyxl.load_workbook(sys.argv[1])
cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
figures = book["Figures"]
print(json.dumps([*sorted({"link" if c.hyperlink else c.data_type for c in cells}),
    figures.freeze_panes, figures.auto_filter.ref.replace("$", ""), figures.print_title_rows, figures["C2"].value,
    str(all(sheet.sheet_properties.pageSetUpPr.fitToPage for sheet in book))]))
book.save(sys.argv[1])
`
	path := saved(t, awkwardReport())
	out, err := exec.Command(testenv.Python(t, "openpyxl"), "-c", script, path).CombinedOutput()
	var got []string
	if err != nil || json.Unmarshal(out, &got) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if want := []string{"n", "s", "A2", "A1:M30", "$1:$1", "=1+1", "True"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if again, err := os.ReadFile(path); err != nil || !Is(path, again) {
		t.Errorf("not recognised once saved again (%v)", err)
	}
}

func TestLibreOffice(t *testing.T) {
	t.Parallel()
	libreOffice, path := testenv.NewLibreOffice(t), saved(t, awkwardReport())
	if !Is("reviewed.xlsx", libreOffice.Convert(t, path, "xlsx")) {
		t.Error("not recognised once saved again")
	}
	opened := string(libreOffice.Convert(t, path, "fods"))
	if strings.Contains(opened, "table:formula=") || strings.Contains(opened, "<text:a ") {
		t.Error("LibreOffice finds a formula or a link")
	}
	for _, want := range []string{"=1+1", "007", "_x0041_", "_x005F_x0041_", "_x0041_x0042_", "_xD800_", "a_xA_b"} {
		if !strings.Contains(opened, "<text:p>"+want+"</text:p>") {
			t.Errorf("LibreOffice does not show %q", want)
		}
	}
}

func TestIs(t *testing.T) {
	workbook, page := must(t, Workbook, Report{}), must(t, HTML, awkwardReport())
	other := excelize.NewFile()
	if err := other.SetCustomProps(excelize.CustomProperty{Name: "Subject", Value: marker}); err != nil {
		t.Fatal(err)
	}
	withProperty, err := other.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name string
		data []byte
		want bool
	}{
		{"tie-out.xlsx", workbook, true},
		{"audit/RENAMED.XLSX", workbook, true},
		{"tie-out.html", page, true},
		{"tie-out.csv", page, false},
		{"cut short.xlsx", workbook[:len(workbook)/2], false},
		{"empty.xlsx", nil, false},
		{"empty.html", nil, false},
		{"about.html", []byte("<p>" + marker), false},
		{"property.xlsx", withProperty.Bytes(), false},
		{"cell.xlsx", officetest.Xlsx(officetest.Sheet{Name: "Figures", Rows: [][]any{{marker}}}), false},
	} {
		if got := Is(c.name, c.data); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
