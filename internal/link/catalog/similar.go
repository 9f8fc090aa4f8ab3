package catalog

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/period"
)

// Clash reports whether two meanings exclude each other by period, span or scenario.
func Clash(a, b fact.Meaning) bool {
	return a.Scenario != "" && b.Scenario != "" && a.Scenario != b.Scenario ||
		a.Span.Clashes(b.Span) || isPartOf(a, b) || isPartOf(b, a) || period.Compare(a.Period, b.Period) == period.Clash
}

// isPartOf reports whether a is a month or quarter on its own and b a year to date.
func isPartOf(a, b fact.Meaning) bool {
	span := a.Period.Span()
	return b.Span == period.YearToDate && a.Span == "" && (span == period.Month || span == period.Quarter)
}

// Opposed reports whether one label has a word, such as "opening", where the
// other has its opposite.
func Opposed(a, b *Label) bool { return opposes(a, b) || opposes(b, a) }

func opposes(a, b *Label) bool {
	for _, term := range a.Leaf().Terms {
		for _, opposite := range words.Opposites(term.Text) {
			if b.Leaf().has(opposite) && !a.Has(opposite) && !b.Has(term.Text) {
				return true
			}
		}
	}
	return false
}

// Similarity says how surely two labels name the same line: 1 for the same
// words, 0 for nothing in common, and -1 if they exclude each other.
func Similarity(a, b *Label) float64 {
	if Clash(a.Meaning, b.Meaning) && (a.Key != b.Key || len(a.Headings) == len(b.Headings)) {
		return -1
	}
	var leaf, path overlap
	if len(a.Headings) > 0 && len(b.Headings) > 0 {
		leaf.add(a.Headings[len(a.Headings)-1:], b.Headings[len(b.Headings)-1:])
	}
	path.add(a.Headings, b.Headings)
	for _, o := range []*overlap{&leaf, &path} {
		o.addMeanings(a, b)
	}
	inner := leaf.share()
	switch {
	case a.Key != "" && a.Key == b.Key:
		inner = 1
	case inner < 1 && Opposed(a, b):
		return -1
	case abbreviates(a.Leaf(), b.Leaf()) || abbreviates(b.Leaf(), a.Leaf()):
		return max(0.8, inner)
	}
	if path.all == 0 {
		return inner
	}
	// A heading may be at another level, or merged with its parent, on one side.
	return max(0.7*inner+0.3*path.share(), 0.9*path.share())
}

func abbreviates(short, long Heading) bool {
	return short.Acronym != "" && short.Acronym == long.Initials
}

// overlap weighs what two labels share against all that they say.
type overlap struct{ shared, all float64 }

func (o *overlap) share() float64 {
	if o.all == 0 {
		return 0
	}
	return o.shared / o.all
}

func (o *overlap) count(weight float64, shared bool) {
	o.all += weight
	if shared {
		o.shared += weight
	}
}

func (o *overlap) add(a, b []Heading) {
	const blandWeight = 0.4
	for range 2 {
		for _, h := range a {
			for _, term := range h.Terms {
				o.count(term.Weight, slices.ContainsFunc(b, func(other Heading) bool { return other.hasLike(term.Text) }))
			}
			for _, term := range h.Bland {
				o.count(blandWeight, slices.ContainsFunc(b, func(other Heading) bool { return slices.Contains(other.Bland, term) }))
			}
		}
		a, b = b, a
	}
}

// addMeanings counts a period, span or scenario as a word. One that a label
// leaves out costs little, as its table's title often gives it.
func (o *overlap) addMeanings(a, b *Label) {
	const unsaid = 0.3
	qualifier := func(inA, inB bool, same float64) {
		if inA && inB {
			o.shared += 2 * same
			o.all += 2
		} else if inA || inB {
			o.all += unsaid
		}
	}
	samePeriod := 0.0
	if len(a.Periods) > 0 && len(b.Periods) > 0 {
		switch period.Compare(a.Periods[0], b.Periods[0]) {
		case period.Same:
			samePeriod = 1
		case period.Compatible:
			samePeriod = 0.85
		default:
		}
	}
	qualifier(len(a.Periods) > 0, len(b.Periods) > 0, samePeriod)
	qualifier(a.Scenario != "", b.Scenario != "", 1)
	if a.Against != "" || b.Against != "" {
		o.count(2, a.Against == b.Against)
	}
	qualifier(a.Span == period.YearToDate, b.Span == period.YearToDate, 1)
}

// hasLike is has, allowing for a word cut short: "Ont" for Ontario.
func (h Heading) hasLike(term string) bool {
	for _, t := range h.Terms {
		short, long := t.Text, term
		if len(short) > len(long) {
			short, long = long, short
		}
		if short == long || len(short) >= 3 && short[0] > '9' && strings.HasPrefix(long, short) && short != "non" {
			return true
		}
	}
	return false
}
