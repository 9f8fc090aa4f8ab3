package fact

import (
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet"
)

// Piece is the part of a sheet that a person needs to recognise some cells:
// their neighbours, and the headings of their rows and columns however far off those are.
type Piece struct {
	File  string `json:"file"`
	Sheet string `json:"sheet"`
	// Title is that of the first cell's table.
	Title   string        `json:"title"`
	Columns []PieceColumn `json:"columns"`
	Rows    []PieceRow    `json:"rows"`
}

// PieceColumn is a column of a Piece.
type PieceColumn struct {
	Letter string `json:"letter"`
	// AfterGap says that columns before this one are left out.
	AfterGap bool `json:"after_gap,omitempty"`
}

// PieceRow is a row of a Piece. It has a cell for each column.
type PieceRow struct {
	Number   int         `json:"number"`
	AfterGap bool        `json:"after_gap,omitempty"`
	Cells    []PieceCell `json:"cells"`
}

// PieceCell is a cell as the workbook shows it.
type PieceCell struct {
	Text   string `json:"text"`
	Number bool   `json:"number,omitempty"`
	Bold   bool   `json:"bold,omitempty"`
}

// How many rows and columns a Piece shows on each side of a cell, and of headings.
const (
	rowsAround, columnsAround   = 2, 2
	headingRows, headingColumns = 3, 2
)

// PieceAround returns the piece of a sheet round some addresses. It reports
// false if the source has no such sheet or an address is not one.
func (s *Source) PieceAround(sheetName string, addresses []string) (Piece, bool) {
	at := slices.IndexFunc(s.Workbook.Sheets, func(sh *sheet.Sheet) bool { return sh.Name == sheetName })
	if at < 0 {
		return Piece{}, false
	}
	sh, set := s.Workbook.Sheets[at], NewSet(s)
	piece := Piece{File: s.File, Sheet: sheetName}
	rows, columns := map[int]bool{}, map[int]bool{}
	for i, address := range addresses {
		row, col, ok := sheet.ParseAddress(address)
		if !ok {
			return Piece{}, false
		}
		f, inTable := set.At(Ref{s.File, sheetName, address})
		if !inTable {
			include(rows, row-rowsAround, row+rowsAround)
			include(columns, col-columnsAround, col+columnsAround)
			columns[0] = true
			continue
		}
		if i == 0 {
			piece.Title = f.Table.Title
		}
		includeLines(rows, f.Table.Rows, f.Row, rowsAround)
		includeLines(columns, f.Table.Cols, f.Col, columnsAround)
		includeHeadings(rows, f.Table.Rows[0].Index, headingRows, func(r int) bool { return shownAt(sh, r, col) != nil })
		includeHeadings(columns, f.Table.Cols[0].Index, headingColumns, func(c int) bool { return shownAt(sh, row, c) != nil })
	}
	piece.fill(sh, slices.Sorted(maps.Keys(rows)), slices.Sorted(maps.Keys(columns)))
	return piece, true
}

func include(chosen map[int]bool, from, to int) {
	for i := max(from, 0); i <= to; i++ {
		chosen[i] = true
	}
}

func includeLines(chosen map[int]bool, lines []Line, at, around int) {
	for _, line := range lines[max(at-around, 0):min(at+around+1, len(lines))] {
		chosen[line.Index] = true
	}
}

// includeHeadings takes the nearest run of filled lines before a table's first.
func includeHeadings(chosen map[int]bool, first, most int, filled func(int) bool) {
	const farthest = 8
	for i, found := first-1, 0; i >= max(first-farthest, 0) && found < most; i-- {
		if filled(i) {
			chosen[i] = true
			found++
		} else if found > 0 {
			return
		}
	}
}

// shownAt returns the cell whose value is seen at a place, which under a merge is the merge's first.
func shownAt(sh *sheet.Sheet, row, col int) *sheet.Cell {
	if cell, filled := sh.At(row, col); filled {
		return &cell
	}
	for _, merge := range sh.Merges {
		if !merge.Contains(row, col) {
			continue
		}
		if cell, filled := sh.At(merge.Top, merge.Left); filled {
			return &cell
		}
	}
	return nil
}

func (p *Piece) fill(sh *sheet.Sheet, rows, columns []int) {
	for i, col := range columns {
		letter := strings.TrimSuffix(sheet.Address(0, col), "1")
		p.Columns = append(p.Columns, PieceColumn{letter, i > 0 && columns[i-1] != col-1})
	}
	for i, row := range rows {
		shown := PieceRow{Number: row + 1, AfterGap: i > 0 && rows[i-1] != row-1, Cells: make([]PieceCell, len(columns))}
		for j, col := range columns {
			if cell := shownAt(sh, row, col); cell != nil {
				shown.Cells[j] = PieceCell{sh.Text(*cell), cell.Kind == sheet.Number, sh.Styles[cell.Style].Bold}
			}
		}
		p.Rows = append(p.Rows, shown)
	}
}
