package e2e

import (
	"archive/zip"
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

func TestAMovedFolderKeepsEverything(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	r := p.publish()
	moved := p.dir + " (moved)"
	if err := os.Rename(p.dir, moved); err != nil {
		t.Fatal(err)
	}
	p.dir = moved
	p.ok("restore", r.ID, "--yes")
	wantChanges(t, p.ok("changes").Changes, emeaChanges...)
}

func TestACopiedFolderKeepsItsLinksOnly(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	r := p.ok("prepare").Release
	original := p.watch("report.docx", "deck.pptx")
	copied := &project{t: t, dir: p.dir + " copy", home: p.home}
	if err := os.CopyFS(copied.dir, os.DirFS(p.dir)); err != nil {
		t.Fatal(err)
	}
	if releases := copied.ok("releases").Releases; len(releases) != 0 {
		t.Errorf("the copy has the releases %+v", releases)
	}
	copied.refused("not_found", "approve", r.ID, "--yes")
	wantChanges(t, copied.publish().Changes, emeaChanges...)
	original()
	if p.ok("link").Project.ID == copied.ok("link").Project.ID {
		t.Error("the copy has the original's id")
	}
	p.ok("approve", r.ID, "--yes")
}

func TestFindingTheProject(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	p.refused("no_project", "changes")
	p.refused("no_folder", "link", "missing")
	p.write("notes/today.txt", nil)
	p.ok("link", p.dir)
	p.write("model.xlsx", model(3871, 2019))
	below := &project{t: t, dir: p.path("notes"), home: p.home}
	wantChanges(t, below.ok("prepare", "../deck.pptx").Release.Changes, emeaChanges[0])
	below.refused("inside_project", "link", ".")
	outside := &project{t: t, dir: t.TempDir(), home: p.home}
	wantChanges(t, outside.ok("-C", p.dir, "changes").Changes, emeaChanges...)
}

func zipOf(t *testing.T, parts map[string]string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, body := range parts {
		part, err := w.Create(name)
		if err == nil {
			_, err = part.Write([]byte(body))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestBadFilesAreNamedAndTheRestGoesOn(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	good := p.read("report.docx")
	bad := map[string][]byte{
		"not a zip.docx":     []byte("just some text"),
		"cut short.docx":     good[:len(good)/2],
		"empty.pptx":         nil,
		"empty.xlsx":         nil,
		"old.doc":            []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
		"old.xls":            []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
		"not office.xlsx":    zipOf(t, map[string]string{"hello.txt": "hello"}),
		"a workbook.docx":    model(1, 2),
		".cloud.docx.icloud": []byte("bplist"),
	}
	for name, data := range bad {
		p.write(name, data)
	}
	p.write("~$ck.pptx", []byte("an owner file, not a document"))
	linked := p.ok("link")
	if len(linked.Problems) != len(bad) || len(linked.Figures) != 10 {
		t.Fatalf("got %d figures and the problems %+v", len(linked.Figures), linked.Problems)
	}
	for _, problem := range linked.Problems {
		if !strings.Contains(problem.Message, problem.File) || problem.Hint == "" || problem.Code == "failed" {
			t.Errorf("%+v does not give the file, a cause and a way out", problem)
		}
	}
	wantText(t, p.exits(1, "text", "cut short.docx").Error.Message, "cut short.docx")
	wantText(t, p.exits(1, "cells", "old.xls").Error.Hint, ".xlsx")
	wantText(t, p.exits(1, "text", "absent.docx").Error.Message, "absent.docx")
	p.write("model.xlsx", model(3871, 2019))
	wantChanges(t, p.ok("prepare").Release.Changes, emeaChanges...)
}

func TestLinksOutlastAFileThatCannotBeRead(t *testing.T) {
	t.Parallel()
	for file, kind := range map[string]string{"model.xlsx": "source_incomplete", "report.docx": "document_unread"} {
		p := changedPack(t)
		whole := p.read(file)
		p.write(file, whole[:100])
		p.ok("link")
		if f := p.ok("changes").Findings; len(f) != 1 || f[0].Kind != kind || f[0].Severity != "read_first" {
			t.Errorf("with %s half saved, the findings are %+v", file, f)
		}
		p.write(file, whole)
		wantChanges(t, p.ok("changes").Changes, emeaChanges...)
	}
}

func (p *project) rename(from, to string) {
	p.t.Helper()
	if err := os.Rename(p.path(from), p.path(to)); err != nil {
		p.t.Fatal(err)
	}
}

func TestARenamedSourceIsFollowedAndItsNeighbourIsNot(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	p.rename("model.xlsx", "Finance figures.xlsx")
	wantChanges(t, p.publish().Changes, emeaChanges...)

	other := regions(911, 722)
	other.Rows[3], other.Rows[4][1], other.Rows[5][1], other.Rows[6] = []any{"Americas", 100, 200}, 300, 400, []any{"Total", 800, 1833}
	p.write("Finance figures.xlsx", ot.Xlsx(other))
	p.rename("Finance figures.xlsx", "Sister company.xlsx")
	for _, c := range p.ok("changes").Changes {
		if c.Action != "blocked" {
			t.Fatalf("another workbook with the same layout was followed: %+v", c)
		}
	}
	p.ok("source", "replace", "Finance figures.xlsx", "Sister company.xlsx", "--yes")
	if c := p.ok("changes").Changes[0]; c.Action != "update" || c.New != "$0.9m" {
		t.Fatalf("got %+v", c)
	}
}

func TestVersionsOfOneWorkbook(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	p.rename("model.xlsx", "model_v7.xlsx")
	p.write("model_v8_FINAL.xlsx", model(3871, 2019))
	p.write("model_v6.xlsx", model(3500, 2000))
	for _, f := range p.ok("link").Figures {
		if f.Status != "linked" || f.Source.File != "model_v7.xlsx" {
			t.Fatalf("got %+v, want a link to the version that the documents agree with", f)
		}
	}
	if f := p.ok("changes").Findings; len(f) != 1 || f[0].Kind != "newer_source" || f[0].Severity != "read_first" {
		t.Fatalf("got %+v", f)
	}
	questions := p.ok("questions").Questions
	if len(questions) != 1 || questions[0].Options[0].Label != "model_v8_FINAL.xlsx" {
		t.Fatalf("got %+v", questions)
	}
	p.ok("answer", questions[0].ID, "1", "--yes")
	r := p.publish()
	wantChanges(t, r.Changes, emeaChanges...)
	wantKinds(t, r.Findings)
	if questions := p.ok("questions").Questions; len(questions) != 0 {
		t.Fatalf("it asks again: %+v", questions)
	}

	const conflict = "model_v8_FINAL (conflicted copy 2026-10-02).xlsx"
	p.write(conflict, model(3900, 2019))
	if later := time.Now().Add(time.Hour); os.Chtimes(p.path(conflict), later, later) != nil {
		t.Fatal("the file's time cannot be set")
	}
	p.write("model_v7.xlsx", model(3643, 2019))
	wantKinds(t, p.ok("changes").Findings, "newer_source", "replaced_source_edited")
}

func TestReplacingASourceListsTheMisses(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	next := regions(3871, 2019)
	next.Rows = slices.Delete(next.Rows, 5, 6)
	p.write("rebuilt.xlsx", ot.Xlsx(next))
	misses := p.ok("source", "replace", "model.xlsx", "rebuilt.xlsx", "--yes").Proposal.Misses
	if len(misses) != 2 || !strings.Contains(misses[0], "APAC") {
		t.Fatalf("the misses are %q", misses)
	}
	p.ok("source", "replace", "rebuilt.xlsx", "model.xlsx", "--yes")
	wantChanges(t, p.ok("changes").Changes)
	p.refused("not_a_source", "source", "replace", "model.xlsx", "report.docx", "--yes")
}

func TestAnIssuedPackIsNeverStaged(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "Pack Q2 2026.docx": report(), "Pack Q3 2026.docx": report()})
	p.ok("link")
	p.write("model.xlsx", model(3871, 2019))
	both := p.ok("prepare").Release
	wantKinds(t, both.Findings, "seems_issued")
	p.ok("answer", p.ok("questions").Questions[0].ID, "1", "--yes")
	p.refused("not_waiting", "approve", both.ID, "--yes", "--acknowledge")

	issued := p.watch("Pack Q2 2026.docx")
	p.publish()
	issued()
	if gaps := p.ok("check").NotChecked; len(gaps) != 1 || gaps[0].File != "Pack Q2 2026.docx" {
		t.Errorf("not checked: %+v", gaps)
	}
	p.refused("issued", "edit", "Pack Q2 2026.docx", "--old", "APAC", "--new", "Asia")
	p.write("archive/.keep", nil)
	p.rename("Pack Q2 2026.docx", "archive/Q2.docx")
	wantChanges(t, p.ok("changes").Changes)
	p.ok("mark", "live", "archive/Q2.docx", "--yes")
	wantChanges(t, p.ok("changes").Changes, emeaChanges[2:]...)
}

func TestSettings(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	p.write("scratch/broken.xlsx", nil)
	p.write("summary.xlsx", ot.Xlsx(regions(3642, 2019), ot.Sheet{Name: "More", Rows: [][]any{{"x", 1}}}))
	p.write("tieout.toml", []byte("\ufeffignore = ['Scratch']\r\ntargets = ['*.docx']\r\n"))
	p.write("workroom.json", []byte(`{"targets": ["summary.xlsx"], "tracked_changes": true}`))
	linked := p.ok("link")
	for _, f := range linked.Figures {
		if f.File == "deck.pptx" || f.Source.File != "model.xlsx" && f.Text != "1" || len(linked.Problems) > 0 {
			t.Fatalf("got %+v and %+v", f, linked.Problems)
		}
	}
	// The ignored file, the deck, and the target's one number that has no source.
	if gaps := p.ok("check").NotChecked; len(gaps) != 3 {
		t.Errorf("not checked: %+v", gaps)
	}
	// Settings are a file that anyone can write, so they alone cannot turn a check green.
	p.write("tieout.toml", []byte(`ignore = ["scratch", "report.docx"]`))
	wantKinds(t, p.exits(3, "check").Findings, "document_unread")
	p.write("tieout.toml", []byte(`ignored = ["scratch"]`))
	wantText(t, p.refused("bad_settings", "link").Message, "tieout.toml", "ignored")
}

func TestAGermanCSVSource(t *testing.T) {
	t.Parallel()
	csv := func(north string) []byte {
		return []byte("Umsatz nach Region\r\n\r\nRegion;2025;2026\r\nNord;1.180,5;" + north + "\r\nS\xfcd;2.044,1;2.310,8\r\nWest;987,3;1.015,2\r\n")
	}
	p := newProject(t, map[string][]byte{"umsatz.csv": csv("1.234,5"), "bericht.docx": ot.Docx(ot.Table(
		[]string{"Region", "2025", "2026"}, []string{"Nord", "1.180,5", "1.234,5"}, []string{"Süd", "2.044,1", "2.310,8"}, []string{"West", "987,3", "1.015,2"},
	))})
	p.ok("link")
	p.write("umsatz.csv", csv("12.345,67"))
	wantChanges(t, p.publish().Changes, "update 1.234,5 → 12.345,7")
}

func TestAChangeIsSeenThoughSizeAndTimeAreTheSame(t *testing.T) {
	t.Parallel()
	csv := func(emea string) []byte { return []byte("Revenue,Q3 2026\nAmericas,5480\nEMEA," + emea + "\n") }
	p := newProject(t, map[string][]byte{"data.csv": csv("3642"), "report.docx": ot.Docx(ot.Para("EMEA revenue was 3,642 in Q3 2026."))})
	p.ok("link")
	wantChanges(t, p.ok("changes").Changes)
	info, err := os.Stat(p.path("data.csv"))
	if err != nil {
		t.Fatal(err)
	}
	p.write("data.csv", csv("3871"))
	if err := os.Chtimes(p.path("data.csv"), info.ModTime(), info.ModTime()); err != nil {
		t.Fatal(err)
	}
	wantChanges(t, p.ok("changes").Changes, "update 3,642 → 3,871")
}
