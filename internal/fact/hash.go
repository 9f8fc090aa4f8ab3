package fact

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"unicode"
)

// The hashes in this file are stored in keys. Changing one would cost every
// link its way of telling twins and renamed tables apart.

// A mark is the 48-bit hash of a heading, or of some values. Zero is none.
type mark uint64

const markBits = 48

func markOf(hash uint64) mark { return mark(mix(hash)>>(64-markBits) | 1) }

func (m mark) MarshalText() ([]byte, error) {
	return base64.RawURLEncoding.AppendEncode(nil, binary.BigEndian.AppendUint64(nil, uint64(m))[2:]), nil
}

func (m *mark) UnmarshalText(text []byte) error {
	raw, err := base64.RawURLEncoding.AppendDecode([]byte{0, 0}, text)
	if err != nil || len(raw) != 8 {
		return errors.New("a link's key is damaged")
	}
	*m = mark(binary.BigEndian.Uint64(raw))
	return nil
}

const prime = 1099511628211

// mix spreads the bits of a hash, as SplitMix64 does.
func mix(h uint64) uint64 {
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

// foldText adds a heading to a hash, without what never changes its meaning:
// capitals, the kind of dash or apostrophe, a final colon or asterisk.
func foldText(h uint64, text string) uint64 {
	for _, r := range strings.TrimRight(text, ":*†‡ ") {
		switch {
		case 'A' <= r && r <= 'Z':
			r += 'a' - 'A'
		case r < 0x80:
		case r == '–' || r == '—':
			r = '-'
		case r == '’':
			r = '\''
		default:
			r = unicode.ToLower(r)
		}
		h = (h ^ uint64(r)) * prime
	}
	return mix(h + 1)
}

func foldTexts(h uint64, texts []string) uint64 {
	for _, text := range texts {
		h = foldText(h, text)
	}
	return h
}

// nameOf is the mark of all that names a line.
func nameOf(path []string, measure, code string, named bool) mark {
	h := foldTexts(0, path)
	if measure != "" || code != "" {
		h = foldText(foldText(h, measure), code)
	}
	if !named {
		h++
	}
	return markOf(h)
}

func leafOf(path []string) mark { return nameOf(path[max(0, len(path)-1):], "", "", true) }

// trace sums some values in a way that does not depend on their order.
type trace struct {
	sum uint64
	// digits counts significant digits: with few, equal sums may be chance.
	digits int
}

// hashOf works in single precision, because programs save different last digits.
func hashOf(v float64) uint64 {
	if v == 0 {
		return 0
	}
	return mix(uint64(math.Float32bits(float32(v))))
}

func traceOf(v float64) trace {
	if v == 0 {
		return trace{}
	}
	t := trace{sum: hashOf(v), digits: 6}
	hundredths := math.Abs(v) * 100
	if whole := math.Round(hundredths); whole < 1e15 && math.Abs(hundredths-whole) < 1e-9*hundredths {
		n := int64(whole)
		for n%10 == 0 {
			n /= 10
		}
		for t.digits = 0; n > 0; n /= 10 {
			t.digits++
		}
	}
	return t
}

func (t trace) plus(u trace) trace { return trace{t.sum + u.sum, t.digits + u.digits} }

func (t trace) minus(u trace) trace { return trace{t.sum - u.sum, t.digits - u.digits} }

// mark is zero if the values say too little to tell one line of that name from another.
func (t trace) mark(name mark) mark {
	if t.digits < 3 {
		return 0
	}
	return markOf(t.sum + uint64(name))
}
