package ties

import (
	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/mention"
)

// Carry moves a document's record across a change that tieout itself made,
// from before to after, so that the change is not mistaken for a hand edit.
// Values gives, by figure id, the cell values that the new text states.
func (b *Book) Carry(before, after Text, values map[string][]float64) {
	d := b.Document(before.File)
	if d == nil {
		return
	}
	ids := b.usedIDs()
	d.follow(before.Anchors, ids)
	for now, was := range Counterparts(before, after) {
		if was == anchor.None {
			continue
		}
		f := d.Figures[was]
		f.carry(after.Anchors[now])
		if stated := values[f.ID]; f.Tie != nil && len(stated) == len(f.Tie.Cells) {
			for i, value := range stated {
				f.Tie.Cells[i].Value = value
			}
			// A restore may bring back a figure that never stated its cell.
			(&Current{Text: after}).marked(now, f.Tie)
		}
	}
	d.follow(after.Anchors, ids)
	if d.Inherited != nil && len(values) > 0 { // period words that moved with their figures
		d.Inherited.Periods = periodsIn(after)
	}
}

// carry gives f its new anchor. Whatever was agreed stays agreed, unless the
// new words may mean another cell; whatever was held stays held.
func (f *Figure) carry(to anchor.Anchor) {
	if f.Tie == nil {
		f.moveTo(to)
		return
	}
	agreed := f.agreed()
	if agreed.Text == f.Text {
		agreed.Text = to.Text
	}
	if agreed.Words == f.Words && !f.Tie.wordsBear(f.Words, to.Words) {
		agreed.Words = to.Words
	}
	if agreed.Heading == f.Heading && !f.Tie.headingBears(f.Heading, to.Heading, to.Words) {
		agreed.Heading = to.Heading
	}
	if sameContext(agreed, f.Setting) && !f.Tie.contextBears(f.Setting, to.Setting) {
		agreed.Outer, agreed.Lead, agreed.Label, agreed.Period = to.Outer, to.Lead, to.Label, to.Period
	}
	f.Anchor = to
	f.agree(agreed)
}

// Unsettles reports whether giving f the new setting would put its link in doubt.
func (f *Figure) Unsettles(to anchor.Setting) bool {
	return f.Tie != nil && f.Tie.unsettledBy(f.Setting, to)
}

// Counterparts says, for each figure of after, which of before it is, or
// anchor.None. The two must have the same paragraphs, as they do when tieout
// made one from the other.
func Counterparts(before, after Text) []int {
	was := byParagraph(before)
	counterparts := make([]int, len(after.Mentions))
	for paragraph, now := range byParagraph(after) {
		old := was[paragraph]
		if len(old) == len(now) {
			for n, i := range now {
				counterparts[i] = old[n]
			}
			continue
		}
		// A figure came or went: pair those that read the same, from each end.
		for _, i := range now {
			counterparts[i] = anchor.None
		}
		same := func(a, b int) bool { return before.Mentions[a].Text == after.Mentions[b].Text }
		for len(old) > 0 && len(now) > 0 && same(old[0], now[0]) {
			counterparts[now[0]], old, now = old[0], old[1:], now[1:]
		}
		for len(old) > 0 && len(now) > 0 && same(old[len(old)-1], now[len(now)-1]) {
			counterparts[now[len(now)-1]], old, now = old[len(old)-1], old[:len(old)-1], now[:len(now)-1]
		}
	}
	return counterparts
}

// Successors gives, for each figure of before that after still has, what it has become.
func Successors(before, after Text) map[int]mention.Mention {
	become := map[int]mention.Mention{}
	for now, was := range Counterparts(before, after) {
		if was != anchor.None {
			become[was] = after.Mentions[now]
		}
	}
	return become
}

func byParagraph(t Text) map[int][]int {
	mentions := map[int][]int{}
	for i, m := range t.Mentions {
		mentions[m.Paragraph] = append(mentions[m.Paragraph], i)
	}
	return mentions
}
