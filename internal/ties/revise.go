package ties

import (
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/mention"
)

// Origin says where a figure of a document that was edited in tieout comes
// from. With neither field, it was typed.
type Origin struct {
	// Was is the figure that it is, or is a copy of.
	Was *Figure
	// Tie is set if it was inserted from a cell.
	Tie *Tie
}

// Revised is the record of an edited document, with what the linker makes of each figure from its words alone.
type Revised struct {
	*Document
	Origins  []Origin
	Outcomes []link.Outcome
}

// Revise returns the record of a document whose figures have known origins,
// one for each mention. A figure that was typed is tied if the linker is sure of its cell.
func (p *Pack) Revise(after Text, origins []Origin) Revised {
	r := Revised{&Document{File: after.File}, origins, link.Link([]*mention.Document{after.Document}, p.Facts, nil).Outcomes[0]}
	if d := p.Document(after.File); d != nil {
		r.Standing, r.Compared = d.Standing, d.Compared
	}
	ids, kept := p.usedIDs(), map[string]bool{}
	for i, a := range after.Anchors {
		f := &Figure{Anchor: a}
		switch o := origins[i]; {
		case o.Was != nil:
			*f = *o.Was
			if f.Asked, f.Candidates = false, nil; f.Tie != nil {
				f.Tie = f.Tie.clone()
			}
			f.carry(a)
		case o.Tie != nil:
			f.Tie = (&Current{Text: after}).marked(i, o.Tie.clone())
		case r.Outcomes[i].Status == link.Linked:
			f.adopt(r.Outcomes[i])
		default:
			f.New = true
		}
		if f.ID == "" || kept[f.ID] {
			f.ID = ids.next(after.File, a.Words, a.Text)
		}
		r.Figures, kept[f.ID] = append(r.Figures, f), true
	}
	return r
}

// Converted returns the record of a copy of d in another format. Same says, for each
// of its mentions, which of d's figures it is, or -1. A link that is in doubt is not handed on.
func (b *Book) Converted(d *Document, exported Text, same []int) *Document {
	copied, ids := &Document{File: exported.File}, b.usedIDs()
	for i, a := range exported.Anchors {
		f := &Figure{ID: ids.next(exported.File, a.Words, a.Text), Anchor: a}
		if same[i] >= 0 {
			was := d.Figures[same[i]]
			if f.Ruling = was.Ruling; was.Tie != nil && was.Tie.Agreed == nil {
				f.Tie = was.Tie.clone()
			}
		}
		f.New = f.Tie == nil && f.Ruling == ""
		copied.Figures = append(copied.Figures, f)
	}
	return copied
}
