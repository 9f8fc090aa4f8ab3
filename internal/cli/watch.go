package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/schedule"
)

func (a *app) watch() *cobra.Command {
	var in ops.WatchInput
	var once bool
	wait := schedule.Interval(ops.DefaultWait)
	c := &cobra.Command{
		Use:   "watch",
		Short: "Prepare a release whenever the sources change",
		Long: `Looks for changed sources and prepares one release for you to approve. It never
approves, and never writes to a document. It keeps watching until Ctrl-C.

With --once it looks once, for a scheduler, and prints nothing unless there is
something new. Each run leaves a receipt. A run that fails shows in the inbox,
and so does one that does not come when --every said that it would.`,
		Example: `  tieout watch
  tieout watch schedule --every 1h     the lines below, filled in for this project

  cron:
  0 * * * * /usr/local/bin/tieout -C /work/pack watch --once --every 1h
  Windows Task Scheduler:
  schtasks /Create /TN tieout /SC HOURLY /TR "'C:\Tools\tieout.exe' -C 'D:\Pack' watch --once --every 1h"
  Hermes, with the script that watch schedule prints:
  hermes cron create "0 * * * *" --no-agent --script tieout.py --deliver local --name tieout`,
		Args: takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			in.Wait = &wait
			switch {
			case once:
				return a.watchOnce(c.Context(), in)
			case a.bounds != nil: // a failure could name the path of the state to an agent that had time to use it
				return usage("in a sandbox, watch needs --once")
			case a.json:
				return usage("--json prints one object, so it needs --once")
			}
			return a.keepWatching(c.Context(), in)
		},
	}
	c.Flags().BoolVar(&once, "once", false, "look once, and exit")
	c.Flags().TextVar(&in.Every, "every", in.Every, "runs come at most `TIME` apart, as in 15m, 6h or 1d; the inbox reports a missed one")
	c.Flags().TextVar(&wait, "wait", wait, "wait up to `TIME` for a file that is being saved")
	c.Flags().Lookup("every").DefValue = ""
	// A flag's error must have no code of its own, to be reported as wrong usage.
	c.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return errors.New(err.Error()) })
	trackFlag(c, &in.Tracking)
	c.AddCommand(a.receipts(), a.scheduleLines(), a.endWatch())
	return c
}

// watcher is an agent at this machine. It shows no progress, which a scheduler would send as mail.
func (a *app) watcher() *ops.Session {
	s, stop := a.session()
	stop()
	s.Role, s.Progress = ops.Agent, nil
	return s
}

func (a *app) watchOnce(ctx context.Context, in ops.WatchInput) error {
	out, err := ops.Watch.Call(ctx, a.watcher(), in)
	if err != nil {
		return err
	}
	return emit(a, out, a.showWatched)
}

func (a *app) keepWatching(ctx context.Context, in ops.WatchInput) error {
	// Ctrl-C is the owner ending the watch. Any other end, such as a restart, should show as a missed run.
	interrupted, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	running, stopRunning := signal.NotifyContext(interrupted, syscall.SIGTERM, syscall.SIGHUP)
	defer stopRunning()

	started, failure := false, ""
	err := ops.KeepWatching(running, a.watcher(), in, func(out ops.Watched, err error) {
		if !started {
			a.out.line(plain("Watching. Nothing is written until you approve it. Ctrl-C stops."))
		}
		switch {
		case err != nil && err.Error() != failure:
			failure = err.Error()
			_ = a.out.flush()
			a.report(problem.From(err))
		case err == nil && failure != "":
			failure = ""
			a.out.heading(dim(when(out.Receipt.At)+"  "), green("Watching works again."))
			fallthrough
		case err == nil:
			if out.Receipt.Outcome != ops.Quiet {
				a.out.heading(dim(when(out.Receipt.At)))
			}
			a.showWatched(out)
		}
		started, _ = true, a.out.flush() // a failure to write shows at the last flush
	})
	if err != nil {
		return err
	}
	if in.Every > 0 && errors.Is(interrupted.Err(), context.Canceled) {
		if _, err := call(ctx, a, ops.EndWatch, ops.None{}); err != nil {
			return err
		}
	}
	a.next("Stopped watching. See what waits for you", "inbox")
	return nil
}

// showWatched is brief, since it may arrive as a mail or in a chat. Approving shows every change.
func (a *app) showWatched(out ops.Watched) {
	switch r := out.Release; {
	case out.Receipt.Outcome == ops.Quiet:
	case r != nil:
		a.showHeader("Release", r.Header)
		a.out.line(plain(tally(r.Changes) + "."))
		a.showChanges(out.Changes)
		a.showFindings(append(r.Findings, out.Findings...))
		a.showProblems(out.Problems)
		a.next("Nothing has been written yet. To see the changes and publish them", "approve "+r.ID)
	default:
		a.out.line(plain("No release was prepared, but there is something new."))
		a.showChanges(out.Changes)
		a.showFindings(out.Findings)
		a.showProblems(out.Problems)
		if refresh.Count(out.Changes, refresh.Held) > 0 {
			a.nextForUnwritten(out.Changes)
		} else {
			a.next("See all that waits for you", "inbox")
		}
	}
}

func (a *app) receipts() *cobra.Command {
	var all bool
	c := &cobra.Command{
		Use:     "receipts",
		Short:   "List the runs of watch",
		Example: "  tieout watch receipts",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Receipts, ops.None{}, func(out ops.ReceiptList) { a.showReceipts(out, all) })
		},
	}
	c.Flags().BoolVar(&all, "all", false, "list all that are kept, not only the latest")
	return c
}

func (a *app) showReceipts(out ops.ReceiptList, all bool) {
	const latest = 20
	switch s := out.Schedule; {
	case s == nil:
		a.out.line(plain("No runs are expected."))
	case out.Missed:
		a.out.line(red("A run was due at "+when(s.Due())+", and has not come."), plain(" It should run every "+s.Every.String()+"."))
	default:
		a.out.line(plain("It runs every " + s.Every.String() + ". The next is due by " + when(s.Due()) + "."))
	}
	var rows [][]span
	for i, r := range out.Receipts {
		if i == latest && !all {
			rows = append(rows, under(3, dim("and "+say.Count(len(out.Receipts)-i, "earlier run")+": add --all")))
			break
		}
		style := map[ops.Outcome]func(string) span{ops.Prepared: green, ops.News: yellow, ops.Failed: red}[r.Outcome]
		if style == nil {
			style = dim
		}
		if r.Outcome == ops.Prepared {
			r.Summary = r.Release + ": " + r.Summary
		}
		rows = append(rows, []span{dim(when(r.At)), style(string(r.Outcome)), plain(r.Summary)})
		if !r.MissedSince.IsZero() {
			rows = append(rows, []span{dim(when(r.MissedSince)), red("missed"), plain("no run came from this time until the one above")})
		}
	}
	a.out.table(rows)
	switch {
	case out.Missed:
		a.next("Look at the scheduler. If you have stopped it on purpose", "watch end")
	case out.Schedule == nil:
		a.next("To have it run by itself", "watch schedule")
	default:
		a.next("See what waits for you", "inbox")
	}
}

func (a *app) scheduleLines() *cobra.Command {
	var in ops.Timetable
	c := &cobra.Command{
		Use:     "schedule",
		Short:   "Print the lines that make a scheduler watch this project",
		Long:    "Prints what to give cron or Windows Task Scheduler, and Hermes. It installs nothing.",
		Example: "  tieout watch schedule\n  tieout watch schedule --every 15m",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.ScheduleLines, in, func(out schedule.Lines) {
				if runtime.GOOS == "windows" {
					a.out.line(bold("Task Scheduler: "), plain("run this once, in PowerShell"))
					a.out.line(plain(out.TaskScheduler))
				} else {
					a.out.line(bold("cron: "), plain("add this line with crontab -e"))
					a.out.line(plain(out.Cron))
				}
				a.out.heading(bold("Hermes: "), plain("save this as scripts/"+out.HermesFile+" in Hermes' home folder"))
				for line := range strings.Lines(out.HermesScript) {
					a.out.line(plain(strings.TrimSuffix(line, "\n")))
				}
				a.out.heading(plain("and run this, with --deliver telegram or another chat if you like"))
				a.out.line(plain(out.Hermes))
				a.next("Later, see that it has run", "watch receipts")
			})
		},
	}
	c.Flags().TextVar(&in.Every, "every", in.Every, "run every `TIME`, as in 15m, 6h or 1d")
	c.Flags().Lookup("every").DefValue = "1h"
	return c
}

func (a *app) endWatch() *cobra.Command {
	return &cobra.Command{
		Use:   "end",
		Short: "Say that the schedule has ended",
		Long: `The inbox then reports no missed run, and no last failure. Remove the job from
your scheduler yourself: if it runs again, runs are expected again.`,
		Example: "  tieout watch end",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.EndWatch, ops.None{}, func(ops.Watched) {
				a.out.line(plain("No more runs are expected. If a scheduler still has the job, remove it there."))
				a.next("See what else waits", "inbox")
			})
		},
	}
}
