package work

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/task"
)

func (w *routes) about(ctx context.Context, slug string) (kanban.About, error) {
	b, err := w.Boards.Open(ctx, slug)
	if err != nil {
		return kanban.About{}, err
	}
	return b.About()
}

func (w *routes) listBoards(r *wire.Request) (any, error) {
	boards := []kanban.About{}
	for _, slug := range w.Boards.Slugs() {
		about, err := w.about(r.Context(), slug)
		if err != nil {
			w.host.Log.Warn("a board cannot be read, and is not listed", "board", slug, "error", err)
		} else if !about.Archived || r.QueryBool("include_archived") {
			boards = append(boards, about)
		}
	}
	return wire.Object{"boards": boards, "current": w.Boards.Current()}, nil
}

func boardFields(f *wire.Fields, keys ...string) map[string]string {
	fields := map[string]string{}
	for _, key := range keys {
		if f.Given(key) && key == "name" {
			fields[key] = f.Text(key)
		} else if f.Given(key) {
			fields[key] = wire.Or(f, key, "")
		}
	}
	return fields
}

func (w *routes) createBoard(r *wire.Request) (any, error) {
	f := r.Fields()
	slug, _, fields := f.Text("slug"), f.Text("name"), boardFields(f, "name", "default_workdir")
	if err := f.Err(); err != nil {
		return nil, err
	}
	defer w.host.Lock("boards")()
	if w.Boards.Has(slug) {
		about, err := w.about(r.Context(), slug)
		return wire.Object{"board": about}, err
	}
	if err := w.Boards.Describe(r.Context(), slug, fields); err != nil {
		return nil, err
	}
	about, err := w.about(r.Context(), slug)
	return wire.Created(wire.Object{"board": about}), err
}

func (w *routes) updateBoard(r *wire.Request) (any, error) {
	b, err := w.Boards.Open(r.Context(), r.PathValue("slug"))
	if err != nil {
		return nil, err
	}
	f, keys := r.Fields(), []string{"name", "description", "default_workdir"}
	f.Only(keys...)
	fields := boardFields(f, keys...)
	if err := f.Err(); err != nil {
		return nil, err
	}
	if err := w.Boards.Describe(r.Context(), b.Slug, fields); err != nil {
		return nil, err
	}
	about, err := b.About()
	return wire.Object{"board": about}, err
}

// shown is a card as a column lists it.
type shown struct {
	*kanban.Brief
	Warnings *warnings   `json:"warnings"`
	Review   *task.State `json:"review"`
}

type warnings struct {
	Count   int    `json:"count"`
	Highest string `json:"highest_severity"`
}

func warningsOf(diagnostics []kanban.Diagnostic) *warnings {
	if len(diagnostics) == 0 {
		return nil
	}
	order, sum := []string{"warning", "error", "critical"}, &warnings{}
	for _, d := range diagnostics {
		if sum.Count += max(d.Count, 1); slices.Index(order, d.Severity) > slices.Index(order, sum.Highest) {
			sum.Highest = d.Severity
		}
	}
	return sum
}

type column struct {
	Name  string  `json:"name"`
	Cards []shown `json:"tasks"`
}

func (w *routes) readBoard(r *request) (any, error) {
	const longestSummary = 200
	withArchived := r.QueryBool("include_archived")
	var reviewOf func(*kanban.Card) *task.State
	var reading errgroup.Group
	reading.Go(func() (err error) {
		reviewOf, err = w.States(r.board)
		return err
	})
	cards, lastEvent, err := r.board.Cards(withArchived)
	if err = errors.Join(err, reading.Wait()); err != nil {
		return nil, err
	}
	var columns []column
	for _, status := range kanban.Statuses {
		if status != kanban.Archived || withArchived {
			columns = append(columns, column{status, []shown{}})
		}
	}
	diagnostics, ours := r.board.Diagnostics(r.Context(), lastEvent), w.Warnings()
	tenants, assignees := map[string]bool{}, map[string]bool{}
	for _, c := range cards {
		review := reviewOf(c) // before the summary is cut, since an approval covers all of it
		if summary := []rune(kanban.Text(c.Summary)); len(summary) > longestSummary {
			c.Summary = new(string(summary[:longestSummary]))
		}
		at := slices.Index(kanban.Statuses, c.Status)
		if at < 0 { // a status of some later Hermes
			at = slices.Index(kanban.Statuses, kanban.Todo)
		}
		columns[at].Cards = append(columns[at].Cards, shown{&c.Brief, warningsOf(append(ours(c, review), diagnostics[c.ID]...)), review})
		tenants[kanban.Text(c.Tenant)], assignees[kanban.Text(c.Assignee)] = true, true
	}
	names := func(set map[string]bool) []string {
		delete(set, "")
		return append([]string{}, slices.Sorted(maps.Keys(set))...)
	}
	return wire.Object{"columns": columns, "tenants": names(tenants), "assignees": names(assignees), "latest_event_id": lastEvent, "now": time.Now().Unix()}, nil
}

func listLinks(r *request) (any, error) {
	links, err := r.board.Links()
	return wire.Object{"links": links, "board": r.board.Slug}, err
}

// link adds one or, for DELETE, removes it.
func link(r *request) (any, error) {
	f := r.Fields()
	l := kanban.Link{Parent: f.Text("parent_id"), Child: f.Text("child_id")}
	if err := f.Err(); err != nil {
		return nil, err
	}
	if r.Method == "DELETE" {
		removed, err := r.board.Unlink(r.Context(), l)
		return wire.Object{"ok": removed}, err
	}
	for _, id := range []string{l.Parent, l.Child} {
		if _, err := r.board.Card(id); err != nil {
			return nil, err
		}
	}
	return done(), r.board.Link(r.Context(), l)
}

// queryNumber reads a parameter that must be a whole number, and at least least.
func queryNumber(r *request, name, code string, unset, least int64) (int64, error) {
	if r.Query(name) == "" {
		return unset, nil
	}
	n, err := strconv.ParseInt(r.Query(name), 10, 64)
	if err != nil || n < least {
		return 0, wire.BadRequest(code, name)
	}
	return n, nil
}

func listRuns(r *request) (any, error) {
	const week = 7 * 24 * 60 * 60
	to, errTo := queryNumber(r, "to", "invalid_query", time.Now().Unix(), 0)
	from, errFrom := queryNumber(r, "from", "invalid_query", to-week, 0)
	limit, errLimit := r.QueryInt("limit", 1000, 1, 5000)
	if err := errors.Join(errTo, errFrom, errLimit); err != nil {
		return nil, err
	} else if from > to {
		return nil, wire.BadRequest("invalid_query", "from is after to")
	}
	runs, truncated, err := r.board.RunsBetween(from, to, limit)
	return wire.Object{"runs": runs, "board": r.board.Slug, "window": wire.Object{"from": from, "to": to}, "truncated": truncated}, err
}
