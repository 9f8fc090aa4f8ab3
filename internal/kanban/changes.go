package kanban

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

const refusedCode = "invalid_transition"

// Refuse is the error for a change that a card's state does not allow.
func Refuse(format string, args ...any) error { return problem.New(refusedCode, format, args...) }

// Recode gives such a refusal another code, and returns any other error as it is.
func Recode(err error, code string) error {
	if problem.Code(err) == refusedCode {
		return problem.New(code, "%s", err.Error())
	}
	return err
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// bridge calls a function of the bridge's kanban.py.
func (b *Board) bridge(ctx context.Context, function string, args hermes.Args, result any) error {
	args["board"] = b.Slug
	err := b.all.hermes.Call(ctx, b.all.hermes.Own, "kanban."+function, args, result)
	if refusal, ok := hermes.Raised(err, "refused"); ok {
		return Refuse("%s", refusal.Message)
	}
	return err
}

// call calls a function of Hermes' kanban_db.
func (b *Board) call(ctx context.Context, function string, args hermes.Args, result any) error {
	return b.bridge(ctx, "call", hermes.Args{"function": function, "args": args}, result)
}

// transition calls a function that says whether it could change the card, and ends the card's worker if it has lost it.
func (b *Board) transition(ctx context.Context, c Card, verb string, args hermes.Args) error {
	var done bool
	args["task_id"] = c.ID
	err := b.bridge(ctx, "call", hermes.Args{"function": verb + "_task", "args": args, "end_worker": verb != "reclaim" && verb != "reassign"}, &done)
	if err == nil && !done {
		return Refuse("cannot %s a card that is in %s", verb, c.Status)
	}
	return err
}

// Create makes a card, given the arguments of Hermes' create_task, and returns its id.
func (b *Board) Create(ctx context.Context, args hermes.Args) (id string, err error) {
	err = b.bridge(ctx, "create", hermes.Args{"args": args}, &id)
	return id, Recode(err, "invalid_task")
}

// Delete removes a card, whatever its status.
func (b *Board) Delete(ctx context.Context, c Card) error {
	if err := b.transition(ctx, c, "delete", hermes.Args{}); problem.Code(err) == refusedCode {
		return problem.New("task_not_found", "%s", c.ID)
	} else if err != nil {
		return err
	}
	return b.noteDeletion(c)
}

// Comment adds a comment.
func (b *Board) Comment(ctx context.Context, card, author, body string) (Comment, error) {
	var id int64
	if err := b.call(ctx, "add_comment", hermes.Args{"task_id": card, "author": author, "body": body}, &id); err != nil {
		return Comment{}, err
	}
	found, err := b.comments("id = ?", id)
	return append(found, Comment{})[0], err
}

// Link makes a child wait for a parent.
func (b *Board) Link(ctx context.Context, l Link) error {
	err := b.call(ctx, "link_tasks", hermes.Args{"parent_id": l.Parent, "child_id": l.Child}, nil)
	if err != nil && strings.Contains(err.Error(), "cycle") {
		return Recode(err, "link_cycle")
	}
	return Recode(err, "invalid_link")
}

// Unlink removes a link, and reports whether there was one.
func (b *Board) Unlink(ctx context.Context, l Link) (removed bool, err error) {
	err = b.call(ctx, "unlink_tasks", hermes.Args{"parent_id": l.Parent, "child_id": l.Child}, &removed)
	return removed, err
}

// Assign gives a card to a profile, or for "" to none. One that is running is refused, unless it is to be reclaimed.
func (b *Board) Assign(ctx context.Context, c Card, profile string, reclaim bool) error {
	return b.transition(ctx, c, "reassign", hermes.Args{"profile": orNil(profile), "reclaim_first": reclaim})
}

// Reclaim ends a card's worker, and makes it ready again.
func (b *Board) Reclaim(ctx context.Context, c Card, reason string) error {
	return b.transition(ctx, c, "reclaim", hermes.Args{"reason": reason})
}

// Unblock releases a card that is blocked or scheduled.
func (b *Board) Unblock(ctx context.Context, c Card) error {
	return b.transition(ctx, c, "unblock", hermes.Args{})
}

// Edit sets some of a card's columns, and leaves the event that Hermes' dashboard would.
func (b *Board) Edit(ctx context.Context, c Card, columns hermes.Args) error {
	m := Move{Columns: columns, Event: "edited", Payload: hermes.Args{"fields": slices.Sorted(maps.Keys(columns))}}
	if _, isPriority := columns["priority"]; isPriority && len(columns) == 1 {
		m.Event, m.Payload = "reprioritized", columns
	}
	return b.Move(ctx, c, m)
}

// Move is a change for which Hermes has no function.
type Move struct {
	// Status, if set, ends the card's run, and is refused if the card has moved since it was read.
	Status  string
	Columns hermes.Args
	// Event is the kind of event to leave, if any.
	Event   string
	Payload hermes.Args
	// Outcome, Summary and Metadata close the run.
	Outcome, Summary string
	Metadata         json.RawMessage
	// ByWorker spares the card's worker, which is the caller.
	ByWorker bool
}

// Move changes a card in one transaction.
func (b *Board) Move(ctx context.Context, c Card, m Move) error {
	columns, payload := hermes.Args{}, hermes.Args{}
	args := hermes.Args{"card": c.ID, "was": nil, "run_id": nil, "run": nil, "columns": columns, "event": m.Event, "payload": payload, "end_worker": false}
	if m.Status != "" {
		maps.Copy(columns, hermes.Args{"status": m.Status, "claim_lock": nil, "claim_expires": nil, "worker_pid": nil, "completed_at": nil})
		run := hermes.Args{"outcome": "reclaimed", "error": "moved to " + m.Status}
		if m.Outcome != "" {
			run = hermes.Args{"outcome": m.Outcome, "summary": orNil(m.Summary), "metadata": m.Metadata}
		}
		payload["status"], args["was"], args["run_id"], args["run"], args["end_worker"] = m.Status, []string{c.Status}, c.Run, run, !m.ByWorker
	}
	maps.Copy(columns, m.Columns)
	maps.Copy(payload, m.Payload)
	return b.bridge(ctx, "write", args, nil)
}

// ToReview is the move that has a card wait for a reviewer or, with "", for a person. It has no assignee then, or
// Hermes would start that profile to review it.
func ToReview(implementer, reviewer string) Move {
	return Move{
		Status: Review, Columns: hermes.Args{"assignee": orNil(reviewer), "consecutive_failures": 0, "last_failure_error": nil},
		Event: "review_requested", Payload: hermes.Args{"implementer": orNil(implementer), "reviewer": orNil(reviewer)}, Outcome: "review_requested",
	}
}

// Handoff is what a card is completed with.
type Handoff struct {
	Result   string          `json:"result"`
	Summary  string          `json:"summary"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

// Complete finishes a card, as the work of a profile.
func (b *Board) Complete(ctx context.Context, c Card, profile string, h Handoff) error {
	if c.Status == Review || profile != c.Holder {
		// Hermes 0.19 completes nothing from review. The claim keeps the dispatcher away for the moment between.
		const hold = time.Hour
		claim := hermes.Args{"assignee": orNil(profile), "claim_lock": "tieout", "claim_expires": time.Now().Add(hold).Unix()}
		if err := b.Move(ctx, c, Move{Status: Running, Columns: claim}); err != nil {
			return err
		}
	}
	return b.transition(ctx, c, "complete", hermes.Args{"result": orNil(h.Result), "summary": orNil(h.Summary), "metadata": h.Metadata})
}

// SetStatus moves a card to a column, as a person does by dragging it.
func (b *Board) SetStatus(ctx context.Context, c Card, status string) error {
	switch {
	case status == Running:
		return Refuse("only the dispatcher starts a card")
	case status == c.Status:
		return nil
	case status == Done:
		return b.Complete(ctx, c, Text(c.Assignee), Handoff{Result: Text(c.Result)})
	case status == Archived:
		return b.transition(ctx, c, "archive", hermes.Args{})
	case c.Status == Review:
		return b.reopen(ctx, c, status, map[string]string{Blocked: Blocked, Scheduled: Scheduled}[status])
	case status == Blocked:
		if c.Status != Running && c.Status != Ready {
			return Refuse("cannot block a card that is in %s", c.Status)
		}
		// Hermes' own function takes a second block for a worker's loop, and sends the card to triage.
		return b.Move(ctx, c, Move{Status: Blocked, Event: Blocked, Outcome: Blocked})
	case status == Scheduled:
		return b.transition(ctx, c, "schedule", hermes.Args{})
	case status == Review:
		return b.Move(ctx, c, ToReview(Text(c.Assignee), ""))
	case c.Status == Blocked || c.Status == Scheduled:
		if status == Ready {
			return b.Unblock(ctx, c)
		}
		return b.Move(ctx, c, Move{Status: status, Event: "unblocked", Columns: hermes.Args{"consecutive_failures": 0, "last_failure_error": nil}})
	}
	return b.reopen(ctx, c, status, "status")
}

// reopen moves a card back, to the profile that did it. Children that were ready because it was finished wait again.
func (b *Board) reopen(ctx context.Context, c Card, status, event string) error {
	if event == "" {
		event = "review_reopened"
	}
	if status == Ready {
		waitsFor, err := store.Column[string](b.db, "SELECT id FROM task_links JOIN tasks ON id = parent_id WHERE child_id = ? AND status NOT IN ('done', 'archived')", c.ID)
		if err != nil {
			return err
		} else if len(waitsFor) > 0 {
			return Refuse("it waits for %s", strings.Join(waitsFor, ", "))
		}
	}
	if err := b.Move(ctx, c, Move{Status: status, Event: event, Columns: hermes.Args{"assignee": c.Assignee}}); err != nil {
		return err
	}
	return b.HoldChildren(ctx, c)
}

// HoldChildren makes the ready children of a card, which was finished as it was read and no longer is, wait again.
func (b *Board) HoldChildren(ctx context.Context, c Card) error {
	if c.Status != Done && c.Status != Archived {
		return nil
	}
	children, err := b.cards(b.db, "status = 'ready' AND id IN (SELECT child_id FROM task_links WHERE parent_id = ?)", c.ID)
	for _, child := range children {
		// One that has just started is left to run.
		if err := b.Move(ctx, child, Move{Status: Todo, Event: "status", Payload: hermes.Args{"reason": "parent_reopened", "parent": c.ID}}); err != nil && problem.Code(err) != refusedCode {
			return err
		}
	}
	return err
}

// Redact hides secrets in texts, as Hermes does before it stores what a worker hands over.
func (b *Board) Redact(ctx context.Context, texts ...string) (redacted []string, err error) {
	err = b.all.hermes.Call(ctx, b.all.hermes.Own, "kanban.redact", hermes.Args{"texts": texts}, &redacted)
	return redacted, err
}
