package hermes

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// CronJob is a job as Hermes stores it.
type CronJob map[string]any

// Text returns a field that is a text, or "".
func (j CronJob) Text(key string) string {
	text, _ := j[key].(string)
	return text
}

// Enabled is true unless the job says otherwise.
func (j CronJob) Enabled() bool { return j["enabled"] != false }

// CronJobs reads a profile's jobs.
func (h Homes) CronJobs(profile string) ([]CronJob, error) {
	data, err := os.ReadFile(h.Path(profile, "cron", "jobs.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file struct{ Jobs []CronJob }
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	// Hermes also takes a bare list, as a person might write it.
	if err := json.Unmarshal(data, &file); err != nil && json.Unmarshal(data, &file.Jobs) != nil {
		return nil, fmt.Errorf("cron/jobs.json of %s: %w", profile, err)
	}
	return file.Jobs, nil
}

// CronRun is the conversation in which a job ran. Times are seconds since 1970.
type CronRun struct {
	ID      string   `json:"id"`
	Started float64  `json:"started_at"`
	Ended   *float64 `json:"ended_at"`
	// Status is running, ok, error or unknown.
	Status  string `json:"status"`
	Summary string `json:"summary"`
	Result  string `json:"result_text"`
}

const (
	// silence is the seconds after which a conversation that never ended is taken to be dead.
	silence       = 300
	longestResult = 20_000
)

// CronRuns returns a job's latest runs, newest first.
func (h Homes) CronRuns(ctx context.Context, profile, job string, limit int) ([]CronRun, error) {
	runs, err := h.cronSessions(ctx, profile, job, "ORDER BY started_at DESC LIMIT ?3", limit)
	if err != nil {
		return nil, err
	}
	ledger := h.cronLedger(ctx, profile, job)
	for i := range runs {
		run := &runs[i]
		// An execution opens its conversation, so it is the last to have started by then.
		for _, execution := range ledger {
			if run.Status != "running" && run.Started > execution.started-1 {
				run.Status = execution.status
			}
		}
		if run.Result == "" && run.Ended != nil {
			run.Result = clipResult(h.cronOutput(profile, job, run.Started, nextStart(ledger, run.Started)))
		}
	}
	return runs, nil
}

// CronResult returns the conversation and the result of the run that started at some time. Either may be "".
func (h Homes) CronResult(ctx context.Context, profile, job string, started time.Time) (session, result string) {
	from, until := seconds(started)-1, nextStart(h.cronLedger(ctx, profile, job), seconds(started))
	runs, _ := h.cronSessions(ctx, profile, job, "AND started_at BETWEEN ?3 AND ?4 ORDER BY started_at LIMIT 1", from, until)
	if len(runs) > 0 {
		session, result = runs[0].ID, runs[0].Result
	}
	if result == "" {
		result = clipResult(h.cronOutput(profile, job, from, until))
	}
	return session, result
}

// nextStart is when the run after one began. A run that left no conversation or output must not be given the next one's.
func nextStart(ledger []execution, started float64) float64 {
	for _, execution := range ledger {
		if execution.started > started+1 {
			return execution.started
		}
	}
	return math.MaxFloat64
}

// CronJobName returns the name of a job that ran at some time, or else its id. Hermes removes a job after its last
// run, and then only the heading of that run's output names it.
func (h Homes) CronJobName(profile, id string, started time.Time) string {
	jobs, _ := h.CronJobs(profile) // the id will do
	for _, job := range jobs {
		if job.Text("id") == id {
			return cmp.Or(job.Text("name"), id)
		}
	}
	heading, _, _ := strings.Cut(h.cronOutput(profile, id, seconds(started)-1, math.MaxFloat64), "\n")
	if name, isHeading := strings.CutPrefix(strings.TrimSpace(heading), "# Cron Job: "); isHeading {
		return strings.TrimSuffix(name, " (FAILED)")
	}
	return id
}

// HasOpenCronRun reports whether a profile's ledger has a run that has not ended.
func (h Homes) HasOpenCronRun(ctx context.Context, profile string) (open bool) {
	db, err := OpenReadOnly(h.Path(profile, "cron", "executions.db"))
	if err != nil {
		return false
	}
	defer db.Close()
	return db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM executions WHERE status IN ('claimed', 'running'))").Scan(&open) == nil && open
}

func (h Homes) cronSessions(ctx context.Context, profile, job, clauses string, args ...any) ([]CronRun, error) {
	runs := []CronRun{}
	db, err := OpenReadOnly(h.Path(profile, "state.db"))
	if errors.Is(err, fs.ErrNotExist) {
		return runs, nil
	} else if err != nil {
		return nil, err
	}
	defer db.Close()
	// The ids of a job's conversations start with cron_<job>_, and "`" is the character after "_".
	rows, err := db.QueryContext(ctx, `
		SELECT id, started_at, ended_at,
			coalesce((SELECT max(timestamp) FROM messages WHERE session_id = s.id), started_at),
			coalesce(nullif(title, ''), (SELECT substr(content, 1, 60) FROM messages WHERE session_id = s.id AND role = 'user' ORDER BY id), ''),
			coalesce((SELECT content FROM messages WHERE session_id = s.id AND role = 'assistant'
				AND length(trim(content, char(9, 10, 13, 32))) > 0 ORDER BY id DESC), '')
		FROM sessions s WHERE source = 'cron' AND id > ?1 AND id < ?2 `+clauses, append([]any{"cron_" + job + "_", "cron_" + job + "`"}, args...)...)
	if err != nil && strings.Contains(err.Error(), "no such table") { // a profile's first run is making the file
		return runs, nil
	} else if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		run, active := CronRun{Status: "unknown"}, 0.0
		if err := rows.Scan(&run.ID, &run.Started, &run.Ended, &active, &run.Summary, &run.Result); err != nil {
			return nil, err
		}
		if run.Ended == nil && seconds(time.Now())-active < silence {
			run.Status = "running"
		}
		run.Result = clipResult(run.Result)
		runs = append(runs, run)
	}
	return runs, rows.Err()
}

type execution struct {
	started float64
	status  string
}

// cronLedger returns a job's executions, oldest first. Without a readable ledger, runs only lack their status.
func (h Homes) cronLedger(ctx context.Context, profile, job string) (ledger []execution) {
	db, err := OpenReadOnly(h.Path(profile, "cron", "executions.db"))
	if err != nil {
		return nil
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, `
		SELECT unixepoch(coalesce(started_at, claimed_at), 'subsec'),
			CASE WHEN status = 'completed' THEN 'ok' WHEN status IN ('failed', 'unknown') THEN 'error' END
		FROM executions WHERE job_id = ? ORDER BY 1`, job)
	if err != nil {
		return nil
	}
	defer rows.Close()
	for rows.Next() {
		var started float64
		var status sql.NullString
		if rows.Scan(&started, &status) == nil {
			ledger = append(ledger, execution{started, cmp.Or(status.String, "unknown")})
		}
	}
	return ledger
}

// cronOutput returns the first output that a job saved between two times. A file's name is in Hermes' own time zone,
// so its time of writing is what counts.
func (h Homes) cronOutput(profile, job string, from, until float64) string {
	if !filepath.IsLocal(job) {
		return ""
	}
	folder := h.Path(profile, "cron", "output", job)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".md" && seconds(info.ModTime()) >= from && seconds(info.ModTime()) < until {
			text, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
			return string(text)
		}
	}
	return ""
}

func seconds(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }

func clipResult(text string) string {
	if letters := []rune(strings.TrimSpace(text)); len(letters) > longestResult {
		return string(letters[:longestResult]) + "…"
	}
	return strings.TrimSpace(text)
}
