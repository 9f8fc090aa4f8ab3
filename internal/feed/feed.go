// Package feed is the stream of events that DeskRPG polls: a board's history and deletions, every profile's
// scheduled runs, and the artifact store's events, merged by time.
//
// It keeps no state. A cursor says how far each source has been read, and moves only past what was returned.
package feed

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/artifact"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/problem"
)

// Feed is the stream of one board.
type Feed struct {
	Homes     hermes.Homes
	Board     *kanban.Board
	Artifacts *artifact.Store
}

// Event is one thing that happened.
type Event struct {
	ID       string         `json:"id"`
	At       float64        `json:"ts"`
	Kind     string         `json:"kind"`
	Payload  map[string]any `json:"payload"`
	Board    string         `json:"board,omitempty"`
	Card     string         `json:"task_id,omitempty"`
	Run      *int64         `json:"run_id,omitempty"`
	Profile  string         `json:"profile,omitempty"`
	Job      string         `json:"job_id,omitempty"`
	Artifact string         `json:"artifact_id,omitempty"`
}

// Page is some events, and the cursor for those after them.
type Page struct {
	Events  []Event `json:"events"`
	Cursor  string  `json:"cursor"`
	HasMore bool    `json:"has_more"`
}

// step is one row of a source.
type step struct {
	at float64
	// events may give none, for a row that the app has no use for. pass moves the cursor beyond it.
	events func() ([]Event, error)
	pass   func()
}

// source is the rows of one source, in its own order. cut says that there are more.
type source struct {
	steps []step
	cut   bool
}

// Read returns the events that follow a cursor. For "" it returns none, and a cursor for now.
// include may name "artifacts" and "card_proposals".
func (f Feed) Read(ctx context.Context, from string, limit int, include []string) (page Page, err error) {
	var c cursor
	if from == "" {
		c, err = f.now()
		c.Cron = f.cronNow()
	} else {
		c, err = f.resume(from)
	}
	families := storeFamilies(include)
	if err == nil && families != nil && c.Store == nil {
		c.Store = new(int64)
		*c.Store, err = f.Artifacts.LastEvent()
	}
	if err != nil || from == "" {
		return Page{Events: []Event{}, Cursor: c.String()}, err
	}
	// The store is read first and the board last, so that an artifact is never seen without the start of its run.
	stored, errStored := f.stored(&c, limit, families)
	cron, tidy := f.cron(ctx, &c)
	deletions, errDeletions := f.deletions(&c)
	history, errHistory := f.history(&c, limit)
	if err := errors.Join(errStored, errDeletions, errHistory); err != nil {
		return page, err
	}
	page.Events, page.HasMore, err = merge([]*source{&history, &deletions, &cron, &stored}, limit)
	tidy()
	page.Cursor = c.String()
	return page, err
}

func (f Feed) resume(from string) (cursor, error) {
	c, ok := parseCursor(from)
	last, err := f.Board.LastEvent()
	// A cursor beyond the end is of a board that has been removed and made again, and would miss its events.
	if err == nil && (!ok || c.Board > last) {
		err = errCursor("unknown_cursor")
	}
	return c, err
}

// now returns the board's own part of a cursor.
func (f Feed) now() (c cursor, err error) {
	if c.Board, err = f.Board.LastEvent(); err != nil {
		return c, err
	}
	c.Deletion, err = f.Board.LastDeletion()
	return c, err
}

// merge takes the earliest row each time, but never one ahead of its own source's order: clocks can go back.
// A row's events stay together.
func merge(sources []*source, limit int) (events []Event, more bool, err error) {
	events = []Event{}
	for {
		var next *source
		for _, s := range sources {
			if len(s.steps) == 0 && s.cut {
				return events, true, nil // its next row may be the earliest
			}
			if len(s.steps) > 0 && (next == nil || s.steps[0].at < next.steps[0].at) {
				next = s
			}
		}
		if next == nil {
			return events, false, nil
		}
		made, err := next.steps[0].events()
		if err != nil || len(made) > 0 && len(events) > 0 && len(events)+len(made) > limit {
			return events, true, err
		}
		next.steps[0].pass()
		events, next.steps = append(events, made...), next.steps[1:]
	}
}

func storeFamilies(include []string) (prefixes []string) {
	if slices.Contains(include, "artifacts") {
		prefixes = append(prefixes, "artifact")
	}
	if slices.Contains(include, "card_proposals") {
		prefixes = append(prefixes, "card_proposal")
	}
	return prefixes
}

// readAhead is how many rows beyond the limit are read, since some give no event.
const readAhead = 100

func (f Feed) stored(c *cursor, limit int, families []string) (s source, err error) {
	if families == nil {
		return s, nil
	}
	rows, err := f.Artifacts.Events(*c.Store, limit+readAhead)
	for _, row := range rows {
		s.steps = append(s.steps, step{float64(row.At), func() ([]Event, error) {
			if family, _, _ := strings.Cut(row.Kind, "."); !slices.Contains(families, family) {
				return nil, nil
			}
			text := func(key string) string {
				value, _ := row.Payload[key].(string)
				return value
			}
			return []Event{{
				ID: "a:" + strconv.FormatInt(row.ID, 10), At: float64(row.At), Kind: row.Kind, Payload: row.Payload,
				Board: text("board"), Card: text("task_id"), Profile: text("profile"), Artifact: text("artifact_id"),
			}}, nil
		}, func() { *c.Store = row.ID }})
	}
	s.cut = len(rows) == limit+readAhead
	return s, err
}

// Handoff returns the cursor with which this board takes over the events that belong to no board. The board's own
// cursor may be nil, for now.
func (f Feed) Handoff(own *string, carrier string) (string, error) {
	old, ok := parseCursor(carrier)
	c, err := f.now()
	if ok && own != nil {
		c, ok = parseCursor(*own)
	}
	switch {
	case err != nil:
		return "", err
	case !ok:
		return "", errCursor("invalid_handoff_cursor")
	case old.Store == nil:
		return "", problem.New("carrier_cursor_incomplete", "the old board's cursor has no place among the artifact events")
	}
	c.Cron, c.Store = old.Cron, old.Store
	return c.String(), nil
}
