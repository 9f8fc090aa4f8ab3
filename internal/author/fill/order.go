package fill

import (
	"slices"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/ties"
)

// AreCosts reports whether quantities are cells that are all negative or nil, so that the highest is the smallest.
func AreCosts(quantities []*Quantity) bool {
	return slices.ContainsFunc(quantities, func(q *Quantity) bool { return q != nil && q.Amount() < 0 }) &&
		!slices.ContainsFunc(quantities, func(q *Quantity) bool { return q != nil && (q.Amount() > 0 || q.operation != "") })
}

// CheckRivals refuses to put in order quantities of different units, or a sum with its parts. Any may be nil.
func (f *Filler) CheckRivals(at, example string, rivals []*Quantity) bool {
	rivals = slices.DeleteFunc(slices.Clone(rivals), func(q *Quantity) bool { return q == nil })
	if i := slices.IndexFunc(rivals, func(q *Quantity) bool { return !rivals[0].comparable(q) }); i >= 0 {
		f.faults.AddLike(spec.UnitMismatch, at, example, "%s is %s, and %s is %s, so neither ranks above the other", rivals[0].name, rivals[0].kind(), rivals[i].name, rivals[i].kind())
		return false
	}
	return f.CheckApart(at, example, rivals)
}

// CheckApart refuses quantities that are to be rivals, or the parts of a whole, if one counts another.
func (f *Filler) CheckApart(at, example string, quantities []*Quantity) bool {
	whole, part := f.overlap(quantities)
	if whole != nil {
		f.faults.AddLike(spec.BadSpec, at, example, "%s includes %s; leave out either the sum or its parts", describe(whole.cells[0]), describe(part.cells[0]))
	}
	return whole == nil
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
