package figure

import "strings"

// suffix is what follows a number's digits and belongs to the figure.
type suffix struct {
	text     string
	scale    int
	unit     Unit
	currency string
}

// readSuffix reads a unit, or a scale and a currency, at the start of s. money
// says that a currency came before the digits.
func readSuffix(s string, n *number, money bool, habitMark rune) suffix {
	body := cutGap(s)
	attached := len(body) == len(s)
	if !money {
		if unit, rest := cutUnit(body, attached || n.decimals > 0); unit != None {
			return suffix{text: s[:len(s)-len(rest)], unit: unit}
		}
	}
	var found suffix
	if scale, rest := cutScale(body, n, money, attached); scale != 0 {
		found = suffix{text: s[:len(s)-len(rest)], scale: scale}
		body = cutGap(rest)
	}
	if money {
		return found
	}
	currency, rest := cutCurrencyAfter(body)
	if currency == "" || opensFigure(rest, habitMark) {
		return found
	}
	return suffix{text: s[:len(s)-len(rest)], scale: found.scale, unit: Money, currency: currency}
}

// cutGap takes off the space or hyphen of "5 million" or "a $5-million loan".
func cutGap(s string) string {
	if r, rest := first(s); isHyphen(r) {
		if word, _ := firstWord(rest); len(word) > 2 {
			return rest
		}
	}
	return trimLeft(s)
}

// opensFigure reports whether a currency followed by rest is the next figure's,
// as in "in 2019 EUR 5 million". Where decimals take a comma, currencies mostly follow.
func opensFigure(rest string, habitMark rune) bool {
	if habitMark == '.' && startsWithDigit(trimLeft(rest)) {
		return true
	}
	r, after := first(rest)
	return startsWithDigit(rest) || (r == '(' || r == '.' || isMinus(r)) && startsWithDigit(after)
}

// cutUnit takes a unit off the start of s. An x is a multiple only if mayMultiply.
func cutUnit(s string, mayMultiply bool) (Unit, string) {
	if r, rest := first(s); r == '%' || r == '％' {
		return percentOrPoints(rest)
	} else if r == '×' && mayMultiply && !startsWithDigit(trimLeft(rest)) {
		return Multiple, rest
	}
	if rest, ok := strings.CutPrefix(s, "p.p."); ok {
		return Points, rest
	}
	word, rest := firstWord(s)
	if startsWithDigit(rest) {
		return None, s
	}
	switch strings.ToLower(word) {
	case "percent", "pct":
		return percentOrPoints(rest)
	case "per":
		if second, after := firstWord(cutGap(rest)); strings.EqualFold(second, "cent") {
			return percentOrPoints(after)
		}
	case "percentage":
		if after, ok := cutPoints(rest); ok {
			return Points, after
		}
	case "pp", "ppt", "ppts", "pps", "pts":
		return Points, rest
	case "bp", "bps":
		return BasisPoints, rest
	case "basis":
		if after, ok := cutPoints(rest); ok {
			return BasisPoints, after
		}
	case "x":
		if mayMultiply {
			return Multiple, rest
		}
	}
	return None, s
}

func percentOrPoints(rest string) (Unit, string) {
	if after, ok := cutPoints(rest); ok {
		return Points, after
	}
	return Percent, rest
}

func cutPoints(s string) (string, bool) {
	word, rest := firstWord(cutGap(s))
	switch strings.ToLower(word) {
	case "point", "points", "pt", "pts":
		return rest, true
	}
	return s, false
}

// cutScale takes a scale word off the start of s, and returns its power of ten.
// Single letters have other meanings (metres, tonnes, seat 5B), so they need more.
func cutScale(s string, n *number, money, attached bool) (int, string) {
	word, rest := firstWord(s)
	if len(word) == 4 && currencyOfCode(word[1:]) != "" { // MEUR, kCHF
		word, rest = s[:1], s[1:]
	}
	if r, _ := first(rest); r == '²' || r == '³' || startsWithDigit(rest) {
		return 0, s
	}
	if currency, _ := cutCurrencyAfter(trimLeft(rest)); currency != "" {
		money = true
	}
	if r, _ := first(rest); len(word) == 1 && !attached && (r == '&' || isHyphen(r)) {
		return 0, s // "$5 M&A", "$5 T-shirt"
	}
	scale, plain := 0, true
	switch strings.ToLower(word) {
	case "thousand", "tsd":
		scale = 3
	case "lakh", "lakhs", "lac", "lacs":
		scale = 5
	case "million", "millions", "mn", "mln", "mio", "millionen":
		scale = 6
	case "crore", "crores":
		scale = 7
	case "billion", "billions", "bn", "bln", "mrd", "milliard", "milliards", "milliarden":
		scale = 9
	case "trillion", "trillions", "tn", "trn":
		scale = 12
	case "k":
		scale, plain = 3, attached
	case "m":
		scale, plain = 6, attached || word == "M"
	case "mm", "mil":
		scale, plain = 6, word == "MM"
	case "cr":
		scale, plain = 7, false
		if word == "CR" { // a credit balance
			return 0, s
		}
	case "b":
		scale, plain = 9, attached && word == "B" && n.decimals > 0
	case "t":
		scale, plain = 12, false
	}
	if scale == 0 || !plain && !money {
		return 0, s
	}
	// German shortens with a full stop, which is the figure's only if a currency follows.
	if after, ok := strings.CutPrefix(rest, "."); ok && len(word) == 3 {
		if currency, beyond := cutCurrencyAfter(trimLeft(after)); currency != "" && !opensFigure(beyond, '.') {
			rest = after
		}
	}
	return scale, rest
}

// isMeasure knows the units that are written against a number without making it a code.
func isMeasure(word string) bool {
	switch strings.ToLower(word) {
	case "kg", "mg", "km", "cm", "mm", "ha", "ml", "kt", "mt", "lb", "lbs", "oz", "ft", "sqm", "sqft", "mph",
		"kw", "mw", "gw", "kwh", "mwh", "gwh", "twh", "kb", "mb", "gb", "tb", "ms", "hrs", "min", "mins",
		"pt", "ppm", "fte", "bbl", "boe", "days", "years", "yrs":
		return true
	}
	return word == "p" || word == "c" || word == "t" || word == "g" || word == "m"
}
