package link

import (
	"math"
	"slices"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/period"
)

// What makes the words pick one row or column of a table over another, as
// logarithms of odds.
const (
	// termFit is for each term of a heading that is in the words.
	termFit = 1.0
	// headingFit is for a heading that is there in full, and unsaidHeading is
	// the cost of having a heading at all: "Total" needs no mention.
	headingFit    = 4.0
	unsaidHeading = 2.3
	// outerHeading is how much a heading counts when it has others under it.
	outerHeading = 0.8
	// statedFit is for a period, span or scenario in the figure's own phrase;
	// impliedFit and ambientFit are for those further off.
	statedFit  = 4.0
	impliedFit = 3.0
	sectionFit = 2.5
	ambientFit = 1.2
	// unsaidFit is the cost of a budget, forecast or year to date that the words do not mention.
	unsaidFit   = 2.5
	movementFit = 2.0
	unitFit     = 2.5
	totalFit    = 0.5
)

// view is a table as one figure's words see it.
type view struct {
	*catalog.Table
	claim *claim.Claim
	// odds has, for each row and column, the logarithm of the chance that the
	// words mean it. It is nil for an axis that is too long to read in full.
	odds [2][]float64
	// topic is the share of the words that the table uses.
	topic float64
}

func (s *subject) view(t *catalog.Table) *view {
	for _, v := range s.views {
		if v.Table == t {
			return v
		}
	}
	v := &view{Table: t, claim: s.Claim, topic: s.topic(t)}
	for axis := range v.odds {
		labels := t.Axes[axis].Labels()
		if labels == nil {
			continue
		}
		v.odds[axis] = make([]float64, len(labels))
		for i := range labels {
			v.odds[axis][i] = fit(s.Claim, &labels[i])
		}
		normalise(v.odds[axis])
	}
	s.views = append(s.views, v)
	return v
}

// topic returns the share of the figure's words that a table uses.
func (s *subject) topic(t *catalog.Table) float64 {
	shared, all := 0.0, 0.5
	for _, term := range s.terms {
		all += term.Weight
		if t.Uses(term.Text) {
			shared += term.Weight
		}
	}
	return shared / all
}

// normalise turns scores into logarithms of chances that add up to one.
func normalise(scores []float64) {
	if len(scores) == 0 {
		return
	}
	top, sum := slices.Max(scores), 0.0
	for _, score := range scores {
		sum += math.Exp(score - top)
	}
	total := top + math.Log(sum)
	for i := range scores {
		scores[i] -= total
	}
}

func (v *view) lineOdds(axis, line int) float64 {
	if v.odds[axis] != nil {
		return v.odds[axis][line]
	}
	// In a long list, lines share words, so only a heading that is there in
	// full narrows the choice: to the lines that have it.
	a := v.Axes[axis]
	all := float64(len(a.Lines))
	odds := -math.Log(all)
	for i, h := range a.Label(line).Headings {
		odds += math.Pow(coverage(v.claim, h), 3) * math.Log(all/float64(len(a.Under(a.Lines[line].Path[i]))))
	}
	return min(odds, 0)
}

// coverage is how much of a heading is in a claim's words.
func coverage(c *claim.Claim, h catalog.Heading) float64 {
	found, all := weighTerms(c, h)
	if all == 0 {
		return 0
	}
	return found / all
}

func weighTerms(c *claim.Claim, h catalog.Heading) (found, all float64) {
	for _, term := range h.Terms {
		all += term.Weight
		if salience := c.Words[term.Text]; salience > 0 {
			found += term.Weight * salience * math.Sqrt(salience)
		}
	}
	return found, all
}

// fit says how well a claim's words suit a row or column.
func fit(c *claim.Claim, label *catalog.Label) float64 {
	score := wordFit(c, label) + periodFit(c, label) + versionFit(c, scenarios, label.Scenario, label.Scenario == period.Actual)
	if span := spanOf(&label.Meaning); span == period.YearToDate || span == period.LastTwelveMonths {
		score += versionFit(c, spans, span, false)
	} else {
		score += versionFit(c, spans, span, true) / 2
	}
	if label.Movement {
		switch c.Role {
		case claim.Change:
			score += movementFit
		case claim.Level:
			score -= movementFit
		default:
			score -= movementFit / 3
		}
		if label.Against != "" && slices.Contains(c.Baseline.Scenarios, label.Against) {
			score += impliedFit
		}
	}
	if label.Unit != figure.None && label.Unit.IsProportion() != c.Unit.IsProportion() {
		score -= unitFit
	}
	if label.Total {
		score += totalFit
	}
	return score
}

func wordFit(c *claim.Claim, label *catalog.Label) float64 {
	const mostTerms = 3
	score, weight := 0.0, 1.0
	for _, h := range slices.Backward(label.Headings) {
		if found, all := weighTerms(c, h); all > 0 {
			score += weight * (termFit*min(found, mostTerms) + headingFit*found/all - unsaidHeading)
		}
		if len(h.Terms) > 0 || label.Total {
			weight = outerHeading
		}
	}
	return score
}

func scenarios(q claim.Qualifiers) []period.Scenario { return q.Scenarios }

func spans(q claim.Qualifiers) []period.Span { return q.Spans }

// versionFit weighs a line's span or scenario. A usual one goes without saying.
func versionFit[T ~string](c *claim.Claim, of func(claim.Qualifiers) []T, held T, usual bool) float64 {
	switch {
	case held == "":
		return 0
	case slices.Contains(of(c.Stated), held):
		return statedFit
	case len(of(c.Stated)) > 0:
		return -statedFit
	case slices.Contains(of(c.Implied), held):
		return impliedFit
	case slices.Contains(of(c.Section), held):
		return sectionFit
	case usual:
		return 0
	case slices.Contains(of(c.Ambient), held):
		return ambientFit - unsaidFit
	}
	return -unsaidFit
}

// unsaid says how far the words are from mentioning a span or scenario: 0 if
// they apply it to the figure, and 1 if it is nowhere near.
func unsaid[T ~string](c *claim.Claim, of func(claim.Qualifiers) []T, held T) float64 {
	switch {
	case slices.Contains(of(c.Stated), held), slices.Contains(of(c.Implied), held), slices.Contains(of(c.Section), held):
		return 0
	case slices.Contains(of(c.Ambient), held), c.Comparative && slices.Contains(of(c.Baseline), held):
		return 0.7
	}
	return 1
}

func periodFit(c *claim.Claim, label *catalog.Label) float64 {
	if len(label.Periods) == 0 {
		return 0
	}
	score := 0.0
	if baseline := agreement(c.Baseline.Periods, label.Periods); label.Movement && baseline > 0 {
		score = impliedFit * baseline
	} else if c.Comparative && len(c.Stated.Periods) == 0 {
		return ambientFit * max(baseline, agreement(c.Implied.Periods, label.Periods), agreement(c.Ambient.Periods, label.Periods), 0) / 2
	}
	if stated := agreement(c.Stated.Periods, label.Periods); stated != 0 {
		return score + statedFit*stated
	}
	if implied := agreement(c.Implied.Periods, label.Periods); implied != 0 {
		return score + impliedFit*max(implied, -0.5)
	}
	if label.Period.Relative != "" && label.Period.Relative[0] != period.CurrentYear[0] && !label.Movement {
		return -unsaidFit
	}
	return score + max(sectionFit*agreement(c.Section.Periods, label.Periods), ambientFit*agreement(c.Ambient.Periods, label.Periods), -ambientFit)
}

// agreement is 1 if some period said is one held, a little less if it may be,
// -1 if none can be, and 0 if that cannot be told.
func agreement(said, held []period.Period) float64 {
	best, clash := 0.0, false
	for _, a := range said {
		for _, b := range held {
			switch period.Compare(a, b) {
			case period.Same:
				return 1
			case period.Compatible:
				best = 0.75
			case period.Clash:
				clash = true
			case period.Unrelated:
			}
		}
	}
	if best == 0 && clash {
		return -1
	}
	return best
}
