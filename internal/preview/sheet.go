package preview

import (
	"strings"

	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet"
)

// Sheet is the corner of a sheet, from its first row and column that have anything.
type Sheet struct {
	Name   string `json:"name"`
	Hidden bool   `json:"hidden,omitempty"`
	// FirstRow counts from 1. Columns are letters.
	FirstRow int      `json:"first_row"`
	Columns  []string `json:"columns"`
	Rows     [][]Cell `json:"rows"`
	// CellsLeftOut counts those beyond the corner.
	CellsLeftOut int `json:"cells_left_out"`
}

// Cell is a cell as Excel shows it.
type Cell struct {
	Text   string `json:"text,omitempty"`
	Number bool   `json:"number,omitempty"`
	Bold   bool   `json:"bold,omitempty"`
}

func ofWorkbook(workbook *sheet.Workbook, small bool) Preview {
	sheets, rows, columns := 30, 100, 26
	if small {
		sheets, rows, columns = 1, 12, 6
	}
	p := Preview{Kind: Workbook}
	for _, s := range workbook.Sheets[:min(len(workbook.Sheets), sheets)] {
		p.Sheets = append(p.Sheets, corner(s, rows, columns))
	}
	if left := len(workbook.Sheets) - sheets; left > 0 {
		p.Caveat = say.Count(left, "more sheet") + " " + say.Agree(left, "is", "are") + " not shown."
	}
	return p
}

func corner(s *sheet.Sheet, rows, columns int) Sheet {
	const longest = 300
	out := Sheet{Name: s.Name, Hidden: s.Hidden, FirstRow: 1}
	if len(s.Cells) == 0 {
		return out
	}
	top, left, right := int(s.Cells[0].Row), int(s.Cells[0].Col), 0
	for _, c := range s.Cells {
		if int(c.Row) < top+rows {
			left, right = min(left, int(c.Col)), max(right, int(c.Col))
		}
	}
	for col := left; col <= right && col < left+columns; col++ {
		out.Columns = append(out.Columns, strings.TrimSuffix(sheet.Address(0, col), "1"))
	}
	out.FirstRow = top + 1
	for _, c := range s.Cells {
		row, col := int(c.Row)-top, int(c.Col)-left
		if row >= rows || col >= len(out.Columns) {
			out.CellsLeftOut++
			continue
		}
		for len(out.Rows) <= row {
			out.Rows = append(out.Rows, make([]Cell, len(out.Columns)))
		}
		text := say.Clip(s.Text(c), longest)
		if c.Kind == sheet.Unknown { // it must not pass for a blank
			text = "(no saved value)"
		}
		out.Rows[row][col] = Cell{text, c.Kind == sheet.Number, s.Styles[c.Style].Bold}
	}
	return out
}
