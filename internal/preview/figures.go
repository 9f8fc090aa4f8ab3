package preview

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/proof"
)

// Figure is a figure with its evidence, and where to underline it. In a workbook, Where names its cell.
type Figure struct {
	proof.Figure
	// InText is its place in the Preview's Text, and InDocument in a paragraph of its Document.
	InText     *Span `json:"in_text,omitempty"`
	InDocument *Span `json:"in_document,omitempty"`
}

// Span is a stretch of text, in UTF-16 units, as a browser counts.
type Span struct {
	Paragraph int `json:"paragraph"`
	Start     int `json:"start"`
	End       int `json:"end"`
}

func units(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// Underline adds the figures that were checked in these very bytes, which are in reading order.
// One whose place is not found is still listed.
func (p *Preview) Underline(checked []proof.Figure) {
	places := p.places()
	at, counted := 0, 0
	for _, f := range checked {
		placed := Figure{Figure: f}
		if at <= f.Start && f.Start < f.End && f.End <= len(p.Text) && utf8.RuneStart(p.Text[f.Start]) {
			start := counted + units(p.Text[at:f.Start])
			at, counted = f.End, start+units(p.Text[f.Start:f.End])
			placed.InText = &Span{Start: start, End: counted}
		}
		key := place{f.Text, f.Where, f.Context, f.Start}
		if found := places[key]; len(found) > 0 {
			placed.InDocument, places[key] = &found[0], found[1:]
		}
		p.Figures = append(p.Figures, placed)
	}
}

// UnderlineAt adds a figure that starts at a byte of one of the document's paragraphs, unless one is there already.
func (p *Preview) UnderlineAt(f proof.Figure, paragraph, start int) {
	placed := Figure{Figure: f}
	if p.read != nil && paragraph < len(p.read.Paragraphs) {
		if words := p.read.Paragraphs[paragraph].Text; start <= len(words) && strings.HasPrefix(words[start:], f.Text) {
			placed.InDocument = &Span{paragraph, units(words[:start]), units(words[:start+len(f.Text)])}
		}
	}
	if placed.InDocument == nil || !slices.ContainsFunc(p.Figures, func(other Figure) bool { return other.InDocument != nil && *other.InDocument == *placed.InDocument }) {
		p.Figures = append(p.Figures, placed)
	}
}

// place is all that a checked figure says of where it is.
type place struct {
	text, where, context string
	start                int
}

func (p *Preview) places() map[place][]Span {
	places := map[place][]Span{}
	var text *proof.Text
	switch {
	case p.read == nil:
		return places
	case p.marked != nil:
		text = proof.Read(p.marked)
	default:
		text = proof.ReadOffice(p.read)
	}
	paragraph, at, counted := -1, 0, 0
	for m, f := range text.Mentions() {
		words := p.read.Paragraphs[m.Paragraph].Text
		if m.Paragraph != paragraph || m.Start < at {
			paragraph, at, counted = m.Paragraph, 0, 0
		}
		at, counted = m.Start, counted+units(words[at:m.Start])
		key := place{f.Text, f.Where, f.Context, f.Start}
		places[key] = append(places[key], Span{m.Paragraph, counted, counted + units(words[m.Start:m.End])})
	}
	return places
}
