package meaning

import (
	"cmp"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/say"
)

// Values gives each cell the value on which claims are judged.
type Values func(fact.Fact) float64

// Present is the Values that the facts themselves have.
func Present(f fact.Fact) float64 { return f.Value }

// quantity is one side of a comparison: a cell, a calculation, or a figure that
// is tied to nothing and can only be taken as it is written.
type quantity struct {
	source Source
	// sign turns the source's value into what a reader would call it.
	sign float64
	text string
	unit figure.Unit
	// written is an untied figure's amount, and slack how far its rounding may have moved it.
	written, slack float64
}

func (q quantity) tied() bool { return q.source.Facts != nil }

// cell returns the one cell that q states, if it is not calculated.
func (q quantity) cell() (fact.Fact, bool) {
	if len(q.source.Facts) != 1 {
		return fact.Fact{}, false
	}
	return q.source.Facts[0], true
}

// like returns another cell, read as q's own is.
func (q quantity) like(f fact.Fact) quantity {
	own := q.source.Facts[0]
	q.source.Reading.Shift += f.Meaning().Scale - own.Meaning().Scale
	q.source.Facts, q.text = []fact.Fact{f}, ""
	return q
}

// raw returns the source's value, or NaN for a calculation that divides by zero.
func (q quantity) raw(values Values) float64 {
	if f, ok := q.cell(); ok {
		return values(f)
	}
	inputs := make([]float64, len(q.source.Facts))
	for i, f := range q.source.Facts {
		inputs[i] = values(f)
	}
	if result, ok := q.source.Operation.Apply(inputs); ok {
		return result
	}
	return math.NaN()
}

// amount returns q in the document's units, unrounded.
func (q quantity) amount(values Values) float64 {
	if !q.tied() {
		return q.written
	}
	return q.sign * q.raw(values) * math.Pow10(q.source.Reading.Shift)
}

// plain reports whether "up" can mean only one thing for q: it is positive, or a cost that its cell holds as a negative.
func (q quantity) plain() bool { return q.amount(Present) >= 0 && (q.sign > 0 || isCost(q)) }

// describe names q and gives its value.
func (q quantity) describe(values Values) string {
	f, ok := q.cell()
	switch {
	case !q.tied():
		return q.text + " (as written, since no cell updates it)"
	case !ok:
		return "the calculation behind " + q.text + " (" + q.calculated(values) + ")"
	case f.Fraction():
		return f.Label() + " (" + say.Number(q.sign*values(f)*100+0) + "%)"
	}
	return f.Label() + " (" + say.Number(q.sign*values(f)+0) + ")"
}

// calculated writes a calculation's result, a rate to two places and with its unit.
func (q quantity) calculated(values Values) string {
	amount := q.amount(values)
	suffix, isRate := map[figure.Unit]string{figure.Percent: "%", figure.Points: " points", figure.BasisPoints: " basis points"}[q.unit]
	if rounded := math.Round(amount*100) / 100; isRate && rounded != 0 {
		amount = rounded
	}
	return say.Number(amount) + suffix
}

// order returns 1 if a is above b, -1 if it is below, and 0 if they cannot be told apart.
func order(a, b quantity, values Values) int {
	x, y := a.amount(values), b.amount(values)
	const noise = 1e-12
	if math.IsNaN(x-y) || math.Abs(x-y) <= a.slack+b.slack+noise*math.Abs(x) {
		return 0
	}
	return cmp.Compare(x, y)
}

func factsOf(quantities ...quantity) []fact.Fact {
	var facts []fact.Fact
	for _, q := range quantities {
		for _, f := range q.source.Facts {
			if !slices.Contains(facts, f) {
				facts = append(facts, f)
			}
		}
	}
	return facts
}

// aligned reports whether two quantities are cells of one row or one column.
func aligned(a, b quantity) bool {
	x, okX := a.cell()
	y, okY := b.cell()
	return okX && okY && x.Table == y.Table && (x.Row == y.Row) != (x.Col == y.Col)
}
