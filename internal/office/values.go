package office

import (
	"fmt"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/slot"
)

// opened is a file that has been read.
type opened struct {
	data []byte
	pkg  *opc.Package
	text *flow.Text
}

// slotEdits are those of a list of edits that are to text which is stored whole.
type slotEdits struct {
	edits []doc.Edit
	slots []*slot.Slot
	// places has the index of each in the list, and others those of the rest.
	places, others []int
	all            []*slot.Slot
}

func findSlotEdits(text *flow.Text, edits []doc.Edit) (found slotEdits) {
	slots := make(map[address]*slot.Slot, len(text.Slots))
	for i := range text.Paragraphs {
		if s := text.Slots[i]; s != nil {
			slots[address{text.Paragraphs[i].Part, text.Paragraphs[i].Index}], found.all = s, append(found.all, s)
		}
	}
	for i, e := range edits {
		if s := slots[address{e.Part, e.Paragraph}]; s != nil {
			found.edits, found.slots, found.places = append(found.edits, e), append(found.slots, s), append(found.places, i)
		} else {
			found.others = append(found.others, i)
		}
	}
	return found
}

// editSlots makes edits to points, labels, descriptions and cells. They move no
// paragraph, so the edits to runs of text can be made to the result.
func editSlots(f opened, e slotEdits) (opened, []doc.Held, error) {
	if len(e.edits) == 0 {
		return f, nil, nil
	}
	plan, err := slot.Plan(e.edits, e.slots, e.all)
	if err != nil {
		return f, nil, editFailed(err)
	}
	for i := range plan.Held {
		plan.Held[i].Edit = e.places[plan.Held[i].Edit]
	}
	if len(plan.Parts) == 0 {
		return f, plan.Held, nil
	}
	data, err := f.pkg.Rewrite(plan.Parts)
	if err != nil {
		return f, nil, err
	}
	after, err := verify(data, f.pkg, plan.Parts, intended(f.text, nil))
	if err == nil {
		err = verifySlots(f.text, after.text, plan.Texts)
	}
	if err != nil {
		return f, nil, editFailed(err)
	}
	return after, plan.Held, nil
}

// verifySlots checks that each slot has the text that was meant, or else the text that it had.
func verifySlots(before, after *flow.Text, changed map[*slot.Slot]string) error {
	if len(after.Paragraphs) != len(before.Paragraphs) {
		return fmt.Errorf("it has %d paragraphs, points and cells in place of %d", len(after.Paragraphs), len(before.Paragraphs))
	}
	for i, was := range before.Paragraphs {
		meant, ok := changed[before.Slots[i]]
		if !ok {
			meant = was.Text
		}
		if now := &after.Paragraphs[i]; now.Text != meant || now.Part != was.Part || now.Index != was.Index {
			return fmt.Errorf("%s reads %.80q in place of %.80q", was.Part, now.Text, meant)
		}
	}
	return nil
}
