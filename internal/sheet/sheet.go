// Package sheet is a source's cells as plain values, whatever kind of file
// they were read from. Rows and columns count from 0.
package sheet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet/a1"
	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// MaxCells is the most non-empty cells that a source may have.
const MaxCells = 10_000_000

// TooManyCells returns the error for a source with more than [MaxCells].
func TooManyCells() error {
	return problem.New("too_large", "the file has more than %d million cells", MaxCells/1_000_000).
		WithHint("copy the sheets that your documents quote into a smaller file, and use that as the source")
}

// Workbook is the sheets of one file, in the order of their tabs.
type Workbook struct {
	Sheets []*Sheet
	// Names are the defined names that formulas may use.
	Names []Name
	// Caveats say, for people, why some values may not be what their author meant.
	Caveats []string
}

// Name is a defined name.
type Name struct {
	Name string
	// Scope is the name of the sheet that it belongs to, or "" for the workbook.
	Scope string
	// Formula is what it stands for, as seen from A1.
	Formula string
}

// Table is an area that formulas refer to by the names of its columns.
type Table struct {
	Name string
	// Area includes the header and total rows.
	Area                  Area
	HeaderRows, TotalRows int
	Columns               []string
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
	Merges []Area
	// Covered holds the values left under merges, sorted as Cells is. Nobody
	// sees them, but formulas do.
	Covered []Cell
	// Formulas holds the text of formulas; see [Sheet.Formula].
	Formulas Formulas
	// Arrays are the areas filled by an array formula or a what-if table in
	// their top-left cell.
	Arrays        []Area
	Tables        []Table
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
	// Unknown is a formula with no saved value, or a value that cannot be read:
	// never zero, and never blank.
	// Sheet.Strings says why.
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

	compiled *numfmt.Format
}

// NewStyle returns the style of a number format, with all that follows from the
// format filled in. Its cells are shown faster than those of a Style literal.
func NewStyle(format string) Style {
	f := numfmt.Compile(format)
	return Style{Format: format, Percent: f.Percent(), Currency: f.Currency(), Thousands: f.Thousands(), compiled: f}
}

// IsDate reports whether the style shows v as a date or time.
func (s *Style) IsDate(v float64, date1904 bool) bool { return s.format().IsDate(v, date1904) }

func (s *Style) format() *numfmt.Format {
	if s.compiled == nil || s.compiled.Code() != s.Format {
		return numfmt.Compile(s.Format)
	}
	return s.compiled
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
	i, found := Search(s.Cells, row, col)
	if !found {
		return Cell{}, false
	}
	return s.Cells[i], true
}

// Search returns where the cell at row and col is, or would be, among sorted cells.
func Search(cells []Cell, row, col int) (index int, found bool) {
	return slices.BinarySearchFunc(cells, 0, func(c Cell, _ int) int {
		return cmp.Or(cmp.Compare(int(c.Row), row), cmp.Compare(int(c.Col), col))
	})
}

// Compare orders cells by row and then column.
func Compare(a, b Cell) int {
	return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Col, b.Col))
}

// Address returns the address of a cell, such as B21.
func Address(row, col int) string {
	return string(a1.Corner{Row: row, Col: col}.Append(make([]byte, 0, 16)))
}

// ParseAddress reads an address such as B21, b21 or $B$21.
func ParseAddress(address string) (row, col int, ok bool) {
	c, length := a1.ReadCorner(address)
	if length == 0 || length < len(address) || c.Row == a1.Whole || c.Col == a1.Whole {
		return 0, 0, false
	}
	return c.Row, c.Col, true
}

// ParseArea reads a range such as A1:C3, or the address of one cell.
func ParseArea(text string) (Area, bool) {
	from, to, isRange := strings.Cut(text, ":")
	if !isRange {
		to = from
	}
	top, left, fromOK := ParseAddress(from)
	bottom, right, toOK := ParseAddress(to)
	return Area{min(top, bottom), min(left, right), max(top, bottom), max(left, right)}, fromOK && toOK
}
