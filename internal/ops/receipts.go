package ops

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/schedule"
	"github.com/tieout/tieout/internal/store"
)

// Outcome is how a run of watch ended.
type Outcome string

// The outcomes. Their values are stored.
const (
	// Quiet is a run with nothing new to say.
	Quiet Outcome = "quiet"
	// Prepared is a run that staged a release.
	Prepared Outcome = "prepared"
	// News is a run that staged nothing, and found something that the owner should know.
	News   Outcome = "news"
	Failed Outcome = "failed"
	// Ended is no run: it records that the schedule was ended.
	Ended Outcome = "ended"
)

// Receipt is the record of one run.
type Receipt struct {
	At      time.Time `json:"at"`
	Outcome Outcome   `json:"outcome"`
	Summary string    `json:"summary"`
	// Release is the id of the release that was staged, or that already waits or was turned down.
	Release string         `json:"release,omitempty"`
	Error   *problem.Error `json:"error,omitempty"`
	// MissedSince is when a run was due that never came, if this is the first after it.
	MissedSince time.Time `json:"missed_since,omitzero"`
}

// watchState is what is stored between runs.
type watchState struct {
	Schedule *schedule.Schedule `json:"schedule,omitempty"`
	// Failure is the last run, if that failed.
	Failure *Receipt `json:"failure,omitempty"`
	// Memory is nil until a run has succeeded.
	Memory *watchMemory `json:"memory,omitempty"`
}

func readWatchState(tx store.Tx, project string) (state watchState, err error) {
	row, err := tx.Watch(project)
	if err == nil && row != nil {
		err = decodeRow("watch", row, &state)
	}
	return state, err
}

// watched is a project whose receipts can be read and written. It is not locked, and its folder may be missing.
type watched struct {
	project.Project
	store *store.Store
}

// watched finds the session's project even if its drive is disconnected, since
// that is just the failure that must be recorded. The caller closes the store.
func (s *Session) watched(ctx context.Context) (watched, error) {
	st, err := s.openStore(ctx)
	if err != nil {
		return watched{}, err
	}
	p, err := s.projectIn(ctx, st)
	if err != nil {
		_ = st.Close()
	}
	return watched{p, st}, err
}

func (s *Session) projectIn(ctx context.Context, st *store.Store) (project.Project, error) {
	root, found, errFolder := s.root()
	if found {
		return project.Open(ctx, st, root)
	}
	path, _ := filepath.Abs(s.path(".")) // if it fails, no project has that path
	known, err := st.Projects()
	switch at := slices.IndexFunc(known, func(p store.Project) bool { return p.Path == path || p.Path == root }); {
	case err != nil:
		return project.Project{}, err
	case at >= 0:
		return project.Project{ID: known[at].ID, Root: known[at].Path}, nil
	case errFolder != nil:
		return project.Project{}, errFolder
	}
	return project.Project{}, noProject(root)
}

// inWatched makes an operation of a function that works on a project's receipts.
func inWatched[In, Out any](run func(context.Context, *Session, watched, In) (Out, error)) func(context.Context, *Session, In) (Out, error) {
	return func(ctx context.Context, s *Session, in In) (out Out, err error) {
		w, err := s.watched(ctx)
		if err != nil {
			return out, err
		}
		defer func() { _ = w.store.Close() }() // all that matters was committed
		return run(ctx, s, w, in)
	}
}

// record stores a receipt together with a change to the state, which may complete the receipt.
func (w watched) record(ctx context.Context, receipt *Receipt, change func(*watchState)) error {
	return w.store.Update(context.WithoutCancel(ctx), func(tx store.Tx) error {
		state, err := readWatchState(tx, w.ID)
		if err != nil {
			return err
		}
		change(&state)
		if state.Failure = nil; receipt.Outcome == Failed {
			state.Failure = receipt
		}
		row, err := json.Marshal(state)
		if err == nil {
			err = tx.PutWatch(w.ID, row)
		}
		if err == nil {
			row, err = json.Marshal(receipt)
		}
		if err != nil {
			return err
		}
		return tx.AddReceipt(w.ID, receipt.Outcome == Quiet && receipt.MissedSince.IsZero(), row)
	})
}

// ReceiptList is what watch has done in a project.
type ReceiptList struct {
	// Schedule is nil if no runs are expected, and Missed says that one is overdue.
	Schedule *schedule.Schedule `json:"schedule"`
	Missed   bool               `json:"missed"`
	// Receipts are newest first.
	Receipts []Receipt `json:"receipts"`
}

// Receipts lists the runs of watch.
var Receipts = declare("receipts", Reader, "List the receipts of the runs of watch, newest first, and say whether a run is overdue.",
	inWatched(func(_ context.Context, _ *Session, w watched, _ None) (out ReceiptList, err error) {
		state, err := readWatchState(w.store.Tx, w.ID)
		if err != nil {
			return out, err
		}
		rows, err := w.store.Receipts(w.ID)
		out = ReceiptList{state.Schedule, state.Schedule != nil && state.Schedule.Missed(now()), make([]Receipt, len(rows))}
		for i := 0; i < len(rows) && err == nil; i++ {
			err = decodeRow("receipts", rows[i], &out.Receipts[i])
		}
		return out, err
	}))

// EndWatch says that a schedule has ended. It is the owner's, because it silences the inbox.
var EndWatch = declare("end_watch", Owner, "Say that watch is no longer scheduled, so that the inbox reports no missed run or last failure.",
	inWatched(func(ctx context.Context, _ *Session, w watched, _ None) (out Watched, err error) {
		out.Receipt = Receipt{At: now(), Outcome: Ended, Summary: "no more runs are expected"}
		return out, w.record(ctx, &out.Receipt, func(state *watchState) { state.Schedule = nil })
	}))

// Timetable says how often to run.
type Timetable struct {
	// Every is an hour unless given.
	Every schedule.Interval `json:"every,omitempty"`
}

// ScheduleLines says how to schedule watch.
var ScheduleLines = declare("schedule_lines", Reader, "Give the lines that make cron, Task Scheduler or Hermes watch this project. It installs nothing.",
	inWatched(func(_ context.Context, s *Session, w watched, in Timetable) (schedule.Lines, error) {
		program, err := os.Executable()
		if err != nil {
			return schedule.Lines{}, err
		}
		words := slices.DeleteFunc(anchor.Terms(filepath.Base(w.Root)), func(word string) bool { return !isASCII(word) })
		job := schedule.Job{Name: strings.Join(slices.Concat([]string{"tieout"}, words, []string{w.ID[:4]}), "-"), Program: program, Project: w.Root, Every: in.Every}
		if job.Every == 0 {
			job.Every = schedule.Interval(time.Hour)
		}
		// A scheduler has none of the variables that may have chosen the state folder.
		if s.Home != "" || os.Getenv("TIEOUT_HOME") != "" || os.Getenv("XDG_DATA_HOME") != "" {
			if job.Home, err = s.homeName(); err != nil {
				return schedule.Lines{}, err
			}
		}
		return job.Lines()
	}))

func isASCII(text string) bool { return len(text) == len([]rune(text)) }

// The kinds of inbox item that watch causes.
const (
	watchFailed = "watch_failed"
	watchMissed = "watch_missed"
)

// watchItems returns what the inbox says of a project's watch.
func watchItems(tx store.Tx, p project.Project) ([]Item, error) {
	const layout = "2 Jan 2006 15:04"
	var items []Item
	state, err := readWatchState(tx, p.ID)
	if f := state.Failure; f != nil {
		summary := fmt.Sprintf("the run at %s failed: %s", f.At.Local().Format(layout), f.Summary)
		items = append(items, Item{Kind: watchFailed, Project: p, Summary: summary, Next: "watch --once"})
	}
	if s := state.Schedule; s != nil && s.Missed(now()) {
		summary := fmt.Sprintf("watch should run every %s, and has not since %s", s.Every, s.Last.Local().Format(layout))
		items = append(items, Item{Kind: watchMissed, Project: p, Summary: summary, Next: "watch receipts"})
	}
	return items, err
}
