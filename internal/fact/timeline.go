package fact

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/period"
)

// window is the periods that stand beside a line and give it its meaning:
// "Change", "Total" and "YTD" are about whichever periods their table shows.
type window struct {
	First period.Period `json:"first"`
	Last  period.Period `json:"last"`
}

// timeline is the periods and scenarios along an axis.
type timeline struct {
	window
	// dense says that periods are what the axis is made of.
	dense bool
	// steps gives the line at which one period without a year follows another.
	steps     map[[2]period.Period]int
	scenarios map[period.Period][]period.Scenario
	// withYear are the lines, in order, whose period has a year.
	withYear []int
}

func partOfYear(p period.Period) period.Period {
	return period.Period{Half: p.Half, Quarter: p.Quarter, Month: p.Month, Day: p.Day, Week: p.Week}
}

func yearOf(p period.Period) period.Period {
	return period.Period{Year: p.Year, FromYear: p.FromYear, Range: p.Range, Fiscal: p.Fiscal, Relative: p.Relative}
}

func hasPart(p period.Period) bool { return !partOfYear(p).IsZero() }

// endOf orders periods by when they end.
func endOf(p period.Period) int {
	return p.Year*100000 + max(p.Month, 3*p.Quarter, 6*p.Half)*100 + p.Day + p.Week
}

// floats reports whether a line's own heading leaves its period open.
func (l *Line) floats() bool {
	return !hasPart(l.Period) && (l.Period.Year == 0 || l.Span == period.YearToDate || l.Span == period.LastTwelveMonths)
}

func (a *axis) timeline() *timeline {
	a.timeOnce.Do(func() {
		var dated []int
		parts := 0
		for i := range a.lines {
			l := &a.lines[i]
			a.time.noteScenario(l)
			// A year alone in a longer heading is more often part of a name.
			if !l.floats() && (l.traits&onlyPeriod != 0 || hasPart(l.Period) || l.Period.Fiscal || l.Scenario != "" || len(a.lines) <= 6) {
				if dated = append(dated, i); l.Period.Year != 0 {
					a.time.withYear = append(a.time.withYear, i)
				}
				if hasPart(l.Period) {
					parts++
				}
			}
		}
		a.time.dense = 3*len(dated) >= len(a.lines)
		if parts > 0 {
			dated = slices.DeleteFunc(dated, func(i int) bool { return !hasPart(a.lines[i].Period) })
		}
		for _, i := range dated {
			a.time.extend(a.lines[i].Period, i)
		}
	})
	return &a.time
}

func (t *timeline) noteScenario(l *Line) {
	if l.Scenario == "" || slices.Contains(t.scenarios[l.Period], l.Scenario) {
		return
	}
	if t.scenarios == nil {
		t.scenarios = map[period.Period][]period.Scenario{}
	}
	t.scenarios[l.Period] = append(t.scenarios[l.Period], l.Scenario)
}

// extend takes periods with a year by the calendar, and others as they come.
func (t *timeline) extend(p period.Period, line int) {
	switch {
	case t.First.IsZero():
		t.First, t.Last = p, p
	case p.Year == 0 && t.Last.Year == 0:
		if t.steps == nil {
			t.steps = map[[2]period.Period]int{}
		}
		if p != t.Last {
			t.steps[[2]period.Period{t.Last, p}] = line
		}
		t.Last = p
	case endOf(p) > endOf(t.Last):
		t.Last = p
	case endOf(p) < endOf(t.First):
		t.First = p
	}
}

// windowAt returns the window that a line's meaning depends on, or nil.
func (a *axis) windowAt(line int, cross *Line) *window {
	t, l := a.timeline(), &a.lines[line]
	if t.First.IsZero() || !l.floats() && l.Period.Year != 0 || !cross.floats() && l.floats() {
		return nil
	}
	return &t.window
}

// hasSlid reports whether a line that stood beside the periods of old is now about others.
func (a *axis) hasSlid(line int, old *window) bool {
	if old == nil {
		return false
	}
	now := a.timeline()
	if now.First.IsZero() || now.window == *old {
		return false
	}
	// In Q3 Q4 Q1 Q2, which was Q2 Q3 Q4 Q1, the Q2 is another year's.
	wrap, wraps := now.steps[[2]period.Period{old.Last, old.First}]
	wraps = wraps && len(now.steps) > 1
	switch {
	case !a.lines[line].floats():
		return wraps && line >= wrap
	case now.First == old.Last && now.Last == old.First && !wraps:
		return false // the same periods, from right to left
	default:
		return now.Last != old.Last && (now.dense || now.First != old.First)
	}
}

// comparedAt returns the scenarios that a line such as "Variance" is worked out from.
func (a *axis) comparedAt(line int) []period.Scenario {
	l := &a.lines[line]
	scenarios := a.timeline().scenarios[l.Period]
	if len(scenarios) == 0 || !l.named {
		return nil
	}
	for _, w := range wordsOf(strings.Join(l.Path, " ")) {
		switch w {
		case "var", "variance", "change", "diff", "difference", "delta", "vs", "v", "gap", "fav", "growth", "δ":
			return scenarios
		}
	}
	if l.Scenario == "" && isRatio(l.Unit) {
		return scenarios
	}
	return nil
}

// lostScenario returns one of old that no longer stands beside a line, or "".
func (a *axis) lostScenario(line int, old []period.Scenario) period.Scenario {
	for _, s := range old {
		if !slices.Contains(a.timeline().scenarios[a.lines[line].Period], s) {
			return s
		}
	}
	return ""
}
