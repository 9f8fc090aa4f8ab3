package flow

import (
	"math"
	"strconv"
	"strings"
)

// Number reads an attribute that is a whole number, held between low and high.
// Anything else reads as low.
func Number(value string, low, high int) int {
	if value == "" {
		return low
	}
	n, err := strconv.Atoi(strings.TrimSpace(value))
	if err != nil {
		return low
	}
	return min(max(n, low), high)
}

// True reads an attribute that is false unless stated.
func True(value string) bool { return value == "1" || value == "true" || value == "on" }

// False reports whether an attribute that is true unless stated says otherwise.
func False(value string) bool { return value == "0" || value == "false" || value == "off" }

// Points reads a length. A bare number counts in units of which perPoint make a
// point; Strict files may name a unit instead. Anything else reads as 0.
func Points(value string, perPoint float64) float64 {
	if value == "" {
		return 0
	}
	digits := strings.TrimRight(value, "cimnpt")
	scale := 1 / perPoint
	switch value[len(digits):] {
	case "pt":
		scale = 1
	case "pc", "pi":
		scale = 12
	case "in":
		scale = 72
	case "cm":
		scale = 72 / 2.54
	case "mm":
		scale = 72 / 25.4
	}
	const longest = 1e6 // far beyond any page
	length, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsNaN(length) || math.Abs(length*scale) > longest {
		return 0
	}
	return length * scale
}

// Indent rounds a length in points to a cell's indent.
func Indent(points float64) int { return max(0, int(math.Round(points))) }
