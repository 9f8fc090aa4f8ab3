package figure

import (
	"strings"

	"github.com/tieout/tieout/internal/period"
)

// This file knows numbers by the words round them: years, days, list numbers,
// and numbers that name something.

// reference is a number that named something, kept to know the next in "notes 3, 4 and 7".
type reference struct {
	end int
	// several says that its word was a plural, and paged that it may go on "of 12".
	several, paged bool
	dotted         bool
}

// isQuantity reports whether a candidate counts or measures something.
func (s *scanner) isQuantity(c *candidate) bool {
	n := &c.number
	before, after := s.text[:c.Start], s.text[c.End:]
	if n.yearLike() && !s.outweighsYear(c) {
		return s.InTable && c.style.alone && c.style.tail == ""
	}
	if !c.bare() {
		return true
	}
	if c.style.alone {
		return !n.integer(maxDigits) || n.whole <= 15
	}
	if n.unusual && !s.anyMark || isDenominator(n, before) {
		return false
	}
	if n.group != 0 {
		return true
	}
	if s.isReference(c) || s.isListNumber(c) || isCitation(before, after) || isTimeOfDay(after) {
		return false
	}
	if n.mark != 0 {
		return true
	}
	if isDatePart(n, before, after) {
		s.reference = reference{end: c.End} // so that the 4 of "June 2-4" follows it
		return false
	}
	const longestCount = 9
	return n.whole <= longestCount && !isDuration(before, after) && !isInAddress(n, before, after)
}

// outweighsYear reports whether what is written on a number such as 2019 makes
// it an amount. A heading's "2019 %" or "2019 M€" and "in 2019 dollars" do not.
func (s *scanner) outweighsYear(c *candidate) bool {
	switch {
	case c.style.lead != "", c.Unit == BasisPoints:
		return true
	case c.Scale != 0:
		word, _ := firstWord(c.style.tail)
		spelt, _ := firstWord(trimLeft(c.style.tail))
		return word != "" || len(spelt) > len("MEUR") && !isCapitalised(spelt)
	case c.style.sign.open != "":
		return c.style.alone || c.style.sign.plus()
	case c.style.tail == "":
		return false
	}
	return trimLeft(c.style.tail) == c.style.tail || c.Unit == Money && s.mark == ','
}

// namesSomething reports whether the digits in text[start:end] belong to what comes before them.
func (s *scanner) namesSomething(start, end int) bool {
	c := candidate{number: number{text: s.text[start:end], layout: layout{whole: end - start}}}
	c.Start, c.End, c.Text = start, end, c.number.text
	if currency, _ := cutCurrencyBefore(s.text[s.lo:start]); currency != "" {
		return false
	}
	return s.joinedBefore(&c) || s.isReference(&c)
}

// isReference reports whether a bare number names something, and remembers it if so.
func (s *scanner) isReference(c *candidate) bool {
	if s.continuesReference(c) {
		s.reference.end = c.End
		return true
	}
	several, ok := followsLabel(&c.number, s.text[:c.Start])
	if ok {
		word, _ := previousWord(s.text[:c.Start])
		s.reference = reference{end: c.End, several: several, paged: word == "page" || word == "slide", dotted: c.number.mark != 0}
	}
	return ok
}

func (s *scanner) continuesReference(c *candidate) bool {
	if s.reference.end == 0 || c.Start < s.reference.end || c.Start-s.reference.end > len(" through ") {
		return false
	}
	if c.number.mark != 0 && !s.reference.dotted || c.number.whole > 3 {
		return false
	}
	gap := trimLeft(trimRight(s.text[s.reference.end:c.Start]))
	if r, rest := first(gap); isMinus(r) && rest == "" {
		return s.reference.several || c.Start-s.reference.end == len(gap) // "30 June - 45 stores" counts
	}
	switch gap {
	case "of":
		return s.reference.paged
	case "to", "through", ",", "and", ", and", "or", "&":
		return s.reference.several
	}
	return false
}

// followsLabel reports whether before ends in a word that makes n a name.
func followsLabel(n *number, before string) (several, ok bool) {
	before = trimRight(before)
	if r, _ := last(before); r == '§' || r == '#' || r == '№' || r == '¶' || strings.HasSuffix(before, "S&P") {
		return false, true
	}
	before, shortened := strings.CutSuffix(before, ".")
	written, rest := lastWord(before)
	word := strings.ToLower(written)
	switch {
	case word == "":
		return false, false
	case word == "no" || word == "nos" || word == "p" || word == "pp" || word == "s" || word == "art":
		r, _ := last(rest)
		spelt := r != '.' && !isApostrophe(r) && !endsWithDigit(trimRight(rest)) // not "U.S. 45" or "3 pp. 45"
		return len(word) > 1, shortened && spelt || written == "No"
	case isShortLabel(word):
		return strings.HasSuffix(word, "s"), true
	case shortened:
		return false, false
	case word == "aged" || word == "ages":
		return true, n.mark == 0
	case isStandard(written):
		return false, true
	case isLabel(word):
		return false, n.whole <= 4
	case isLabel(strings.TrimSuffix(word, "s")):
		return true, n.whole <= 3
	case isRank(word), isRank(strings.TrimSuffix(word, "s")) && isCapitalised(written):
		return !isRank(word), n.integer(2) && !standsApart(written, rest)
	}
	return false, isIndex(word) && n.integer(4)
}

// standsApart reports whether a noun such as "week" ends a phrase of its own, so
// that a number after it counts: "last year 45 people left", "during the week 14
// stores opened". In "the week 14 revenue" and "in the Tier 1 ratio" the article
// belongs to a later noun.
func standsApart(noun, before string) bool {
	determiner, rest := previousWord(before)
	if determiner != "the" && determiner != "a" && determiner != "an" {
		return isDeterminer(determiner)
	}
	preposition, _ := previousWord(rest)
	return !isCapitalised(noun) && period.IsSetting(preposition)
}

// isListNumber knows "1.", "2)", "3.1 Scope" and "(4)".
func (s *scanner) isListNumber(c *candidate) bool {
	n := &c.number
	if n.whole > 3 || n.whole == 0 || n.decimals > 2 || n.mark == ',' {
		return false
	}
	before, after := s.text[:c.Start], s.text[c.End:]
	if c.Bracketed {
		return n.integer(2) && s.isBracketedItem(n.digits(), before, after)
	}
	r, rest := first(after)
	if r == '）' || r == '、' && startsLine(before) {
		return n.integer(2)
	}
	if !startsLine(before) {
		p, _ := last(before)
		return r == ')' && isSpace(p) && n.integer(2) && s.isNextItem(n.digits(), rest)
	}
	if next, _ := first(rest); r == '.' || r == ')' {
		return next == 0 || next == '\t' || isSpace(next) || isLetter(next)
	}
	word, _ := firstWord(strings.TrimLeft(trimLeft(after), "\t"))
	if r == '\t' {
		return word != ""
	}
	// A number in front of a capital is a heading's or a note's, but "45 Canadians" and "3.2 GW" count.
	return isSpace(r) && isCapitalised(word) && !isMeasure(word) && (n.whole == 1 || n.whole == 2 && n.mark != 0)
}

// isBracketedItem tells a list number or a note mark from a count in brackets.
func (s *scanner) isBracketedItem(value int64, before, after string) bool {
	_, before = last(trimRight(before))
	_, after = first(trimLeft(after))
	r, _ := last(before)
	word, _ := previousWord(before)
	rest := trimLeft(strings.TrimPrefix(after, ","))
	endsLabel := value < 10 && (rest == "" || rest[0] == '(' && startsWithDigit(rest[1:]))
	return s.isNextItem(value, after) || value == 1 || startsLine(before) || !isSpace(r) || endsLabel || isNumberWord(word)
}

func (s *scanner) isNextItem(value int64, after string) bool {
	if word, _ := nextWord(after); word == "" || value != 1 && value != s.item+1 {
		return false
	}
	s.item = value
	return true
}

// isCitation knows the numbers of "[3]", "[3, 4]" and "[3-5]".
func isCitation(before, after string) bool {
	const reach, inside = 24, "0123456789,-– "
	before, after = before[max(0, len(before)-reach):], after[:min(reach, len(after))]
	return strings.HasSuffix(strings.TrimRight(before, inside), "[") && strings.HasPrefix(strings.TrimLeft(after, inside), "]")
}

// isDenominator knows the 1,000 of "per 1,000 people" and the 100 of "2015 = 100".
func isDenominator(n *number, before string) bool {
	if n.mark != 0 || n.whole < 3 || n.text[0] != '1' || strings.ContainsAny(n.text[1:], "123456789") {
		return false
	}
	if rest, ok := strings.CutSuffix(trimRight(before), "="); ok {
		return endsWithDigit(trimRight(rest))
	}
	word, _ := previousWord(before)
	return word == "per"
}

func isTimeOfDay(after string) bool {
	word, rest := nextWord(after)
	switch word {
	case "am", "pm", "uhr", "gmt", "utc":
		return true
	case "a", "p":
		return strings.HasPrefix(rest, ".m")
	case "o":
		return strings.HasPrefix(rest, "'clock") || strings.HasPrefix(rest, "’clock")
	}
	return false
}

// isDatePart knows a day or a short year beside a month or a quarter, and a year before 1900.
func isDatePart(n *number, before, after string) bool {
	if n.whole == 4 {
		word, _ := previousWord(before)
		next, _ := nextWord(after)
		return n.digits() < 1900 && (word == "since" || word == "year" || isMonth(word) || word == "in" && !strings.HasSuffix(next, "s"))
	}
	if n.whole > 2 {
		return false
	}
	trimmed := trimRight(before)
	word, _ := lastWord(strings.TrimSuffix(trimmed, "."))
	endsSentence := strings.HasSuffix(trimmed, ".") && (len(word) > 4 || word == "May" || word == "June" || word == "July")
	if isMonthName(word) && !endsSentence && (n.digits() <= 31 || len(word) == 3) {
		return true
	}
	if n.digits() > 31 {
		return false
	}
	word, _ = firstWord(trimLeft(cutRangeEnd(strings.TrimPrefix(after, "."))))
	return isMonthName(word)
}

// cutRangeEnd takes the " to 30" of "1 to 30 June" off the start of s.
func cutRangeEnd(s string) string {
	word, rest := nextWord(s)
	if r, beyond := first(rest); word == "" && isMinus(r) {
		word, rest = "to", beyond
	}
	rest = trimLeft(rest)
	if digits := countDigits(rest); (word == "to" || word == "and") && 1 <= digits && digits <= 2 {
		return rest[digits:]
	}
	return s
}

// isDuration knows a length of time that names a period: "12 months ended", "the past 5 years".
func isDuration(before, after string) bool {
	unit, rest := nextWord(cutRangeEnd(after))
	if !isTimeUnit(unit) {
		return false
	}
	switch next, _ := nextWord(rest); next {
	case "ended", "ending", "ago", "earlier", "later", "old":
		return true
	case "of", "and", "or":
		_, rest = nextWord(rest)
		if age, _ := nextWord(rest); age == "age" || age == "older" || age == "younger" {
			return true
		}
	}
	switch word, _ := previousWord(before); word {
	case "past", "last", "next", "previous", "preceding", "prior", "first", "trailing":
		return true
	}
	return false
}

// isInAddress knows a house number and the postcodes that are digits alone.
func isInAddress(n *number, before, after string) bool {
	if region, _ := lastWord(trimRight(before)); n.whole == 5 && isUSState(region) || n.whole == 4 && isAustralianState(region) {
		return true
	}
	for i := range 3 {
		var word string
		if word, after = firstWord(trimLeft(after)); !isCapitalised(word) {
			return false
		}
		if i > 0 && isStreet(word) {
			return true
		}
	}
	return false
}
