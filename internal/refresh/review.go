package refresh

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/parallel"
	"github.com/tieout/tieout/internal/meaning"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/ties"
)

// cellValues has a value for some cells, whatever they hold now.
type cellValues map[cellID]float64

type cellID struct {
	table    *fact.Table
	row, col int
}

func idOf(f fact.Fact) cellID { return cellID{f.Table, f.Row, f.Col} }

func (v cellValues) of(f fact.Fact) (float64, bool) {
	value, known := v[idOf(f)]
	return value, known
}

// earlierValues has the cells that have changed since a figure last agreed with them.
func earlierValues(p *ties.Pack) cellValues {
	earlier := cellValues{}
	for _, d := range p.Current {
		earlier.note(d)
	}
	return earlier
}

func (v cellValues) note(d *ties.Current) {
	for i, j := range d.Judgements {
		for n, f := range j.Facts {
			if was := d.Figures[i].Tie.Cells[n].Value; was != f.Value {
				v[idOf(f)] = was
			}
		}
	}
}

// reviewer judges the claims of a pack's sentences.
type reviewer struct {
	pack *ties.Pack
	// supposed are values that the cells do not have.
	supposed cellValues
}

func newReviewer(p *ties.Pack) reviewer { return reviewer{pack: p} }

func (r reviewer) now(f fact.Fact) float64 {
	if value, ok := r.supposed.of(f); ok {
		return value
	}
	return f.Value
}

// review is a sentence with its claims judged.
type review struct {
	meaning.Sentence
	document  *ties.Current
	standings []meaning.Standing
	now       meaning.Values
}

// sourcesOf says what each of a document's figures stands for.
func sourcesOf(d *ties.Current) []meaning.Source {
	sources := make([]meaning.Source, len(d.Figures))
	for i, f := range d.Figures {
		// A mismatch is only a suspicion about which cell is meant.
		if j := d.Judgements[i]; f.Tie != nil && !f.Tie.Mismatch && j.Verdict != ties.Left {
			sources[i] = meaning.Source{Facts: j.Facts, Operation: f.Tie.Operation, Reading: f.Tie.Reading, Lost: j.Facts == nil}
		}
		// Someone may have turned "rose" to "fell" by hand, which the link's reading does not know yet.
		if d.Judgements[i].Verdict == ties.Unwritable && f.Tie.Agreed != nil {
			sources[i] = meaning.Source{Lost: true}
		}
	}
	return sources
}

// reviews judges the sentences of one document.
func (r reviewer) reviews(d *ties.Current) []review {
	earlier := cellValues{}
	earlier.note(d)
	was := func(f fact.Fact) (float64, bool) {
		if value, known := earlier.of(f); known {
			return value, true
		}
		_, supposed := r.supposed.of(f)
		return f.Value, supposed
	}
	var reviews []review
	for _, sentence := range meaning.Read(d.Text.Document, sourcesOf(d), r.pack.Facts) {
		v := review{Sentence: sentence, document: d, now: r.now}
		for _, c := range sentence.Claims {
			v.standings = append(v.standings, c.Stand(d.Figures[c.Holder].Tie.Claims, was, r.now))
		}
		reviews = append(reviews, v)
	}
	return reviews
}

// all judges the sentences of the documents in scope.
func (r reviewer) all(scope Scope) []review {
	reviews := make([][]review, len(r.pack.Current))
	parallel.Each(len(reviews), func(i int) {
		if d := r.pack.Current[i]; scope.has(d.File) {
			reviews[i] = r.reviews(d)
		}
	})
	return slices.Concat(reviews...)
}

// Remember notes, on the pack's ties, how each claim stands. It is for when the book is about to be saved.
func Remember(p *ties.Pack) {
	for _, v := range newReviewer(p).all(Scope{}) {
		for _, s := range v.standings {
			// "Compared with" is true in either order, so there is nothing to keep in view once its figures are updated.
			if t := v.document.Figures[s.Claim.Holder].Tie; s.Claim.Kind != meaning.Contrast {
				t.Claims = s.Remember(t.Claims)
			}
		}
	}
}

func (v review) text() *mention.Document { return v.document.Text.Document }

func (v review) paragraph() string { return v.text().Paragraphs[v.Paragraph].Text }

func (v review) written() string { return v.paragraph()[v.Start:v.End] }

func (v review) failing() []meaning.Standing {
	return slices.DeleteFunc(slices.Clone(v.standings), func(s meaning.Standing) bool { return !s.Fails() })
}

// unread returns the words that compare, and that no claim has checked.
func (v review) unread() []string {
	var unread []string
	for _, w := range v.Cues {
		if !slices.ContainsFunc(v.standings, func(s meaning.Standing) bool { return s.Checked() && s.Claim.Covers(w) }) && !slices.Contains(unread, w.Text) {
			unread = append(unread, w.Text)
		}
	}
	return unread
}

// RolledClaims judges the claims of a document that is being moved to the next
// period. After is its new text, with the same paragraphs, and next gives the
// new cells of each figure that moves, by its index in d.
func RolledClaims(p *ties.Pack, d *ties.Current, after ties.Text, next map[int][]fact.Fact) []Finding {
	r := newReviewer(p)
	memories := map[int][]meaning.Memory{}
	before := map[[2]int]string{}
	for _, v := range r.reviews(d) {
		before[[2]int{v.Paragraph, v.Index}] = v.written()
		for _, s := range v.standings {
			memories[s.Claim.Holder] = s.Remember(memories[s.Claim.Holder])
		}
	}
	counterparts := ties.Counterparts(d.Text, after)
	rolled := &ties.Current{Document: &ties.Document{File: after.File}, Text: after}
	for i, was := range counterparts {
		f, j := ties.Figure{Anchor: after.Anchors[i]}, ties.Judgement{Verdict: ties.Untied}
		if was >= 0 {
			f.ID, f.Ruling, j = d.Figures[was].ID, d.Figures[was].Ruling, d.Judgements[was]
		}
		if was >= 0 && d.Figures[was].Tie != nil {
			t := *d.Figures[was].Tie
			if facts, moves := next[was]; moves {
				j = ties.Judgement{Verdict: ties.InStep, Facts: facts}
			}
			t.Claims, t.Cells = memories[was], nil
			for _, cell := range j.Facts {
				t.Cells = append(t.Cells, ties.Cell{Value: cell.Value})
			}
			f.Tie = &t
		}
		rolled.Figures, rolled.Judgements = append(rolled.Figures, &f), append(rolled.Judgements, j)
	}
	report := claimReport{findings: r.outOfOrder(rolled)}
	for _, v := range r.reviews(rolled) {
		report.add(v, cmp.Or(before[[2]int{v.Paragraph, v.Index}], v.written()), v.written(), "once this is published, ")
	}
	// Roll says for itself which figures stay behind.
	return settle(p, slices.DeleteFunc(report.done(), func(f Finding) bool { return f.Kind == "untied_figure" }))
}
