// Package period reads the words that say when a figure holds: years,
// quarters, months and dates, spans such as "year to date", and scenarios such
// as "budget".
//
// [Find], [FindSpans] and [FindScenarios] give each with its range of bytes.
// [Merge] joins stacked headings, and [Compare] tells whether two periods can
// be the same. A financial year's first month is never known here, so nothing
// is concluded that would depend on it.
package period

import "time"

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

// FromTime is the period that a date cell with that number format shows.
func FromTime(t time.Time, format string) Period {
	return Period{Year: t.Year(), Month: int(t.Month()), Day: t.Day()}
}
