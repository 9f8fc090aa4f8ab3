package xlsx

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
)

// cellsPerMerge is how many cells' worth of memory a merge takes.
const cellsPerMerge = 8

// sheetReader reads one worksheet.
type sheetReader struct {
	*book
	part  string
	sheet *sheet.Sheet

	// strings are the sheet's own. Until they join the shared strings, which are
	// read at the same time, cells refer to them by the complement of the index.
	strings     []string
	stringIndex map[string]int32

	row, col int // of the last cell, for those that omit their address
	unsorted bool
	counted  int // how many cells have been taken from the book's room

	sharedFormulas  map[string]sheet.FormulaSource
	hasSavedResults bool
}

func newSheetReader(b *book, t tab) *sheetReader {
	return &sheetReader{
		book: b, part: t.part, row: -1,
		sheet: &sheet.Sheet{
			Name: t.name, Hidden: t.hidden, Styles: b.styles, Date1904: b.date1904,
			HiddenRows: map[int]bool{}, HiddenColumns: map[int]bool{},
		},
		stringIndex: map[string]int32{}, sharedFormulas: map[string]sheet.FormulaSource{},
	}
}

func (r *sheetReader) read() error {
	if err := r.count(); err != nil {
		return err
	}
	// A cell takes some 40 bytes of XML. The stated dimension is often wrong.
	r.sheet.Cells = make([]sheet.Cell, 0, max(0, min(r.pkg.Size(r.part)/32, r.room.Load())))
	if err := r.scan(r.part, r.readWorksheet); err != nil {
		return err
	}
	if err := r.arrange(); err != nil {
		return err
	}
	if cells := r.sheet.Cells; len(cells) < cap(cells)/2 {
		r.sheet.Cells = append([]sheet.Cell(nil), cells...)
	}
	return nil
}

func (r *sheetReader) readWorksheet(s *xmlscan.Scanner) error {
	if string(name(s)) != "worksheet" {
		return opc.Damaged("the sheet %q is not a worksheet", r.sheet.Name)
	}
	var hidden []sheet.Area
	for s.Child(1) {
		switch string(name(s)) {
		case "cols":
			eachChild(s, "col", func() {
				if flag(s, "hidden") || s.AttrString("", "width") == "0" {
					hidden = append(hidden, sheet.Area{Left: integer(s, "min", 1) - 1, Right: integer(s, "max", 0) - 1})
				}
			})
		case "sheetData":
			if err := r.readRows(s); err != nil {
				return err
			}
		case "mergeCells":
			eachChild(s, "mergeCell", func() {
				a, ok := sheet.ParseArea(s.AttrString("", "ref"))
				if ok && (a.Top < a.Bottom || a.Left < a.Right) && r.room.Add(-cellsPerMerge) >= 0 {
					r.sheet.Merges = append(r.sheet.Merges, a)
				}
			})
		}
	}
	r.hideColumns(hidden)
	// A few bytes can hide every column, so they are rationed too.
	r.room.Add(-int64(len(r.sheet.HiddenColumns) / 2))
	return r.count()
}

// hideColumns visits each column once, however the spans overlap.
func (r *sheetReader) hideColumns(spans []sheet.Area) {
	slices.SortFunc(spans, func(a, b sheet.Area) int { return cmp.Compare(a.Left, b.Left) })
	col := 0
	for _, span := range spans {
		for col = max(col, span.Left); col <= min(span.Right, a1.MaxColumns-1); col++ {
			r.sheet.HiddenColumns[col] = true
		}
	}
}

func (r *sheetReader) readRows(s *xmlscan.Scanner) error {
	var raw rawCell
	for s.Child(2) {
		if string(name(s)) != "row" {
			continue
		}
		r.row, r.col = integer(s, "r", r.row+2)-1, -1
		if height, _ := s.Attr("", "ht"); (string(height) == "0" || flag(s, "hidden")) && r.row < a1.MaxRows {
			r.sheet.HiddenRows[r.row] = true
		}
		if err := r.readCells(s, &raw); err != nil {
			return err
		}
	}
	return r.count()
}

// readCells reads the cells of a row: at a glance where they are spelled as
// usual, and else token by token.
func (r *sheetReader) readCells(s *xmlscan.Scanner, raw *rawCell) error {
	// Under a row with no prefix, a plain <c> is in the right namespace.
	plain := len(s.Prefix()) == 0
	for {
		ahead, used := s.Ahead(), 0
		for plain {
			length := raw.match(ahead[used:])
			if length == 0 {
				break
			}
			if err := r.add(raw); err != nil {
				return err
			}
			used += length
		}
		s.Discard(used)
		if !s.Child(3) {
			return nil
		}
		if string(name(s)) != "c" {
			s.Skip()
			continue
		}
		raw.read(s)
		if err := cmp.Or(s.Err(), r.add(raw)); err != nil {
			return err
		}
	}
}

// keep appends a cell, and now and then checks that there is room for it.
func (r *sheetReader) keep(c sheet.Cell) error {
	cells := r.sheet.Cells
	if last := len(cells) - 1; last >= 0 && (c.Row < cells[last].Row || c.Row == cells[last].Row && c.Col <= cells[last].Col) {
		r.unsorted = true
	}
	r.sheet.Cells = append(r.sheet.Cells, c)
	if len(cells)%4096 == 0 {
		return r.count()
	}
	return nil
}

func (r *sheetReader) count() error {
	added := len(r.sheet.Cells) - r.counted
	r.counted += added
	if r.room.Add(-int64(added)) < 0 {
		return sheet.TooManyCells()
	}
	return nil
}

// own returns how a cell refers to a string that is not a shared one.
func (r *sheetReader) own(text string) int32 {
	// Labels and error codes repeat; a column of unique notes need not be indexed.
	const maxIndexed = 1 << 16
	index, ok := r.stringIndex[text]
	if !ok {
		index = ^int32(len(r.strings))
		r.strings = append(r.strings, text)
		if len(r.stringIndex) < maxIndexed {
			r.stringIndex[text] = index
		}
	}
	return index
}
