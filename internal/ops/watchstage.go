package ops

import (
	"context"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/store"
)

// stageForWatch prepares a release, unless the owner has already dealt with the
// same changes. It returns all changes and findings, new or not, and the
// releases in which the owner is shown some of them.
func (r *reading) stageForWatch(ctx context.Context) (out Watched, known []*Release, err error) {
	all := refresh.Scope{}
	out.Changes, out.Problems = refresh.Changes(r.Pack, all), r.problems
	if out.Findings, err = r.rehearse(out.Changes); err != nil {
		return out, nil, err
	}
	history, err := listReleases(r.store.Tx, r.ID)
	if err != nil {
		return out, nil, err
	}

	out.Receipt = Receipt{Outcome: Quiet, Summary: "no figure can be updated"}
	if len(out.Changes) == 0 {
		out.Receipt.Summary = "no figure needs to change"
	}
	for _, waiting := range history {
		if waiting.State == approval.Waiting && waiting.Purpose == Refreshing && waiting.By != watcherName && r.stillFits(waiting) {
			known = append(known, waiting)
			out.Receipt.Release, out.Receipt.Summary = waiting.ID, waiting.ID+" already waits"
		}
	}
	updates := updatesBeyond(known, out.Changes)
	own := ""
	switch refused := lastRefused(history, updates); {
	case len(updates) == 0:
	case refused != nil:
		known = append(known, refused)
		out.Receipt.Release, out.Receipt.Summary = refused.ID, "the same changes were "+string(refused.State)+" as "+refused.ID
	default:
		staged, err := r.prepare(ctx, PrepareInput{Files: r.scopeBeside(known, updates)})
		if err != nil || staged.Release == nil {
			return out, known, err
		}
		own, known = staged.Release.ID, append(known, staged.Release)
		out.Receipt.Release, out.Receipt.Summary = own, own+" already waits"
		if !slices.ContainsFunc(history, func(earlier *Release) bool { return earlier.ID == own }) {
			out.Release, out.Receipt.Outcome, out.Receipt.Summary = staged.Release, Prepared, staged.Release.Summary
		}
	}
	return out, known, r.save(ctx, func(tx store.Tx) error {
		return r.supersede(tx, "the files have changed again", func(p approval.Proposal, _ releaseBody) bool {
			return p.By == watcherName && p.ID != own
		})
	})
}

// stillFits reports whether a release's documents and sources are as they were when it was staged.
func (r *reading) stillFits(staged *Release) bool {
	has := func(name, hash string) bool {
		if at := slices.IndexFunc(r.files, func(f FileInfo) bool { return f.File == name }); at >= 0 {
			return r.files[at].SHA256 == hash
		}
		data, err := r.readFile(name) // a page's picture is neither a document nor a source
		return err == nil && blob.Hash(data) == hash
	}
	outdated := func(s release.Step) bool {
		_, err := r.checkRedrawn(staged.Steps, s)
		return err != nil || !has(s.Path, s.Old)
	}
	return !slices.ContainsFunc(staged.Steps, outdated) &&
		!slices.ContainsFunc(staged.Sources, func(p release.Precondition) bool { return !has(p.Path, p.Hash) })
}

// updatesBeyond returns the updates that the owner cannot have had in view when
// staging these releases: those of other documents that draw on another source.
// Anything else that the releases lack was left out on purpose.
func updatesBeyond(tailored []*Release, changes []refresh.Change) []refresh.Change {
	covered := map[string]bool{}
	for _, staged := range tailored {
		for _, name := range staged.Files {
			covered[name] = true
		}
		for _, source := range staged.Sources {
			covered[source.Path] = true
		}
	}
	wanted := map[string]bool{}
	for _, c := range changes {
		otherSource := len(tailored) == 0 || slices.ContainsFunc(c.Cells, func(cell refresh.CellChange) bool { return !covered[cell.File] })
		wanted[c.File] = wanted[c.File] || c.Action == refresh.Update && !covered[c.File] && otherSource
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c refresh.Change) bool { return c.Action != refresh.Update || !wanted[c.File] })
}

// scopeBeside names the documents to prepare so that no tailored release is superseded. Nil is all of them.
func (r *reading) scopeBeside(tailored []*Release, updates []refresh.Change) []string {
	var paths []string
	for i := 0; len(tailored) > 0 && i < len(updates); i++ {
		paths = append(paths, r.Path(updates[i].File))
	}
	return slices.Compact(paths)
}

// lastRefused finds a release with just these updates that the owner rejected
// or took back, since last letting one through to the same documents.
func lastRefused(newestFirst []*Release, updates []refresh.Change) *Release {
	for _, past := range newestFirst {
		if past.Purpose != Refreshing {
			continue
		}
		own := updatesBeyond(nil, past.Changes)
		same := slices.EqualFunc(own, updates, func(a, b refresh.Change) bool {
			return a.File == b.File && a.Figure == b.Figure && a.Old == b.Old && a.New == b.New
		})
		if same && (past.State == approval.Rejected || past.State == approval.Restored) {
			return past
		}
		if past.State == approval.Published && slices.ContainsFunc(updates, func(c refresh.Change) bool { return slices.Contains(past.Files, c.File) }) {
			break
		}
	}
	return nil
}
