package e2e

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// Each testdata/state-N.zip is a project and its state, as a tieout with schema N
// left them: three rulings, one published release and one that waits. Add one
// whenever a stored format changes, and never make an old one again.
func TestStateFromEarlierVersionsOpensWhole(t *testing.T) {
	t.Parallel()
	samples, _ := filepath.Glob("testdata/state-*.zip")
	if len(samples) < 2 {
		t.Fatalf("the samples are %v", samples)
	}
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			t.Parallel()
			p := storedProject(t, sample)
			issued := p.watch("sent.docx")
			want := []string{"update $12,900k → $13,500k", "update 12.4% → 17.6%", "update 12,900 → 13,500"}
			wantChanges(t, p.ok("changes").Changes, want...)
			if gaps := p.exits(3, "check").NotChecked; len(gaps) != 2 || gaps[0].Reason != "the owner chose to ignore it" {
				t.Errorf("not checked: %+v", gaps)
			}

			o := withKey(p)
			if decisions := o.ledger(0).Decisions; len(decisions) != 4 {
				t.Fatalf("the ledger has %+v", decisions)
			}
			releases := p.ok("releases").Releases
			wantChanges(t, o.signs("approve", releases[0].ID).Release.Changes, want...)
			o.verifies(o.export(releases[0].ID), "ok", "ok", "ok")
			p.refused("no_record", "record", releases[1].ID)
			o.signs("restore", releases[0].ID)
			o.signs("restore", releases[1].ID)
			wantText(t, p.text("report.docx"), "Revenue was $12,096k", "grew 5.4%")
			issued()
		})
	}
}

// testdata/signed-3.zip has a key, a signed release, and that release's record, both separate and embedded.
func TestEarlierKeysAndRecordsStillHold(t *testing.T) {
	t.Parallel()
	p := storedProject(t, "testdata/signed-3.zip")
	o := keyed{p, p.keys("show").Fingerprint, p.outside("passphrase", ownersPassphrase)}
	o.verifies("../record.json", "ok", "ok", "ok")
	o.verifies("../sent.docx", "ok", "ok", "ok")
	o.signs("restore", o.ledger(0).Decisions[0].Proposal)
	wantText(t, p.text("report.docx"), "Revenue was $12,096k")
}

func storedProject(t *testing.T, sample string) *project {
	t.Helper()
	root := t.TempDir()
	stored, err := zip.OpenReader(sample)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.CopyFS(root, stored), stored.Close()); err != nil {
		t.Fatal(err)
	}
	return &project{t: t, dir: filepath.Join(root, "pack"), home: filepath.Join(root, "home")}
}
