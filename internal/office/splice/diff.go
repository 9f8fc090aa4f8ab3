package splice

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/office/xmltree"
)

// A change is part of a replacement: as little as need be rewritten, so that
// the characters around it keep their runs and so their formatting.
type change struct {
	xmltree.Change
	// host is the offset of a byte whose run takes the new text.
	host int
}

// diff returns the changes that turn old, which lies at offset at, into text.
//
// What the two have in common at either end is left alone. If digits differ,
// what leads them, they themselves and what trails them are changed separately:
// when a bold "$" and a plain "5" become "($6)", the 6 is plain.
func diff(at int, old, text string) []change {
	prefix, suffix := common(old, text)
	// A digit next to the difference is kept in view, so that new digits join it.
	if r, size := utf8.DecodeLastRuneInString(old[:prefix]); unicode.IsDigit(r) {
		prefix -= size
	}
	if r, size := utf8.DecodeRuneInString(old[len(old)-suffix:]); unicode.IsDigit(r) {
		suffix -= size
	}
	was, wasNumber := splitNumber(old[prefix : len(old)-suffix])
	now, isNumber := splitNumber(text[prefix : len(text)-suffix])
	if !wasNumber || !isNumber {
		return appendChange(nil, at, old, text, max(0, at-1))
	}
	lead := at + prefix
	digits := lead + len(was[0])
	trail := digits + len(was[1])
	changes := appendChange(nil, lead, was[0], now[0], digits)
	changes = appendChange(changes, digits, was[1], now[1], digits)
	return appendChange(changes, trail, was[2], now[2], trail-1)
}

// appendChange appends the one change, if any, that turns old into text.
// The host is one of old's bytes, or neighbour if it has none.
func appendChange(changes []change, at int, old, text string, neighbour int) []change {
	if old == text {
		return changes
	}
	prefix, suffix := common(old, text)
	c := change{Change: xmltree.Change{Start: at + prefix, End: at + len(old) - suffix, Text: text[prefix : len(text)-suffix]}}
	switch {
	case old == "":
		c.host = neighbour
	case c.Start == c.End && prefix > 0:
		c.host = c.Start - 1
	default:
		c.host = c.Start
	}
	return append(changes, c)
}

// common returns the lengths of the whole characters that a and b start with,
// and of those that the rest of them end with.
func common(a, b string) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix > 0 && !isBoundary(a, prefix) {
		prefix--
	}
	for suffix < shorter-prefix && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	for suffix > 0 && !isBoundary(a, len(a)-suffix) {
		suffix--
	}
	return prefix, suffix
}

func isBoundary(text string, at int) bool { return at == len(text) || utf8.RuneStart(text[at]) }

// splitNumber cuts text before its first digit and after its last.
func splitNumber(text string) (parts [3]string, ok bool) {
	first := strings.IndexFunc(text, unicode.IsDigit)
	if first < 0 {
		return parts, false
	}
	end := len(strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }))
	return [3]string{text[:first], text[first:end], text[end:]}, true
}
