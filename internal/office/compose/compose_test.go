package compose_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/testenv"
)

type file interface {
	Bytes() ([]byte, error)
}

func write(t *testing.T, f file) []byte {
	t.Helper()
	data, err := f.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// everyBlock has each kind of block, and the awkward cases of each.
func everyBlock() []compose.Block {
	return []compose.Block{
		compose.Text(compose.Body, " R&D <", "1.", "5> \"€\"\t😀\nnext "),
		compose.Paragraph{Style: compose.Caption, NewPage: true, Runs: []compose.Run{{Text: "7", Field: "SEQ Table", Bold: true, Footnote: "small"}}},
		compose.Table{HeaderRows: 1, Rows: []compose.Row{
			{Cells: []compose.TableCell{{}, {Text: "Both", Span: 2}}},
			{Cells: []compose.TableCell{{Text: "Short"}}, Total: true, Indent: 1},
		}},
		compose.Cards{{Label: "Cash", Value: "$1m", Detail: "up"}},
		compose.Text(compose.Bullet, "bad\x00byte"),
	}
}

func everyCell() compose.Workbook {
	return compose.Workbook{Sheets: []compose.Sheet{
		{Name: "P&L", Merges: []string{"A1:B1"}, Widths: []float64{20.5}, Rows: [][]any{
			{compose.Cell{Value: " <Title>", Look: compose.TitleLook}},
			{},
			{nil, int64(-3), uint8(4), 0.25, true, time.Date(2026, time.September, 30, 0, 0, 0, 0, time.UTC)},
			{
				compose.Cell{Value: 0.125, Format: "0.0%", Formula: "=D3/2", Indent: 2, Bold: true},
				compose.Cell{Value: "a&b", Formula: `"a&"&"b"`},
				compose.Cell{Formula: "1+1"},
			},
		}},
		{Hidden: true},
	}}
}

func TestDocumentsReadBack(t *testing.T) {
	const awkward = " R&D <1.5> \"€\"\t😀\nnext "
	for name, tt := range map[string]struct {
		file file
		want []string
	}{
		"report": {
			compose.Report{Blocks: everyBlock(), Footer: "Foot"},
			[]string{awkward, "7", "Both", "Short", "Cash", "$1m", "up", "bad\uFFFDbyte", "Foot\tPage 1", " small"},
		},
		"deck": {
			compose.Deck{Slides: []compose.Slide{{Title: "Cover", Cover: true}, {Blocks: everyBlock(), Notes: "one\ntwo"}}, Footer: "Foot"},
			[]string{"Cover", awkward, "7", "Both", "Short", "Cash", "$1m", "up", "bad\uFFFDbyte", "Foot", "2", "one", "two"},
		},
	} {
		d, err := office.ReadDocument(write(t, tt.file))
		if err != nil {
			t.Fatal(name, err)
		}
		var got []string
		for _, p := range d.Paragraphs {
			if p.Text != "" {
				got = append(got, p.Text)
			}
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("the %s reads\n%q, want\n%q", name, got, tt.want)
		}
		if table := d.Tables[0]; table.Rows != 2 || table.Cols != 3 || table.HeaderRows != 1 || table.Cells[1].ColSpan != 2 {
			t.Errorf("the %s's table is %+v", name, table)
		}
	}
}

func TestWorkbookReadsBack(t *testing.T) {
	book, err := excelize.OpenReader(bytes.NewReader(write(t, everyCell())))
	if err != nil {
		t.Fatal(err)
	}
	for cell, want := range map[string]string{
		"A1": " <Title>", "A3": "", "B3": "-3", "C3": "4", "D3": "0.25", "E3": "TRUE", "F3": "2026-09-30",
		"A4": "12.5%", "B4": "a&b", "C4": "",
	} {
		if got, err := book.GetCellValue("P&L", cell); got != want || err != nil {
			t.Errorf("%s shows %q (%v), want %q", cell, got, err, want)
		}
	}
	if got, _ := book.GetCellFormula("P&L", "A4"); got != "D3/2" {
		t.Errorf("the formula is %q", got)
	}
	if visible, err := book.GetSheetVisible("Sheet2"); visible || err != nil {
		t.Errorf("the second sheet is not hidden (%v)", err)
	}
}

func TestWorkbookRefusals(t *testing.T) {
	holding := func(value any) compose.Workbook {
		return compose.Workbook{Sheets: []compose.Sheet{{Name: "S", Rows: [][]any{{1, value}}}}}
	}
	for want, book := range map[string]compose.Workbook{
		"needs a sheet": {},
		"sheet S, cell B1: a cell cannot hold the []int":       holding([]int{1}),
		"sheet S, cell B1: a cell cannot hold the float64 NaN": holding(math.NaN()),
	} {
		if _, err := book.Bytes(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func everyGraphic() []compose.Block {
	series := []compose.Series{{Name: "R&D", Values: []any{1, 2.5}, Labels: []string{"", "Best"}}, {Values: []any{nil, compose.Cell{Value: 5, Formula: "B3*2"}}}}
	high := 10.0
	return []compose.Block{
		compose.Picture{Description: "A <dot>"},
		compose.Chart{Title: "Costs", AxisTitle: "$m", Description: "Costs rose", Categories: []any{"A", "B"}, Series: series, Max: &high, Labels: true},
		compose.Chart{Kind: compose.StackedColumns, Groups: []string{"2026", ""}, Categories: []any{"Q1", "Q2"}, Series: series, Link: "file:///C:/a&b.xlsx"},
		compose.Chart{Kind: compose.Lines, Categories: []any{time.Date(2026, time.March, 31, 0, 0, 0, 0, time.UTC), time.Date(2026, time.April, 30, 0, 0, 0, 0, time.UTC)}, Series: series},
		compose.Chart{Kind: compose.Pie, Categories: []any{2025, 2026}, Series: series[:1], Format: "0%"},
	}
}

func TestValidOpenXML(t *testing.T) {
	for name, f := range map[string]file{
		"charts.docx":   compose.Report{Blocks: everyGraphic()},
		"charts.pptx":   compose.Deck{Slides: []compose.Slide{{Blocks: everyGraphic()}}},
		"report.docx":   compose.Report{Blocks: everyBlock(), Footer: "Foot"},
		"deck.pptx":     compose.Deck{Slides: []compose.Slide{{}, {Blocks: everyBlock(), Notes: "one"}}},
		"workbook.xlsx": everyCell(),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(path, write(t, f), 0o644); err != nil {
				t.Fatal(err)
			}
			for _, fault := range testenv.Validate(t, path) {
				t.Error(fault)
			}
		})
	}
}
