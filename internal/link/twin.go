package link

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/catalog"
)

// areTwins reports whether two guesses are one fact shown in two places, as when
// a summary repeats a detail sheet. Either is then a right answer, and their
// beliefs add up.
func areTwins(c *catalog.Catalog, a, b *guess) bool {
	if a == b {
		return true
	}
	if a.isCell() != b.isCell() {
		return b.veto == "" && (worksOut(a, b) || worksOut(b, a))
	}
	if a.operation != b.operation || len(a.inputs) != len(b.inputs) || b.veto != "" {
		return false
	}
	for i, f := range a.inputs {
		if g := b.inputs[i]; !isSameFact(c.Of(f), f, c.Of(g), g) {
			return false
		}
	}
	return true
}

// worksOut reports whether a cell holds a calculation's result, as a sheet's own
// variance or total does.
func worksOut(calculation, cell *guess) bool {
	const long = 5
	if calculation.isCell() || !cell.isCell() {
		return false
	}
	f, digits := cell.inputs[0], sharedDigits(calculation.result, cell.inputs[0].Value)
	return digits >= long || digits > 0 && !slices.ContainsFunc(calculation.inputs, func(input fact.Fact) bool {
		return input.Table != f.Table || input.Row != f.Row && input.Col != f.Col
	})
}

// isSameFact reports whether two cells have one value and one meaning.
func isSameFact(s *catalog.Table, f fact.Fact, t *catalog.Table, g fact.Fact) bool {
	if f == g {
		return true
	}
	digits := sharedDigits(f.Value, g.Value)
	if digits == 0 || catalog.Clash(s.Meaning(f), t.Meaning(g)) {
		return false
	}
	if s != t && (repeats(f, g) || repeats(g, f)) {
		return true
	}
	a, b := labelsOf(s, f), labelsOf(t, g)
	for _, x := range a {
		for _, y := range b {
			if catalog.Opposed(x, y) {
				return false
			}
		}
	}
	if s == t {
		// One table repeats a fact only under the same heading, as a total in each of its sections.
		return (f.Row == g.Row || isSameName(a[0], b[0])) && (f.Col == g.Col || isSameName(a[1], b[1]))
	}
	// Long values are not equal by chance, so their headings need only overlap.
	const long, beyondChance = 4, 6
	there, back := mentioned(a, b, t), mentioned(b, a, s)
	alike := digits >= beyondChance || digits >= long && max(there, back) >= 0.5 || min(there, back) >= 0.75
	return alike && !diverge(s, f, t, g)
}

// diverge reports whether the like-headed cells near f and g mostly differ. Then one table
// is no copy of the other: they are two sites' sheets, say, that have one number in common.
func diverge(s *catalog.Table, f fact.Fact, t *catalog.Table, g fact.Fact) bool {
	const reach = 6
	ours, theirs, balance := [2]int{f.Row, f.Col}, [2]int{g.Row, g.Col}, 0
	for axis, at := range ours {
		lines := s.Axes[axis].Lines
		for line := max(at-reach, 0); line < min(at+reach+1, len(lines)); line++ {
			like := t.Axes[axis].Headed(lines[line])
			if line == at || like == theirs[axis] || lines[line].Total { // a summary's total is of other rows
				continue
			}
			a, inOurs := s.At(axis, line, ours[1-axis])
			b, inTheirs := t.At(axis, like, theirs[1-axis])
			switch {
			case !inOurs || !inTheirs:
			case sharedDigits(a.Value, b.Value) == 0:
				balance++
			default:
				balance--
			}
		}
	}
	return balance > 0
}

// repeats reports whether f's formula does nothing but fetch g from another sheet.
func repeats(f, g fact.Fact) bool {
	if f.Table.File != g.Table.File {
		return false
	}
	formula := f.Table.Sheet.Formula(f.Table.Rows[f.Row].Index, f.Table.Cols[f.Col].Index)
	sheet, cell, _ := strings.Cut(strings.TrimLeft(formula, "+"), "!")
	return strings.EqualFold(strings.ReplaceAll(strings.Trim(sheet, "'"), "''", "'"), g.Table.Sheet.Name) && strings.ReplaceAll(cell, "$", "") == g.Ref().Cell
}

func isSameName(a, b *catalog.Label) bool {
	return a.Key == b.Key && a.Meaning == b.Meaning && (a.Total || len(a.Headings) != len(b.Headings))
}

// mentioned is the share of the innermost headings of one cell that another
// cell's headings and title have.
func mentioned(of, in [2]*catalog.Label, t *catalog.Table) float64 {
	found, all := 0.0, 0.0
	for _, label := range of {
		for _, term := range label.Leaf().Terms {
			all += term.Weight
			if t.Name().Has(term.Text) || slices.ContainsFunc(in[:], func(l *catalog.Label) bool { return l.Has(term.Text) }) {
				found += term.Weight
			}
		}
	}
	if all == 0 {
		return 1
	}
	return found / all
}

// sharedDigits returns how many digits the shorter of two values has, if it is
// the other rounded or rescaled, and else 0.
func sharedDigits(a, b float64) int {
	if a == 0 || b == 0 {
		if a == b {
			return 1
		}
		return 0
	}
	a, b = math.Abs(a), math.Abs(b)
	b *= math.Pow10(int(math.Round(math.Log10(a / b))))
	const most = 9
	unit := math.Pow10(int(math.Floor(math.Log10(a))))
	for digits := 1; digits <= most; digits++ {
		x, y := a/unit, b/unit
		if isWhole(x) || isWhole(y) || digits == most {
			if math.Abs(x-y) <= 0.5 && (digits > 2 || math.Abs(x-y) < 1e-6) {
				return digits
			}
			return 0
		}
		unit /= 10
	}
	return 0
}

func isWhole(v float64) bool { return math.Abs(v-math.Round(v)) < 1e-6 }
