package ops

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
	"github.com/tieout/tieout/internal/tripwire"
)

// The kinds of inbox item that the tripwire raises.
const (
	changeStands  = "change_stands"
	sourceEdited  = "source_edited"
	authorUnknown = "author_unknown"
	guardLimit    = "guard_limit"
)

// itemKind says under which kind the inbox reports a change, or "" if it does not.
// One that was put back and offered waits there as its release.
func itemKind(image tripwire.BeforeImage, isSource func(file string) bool) string {
	switch {
	case image.Outcome != tripwire.Kept && image.Proposal == "":
		return changeStands
	case image.Lost != "" && image.Author == tripwire.ByAgent:
		return guardLimit
	case image.Class == guard.Source && !isSource(image.File), image.Class == guard.Ordinary, image.Outcome != tripwire.Kept:
		return ""
	case image.Author == tripwire.ByUnknown && image.File != guard.GitConfig:
		return authorUnknown
	case image.Class == guard.Source:
		return sourceEdited
	}
	return ""
}

// unseenKinds returns itemKind for the changes that the owner has not marked as seen.
func (w *workspace) unseenKinds() (func(tripwire.BeforeImage) string, error) {
	var book ties.Book
	row, err := w.store.LinksNamed(w.ID, bookRow)
	if err == nil && row != nil {
		err = decodeRow(bookRow, row, &book)
	}
	seen := w.journal().Seen()
	return func(image tripwire.BeforeImage) string {
		if !image.At.After(seen) {
			return ""
		}
		return itemKind(image, func(file string) bool { _, read := book.Sources[file]; return read })
	}, err
}

func (w *workspace) unseenTest() (func(tripwire.BeforeImage) bool, error) {
	kindOf, err := w.unseenKinds()
	return func(image tripwire.BeforeImage) bool { return kindOf(image) != "" }, err
}

func (w *workspace) limitsReached() []string {
	limits := tripwire.Limits(w.guardFolder())
	if at := w.journal().Restarted(); at.After(w.journal().Seen()) {
		limits = append(limits, restartedOn(at))
	}
	return limits
}

func restartedOn(at time.Time) string {
	return "the tripwire's record of the files was damaged or missing on " + at.Local().Format(time.DateTime) + ", so changes just before that were not checked"
}

// tripwireItems gives at most one item of each kind.
func (w *workspace) tripwireItems() (items []Item, err error) {
	add := func(kind, summary, next string) {
		items = append(items, Item{Kind: kind, Project: w.Project, Summary: summary, Next: next})
	}
	if at := w.journal().Restarted(); at.After(w.journal().Seen()) {
		add(changeStands, restartedOn(at), "before-images")
	}
	images, err := w.journal().Read()
	if err != nil || len(images) == 0 {
		return items, err
	}
	kindOf, err := w.unseenKinds()
	for _, report := range []struct{ kind, wording string }{
		{changeStands, "%s changed during an agent's tool call, without a proposal for you"},
		{sourceEdited, "the source %s was edited during an agent's tool call"},
		{authorUnknown, "%s changed between tool calls, author unknown"},
		{guardLimit, "%s changed during an agent's tool call, and no before-image could be kept"},
	} {
		var files, ids []string
		for _, image := range images {
			if kindOf(image) == report.kind {
				files, ids = append(files, image.File), append(ids, image.ID)
			}
		}
		slices.Sort(files)
		summary := fmt.Sprintf(report.wording, say.List(slices.Compact(files)))
		if len(ids) == 1 && report.kind != guardLimit {
			add(report.kind, summary, "before-images diff "+ids[0])
		} else if len(ids) > 0 {
			add(report.kind, summary, "before-images --unseen")
		}
	}
	return items, err
}

// SeenInput says how far the owner has read.
type SeenInput struct {
	// Through is the newest before-image that was shown. Without it, all are marked.
	Through string `json:"through,omitempty"`
}

// SeenImages counts what has left the inbox.
type SeenImages struct {
	Seen int `json:"seen"`
}

// MarkImagesSeen is no decision, as it turns nothing green: a release still says that its source was edited.
var MarkImagesSeen = declare("before_images_seen", Owner, "Take the changes that the tripwire has reported out of the inbox. Their before-images stay.",
	inWorkspace(func(_ context.Context, w *workspace, in SeenInput) (out SeenImages, err error) {
		through := now()
		images, err := w.journal().Read()
		if err == nil && in.Through != "" {
			var newest tripwire.BeforeImage
			newest, err = findImage(images, in.Through)
			through = newest.At
		}
		if err != nil || through.Before(w.journal().Seen()) {
			return out, err
		}
		isUnseen, err := w.unseenTest()
		if err != nil {
			return out, err
		}
		out.Seen = len(slices.DeleteFunc(images, func(image tripwire.BeforeImage) bool { return image.At.After(through) || !isUnseen(image) }))
		return out, w.journal().SetSeen(through)
	}))

// sourceEdits returns a finding for each source of a release that the tripwire saw change,
// unless each of the release's documents has been published from that source since.
func (w *workspace) sourceEdits(tx store.Tx, body releaseBody) (findings []refresh.Finding, err error) {
	if len(body.Plan.Requires) == 0 {
		return nil, nil
	}
	images, err := w.journal().Read()
	if err != nil || len(images) == 0 {
		return nil, err
	}
	published, err := approval.List(tx, w.ID, approval.Published)
	for _, source := range body.Plan.Requires {
		since := lastDrawnOn(published, body, source.Path)
		edits := slices.DeleteFunc(slices.Clone(images), func(image tripwire.BeforeImage) bool {
			return image.File != source.Path || image.Outcome == tripwire.PutBack || !image.At.After(since)
		})
		// Edits do not count if the source has since gone back to what it was before them.
		if at := slices.IndexFunc(edits, func(image tripwire.BeforeImage) bool { return image.Before == source.Hash }); at >= 0 {
			edits = edits[:at]
		}
		if len(edits) > 0 {
			findings = append(findings, sourceEditFinding(edits))
		}
	}
	return findings, err
}

// lastDrawnOn returns a time since which every document of a release has been published from a source, or the zero time.
func lastDrawnOn(published []approval.Proposal, body releaseBody, source string) time.Time {
	documents := body.files()
	for _, e := range body.Editions {
		if at := slices.Index(documents, e.To); at >= 0 {
			documents[at] = e.From
		}
	}
	for _, p := range published {
		earlier, err := bodyOf[releaseBody](p)
		if p.Kind != releaseKind || err != nil || !slices.ContainsFunc(earlier.Plan.Requires, func(r release.Precondition) bool { return r.Path == source }) {
			continue
		}
		if documents = slices.DeleteFunc(documents, func(file string) bool { return earlier.touches(file) }); len(documents) == 0 {
			return p.Created
		}
	}
	return time.Time{}
}

func sourceEditFinding(edits []tripwire.BeforeImage) refresh.Finding {
	f := refresh.Finding{Kind: "source_author_unknown", Severity: refresh.Info}
	when := "between an agent's tool calls, author unknown"
	if byAgent := slices.DeleteFunc(slices.Clone(edits), func(image tripwire.BeforeImage) bool { return image.Author != tripwire.ByAgent }); len(byAgent) > 0 {
		edits, f.Kind, f.Severity, when = byAgent, "source_edited_by_agent", refresh.ReadFirst, "during an agent's tool call"
	}
	last := edits[len(edits)-1]
	const idDigits = 8
	f.ID = "n-" + blob.Hash([]byte(f.Kind + last.ID))[:idDigits]
	f.Place = &anchor.Place{File: last.File, Surface: anchor.CellSurface, Where: "the source as a whole"}
	f.Message = fmt.Sprintf("%s was %s %s, on %s", last.File, last.Change, when, last.At.Format("2 January 2006 at 15:04 MST"))
	f.Hint = "see what changed: tieout before-images diff " + last.ID
	if len(edits) > 1 {
		f.Message += ", and " + say.Count(len(edits)-1, "time") + " before that"
		f.Hint = "see each change: tieout before-images " + say.Quote(last.File)
	}
	return f
}

// hostsCalling says when each host last called the guard, which shows more than its settings would.
func hostsCalling(home string) string {
	var hosts []string
	for _, host := range [][2]string{{"hermes", "Hermes"}, {"claude", "Claude Code"}} {
		if at := callsIn(home).LastHeard(host[0]); !at.IsZero() {
			hosts = append(hosts, host[1]+" on "+at.Local().Format("2006-01-02 at 15:04"))
		}
	}
	return strings.Join(hosts, " and by ")
}

// withGuard adds the guard to the protection that the owner's key gives, or does not.
func (p Protection) withGuard(home string) Protection {
	hosts := hostsCalling(home)
	if hosts == "" {
		p.Guard = "no agent has called the guard; to install its hooks, run: tieout setup hermes, or tieout setup claude"
		return p
	}
	p.Guard = "last called by " + hosts + ": it stops and undoes the common ways round an approval, but only for an agent whose host calls it"
	if p.Level == "none" {
		p.Level = "guard"
	}
	return p
}

// tripwireStamp changes when the tripwire has something new to show, in any project.
func tripwireStamp(home string) (stamp []byte) {
	projects, _ := os.ReadDir(filepath.Join(home, "projects")) // with none there is nothing to show
	for _, p := range projects {
		stamp = append(stamp, tripwire.OpenJournal(guardFolder(home, p.Name())).Stamp()...)
	}
	return stamp
}
