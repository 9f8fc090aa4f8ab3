package fill

import (
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/ties"
)

// AreCosts reports whether quantities are cells that are all negative or nil, so that the highest is the smallest.
func AreCosts(quantities []*Quantity) bool {
	return slices.ContainsFunc(quantities, func(q *Quantity) bool { return q != nil && q.Amount() < 0 }) &&
		!slices.ContainsFunc(quantities, func(q *Quantity) bool { return q != nil && (q.Amount() > 0 || q.operation != "") })
}

// Between returns a copy of q whose tie will remember which others were higher, and which lower. Any of them may be nil.
func (q *Quantity) Between(higher, lower []*Quantity) *Quantity {
	if q == nil {
		return nil
	}
	cellsOf := func(others []*Quantity) (cells [][]fact.Fact) {
		for _, other := range others {
			if other != nil && other.operation == q.operation && other.scale == q.scale && other.turned == q.turned {
				cells = append(cells, other.cells)
			}
		}
		return cells
	}
	if q.turned && !q.unsigned {
		higher, lower = lower, higher
	}
	placed := *q
	placed.order = ties.NewOrder(q.cells, cellsOf(higher), cellsOf(lower), q.unsigned)
	return &placed
}
