package sample

import (
	"fmt"
	"math"

	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/sample/model"
)

// A writer turns one column of a line into a figure. Those for prose leave
// the sign to the words around them.
type writer func(l line, column int) string

func (l line) size(column int) float64 { return math.Abs(l.cells[column].Value) }

func whole(l line, c int) string    { return model.Bracketed(model.Digits(l.cells[c].Value, 0, 0)) }
func percent(l line, c int) string  { return model.Digits(l.cells[c].Value, 2, 1) + "%" }
func dollars(l line, c int) string  { return "$" + model.Digits(l.size(c), 3, 0) }
func inK(l line, c int) string      { return "$" + model.Digits(l.size(c), 0, 0) + "k" }
func inM(l line, c int) string      { return "$" + model.Digits(l.size(c), -3, 1) + "m" }
func inFinerM(l line, c int) string { return "$" + model.Digits(l.size(c), -3, 2) + "m" }
func millions(l line, c int) string { return "$" + model.Digits(l.size(c), -3, 1) + " million" }

// growth is the third quarter's rise on the second, which no cell holds.
func growth(l line) string {
	return model.Digits(l.cells[q3].Value/l.cells[q2].Value-1, 2, 1) + "%"
}

func sentence(style compose.Style, format string, figures ...any) compose.Paragraph {
	return compose.Text(style, fmt.Sprintf(format, figures...))
}

// table builds a table that shows some columns of some lines.
type table struct {
	compose.Table
	columns []int
}

func newTable(columns []int, headers ...compose.Row) *table {
	return &table{compose.Table{Rows: headers, HeaderRows: len(headers)}, columns}
}

// add adds a row for each line, in the given look.
func (t *table) add(look compose.Row, write writer, lines ...line) {
	for _, l := range lines {
		row := look
		row.Cells = []compose.TableCell{{Text: l.label}}
		for _, c := range t.columns {
			row.Cells = append(row.Cells, compose.TableCell{Text: write(l, c)})
		}
		t.Rows = append(t.Rows, row)
	}
}

func (a *accounts) regionTable(columns []int, header compose.Row) compose.Table {
	t := newTable(columns, header)
	t.add(compose.Row{}, whole, a.northAmerica, a.europe, a.asiaPacific, a.latinAmerica)
	t.add(compose.Row{Total: true}, whole, a.allRegions)
	return t.Table
}
