package task

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// Former is a card that the DeskRPG plugin protects. Its JSON goes in a migration's backup.
type Former struct {
	Board       string    `json:"board"`
	Card        string    `json:"card"`
	Policy      Policy    `json:"policy"`
	Implementer string    `json:"implementer"`
	Approval    *Approval `json:"approval,omitempty"`
	// Waits says that it has been submitted, and Holder whom it was assigned to then.
	Waits  bool   `json:"waits"`
	Holder string `json:"holder"`
	// Row is set if the policy was in the patched Hermes, and not in the later plugin's own store.
	Row *kanban.PatchRow `json:"row,omitempty"`
}

// FindFormer returns the plugin's protected cards that tieout has not taken over. It writes nothing.
func FindFormer(ctx context.Context, h *hermes.Installation) (found []Former, err error) {
	boards := kanban.New(h)
	defer boards.Close()
	shared := cmp.Or(h.Setting("DESKRPG_SHARED_DIR"), filepath.Join(boards.Home, "plugin-data", "deskrpg-shared"))
	hooked, errHooked := hookedPolicies(filepath.Join(shared, "review.sqlite"))
	ours, err := readIfThere(path(h.Homes, "reviews.db"), func(db store.Querier) ([]string, error) {
		return store.Column[string](db, "SELECT board || '/' || id FROM cards")
	})
	if err = errors.Join(errHooked, err); err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, key := range ours {
		taken[key] = true
	}
	for _, slug := range boards.Slugs() {
		if _, err := os.Stat(boards.DatabaseOf(slug)); err != nil {
			continue
		}
		b, err := boards.Open(ctx, slug)
		if err != nil {
			return nil, err
		}
		rows, err := b.PatchRows()
		if err != nil {
			return nil, err
		}
		// Where both have a card, the later plugin's word counts, and the row must still go.
		candidates := slices.Clone(hooked)
		for _, row := range rows {
			if i := slices.IndexFunc(hooked, func(f Former) bool { return f.Card == row.Card }); i >= 0 {
				candidates[i].Row = &row
			} else {
				candidates = append(candidates, fromPatch(row))
			}
		}
		for _, f := range candidates {
			c, err := b.Card(f.Card)
			if problem.Code(err) == "task_not_found" || taken[slug+"/"+f.Card] {
				continue
			} else if err != nil {
				return nil, err
			}
			f.Board, f.Holder, f.Waits = slug, c.Holder, c.AwaitsReview(kanban.Text(f.Policy.Reviewer))
			if f.Policy.Version = 1; f.Policy.Mode != ByAgent {
				f.Policy = humanPolicy // also for "mixed", which ends with a person
			}
			found = append(found, f)
		}
	}
	return found, nil
}

func readIfThere[T any](file string, read func(store.Querier) ([]T, error)) ([]T, error) {
	db, err := hermes.OpenReadOnly(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer db.Close()
	return read(db)
}

// fromPatch leaves empty whatever cannot be read, which comes to review by a person.
func fromPatch(row kanban.PatchRow) Former {
	f := Former{Card: row.Card, Row: &row}
	var submission struct{ Implementer string }
	_, _ = json.Unmarshal([]byte(row.Policy), &f.Policy), json.Unmarshal([]byte(kanban.Text(row.Submission)), &submission)
	if f.Implementer = submission.Implementer; row.State == "approved" {
		_ = json.Unmarshal([]byte(kanban.Text(row.Approval)), &f.Approval)
	}
	return f
}

// hookedPolicies reads the store of the plugin's versions from 0.27, which names no boards.
func hookedPolicies(file string) ([]Former, error) {
	found, err := readIfThere(file, func(db store.Querier) ([]Former, error) {
		return store.Rows(db, func(f *Former) []any {
			f.Approval = &Approval{Revision: 1}
			return []any{&f.Card, &f.Policy.Mode, &f.Policy.Reviewer, &f.Implementer, &f.Approval.Kind, &f.Approval.Actor, &f.Approval.At}
		}, `SELECT p.task_id, mode, reviewer_profile, coalesce(implementer, ''), coalesce(actor_kind, ''), coalesce(actor, ''), coalesce(CAST(at AS INTEGER), 0)
			FROM review_policies p LEFT JOIN review_decisions
			ON verdict = 'approve' AND id = (SELECT max(id) FROM review_decisions WHERE task_id = p.task_id)`)
	})
	for i := range found {
		if found[i].Approval.Kind == "" {
			found[i].Approval = nil
		}
	}
	return found, err
}

// TakeOver protects a card as the plugin did. One that waits is submitted afresh, so that it is in tieout's inbox.
func (d *Desk) TakeOver(ctx context.Context, f Former) error {
	return d.withFormer(ctx, f, func(c *card) error {
		c.record = &record{board: f.Board, card: f.Card, Policy: f.Policy, Revision: 1}
		if f.Row != nil {
			c.Revision, c.Round = f.Row.Revision, f.Row.Round
		}
		if f.Approval != nil && c.Completed != nil {
			c.Imported, c.Seal = f.Approval, seal(c.Card)
		}
		err := d.save(c.record)
		if err == nil && f.Row != nil {
			err = c.on.SetPatchRow(ctx, *f.Row, false)
		}
		if err != nil || !f.Waits {
			return err
		}
		return d.submit(ctx, c, work{Handoff: kanban.Handoff{Result: cmp.Or(kanban.Text(c.Result), kanban.Text(c.Summary))}, implementer: f.Implementer})
	})
}

// GiveBack undoes TakeOver, or as much of it as was done.
func (d *Desk) GiveBack(ctx context.Context, f Former) error {
	return d.withFormer(ctx, f, func(c *card) (err error) {
		if f.Waits && c.Status == kanban.Review && c.Holder != f.Holder {
			err = c.on.Assign(ctx, c.Card, f.Holder, false)
		}
		if err == nil && f.Row != nil {
			err = c.on.SetPatchRow(ctx, *f.Row, true)
		}
		if err != nil || c.record == nil {
			return err
		}
		return d.forget(ctx, c.record, "the migration was undone")
	})
}

// withFormer passes over a card that has gone meanwhile.
func (d *Desk) withFormer(ctx context.Context, f Former, change func(*card) error) error {
	b, err := d.Boards.Open(ctx, f.Board)
	if err == nil {
		err = d.with(b, f.Card, change)
	}
	if code := problem.Code(err); code == "board_not_found" || code == "task_not_found" {
		return nil
	}
	return err
}
