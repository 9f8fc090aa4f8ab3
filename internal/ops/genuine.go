package ops

import (
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/ties"
)

// A proposal's digest shows that it has not changed, but not that tieout made
// it. One that was written straight into the database could list one change and
// stage another, and the owner would sign it. So a release is worked out again
// from what the owner is shown, before the key is used on it.

// checkGenuine returns why a release's files are not what its changes say. After is the project once it is published.
func (w *workspace) checkGenuine(ctx context.Context, p approval.Proposal, body releaseBody, after *reading) error {
	var err error
	switch body.Purpose {
	case Adopting, Reverting:
		err = checkWholeFiles(p, body)
	case Creating:
		err = checkCreates(p, body)
	case Designing:
		err = w.checkPage(p, body)
	case Instructing:
		err = checkInstructs(p, body)
	case Restoring, Copying:
		err = w.checkTakesBack(ctx, body)
	default:
		err = errors.Join(w.checkReplays(body, after.settings.DecimalMark), checkCells(body, after))
	}
	if err != nil {
		return notGenuine(p, err)
	}
	return nil
}

func notGenuine(p approval.Proposal, why error) error {
	return problem.New("not_genuine", "%s would not do just what it shows: %w", p.ID, why).
		WithHint("unless tieout or the files have changed since it was proposed, something has tampered with it; propose it again")
}

// checkRulings holds each ruling to the words that it is shown in.
func (w *workspace) checkRulings(ctx context.Context, p approval.Proposal, rulings []ties.Ruling) error {
	var open []refresh.Finding
	if slices.ContainsFunc(rulings, func(r ties.Ruling) bool { return r.Action == ties.Dismiss }) {
		r, err := w.examine(ctx)
		if err != nil {
			return err
		}
		open = r.openFindings()
	}
	for _, r := range rulings {
		isShown := func(f refresh.Finding) bool { return f.ID == r.Finding && r.Says == putAside(f) }
		if !r.IsAsItSays() || r.Action == ties.Dismiss && !slices.ContainsFunc(open, isShown) {
			return notGenuine(p, fmt.Errorf("%q is not what its ruling (%s) does", r.Says, r.Action))
		}
	}
	return nil
}

func (w *workspace) checkReplays(body releaseBody, decimalMark rune) error {
	for _, step := range body.Plan.Steps {
		if isPicture, err := w.checkRedrawn(body.Plan.Steps, step); err != nil {
			return err
		} else if isPicture {
			continue
		}
		from, old := step.Path, step.Old
		if at := slices.IndexFunc(body.Editions, func(e Edition) bool { return e.To == step.Path }); at >= 0 && step.Op == release.Create {
			from = body.Editions[at].From
		} else if step.Op != release.Replace {
			return fmt.Errorf("it would %s %s", step.Op, step.Path)
		}
		var data []byte
		var err error
		if old == "" {
			data, err = w.readFile(from)
		} else {
			data, err = w.publisher().Blobs.Get(old)
		}
		if err != nil {
			return problem.InFile(from, err)
		}
		text, err := refresh.ReadText(from, data, decimalMark)
		if err == nil {
			updates := slices.DeleteFunc(slices.Clone(body.Changes), func(c refresh.Change) bool { return c.File != step.Path || c.Action != refresh.Update })
			data, err = refresh.Replay(text, data, updates, body.TrackedAt, body.Purpose == Editing && body.Tracked)
		}
		if err == nil && blob.Hash(data) != step.New {
			err = errors.New("the staged file is not the old one with the listed changes")
		}
		if err != nil {
			return problem.InFile(step.Path, err)
		}
	}
	return nil
}

func checkCells(body releaseBody, after *reading) error {
	for _, c := range body.Changes {
		for _, cell := range c.Cells {
			if f, found := after.Facts.At(cell.Ref); c.Action == refresh.Update && (!found || cell.Now == nil || f.Value != *cell.Now) {
				return fmt.Errorf("%s does not hold the value that is shown", cell.Ref)
			}
		}
	}
	return nil
}

// checkTakesBack holds a restore, or a copy, to bytes that an approved release displaced.
func (w *workspace) checkTakesBack(ctx context.Context, body releaseBody) error {
	h, _, err := w.history(ctx)
	if err != nil {
		return err
	}
	proposals, err := approval.List(w.store.Tx, w.ID, approval.Published, approval.Restored, approval.Interrupted, approval.Rejected)
	if err != nil {
		return err
	}
	for _, p := range proposals {
		// Any other state needs an approval behind it, or is a fault that the owner has reviewed.
		if p.Kind != releaseKind || p.State == approval.Rejected && !h.EverApproved(p) || body.Purpose != Copying && p.ID != body.Restores {
			continue
		}
		published, err := bodyOf[releaseBody](p)
		if err != nil {
			return err
		}
		if body.Purpose == Copying && slices.Equal(body.Plan.Steps, copiesOf(published.Plan, copiesFolder(p.ID)).Steps) ||
			p.ID == body.Restores && slices.Equal(body.Plan.Steps, published.Plan.Inverse().Steps) && sameChanges(body.Changes, refresh.Reverse(published.Changes)) {
			return nil
		}
	}
	return errors.New("it does not take back a release that was approved")
}

func sameChanges(a, b []refresh.Change) bool {
	return slices.EqualFunc(a, b, func(x, y refresh.Change) bool {
		return x.Old == y.Old && x.New == y.New && reflect.DeepEqual(x.Place, y.Place)
	})
}

func copiesFolder(id string) string { return path.Join(project.CopiesFolder, "before "+id) }
