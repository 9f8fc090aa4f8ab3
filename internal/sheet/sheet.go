// Package sheet is a source's cells as plain values, whatever kind of file
// they were read from. Rows and columns count from 0.
package sheet

import (
	"cmp"
	"slices"
)

// Workbook is the sheets of one file, in the order of their tabs.
type Workbook struct {
	Sheets []*Sheet
}

// Sheet is a grid of cells.
type Sheet struct {
	Name   string
	Hidden bool
	// Cells holds the non-empty cells, sorted by row and then column, each once.
	Cells []Cell
	// Strings and Styles are what cells refer to by index. Sheets of one
	// workbook may share them. Styles is never empty.
	Strings []string
	Styles  []Style
	// Merges are the merged areas. Only the top-left cell of one has a value.
	Merges        []Area
	HiddenRows    map[int]bool
	HiddenColumns map[int]bool
	// Date1904 says that date serials count from 1904.
	Date1904 bool
}

// Kind says what a cell holds.
type Kind uint8

// The kinds of cell.
const (
	// Number has its value in Cell.Number.
	Number Kind = iota + 1
	// Text has its value in Sheet.Strings.
	Text
	// Date is a number shown as a date or time; Cell.Number is its serial.
	Date
	// Bool is 0 or 1 in Cell.Number.
	Bool
	// Error has its code, such as #DIV/0!, in Sheet.Strings.
	Error
	// Unknown is a formula with no saved value: never zero, and never blank.
	// Sheet.Strings says why it has none.
	Unknown
)

// Flags are the yes-or-no facts about a cell.
type Flags uint8

// The flags of a cell.
const (
	// Formula marks a calculated cell, followers of a shared or array formula included.
	Formula Flags = 1 << iota
	// Computed marks a formula that had no saved value and that tieout worked out.
	Computed
)

// Cell is one non-empty cell. It is small and free of pointers because a
// workbook may have millions.
type Cell struct {
	Number float64
	Row    int32
	String int32 // index into Sheet.Strings, for Text, Error and Unknown
	Style  int32 // index into Sheet.Styles
	Col    uint16
	Kind   Kind
	Flags  Flags
}

// Style is the part of a cell's formatting that carries meaning.
type Style struct {
	// Format is the number format's code; "" is General.
	Format string
	Indent int
	Bold   bool
	// Percent says that the format shows the number times 100.
	Percent bool
	// Currency is the sign or code that the format shows, or "".
	Currency string
	// Thousands counts the format's trailing commas: each shows the number divided by 1,000.
	Thousands int
}

// Area is a rectangle of cells, both ends included.
type Area struct {
	Top, Left, Bottom, Right int
}

// Contains reports whether the cell at row and col is inside a.
func (a Area) Contains(row, col int) bool {
	return a.Top <= row && row <= a.Bottom && a.Left <= col && col <= a.Right
}

// At returns the cell at row and col, if it is not empty.
func (s *Sheet) At(row, col int) (Cell, bool) {
	i, found := slices.BinarySearchFunc(s.Cells, 0, func(c Cell, _ int) int {
		return cmp.Or(cmp.Compare(int(c.Row), row), cmp.Compare(int(c.Col), col))
	})
	if !found {
		return Cell{}, false
	}
	return s.Cells[i], true
}
