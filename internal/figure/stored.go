package figure

import (
	"math"
	"strings"

	"github.com/shopspring/decimal"
)

// Stored returns the figure for a number that a chart or a cell stores. Its
// text is digits with a point, and perhaps a minus and a percent sign.
func Stored(text string) (Figure, bool) {
	digits, percent := strings.CutSuffix(text, "%")
	value, err := decimal.NewFromString(digits)
	if err != nil {
		return Figure{}, false
	}
	f := Figure{End: len(text), Text: text, Value: value, Decimals: max(0, -int(value.Exponent())), Stored: true}
	if percent {
		f.Unit = Percent
	}
	return f, true
}

// SameButForNoise reports whether two numbers differ only as binary arithmetic
// makes them. A subtraction leaves far more noise than the last digit: 100.1
// less 100 is 0.0999999999999943. In a large number a penny still counts.
func SameButForNoise(a, b float64) bool {
	size := max(math.Abs(a), math.Abs(b))
	if a == 0 || b == 0 {
		return size < 1e-11
	}
	return math.Abs(a-b) <= max(2e-14*size, min(1e-9*size, 1e-7))
}

// WithoutNoise returns the shortest decimal that is v but for noise.
func WithoutNoise(v float64) decimal.Decimal {
	exact := FromFloat(v)
	if SameButForNoise(v, 0) {
		return decimal.Zero
	}
	// Noise shows as a long run of nines or zeros. A mere last digit or two is the number's own.
	const shortestRun = 4
	for places := range max(0, -exact.Exponent()-shortestRun) {
		if short := exact.Round(places); SameButForNoise(short.InexactFloat64(), v) && math.Abs(short.InexactFloat64()-v) < math.Pow10(-int(places)-shortestRun-2) {
			return short
		}
	}
	return exact
}
