package refresh

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// Edit is how every edit reaches a document's bytes: as a tracked change if
// o.Tracked says so. It is otherwise [office.EditDocument].
func (o Original) Edit(edits []doc.Edit) ([]byte, []doc.Held, error) {
	if o.Tracked.IsZero() {
		return withResults(office.EditDocument(o.Data, edits))
	}
	return withResults(office.TrackEdits(o.Data, edits, o.Tracked))
}

// changedWords narrows an edit by the whole words that stay at either end. They
// were given to find the place, and a reviewer should not see them struck out.
func changedWords(e doc.Edit) doc.Edit {
	old, text := strings.Split(e.Old, " "), strings.Split(e.New, " ")
	for len(old) > 1 && len(text) > 1 && old[0] == text[0] {
		e.Start, old, text = e.Start+len(old[0])+1, old[1:], text[1:]
	}
	for len(old) > 1 && len(text) > 1 && old[len(old)-1] == text[len(text)-1] {
		old, text = old[:len(old)-1], text[:len(text)-1]
	}
	e.Old, e.New = strings.Join(old, " "), strings.Join(text, " ")
	e.End = e.Start + len(e.Old)
	return e
}

// TrackingFindings tells the owner what a reviewer will not see: in a tracked
// release, the updates that cannot be tracked; in a plain one, those that go
// into tracked changes which still wait.
func TrackingFindings(p *ties.Pack, changes []Change, tracked bool) []Finding {
	var findings []Finding
	for _, d := range p.Current {
		paragraphs := trackable(d)
		var untracked []string
		pending := 0
		for _, c := range changes {
			if c.File != d.File || c.Action != Update {
				continue
			}
			var paragraph *doc.Paragraph
			if c.Surface == anchor.TextSurface && c.Position != nil {
				paragraph = paragraphs[positionOf(c)]
			}
			if paragraph == nil {
				untracked = append(untracked, c.Where)
			} else if isPending(paragraph, c) {
				pending++
			}
		}
		switch n := len(untracked); {
		case tracked && n > 0 && d.Text.Kind != doc.Word:
			findings = append(findings, found("untracked", Check, "%s to %s will be written untracked, since only Word has tracked changes",
				say.Count(n, "change"), d.File))
		case tracked && n > 0:
			findings = append(findings, found("untracked", Check, "%s to %s will be written untracked, since Word tracks only text, and will stay if a reviewer rejects the rest: %s",
				say.Count(n, "change"), d.File, say.List(slices.Compact(untracked))))
		case !tracked && pending > 0:
			findings = append(findings, found("tracked_pending", Check, "%s to %s will go into tracked changes that nobody has accepted yet, and any others will be untracked",
				say.Count(pending, "change"), d.File).withHint("accept them in Word first, or track this release too, with --track-changes"))
		}
	}
	return findings
}

func trackable(d *ties.Current) map[position]*doc.Paragraph {
	paragraphs := map[position]*doc.Paragraph{}
	for i := range d.Text.Paragraphs {
		if p := &d.Text.Paragraphs[i]; p.Trackable {
			paragraphs[position{p.Part, p.Index}] = p
		}
	}
	return paragraphs
}

func isPending(p *doc.Paragraph, c Change) bool {
	end := c.Offset + utf8.RuneCountInString(c.Old)
	return slices.ContainsFunc(p.Pending, func(span [2]int) bool {
		return utf8.RuneCountInString(p.Text[:span[0]]) < end && c.Offset < utf8.RuneCountInString(p.Text[:span[1]])
	})
}
