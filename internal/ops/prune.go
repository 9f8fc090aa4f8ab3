package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// pruneKind gives up the backups of old releases. Its body is a pruneBody.
const pruneKind approval.Kind = "prune"

type pruneBody struct {
	Before   string          `json:"before"`
	Releases []prunedRelease `json:"releases"`
}

type prunedRelease struct {
	ID      string `json:"id"`
	Day     string `json:"day"`
	Summary string `json:"summary"`
}

func pruneMatter() matterKind {
	show := func(b pruneBody) []Section {
		lines := make([]string, len(b.Releases))
		for i, r := range b.Releases {
			lines[i] = fmt.Sprintf("%s  %s  %s", r.ID, r.Day, r.Summary)
		}
		return []Section{
			{"This cannot be undone", "These releases can no longer be restored, and the earlier versions of their files are deleted. " +
				"Your present files, the history and the signed records stay.", Warning},
			{"Releases from before " + b.Before, strings.Join(lines, "\n"), Verbatim},
		}
	}
	return declareMatter(pruneKind, show, func(ctx context.Context, w *workspace, b pruneBody) (effect, error) {
		prunable, err := w.prunable(ctx, b.Before)
		if err != nil {
			return nil, err
		}
		for _, r := range b.Releases {
			if !slices.Contains(prunable, r) {
				return nil, problem.New("outdated", "%s is needed again, or has been pruned already", r.ID).WithHint("ask afresh with: tieout storage prune")
			}
		}
		w.pruning = true
		return nil, nil
	})
}

// givenUpIn returns the ids of the releases whose backups the owner has given up.
func givenUpIn(h approval.History) (map[string]bool, error) {
	prunings, err := approvedIn[pruneBody](h, pruneKind)
	ids := map[string]bool{}
	for _, pruning := range prunings {
		for _, r := range pruning.Body.Releases {
			ids[r.ID] = true
		}
	}
	return ids, err
}

// prunable lists, newest first, the closed releases from before a day. It leaves out the last one that was
// published of each file, and instructions, which are read from their stored copies.
func (w *workspace) prunable(ctx context.Context, before string) (releases []prunedRelease, err error) {
	limit, err := time.Parse(time.DateOnly, before)
	if err != nil {
		return nil, problem.New("usage", "%q is not a day", before).WithHint("write it as 2026-01-31")
	}
	h, _, err := w.history(ctx)
	if err == nil {
		err = unreviewed(h)
	}
	if err != nil {
		return nil, err
	}
	k, err := w.keeping(h)
	if err != nil {
		return nil, err
	}
	closed, err := approval.List(w.store.Tx, w.ID, approval.Published, approval.Restored, approval.Rejected, approval.Superseded)
	if err != nil {
		return nil, err
	}
	decisions := map[string]approval.Decision{}
	for _, e := range h.Entries {
		decisions[e.Proposal] = e.Statement.Predicate
	}
	// A release may wait while a later one is published, so the ledger gives the order.
	slices.SortStableFunc(closed, func(a, b approval.Proposal) int { return decisions[b.ID].Sequence - decisions[a.ID].Sequence })
	written := map[string]bool{}
	for _, p := range closed {
		if p.Kind != releaseKind {
			continue
		}
		body, err := bodyOf[releaseBody](p)
		if err != nil {
			return nil, err
		}
		isLast := false
		for _, file := range body.files() {
			if p.State == approval.Published && !written[file] {
				written[file], isLast = true, true
			}
		}
		day := p.Created
		if decided := decisions[p.ID].At; decided.After(day) {
			day = decided
		}
		if day.Before(limit) && !isLast && !k.letGo[p.ID] && body.Purpose != Instructing {
			releases = append(releases, prunedRelease{p.ID, day.Format(time.DateOnly), p.Summary})
		}
	}
	return releases, nil
}

// PruneInput says which backups to give up.
type PruneInput struct {
	// Before is a day in UTC, such as 2026-01-31.
	Before string `json:"before"`
}

// Prune proposes to delete old backups. Like any loss of evidence, that takes a decision.
var Prune = declare("prune", Owner, "Propose to delete the backups of releases from before a day. The last release of each file keeps its own.",
	inWorkspace(func(ctx context.Context, w *workspace, in PruneInput) (Proposal, error) {
		releases, err := w.prunable(ctx, in.Before)
		if err != nil {
			return Proposal{}, err
		}
		if len(releases) == 0 {
			return Proposal{}, problem.New("nothing_to_do", "no release from before %s has backups that can go", in.Before).
				WithHint("the last release of each file always keeps its own; see them with: tieout releases")
		}
		summary := fmt.Sprintf("delete the backups of %s from before %s", say.Count(len(releases), "release"), in.Before)
		return w.proposeMatter(ctx, pruneKind, summary, pruneBody{in.Before, releases})
	}))
