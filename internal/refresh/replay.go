package refresh

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/ties"
)

// Replay makes a document's new bytes again, from nothing but its old bytes and
// the updates as the owner is shown them. Narrow is set for a tracked change of words made by [Reword].
func Replay(text ties.Text, data []byte, updates []Change, tracked time.Time, narrow bool) ([]byte, error) {
	paragraphs := paragraphsOf(text.Paragraphs)
	type placed struct {
		paragraph int
		doc.Edit
	}
	var all []placed
	for _, c := range updates {
		if c.Reason == echoReason {
			continue // the engine makes it of itself
		}
		at, found := 0, c.Position != nil
		if found {
			at, found = paragraphs[positionOf(c)]
		}
		var before []rune
		if found {
			before = []rune(text.Paragraphs[at].Text)
		}
		if !found || c.Offset < 0 || c.Offset > len(before) || c.Where != text.Where(at) {
			return nil, fmt.Errorf("%q is not at %s", c.Old, c.Where)
		}
		start := len(string(before[:c.Offset]))
		edit := doc.Edit{Part: c.Part, Paragraph: c.Paragraph, Start: start, End: start + len(c.Old), Old: c.Old, New: c.New}
		if narrow {
			edit = changedWords(edit)
		}
		all = append(all, placed{at, edit})
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(a.paragraph-b.paragraph, a.Start-b.Start) })
	edits := make([]doc.Edit, len(all))
	for i, p := range all {
		edits[i] = p.Edit
	}
	written, held, err := Original{Data: data, Tracked: tracked}.Edit(edits)
	if err == nil && len(held) > 0 {
		err = fmt.Errorf("%q cannot be written: %s", edits[held[0].Edit].New, held[0].Reason)
	}
	return written, err
}
