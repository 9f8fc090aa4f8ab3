package figure

import "strings"

// candidate is a number with all that is written on it. Whether it is a figure
// depends on what surrounds it.
type candidate struct {
	Figure
	number number
}

// bare reports whether the candidate is a number and nothing else.
func (c *candidate) bare() bool { return len(c.Text) == len(c.number.text) }

// read gathers the sign, currency and suffix round the number that starts at start.
func (s *scanner) read(start int, n number) candidate {
	c := candidate{number: n}
	c.Decimals, c.style.layout = n.decimals, n.layout
	end := start + len(n.text)
	if !s.readSigned(&c, start, end) {
		currency, rest := cutCurrencyBefore(s.text[s.lo:start])
		c.Start, c.style.lead = s.lo+len(rest), s.text[s.lo+len(rest):start]
		c.End = end + c.takeSuffix(currency, readSuffix(s.text[end:s.hi], &n, currency != "", s.mark))
		s.readTrailingMinus(&c)
		before, _ := last(trimRight(s.text[s.lo:c.Start]))
		after, _ := first(trimLeft(s.text[c.End:s.hi]))
		c.Bracketed = before == '(' && after == ')'
	}
	s.place(&c)
	return c
}

// place records the candidate's text, and how it stands in the paragraph.
func (s *scanner) place(c *candidate) {
	c.Text = s.text[c.Start:c.End]
	c.style.alone = s.startsField(c.Start) && s.endsField(c.End)
	c.style.cell = s.InTable && c.Start == s.first && c.End == s.last
	c.style.joined = !signMayFollow(s.text[:c.Start])
}

// takeSuffix records the units of a figure, and returns the length of its suffix.
func (c *candidate) takeSuffix(currency string, x suffix) int {
	c.style.tail, c.Scale, c.Unit, c.Currency = x.text, x.scale, x.unit, x.currency
	if currency != "" {
		c.Unit, c.Currency = Money, currency
	}
	return len(x.text)
}

// readSigned fills in c if the digits in text[start:end] have a sign or the
// brackets of a negative, on either side of a currency.
func (s *scanner) readSigned(c *candidate, start, end int) bool {
	var mark sign
	var currency, lead, rest string
	before := s.text[s.lo:start]
	if mark.open, rest = cutOpener(before); mark.open != "" {
		before = rest
		currency, rest = cutCurrencyBefore(before)
		lead, mark.inside = before[len(rest):], currency != ""
	} else {
		currency, rest = cutCurrencyBefore(before)
		lead = before[len(rest):]
		if mark.open, rest = cutOpener(rest); mark.open == "" {
			return false
		}
	}
	start = s.lo + len(rest)

	after := s.text[end:s.hi]
	if mark.brackets() {
		mark.close = closer(after)
		mark.early = mark.close != ""
	}
	x := readSuffix(after[len(mark.close):], &c.number, currency != "", s.mark)
	if mark.brackets() && !mark.early {
		mark.close = closer(after[len(x.text):])
	}
	end += len(mark.close) + len(x.text)

	alone := s.startsField(start) && s.endsField(end)
	switch {
	case mark.brackets() && mark.close == "":
		// Some tables keep the closing bracket in a column of its own.
		if !s.InTable || start != s.first || end != s.last {
			return false
		}
	case mark.brackets():
		opensCell := s.InTable && start == s.first && isOneWord(s.text[end:])
		unitOutside := mark.early && x.text != "" && !c.number.yearLike()
		if !alone && !opensCell && !mark.inside && !unitOutside {
			return false
		}
	case !alone && !isSign(s.text[:start], mark, lead):
		return false
	}
	c.Start, c.End, c.style.sign, c.style.lead = start, end, mark, lead
	c.takeSuffix(currency, x)
	return true
}

// cutOpener takes what may be a sign or an opening bracket, and any spaces
// after it, off the end of s.
func cutOpener(s string) (opener, rest string) {
	r, rest := last(trimRight(s))
	if r == '(' || r == '+' || isMinus(r) {
		return s[len(rest):], rest
	}
	return "", s
}

// closer returns the closing bracket, with any spaces before it, that s starts with.
func closer(s string) string {
	if rest, ok := strings.CutPrefix(trimLeft(s), ")"); ok {
		return s[:len(s)-len(rest)]
	}
	return ""
}

// isSign tells a sign in running text from a hyphen, a dash and a bullet.
func isSign(before string, mark sign, lead string) bool {
	if trimRight(mark.open) != mark.open {
		return false
	}
	if mark.inside {
		code, _ := lastWord(lead)
		return code == "" // not "EUR-5"
	}
	return signMayFollow(before)
}

func signMayFollow(before string) bool {
	r, rest := last(before)
	switch r {
	case '/':
		return !strings.HasSuffix(rest, "+") // +/-5 has no sign
	case 0, '\t', '\n', '(', '[', '=', ':', ';', ',', '~', '≈', '<', '>', '≤', '≥', '"', '“', '—':
		return true
	}
	return isSpace(r) || r >= 0x2E80 || isInvisible(r) && !endsWithDigit(rest)
}

// readTrailingMinus takes in the minus that ledgers print after a cell's digits.
func (s *scanner) readTrailingMinus(c *candidate) {
	r, rest := first(s.text[c.End:s.hi])
	end := s.hi - len(rest)
	if s.InTable && isMinus(r) && c.Start == s.first && end == s.last && !c.number.yearLike() {
		c.style.sign.close, c.End = s.text[c.End:end], end
	}
}

// startsField reports whether a cell, a line of one or a tab stop starts at i.
func (s *scanner) startsField(i int) bool {
	r, _ := last(trimRight(s.text[:i]))
	return r == '\t' && (s.InTable || !startsLine(s.text[:i])) || s.InTable && (r == 0 || r == '\n')
}

// endsField reports whether only note marks lie between i and the end of a field.
func (s *scanner) endsField(i int) bool {
	rest := strings.TrimLeftFunc(s.text[i:s.hi], func(r rune) bool {
		return isSpace(r) || strings.ContainsRune("*†‡^¹²³⁴⁵⁶⁷⁸⁹⁰", r)
	})
	if len(rest) >= 3 && (rest[0] == '(' && rest[2] == ')' || rest[0] == '[' && rest[2] == ']') {
		rest = trimLeft(rest[3:])
	}
	return rest == "" || rest[0] == '\t' || rest[0] == '\n'
}

func isOneWord(s string) bool {
	word, rest := firstWord(trimLeft(s))
	return trimLeft(rest) == "" && (len(word) == 1 || !isCapitalised(word))
}

// figure completes a candidate that has proved to be one.
func (c *candidate) figure() Figure {
	f := c.Figure
	f.Value = c.number.value()
	if f.style.sign.negative() {
		f.Value = f.Value.Neg()
	}
	return f
}
