package ops

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// ReportInput names a test report, or a folder of them.
type ReportInput struct {
	Report string `json:"report"`
	// Extent is for the owner.
	board.Extent
}

// ImportedRun is a run that has just been stored.
type ImportedRun struct {
	RunID    string       `json:"run_id"`
	Tests    int          `json:"tests"`
	Counts   board.Counts `json:"counts"`
	Warnings []string     `json:"warnings"`
}

// BoardImport imports test results.
var BoardImport = declare("board_import", Agent, "Import a test report, or a folder of them, as one run: JUnit XML, TRX, NUnit, TAP or go test -json.",
	onBoard(func(ctx context.Context, b *boardSpace, in ReportInput) (ImportedRun, error) {
		if in.Forgets() {
			if err := b.session.require(Owner, "forgetting the tests that have vanished"); err != nil {
				return ImportedRun{}, err
			}
		}
		found, err := b.findReports(in.Report)
		if err != nil {
			return ImportedRun{}, err
		}
		t, err := b.tracked(trustStamps)
		if err != nil {
			return ImportedRun{}, err
		}
		draft, err := b.draftRun(found, t, found.lastEdit(t))
		if err != nil {
			return ImportedRun{}, err
		}
		draft.Extent = in.Extent
		draft.noteNewer(found, t)
		if err := b.noteReuse(draft, t); err != nil {
			return ImportedRun{}, err
		}
		return b.storeRun(ctx, draft, t)
	}))

// foundReports are the files of one run.
type foundReports struct {
	// path is the file or the folder.
	path     string
	folder   bool
	files    []board.ReportFile
	warnings []string
}

func (b *boardSpace) findReports(given string) (found foundReports, err error) {
	if given == "" {
		return found, problem.New("usage", "name a report, or a folder of reports")
	}
	if found.path, err = b.session.inProject(b.Project, given); err != nil {
		return found, err
	}
	info, err := b.folder.Stat(found.path)
	if err != nil {
		return found, err
	}
	names, links := []string{found.path}, []string(nil)
	if found.folder = info.IsDir(); found.folder {
		if names, links, err = b.folder.ReportsIn(found.path); err != nil {
			return found, err
		}
	}
	for _, link := range links {
		found.warnings = append(found.warnings, "skipped "+link+": it is a symbolic link")
	}
	found.files, err = b.folder.ReadReports(names, b.settings.MaxReportMB)
	return found, err
}

func (f foundReports) holds(name string) bool {
	return slices.ContainsFunc(f.files, func(file board.ReportFile) bool { return file.Name == name })
}

// lastEdit returns when a tracked file was last changed. The reports may be tracked themselves, and do not count.
func (f foundReports) lastEdit(t trackedFiles) (last time.Time) {
	for _, entry := range t.listing {
		if entry.Modified().After(last) && !f.holds(entry.Name) {
			last = entry.Modified()
		}
	}
	return last
}

// runDraft is a run that is not stored yet.
type runDraft struct {
	board.Run
	reading board.Reading
}

func (b *boardSpace) draftRun(found foundReports, t trackedFiles, edited time.Time) (*runDraft, error) {
	b.session.progress("reading " + found.path)
	reading, err := board.ReadReports(found.files, found.folder, edited)
	if err != nil {
		return nil, err
	}
	if len(reading.Results) == 0 && len(reading.Failures) == 0 {
		return nil, problem.New("no_tests", "%s holds no test results", found.path).WithHint("check that the tests ran; the subfolders of a folder are not read")
	}
	draft := b.newDraft(found, t, reading)
	draft.OlderReport = reading.Newest.Before(edited)
	return draft, nil
}

func (b *boardSpace) newDraft(found foundReports, t trackedFiles, reading board.Reading) *runDraft {
	const idBytes = 6
	id := make([]byte, idBytes)
	_, _ = rand.Read(id) // never fails
	code, counts := (&board.State{Settings: b.settings, Files: t.files, Digest: t.digest}).Code(), board.Count(reading.Results)
	run := board.Run{
		ID: hex.EncodeToString(id), Project: b.Root, ImportedAt: board.Stamp(now()), ReportPath: found.path, ReportSHA256: reading.SHA256, Provenance: board.ByAgent,
		CodeDigest: code.Digest, TrackedFiles: code.TrackedFiles, Tests: counts.Total(), Counts: counts, Branch: b.folder.Branch(), Files: t.digest, Tracking: b.settings.Tracking(),
		Failures: reading.Failures, Warnings: append(reading.Warnings, found.warnings...),
	}
	if b.session.Role == Owner {
		run.Provenance = board.ByHuman
	}
	return &runDraft{run, reading}
}

// noteNewer lists the tracked files that the reports cannot have tested.
func (d *runDraft) noteNewer(found foundReports, t trackedFiles) {
	for _, entry := range t.listing {
		if entry.Modified().After(d.reading.Oldest) && !found.holds(entry.Name) {
			d.Newer = append(d.Newer, entry.Name)
		}
	}
	if d.OlderReport {
		d.Warnings = append(d.Warnings, fmt.Sprintf("the report is older than %s, so it may not have tested this code; run the tests again", say.List(d.Newer)))
	}
}

// doubt marks the whole run as perhaps not having tested some files.
func (d *runDraft) doubt(files []string, why string) {
	d.OlderReport, d.Newer, d.Warnings = true, files, append(d.Warnings, why)
	for i := range d.reading.Results {
		d.reading.Results[i].Early = true
	}
}

// noteReuse sees through a report that was copied or touched: its bytes were imported before, for other files.
func (b *boardSpace) noteReuse(d *runDraft, t trackedFiles) error {
	runs, err := b.runs()
	at := slices.IndexFunc(runs, func(r board.Run) bool { return r.ReportSHA256 == d.ReportSHA256 })
	if err != nil || at < 0 || d.OlderReport {
		return err
	}
	if !d.reading.Dated {
		// Its bytes are the same whenever the same tests pass, so only the file's time tells a new one.
		lost := slices.IndexFunc(runs[at:], func(r board.Run) bool {
			return r.Lost() && r.ReportPath == d.ReportPath && board.Stamp(d.reading.Newest) <= r.ImportedAt
		})
		if lost >= 0 {
			d.doubt(nil, fmt.Sprintf("the report is older than run %s, which gave no results; run the tests again", runs[at+lost].ID))
		}
		return nil
	}
	first := runs[at]
	var changed []string
	if first.Files != "" {
		if changed, err = b.changedSince(first, t.files); err != nil {
			return err
		}
	}
	if later := slices.IndexFunc(runs[at:], func(r board.Run) bool {
		return r.ReportSHA256 != d.ReportSHA256 && r.ReportPath == d.ReportPath && r.Files == d.Files && r.Counts.Fail+r.Counts.Error+len(r.Failures) > 0
	}); later >= 0 {
		d.doubt(nil, fmt.Sprintf("this very report was imported as run %s, before the failures of run %s; run the tests again", first.ID, runs[at+later].ID))
		return nil
	}
	// Some of a folder may have been left over even then, and a copy loses the times that told so.
	if !first.OlderReport && len(first.Newer) <= len(d.Newer) && len(changed) == 0 && (first.Files != "" || first.CodeDigest == d.CodeDigest) {
		return nil
	}
	doubted := slices.Concat(changed, first.Newer, d.Newer)
	slices.Sort(doubted)
	if first.Files == "" || first.OlderReport && len(first.Newer) == 0 {
		doubted = nil // which stands for all
	}
	d.doubt(slices.Compact(doubted), fmt.Sprintf("this very report was imported as run %s, and is older than the code; run the tests again", first.ID))
	return nil
}

func (b *boardSpace) storeRun(ctx context.Context, d *runDraft, t trackedFiles) (ImportedRun, error) {
	runs, err := b.runs()
	if err != nil {
		return ImportedRun{}, err
	}
	standing, err := b.standing(board.InOrder(runs, d.Branch, t.digest))
	if err != nil {
		return ImportedRun{}, err
	}
	if len(d.Newer) > board.MaxNewer {
		d.Newer = nil
	}
	const mostListed = 100
	d.Failures, d.Warnings = board.FirstOf(d.Failures, mostListed), board.FirstOf(d.Warnings, mostListed)
	if vanished := standing.Add(d.Run, d.reading.Results); len(vanished) > 0 && !d.Lost() {
		fate := "any earlier result stays, with its own freshness, until the owner imports the whole suite with --complete"
		if d.Forgets() {
			fate = "any earlier result is forgotten"
		}
		d.Warnings = append(d.Warnings, fmt.Sprintf("%s vanished since an earlier run: %s; %s", say.Count(len(vanished), "test"), say.List(vanished), fate))
	}
	place := d.ImportedAt // after every other run, even if the clock has been set back
	for _, run := range runs {
		place = max(place, run.ImportedAt)
	}
	err = b.store.Update(ctx, func(tx store.Tx) error {
		if err := tx.AddFileSet(b.ID, t.digest, t.files.Encode()); err != nil {
			return err
		}
		return b.addRun(tx, place, d.Run, d.reading.Results)
	})
	if err == nil {
		b.remember(standingCache, "", standing)
		if n := len(standing.Runs); n > keptRuns && n%thinEvery == 0 {
			_ = b.thin(ctx, standing, keptRuns) // the run is stored, and a later import tries again
		}
	}
	return ImportedRun{d.ID, d.Tests, d.Counts, d.Warnings}, err
}

// RunList is a project's runs, newest first.
type RunList struct {
	Runs []board.Run `json:"runs"`
}

// BoardRuns lists the runs.
var BoardRuns = declare("board_runs", Reader, "List the imported test runs with their counts, newest first.",
	onBoard(func(_ context.Context, b *boardSpace, _ None) (RunList, error) {
		runs, err := b.runs()
		slices.Reverse(runs)
		return RunList{runs}, err
	}))

// OneRun picks a run, and some of its results.
type OneRun struct {
	// RunID is "" for the latest.
	RunID string `json:"run_id,omitempty"`
	// Failing leaves out the results that passed or were skipped.
	Failing bool `json:"failing,omitempty"`
	Offset  int  `json:"offset,omitempty"`
	// Limit is 500 unless given.
	Limit int `json:"limit,omitempty"`
}

// RunDetail is a run with a page of its results, in the report's order.
type RunDetail struct {
	Run     board.Run      `json:"run"`
	Results []board.Result `json:"results"`
	Total   int            `json:"total"`
	// NextOffset is left out on the last page.
	NextOffset int `json:"next_offset,omitempty"`
}

// BoardRunDetail reads one run.
var BoardRunDetail = declare("board_run_detail", Reader, "Show one test run and its results, a page at a time.",
	onBoard(func(_ context.Context, b *boardSpace, in OneRun) (out RunDetail, err error) {
		runs, err := b.runs()
		if err != nil {
			return out, err
		}
		at := len(runs) - 1
		if in.RunID != "" {
			at = slices.IndexFunc(runs, func(r board.Run) bool { return r.ID == in.RunID })
		}
		switch {
		case len(runs) == 0:
			return out, problem.New("no_run", "no test run has been imported").WithHint("import one with: tieout board import REPORT")
		case at < 0:
			return out, problem.New("no_run", "there is no run %q", say.Clip(in.RunID, 40)).WithHint("the latest is %s", runs[len(runs)-1].ID)
		}
		results, err := b.results(runs[at].ID)
		if in.Failing {
			results = slices.DeleteFunc(results, func(r board.Result) bool { return !r.Outcome.Failing() })
		}
		const usualPage = 500
		if in.Limit <= 0 {
			in.Limit = usualPage
		}
		start := min(max(in.Offset, 0), len(results))
		end := start + min(in.Limit, len(results)-start)
		out = RunDetail{Run: runs[at], Results: results[start:end], Total: len(results)}
		if end < len(results) {
			out.NextOffset = end
		}
		return out, err
	}))
