package model

import (
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// Digits writes v × 10^shift as Excel would show it: to the given decimals,
// with halves rounded away from zero, commas between thousands and a leading
// hyphen if it is negative.
//
// It does not use package figure, so that tests can hold that package to it.
func Digits(v float64, shift, decimals int) string {
	exact := decimal.RequireFromString(strconv.FormatFloat(v, 'e', 14, 64))
	text := exact.Shift(int32(shift)).StringFixed(int32(decimals))
	first := len(text) - len(strings.TrimPrefix(text, "-"))
	point := len(text)
	if decimals > 0 {
		point -= decimals + 1
	}
	for i := point - 3; i > first; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Bracketed turns a leading hyphen into brackets, as accounts show a negative.
func Bracketed(figure string) string {
	if size, negative := strings.CutPrefix(figure, "-"); negative {
		return "(" + size + ")"
	}
	return figure
}
