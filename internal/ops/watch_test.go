package ops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/schedule"
)

// desk is a linked project in which no real time passes: each pause calls meanwhile.
type desk struct {
	*testing.T
	*Session
	pauses    int
	meanwhile func()
}

func sales(north int) []byte {
	return ot.Xlsx(ot.Sheet{Name: "Sales", Rows: [][]any{{"Region", "Revenue"}, {"North", north}, {"South", 7318}}})
}

func staff(engineers int) []byte {
	return fmt.Appendf(nil, "Team,Headcount\nSupport,2210\nEngineering,%d\n", engineers)
}

func newDesk(t *testing.T) *desk {
	t.Parallel()
	d := &desk{T: t, Session: &Session{Home: t.TempDir(), Dir: t.TempDir(), Role: Owner}, meanwhile: func() {}}
	d.sleep = func(time.Duration) {
		d.pauses++
		d.meanwhile()
	}
	d.save("sales.xlsx", sales(4125))
	d.save("staff.csv", staff(1482))
	d.save("report.docx", ot.Docx(ot.Para("North revenue was 4,125."), ot.Para("South revenue was 7,318.")))
	d.save("deck.pptx", ot.Pptx(ot.Slide{Title: "Sales", Blocks: []ot.Block{ot.Para("North revenue was 4,125.")}}))
	d.save("people.docx", ot.Docx(ot.Para("Engineering headcount was 1,482.")))
	do(d, Link, LinkInput{})
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// save writes a file as if that had been done an hour ago.
func (d *desk) save(name string, data []byte) {
	d.Helper()
	path, then := filepath.Join(d.Dir, name), time.Now().Add(-time.Hour)
	d.must(errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, then, then)))
}

func do[In, Out any](d *desk, op Op[In, Out], in In) Out {
	d.Helper()
	out, err := op.Call(d.Context(), d.Session, in)
	d.must(err)
	return out
}

func (d *desk) watch(want Outcome) Watched {
	d.Helper()
	out := do(d, Watch, WatchInput{})
	if said := len(out.Changes)+len(out.Findings)+len(out.Problems) > 0; out.Receipt.Outcome != want || (out.Release != nil) != (want == Prepared) || want == Quiet && said {
		d.Fatalf("got %+v, want a run that is %s", out, want)
	}
	return out
}

func (d *desk) inbox(want ...string) []Item {
	d.Helper()
	items := do(d, Inbox, None{}).Items
	var got []string
	for _, item := range items {
		got = append(got, strings.TrimSpace(item.Kind+" "+item.ID))
	}
	if !slices.Equal(got, want) {
		d.Fatalf("the inbox has %+v, want %v", items, want)
	}
	return items
}

func (d *desk) wantUnlocked() {
	d.Helper()
	locks, _ := filepath.Glob(filepath.Join(d.Home, "projects", "*", "lock"))
	unlock, ok, err := release.TryLock(locks[0])
	if !ok {
		d.Fatalf("the project is locked during a pause (%v)", err)
	}
	unlock()
}

func TestWatchKeepsOneReleaseWaiting(t *testing.T) {
	d := newDesk(t)
	d.watch(Quiet)
	d.save("sales.xlsx", sales(5000))
	first := d.watch(Prepared).Release
	d.watch(Quiet)
	d.inbox("release " + first.ID)

	d.save("sales.xlsx", sales(5100))
	second := d.watch(Prepared).Release
	d.inbox("release " + second.ID)
	d.save("notes.docx", ot.Docx(ot.Para("Nothing to see.")))
	d.watch(Quiet)

	d.save("sales.xlsx", sales(4125))
	d.watch(Quiet)
	d.inbox()
	if receipts := do(d, Receipts, None{}).Receipts; len(receipts) != 6 || receipts[2].Release != second.ID || d.pauses != 0 {
		t.Errorf("after %d pauses the receipts are %+v", d.pauses, receipts)
	}
}

func TestWatchDoesNotBringBackWhatTheOwnerRefused(t *testing.T) {
	d := newDesk(t)
	tracked := WatchInput{Tracking: Tracking{new(true)}}
	d.save("sales.xlsx", sales(5000))
	do(d, Reject, Decision{ID: do(d, Watch, tracked).Release.ID})
	d.watch(Quiet)
	// Saved again, with other bytes and the same figures.
	d.save("sales.xlsx", ot.Xlsx(ot.Sheet{Name: "Sales", Rows: [][]any{{"Region", "Revenue"}, {"North", 5000}, {"South", 7318}, {"West", 12}}}))
	d.watch(Quiet)

	d.save("sales.xlsx", sales(5100))
	id := d.watch(Prepared).Release.ID
	do(d, Approve, Decision{ID: id, Acknowledge: true})
	d.watch(Quiet)
	do(d, Approve, Decision{ID: do(d, Restore, RestoreInput{ID: id}).Release.ID})
	d.watch(Quiet)
	d.inbox()
}

func TestWatchLeavesATailoredReleaseAlone(t *testing.T) {
	d := newDesk(t)
	d.save("sales.xlsx", sales(5000))
	d.watch(Prepared)
	tailored := do(d, Prepare, PrepareInput{Files: []string{"deck.pptx"}}).Release
	d.watch(Quiet)
	d.inbox("release " + tailored.ID)

	d.save("staff.csv", staff(1500))
	beside := d.watch(Prepared).Release
	d.inbox("release "+beside.ID, "release "+tailored.ID)
	if !slices.Equal(beside.Files, []string{"people.docx"}) {
		t.Errorf("it has %v", beside.Files)
	}

	d.save("sales.xlsx", sales(5100)) // the tailored release can now never be approved
	d.inbox("release " + d.watch(Prepared).Release.ID)
}

func TestWatchWaitsOutASave(t *testing.T) {
	whole := sales(5000)
	for name, stages := range map[string][][]byte{
		"sales.xlsx": {nil, {}, whole[:len(whole)/2], whole},
		"staff.csv":  {staff(1)[:40], staff(15), staff(150), staff(5000)},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			path := filepath.Join(d.Dir, name)
			d.meanwhile = func() {
				d.wantUnlocked()
				switch {
				case d.pauses >= len(stages):
				case stages[d.pauses] == nil:
					d.must(os.Remove(path))
				default:
					ahead := time.Now().Add(time.Hour) // as a file server's clock may be
					d.must(errors.Join(os.WriteFile(path, stages[d.pauses], 0o600), os.Chtimes(path, ahead, ahead)))
				}
			}
			d.meanwhile()
			if changes := d.watch(Prepared).Release.Changes; changes[0].New != "5,000" || d.pauses != len(stages) {
				t.Errorf("after %d pauses it staged %+v", d.pauses, changes)
			}
		})
	}
}

func TestAFailureShowsInTheInboxUntilAGoodRun(t *testing.T) {
	d := newDesk(t)
	d.save("sales.xlsx", sales(5000)[:600])
	d.save("staff.csv", staff(1500))
	if _, err := Watch.Call(d.Context(), d.Session, WatchInput{}); problem.Code(err) != "cut_short" || d.pauses != int(DefaultWait/settleTime) {
		t.Fatalf("got %v after %d pauses", err, d.pauses)
	}
	if item := d.inbox(watchFailed)[0]; !strings.Contains(item.Summary, "sales.xlsx") {
		t.Errorf("it says %q", item.Summary)
	}
	d.save("sales.xlsx", sales(4125))
	d.inbox("release " + d.watch(Prepared).Release.ID)
}

func TestAMissingFolderIsAFailure(t *testing.T) {
	d := newDesk(t)
	d.Dir = do(d, Link, LinkInput{}).Project.Root
	d.must(os.RemoveAll(d.Dir))
	if _, err := Watch.Call(d.Context(), d.Session, WatchInput{}); problem.Code(err) != "no_folder" {
		t.Fatalf("got %v", err)
	}
	d.inbox(watchFailed)
	do(d, EndWatch, None{})
	d.inbox()
}

func TestAMissedRunShowsInTheInbox(t *testing.T) {
	d := newDesk(t)
	hourly := WatchInput{Every: schedule.Interval(time.Hour)}
	letTimePass := func() {
		w, err := d.watched(d.Context())
		d.must(err)
		d.must(w.record(d.Context(), &Receipt{Outcome: Quiet}, func(s *watchState) { s.Schedule.Last = s.Schedule.Last.Add(-2 * time.Hour) }))
		d.must(w.store.Close())
	}
	do(d, Watch, hourly)
	d.inbox()
	letTimePass()
	d.watch(Quiet) // a run by hand says nothing of the schedule
	d.inbox(watchMissed)
	if do(d, Watch, hourly).Receipt.MissedSince.IsZero() {
		t.Error("the receipt does not record the gap")
	}
	d.inbox()
	letTimePass()
	do(d, EndWatch, None{})
	d.inbox()
}

func TestNewsIsSaidOnce(t *testing.T) {
	d := newDesk(t)
	d.save("old.xls", []byte("not read"))
	d.watch(Quiet)
	d.save("sales v2.xlsx", sales(5000))
	if findings := d.watch(News).Findings; len(findings) != 1 || findings[0].Kind != "newer_source" {
		t.Errorf("got %+v", findings)
	}
	d.watch(Quiet)

	d.must(os.Remove(filepath.Join(d.Dir, "staff.csv")))
	if out := d.watch(News); len(out.Changes) != 1 || out.Changes[0].Action != "blocked" || len(out.Findings) != 1 {
		t.Errorf("got %+v", out)
	}
	d.pauses = 0
	d.save("notes.docx", ot.Docx(ot.Para("Nothing to see.")))
	if d.watch(Quiet); d.pauses != 0 {
		t.Error("it waited again for a file that is known to be gone")
	}
}

func TestAClaimThatTurnsFalseIsNewsThoughNoFigureChanges(t *testing.T) {
	d := newDesk(t)
	plan := func(budget int) []byte {
		return ot.Xlsx(ot.Sheet{Name: "Plan", Rows: [][]any{{"", "Actual", "Budget"}, {"Gross profit", 9412, budget}, {"Tax", 655, 702}}})
	}
	d.save("plan.xlsx", plan(9100))
	d.save("note.docx", ot.Docx(ot.Para("Gross profit was 9,412, ahead of budget.")))
	d.watch(Quiet)
	d.save("plan.xlsx", plan(9800))
	if findings := d.watch(News).Findings; len(findings) != 1 || findings[0].Severity != "read_first" {
		t.Errorf("got %+v", findings)
	}
	d.save("notes.docx", ot.Docx(ot.Para("Nothing to see.")))
	d.watch(Quiet)
}

func TestKeepWatchingRunsOnAChangeAndAtItsInterval(t *testing.T) {
	d := newDesk(t)
	ctx, stop := context.WithCancel(d.Context())
	defer stop()
	d.meanwhile = func() {
		switch d.wantUnlocked(); d.pauses {
		case 2:
			d.save("sales.xlsx", sales(50_000))
		case 9:
			stop()
		}
	}
	var runs []string
	d.must(KeepWatching(ctx, d.Session, WatchInput{Every: schedule.Interval(5 * lookInterval)}, func(out Watched, err error) {
		d.must(err)
		runs = append(runs, fmt.Sprint(d.pauses, " ", out.Receipt.Outcome))
	}))
	if want := []string{"0 quiet", "2 prepared", "7 quiet"}; !slices.Equal(runs, want) {
		t.Errorf("got %v, want %v", runs, want)
	}
}

func TestTheWatcherCannotDecide(t *testing.T) {
	d := newDesk(t)
	d.save("sales.xlsx", sales(5000))
	if _, err := Approve.Call(d.Context(), d.asWatcher(), Decision{ID: d.watch(Prepared).Release.ID}); problem.Code(err) != "not_allowed" {
		t.Errorf("got %v", err)
	}
}
