// Package fact reads a sheet as a person does: each number with the headings of
// its row and column, its table's title, and the period, scenario and unit that
// they state.
//
// [Read] finds the tables of a workbook. A [Fact] is one number in one of them.
// Its [Key] says what it means, and is what a link stores; [Set.Resolve] finds
// the cell that has that meaning in a later version of the workbook, or says
// why there is none.
package fact

import (
	"iter"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/sheet"
)

// Source is the tables of one workbook, sheet by sheet.
type Source struct {
	File     string
	Workbook *sheet.Workbook
	Tables   []*Table
}

// Table is a block of numbers under one set of column headings.
type Table struct {
	File  string
	Sheet *sheet.Sheet
	Title string
	// Notes are the other words about the whole table: unit lines, subtitles
	// and the heading in its corner.
	Notes []string
	// Rows and Cols are the lines that hold values, in the sheet's order.
	Rows, Cols []Line
	Meaning
}

// Line is a row or a column of a table.
type Line struct {
	// Index is the line's place in the sheet, from 0.
	Index int
	// Path is the line's headings, outermost first. It may be empty.
	Path []string
	// Total says that the line's own heading calls it a total.
	Total  bool
	Hidden bool
	Meaning
}

// Meaning is what headings and formats state about a number, besides its name.
type Meaning struct {
	Period   period.Period
	Span     period.Span
	Scenario period.Scenario
	Unit     figure.Unit
	Currency string
	// Scale is the power of ten that the stored number counts in: 3 for "in thousands".
	Scale int
}

// Fact is one number of a table.
type Fact struct {
	Table *Table
	// Row and Col are indexes into Table.Rows and Table.Cols.
	Row, Col int
	Value    float64
	// Nil says that the cell holds a typed dash, which stands for zero.
	Nil bool
}

// Ref is a cell's address in a project.
type Ref struct {
	File  string `json:"file"`
	Sheet string `json:"sheet"`
	Cell  string `json:"cell"`
}

func (r Ref) String() string { return r.File + "!" + r.Sheet + "!" + r.Cell }

// Read finds the tables of a workbook.
func Read(file string, wb *sheet.Workbook) *Source { return &Source{File: file, Workbook: wb} }

// Fact returns the number at Rows[row] and Cols[col].
func (t *Table) Fact(row, col int) (Fact, bool) { return Fact{}, false }

// Facts yields the table's numbers row by row.
func (t *Table) Facts() iter.Seq[Fact] { return func(func(Fact) bool) {} }

// Ref returns the address of f's cell.
func (f Fact) Ref() Ref { return Ref{} }

// Meaning merges what the table, row, column and number format state.
func (f Fact) Meaning() Meaning { return Meaning{} }

// Fraction reports whether Value is shown times 100, as a percentage.
func (f Fact) Fraction() bool { return false }

// Cell returns f's cell.
func (f Fact) Cell() sheet.Cell { return sheet.Cell{} }

// Label names f for people.
func (f Fact) Label() string { return "" }

// Key is what a fact means.
type Key struct {
	Ref Ref `json:"ref"`
}

// Key returns what f means.
func (f Fact) Key() Key { return Key{} }

// Label names the fact for people.
func (k Key) Label() string { return "" }

// Outcome says whether a key's cell was found.
type Outcome string

// The outcomes of resolving a key.
const (
	Found   Outcome = "found"
	Missing Outcome = "missing"
	Unclear Outcome = "unclear"
)

// Resolution is where a key leads.
type Resolution struct {
	Outcome    Outcome
	Fact       Fact
	Candidates []Fact
	Reason     string
}

// Set is the sources of a project.
type Set struct{ Sources []*Source }

// NewSet gathers sources.
func NewSet(sources ...*Source) *Set { return &Set{Sources: sources} }

// At returns the fact at an address.
func (s *Set) At(ref Ref) (Fact, bool) { return Fact{}, false }

// Resolve finds the cell that has key's meaning.
func (s *Set) Resolve(key Key) Resolution { return Resolution{Outcome: Missing} }
