package fact_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/sheet"
)

// book reads sheets that are drawn as text. A line "# Name" starts a sheet, and
// cells are parted by "|". In a cell, a leading * is bold type, each > a step of
// indent, ' forces text, and @ is a date. A trailing {0.0%} is a number format.
// A cell that is only < is merged with the one to its left, and ^ with the one above.
func book(drawing string) *fact.Source {
	wb := &sheet.Workbook{}
	var s *sheet.Sheet
	row := 0
	for line := range strings.SplitSeq(strings.TrimPrefix(drawing, "\n"), "\n") {
		line = strings.TrimLeft(line, "\t")
		name, starts := strings.CutPrefix(line, "# ")
		if starts || s == nil {
			s, row = &sheet.Sheet{Name: "Sheet1", Styles: []sheet.Style{{}}}, 0
			wb.Sheets = append(wb.Sheets, s)
		}
		if starts {
			s.Name = name
			continue
		}
		for col, text := range strings.Split(line, "|") {
			draw(s, row, col, text)
		}
		row++
	}
	return fact.Read("model.xlsx", wb)
}

func draw(s *sheet.Sheet, row, col int, text string) {
	switch text {
	case "":
		return
	case "<":
		merge(s, row, col, row, col-1)
		return
	case "^":
		merge(s, row, col, row-1, col)
		return
	}
	var style sheet.Style
	if rest, format, ok := strings.Cut(text, "{"); ok {
		text, style = rest, sheet.NewStyle(strings.TrimSuffix(format, "}"))
	}
	rest := strings.TrimLeft(text, ">")
	style.Indent = len(text) - len(rest)
	text, style.Bold = strings.CutPrefix(rest, "*")
	c := sheet.Cell{Row: int32(row), Col: uint16(col), Style: int32(len(s.Styles)), Kind: sheet.Text}
	s.Styles = append(s.Styles, style)
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		c.Kind, c.Number = sheet.Number, n
	} else if day, err := time.Parse("@2006-01-02", text); err == nil {
		c.Kind, c.Number = sheet.Date, day.Sub(time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)).Hours()/24
	} else {
		if strings.HasPrefix(text, "#") && strings.HasSuffix(text, "!") {
			c.Kind = sheet.Error
		}
		c.String, s.Strings = int32(len(s.Strings)), append(s.Strings, strings.TrimPrefix(text, "'"))
	}
	s.Cells = append(s.Cells, c)
}

// merge joins a cell to the area that holds another.
func merge(s *sheet.Sheet, row, col, toRow, toCol int) {
	if toRow < 0 || toCol < 0 {
		return
	}
	for i := range s.Merges {
		if area := &s.Merges[i]; area.Contains(toRow, toCol) {
			area.Bottom, area.Right = max(area.Bottom, row), max(area.Right, col)
			return
		}
	}
	s.Merges = append(s.Merges, sheet.Area{Top: toRow, Left: toCol, Bottom: row, Right: col})
}

// refOf reads "B2", which is on the first sheet, or "Costs!B2".
func refOf(source *fact.Source, address string) fact.Ref {
	name, cell, ok := strings.Cut(address, "!")
	if !ok {
		name, cell = source.Workbook.Sheets[0].Name, address
	}
	return fact.Ref{File: source.File, Sheet: name, Cell: cell}
}

func at(t *testing.T, source *fact.Source, address string) fact.Fact {
	t.Helper()
	f, ok := fact.NewSet(source).At(refOf(source, address))
	if !ok {
		t.Fatalf("%s is no fact", address)
	}
	return f
}

// stored is f's key as it comes back from storage.
func stored(t testing.TB, f fact.Fact) fact.Key {
	t.Helper()
	data, err := json.Marshal(f.Key())
	if err != nil {
		t.Fatal(err)
	}
	var key fact.Key
	if err := json.Unmarshal(data, &key); err != nil {
		t.Fatalf("%s: %v", data, err)
	}
	return key
}
