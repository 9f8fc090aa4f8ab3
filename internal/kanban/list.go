package kanban

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tieout/tieout/internal/store"
)

// Cards returns the board's cards, most urgent and then oldest first, and the id of the last event that they reflect.
// Of the Detail they have only Completed and, if that is set, Result.
//
// It reads each table once and joins them here, which takes half the time of asking for each card's counts.
func (b *Board) Cards(withArchived bool) (cards []*Card, lastEvent int64, err error) {
	tx, err := b.db.Begin()
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = tx.Rollback() }()
	rows, err := tx.Query(`SELECT id, title, status, body, assignee, coalesce(priority, 0), tenant, created_at, started_at, worker_pid, last_heartbeat_at,
		completed_at, iif(completed_at, result, NULL) FROM tasks WHERE ? OR status != 'archived' ORDER BY rowid`, withArchived)
	if err != nil {
		return nil, 0, err
	}
	defer rows.Close()
	byID := map[string]*Card{}
	for rows.Next() {
		c := &Card{}
		if err := rows.Scan(&c.ID, &c.Title, &c.Status, &c.Body, &c.Assignee, &c.Priority, &c.Tenant, &c.Created, &c.Started, &c.WorkerPID, &c.Heartbeat, &c.Completed, &c.Result); err != nil {
			return nil, 0, err
		}
		c.Holder, byID[c.ID], cards = Text(c.Assignee), c, append(cards, c)
	}
	slices.SortStableFunc(cards, func(a, b *Card) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Created, b.Created))
	})
	lastEvent, err = store.Value[int64](tx, "SELECT coalesce(max(id), 0) FROM task_events")
	return cards, lastEvent, errors.Join(rows.Err(), err,
		join(tx, byID, "SELECT id, "+shownAssignee+" FROM tasks t WHERE status = 'review'", func(c *Card, name *string) { c.Assignee = name }),
		join(tx, byID, "SELECT task_id, summary FROM task_runs WHERE summary != '' ORDER BY coalesce(ended_at, started_at), id", func(c *Card, summary *string) { c.Summary = summary }),
		join(tx, byID, "SELECT task_id, count(*) FROM task_comments GROUP BY task_id", func(c *Card, n int) { c.Comments = n }),
		join(tx, byID, "SELECT task_id, "+attached+" FROM task_attachments GROUP BY task_id", func(c *Card, set string) { c.Attached = set }),
		join(tx, byID, "SELECT child_id, count(*) FROM task_links GROUP BY child_id", func(c *Card, n int) { c.Links.Parents = n }),
		join(tx, byID, "SELECT parent_id, child_id FROM task_links", func(c *Card, id string) {
			c.Progress = cmp.Or(c.Progress, &Progress{})
			c.Links.Children++
			if c.Progress.Total++; byID[id] != nil && byID[id].Status == Done {
				c.Progress.Done++
			}
		}))
}

// join runs a query of a card's id and one value, and gives each value to its card.
func join[T any](q store.Querier, byID map[string]*Card, query string, add func(*Card, T)) error {
	type row struct {
		id    string
		value T
	}
	rows, err := store.Rows(q, func(r *row) []any { return []any{&r.id, &r.value} }, query)
	for _, r := range rows {
		if c := byID[r.id]; c != nil {
			add(c, r.value)
		}
	}
	return err
}
