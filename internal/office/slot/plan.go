package slot

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const (
	reasonOtherText = "the text there is no longer what was expected"
	reasonOverlap   = "another change touches the same text, or the same cell of the chart's own workbook"
)

// Result is what a list of edits comes to.
type Result struct {
	// Parts has the new content of each part that changes.
	Parts map[string][]byte
	// Texts has the text that each slot which changes is meant to have.
	Texts map[*Slot]string
	// Held is sorted by edit.
	Held []doc.Held
}

// A value is the slots that must change together, because one cell fills them all.
type value struct {
	slots []*Slot
	book  *Book
	at    xlsx.Address
	// content is what they are to hold, once an edit has asked for it.
	content *xlsx.Content
	hold    string
}

type planner struct {
	all    []*Slot
	values map[*Slot]*value
	// edited are the values that edits reach, as they came.
	edited []*value
}

// Plan makes every edit that can be made faithfully. Targets has the slot of
// each edit, and all has every slot of the file. All the edits to one slot are
// made or held together.
func Plan(edits []doc.Edit, targets, all []*Slot) (*Result, error) {
	pl := planner{all: all, values: map[*Slot]*value{}}
	bySlot := map[*Slot][]doc.Edit{}
	for i, e := range edits {
		bySlot[targets[i]] = append(bySlot[targets[i]], e)
	}
	for _, s := range all {
		if own := bySlot[s]; own != nil {
			pl.want(s, own)
		}
	}
	writes, err := pl.settleWrites()
	if err != nil {
		return nil, err
	}
	result, err := pl.write(writes)
	if err != nil {
		return nil, err
	}
	for i, s := range targets {
		if reason := pl.values[s].hold; reason != "" {
			result.Held = append(result.Held, doc.Held{Edit: i, Reason: reason})
		}
	}
	return result, nil
}

// textAfter returns a text with edits made, or why they cannot be.
func textAfter(text string, edits []doc.Edit) (after, why string) {
	slices.SortStableFunc(edits, func(a, b doc.Edit) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	var changes []xmltree.Change
	for _, e := range slices.Compact(edits) {
		if e.Start < 0 || e.End < e.Start || e.End > len(text) || text[e.Start:e.End] != e.Old || !utf8.ValidString(e.Old) {
			return "", reasonOtherText
		}
		if n := len(changes); n > 0 && (e.Start < changes[n-1].End || e.End == changes[n-1].Start) {
			return "", reasonOverlap
		}
		changes = append(changes, xmltree.Change{Start: e.Start, End: e.End, Text: e.New})
	}
	return xmltree.Apply(text, changes), ""
}

func (pl *planner) want(s *Slot, edits []doc.Edit) {
	v := pl.valueOf(s)
	text, why := textAfter(s.Shown(), edits)
	if v.hold = cmp.Or(v.hold, why); v.hold != "" || text == s.Shown() {
		return
	}
	content, why := s.contentFor(text)
	if v.hold = why; why != "" {
		return
	}
	if v.book != nil {
		content = s.forCell(content, v.book.file, v.at)
	}
	switch {
	case !content.IsNumber && slices.ContainsFunc(v.slots, func(twin *Slot) bool { return twin.Kind != Words }):
		v.hold = "the chart also draws a number from the same cell of its own workbook"
	case v.content == nil:
		v.content, pl.edited = &content, append(pl.edited, v)
	case *v.content != content:
		v.hold = reasonOverlap
	}
}

// valueOf finds the slots that go with s. The first time that it meets a workbook, it places all the slots in it.
func (pl *planner) valueOf(s *Slot) *value {
	if pl.values[s] != nil {
		return pl.values[s]
	}
	if s.Book == nil {
		pl.values[s] = &value{slots: []*Slot{s}, hold: s.Hold}
		return pl.values[s]
	}
	file, _, err := s.Book.Open(MaxBookXML)
	byCell := map[xlsx.Address]*value{}
	for _, other := range pl.all {
		if other.Book != s.Book {
			continue
		}
		if err != nil {
			pl.values[other] = &value{hold: "the chart's own workbook cannot be changed with it, so Edit Data would bring the old value back: " + err.Error()}
			continue
		}
		at, standing, why := other.Check(file)
		if standing == Unplaced {
			pl.values[other] = &value{hold: why}
			continue
		}
		if byCell[at] == nil {
			byCell[at] = &value{book: s.Book, at: at}
		}
		v := byCell[at]
		v.slots, v.hold, pl.values[other] = append(v.slots, other), cmp.Or(v.hold, other.Hold, why), v
	}
	return pl.values[s]
}

// settleWrites holds the values that their workbooks refuse, and returns what is left for each.
func (pl *planner) settleWrites() (map[*Book]xlsx.Writes, error) {
	for {
		writes := map[*Book]xlsx.Writes{}
		for _, v := range pl.edited {
			if v.book == nil || v.hold != "" {
				continue
			}
			if writes[v.book] == nil {
				writes[v.book] = xlsx.Writes{}
			}
			writes[v.book][v.at] = *v.content
		}
		refusals, settled := map[*Book]map[xlsx.Address]string{}, true
		for book, own := range writes {
			var err error
			if refusals[book], err = book.file.Refusals(own); err != nil {
				return nil, err
			}
			settled = settled && len(refusals[book]) == 0
		}
		if settled {
			return writes, nil
		}
		for _, v := range pl.edited {
			v.hold = cmp.Or(v.hold, refusals[v.book][v.at])
		}
	}
}

func (pl *planner) write(writes map[*Book]xlsx.Writes) (*Result, error) {
	result := &Result{Parts: map[string][]byte{}, Texts: map[*Slot]string{}}
	spots := map[*xmltree.Tree]map[xmltree.Spot]string{}
	for _, v := range pl.edited {
		if v.hold != "" {
			continue
		}
		for _, s := range v.slots {
			result.Texts[s] = s.show(*v.content)
			for _, spot := range s.Spots {
				tree := spot.Node.Tree()
				if spots[tree] == nil {
					spots[tree] = map[xmltree.Spot]string{}
				}
				spots[tree][spot] = s.stored(*v.content)
			}
		}
	}
	for tree, texts := range spots {
		var err error
		if result.Parts[tree.Part], err = tree.Set(texts); err != nil {
			return nil, err
		}
	}
	for book, own := range writes {
		if err := book.addParts(result.Parts, own); err != nil {
			return nil, err
		}
	}
	return result, nil
}
