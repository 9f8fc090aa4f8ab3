package task

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

const (
	workerBrief = "tieout: this card needs approval. kanban_complete submits it and ends your run. Put the result in its summary, and list your files in its " +
		"artifacts. The figures in both are checked against what you read, and the approver sees any that have no source."
	reviewerBrief = "You are this card's reviewer, not its worker. Read it with kanban_show, open the files that were submitted, and read tieout's evidence " +
		"in the comments. Change nothing. If the work does what the card asks, call kanban_complete, with your reasons as the summary. " +
		"If not, call kanban_block with what must change as the reason; add kind needs_input if only a person can judge it."
	stop = " Your run is over: call no more tools, and end with a short reply."
)

// CompletingTools are those with which a worker says that it is done. They must not run unless tieout has had its say.
func CompletingTools() []string { return []string{"kanban_complete", "kanban_request_review"} }

// Unchecked returns why a call is blocked when tieout could not handle it, or "". The agent may be nil.
func (a *Agent) Unchecked(e ops.Event, why error) string {
	if a == nil || e.Moment != ops.BeforeTool || !slices.Contains(CompletingTools(), e.Tool.Name) {
		return ""
	}
	return "tieout could not submit this card for approval, so it was not completed: " + why.Error() + ". Put that right if you can, and call it again."
}

// Handle adds DeskRPG's part to the handling of an event: capture, and the gate before a protected card's completion.
// The agent may be nil.
func (a *Agent) Handle(ctx context.Context, e ops.Event, r *ops.Response) (err error) {
	switch isWorker := a != nil && a.card != ""; {
	case a == nil || r.Block != "":
		return nil
	case e.Moment == ops.BeforeTool && (isWorker && e.Tool.Kind.CanWrite() || e.Tool.Name == "kanban_complete"):
		if err = a.withDesk(func(d *Desk) (err error) {
			r.Block, err = a.gate(ctx, d, e)
			return err
		}); err != nil {
			r.Block = a.Unchecked(e, err)
		}
	case isWorker && e.Moment == ops.UserTurn && e.Platform != "subagent":
		err = a.withCard(ctx, func(d *Desk, c *card) error { return a.brief(ctx, d, c, e, r) })
	case isWorker && e.Moment == ops.AfterTool && e.Tool.Name == "kanban_create" && !e.Tool.Failed:
		err = a.withCard(ctx, func(d *Desk, c *card) error { return protectChild(d, c, e.Tool) })
	}
	return errors.Join(err, a.capture(e))
}

// withCard works on the worker's card, if that is protected.
func (a *Agent) withCard(ctx context.Context, use func(*Desk, *card) error) error {
	return a.withDesk(func(d *Desk) error { return a.onCard(ctx, d, use) })
}

func (a *Agent) onCard(ctx context.Context, d *Desk, use func(*Desk, *card) error) error {
	b, err := d.Boards.Open(ctx, cmp.Or(a.board, d.Boards.Current()))
	if err != nil {
		return err
	}
	return d.with(b, a.card, func(c *card) error {
		if c.record == nil {
			return nil
		}
		return use(d, c)
	})
}

func (a *Agent) reviews(c *card) bool {
	return c.waits() && c.Submitted.Reviewer == a.homes.Own && c.Holder == a.homes.Own
}

func (a *Agent) brief(ctx context.Context, d *Desk, c *card, e ops.Event, r *ops.Response) error {
	if !e.FirstTurn {
		return nil
	}
	if a.reviews(c) {
		r.Notes = append(r.Notes, "tieout: "+reviewerBrief)
		return nil
	}
	r.Notes = append(r.Notes, workerBrief)
	comments, err := c.on.Comments(c.ID)
	var said []string
	if isPerson(kanban.Text(c.CreatedBy)) {
		said = append(said, c.Title, kanban.Text(c.Body))
	}
	for _, comment := range comments {
		if isPerson(comment.Author) {
			said = append(said, comment.Body)
		}
	}
	return errors.Join(err, d.agent(a.homes.Own).FollowWorker(ctx, e.Conversation, strings.Join(said, "\n")))
}

// protectChild gives human review to a card that a protected card's worker has made, with or without a link.
func protectChild(d *Desk, c *card, call ops.ToolCall) error {
	var made struct {
		Board string `json:"board"`
		ID    string `json:"task_id"`
	}
	_, _ = json.Unmarshal(call.Input, &made), json.Unmarshal([]byte(call.Result), &made) // one gives the board, and the other the id
	board := strings.ToLower(cmp.Or(made.Board, c.board))
	if existing, err := d.record(board, made.ID); made.ID == "" || existing != nil || err != nil {
		return err
	}
	return d.save(&record{board: board, card: made.ID, Policy: humanPolicy, Revision: 1})
}

// ending is the arguments of the tools that end a run.
type ending struct {
	Card      string          `json:"task_id"`
	Summary   string          `json:"summary"`
	Result    string          `json:"result"`
	Metadata  json.RawMessage `json:"metadata"`
	Artifacts json.RawMessage `json:"artifacts"`
	Reason    string          `json:"reason"`
	Kind      string          `json:"kind"`
}

// gate returns what to tell the model in place of running a tool, or "" to let it run.
func (a *Agent) gate(ctx context.Context, d *Desk, e ops.Event) (block string, err error) {
	var call ending
	_ = json.Unmarshal(e.Tool.Input, &call) // an argument of the wrong type counts as missing
	tool, isEnding := e.Tool.Name, slices.Contains(append(CompletingTools(), "kanban_block", "kanban_request_changes"), e.Tool.Name)
	if isEnding && (a.card == "" || call.Card != "" && call.Card != a.card) {
		if found, err := d.records("id = ?", strings.TrimSpace(call.Card)); len(found) == 0 || err != nil {
			return "", err
		}
		return "This card needs approval, so only its own worker can submit it, and a person approves it in DeskRPG.", nil
	}
	err = a.onCard(ctx, d, func(d *Desk, c *card) (err error) {
		switch {
		case tool == "kanban_comment":
		case c.Status != kanban.Running || a.run != 0 && c.Run != a.run:
			block = "This card is in " + c.Status + ", and is no longer yours." + stop
		case e.Tool.Kind == ops.ShellTool && regexp.MustCompile(`\bhermes\b.*\skanban\s+(--board[ =]\S+\s+)?complete\b`).MatchString(e.Tool.Script):
			block = "This card needs approval. Call kanban_complete, which submits it."
		case isEnding && a.reviews(c):
			block, err = d.noteVerdict(ctx, c, tool, call)
		case slices.Contains(CompletingTools(), tool):
			block, err = d.handIn(ctx, c, e.Conversation, call)
		}
		return err
	})
	if problem.Code(err) == "task_not_found" {
		return "", nil // Hermes will say so
	}
	return block, err
}

func (d *Desk) handIn(ctx context.Context, c *card, conversation string, call ending) (string, error) {
	if strings.TrimSpace(call.Summary+call.Result) == "" {
		return "Give a summary: it is what the approver reads.", nil
	}
	texts, err := c.on.Redact(ctx, cmp.Or(call.Result, call.Summary), call.Summary, string(call.Metadata))
	if err != nil {
		return "", err
	}
	w := work{Handoff: kanban.Handoff{Result: texts[0], Summary: texts[1]}, named: namesIn(call.Artifacts), byWorker: true}
	var metadata map[string]json.RawMessage
	if json.Unmarshal([]byte(texts[2]), &metadata) == nil && len(metadata) > 0 {
		w.Metadata, w.named = []byte(texts[2]), append(w.named, namesIn(metadata["artifacts"])...)
	}
	c.Conversation = conversation
	if err := d.submit(ctx, c, w); err != nil {
		return "", err
	}
	return "Not a failure: the card was submitted as " + c.Submitted.ID + ", and is completed once " + cmp.Or(c.Submitted.Reviewer, "a person") + " approves it." + stop, nil
}

// namesIn reads a list of names, or a single one.
func namesIn(value json.RawMessage) []string {
	var names []string
	if json.Unmarshal(value, &names) != nil {
		names = make([]string, 1)
		_ = json.Unmarshal(value, &names[0]) // anything else names nothing
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.TrimSpace(name) == "" })
}

// noteVerdict ends a reviewer's run. The server makes a decision of its verdict.
func (d *Desk) noteVerdict(ctx context.Context, c *card, tool string, call ending) (string, error) {
	words := cmp.Or(call.Reason, call.Summary, call.Result)
	if tool == "kanban_request_review" || strings.TrimSpace(words) == "" {
		return reviewerBrief, nil
	}
	texts, err := c.on.Redact(ctx, words)
	if err != nil {
		return "", err
	}
	s, approves := c.Submitted, tool == "kanban_complete"
	reviewer, said := s.Reviewer, "Changes requested: "
	if s.Verdict = (&verdict{approves}); approves {
		said = "Approved: "
	} else if call.Kind == "needs_input" {
		s.Reviewer, s.Verdict, c.Reason, said = "", nil, "reviewer_needs_input", "A person must decide: "
	}
	move := kanban.ToReview(s.Implementer, "")
	move.Outcome, move.ByWorker = "reviewed", true
	if _, err = c.on.Comment(ctx, c.ID, reviewer, said+texts[0]); err == nil {
		err = c.on.Move(ctx, c.Card, move)
	}
	if err == nil {
		err = d.save(c.record)
	}
	return "Not a failure: your verdict has been recorded." + stop, err
}
