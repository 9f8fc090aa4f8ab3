package fill

import (
	"slices"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/period"
)

// checkInputs refuses arithmetic that would come to a number, but not the one that was meant.
func (f *Filler) checkInputs(at string, operation link.Operation, inputs []*Quantity) bool {
	first, second := inputs[0], inputs[1]
	switch operation {
	case link.Change, link.PercentChange:
		if isEarlier(first.meanings[0], second.meanings[0]) || leadsUpTo(first.cells[0], second.cells[0]) {
			f.faults.AddLike(spec.PeriodMismatch, at, `["`+second.name+`", "`+first.name+`"]`,
				"%s is of %s, and %s of %s; the later one comes first", first.name, first.meanings[0].Period, second.name, second.meanings[0].Period)
			return false
		}
		const instead = `{"change": ["now", "before"]}`
		if a, b := first.meanings[0].Span, second.meanings[0].Span; operation == link.PercentChange && a.Clashes(b) {
			f.faults.AddLike(spec.PeriodMismatch, at, instead, "%s and %s cover different lengths of time, so neither grew into the other", describe(first.cells[0]), describe(second.cells[0]))
			return false
		}
		if operation == link.PercentChange && second.value < 0 && first.value > 0 {
			f.faults.AddLike(spec.DirectionMismatch, at, instead, "%s is negative and %s is positive, so a rate of growth has no meaning; use change", second.name, first.name)
			return false
		}
		if f.crossLines(first, second) {
			f.faults.AddLike(spec.LabelEvidence, at, instead, "%s and %s are different lines as well as different periods, so neither became the other", describe(first.cells[0]), describe(second.cells[0]))
			return false
		}
	case link.Share:
		if whole := second.cells[0]; whole.Table.Rows[whole.Row].Total && f.crossLines(first, second) {
			f.faults.AddLike(spec.PeriodMismatch, at, `{"share": ["emea_q3", "total_q3"]}`, "%s is no part of %s, which is of another period", describe(first.cells[0]), describe(whole))
			return false
		}
		if slices.Contains(f.partsOf(first.cells[0]), second.cells[0].Ref()) {
			f.faults.AddLike(spec.BadSpec, at, `["`+second.name+`", "`+first.name+`"]`, "%s is a part of %s; the part comes first", second.name, first.name)
			return false
		}
	case link.Total:
		countedIn := map[fact.Ref]*Quantity{}
		for i, input := range inputs {
			if i > 0 && isSameMeasure(first, input) {
				f.faults.AddLike(spec.BadSpec, at, `{"change": ["now", "before"]}`, "%s and %s measure one thing twice, and do not add up", describe(first.cells[0]), describe(input.cells[0]))
				return false
			}
			for _, ref := range append(f.partsOf(input.cells[0]), input.cells[0].Ref()) {
				if other := countedIn[ref]; other != nil {
					f.faults.AddLike(spec.BadSpec, at, `{"total": ["emea", "apac"]}`, "%s and %s would count %s twice", other.name, input.name, ref)
					return false
				}
				countedIn[ref] = input
			}
		}
	default:
	}
	return true
}

// crossLines reports whether two cells of a table differ in both their line and their period, as when an address is a row out.
func (f *Filler) crossLines(a, b *Quantity) bool {
	x, y := a.cells[0], b.cells[0]
	if x.Table != y.Table || x.Row == y.Row || x.Col == y.Col || !inOtherPeriods(a.meanings[0], b.meanings[0]) {
		return false
	}
	nameOf := func(c fact.Fact) string {
		return ownHeading(&c.Table.Rows[c.Row]) + " " + ownHeading(&c.Table.Cols[c.Col])
	}
	isBalance := anyAmong(wordsOf(nameOf(x)+" "+nameOf(y)), "opening closing beginning ending start end forward")
	rowOf := func(c fact.Fact) []string { return f.termsOf(ownHeading(&c.Table.Rows[c.Row])) }
	return !isBalance && !slices.Equal(rowOf(x), rowOf(y))
}

func inOtherPeriods(a, b fact.Meaning) bool {
	return a.Period.Grain() == b.Period.Grain() && clashes(a.Period, b)
}

// isSameMeasure reports whether two cells of a row are an actual and its own budget, or a margin or a balance at two times.
func isSameMeasure(a, b *Quantity) bool {
	x, y, m, n := a.cells[0], b.cells[0], a.meanings[0], b.meanings[0]
	if x.Table != y.Table || x.Row != y.Row {
		return false
	}
	isStock := anyAmong(wordsOf(ownHeading(&x.Table.Rows[x.Row])), "margin balance headcount")
	return m.Period == n.Period && !m.Period.IsZero() && m.Scenario != n.Scenario && (m.Scenario == period.Budget || n.Scenario == period.Budget) ||
		isStock && inOtherPeriods(m, n) && (a.unit.IsProportion() || !isOutcome(x))
}

// isEarlier reports whether a is plainly of an earlier period than b, in one series.
func isEarlier(a, b fact.Meaning) bool {
	p, q := a.Period, b.Period
	if a.Scenario != b.Scenario || p.Year == 0 || q.Year == 0 || p.Grain() != q.Grain() || p.Financial() != q.Financial() {
		return false
	}
	if p.Month != 0 && p.Financial() { // its year may start in any month
		return p.Year < q.Year
	}
	return slices.Compare([]int{p.Year, p.Month, p.Day, p.Week, p.Quarter, p.Half}, []int{q.Year, q.Month, q.Day, q.Week, q.Quarter, q.Half}) < 0
}

// leadsUpTo reports whether a table counts quarters or months on, one by one, from a to b. It needs no years.
func leadsUpTo(a, b fact.Fact) bool {
	var lines []fact.Line
	switch {
	case a.Table != b.Table || a.Meaning().Scenario != b.Meaning().Scenario:
	case a.Row == b.Row && a.Col < b.Col:
		lines = a.Table.Cols[a.Col : b.Col+1]
	case a.Col == b.Col && a.Row < b.Row:
		lines = a.Table.Rows[a.Row : b.Row+1]
	}
	for i := 1; i < len(lines); i++ {
		p, q := lines[i-1].Period, lines[i].Period
		if p.Year != q.Year || (p.Quarter == 0 || q.Quarter != p.Quarter+1) && (p.Month == 0 || q.Month != p.Month+1) {
			return false
		}
	}
	return lines != nil
}

// settleSign makes arithmetic on unsigned cells speak of their sizes, as the cells themselves do.
func (f *Filler) settleSign(at string, q *Quantity, inputs []*Quantity) bool {
	isTurned := func(input *Quantity) bool { return input.unsigned && input.value < 0 }
	if q.operation == link.Share || q.operation == link.Ratio {
		q.turned = isTurned(inputs[0]) != isTurned(inputs[1])
		return true
	}
	turned := slices.IndexFunc(inputs, isTurned)
	if plain := slices.IndexFunc(inputs, func(input *Quantity) bool { return input.value != 0 && !isTurned(input) }); turned >= 0 && plain >= 0 {
		f.faults.AddLike(spec.BadSpec, at, `{"formula": "=ABS(B4)+B5", "name": "costs"} in a workbook`,
			"%s is a negative cell that is unsigned, and %s is not, so the result would not follow from them as they are written", inputs[turned].name, inputs[plain].name)
		return false
	}
	belowZero := q.isMovement() && q.operation != link.Points && inputs[0].value <= 0 && inputs[1].value < 0
	q.turned = turned >= 0 || belowZero && q.unsigned
	q.eitherWay, q.bySize = belowZero && !q.turned, q.turned
	return true
}

func (q *Quantity) isMovement() bool {
	return q.operation == link.Change || q.operation == link.Points || q.operation == link.PercentChange
}
