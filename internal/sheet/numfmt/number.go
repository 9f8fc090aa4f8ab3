package numfmt

import (
	"math"
	"strconv"
	"strings"
)

// appendNumber appends v, which is not negative, and reports whether it shows
// as anything but zero.
func (s *section) appendNumber(dst []byte, v float64) ([]byte, bool) {
	if s.wholes+s.decimals == 0 {
		return s.appendWords(dst, v)
	}
	var d digits
	d.set(v)
	d.scale(2*s.percents - 3*s.thousands)
	exponent := 0
	if s.exponent < len(s.tokens) {
		exponent = s.normalize(&d)
	}
	d.round(s.decimals)

	dst = s.appendWhole(dst, s.tokens[:s.point], s.wholes, &d)
	place := 0
	for _, t := range s.tokens[s.point:s.exponent] {
		if t.kind != digitToken {
			dst = append(dst, t.text...)
		} else if place--; t.text[0] == '0' || place >= d.point-d.count {
			dst = append(dst, d.at(place))
		}
	}
	if s.exponent < len(s.tokens) {
		dst = s.appendExponent(dst, exponent)
	}
	return dst, d.count > 0
}

// appendExponent appends the rest of a section, from its E.
func (s *section) appendExponent(dst []byte, exponent int) []byte {
	mark, rest := s.tokens[s.exponent].text, s.tokens[s.exponent+1:]
	dst = append(dst, mark[0])
	if exponent < 0 {
		dst = append(dst, '-')
	} else if mark[1] == '+' {
		dst = append(dst, '+')
	}
	width := 0
	for _, t := range rest {
		if t.kind == digitToken && t.text == "0" {
			width++
		}
	}
	written := false
	for _, t := range rest {
		if t.kind != digitToken {
			dst = append(dst, t.text...)
		} else if !written {
			dst, written = appendPadded(dst, max(exponent, -exponent), width), true
		}
	}
	return dst
}

// appendWords is appendNumber for a section with no placeholders.
func (s *section) appendWords(dst []byte, v float64) ([]byte, bool) {
	for _, t := range s.tokens {
		if t.kind == generalToken || t.kind == textToken {
			dst = appendGeneral(dst, v)
		} else {
			dst = append(dst, t.text...)
		}
	}
	return dst, len(s.tokens) > 0
}

// normalize rounds d, leaves the mantissa in it and returns the exponent. With
// several placeholders before the point, the exponent is a multiple of their number.
func (s *section) normalize(d *digits) int {
	exponent := func() int {
		if d.count == 0 || s.wholes == 0 {
			return d.point
		}
		return int(math.Floor(float64(d.point-1)/float64(s.wholes))) * s.wholes
	}
	d.round(s.decimals - exponent())
	power := exponent()
	d.scale(-power)
	return power
}

// appendWhole spreads the whole part of d over tokens, which hold some
// placeholders. The first of them takes all the digits that have no other.
func (s *section) appendWhole(dst []byte, tokens []token, placeholders int, d *digits) []byte {
	place := max(placeholders, d.point) - 1
	for i := range tokens {
		t := &tokens[i]
		if t.kind != digitToken {
			dst = append(dst, t.text...)
			continue
		}
		for placeholders--; place >= placeholders; place-- {
			if place >= d.point && t.text[0] != '0' {
				continue
			}
			dst = append(dst, d.at(place))
			if s.grouped && place > 0 && place%3 == 0 {
				dst = append(dst, ',')
			}
		}
	}
	for ; place >= 0; place-- {
		dst = append(dst, d.at(place))
	}
	return dst
}

// findFraction looks for placeholders over placeholders or over a number.
func (s *section) findFraction() {
	slash := s.index(slashToken)
	if slash == 0 || slash+1 >= len(s.tokens) || s.tokens[slash-1].kind != digitToken || s.point < slash {
		return
	}
	if next := s.tokens[slash+1]; next.kind != digitToken && (next.text == "" || next.text[0]-'1' >= 9) {
		return
	}
	s.slash, s.numerator = slash, slash
	for s.numerator > 0 && s.tokens[s.numerator-1].kind == digitToken {
		s.numerator--
	}
	s.point = s.numerator
}

// appendFraction is appendNumber for a section such as # ?/? or # ??/16.
func (s *section) appendFraction(dst []byte, v float64) ([]byte, bool) {
	v *= math.Pow(100, float64(s.percents))
	if v >= 1e15 {
		return appendGeneral(dst, min(v, math.MaxFloat64)), true
	}
	var tail strings.Builder
	for _, t := range s.tokens[s.slash+1:] {
		tail.WriteString(t.text)
	}
	suffix := strings.TrimLeft(tail.String(), "0123456789#?")
	under := strings.TrimSuffix(tail.String(), suffix)

	whole, part := math.Modf(v)
	denominator, _ := strconv.ParseFloat(under, 64)
	if denominator < 1 || denominator > 1e9 {
		denominator = bestDenominator(part, math.Pow10(min(len(under), 7))-1)
	}
	numerator := math.Round(part * denominator)
	if s.wholes == 0 {
		whole, numerator = 0, numerator+whole*denominator
	} else if numerator == denominator {
		whole, numerator = whole+1, 0
	}

	var d digits
	d.set(whole)
	dst = s.appendWhole(dst, s.tokens[:s.numerator], s.wholes, &d)
	switch {
	case numerator > 0 || s.wholes == 0:
		dst = append(strconv.AppendFloat(dst, numerator, 'f', 0, 64), '/')
		dst = strconv.AppendFloat(dst, denominator, 'f', 0, 64)
	case whole == 0 && s.tokens[s.index(digitToken)].text != "0":
		dst = append(dst, '0')
	}
	return append(dst, suffix...), whole+numerator > 0
}

// bestDenominator returns that of the last convergent of v's continued
// fraction whose denominator is within limit.
func bestDenominator(v, limit float64) float64 {
	previous, current := 0.0, 1.0
	for v > 1e-9 {
		term, rest := math.Modf(1/v + 1e-9)
		next := term*current + previous
		if next > limit {
			break
		}
		previous, current, v = current, next, rest-1e-9
	}
	return current
}
