package figure

import (
	"strings"
	"unicode"
)

// SameCurrency reports whether two values of [Figure.Currency] can be one
// currency: "$" can be USD or AUD, and "" can be anything.
func SameCurrency(a, b string) bool {
	return a == b || a == "" || b == "" || sharedSign(a) == b || sharedSign(b) == a
}

// sharedSign returns the sign that a currency shares with others, or "".
func sharedSign(code string) string {
	switch code {
	case "USD", "AUD", "CAD", "NZD", "HKD", "SGD", "TWD", "MXN", "BRL", "ARS", "CLP", "COP":
		return "$"
	case "JPY", "CNY":
		return "¥"
	case "SEK", "NOK", "DKK", "ISK":
		return "kr"
	case "INR", "PKR", "LKR":
		return "Rs"
	}
	return ""
}

// currencyOfSign returns the currency that r stands for, or "".
func currencyOfSign(r rune) string {
	switch r {
	case '$':
		return "$"
	case '€':
		return "EUR"
	case '£':
		return "GBP"
	case '¥', '￥':
		return "¥"
	case '₹':
		return "INR"
	case '₩':
		return "KRW"
	case '₽':
		return "RUB"
	case '₺':
		return "TRY"
	case '₪':
		return "ILS"
	case '₦':
		return "NGN"
	}
	if r > '¢' && unicode.Is(unicode.Sc, r) {
		return string(r)
	}
	return ""
}

// currencyOfCode knows the codes and short forms that stand on either side of a number.
func currencyOfCode(word string) string {
	switch word {
	case "USD", "EUR", "GBP", "JPY", "CNY", "CHF", "AUD", "CAD", "NZD", "HKD", "SGD", "TWD", "INR", "PKR", "LKR",
		"SEK", "NOK", "DKK", "ISK", "PLN", "CZK", "HUF", "RON", "RUB", "UAH", "TRY", "ILS", "AED", "SAR", "QAR",
		"ZAR", "NGN", "KES", "EGP", "BRL", "MXN", "ARS", "CLP", "KRW", "IDR", "MYR", "THB", "VND", "Rs", "kr":
		return word
	case "RMB":
		return "CNY"
	case "RM":
		return "MYR"
	case "zł":
		return "PLN"
	case "Kč":
		return "CZK"
	}
	return ""
}

// currencyOfName knows the names that follow a number. Pounds may be a weight.
func currencyOfName(word string) string {
	switch strings.ToLower(word) {
	case "dollar", "dollars":
		return "$"
	case "euro", "euros":
		return "EUR"
	case "yen":
		return "JPY"
	case "yuan":
		return "CNY"
	case "rupees":
		return "Rs"
	}
	return ""
}

// dollarOf returns the dollar that letters beside a $ name, or "".
func dollarOf(letters string) string {
	switch letters {
	case "US":
		return "USD"
	case "A", "AU":
		return "AUD"
	case "C", "CA", "CAN", "Can", "CDN", "Cdn":
		return "CAD"
	case "NZ":
		return "NZD"
	case "HK":
		return "HKD"
	case "S", "SG":
		return "SGD"
	case "NT":
		return "TWD"
	case "MX", "Mex":
		return "MXN"
	case "R":
		return "BRL"
	}
	if sharedSign(letters) == "$" {
		return letters
	}
	return ""
}

// cutCurrencyBefore takes a currency and the spaces after it off the end of s.
// If there is none, it returns "" and s.
func cutCurrencyBefore(s string) (currency, rest string) {
	trimmed := trimRight(s)
	r, rest := last(trimmed)
	if currency = currencyOfSign(r); currency != "" {
		if letters, before := lastWord(rest); r == '$' && dollarOf(letters) != "" {
			return dollarOf(letters), before
		}
		return currency, rest
	}
	if rest, ok := strings.CutSuffix(trimmed, "Rs."); ok {
		return "Rs", rest
	}
	word, rest := lastWord(trimmed)
	if before, ok := strings.CutSuffix(rest, "$"); ok && dollarOf(word) != "" {
		return dollarOf(word), before
	}
	if currency = currencyOfCode(word); currency != "" {
		return currency, rest
	}
	return "", s
}

// cutCurrencyAfter takes a currency off the start of s, or returns "" and s.
func cutCurrencyAfter(s string) (currency, rest string) {
	word, rest := firstWord(s)
	r, after := first(rest)
	switch {
	case word == "" && currencyOfSign(r) != "":
		letters, beyond := firstWord(after)
		if r == '$' && dollarOf(letters) != "" {
			return dollarOf(letters), beyond
		}
		if letters == "" {
			return currencyOfSign(r), after
		}
	case r == '$' && dollarOf(word) != "":
		return dollarOf(word), after
	case currencyOfCode(word) != "":
		return currencyOfCode(word), rest
	case currencyOfName(word) != "":
		return currencyOfName(word), rest
	}
	return "", s
}
