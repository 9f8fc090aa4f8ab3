package match

import (
	"math"

	"github.com/shopspring/decimal"

	"github.com/tieout/tieout/internal/figure"
)

// Precision says how much of its cell's value a stored number takes. Typed text
// shows its rounding, but a chart's point or a cell does not: 12 may be all of
// 12, or 12.04 to one place.
type Precision string

// The precisions. Their values are stored, so they never change.
const (
	// AsShown rounds to the figure's own last digit.
	AsShown Precision = ""
	// Full takes every digit.
	Full Precision = "full"
	// ToPlaces rounds to Reading.Places decimals.
	ToPlaces Precision = "places"
)

// Exactly reports whether a stored number is all of cell's value.
func Exactly(f figure.Figure, cell float64, r Reading) bool {
	return figure.SameButForNoise(f.Float(), r.signed(cell)*math.Pow10(r.Shift))
}

// storedAmount is what a stored number should be for cell.
func (r Reading) storedAmount(f figure.Figure, cell float64) decimal.Decimal {
	amount := figure.WithoutNoise(r.signed(cell)).Shift(power(r.Shift))
	if r.Precision == Full {
		return amount
	}
	return amount.Round(power(-r.Place(f)))
}

func (r Reading) storedAgrees(f figure.Figure, cell float64) bool {
	if exact := Exactly(f, cell, r); exact || r.Precision == Full {
		return exact
	}
	// Someone may have typed more digits than the others have.
	if r.Precision == ToPlaces && f.Decimals > r.Places {
		r.Places = f.Decimals
	}
	f.Stored = false
	return Agrees(f, cell, r)
}

// storedText writes an amount as [figure.Stored] reads it.
func storedText(f figure.Figure, amount decimal.Decimal) string {
	if f.Unit == figure.Percent {
		return amount.String() + "%"
	}
	return amount.String()
}
