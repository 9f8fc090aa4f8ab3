// Package meaning reads what a sentence claims about its numbers ("up from",
// "ahead of budget", "our largest region"), and judges that on the cells' values.
//
// Words seldom fix one reading. "Higher" does not say which of two figures is
// the higher one, and "largest" does not say among what. So a [Claim] has
// several tests, likeliest first, and its author is given the benefit of the
// doubt: the first test that holds when the claim is first seen is taken as
// what was meant, and is kept in a [Memory]. Only a test that the words leave
// no doubt of is Sure, and can call a claim false as it stands.
package meaning

import (
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
)

// Source is what one figure stands for. The zero Source is a figure that is tied to nothing.
type Source struct {
	// Facts has the cell that the figure states, or the inputs of Operation.
	Facts     []fact.Fact
	Operation link.Operation
	Reading   match.Reading
	// Lost marks a figure whose cell cannot be found: its value is unknown, not what is written.
	Lost bool
}

// Kind is the kind of thing that a claim says.
type Kind uint8

// The kinds of claim.
const (
	// Order says that one number is above, below, near or a multiple of another.
	Order Kind = iota
	// Contrast sets two numbers side by side, without saying which is the greater: "compared with".
	Contrast
	// Rank says that a number is the highest or the lowest of several.
	Rank
	// Sign says which way a change went, or whether a result is a profit or a loss.
	Sign
)

// Sentence is a sentence that holds a figure or makes a claim.
type Sentence struct {
	// Paragraph is an index into the document's paragraphs, and Start and End are bytes of its text.
	Paragraph, Start, End int
	// Index counts the sentences of its paragraph, from 0.
	Index int
	// First and Last bound its figures: Mentions[First:Last].
	First, Last int
	Claims      []*Claim
	// Cues are all its words that compare, whether or not a claim was made of them.
	Cues []Words
	// Names are the figures that are part of a name and have no source: "aged 15 to 24".
	Names []int
	// Bare says that it only names its cells and gives their values, so that no number can make it false.
	Bare bool
}

// Words is a stretch of a paragraph.
type Words struct {
	Start, End int
	Text       string
}

// Claim is one thing that a sentence says, and that cells can bear out.
type Claim struct {
	Kind Kind
	// Words make the claim. They are empty if a figure's sign is in none that could be found.
	Words Words
	// Holder is the tied figure with which the claim is remembered, as an index
	// into the document's mentions. Key tells it from that figure's other claims.
	Holder int
	Key    string

	cue *cue
	// about is the part of Key that does not depend on the wording.
	about string
	tests []test
}

// Covers reports whether the claim accounts for some words of its sentence.
func (c *Claim) Covers(w Words) bool { return c.Words == w || slices.Contains(c.cue.speaksFor, w) }

// Read returns the sentences of d that hold a figure or make a claim. Sources
// has an entry for each of d's mentions, and facts are all the project's cells.
func Read(d *mention.Document, sources []Source, facts *fact.Set) []Sentence {
	if !slices.ContainsFunc(sources, func(s Source) bool { return s.Facts != nil || s.Lost }) {
		return nil
	}
	r := &reader{doc: d, sources: sources, facts: facts, names: map[*fact.Line]string{}, tables: map[*fact.Table][]string{}}
	var sentences []Sentence
	for paragraph := range d.Paragraphs {
		sentences = append(sentences, r.paragraph(paragraph)...)
	}
	return sentences
}

// reader reads one document.
type reader struct {
	doc     *mention.Document
	sources []Source
	facts   *fact.Set
	words   words.Reader
	roles   *claim.Reader
	// names has, for a row or column, its headings less their periods and scenarios.
	names map[*fact.Line]string
	// tables has the terms of a table's title and notes.
	tables map[*fact.Table][]string
	// named lists the tied figures under each term of their cells' headings.
	named map[string][]naming
}

func (r *reader) paragraph(paragraph int) []Sentence {
	first, last := r.doc.InParagraph(paragraph)
	if last == first+1 && r.doc.Mentions[first].Grid != nil && r.sources[first].Reading.Sign != match.Magnitude {
		return nil // most figures are a table's, and have no words round them
	}
	if p := r.doc.Paragraphs[paragraph]; first == last && (p.Form == doc.Label || p.Form == doc.Number || p.Cell != nil && r.doc.Grids[p.Cell.Table] != nil) {
		return nil // the headings of rows and columns claim nothing
	}
	var roles []*claim.Claim
	if first < last {
		if r.roles == nil {
			// The sources' abbreviations bear on no figure's role, so none are indexed.
			r.roles = claim.NewReader(r.doc, &r.words, catalog.New(fact.NewSet()))
		}
		roles = r.roles.Paragraph(first, last)
	}
	var sentences []Sentence
	next, index := first, -1
	for start, end := range r.doc.Sentences(paragraph) {
		index++
		out := Sentence{Paragraph: paragraph, Start: start, End: end, Index: index, First: next}
		for ; next < last && r.doc.Mentions[next].Start < end; next++ {
			out.End = max(out.End, r.doc.Mentions[next].End)
		}
		out.Last = next
		s := r.parse(&out, roles[out.First-first:out.Last-first])
		s.readClaims()
		out.Bare = s.isBare()
		if out.First < out.Last || len(out.Claims) > 0 {
			sentences = append(sentences, out)
		}
	}
	return sentences
}

// readClaims goes from the plainest wordings to the vaguest. A cue that one step has explained is left by the later ones.
func (s *sentence) readClaims() {
	if len(s.values) > maxValues {
		return
	}
	s.readSigns()
	s.readFromTo()
	s.readPivots()
	s.readMilestones()
	s.readBaselines()
	s.readLoosePairs()
	s.readRanks()
}

// maxValues bounds the work on a "sentence" that is a long list of numbers.
const maxValues = 60
