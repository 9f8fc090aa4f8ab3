package author

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// A deck is never made again from its spec. Its slides stay as they are stored,
// and only those that are new, or that the spec has changed, are written.

func hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// hashOf covers a slide's spec and what its figures mean, but not their values, which a refresh changes.
func hashOf(s spec.Slide, slide compose.Slide, marks []marked, names []string) string {
	encoded, _ := json.Marshal(s) // a spec's types always encode
	parts := append([]string{string(encoded), strconv.FormatBool(slide.Source != "")}, names...)
	for _, m := range marks {
		for _, slot := range append(m.points[:len(m.points):len(m.points)], m.slot) {
			for i := 0; slot.Tie != nil && i < len(slot.Tie.Cells); i++ {
				key, reading := &slot.Tie.Cells[i].Key, slot.Tie.Reading
				parts = append(parts, string(slot.Tie.Operation), key.Ref.File, key.Ref.Sheet, key.Label(), strconv.Itoa(reading.Shift), string(reading.Sign))
			}
			if slot.Tie != nil && slot.Tie.Order != nil {
				parts = slices.Concat(parts, slot.Tie.Order.Higher, []string{""}, slot.Tie.Order.Lower)
			}
		}
	}
	return hash(parts...)
}

// tellApart gives slides that are alike hashes of their own.
func (b *builder) tellApart(drafts []draft) {
	taken := map[string]bool{}
	if b.spec.Add && b.Earlier != nil && b.Earlier.Document.Made != nil {
		for _, made := range b.Earlier.Document.Made.Slides {
			taken[made.Spec] = true
		}
	}
	for i := range drafts {
		made := &drafts[i].made
		for taken[made.Spec] {
			made.Spec = hash(made.Spec)
		}
		taken[made.Spec] = true
	}
}

// printsOf returns, by slide id, a hash of all that is on a slide but its figures and its number.
func printsOf(text ties.Text, slides []compose.SlideOutline) map[string]string {
	words := map[string][]string{}
	for i := range text.Paragraphs {
		p := &text.Paragraphs[i]
		if slices.ContainsFunc(p.Marks, func(m doc.Mark) bool { return m.Kind == doc.Counter }) {
			continue
		}
		from, to := text.InParagraph(i)
		done := 0
		for _, m := range text.Mentions[from:to] {
			words[p.SlideID], done = append(words[p.SlideID], p.Text[done:m.Start]), m.End
		}
		if p.Text != "" {
			words[p.SlideID] = append(words[p.SlideID], p.Text[done:])
		}
	}
	prints := map[string]string{}
	for _, s := range slides {
		prints[s.ID] = hash(append(words[s.ID], s.Look)...)
	}
	return prints
}

// merge returns the slides of the deck that is there with those of the spec.
func (b *builder) merge(deck *compose.Deck, drafts []draft) []draft {
	outline, err := compose.Outline(b.Earlier.Data)
	if b.keeps = true; err != nil {
		b.refuseBase(err)
		return nil
	}
	// New slides are footed as the last of the others that is.
	deck.Base, deck.Numbered = b.Earlier.Data, len(outline) < 2
	present := make([]draft, len(outline))
	for i, s := range outline {
		present[i].Kept, deck.Numbered = s.ID, deck.Numbered || s.Numbered
		if s.Footer != "" && b.spec.Footer == "" {
			deck.Footer = b.whole(b.Label(b.spec.At+".footer", s.Footer))
		}
	}
	if made := b.Earlier.Document.Made; made != nil {
		b.made.Slides = slices.Clone(made.Slides)
	}
	if b.spec.Revise {
		revised := b.revise(drafts, slices.Clone(present), b.editedSlides(outline))
		b.Unchanged = slices.EqualFunc(revised, present, func(x, y draft) bool { return x.Kept == y.Kept })
		return revised
	}
	after := len(present)
	if b.spec.After != nil {
		after = *b.spec.After
	}
	if after < 0 || after > len(present) {
		b.faults.AddLike(spec.BadSpec, b.spec.At+".after", `"after": 1`, "%s has %d slides", b.File.Name, len(present))
		return nil
	}
	return slices.Insert(present, after, drafts...)
}

// editedSlides returns the ids of the created slides that someone has changed.
func (b *builder) editedSlides(outline []compose.SlideOutline) map[string]bool {
	d, edited := b.Earlier.Document, map[string]bool{}
	prints := printsOf(d.Text, outline)
	created := map[string]map[string]string{}
	for _, made := range b.made.Slides {
		if _, read := created[made.Deck]; !read {
			created[made.Deck] = b.printsOfVersion(made.Deck)
		}
		now, there := prints[made.ID]
		edited[made.ID] = there && now != created[made.Deck][made.ID]
	}
	for i, f := range d.Figures {
		if number, _ := f.EditedByHand(); number {
			edited[d.Text.Paragraphs[d.Text.Mentions[i].Paragraph].SlideID] = true
		}
	}
	return edited
}

// printsOfVersion has none for a version that is lost, so that its slides count as edited.
func (b *builder) printsOfVersion(hash string) map[string]string {
	data, err := b.Earlier.Version(hash)
	if err != nil {
		return nil
	}
	text, errText := refresh.ReadText(b.File.Name, data, b.Project.DecimalMark)
	outline, errOutline := compose.Outline(data)
	if errText != nil || errOutline != nil {
		return nil
	}
	return printsOf(text, outline)
}

// revise is a merge of three: the slides as they were created, as they are, and as the spec now has them.
func (b *builder) revise(drafts, slides []draft, edited map[string]bool) []draft {
	made := b.made.Slides
	position := func(id string) int { return slices.IndexFunc(slides, func(d draft) bool { return d.Kept == id }) }
	// standing lists the slides that are still there, of those that one slide of a spec became.
	standing := func(spec string) (ids []string) {
		for _, m := range made {
			if m.Spec == spec && position(m.ID) >= 0 {
				ids = append(ids, m.ID)
			}
		}
		return ids
	}
	isAskedFor := func(m ties.MadeSlide) bool {
		return slices.ContainsFunc(drafts, func(d draft) bool { return d.made.Spec == m.Spec })
	}
	isHeld := func(m ties.MadeSlide) bool {
		return !isAskedFor(m) && slices.ContainsFunc(standing(m.Spec), func(id string) bool { return edited[id] })
	}
	b.made.Slides = slices.DeleteFunc(slices.Clone(made), func(m ties.MadeSlide) bool { return !isAskedFor(m) && !isHeld(m) })

	// Each slide of the spec is now some that are there, or else new.
	stands, claimed := make([][]string, len(drafts)), map[string]bool{}
	isNew := make([]bool, len(drafts))
	for i, d := range drafts {
		at := slices.IndexFunc(made, func(m ties.MadeSlide) bool { return m.Spec == d.made.Spec })
		if at < 0 {
			at = slices.IndexFunc(made, func(m ties.MadeSlide) bool { return m.Name == d.made.Name && !claimed[m.Spec] && isHeld(m) })
		}
		if isNew[i] = at < 0; at >= 0 {
			stands[i], claimed[made[at].Spec] = standing(made[at].Spec), true
		}
	}
	var gone []string
	for _, m := range made {
		switch at := position(m.ID); {
		case isAskedFor(m) || at < 0:
		case isHeld(m):
			fate := map[bool]string{true: "changes it", false: "leaves it out"}[claimed[m.Spec]]
			b.Held = append(b.Held, Held{at + 1, "it has been edited since it was created, so it stays as it is, though the spec " + fate})
		default:
			gone = append(gone, m.ID)
		}
	}
	slides = slices.DeleteFunc(slides, func(d draft) bool { return slices.Contains(gone, d.Kept) })

	// The spec orders its slides, unless someone has moved them.
	var seats []int
	kept := slices.Concat(stands...)
	for _, m := range made {
		if slices.Contains(kept, m.ID) {
			seats = append(seats, position(m.ID))
		}
	}
	if slices.IsSorted(seats) {
		for n, seat := range seats {
			slides[seat].Kept = kept[n]
		}
		slices.SortStableFunc(b.made.Slides, func(x, y ties.MadeSlide) int { return position(x.ID) - position(y.ID) })
	}
	next := 0
	for i, d := range drafts {
		if isNew[i] {
			slides, next = slices.Insert(slides, next, d), next+1
		} else if len(stands[i]) > 0 {
			next = position(stands[i][len(stands[i])-1]) + 1
		}
	}
	return slides
}

// remember notes what each new slide was made from, after the created slide that it follows.
func (b *builder) remember(written []compose.WrittenSlide, drafts []draft) {
	sum, next := sha256.Sum256(b.Data), 0
	for _, s := range written {
		if made := drafts[s.From].made; made.Spec != "" {
			made.ID, made.Deck = s.ID, hex.EncodeToString(sum[:])
			// The id of a slide that someone deleted may have been given out again.
			if at := slices.IndexFunc(b.made.Slides, func(m ties.MadeSlide) bool { return m.ID == s.ID }); at >= 0 {
				b.made.Slides[at].ID = ""
			}
			b.made.Slides, next = slices.Insert(b.made.Slides, next, made), next+1
		} else if at := slices.IndexFunc(b.made.Slides, func(m ties.MadeSlide) bool { return m.ID == s.ID }); at >= 0 {
			next = at + 1
		}
	}
}
