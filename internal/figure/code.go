package figure

import (
	"strings"
	"unicode"
)

// This file knows digits by the characters that touch them: codes, addresses,
// phone numbers, dates and times.

// addressEnd returns the end of the URL, e-mail address or path that holds the
// digit at i, or 0 if there is none.
func (s *scanner) addressEnd(i int) int {
	if i < s.checked {
		return 0
	}
	start, end := i, i
	for start > s.checked && inAddress(s.text[start-1]) {
		start--
	}
	for end < len(s.text) && inAddress(s.text[end]) {
		end++
	}
	s.checked = end
	word := s.text[start:end]
	if len(word) < len("a1@b.c") {
		return 0
	}
	at := strings.IndexByte(word, '@')
	mail := at > 0 && strings.Contains(word[at:], ".") && !startsWithDigit(word[at+1:])
	if mail || strings.Contains(word, "://") || strings.Contains(word, "www.") || strings.Contains(word, `\`) {
		return end
	}
	return 0
}

func inAddress(c byte) bool { return ' ' < c && c < 0x7F }

// phoneEnd returns the end of the phone number whose first digits are
// text[start:end], or 0 if there is none.
func (s *scanner) phoneEnd(start, end int) int {
	const fewestDigits, longest = 7, 22
	digits, stop := 0, start
	for i := start; i < min(s.hi, start+longest); i++ {
		if c := s.text[i]; isDigit(c) {
			digits, stop = digits+1, i+1
		} else if !strings.ContainsRune(" -().", rune(c)) || c == '.' && !startsWithDigit(s.text[i+1:]) {
			break
		}
	}
	if digits < fewestDigits {
		return 0
	}
	before, run := s.text[:start], s.text[start:stop]
	whole := !strings.Contains(run, ".")
	switch {
	case whole && stop > end && strings.HasSuffix(before, "+") && digits > 8,
		whole && run[0] == '0' && isDigit(run[1]),
		len(run) == len("555) 555-0100") && run[3] == ')' && isDigit(run[5]) && (run[8] == '-' || run[8] == ' ') && whole,
		len(run) == len("555 555 0100") && run[3] == ' ' && run[7] == ' ' && countDigits(run[8:]) == 4 && whole,
		strings.HasPrefix(run, "1800 "), strings.HasPrefix(run, "1300 "):
		return stop
	}
	switch word, _ := previousWord(strings.TrimRight(before, " :.(+")); word {
	case "tel", "telephone", "phone", "fax", "call", "abn", "acn", "isbn", "issn":
		return stop
	}
	return 0
}

// codeEnd returns the end of the code that goes on from i: the rest of "2019-03-31" or "4A7".
func (s *scanner) codeEnd(i int) int {
	for i < s.hi {
		r, rest := first(s.text[i:s.hi])
		joins := (isMinus(r) || r == '/' || r == ':' || r == '.' || r == ',' || r == '·') && startsWithDigit(rest)
		if !joins && !isInvisible(r) && r != '_' && !isLetter(r) && (r < '0' || r > '9') {
			break
		}
		i = s.hi - len(rest)
	}
	return i
}

// inCode reports whether the candidate is only a part of something longer.
func (s *scanner) inCode(c *candidate) bool {
	return s.joinedBefore(c) || s.joinedAfter(c)
}

func (s *scanner) joinedBefore(c *candidate) bool {
	if c.Start == s.lo && !s.followsFigure(c.Start) {
		return false
	}
	if c.style.lead != "" || c.style.sign.open != "" {
		return false
	}
	r, rest := last(s.text[:c.Start])
	before, _ := last(rest)
	switch {
	case isLetter(r), r == '_', r == '#', r == '§', r == '№', r == '^':
		return true
	case isInvisible(r):
		return isMinus(before) || before == ',' || before == '.' // its sign or its first digits are out of reach
	case isApostrophe(r):
		return c.bare() && c.number.integer(2) // '26
	case r == '.':
		word, _ := previousWord(rest)
		return before != '.' && word != "c" && word != "ca" && word != "approx" && word != "vs"
	case r == '/':
		return c.bare() && c.number.mark == 0 && !s.followsFigure(len(rest))
	case isHyphen(r):
		return isLetter(before) && c.Unit == None && c.Scale == 0 && c.number.group == 0 && !s.followsFigure(len(rest)) // COVID-19
	}
	return false
}

// followsFigure reports whether a figure ends at i.
func (s *scanner) followsFigure(i int) bool {
	return len(s.found) > 0 && s.found[len(s.found)-1].End == i
}

func (s *scanner) joinedAfter(c *candidate) bool {
	if word, _ := firstWord(s.text[c.End:]); c.bare() && isOrdinalEnding(word) {
		return true // even across a break, since the ending is often raised
	}
	after := s.text[c.End:s.hi]
	if !endsWithDigit(c.Text) {
		return false
	}
	r, rest := first(after)
	switch {
	case isLetter(r):
		word, beyond := firstWord(after)
		if len(word) == 1 && c.number.mark+c.number.group != 0 && s.startsField(c.Start) && s.endsField(s.hi-len(beyond)) {
			return false // a cell's note mark: 12.5E
		}
		return !isMeasure(word) || c.number.yearLike() || startsWithDigit(beyond) && word != "m" && word != "km"
	case r == '_', r == '年', r == '月', r == '日', r == 'º', '¼' <= r && r <= '¾':
		return true
	case r == '·':
		return startsWithDigit(rest)
	case isInvisible(r):
		return startsWithDigit(strings.TrimLeft(rest, ",."))
	case r == '.':
		word, _ := firstWord(rest)
		return c.bare() && word != "" && !isCapitalised(word) // 3.a, 12.xlsx
	case r == ':' && startsWithDigit(rest):
		return c.number.mark == 0 // a time, or odds
	case r == '/' && startsWithDigit(rest):
		return c.bare() && c.number.integer(maxDigits)
	case r == '(':
		return c.bare() && c.number.integer(4) && !s.InTable && strings.IndexByte(rest[:min(3, len(rest))], ')') > 0 // 401(k)
	case isMinus(r) && startsWithDigit(rest):
		return c.bare() && c.number.group == 0 && !s.isRange(c, rest)
	case isHyphen(r):
		word, _ := firstWord(rest)
		next, _ := nextWord(rest)
		describes := isTimeUnit(next) && word != "" || next == "to" || next == "and"         // 5-year, 3- to 4-year-olds
		return c.bare() && c.number.integer(maxDigits) && (isCapitalised(word) || describes) // 10-K
	}
	return false
}

// isRange reports whether a bare number, a dash and rest are a range such as
// 3-4, and not a date, a span of years or a serial number.
func (s *scanner) isRange(c *candidate, rest string) bool {
	length := numberLength(rest, s.mark)
	upper, ok := readNumber(rest[:length], s.mark)
	if !ok || c.number.yearLike() {
		return false
	}
	r, beyond := first(rest[length:])
	if (isMinus(r) || r == '/' || r == ':') && startsWithDigit(beyond) {
		return false
	}
	if readSuffix(rest[length:], &upper, false, s.mark).text != "" {
		return true
	}
	if word, _ := firstWord(beyond); isHyphen(r) && word != "" || unicode.IsUpper(r) {
		return false // 15-24-year-olds
	}
	serial := upper.integer(maxDigits) && upper.whole > 3 && upper.whole != c.number.whole
	return !serial && c.number.value().LessThan(upper.value())
}

func isOrdinalEnding(word string) bool {
	switch strings.ToLower(word) {
	case "st", "nd", "rd", "th":
		return true
	}
	return false
}
