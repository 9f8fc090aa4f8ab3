package figure

import (
	"strings"

	"github.com/shopspring/decimal"
)

// maxDigits is the most digits that a figure may have.
const maxDigits = 30

// layout is how a number's digits are set out.
type layout struct {
	// mark and group are the separators, or 0 where there is none.
	mark, group rune
	// whole counts the digits before the mark; it is 0 in ".5".
	whole int
	// indian marks groups of two before the last three: 1,23,456.
	indian bool
}

// number is a run of digits and separators, read one way.
type number struct {
	layout
	text     string
	decimals int
	// unusual marks a decimal comma where the habit is a point.
	unusual bool
}

// numberLength returns the length of the digits and separators that s starts
// with, whether or not they make a number.
func numberLength(s string, habitMark rune) int {
	n := countDigits(s)
	if 1 <= n && n <= 3 && s[0] != '0' {
		n += spacedGroupsLength(s[n:], habitMark)
	}
	for {
		r, rest := first(s[n:])
		digits := countDigits(rest)
		if digits == 0 || r != '.' && r != ',' && (!isApostrophe(r) || digits != 3) {
			return n
		}
		n = len(s) - len(rest) + digits
	}
}

// spacedGroupsLength measures the " 234 567" of 1 234 567. Two numbers side by
// side can look the same, but taking them for one only loses a link, where
// taking one for two could get half of it rewritten.
func spacedGroupsLength(s string, habitMark rune) int {
	n := 0
	for {
		r, rest := first(s[n:])
		if !isSpace(r) || countDigits(rest) != 3 {
			return n
		}
		if after, ok := strings.CutPrefix(rest[3:], ","); ok && habitMark == '.' && countDigits(after) == 3 {
			return n // "5 100,000-tonne ships"
		}
		n = len(s) - len(rest) + 3
	}
}

// readNumber reads text by the habit's decimal mark if it can, and else by the other.
func readNumber(text string, habitMark rune) (number, bool) {
	if n, ok := readNumberWith(text, habitMark); ok {
		return n, true
	}
	n, ok := readNumberWith(text, otherMark(habitMark))
	n.unusual = n.mark == ',' && n.group == 0
	return n, ok
}

func otherMark(mark rune) rune {
	if mark == ',' {
		return '.'
	}
	return ','
}

func readNumberWith(text string, mark rune) (number, bool) {
	n := number{text: text}
	whole := text
	if i := strings.IndexRune(text, mark); i >= 0 {
		whole, n.mark, n.decimals = text[:i], mark, len(text)-i-1
		if countDigits(text[i+1:]) != n.decimals {
			return number{}, false
		}
	}
	leading := countDigits(whole)
	n.whole = leading
	size, groups := leading, 0
	for rest := whole[leading:]; rest != ""; rest = rest[size:] {
		var separator rune
		separator, rest = first(rest)
		if groups > 0 {
			// The group before this one is not the last, so it shows the pattern.
			mixed := separator != n.group && (!isSpace(separator) || !isSpace(n.group))
			if mixed || size != 2 && size != 3 || groups > 1 && n.indian != (size == 2) {
				return number{}, false
			}
			n.indian = size == 2
		}
		n.group, size = separator, countDigits(rest)
		n.whole += size
		groups++
	}
	switch {
	case n.whole+n.decimals > maxDigits,
		n.whole > 1 && text[0] == '0', // a code, or the 000 of $'000
		groups > 0 && (size != 3 || leading == 0 || leading > 3),
		n.indian && (n.group != ',' || leading > 2):
		return number{}, false
	}
	return n, true
}

// value is the number without a sign.
func (n *number) value() decimal.Decimal {
	exponent := -int32(n.decimals) //nolint:gosec // at most maxDigits
	if n.whole+n.decimals > 18 {
		digits := strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, n.text)
		return decimal.RequireFromString(digits).Shift(exponent)
	}
	return decimal.New(n.digits(), exponent)
}

// digits is the number without its separators. It overflows past 18 digits.
func (n *number) digits() int64 {
	var v int64
	for i := range len(n.text) {
		if isDigit(n.text[i]) {
			v = v*10 + int64(n.text[i]-'0')
		}
	}
	return v
}

// integer reports whether the number is digits alone, and at most that many.
func (n *number) integer(most int) bool {
	return n.mark == 0 && n.group == 0 && n.whole <= most
}

func (n *number) yearLike() bool {
	return n.integer(4) && n.digits() >= 1900 && n.digits() <= 2100
}

// format sets out digits, such as "1234.50", in this layout.
func (l layout) format(digits string) string {
	whole, fraction, _ := strings.Cut(digits, ".")
	if l.whole == 0 && whole == "0" && fraction != "" {
		whole = ""
	}
	var b strings.Builder
	for i := range len(whole) {
		left := len(whole) - i
		starts := left%3 == 0
		if l.indian {
			starts = left >= 3 && left%2 == 1
		}
		if i > 0 && starts && l.group != 0 {
			b.WriteRune(l.group)
		}
		b.WriteByte(whole[i])
	}
	if fraction != "" {
		b.WriteRune(l.mark)
		b.WriteString(fraction)
	}
	return b.String()
}
