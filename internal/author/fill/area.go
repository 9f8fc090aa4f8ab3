package fill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/sheet"
)

// Area is a range of a source's numbers with their own headings.
type Area struct {
	// Unit is words such as "$ thousands", or "".
	Unit       string
	Rows, Cols []Line
	// Cells are by row and then column. A gap is nil.
	Cells [][]*Quantity
	scale int
}

// Line is a row or a column of an [Area].
type Line struct {
	Label  string
	Total  bool
	Period period.Period
}

// Area reads a range such as model.xlsx!Sheet!B5:D9, or returns nil. Headings within it are passed over.
// If the headings that it is to stand under state a scale, it counts in that.
func (f *Filler) Area(at, name string, headings []string) *Area {
	const example, mostCells = `"from": "model.xlsx!Regions!B5:D9"`, 5000
	cut := max(strings.LastIndex(name, ":"), 0)
	start, within, err := f.Sources.Locate(cmp.Or(name[:cut], name))
	if err != nil {
		f.faults.AddLike(spec.SourceMissing, at, example, "%v", err)
		return nil
	}
	top, left, _ := sheet.ParseAddress(start.Cell)
	bottom, right, ok := sheet.ParseAddress(strings.ToUpper(name[cut+1:]))
	if !ok {
		f.faults.AddLike(spec.SourceMissing, at, example, "%q does not end in a range", name)
		return nil
	}
	first, _ := sheet.Search(within.Cells, top, 0)
	for _, c := range within.Cells[first:] {
		row, col := int(c.Row), int(c.Col)
		if row > bottom {
			break
		}
		if (c.Kind == sheet.Error || c.Kind == sheet.Unknown) && left <= col && col <= right && !within.HiddenRows[row] && !within.HiddenColumns[col] {
			f.faults.AddLike(spec.SourceMissing, at, example, "%s in %s has no value (%s), and would be left out", sheet.Address(row, col), name, within.Strings[c.String])
			return nil
		}
	}
	var cells []fact.Fact
	for _, source := range f.Sources.Sources {
		for _, t := range source.Tables {
			if t.Sheet != within {
				continue
			}
			for cell := range t.Facts() {
				if row, col := t.Rows[cell.Row].Index, t.Cols[cell.Col].Index; top <= row && row <= bottom && left <= col && col <= right && !cell.Hidden() {
					cells = append(cells, cell)
				}
			}
		}
	}
	switch {
	case len(cells) == 0:
		f.faults.AddLike(spec.SourceMissing, at, example, "%s holds no numbers, or only hidden ones", name)
	case len(cells) > mostCells:
		f.faults.AddLike(spec.TooLarge, at, example, "%s holds more than %d numbers", name, mostCells)
	case cells[0].Table != cells[len(cells)-1].Table:
		f.faults.AddLike(spec.BadSpec, at, example, "%s runs over two tables, which have different headings", name)
	default:
		return f.areaOf(at, cells, f.ScaleUnder(headings...))
	}
	return nil
}

// LookAhead has the tables of some ranges work out what a link remembers of them, which takes a
// comparison with every other table. It changes no result, and may run beside the filling.
func LookAhead(sources *fact.Set, ranges []string) {
	for _, name := range ranges {
		if corner, err := sources.Named(name[:max(strings.LastIndex(name, ":"), 0)]); err == nil {
			corner.Key()
		}
	}
}

func (f *Filler) areaOf(at string, cells []fact.Fact, statedScale int) *Area {
	var rows, cols []int
	for _, cell := range cells {
		rows, cols = append(rows, cell.Row), append(cols, cell.Col)
	}
	slices.Sort(cols)
	rows, cols = slices.Compact(rows), slices.Compact(cols)
	t := cells[0].Table
	a := &Area{Rows: linesOf(t.Rows, rows, false), Cols: linesOf(t.Cols, cols, true), Cells: make([][]*Quantity, len(rows))}
	for i := range a.Cells {
		a.Cells[i] = make([]*Quantity, len(cols))
	}
	for _, cell := range cells {
		q := f.asStored(at, cell, spec.Fact{})
		row, _ := slices.BinarySearch(rows, cell.Row)
		col, _ := slices.BinarySearch(cols, cell.Col)
		a.Cells[row][col] = q
		if q == nil || q.scale == 0 || q.unit.IsProportion() || a.Unit != "" || f.ScaleUnder(a.Rows[row].Label, a.Cols[col].Label) != 0 {
			continue
		}
		if a.Unit = unitWords(q.currency, cmp.Or(statedScale, q.scale)); a.Unit != "" {
			a.scale = q.scale
		}
	}
	return a
}

// linesOf names each chosen line by as much of its path as tells it from the others.
func linesOf(all []fact.Line, chosen []int, whole bool) []Line {
	lines, uses := make([]Line, len(chosen)), map[string]int{}
	for _, index := range chosen {
		uses[ownHeading(&all[index])]++
	}
	for i, index := range chosen {
		l := &all[index]
		label := ownHeading(l)
		if whole || label == "" || uses[label] > 1 {
			label = strings.Join(l.Path, " ")
		}
		if l.Measure != "" {
			label += " (" + l.Measure + ")"
		}
		lines[i] = Line{label, l.Total, l.Period}
	}
	return lines
}

// Scales reports whether the area's Unit is that of a quantity.
func (a *Area) Scales(q *Quantity) bool { return !q.unit.IsProportion() && q.scale == a.scale }

// Suits reports whether a format is meant for a quantity of this kind, in a range that has several kinds.
func (a *Area) Suits(q *Quantity, code string) bool {
	form, ok := parseFormat(code)
	suits := func(q *Quantity) bool {
		return q != nil && form.unit.IsProportion() == q.unit.IsProportion() && (q.unit.IsProportion() || (a.Scales(q) || a.Unit == "") && q.unit != figure.Multiple)
	}
	return !ok || suits(q) || !slices.ContainsFunc(a.Cells, func(row []*Quantity) bool { return slices.ContainsFunc(row, suits) })
}

// ScalesItself reports whether a format has a K, M or B.
func ScalesItself(code string) bool {
	form, _ := parseFormat(code)
	return form.scale != 0
}

// IsBold reports whether the sheet sets a row in bold, as it does a subtotal, and others not.
func (a *Area) IsBold(row int) bool {
	isBold := func(quantities []*Quantity) bool {
		return slices.ContainsFunc(quantities, func(q *Quantity) bool {
			return q != nil && q.cells[0].Table.Sheet.Styles[q.cells[0].Cell().Style].Bold
		})
	}
	return isBold(a.Cells[row]) && slices.ContainsFunc(a.Cells, func(other []*Quantity) bool { return !isBold(other) })
}
