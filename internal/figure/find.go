package figure

import (
	"slices"
	"strings"
	"unicode"
)

// Options say where a text stands.
type Options struct {
	Habit Habit
	// Breaks are offsets that no figure may span, such as the edges of a note mark.
	Breaks []int
	// InTable says that the text is a table's body cell. There a lone dash is
	// nil, (3) is negative, and a bare 2019 is reported, as YearLike.
	InTable bool
}

// Find lists the figures of one paragraph, in order. It takes linear time.
func Find(text string, o Options) []Figure {
	s := newScanner(text, o)
	s.scan()
	return s.found
}

// Parse reads a text that, but for white space round it, is one figure.
func Parse(text string, o Options) (Figure, bool) {
	s := newScanner(text, o)
	s.scan()
	if len(s.found) != 1 || s.found[0].Start != s.first || s.found[0].End != s.last {
		return Figure{}, false
	}
	return s.found[0], true
}

// scanner holds the state of one pass over a text.
type scanner struct {
	Options
	text string
	// mark is the habit's decimal mark.
	mark rune
	// anyMark accepts a decimal comma wherever it stands, to learn the habit.
	anyMark bool
	// text[first:last] is the text less the white space round it.
	first, last int
	// The next figure lies within text[lo:hi]: after the last, and between two breaks.
	lo, hi int
	// checked is the end of the last word that was tested for being an address.
	checked int
	// reference is the last number that named something, such as the 3 of "notes 3".
	reference reference
	// item is the last number of a list that runs through the text: "(1) ... (2)".
	item  int64
	found []Figure
}

func newScanner(text string, o Options) scanner {
	s := scanner{Options: o, text: text, mark: o.Habit.mark(), hi: len(text)}
	s.last = len(strings.TrimRightFunc(text, unicode.IsSpace))
	s.first = s.last - len(strings.TrimLeftFunc(text[:s.last], unicode.IsSpace))
	if !slices.IsSorted(s.Breaks) {
		s.Breaks = slices.Sorted(slices.Values(s.Breaks))
	}
	return s
}

func (s *scanner) scan() {
	start := 0
	for _, end := range s.Breaks {
		if start < end && end < len(s.text) {
			s.scanBetween(start, end)
			start = end
		}
	}
	s.scanBetween(start, len(s.text))
}

func (s *scanner) scanBetween(start, end int) {
	s.lo, s.hi = start, end
	if s.InTable && start <= s.first && s.first < end {
		if f, ok := s.nilCell(); ok {
			s.add(f)
			return
		}
	}
	for i := start; i < end; {
		switch c := s.text[i]; {
		case isDigit(c):
			i = s.scanNumber(i)
		case c|0x20 == 'n' && i+2 < end && s.text[i+2]|0x20 == 'l':
			if f, ok := s.nilWord(i); ok {
				s.add(f)
			}
			i = max(i+1, s.lo)
		default:
			i++
		}
	}
}

// scanNumber deals with the digits at i, and returns where to go on from.
func (s *scanner) scanNumber(i int) int {
	if end := s.addressEnd(i); end > i {
		return s.pass(end)
	}
	if s.startsWithPoint(i) {
		i--
	}
	end := i + numberLength(s.text[i:s.hi], s.mark)
	// In "Q3 250" and "Table 3 250", the first digits are not the start of 3 250.
	if head := i + countDigits(s.text[i:end]); head < end && strings.HasPrefix(s.text[head:], " ") && s.namesSomething(i, head) {
		end = head
	}
	if phone := s.phoneEnd(i, end); phone > i {
		return s.pass(phone)
	}
	n, ok := readNumber(s.text[i:end], s.mark)
	if !ok {
		return s.pass(s.codeEnd(end))
	}
	c := s.read(i, n)
	if s.inCode(&c) {
		return s.pass(s.codeEnd(end))
	}
	if !s.isQuantity(&c) {
		return s.pass(end)
	}
	f := c.figure()
	f.YearLike = n.yearLike() && f.Unit == None && f.Scale == 0 && (c.bare() || f.style.sign.brackets())
	f.Hedge = hedgeOf(s.text[:f.Start], s.text[f.End:])
	s.add(f)
	return f.End
}

// pass moves on to end, so that no figure takes in anything before it.
func (s *scanner) pass(end int) int {
	s.lo = min(end, s.hi)
	return end
}

func (s *scanner) add(f Figure) {
	if n := len(s.found); n > 0 {
		joinRange(s.text, &s.found[n-1], &f)
	}
	s.found = append(s.found, f)
	s.lo = f.End
}

// startsWithPoint reports whether the full stop before the digits at i is the
// point of ".5", and not the end of a sentence or an abbreviation.
func (s *scanner) startsWithPoint(i int) bool {
	if i <= s.lo || s.text[i-1] != '.' {
		return false
	}
	r, _ := last(s.text[:i-1])
	return r == 0 || unicode.IsSpace(r) || isDash(r) || strings.ContainsRune("(+=<>~±[", r) || currencyOfSign(r) != ""
}
