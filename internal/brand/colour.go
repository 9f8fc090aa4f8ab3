package brand

import (
	"fmt"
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

// channels are red, green and blue, from 0 to 255.
type channels [3]float64

func (c Colour) channels() channels {
	n, _ := strconv.ParseUint(string(c), 16, 32) // what is no colour is black
	return channels{float64(n >> 16 & 0xFF), float64(n >> 8 & 0xFF), float64(n & 0xFF)}
}

func (c channels) colour() Colour {
	level := func(v float64) int { return int(math.Round(min(max(v, 0), 255))) }
	return Colour(fmt.Sprintf("%02X%02X%02X", level(c[0]), level(c[1]), level(c[2])))
}

// Mix returns c moved towards another colour by a share from 0 to 1.
func (c Colour) Mix(other Colour, share float64) Colour {
	mixed, to := c.channels(), other.channels()
	for i := range mixed {
		mixed[i] += (to[i] - mixed[i]) * share
	}
	return mixed.colour()
}

func (c Colour) luminance() (sum float64) {
	for i, v := range c.channels() {
		if v /= 255; v <= 0.04045 {
			v /= 12.92
		} else {
			v = math.Pow((v+0.055)/1.055, 2.4)
		}
		sum += v * [...]float64{0.2126, 0.7152, 0.0722}[i]
	}
	return sum
}

// Contrast is the ratio that WCAG defines, from 1 to 21.
func Contrast(a, b Colour) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x, y) / min(x, y)
}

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
	x, y := a.channels(), b.channels()
	return math.Hypot(math.Hypot(x[0]-y[0], x[1]-y[1]), x[2]-y[2])
}

// chroma is 0 for a grey and 255 for a pure hue.
func (c Colour) chroma() float64 {
	v := c.channels()
	return max(v[0], v[1], v[2]) - min(v[0], v[1], v[2])
}

func fromHSL(hue, saturation, lightness float64) Colour {
	level := func(n float64) float64 {
		k := math.Mod(n+hue/30, 12)
		return 255 * (lightness - saturation*min(lightness, 1-lightness)*max(-1, min(k-3, 9-k, 1)))
	}
	return channels{level(0), level(8), level(4)}.colour()
}

// fromOKLCH uses the matrices that CSS Color 4 gives.
func fromOKLCH(lightness, chroma, hue float64) Colour {
	sin, cos := math.Sincos(hue * math.Pi / 180)
	a, b := chroma*cos, chroma*sin
	cube := func(v float64) float64 { return v * v * v }
	l := cube(lightness + 0.3963377774*a + 0.2158037573*b)
	m := cube(lightness - 0.1055613458*a - 0.0638541728*b)
	s := cube(lightness - 0.0894841775*a - 1.2914855480*b)
	linear := channels{
		4.0767416621*l - 3.3077115913*m + 0.2309699292*s,
		-1.2684380046*l + 2.6097574011*m - 0.3413193965*s,
		-0.0041960863*l - 0.7034186147*m + 1.7076147010*s,
	}
	for i, v := range linear {
		if linear[i] = 255 * 12.92 * v; v > 0.0031308 {
			linear[i] = 255 * (1.055*math.Pow(v, 1/2.4) - 0.055)
		}
	}
	return linear.colour()
}
