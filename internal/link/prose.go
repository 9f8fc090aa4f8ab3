package link

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/match"
)

// subject is a figure that is judged by its words: one in prose, or one that
// its table's alignment left over.
type subject struct {
	At
	*claim.Claim
	inGrid    bool
	roundings []match.Reading
	reaches   []reach
	// terms are the claim's words, each weighed by its salience and its rarity.
	terms []catalog.Term
	// own are those of them that say what this figure, and no other, is of.
	own []catalog.Term
	// tables are those that the words point to, of which cited are named outright.
	tables, cited []*catalog.Table
	bestTopic     float64
	views         []*view
	guesses       []*guess
}

// passage is the figures of one paragraph: Mentions[first:last] of a document.
type passage struct {
	document, first, last int
	subjects              []*subject
}

// linkProse settles every figure that is still open.
func (l *linker) linkProse() {
	readers := make([]*claim.Reader, len(l.docs))
	var passages []*passage
	for d := range l.docs {
		own := l.passagesOf(d)
		if passages = append(passages, own...); len(own) > 0 {
			readers[d] = claim.NewReader(l.docs[d], &l.catalog.Words.Reader, l.catalog)
		}
	}
	citations := l.citations()
	each(passages, func(p *passage) {
		for i, c := range readers[p.document].Paragraph(p.first, p.last) {
			at := At{p.document, p.first + i}
			if l.isOpen(at) && c.Role != claim.Descriptor && !l.hasPlace(at) {
				s := l.newSubject(at, c)
				l.shortlist(s, citations)
				l.guessCells(s)
				s.views = nil
				p.subjects = append(p.subjects, s)
			}
		}
	})
	var subjects []*subject
	for _, p := range passages {
		subjects = append(subjects, p.subjects...)
	}
	n := l.newNeighbours()
	n.confer(subjects)
	each(subjects, func(s *subject) { l.guessCalculations(s, n) })
	n.confer(subjects)
	each(subjects, func(s *subject) { l.decide(s, n) })
	l.groupByColumn(subjects)
	l.closeTheRest()
}

// hasPlace reports whether a figure agrees with the cell that its table's headings give it.
func (l *linker) hasPlace(at At) bool {
	f := l.fallbacks[at.Document][at.Mention]
	return f != nil && f.Status == Linked
}

// passagesOf returns the paragraphs of a document that have an open figure.
func (l *linker) passagesOf(d int) []*passage {
	var passages []*passage
	mentions := l.docs[d].Mentions
	for first := 0; first < len(mentions); {
		last, open := first, false
		for ; last < len(mentions) && mentions[last].Paragraph == mentions[first].Paragraph; last++ {
			open = open || l.isOpen(At{d, last})
		}
		if open {
			passages = append(passages, &passage{document: d, first: first, last: last})
		}
		first = last
	}
	return passages
}

// subjectAt reads one figure alone.
func (l *linker) subjectAt(at At) *subject {
	d := l.docs[at.Document]
	first, last := at.Mention, at.Mention
	for first > 0 && d.Mentions[first-1].Paragraph == l.mention(at).Paragraph {
		first--
	}
	for last < len(d.Mentions) && d.Mentions[last].Paragraph == l.mention(at).Paragraph {
		last++
	}
	return l.newSubject(at, claim.NewReader(d, &l.catalog.Words.Reader, l.catalog).Paragraph(first, last)[at.Mention-first])
}

func (l *linker) newSubject(at At, c *claim.Claim) *subject {
	s := &subject{At: at, Claim: c, inGrid: l.mention(at).Grid != nil, roundings: roundings(c)}
	s.measureReaches()
	for _, term := range slices.Sorted(maps.Keys(c.Words)) {
		salience := c.Words[term]
		s.terms = append(s.terms, catalog.Term{Text: term, Weight: salience * salience * l.catalog.Rarity(term)})
		if salience >= claim.Trailing && term != words.Change && (salience >= claim.Inherited || !slices.Contains(c.Others, term)) {
			s.own = append(s.own, s.terms[len(s.terms)-1])
		}
	}
	return s
}

// citations returns the sources' tables by the names that a text may cite them by.
func (l *linker) citations() map[string][]*catalog.Table {
	tables := map[string][]*catalog.Table{}
	for _, t := range l.catalog.Tables {
		for _, name := range []string{t.Title, t.Sheet.Name} {
			if tokens := l.catalog.Words.Split(name[:min(len(name), 30)]); len(tokens) >= 2 {
				if cites := claim.Citations(tokens[:2]); len(cites) > 0 {
					tables[cites[0]] = append(tables[cites[0]], t)
					break
				}
			}
		}
	}
	return tables
}

// shortlist finds the tables that a figure's words point to.
func (l *linker) shortlist(s *subject, citations map[string][]*catalog.Table) {
	for _, cite := range s.Cites {
		// A document's own "Table 3" is not the workbook's, but comes from somewhere.
		if source, own := l.captioned[s.Document][cite]; source != nil {
			s.cited = append(s.cited, source)
		} else if !own && len(citations[cite]) <= shortlisted {
			s.cited = append(s.cited, citations[cite]...)
		}
	}
	s.tables = l.catalog.About(s.terms, shortlisted)
	for _, t := range s.tables {
		s.bestTopic = max(s.bestTopic, s.topic(t))
	}
	for _, t := range s.cited {
		if !slices.Contains(s.tables, t) {
			s.tables = append(s.tables, t)
		}
	}
}

// The beliefs at which a figure is linked, and at which it is worth a question.
const (
	sureOfCell        = 0.9
	sureOfCalculation = 0.75
	worthAsking       = 0.15
)

// decide gives a figure its outcome.
func (l *linker) decide(s *subject, n *neighbours) {
	defer func() { s.views = nil }()
	slices.SortStableFunc(s.guesses, func(a, b *guess) int { return cmp.Compare(b.belief, a.belief) })
	sure, any := 0.0, 0.0
	for _, g := range s.guesses {
		any += g.belief
	}
	if len(s.guesses) > 0 {
		// A cell that holds a calculation's result is the better source.
		if i := slices.IndexFunc(s.guesses, func(g *guess) bool { return g.veto == "" && worksOut(s.guesses[0], g) }); i > 0 {
			s.guesses[0], s.guesses[i] = s.guesses[i], s.guesses[0]
			s.guesses[0].belief, s.guesses[i].belief = s.guesses[i].belief, s.guesses[0].belief
		}
	}
	for _, g := range s.guesses {
		if areTwins(l.catalog, s.guesses[0], g) {
			sure += g.belief
		}
	}
	if c, ok := l.misstated(s, n); ok && l.fallbacks[s.Document][s.Mention] == nil {
		*l.outcome(s.At) = Outcome{Status: Mismatch, Candidates: append([]Candidate{c}, s.candidates(maxCandidates-1)...)}
		return
	}
	if any < worthAsking {
		return
	}
	best := s.guesses[0]
	switch clear := best.veto == "" && s.isGrounded(best); {
	case clear && best.isCell() && sure >= sureOfCell:
		*l.outcome(s.At) = Outcome{Status: Linked, Candidates: s.candidates(maxCandidates)}
	case clear && !best.isCell() && sure >= sureOfCalculation:
		*l.outcome(s.At) = Outcome{Status: Calculated, Calculation: best.choice().Calculation}
	case l.fallbacks[s.Document][s.Mention] == nil:
		l.ask(s.At, s.doubt(any-sure > 1-any))
	}
}

// isGrounded reports whether the words, and not only the value, the period and
// the neighbours, speak for a guess. A figure that says what it is of must
// share some of that with its cell.
func (s *subject) isGrounded(g *guess) bool {
	const some, enough = 0.2, 0.5
	e := &g.evidence
	switch {
	case e[repeated] > 0, e[inputsQuoted] >= 1, e[explained] >= some:
		return true
	case e[explained] == 0 && len(s.own) > 0:
		return g.worded >= enough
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
		if ref := l.mention(s.At).Grid; ref != nil && l.outcome(s.At).Status == Asked && s.guesses[0].isCell() {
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

// statement is the words that a figure is stated in, for telling when one is made twice.
func (l *linker) statement(at At) string {
	const longest = 400
	m := l.mention(at)
	text := l.docs[at.Document].Paragraphs[m.Paragraph].Text
	return text[max(m.SentenceStart, m.Start-longest):m.Start] + "\x00" + text[m.Start:min(m.SentenceEnd, m.End+longest)]
}
