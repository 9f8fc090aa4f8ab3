package fact

import (
	"slices"

	"github.com/tieout/tieout/internal/period"
)

// interval places a line that names no year between the nearest lines that do.
// It is all that tells one year's "Granted" from another's in a table of
// movements, or the "Change" after 2026 from the one after 2025.
type interval struct {
	// From and To are zero at the ends of the table.
	From period.Period `json:"from,omitzero"`
	To   period.Period `json:"to,omitzero"`
	// Nth is the line's place among the Of lines of its name in the interval.
	Nth int `json:"nth,omitempty"`
	Of  int `json:"of"`
}

// intervalAt returns nil for a line that names a year, and on a side where none does.
func (a *axis) intervalAt(line int) *interval {
	years := a.timeline().withYear
	if len(years) == 0 || a.lines[line].Period.Year != 0 {
		return nil
	}
	s, from, to := &interval{}, 0, len(a.lines)
	n, _ := slices.BinarySearch(years, line)
	if n > 0 {
		from, s.From = years[n-1], a.lines[years[n-1]].Period
	}
	if n < len(years) {
		to, s.To = years[n], a.lines[years[n]].Period
	}
	name := a.names[line]
	twins := a.sorted.with(name)
	first := twins.from(name, from)
	s.Nth, s.Of = twins.from(name, line)-first, twins.from(name, to)-first
	return s
}

// repeatsByPeriod reports whether lines of k's name stand among other periods too.
func (k *LineKey) repeatsByPeriod() bool {
	return k.Among != nil && k.Twin != nil && k.Among.Of < k.Twin.Of
}

// IsOtherPeriodOf reports whether k has the headings of was, but stands among other periods.
func (k *LineKey) IsOtherPeriodOf(was *LineKey) bool {
	return k.repeatsByPeriod() && was.Among != nil && (k.Among.From != was.Among.From || k.Among.To != was.Among.To)
}

// inInterval lists the lines of k's name that stand among the moved periods as k did among its own.
func (a *axis) inInterval(k *LineKey, move func(period.Period) period.Period) []int {
	var lines []int
	for _, twin := range a.sorted.with(k.name()) {
		s := a.intervalAt(twin.line)
		if s == nil || s.Nth != k.Among.Nth || s.Of != k.Among.Of {
			continue
		}
		agree, differ := false, false
		for _, edge := range [...][2]period.Period{{k.Among.From, s.From}, {k.Among.To, s.To}} {
			if was, now := edge[0], edge[1]; !was.IsZero() && !now.IsZero() {
				near := isNear(now, move(was))
				agree, differ = agree || near, differ || !near
			}
		}
		if agree && !differ {
			lines = append(lines, twin.line)
		}
	}
	return lines
}
