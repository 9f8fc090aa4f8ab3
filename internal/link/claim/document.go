package claim

import (
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
)

var forecast = Qualifiers{Scenarios: []period.Scenario{period.Forecast}}

// Glossary is the sources' side of abbreviations.
type Glossary interface {
	// Spell returns the terms of the heading that has those initials, if there is one.
	Spell(acronym string) []string
	// Contracted returns the terms of a heading's word that is this one with letters left out.
	Contracted(word string) []string
	// HasAcronym reports whether a heading has those letters as a word.
	HasAcronym(letters string) bool
	// Numbers reports whether headings put a number after the word, as in "Store 12".
	Numbers(word string) bool
}

// Reader reads the claims of one document. It is safe for concurrent use.
type Reader struct {
	doc      *mention.Document
	words    *words.Reader
	glossary Glossary
	// defined has the acronyms that the document spells out: "gross margin (GM)".
	defined map[string][]string
	// period is the one that the document's title gives.
	period period.Period
	// unstyled has the line that heads each paragraph without being styled as a heading.
	unstyled []string
	labelled sync.Map // a *sentence by its text
}

// NewReader prepares to read d.
func NewReader(d *mention.Document, reader *words.Reader, glossary Glossary) *Reader {
	r := &Reader{doc: d, words: reader, glossary: glossary, defined: map[string][]string{}, period: d.TitlePeriod(), unstyled: d.Labels()}
	for _, p := range d.Paragraphs {
		if p.Cell == nil {
			r.define(p.Text)
		}
	}
	return r
}

// isShort tells a title or a label from running text.
func isShort(text string) bool { return len(text) <= 120 }

// define learns the acronyms that text introduces in brackets.
func (r *Reader) define(text string) {
	const lookBack, longest = 100, 8
	for at := 1; at+2 < len(text); at++ {
		if text[at] != '(' || text[at+1] < 'A' || text[at+1] > 'Z' {
			continue
		}
		length := strings.IndexByte(text[at:min(at+longest+1, len(text))], ')')
		if length < 0 {
			continue
		}
		tokens := slices.DeleteFunc(r.words.Split(text[max(at-lookBack, 0):at+length]), func(t words.Token) bool { return len(t.Terms) == 0 })
		if len(tokens) == 0 || !tokens[len(tokens)-1].Capitals {
			continue
		}
		acronym := tokens[len(tokens)-1].Acronym()
		long := tokens[max(len(tokens)-1-len(acronym), 0) : len(tokens)-1]
		if words.Initials(long) == acronym {
			r.defined[acronym] = nil
			for _, t := range long {
				r.defined[acronym] = append(r.defined[acronym], t.Terms...)
			}
		}
	}
}

// expandAcronyms gives an acronym the terms that it stands for, and gives a
// word or a run of words the short form that a heading has for it.
func (r *Reader) expandAcronyms(tokens []words.Token) {
	const shortest, longest = 3, 5
	for i := range tokens {
		t := &tokens[i]
		if t.Capitals {
			long, ok := r.defined[t.Acronym()]
			if !ok && len(t.Terms) == 1 {
				long = r.glossary.Spell(t.Acronym())
			}
			t.Terms = slices.Concat(t.Terms, long)
		}
		if !t.Names() {
			continue
		}
		if short := r.glossary.Contracted(t.Word); short != nil && !slices.Contains(t.Terms, short[0]) {
			t.Terms = slices.Concat(t.Terms, short)
		}
		letters := make([]byte, 0, longest)
		for _, next := range tokens[i:min(i+longest+2, len(tokens))] {
			if len(next.Terms) == 0 || len(letters) == longest {
				continue
			}
			if letters = append(letters, next.Word[0]); len(letters) >= shortest && r.glossary.HasAcronym(string(letters)) {
				t.Terms = slices.Concat(t.Terms, r.words.Split(string(letters))[0].Terms)
			}
		}
	}
}

// Paragraph returns the claims of Mentions[first:last], which must be all the
// figures of one paragraph.
func (r *Reader) Paragraph(first, last int) []*Claim {
	mentions := r.doc.Mentions[first:last]
	index := mentions[0].Paragraph
	text := r.doc.Paragraphs[index].Text
	around := r.surroundings(index)
	var claims []*Claim
	var topic *Claim
	for len(mentions) > 0 {
		var figures []figure.Figure
		m := mentions[0]
		for len(mentions) > 0 && mentions[0].SentenceStart == m.SentenceStart {
			figures = append(figures, mentions[0].Figure)
			mentions = mentions[1:]
		}
		read := r.sentence(text, m, figures, around)
		if first := slices.IndexFunc(read, func(c *Claim) bool { return c.Role != Descriptor }); first >= 0 {
			if topic != nil && !read[first].namesItself() {
				for _, c := range read[first:] {
					c.continues(topic)
				}
			}
			topic = read[first]
		}
		claims = append(claims, read...)
	}
	return claims
}

// sentence returns the claims of the figures in m's sentence.
func (r *Reader) sentence(text string, m mention.Mention, figures []figure.Figure, around []source) []*Claim {
	s := r.parse(text, m.SentenceStart, m.SentenceEnd, figures)
	claims := make([]*Claim, len(figures))
	var proper []*Claim
	var properFigures []figure.Figure
	for n, f := range figures {
		claims[n] = &Claim{Figure: f}
		at := s.places[n].start
		numbered := f.Unit == figure.None && f.Decimals == 0 && f.Scale == 0 && !s.tokens[at].pause && r.glossary.Numbers(s.word(at-1))
		if numbered || r.isHeadingCell(m) || s.describes(n, n > 0 && claims[n-1].Role == Descriptor) {
			claims[n].Role = Descriptor
		} else {
			proper, properFigures = append(proper, claims[n]), append(properFigures, f)
		}
	}
	if len(proper) == 0 {
		return claims
	}
	if len(proper) < len(figures) { // the others are words like any
		s = r.parse(text, m.SentenceStart, m.SentenceEnd, properFigures)
	}
	var earlier *Claim
	for n, c := range proper {
		c.Words, c.Cites = make(map[string]float64, 32), s.cites
		s.read(n, c, earlier)
		earlier = c
	}
	before, after := r.beside(text, m)
	for _, c := range proper {
		if m.Grid != nil {
			r.readPlace(c, *m.Grid)
		}
		c.readBeside(before, after)
		r.readSurroundings(c, around)
		c.addSubject(r.label(r.unstyled[m.Paragraph]).tokens)
	}
	return claims
}

// beside returns the text of the paragraph before and after m's sentence.
func (r *Reader) beside(text string, m mention.Mention) (before, after *sentence) {
	const lookBack, lookAhead = 700, 400
	before = r.parse(text, max(m.SentenceStart-lookBack, 0), m.SentenceStart, nil)
	after = r.parse(text, m.SentenceEnd, min(m.SentenceEnd+lookAhead, len(text)), nil)
	return before, after
}

func (c *Claim) readBeside(before, after *sentence) {
	const lastSentence = 30
	recent := before.tokens[max(len(before.tokens)-lastSentence, 0):]
	c.note(before.tokens, Background)
	c.note(recent, Setting)
	for _, p := range slices.Backward(before.phrases) {
		if !p.comparison && p.end > len(before.tokens)-2*lastSentence {
			q := qualifiersOf(before.tokens[p.start:p.end])
			q.dropAsides()
			c.Ambient.add(q)
		}
	}
	switch {
	case len(c.Cites) > 0:
	case len(before.cites) > 0:
		c.Cites = before.cites[len(before.cites)-1:]
	case len(after.cites) > 0:
		c.Cites = after.cites[:1]
	}
}

// readPlace takes the words of a table's figure from its row and column.
func (r *Reader) readPlace(c *Claim, at mention.GridRef) {
	grid := r.doc.Grids[at.Table]
	for _, line := range []fact.Line{grid.Rows[at.Row], grid.Cols[at.Col]} {
		for i, heading := range line.Path {
			salience := Leading
			if i == len(line.Path)-1 {
				salience = Own
			}
			tokens := r.label(heading).tokens
			c.note(tokens, salience)
			if slices.ContainsFunc(tokens, func(t token) bool { return speaksOfChange(t.Word) || t.Word == "vs" || t.Word == "var" }) {
				c.Role = Change
				c.Baseline.add(qualifiersOf(tokens))
				c.Against.add(qualifiersOf(tokens))
			}
		}
		c.Stated.add(qualifiersIn(line.Meaning))
	}
	c.Section.add(qualifiersIn(grid.Meaning))
	for _, text := range append([]string{grid.Title}, grid.Notes...) {
		c.note(r.label(text).tokens, Setting)
	}
	if f, ok := grid.Fact(at.Row, at.Col); ok {
		if c.Unit == figure.None {
			c.Unit = f.Meaning().Unit
		}
		if c.Scale == 0 && (c.Unit == figure.None || c.Unit == figure.Money) {
			c.Counts = f.Meaning().Scale
		}
	}
}

func qualifiersIn(m fact.Meaning) Qualifiers {
	var q Qualifiers
	if !m.Period.IsZero() {
		q.Periods = []period.Period{m.Period}
	}
	if m.Span != period.Unspecified {
		q.Spans = []period.Span{m.Span}
	}
	if m.Scenario != period.Unspecified {
		q.Scenarios = []period.Scenario{m.Scenario}
	}
	return q
}

// label parses a text that stands apart from any figure.
func (r *Reader) label(text string) *sentence {
	const longest = 400
	if s, ok := r.labelled.Load(text); ok {
		return s.(*sentence)
	}
	s := r.parse(text, 0, min(len(text), longest), nil)
	r.labelled.Store(text, s)
	return s
}

// source is a text near a paragraph, with how much it says about its figures.
type source struct {
	*sentence
	salience float64
	// heading marks a text that sets the period and scenario, and subject one that also names the topic.
	heading, subject bool
}

func (r *Reader) readSurroundings(c *Claim, around []source) {
	for _, s := range around {
		if s.subject {
			// Its words may name a cell, but a cell need not account for them.
			c.disown(slices.DeleteFunc(slices.Clone(s.tokens), func(t token) bool { return len(t.Terms) == 0 || c.Words[t.Terms[0]] >= Trailing }))
			c.note(s.tokens, Leading)
			c.addSubject(s.tokens)
		}
		c.note(s.tokens, s.salience)
		q := s.settings()
		if s.salience >= Leading && c.Role != Change && !c.Comparative {
			c.Implied.fill(q)
		}
		if s.salience == Own && c.Role == Unspecified && len(s.tokens) > 0 && slices.ContainsFunc(s.tokens, func(t token) bool { return cues().losses[t.Word] }) {
			c.Polarity = -1
		}
		if s.heading {
			c.Section.fill(q)
		}
		ambient := qualifiersOf(s.tokens)
		if s.salience == Background {
			ambient.dropAsides()
		}
		c.Ambient.fill(ambient)
	}
	if !r.period.IsZero() {
		c.Section.fill(Qualifiers{Periods: []period.Period{r.period}})
	}
	c.resolve(r.period)
}

// resolve adds what "last year" and the like stand for.
func (c *Claim) resolve(base period.Period) {
	for _, p := range slices.Concat(c.Implied.Periods, c.Section.Periods) {
		if p.Relative == "" {
			base = period.Merge(base, p)
			break
		}
	}
	for _, q := range []*Qualifiers{&c.Stated, &c.Implied, &c.Baseline, &c.Against} {
		for _, p := range q.Periods {
			if resolved := p.Resolve(base); p.Relative != "" && !resolved.IsZero() {
				q.Periods = appendNew(q.Periods, []period.Period{resolved})
			}
		}
	}
}

// surroundings returns the labels and headings of a paragraph, nearest first.
func (r *Reader) surroundings(index int) []source {
	var around []source
	add := func(text string, salience float64, heading bool) {
		if text != "" {
			around = append(around, source{sentence: r.label(text), salience: salience, heading: heading})
		}
	}
	for _, l := range r.labels(index) {
		add(r.doc.Paragraphs[l.paragraph].Text, l.salience, l.salience >= Shared)
	}
	salience := Setting
	if r.doc.Kind == doc.PowerPoint || r.doc.Kind == doc.Page {
		salience = Sentence
	}
	for _, heading := range slices.Backward(r.doc.Headings(index)) {
		add(heading, salience, true)
		// A section called "EMEA" says as much about its figures as their sentences do.
		const brief = 3
		if last := len(around) - 1; heading != "" && salience > Background && len(around[last].tokens) <= brief {
			around[last].subject = true
		}
		salience = Background
	}
	return around
}
