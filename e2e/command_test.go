package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

func TestTheDemoPlaysThroughOnItsOwnSample(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	untouched := p.watch("model.xlsx", "report.docx", "deck.pptx")
	stdout, stderr, status := p.run("demo")
	if status != 0 {
		t.Fatalf("exit %d: %s", status, stderr)
	}
	wantText(t, stdout, "places to update", "Published.", "No finding.", "Restored.")
	if r := p.ok("demo").Release; r.State != "restored" || len(r.Changes) < 15 {
		t.Errorf("the second demo ended with %+v", r)
	}
	untouched()
	if entries, _ := os.ReadDir(p.dir); len(entries) != 3 {
		t.Errorf("the demo left %v in the current folder", entries)
	}
	if items := p.ok("inbox").Items; len(items) != 0 {
		t.Errorf("the demo left %+v in the inbox", items)
	}
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	for _, args := range [][]string{{"lnk"}, {"link", "--nope"}, {"approve"}, {"why", "a", "b"}, {"edit", "report.docx"}, {"source"}, {"held", "all"}, {"answer"}} {
		if f := p.exits(2, args...).Error; f.Code != "usage" || f.Message == "" || !strings.Contains(f.Hint, "--help") {
			t.Errorf("%q: got %+v", args, f)
		}
	}
}

func TestANewcomerIsLedOn(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	wantText(t, p.exits(2, "undo").Error.Message, "; did you mean restore?")
	wantText(t, p.exits(2, "create").Error.Hint, "--example deck", "--help")

	typo := smallPack(t)
	typo.write("tieout.toml", []byte(`sources = ["modle.xlsx"]`))
	for command, want := range map[string]string{"link": "Check the names in tieout.toml", "check": "no figure was checked"} {
		shown, _, _ := typo.run(command)
		wantText(t, shown, want)
	}

	p.write("model.xlsx", model(364200, 2019)) // a slip of units, which must be read first
	id := p.ok("prepare").Release.ID
	_, stderr, _ := p.run("approve", id)
	_, suggested, _ := strings.Cut(stderr, "if you are the owner: tieout ")
	p.ok(strings.Fields(suggested)...)
	if shown, _, status := p.run("restore", id, "--yes"); status != 0 || strings.Contains(shown, "model.xlsx") {
		t.Errorf("a restore, which leaves the workbook alone, ended with %d and showed:\n%s", status, shown)
	}
}

func TestLinksFromAMacFindFilesWhoseAccentsAreSpeltAnotherWay(t *testing.T) {
	t.Parallel()
	mac := newProject(t, map[string][]byte{"mode\u0300le.xlsx": model(3642, 2019), "e\u0301te\u0301.docx": report("No figure.")})
	mac.ok("link")
	mac.ok("links", "export")
	p := newProject(t, map[string][]byte{"modèle.xlsx": model(3871, 2019), "été.docx": report("No figure."), "tieout.links.json": mac.read("tieout.links.json")})
	if shown, stderr, status := p.run("links", "import", "--yes"); status != 0 || strings.Contains(shown, "cannot be carried over") {
		t.Errorf("the import ended with %d:\n%s%s", status, shown, stderr)
	}
}

func TestEmptyListsAreNeverNull(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"empty.docx": ot.Docx(ot.Para("No figures."))})
	for command, want := range map[string]string{
		"figures": `"figures":[]`, "questions": `"questions":[]`, "changes": `"changes":[],"findings":[]`, "releases": `"releases":[]`,
		"inbox": `"items":[]`, "check": `"findings":[],"not_checked":[]`, "prepare": `"release":null`, "link": `"figures":[]`,
	} {
		p.ok("link")
		stdout, _, _ := p.run(command, "--json")
		wantText(t, stdout, want)
	}
}

func TestOutputEndsWithACommandAndCarriesNoControlCodes(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	p.write("report.docx", report("EMEA revenue was $3.64 million in Q3 2026\u009b2J\u202e."))
	p.ok("link")
	p.write("model.xlsx", model(3871, 2019))
	for _, command := range []string{"link", "questions", "figures", "changes", "check", "held", "prepare", "releases", "inbox"} {
		stdout, _, _ := p.run(command)
		if !regexp.MustCompile(`\n  tieout \S.*\n$`).MatchString(stdout) || strings.ContainsAny(stdout, "\x1b\u009b\u202e") {
			t.Errorf("%s printed:\n%q", command, stdout)
		}
	}
}

func TestHelpAndCompletion(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	offered, _, _ := p.run("__complete", "")
	commands := regexp.MustCompile(`(?m)^([a-z-]+)\t`).FindAllStringSubmatch(offered, -1)
	if len(commands) < 25 {
		t.Fatalf("the shell is offered only:\n%s", offered)
	}
	for _, command := range commands {
		help, _, _ := p.run(command[1], "--help")
		if !strings.Contains(help, "Examples:") && !strings.Contains(help, "Available Commands:") && command[1] != "help" {
			t.Errorf("the help of %s has no example", command[1])
		}
	}
	r := p.ok("prepare").Release
	offered, _, _ = p.run("__complete", "approve", "")
	wantText(t, offered, r.ID)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		script, _, _ := p.run("completion", shell)
		wantText(t, script, "__complete")
	}
}
