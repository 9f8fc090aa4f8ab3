package work

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/task"
)

// whole is a card with all its fields.
type whole struct {
	shown
	*kanban.Detail
	Diagnostics []kanban.Diagnostic `json:"diagnostics"`
}

// answer returns a card as it now is, under "task".
func (w *routes) answer(r *request, id string) (wire.Object, error) {
	c, err := r.board.Card(id)
	if err != nil {
		return nil, err
	}
	review, err := w.State(r.board, c)
	theirs, _ := r.board.Diagnose(r.Context(), id) // the card is worth having without them
	diagnostics := append(append([]kanban.Diagnostic{}, w.Warnings()(&c, review)...), theirs[id]...)
	return wire.Object{"task": whole{shown{&c.Brief, warningsOf(diagnostics), review}, &c.Detail, diagnostics}}, err
}

func (w *routes) readCard(r *request) (any, error) {
	b, id := r.board, r.card.ID
	all, err := w.answer(r, id)
	if err != nil {
		return nil, err
	}
	var failures [6]error
	links := wire.Object{}
	all["comments"], failures[0] = b.Comments(id)
	all["events"], failures[1] = b.History(id)
	all["attachments"], failures[2] = b.Attachments(id)
	all["runs"], failures[3] = b.Runs(id)
	links["parents"], failures[4] = b.Parents(id)
	links["children"], failures[5] = b.Children(id)
	all["links"] = links
	return all, errors.Join(failures[:]...)
}

var (
	// overrides are the columns that choose a card's model. Hermes 0.19 has only the first.
	overrides = []string{"model_override", "provider_override", "reasoning_effort"}
	editable  = append([]string{"title", "body", "priority", "assignee", "review_policy"}, overrides...)
	fixed     = strings.Fields("tenant workspace_kind workspace_path parents triage max_runtime_seconds skills goal_mode goal_max_turns project_id initial_status")
)

// priority may come as a number or, from the app, as the text of one.
func priority(f *wire.Fields) *int64 {
	if !f.Given("priority") || string(f.Raw("priority")) == `""` {
		return nil
	}
	n, err := strconv.ParseInt(strings.TrimSpace(strings.Trim(string(f.Raw("priority")), `"`)), 10, 32)
	if err != nil {
		f.Invalid("priority")
	}
	return &n
}

// assignee need not be a profile, since Hermes allows other workers, but Hermes looks for a folder of that name.
func assignee(f *wire.Fields) *string {
	name := wire.Optional[string](f, "assignee")
	if name == nil {
		return nil
	}
	if strings.ContainsAny(*name, "/\\\x00") || strings.HasPrefix(strings.TrimSpace(*name), ".") {
		f.Invalid("assignee")
	}
	return new(strings.TrimSpace(*name))
}

// override reads one of the overrides, and gives nil for none.
func override(r *request, f *wire.Fields, key string) *string {
	value := wire.OrNull(strings.TrimSpace(wire.Or(f, key, "")))
	if value != nil && !r.board.Keeps(key) {
		f.Fail(wire.BadRequest("unsupported_field", key))
	}
	return value
}

func policy(f *wire.Fields) *task.Policy {
	if !f.Given("review_policy") {
		return nil
	}
	given := f.Object("review_policy")
	given.Only("version", "mode", "reviewer_profile")
	reviewer := strings.ToLower(strings.TrimSpace(wire.Or(given, "reviewer_profile", "")))
	p := &task.Policy{Version: wire.Or(given, "version", 1), Mode: wire.Or(given, "mode", task.ByHuman), Reviewer: wire.OrNull(reviewer)}
	if p.Version != 1 || p.Mode != task.ByHuman && p.Mode != task.ByAgent || (p.Mode == task.ByAgent) != (reviewer != "") {
		f.Invalid("review_policy")
	}
	return p
}

func (w *routes) createCard(r *request) (any, error) {
	f := r.Fields()
	f.Only(slices.Concat(editable, fixed, []string{"idempotency_key"})...)
	args := hermes.Args{
		"title": f.Text("title"), "body": wire.Optional[string](f, "body"), "created_by": r.author(), "priority": *cmp.Or(priority(f), new(int64)),
		"parents": append([]string{}, f.Texts("parents")...), "skills": f.Texts("skills"), "triage": wire.Or(f, "triage", false), "goal_mode": wire.Or(f, "goal_mode", false),
	}
	for _, key := range []string{"tenant", "workspace_kind", "workspace_path", "idempotency_key", "project_id", "initial_status"} {
		if value := strings.TrimSpace(wire.Or(f, key, "")); value != "" {
			args[key] = value
		}
	}
	if name := kanban.Text(assignee(f)); name != "" {
		args["assignee"] = name
	}
	for _, key := range []string{"max_runtime_seconds", "goal_max_turns"} {
		n := wire.Optional[int32](f, key)
		if args[key] = n; n != nil && *n < 1 {
			f.Invalid(key)
		}
	}
	for _, key := range overrides {
		if value := override(r, f, key); value != nil {
			args[key] = *value
		}
	}
	review := policy(f)
	if err := f.Err(); err != nil {
		return nil, err
	}
	id, err := w.Create(r.Context(), r.board, args, review)
	if err != nil {
		return nil, err
	}
	answer, err := w.answer(r, id)
	if err != nil {
		return nil, err
	}
	if c := answer["task"].(whole); c.Status == kanban.Ready && c.Assignee != nil && !w.Boards.HasDispatcher(r.Context()) {
		answer["warning"] = "dispatcher_missing"
	}
	return wire.Created(answer), nil
}

func (w *routes) updateCard(r *request) (any, error) {
	f := r.Fields()
	// The app's form sends the workspace back with every edit.
	workspace := map[string]string{"workspace_kind": r.card.WorkspaceKind, "workspace_path": kanban.Text(r.card.Workspace)}
	for _, key := range fixed {
		if now, sentBack := workspace[key]; f.Has(key) && (!sentBack || wire.Or(f, key, "") != now) {
			f.Fail(wire.BadRequest("unsupported_field", key))
		}
	}
	f.Only(slices.Concat(editable, fixed, []string{"status", "expected_revision"})...)
	u := task.Update{Assignee: assignee(f), Status: wire.Optional[string](f, "status"), Priority: priority(f), Policy: policy(f), Columns: map[string]*string{}}
	if u.Policy != nil {
		u.Revision = wire.Required[int](f, "expected_revision")
	}
	if f.Given("title") {
		u.Columns["title"] = new(f.Text("title"))
	}
	if f.Has("body") {
		u.Columns["body"] = wire.Optional[string](f, "body")
	}
	for _, key := range overrides {
		if f.Has(key) {
			u.Columns[key] = override(r, f, key)
		}
	}
	review, err := w.State(r.board, r.card)
	if u.Status != nil && !slices.Contains(kanban.Statuses, *u.Status) {
		f.Invalid("status")
	} else if u.Status != nil && review != nil && len(f.Keys()) > 1 {
		f.Fail(wire.BadRequest("invalid_field", "a protected card's status is changed on its own"))
	}
	if err = cmp.Or(f.Err(), err); err == nil {
		err = w.Update(r.Context(), r.board, r.card.ID, u)
	}
	if err != nil {
		return nil, err
	}
	return w.answer(r, r.card.ID)
}

func (w *routes) deleteCard(r *request) (any, error) {
	return done(), w.Delete(r.Context(), r.board, r.card.ID)
}

func comment(r *request) (any, error) {
	f := r.Fields()
	body, author := f.Text("body"), cmp.Or(printable(wire.Or(f, "author", ""), longestAuthor), task.Channel)
	if err := f.Err(); err != nil {
		return nil, err
	}
	added, err := r.board.Comment(r.Context(), r.card.ID, author, body)
	return wire.Created(wire.Object{"comment": added}), err
}

func readLog(r *request) (any, error) {
	tail, err := queryNumber(r, "tail", "invalid_tail", 16<<10, 1)
	if err != nil {
		return nil, err
	}
	return r.board.Log(r.card, min(tail, 1<<20))
}
