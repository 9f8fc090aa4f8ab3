// Package figure reads numbers as people write them, and writes other numbers
// in the same style.
//
// [DetectHabit] learns how a document writes its numbers. [Find] then lists the
// figures of one paragraph, passing over years, dates, references and codes,
// and [Figure.Rewrite] gives the text that a figure would have for another
// amount. Amounts are exact decimals; [FromFloat] makes one from a cell.
//
// Every offset counts bytes of UTF-8 text.
package figure

import (
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// Unit is what a figure counts, as far as its own text says.
type Unit string

// The units. Their values are stored, so they never change.
const (
	None        Unit = ""
	Money       Unit = "money"
	Percent     Unit = "percent"
	Points      Unit = "points" // percentage points
	BasisPoints Unit = "basis_points"
	Multiple    Unit = "multiple"
)

// IsProportion reports whether u measures a part of a whole, or a difference of two such parts.
func (u Unit) IsProportion() bool { return u == Percent || u == Points || u == BasisPoints }

// Hedge is how the words round a figure loosen it.
type Hedge string

// The hedges. Their values are stored, so they never change.
const (
	Exact   Hedge = ""
	About   Hedge = "about"    // roughly, around, ~
	Over    Hedge = "over"     // more than, above, >
	Under   Hedge = "under"    // less than, below, <
	Nearly  Hedge = "nearly"   // almost, just under
	AtLeast Hedge = "at_least" // no less than, 500+
	AtMost  Hedge = "at_most"  // no more than, up to
)

// Figure is one number in a text.
type Figure struct {
	// Start and End take in its sign, currency, scale word and unit, and the
	// brackets that make it negative.
	Start, End int
	Text       string
	// Value is signed and as written: 1.2 for $1.2m.
	Value    decimal.Decimal
	Decimals int
	// Scale is the power of ten of its suffix: 6 for $1.2m. In a range, Scale,
	// Unit and Currency may come from the other end: "$3 to $4 million".
	Scale int
	Unit  Unit
	// Currency is an ISO 4217 code where the text tells which (€, US$, CHF), and
	// else the sign itself ($, ¥, kr). Compare two with [SameCurrency].
	Currency string
	// Nil marks a dash or "nil", whose Value is zero.
	Nil bool
	// YearLike marks a table cell that holds only a number such as 2019.
	YearLike bool
	Hedge    Hedge
	// Bracketed marks a figure alone in brackets in prose, "(44%)". The brackets
	// are taken as a parenthesis: they are outside Text, and Value is positive.
	Bracketed bool
	// Stored marks a number that a chart or a cell stores, and that nobody reads as typed.
	Stored bool

	style style
}

// Amount is Value times ten to the power of Scale.
func (f Figure) Amount() decimal.Decimal {
	return f.Value.Shift(int32(f.Scale)) //nolint:gosec // a scale is at most 12
}

// Float is the float64 nearest to Amount.
func (f Figure) Float() float64 {
	// Within these limits both operands are exact, so the one operation rounds correctly.
	exponent := int(f.Value.Exponent()) + f.Scale
	if f.Value.NumDigits() > 15 || exponent < -22 || exponent > 22 {
		return f.Amount().InexactFloat64()
	}
	digits := float64(f.Value.CoefficientInt64())
	if exponent < 0 {
		return digits / math.Pow10(-exponent)
	}
	return digits * math.Pow10(exponent)
}

// style is what a figure's text shows beyond its value.
type style struct {
	// lead and tail are the text before and after the digits, less the sign.
	lead, tail string
	sign       sign
	layout
	// alone says that the figure fills a cell, a line of one, or the space
	// between tabs. There, brackets mean a negative.
	alone bool
	// cell says that it is all of a cell's text, so a dash can take its place.
	cell bool
	// joined says that it touches text after which a minus would read as a
	// hyphen, as the 4 does in "3-4%".
	joined bool
	// model is what [Figure.Like] learnt, or nil.
	model *style
}

// sign is how a figure is marked as positive or negative.
type sign struct {
	// open and close include the spaces between them and the figure.
	open, close string
	// inside puts open after the currency: $(5) and not ($5).
	inside bool
	// early puts close before the tail: (5)% and not (5%).
	early bool
}

func (s sign) plus() bool     { return strings.HasPrefix(s.open, "+") }
func (s sign) brackets() bool { return strings.HasPrefix(s.open, "(") }
func (s sign) negative() bool { return (s.open != "" || s.close != "") && !s.plus() }

// FromFloat returns v to the 15 significant digits that Excel keeps, so that
// binary noise never decides a rounding. NaN and the infinities give zero:
// a caller that can meet them must test for them first.
func FromFloat(v float64) decimal.Decimal {
	if v == 0 || math.IsNaN(v) || math.IsInf(v, 0) {
		return decimal.Zero
	}
	var buf [32]byte
	text := strconv.AppendFloat(buf[:0], math.Abs(v), 'e', 14, 64) // d.dddddddddddddde±dd
	digits := int64(text[0] - '0')
	for _, c := range text[2:16] {
		digits = digits*10 + int64(c-'0')
	}
	var exponent int32
	for _, c := range text[18:] {
		exponent = exponent*10 + int32(c-'0')
	}
	if text[17] == '-' {
		exponent = -exponent
	}
	exponent -= 14
	for digits%10 == 0 {
		digits /= 10
		exponent++
	}
	if v < 0 {
		digits = -digits
	}
	return decimal.New(digits, exponent)
}
