package release

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

func create(name string) Step { return Step{Op: Create, Path: name, New: hash("new a")} }

func replace(name string) Step {
	return Step{Op: Replace, Path: name, Old: hash("old a"), New: hash("new a")}
}

func steps(steps ...Step) Plan { return Plan{Steps: steps} }

// refuses checks that Check and Publish both refuse plan and change nothing.
func (p project) refuses(plan Plan, code string, words ...string) {
	p.t.Helper()
	before := p.read()
	got := p.Publish("r1", plan)
	for _, err := range []error{p.Check(plan), got.Err} {
		if problem.Code(err) != code {
			p.t.Fatalf("%+v: got %v (%s), want %s", plan.Steps, err, problem.Code(err), code)
		}
		shaped := problem.From(err)
		for _, word := range words {
			if shaped.Hint == "" || !strings.Contains(shaped.Message+"\n"+shaped.Hint, word) {
				p.t.Errorf("%q with the hint %q lacks %q", shaped.Message, shaped.Hint, word)
			}
		}
	}
	if got.State == Done || got.Unsettled || !maps.Equal(p.read(), before) {
		p.t.Errorf("got %+v, and the folder holds %q", got, p.read())
	}
}

func (p project) symlink(target, name string) {
	p.t.Helper()
	err := os.Symlink(target, p.path(name))
	if _, made := os.Lstat(p.path(name)); err != nil || made != nil {
		p.t.Skipf("symbolic links cannot be made here: %v", errors.Join(err, made))
	}
}

func TestPublishAndRestore(t *testing.T) {
	for _, s := range scenarios() {
		p := newProject(t, s)
		must(t, p.Check(s.plan))
		p.expect(s.name, p.Publish("r1", s.plan), Done, s.after)
		p.expect("restore "+s.name, p.Publish("r2", s.plan.Inverse()), Done, s.before)
		p.expect("undo the restore", p.Publish("r3", s.plan.Inverse().Inverse()), Done, s.after)
	}
}

func TestMoveThatChangesContents(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	plan := p.WithFolders(steps(Step{Op: Move, Path: "a.docx", To: "old/a.docx", Old: hash("old a"), New: hash("new a")}))
	p.expect("move", p.Publish("r1", plan), Done, s.before.without("a.docx").with("old/", "").with("old/a.docx", "new a"))
	p.expect("restore", p.Publish("r2", plan.Inverse()), Done, s.before)
}

func TestPlanSurvivesJSON(t *testing.T) {
	for _, s := range scenarios() {
		stored, err := json.Marshal(s.plan)
		must(t, err)
		var plan Plan
		must(t, json.Unmarshal(stored, &plan))
		if !reflect.DeepEqual(plan, s.plan) {
			t.Errorf("%s reads back as %+v", stored, plan)
		}
	}
}

// A new version must find what an old one left behind when it was killed.
func TestTemporaryNamesAreStable(t *testing.T) {
	s := scenarios()[0]
	set, err := newProject(t, s).newSet(realSystem(), "r1", s.plan)
	must(t, err)
	if got, want := filepath.Base(set.files[0].slots[0]), ".~tieout-fc8d7d4b9ae9ec1c-a.tmp"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyThePlansOwnFoldersAreRemoved(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	p.write("mine/", "")
	plan := p.WithFolders(steps(create("mine/2027/q1/a.docx"), create("used/a.docx")))
	if got := p.Publish("r1", plan); got.State != Done {
		t.Fatal(got.Err)
	}
	p.write("used/notes.txt", "notes")
	p.expect("restore", p.Publish("r2", plan.Inverse()), Done, s.before.with("mine/", "").with("used/", "").with("used/notes.txt", "notes"))
}

func TestBadPaths(t *testing.T) {
	p := newProject(t, scenarios()[0])
	for _, name := range []string{
		"", ".", "..", "../a.docx", "x/../../a.docx", "x/../b.docx", "/b.docx", "x//b.docx", "x/", "./b.docx", "b\x00.docx",
		`..\b.docx`, `C:\b.docx`, "C:b.docx", "a.docx:stream", "a.docx/b.docx",
		"CON", "nul.docx", "Aux .tar.gz", "com1.pptx", "LPT².docx", "prn/b.docx", "conin$",
		"what?.docx", "a<b.docx", "line\nbreak.docx", "b.docx.", "b.docx ", "x./b.docx",
		"~$b.docx", disk.ScratchName("x"),
	} {
		p.refuses(steps(create(name)), "bad_path", name)
	}
	for _, name := range []string{"console.docx", "com10.docx", "com.docx", "x/.hidden", "Résumé №1 – 最終.docx", strings.Repeat("n", 250) + ".docx"} {
		if got := p.Publish("r1", steps(create(name))); got.State != Done {
			t.Errorf("%s: %v", name, got.Err)
		}
	}
	p.refuses(Plan{Requires: []Precondition{{Path: "../data.xlsx"}}}, "bad_path")
	p.refuses(Plan{Folders: []string{".."}}, "bad_path")
}

func TestTwoStepsOnOnePath(t *testing.T) {
	p := newProject(t, scenarios()[0])
	move := func(to string) Step { return Step{Op: Move, Path: "a.docx", To: to, Old: hash("old a")} }
	for _, plan := range []Plan{
		steps(replace("a.docx"), replace("a.docx")),
		steps(replace("a.docx"), create("A.DOCX")),
		steps(create("caf\u00e9.docx"), create("cafe\u0301.docx")),
		steps(move("b.docx"), create("b.docx")),
		steps(move("a.docx")),
		steps(move("A.docx")),
		steps(create("x"), create("X/b.docx")),
	} {
		p.refuses(plan, "bad_path")
	}
}

func TestMalformedSteps(t *testing.T) {
	p := newProject(t, scenarios()[0])
	for _, step := range []Step{
		{Op: "copy", Path: "a.docx"},
		{Op: Create, Path: "a.docx", Old: hash("old a"), New: hash("new a")},
		{Op: Replace, Path: "a.docx", Old: hash("old a")},
		{Op: Replace, Path: "a.docx", Old: hash("old a"), New: "new a"},
		{Op: Move, Path: "a.docx", Old: hash("old a")},
		{Op: Delete, Path: "a.docx"},
	} {
		p.refuses(steps(step), "bad_plan", "a.docx")
		p.expect("recover", p.Recover("r1", steps(step)), Undone, scenarios()[0].before)
	}
}

func TestRefusals(t *testing.T) {
	s := scenarios()[0]
	for _, test := range []struct {
		name, code, file string
		arrange          func(p project) error
	}{
		{"edited", "file_changed", "a.docx", func(p project) error { return os.WriteFile(p.path("a.docx"), nil, 0o644) }},
		{"already new", "file_changed", "a.docx", func(p project) error { return os.WriteFile(p.path("a.docx"), []byte("new a"), 0o644) }},
		{"deleted", "file_changed", "deck.pptx", func(p project) error { return os.Remove(p.path("deck.pptx")) }},
		{"source edited", "source_changed", "data.xlsx", func(p project) error { return os.WriteFile(p.path("data.xlsx"), nil, 0o644) }},
		{"source deleted", "source_changed", "data.xlsx", func(p project) error { return os.Remove(p.path("data.xlsx")) }},
		{"read-only", "read_only", "deck.pptx", func(p project) error { return os.Chmod(p.path("deck.pptx"), 0o444) }},
		{"no backup", "damaged_blob", "a.docx", func(p project) error { return p.Blobs.Remove(hash("old a")) }},
		{"no new bytes", "damaged_blob", "deck.pptx", func(p project) error { return p.Blobs.Remove(hash("new deck")) }},
		{"in the cloud", "cloud_placeholder", "a.docx", func(p project) error { return os.Rename(p.path("a.docx"), p.path(".a.docx.icloud")) }},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newProject(t, s)
			must(t, test.arrange(p))
			p.refuses(s.plan, test.code, test.file)
		})
	}
	p := newProject(t, s)
	p.write("folder/", "")
	p.refuses(steps(create("a.docx")), "file_exists", "a.docx")
	p.refuses(steps(create("folder")), "file_exists", "folder")
	p.refuses(steps(replace("folder")), "bad_path", "folder")
}

func TestSourceThatThePlanStages(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	plan := steps(replace("a.docx"), create("new/data.xlsx"))
	plan.Requires = []Precondition{{"a.docx", hash("old a")}}
	p.refuses(plan, "source_changed", "a.docx")
	plan.Requires = []Precondition{{"a.docx", hash("new a")}, {"new/data.xlsx", hash("new a")}, {"must not exist", ""}}
	p.expect("staged", p.Publish("r1", plan), Done, s.before.with("a.docx", "new a").with("new/", "").with("new/data.xlsx", "new a"))
}

func TestSymbolicLinks(t *testing.T) {
	p := newProject(t, scenarios()[0])
	outside := t.TempDir()
	must(t, os.WriteFile(filepath.Join(outside, "a.docx"), []byte("old a"), 0o644))
	p.write("real/a.docx", "old a")
	p.symlink(outside, "out")
	p.symlink("real", "in")
	p.symlink("a.docx", "link.docx")
	p.symlink("nowhere", "dangling.docx")
	p.symlink(filepath.Join(outside, "a.docx"), "source.xlsx")

	p.refuses(steps(replace("out/a.docx")), "bad_path", "out/a.docx")
	p.refuses(steps(create("out/x/b.docx")), "bad_path", "out/x/b.docx")
	p.refuses(steps(replace("link.docx")), "bad_path", "link.docx")
	p.refuses(steps(create("dangling.docx")), "file_exists", "dangling.docx")
	p.refuses(steps(replace("in/a.docx"), replace("real/a.docx")), "bad_path", "in/a.docx")

	// A project that is reached by a link, a linked folder inside it, and
	// sources that are links, are all fine.
	alias := filepath.Join(t.TempDir(), "alias")
	must(t, os.Symlink(p.Root, alias))
	want := p.read().with("real/a.docx", "new a")
	plan := steps(replace("in/a.docx"))
	plan.Requires = []Precondition{{"source.xlsx", hash("old a")}, {"out/a.docx", hash("old a")}, {"real/a.docx", hash("new a")}}
	p.expect("links", Publisher{Root: alias, Blobs: p.Blobs}.Publish("r1", plan), Done, want)
}

func TestRecoveryDoesNotFollowANewLinkOut(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	outside := t.TempDir()
	p.write("a.docx", "new a")
	p.symlink(outside, "q4")
	got := p.Recover("r1", steps(replace("a.docx"), create("q4/b.docx")))
	p.expect("recover", got, Interrupted, s.before.with("q4", "a link"), "q4/b.docx")
	if entries, _ := os.ReadDir(outside); len(entries) > 0 {
		t.Errorf("%s was written outside the project", entries[0].Name())
	}
}

func TestOtherNamesOfAHardLinkKeepTheOldBytes(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	must(t, os.Link(p.path("a.docx"), p.path("backup.docx")))
	p.expect("hard link", p.Publish("r1", s.plan), Done, s.after.with("backup.docx", "old a"))
}

func TestLockFiles(t *testing.T) {
	for _, test := range []struct {
		file, lock string
		others     []string
		open       bool
	}{
		{"report.docx", "~$report.docx", nil, true},
		{"reports.docx", "~$eports.docx", nil, true},
		{"Board report.docx", "~$ard report.docx", nil, true},
		{"Board report.docx", "~$Board report.docx", nil, true},
		{"Überblick.DOCM", "~$erblick.DOCM", nil, true},
		{"Board deck.pptx", "~$Board deck.pptx", nil, true},
		{"pack/Board deck.pptx", "pack/.~lock.Board deck.pptx#", nil, true},
		{"Q4 report.docx", "~$ report.docx", []string{"Q3 report.docx"}, true},

		{"report.docx", "~$port.docx", nil, false},
		{"report.docx", "~$report.pptx", nil, false},
		{"report.docx", "~$report 2.docx", nil, false},
		{"report.docx", ".~lock.my report.docx#", nil, false},
		{"report.docx", "pack/~$report.docx", nil, false},
		{"Board deck.pptx", "~$ard deck.pptx", nil, false},
		{"Q3report.docx", "~$report.docx", []string{"report.docx"}, false},
		{"Q4 report.docx", "~$ report.docx", []string{"Q3 report.docx", ".~lock.Q3 report.docx#"}, false},
	} {
		t.Run(test.file+" "+test.lock, func(t *testing.T) {
			p := newProject(t, scenarios()[0])
			for _, name := range append(test.others, test.file, test.lock) {
				p.write(name, "old a")
			}
			plan := steps(replace(test.file))
			if test.open && !disk.DetectsOpenFiles {
				p.refuses(plan, "file_open", append(test.others, test.file, test.lock, "delete")...)
				must(t, os.Remove(p.path(test.lock)))
			}
			want := p.read().with(test.file, "new a")
			p.expect("publish", p.Publish("r1", plan), Done, want)
		})
	}
}

func TestLastQuartersLockDoesNotBlockANewFile(t *testing.T) {
	p := newProject(t, scenarios()[0])
	p.write("Q3 report.docx", "old a")
	p.write("~$ report.docx", "")
	must(t, p.Check(steps(create("Q4 report.docx"))))
}

func TestRecoveryLeavesOpenFilesAlone(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	half := s.before.with("a.docx", "new a")

	p.reset(half)
	closeDeck := openInOffice(p, "deck.pptx")
	got := p.Recover("r1", s.plan)
	closeDeck()
	p.expect("the old file is open", got, Undone, s.before)

	p.reset(half.with("deck.pptx", "edit"))
	closeReport := openInOffice(p, "a.docx")
	got = p.Recover("r1", s.plan)
	closeReport()
	if !got.Unsettled || problem.Code(got.Err) != "file_open" || p.read()["a.docx"] != "new a" {
		t.Fatalf("the new file is open: got %+v", got)
	}
	p.expect("closed", p.Recover("r1", s.plan), Interrupted, s.before.with("deck.pptx", "edit"), "deck.pptx")
}
