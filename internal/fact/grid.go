package fact

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/sheet"
)

// class is the part that a cell can play in a table.
type class uint8

const (
	unread class = iota
	// nothing is white space, a ruled line, or a sign in a cell of its own.
	nothing
	word
	date
	// year is a number that may be a heading: 2026, with no separator or sign.
	year
	number
	// dash is a typed nil.
	dash
	// absent stands where a number would: n/a, an error, a formula with no value.
	absent
)

func (c class) isValue() bool { return c >= number }

func (c class) isHeading() bool { return c == word || c == date || c == year }

// stretch is Sheet.Cells[from:to].
type stretch struct{ from, to int32 }

// grid is a sheet with each cell's class.
type grid struct {
	sheet   *sheet.Sheet
	texts   *texts
	classes []class
	// width is one more than the last column that is used.
	width int

	// These are needed only while reading.
	phrases phrasebook
	merges  map[[2]int]sheet.Area // by top-left cell
}

func newGrid(s *sheet.Sheet, texts *texts, phrases phrasebook) *grid {
	g := &grid{sheet: s, texts: texts, phrases: phrases, classes: make([]class, len(s.Cells))}
	g.merges = make(map[[2]int]sheet.Area, len(s.Merges))
	for _, area := range s.Merges {
		g.merges[[2]int{area.Top, area.Left}] = area
	}
	for i := range s.Cells {
		c := &s.Cells[i]
		g.width = max(g.width, int(c.Col)+1)
		g.classes[i] = g.classify(c)
	}
	return g
}

func (g *grid) classify(c *sheet.Cell) class {
	switch c.Kind {
	case sheet.Number:
		if math.IsNaN(c.Number) || math.IsInf(c.Number, 0) {
			return absent
		}
		if isYear(c.Number) && showsPlainly(&g.sheet.Styles[c.Style]) {
			return year
		}
		return number
	case sheet.Text:
		return g.texts.class(c.String)
	case sheet.Date:
		return date
	default:
		return absent
	}
}

func isYear(v float64) bool { return v >= 1900 && v <= 2100 && v == math.Trunc(v) }

// showsPlainly reports whether a format leaves 2026 looking like a year.
func showsPlainly(style *sheet.Style) bool {
	return !style.Percent && style.Currency == "" && !strings.ContainsAny(style.Format, ",.")
}

func (g *grid) col(cell int32) int { return int(g.sheet.Cells[cell].Col) }

func (g *grid) style(cell int32) *sheet.Style { return &g.sheet.Styles[g.sheet.Cells[cell].Style] }

// isFlag reports whether a cell is a single letter, which statistics print for a value that is withheld.
func (g *grid) isFlag(cell int32) bool { return g.classes[cell] == word && len(g.text(cell)) == 1 }

// area is the cell, or the merged area that it heads.
func (g *grid) area(cell int32) sheet.Area {
	row, col := int(g.sheet.Cells[cell].Row), g.col(cell)
	if len(g.merges) > 0 {
		if area, ok := g.merges[[2]int{row, col}]; ok {
			return area
		}
	}
	return sheet.Area{Top: row, Left: col, Bottom: row, Right: col}
}

// find returns the cell of a row that is in column col.
func (g *grid) find(row stretch, col int) (int32, bool) {
	low, high := row.from, row.to
	for low < high {
		if middle := low + (high-low)/2; g.col(middle) < col {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < row.to && g.col(low) == col
}

// value is the number in a cell of class year or number.
func (g *grid) value(cell int32) float64 {
	c := &g.sheet.Cells[cell]
	if c.Kind == sheet.Text {
		return g.texts.numbers[c.String].value
	}
	return c.Number
}

// phrase reads a cell as a heading.
func (g *grid) phrase(cell int32) *phrase {
	if c := g.sheet.Cells[cell]; c.Kind == sheet.Date {
		return g.datePhrase(c)
	}
	return g.phrases.read(g.text(cell))
}

func (g *grid) text(cell int32) string {
	switch c := g.sheet.Cells[cell]; {
	case c.Kind == sheet.Text:
		return g.sheet.Strings[c.String]
	case c.Kind == sheet.Number && g.style(cell).Format == "":
		return strconv.FormatFloat(c.Number, 'f', -1, 64)
	default:
		return g.sheet.Text(c)
	}
}

// datePhrase takes the period from the stored date, which knows its year even
// when the format shows only "Sep".
func (g *grid) datePhrase(c sheet.Cell) *phrase {
	format := g.sheet.Styles[c.Style].Format
	key := "\x00" + strconv.FormatFloat(c.Number, 'f', -1, 64) + "\x00" + format
	if p, ok := g.phrases[key]; ok {
		return p
	}
	p := &phrase{text: tidy(g.sheet.Text(c))}
	if t, ok := g.sheet.Time(c); ok {
		if p.Period = period.FromTime(t, format); !p.Period.IsZero() {
			p.traits = onlyPeriod
			if format != "" && !strings.ContainsAny(format, "yY") {
				p.text += " " + strconv.Itoa(t.Year())
			}
		}
	}
	g.phrases[key] = p
	return p
}

// row is the cells of one row within a region.
type row struct {
	index int
	// cells begins with a cell that is not of class nothing.
	cells stretch
	// data says that the row holds values, from column first to column last.
	data        bool
	first, last int
}

// rows lists the rows that are not blank.
func (g *grid) rows() []row {
	var rows []row
	cells := g.sheet.Cells
	for from := 0; from < len(cells); {
		to := from + 1
		for to < len(cells) && cells[to].Row == cells[from].Row {
			to++
		}
		rows = g.appendRow(rows, int(cells[from].Row), stretch{int32(from), int32(to)})
		from = to
	}
	return rows
}

// appendRow adds a stretch of cells to rows unless it is blank.
func (g *grid) appendRow(rows []row, index int, cells stretch) []row {
	for cells.from < cells.to && g.classes[cells.from] == nothing {
		cells.from++
	}
	if cells.from == cells.to {
		return rows
	}
	return append(rows, row{index: index, cells: cells})
}

// filled yields the cells of r that show something.
func (g *grid) filled(r row) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for cell := r.cells.from; cell < r.cells.to; cell++ {
			if g.classes[cell] != nothing && !yield(cell) {
				return
			}
		}
	}
}

// follows reports whether r is directly under above.
func (r row) follows(above row) bool { return r.index == above.index+1 }
