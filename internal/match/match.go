// Package match says whether a figure states a cell's value, and what the
// figure would have to be if it does not.
//
// A [Reading] is how one is got from the other: scale, sign and rounding. It is
// settled when a link is made and stored with the link, so a later value is
// never fitted to the figure by trying another scale.
package match

import (
	"errors"
	"fmt"
	"math"

	"github.com/shopspring/decimal"

	"github.com/tieout/tieout/internal/figure"
)

// Sign says how a figure's sign follows its cell's.
type Sign string

// The signs. Their values are stored, so they never change.
const (
	// Same is a figure with its cell's sign.
	Same Sign = ""
	// Flipped is a figure with the opposite sign: a cost of 44 shown as (44).
	Flipped Sign = "flipped"
	// Magnitude is a figure whose sign is in the words: "fell 8.9%" for -8.9.
	Magnitude Sign = "magnitude"
)

// Reading is how a figure is got from a cell. The zero Reading is the cell's
// value as it stands, rounded to the figure's last digit.
type Reading struct {
	// Shift is the power of ten that turns the cell into the figure's amount:
	// 2 for 0.125 as 12.5%, and 3 for 1,200 (in thousands) as $1.2m.
	Shift int  `json:"shift,omitempty"`
	Sign  Sign `json:"sign,omitempty"`
	// Negative says, under Magnitude, that the words stand for a negative cell.
	Negative bool `json:"negative,omitempty"`
	// Zeros counts the figure's last digits that are only rounding: 3 for
	// 85,312 as "about 85,000".
	Zeros int `json:"zeros,omitempty"`
	// EitherHalf lets a cell that lies exactly between two figures agree with
	// both. A cell of 14.5 may itself have been rounded from 14.46.
	EitherHalf bool `json:"either_half,omitempty"`
	// Rounded says that the figure is the nearest one, whatever its hedge: "up
	// to 12%" for 12.3.
	Rounded bool `json:"rounded,omitempty"`
	// NilPlace is the power of ten of the last digit that a dash's neighbours
	// show: -1 in a column of 1.5 and 2.0. A cell that rounds to zero there
	// agrees with the dash.
	NilPlace int `json:"nil_place,omitempty"`
	// Precision and Places are for a stored number.
	Precision Precision `json:"precision,omitempty"`
	Places    int       `json:"places,omitempty"`
}

// Place returns the power of ten to which f's amount is rounded.
func (r Reading) Place(f figure.Figure) int {
	if r.Precision == ToPlaces {
		return -r.Places
	}
	if f.Nil && f.Decimals == 0 && f.Scale == 0 {
		return r.NilPlace
	}
	return f.Scale - f.Decimals + r.Zeros
}

// Range bounds the absolute values of the cells that agree with f.
func (r Reading) Range(f figure.Figure) (low, high float64) {
	below, above := r.window(f)
	if f.Float() < 0 {
		below, above = -above, -below
	}
	size, step, unit := math.Abs(f.Float()), math.Pow10(r.Place(f)), math.Pow10(-r.Shift)
	slack := 1e-12
	if f.Stored {
		slack = 1e-9 // it may differ from its cell by noise
	}
	return max(size+below*step, 0) * unit * (1 - slack), (size + above*step) * unit * (1 + slack)
}

// Surprise says how unlikely a cell is to agree with f by chance, as the
// natural logarithm of the odds against: about 2.5 for 12, and 7 for 1,234.
// People favour round numbers, so the zeros of 100.0 or 25,000 count for little.
func (r Reading) Surprise(f figure.Figure) float64 {
	const perZero = 0.6
	steps, zeros := math.Round(math.Abs(f.Float())*math.Pow10(-r.Place(f))), 0.0
	if math.Mod(steps, 100) == 0 {
		for ; steps > 0 && math.Mod(steps, 10) == 0; steps /= 10 {
			zeros++
		}
	}
	return math.Log(max(steps, 1)) + perZero*zeros
}

// Agrees reports whether f states cell.
func Agrees(f figure.Figure, cell float64, r Reading) bool {
	if math.IsNaN(cell) || math.IsInf(cell, 0) {
		return false
	}
	if f.Stored {
		return r.storedAgrees(f, cell)
	}
	// Nearly every call is far from a boundary, where floats are enough.
	place := r.Place(f)
	steps := r.signed(cell)*math.Pow10(r.Shift-place) - f.Float()*math.Pow10(-place)
	noise := 1e-6 + 1e-14*math.Abs(f.Float()*math.Pow10(-place))
	below, above := r.window(f)
	if steps < below-noise || steps > above+noise {
		return false
	}
	if steps > below+noise && steps < above-noise {
		return true
	}
	amount := r.amount(cell)
	if r.EitherHalf && amount.Sub(f.Amount()).Abs().Equal(decimal.New(5, power(place-1))) {
		return true
	}
	rounded, _ := r.round(f, amount)
	return rounded.Equal(f.Amount())
}

// Amount returns the amount that f should have for cell, rounded as f is. An
// error says, in people's words, why f cannot simply take a new amount.
func Amount(f figure.Figure, cell float64, r Reading) (decimal.Decimal, error) {
	if math.IsNaN(cell) || math.IsInf(cell, 0) {
		return decimal.Zero, errors.New("the cell does not hold a number")
	}
	amount := r.amount(cell)
	if r.Sign == Magnitude && amount.IsNegative() {
		was, now := "positive", "negative"
		if r.Negative {
			was, now = now, was
		}
		return decimal.Zero, fmt.Errorf("the value has turned from %s to %s, so the words round the figure no longer hold", was, now)
	}
	rounded, holds := r.round(f, amount)
	if f.Stored {
		rounded, holds = r.storedAmount(f, cell), true
	}
	switch {
	// A hedge speaks of size, so "over 3%" would become "over -3%" for -3.2.
	case !holds, r.Reverses(f, cell) && r.hedge(f) != figure.Exact && r.hedge(f) != figure.About:
		return decimal.Zero, fmt.Errorf("the value is now %s, so the words that hedge the figure no longer hold", amount)
	case r.Zeros > 0 && amount.Sub(rounded).Abs().Mul(decimal.NewFromInt(4)).GreaterThan(amount.Abs()):
		return decimal.Zero, fmt.Errorf("the value is now %s, which is too small for the figure's rounding", amount)
	}
	return rounded, nil
}

// Expected returns the text that f should have for cell, in f's own style. An
// error says, in people's words, why the figure must be held instead.
func Expected(f figure.Figure, cell float64, r Reading, h figure.Habit) (string, error) {
	if Agrees(f, cell, r) {
		return f.Text, nil
	}
	amount, err := Amount(f, cell, r)
	if err != nil {
		return "", err
	}
	if f.Stored {
		return storedText(f, amount), nil
	}
	return f.Rewrite(amount, h)
}

// Reverses reports whether a cell would give f the other sign than it has.
func (r Reading) Reverses(f figure.Figure, cell float64) bool { return r.signed(cell)*f.Float() < 0 }

func (r Reading) signed(cell float64) float64 {
	if r.Sign == Flipped || r.Sign == Magnitude && r.Negative {
		return -cell
	}
	return cell
}

func (r Reading) amount(cell float64) decimal.Decimal {
	return figure.FromFloat(r.signed(cell)).Shift(power(r.Shift))
}

func (r Reading) hedge(f figure.Figure) figure.Hedge {
	if r.Rounded {
		return figure.Exact
	}
	return f.Hedge
}

// nearly is how far, in steps of its rounding, a value may fall short of a figure that it "nearly" is.
const nearly = 0.7

// window bounds the amounts that agree with f, in steps of its rounding from
// its own amount. A hedge speaks of size: "over -5%" is -5.3.
func (r Reading) window(f figure.Figure) (below, above float64) {
	switch r.hedge(f) {
	case figure.Over, figure.AtLeast:
		below, above = 0, 1
	case figure.Under, figure.AtMost:
		below, above = -1, 0
	case figure.Nearly:
		below, above = -nearly, 0
	default:
		return -0.5, 0.5
	}
	if f.Float() < 0 {
		return -above, -below
	}
	return below, above
}

// round rounds amount as f is rounded, and reports whether f's hedge is true
// of the result.
func (r Reading) round(f figure.Figure, amount decimal.Decimal) (rounded decimal.Decimal, holds bool) {
	places := power(-r.Place(f))
	switch r.hedge(f) {
	case figure.Over:
		rounded = amount.RoundDown(places)
		return rounded, !rounded.Equal(amount) && !rounded.IsZero()
	case figure.AtLeast:
		rounded = amount.RoundDown(places)
		return rounded, !rounded.IsZero()
	case figure.Under:
		rounded = amount.RoundUp(places)
		return rounded, !rounded.Equal(amount)
	case figure.AtMost:
		return amount.RoundUp(places), true
	case figure.Nearly:
		rounded = amount.RoundUp(places)
		short := rounded.Sub(amount).Abs().Shift(places).InexactFloat64()
		return rounded, 0 < short && short <= nearly
	default:
		return amount.Round(places), true
	}
}

// power bounds an exponent, which may come from a stored or imported link, to
// the range of a float64.
func power(n int) int32 {
	return int32(min(max(n, -400), 400)) //nolint:gosec // bounded here
}
