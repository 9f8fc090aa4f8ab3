package sywdb

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/problem"
)

func TestReadsOneProjectAndWritesNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "my #1 data.db")
	db, err := sql.Open("sqlite", file)
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.Exec(`
		CREATE TABLE links (project, requirement, test_id, linked_by, linked_at);
		CREATE TABLE runs (run_id, project, imported_at, report_path, report_sha256, provenance, code_digest, tracked_files, tests);
		CREATE TABLE results (run_id, seq, test_id, outcome, message);
		CREATE TABLE reviews (review_id, project, requirement, decision, note, reviewer, reviewed_at, criterion_digest, code_digest);
		INSERT INTO links VALUES ('/p', 'R1', 'a', 'agent', ''), ('/q', 'R1', 'b', 'agent', '');
		INSERT INTO runs VALUES ('late', '/p', '2021', 'r.xml', '', 'external', 'older-report:d', 1, 2), ('early', '/p', '2020', 'r.xml', '', 'external', 'd', 1, 0);
		INSERT INTO results VALUES ('late', 1, 'b', 'green', ''), ('late', 0, 'a', 'pass', '');
		INSERT INTO reviews VALUES (1, '/p', 'R1', 'accepted', 'ok', 'human:cli', '2022', 'w', 'd'), (2, '/p', 'R1', 'maybe', '', '', '2023', 'w', 'd');`)
	if errClose := db.Close(); err != nil || errClose != nil {
		t.Fatal(err, errClose)
	}
	before, _ := os.ReadFile(file)
	p, err := Read(t.Context(), file, "/p")
	if err != nil || len(p.Links) != 1 || len(p.Runs) != 2 || len(p.Signoffs) != 1 {
		t.Fatalf("got %+v (%v)", p, err)
	}
	if late := p.Runs[1]; !late.OlderReport || late.CodeDigest != "d" || !late.Results[0].Early || late.Counts != (board.Counts{Pass: 1, Error: 1}) || p.Runs[0].OlderReport {
		t.Errorf("got the runs %+v", p.Runs)
	}
	if s := p.Signoffs[0]; !s.Detail.Imported || s.Detail.Note != "ok" || s.Subject.Wording != "w" || s.Subject.Digest != "d" {
		t.Errorf("got the sign-off %+v", s)
	}
	if after, _ := os.ReadFile(file); !bytes.Equal(before, after) {
		t.Error("the database was written to")
	}
	if _, err := Read(t.Context(), file+".missing", "/p"); problem.Code(err) != "not_found" {
		t.Errorf("a missing database gave %v", err)
	}
}
