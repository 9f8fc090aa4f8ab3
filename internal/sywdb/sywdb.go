// Package sywdb reads the SQLite database of Show Your Work 0.2, and never writes to it.
package sywdb

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // registers the driver

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// UsualPath returns where the plugin keeps its database in the Hermes home that is in use.
func UsualPath() string {
	homes, _ := hermes.FindHomes("") // without them the file is not found, which is then said
	return homes.Path(homes.Own, "plugin-data", "show-your-work", "data.db")
}

// Project is what the database holds of one folder, oldest first.
type Project struct {
	Links    []board.Link
	Runs     []Run
	Signoffs []board.Signoff
}

// Run is a run with its results.
type Run struct {
	board.Run
	Results []board.Result
}

// Read returns the rows of the project that had a path.
func Read(ctx context.Context, database, path string) (p Project, err error) {
	absolute, err := filepath.Abs(database)
	if err != nil {
		return p, err
	}
	db, err := hermes.OpenReadOnly(absolute)
	if err != nil {
		return p, problem.From(disk.Explain(err)).WithHint("name the database, which is plugin-data/show-your-work/data.db in your Hermes profile")
	}
	defer db.Close()
	r := &reader{ctx: ctx, db: db}
	var paths []string
	var known string
	r.each("SELECT project FROM links UNION SELECT project FROM runs UNION SELECT project FROM reviews", nil, func() { paths = append(paths, known) }, &known)
	if r.err == nil && !slices.Contains(paths, path) {
		others := "it holds no project at all"
		if len(paths) > 0 {
			others = "it holds " + say.List(paths) + "; if the folder has moved, give its old path with --from"
		}
		return p, problem.New("not_found", "it has nothing for %s", path).WithHint("%s", others)
	}
	p = Project{r.links(path), r.runs(path), r.signoffs(path)}
	if r.err != nil {
		return Project{}, problem.New("bad_database", "it cannot be read as a Show Your Work database: %w", r.err)
	}
	return p, nil
}

// reader keeps its first failure, and then does nothing.
type reader struct {
	ctx context.Context
	db  *sql.DB
	err error
}

// each scans every row of a query into fields, and then calls row.
func (r *reader) each(query string, argument any, row func(), fields ...any) {
	if r.err != nil {
		return
	}
	var arguments []any
	if argument != nil {
		arguments = append(arguments, argument)
	}
	rows, err := r.db.QueryContext(r.ctx, query, arguments...)
	if r.err = err; err != nil {
		return
	}
	defer rows.Close()
	for r.err == nil && rows.Next() {
		if r.err = rows.Scan(fields...); r.err == nil {
			row()
		}
	}
	r.err = errors.Join(r.err, rows.Err())
}

func (r *reader) links(path string) (links []board.Link) {
	var l board.Link
	r.each("SELECT requirement, test_id, linked_by FROM links WHERE project = ? AND requirement != '' AND test_id != '' ORDER BY 1, 2", path,
		func() { links = append(links, l) }, &l.Requirement, &l.Test, &l.By)
	return links
}

func (r *reader) runs(path string) (runs []Run) {
	var run board.Run
	r.each("SELECT run_id, imported_at, report_path, report_sha256, provenance, code_digest, tracked_files, tests FROM runs WHERE project = ? ORDER BY imported_at, rowid", path, func() {
		run.CodeDigest, run.OlderReport = strings.CutPrefix(run.CodeDigest, "older-report:")
		runs = append(runs, Run{Run: run})
	}, &run.ID, &run.ImportedAt, &run.ReportPath, &run.ReportSHA256, &run.Provenance, &run.CodeDigest, &run.TrackedFiles, &run.Tests)
	for i := range runs {
		result := board.Result{Early: runs[i].OlderReport}
		r.each("SELECT test_id, outcome, message FROM results WHERE run_id = ? ORDER BY seq", runs[i].ID, func() {
			if !slices.Contains([]report.Outcome{report.Pass, report.Fail, report.Skipped}, result.Outcome) {
				result.Outcome = report.Error
			}
			runs[i].Results = append(runs[i].Results, result)
		}, &result.ID, &result.Outcome, &result.Message)
		runs[i].Counts = board.Count(runs[i].Results)
	}
	return runs
}

func (r *reader) signoffs(path string) (signoffs []board.Signoff) {
	s := board.Signoff{Detail: board.ReviewDetail{Imported: true}}
	r.each("SELECT requirement, decision, note, reviewer, reviewed_at, criterion_digest, code_digest FROM reviews "+
		"WHERE project = ? AND decision IN ('accepted', 'rejected') ORDER BY review_id", path, func() { signoffs = append(signoffs, s) },
		&s.Subject.Requirement, &s.Detail.Decision, &s.Detail.Note, &s.Detail.By, &s.Detail.At, &s.Subject.Wording, &s.Subject.Digest)
	return signoffs
}
