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
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/sheet"
)

// Source is the tables of one workbook, sheet by sheet. It must not be changed
// or copied, and is safe for concurrent use.
type Source struct {
	File     string
	Workbook *sheet.Workbook
	Tables   []*Table
	// Entered, if it is set before the source is used, answers [Fact.Entries].
	Entered func(Fact) []Entry

	index sourceIndex
}

// Table is a block of numbers under one set of column headings.
type Table struct {
	File  string
	Sheet *sheet.Sheet
	Title string
	// Notes are the other words about the whole table: unit lines, subtitles
	// and the heading in its corner.
	Notes []string
	// Rows and Cols are in the sheet's order. A line that has a heading is
	// listed even while it holds no number.
	Rows, Cols []Line
	// References are the sheet's columns in which numbers only refer to something:
	// notes, accounts, or the row's own place.
	References []int
	// Meaning is what the title, the notes and the sheet's name state.
	Meaning

	source *Source
	grid   *grid
	// banner is the text at the top of the sheet, if this is not its first table.
	banner   []string
	remarked Units
	index    tableIndex
}

// Line is a row or a column of a table.
type Line struct {
	// Index is the line's place in the sheet, from 0.
	Index int
	// Path is the line's headings, outermost first. It may be empty.
	Path []string
	// Measure is what a column of units says of this row: "£m", "tonnes".
	Measure string
	// Code is the account number or the like that stands beside a row's label.
	Code string
	// Total says that the line's own heading calls it a total.
	Total  bool
	Hidden bool
	// Meaning is what Path and Measure state, without the table's.
	Meaning

	traits traits
	// named says that the last of Path is this line's own.
	named bool
	// cells is a row's stretch of Sheet.Cells.
	cells stretch
	// above is a hash of the labels from the top of the table down to a row's own, in order.
	above uint64
}

// Named reports whether the line has a heading of its own, and not only those
// of the sections that it stands in.
func (l *Line) Named() bool { return l.named }

// Fact is one number of a table.
type Fact struct {
	Table *Table
	// Row and Col are indexes into Table.Rows and Table.Cols.
	Row, Col int
	// Value counts in the Scale of the fact's Meaning.
	Value float64
	// Nil says that the cell holds a typed dash, which stands for zero.
	Nil bool

	cell int32 // index into Sheet.Cells
}

// Ref is a cell's address in a project.
type Ref struct {
	File  string `json:"file"`
	Sheet string `json:"sheet"`
	Cell  string `json:"cell"`
}

func (r Ref) String() string { return r.File + "!" + r.Sheet + "!" + r.Cell }

// Fact returns the number at Rows[row] and Cols[col], if there is one. Numbers
// stored as text count, and a typed dash is a Nil zero.
func (t *Table) Fact(row, col int) (Fact, bool) {
	cell, ok := t.cellAt(row, col)
	if !ok {
		return Fact{}, false
	}
	return t.fact(row, col, cell)
}

// cellAt returns the index in Sheet.Cells of a body cell that is not empty.
func (t *Table) cellAt(row, col int) (int32, bool) {
	if row < 0 || row >= len(t.Rows) || col < 0 || col >= len(t.Cols) {
		return 0, false
	}
	return t.grid.find(t.Rows[row].cells, t.Cols[col].Index)
}

func (t *Table) fact(row, col int, cell int32) (Fact, bool) {
	f := Fact{Table: t, Row: row, Col: col, cell: cell}
	c := &t.Sheet.Cells[cell]
	switch class := t.grid.classes[cell]; {
	case class == dash:
		f.Nil = true
	case class != number && class != year:
		return Fact{}, false
	case c.Kind == sheet.Number:
		f.Value = c.Number
	default:
		typed := t.grid.texts.numbers[c.String]
		f.Value = typed.value
		if typed.scaled {
			f.Value = figure.FromFloat(f.Value / math.Pow10(f.Meaning().Scale)).InexactFloat64()
		}
	}
	return f, true
}

// Facts yields the table's numbers row by row.
func (t *Table) Facts() iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for row := range t.Rows {
			if !t.rowFacts(row, yield) {
				return
			}
		}
	}
}

func (t *Table) rowFacts(row int, yield func(Fact) bool) bool {
	col := 0
	for cell, end := t.Rows[row].cells.from, t.Rows[row].cells.to; cell < end && col < len(t.Cols); cell++ {
		at := int(t.Sheet.Cells[cell].Col)
		if t.Cols[col].Index < at {
			col, _ = lineAt(t.Cols, at)
		}
		if col == len(t.Cols) || t.Cols[col].Index != at {
			continue
		}
		if f, ok := t.fact(row, col, cell); ok && !yield(f) {
			return false
		}
		col++
	}
	return true
}

// Locate turns a row and column of the sheet into indexes into Rows and Cols.
// Where the table has no such line, the index is that of the next one.
func (t *Table) Locate(sheetRow, sheetCol int) (row, col int, ok bool) {
	row, hasRow := lineAt(t.Rows, sheetRow)
	col, hasCol := lineAt(t.Cols, sheetCol)
	return row, col, hasRow && hasCol
}

// lineAt returns the first of lines at or after a place in the sheet, and whether it is at it.
func lineAt(lines []Line, index int) (int, bool) {
	low, high := 0, len(lines)
	for low < high { // slices.BinarySearchFunc would copy each Line
		if middle := (low + high) / 2; lines[middle].Index < index {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(lines) && lines[low].Index == index
}

// Ref returns the address of f's cell.
func (f Fact) Ref() Ref {
	t := f.Table
	return Ref{File: t.File, Sheet: t.Sheet.Name, Cell: sheet.Address(t.Rows[f.Row].Index, t.Cols[f.Col].Index)}
}

// Cell returns f's cell.
func (f Fact) Cell() sheet.Cell { return f.Table.Sheet.Cells[f.cell] }

// Hidden reports whether f's row, column or sheet is hidden.
func (f Fact) Hidden() bool {
	return f.Table.Sheet.Hidden || f.Table.Rows[f.Row].Hidden || f.Table.Cols[f.Col].Hidden
}

// Fraction reports whether Value is shown times 100: 0.125 as 12.5%.
func (f Fact) Fraction() bool { return f.format().Unit == figure.Percent }

// Label names f for people: "Revenue / EMEA, Q3 2026 Actual".
func (f Fact) Label() string {
	t := f.Table
	if words := label(t.Title, t.Rows[f.Row].Path, t.Cols[f.Col].Path); words != "" {
		return words
	}
	return t.Sheet.Name + "!" + f.Ref().Cell
}

// label falls back on the title where a row has no heading to say what it counts.
func label(title string, row, col []string) string {
	parts := []string{cmp.Or(strings.Join(row, " / "), title), strings.Join(col, " ")}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ", ")
}
