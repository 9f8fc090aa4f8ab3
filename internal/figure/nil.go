package figure

import (
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"
)

// nilCell reads a cell that holds only a dash, perhaps with a currency or %.
func (s *scanner) nilCell() (Figure, bool) {
	text := s.text[s.first:min(s.last, s.hi)]
	start := strings.IndexFunc(text, isDash)
	if start < 0 {
		return Figure{}, false
	}
	end := len(text) - len(strings.TrimLeftFunc(text[start:], isDash))
	if utf8.RuneCountInString(text[start:end]) > 3 { // a ruled line
		return Figure{}, false
	}
	f := s.readNil(s.first+start, s.first+end)
	const longestMark = len("(12)") // what may follow, beyond a break
	return f, f.Start == s.first && f.End == s.first+len(trimRight(text)) && s.last-s.hi <= longestMark
}

// nilWord reads the word "nil" at i, unless it describes something: "nil-paid", "the nil rate".
func (s *scanner) nilWord(i int) (Figure, bool) {
	end := i + len("nil")
	if end > s.hi || !strings.EqualFold(s.text[i:end], "nil") {
		return Figure{}, false
	}
	before, _ := last(s.text[:i])
	after, _ := first(s.text[end:s.hi])
	if isLetter(before) || isLetter(after) || isHyphen(after) || endsWithDigit(s.text[:i]) {
		return Figure{}, false
	}
	f := s.readNil(i, end)
	if f.Unit != None || f.style.alone {
		return f, true
	}
	switch verb, _ := previousWord(s.text[:i]); verb {
	case "was", "were", "is", "are", "to", "from", "of", "at":
		switch next, _ := nextWord(s.text[end:]); next {
		case "", "in", "for", "at", "to", "and", "as", "on", "during", "compared":
			return f, true
		}
	}
	return Figure{}, false
}

// readNil gathers the currency and suffix round the dash or word in text[start:end].
func (s *scanner) readNil(start, end int) Figure {
	var c candidate
	currency, rest := cutCurrencyBefore(s.text[s.lo:start])
	c.Start, c.style.lead = s.lo+len(rest), s.text[s.lo+len(rest):start]
	c.End = end + c.takeSuffix(currency, readSuffix(s.text[end:s.hi], &c.number, currency != "", s.mark))
	c.Nil, c.Value, c.style.whole = true, decimal.Zero, 1
	s.place(&c)
	return c.Figure
}
