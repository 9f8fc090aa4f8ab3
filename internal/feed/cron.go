package feed

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/store"
)

// execution is a row of a profile's ledger of scheduled runs. Times are ISO 8601.
type execution struct {
	id, job, status            string
	claimed, started, finished *string
	claimedAt                  float64
}

func seconds(stamp *string) float64 {
	if stamp == nil {
		return 0
	}
	t, err := time.Parse(time.RFC3339Nano, *stamp)
	if err != nil {
		if t, err = time.ParseInLocation("2006-01-02T15:04:05.999999999", *stamp, time.Local); err != nil {
			return 0
		}
	}
	return float64(t.UnixMicro()) / 1e6
}

func hasEnded(status string) bool {
	return status == "completed" || status == "failed" || status == "unknown"
}

// executions returns a profile's ledger in the order of claiming. Hermes makes it at the first run, and keeps 1,000 rows.
func (f Feed) executions(profile string) ([]execution, error) {
	db, err := hermes.OpenReadOnly(f.Homes.Path(profile, "cron", "executions.db"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := store.Rows(db, func(e *execution) []any { return []any{&e.id, &e.job, &e.status, &e.claimed, &e.started, &e.finished} },
		"SELECT id, job_id, status, claimed_at, started_at, finished_at FROM executions ORDER BY id")
	for i := range rows {
		rows[i].claimedAt = seconds(rows[i].claimed)
	}
	slices.SortStableFunc(rows, func(a, b execution) int { return cmp.Compare(a.claimedAt, b.claimedAt) })
	return rows, err
}

// cronNow passes over a ledger that cannot be read. Its runs are reported once it can be.
func (f Feed) cronNow() map[string]*cronPlace {
	places := map[string]*cronPlace{}
	for _, profile := range f.Homes.Profiles() {
		if rows, err := f.executions(profile); err == nil && len(rows) > 0 {
			place := &cronPlace{Seen: map[string]string{}}
			for _, row := range rows {
				place.Seen[row.id] = row.status
			}
			place.tidy(rows, time.Now())
			places[profile] = place
		}
	}
	return places
}

// tidy keeps a place small, by moving its time past what has been reported. The time stays a little behind the
// clock, since Hermes reads the clock before it waits to write a row, and so rows can appear out of order.
func (p *cronPlace) tidy(rows []execution, now time.Time) {
	const lag = 30 * time.Second
	until := seconds(p.Time)
	for i, row := range rows {
		if row.claimedAt <= until {
			continue
		}
		if p.Seen[row.id] == "" || row.claimedAt > float64(now.Add(-lag).Unix()) {
			break
		}
		if i+1 == len(rows) || rows[i+1].claimedAt > row.claimedAt {
			p.Time, until = row.claimed, row.claimedAt
		}
	}
	open := map[string]bool{}
	for _, row := range rows {
		open[row.id] = row.claimedAt > until || !hasEnded(p.Seen[row.id])
	}
	maps.DeleteFunc(p.Seen, func(id, _ string) bool { return !open[id] })
}

// cron returns the starts and ends that a cursor has not seen, and the function that tidies it afterwards.
func (f Feed) cron(ctx context.Context, c *cursor) (s source, tidy func()) {
	ledgers := map[string][]execution{}
	for _, profile := range f.Homes.Profiles() {
		rows, err := f.executions(profile)
		if err != nil || len(rows) == 0 {
			continue // one profile's ledger must not hold up the rest, and its place stays
		}
		place := cmp.Or(c.Cron[profile], &cronPlace{Seen: map[string]string{}})
		c.Cron[profile], ledgers[profile] = place, rows
		s.steps = append(s.steps, f.unseen(ctx, profile, place, rows)...)
	}
	sortSteps(s.steps)
	return s, func() {
		for profile, rows := range ledgers {
			c.Cron[profile].tidy(rows, time.Now())
		}
	}
}

func sortSteps(steps []step) {
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
}

func (f Feed) unseen(ctx context.Context, profile string, place *cronPlace, rows []execution) (steps []step) {
	until := seconds(place.Time)
	for _, row := range rows {
		if row.claimedAt > until || place.Seen[row.id] != "" {
			steps = append(steps, f.cronSteps(ctx, profile, place, row)...)
		}
	}
	return steps
}

func (f Feed) cronSteps(ctx context.Context, profile string, place *cronPlace, row execution) (steps []step) {
	seen := place.Seen[row.id]
	if row.status == "claimed" {
		place.Seen[row.id] = row.status
	}
	if row.status == "claimed" || hasEnded(seen) {
		return nil
	}
	started := max(seconds(row.started), row.claimedAt)
	phase := func(name string, at float64, leaves string) step {
		return step{at, func() ([]Event, error) {
			start := time.UnixMicro(int64(started * 1e6))
			session, result := f.Homes.CronResult(ctx, profile, row.job, start)
			payload := map[string]any{"job_id": row.job, "job_name": f.Homes.CronJobName(profile, row.job, start), "profile": profile, "session_id": orNull(session), "started_at": row.started}
			if hasEnded(leaves) {
				if payload["status"], payload["ended_at"], payload["result_text"] = "error", row.finished, result; leaves == "completed" {
					payload["status"] = "ok"
				}
			}
			return []Event{{ID: "c:" + profile + ":" + row.id + ":" + name, At: at, Kind: "cron.run." + name, Payload: payload, Profile: profile, Job: row.job}}, nil
		}, func() { place.Seen[row.id] = leaves }}
	}
	if seen != "running" {
		steps = append(steps, phase("started", started, "running"))
	}
	if hasEnded(row.status) {
		steps = append(steps, phase("finished", max(seconds(row.finished), started), row.status))
	}
	return steps
}
