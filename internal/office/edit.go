package office

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/office/splice"
	"github.com/tieout/tieout/internal/problem"
)

const holdSigned = "the file is digitally signed, and any change would break the signature; remove the signature in Office first"

// EditDocument makes all the edits that can be made faithfully, and says why
// each of the others is held. The offsets of every edit refer to the text as it
// is in data. If nothing changes, it returns data itself.
//
// Text that the file stores more than once changes everywhere. So an edit to a
// bound content control also changes the other controls that show its value,
// and one to a chart's point changes its cell in the embedded workbook.
//
// The result is read back before it is returned. If it is not what was meant,
// the error has the code edit_failed.
func EditDocument(data []byte, edits []doc.Edit) (edited []byte, held []doc.Held, err error) {
	if scene.Sniff(data) {
		return scene.Splice(data, edits)
	}
	edited, plan, err := editDocument(data, edits)
	if err != nil {
		return nil, nil, err
	}
	return edited, plan.Held, nil
}

func editDocument(data []byte, edits []doc.Edit) (edited []byte, plan *splice.Result, err error) {
	pkg, text, err := read(data)
	if err != nil {
		return nil, nil, err
	}
	if pkg.Signed() {
		plan = &splice.Result{}
		for i := range edits {
			plan.Held = append(plan.Held, doc.Held{Edit: i, Reason: holdSigned})
		}
		return data, plan, nil
	}

	whole := findSlotEdits(text, edits)
	file, held, err := editSlots(opened{data, pkg, text}, whole)
	if err != nil {
		return nil, nil, err
	}
	others := make([]doc.Edit, len(whole.others))
	for i, place := range whole.others {
		others[i] = edits[place]
	}
	if edited, plan, err = editRuns(file, others); err != nil {
		return nil, nil, err
	}
	for _, h := range plan.Held {
		held = append(held, doc.Held{Edit: whole.others[h.Edit], Reason: h.Reason})
	}
	slices.SortFunc(held, func(a, b doc.Held) int { return a.Edit - b.Edit })
	plan.Held = held
	return edited, plan, nil
}

// editRuns makes edits to text that is stored in runs.
func editRuns(f opened, edits []doc.Edit) (edited []byte, plan *splice.Result, err error) {
	data, pkg, text := f.data, f.pkg, f.text
	shown := make(map[address]*splice.Paragraph, len(text.Shown))
	for i, p := range text.Paragraphs {
		shown[address{p.Part, p.Index}] = text.Shown[i]
	}
	plan, err = splice.Plan(edits, func(e doc.Edit) *splice.Paragraph { return shown[address{e.Part, e.Paragraph}] })
	if err != nil {
		return nil, nil, editFailed(err)
	}
	if len(plan.Parts) == 0 {
		return data, plan, nil
	}
	if edited, err = pkg.Rewrite(plan.Parts); err != nil {
		return nil, nil, err
	}
	if _, err := verify(edited, pkg, plan.Parts, intended(text, plan.Texts)); err != nil {
		return nil, nil, editFailed(err)
	}
	plan.Stored = text.Stored
	return edited, plan, nil
}

// An address is a part and a position among its paragraphs, or among its elements.
type address struct {
	part     string
	position int
}

func editFailed(cause error) error {
	return problem.New("edit_failed", "the edited file would not be what was meant, so it was not made: %w", cause).
		WithHint("make the change in Office, and report this as a fault in tieout")
}

// intended returns all the text that a file stores, after the given changes.
func intended(text *flow.Text, changed map[*splice.Paragraph]string) map[address]string {
	texts := make(map[address]string, len(text.Stored))
	for _, p := range text.Stored {
		meant, ok := changed[p]
		if !ok {
			meant = p.Text()
		}
		// A paragraph that is emptied may drop out of the list.
		if meant != "" {
			texts[address{p.Node.Tree().Part, p.Node.Order()}] = meant
		}
	}
	return texts
}

// verify reads edited afresh. It must have the given texts and no others, the
// given content in some parts, and the stored bytes of original in the rest.
func verify(edited []byte, original *opc.Package, parts map[string][]byte, texts map[address]string) (opened, error) {
	pkg, text, err := read(edited)
	if err != nil {
		return opened{}, err
	}
	return opened{edited, pkg, text}, compare(pkg, text, original, parts, texts)
}

func compare(pkg *opc.Package, text *flow.Text, original *opc.Package, parts map[string][]byte, texts map[address]string) error {
	changed, alike := original.Differences(pkg)
	if !alike || len(changed) != len(parts) {
		return errors.New("the wrong parts differ")
	}
	for _, part := range changed {
		content, err := pkg.Read(part)
		if err != nil {
			return err
		}
		if meant, ok := parts[part]; !ok || !bytes.Equal(content, meant) {
			return fmt.Errorf("the part %s differs", part)
		}
	}
	for _, p := range text.Stored {
		part := p.Node.Tree().Part
		if meant := texts[address{part, p.Node.Order()}]; p.Text() != meant {
			return fmt.Errorf("%s reads %.80q in place of %.80q", part, p.Text(), meant)
		}
	}
	if len(intended(text, nil)) != len(texts) {
		return errors.New("some text is missing")
	}
	return nil
}
