package ops

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/store"
)

// keptSamples is how many stay whatever they hold. An older one stays if anyone has worked in it.
const keptSamples = 10

// removeSpentSamples makes way for a new sample. Whatever fails is left for the next time.
func (s *Session) removeSpentSamples(ctx context.Context, folder string, earlier []int) {
	if len(earlier) < keptSamples || s.Bounds != nil {
		return
	}
	st, err := s.openStore(ctx)
	if err != nil {
		return
	}
	defer func() { _ = st.Close() }()
	stock, errStock := stockHashes()
	known, errKnown := st.Projects()
	if errStock != nil || errKnown != nil {
		return
	}
	for _, n := range earlier[:len(earlier)-keptSamples+1] {
		w := &workspace{Project: project.Marked(samplePath(folder, n)), session: s, store: st}
		switch {
		case w.ID == "" && holdsOnly(w.Root, stock):
			_ = os.RemoveAll(w.Root)
		case slices.Contains(known, store.Project{ID: w.ID, Path: w.Root}) && w.removeIfSpent(ctx, stock):
			_ = os.RemoveAll(st.Folder(w.ID)) // only now, since Windows keeps a lock's file while it is held
		}
	}
}

// stockHashes marks the contents that a sample is given.
func stockHashes() (map[string]bool, error) {
	files, errFiles := sample.Files()
	revised, _, errRevised := sample.Revised()
	next, _, errNext := sample.NextQuarter()
	hashes := map[string]bool{}
	for _, file := range append(files, revised, next) {
		hashes[blob.Hash(file.Data)] = true
	}
	return hashes, errors.Join(errFiles, errRevised, errNext)
}

func (w *workspace) removeIfSpent(ctx context.Context, stock map[string]bool) (removed bool) {
	unlock, free, _ := release.TryLock(w.lockFile())
	if !free {
		return false
	}
	defer unlock()
	own, onlyToured := w.madeFrom(stock)
	return onlyToured && holdsOnly(w.Root, own) && os.RemoveAll(w.Root) == nil &&
		w.store.Update(ctx, func(tx store.Tx) error { return tx.RemoveProject(w.ID) }) == nil
}

// madeFrom adds to some contents those that releases made from nothing else. It reports whether
// the state holds only what the demo leaves: a backup or a before-image may be somebody's work too.
func (w *workspace) madeFrom(stock map[string]bool) (own map[string]bool, onlyToured bool) {
	proposals, errProposals := approval.List(w.store.Tx, w.ID)
	drafts, errDrafts := w.store.Drafted(w.ID)
	images, errImages := w.journal().Read()
	if errors.Join(errProposals, errDrafts, errImages) != nil || len(drafts)+len(images) > 0 {
		return nil, false
	}
	own = maps.Clone(stock)
	isForeign := func(hash string) bool { return hash != "" && !own[hash] }
	for _, p := range slices.Backward(proposals) {
		if p.Kind == linksKind {
			continue
		}
		body, err := bodyOf[releaseOutline](p)
		if err != nil || p.Kind != releaseKind || !slices.Contains([]Purpose{Refreshing, Restoring, Rolling}, body.Purpose) ||
			slices.ContainsFunc(body.Plan.Requires, func(r release.Precondition) bool { return isForeign(r.Hash) }) ||
			slices.ContainsFunc(body.Plan.Steps, func(s release.Step) bool { return isForeign(s.Old) }) {
			return nil, false
		}
		for _, step := range body.Plan.Steps {
			own[step.New] = true
		}
	}
	return own, true
}

// holdsOnly reports whether every file in and below a folder, but for tieout's own notes, has one of some contents.
func holdsOnly(folder string, hashes map[string]bool) bool {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Dir(path) == filepath.Join(folder, ".tieout") {
			return err
		}
		if hash, err := blob.HashFile(path); err != nil || !hashes[hash] {
			return fs.ErrExist
		}
		return nil
	}) == nil
}
