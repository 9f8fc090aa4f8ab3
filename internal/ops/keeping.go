package ops

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/store"
)

// What a project keeps of releases that were rejected or superseded without ever having been approved.
// One that holds whole files which tieout did not make is somebody's work, and is kept like a backup.
const (
	// keptWithdrawn is how many keep their staged files.
	keptWithdrawn = 20
	// listedWithdrawn is how many stay in the list. A rejected one always does, since a decision names it.
	listedWithdrawn = 200
	// strayLife is how long a stored file stays when nothing names it.
	strayLife = 30 * 24 * time.Hour
	// tidyEvery is the least time between two tidyings that nobody asked for.
	tidyEvery = time.Hour
)

// keeping says what may go of a project's releases.
type keeping struct {
	// rows are all of its proposals, newest first.
	rows []store.Proposal
	// letGo has the ids of the releases whose files need not be kept, and unlisted those whose rows need not be either.
	letGo    map[string]bool
	unlisted []string
}

func (w *workspace) keeping(h approval.History) (k keeping, err error) {
	if k.letGo, err = givenUpIn(h); err != nil {
		return k, err
	}
	if k.rows, err = w.store.Proposals(w.ID); err != nil {
		return k, err
	}
	decided, approved := map[string]bool{}, map[string]bool{}
	for _, e := range h.Entries {
		decided[e.Proposal] = true
		approved[e.Proposal] = approved[e.Proposal] || e.Statement.Predicate.Verdict != approval.Reject
	}
	withdrawn, err := approval.List(w.store.Tx, w.ID, approval.Rejected, approval.Superseded)
	if len(withdrawn) <= keptWithdrawn {
		return k, err
	}
	seen := 0
	for _, p := range withdrawn {
		if p.Kind != releaseKind || approved[p.ID] || !isOwnWork(p) {
			continue
		}
		if seen++; seen > keptWithdrawn {
			k.letGo[p.ID] = true
		}
		if seen > listedWithdrawn && !decided[p.ID] {
			k.unlisted = append(k.unlisted, p.ID)
		}
	}
	return k, err
}

// isOwnWork reports whether tieout itself made a release's files, and so could make them again.
func isOwnWork(p approval.Proposal) bool {
	body, err := bodyOf[releaseOutline](p)
	return err == nil && slices.Contains([]Purpose{Refreshing, Editing, Rolling, Creating, Designing, Restoring, Copying}, body.Purpose)
}

// hashes returns the hashes that are needed, and those that releases which were let go name. Whatever looks
// like a hash counts, wherever it is in a proposal, so that no new kind or field can be overlooked here.
func (k keeping) hashes() (needed, spent map[string]bool) {
	needed, spent = map[string]bool{}, map[string]bool{}
	for _, row := range k.rows {
		into := needed
		if k.letGo[row.ID] {
			into = spent
		}
		for hash := range blob.HashesIn(row.Body) {
			into[hash] = true
		}
	}
	return needed, spent
}

// blobsLock keeps tidying apart from the hooks, which store files and then name them without the project's lock.
func (w *workspace) blobsLock() string { return filepath.Join(w.store.Folder(w.ID), "blobs.lock") }

// tidy removes the stored files that nothing needs. The caller holds the project's lock.
func (w *workspace) tidy(ctx context.Context, at time.Time) error {
	h, _, err := w.history(ctx)
	if err == nil {
		err = unreviewed(h) // a row that is missing or altered may have named anything
	}
	if err != nil {
		return err
	}
	unlock, err := release.Lock(ctx, w.blobsLock())
	if err != nil {
		return err
	}
	defer unlock()
	k, errKeeping := w.keeping(h)
	images, errImages := w.journal().Read()
	if err := errors.Join(errKeeping, errImages); err != nil {
		return err
	}
	needed, spent := k.hashes()
	for _, image := range images {
		needed[image.Before], needed[image.After] = true, true
	}
	err = w.publisher().Blobs.RemoveIf(func(hash string, stored time.Time) bool {
		return !needed[hash] && (spent[hash] || at.Sub(stored) > strayLife)
	})
	if err != nil || len(k.unlisted) == 0 {
		return err
	}
	return w.store.Update(ctx, func(tx store.Tx) error { return tx.RemoveProposals(k.unlisted) })
}

// tidyIfDue tidies after an operation that has added to the state. Whatever fails is left for the next time.
func (w *workspace) tidyIfDue() {
	if !w.grown || w.session.Bounds != nil {
		return
	}
	stamp := filepath.Join(w.store.Folder(w.ID), "tidied")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < tidyEvery && !w.pruning {
		return
	}
	const patience = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = w.tidy(ctx, now())
	if verdicts, err := w.session.verdicts(w.ID); err == nil {
		verdicts.Sweep(w.Project, time.Now())
	}
	_ = os.WriteFile(stamp, []byte(now().Format(time.RFC3339)), 0o600)
}

// explainGone says so if a release's file is missing because it was removed on purpose.
func (w *workspace) explainGone(ctx context.Context, id string, failure error) error {
	if problem.Code(failure) != "damaged_blob" {
		return failure
	}
	h, _, err := w.history(ctx)
	if err != nil {
		return failure
	}
	if k, err := w.keeping(h); err != nil || !k.letGo[id] {
		return failure
	}
	return problem.New("not_kept", "the files of %s are no longer kept: they were pruned, or it was withdrawn long ago", id).
		WithHint("see what is kept with: tieout storage")
}

// goneFrom returns an error only if some of the files that a closed release names were removed on purpose.
func (w *workspace) goneFrom(ctx context.Context, p approval.Proposal) error {
	body, err := bodyOf[releaseBody](p)
	if err != nil || p.Open() {
		return nil
	}
	var hashes []string
	for _, step := range body.Plan.Steps {
		hashes = append(hashes, step.Old, step.New)
	}
	for _, change := range body.Records {
		hashes = append(hashes, change.Old, change.New)
	}
	blobs := w.publisher().Blobs
	for _, hash := range hashes {
		if hash == "" || blobs.Size(hash) > 0 {
			continue
		}
		if err := w.explainGone(ctx, p.ID, blobs.Check(hash)); problem.Code(err) == "not_kept" {
			return err
		}
	}
	return nil
}
