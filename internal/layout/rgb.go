package layout

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// rgb is an sRGB colour, with channels from 0 to 1.
type rgb [3]float64

// Contrast returns the WCAG contrast ratio of two colours such as "1F3864" or
// "#1F3864": from 1 for the same colour to 21. It is 0 if either is no colour.
func Contrast(a, b string) float64 {
	first, ok := parseHex(a)
	second, also := parseHex(b)
	if !ok || !also {
		return 0
	}
	return first.contrast(second)
}

func parseHex(hex string) (rgb, bool) {
	hex = strings.TrimPrefix(hex, "#")
	n, err := strconv.ParseUint(hex, 16, 24)
	return rgb{float64(n>>16) / 255, float64(n>>8&0xff) / 255, float64(n&0xff) / 255}, err == nil && len(hex) == 6
}

func (c rgb) String() string {
	return fmt.Sprintf("#%02X%02X%02X", int(c[0]*255+0.5), int(c[1]*255+0.5), int(c[2]*255+0.5))
}

func (c rgb) contrast(other rgb) float64 {
	a, b := c.luminance()+0.05, other.luminance()+0.05
	return max(a, b) / min(a, b)
}

func (c rgb) luminance() float64 {
	return 0.2126*toLinear(c[0]) + 0.7152*toLinear(c[1]) + 0.0722*toLinear(c[2])
}

func toLinear(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}
