package fill

import (
	"math"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/period"
)

// asVariance returns a cell that holds a variance as the change that it is, so that "over budget" and "adverse"
// can be judged whichever way round its sheet works it out. Any other quantity is returned as it is.
func (f *Filler) asVariance(q *Quantity, c clause) *Quantity {
	if q.operation != "" || c == (clause{}) {
		return q
	}
	a, b, ok := varianceBetween(q.cells[0])
	if !ok {
		return q
	}
	change := *q
	change.operation, change.cells, change.meanings = link.Change, []fact.Fact{a, b}, []fact.Meaning{a.Meaning(), b.Meaning()}
	if s := f.senseIn(&change, c, nil); s.way == 0 || !s.isOfActual() || s.judges && f.merit(&change, s, a.Value, b.Value) == 0 {
		return q
	}
	return &change
}

// varianceBetween finds an actual and a budget just to the left of a cell that is a - b, or that as a share of the budget.
func varianceBetween(cell fact.Fact) (a, b fact.Fact, found bool) {
	const reach = 5
	t := cell.Table
	if cell.Value == 0 || !speaksOfChange(ownHeading(&t.Cols[cell.Col])) && !anyAmong(wordsOf(ownHeading(&t.Cols[cell.Col])), "diff") {
		return a, b, false
	}
	var actuals, budgets []fact.Fact
	for col := max(cell.Col-reach, 0); col < cell.Col; col++ {
		switch other, ok := t.Fact(cell.Row, col); {
		case !ok || other.Value <= 0 || speaksOfChange(ownHeading(&t.Cols[col])):
		case t.Cols[col].Scenario == period.Budget:
			budgets = append(budgets, other)
		case !isPlan(other.Meaning()):
			actuals = append(actuals, other)
		}
	}
	size := math.Abs(cell.Value)
	for _, actual := range actuals {
		for _, budget := range budgets {
			gap := math.Abs(actual.Value - budget.Value)
			switch {
			case clashes(budget.Meaning().Period, actual.Meaning()), !isSame(gap, size) && !isSame(gap/budget.Value, size) && !isSame(100*gap/budget.Value, size):
			case found: // two pairs fit, so neither is known to be its own
				return a, b, false
			case (actual.Value > budget.Value) == (cell.Value > 0):
				a, b, found = actual, budget, true
			default:
				a, b, found = budget, actual, true
			}
		}
	}
	return a, b, found
}
