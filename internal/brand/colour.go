package brand

import (
	"math"
	"strconv"
	"strings"
)

// Colour is six upper-case hex digits, with no #.
type Colour string

// White and Black are themselves.
const (
	White Colour = "FFFFFF"
	Black Colour = "000000"
)

// ParseColour reads six hex digits, or # and three or six.
func ParseColour(text string) (Colour, bool) {
	digits, marked := strings.CutPrefix(strings.ToUpper(strings.TrimSpace(text)), "#")
	if marked && len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if _, err := strconv.ParseUint(digits, 16, 32); err != nil || len(digits) != 6 {
		return "", false
	}
	return Colour(digits), true
}

// Mix returns c moved towards another colour by a share from 0 to 1.
func (c Colour) Mix(other Colour, share float64) Colour {
	return c.RGB().Mix(other.RGB(), share).Colour()
}

// Contrast is the ratio that WCAG defines, from 1 to 21.
func Contrast(a, b Colour) float64 { return a.RGB().Contrast(b.RGB()) }

// Readable darkens c, if need be, until small text in it can be read on white or on a pale tint.
func (c Colour) Readable() Colour { return c.darkened(5.3) }

func (c Colour) darkened(contrast float64) Colour {
	shade := c
	for step := 1; Contrast(shade, White) < contrast; step++ {
		shade = c.Mix(Black, float64(step)/50)
	}
	return shade
}

func distance(a, b Colour) float64 {
	x, y := a.RGB(), b.RGB()
	return 255 * math.Hypot(math.Hypot(x[0]-y[0], x[1]-y[1]), x[2]-y[2])
}

// chroma is 0 for a grey and 255 for a pure hue.
func (c Colour) chroma() float64 {
	v := c.RGB()
	return math.Round(255 * (max(v[0], v[1], v[2]) - min(v[0], v[1], v[2])))
}

// fromOKLCH uses the matrices that CSS Color 4 gives.
func fromOKLCH(lightness, chroma, hue float64) Colour {
	sin, cos := math.Sincos(hue * math.Pi / 180)
	a, b := chroma*cos, chroma*sin
	cube := func(v float64) float64 { return v * v * v }
	l := cube(lightness + 0.3963377774*a + 0.2158037573*b)
	m := cube(lightness - 0.1055613458*a - 0.0638541728*b)
	s := cube(lightness - 0.0894841775*a - 1.2914855480*b)
	return FromLinear([3]float64{
		4.0767416621*l - 3.3077115913*m + 0.2309699292*s,
		-1.2684380046*l + 2.6097574011*m - 0.3413193965*s,
		-0.0041960863*l - 0.7034186147*m + 1.7076147010*s,
	}).Colour()
}
