package e2e

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/testenv"
)

func TestRunsAddUpEachWithItsOwnFreshness(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "[requirements.R1]\ntracked = [\"src/add.py\"]\n")
	p.ok("board", "link", "R1", addTest)
	p.ok("board", "link", "R2", subTest)
	p.importing("a.xml", addTest)
	p.importing("b.xml", subTest)
	p.ok("board", "accept", "R1", "--yes")
	p.wantBoard("R1 linked|pass|current|accepted", "R2 linked|pass|current|none")

	p.write("src/sub.py", []byte("2"))
	p.write("tests/test_b.py", []byte("def test_subtract(): pass\n"))
	p.wantBoard("R1 linked|pass|current|accepted", "R2 linked|pass|stale|none")
	original := p.read("tests/test_a.py")
	p.write("tests/test_a.py", []byte("def test_add(): pass\n"))
	p.wantBoard("R1 linked|pass|stale|stale")
	p.write("tests/test_a.py", original)

	p.importing("all.xml", addTest+" fails", subTest, addTest)
	p.wantBoard("R1 linked|fail|current|stale", "R2 linked|pass|current|none")
	wantText(t, strings.Join(p.importing("all.xml", subTest).Warnings, "\n"), "1 test vanished", addTest)
	p.wantBoard("R1 linked|fail|current|stale")

	// A pass in another report of the same files does not get past the gate.
	p.importing("windows.xml", addTest)
	p.exits(3, "board", "check")
	p.importing("all.xml", addTest, subTest)
	p.ok("board", "check")
	p.exits(3, "board", "check", "--require", "steady")

	p.write("all.xml", junit(subTest))
	p.ok("board", "import", "all.xml", "--complete")
	p.wantBoard("R1 linked|not run|current|stale", "R2 linked|pass|current|none")
	p.write("renamed.xml", junit("c::other"))
	p.ok("board", "import", "renamed.xml", "--afresh")
	p.wantBoard("R2 linked|not run|current|none")
}

func TestAReportThatCannotHaveTestedTheCodeIsNotCurrent(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	p.ok("board", "link", "R1", addTest)
	p.ok("board", "link", "R2", subTest)
	p.write("reports/old.xml", junit(addTest))
	p.age("reports/old.xml")
	p.write("reports/new.xml", junit(subTest))
	p.write("reports/coverage.xml", []byte("<coverage/>"))
	var run importedRun
	p.into(&run, 0, "board", "import", "reports")
	wantText(t, strings.Join(run.Warnings, "\n"), "skipped reports/coverage.xml", "old.xml may be left over")
	p.wantBoard("R1 linked|pass|unknown|none", "R2 linked|pass|current|none")

	p.importing("report.xml", addTest, subTest)
	p.write("src/add.py", []byte("2"))
	p.write("copy.xml", p.read("report.xml"))
	p.ok("board", "import", "copy.xml")
	if b := p.wantBoard("R1 linked|pass|unknown|none"); !b.LatestRun.OlderReport {
		t.Error("a copy of an old report passed for a new one")
	}

	// Copying a folder makes its leftovers look new.
	p.write("reports/new.xml", junit(subTest))
	p.ok("board", "import", "reports")
	p.write("reports/old.xml", p.read("reports/old.xml"))
	p.ok("board", "import", "reports")
	p.wantBoard("R1 linked|pass|unknown|none")

	p.importing("report.xml", addTest)
	p.write("syw.toml", []byte(`tracked = ["lib/**"]`))
	p.wantBoard("R1 linked|pass|stale|none")
	p.importing("report.xml", addTest)
	wantText(t, strings.Join(p.wantBoard("R1 linked|pass|unknown|none").Warnings, "\n"), `"lib/**" in syw.toml matches no file`)
}

func TestBoardRunWitnessesOnlyANewReportOfFilesThatHeldStill(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "sh")
	p := smallBoard(t, "")
	p.ok("board", "link", "R1", addTest)
	p.write("ready", junit(addTest))
	p.write("out/leftover.xml", junit(subTest+" fails"))
	try := func(status int, script string, flags ...string) string {
		t.Helper()
		stdout, stderr, got := p.run(append(append([]string{"board", "run", "--json"}, flags...), "--", "sh", "-c", script)...)
		if got != status {
			t.Fatalf("%s: exit %d, want %d\n%s%s", script, got, status, stdout, stderr)
		}
		return stdout
	}
	wantText(t, try(1, "true", "--report", "out"), "no_report")
	wantText(t, try(1, "echo all good"), "no_report")
	wantText(t, try(1, "head -c 40 ready > out/a.xml"), "bad_report")
	wantText(t, try(0, "cp ready out/a.xml", "--report", "out"), `"tests":1,`, `"witnessed":true`)
	p.wantBoard("R1 linked|pass|current|none")

	p.age("src/add.py")
	wantText(t, try(3, "printf 2 > src/add.py; cp ready out/b.xml; printf 1 > src/add.py"), `"witnessed":false`, "src/add.py changed while the tests ran")
	p.wantBoard("R1 linked|pass|unknown|none")
	wantText(t, try(3, "cp ready out/c.xml; exit 7"), "status 7, though its report shows no failure")
	p.exits(3, "board", "check", "--require", "pass")
	wantText(t, try(3, "echo 1..1; echo not ok 1 - R2 subtracts"), `"fail":1`, `"exit_status":0`)
	p.wantBoard("R2 linked|fail|current|none")

	s := p.serve()
	_, reply, _ := s.send("POST", "/api/v1/board_run", `{"command": ["touch", "started"]}`, "Authorization", s.signIn())
	if _, err := os.Stat(p.path("started")); err == nil || !bytes.Contains(reply, []byte("only from the command line")) {
		t.Errorf("the HTTP API answered %s", reply)
	}
}

func TestARunnerThatDiesLeavesNoGreenBoard(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "sh")
	p := smallBoard(t, "[requirements.R1]\ntracked = [\"src/add.py\"]\n")
	p.ok("board", "link", "R1", addTest)
	p.ok("board", "link", "R2", subTest)
	p.write("ready", junit(addTest))
	const sound = "cp ready a.xml"
	suite := func(script string, args ...string) []string {
		p.write("suite.sh", []byte(script))
		return append([]string{"board", "run", "--json", "--complete", "--", "sh", "suite.sh"}, args...)
	}
	passes := func() {
		t.Helper()
		if stdout, stderr, status := p.run(suite(sound)...); status != 0 {
			t.Fatalf("exit %d: %s%s", status, stdout, stderr)
		}
		p.importing("b.xml", subTest)
		p.ok("board", "check")
	}
	dies := func(code string, args []string) {
		t.Helper()
		if stdout, _, status := p.run(args...); status != 1 || !strings.Contains(stdout, code) {
			t.Fatalf("exit %d, want 1 and %s: %s", status, code, stdout)
		}
	}
	passes()
	for _, death := range []struct {
		script, code string
		args         []string
	}{
		{"exit 9", "no_report", nil}, {"exit 0", "no_report", nil}, {"kill -9 $$", "interrupted", nil}, {"head -c 40 ready > a.xml", "bad_report", nil},
		{"exit 9", "no_report", []string{"-x", "--junitxml=./a.xml"}}, {"head -c 40 ready > a.xml", "bad_report", []string{"-x"}},
		{"kill -TERM $PPID; exec sleep 60", "interrupted", nil},
	} {
		dies(death.code, suite(death.script, death.args...))
		// Neither an edit that R1 does not track nor another suite's run makes up for it.
		p.write("src/sub.py", append(p.read("src/sub.py"), '1'))
		p.importing("b.xml", subTest)
		p.exits(3, "board", "check")
		b := p.wantBoard("R1 linked|pass|current|none")
		wantText(t, fmt.Sprint(b.Failures, b.Requirements[0].Tests[0].Cautions), "a.xml: the last run gave no results", "this is an earlier one")
		passes()
	}

	// Neither the report of the run before, nor one of other tests under its name, makes up for it.
	dies("interrupted", suite("kill -9 $$"))
	p.ok("board", "import", "a.xml")
	p.exits(3, "board", "check")
	passes()
	dies("interrupted", suite("kill -9 $$"))
	p.importing("a.xml", "tests.test_other::test_other")
	p.exits(3, "board", "check")
	passes()

	// A command that has never given a report counts only if it fails, and only until the next run.
	dies("no_report", suite("true", "--help"))
	p.ok("board", "check")
	dies("no_report", suite("exit 4", "--mistyped"))
	p.exits(3, "board", "check")
	passes()
}

func TestAKnownRunnerThatCannotStartLeavesNoGreenBoard(t *testing.T) {
	t.Parallel()
	sh := testenv.Program(t, "sh")
	p := smallBoard(t, "")
	p.ok("board", "link", "R1", addTest)
	p.ok("board", "link", "R2", subTest)
	p.write("ready", junit(addTest, subTest))
	mustAll(t, os.Symlink(sh, p.path("runner")))
	run := []string{"board", "run", "--", "./runner", "-c", "cp ready a.xml"}
	if stdout, stderr, status := p.run(run...); status != 0 {
		t.Fatalf("exit %d: %s%s", status, stdout, stderr)
	}
	if _, _, status := p.run("board", "run", "--", "./mistyped"); status != 1 {
		t.Errorf("exit %d", status)
	}
	p.ok("board", "check")
	mustAll(t, os.Remove(p.path("runner")))
	if _, stderr, status := p.run(run...); status != 1 || !strings.Contains(stderr, "cannot be started") {
		t.Errorf("exit %d: %s", status, stderr)
	}
	p.exits(3, "board", "check")
}

func TestAnAgentsLinksShowAtOnceButTurnNoGateGreen(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	link := func(tool, id string, tests ...string) string {
		return p.sywTool(tool, map[string]any{"requirement": id, "test_ids": tests})
	}
	wantText(t, link("syw_link", "R1", addTest, "tests.test_a::test_ad"), `"ok":true`, "no run has been imported")
	wantText(t, link("syw_link", "R2", addTest), "shares no word or number with R2")
	wantText(t, link("syw_link", "R9", addTest), `"ok":false`, `no requirement \"R9\"`)
	wantText(t, p.sywTool("syw_board", map[string]any{"project": p.path("src")}), `"ok":false`, "has no syw.toml")
	link("syw_link", "R2", subTest)
	link("syw_link", "R2", subTest)
	p.importing("report.xml", addTest, subTest+" fails")
	wantText(t, link("syw_unlink", "R1", "tests.test_a::test_ad"), `"withdrawn":["tests.test_a::test_ad"]`)
	if items := p.ok("inbox").Items; len(items) != 2 {
		t.Fatalf("want one item for each requirement, got %+v", items)
	}
	wantText(t, link("syw_unlink", "R2", subTest), "waits_for_owner")
	p.wantBoard("R1 linked|pass|current|none", "R2 linked|fail|current|none")

	p.write("src/sub.py", []byte("2"))
	p.importing("report.xml", addTest, subTest)
	shown, _, status := p.run("board", "check")
	if wantText(t, shown, "the owner has not confirmed"); status != 3 {
		t.Errorf("claims alone got the exit status %d", status)
	}
	if _, err := os.Stat(p.path("syw.links.toml")); err == nil {
		t.Error("an agent wrote the links file")
	}

	o := withKey(p)
	p.refused("needs_key", "board", "accept", "R1", "--yes")
	wantText(t, p.piped(`{"text": "accept R1", "platform": "telegram", "sender": "7"}`, "relay", "syw"), "owner delegate telegram signoff --user 7")
	p.ok("board", "link", "R2", subTest)
	p.exits(3, "board", "check")
	o.signs("board", "accept", "R1", "--yes")
	o.signs("board", "confirm", "--yes")
	p.ok("board", "check")
	wantText(t, string(p.read("syw.links.toml")), `test = "`+addTest+`"`, `test = "`+subTest+`"`)
	o.signs("owner", "delegate", "telegram", "signoff", "--user", "7", "--yes")
	p.piped(`{"text": "reject R2 it doesn't borrow", "platform": "telegram", "sender": "7"}`, "relay", "syw")
	b := p.wantBoard("R1 linked|pass|current|accepted", "R2 linked|pass|current|rejected")
	if first, second := b.Requirements[0].ReviewDetail, b.Requirements[1].ReviewDetail; first.Assurance != "signed" || second.Assurance != "relayed" || second.Note != "it doesn't borrow" {
		t.Errorf("got the sign-offs %+v and %+v", first, second)
	}
	p.exits(3, "board", "check")
}

func TestASignOffIsOfWhatWasShown(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	p.write("manual check.txt", []byte("seen"))
	p.importing("report.xml", "c::test_r1_adds[1]", "c::test_r1_adds[2]", "c::test_r10")
	p.ok("board", "link", "R2", "--file", "manual check.txt", "--note", "by eye")
	p.refused("needs_confirmation", "board", "accept", "R1")
	waiting := p.ok("inbox").Items[0].ID
	p.ok("board", "unlink", "R1", "c::test_r1_adds[2]")
	p.refused("outdated", "approve", waiting, "--yes")
	p.ok("board", "accept", "R1", "--yes")
	p.ok("board", "accept", "R2", "--yes")
	if b := p.wantBoard("R1 linked|pass|current|accepted", "R2 none|not run|unknown|accepted"); len(b.Requirements[0].Tests) != 1 {
		t.Errorf("got the tests %+v", b.Requirements[0].Tests)
	}
	p.write("manual check.txt", []byte("not seen"))
	p.write("criteria.md", []byte("- [x] [R1] It  adds\n- [R2] It subtracts\n"))
	p.wantBoard("R1 linked|pass|current|accepted", "R2 none|not run|unknown|stale")
	p.write("criteria.md", []byte("- [R1] It adds\n  negative numbers too\n"))
	if b := p.wantBoard("R1 linked|pass|current|stale"); len(b.OrphanLinks) != 1 {
		t.Errorf("got the orphans %+v", b.OrphanLinks)
	}
}

func TestNeitherAClockNorALostDecisionHidesBadNews(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	p.ok("board", "link", "R1", addTest)
	p.importing("report.xml", addTest)
	p.sql(`UPDATE test_runs SET imported_at = '2999', body = CAST(json_set(CAST(body AS TEXT), '$.imported_at', '2999') AS BLOB)`)
	p.importing("report.xml", addTest+" fails")
	p.ok("board", "accept", "R1", "--yes")
	p.ok("board", "reject", "R1", "--yes")
	p.wantBoard("R1 linked|fail|current|rejected")
	p.sql("DELETE FROM ledger WHERE seq = (SELECT max(seq) FROM ledger)")
	wantText(t, strings.Join(p.wantBoard("R1 linked|fail|current|stale").Warnings, "\n"), "tieout log review")
}

func TestABoardFollowsItsBranchAndItsFolder(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	p.write(".gitignore", []byte("*.xml\n"))
	p.ok("board", "link", "R1", addTest)
	p.commit()
	p.importing("report.xml", addTest)
	p.ok("board", "accept", "R1", "--yes")
	p.git("switch", "-qc", "other")
	p.write("src/add.py", []byte("2"))
	p.git("commit", "-qam", "Break")
	p.importing("report.xml", addTest+" fails")
	p.ok("board", "reject", "R1", "--yes")
	p.wantBoard("R1 linked|fail|current|rejected")
	p.git("switch", "-q", "main")
	p.git("clean", "-qxfd")
	p.wantBoard("R1 linked|pass|current|accepted")

	p.git("worktree", "add", "-q", "inner", "other")
	(&project{t: t, dir: p.path("inner"), home: p.home}).wantBoard("R1 linked|not run|unknown|none")
	if err := os.Rename(p.dir, p.dir+" moved"); err != nil {
		t.Fatal(err)
	}
	p.dir += " moved"
	p.wantBoard("R1 linked|pass|current|accepted")
}

func TestATestsDiffIsRightInASubfolderAndGitIsOnlyRead(t *testing.T) {
	t.Parallel()
	const same, changed = "def test_same():\n    assert 1\n\n\n", "def test_changed():\n    assert %d\n"
	top := newProject(t, map[string][]byte{
		"app/tests/test_a.py": fmt.Appendf([]byte(same), changed, 1), "app/split.py": []byte("a\n"), "app/touched.py": []byte("a\n"), "elsewhere.py": []byte("a\n"),
		"app/docs/spec.md": []byte("1. [APP-1] It works\n"),
	})
	top.commit()
	p := &project{t: t, dir: top.path("app"), home: top.home}
	p.into(&struct{}{}, 0, "board", "init", "--here")
	wantText(t, string(p.read("syw.toml")), `criteria_file = "docs/spec.md"`, `"tests/**/*.py"`, `base = "main"`)
	p.refused("file_exists", "board", "init", "--here")
	p.write("tests/test_a.py", fmt.Appendf([]byte(same), changed+"\n\ndef test_new():\n    assert 1\n", 2))
	p.write("tests/test_staged.py", []byte(same))
	p.git("add", "tests/test_staged.py")
	p.write("tests/test_loose.py", []byte(same))
	p.write("split.py", []byte("b\n"))
	p.age("touched.py")
	top.write("elsewhere.py", []byte("b\n"))
	unchanged := top.watch(".git/index")
	for id, want := range map[string][2]string{
		"test_a::test_same":      {"unchanged test (other parts of the file changed)", ""},
		"test_a::test_changed":   {"changed test", "@@ -5,2 +5,2 @@\n def test_changed():\n-    assert 1\n+    assert 2\n"},
		"test_a::test_new":       {"new test", "+def test_new():"},
		"test_staged::test_same": {"new test (new file)", "+def test_same():"},
		"test_loose::test_same":  {"new file, not committed or staged", "+def test_same():"},
	} {
		var got struct{ Status, Diff string }
		if p.into(&got, 0, "board", "show", "tests."+id); got.Status != want[0] || !strings.Contains(got.Diff, want[1]) {
			t.Errorf("%s: got %+v", id, got)
		}
	}
	shown, _, _ := top.run("syw", "change", "app/tests")
	wantText(t, shown, "4 files changed", "tests/test_loose.py (test) (untracked)", "-a\n+b\n")
	if unchanged(); strings.Contains(shown, "def test_") {
		t.Errorf("the change shows the diff of a test:\n%s", shown)
	}
}

func TestTheBoardRefusesWhatItMustNotRead(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	outside := p.outside("report.xml", string(junit(addTest)))
	p.refused("outside_project", "board", "import", outside)
	p.refused("outside_project", "board", "import", "../report.xml")
	p.refused("not_found", "board", "import", "missing.xml")
	p.write("folder/good.xml", junit(addTest))
	for code, text := range map[string]string{
		"unsafe_report": `<!DOCTYPE t [<!ENTITY a "b">]><testsuite><testcase name="&a;"/></testsuite>`,
		"bad_report":    `<testsuite><testcase name="a"/>`,
		"too_large":     `<testsuite><testcase name="a"/></testsuite>` + strings.Repeat(" ", 5<<20),
	} {
		p.write("folder/bad.xml", []byte(text))
		wantText(t, p.refused(code, "board", "import", "folder").Message, "folder/bad.xml")
	}
	p.write("empty.xml", []byte("<testsuites/>"))
	p.refused("no_tests", "board", "import", "empty.xml")
	if runtime.GOOS != "windows" {
		for _, name := range []string{"link.xml", "show-your-work-review.md", "src/link.py"} {
			if err := os.Symlink(outside, p.path(name)); err != nil {
				t.Fatal(err)
			}
		}
		p.refused("symlink", "board", "import", "link.xml")
		p.refused("symlink", "board", "export")
	}
	if b := p.board(); b.LatestRun != nil || b.Code.TrackedFiles != 4 {
		t.Errorf("got %+v", b)
	}
	for code, settings := range map[string]string{
		"outside_project": `criteria_file = "../criteria.md"`, "bad_settings": `tracked = "src"`, "bad_policy": "[check]\nrequire = [\"passes\"]", "not_found": `criteria_file = "x.md"`,
	} {
		p.write("syw.toml", []byte(settings))
		p.refused(code, "board")
	}
	if stdout, _, status := p.run("syw", "board"); status != 1 || !strings.HasPrefix(stdout, "show-your-work: ") {
		t.Errorf("hermes syw would exit %d with %q", status, stdout)
	}
}

func TestAShowYourWorkDatabaseKeepsItsSignOffs(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{
		"syw.toml": []byte(`tracked = ["src/**/*"]`), "criteria.md": []byte("- [R1] It adds\n  with care\n- [R2] It subtracts well\n- [R3] It divides\n"),
		"src/a/z": []byte("1"), "src/a-b/z": []byte("2"), "src/a.txt": []byte("3"),
	})
	code := sha256.New()
	for _, name := range []string{"src/a/z", "src/a-b/z", "src/a.txt"} {
		sum := sha256.Sum256(p.read(name))
		code.Write(append([]byte(name+"\x00"), sum[:]...))
	}
	digest, wording := fmt.Sprintf("%x", code.Sum(nil)), func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	database := filepath.Join(t.TempDir(), "data.db")
	db, err := sql.Open("sqlite", database)
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.Exec(strings.NewReplacer("CODE", digest, "ADDS", wording("It adds"), "SUBTRACTS", wording("It subtracts"), "DIVIDES", wording("It divides")).Replace(`
		CREATE TABLE links (project, requirement, test_id, linked_by, linked_at);
		CREATE TABLE runs (run_id, project, imported_at, report_path, report_sha256, provenance, code_digest, tracked_files, tests);
		CREATE TABLE results (run_id, seq, test_id, outcome, message);
		CREATE TABLE reviews (review_id, project, requirement, decision, note, reviewer, reviewed_at, criterion_digest, code_digest);
		INSERT INTO links VALUES ('/old', 'R1', 'c::add', 'agent', ''), ('/another', 'R2', 'c::add', 'agent', '');
		INSERT INTO runs VALUES ('aaaaaaaaaaaa', '/old', '2020-11-08T14:00:00+00:00', 'r.xml', '', 'agent-imported', 'older-report:0', 3, 1),
			('bbbbbbbbbbbb', '/old', '2020-11-08T14:00:00+00:00', 'r.xml', '', 'agent-imported', 'CODE', 3, 1);
		INSERT INTO results VALUES ('aaaaaaaaaaaa', 0, 'c::add', 'fail', '1 != 2'), ('bbbbbbbbbbbb', 0, 'c::add', 'pass', '');
		INSERT INTO reviews VALUES (1, '/old', 'R1', 'rejected', '', 'human:cli', '2020-11-08T14:01:00+00:00', 'ADDS', 'CODE'),
			(2, '/old', 'R1', 'accepted', 'good', 'human:desktop', '2020-11-08T14:03:09+00:00', 'ADDS', 'CODE'),
			(3, '/old', 'R2', 'accepted', '', 'human:slash', '2020-11-08T14:04:00+00:00', 'SUBTRACTS', 'CODE'),
			(4, '/old', 'R3', 'accepted', '', 'human:slash', '2020-11-08T14:04:00+00:00', 'DIVIDES', '0');`))
	if errClose := db.Close(); err != nil || errClose != nil {
		t.Fatal(err, errClose)
	}
	wantText(t, p.refused("not_found", "board", "migrate", database, "--yes").Hint, "/another and /old")
	p.refused("bad_database", "board", "migrate", "criteria.md", "--yes")
	p.ok("board", "migrate", database, "--from", "/old", "--yes")
	b := p.wantBoard("R1 linked|pass|current|accepted", "R2 none|not run|unknown|stale", "R3 none|not run|unknown|stale")
	if d := b.Requirements[0].ReviewDetail; !d.Imported || d.By != "human:desktop" || d.At != "2020-11-08T14:03:09+00:00" || d.Note != "good" || b.Requirements[0].Tests[0].FailedBefore == nil {
		t.Errorf("got %+v with the sign-off %+v", b.Requirements[0], d)
	}
	var again struct{ Runs, Links, Signoffs int }
	if p.into(&again, 0, "board", "migrate", database, "--from", "/old"); again.Runs+again.Links+again.Signoffs > 0 {
		t.Errorf("a second import brought %+v", again)
	}
	p.write("src/a.txt", []byte("4"))
	p.wantBoard("R1 linked|pass|stale|stale")
}

func TestAClaimThatTestsPassGetsALineOnlyWhenTheBoardDisagrees(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	under := func(reply string) string {
		event, _ := json.Marshal(map[string]any{"hook_event_name": "transform_llm_output", "session_id": "s", "cwd": p.dir, "extra": map[string]any{"response_text": reply}})
		return p.piped(string(event), "hook", "hermes")
	}
	p.ok("board", "link", "R1", addTest)
	p.importing("report.xml", addTest+" fails", subTest)
	wantText(t, under("Done: all tests pass."), "failing: R1; untested: R2")
	p.ok("board", "link", "R2", subTest)
	p.write("src/add.py", []byte("2"))
	if line := under("Next I will check that all tests pass."); strings.Contains(line, "board") {
		t.Errorf("a plan got %s", line)
	}
	p.importing("report.xml", addTest, subTest)
	if line := under("All tests pass."); strings.Contains(line, "board") {
		t.Errorf("a true claim got %s", line)
	}
	p.write("src/add.py", []byte("3"))
	wantText(t, under("All tests pass."), "stale: R1 and R2")

	// What the check of the reply and the board have to say makes one line.
	const both = "I've created a 6-slide board deck. All tests pass."
	want := both + "\n\ntieout: the reply says that the tests pass, but the requirements board shows stale: R1 and R2. There is no deck in the folder."
	if got := toolResult[struct{ Replace string }](t, under(both)).Replace; got != want {
		t.Errorf("the user saw:\n%s", got)
	}
	stop, _ := json.Marshal(map[string]any{"hook_event_name": "Stop", "session_id": "s", "cwd": p.path("src"), "last_assistant_message": "All tests pass."})
	wantText(t, p.piped(string(stop), "hook", "claude"), "systemMessage", "stale: R1 and R2")
}

func TestAReportImportedAgainSettlesNoLaterFailure(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	p.ok("board", "link", "R1", addTest)
	p.importing("report.xml", addTest)
	passing := p.read("report.xml")
	p.importing("report.xml", addTest+" fails")
	p.write("report.xml", passing)
	p.ok("board", "import", "report.xml")
	p.wantBoard("R1 linked|pass|unknown|none")
}
