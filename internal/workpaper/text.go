package workpaper

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/shopspring/decimal"
)

// clean makes a document's text safe to show. Line breaks of every kind become
// "\n". Control characters and invalid UTF-8 become U+FFFD, so that the reader
// sees that something was there. So do the overrides that would show "12" as
// "21"; the marks that right-to-left writing needs are kept.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '\t':
			return r
		case '\n', '\v', '\f', '\r', '\u0085', '\u2028', '\u2029':
			return '\n'
		case '\u202d', '\u202e', '\ufffe', '\uffff':
			return utf8.RuneError
		}
		if unicode.IsControl(r) {
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// locate returns where the figure starts in its sentence. It returns false
// rather than point at another number that looks the same.
func (f *Figure) locate() (start int, ok bool) {
	if f.Text == "" {
		return 0, false
	}
	if f.Offset > 0 && f.Offset < len(f.Sentence) && strings.HasPrefix(f.Sentence[f.Offset:], f.Text) {
		return f.Offset, true
	}
	for from := 0; ; {
		i := strings.Index(f.Sentence[from:], f.Text)
		if i < 0 {
			return start, ok
		}
		at := from + i
		from = at + len(f.Text)
		switch {
		case !standsAlone(f.Sentence, at, from):
		case at == f.Offset:
			return at, true
		case ok:
			return 0, false
		default:
			start, ok = at, true
		}
	}
}

// standsAlone reports whether text[start:end] is not part of a longer number,
// as 5 is of 15 and of 5.2.
func standsAlone(text string, start, end int) bool {
	digit := func(i int) bool { return i >= 0 && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	continues := func(i, step int) bool {
		return digit(i) || digit(i+step) && (text[i] == '.' || text[i] == ',')
	}
	return !continues(start-1, -1) && !continues(end, 1)
}

// value returns the source's value, if it has one that can be shown.
func (f *Figure) value() (float64, bool) {
	if f.Value == nil || math.IsNaN(*f.Value) || math.IsInf(*f.Value, 0) {
		return 0, false
	}
	return *f.Value, true
}

// decimalsShown returns the most decimals with which a source's value is shown.
// It returns false for one so large or small that it needs an exponent.
func decimalsShown(v float64) (int, bool) {
	switch size := math.Abs(v); {
	case size >= 1e15 || size > 0 && size < 1e-4:
		return 6, false
	case v == math.Trunc(v):
		return 0, true
	case size >= 1e6:
		return 2, true
	}
	return 6, true
}

// valueWords writes a value on the page as its format shows it in the workbook.
func valueWords(v float64) string {
	decimals, plain := decimalsShown(v)
	if !plain {
		return strconv.FormatFloat(v, 'G', 1+decimals, 64)
	}
	return humanize.Commaf(decimal.NewFromFloat(v).Round(int32(decimals)).InexactFloat64())
}

// correction returns the text that the figure should have, if that is news.
func (f *Figure) correction() string {
	if f.Expected == f.Text {
		return ""
	}
	return f.Expected
}
