package work

import (
	"cmp"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/task"
)

// action does something to a card, and may say what came of it.
type action func(r *request, f *wire.Fields) (outcome any, err error)

func (w *routes) act(r *request) (any, error) {
	do := map[string]action{
		"reassign": w.reassign, "reclaim": w.reclaim, "terminate": w.reclaim, "unblock": w.unblock, "archive": w.archive,
		"approve": w.approve, "request-changes": w.requestChanges, "specify": w.specify, "decompose": w.decompose,
		"estimate": func(*request, *wire.Fields) (any, error) { return nil, notImplemented() },
	}[r.PathValue("action")]
	if do == nil {
		return nil, wire.NotFound("unknown_action", r.PathValue("action"))
	}
	f := r.Fields()
	if err := f.Err(); err != nil {
		return nil, err
	}
	outcome, err := do(r, f)
	if err != nil {
		return nil, err
	}
	answer, err := w.answer(r, r.card.ID)
	if err == nil && outcome != nil {
		answer["outcome"] = outcome
	}
	return answer, err
}

// profile reads the name of a profile that must exist.
func (w *routes) profile(f *wire.Fields, key string) string {
	name := strings.ToLower(f.Text(key))
	if !w.host.Hermes.Has(name) {
		f.Fail(wire.BadRequest("profile_not_found", name))
	}
	return name
}

func (w *routes) reassign(r *request, f *wire.Fields) (any, error) {
	u := task.Update{Assignee: new(w.profile(f, "profile")), Reclaim: wire.Or(f, "reclaim_first", false)}
	if err := f.Err(); err != nil {
		return nil, err
	}
	return nil, w.Update(r.Context(), r.board, r.card.ID, u)
}

// reclaim also serves terminate: Hermes ends the worker in either case.
func (w *routes) reclaim(r *request, _ *wire.Fields) (any, error) {
	return nil, w.Change(r.Context(), r.board, r.card.ID, func(c kanban.Card) error {
		if r.PathValue("action") == "terminate" && c.Run == 0 {
			return wire.Conflict("no_active_run", "")
		}
		return r.board.Reclaim(r.Context(), c, r.PathValue("action")+" by "+r.author())
	})
}

func (w *routes) unblock(r *request, f *wire.Fields) (any, error) {
	words := strings.TrimSpace(wire.Or(f, "comment", ""))
	if err := f.Err(); err != nil {
		return nil, err
	}
	return nil, w.Change(r.Context(), r.board, r.card.ID, func(c kanban.Card) error {
		if words != "" && (c.Status == kanban.Blocked || c.Status == kanban.Scheduled) {
			if _, err := r.board.Comment(r.Context(), c.ID, r.author(), words); err != nil {
				return err
			}
		}
		return r.board.Unblock(r.Context(), c)
	})
}

func (w *routes) archive(r *request, _ *wire.Fields) (any, error) {
	if r.card.Status == kanban.Archived {
		return nil, kanban.Refuse("the card is archived already")
	}
	return nil, w.Update(r.Context(), r.board, r.card.ID, task.Update{Status: new(kanban.Archived)})
}

func (w *routes) approve(r *request, f *wire.Fields) (any, error) {
	// Reading the card this way also finds a policy that it inherits.
	if err := w.Inherit(r.board, []string{r.card.ID}); err != nil {
		return nil, err
	}
	review, err := w.State(r.board, r.card)
	if err != nil {
		return nil, err
	}
	if review == nil {
		h := kanban.Handoff{Result: wire.Or(f, "result", kanban.Text(r.card.Result)), Summary: wire.Or(f, "summary", "")}
		if err := f.Err(); err != nil {
			return nil, err
		}
		return nil, w.Change(r.Context(), r.board, r.card.ID, func(c kanban.Card) error { return r.board.Complete(r.Context(), c, kanban.Text(c.Assignee), h) })
	}
	given := consent(r, f)
	if err := f.Err(); err != nil {
		return nil, err
	}
	return nil, w.Approve(r.Context(), r.board, r.card.ID, given)
}

func consent(r *request, f *wire.Fields) task.Consent {
	const longest = 200
	isName := func(text string) bool {
		return text != "" && utf8.ValidString(text) && printable(text, longest) == text
	}
	user, encoded := strings.TrimSpace(r.Header.Get("X-DeskRPG-User-Id")), r.Header.Get("X-DeskRPG-User-Name")
	if !isName(user) {
		f.Fail(wire.BadRequest("approval_actor_required", ""))
	}
	name, err := url.PathUnescape(encoded)
	// A name may hold joiners and other spaces, which are not printable on their own.
	if name = strings.TrimSpace(name); encoded != "" && (err != nil || name == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > longest || strings.ContainsFunc(name, unicode.IsControl)) {
		f.Fail(wire.BadRequest("invalid_actor_name", ""))
	}
	for _, key := range f.Keys() {
		if key != "submission_id" && key != "request_id" {
			f.Invalid(key)
		}
	}
	given := task.Consent{Submission: f.Text("submission_id"), Request: f.Text("request_id"), User: user, Name: name}
	if len(given.Request) > longest {
		f.Invalid("request_id")
	}
	return given
}

func (w *routes) requestChanges(r *request, f *wire.Fields) (any, error) {
	words := f.Text("comment")
	if err := f.Err(); err != nil {
		return nil, err
	}
	if _, err := r.board.Comment(r.Context(), r.card.ID, r.author(), words); err != nil {
		return nil, err
	}
	return w.RequestChanges(r.Context(), r.board, r.card.ID, cmp.Or(printable(r.Header.Get("X-DeskRPG-User-Id"), 200), r.user(), "someone"))
}

func (w *routes) specify(r *request, _ *wire.Fields) (any, error) {
	if _, err := r.board.Plan(r.Context(), r.card, "specify", r.author(), 120*time.Second); err != nil {
		return nil, err
	}
	after, err := r.board.Card(r.card.ID)
	changed := []string{}
	if after.Title != r.card.Title {
		changed = append(changed, "title")
	}
	if kanban.Text(after.Body) != kanban.Text(r.card.Body) {
		changed = append(changed, "body")
	}
	return wire.Object{"changed_fields": changed}, err
}

func (w *routes) decompose(r *request, _ *wire.Fields) (any, error) {
	children, err := r.board.Plan(r.Context(), r.card, "decompose", r.author(), 180*time.Second)
	if err != nil {
		return nil, err
	}
	return wire.Object{"child_ids": children}, w.Inherit(r.board, children)
}
