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
	before, _ := utf8.DecodeLastRuneInString(old[:prefix])
	after, _ := utf8.DecodeRuneInString(old[len(old)-suffix:])
	begun, goesOn := unicode.IsDigit(before), unicode.IsDigit(after)
	was, wasNumber := splitNumber(old[prefix:len(old)-suffix], begun, goesOn)
	now, isNumber := splitNumber(text[prefix:len(text)-suffix], begun, goesOn)
	if !wasNumber || !isNumber {
		return appendChange(nil, at, old, text, max(0, at-1))
	}
	lead := at + prefix
	digits := lead + len(was.lead)
	trail := digits + len(was.digits)
	nearestDigit := digits
	if begun {
		nearestDigit--
	}
	changes := appendChange(nil, lead, was.lead, now.lead, nearestDigit)
	changes = appendChange(changes, digits, was.digits, now.digits, nearestDigit)
	return appendChange(changes, trail, was.trail, now.trail, trail-1)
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

// A number is text cut before its first digit and after its last.
type number struct{ lead, digits, trail string }

// splitNumber cuts text, whose digits may have begun before it or may go on
// after it. It returns false if there are no digits in it or beside it.
func splitNumber(text string, begun, goesOn bool) (n number, ok bool) {
	notDigit := func(r rune) bool { return !unicode.IsDigit(r) }
	if !begun {
		rest := strings.TrimLeftFunc(text, notDigit)
		n.lead, text = text[:len(text)-len(rest)], rest
	}
	if n.digits = text; !goesOn {
		n.digits = strings.TrimRightFunc(text, notDigit)
		n.trail = text[len(n.digits):]
	}
	return n, n.digits != "" || begun || goesOn
}
