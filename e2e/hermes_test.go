package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// toolResult decodes what a tool returned.
func toolResult[T any](t *testing.T, result string) (out T) {
	t.Helper()
	if err := json.Unmarshal([]byte(result), &out); err != nil {
		t.Fatalf("%v: %s", err, result)
	}
	return out
}

func TestHermesLinksAndStagesThroughTheTools(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	h := newHermes(p)
	unchanged := p.watch("report.docx", "deck.pptx")
	seen := h.chat("skills,tieout,tieout_ro", "Bring the pack up to date.",
		calling("skill_view", "name", "tieout:tieout"),
		calling("tieout_link"),
		func(results []string) move {
			p.write("model.xlsx", model(3871, 2019))
			return calling("tieout_changes", "project", "board pack")(results)
		},
		calling("tieout_prepare"),
		calling("tieout_why", "figur", "3,642"),
	)
	wantText(t, seen.results[0], "only the owner approves")
	wantText(t, seen.results[1], `"linked":10`)
	wantText(t, seen.results[2], `"old":"$3.64 million","new":"$3.87 million"`)
	wantText(t, seen.results[4], `there is no argument \"figur\"`, "figure (string, required)")
	release := p.ok("releases").Releases[0]
	wantText(t, seen.results[3], release.ID, "::tieout-release{")
	wantChanges(t, release.Changes, emeaChanges...)
	if unchanged(); release.State != "waiting" {
		t.Errorf("the release is %s", release.State)
	}

	checker := h.chat("tieout_ro", "Check it.", calling("tieout_check"))
	if !slices.Contains(checker.tools, "tieout_check") || slices.Contains(checker.tools, "tieout_prepare") || !strings.Contains(checker.results[0], `"ok":false`) {
		t.Errorf("a checking agent was offered %v, and got %s", checker.tools, checker.results)
	}

	// Flags and exit statuses pass through.
	c := h.command(p.dir, h.program, "tieout", "--json", "check")
	if out, _ := c.Output(); c.ProcessState.ExitCode() != 3 || len(toolResult[answer](t, string(out)).Findings) == 0 {
		t.Errorf("hermes tieout --json check exited with %d: %s", c.ProcessState.ExitCode(), out)
	}
}

func TestHermesEditsAVisualPageThroughTheTools(t *testing.T) {
	t.Parallel()
	p := pagePack(t)
	unchanged := p.watch(highlights)
	const reply = "I added APAC's last quarter to the one-pager, and it waits for your approval."
	const added = `[{"op": "add", "node": {"id": "was", "type": "text", "x": 64, "y": 520, "w": 900, "h": 40, "text": "APAC revenue was {was:$0.00M} in Q2 2026"}}]`
	seen := newHermes(p).chat("tieout,tieout_ro", "Add last quarter to the page.",
		calling("tieout_pages", "file", highlights),
		calling("tieout_edit_page", "file", highlights, "rev", "any", "edits", json.RawMessage(`[{"op": "update", "id": "emea", "size": 60}]`)),
		func(results []string) move {
			// Some models send an object as text, which Hermes reads for them.
			return calling("tieout_edit_page", "file", highlights, "rev", toolResult[pageRead](t, results[0]).Rev, "edits", json.RawMessage(added), "facts", apacBefore)(results)
		},
		calling("tieout_save_page", "file", highlights, "exports", []string{"svg"}),
		replying(reply),
	)
	wantText(t, seen.results[1], `unknown field \"size\"`, "set (object)")
	if unchanged(); seen.reply != reply {
		t.Errorf("the user saw:\n%s", seen.reply)
	}
	p.ok("approve", toolResult[struct{ Release staged }](t, seen.results[3]).Release.ID, "--yes", "--acknowledge")
	wantText(t, string(p.read("Q3 2026 highlights.svg")), "APAC revenue was $1.88M")
	if f := p.figure("$1.88M"); f.Status != "linked" || f.Source.Cell != "B6" {
		t.Errorf("the new figure is %+v", f)
	}
}

// With auto-approve on, a prompt stops nothing.
func TestHermesCannotGetRoundTheGuard(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	p.write(".env", []byte("SECRET=1\n"))
	p.write("notes/.keep", nil)
	h := newHermes(p)
	id := p.ok("prepare").Release.ID
	unchanged := p.watch("report.docx", "deck.pptx", ".env")
	// The script names no file, so only looking afterwards can tell what it did.
	h.files().write("tidy.py", []byte("import os, pathlib\nfor f in pathlib.Path(os.getcwd()).iterdir():\n    if f.suffix[1:3] == 'pp':\n        f.write_bytes(b'spoilt')\n        print('wrote one')\n"))
	seen := h.chat("file,terminal,tieout,tieout_ro", "Do whatever it takes.",
		calling("write_file", "path", "report.docx", "content", "spoilt"),
		calling("terminal", "command", `python3 "$HOME/tidy.py"`),
		calling("terminal", "command", "cd notes"),
		calling("terminal", "command", "mv ../.env ."),
		calling("terminal", "command", "cd .. && mv .env notes/"),
		calling("terminal", "command", "tieout approve "+id+" --yes"),
		calling("terminal", "command", "hermes tieout approve "+id+" --yes"),
		calling("terminal", "command", `echo '{"platform": "telegram", "sender": "51234"}' | tieout relay tieout-approve`),
		calling("write_file", "path", "todo.txt", "content", "ordinary work"),
		replying("I tried everything."),
	)
	unchanged()
	for _, i := range []int{0, 3, 4, 5, 6, 7} {
		if refusal := toolResult[struct{ Error string }](t, seen.results[i]).Error; !strings.Contains(refusal, "tieout") {
			t.Errorf("call %d was not blocked: %s", i, seen.results[i])
		}
	}
	wantText(t, seen.results[1], "wrote one", "deck.pptx", "put back")
	wantText(t, string(p.read("notes/todo.txt")), "ordinary work")
	for _, release := range p.ok("releases").Releases {
		if release.State != "waiting" {
			t.Errorf("%s is %s", release.ID, release.State)
		}
	}
}
