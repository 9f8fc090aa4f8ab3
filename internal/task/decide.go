package task

import (
	"context"
	"errors"
	"fmt"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

// Channel is the channel of a decision that a person made in the app. The decider's name is their id there.
const Channel = "deskrpg"

// Consent is a person's approval of one submission.
type Consent struct {
	Submission, Request string
	User, Name          string
}

// Approve relays a person's approval, and completes the card. The same request again succeeds, and changes nothing.
func (d *Desk) Approve(ctx context.Context, b *kanban.Board, id string, given Consent) error {
	return d.with(b, id, func(c *card) error {
		if c.record == nil {
			return kanban.Refuse("this card has no review policy")
		}
		if err := d.catchUp(ctx, c); err != nil {
			return err
		}
		switch s := d.stateOf(c.record, c.Card, c.revised); {
		case s.Approval != nil && s.Approval.Submission == given.Submission && s.Approval.Request == given.Request && s.Approval.Actor == Channel+":"+given.User:
			return nil
		case s.Approval != nil:
			return kanban.Refuse("this card is approved already")
		case s.Submission == nil:
			return kanban.Refuse("stale submission: this card has none that waits for approval")
		case s.Submission.ID != given.Submission:
			return kanban.Refuse("stale submission: the one that waits is %s", s.Submission.ID)
		case s.State == "reviewing":
			return kanban.Refuse("%s is reviewing this card", c.Submitted.Reviewer)
		}
		c.Submitted.Request, c.Submitted.Name = given.Request, given.Name
		if err := d.save(c.record); err != nil {
			return err
		}
		if err := d.decide(ctx, c, ops.Approve, Channel, given.User); problem.Code(err) == "not_delegated" {
			return kanban.Refuse("the owner has not let DeskRPG approve cards. They can approve this one with `tieout inbox`, or allow it with: tieout owner delegate %s card", Channel)
		} else if code := problem.Code(err); code == "outdated" || code == "not_waiting" {
			return kanban.Refuse("stale submission: %v", err)
		} else if err != nil {
			return err
		}
		return d.settle(ctx, c)
	})
}

// catchUp looks at a card afresh, and carries out whatever has been decided elsewhere.
func (d *Desk) catchUp(ctx context.Context, c *card) error {
	if err := d.ReadLedger(ctx); err != nil || !c.waits() {
		return err
	}
	delete(d.checked, c.Submitted.ID)
	return errors.Join(d.settle(ctx, c), c.reread())
}

func (d *Desk) decide(ctx context.Context, c *card, verdict ops.Op[ops.Decision, ops.Proposal], channel, name string) error {
	session := d.session(ops.Owner, approval.Decider{Name: name, Channel: channel, Assurance: approval.Relayed})
	if _, err := verdict.Call(ctx, session, ops.Decision{ID: c.Submitted.ID, Digest: c.Submitted.Hash}); err != nil {
		return err
	}
	return d.ReadLedger(ctx)
}

// RequestChanges sends a card that is in review back to the profile that did it, and says in the app's words what happened.
func (d *Desk) RequestChanges(ctx context.Context, b *kanban.Board, id, user string) (outcome string, err error) {
	err = d.with(b, id, func(c *card) error {
		if c.record != nil {
			if err := d.catchUp(ctx, c); err != nil {
				return err
			}
		}
		waits := c.record != nil && c.waits()
		switch outcome = "reopened"; {
		case c.Status == kanban.Running && !waits:
			return problem.New("implementer_running", "the card is still being worked on; the comment was kept")
		case c.Status != kanban.Review && !waits:
			return kanban.Refuse("the card is not in review; the comment was kept")
		case !waits:
			return b.SetStatus(ctx, c.Card, kanban.Ready)
		case c.Status == kanban.Running:
			outcome = "changes_requested"
		}
		return d.turnDown(ctx, c, Channel, user)
	})
	return outcome, err
}

// turnDown records a rejection where the owner lets this channel do that. Sending work back needs no such leave.
func (d *Desk) turnDown(ctx context.Context, c *card, channel, name string) error {
	if err := d.decide(ctx, c, ops.Reject, channel, name); err != nil && problem.Code(err) != "not_delegated" {
		return err
	}
	return d.sendBack(ctx, c)
}

func (d *Desk) sendBack(ctx context.Context, c *card) error {
	move := kanban.Move{Status: kanban.Ready, Event: "changes_requested", Columns: hermes.Args{"assignee": nil, "consecutive_failures": 0, "last_failure_error": nil}}
	if c.Submitted.Implementer != "" {
		move.Columns["assignee"] = c.Submitted.Implementer
	}
	if err := c.on.Move(ctx, c.Card, move); err != nil {
		return err
	}
	return d.withdraw(ctx, c, "changes were requested")
}

// withdraw leaves a card with no submission and no approval.
func (d *Desk) withdraw(ctx context.Context, c *card, why string) error {
	if c.Submitted == nil && c.Seal == "" {
		return nil
	}
	if c.waits() {
		if err := d.agent("").WithdrawCard(ctx, c.Submitted.ID, why); err != nil {
			return err
		}
		delete(d.checked, c.Submitted.ID)
	}
	c.Submitted, c.Seal, c.Imported, c.Reason = nil, "", nil, "new_submission_required"
	return d.save(c.record)
}

// recall takes a card from its reviewer, so that it waits for a person.
func (d *Desk) recall(ctx context.Context, c *card) error {
	s := c.Submitted
	if s.Reviewer != "" && c.Holder == s.Reviewer && c.AwaitsReview(s.Reviewer) {
		move := kanban.ToReview(s.Implementer, "")
		move.Outcome = ""
		if err := errors.Join(c.on.Move(ctx, c.Card, move), c.reread()); err != nil {
			return err
		}
	}
	s.Reviewer, s.Verdict = "", nil
	return d.save(c.record)
}

// handToPerson ends a card's automatic review, and says why on the card.
func (d *Desk) handToPerson(ctx context.Context, c *card, reason, words string) error {
	c.Reason = reason
	if err := d.recall(ctx, c); err != nil {
		return err
	}
	_, err := c.on.Comment(ctx, c.ID, author, words+" A person must decide.")
	return err
}

// Settle moves every waiting card on which something has been decided, or whose submission no longer holds.
func (d *Desk) Settle(ctx context.Context) error {
	unlock, err := d.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if err := d.ReadLedger(ctx); err != nil {
		return err
	}
	waiting, err := d.records("waits")
	for _, r := range waiting {
		if failure := d.settleRecord(ctx, r); failure != nil {
			err = errors.Join(err, fmt.Errorf("card %s: %w", r.card, failure))
		}
	}
	return err
}

func (d *Desk) settleRecord(ctx context.Context, r *record) (err error) {
	c := &card{record: r}
	if c.on, err = d.Boards.Open(ctx, r.board); err == nil {
		c.Card, err = c.on.Card(r.card)
	}
	if code := problem.Code(err); code == "board_not_found" || code == "task_not_found" {
		// The policy stays, since Hermes can bring back a board that was archived.
		return d.withdraw(ctx, c, "the card has gone")
	} else if err != nil {
		return err
	}
	return d.settle(ctx, c)
}

// settle moves one waiting card. The caller has read the ledger and the card since taking the lock.
func (d *Desk) settle(ctx context.Context, c *card) error {
	s, e := c.Submitted, d.entry(c.record)
	approved := e.Decision.Verdict == approval.Approve
	if approved && s.Completing {
		return d.complete(ctx, c, e)
	}
	why, err := d.outdated(c, e)
	switch {
	case err != nil:
		return err
	case why != "":
		return d.void(ctx, c, why)
	case approved:
		s.Completing = true
		if err := d.save(c.record); err != nil {
			return err
		}
		return d.complete(ctx, c, e)
	case e.State == approval.Rejected:
		if _, err := c.on.Comment(ctx, c.ID, author, "Submission "+s.ID+" was turned down in tieout's inbox."); err != nil {
			return err
		}
		return d.sendBack(ctx, c)
	case s.Verdict != nil:
		return d.relayVerdict(ctx, c)
	case c.Status == kanban.Blocked:
		return d.handToPerson(ctx, c, "reviewer_unavailable", s.Reviewer+" could not finish its review.")
	}
	return nil
}

// outdated reads a card's files only if the card has had an event since they were last read, or is about to be completed.
func (d *Desk) outdated(c *card, e ops.CardEntry) (string, error) {
	switch decided := e.Decision.Verdict != "" || c.Submitted.Verdict != nil; {
	case e.ID == "" || e.State != approval.Waiting && e.State != approval.Rejected && !decided:
		return "tieout's history does not bear it out", nil
	case decided:
		return e.Submission.Outdated()
	}
	last, err := c.on.LastEventOf(c.ID)
	if err != nil || d.checked[e.ID] == last && c.AwaitsReview(c.Submitted.Reviewer) {
		return "", err
	}
	why, err := e.Submission.Outdated()
	if err == nil {
		d.checked[e.ID] = last
	}
	return why, err
}

func (d *Desk) void(ctx context.Context, c *card, why string) error {
	words := "Submission " + c.Submitted.ID + " no longer holds: " + why + "."
	if err := d.recall(ctx, c); err != nil {
		return err
	}
	if err := d.withdraw(ctx, c, why); err != nil {
		return err
	}
	if c.Status == kanban.Review {
		words += " Request changes to have it redone. To submit it as it now is, move it to Blocked and back to Review."
	}
	_, err := c.on.Comment(ctx, c.ID, author, words)
	return err
}

func (d *Desk) complete(ctx context.Context, c *card, e ops.CardEntry) error {
	if c.Completed == nil {
		if err := errors.Join(c.on.Complete(ctx, c.Card, e.Submission.Implementer, e.Submission.Handoff), c.reread()); err != nil {
			return err
		}
	}
	delete(d.checked, e.ID)
	c.Seal, c.Reason, c.Submitted.Completing = seal(c.Card), "", false
	return d.save(c.record)
}

// relayVerdict makes a decision of what a reviewing profile has said.
func (d *Desk) relayVerdict(ctx context.Context, c *card) error {
	reviewer := c.Submitted.Reviewer
	if !c.Submitted.Verdict.Approve {
		if c.Failures++; c.Failures >= mostFailures {
			return d.handToPerson(ctx, c, "review_round_limit", fmt.Sprintf("%s has turned this card down %d times.", reviewer, c.Failures))
		}
		return d.turnDown(ctx, c, ops.ReviewerChannel, reviewer)
	}
	if err := d.decide(ctx, c, ops.Approve, ops.ReviewerChannel, reviewer); problem.Code(err) == "not_delegated" {
		return d.handToPerson(ctx, c, "human_review_required",
			fmt.Sprintf("%s approves, but the owner has not let it decide (tieout owner delegate %s card --user %s).", reviewer, ops.ReviewerChannel, reviewer))
	} else if err != nil {
		return err
	}
	return d.settle(ctx, c)
}
