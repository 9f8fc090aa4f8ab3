package ties

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/period"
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
	// Misnamed has, by index, the other line or period that stands beside a figure that was inserted from a cell.
	Misnamed map[int]string
}

// Revise returns the record of a document whose figures have known origins,
// one for each mention. A figure that was typed is tied if the linker is sure of its cell.
func (p *Pack) Revise(after Text, origins []Origin) Revised {
	r := Revised{&Document{File: after.File}, origins, link.Link([]*mention.Document{after.Document}, p.Facts, nil).Outcomes[0], map[int]string{}}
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
			if refs := o.Tie.Refs(); len(refs) == 1 {
				if cell, ok := p.Facts.At(refs[0]); ok {
					r.Misnamed[i] = namedInsteadOf(cell, a.Words)
				}
			}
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

// namedInsteadOf returns the heading of another row or column of a cell's table, or another period, if a
// figure's words name that and not the cell's own. The linker would need them to name a whole cell.
func namedInsteadOf(cell fact.Fact, words string) string {
	// A figure that stands alone has the text before it and the text after it, and the first that names anything decides.
	parts := strings.Split(words, " | ")
	for _, axis := range []struct {
		lines []fact.Line
		own   int
	}{{cell.Table.Rows, cell.Row}, {cell.Table.Cols, cell.Col}} {
		for _, part := range parts {
			other, namesOwn := lineNamed(axis.lines, axis.own, anchor.Terms(part))
			if namesOwn {
				break
			}
			if other != "" {
				return other
			}
		}
	}
	for _, part := range parts {
		named := period.Find(part)
		fits := func(m period.Mention) bool { return period.Compare(m.Period, cell.Meaning().Period) != period.Clash }
		if slices.ContainsFunc(named, fits) || strings.Contains(part, "#") { // a period may be another figure's
			break
		}
		if len(named) > 0 {
			return part[named[0].Start:named[0].End]
		}
	}
	return ""
}

// lineNamed finds a heading that is wholly among some terms, while nothing that tells the own line from it is.
func lineNamed(lines []fact.Line, own int, terms []string) (other string, namesOwn bool) {
	among := func(terms []string) func(string) bool {
		return func(term string) bool {
			return slices.ContainsFunc(terms, func(t string) bool { return t == term || sameWord(t, term) })
		}
	}
	ownTerms := anchor.Terms(strings.Join(lines[own].Path, " "))
	for i := range lines {
		if !lines[i].Named() || len(lines[i].Path) == 0 {
			continue
		}
		heading := lines[i].Path[len(lines[i].Path)-1]
		theirs := anchor.Terms(heading)
		switch {
		case len(theirs) == 0 || slices.ContainsFunc(theirs, func(term string) bool { return !among(terms)(term) }):
		case i == own:
			return "", true
		case other != "" || len(qualifiers(heading)) > 0 || len(slices.DeleteFunc(slices.Clone(theirs), among(ownTerms))) == 0:
		case !slices.ContainsFunc(slices.DeleteFunc(slices.Clone(ownTerms), among(theirs)), among(terms)):
			other = heading
		}
	}
	return other, false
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
