package link

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/match"
)

// What it takes for words to name one cell beyond doubt.
const (
	// clearPlace is the least belief in it, among the cells that the words might mean.
	clearPlace     = 0.75
	clearlyNamed   = 0.75
	fullyExplained = 0.8
	// clearSlip is how much worse the words must suit a cell for its value to be a slip.
	clearSlip = 4
)

// wrongFigure is the logarithm of the odds that a figure is out of date or mistyped.
const wrongFigure = -2

// The beliefs in a figure's being wrong at which it is a mismatch, at which it
// is worth a question, and at which it is not linked to another cell unasked.
const (
	surelyWrong   = 0.93
	likelyWrong   = 0.3
	possiblyWrong = 0.04
)

// misstated returns the cell that a figure's words clearly name, if the figure
// disagrees with it as a stale or mistyped one would.
func (l *linker) misstated(s *subject, n *neighbours) (Candidate, bool) {
	const foreign = 0.55
	inCell := l.docs[s.Document].Paragraphs[l.mention(s.At).Paragraph].Cell != nil
	if s.Continued || inCell && len(s.Text) < 3 || slices.ContainsFunc(s.guesses, func(g *guess) bool { return g.belief > sureOfCell && g.veto == "" && g.evidence[place] > -clearSlip }) {
		return Candidate{}, false
	}
	named := l.namedCell(s, n)
	if named == nil {
		return Candidate{}, false
	}
	e, f := &named.evidence, named.inputs[0]
	if match.Agrees(s.Figure, f.Value, named.reading) || e[amongUnsourced] > foreign || e[cellTaken] > 0.5 || e[citesAnother] > 0 {
		return Candidate{}, false
	}
	if s.isStillTrue(f, named.reading) {
		return Candidate{}, false
	}
	beside := false
	for _, g := range s.guesses {
		// The value of a cell beside the named one is what a slip would give.
		slip := g.isCell() && g.table == named.table && (g.inputs[0].Row == f.Row || g.inputs[0].Col == f.Col)
		wrongly := g.veto != "" || g.evidence[place] < e[place]-clearSlip
		if g.isCell() && g.inputs[0] == f && g.veto == "" || g.belief > 2*worthAsking && !wrongly || g.belief > sureOfCell && !slip {
			return Candidate{}, false
		}
		beside = beside || slip && g.evidence[surprise] > 4
	}
	if !beside && e[otherSize] > 0 {
		return Candidate{}, false
	}
	return named.misstated(), true
}

// misstated is the candidate for a cell that the figure disagrees with.
func (g *guess) misstated() Candidate {
	return Candidate{Fact: g.inputs[0], Reading: g.reading, Reasons: append(g.evidence.reasons(), "but it holds another value")}
}

// isPlainlyWrong reports whether a suspect leaves nothing to ask.
func (s *subject) isPlainlyWrong(suspect *guess) bool {
	const slightly, halfExplained = 1.25, 0.5
	f, e := suspect.inputs[0], &suspect.evidence
	ratio := math.Abs(f.Value/s.Float()) * math.Pow10(suspect.reading.Shift)
	return suspect.belief >= surelyWrong && !s.Continued && e[explained] >= halfExplained && e[otherScale]+e[otherPeriod]+e[otherVersion]+e[unsaidVersion] == 0 &&
		(max(ratio, 1/ratio) <= slightly || s.isMistyped(f, suspect.reading))
}

// guessesByWords weighs the cells of some tables that the words and the
// neighbours point to, whatever their values.
func (l *linker) guessesByWords(s *subject, n *neighbours, tables []*catalog.Table) []*guess {
	const likeliest = 4
	var guesses []*guess
	for i, t := range tables {
		if t.Sheet.Hidden || slices.Index(tables, t) < i {
			continue
		}
		for _, f := range s.view(t).likeliest(likeliest) {
			if g := l.guessByWords(s, t, f); g != nil {
				guesses = append(guesses, g)
			}
		}
	}
	n.weigh(s, guesses)
	return guesses
}

// suspect returns a cell that the figure may be a wrong statement of, with the
// belief in that. Short figures agree with some cell by chance, so such a cell
// is a rival to every guess by value.
func (l *linker) suspect(s *subject, n *neighbours) *guess {
	const long, worded = 7, 0.3
	var tables []*catalog.Table
	if len(s.guesses) > 0 {
		if best := s.guesses[0]; best.isCell() && best.evidence[surprise] > long && best.belief > sureOfCell {
			return nil
		}
		tables = append(tables, s.guesses[0].table)
	}
	for _, next := range n.around(s.At) {
		for _, lead := range next.leads {
			if next.paragraph && lead.belief > 0.5 {
				tables = append(tables, lead.table)
			}
		}
	}
	tables = slices.Concat(tables, s.cited, s.tables[:min(len(s.tables), 1)])
	odds := func(g *guess) float64 { return math.Exp(g.evidence.score() + weights[isCell].weight + wrongFigure) }
	total := 1.0
	for _, g := range s.guesses {
		total += math.Exp(g.evidence.score())
	}
	var best *guess
	guesses := l.guessesByWords(s, n, tables)
	for _, g := range guesses {
		f := g.inputs[0]
		if match.Agrees(s.Figure, f.Value, g.reading) || s.isStillTrue(f, g.reading) || g.evidence[otherSize] > 0 || g.evidence[cellTaken] > 0.5 ||
			g.worded < worded || slices.ContainsFunc(s.guesses, func(other *guess) bool { return other.isCell() && other.inputs[0] == f }) {
			continue
		}
		if total += odds(g); best == nil || odds(g) > odds(best) {
			best = g
		}
	}
	if best == nil {
		return nil
	}
	for _, g := range guesses {
		if areTwins(l.catalog, best, g) {
			best.belief += odds(g) / total
		}
	}
	return best
}

// rivalOf returns a cell that the figure's own words name better than an
// outcome's, or nil. However long the figure is, it may have come with a sentence
// that was copied and reworded for another item.
func (l *linker) rivalOf(s *subject, outcome Outcome) *guess {
	const mostlyExplained = 0.7
	if len(outcome.Candidates) == 0 || s.Comparative && len(s.Stated.Periods)+len(s.Stated.Scenarios) == 0 {
		return nil // what a figure is compared with is often another item, and goes unsaid
	}
	said := slices.Clone(s.Subject)
	for _, term := range s.own {
		said = append(said, term.Text)
	}
	f, ok := l.catalog.BetterNamed(outcome.Candidates[0].Fact, said, func(term string) bool { return s.Words[term] >= claim.Sentence || slices.Contains(s.Subject, term) })
	if !ok {
		return nil
	}
	g := l.guessByWords(s, l.catalog.Of(f), f)
	// A comparative has the figure before it among its words, which no heading could account for.
	worded := subject{own: slices.DeleteFunc(slices.Clone(s.own), func(term catalog.Term) bool { return term.Text[0] <= '9' })}
	if g == nil || worded.explainedBy(g.table, g.inputs) < mostlyExplained || match.Agrees(s.Figure, f.Value, g.reading) {
		return nil
	}
	return g
}

// namedCell returns the cell that the words and the neighbours pick, whatever
// its value, if they leave no doubt and leave nothing unaccounted for.
func (l *linker) namedCell(s *subject, n *neighbours) *guess {
	guesses := l.guessesByWords(s, n, slices.DeleteFunc(slices.Clone(s.tables), func(t *catalog.Table) bool { return !s.isExplainedBy(t) }))
	guesses = slices.DeleteFunc(guesses, func(g *guess) bool { return g.evidence[explained] < fullyExplained })
	if len(guesses) == 0 {
		return nil
	}
	best := slices.MaxFunc(guesses, func(a, b *guess) int { return cmp.Compare(a.evidence.score(), b.evidence.score()) })
	var same, all float64
	for _, g := range guesses {
		odds := math.Exp(g.evidence.score() - best.evidence.score())
		if all += odds; areTwins(l.catalog, best, g) {
			same += odds
		}
	}
	e := &best.evidence
	if same < clearPlace*all || e[named] < clearlyNamed ||
		e[otherScale]+e[otherPeriod]+e[otherVersion]+e[unsaidVersion] > 0 || s.Comparative && len(s.Stated.Periods)+len(s.Stated.Scenarios) == 0 {
		return nil
	}
	for _, label := range labelsOf(best.table, best.inputs[0]) {
		if !label.Movement && slices.ContainsFunc(label.Leaf().Terms, func(term catalog.Term) bool { return s.Words[term.Text] == 0 }) {
			return nil
		}
	}
	return best
}

// isExplainedBy is a quick test that a table has nearly all of a figure's own words.
func (s *subject) isExplainedBy(t *catalog.Table) bool {
	found, all := 0.0, 0.0
	for _, term := range s.own {
		if all += term.Weight; t.Uses(term.Text) {
			found += term.Weight
		}
	}
	return all > 0 && found >= fullyExplained*all
}

// guessByWords weighs a cell by all but its value. It returns nil if the figure cannot be of that cell.
func (l *linker) guessByWords(s *subject, t *catalog.Table, f fact.Fact) *guess {
	g := &guess{table: t, inputs: []fact.Fact{f}}
	q := quantityOf(f)
	q.negated = isNegated(t, f)
	labels := labelsOf(t, f)
	movement := labels[0].Movement || labels[1].Movement
	if movement != (s.Role == claim.Change) || s.Unit.IsProportion() != (q.fraction || q.unit.IsProportion()) || s.weighMeaning(g) != "" {
		return nil
	}
	var ok bool
	if g.reading, ok = s.statedReading(q); !ok || !weighUnits(s.Claim, q, g.reading.Shift, &g.evidence) {
		return nil
	}
	l.weighPlace(s, g)
	// Of a month and its quarter, a stale figure is the one that it is nearer to.
	g.evidence.flag(otherSize, !isNear(s.Figure, f.Value, g.reading) && !s.isMistyped(f, g.reading))
	return g
}

// isStillTrue reports whether a figure is a bound that holds, however loosely: "over 80" for 95.
func (s *subject) isStillTrue(f fact.Fact, r match.Reading) bool {
	above := math.Abs(f.Value)*math.Pow10(r.Shift) > math.Abs(s.Float())
	switch s.Hedge {
	case figure.Over, figure.AtLeast:
		return above
	case figure.Under, figure.AtMost:
		return !above
	default:
		return false
	}
}

// isMistyped reports whether a figure is a cell's value with one digit wrong,
// two swapped, or its point misplaced.
func (s *subject) isMistyped(f fact.Fact, r match.Reading) bool {
	amount, err := match.Amount(s.Figure, f.Value, r)
	if err != nil {
		return false
	}
	want := amount.Abs().Shift(int32(s.Decimals - s.Scale)).String() //nolint:gosec // both are small
	got := s.Value.Abs().Shift(int32(s.Decimals)).String()           //nolint:gosec // it is small
	if len(got) < 3 {
		return false
	}
	if len(want) != len(got) {
		return math.Abs(float64(len(want)-len(got))) == 1 && strings.TrimRight(want, "0") == strings.TrimRight(got, "0")
	}
	var wrong []int
	for i := range len(want) {
		if want[i] != got[i] {
			wrong = append(wrong, i)
		}
	}
	return len(wrong) == 1 || len(wrong) == 2 && wrong[1] == wrong[0]+1 && want[wrong[0]] == got[wrong[1]] && want[wrong[1]] == got[wrong[0]]
}
