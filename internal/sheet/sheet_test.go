package sheet_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/sheet"
)

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"A1": "A1", "$B$21": "B21", "aa10": "AA10", "XFD1048576": "XFD1048576",
		"": "", "A": "", "1": "", "A0": "", "XFE1": "", "A1048577": "", "A1x": "", "A1:B2": "", "A99999999999999999999": "",
	} {
		got := ""
		if row, col, ok := sheet.ParseAddress(address); ok {
			got = sheet.Address(row, col)
		}
		if got != want {
			t.Errorf("%q came back as %q, want %q", address, got, want)
		}
	}
	if got, _ := sheet.ParseArea("C3:A2"); got != (sheet.Area{Top: 1, Left: 0, Bottom: 2, Right: 2}) {
		t.Errorf("C3:A2 = %+v", got)
	}
}

func TestWriteJSON(t *testing.T) {
	s := &sheet.Sheet{
		Name: `Q"3`, Strings: []string{"a\n\\\x01é\xff", "#N/A", "why"}, Styles: []sheet.Style{{}, {Format: "0.0%"}, sheet.NewStyle("mmm-yy")},
		Cells: []sheet.Cell{
			{Kind: sheet.Text},
			{Col: 1, Kind: sheet.Number, Number: -0.125, Style: 1, Flags: sheet.Formula | sheet.Computed},
			{Row: 1, Kind: sheet.Date, Number: 46112, Style: 2},
			{Row: 2, Kind: sheet.Date, Number: 46112.5},
			{Row: 3, Kind: sheet.Bool, Number: 1},
			{Row: 4, Kind: sheet.Error, String: 1},
			{Row: 5, Col: 26, Kind: sheet.Unknown, String: 2, Flags: sheet.Formula},
		},
	}
	const want = `[
{"sheet":"Q\"3","cell":"A1","value":"a\n\\\u0001é�","text":"a\n\\\u0001é�"},
{"sheet":"Q\"3","cell":"B1","value":-0.125,"text":"-12.5%","formula":true,"computed":true},
{"sheet":"Q\"3","cell":"A2","value":46112,"text":"Mar-26"},
{"sheet":"Q\"3","cell":"A3","value":46112.5,"text":"2026-03-31 12:00:00"},
{"sheet":"Q\"3","cell":"A4","value":true,"text":"TRUE"},
{"sheet":"Q\"3","cell":"A5","value":"#N/A","text":"#N/A"},
{"sheet":"Q\"3","cell":"AA6","value":null,"text":"","formula":true,"reason":"why"}
]`
	for want, wb := range map[string]*sheet.Workbook{want: {Sheets: []*sheet.Sheet{{}, s}}, "[]": {}} {
		var got bytes.Buffer
		if err := wb.WriteJSON(&got); err != nil || got.String() != want {
			t.Errorf("got %s, %v; want %s", &got, err, want)
		}
	}
}

func column(numbers []float64) *sheet.Workbook {
	s := &sheet.Sheet{Styles: []sheet.Style{sheet.NewStyle("")}}
	for row, v := range numbers {
		s.Cells = append(s.Cells, sheet.Cell{Row: int32(row), Kind: sheet.Number, Number: v})
	}
	return &sheet.Workbook{Sheets: []*sheet.Sheet{s}}
}

func checkReadsBack(t rapid.TB, numbers []float64) {
	var out bytes.Buffer
	var cells []struct{ Value float64 }
	if err := errors.Join(column(numbers).WriteJSON(&out), json.Unmarshal(out.Bytes(), &cells)); err != nil || len(cells) != len(numbers) {
		t.Fatalf("%d of %d cells, %v", len(cells), len(numbers), err)
	}
	for i, c := range cells {
		if c.Value != numbers[i] {
			t.Fatalf("%v came back as %v", numbers[i], c.Value)
		}
	}
}

func TestNumbersReadBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkReadsBack(t, rapid.SliceOf(rapid.Float64()).Draw(t, "numbers")) })
}

func TestLongOutputKeepsItsOrderAndReportsFailure(t *testing.T) {
	numbers := make([]float64, 15_000)
	for i := range numbers {
		numbers[i] = float64(i-7000) / 1000
	}
	checkReadsBack(t, numbers)

	reader, writer := io.Pipe()
	reader.Close()
	if err := column(numbers).WriteJSON(writer); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("writing to a closed pipe: %v", err)
	}
}
