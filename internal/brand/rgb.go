package brand

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// RGB is a colour to calculate with: red, green and blue in sRGB, each from 0 to 1.
type RGB [3]float64

// RGB returns the colour's channels. What is no colour is black.
func (c Colour) RGB() RGB {
	n, _ := strconv.ParseUint(string(c), 16, 32)
	return RGB{float64(n>>16&0xFF) / 255, float64(n>>8&0xFF) / 255, float64(n&0xFF) / 255}
}

// Colour returns the nearest one.
func (c RGB) Colour() Colour {
	const noise = 1e-9 // so that an exact half always rounds up
	level := func(v float64) int { return int(math.Round(255*clamp(v) + noise)) }
	return Colour(fmt.Sprintf("%02X%02X%02X", level(c[0]), level(c[1]), level(c[2])))
}

// Mix returns c moved towards another colour by a share from 0 to 1.
func (c RGB) Mix(other RGB, share float64) RGB {
	for i := range c {
		c[i] += (other[i] - c[i]) * share
	}
	return c
}

// Luminance is 0 for black and 1 for white, as WCAG defines it.
func (c RGB) Luminance() float64 {
	light := c.Linear()
	return 0.2126*light[0] + 0.7152*light[1] + 0.0722*light[2]
}

// Contrast is the ratio that WCAG defines, from 1 to 21.
func (c RGB) Contrast(other RGB) float64 {
	x, y := c.Luminance()+0.05, other.Luminance()+0.05
	return max(x, y) / min(x, y)
}

// Linear returns the amount of light in each channel.
func (c RGB) Linear() (light [3]float64) {
	for i, v := range c {
		if light[i] = v / 12.92; v > 0.04045 {
			light[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return light
}

// FromLinear is the reverse of [RGB.Linear].
func FromLinear(light [3]float64) (c RGB) {
	for i, v := range light {
		if c[i] = 12.92 * clamp(v); v > 0.0031308 {
			c[i] = 1.055*math.Pow(clamp(v), 1/2.4) - 0.055
		}
	}
	return c
}

// HSL returns the hue in degrees, and the saturation and lightness from 0 to 1.
func (c RGB) HSL() (hue, saturation, lightness float64) {
	high, low := max(c[0], c[1], c[2]), min(c[0], c[1], c[2])
	if lightness = (high + low) / 2; high-low < 1e-9 {
		return 0, 0, lightness
	}
	i := slices.Index(c[:], high)
	hue = 120*float64(i) + 60*(c[(i+1)%3]-c[(i+2)%3])/(high-low)
	return math.Mod(hue+360, 360), (high - low) / (1 - math.Abs(2*lightness-1)), lightness
}

// FromHSL is the reverse of [RGB.HSL].
func FromHSL(hue, saturation, lightness float64) (c RGB) {
	lightness = clamp(lightness)
	reach := clamp(saturation) * min(lightness, 1-lightness)
	for i, offset := range [...]float64{0, 8, 4} {
		k := math.Mod(math.Mod(offset+hue/30, 12)+12, 12)
		c[i] = lightness - reach*max(-1, min(k-3, 9-k, 1))
	}
	return c
}

func clamp(v float64) float64 { return min(max(v, 0), 1) }
