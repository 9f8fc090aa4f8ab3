package model

import (
	"testing"

	"github.com/tieout/tieout/internal/office/compose"
)

func TestFormulas(t *testing.T) {
	here, there := NewSheet("Here"), NewSheet("Year's end")
	a, b := here.Set(0, 0, Typed(6), compose.Cell{}), here.Set(1, 0, Typed(2), compose.Cell{})
	c := there.Set(2, 27, Typed(4), compose.Cell{})
	for _, tt := range []struct {
		number  Number
		formula string
		value   float64
	}{
		{Typed(1.5), "", 1.5},
		{Sum(a, b), "SUM(A1:A2)", 8},
		{a.Plus(b).Minus(Typed(1)), "A1+A2-1", 7},
		{a.Minus(b.Plus(b)), "A1-(A2+A2)", 2},
		{a.Plus(b).Over(c), "(A1+A2)/'Year''s end'!AB3", 2},
		{a.Over(b.Times(b)), "A1/(A2*A2)", 1.5},
	} {
		here.Set(5, 1, tt.number, compose.Cell{})
		if got := here.Rows[5][1].(compose.Cell); got.Formula != tt.formula || got.Value != tt.value {
			t.Errorf("got %q = %v, want %q = %v", got.Formula, got.Value, tt.formula, tt.value)
		}
	}
}

func TestDigits(t *testing.T) {
	for _, tt := range []struct {
		value           float64
		shift, decimals int
		want            string
	}{
		{0, 0, 0, "0"},
		{999.5, 0, 0, "1,000"},
		{-123456, 0, 0, "(123,456)"},
		{1234567.891, 0, 2, "1,234,567.89"},
		{34450, -3, 1, "34.5"},
		{1.005, 0, 2, "1.01"}, // a little under 1.005 in binary
		{-0.0625, 2, 1, "(6.3)"},
	} {
		if got := Bracketed(Digits(tt.value, tt.shift, tt.decimals)); got != tt.want {
			t.Errorf("Digits(%v, %d, %d) = %s, want %s", tt.value, tt.shift, tt.decimals, got, tt.want)
		}
	}
}
