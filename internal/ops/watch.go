package ops

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/schedule"
)

// watcherName is recorded on the releases that watch stages. They are the only ones that it takes back.
const watcherName = "tieout watch"

const (
	// DefaultWait is how long a run waits for files that are being saved.
	DefaultWait = time.Minute
	// settleTime is how long a file must have been left alone to count as saved.
	// Half a CSV file can be read, so only time tells.
	settleTime = 2 * time.Second
	// lookInterval is how often KeepWatching compares the sizes and times of files.
	lookInterval = 2 * time.Second
	// runInterval is how often it runs even if those are the same, since a network drive can misreport them.
	runInterval = 5 * time.Minute
)

// WatchInput says how to watch.
type WatchInput struct {
	// Every, if given, is when the next run will come. The inbox reports it if it does not.
	Every schedule.Interval `json:"every,omitempty"`
	// Wait is the longest that a run waits for files that are being saved; a minute unless given.
	Wait *schedule.Interval `json:"wait,omitempty"`
	Tracking
}

// Watched is what one run did. Changes, Findings and Problems are only those that no earlier run reported.
type Watched struct {
	Receipt Receipt `json:"receipt"`
	// Release is the one that this run staged, or nil.
	Release  *Release          `json:"release"`
	Changes  []refresh.Change  `json:"changes"`
	Findings []refresh.Finding `json:"findings"`
	Problems []FileProblem     `json:"problems"`
}

// Watch is one run of a schedule.
var Watch = declare("watch", Agent, "Look once for changed sources, prepare at most one release, and leave a receipt. It never approves.",
	inWatched(func(ctx context.Context, s *Session, w watched, in WatchInput) (Watched, error) {
		out, memory, err := s.asWatcher().runPatiently(ctx, in)
		if err != nil && !w.Present() {
			err = problem.New("no_folder", "the project is no longer at %s", w.Root).
				WithHint("connect its drive; if it has moved, correct the schedule; or stop expecting runs: tieout watch end")
		}
		if errors.Is(err, context.Canceled) {
			return out, problem.New("cancelled", "the run was stopped before it had staged anything")
		}
		if err != nil {
			out.Receipt = Receipt{Outcome: Failed, Summary: err.Error(), Error: problem.From(err)}
		}
		receipt := &out.Receipt
		receipt.At = now()
		errRecord := w.record(ctx, receipt, func(state *watchState) {
			if in.Every > 0 {
				if state.Schedule != nil && state.Schedule.Missed(receipt.At) {
					receipt.MissedSince = state.Schedule.Due()
				}
				state.Schedule = &schedule.Schedule{Every: in.Every, Last: receipt.At}
			}
			if err == nil {
				state.Memory = memory
			}
		})
		if err == nil {
			err = errRecord
		}
		return out, err
	}))

// asWatcher returns the session as an agent's, whoever started it, so that nothing it calls can decide.
func (s *Session) asWatcher() *Session {
	watcher := *s
	watcher.Role, watcher.Caller.Name = min(s.Role, Agent), watcherName
	return &watcher
}

// unsaved is the error of an attempt that a little waiting may cure.
type unsaved struct{ error }

func (u unsaved) Unwrap() error { return u.error }

// runPatiently makes attempts until the files are saved or the time is up. The
// project is locked only during each, so other commands go on meanwhile.
func (s *Session) runPatiently(ctx context.Context, in WatchInput) (Watched, *watchMemory, error) {
	limit := DefaultWait
	if in.Wait != nil {
		limit = time.Duration(*in.Wait)
	}
	run := &watchRun{WatchInput: in}
	for waited := time.Duration(0); ; waited += settleTime {
		run.lastAttempt = waited >= limit
		out, err := inWorkspace(run.attempt)(ctx, s, None{})
		cause, waiting := errors.AsType[unsaved](err)
		if !waiting {
			return out, run.memory, err
		}
		if run.lastAttempt {
			if limit > 0 {
				err = fmt.Errorf("%w (still so after %s)", cause.error, schedule.Interval(limit))
			}
			return out, nil, err
		}
		s.progress("waiting for a file to be saved")
		if err := s.pause(ctx, settleTime); err != nil {
			return out, nil, err
		}
	}
}

func (s *Session) pause(ctx context.Context, d time.Duration) error {
	if s.sleep != nil {
		s.sleep(d)
		return ctx.Err()
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// KeepWatching calls Watch whenever the project's files change, and at every
// interval besides, until ctx ends. Each result goes to report, failures too: it
// returns an error only if there is no project to watch.
func KeepWatching(ctx context.Context, s *Session, in WatchInput, report func(Watched, error)) error {
	if _, err := Receipts.Call(ctx, s, None{}); err != nil {
		return err
	}
	interval := runInterval
	if in.Every > 0 {
		interval = min(interval, time.Duration(in.Every))
	}
	for ctx.Err() == nil {
		before := s.glance()
		if out, err := Watch.Call(ctx, s, in); err == nil || ctx.Err() == nil {
			report(out, err)
		}
		step := min(lookInterval, interval)
		for waited := step; s.pause(ctx, step) == nil && waited < interval && s.glance() == before; {
			waited += step
		}
	}
	return nil
}

// glance identifies the project's files without opening any, or its lock.
func (s *Session) glance() string {
	root, found, _ := s.root() // the next run will say what is wrong
	if !found {
		return ""
	}
	settings, listed, _ := (&workspace{Project: project.Project{Root: root}, session: s}).list()
	return fmt.Sprint(settings, looksOf(listed))
}

// A look is what can be known of a file without opening it.
type look struct{ size, modified int64 }

func looksOf(listed []project.File) map[string]look {
	looks := map[string]look{}
	for _, file := range listed {
		looks[file.Name] = look{file.Size, file.Modified.UnixNano()}
	}
	return looks
}
