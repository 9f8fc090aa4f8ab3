package link

import (
	"math"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/match"
)

// Calculation is arithmetic on cells that reproduces a figure.
type Calculation struct {
	Operation Operation
	// Inputs are in the order that Operation takes them.
	Inputs []fact.Fact
	// Reading turns the operation's result into the figure.
	Reading match.Reading
}

// Operation is a kind of arithmetic. Proportions come out as fractions, which
// a reading's Shift turns into percentages.
type Operation string

// The operations. Their values are stored, so they never change.
const (
	// Change is a - b.
	Change Operation = "change"
	// Points is a - b, where both are percentages.
	Points Operation = "points"
	// PercentChange is (a - b) / |b|.
	PercentChange Operation = "percent_change"
	// Share is a / b, where a is a part of b.
	Share Operation = "share"
	// Margin is a / b, where a is a profit and b is revenue.
	Margin Operation = "margin"
	// Ratio is a / b.
	Ratio Operation = "ratio"
	// Total is the sum of two or more inputs.
	Total Operation = "total"
)

// Apply works the operation out. It reports false for a division by zero, the
// wrong number of inputs, or an operation that it does not know.
func (o Operation) Apply(inputs []float64) (float64, bool) {
	for _, v := range inputs {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return 0, false
		}
	}
	if len(inputs) < 2 || len(inputs) > 2 && o != Total {
		return 0, false
	}
	// Sums are taken in decimal: 100.35 - 100 must be 0.35, or it rounds down.
	var result float64
	a, b := inputs[0], inputs[1]
	switch o {
	case Change, Points:
		result = exactSum(a, -b)
	case PercentChange:
		result = exactSum(a, -b) / math.Abs(b)
	case Share, Margin, Ratio:
		result = a / b
	case Total:
		result = exactSum(inputs...)
	default:
		return 0, false
	}
	if math.IsNaN(result) || math.IsInf(result, 0) {
		return 0, false
	}
	return result, true
}

func exactSum(terms ...float64) float64 {
	sum := decimal.Zero
	for _, v := range terms {
		sum = sum.Add(figure.FromFloat(v))
	}
	return sum.InexactFloat64()
}

// Formula writes the operation over the names of its inputs.
func (o Operation) Formula(names []string) string {
	switch {
	case o == Total:
		return strings.Join(names, " + ")
	case len(names) != 2:
		return string(o) + "(" + strings.Join(names, ", ") + ")"
	case o == Change || o == Points:
		return names[0] + " - " + names[1]
	case o == PercentChange:
		return "(" + names[0] + " - " + names[1] + ") / ABS(" + names[1] + ")"
	default:
		return names[0] + " / " + names[1]
	}
}

// roughly is Apply in floating point, for sifting.
func roughly(op Operation, inputs ...float64) float64 {
	a, b := inputs[0], inputs[1]
	switch op {
	case Change, Points:
		return a - b
	case PercentChange:
		return (a - b) / math.Abs(b)
	case Total:
		for _, v := range inputs[1:] {
			a += v
		}
		return a
	default:
		return a / b
	}
}

// isWithin reports whether a rough result's size is from low to high, give or take its noise.
func isWithin(rough, low, high float64) bool {
	const noise = 1e-9
	return low*(1-noise) <= math.Abs(rough) && math.Abs(rough) <= high*(1+noise)
}
