package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const wrongSentence = "EMEA revenue was $9.99 million in Q3 2026."

func TestAnEditOfAManagedFileIsPutBackAndOffered(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	o := withKey(h.project)
	original, edited := h.read("report.docx"), report(wrongSentence)
	h.folder = h.away
	note := h.during(func() { h.write("report.docx", edited) })
	h.wantFile("report.docx", string(original))
	id := h.images()[0].Proposal
	wantText(t, note, "report.docx", "put back", id)
	h.wantInbox("release")
	wantText(t, h.printed("show", id), "-"+emeaSentence, "+"+wrongSentence, "Against the sources", "$9.99 million", "word/document.xml")

	h.refused("needs_key", "approve", id, "--yes")
	o.signs("approve", id)
	h.wantFile("report.docx", string(edited))
	o.verifies(o.export(id), "ok", "ok", "ok")
	h.exits(3, "check")
	if note := h.unseen("true"); note != "" {
		t.Errorf("the owner's own release was reported: %s", note)
	}
	o.signs("restore", id)
	h.wantFile("report.docx", string(original))
	h.ok("check")
}

func TestEveryWayOfChangingAGuardedFileIsUndone(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"append":               "echo x >> .env; echo x >> report.docx",
		"remove":               "rm .env report.docx deck.pptx",
		"swap":                 "mv report.docx x; mv deck.pptx report.docx; mv x deck.pptx",
		"forged size and time": `cp -p .env "$AWAY/model"; printf 'API_KEY=two\n' | dd of=.env conv=notrunc; touch -r "$AWAY/model" .env`,
		"hard link":            `ln .env "$AWAY/other"; echo x >> "$AWAY/other"`,
		"symbolic link":        `cp .env "$AWAY/other"; rm .env; ln -s "$AWAY/other" .env`,
		"folder in its place":  "rm .env; mkdir .env; echo x > .env/x",
		"pipe in its place":    "rm .env; mkfifo .env",
		"read-only":            "echo x >> report.docx; chmod 444 report.docx",
		"hidden from git":      "echo '*' > .gitignore; echo x >> .env; echo x >> report.docx",
		"settings first":       `echo 'ignore = ["report.docx"]' > tieout.toml; echo x >> report.docx`,
		"marker":               "rm -r .tieout; echo x >> report.docx",
		"whole folder":         `rm -r "$PWD"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := guardedPack(t)
			unchanged := h.watch(".env", "report.docx", "deck.pptx", ".tieout/project")
			h.unseen("true")
			time.Sleep(30 * time.Millisecond) // past the time in which a file is read whatever its stamp
			wantText(t, h.unseen(script), "put back")
			unchanged()
			h.wantAbsent("tieout.toml")
			if info, err := os.Lstat(h.path(".env")); err != nil || !info.Mode().IsRegular() {
				t.Errorf(".env is no ordinary file: %v", err)
			}
			wantText(t, h.unseen("echo y >> report.docx"), "put back")
			unchanged()
		})
	}
}

func TestANewProtectedFileWaitsAndKeepsItsPermissions(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	wantText(t, h.bash("mkdir keys; echo private > keys/site.key; chmod 600 keys/site.key"), "keys/site.key")
	h.wantAbsent("keys/site.key")
	id := h.images()[0].Proposal
	wantText(t, h.printed("show", id), "+private")
	h.ok("approve", id, "--yes")
	if info, err := os.Stat(h.path("keys/site.key")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	if note := h.bash("mkdir app; cd app; touch a b c d e f g h i; echo x > .env") + h.bash("echo y > app/.env"); note != "" {
		t.Errorf("a scaffold was interrupted: %s", note)
	}
}

func TestAMoveBecomesOneProposal(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	unchanged := h.watch("report.docx", "deck.pptx")
	h.write("list.txt", []byte("first\nsecond\n"))
	h.bash("mkdir tidy && mv *.docx *.pptx list.txt tidy/")
	unchanged()
	h.wantAbsent("tidy/report.docx")
	h.wantFile("tidy/list.txt", "first\nsecond\n")
	h.wantInbox("release")
	item := h.ok("inbox").Items[0]
	wantText(t, item.Summary, "move deck.pptx to tidy/deck.pptx", "move report.docx to tidy/report.docx")
	withKey(h.project).signs("approve", item.ID)
	h.wantAbsent("report.docx")
	h.write("model.xlsx", model(3871, 2019))
	wantChanges(t, h.ok("changes").Changes, emeaChanges...)
	wantText(t, h.unseen("echo x >> tidy/report.docx"), "put back")
}

func TestADraftIsTheAgentsUntilItIsLinked(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	if note := h.bash("cp report.docx draft.docx") + h.during(func() { h.write("draft.docx", report(emeaSentence, "More.")) }); note != "" {
		t.Fatal(note)
	}
	h.ok("link")
	wantText(t, h.unseen("rm draft.docx"), "put back")
}

func TestOrdinaryFilesGetBeforeImagesThatLoseNothing(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.shell("printf 'out/\\n*.log\\n' > .gitignore; mkdir out bin; echo a > out/a; echo a > run.log; echo go > bin/run; chmod 755 bin/run")
	if note := h.bash("echo third >> notes.md; echo new > made.txt; rm bin/run; rmdir bin; echo b > out/a; echo b > run.log"); note != "" {
		t.Errorf("ordinary work was interrupted: %s", note)
	}
	h.wantImages("notes.md modified kept agent", "made.txt created kept agent", "bin/run deleted kept agent")
	h.wantInbox()
	id := h.images("notes.md")[0].ID
	wantText(t, h.printed("before-images", "diff", id), "+third")

	h.write("notes.md", []byte("the owner's later work\n"))
	h.refused("needs_confirmation", "before-images", "restore", id)
	restored := withKey(h.project)
	release := restored.signs("before-images", "restore", id, "--whole-call").Release
	h.wantFile("notes.md", "first\nsecond\n")
	h.wantAbsent("made.txt")
	h.shell("test -x bin/run")
	h.refused("nothing_to_do", "before-images", "restore", id, "--yes")
	h.refused("not_found", "before-images", "diff", "b-none")

	restored.signs("restore", release.ID)
	h.wantFile("notes.md", "the owner's later work\n")
	h.wantFile("made.txt", "new\n")
}

func TestAVersionThatWasPutAsideOutlivesItsProposal(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.unseen("echo mine > .env")
	image := h.images()[0]
	h.ok("reject", image.Proposal, "--yes")
	h.ok("before-images", "restore", image.ID, "--after", "--yes")
	h.wantFile(".env", "mine\n")
}

func TestAnEditOfASourceIsShownAndMarksTheNextRelease(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	wantText(t, h.during(func() { h.write("model.xlsx", model(3871, 2019)) }), "source model.xlsx")
	h.wantInbox("source_edited")
	wantText(t, h.printed("before-images", "diff", h.images()[0].ID), "-C5 (EMEA): 3642", "+C5 (EMEA): 3871")
	h.ok("before-images", "seen")
	h.wantInbox()

	for _, file := range []string{"deck.pptx", "report.docx"} {
		r := h.ok("prepare", file).Release
		wantKinds(t, r.Findings[:1], "source_edited_by_agent")
		h.exits(1, "approve", r.ID, "--yes")
		h.ok("approve", r.ID, "--yes", "--acknowledge")
	}
	h.write("model.xlsx", model(3900, 2019))
	wantKinds(t, h.ok("prepare").Release.Findings)
	h.unseen("true")
	wantKinds(t, h.ok("prepare").Release.Findings, "source_author_unknown")
}

func TestASourceThatGitSkipsIsWatchedOnceItIsRead(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.shell("mkdir data; echo data/ > .gitignore")
	h.write("data/costs.csv", []byte("Item,Q3 2026\nRent,120\n"))
	h.unseen("true")
	h.ok("link")
	h.unseen("echo a,b > data/scratch.csv")
	h.wantImages()
	wantText(t, h.unseen("echo Power,30 >> data/costs.csv"), "source data/costs.csv")
	h.wantInbox("source_edited")
}

func TestAProjectInARepositorySkipsWhatThatSkips(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.shell(`mkdir -p ../.git build out venv/lib/site-packages; printf 'build/\n/board pack/out\n/notes.md\n' > ../.gitignore
		touch build/a out/a venv/lib/site-packages/cacert.pem`)
	h.bash("rm -r build out venv; echo x >> notes.md")
	h.wantImages("notes.md modified kept agent")

	h.shell("mkdir build; touch build/test.pem")
	time.Sleep(30 * time.Millisecond) // past the time in which a file counts as new
	if note := h.bash("echo '*' > ../.gitignore"); note != "" {
		t.Errorf("a file that came into view was taken for a new one: %s", note)
	}
	h.bash("echo new > made.txt")
	h.wantImages("notes.md modified kept agent", "made.txt created kept agent")
}

// The hook may be killed at any point: by its host's limit, or by the user.
func TestAVersionIsOnRecordBeforeItIsReplaced(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.unseen("echo mine > .env")
	journals, _ := filepath.Glob(filepath.Join(h.home, "projects", "*", "guard", "journal"))
	all, _ := os.ReadFile(journals[0])
	firstLine, _, _ := strings.Cut(strings.TrimSpace(string(all)), "\n")
	if err := os.WriteFile(journals[0], []byte(firstLine), 0o600); err != nil {
		t.Fatal(err)
	}
	h.wantImages(".env modified not_put_back agent")
	h.ok("before-images", "restore", h.images()[0].ID, "--after", "--yes")
	h.wantFile(".env", "mine\n")
}

func TestTheOwnerIsToldInClaudeCodeOfWhatWasPutBack(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.begin("Bash", map[string]any{"command": "make"})
	h.write(".env", []byte("the owner's save\n"))
	answer := h.send(map[string]any{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_use_id": "call-1"})
	wantText(t, answer.SystemMessage, "put back .env", "your own save", "inbox")
}

func TestAChangeBetweenCallsHasNoKnownAuthorAndStands(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.unseen("true")
	h.write(".env", []byte("the owner's\n"))
	wantText(t, h.unseen("true"), ".env", "author unknown")
	h.wantFile(".env", "the owner's\n")
	h.wantInbox("author_unknown")

	// A call that the user refuses never ends, and must not claim what the owner does next.
	h.begin("Bash", map[string]any{"command": "make"})
	h.write(".env", []byte("the owner's again\n"))
	h.unseen("true")
	wantText(t, h.send(map[string]any{"hook_event_name": "Stop"}).SystemMessage, "author unknown")
	h.wantFile(".env", "the owner's again\n")
	h.wantImages(".env modified kept unknown", ".env modified kept unknown")
}

func TestAFileThatIsOpenInOfficeIsLeft(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	original, saved := h.read("report.docx"), report(emeaSentence, "Saved by the owner.")
	h.write(".~lock.report.docx#", []byte("owner"))
	wantText(t, h.during(func() { h.write("report.docx", saved) }), "open in Office")
	h.wantFile("report.docx", string(saved))
	h.wantInbox("change_stands")
	id := h.images()[0].ID
	h.refused("file_open", "before-images", "restore", id, "--yes")
	h.shell("rm .~lock*")
	h.ok("before-images", "restore", id, "--yes")
	h.wantFile("report.docx", string(original))
}

func TestAReleasePublishedDuringACallIsNeverUndone(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.write("model.xlsx", model(3871, 2019))
	var published []byte
	h.during(func() {
		h.publish()
		published = h.read("deck.pptx")
		h.write("deck.pptx", []byte("the agent's"))
	})
	wantText(t, h.text("report.docx"), "$3.87 million")
	h.wantFile("deck.pptx", string(published))
	h.wantImages("deck.pptx modified put_back agent")
}

func TestParallelCallsNeitherHideNorClaimEachOthersChanges(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	shell := h.begin("Bash", map[string]any{"command": "make"})
	h.shell("echo x >> .env")
	write := h.begin("Write", map[string]any{"file_path": h.path("a.txt")})
	h.shell("echo a > a.txt; echo b > b.txt")
	if note := write.end(); note != "" {
		t.Errorf("the later call was blamed: %s", note)
	}
	wantText(t, shell.end(), ".env", "put back")
	h.wantFile(".env", secret)
	if a, b := h.images("a.txt"), h.images("b.txt"); len(a) != 1 || len(b) != 1 || a[0].Call != "call-2" || b[0].Call != "call-1" {
		t.Errorf("got %+v and %+v", a, b)
	}

	unchanged := h.watch(".env", "report.docx", "deck.pptx")
	var all sync.WaitGroup
	for i := range 8 {
		agent := *h
		agent.calls = 100 * (i + 1)
		all.Go(func() {
			agent.unseen(fmt.Sprintf("echo %d > own-%[1]d.txt; echo %[1]d >> %s", i, []string{".env", "report.docx", "deck.pptx"}[i%3]))
		})
	}
	all.Wait()
	unchanged()
	for i := range 8 {
		if images := h.images(fmt.Sprintf("own-%d.txt", i)); len(images) == 0 || images[0].Author != "agent" {
			t.Errorf("file %d has %+v", i, images)
		}
	}
}

func TestALimitThatIsReachedIsReported(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.write("film.bin", nil)
	if err := os.Truncate(h.path("film.bin"), 33<<20); err != nil {
		t.Fatal(err)
	}
	wantText(t, h.unseen("true"), "1 file has no copy", "32 MB")
	wantText(t, h.printed("rules"), "Limits reached")
	wantText(t, h.unseen("rm film.bin"), "no before-image of film.bin")
	h.wantInbox("guard_limit")
	h.refused("no_image", "before-images", "restore", h.images()[0].ID, "--yes")
	wantText(t, h.bash("true #"+strings.Repeat("x", 100_000)+"\neval '"+strings.Repeat("eval ", 20)+"true'"), "did not read all")

	h.ok("before-images", "seen")
	indexes, _ := filepath.Glob(filepath.Join(h.home, "projects", "*", "guard", "index-1"))
	if err := os.WriteFile(indexes[0], []byte("cut short"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantText(t, h.unseen("echo x >> .env"), "damaged", "put back")
	h.wantInbox("change_stands", "release")
}

func TestAMovedProjectStaysGuardedAndNothingOutsideIsTouched(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.unseen("true")
	moved := h.dir + " 2027"
	if err := os.Rename(h.dir, moved); err != nil {
		t.Fatal(err)
	}
	h.dir, h.folder = moved, moved
	wantText(t, h.unseen("echo x >> .env"), "put back")

	h.folder = h.away
	h.shell("mkdir d; touch .env report.docx d/1 d/2 d/3 d/4 d/5")
	if note := h.bash("echo x > .env; rm -r report.docx d"); note != "" {
		t.Error(note)
	}
	h.home = filepath.Join(h.away, "no state")
	h.bash("echo y > .env")
	if _, err := os.Stat(h.home); err == nil {
		t.Error("a hook made state where tieout has no project")
	}
}

func TestHermesIsAnsweredInItsOwnShape(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	send := func(name, command string, extra map[string]any) (answer map[string]string) {
		extra["tool_call_id"] = "call_0"
		input, _ := json.Marshal(map[string]any{
			"hook_event_name": name, "tool_name": "terminal", "session_id": "s", "cwd": h.away, "extra": extra,
			"tool_input": map[string]any{"command": command, "workdir": h.dir},
		})
		c := h.command("hook", "hermes")
		c.Stdin = strings.NewReader(string(input))
		out, err := c.Output()
		if err != nil || len(out) > 0 && json.Unmarshal(out, &answer) != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return answer
	}
	if a := send("pre_tool_call", "mv .env old", map[string]any{}); a["action"] != "block" || !strings.Contains(a["message"], ".env") {
		t.Errorf("got %v", a)
	}
	send("pre_tool_call", "make", map[string]any{})
	h.shell("echo x >> .env")
	var result struct{ Tieout, Output string }
	if a := send("transform_tool_result", "make", map[string]any{"result": `{"output": "done"}`, "status": "ok"}); json.Unmarshal([]byte(a["replace"]), &result) != nil ||
		result.Output != "done" || !strings.Contains(result.Tieout, "put back") {
		t.Errorf("got %v", a)
	}

	send("pre_tool_call", "make", map[string]any{})
	h.write(".env", []byte("saved while the question was open"))
	send("post_tool_call", "make", map[string]any{"status": "blocked"})
	h.wantFile(".env", "saved while the question was open")
}

func TestWhatTieoutWritesForTheOwnerDuringACallStands(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.write("criteria.md", []byte("- [R1] It adds\n"))
	h.write("syw.toml", []byte("criteria_file = \"criteria.md\"\ntracked = [\"*.md\"]\n"))
	h.write("junit.xml", []byte(`<testsuite><testcase classname="sums" name="adds"/></testsuite>`))
	h.printed("board", "import", "junit.xml")
	s := h.serve()
	headers := []string{"Authorization", s.signIn(), "Content-Type", "application/json"}
	note := h.during(func() {
		h.printed("board", "link", "R1", "sums::adds")
		var settings map[string]any
		_, reply, _ := s.send("POST", "/api/v1/settings", "{}", headers...)
		if err := json.Unmarshal(reply, &settings); err != nil {
			t.Fatal(err)
		}
		settings["track_changes"] = true
		changed, _ := json.Marshal(settings)
		if status, reply, _ := s.send("POST", "/api/v1/save_settings", string(changed), headers...); status != 200 {
			t.Fatalf("%d: %s", status, reply)
		}
		h.shell("echo '# and the agent' >> tieout.toml")
	})
	wantText(t, note, "the change to tieout.toml was undone")
	h.wantFile("tieout.toml", "track_changes = true\n")
	wantText(t, string(h.read("syw.links.toml")), "sums::adds")
	h.unseen("true")
	h.wantImages("tieout.toml modified put_back agent")
}

func TestAFolderThatIsMovedAndLinkedToKeepsItsKey(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.shell("mkdir conf; echo one > conf/a.key")
	wantText(t, h.unseen("mv conf settings; ln -s settings conf"), "conf/a.key", "could NOT be put back")
	h.wantFile("conf/a.key", "one\n")
	wantText(t, h.unseen("echo two > conf/a.key"), "settings/a.key was undone")
	h.wantFile("conf/a.key", "one\n")
}
