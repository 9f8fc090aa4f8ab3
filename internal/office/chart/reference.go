package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
)

// A reference is the cells that a cache was filled from.
type reference struct {
	// exists is false for values that were typed into the chart.
	exists  bool
	formula string
	// count is how many points there are, blank ones included, and depth how many levels.
	count, depth int
	// across says that the series runs along a row. Only categories of as many levels as points need telling.
	across bool

	// room is how much more work resolving may take, over all the charts of a document.
	room     *int
	resolved bool
	lines    []line
}

// A line is the cells of one point: its innermost level is at Address, and the others are above it or to its left.
type line struct {
	xlsx.Address
	across, hidden bool
}

// maxPoints bounds the points of a series: a table has no more columns than a sheet, and one is for names.
const maxPoints = a1.MaxColumns - 1

// maxReferenced bounds the cells that a document's charts refer to, since a few bytes can name thousands.
const maxReferenced = 2_000_000

// locate returns the cell of one point at one level.
func (r *reference) locate(f *xlsx.File, level, index int) (at xlsx.Address, why string) {
	if !r.resolved {
		r.lines, r.resolved = r.resolve(f), true
	}
	if index >= len(r.lines) {
		return at, fmt.Sprintf("its cell in the chart's own workbook cannot be told from %.60s, so Edit Data would bring the old value back; change it there",
			cmp.Or(r.formula, "the chart"))
	}
	l := r.lines[index]
	if l.across {
		l.Row -= level
	} else {
		l.Col -= level
	}
	return l.Address, ""
}

// resolve returns a line for each point, or nil if the formula is not a plain list of areas.
func (r *reference) resolve(f *xlsx.File) []line {
	if *r.room -= len(f.Names) + len(f.Sheets); *r.room < 0 {
		return nil
	}
	var lines []line
	for _, t := range a1.Tokens(r.plainFormula(f)) {
		if t.Kind == a1.Space || t.Text == "(" || t.Text == "," || t.Text == ")" {
			continue
		}
		index := slices.IndexFunc(f.Sheets, func(s *sheet.Sheet) bool { return strings.EqualFold(s.Name, t.Sheet) })
		if t.Kind != a1.Reference || index < 0 || min(t.From.Row, t.From.Col, t.To.Row, t.To.Col) == a1.Whole {
			return nil
		}
		if lines = r.appendLines(lines, f.Sheets[index], index, t); lines == nil {
			return nil
		}
	}
	// A chart leaves hidden rows and columns out of its cache, unless told to show them.
	shown := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.hidden })
	switch {
	case len(shown) == len(lines), r.count == len(lines):
		return lines
	case r.count == len(shown):
		return shown
	}
	return nil
}

// plainFormula puts what a defined name stands for in its place.
func (r *reference) plainFormula(f *xlsx.File) string {
	name := r.formula[strings.LastIndexByte(r.formula, '!')+1:]
	same := slices.DeleteFunc(slices.Clone(f.Names), func(n sheet.Name) bool { return !strings.EqualFold(n.Name, name) })
	if len(same) == 1 {
		return same[0].Formula
	}
	return r.formula
}

func (r *reference) appendLines(lines []line, s *sheet.Sheet, index int, t a1.Token) []line {
	top, left := min(t.From.Row, t.To.Row), min(t.From.Col, t.To.Col)
	bottom, right := max(t.From.Row, t.To.Row), max(t.From.Col, t.To.Col)
	rows, cols := bottom-top+1, right-left+1
	across := rows == r.depth && (cols != r.depth || r.across)
	switch *r.room -= min(max(rows, cols), maxPoints); {
	case !across && cols != r.depth, len(lines)+max(rows, cols) > 4*maxPoints, *r.room < 0:
		return nil
	case r.count == 1 && r.depth == 1 && rows*cols > 1 && len(s.HiddenRows)+len(s.HiddenColumns) == 0:
		return nil // a name that is joined from several cells
	case across:
		for col := left; col <= right; col++ {
			lines = append(lines, line{xlsx.Address{Sheet: index, Row: bottom, Col: col}, true, s.HiddenColumns[col]})
		}
	default:
		for row := top; row <= bottom; row++ {
			lines = append(lines, line{xlsx.Address{Sheet: index, Row: row, Col: right}, false, s.HiddenRows[row]})
		}
	}
	return lines
}

// runsAcross reports whether the reference's first area is part of one row.
func (r *reference) runsAcross() bool {
	for _, t := range a1.Tokens(r.formula) {
		if t.Kind == a1.Reference {
			return t.From.Col != t.To.Col
		}
	}
	return false
}
