package task

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/kanban"
)

// card is a card while the lock is held. Its record is nil if it is not protected.
type card struct {
	kanban.Card
	*record
	on      *kanban.Board
	revised revisions
}

func (d *Desk) load(b *kanban.Board, id string) (c *card, err error) {
	c = &card{on: b}
	if c.Card, err = b.Card(id); err != nil {
		return nil, err
	}
	if c.revised, err = d.Artifacts.Revised(b.Slug, id); err != nil {
		return nil, err
	}
	c.record, err = d.recordOrInherited(b, c.Card)
	return c, err
}

func (c *card) reread() (err error) {
	c.Card, err = c.on.Card(c.ID)
	return err
}

// recordOrInherited gives human review to an unfinished card that was made from a protected one, however it was made.
func (d *Desk) recordOrInherited(b *kanban.Board, c kanban.Card) (*record, error) {
	r, err := d.record(b.Slug, c.ID)
	if r != nil || err != nil || c.Completed != nil {
		return r, err
	}
	sources, err := b.Sources(c.ID)
	if err != nil {
		return nil, err
	}
	if inherits, err := d.anyProtected(b, sources); !inherits || err != nil {
		return nil, err
	}
	r = &record{board: b.Slug, card: c.ID, Policy: humanPolicy, Revision: 1}
	return r, d.save(r)
}

func (d *Desk) anyProtected(b *kanban.Board, ids []string) (bool, error) {
	for _, id := range ids {
		if r, err := d.record(b.Slug, id); r != nil || err != nil {
			return r != nil, err
		}
	}
	return false, nil
}

// with runs a change on a card under the lock.
func (d *Desk) with(b *kanban.Board, id string, change func(*card) error) error {
	unlock, err := d.lock()
	if err != nil {
		return err
	}
	defer unlock()
	c, err := d.load(b, id)
	if err != nil {
		return err
	}
	return change(c)
}

// changing is with for a change that may void a submission.
func (d *Desk) changing(ctx context.Context, b *kanban.Board, id string, change func(*card) error) error {
	return d.with(b, id, func(c *card) error {
		err := change(c)
		if c.record == nil || !c.waits() {
			return err
		}
		delete(d.checked, c.Submitted.ID)
		return errors.Join(err, d.ReadLedger(ctx), c.reread(), d.settle(ctx, c))
	})
}

// Change runs a change that every card allows, and withdraws the card's submission if that no longer holds.
func (d *Desk) Change(ctx context.Context, b *kanban.Board, id string, change func(kanban.Card) error) error {
	return d.changing(ctx, b, id, func(c *card) error { return change(c.Card) })
}

// Amend is Change for what an approval covers, which is refused once there is one.
func (d *Desk) Amend(ctx context.Context, b *kanban.Board, id string, change func(kanban.Card) error) error {
	return d.changing(ctx, b, id, func(c *card) error {
		if err := d.checkAmendable(c); err != nil {
			return err
		}
		return change(c.Card)
	})
}

func (d *Desk) checkAmendable(c *card) error {
	if c.record != nil && d.approvalOf(c.record, c.Card, c.revised) != nil {
		return kanban.Refuse("this card is approved; reopen it before changing it")
	}
	return nil
}

func (d *Desk) checkPolicy(p Policy, assignee string) error {
	switch reviewer := kanban.Text(p.Reviewer); {
	case p.Mode == ByHuman:
	case !d.hermes.Has(reviewer):
		return kanban.Refuse("there is no profile %q to review it", reviewer)
	case strings.EqualFold(reviewer, assignee):
		return kanban.Refuse("%s cannot review its own work", reviewer)
	}
	return nil
}

// Create makes a card, given the arguments of Hermes' create_task. With no policy, and no protected parent, it is not protected.
func (d *Desk) Create(ctx context.Context, b *kanban.Board, args hermes.Args, policy *Policy) (string, error) {
	parents, _ := args["parents"].([]string)
	inherits, err := d.anyProtected(b, parents)
	switch {
	case err != nil:
		return "", err
	case inherits && policy != nil && policy.Mode != ByHuman:
		return "", kanban.Recode(kanban.Refuse("a card that follows a protected one is reviewed by a person"), "invalid_task")
	case inherits:
		policy = &humanPolicy
	case policy == nil:
		return b.Create(ctx, args)
	}
	assignee, _ := args["assignee"].(string)
	if err := d.checkPolicy(*policy, assignee); err != nil {
		return "", kanban.Recode(err, "invalid_task")
	}
	// A worker that starts at once waits for this lock, and so finds the policy.
	unlock, err := d.lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	key, _ := args["idempotency_key"].(string)
	if id, err := b.WithKey(key); id != "" || err != nil {
		return id, err
	}
	id, err := b.Create(ctx, args)
	if err != nil {
		return "", err
	}
	if err := d.save(&record{board: b.Slug, card: id, Policy: *policy, Revision: 1}); err != nil {
		return "", errors.Join(err, b.Delete(ctx, kanban.Card{Brief: kanban.Brief{ID: id}}))
	}
	return id, nil
}

// Inherit protects those of some new cards that were made from a protected one.
func (d *Desk) Inherit(b *kanban.Board, ids []string) (err error) {
	for _, id := range ids {
		err = errors.Join(err, d.with(b, id, func(*card) error { return nil }))
	}
	return err
}

// Delete removes a card, and takes it out of the inbox.
func (d *Desk) Delete(ctx context.Context, b *kanban.Board, id string) error {
	return d.with(b, id, func(c *card) error {
		if err := b.Delete(ctx, c.Card); err != nil || c.record == nil {
			return err
		}
		return d.forget(ctx, c.record, "the card was deleted")
	})
}

func (d *Desk) forget(ctx context.Context, r *record, why string) error {
	if r.waits() {
		if err := d.agent("").WithdrawCard(ctx, r.Submitted.ID, why); err != nil {
			return err
		}
	}
	_, err := d.db.Exec("DELETE FROM cards WHERE board = ? AND id = ?", r.board, r.card)
	return err
}

// Update is some changes to a card. What is nil, or as it is already, stays.
type Update struct {
	Assignee *string
	// Reclaim ends the card's worker, if it has one, so that it can be assigned.
	Reclaim bool
	Status  *string
	// Columns are the text columns to set; a nil value clears one.
	Columns  map[string]*string
	Priority *int64
	Policy   *Policy
	// Revision is that of the policy which Policy replaces.
	Revision int
}

// Update changes a card. All that can be refused beforehand is, so that a refusal changes nothing.
func (d *Desk) Update(ctx context.Context, b *kanban.Board, id string, u Update) error {
	return d.changing(ctx, b, id, func(c *card) error {
		columns := u.dropUnchanged(c)
		if err := d.checkUpdate(c, u, len(columns) > 0); err != nil {
			return err
		}
		var err error
		step := func(applies bool, do func() error) {
			if applies && err == nil {
				err = errors.Join(do(), c.reread())
			}
		}
		step(u.Assignee != nil, func() error { return b.Assign(ctx, c.Card, *u.Assignee, u.Reclaim) })
		step(u.Status != nil, func() error { return d.setStatus(ctx, c, *u.Status) })
		step(u.Priority != nil, func() error { return b.Edit(ctx, c.Card, hermes.Args{"priority": *u.Priority}) })
		step(len(columns) > 0, func() error { return b.Edit(ctx, c.Card, columns) })
		step(u.Policy != nil, func() error {
			c.Policy, c.Revision = *u.Policy, c.Revision+1
			return d.save(c.record)
		})
		return err
	})
}

// dropUnchanged matters because the app's form sends every field, and an edit voids a submission.
func (u *Update) dropUnchanged(c *card) (columns hermes.Args) {
	if u.Assignee != nil && !u.Reclaim && strings.EqualFold(*u.Assignee, kanban.Text(c.Assignee)) {
		u.Assignee = nil
	}
	if u.Priority != nil && *u.Priority == c.Priority {
		u.Priority = nil
	}
	if p := u.Policy; p != nil && c.record != nil && u.Revision == c.Revision && p.Mode == c.Policy.Mode && kanban.Text(p.Reviewer) == kanban.Text(c.Policy.Reviewer) {
		u.Policy = nil
	}
	now := map[string]*string{"title": &c.Title, "body": c.Body, "model_override": c.Model, "provider_override": c.Provider, "reasoning_effort": c.Effort}
	columns = hermes.Args{}
	for name, value := range u.Columns {
		if kanban.Text(value) != kanban.Text(now[name]) {
			columns[name] = value
		}
	}
	return columns
}

func (d *Desk) checkUpdate(c *card, u Update, edits bool) error {
	switch {
	case kanban.Text(u.Status) == kanban.Running:
		return kanban.Refuse("only the dispatcher starts a card")
	case c.record == nil && u.Policy != nil:
		return kanban.Refuse("this card was made without a review policy")
	case c.record == nil:
		return nil
	case u.Policy != nil && u.Revision != c.Revision:
		return kanban.Refuse("the policy has changed meanwhile; its revision is %d", c.Revision)
	case u.Policy == nil && u.Assignee == nil:
	case c.Started != nil || c.Round > 0 || slices.Contains([]string{kanban.Review, kanban.Done, kanban.Archived}, c.Status):
		return kanban.Refuse("a protected card's assignee and policy can change only before its first run")
	default:
		if err := d.checkPolicy(*cmp.Or(u.Policy, &c.Policy), kanban.Text(cmp.Or(u.Assignee, c.Assignee))); err != nil {
			return err
		}
	}
	if edits {
		return d.checkAmendable(c)
	}
	return nil
}

func (d *Desk) setStatus(ctx context.Context, c *card, status string) error {
	switch {
	case c.record == nil || status == c.Status && status != kanban.Review:
		return c.on.SetStatus(ctx, c.Card, status)
	case status == kanban.Done:
		return kanban.Refuse("this card needs approval: move it to review, and approve it there")
	case status == kanban.Review && c.waits():
		return nil
	case status == kanban.Review:
		if err := d.checkAmendable(c); err != nil {
			return err
		}
		return d.submit(ctx, c, work{Handoff: kanban.Handoff{Result: cmp.Or(kanban.Text(c.Result), kanban.Text(c.Summary))}})
	case c.waits():
		if err := d.recall(ctx, c); err != nil {
			return err
		}
	}
	if err := c.on.SetStatus(ctx, c.Card, status); err != nil || status == kanban.Archived && !c.waits() || c.Submitted == nil && c.Seal == "" {
		return err
	}
	return d.withdraw(ctx, c, "the card was moved to "+status)
}
