package splice

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// Result is what a list of edits comes to.
type Result struct {
	// Parts has the new content of each part that changes.
	Parts map[string][]byte
	// Texts has the text that each paragraph which changes is meant to have.
	Texts map[*Paragraph]string
	// Held is sorted by edit.
	Held []doc.Held
	// Stored is all the text of the file. The caller sets it, for [Result.Tracked].
	Stored []*Paragraph

	made map[*Paragraph][]replacement
}

// Plan makes every edit that can be made faithfully, in the paragraph that find
// returns for it (nil if there is none) and wherever else that text is stored.
// The order of the edits does not matter. Those that overlap are all held,
// unless they are the same.
func Plan(edits []doc.Edit, find func(doc.Edit) *Paragraph) (*Result, error) {
	pl := &planner{
		fates:  make([]fate, len(edits)),
		owners: make(map[replacement]int, len(edits)),
		shared: map[sharedReplacement]bool{},
	}
	for i, edit := range edits {
		pl.fates[i].leader = i
		pl.add(i, edit, find(edit))
	}
	paragraphs, wanted := pl.byParagraph()
	for _, p := range paragraphs {
		pl.holdOverlaps(wanted[p])
	}

	result := &Result{Texts: map[*Paragraph]string{}, made: map[*Paragraph][]replacement{}}
	for i := range edits {
		if reason := pl.fate(i).reason; reason != "" {
			result.Held = append(result.Held, doc.Held{Edit: i, Reason: reason})
		}
	}
	w := writer{patches: map[*xmltree.Tree][]xmltree.Patch{}}
	for _, p := range paragraphs {
		made := slices.DeleteFunc(wanted[p], func(r replacement) bool { return pl.fate(pl.owners[r]).reason != "" })
		if text := textAfter(p, made); text != p.Text() {
			result.Texts[p], result.made[p] = text, made
			w.add(p, made)
		}
	}
	var err error
	result.Parts, err = w.parts()
	return result, err
}

type planner struct {
	fates []fate // for each edit
	// owners has the first edit that called for each replacement; order has them as they came.
	owners map[replacement]int
	order  []replacement
	shared map[sharedReplacement]bool
}

// Edits that call for the same replacement are made or held together. They form
// a set, in which the fate of the one that is its own leader counts.
type fate struct {
	leader int
	reason string
}

// A sharedReplacement has been passed on to all the controls of a binding.
type sharedReplacement struct {
	binding    *binding
	start, end int // from the start of a control
	text       string
}

func (pl *planner) fate(edit int) *fate {
	for pl.fates[edit].leader != edit {
		next := pl.fates[pl.fates[edit].leader].leader
		pl.fates[edit].leader, edit = next, next
	}
	return &pl.fates[edit]
}

func (pl *planner) hold(edit int, reason string) {
	f := pl.fate(edit)
	f.reason = cmp.Or(f.reason, reason)
}

func (pl *planner) unite(edit, other int) {
	f, g := pl.fate(edit), pl.fate(other)
	f.leader, g.reason = g.leader, cmp.Or(g.reason, f.reason)
}

func (pl *planner) add(i int, edit doc.Edit, p *Paragraph) {
	if p == nil {
		pl.hold(i, reasonNoParagraph)
		return
	}
	text := p.Text()
	if edit.Start < 0 || edit.End < edit.Start || edit.End > len(text) || text[edit.Start:edit.End] != edit.Old ||
		!isBoundary(text, edit.Start) || !isBoundary(text, edit.End) {
		pl.hold(i, reasonOtherText)
		return
	}
	pl.want(i, replacement{p, edit.Start, edit.End, edit.New})
}

// want records that an edit calls for r, and for the same in each copy of that text.
func (pl *planner) want(edit int, r replacement) {
	if owner, ok := pl.owners[r]; ok {
		pl.unite(edit, owner)
		return
	}
	if reason := r.hold(); reason != "" {
		pl.hold(edit, reason)
		return
	}
	pieces := r.pieces()
	control := pieces[0].Control
	if slices.ContainsFunc(pieces, func(p piece) bool { return p.Control != control }) {
		pl.wantByControl(edit, r)
		return
	}
	pl.owners[r], pl.order = edit, append(pl.order, r)
	for _, twin := range r.paragraph.copies {
		pl.want(edit, replacement{twin, r.start, r.end, r.text})
	}
	if control != nil {
		pl.share(edit, control, r)
	}
}

// wantByControl cuts r at the edges of bound controls, as when "$" is typed before a bound amount.
func (pl *planner) wantByControl(edit int, r replacement) {
	changes, pieces, start := r.changes(), r.pieces(), r.start
	for i, piece := range pieces {
		if i+1 < len(pieces) && pieces[i+1].Control == piece.Control {
			continue
		}
		end := min(piece.end, r.end)
		var own []xmltree.Change
		for ; len(changes) > 0 && changes[0].host < end; changes = changes[1:] {
			c := changes[0]
			if c.End > end {
				pl.hold(edit, reasonControlEdge)
				return
			}
			own = append(own, xmltree.Change{Start: c.Start - start, End: c.End - start, Text: c.Text})
		}
		pl.want(edit, replacement{r.paragraph, start, end, xmltree.Apply(r.paragraph.Text()[start:end], own)})
		start = end
	}
}

// share passes r, which lies in a control, on to the stored value and to the other controls that show it.
func (pl *planner) share(edit int, from *Control, r replacement) {
	s := sharedReplacement{from.binding, r.start - from.start, r.end - from.start, r.text}
	if pl.shared[s] {
		return
	}
	pl.shared[s] = true
	for _, to := range from.binding.controls {
		twin := replacement{to.paragraph, to.start + s.start, to.start + s.end, s.text}
		if twin.pieces()[0].Control == to {
			pl.want(edit, twin)
		} else {
			pl.hold(edit, reasonControlEdge)
		}
	}
}

// byParagraph returns the paragraphs that edits reach and the sorted replacements in each.
func (pl *planner) byParagraph() (paragraphs []*Paragraph, wanted map[*Paragraph][]replacement) {
	wanted = map[*Paragraph][]replacement{}
	for _, r := range pl.order {
		if wanted[r.paragraph] == nil {
			paragraphs = append(paragraphs, r.paragraph)
		}
		wanted[r.paragraph] = append(wanted[r.paragraph], r)
	}
	for _, p := range paragraphs {
		slices.SortFunc(wanted[p], func(a, b replacement) int {
			return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), cmp.Compare(a.text, b.text))
		})
	}
	return paragraphs, wanted
}

func (pl *planner) holdOverlaps(sorted []replacement) {
	furthest := sorted[0]
	for _, r := range sorted[1:] {
		// Two insertions at one place overlap too, because their order is not known.
		if r.start < furthest.end || r.end == furthest.start {
			pl.hold(pl.owners[r], reasonOverlap)
			pl.hold(pl.owners[furthest], reasonOverlap)
		}
		if r.end >= furthest.end {
			furthest = r
		}
	}
}

func textAfter(p *Paragraph, made []replacement) string {
	changes := make([]xmltree.Change, len(made))
	for i, r := range made {
		changes[i] = xmltree.Change{Start: r.start, End: r.end, Text: r.text}
	}
	return xmltree.Apply(p.Text(), changes)
}
