package work

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/kanban"
)

func (w *routes) dispatch(r *request) (any, error) {
	most, err := queryNumber(r, "max", "invalid_max", 8, 1)
	if err != nil {
		return nil, err
	}
	spawned, locked, err := r.board.Dispatch(r.Context(), int(min(most, 1000)))
	answer := wire.Object{"spawned": spawned, "skipped_locked": locked}
	if !w.Boards.DispatchesInGateway() {
		answer["warning"] = "embedded_dispatcher_disabled"
	}
	return answer, err
}

func (w *routes) swarm(r *request) (any, error) {
	f := r.Fields()
	args := hermes.Args{"goal": f.Text("goal"), "created_by": r.author(), "priority": *cmp.Or(priority(f), new(int64))}
	for _, key := range []string{"tenant", "idempotency_key"} {
		args[key] = wire.OrNull(strings.TrimSpace(wire.Or(f, key, "")))
	}
	var workers []hermes.Args
	for _, given := range wire.Or[[]json.RawMessage](f, "workers", nil) {
		worker := wire.ParseFields(given)
		title, skills := worker.Text("title"), worker.Texts("skills")
		workers = append(workers, hermes.Args{
			"profile": w.profile(worker, "profile"), "title": title, "body": cmp.Or(wire.Or(worker, "body", ""), title),
			"skills": skills, "priority": *cmp.Or(priority(worker), new(int64)),
		})
		f.Fail(worker.Err())
	}
	if workers == nil {
		f.Fail(wire.BadRequest("workers_required", ""))
	}
	review := policy(f)
	args["verifier_assignee"], args["synthesizer_assignee"] = w.profile(f, "verifier"), w.profile(f, "synthesizer")
	if err := f.Err(); err != nil {
		return nil, err
	}
	return w.Swarm(r.Context(), r.board, workers, args, review)
}

func blackboard(r *request) (any, error) {
	entries, err := r.board.Blackboard(r.card.ID)
	return wire.Object{"blackboard": entries}, err
}

func (w *routes) listProfiles(*wire.Request) (any, error) {
	var profiles []wire.Object
	for _, name := range w.host.Hermes.Profiles() {
		profiles = append(profiles, wire.Object{"name": name, "is_default": name == hermes.Default, "description": w.host.Hermes.Description(name)})
	}
	return wire.Object{"profiles": profiles}, nil
}

var (
	roles  = []string{"orchestrator_profile", "default_assignee"}
	limits = []string{"max_in_progress", "max_in_progress_per_profile"}
)

func (w *routes) orchestration() (wire.Object, error) {
	homes := w.host.Hermes.Homes
	config, err := homes.Config(homes.Own)
	if err != nil {
		return nil, wire.ErrConfigUnreadable
	}
	settings := wire.Object{}
	for _, key := range roles {
		name := config.String("kanban." + key)
		if settings[key], settings["resolved_"+key] = name, homes.Own; homes.Has(name) {
			settings["resolved_"+key] = name
		}
	}
	for _, key := range []string{"auto_decompose", "auto_promote_children", "dispatch_in_gateway"} {
		settings[key] = config.Bool("kanban."+key, true)
	}
	for _, key := range limits {
		if limit := kanban.Limit(config, key); limit > 0 {
			settings[key] = limit
		}
	}
	return settings, nil
}

func (w *routes) readOrchestration(*wire.Request) (any, error) { return w.orchestration() }

func (w *routes) setOrchestration(r *wire.Request) (any, error) {
	f := r.Fields()
	f.Only(slices.Concat(roles, limits, []string{"auto_decompose"})...)
	var edits []wire.Edit
	for _, key := range f.Keys() {
		edit := wire.Edit{Path: "kanban." + key}
		switch {
		case slices.Contains(roles, key):
			if edit.Value = ""; strings.TrimSpace(wire.Or(f, key, "")) != "" {
				edit.Value = w.profile(f, key)
			}
		case !slices.Contains(limits, key):
			edit.Value = wire.Required[bool](f, key)
		case f.Given(key):
			limit := wire.Required[int](f, key)
			if edit.Value = limit; limit < 1 {
				f.Invalid(key)
			}
		}
		edits = append(edits, edit)
	}
	before, err := w.orchestration()
	if err = cmp.Or(f.Err(), err); err == nil {
		err = w.host.EditConfig(w.host.Hermes.Own, func(hermes.Config) ([]wire.Edit, error) { return edits, nil })
	}
	if err != nil {
		return nil, err
	}
	after, err := w.orchestration()
	if err == nil {
		after["restart_required"] = slices.ContainsFunc(limits, func(key string) bool { return before[key] != after[key] })
	}
	return after, err
}
