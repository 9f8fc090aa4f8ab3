package link

import (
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

// statement is the words that a figure is stated in, for telling when one is made twice.
func (l *linker) statement(at At) string {
	const longest = 400
	m := l.mention(at)
	text := l.docs[at.Document].Paragraphs[m.Paragraph].Text
	return text[max(m.SentenceStart, m.Start-longest):m.Start] + "\x00" + text[m.Start:min(m.SentenceEnd, m.End+longest)]
}
