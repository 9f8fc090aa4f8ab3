package guard_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/testenv"
)

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ typed, covers, leaves string }{
		{"*.sqlite", "a/b/DATA.SQLITE", "a.sqlite/b"},
		{"contracts/", "contracts/2026/a.txt", "old/contracts/a.txt"},
		{`.\notes.md`, "notes.md", "a/notes.md"},
		{"data/**/*.csv", "data/a/b/c.csv", "data/a.txt"},
		{" Pack [final].txt ", "Pack [final].txt", "Pack.txt"},
		{"re\u0301sume\u0301.txt", "résumé.txt", "resume.txt"},
		{"**/*", ".git/hooks/pre-commit", ".git/index"},
	} {
		pattern, err := guard.CleanPattern(c.typed)
		if p := (guard.Rules{Protected: []string{pattern}}).Protection(); err != nil || !p.Covers(c.covers) || p.Covers(c.leaves) {
			t.Errorf("%+v: got %q, %v", c, pattern, err)
		}
	}
	for _, typed := range []string{"", "/", ".", "../a", `C:\a`, "~/a", ".git/*", "a[", "a\nb", strings.Repeat("a", 301)} {
		if _, err := guard.CleanPattern(typed); problem.Code(err) != "bad_pattern" {
			t.Errorf("%q: got %v", typed, err)
		}
	}
}

func TestIgnoresAgreeWithGit(t *testing.T) {
	git, root := testenv.Program(t, "git"), t.TempDir()
	outer := "\uFEFF*.log\r\n!keep.log\n/top\nbuild/\ndoc/*.txt\n**/cache\nlogs/**\n!logs/kept\n\\#hash\n# comment\nspace  \n{a,b}\nn[0-9]\nx[!a]\ndeep/**/leaf\n"
	inner := "!*.log\n/own\n"
	names := strings.Fields(`a.log keep.log z/a.log sub/a.log top z/top build/a z/build/a y/build doc/a.txt doc/z/a.txt z/doc/a.txt z/cache/a cache logs/a logs/kept
		#hash space {a,b} a n1 nx xa xb deep/leaf deep/a/b/leaf sub/own sub/z/own own`)
	for _, name := range append(slices.Clone(names), ".gitignore", "sub/.gitignore") {
		file := filepath.Join(root, name)
		text := map[string]string{".gitignore": outer, "sub/.gitignore": inner}[name]
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil || os.WriteFile(file, []byte(text), 0o600) != nil {
			t.Fatalf("cannot write %s", name)
		}
	}
	if err := exec.Command(git, "init", "-q", root).Run(); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(git, "-C", root, "ls-files", "--others", "--exclude-per-directory=.gitignore").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		ignores, skipped := (*guard.Ignores)(nil).With(".", outer), false
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			skipped = skipped || ignores.Skips(folder, true)
		}
		if strings.HasPrefix(name, "sub/") {
			ignores = ignores.With("sub", inner)
		}
		if skipped = skipped || ignores.Skips(name, false); skipped == slices.Contains(strings.Fields(string(out)), name) {
			t.Errorf("%s: skipped is %v, and git disagrees", name, skipped)
		}
	}
}

func TestGitsOwnChangesToItsConfig(t *testing.T) {
	const before = "[core]\n\tbare = false\n"
	for _, c := range []struct {
		added     string
		ran, want bool
	}{
		{"[branch \"a]b\"]\n\tremote = origin\n", false, true},
		{"[user]\n\tname = A\n", true, true},
		{"[user]\n\tname = A\n", false, false},
		{"[remote \"o\"]\n\tuploadpack = x\n", false, false},
		{"\thooksPath = x\n", true, false},
		{"[CORE] hooksPath = x\n", true, false},
		{"[include]\n\tpath = x\n", true, false},
		{"\n", false, false},
	} {
		if got := guard.IsGitsOwnChange(before, before+c.added, guard.GitUse{Runs: c.ran}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("*.log\n!a/**/b\n[core]\nx = y", "a/b.log")
	f.Fuzz(func(t *testing.T, text, name string) {
		guard.DefaultIgnores().With(".", text).Skips(name, false)
		if !guard.IsGitsOwnChange(text, text, guard.GitUse{Runs: true}) {
			t.Error("a config that has not changed was refused")
		}
		if pattern, err := guard.CleanPattern(text); err == nil && (guard.Rules{Protected: []string{pattern}}).Protection().Covers(".git/index") {
			t.Errorf("%q protects git's index", pattern)
		}
	})
}
