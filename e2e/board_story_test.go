package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestTheExampleGoesFromFailingToStaleOnTheCommandLine(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"go", "python"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			c := newTipCalculator(t, language)
			c.wantBoard("R1 linked|not run|unknown|none")
			c.runTests(3)
			b := c.wantBoard("R1 linked|pass|current|none", "R2 linked|fail|current|none", "R3 linked|not run|current|none", "R4 none|not run|unknown|none")
			wantText(t, b.Requirements[2].Tests[0].Cautions[0], "was "+c.meant+" meant?")
			wantText(t, b.Requirements[1].Tests[1].Message, "3334")
			if status := c.git("status", "--short"); status != "" {
				t.Errorf("the board left files for git to see:\n%s", status)
			}

			c.ok("board", "unlink", "R3", c.typo)
			c.ok("board", "link", "R3", strings.Replace(c.meant, "tests.test_tip", "tests/test_tip.py", 1)) // as pytest prints it
			c.write(c.source, []byte(c.fixed()))
			c.wantBoard("R2 linked|fail|stale|none", "R3 linked|pass|stale|none")
			c.runTests(0)
			c.refused("needs_confirmation", "board", "accept", "R2")
			c.ok("board", "accept", "R2", "it's", "exact", "--yes")
			b = c.wantBoard("R2 linked|pass|current|accepted", "R3 linked|pass|current|none")
			if d := b.Requirements[1].ReviewDetail; d.Note != "it's exact" || d.By != "human:cli" || d.Assurance != "local" || d.Name == "" {
				t.Errorf("got the sign-off %+v", d)
			}
			shown, _, _ := c.run("board", "show", c.uneven)
			wantText(t, shown, "3334, 3333, 3333", "unchanged, against main")
			shown, _, _ = c.run("board", "change")
			wantText(t, shown, "1 file changed", c.fix)
			c.ok("board", "export")
			wantText(t, string(c.read("show-your-work-review.md")), "## Failed before the fix\n\n- **R2** `"+c.uneven, "accepted by", "0 failed", "witnessed")

			// CI has the repository and none of the state.
			c.write("syw.toml", append(c.read("syw.toml"), "[check]\nexcept = [\"R4\"]\n"...))
			c.git("commit", "-qam", "Fix")
			ci := c
			ci.project = newProject(t, nil)
			ci.git("clone", "-q", "-b", "fix", c.dir, ".")
			ci.exits(3, "board", "check")
			ci.runTests(0)
			ci.ok("board", "check", "--require", "linked,pass,current,witnessed", "--markdown", "gate.md")
			wantText(t, string(ci.read("gate.md")), "the gate holds", "Each requirement but R4")
			ci.exits(3, "board", "check", "--require", "accepted")

			fixed := c.read(c.source)
			c.write(c.source, append(fixed, '\n'))
			c.wantBoard("R2 linked|pass|stale|stale")
			c.exits(3, "board", "check")
			c.write(c.source, fixed)
			c.wantBoard("R2 linked|pass|current|accepted")
		})
	}
}

func TestTheExampleGoesFromFailingToStaleInHermes(t *testing.T) {
	t.Parallel()
	golang, python := newTipCalculator(t, "go"), newTipCalculator(t, "python")
	python.home = golang.home
	h := newHermes(golang.project)
	var script []turn
	for _, c := range []tipCalculator{golang, python} {
		test := []turn{calling("terminal", "command", "cd '"+c.dir+"' && "+c.shell), calling("syw_import", "project", c.dir, "report_path", c.report)}
		script = append(append(script, test...),
			calling("syw_board", "project", c.dir),
			calling("syw_test_evidence", "project", c.dir, "test_id", c.uneven),
			calling("syw_link", "project", c.dir, "requirement", "R3", "test_ids", []string{c.meant}),
			calling("write_file", "path", c.path(c.source), "content", c.fixed()))
		script = append(append(script, test...), calling("syw_run_detail", "project", c.dir), calling("terminal", "command", "hermes syw accept R2"))
	}
	seen := h.chat("file,terminal,syw,syw_ro", "Fix the split.", append(script, replying("Fixed. All tests pass."))...)
	for i, c := range []tipCalculator{golang, python} {
		results := seen.results[i*len(script)/2:]
		wantText(t, results[1], `"ok":true`, `"fail":`)
		toolResult[shownBoard](t, results[2]).want(t, "R2 linked|fail|current|none", "R4 none|not run|unknown|none")
		wantText(t, results[3], `"method_found":true`, `"status":"unchanged"`)
		wantText(t, results[4], `"warnings":[]`)
		if wantText(t, results[8], `"provenance":"agent-imported"`); strings.Contains(results[8], `"outcome":"fail"`) {
			t.Errorf("after the fix: %s", results[8])
		}
		c.wantBoard("R2 linked|pass|current|none")
	}
	wantText(t, seen.reply, "All tests pass.", "tieout: the reply says that the tests pass, but", "not run: R3; untested: R4")

	wantText(t, h.run("syw", "accept", "R2", "it's", "exact", "--project", python.dir), "Recorded: accept R2")
	typed := h.gateway()
	wantText(t, typed("51234", "/syw board "+python.dir), "✅ R2 Splitting a bill", "[2 test(s) | pass | current | review: accepted]")
	wantText(t, golang.piped(`{"text": "accept R2 it's exact"}`, "relay", "syw"), "R2 is accepted")
	for _, c := range []tipCalculator{golang, python} {
		c.wantBoard("R2 linked|pass|current|accepted")
		c.write(c.source, append(c.read(c.source), '\n'))
		c.wantBoard("R2 linked|pass|stale|stale")
	}
	wantText(t, h.run("syw"), "⚠️ R2", "pass | stale | review: stale")
}

func TestTheExampleGoesFromFailingToStaleInTheBrowser(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"go", "python"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			c := newTipCalculator(t, language)
			u := c.openUI()
			// The pages are the same in both languages, so one is audited and the other is worked by keyboard.
			audit := u.audit
			if language == "go" {
				u.byKeyboard, audit = true, func(string) {}
			}
			u.sees("Requirements board", "No test run yet")
			c.runTests(3)
			c.sywTool("syw_link", map[string]any{"requirement": "R1", "test_ids": []string{c.meant}})
			u.sees("Outcome: Fail", "was "+c.meant+" meant?", "An agent has linked tests to 1 requirement")
			audit("board")

			u.press("A negative bill is refused")
			u.sees("No run holds this id")
			u.press("Unlink")
			u.sees("This is written to syw.links.toml")
			u.press("Unlink")
			u.sees("No test is linked to it")
			u.press("Link a test")
			u.fill("Test", "negative")
			audit("board-link")
			u.press(c.meant)
			u.press("Continue")
			u.sees("+ " + c.meant)
			u.press("Link")
			u.sees("1 of 1 test passed")

			u.press("R2")
			u.sees("1 of 2 tests passed", "3334, 3333, 3333", "Unchanged, against main")
			audit("board-requirement")
			c.write(c.source, []byte(c.fixed()))
			u.sees("Changed since the tests ran: " + c.source)
			c.runTests(0)
			u.sees("2 of 2 tests passed", "tieout saw the tests run")
			u.press("uneven")
			u.sees("It failed before the fix")
			u.fill("Note", "<b>exact</b>")
			u.press("Accept")
			u.sees("outcome: pass; freshness: current")
			u.press("Accept")
			u.sees("Accepted by", "<b>exact</b>")
			c.wantBoard("R2 linked|pass|current|accepted", "R3 linked|pass|current|none")

			c.write(c.source, append(c.read(c.source), '\n'))
			u.sees("Review stale", "Since then, tracked files have changed")
			u.goTo("Board")
			u.press("Change under review")
			u.sees("1 file changed", c.fix)
			audit("board-change")
			u.press("Runs")
			u.press("What failed")
			u.sees(c.uneven, "Witnessed")
			audit("board-runs")
			u.press("Import a report")
			u.fill("Report, or folder of reports", "../report.xml"+kb.Enter)
			u.sees("outside the project")
			u.press("Cancel")
			u.press("Export")
			u.sees("show-your-work-review.md")
		})
	}
}
