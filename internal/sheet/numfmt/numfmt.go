// Package numfmt shows numbers as Excel's number formats do, in an English
// (United States) installation and a column that is wide enough. Colours are
// dropped, and so is the padding that only lines figures up.
package numfmt

import (
	"bytes"
	"math"
	"slices"
)

// Format is a compiled format code. It is safe for concurrent use.
type Format struct {
	code     string
	sections []section // for numbers, in the order in which they are tried
	text     *section
	hasDates bool
}

// maxCode is well above Excel's limit of 255 characters.
const maxCode = 1024

// Compile reads a format code. Every code has a meaning: "" is General, and
// what is not understood is shown as it stands.
func Compile(code string) *Format {
	f := &Format{code: code}
	if code != "" && len(code) <= maxCode {
		f.sections = parse(code)
	}
	if last := len(f.sections) - 1; last >= 3 || last >= 0 && f.sections[last].has(textToken) {
		last = min(last, 3)
		f.text, f.sections = &f.sections[last], f.sections[:last]
	}
	if len(f.sections) == 0 {
		f.sections = parse("General")
	}
	f.implyConditions()
	f.hasDates = slices.ContainsFunc(f.sections, func(s section) bool { return s.isDate })
	return f
}

// implyConditions gives sections the conditions that follow from their order:
// positive, negative, zero.
func (f *Format) implyConditions() {
	first := &f.sections[0].condition
	switch len(f.sections) {
	case 2:
		if *first == (condition{}) {
			*first = condition{accepts: above | equal}
		}
		if second := &f.sections[1].condition; *second == (condition{}) && first.accepts&above != 0 && first.accepts&below == 0 && first.limit == 0 {
			*second = condition{accepts: below | equal}
		}
	case 3:
		if *first == (condition{}) {
			*first = condition{accepts: above}
		}
		if second := &f.sections[1].condition; *second == (condition{}) {
			*second = condition{accepts: below}
		}
	}
}

// Code returns the code that f was compiled from.
func (f *Format) Code() string { return f.code }

// Percent reports whether f shows a number times 100.
func (f *Format) Percent() bool { return f.sections[0].percents > 0 }

// Currency returns the currency sign or code that f shows, or "".
func (f *Format) Currency() string { return f.sections[0].currency }

// Thousands returns how many times f divides every number by 1,000. A format
// whose scale depends on the number, "1.2m" or "340k", has none.
func (f *Format) Thousands() int {
	thousands := f.sections[0].thousands
	for i := range f.sections {
		// The section for zero is often a bare 0 or a dash, whatever the scale.
		s := &f.sections[i]
		if s.thousands != thousands && f.sections[0].condition.limit != 0 {
			return 0
		}
	}
	return thousands
}

// IsDate reports whether f shows v as a date, a time or a length of time.
func (f *Format) IsDate(v float64, date1904 bool) bool {
	if !f.hasDates {
		return false
	}
	s := f.choose(v)
	return s != nil && s.isDate && inCalendar(v, date1904)
}

// Append appends v as f shows it. Where Excel would fill the cell with #, as
// for a negative date, v is shown as General.
func (f *Format) Append(dst []byte, v float64, date1904 bool) []byte {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return append(dst, "#NUM!"...)
	}
	s := f.choose(v)
	if s == nil || s.isDate && !inCalendar(v, date1904) {
		return appendGeneral(dst, v)
	}
	start := len(dst)
	var shown bool // whether anything but zeros was
	switch {
	case s.isDate:
		dst, shown = s.appendDate(dst, math.Abs(v), date1904), true
	case s.plain != nil && math.Abs(v) < s.plain.limit:
		dst, shown = s.appendPlain(dst, math.Abs(v))
	case s.slash > 0:
		dst, shown = s.appendFraction(dst, math.Abs(v))
	default:
		dst, shown = s.appendNumber(dst, math.Abs(v))
	}
	if len(dst) > start && (dst[start] == ' ' || dst[len(dst)-1] == ' ') {
		dst = append(dst[:start], bytes.Trim(dst[start:], " ")...)
	}
	if v < 0 && shown && !s.condition.negativeOnly() {
		dst = append(dst, 0)
		copy(dst[start+1:], dst[start:])
		dst[start] = '-'
	}
	return dst
}

// AppendText appends the text of a cell as f shows it.
func (f *Format) AppendText(dst []byte, text string) []byte {
	if f.text == nil {
		return append(dst, text...)
	}
	for _, t := range f.text.tokens {
		if t.kind == textToken {
			dst = append(dst, text...)
		} else {
			dst = append(dst, t.text...)
		}
	}
	return dst
}

func (f *Format) choose(v float64) *section {
	for i := range f.sections {
		if f.sections[i].condition.holds(v) {
			return &f.sections[i]
		}
	}
	return nil
}

// condition says which numbers a section is for. The zero value is for all.
type condition struct {
	accepts sides
	limit   float64
}

type sides uint8

const (
	below sides = 1 << iota
	equal
	above
)

func (c condition) holds(v float64) bool {
	return c.accepts == 0 || c.accepts&below != 0 && v < c.limit || c.accepts&equal != 0 && v == c.limit || c.accepts&above != 0 && v > c.limit
}

// negativeOnly reports whether no positive number reaches the section, which
// must then spell out its own minus sign or brackets.
func (c condition) negativeOnly() bool {
	return c.accepts != 0 && c.accepts&above == 0 && c.limit <= 0
}
