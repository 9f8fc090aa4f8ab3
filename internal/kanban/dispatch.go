package kanban

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// Limit returns one of the dispatcher's limits, or 0 if the configuration has none.
func Limit(config hermes.Config, name string) int {
	n, _ := strconv.Atoi(fmt.Sprint(config.Get("kanban." + name)))
	return max(n, 0)
}

// Spawned is a worker that has been started.
type Spawned struct {
	Card    string `json:"task_id"`
	Profile string `json:"profile"`
}

// Dispatch starts workers for ready cards until some number are running, within the gateway's own limits.
// It does nothing, and says that the board is locked, while another dispatcher is at work on it.
func (b *Board) Dispatch(ctx context.Context, most int) (spawned []Spawned, locked bool, err error) {
	config, _ := b.all.hermes.Config(b.all.hermes.Own) // Hermes, too, then uses its defaults
	args := hermes.Args{"board": b.Slug, "max_spawn": most, "default_assignee": orNil(config.String("kanban.default_assignee"))}
	for _, name := range []string{"max_in_progress", "max_in_progress_per_profile", "failure_limit"} {
		if limit := Limit(config, name); limit > 0 {
			args[name] = limit
		}
	}
	if limit := Limit(config, "max_spawn"); limit > 0 {
		args["max_spawn"] = min(most, limit)
	}
	var result struct {
		Spawned [][2]string `json:"spawned"`
		Locked  bool        `json:"skipped_locked"`
	}
	err = b.call(ctx, "dispatch_once", args, &result)
	spawned = []Spawned{}
	for _, worker := range result.Spawned {
		spawned = append(spawned, Spawned{worker[0], worker[1]})
	}
	return spawned, result.Locked, err
}

// DispatchesInGateway reports whether a gateway, if one runs, starts workers.
func (all *Boards) DispatchesInGateway() bool {
	config, _ := all.hermes.Config(all.hermes.Own)
	return config.Bool("kanban.dispatch_in_gateway", true)
}

// HasDispatcher reports whether ready cards start by themselves. If that cannot be told, it says that they do.
func (all *Boards) HasDispatcher(ctx context.Context) bool {
	var runs bool
	return all.DispatchesInGateway() && (all.hermes.Call(ctx, all.hermes.Own, "kanban.has_gateway", nil, &runs) != nil || runs)
}

// Swarm is the cards of a team. Its root is done from the start, and holds the blackboard.
type Swarm struct {
	Root        string   `json:"root_id"`
	Workers     []string `json:"worker_ids"`
	Verifier    string   `json:"verifier_id"`
	Synthesizer string   `json:"synthesizer_id"`
}

// Swarm makes the cards of a swarm, given the arguments of Hermes' create_swarm. made are those that are new,
// oldest first. After an error they are still on the board.
func (b *Board) Swarm(ctx context.Context, workers []hermes.Args, args hermes.Args) (s Swarm, made []string, err error) {
	var outcome struct {
		Swarm            Swarm
		Made             []string
		Refusal, Failure string
	}
	switch err = b.bridge(ctx, "swarm", hermes.Args{"workers": workers, "args": args}, &outcome); {
	case outcome.Refusal != "":
		err = Refuse("%s", outcome.Refusal)
	case outcome.Failure != "":
		err = fmt.Errorf("making a swarm: %s", outcome.Failure)
	}
	return outcome.Swarm, outcome.Made, Recode(err, "invalid_task")
}

// DropMissingSkills takes a card's skills away if its assignee can load none of them, since its worker would not start.
func (b *Board) DropMissingSkills(ctx context.Context, c Card) error {
	stored, err := store.Value[Document](b.db, "SELECT skills FROM tasks WHERE id = ?", c.ID)
	var skills []string
	_ = json.Unmarshal(stored, &skills) // there may be none
	profile := Text(c.Assignee)
	config, _ := b.all.hermes.Config(profile) // Hermes, too, then uses its defaults
	if err != nil || len(skills) == 0 || slices.ContainsFunc(skills, func(name string) bool {
		return b.all.hermes.HasSkill(profile, name) && !slices.Contains(config.Strings("skills.disabled"), name)
	}) {
		return err
	}
	return b.Move(ctx, c, Move{Columns: hermes.Args{"skills": nil}})
}

// Plan has Hermes' model "specify" a card that is in triage, or "decompose" it, and returns any cards that it made.
func (b *Board) Plan(ctx context.Context, c Card, verb, author string, patience time.Duration) ([]string, error) {
	if c.Status != Triage {
		return nil, problem.New("llm_refused", "the card is in %s, not in triage", c.Status)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	printed, err := b.all.hermes.Run(ctx, b.all.hermes.Own, "kanban", "--board", b.Slug, verb, c.ID, "--json", "--author="+author)
	outcome := struct {
		OK       bool     `json:"ok"`
		Reason   string   `json:"reason"`
		Children []string `json:"child_ids"`
	}{}
	printed = bytes.TrimSpace(printed)
	switch unreadable := json.Unmarshal(printed[bytes.LastIndexByte(printed, '\n')+1:], &outcome); {
	case ctx.Err() != nil || strings.Contains(outcome.Reason, "Timeout"):
		return nil, problem.New("llm_timeout", "the model did not answer in time")
	case unreadable != nil:
		return nil, fmt.Errorf("hermes kanban %s: %w", verb, cmp.Or(err, unreadable))
	case !outcome.OK:
		return nil, problem.New("llm_refused", "%s", outcome.Reason)
	}
	return append([]string{}, outcome.Children...), nil
}
