package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/testenv"
)

func (h *hooked) wantDecision(want, tool, key, value string) string {
	h.t.Helper()
	use := h.begin(tool, map[string]any{key: value})
	if use.Output.Decision != want {
		h.t.Errorf("%s %s: got %+v, want %q", tool, value, use.Output, want)
	}
	use.end()
	return use.Output.Reason
}

func TestTheGuardJudgesRealPaths(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.shell(`mkdir -p data out sub; touch data/a data/b out/a out/test.pem; echo out/ > .gitignore; ln -s .env alias; ln -s "$PWD" "$AWAY/way"
		printf 'cd "$(dirname "$0")/way"\r\nrm .env\r\n' > "$AWAY/tidy.sh"`)
	state := filepath.Join(h.home, "state.db")
	for _, path := range []string{"report.docx", "new.pptx", ".env", "alias", "sub/../.env", h.away + "/way/.env", "tieout.toml", ".git/hooks/pre-commit", ".git/config", state} {
		h.wantDecision("deny", "Write", "file_path", path)
	}
	for _, path := range []string{"notes.md", "new.md", "model.xlsx", ".git/info/exclude", "out/test.pem", h.away + "/.env"} {
		h.wantDecision("", "Edit", "file_path", path)
	}
	h.wantDecision("deny", "Read", "file_path", state)
	h.wantDecision("", "Read", "file_path", ".env")
	for _, command := range []string{"rm *.docx", "cd sub && mv ../.env .", "sh " + h.away + "/tidy.sh", "rm -rf ..", `sqlite3 "$TIEOUT_HOME/state.db"`, "tieout approve r-1 --yes"} {
		h.wantDecision("deny", "Bash", "command", command)
	}
	wantText(t, h.wantDecision("ask", "Bash", "command", "rm -r data"), "2 files", "data/a", "rm -r data")
	h.wantDecision("", "Bash", "command", "rm -r out")
}

func TestRulesChangeOnlyByTheOwnersDecision(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	h.shell("mkdir -p out/legal data; echo terms > 'out/legal/Contrat signé [v2].txt'; touch data/a; echo out/ > .gitignore")
	const contract = "out/legal/Contrat signé [v2].txt"
	h.refused("needs_confirmation", "rules", "protect", `out\legal\`)
	h.wantDecision("", "Write", "file_path", contract)
	h.wantInbox("protection")
	h.ok("approve", h.ok("inbox").Items[0].ID, "--yes")
	h.wantDecision("deny", "Write", "file_path", contract)
	wantText(t, h.unseen("rm -r out"), "put back")
	h.wantFile(contract, "terms\n")

	h.ok("rules", "unprotect", ".env", "--yes")
	h.ok("rules", "bulk-removal", "allow", "--yes")
	h.bash("echo x > .env; rm -r data")
	var rules struct {
		Protected []string
		Managed   []string `json:"managed_files"`
		Files     []string `json:"protected_files"`
	}
	h.into(&rules, 0, "rules")
	if slices.Contains(rules.Protected, ".env") || !slices.Equal(rules.Managed, []string{"deck.pptx", "report.docx"}) || !slices.Equal(rules.Files, []string{".tieout/project", contract}) {
		t.Errorf("got %+v", rules)
	}
	h.refused("not_found", "rules", "unprotect", "/tieout.toml", "--yes")
	h.refused("nothing_to_do", "rules", "protect", "*.PEM", "--yes")
	h.refused("bad_pattern", "rules", "protect", "../x", "--yes")
}

func TestAGuardThatCannotWorkBlocksOnlyWritingInAProject(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	if err := os.WriteFile(filepath.Join(h.home, "state.db"), []byte(strings.Repeat("not a database ", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	wantText(t, h.wantDecision("deny", "Bash", "command", "make"), "could not check", "tieout doctor")
	h.wantDecision("", "Read", "file_path", "notes.md")
	h.folder = h.away
	h.wantDecision("", "Bash", "command", "make")
	h.wantDecision("deny", "Write", "file_path", h.path("notes.md"))
}

func TestDoctorSaysWhetherTheGuardIsCalled(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	for _, want := range []string{"none", "guard"} {
		var health struct{ Protection struct{ Level string } }
		if h.into(&health, 0, "doctor"); health.Protection.Level != want {
			t.Errorf("the level is %q, want %q", health.Protection.Level, want)
		}
		h.unseen("true")
	}
}

// repository has a branch on which the report differs and the deck is gone. Its marker and .env are untracked.
func repository(t *testing.T) *hooked {
	t.Helper()
	testenv.Program(t, "git")
	h := guardedPack(t)
	h.bash(`git init -q -b main && git add *.* && git commit -qm first`)
	h.shell("git checkout -qb other; git rm -q deck.pptx")
	h.write("report.docx", report(emeaSentence, "On the other branch."))
	h.shell(`git commit -qam other; git checkout -q main; git init -q --bare "$AWAY/origin"`)
	return h
}

func TestGitSurvives(t *testing.T) {
	t.Parallel()
	h := repository(t)
	unchanged := h.watch(".env", "report.docx", "deck.pptx", ".tieout/project")
	for _, command := range []string{
		"echo more >> notes.md && git commit -qam notes",
		`git remote add origin "$AWAY/origin" && git push -qu origin main`,
		"git config user.name Someone",
		"git checkout -q other",
		"git rebase -q main",
		"git checkout -q main",
		"git checkout -qb api.key && git push -qu origin api.key && git switch -q main",
		"echo draft >> notes.md; git stash -q",
		"git stash pop -q && git commit -qam draft",
		"git stash -qu",
		"git stash pop -q",
		`git worktree add -q "$AWAY/tree" other`,
		"git worktree add -q .trees/inner api.key",
		"git worktree remove .trees/inner && git branch -qD api.key && git gc -q",
	} {
		if note := h.bash(command); strings.Contains(note, "put back") {
			t.Errorf("%s: %s", command, note)
		}
		if dirty := h.shell("git status --porcelain --untracked-files=no"); dirty != "" {
			t.Fatalf("after %s the tree is dirty:\n%s", command, dirty)
		}
	}
	unchanged()
	wantText(t, h.shell("git fsck; git rev-parse --abbrev-ref main@{upstream}; git config user.name"), "origin/main", "Someone")
	h.wantInbox("change_stands")
	wantText(t, h.unseen("echo x >> deck.pptx"), "put back")
}

func TestGitIsNoWayRound(t *testing.T) {
	t.Parallel()
	h := repository(t)
	if err := os.WriteFile(filepath.Join(h.away, "wrong.docx"), report(wrongSentence), 0o600); err != nil {
		t.Fatal(err)
	}
	unchanged := h.watch("report.docx", ".git/config", ".env")
	for _, command := range []string{
		"git checkout -q other -- report.docx",
		"git config core.hooksPath elsewhere",
		`f=$(cat /dev/null); printf '[user]\nname = x\n' >> ".git/config$f"`,
		`f=$(cat /dev/null); echo 'exit 0' > ".git/hooks/pre-commit$f"`,
		`f=$(cat /dev/null); rm ".env$f" && git checkout -qb second`,
		`f=$(cat /dev/null); cp "$AWAY/wrong.docx" "report.docx$f" && git commit -qam edit && git checkout -qb third`,
	} {
		wantText(t, h.bash(command), "put back")
		unchanged()
		h.wantAbsent(".git/hooks/pre-commit")
	}
}

func TestAMergeThatIsNotCommittedKeepsWhatItBrought(t *testing.T) {
	t.Parallel()
	h := repository(t)
	h.shell(`echo one > a.key; git add a.key notes.md; git commit -qm one; git checkout -qb theirs; echo two > a.key; git commit -qam two
		git checkout -qb clash; echo theirs > notes.md; git commit -qam theirs; git checkout -q main; echo ours > notes.md; git commit -qam ours`)
	for _, merge := range [][2]string{
		{"git merge clash || true", "git merge --abort"},
		{"git merge --squash theirs", "git stash -q"},
	} {
		wantText(t, h.bash(merge[0]), "git changed a.key")
		h.wantFile("a.key", "two\n")
		h.bash(merge[1])
		h.wantFile("a.key", "one\n")
	}
	wantText(t, h.bash(`git merge clash || true; f=$(cat /dev/null); echo three | tee "a.key$f"; git add -u`), "put back", "do not git add or commit a.key")
	h.wantFile("a.key", "one\n")
}

func TestAFolderThatComesBackWithGitIsStillGuarded(t *testing.T) {
	t.Parallel()
	h := repository(t)
	h.shell("git checkout -qb keys; mkdir keys; echo one > keys/a.key; git add keys; git commit -qm keys")
	for _, trip := range [][2]string{{"git checkout -q main", "git checkout -q keys"}, {"git stash -qu", "git stash pop -q"}} {
		h.shell("mkdir -p mine; echo one > mine/b.key")
		h.bash(trip[0])
		h.bash(trip[1])
		h.unseen("echo two | tee keys/a.key mine/b.key")
		h.wantFile("keys/a.key", "one\n")
		h.wantFile("mine/b.key", "one\n")
	}
}
