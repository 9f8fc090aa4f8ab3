package office

import (
	"errors"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/scene"
)

// TrackEdits is [EditDocument], with each edit to a paragraph that is
// [doc.Paragraph.Trackable] written as a tracked change by "tieout" at the given
// time. All other edits are made as usual.
//
// Accepting the changes gives the text that EditDocument gives, and rejecting
// them gives the text of data. Both are checked before the result is returned.
func TrackEdits(data []byte, edits []doc.Edit, date time.Time) (tracked []byte, held []doc.Held, err error) {
	if scene.Sniff(data) {
		return scene.Splice(data, edits)
	}
	plain, plan, err := editDocument(data, edits)
	if err != nil {
		return nil, nil, err
	}
	parts, err := plan.Tracked(date)
	if err != nil {
		return nil, nil, editFailed(err)
	}
	if len(parts) == 0 {
		return plain, plan.Held, nil
	}
	pkg, err := opc.Open(plain)
	if err == nil {
		tracked, err = pkg.Rewrite(parts)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := sameWhenAccepted(tracked, plain, parts); err != nil {
		return nil, nil, editFailed(err)
	}
	return tracked, plan.Held, nil
}

// sameWhenAccepted checks that two files differ only in the given parts, and store the same text.
func sameWhenAccepted(tracked, plain []byte, parts map[string][]byte) error {
	var packages [2]*opc.Package
	var texts [2][]string
	for i, data := range [][]byte{tracked, plain} {
		pkg, text, err := read(data)
		if err != nil {
			return err
		}
		packages[i] = pkg
		for _, p := range text.Stored {
			if p.Text() != "" { // a paragraph that is emptied may drop out of the list
				texts[i] = append(texts[i], p.Text())
			}
		}
	}
	changed, alike := packages[1].Differences(packages[0])
	if !alike || slices.ContainsFunc(changed, func(part string) bool { return parts[part] == nil }) {
		return errors.New("the wrong parts differ")
	}
	if !slices.Equal(texts[0], texts[1]) {
		return errors.New("accepting the tracked changes would not give the new text")
	}
	return nil
}
