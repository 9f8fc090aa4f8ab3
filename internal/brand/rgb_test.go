package brand

import (
	"math"
	"testing"
)

func TestContrastIsWCAGs(t *testing.T) {
	for colour, want := range map[Colour]float64{Black: 21, "767676": 4.54, "FF0000": 4, White: 1} {
		if got := Contrast(White, colour); math.Abs(got-want) > 0.01 {
			t.Errorf("%s on white is %v, want %v", colour, got, want)
		}
	}
}

func TestConversionsGiveTheColourBack(t *testing.T) {
	for _, c := range []Colour{White, Black, "010203", "808080", "1F5C99", "FFC000", "C0208A"} {
		if hsl, linear := FromHSL(c.RGB().HSL()).Colour(), FromLinear(c.RGB().Linear()).Colour(); hsl != c || linear != c {
			t.Errorf("%s comes back as %s from HSL and %s from linear light", c, hsl, linear)
		}
	}
}
