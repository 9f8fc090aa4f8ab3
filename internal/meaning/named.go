package meaning

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/period"
)

// naming is a heading of the cell that a figure is tied to.
type naming struct {
	terms   []string
	mention int
}

// maxNamed bounds the cells that are tried for one sentence.
const maxNamed = 4

// cellsNamed grounds a cue that has no figure, as in the title "EMEA is our
// largest region", in the figures of its slide or section whose headings it names.
func (s *sentence) cellsNamed(c *cue) []subject {
	start, end := s.clause(c.at)
	if lists().nouns[c.phrase] || slices.ContainsFunc(s.tokens[start:end], func(t token) bool { return lists().future[t.Word] }) {
		return nil
	}
	if c.class != superlative { // what rose comes just before the word
		for end = c.at; end > start && (lists().fillers[s.word(end-1)] || s.valueAt(end-1) != nil || s.tokens[end-1].qualifies()); {
			end--
		}
	}
	var said []string
	for i, t := range s.tokens[start:end] {
		// In "Largest customers", what follows the cue is the field and not its winner.
		if t.Names() && !t.qualifies() && (t.End <= c.Start || start+i > c.end) {
			said = append(said, t.Terms[0])
		}
	}
	type candidate struct{ mention, named int }
	var candidates []candidate
	for n, term := range said {
		for _, heading := range s.namings()[term] {
			whole := !slices.ContainsFunc(heading.terms, func(t string) bool { return !slices.Contains(said, t) })
			if whole && (c.class == superlative || n == len(said)-1) && s.sameSection(s.doc.Mentions[heading.mention].Paragraph) {
				f := s.sources[heading.mention].Facts[0]
				if !s.measures(c, f) {
					continue
				}
				all := strings.Fields(s.name(crossing(f, true)) + " " + s.name(crossing(f, false)))
				unsaid := len(slices.DeleteFunc(all, func(t string) bool { return slices.Contains(said, t) }))
				candidates = append(candidates, candidate{heading.mention, 10*len(heading.terms) - unsaid})
			}
		}
	}
	cell := func(k candidate) fact.Fact { return s.sources[k.mention].Facts[0] }
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		if a.named != b.named {
			return b.named - a.named
		}
		return s.nearness(cell(b)) - s.nearness(cell(a))
	})
	var subjects []subject
	for _, k := range candidates {
		next := subject{
			quantity: quantityOf(s.doc.Mentions[k.mention].Figure, s.sources[k.mention], &claim.Claim{}),
			fact:     cell(k), holder: k.mention, about: strings.Join(said, " ") + ": ",
		}
		if len(subjects) < maxNamed && !slices.ContainsFunc(subjects, func(other subject) bool { return other.label(s.reader) == next.label(s.reader) }) {
			subjects = append(subjects, next)
		}
	}
	return subjects
}

// measures reports whether a cell is the kind of number that a cue speaks of.
// A region's revenue says nothing of its having "the highest margin", or of its growing "fastest".
func (s *sentence) measures(c *cue, f fact.Fact) bool {
	headings := s.headingsOf(f)
	// "A large order in EMEA slipped" is about the order, which no cell holds.
	start, _ := s.clause(c.at)
	for i := c.at - 1; i >= start; i-- {
		t := s.tokens[i]
		if t.Names() && !t.qualifies() && !lists().kinds[t.Word] && !lists().neutral[t.Word] && !lists().fillers[t.Word] && !slices.Contains(headings, t.Terms[0]) &&
			!slices.ContainsFunc(s.cues, func(other *cue) bool { return other.Start <= t.Start && t.End <= other.End }) {
			return false
		}
		if t.pause() && s.tokens[i].bracket == 0 {
			break
		}
	}
	isChange := slices.ContainsFunc(s.terms("change growth variance"), func(term string) bool { return slices.Contains(headings, term) })
	if c.class != superlative {
		return !isChange
	}
	if c.ranksPace() {
		return isChange && f.Fraction() && !slices.Contains(headings, s.terms("variance")[0])
	}
	if c.end < len(s.tokens) && !s.tokens[c.end].pause() && s.tokens[c.end].Names() && !s.tokens[c.end].qualifies() && !lists().kinds[s.word(c.end)] {
		return slices.Contains(headings, s.tokens[c.end].Terms[0]) || s.word(c.end) == "performing" && !isChange
	}
	return !isChange
}

// nearness prefers the period that the sentence is set in, then the latest, and what happened to what was planned.
func (s *sentence) nearness(f fact.Fact) int {
	const stated, happened = 1 << 30, 1 << 29
	m, score := f.Meaning(), moment(f)
	for i, t := range s.tokens {
		if relation := period.Compare(t.period, m.Period); (relation == period.Same || relation == period.Compatible) && !s.leadsInBase(i) {
			score = stated
		}
	}
	if m.Scenario == period.Actual || m.Scenario == period.Unspecified {
		score += happened
	}
	return score
}

func (s *sentence) sameSection(paragraph int) bool {
	if slide := s.doc.Paragraphs[s.Paragraph].Slide; slide > 0 {
		return s.doc.Paragraphs[paragraph].Slide == slide
	}
	own, other := s.doc.Headings(s.Paragraph), s.doc.Headings(paragraph)
	return len(other) >= len(own) && slices.Equal(own, other[:len(own)])
}

// namings indexes the tied figures by the last term of their cells' own headings.
func (r *reader) namings() map[string][]naming {
	if r.named != nil {
		return r.named
	}
	r.named = map[string][]naming{}
	known := map[*fact.Line][]string{}
	for i, source := range r.sources {
		if len(source.Facts) != 1 {
			continue
		}
		for _, inRow := range []bool{false, true} {
			line := crossing(source.Facts[0], inRow)
			if _, seen := known[line]; !seen {
				known[line] = r.terms(ownHeading(line))
			}
			if terms := known[line]; len(terms) > 0 {
				r.named[terms[len(terms)-1]] = append(r.named[terms[len(terms)-1]], naming{terms, i})
			}
		}
	}
	return r.named
}

// readNamedRival reads "EMEA is larger than APAC", whose far side is a row or a column beside its subject's.
func (s *sentence) readNamedRival(c *cue) bool {
	from := c.end
	if c.class == comparative && s.word(from) == "than" {
		from++
	} else if c.class != relation {
		return false
	}
	_, end := s.clause(c.at)
	var said []string
	for _, t := range s.tokens[min(from, end):end] {
		if t.pause() {
			break
		}
		if t.Names() && !t.qualifies() {
			said = append(said, t.Terms[0])
		}
	}
	if len(said) == 0 {
		return false
	}
	subjects := s.subjectsOf(c)
	var tests []test
	for _, subject := range subjects {
		for _, inRow := range []bool{false, true} {
			for _, rival := range s.rivals(subject.fact, inRow) {
				if slices.Equal(s.terms(ownHeading(crossing(rival, inRow))), said) {
					k := comparison{a: subject.quantity, b: subject.like(rival), name: subject.label(s.reader) + "rival", oriented: true}
					tests = append(tests, doubted(k.tests(c), true)...)
				}
			}
		}
	}
	if len(tests) > 0 {
		s.claim(Order, c, subjects[0].holder, subjects[0].about+strings.Join(said, " "), tests...)
	}
	return len(tests) > 0
}
