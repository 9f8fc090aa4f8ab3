package ties

import (
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/office/doc"
)

// Made is what is remembered of a document that tieout created.
type Made struct {
	// Slides are a deck's, in the order of its spec.
	Slides []MadeSlide `json:"slides,omitempty"`
}

// MadeSlide is a slide as it was created.
type MadeSlide struct {
	// ID is the deck's own id for it.
	ID string `json:"id"`
	// Spec is a hash of what it was made from, and Name a hash of its title there.
	Spec string `json:"spec"`
	Name string `json:"name"`
	// Deck is the SHA-256 of the file in which it first stood, by which an edit shows.
	Deck string `json:"deck"`
}

// BornTie returns the tie of a figure that is written from its cells. Approving
// the release that writes it is the owner's word on the link.
func BornTie(operation link.Operation, reading match.Reading, cells ...fact.Fact) *Tie {
	return &Tie{Cells: cellsOf(cells...), Operation: operation, Reading: reading, Owner: true, Reasons: []string{"it was written from this source when the file was created"}}
}

// Born returns the record of a document that tieout has written. Ties has, by
// index into its mentions, the tie of each figure that was written from cells,
// and nil for a number that only names something.
//
// If the document is a revision, earlier is what it was made from: the figures
// that are not in ties keep what they had there.
func (b *Book) Born(text Text, ties map[int]*Tie, earlier *Current) *Document {
	d := &Document{File: text.File, Made: &Made{}, Figures: make([]*Figure, len(text.Anchors))}
	kept := map[seat]*Figure{}
	if earlier != nil {
		d.Standing, d.Compared, d.Inherited, d.Dash, d.Lost, d.Retired = earlier.Standing, earlier.Compared, earlier.Inherited, earlier.Dash, earlier.Lost, earlier.Retired
		for i, s := range seatsIn(earlier.Text) {
			kept[s] = earlier.Figures[i]
		}
	}
	ids := b.usedIDs()
	for i, s := range seatsIn(text) {
		a := text.Anchors[i]
		f := &Figure{Anchor: a}
		switch tie, written := ties[i]; {
		case tie != nil:
			f.Tie = tie
		case written:
			f.Ruling = Ignore
		case kept[s] != nil && kept[s].Text == a.Text:
			if *f = *kept[s]; f.Tie != nil {
				f.Tie = f.Tie.clone()
			}
			f.New, f.Asked, f.Candidates = f.New || f.Asked, false, nil
			f.carry(a)
		case text.Kind == doc.Excel: // an input
			f.Ruling = Unlink
		default: // in a template's header, say
			f.New = true
		}
		if f.ID == "" {
			f.ID = ids.next(d.File, a.Words, a.Text)
		}
		d.Figures[i] = f
	}
	return d
}

// seat is where a figure is, in terms that adding a slide, or blocks at a report's end, does not change.
type seat struct {
	slide, part string
	form        doc.Form
	nth         int
}

func seatsIn(text Text) []seat {
	seats, counts := make([]seat, len(text.Mentions)), map[seat]int{}
	for i, m := range text.Mentions {
		p := &text.Paragraphs[m.Paragraph]
		group := seat{slide: p.SlideID, part: p.Part, form: p.Form}
		seats[i], counts[group] = seat{p.SlideID, p.Part, p.Form, counts[group]}, counts[group]+1
	}
	return seats
}
