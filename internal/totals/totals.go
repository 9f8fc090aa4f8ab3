// Package totals finds the totals in a document's tables that do not add up.
//
// A table seldom says what its totals are totals of, and many list only some of
// their parts. So the table's own arithmetic is the witness: when the same rows
// add up to a total in other columns, the column where they do not is wrong.
// A total that adds up nowhere is passed over, except at the foot of a plain
// list. Sums across rows are checked in the same way.
package totals

import (
	"cmp"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/tieout/tieout/internal/mention"
)

// Fault is a total that is further from the sum of its parts than rounding can explain.
type Fault struct {
	// Mention and Parts are indexes into Document.Mentions. Parts are in reading
	// order, and include any that are subtracted.
	Mention int
	Parts   []int
	// Sum is what the parts come to, in the total's style.
	Sum string
}

// Check returns the faults of all of d's tables, in reading order, and at most one for a figure.
func Check(d *mention.Document) []Fault {
	var faults []Fault
	for _, down := range readTables(d) {
		for _, m := range withoutEchoes(append(down.check(), down.transposed().check()...)) {
			faults = append(faults, m.fault(d))
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Compare(a.Mention, b.Mention) })
	return slices.CompactFunc(faults, func(a, b Fault) bool { return a.Mention == b.Mention })
}

// Broken returns the faults of a document's next version that it did not have
// before. Was says which of the earlier figures each later one is, or -1.
func Broken(before, after *mention.Document, was func(figure int) int) []Fault {
	faults := Check(after)
	if len(faults) == 0 {
		return nil
	}
	known := map[int]bool{-1: true}
	for _, fault := range Check(before) {
		known[fault.Mention] = true
	}
	return slices.DeleteFunc(faults, func(f Fault) bool { return known[was(f.Mention)] })
}

// miss is a total and the parts that fail to make it.
type miss struct {
	total cell
	parts []cell // with the signs that they are added with
}

// withoutEchoes drops the misses that go away once the other wrong totals among their parts are put right.
func withoutEchoes(misses []miss) []miss {
	excess := map[int]float64{}
	for _, m := range misses {
		excess[m.total.mention] = m.total.value - m.sum()
	}
	kept := slices.DeleteFunc(slices.Clone(misses), func(m miss) bool {
		explained, slack := 0.0, m.total.step
		for _, part := range m.parts {
			explained, slack = explained+math.Abs(excess[part.mention]), slack+part.step
		}
		return explained > 0 && math.Abs(explained-math.Abs(m.total.value-m.sum())) <= slack
	})
	if len(kept) == 0 { // each blames another
		return misses
	}
	return kept
}

func (m miss) sum() float64 {
	sum := 0.0
	for _, part := range m.parts {
		sum += part.value
	}
	return sum
}

func (m miss) fault(d *mention.Document) Fault {
	fault := Fault{Mention: m.total.mention}
	sum, total := decimal.Zero, d.Mentions[m.total.mention].Figure
	for _, part := range m.parts {
		f := d.Mentions[part.mention].Figure
		fault.Parts = append(fault.Parts, part.mention)
		if part.value < 0 {
			sum = sum.Sub(f.Amount().Abs())
		} else {
			sum = sum.Add(f.Amount().Abs())
		}
		total = total.Like(f)
	}
	slices.Sort(fault.Parts)
	var err error
	if fault.Sum, err = total.Rewrite(sum, d.Habit); err != nil {
		fault.Sum = sum.String()
	}
	return fault
}
