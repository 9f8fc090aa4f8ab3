package fact

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/sheet"
)

// token is a run of letters, a run of digits, or one sign, in lower case.
type token struct {
	text string
	// joined says that no space parts it from the token before.
	joined bool
	// bracketed says that it is in brackets, and opens that it comes first there or after a comma.
	bracketed, opens bool
}

func (t token) isNumber() bool {
	return t.text != "" && '0' <= t.text[0] && t.text[0] <= '9' && t.text != "000"
}

func appendTokens(tokens []token, lower string) []token {
	depth, joined, opens := 0, false, true
	for i := 0; i < len(lower); {
		r, size := utf8.DecodeRuneInString(lower[i:])
		end := i + size
		switch {
		case unicode.IsLetter(r):
			end = len(lower) - len(strings.TrimLeftFunc(lower[i:], unicode.IsLetter))
		case '0' <= r && r <= '9':
			end = len(lower) - len(strings.TrimLeft(lower[i:], "0123456789"))
		case r == '%' || r == '#' || r == '/' || unicode.Is(unicode.Sc, r):
		default:
			switch r {
			case '(', '[':
				depth, opens = depth+1, true
			case ')', ']':
				depth = max(0, depth-1)
			case ',', ':', ';', '|', '–', '—', '-':
				opens = true
			}
			joined = joined && r != ' ' && r != '('
			i = end
			continue
		}
		tokens = append(tokens, token{text: lower[i:end], joined: joined, bracketed: depth > 0, opens: opens})
		i, joined, opens = end, true, false
	}
	return tokens
}

// readUnit finds the unit, currency and scale that a heading states.
func (p *phrase) readUnit(text string) {
	var buffer [16]token
	tokens := appendTokens(buffer[:0], strings.ToLower(text))
	at := func(i int) token {
		if i < 0 || i >= len(tokens) {
			return token{}
		}
		return tokens[i]
	}
	units, others := 0, 0
	for i, t := range tokens {
		if t.text == "except" || t.text == "unless" {
			break
		}
		switch {
		case p.readUnitWord(at(i-2), at(i-1), t, at(i+1)):
			units++
		case !isUnitFiller(t.text):
			others++
		}
	}
	p.onlyUnit = units > 0 && others == 0
	switch {
	case p.Scale != 0 && isRatio(p.Unit): // "$m and %" heads both; each cell's format tells which
		p.Unit = figure.None
	case isRatio(p.Unit):
		p.Currency = ""
	}
	if p.Currency != "" {
		p.Unit = figure.Money
		if p.Scale == 0 && len(tokens) > 1 && tokens[len(tokens)-1].bracketed && !p.onlyUnit {
			p.traits |= unscaled // "Average price ($)" in a table in $m
		}
	}
	if p.Scale != 0 {
		p.traits &^= unscaled
	}
}

// readUnitWord notes what t states, and reports whether it is a word of units.
func (p *phrase) readUnitWord(second, before, t, after token) bool {
	if before.isNumber() && !t.opens && t.text != "000" && !isYearText(before.text) {
		return false // part of an amount: "5% notes", "over $1 million"
	}
	if before.text == "per" && t.text != "cent" || before.text == "/" {
		if t.text == "share" || t.text == "unit" || t.text == "head" || t.text == "employee" || t.text == "fte" {
			p.traits |= unscaled
		}
		return false
	}
	if currency, scale := moneyWord(t.text); currency != "" {
		if after.isNumber() && after.joined {
			return false
		}
		if t.text == "$" && t.joined {
			currency = dollarOf(before.text)
		}
		if p.Currency == "" || p.Currency == "$" {
			p.Currency = currency
		}
		p.Scale = cmp.Or(p.Scale, scale)
		return true
	}
	if scale := scaleWord(t.text); scale != 0 {
		afterMoney, _ := moneyWord(before.text)
		alone := t.opens && t.bracketed && (after.text == "" || !after.bracketed)
		switch {
		case t.text == "000" && before.isNumber() && !isYearText(before.text), second.text == "per":
			return false
		case len(t.text) == 1 && afterMoney == "" && (t.text != "k" || !alone):
			return false // (m) may be metres, and (b) a note
		case (t.text == "mm" || t.text == "mn") && afterMoney == "" && before.text != "in":
			return false
		}
		p.Scale = cmp.Or(p.Scale, scale)
		return true
	}
	return p.readMeasureWord(second, before, t, after)
}

func (p *phrase) readMeasureWord(second, before, t, after token) bool {
	switch t.text {
	case "%", "percent", "percentage", "percentages", "pct":
		p.Unit = cmp.Or(p.Unit, figure.Percent)
	case "cent":
		if before.text != "per" {
			return false
		}
		p.Unit = cmp.Or(p.Unit, figure.Percent)
	case "pp", "ppt", "ppts":
		if after.text == "e" { // PP&E
			return false
		}
		p.Unit = figure.Points
	case "point", "points", "pts":
		switch {
		case before.text == "basis":
			p.Unit = figure.BasisPoints
		case before.text == "%" || strings.HasPrefix(before.text, "percent") || second.text == "per" && before.text == "cent":
			p.Unit = figure.Points
		default:
			return false
		}
	case "bp", "bps":
		p.Unit = figure.BasisPoints
	case "x", "times":
		if !t.bracketed || !t.opens {
			return false
		}
		p.Unit = figure.Multiple
	case "whole":
		if currency, _ := moneyWord(after.text); currency == "" && after.text != "currency" && after.text != "units" && after.text != "numbers" {
			return false
		}
		p.traits |= unscaled
	case "number", "count", "#", "units", "tonnes", "tons", "kg", "hours":
		if t.text == "units" && (before.text == "in" || before.text == "currency" || before.text == "whole") && after.text == "" {
			p.traits |= unscaled
			return true
		}
		if !t.opens || after.isNumber() {
			return false
		}
		if p.traits |= counted; after.text != "of" {
			p.traits |= unscaled
		}
	case "headcount", "fte", "ftes":
		if after.text == "" || after.opens {
			p.traits |= counted | unscaled
		}
		return false
	case "days", "years", "months":
		if !t.bracketed || after.text != "" {
			return false
		}
		p.traits |= counted | unscaled
	case "eps", "dps", "cents", "pence":
		p.traits |= unscaled
		return t.text == "cents" || t.text == "pence"
	default:
		return false
	}
	return true
}

func isYearText(text string) bool {
	return len(text) == 4 && (strings.HasPrefix(text, "19") || strings.HasPrefix(text, "20"))
}

// isUnitFiller reports whether a word may stand in a line that gives only units.
func isUnitFiller(word string) bool {
	switch word {
	case "in", "of", "all", "are", "and", "amounts", "amount", "figures", "values", "numbers", "stated", "expressed", "shown",
		"unaudited", "audited", "per", "basis", "s", "u", "us", "a", "c", "hk", "nz", "canadian", "australian", "current", "constant", "currency":
		return true
	}
	return false
}

func scaleWord(word string) int {
	switch word {
	case "k", "000", "thousand", "thousands":
		return 3
	case "lakh", "lakhs":
		return 5
	case "m", "mm", "mn", "mln", "mio", "million", "millions":
		return 6
	case "crore", "crores":
		return 7
	case "b", "bn", "bln", "billion", "billions":
		return 9
	case "tn", "trillion", "trillions":
		return 12
	}
	return 0
}

// moneyWord reads a currency, which may have its scale attached: USDm, kEUR.
func moneyWord(word string) (currency string, scale int) {
	if currency = currencyWord(word); currency != "" || len(word) < 4 || len(word) > 5 {
		return currency, 0
	}
	if scale = scaleWord(word[3:]); scale != 0 {
		currency = currencyWord(word[:3])
	} else if word[0] == 'k' || word[0] == 'm' {
		currency, scale = currencyWord(word[1:]), scaleWord(word[:1])
	}
	return currency, scale
}

func currencyWord(word string) string {
	switch word {
	case "$", "dollar", "dollars":
		return "$"
	case "£", "sterling":
		return "GBP"
	case "€", "euro", "euros":
		return "EUR"
	case "₹":
		return "INR"
	case "¥":
		return "¥"
	case "rmb":
		return "CNY"
	case "usd", "eur", "gbp", "jpy", "cny", "chf", "cad", "aud", "nzd", "hkd", "sgd", "inr", "sek", "nok", "dkk", "zar", "brl",
		"mxn", "pln", "krw", "aed", "czk", "huf":
		return strings.ToUpper(word)
	}
	return ""
}

// dollarOf names the dollar that has these letters before its sign.
func dollarOf(letters string) string {
	switch letters {
	case "us":
		return "USD"
	case "a", "au":
		return "AUD"
	case "c", "ca":
		return "CAD"
	case "nz", "hk":
		return strings.ToUpper(letters) + "D"
	case "s":
		return "SGD"
	}
	return "$"
}

// currencyOf spells a number format's currency as figures do.
func currencyOf(sign string) string {
	if letters, ok := strings.CutSuffix(sign, "$"); ok {
		return dollarOf(strings.ToLower(letters))
	}
	return cmp.Or(currencyWord(sign), sign)
}

func unitOfFormat(style *sheet.Style) figure.Unit {
	switch {
	case style.Percent:
		return figure.Percent
	case style.Currency != "":
		return figure.Money
	}
	positive, _, _ := strings.Cut(style.Format, ";")
	if positive = strings.TrimRight(positive, `"_) `); strings.HasSuffix(positive, "x") {
		return figure.Multiple
	}
	return figure.None
}
