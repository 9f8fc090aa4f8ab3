// Package model builds invented financial models. Each operation gives a
// formula and its result together, so that a workbook's saved values, its
// formulas and the documents written from it cannot disagree.
package model

import (
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/sheet"
)

// Number is a value and the formula that gives it.
type Number struct {
	Value float64
	// Sheet and Cell are set when the number is a cell, as [Sheet.Set] returns it.
	Sheet, Cell string

	// formula names the sheet in every reference. It is "" for a typed number.
	formula string
	// compound says that the formula needs brackets inside another.
	compound bool
}

// Typed returns a number that has no formula.
func Typed(v float64) Number { return Number{Value: v} }

// Plus returns n + m.
func (n Number) Plus(m Number) Number {
	return Number{Value: n.Value + m.Value, formula: n.text() + "+" + m.operand(), compound: true}
}

// Minus returns n - m.
func (n Number) Minus(m Number) Number {
	return Number{Value: n.Value - m.Value, formula: n.text() + "-" + m.operand(), compound: true}
}

// Times returns n * m.
func (n Number) Times(m Number) Number {
	// The conversion stops some processors from fusing this with a later
	// addition, which would change the last digit.
	return Number{Value: float64(n.Value * m.Value), formula: n.operand() + "*" + m.operand(), compound: true}
}

// Over returns n / m.
func (n Number) Over(m Number) Number {
	return Number{Value: n.Value / m.Value, formula: n.operand() + "/" + m.operand(), compound: true}
}

// Sum returns the sum of one or more cells that make up an unbroken range, in order.
func Sum(cells ...Number) Number {
	total := Number{formula: "SUM(" + cells[0].formula + ":" + cells[len(cells)-1].Cell + ")"}
	for _, c := range cells {
		total.Value += c.Value
	}
	return total
}

func (n Number) text() string {
	if n.formula == "" {
		return strconv.FormatFloat(n.Value, 'f', -1, 64)
	}
	return n.formula
}

func (n Number) operand() string {
	if n.compound {
		return "(" + n.text() + ")"
	}
	return n.text()
}

// Sheet is a sheet that is filled in any order. Rows and columns count from 0.
type Sheet struct {
	compose.Sheet
}

// NewSheet returns an empty sheet whose first columns have the given widths.
func NewSheet(name string, widths ...float64) *Sheet {
	return &Sheet{compose.Sheet{Name: name, Widths: widths}}
}

// Put writes a cell as it is given.
func (s *Sheet) Put(row, col int, c compose.Cell) {
	for len(s.Rows) <= row {
		s.Rows = append(s.Rows, nil)
	}
	for len(s.Rows[row]) <= col {
		s.Rows[row] = append(s.Rows[row], nil)
	}
	s.Rows[row][col] = c
}

// Text writes text in the given look.
func (s *Sheet) Text(row, col int, text string, look compose.Look) {
	s.Put(row, col, compose.Cell{Value: text, Look: look})
}

// Header writes a heading that is merged across span columns.
func (s *Sheet) Header(row, col, span int, text string) {
	s.Text(row, col, text, compose.HeaderLook)
	if span > 1 {
		s.Merges = append(s.Merges, sheet.Address(row, col)+":"+sheet.Address(row, col+span-1))
	}
}

// Set writes n in the format and look of style, and returns a reference to its cell.
func (s *Sheet) Set(row, col int, n Number, style compose.Cell) Number {
	prefix := "'" + strings.ReplaceAll(s.Name, "'", "''") + "'!"
	style.Value, style.Formula = n.Value, strings.ReplaceAll(n.formula, prefix, "")
	if n.formula == "" && style.Look == compose.PlainLook {
		style.Look = compose.InputLook
	}
	s.Put(row, col, style)
	cell := sheet.Address(row, col)
	return Number{Value: n.Value, Sheet: s.Name, Cell: cell, formula: prefix + cell}
}

// Bytes returns the sheets as an .xlsx file.
func Bytes(sheets ...*Sheet) ([]byte, error) {
	var b compose.Workbook
	for _, s := range sheets {
		b.Sheets = append(b.Sheets, s.Sheet)
	}
	return b.Bytes()
}
