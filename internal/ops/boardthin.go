package ops

import (
	"bytes"
	"context"
	"slices"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/store"
)

const (
	// keptRuns is how many of a project's latest test runs are always kept.
	keptRuns = 500
	// thinEvery is how many runs go by between looks at the older ones, since each look adds them all up again.
	thinEvery = 250
)

// thin removes the runs, older than the latest few, that neither the board nor any proposal has a use for.
// It adds up the rest first, and removes nothing if any test would then stand differently.
func (b *boardSpace) thin(ctx context.Context, today *board.Standing, latest int) error {
	runs, err := b.runs()
	if err != nil {
		return err
	}
	proposals, err := b.store.Proposals(b.ID)
	if err != nil {
		return err
	}
	proposals = slices.DeleteFunc(proposals, func(p store.Proposal) bool { return p.Kind == string(releaseKind) })
	shown := today.Shows()
	var spare []string
	for _, run := range runs[:max(len(runs)-latest, 0)] {
		if !shown[run.ID] && !slices.ContainsFunc(proposals, func(p store.Proposal) bool { return bytes.Contains(p.Body, []byte(run.ID)) }) {
			spare = append(spare, run.ID)
		}
	}
	if spare == nil {
		return nil
	}
	thinned, tested := &board.Standing{}, map[string]bool{}
	for _, run := range today.Runs {
		if slices.Contains(spare, run.ID) {
			continue
		}
		results, err := b.results(run.ID)
		if err != nil {
			return err
		}
		thinned.Add(run, results)
		tested[run.Files] = true
	}
	if !thinned.SaysTheSame(today) {
		return nil
	}
	err = b.store.Update(ctx, func(tx store.Tx) error {
		return tx.RemoveTestRuns(b.ID, spare, func(digest string) bool { return tested[digest] })
	})
	if err == nil {
		b.remember(standingCache, "", thinned)
	}
	return err
}
