package feed

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/problem"
)

// The kinds of Hermes' events that change a card's status, and that end a run. The app shows a profile at work until
// it hears of one of them, so every way in which a run can end must be here.
var (
	statusKinds = strings.Fields("status promoted promoted_manual blocked unblocked review_requested changes_requested review_reopened archived scheduled specified decomposed dependency_wait block_loop_detected")
	endingKinds = strings.Fields("completed reclaimed gave_up timed_out crashed stale protocol_violation rate_limited")
)

func (f Feed) history(c *cursor, limit int) (s source, err error) {
	rows, err := f.Board.Events(c.Board, limit+readAhead)
	for _, row := range rows {
		s.steps = append(s.steps, step{float64(row.Created), func() ([]Event, error) { return f.translate(row) }, func() { c.Board = row.ID }})
	}
	s.cut = len(rows) == limit+readAhead
	return s, err
}

// eventID names an event of the board's own. The app drops any id that it has seen in a channel, and every board
// counts from 1. So a channel's further boards, which it names deskrpg-<channel>-<suffix>, add their suffix.
func (f Feed) eventID(source string, n int64) string {
	const channelLength = 32
	id := source + ":" + strconv.FormatInt(n, 10)
	if parts := strings.SplitN(f.Board.Slug, "-", 3); len(parts) == 3 && parts[0] == "deskrpg" && len(parts[1]) == channelLength {
		id += "@" + parts[2]
	}
	return id
}

func payloadOf(row kanban.Event) map[string]any {
	var payload map[string]any
	if json.Unmarshal(row.Payload, &payload) != nil || payload == nil {
		return map[string]any{}
	}
	return payload
}

// translate turns a row of Hermes' into none, one or two of the app's events.
func (f Feed) translate(row kanban.Event) ([]Event, error) {
	e := Event{ID: f.eventID("k", row.ID), At: float64(row.Created), Payload: payloadOf(row), Board: f.Board.Slug, Card: row.Card, Run: row.Run}
	switch kind := row.Kind; kind {
	case "created":
		e.Kind = "task.created"
	case "commented":
		e.Kind = "task.comment"
	case "linked", "unlinked":
		e.Kind, e.Payload["action"] = "task.link", kind
	case "attached", "attachment_removed":
		e.Kind, e.Payload["fields"] = "task.updated", []string{"attachments"}
	case "reprioritized":
		e.Kind, e.Payload["fields"] = "task.updated", []string{"priority"}
	case "assigned":
		e.Kind, e.Payload["fields"] = "task.updated", []string{"assignee"}
	case "edited":
		fields, _ := e.Payload["fields"].([]any)
		e.Kind, e.Payload["fields"] = "task.updated", append([]any{}, fields...)
	case "spawned":
		runs, err := f.Board.Runs(row.Card)
		e.Kind, e.Payload["assignee"] = "task.run.started", nil
		if i := slices.IndexFunc(runs, func(r kanban.Run) bool { return row.Run != nil && r.ID == *row.Run }); i >= 0 {
			e.Payload["assignee"] = runs[i].Profile
		}
		return []Event{e}, err
	default:
		return f.translateStatus(row, e)
	}
	return []Event{e}, nil
}

func (f Feed) translateStatus(row kanban.Event, e Event) ([]Event, error) {
	endsRun := slices.Contains(endingKinds, row.Kind)
	if !endsRun && !slices.Contains(statusKinds, row.Kind) {
		return nil, nil
	}
	card, err := f.Board.Card(row.Card)
	if err != nil && problem.Code(err) != "task_not_found" {
		return nil, err
	}
	earlier, err := f.Board.Before(row, slices.Concat(statusKinds, endingKinds, []string{"created"}))
	from, to := "", cmp.Or(statusAfter(row), card.Status)
	for _, before := range earlier {
		from = cmp.Or(from, statusAfter(before))
	}
	change := e
	change.Kind, change.Payload = "task.status", map[string]any{
		"from": orNull(from), "to": orNull(to), "parent_count": card.Links.Parents, "title": orNull(card.Title), "assignee": card.Assignee,
	}
	if !endsRun {
		return []Event{change}, err
	}
	e.Kind, e.Payload["outcome"] = "task.run.finished", row.Kind
	if change.ID += ":status"; to == "" || to == from {
		return []Event{e}, err
	}
	return []Event{e, change}, err
}

// statusAfter returns the status in which an event left its card, or "" if it does not say. The card's present status
// is a poor stand-in: a crash that is read late would announce that the card is done, a second time.
func statusAfter(row kanban.Event) string {
	if status, _ := payloadOf(row)["status"].(string); status != "" {
		return status
	}
	switch row.Kind {
	case "promoted", "promoted_manual", "unblocked", "review_reopened", "reclaimed", "timed_out", "crashed", "stale", "protocol_violation", "rate_limited":
		return kanban.Ready
	case "specified", "decomposed", "dependency_wait":
		return kanban.Todo
	case "block_loop_detected":
		return kanban.Triage
	case "gave_up":
		return kanban.Blocked
	case "review_requested":
		return kanban.Review
	case "completed":
		return kanban.Done
	case kanban.Blocked, kanban.Scheduled, kanban.Archived:
		return row.Kind
	}
	return ""
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (f Feed) deletions(c *cursor) (s source, err error) {
	lines, err := f.Board.Deletions(c.Deletion)
	for _, line := range lines {
		at, isNumber := line.At.(float64)
		if text, _ := line.At.(string); !isNumber {
			at = seconds(&text)
		}
		s.steps = append(s.steps, step{at, func() ([]Event, error) {
			return []Event{{
				ID: f.eventID("d", line.N), At: at, Kind: "task.deleted", Board: f.Board.Slug, Card: line.Card,
				Payload: map[string]any{"task_id": line.Card, "title": line.Title},
			}}, nil
		}, func() { c.Deletion = line.N }})
	}
	return s, err
}
