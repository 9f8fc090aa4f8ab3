package task

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/problem"
)

// Swarm makes a team's cards, given the arguments of Hermes' create_swarm. A policy is for the workers' cards; with
// one, those of the verifier and the synthesizer need a person's approval. The root holds no work, and needs none.
func (d *Desk) Swarm(ctx context.Context, b *kanban.Board, workers []hermes.Args, args hermes.Args, policy *Policy) (s kanban.Swarm, err error) {
	for _, worker := range workers {
		profile, _ := worker["profile"].(string)
		if err := d.checkPolicy(*cmp.Or(policy, &humanPolicy), profile); err != nil {
			return s, kanban.Recode(err, "invalid_task")
		}
	}
	// A worker that starts at once waits for this lock, and so finds the policy.
	unlock, err := d.lock()
	if err != nil {
		return s, err
	}
	defer unlock()
	key, _ := args["idempotency_key"].(*string)
	earlier, errKey := b.WithKey(kanban.Text(key))
	taken, err := d.record(b.Slug, earlier)
	if err = errors.Join(errKey, err); err != nil {
		return s, err
	} else if taken != nil { // Hermes would make that card the root, and complete it
		return s, problem.New("invalid_task", "that idempotency_key belongs to %s, which needs approval", earlier)
	}
	s, made, err := b.Swarm(ctx, workers, args)
	for _, id := range slices.Concat(s.Workers, []string{s.Verifier, s.Synthesizer}) {
		if err == nil {
			err = d.enlist(ctx, b, id, slices.Contains(s.Workers, id), policy)
		}
	}
	if err != nil { // none may run unprotected, and a card goes before those that it waits for
		for _, id := range slices.Backward(made) {
			err = errors.Join(err, d.takeBack(ctx, b, id))
		}
	}
	return s, err
}

// takeBack removes a card of a swarm that could not be made whole.
func (d *Desk) takeBack(ctx context.Context, b *kanban.Board, id string) error {
	c, err := b.Card(id)
	if err == nil {
		err = b.Delete(ctx, c)
	}
	if err != nil {
		return err // a card that stays keeps its policy
	}
	return d.forget(ctx, &record{board: b.Slug, card: id}, "")
}

// enlist prepares one card of a swarm. After a repeated request, that may be protected already, finished or gone.
func (d *Desk) enlist(ctx context.Context, b *kanban.Board, id string, isWorker bool, policy *Policy) error {
	c, err := b.Card(id)
	if problem.Code(err) == "task_not_found" || c.Completed != nil {
		return nil
	} else if err != nil {
		return err
	}
	if !isWorker {
		// Hermes gives these two cards skills that it does not ship on PyPI.
		if err := b.DropMissingSkills(ctx, c); err != nil || policy == nil {
			return err
		}
		policy = &humanPolicy
	}
	if r, err := d.record(b.Slug, id); r != nil || err != nil || policy == nil {
		return err
	}
	return d.save(&record{board: b.Slug, card: id, Policy: *policy, Revision: 1})
}
