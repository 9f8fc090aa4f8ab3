package hermes

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// The first run left nothing, the second only a file, and the third ran a script for ten minutes before its conversation.
func TestCronRunsKeepTheirOwnResults(t *testing.T) {
	h := Homes{Root: t.TempDir(), Own: Default}
	output, second := h.Path(Default, "cron", "output", "job", "second.md"), time.Unix(3700, 0)
	if err := errors.Join(os.MkdirAll(filepath.Dir(output), 0o700), os.WriteFile(output, []byte("Second"), 0o600), os.Chtimes(output, second, second)); err != nil {
		t.Fatal(err)
	}
	for name, rows := range map[string]string{
		"cron/executions.db": `CREATE TABLE executions (job_id, status, claimed_at, started_at);
			INSERT INTO executions VALUES ('job', 'unknown', NULL, '1970-01-01T00:00:00+00:00'), ('job', 'completed', NULL, '1970-01-01T10:00:00+09:00'),
				('job', 'completed', NULL, '1970-01-01T02:00:00+00:00')`,
		"state.db": `CREATE TABLE sessions (id, source, title, started_at, ended_at); CREATE TABLE messages (id, session_id, role, content, timestamp);
			INSERT INTO sessions VALUES ('cron_job_3', 'cron', '', 7800, 7810); INSERT INTO messages VALUES (1, 'cron_job_3', 'assistant', 'Third', 7805)`,
	} {
		db, err := sql.Open("sqlite", h.Path(Default, name))
		if err != nil {
			t.Fatal(err)
		}
		_, err = db.Exec(rows)
		if err = errors.Join(err, db.Close()); err != nil {
			t.Fatal(err)
		}
	}
	for started, want := range map[int64][2]string{0: {}, 3600: {"", "Second"}, 7200: {"cron_job_3", "Third"}} {
		if session, result := h.CronResult(t.Context(), Default, "job", time.Unix(started, 0)); [2]string{session, result} != want {
			t.Errorf("the run at %d has %q and %q, want %q", started, session, result, want)
		}
	}
	if runs, err := h.CronRuns(t.Context(), Default, "job", 5); err != nil || len(runs) != 1 || runs[0].Status != "ok" {
		t.Errorf("the runs are %+v, %v", runs, err)
	}
}
