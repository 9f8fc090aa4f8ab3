package passage

import (
	"iter"
	"strconv"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/tieout/tieout/internal/figure"
)

// number is a run of digits with the points and commas inside it. Unlike a
// figure it has no meaning, and may be in code: it is for indexing and for blanking.
type number struct{ start, end int }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func digitsAt(text string, at int) int {
	end := at
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return end - at
}

// numbers yields the numbers of a text.
func numbers(text string) iter.Seq[number] {
	return func(yield func(number) bool) {
		for i := 0; i < len(text); i++ {
			if !isDigit(text[i]) {
				continue
			}
			start := i
			for i += digitsAt(text, i); i+1 < len(text) && (text[i] == ',' || text[i] == '.') && isDigit(text[i+1]); {
				i += 1 + digitsAt(text, i+1)
			}
			if !yield(number{start, i}) {
				return
			}
		}
	}
}

// isName reports whether a number is a year, or part of a word such as Q3.
func (n number) isName(text string) bool {
	var before, after byte
	if n.start > 0 {
		before = text[n.start-1]
	}
	if n.end < len(text) {
		after = text[n.end]
	}
	digits := text[n.start:n.end]
	isYear := len(digits) == 4 && digitsAt(digits, 0) == 4 && "1900" <= digits && digits <= "2100"
	isAmount := before == '$' || before >= 0x80 || after == '%' || isLetter(after)
	return isYear && !isAmount || isLetter(before) && len(digits) <= 2 && after != '%'
}

// significant returns a number's digits without the zeros at either end: "125" for 12.50 and for 1,250.
func significant(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' }) {
		text = strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, text)
	}
	return strings.Trim(text, "0")
}

// Exact writes a cell with all the digits that it stores, and with the currency
// or percent sign that it shows. What is not shown as a number stays as it is shown.
func Exact(stored, shown string) string {
	v, err := strconv.ParseFloat(stored, 64)
	f, isFigure := figure.Parse(shown, figure.Options{InTable: true})
	switch {
	case shown == "":
		return stored
	case err != nil || !isFigure || f.Nil && v == 0:
		return shown
	}
	amount := figure.FromFloat(v)
	const most = 30 // no cell that people quote is written out to more places
	if e := amount.Exponent(); e > most || e < -most {
		return shown
	}
	if f.Unit == figure.Percent && amount.Shift(2).Sub(f.Value).Abs().LessThanOrEqual(decimal.New(1, 0)) {
		amount = amount.Shift(2)
	}
	// A shown decimal is kept, because 12.0 says more than 12 does.
	digits := amount.Abs().StringFixed(max(int32(min(f.Decimals, most)), -amount.Exponent(), 0))
	if f.Unit == figure.Percent {
		digits += "%"
	} else if sign := strings.IndexFunc(shown, func(r rune) bool { return unicode.Is(unicode.Sc, r) }); sign >= 0 {
		digits = string([]rune(shown[sign:])[0]) + digits
	}
	if amount.IsNegative() {
		return "-" + digits
	}
	return digits
}
