// Package period reads the words that say when a figure holds: years,
// quarters, months and dates, spans such as "year to date", and scenarios such
// as "budget".
//
// [Find], [FindSpans] and [FindScenarios] give each with its range of bytes.
// [Merge] joins stacked headings, and [Compare] tells whether two periods can
// be the same. A financial year's first month is never known here, so nothing
// is concluded that would depend on it.
package period

import (
	"strings"
	"time"
)

// Period is a stretch of time as a text names it. Fields that the text leaves
// out are zero: "Q3" has no Year.
type Period struct {
	// Year is the year, or the last of a split year or range: 2025 for 2024-25.
	Year int
	// FromYear is the first year of a split year or range.
	FromYear int
	// Range tells "2018 to 2019", which is two years, from 2018-19, which is one.
	Range bool
	// Fiscal marks a year that is called financial: FY25.
	Fiscal                          bool
	Half, Quarter, Month, Day, Week int
	// Relative is set for "prior year" and the like. See [Period.Resolve].
	Relative Relative
}

// Relative names a period by its distance from the one being reported on.
type Relative string

// The relative periods. Their values are stored, so they never change.
const (
	PriorYear      Relative = "prior year"
	PriorQuarter   Relative = "prior quarter"
	PriorMonth     Relative = "prior month"
	PriorPeriod    Relative = "prior period"
	CurrentYear    Relative = "current year"
	CurrentQuarter Relative = "current quarter"
	CurrentMonth   Relative = "current month"
	CurrentPeriod  Relative = "current period"
	NextYear       Relative = "next year"
	NextQuarter    Relative = "next quarter"
	NextMonth      Relative = "next month"
)

// IsZero reports whether p names no period.
func (p Period) IsZero() bool { return p == Period{} }

func (p Period) hasYear() bool { return p.Year != 0 || p.Relative != "" }

// HasPart reports whether p names a part of a year, or a day.
func (p Period) HasPart() bool {
	return p.Half != 0 || p.Quarter != 0 || p.Month != 0 || p.Week != 0
}

func (p Period) split() bool { return p.FromYear != 0 && !p.Range }

// withYearOf returns p's part of the year in other's year.
func (p Period) withYearOf(other Period) Period {
	p.Year, p.FromYear, p.Range, p.Fiscal, p.Relative = other.Year, other.FromYear, other.Range, other.Fiscal, other.Relative
	return p
}

// Span is the span that p implies when no words state another: Q3 is a quarter
// unless it is "Q3 year to date". A date or a bare year implies none.
func (p Period) Span() Span {
	switch {
	case p.Day != 0 || p.Week != 0 || p.Range:
		return Unspecified
	case p.Month != 0:
		return Month
	case p.Quarter != 0:
		return Quarter
	case p.Half != 0:
		return Half
	case p.Fiscal || p.split():
		return FullYear
	}
	return Unspecified
}

// Merge joins a heading's period to that of the heading above it: "2026" above
// "Q3", or "Year ended 30 June" above "2019". What inner says always stands.
func Merge(outer, inner Period) Period {
	switch {
	case inner.IsZero():
		return outer
	case inner.Relative != "" && outer.Year != 0:
		if resolved := inner.Resolve(outer); !resolved.IsZero() {
			return resolved
		}
	case !inner.hasYear() && !outer.Range:
		return inner.withYearOf(outer)
	case !inner.HasPart() && !inner.Range && !outer.hasYear():
		return outer.withYearOf(inner)
	}
	return inner
}

// Resolve returns the period that a relative p means in a report on base: the
// prior year of Q3 2026 is Q3 2025. It is zero if base does not say enough. A
// period that is not relative is returned as it is.
func (p Period) Resolve(base Period) Period {
	if p.Relative == "" {
		return p
	}
	if base.Range || base.Relative != "" {
		return Period{}
	}
	direction, unit, _ := strings.Cut(string(p.Relative), " ")
	step := 0
	switch direction {
	case "prior":
		step = -1
	case "next":
		step = 1
	}
	year := Period{}.withYearOf(base)
	switch {
	case unit == "period" && step == 0:
		return base
	case unit == "year" && base.Year != 0:
		if p.HasPart() {
			year = p.withYearOf(base)
		} else if step < 0 {
			year = base // a comparative is like for like
		}
		return year.addYears(step)
	case unit == "quarter" && base.Quarter != 0:
		year.Quarter, step = wrap(base.Quarter+step, 4)
		return year.addYears(step)
	case unit == "month" && base.Month != 0:
		year.Month, step = wrap(base.Month+step, 12)
		if base.Fiscal || base.split() { // the year turns at a month that is not known
			return Period{Month: year.Month}
		}
		return year.addYears(step)
	case unit == "period" && !base.HasPart():
		return base.addYears(step)
	}
	return Period{} // the period before Q3 may be Q2 or last year's Q3
}

// wrap brings n, at most one step out, into 1..count, and says which way the year moved.
func wrap(n, count int) (wrapped, years int) {
	switch {
	case n < 1:
		return count, -1
	case n > count:
		return 1, 1
	}
	return n, 0
}

func (p Period) addYears(years int) Period {
	if p.Year == 0 {
		return p
	}
	p.Year += years
	if p.FromYear != 0 {
		p.FromYear += years
	}
	if p.Month == 2 && p.Day == 29 && years != 0 {
		p.Day = 28
	}
	return p
}

// FromTime is the period of a date cell, as fine as its number format shows:
// "mmm-yy" gives a month. A time of day gives the zero Period.
func FromTime(t time.Time, format string) Period {
	letters := formatLetters(format)
	p := Period{Year: t.Year(), Month: int(t.Month()), Day: t.Day()}
	switch {
	case strings.Contains(letters, "d"), letters == "general":
	case strings.ContainsAny(letters, "hs"):
		return Period{}
	case strings.Contains(letters, "m"):
		p.Day = 0
	case strings.Contains(letters, "y"):
		p.Month, p.Day = 0, 0
	}
	return p
}

// formatLetters returns a number format in lower case, less its literal text,
// colours and locales.
func formatLetters(format string) string {
	var b strings.Builder
	var closer byte
	for i := 0; i < len(format); i++ {
		switch c := format[i]; {
		case closer != 0:
			if c == closer {
				closer = 0
			}
		case c == '"':
			closer = '"'
		case c == '[':
			closer = ']'
		case c == '\\':
			i++
		default:
			b.WriteByte(c)
		}
	}
	return strings.ToLower(b.String())
}
