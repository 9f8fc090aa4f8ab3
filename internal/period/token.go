package period

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a run of letters, a run of digits, or one other character.
type token struct {
	start, end int
	// text is in lower case, with every dash as "-" and every apostrophe as "'".
	text string
	// digits is the length of a number, or 0. value is set for up to four digits.
	digits, value int
	word          bool
	// capital says that a word starts with a capital, and upper that it has no small letter.
	capital, upper bool
	// attached says that no space parts it from the token before.
	attached bool
}

// tokens is a text cut up. Reading outside it gives an empty token, so that
// patterns need no bounds checks.
type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

// text is the text of token i.
func (ts tokens) text(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].text
}

// glued reports whether token i is that text, with no space on either side.
func (ts tokens) glued(i int, text string) bool {
	return ts.text(i) == text && ts[i].attached && ts.at(i+1).attached
}

// skip returns the index after token i if it is one of texts, and else i.
func (ts tokens) skip(i int, texts ...string) int {
	for _, text := range texts {
		if ts.text(i) == text {
			return i + 1
		}
	}
	return i
}

// phrase returns the index after the words, which hyphens may join, or 0 if they are not at i.
func (ts tokens) phrase(i int, words ...string) int {
	for n, word := range words {
		if n > 0 {
			i = ts.skip(i, "-")
		}
		if ts.text(i) != word {
			return 0
		}
		i++
	}
	return i
}

// tokenize appends the tokens of text to ts. A tab is a token, since it parts columns.
func tokenize(ts tokens, text string) tokens {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		t := token{start: i, end: i + size, attached: len(ts) > 0 && ts[len(ts)-1].end == i}
		switch {
		case r != '\t' && (unicode.IsSpace(r) || r == '_'):
			i += size
			continue
		case '0' <= r && r <= '9':
			t.readNumber(text)
		case isLetter(r):
			t.readWord(text)
		case r == '−' || '‐' <= r && r <= '—':
			t.text = "-"
		case r == '’' || r == '‘':
			t.text = "'"
		default:
			t.text = text[t.start:t.end]
		}
		ts, i = append(ts, t), t.end
	}
	return ts
}

// isLetter leaves out the scripts from CJK on, which put no space round a number.
func isLetter(r rune) bool { return r < 0x2E80 && unicode.IsLetter(r) }

func (t *token) readNumber(text string) {
	for t.end = t.start; t.end < len(text) && '0' <= text[t.end] && text[t.end] <= '9'; t.end++ {
		if t.digits++; t.digits <= 4 {
			t.value = t.value*10 + int(text[t.end]-'0')
		}
	}
	t.text = text[t.start:t.end]
}

func (t *token) readWord(text string) {
	t.word, t.upper, t.end = true, true, t.start
	for t.end < len(text) {
		r, size := utf8.DecodeRuneInString(text[t.end:])
		if !isLetter(r) {
			break
		}
		upper := unicode.IsUpper(r)
		t.capital = t.capital || upper && t.end == t.start
		t.upper = t.upper && upper
		t.end += size
	}
	t.text = strings.ToLower(text[t.start:t.end])
}

// continuesBefore reports whether token i carries on a word or number: the 2019 of "A2019" or "1.2019".
func (ts tokens) continuesBefore(i int) bool {
	if !ts.at(i).attached {
		return false
	}
	before := ts[i-1]
	separator := before.text == "." || before.text == ","
	return before.word || before.digits > 0 || separator && ts[i].digits > 0 && before.attached && ts[i-2].digits > 0
}

// continuesAfter reports whether a word or number carries on at token i.
func (ts tokens) continuesAfter(i int) bool {
	t := ts.at(i)
	separator := t.text == "." || t.text == "," && ts.at(i+1).digits == 3
	return t.attached && (t.word || t.digits > 0 || separator && ts.at(i+1).attached && ts[i+1].digits > 0)
}
