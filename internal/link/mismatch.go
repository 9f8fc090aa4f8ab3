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

// misstated returns the cell that a figure's words clearly name, if the figure
// disagrees with it as a stale or mistyped one would.
func (l *linker) misstated(s *subject, n *neighbours) (Candidate, bool) {
	const foreign = 0.55
	inCell := l.docs[s.Document].Paragraphs[l.mention(s.At).Paragraph].Cell != nil
	if inCell && len(s.Text) < 3 || slices.ContainsFunc(s.guesses, func(g *guess) bool { return g.belief > sureOfCell && g.veto == "" && g.evidence[place] > -clearSlip }) {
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
	return Candidate{Fact: f, Reading: named.reading, Reasons: append(e.reasons(), "but it holds another value")}, true
}

// namedCell returns the cell that the words and the neighbours pick, whatever
// its value, if they leave no doubt and leave nothing unaccounted for.
func (l *linker) namedCell(s *subject, n *neighbours) *guess {
	const likeliest = 4
	var guesses []*guess
	for _, t := range s.tables {
		if t.Sheet.Hidden || !s.isExplainedBy(t) {
			continue
		}
		for _, f := range s.view(t).likeliest(likeliest) {
			if g := l.guessByWords(s, t, f); g != nil {
				guesses = append(guesses, g)
			}
		}
	}
	if len(guesses) == 0 {
		return nil
	}
	n.weigh(s, guesses)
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
	if movement != (s.Role == claim.Change) || isProportion(s.Unit) != (q.fraction || isProportion(q.unit)) || s.weighMeaning(g) != "" {
		return nil
	}
	var ok bool
	if g.reading, ok = s.statedReading(q); !ok || !weighUnits(s.Claim, q, g.reading.Shift, &g.evidence) {
		return nil
	}
	l.weighPlace(s, g)
	if g.evidence[explained] < fullyExplained {
		return nil
	}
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
