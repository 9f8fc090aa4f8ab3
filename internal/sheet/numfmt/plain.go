package numfmt

import (
	"math"
	"slices"
	"strings"
)

// plainLayout is a section such as "$"#,##0.00 or 0.0%, as nearly all are. Its
// numbers are shown in a few integer steps, and not placeholder by placeholder.
type plainLayout struct {
	before, after string
	// factor turns a number into a count of its last shown digit.
	factor float64
	// limit keeps that count small enough for a float to be sure of its fraction.
	limit float64
}

func (s *section) findPlainLayout() *plainLayout {
	first := s.index(digitToken)
	if s.slash > 0 || s.exponent < len(s.tokens) || first >= s.point || s.point-first != s.wholes || s.decimals > 8 {
		return nil
	}
	end := s.point
	if end < len(s.tokens) {
		end += 1 + s.decimals
	}
	digits := join(s.tokens[first:end])
	if want := "0." + strings.Repeat("0", s.decimals); strings.TrimLeft(digits, "#") != strings.TrimSuffix(want, ".") ||
		slices.ContainsFunc(s.tokens[end:], func(t token) bool { return t.kind == digitToken }) {
		return nil
	}
	power := s.decimals + 2*s.percents - 3*s.thousands
	if power < -12 || power > 12 {
		return nil
	}
	return &plainLayout{join(s.tokens[:first]), join(s.tokens[end:]), math.Pow10(power), math.Pow10(11 - power)}
}

func join(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.text)
	}
	return text.String()
}

// appendPlain gives what appendNumber would, and leaves to it any number that
// is too near a half for floating point to round.
func (s *section) appendPlain(dst []byte, v float64) ([]byte, bool) {
	scaled := v * s.plain.factor
	count := math.Floor(scaled + 0.5)
	if math.Abs(scaled-count) > 0.499 {
		return s.appendNumber(dst, v)
	}
	var buffer [32]byte
	i, rest := len(buffer), uint64(count)
	put := func(c byte) {
		i--
		buffer[i] = c
	}
	for range s.decimals {
		put(byte('0' + rest%10))
		rest /= 10
	}
	if s.decimals > 0 {
		put('.')
	}
	for inGroup := 0; inGroup == 0 || rest > 0; inGroup++ {
		if inGroup == 3 && s.grouped {
			put(',')
			inGroup = 0
		}
		put(byte('0' + rest%10))
		rest /= 10
	}
	return append(append(append(dst, s.plain.before...), buffer[i:]...), s.plain.after...), count > 0
}
