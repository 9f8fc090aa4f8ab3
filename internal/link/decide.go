package link

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/link/catalog"
)

// The beliefs at which a figure is linked, and at which it is worth a question.
const (
	sureOfCell        = 0.9
	sureOfCalculation = 0.75
	worthAsking       = 0.15
	// likelyStated is the belief in any source at which a question is only about which one.
	likelyStated = 0.8
)

// decide gives a figure its outcome.
func (l *linker) decide(s *subject, n *neighbours) {
	defer func() { s.views = nil }()
	s.rank()
	if place := l.fallbacks[s.Document][s.Mention]; place != nil {
		// Its table has given it a cell or a doubt, which only a sure source overrides.
		if outcome, ok := l.settled(s); ok && overrides(outcome, place) && l.rivalOf(s, outcome) == nil {
			*l.outcome(s.At) = outcome
		}
		return
	}
	if c, ok := l.misstated(s, n); ok {
		l.conclude(s, Outcome{Status: Mismatch, Candidates: append([]Candidate{c}, s.candidates(maxCandidates-1)...)})
		return
	}
	suspect := l.suspect(s, n)
	outcome, settled := l.settled(s)
	switch sure, sourced := l.beliefs(s); {
	case suspect != nil && s.isPlainlyWrong(suspect):
		l.conclude(s, Outcome{Status: Mismatch, Candidates: append([]Candidate{suspect.misstated()}, s.candidates(maxCandidates-1)...)})
	case suspect != nil && (suspect.belief >= likelyWrong || settled && outcome.Status == Linked && suspect.belief >= possiblyWrong):
		l.ask(s.At, s.doubtWith(suspect))
	case settled:
		l.conclude(s, outcome)
	case sourced >= worthAsking:
		l.ask(s.At, s.doubt(sourced-sure > 1-sourced))
		best := s.guesses[0]
		l.outcome(s.At).Stated = sourced >= likelyStated && best.isCell() && best.veto == "" && s.isGrounded(best)
	}
}

// conclude gives a figure an outcome, unless its words name another cell than the outcome's.
func (l *linker) conclude(s *subject, outcome Outcome) {
	if rival := l.rivalOf(s, outcome); rival != nil {
		l.ask(s.At, s.doubtWith(rival))
		return
	}
	*l.outcome(s.At) = outcome
}

// rank puts the best guess first. A cell that holds a calculation's result is the better source.
func (s *subject) rank() {
	slices.SortStableFunc(s.guesses, func(a, b *guess) int { return cmp.Compare(b.belief, a.belief) })
	if i := slices.IndexFunc(s.guesses, func(g *guess) bool { return g.veto == "" && worksOut(s.guesses[0], g) }); i > 0 {
		s.guesses[0], s.guesses[i] = s.guesses[i], s.guesses[0]
		s.guesses[0].belief, s.guesses[i].belief = s.guesses[i].belief, s.guesses[0].belief
	}
}

// beliefs returns the belief in the best guess with its twins, and in any guess at all.
func (l *linker) beliefs(s *subject) (best, sourced float64) {
	for _, g := range s.guesses {
		if sourced += g.belief; areTwins(l.catalog, s.guesses[0], g) {
			best += g.belief
		}
	}
	return best, sourced
}

// settled returns the outcome of a figure whose best guess is beyond doubt.
func (l *linker) settled(s *subject) (Outcome, bool) {
	if len(s.guesses) == 0 || s.guesses[0].veto != "" || !s.isGrounded(s.guesses[0]) {
		return Outcome{}, false
	}
	sure, _ := l.beliefs(s)
	if best := s.guesses[0]; !best.isCell() {
		return Outcome{Status: Calculated, Calculation: best.choice().Calculation}, sure >= sureOfCalculation
	}
	return Outcome{Status: Linked, Candidates: s.candidates(maxCandidates)}, sure >= sureOfCell
}

// overrides reports whether a source that agrees with a figure is to be
// preferred to what its place in a table says. Where the headings name a cell
// that disagrees, another part of that same table agrees only by chance.
func overrides(found Outcome, place *fallback) bool {
	if place.Status != Mismatch {
		return true
	}
	return found.Status == Linked && found.Candidates[0].Fact.Table != place.Candidates[0].Fact.Table
}

// isGrounded reports whether the words, and not only the value, the period and
// the neighbours, speak for a guess. A figure that says what it is of must
// share some of that with its cell.
func (s *subject) isGrounded(g *guess) bool {
	const some, enough, plainly = 0.2, 0.5, 0.6
	const inSentence, threeDigits = 0.85, 4
	e := &g.evidence
	switch {
	case e[repeated] > 0, e[inputsQuoted] >= 1, e[explained] >= some:
		return true
	case g.isCell() && !s.inGrid && e[surprise] >= threeDigits && (g.sameItem >= inSentence || s.Comparative && e[sameLine] >= inSentence):
		return true // two figures of one sentence do not fall on one item by chance
	case e[explained] == 0 && len(s.own) > 0:
		return g.worded >= plainly || !g.isCell() && g.worded >= enough
	}
	return g.worded >= some || e[sameLine] >= enough
}

// plausible returns the guesses that are worth showing, best first.
func (s *subject) plausible() []*guess {
	const negligible = 0.002
	end := slices.IndexFunc(s.guesses, func(g *guess) bool { return g.belief < negligible })
	if end < 0 {
		return s.guesses
	}
	return s.guesses[:end]
}

func (s *subject) candidates(most int) []Candidate {
	var candidates []Candidate
	for _, g := range s.plausible() {
		if g.isCell() && len(candidates) < most {
			candidates = append(candidates, *g.choice().Candidate)
		}
	}
	return candidates
}

func (s *subject) doubt(rivalled bool) *doubt {
	best := s.guesses[0]
	d := &doubt{topic: &topic{why: "the value agrees, but the words do not clearly name the cell"}}
	switch {
	case best.veto != "":
		d.why = "the value agrees, but " + best.veto
	case rivalled && best.isCell():
		d.why = "several cells have this value, and the words do not tell them apart"
	case rivalled:
		d.why = "several calculations give this value"
	case !best.isCell():
		d.why = "a calculation gives this value, but it may be chance"
	}
	guesses := s.plausible()
	for _, g := range guesses[:min(len(guesses), maxCandidates)] {
		d.choices = append(d.choices, g.choice())
		d.labels = append(d.labels, choiceName(d.choices[len(d.choices)-1]))
	}
	return d
}

// doubtWith asks between the cells that have the figure's value and one that
// its words name, which has not.
func (s *subject) doubtWith(suspect *guess) *doubt {
	d := &doubt{topic: &topic{why: "the cell that its words name holds another value, so the figure may be wrong"}}
	guesses := s.plausible()
	guesses = guesses[:min(len(guesses), maxCandidates-1)]
	// The figure is likelier to be right, so the cells that agree with it keep their chance to come first.
	at := slices.IndexFunc(guesses, func(g *guess) bool { return g.belief*(1-suspect.belief) < suspect.belief/4 })
	if at < 0 {
		at = len(guesses)
	}
	for _, g := range guesses {
		d.choices = append(d.choices, g.choice())
	}
	d.choices = slices.Insert(d.choices, at, Choice{Candidate: new(suspect.misstated())})
	for _, choice := range d.choices {
		d.labels = append(d.labels, choiceName(choice))
	}
	return d
}

// groupByColumn makes one question of the doubts in a column of a table, with
// one option for each source column that they point to.
func (l *linker) groupByColumn(subjects []*subject) {
	type column struct{ document, table, col int }
	type source struct {
		table *catalog.Table
		col   int
	}
	members := map[column][]*subject{}
	for _, s := range subjects {
		if ref := l.mention(s.At).Grid; ref != nil && l.outcome(s.At).Status == Asked && len(s.guesses) > 0 && s.guesses[0].isCell() {
			key := column{s.Document, ref.Table, ref.Col}
			members[key] = append(members[key], s)
		}
	}
	for key, group := range members {
		var sources []source
		votes := map[source]float64{}
		for _, s := range group {
			for _, g := range s.plausible() {
				at := source{g.table, g.inputs[0].Col}
				if _, seen := votes[at]; !seen && g.isCell() {
					sources = append(sources, at)
				}
				votes[at] += g.belief
			}
		}
		slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(votes[b], votes[a]) })
		sources = sources[:min(len(sources), maxCandidates)]
		guessIn := func(s *subject, at source) int {
			return slices.IndexFunc(s.plausible(), func(g *guess) bool { return g.isCell() && at == source{g.table, g.inputs[0].Col} })
		}
		if group = slices.DeleteFunc(group, func(s *subject) bool { return guessIn(s, sources[0]) < 0 }); len(group) < 2 {
			continue
		}
		t := &topic{why: fmt.Sprintf("some figures in the column %q agree with a source, but the table does not line up with it",
			heading(l.docs[key.document].Grids[key.table].Cols[key.col]))}
		for _, at := range sources {
			t.labels = append(t.labels, lineName(at.table, at.table.Cols[at.col]))
		}
		for _, s := range group {
			d := &doubt{topic: t, choices: make([]Choice, len(sources))}
			for i, at := range sources {
				if g := guessIn(s, at); g >= 0 {
					d.choices[i] = s.guesses[g].choice()
				}
			}
			l.ask(s.At, d)
		}
	}
}

// closeTheRest gives each figure that is still open what its place suggests, or nothing.
func (l *linker) closeTheRest() {
	for d, fallbacks := range l.fallbacks {
		for m, f := range fallbacks {
			switch at := (At{d, m}); {
			case !l.isOpen(at):
			case f == nil:
				l.outcome(at).Status = Unsourced
			case f.doubt != nil:
				l.ask(at, f.doubt)
			default:
				*l.outcome(at) = f.Outcome
			}
		}
	}
}
