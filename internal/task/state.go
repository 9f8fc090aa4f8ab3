package task

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// Policy says who approves a card.
type Policy struct {
	Version int `json:"version"`
	// Mode is ByHuman, or ByAgent with a Reviewer.
	Mode     string  `json:"mode"`
	Reviewer *string `json:"reviewer_profile"`
}

// The modes of a policy.
const (
	ByHuman = "human"
	ByAgent = "agent"
)

var humanPolicy = Policy{Version: 1, Mode: ByHuman}

// State is where a protected card's review stands, as the app reads it.
type State struct {
	Policy     Policy      `json:"policy"`
	Revision   int         `json:"policy_revision"`
	Round      int         `json:"review_round"`
	Reason     *string     `json:"reason"`
	State      string      `json:"state"`
	Submission *Submission `json:"submission"`
	Approval   *Approval   `json:"approval"`
}

// Submission names a proposal. Hash is its digest.
type Submission struct {
	ID       string `json:"id"`
	Run      *int64 `json:"run_id"`
	Hash     string `json:"hash"`
	Revision int    `json:"policy_revision"`
}

// Approval is a decision from the ledger.
type Approval struct {
	Kind       string `json:"actor_kind"`
	Actor      string `json:"actor_id"`
	Name       string `json:"actor_name,omitempty"`
	Submission string `json:"submission_id"`
	Revision   int    `json:"policy_revision"`
	Hash       string `json:"hash"`
	At         int64  `json:"approved_at"`
	Request    string `json:"request_id"`

	// changedSince names the files that the worker only listed, and that are no longer as they were approved.
	// Later work may rightly go on in those, so the approval stands.
	changedSince []string
}

const completedOutside = "external_done"

// seal changes if a finished card is reopened, its words are edited, or it gains or loses an attachment.
func seal(c kanban.Card) string {
	return blob.Hash(fmt.Appendf(nil, "%d %q %q %q %q %q",
		*cmp.Or(c.Completed, new(int64)), c.Title, kanban.Text(c.Body), kanban.Text(c.Result), kanban.Text(c.Summary), c.Attached))
}

// revisions say where the latest version is kept of each artifact that has had a second.
type revisions map[string]string

// covers reports whether a card still shows what was submitted.
func covers(s kanban.Submission, c kanban.Card, revised revisions) bool {
	return s.Title == c.Title && s.Body == kanban.Text(c.Body) && s.Result == kanban.Text(c.Result) &&
		!slices.ContainsFunc(s.Files, func(f kanban.File) bool { return cmp.Or(revised[f.Artifact], f.Path) != f.Path })
}

// ReadLedger brings what is known of the decisions up to date. Once the desk is in use, it is called only under the
// lock, so that no older reading replaces a newer.
func (d *Desk) ReadLedger(ctx context.Context) error {
	ledger, err := d.agent("").ReadCardLedger(ctx, *cmp.Or(d.ledger.Load(), &ops.CardLedger{}))
	if err == nil {
		d.ledger.Store(&ledger)
	}
	return err
}

// entry returns the ledger's word on a card's submission. It has no ID if the ledger knows of none for this very card.
func (d *Desk) entry(r *record) ops.CardEntry {
	if ledger := d.ledger.Load(); ledger != nil && r.Submitted != nil {
		if e := ledger.Entries[r.Submitted.ID]; e.Submission.Board == r.board && e.Submission.Card == r.card {
			return e
		}
	}
	return ops.CardEntry{}
}

// approvalOf returns the approval that holds for a card as it now is, or nil.
func (d *Desk) approvalOf(r *record, c kanban.Card, revised revisions) *Approval {
	finished := c.Status == kanban.Done || c.Status == kanban.Archived
	if completing := r.waits() && r.Submitted.Completing; !finished || !completing && r.Seal != seal(c) {
		return nil
	}
	e := d.entry(r)
	if e.Decision.Verdict != approval.Approve || !covers(e.Submission, c, revised) {
		return r.Imported
	}
	kept, listed := d.overwritten(e.Submission)
	if kept != nil {
		return nil
	}
	by := e.Decision.By
	a := &Approval{ByHuman, by.Channel + ":" + by.Name, by.Name, e.ID, e.Submission.Revision, e.Digest, e.Decision.At.Unix(), e.ID, listed}
	switch by.Channel {
	case Channel:
		a.Name, a.Request = r.Submitted.Name, r.Submitted.Request
	case ops.ReviewerChannel:
		a.Kind, a.Actor = ByAgent, by.Name
	}
	return a
}

func (d *Desk) stateOf(r *record, c kanban.Card, revised revisions) *State {
	if r == nil {
		return nil
	}
	s := &State{Policy: r.Policy, Revision: r.Revision, Round: r.Round, State: "awaiting_submission", Approval: d.approvalOf(r, c, revised)}
	reason, sub := r.Reason, r.Submitted
	switch {
	case s.Approval != nil:
		if s.State, reason = "approved", ""; sub != nil {
			s.Submission = &sub.Submission
		}
	case c.Status == kanban.Done:
		s.State, reason = "human_required", completedOutside
	case !r.waits() || !sub.Completing && !c.AwaitsReview(sub.Reviewer):
	case sub.Reviewer == "":
		s.State, s.Submission, reason = "human_required", &sub.Submission, cmp.Or(reason, "human_review_required")
	case sub.Verdict != nil || c.Status == kanban.Running:
		s.State, s.Submission = "reviewing", &sub.Submission
	default:
		s.State, s.Submission = "submitted", &sub.Submission
	}
	if reason != "" {
		s.Reason = &reason
	}
	return s
}

// State returns a card's review, or nil if it is not protected.
func (d *Desk) State(b *kanban.Board, c kanban.Card) (*State, error) {
	r, err := d.record(b.Slug, c.ID)
	revised, errRevised := d.Artifacts.Revised(b.Slug, c.ID)
	return d.stateOf(r, c, revised), cmp.Or(err, errRevised)
}

// States reads a whole board's reviews, and returns the function that gives a card's, or nil.
func (d *Desk) States(b *kanban.Board) (func(*kanban.Card) *State, error) {
	type row struct{ card, body string }
	rows, err := store.Rows(d.db, func(r *row) []any { return []any{&r.card, &r.body} }, "SELECT id, body FROM cards WHERE board = ?", b.Slug)
	revised, errRevised := d.Artifacts.Revised(b.Slug, "")
	// Cards that have not been submitted mostly have one and the same record.
	byID, byBody := make(map[string]*record, len(rows)), map[string]*record{}
	for _, r := range rows {
		if byBody[r.body] == nil {
			byBody[r.body] = &record{}
			err = cmp.Or(err, json.Unmarshal([]byte(r.body), byBody[r.body]))
		}
		byID[r.card] = byBody[r.body]
	}
	return func(c *kanban.Card) *State {
		if byID[c.ID] == nil {
			return nil
		}
		r := *byID[c.ID]
		r.board, r.card = b.Slug, c.ID
		return d.stateOf(&r, *c, revised)
	}, cmp.Or(err, errRevised)
}

// Warnings returns a function that says what is wrong with a card's protection, in the form of Hermes' own diagnostics.
// It reads each profile's settings once.
func (d *Desk) Warnings() func(*kanban.Card, *State) []kanban.Diagnostic {
	guarded := map[string]bool{"": true}
	return func(c *kanban.Card, s *State) []kanban.Diagnostic {
		warn := func(kind, severity, title, detail string) []kanban.Diagnostic {
			return []kanban.Diagnostic{{
				Kind: kind, Severity: severity, Title: title, Detail: detail, Actions: []json.RawMessage{}, Count: 1,
				LastSeen: *cmp.Or(c.Completed, &c.Created), Data: map[string]any{},
			}}
		}
		switch {
		case s == nil:
			return nil
		case kanban.Text(s.Reason) == completedOutside:
			return warn("not_approved", "error", "Not approved",
				"No approval in tieout's history covers this card as it is: it was completed from outside, or it, an attachment or an artifact was changed afterwards. Move it to Review to decide on it.")
		case s.Approval != nil && s.Approval.changedSince != nil:
			changed := s.Approval.changedSince
			return warn("changed_since_approval", "warning", say.List(changed)+say.Agree(len(changed), " has", " have")+" changed since approval",
				"The approval is of what was submitted, and not of what is there now.")
		case s.Submission != nil || c.Status == kanban.Archived:
			return nil
		}
		if _, known := guarded[c.Holder]; !known {
			guarded[c.Holder] = !d.hermes.Has(c.Holder) || d.hermes.LoadsPlugin(c.Holder)
		}
		if guarded[c.Holder] {
			return nil
		}
		return warn("approval_unguarded", "warning", c.Holder+" can finish this card without approval",
			"That profile does not load tieout's plugin. On the gateway's machine, run: tieout setup hermes --profile "+c.Holder)
	}
}
