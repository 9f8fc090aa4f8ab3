package link

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/match"
)

// What it takes for words to name one cell beyond doubt.
const (
	clearPlace     = -0.7 // the logarithm of an even chance
	clearlyNamed   = 0.75
	fullyExplained = 0.85
)

// misstated returns the cell that a figure's words clearly name, if the figure
// disagrees with it as a stale or mistyped one would.
func (l *linker) misstated(s *subject, n *neighbours) (Candidate, bool) {
	const tables, foreign = 4, 0.6
	var named *guess
	for _, t := range s.tables[:min(len(s.tables), tables)] {
		g := l.namedCell(s, t)
		switch {
		case g == nil:
		case match.Agrees(s.Figure, g.inputs[0].Value, g.reading):
			return Candidate{}, false
		case named == nil:
			named = g
		case !isSameFact(named.table, named.inputs[0], t, g.inputs[0]):
			return Candidate{}, false
		}
	}
	if named == nil {
		return Candidate{}, false
	}
	n.weigh(s, named)
	if named.evidence[amongUnsourced] > foreign || named.evidence[cellTaken] > 0.5 || named.evidence[citesAnother] > 0 {
		return Candidate{}, false
	}
	f := named.inputs[0]
	beside := false
	for _, g := range s.guesses {
		// The value of a cell beside the named one is what a slip would give.
		slip := g.isCell() && g.table == named.table && (g.inputs[0].Row == f.Row || g.inputs[0].Col == f.Col)
		wrongly := g.veto != "" || g.evidence[place] < named.evidence[place]-clearSlip
		if g.isCell() && g.inputs[0] == f && g.veto == "" || g.belief > worthAsking && (!slip || !wrongly) {
			return Candidate{}, false
		}
		beside = beside || slip && g.evidence[surprise] > 4
	}
	if !beside && !isNear(s.Figure, f.Value, named.reading) && !s.isMistyped(f, named.reading) {
		return Candidate{}, false
	}
	return Candidate{Fact: f, Reading: named.reading, Reasons: append(named.evidence.reasons(), "but it holds another value")}, true
}

// clearSlip is how much worse the words must suit a cell for its value to be a slip.
const clearSlip = 4

// namedCell returns the cell of a table that the words name beyond doubt, if any.
func (l *linker) namedCell(s *subject, t *catalog.Table) *guess {
	v := s.view(t)
	cells := v.likeliest(1)
	if len(cells) == 0 || v.cellOdds(cells[0]) < clearPlace || t.Sheet.Hidden {
		return nil
	}
	g := &guess{table: t, inputs: cells}
	e, q := &g.evidence, quantityOf(cells[0])
	l.weighPlace(s, g)
	if e[named] < clearlyNamed || e[explained] < fullyExplained || s.weighMeaning(g) != "" {
		return nil
	}
	labels := labelsOf(t, cells[0])
	movement := labels[0].Movement || labels[1].Movement
	for _, label := range labels {
		if slices.ContainsFunc(label.Leaf().Terms, func(term catalog.Term) bool { return s.Words[term.Text] == 0 }) && !label.Movement {
			return nil
		}
	}
	var ok bool
	g.reading, ok = s.statedReading(q)
	if !ok || !weighUnits(s.Claim, q, g.reading.Shift, e) || e[otherUnit]+e[otherScale]+e[otherPeriod]+e[unsaidVersion] > 0 ||
		movement != (s.Role == claim.Change) || isProportion(s.Unit) != (q.fraction || isProportion(q.unit)) ||
		s.Comparative && len(s.Stated.Periods)+len(s.Stated.Scenarios) == 0 {
		return nil
	}
	return g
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
