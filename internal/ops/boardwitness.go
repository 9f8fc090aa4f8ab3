package ops

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/board/fileset"
	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/checkout"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// TestCommand is a command that runs tests.
type TestCommand struct {
	Command []string `json:"command"`
	// Report is the file or folder that it writes. Without one, every report that
	// it writes in the project is taken, or else its standard output.
	Report string `json:"report,omitempty"`
	board.Extent
	// Streams cannot come as JSON, so only the command line can have a program started.
	Streams *Streams `json:"-"`
}

// Streams are those of a command.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// WitnessedRun is the run that a command made.
type WitnessedRun struct {
	ImportedRun
	// Witnessed says that the report is new and that the tracked files held still. It claims no more.
	Witnessed  bool   `json:"witnessed"`
	Report     string `json:"report"`
	ExitStatus int    `json:"exit_status"`
	// OK says that it was witnessed and that nothing failed.
	OK bool `json:"ok"`
}

// BoardWitness runs the tests and imports their report.
var BoardWitness = declare("board_run", Owner, "Run a test command and import the report that it writes, as witnessed if the tracked files held still. Only from the command line.",
	func(ctx context.Context, s *Session, in TestCommand) (out WitnessedRun, err error) {
		if in.Streams == nil || len(in.Command) == 0 {
			return out, problem.New("usage", "tests are run only from the command line").WithHint("run: tieout board run -- COMMAND")
		}
		before, err := onBoard(func(_ context.Context, b *boardSpace, given string) (watchedFiles, error) { return b.watch(given) })(ctx, s, in.Report)
		if err != nil {
			return out, err
		}
		// The project is not locked meanwhile: tests take long, and may look at the board themselves.
		ended := s.runTests(ctx, in, before.maxOutput)
		return onBoard(func(ctx context.Context, b *boardSpace, in TestCommand) (WitnessedRun, error) {
			return b.importWitnessed(ctx, in, before, ended)
		})(context.WithoutCancel(ctx), s, in) // a run that was stopped is noted too
	})

// watchedFiles are the tracked files and the possible reports before a command.
type watchedFiles struct {
	trackedFiles
	// under is where reports are looked for.
	under     string
	reports   checkout.Listing
	maxOutput int64
}

func (b *boardSpace) watch(reportPath string) (w watchedFiles, err error) {
	w.under, w.maxOutput = ".", checkout.MaxRun(b.settings.MaxReportMB)
	if reportPath != "" {
		absolute, err := filepath.Abs(b.session.path(reportPath))
		if err == nil {
			w.under, err = b.Relative(absolute)
		}
		if err != nil {
			return w, err
		}
	}
	if w.trackedFiles, err = b.tracked(readAll); err == nil {
		w.reports, err = b.folder.PossibleReports(w.under)
	}
	return w, err
}

// ending is how a command ended. Its output is kept up to one byte past the limit.
type ending struct {
	status int
	// stopped is set if a signal ended it, or it never started.
	stopped error
	output  bytes.Buffer
	limit   int64
}

func (e *ending) Write(p []byte) (int, error) {
	e.output.Write(p[:min(int64(len(p)), e.limit+1-int64(e.output.Len()))])
	return len(p), nil
}

func (s *Session) runTests(ctx context.Context, in TestCommand, maxOutput int64) *ending {
	ended := &ending{limit: maxOutput}
	command := exec.CommandContext(ctx, in.Command[0], in.Command[1:]...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = s.Dir, in.Streams.In, io.MultiWriter(ended, in.Streams.Out), in.Streams.Err
	command.WaitDelay = 5 * time.Second // for a build daemon that outlives the command and keeps its output open
	// Runners clean up after themselves if they are asked to stop. WaitDelay ends one that does not.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	switch err := command.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		ended.stopped = problem.New("not_started", "%s cannot be started: no program of that name is on the PATH", in.Command[0]).
			WithHint("install it, or activate its environment; for a pipe or a redirection, name a shell: -- sh -c '...'")
	case command.ProcessState == nil:
		ended.stopped = problem.New("not_started", "%s cannot be started: %w", in.Command[0], err).WithHint("check its path, and that it may be run")
	default:
		// A runner that is interrupted may still write a report, of the tests that it got to.
		if ended.status = command.ProcessState.ExitCode(); ended.status < 0 || ctx.Err() != nil {
			ended.stopped = problem.New("interrupted", "%s was stopped (%s), so no result was imported", in.Command[0], command.ProcessState)
		}
	}
	return ended
}

func (b *boardSpace) importWitnessed(ctx context.Context, in TestCommand, before watchedFiles, ended *ending) (out WitnessedRun, err error) {
	after, err := b.tracked(readAll)
	if err != nil {
		return out, err
	}
	var draft *runDraft
	found, err := b.newReports(in, before, ended)
	if err == nil {
		draft, err = b.draftRun(found, after, time.Time{})
	}
	if err != nil {
		return out, errors.Join(err, b.noteLostRun(ctx, in, cmp.Or(found.path, before.under), ended, after, err))
	}
	draft.Command, draft.Extent = in.Command, in.Extent
	moved := slices.Concat(checkout.Touched(before.listing, after.listing), fileset.Changed(before.files, after.files))
	slices.Sort(moved)
	switch moved = slices.DeleteFunc(slices.Compact(moved), found.holds); {
	case len(moved) > 0:
		draft.doubt(moved, fmt.Sprintf("not witnessed: %s changed while the tests ran; if the tests write there, list it under exclude in %s", say.List(moved), board.SettingsFile))
	case len(after.files) == 0:
		draft.Warnings = append(draft.Warnings, "not witnessed: no file is tracked, so there was nothing to watch")
	default:
		draft.Witnessed, draft.Provenance = true, board.Witnessed
	}
	failing := draft.Counts.Fail + draft.Counts.Error + len(draft.Failures)
	if ended.status != 0 && failing == 0 {
		failure := fmt.Sprintf("the command ended with status %d, though its report shows no failure", ended.status)
		draft.Failures, draft.Warnings = []string{failure}, append(draft.Warnings, failure)
	}
	out = WitnessedRun{Witnessed: draft.Witnessed, Report: found.path, ExitStatus: ended.status, OK: draft.Witnessed && failing == 0 && ended.status == 0}
	out.ImportedRun, err = b.storeRun(ctx, draft, after)
	return out, err
}

// noteLostRun stores a command that left no usable report as a failed run of its suite. Otherwise the results of the
// run before would stand as if nothing had happened.
func (b *boardSpace) noteLostRun(ctx context.Context, in TestCommand, under string, ended *ending, t trackedFiles, cause error) error {
	runs, err := b.runs()
	path, known := board.ReportOf(runs, in.Command, under)
	if err != nil || !known && ended.status == 0 { // nothing says that it runs tests at all
		return err
	}
	failure := []string{"the last run gave no results: " + cause.Error()}
	draft := b.newDraft(foundReports{path: cmp.Or(path, outputOf(in.Command))}, t, board.Reading{Results: []board.Result{}, Failures: failure, Warnings: failure})
	draft.Command = in.Command
	_, err = b.storeRun(ctx, draft, t)
	return err
}

func outputOf(command []string) string {
	return "output of " + say.Clip(strings.Join(command, " "), 120)
}

// newReports returns the reports that a command wrote. Those that it left as they were are not part of the run.
func (b *boardSpace) newReports(in TestCommand, before watchedFiles, ended *ending) (found foundReports, err error) {
	if ended.stopped != nil {
		return found, ended.stopped
	}
	listing, err := b.folder.PossibleReports(before.under)
	if err != nil {
		return found, err
	}
	written := slices.DeleteFunc(checkout.Touched(before.reports, listing), func(name string) bool {
		return name != before.under && !b.folder.MayBeReport(name)
	})
	if found.files, err = b.folder.ReadReports(written, b.settings.MaxReportMB); err != nil {
		return found, err
	}
	switch {
	case len(written) == 1:
		found.path = written[0]
	case len(written) > 1:
		found.path, found.folder = commonFolder(written), true
	case in.Report != "":
		return found, problem.New("no_report", "the command ended with status %d and wrote no report at %s", ended.status, before.under).
			WithHint("a report that was there before is not imported; check the runner's options")
	case int64(ended.output.Len()) > ended.limit:
		return found, problem.New("too_large", "the command wrote no report, and its output is over %d MB", ended.limit/checkout.MB).
			WithHint("have it write a report, or raise max_report_mb in %s", board.SettingsFile)
	case !report.Recognises(ended.output.Bytes()):
		return found, problem.New("no_report", "the command ended with status %d and wrote no report, in the project or on its output", ended.status).
			WithHint("add the runner's option for one, such as pytest --junitxml=report.xml or go test -json")
	default:
		found.path = outputOf(in.Command)
		found.files = []board.ReportFile{{Name: found.path, Data: ended.output.Bytes(), Modified: now()}}
	}
	return found, nil
}

func commonFolder(names []string) string {
	folder := path.Dir(names[0])
	for folder != "." && slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, folder+"/") }) {
		folder = path.Dir(folder)
	}
	return folder
}
