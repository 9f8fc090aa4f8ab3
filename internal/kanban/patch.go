package kanban

import (
	"context"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/store"
)

// PatchRow is a card's row in task_review_policies, the table of the patched Hermes that the DeskRPG plugin needs.
// Policy, Submission and Approval hold JSON.
type PatchRow struct {
	Card         string  `json:"task_id"`
	Policy       string  `json:"policy"`
	Revision     int     `json:"policy_revision"`
	State        string  `json:"state"`
	Round        int     `json:"review_round"`
	Submission   *string `json:"submission"`
	Approval     *string `json:"approval"`
	ReviewRun    *int64  `json:"review_run_id"`
	RequireHuman int     `json:"require_human"`
	Reason       *string `json:"reason"`
}

// PatchRows returns that table, if the board has it.
func (b *Board) PatchRows() ([]PatchRow, error) {
	if has, err := store.Value[bool](b.db, "SELECT 1 FROM sqlite_master WHERE name = 'task_review_policies'"); !has || err != nil {
		return nil, err
	}
	return store.Rows(b.db, func(r *PatchRow) []any {
		return []any{&r.Card, &r.Policy, &r.Revision, &r.State, &r.Round, &r.Submission, &r.Approval, &r.ReviewRun, &r.RequireHuman, &r.Reason}
	}, `SELECT task_id, policy, policy_revision, state, review_round, submission, approval, review_run_id, require_human, reason
		FROM task_review_policies ORDER BY task_id`)
}

// SetPatchRow takes a row out of that table, or puts it back. While it is there, the patch's triggers refuse to complete the card.
func (b *Board) SetPatchRow(ctx context.Context, row PatchRow, present bool) error {
	return b.bridge(ctx, "set_patch_row", hermes.Args{"row": row, "present": present}, nil)
}
