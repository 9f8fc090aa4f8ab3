package ops

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/tripwire"
)

func (d *desk) locked(work func(*workspace)) {
	d.Helper()
	w, err := d.open(d.Context())
	d.must(err)
	defer w.close()
	work(w)
}

func (d *desk) publishSales(north int) *Release {
	d.Helper()
	d.save("sales.xlsx", sales(north))
	return do(d, Approve, Decision{ID: do(d, Prepare, PrepareInput{}).Release.ID, Acknowledge: true}).Release
}

func (d *desk) wantSound() {
	d.Helper()
	d.checkState(d.Context(), func(name, _ string, err error) {
		if err != nil {
			d.Errorf("%s: %v", name, err)
		}
	})
}

func TestTidyingRemovesOnlyWhatNothingNeeds(t *testing.T) {
	d := newDesk(t)
	published := d.publishSales(4200)
	d.locked(func(w *workspace) {
		blobs := w.publisher().Blobs
		put := func(text string) string {
			hash, err := blobs.PutWithoutWaiting([]byte(text))
			d.must(err)
			return hash
		}
		want := map[string]bool{}
		var ids []string
		stage := func(tx store.Tx, purpose Purpose, state approval.State, text string, kept bool) {
			// Its old bytes are those of a published release, which must outlive it.
			step := release.Step{Op: release.Replace, Path: "report.docx", Old: published.Steps[0].Old, New: put(text)}
			p, err := w.propose(tx, releaseKind, text, releaseBody{Purpose: purpose, Plan: release.Plan{Steps: []release.Step{step}}}, nil)
			d.must(err)
			if state == approval.Rejected {
				d.must(approval.Decide(tx, &p, approval.Request{Verdict: approval.Reject}, state))
			}
			d.must(approval.Move(tx, &p, state, ""))
			want[text], ids = kept, append(ids, p.ID)
		}
		d.must(w.store.Update(d.Context(), func(tx store.Tx) error {
			stage(tx, Refreshing, approval.Rejected, "rejected", false)
			stage(tx, Refreshing, approval.Waiting, "waiting", true)
			stage(tx, Adopting, approval.Rejected, "somebody's own save", true)
			stage(tx, "of a later tieout", approval.Superseded, "unknown", true)
			for n := listedWithdrawn + 3; n > 0; n-- {
				stage(tx, Refreshing, approval.Superseded, fmt.Sprint("superseded ", n), n <= keptWithdrawn)
			}
			return nil
		}))
		d.must(w.journal().Secure(tripwire.BeforeImage{ID: "b-1", At: now(), After: put("put back")}))
		put("stray")
		want["put back"], want["stray"] = true, true
		for _, at := range []time.Time{now(), now().Add(strayLife + time.Hour)} {
			d.must(w.tidy(d.Context(), at))
			for text, kept := range want {
				if has := blobs.Check(blob.Hash([]byte(text))) == nil; has != kept {
					t.Errorf("%q: kept is %v", text, has)
				}
			}
			want["stray"] = false
		}
		for i, id := range ids {
			if _, listed, _ := w.store.Proposal(w.ID, id); listed == (i >= 4 && i < 7) {
				t.Errorf("proposal %d: listed is %v", i, listed)
			}
		}
	})
	d.wantSound()
	do(d, Approve, Decision{ID: do(d, Restore, RestoreInput{ID: published.ID}).Release.ID})
}

func TestNothingIsTidiedWhileTheHistoryIsInDoubt(t *testing.T) {
	d := newDesk(t)
	d.save("sales.xlsx", sales(4200))
	waiting := do(d, Prepare, PrepareInput{}).Release
	d.locked(func(w *workspace) {
		stray, err := w.publisher().Blobs.Put([]byte("stray"))
		d.must(err)
		d.must(w.store.SetState(waiting.ID, string(approval.Published), ""))
		if err := w.tidy(d.Context(), now().Add(2*strayLife)); problem.Code(err) != "state_altered" {
			t.Errorf("got %v", err)
		}
		d.must(w.publisher().Blobs.Check(stray))
	})
}

func TestStagingTidiesByItself(t *testing.T) {
	d := newDesk(t)
	var stray string
	d.locked(func(w *workspace) {
		hash, err := w.publisher().Blobs.Put([]byte("stray"))
		stray = filepath.Join(w.store.Folder(w.ID), "blobs", hash[:2], hash[2:])
		d.must(err)
		d.must(os.Chtimes(stray, time.Time{}, now().Add(-2*strayLife)))
	})
	d.publishSales(4200)
	if _, err := os.Stat(stray); err == nil {
		t.Error("the stray file is still there")
	}
}

func TestPruningTakesADecisionAndSparesTheLastRelease(t *testing.T) {
	d := newDesk(t)
	first := d.publishSales(4200)
	before, err := os.ReadFile(filepath.Join(d.Dir, "report.docx"))
	d.must(err)
	last := d.publishSales(4300)
	for day, code := range map[string]string{"2020-01-01": "nothing_to_do", "last year": "usage"} {
		if _, err := Prune.Call(d.Context(), d.Session, PruneInput{day}); problem.Code(err) != code {
			t.Errorf("%s: got %v", day, err)
		}
	}
	proposal := do(d, Prune, PruneInput{now().AddDate(0, 0, 2).Format(time.DateOnly)}).Matter
	d.locked(func(w *workspace) {
		d.must(w.tidy(d.Context(), now()))
		d.must(w.publisher().Blobs.Check(first.Steps[0].Old))
	})
	size := do(d, Storage, None{}).Project[0].Bytes
	do(d, Approve, Decision{ID: proposal.ID})
	if after := do(d, Storage, None{}).Project[0].Bytes; after >= size {
		t.Errorf("the backups took %d bytes, and now take %d", size, after)
	}
	if _, err := Restore.Call(d.Context(), d.Session, RestoreInput{ID: first.ID, Copy: true}); problem.Code(err) != "not_kept" {
		t.Errorf("got %v", err)
	}
	if shown := do(d, Show, OneProposal{first.ID}).Release.Sections; len(shown) != 1 || shown[0].Title != "Not kept" {
		t.Errorf("it is shown with %+v", shown)
	}
	do(d, ReadRecord, OneProposal{first.ID})
	d.wantSound()
	do(d, Approve, Decision{ID: do(d, Restore, RestoreInput{ID: last.ID}).Release.ID})
	if restored, _ := os.ReadFile(filepath.Join(d.Dir, "report.docx")); !bytes.Equal(restored, before) {
		t.Error("the last release did not restore")
	}
}

func TestOldRunsGoUnlessTheBoardShowsThem(t *testing.T) {
	d := newDesk(t)
	d.save("syw.toml", nil)
	d.save("criteria.md", []byte("- [R1] It adds up\n"))
	var ids []string
	for i, report := range []string{"1..2\nok 1 - adds\nnot ok 2 - vanishes\n", "", "", "", ""} {
		if report == "" {
			report = "1..1\nok 1 - adds\n"
		}
		d.save("criteria.md", fmt.Appendf(nil, "- [R1] It adds up to %d\n", i))
		d.save("report.tap", []byte(report))
		ids = append(ids, do(d, BoardImport, ReportInput{Report: "report.tap"}).RunID)
	}
	b, err := d.openBoard(d.Context())
	d.must(err)
	defer b.close()
	runs, _ := b.runs()
	standing, err := b.standing(runs)
	d.must(err)
	d.must(b.thin(d.Context(), standing, 1))
	left, _ := b.runs()
	// The failure is the last word on its test, and the second run is the one that it went missing from.
	if !slices.EqualFunc(left, []string{ids[0], ids[1], ids[4]}, func(r board.Run, id string) bool { return r.ID == id }) {
		t.Errorf("of %v, these are left: %+v", ids, left)
	}
	for _, run := range runs {
		tested := slices.ContainsFunc(left, func(r board.Run) bool { return r.Files == run.Files })
		if set, _ := b.store.FileSet(b.ID, run.Files); (set != nil) != tested {
			t.Errorf("the files of %s: kept is %v", run.ID, set != nil)
		}
	}
}
