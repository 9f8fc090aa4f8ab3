package link

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/period"
)

// guess is a cell, or a calculation on cells of one table, that has a figure's value.
type guess struct {
	table *catalog.Table
	// operation is "" for a guess at one cell.
	operation Operation
	inputs    []fact.Fact
	// result is the value of the operation.
	result   float64
	reading  match.Reading
	evidence evidence
	// veto says why the guess cannot be linked without asking, or is "".
	veto string
	// worded is the named signal, less what a period alone gives.
	worded float64
	// sameItem is the belief that another figure of the sentence is of the same thing, for another period or scenario.
	sameItem float64
	// held is what the first input's headings state.
	held fact.Meaning
	// belief is the chance that the guess is right, given the others.
	belief float64
}

func (g *guess) isCell() bool { return g.operation == "" }

func (g *guess) choice() Choice {
	if !g.isCell() {
		return Choice{Calculation: &Calculation{Operation: g.operation, Inputs: g.inputs, Reading: g.reading}}
	}
	reasons := g.evidence.reasons()
	if g.veto != "" {
		reasons = append(reasons, "but "+g.veto)
	}
	return Choice{Candidate: &Candidate{Fact: g.inputs[0], Reading: g.reading, Reasons: append([]string{"the value agrees"}, reasons...)}}
}

const (
	// shortlisted is how many tables are searched for a value that many cells have.
	shortlisted = 8
	// fewHits is the number of cells with a value up to which all are weighed.
	fewHits = 12
	// maxHits is the most cells of one table that are weighed.
	maxHits = 200
	// maxSifted is the most cells of a bulk table among which the best named are looked for.
	maxSifted = 2000
	// maxGuesses is how many guesses a figure keeps.
	maxGuesses = 16
	// hopeless is the score from which no neighbours could raise a guess to a question.
	hopeless = -9
)

// guessCells finds the cells that have a figure's value, and weighs each by the words.
func (l *linker) guessCells(s *subject) {
	for _, r := range s.reaches {
		low, high, shift := r.low, r.high, r.shift
		hits := slices.Clip(l.catalog.Between(low, high))
		if len(hits) > fewHits {
			hits = nil
			for _, t := range s.tables {
				if own := t.Between(low, high); len(own) <= maxHits && !slices.Contains(l.catalog.Bulk, t) {
					hits = append(hits, own...)
				}
			}
		}
		for _, t := range l.catalog.Bulk {
			if own := t.Between(low, high); len(own) <= fewHits {
				hits = append(hits, own...)
			} else if slices.Contains(s.tables, t) {
				hits = append(hits, s.view(t).bestNamed(own[:min(len(own), maxSifted)])...)
			}
		}
		for _, h := range hits {
			t := l.catalog.Tables[h.Table]
			if f, ok := t.Fact(int(h.Row), int(h.Col)); ok {
				l.guessCell(s, t, f, shift)
			}
		}
	}
	if s.Float() == 0 {
		// Zeros are everywhere, so only those that the words point to are tried.
		for _, t := range s.tables[:min(len(s.tables), 2)] {
			for _, f := range s.view(t).likeliest(2) {
				l.guessCell(s, t, f, statedShift(s.Claim, quantityOf(f)))
			}
		}
	}
	s.prune()
}

// reach bounds the sizes of the cells that a figure may state at one shift.
type reach struct {
	shift     int
	low, high float64
}

func (s *subject) measureReaches() {
	for _, shift := range shiftsFor(s.Claim) {
		r := reach{shift: shift, low: math.Inf(1)}
		for _, way := range s.roundings {
			way.Shift = shift
			low, high := way.Range(s.Figure)
			r.low, r.high = min(r.low, low), max(r.high, high)
		}
		if s.Float() != 0 {
			s.reaches = append(s.reaches, r)
		}
	}
}

func (s *subject) prune() {
	slices.SortStableFunc(s.guesses, func(a, b *guess) int { return cmp.Compare(b.evidence.score(), a.evidence.score()) })
	kept := min(len(s.guesses), maxGuesses)
	for kept > 0 && s.guesses[kept-1].evidence.score() < hopeless {
		kept--
	}
	s.guesses = slices.Clone(s.guesses[:kept])
}

func (l *linker) guessCell(s *subject, t *catalog.Table, f fact.Fact, shift int) {
	var e evidence
	q := quantityOf(f)
	q.negated = (f.Value <= 0 || s.Role == claim.Change) && isNegated(t, f)
	reading, veto, ok := s.read(q, shift, &e)
	if !ok {
		return
	}
	g := &guess{table: t, inputs: []fact.Fact{f}, reading: reading, evidence: e}
	g.evidence.flag(isCell, true)
	l.weighPlace(s, g)
	g.veto = cmp.Or(s.weighMeaning(g), veto)
	g.evidence.flag(vetoed, g.veto != "")
	s.guesses = append(s.guesses, g)
}

// weighPlace notes how well the words name a guess's table and its first input.
func (l *linker) weighPlace(s *subject, g *guess) {
	const floor = -10
	e, f, v := &g.evidence, g.inputs[0], s.view(g.table)
	e.set(place, max(v.lineOdds(0, f.Row), floor)+max(v.lineOdds(1, f.Col), floor))
	labels := labelsOf(g.table, f)
	row, col := s.naming(labels[0]), s.naming(labels[1])
	e.set(named, max(row, col))
	e.set(alsoNamed, min(row, col))
	for _, label := range labels {
		if isWorded(label) {
			g.worded = max(g.worded, s.naming(label))
		}
	}
	e.set(explained, s.explainedBy(g.table, g.inputs))
	e.set(onTopic, v.topic)
	e.set(offTopic, max(s.bestTopic-v.topic, 0))
	if len(s.cited) > 0 {
		e.flag(cited, slices.Contains(s.cited, g.table))
		e.flag(citesAnother, !slices.Contains(s.cited, g.table))
	}
	e.flag(hiddenCell, f.Hidden())
}

// naming is how fully the words name a line. One with only a period, or only
// "Total", is named by the words' having that period, or nothing.
func (s *subject) naming(label *catalog.Label) float64 {
	const byDefault = 0.5
	if isWorded(label) {
		return coverage(s.Claim, label.Leaf())
	}
	return byDefault * max(agreement(slices.Concat(s.Stated.Periods, s.Implied.Periods), label.Periods), byDefault)
}

// isWorded reports whether a line's heading says more than when, or that it is a change.
func isWorded(label *catalog.Label) bool {
	terms := label.Leaf().Terms
	return len(terms) > 1 || len(terms) == 1 && terms[0].Text != words.Change
}

// explainedBy is the share of the figure's nearest words that are in the headings of some cells, or their title.
func (s *subject) explainedBy(t *catalog.Table, inputs []fact.Fact) float64 {
	found, all := 0.0, 0.0
	for _, term := range s.own {
		all += term.Weight
		if t.Name().Has(term.Text) || slices.ContainsFunc(inputs, func(f fact.Fact) bool {
			return f.Table == t.Table && (t.Axes[0].Label(f.Row).Has(term.Text) || t.Axes[1].Label(f.Col).Has(term.Text))
		}) {
			found += term.Weight
		}
	}
	if all == 0 {
		return 0
	}
	return found / all
}

func spanOf(m *fact.Meaning) period.Span { return cmp.Or(m.Span, m.Period.Span()) }

// weighMeaning notes how a guess's first input stands to the period, span,
// scenario and role in the words, and returns the veto if they exclude it.
func (s *subject) weighMeaning(g *guess) (veto string) {
	e, f := &g.evidence, g.inputs[0]
	labels, held := labelsOf(g.table, f), g.table.Meaning(f)
	g.held = held
	movement := labels[0].Movement || labels[1].Movement
	if g.isCell() {
		e.flag(changeForChange, s.Role == claim.Change && movement)
		e.flag(changeForLevel, s.Role == claim.Change && !movement && !g.table.HoldsChanges() || s.Role == claim.Level && movement)
	}
	periods := slices.Concat(labels[0].Periods, labels[1].Periods)
	ownPeriod := len(periods) > 0
	if !held.Period.IsZero() {
		// The merged period says all that its parts do, and the year as well.
		periods = slices.DeleteFunc(periods, func(p period.Period) bool {
			return p.Relative == "" && period.Compare(p, held.Period) == period.Compatible
		})
		periods = slices.Insert(periods, 0, held.Period)
	}
	stated := agreement(s.Stated.Periods, periods)
	said := cmp.Or(stated, agreement(s.Implied.Periods, periods))
	e.flag(samePeriod, said > 0)
	// A figure that gives no period is for that of its section, unless it is there for comparison.
	unasked := said == 0 && !s.Comparative && !movement && agreement(s.Section.Periods, periods) < 0 &&
		agreement(slices.Concat(s.Ambient.Periods, s.Baseline.Periods), periods) <= 0
	e.flag(otherPeriod, unasked || said < 0 && (stated < 0 || !s.Comparative))

	var planned, cumulative float64
	if held.Scenario != "" && held.Scenario != period.Actual {
		planned = unsaid(s.Claim, scenarios, held.Scenario)
	}
	if held.Span == period.YearToDate {
		cumulative = unsaid(s.Claim, spans, held.Span)
	}
	e.set(unsaidVersion, max(planned, cumulative))
	saidScenarios, saidSpans := s.Implied.Scenarios, s.Implied.Spans
	if len(s.Stated.Scenarios) > 0 || s.Comparative {
		saidScenarios = s.Stated.Scenarios
	}
	if len(s.Stated.Spans) > 0 {
		saidSpans = s.Stated.Spans
	}
	e.flag(sameVersion, slices.Contains(saidScenarios, held.Scenario) || slices.Contains(saidSpans, spanOf(&held)))
	e.flag(otherVersion, !movement && excludes(saidScenarios, held.Scenario) ||
		len(saidSpans) == 0 && held.Span != period.YearToDate && s.impliesAnotherSpan(held))

	level := g.isCell() && !movement
	switch {
	case stated < 0 && ownPeriod && level:
		return fmt.Sprintf("the words say %s and the cell is for %s", s.Stated.Periods[0], periods[0])
	case level && excludes(s.Stated.Scenarios, cmp.Or(held.Scenario, g.table.Unsaid())),
		level && s.Comparative && held.Scenario == "" && slices.Equal(s.Stated.Scenarios, []period.Scenario{period.Budget}):
		return fmt.Sprintf("the words say %s and the cell does not", s.Stated.Scenarios[0])
	case unasked && level && ownPeriod && isEarlier(held.Period, s.Section.Periods[0]):
		return fmt.Sprintf("the cell is for %s and the text is about %s", held.Period, s.Section.Periods[0])
	case e[changeForLevel] > 0 && s.Role == claim.Change && (held.Unit != figure.None || !s.Unit.IsProportion()):
		return "the figure is a change and the cell is a level"
	case planned == 1, planned > 0 && held.Scenario == period.Budget && !s.Comparative:
		return fmt.Sprintf("the cell is a %s and the words do not say so", held.Scenario)
	case s.excludesSpan(held, cumulative == 1):
		return "the words and the cell cover different spans of time"
	case movement && g.isCell() && isFromBudget(f, labels) && !s.mentions(period.Budget):
		return "the cell is a variance from budget and the words do not say so"
	case movement && s.excludesBaseline(labels):
		return "the words and the cell compare with different things"
	}
	return s.opposite(labels)
}

// isEarlier reports whether one period is in the year before another.
func isEarlier(p, than period.Period) bool { return p.Year != 0 && !p.Range && p.Year == than.Year-1 }

func excludes(said []period.Scenario, held period.Scenario) bool {
	return held != "" && len(said) > 0 && !slices.Contains(said, held)
}

// excludesSpan reports whether the words give a span that is not the one held.
// "In Q3" is the quarter alone unless the year to date is mentioned somewhere.
func (s *subject) excludesSpan(held fact.Meaning, unsaid bool) bool {
	q := s.Stated
	if len(q.Spans) == 0 && (len(q.Periods) == 0 || q.Periods[0].Relative != "") {
		q = s.Implied
	}
	if len(q.Spans) == 0 {
		return unsaid && slices.ContainsFunc(q.Periods, func(p period.Period) bool { return p.Span() == period.Quarter || p.Span() == period.Month })
	}
	// A balance "at the end of the quarter" may stand under a month, so a span
	// that is only implied by a heading excludes nothing but the year to date.
	return !slices.ContainsFunc(q.Spans, func(said period.Span) bool {
		return !said.Clashes(spanOf(&held)) || held.Span == "" && said != period.YearToDate
	})
}

// impliesAnotherSpan reports whether the words give a month and the cell a quarter, or the like.
func (s *subject) impliesAnotherSpan(held fact.Meaning) bool {
	said := s.Stated.Periods
	if len(said) == 0 && !s.Comparative {
		said = s.Implied.Periods
	}
	return len(said) > 0 && !slices.ContainsFunc(said, func(p period.Period) bool { return p.Relative != "" || !p.Span().Clashes(spanOf(&held)) })
}

// isFromBudget reports whether a cell is a variance from budget, by its heading
// or because a bare "Variance" stands beside a budget.
func isFromBudget(f fact.Fact, labels [2]*catalog.Label) bool {
	if against := cmp.Or(labels[0].Against, labels[1].Against); against != "" {
		return against == period.Budget
	}
	col := labels[1]
	return col.Movement && strings.Contains(col.Key, "var") && col.Period.Relative == "" && slices.Contains(f.Key().Col.Compares, period.Budget)
}

// mentions reports whether a scenario is in the figure's sentence or headings.
func (s *subject) mentions(scenario period.Scenario) bool {
	return slices.Contains(slices.Concat(s.Stated.Scenarios, s.Implied.Scenarios, s.Baseline.Scenarios, s.Section.Scenarios), scenario) ||
		s.SpeaksOfVariance
}

// excludesBaseline reports whether a variance is from budget where the words
// compare with last year, or the reverse.
func (s *subject) excludesBaseline(labels [2]*catalog.Label) bool {
	against := cmp.Or(labels[0].Against, labels[1].Against)
	if against != "" {
		return !slices.Contains(slices.Concat(s.Baseline.Scenarios, s.Stated.Scenarios, s.Implied.Scenarios), against) &&
			len(s.Against.Periods)+len(s.Against.Scenarios) > 0
	}
	overTime := slices.ContainsFunc(labels[:], func(l *catalog.Label) bool { return l.Movement && l.Period.Relative != "" })
	return overTime && len(s.Against.Scenarios) > 0 && len(s.Against.Periods) == 0
}

// opposite returns the veto if the words say "opening" where a heading says "closing", or the like.
func (s *subject) opposite(labels [2]*catalog.Label) string {
	for _, label := range labels {
		for _, term := range label.Leaf().Terms {
			for _, other := range append(slices.Clip(words.Opposites(term.Text)), words.Negated(term.Text)) {
				saysOther := s.Words[other] == claim.Own && !slices.Contains(s.Others, other) && !labels[0].Has(other) && !labels[1].Has(other)
				saysTerm := s.Words[term.Text] >= claim.Leading || s.Words[term.Text] >= claim.Sentence && !slices.Contains(s.Others, term.Text)
				if saysOther && !saysTerm {
					return "the words say the opposite of the cell's heading"
				}
			}
		}
	}
	return ""
}

// likeliest returns the cells on the n likeliest rows and columns, best first.
func (v *view) likeliest(n int) []fact.Fact {
	var lines [2][]int
	for axis, odds := range v.odds {
		for line := range odds {
			at, _ := slices.BinarySearchFunc(lines[axis], odds[line], func(other int, o float64) int { return cmp.Or(cmp.Compare(o, odds[other]), -1) })
			if at < n {
				lines[axis] = slices.Insert(lines[axis], at, line)
				lines[axis] = lines[axis][:min(len(lines[axis]), n)]
			}
		}
	}
	var facts []fact.Fact
	for _, row := range lines[0] {
		for _, col := range lines[1] {
			if f, ok := v.Fact(row, col); ok {
				facts = append(facts, f)
			}
		}
	}
	slices.SortStableFunc(facts, func(a, b fact.Fact) int { return cmp.Compare(v.cellOdds(b), v.cellOdds(a)) })
	return facts
}

// bestNamed returns the few hits whose row and column the words suit best.
func (v *view) bestNamed(hits []catalog.Hit) []catalog.Hit {
	odds := make(map[catalog.Hit]float64, len(hits))
	for _, h := range hits {
		odds[h] = v.lineOdds(0, int(h.Row)) + v.lineOdds(1, int(h.Col))
	}
	best := slices.SortedStableFunc(slices.Values(hits), func(a, b catalog.Hit) int { return cmp.Compare(odds[b], odds[a]) })
	return best[:min(len(best), fewHits)]
}

func (v *view) cellOdds(f fact.Fact) float64 { return v.lineOdds(0, f.Row) + v.lineOdds(1, f.Col) }
