package figure

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestWord bounds every look at a neighbouring word, which keeps the scan linear.
const longestWord = 24

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func startsWithDigit(s string) bool { return s != "" && isDigit(s[0]) }

func endsWithDigit(s string) bool { return s != "" && isDigit(s[len(s)-1]) }

// countDigits returns how many digits s starts with.
func countDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// isSpace reports whether r is a space of any width. A tab is not: it parts columns.
func isSpace(r rune) bool {
	return r == ' ' || r >= 0xA0 && unicode.Is(unicode.Zs, r)
}

// isLetter leaves out the scripts from CJK on, which put no space round a number.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return r < 0x2E80 && unicode.IsLetter(r)
}

// isInvisible knows zero-width spaces, soft hyphens and marks of direction.
func isInvisible(r rune) bool { return r >= 0xAD && unicode.Is(unicode.Cf, r) }

func isHyphen(r rune) bool { return r == '-' || r == '‐' || r == '‑' }

// isMinus reports whether r can be a minus sign. An em dash cannot.
func isMinus(r rune) bool { return isHyphen(r) || r == '−' || r == '–' || r == '‒' }

func isDash(r rune) bool { return isMinus(r) || r == '—' || r == '―' }

func isApostrophe(r rune) bool { return r == '\'' || r == '’' || r == '‘' }

// first returns the first character of s, or 0, and the rest.
func first(s string) (rune, string) {
	if s == "" {
		return 0, ""
	}
	r, size := utf8.DecodeRuneInString(s)
	return r, s[size:]
}

// last returns the last character of s, or 0, and the rest.
func last(s string) (rune, string) {
	if s == "" {
		return 0, ""
	}
	r, size := utf8.DecodeLastRuneInString(s)
	return r, s[:len(s)-size]
}

func trimLeft(s string) string  { return strings.TrimLeftFunc(s, isSpace) }
func trimRight(s string) string { return strings.TrimRightFunc(s, isSpace) }

// firstWord splits off the letters that s starts with.
func firstWord(s string) (word, rest string) {
	rest = s
	for len(s)-len(rest) < longestWord {
		r, after := first(rest)
		if !isLetter(r) {
			break
		}
		rest = after
	}
	return s[:len(s)-len(rest)], rest
}

// lastWord splits off the letters that s ends with.
func lastWord(s string) (word, rest string) {
	rest = s
	for len(s)-len(rest) < longestWord {
		r, before := last(rest)
		if !isLetter(r) {
			break
		}
		rest = before
	}
	return s[len(rest):], rest
}

// nextWord is firstWord after any spaces, in lower case.
func nextWord(s string) (word, rest string) {
	word, rest = firstWord(trimLeft(s))
	return strings.ToLower(word), rest
}

// previousWord is lastWord before any spaces, in lower case.
func previousWord(s string) (word, rest string) {
	word, rest = lastWord(trimRight(s))
	return strings.ToLower(word), rest
}

func isCapitalised(word string) bool {
	r, _ := first(word)
	return unicode.IsUpper(r)
}

// startsLine reports whether only white space follows the last line break in before.
func startsLine(before string) bool {
	r, _ := last(strings.TrimRightFunc(before, func(r rune) bool { return r == '\t' || isSpace(r) }))
	return r == 0 || r == '\n'
}
