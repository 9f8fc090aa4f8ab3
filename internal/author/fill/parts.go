package fill

import (
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/sheet"
)

func (f *Filler) sumsOf(t *fact.Table) (down, across sums) {
	if _, known := f.sums[t]; !known {
		f.sums[t] = [2]sums{
			{t.Rows, len(t.Cols), t.Fact, map[[2]int]int{}},
			{t.Cols, len(t.Rows), func(col, row int) (fact.Fact, bool) { return t.Fact(row, col) }, map[[2]int]int{}},
		}
	}
	return f.sums[t][0], f.sums[t][1]
}

// totalOf returns the nearest sum below a cell that counts it.
func (f *Filler) totalOf(part fact.Fact) (fact.Fact, bool) {
	const reach = 100
	down, _ := f.sumsOf(part.Table)
	for row := part.Row + 1; row < min(part.Row+reach, len(down.lines)); row++ {
		if down.start(row, part.Col) <= part.Row {
			return part.Table.Fact(row, part.Col)
		}
	}
	return fact.Fact{}, false
}

// partsOf lists the cells above or to the left of a total that it counts, subtotals and all.
func (f *Filler) partsOf(total fact.Fact) (parts []fact.Ref) {
	t := total.Table
	down, across := f.sumsOf(t)
	for row := down.start(total.Row, total.Col); row < total.Row; row++ {
		if cell, ok := t.Fact(row, total.Col); ok {
			parts = append(parts, cell.Ref())
		}
	}
	for col := across.start(total.Col, total.Row); col < total.Col; col++ {
		if cell, ok := t.Fact(total.Row, col); ok {
			parts = append(parts, cell.Ref())
		}
	}
	return parts
}

// sums finds the rows, or the columns, of a table that add up those before them.
type sums struct {
	lines []fact.Line
	// width is how many cells a line has.
	width int
	cell  func(line, at int) (fact.Fact, bool)
	// starts remembers start's answers.
	starts map[[2]int]int
}

// start returns the first of the lines that a cell adds up, or its own line if it is no sum. Numbers
// add up by chance too, so a line that is not called a total must look like one, and add up in a second place.
func (s sums) start(line, at int) int {
	const mostNamed, mostUnnamed = 5000, 60
	if first, known := s.starts[[2]int{line, at}]; known {
		return first
	}
	s.starts[[2]int{line, at}] = line
	total, ok := s.cell(line, at)
	isNamed := s.lines[line].Total
	if !ok || total.Value == 0 || !isNamed && !s.looksLikeSum(line, total) {
		return line
	}
	var parts []int
	sum := 0.0
	for first := line - 1; first >= max(line-mostNamed, 0) && (isNamed || line-first <= mostUnnamed); first-- {
		cell, ok := s.cell(first, at)
		if !ok || s.start(first, at) < first { // a subtotal's parts are counted instead
			continue
		}
		if cell.Value != 0 {
			parts, sum = append(parts, first), sum+cell.Value
		}
		if isSame(sum, total.Value) && (isNamed || len(parts) > 1 && s.addsUpElsewhere(line, at, parts)) {
			s.starts[[2]int{line, at}] = first
			return first
		}
	}
	return line
}

func isSame(sum, total float64) bool { return math.Abs(sum-total) < 1e-9*math.Abs(total) }

// looksLikeSum reports whether a cell is in bold or a formula, and is not just the next period's.
func (s sums) looksLikeSum(line int, total fact.Fact) bool {
	own := s.lines[line].Period
	if line == 0 || !own.IsZero() && own.Grain() == s.lines[line-1].Period.Grain() && own != s.lines[line-1].Period {
		return false
	}
	return total.Cell().Flags&sheet.Formula != 0 || total.Table.Sheet.Styles[total.Cell().Style].Bold
}

// addsUpElsewhere reports whether a line is the sum of some others beside one place too, or has no other number there.
func (s sums) addsUpElsewhere(line, at int, parts []int) bool {
	const reach = 3
	var agrees []bool
	for other := max(at-reach, 0); other < min(at+reach+1, s.width); other++ {
		if total, ok := s.cell(line, other); ok && other != at && total.Value != 0 && !total.Meaning().Unit.IsProportion() {
			sum := 0.0
			for _, part := range parts {
				cell, _ := s.cell(part, other)
				sum += cell.Value
			}
			agrees = append(agrees, isSame(sum, total.Value))
		}
	}
	return agrees == nil || slices.Contains(agrees, true)
}

// overlap returns one of some quantities that counts another of them, and that other; or nil. Any of them may be nil.
func (f *Filler) overlap(quantities []*Quantity) (whole, part *Quantity) {
	byCell := map[fact.Ref]*Quantity{}
	for _, q := range quantities {
		if q != nil && q.operation == "" {
			byCell[q.cells[0].Ref()] = q
		}
	}
	for _, q := range quantities {
		if q == nil || q.operation != "" {
			continue
		}
		for _, ref := range f.partsOf(q.cells[0]) {
			if byCell[ref] != nil {
				return q, byCell[ref]
			}
		}
	}
	return nil, nil
}
