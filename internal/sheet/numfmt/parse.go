package numfmt

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
)

type tokenKind uint8

const (
	literalToken tokenKind = iota
	digitToken             // 0, # or ?
	pointToken
	commaToken
	percentToken
	slashToken
	exponentToken // E+ or E-
	generalToken
	textToken     // @
	dateToken     // a run of one letter: yyyy, mm, d
	minuteToken   // an m beside hours or seconds
	elapsedToken  // [h], [mm], [ss]
	meridiemToken // AM/PM or A/P
)

// token is one piece of a format. Where its kind has no meaning, its text is shown.
type token struct {
	kind tokenKind
	text string
}

// section is the part of a format between semicolons.
type section struct {
	condition condition
	tokens    []token
	currency  string
	isDate    bool

	// These are indexes into tokens. The whole number's placeholders are before
	// point, the decimals' before exponent. A fraction has a slash above 0.
	point, exponent, numerator, slash int

	wholes, decimals    int // how many placeholders
	grouped             bool
	percents, thousands int

	plain *plainLayout // or nil
}

func (s *section) has(kind tokenKind) bool { return s.index(kind) < len(s.tokens) }

// index returns where the first token of a kind is, or else how many tokens there are.
func (s *section) index(kind tokenKind) int {
	if i := slices.IndexFunc(s.tokens, func(t token) bool { return t.kind == kind }); i >= 0 {
		return i
	}
	return len(s.tokens)
}

func parse(code string) []section {
	sections := []section{{}}
	for code != "" {
		if code[0] == ';' {
			sections, code = append(sections, section{}), code[1:]
			continue
		}
		code = code[sections[len(sections)-1].read(code):]
	}
	for i := range sections {
		if s := &sections[i]; s.showsDate() {
			s.prepareDate()
		} else {
			s.prepareNumber()
		}
	}
	return sections
}

// read takes one piece from the start of code and returns its length.
func (s *section) read(code string) int {
	_, size := utf8.DecodeRuneInString(code)
	kind := literalToken
	switch c := code[0]; {
	case c == '"':
		text, _, _ := strings.Cut(code[1:], `"`)
		s.add(literalToken, text)
		return min(len(code), len(text)+2)
	case c == '\\' || c == '_' || c == '*':
		_, next := utf8.DecodeRuneInString(code[1:])
		if c == '\\' {
			s.add(literalToken, code[1:1+next])
		}
		return 1 + next
	case c == '[':
		tag, _, _ := strings.Cut(code[1:], "]")
		s.readTag(tag)
		return min(len(code), len(tag)+2)
	case strings.IndexByte("0#?", c) >= 0:
		kind = digitToken
	case strings.IndexByte(".,%/@", c) >= 0:
		kind = [...]tokenKind{pointToken, commaToken, percentToken, slashToken, textToken}[strings.IndexByte(".,%/@", c)]
	case c|0x20-'a' < 26:
		kind, size = readLetters(code)
	}
	s.add(kind, code[:size])
	return size
}

func readLetters(code string) (tokenKind, int) {
	for _, word := range []token{{generalToken, "General"}, {meridiemToken, "AM/PM"}, {meridiemToken, "A/P"}, {exponentToken, "E+"}, {exponentToken, "E-"}} {
		if len(code) >= len(word.text) && strings.EqualFold(code[:len(word.text)], word.text) {
			return word.kind, len(word.text)
		}
	}
	letter, run := code[0]|0x20, 1
	for run < len(code) && code[run]|0x20 == letter {
		run++
	}
	if strings.IndexByte("ymdhsebg", letter) >= 0 || letter == 'a' && run >= 3 {
		return dateToken, run
	}
	return literalToken, 1
}

// readTag reads what stands in square brackets. Colours and the like are dropped.
func (s *section) readTag(tag string) {
	switch {
	case tag == "":
	case tag[0] == '$':
		if sign, _, _ := strings.Cut(tag[1:], "-"); sign != "" {
			s.currency = strings.TrimSpace(sign)
			s.add(literalToken, sign)
		}
	case strings.IndexByte("<=>", tag[0]) >= 0:
		number := strings.TrimLeft(tag, "<=>")
		if limit, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil {
			s.condition = condition{limit: limit}
			for _, c := range tag[:len(tag)-len(number)] {
				s.condition.accepts |= below << (c - '<')
			}
		}
	case strings.IndexByte("hms", tag[0]|0x20) >= 0 && strings.Trim(strings.ToLower(tag), string(tag[0]|0x20)) == "":
		s.add(elapsedToken, tag)
	}
}

func (s *section) add(kind tokenKind, text string) {
	if last := len(s.tokens) - 1; kind == literalToken && last >= 0 && s.tokens[last].kind == literalToken {
		s.tokens[last].text += text
		return
	}
	s.tokens = append(s.tokens, token{kind, text})
}

// showsDate reports whether s has date letters and no place for a number.
// Scripts write 0.0,,m and #,##0 USD without the quotes.
func (s *section) showsDate() bool {
	found, inSeconds := false, false
	for _, t := range s.tokens {
		switch t.kind {
		case dateToken, elapsedToken:
			found = found || strings.IndexByte("ymdhsa", t.text[0]|0x20) >= 0
			inSeconds = t.text[0]|0x20 == 's'
		case digitToken:
			if !inSeconds || t.text != "0" {
				return false
			}
		case generalToken:
			return false
		default:
			inSeconds = inSeconds && t.kind == pointToken
		}
	}
	return found
}

func (s *section) prepareNumber() {
	if len(s.tokens) == 0 && s.condition != (condition{}) {
		s.add(generalToken, "")
	}
	s.settleTokens()
	s.exponent = s.index(exponentToken)
	s.point = min(s.index(pointToken), s.exponent)
	if s.exponent < len(s.tokens) {
		s.percents, s.thousands = 0, 0 // Excel does not scale a mantissa
	}
	s.findFraction()
	s.wholes = countDigits(s.tokens[:s.point])
	s.decimals = countDigits(s.tokens[s.point:s.exponent])
	s.plain = s.findPlainLayout()
	for _, t := range s.tokens {
		if s.currency == "" && t.kind == literalToken {
			s.currency = currencyIn(t.text)
		}
	}
}

// settleTokens works out what commas and percent signs do, and joins what is
// only text.
func (s *section) settleTokens() {
	tokens := s.tokens
	s.tokens = nil
	afterDigit := false
	for i, t := range tokens {
		switch {
		case t.kind == commaToken && afterDigit:
			rest := tokens[i:]
			for len(rest) > 0 && rest[0].kind == commaToken {
				rest = rest[1:]
			}
			if len(rest) > 0 && rest[0].kind == digitToken {
				s.grouped = true
			} else {
				s.thousands++
			}
			continue
		case t.kind == percentToken:
			s.percents++
		case t.kind == commaToken, t.kind == dateToken, t.kind == exponentToken && !s.has(digitToken):
			t.kind = literalToken
		}
		afterDigit = t.kind == digitToken || t.kind == pointToken && afterDigit
		s.add(t.kind, t.text)
	}
}

func countDigits(tokens []token) (count int) {
	for _, t := range tokens {
		if t.kind == digitToken {
			count++
		}
	}
	return count
}

// currencyIn finds a currency in the text that a format shows.
func currencyIn(text string) string {
	if i := strings.IndexFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }); i >= 0 {
		_, size := utf8.DecodeRuneInString(text[i:])
		// US$, A$ and R$ name a currency, where M$ and K$ name a scale.
		if country := strings.TrimLeft(text[:i], " (-+"); text[i] == '$' && slices.Contains([]string{"US", "A", "AU", "C", "CA", "HK", "MX", "NT", "NZ", "R", "S"}, country) {
			return country + "$"
		}
		return text[i : i+size]
	}
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if _, err := currency.ParseISO(word); err == nil && word == strings.ToUpper(word) {
			return word
		}
		if slices.Contains([]string{"kr", "Kr", "zł", "Kč", "Ft", "Fr", "lei", "Rs", "Rp", "RM", "руб", "円", "元"}, word) {
			return word
		}
	}
	return ""
}
