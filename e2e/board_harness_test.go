package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/testenv"
)

// shownBoard has the fields of the board's JSON. It is written from the contract, not borrowed from the product.
type shownBoard struct {
	Project string
	Code    struct {
		Digest       string
		TrackedFiles int `json:"tracked_files"`
	}
	Summary      map[string]int
	Requirements []shownRequirement
	Failures     []string
	Warnings     []string
	OrphanLinks  []struct{ Requirement string } `json:"orphan_links"`
	LatestRun    *struct {
		Provenance  string
		OlderReport bool `json:"older_report"`
	} `json:"latest_run"`
}

type shownRequirement struct {
	ID, Text, Coverage, Outcome, Freshness, Review string
	ReviewDetail                                   *struct {
		Decision, Note, By, Name, At, Assurance string
		Imported                                bool
	} `json:"review_detail"`
	Tests []struct {
		ID           string `json:"test_id"`
		Message      string
		Claimed      bool
		Cautions     []string
		FailedBefore *struct{ Message string } `json:"failed_before"`
	}
}

type importedRun struct {
	Tests     int
	Counts    map[string]int
	Warnings  []string
	Witnessed bool
}

func (p *project) board() (b shownBoard) {
	p.t.Helper()
	p.into(&b, 0, "board")
	return b
}

// wantBoard holds requirements to their four answers, each written as "R1 linked|pass|current|none".
func (p *project) wantBoard(rows ...string) shownBoard {
	p.t.Helper()
	b := p.board()
	b.want(p.t, rows...)
	return b
}

func (b shownBoard) want(t *testing.T, rows ...string) {
	t.Helper()
	var all []string
	for _, r := range b.Requirements {
		all = append(all, fmt.Sprintf("%s %s|%s|%s|%s", r.ID, r.Coverage, r.Outcome, r.Freshness, r.Review))
	}
	wantText(t, strings.Join(all, "\n"), rows...)
}

// smallBoard has two requirements, each with a source file of its own, and no git.
func smallBoard(t *testing.T, settings string) *project {
	t.Helper()
	return newProject(t, map[string][]byte{
		"syw.toml":        []byte(`tracked = ["src/**", "tests/**"]` + "\n" + settings),
		"criteria.md":     []byte("- [R1] It adds\n- [R2] It subtracts\n"),
		"src/add.py":      []byte("1"),
		"src/sub.py":      []byte("1"),
		"tests/test_a.py": []byte("def test_add():\n    assert add(1, 1) == 2\n"),
		"tests/test_b.py": []byte("def test_subtract():\n    assert sub(1, 1) == 0\n"),
	})
}

const addTest, subTest = "tests.test_a::test_add", "tests.test_b::test_subtract"

// junit writes a report of cases, each as "class::name", or with " fails" after that.
func junit(cases ...string) []byte {
	text := fmt.Sprintf(`<testsuite timestamp=%q>`, time.Now().Format(time.RFC3339Nano))
	for _, c := range cases {
		id, fails := strings.CutSuffix(c, " fails")
		class, name, _ := strings.Cut(id, "::")
		text += fmt.Sprintf(`<testcase classname=%q name=%q>%s</testcase>`, class, name, map[bool]string{true: `<failure message="1 != 2"/>`}[fails])
	}
	return []byte(text + "</testsuite>")
}

func (p *project) importing(name string, cases ...string) (run importedRun) {
	p.t.Helper()
	p.write(name, junit(cases...))
	p.into(&run, 0, "board", "import", name)
	return run
}

// age sets a file's time back, as if it had been written an hour ago.
func (p *project) age(name string) {
	p.t.Helper()
	if err := os.Chtimes(p.path(name), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		p.t.Fatal(err)
	}
}

// sywTool calls one of the agent's tools on this project.
func (p *project) sywTool(tool string, arguments map[string]any) string {
	p.t.Helper()
	if _, named := arguments["project"]; !named {
		arguments["project"] = p.dir
	}
	encoded, _ := json.Marshal(arguments)
	return p.piped(string(encoded), "agent", "call", tool)
}

func (p *project) piped(input string, args ...string) string {
	p.t.Helper()
	c := p.command(args...)
	c.Stdin = strings.NewReader(input)
	out, err := c.Output()
	if err != nil {
		p.t.Fatalf("tieout %s: %v", strings.Join(args, " "), err)
	}
	return string(out)
}

func (p *project) git(args ...string) string {
	p.t.Helper()
	c := exec.Command(testenv.Program(p.t, "git"), append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	c.Dir, c.Env = p.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := c.CombinedOutput()
	if err != nil {
		p.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func (p *project) commit() {
	p.t.Helper()
	p.git("init", "-q", "-b", "main")
	p.git("add", "-A")
	p.git("commit", "-q", "-m", "Save")
}

// tipCalculator is the example project in a git worktree of its own, on the branch "fix".
type tipCalculator struct {
	*project
	// tests runs them, and shell does so and leaves report.
	tests         []string
	shell, report string
	// source has the bug, which replacing bug by fix mends.
	source, bug, fix string
	// typo is the mistyped link of R3, meant is what it should be, and uneven is the test that finds the bug.
	typo, meant, uneven string
}

func newTipCalculator(t *testing.T, language string) tipCalculator {
	t.Helper()
	main := newProject(t, nil)
	if err := os.CopyFS(main.dir, os.DirFS(filepath.Join("..", "examples", "tip-calculator", language))); err != nil {
		t.Fatal(err)
	}
	main.commit()
	p := &project{t: t, dir: main.dir + " fix", home: main.home}
	main.git("worktree", "add", "-q", "-b", "fix", p.dir)
	if language == "python" {
		python := testenv.Python(t, "pytest")
		return tipCalculator{
			p, []string{python, "-B", "-m", "pytest", "--junitxml=report.xml"}, "'" + python + "' -B -m pytest --junitxml=report.xml", "report.xml",
			"src/tip.py", "bill // people for _ in", "bill // people + (i < bill % people) for i in",
			"tests.test_tip::test_negativ_bill", "tests.test_tip::test_negative_bill", "tests.test_tip::test_split[uneven]",
		}
	}
	// The shell of an agent has another home, and would compile the standard library afresh.
	where, err := exec.Command("go", "env", "GOCACHE", "GOROOT", "GOFLAGS", "CGO_ENABLED").Output()
	if err != nil {
		t.Fatal(err)
	}
	env := strings.Split(string(where), "\n")
	shell := fmt.Sprintf("GOCACHE='%s' GOFLAGS='%s' CGO_ENABLED=%s GOTELEMETRY=off '%s/bin/go' test -vet=off -json ./... > report.jsonl", env[0], env[2], env[3], env[1])
	return tipCalculator{
		p, []string{"go", "test", "-vet=off", "-json", "./..."}, shell, "report.jsonl",
		"tip.go", "bill / people", "(bill + people - 1 - i) / people",
		"example.com/tip::TestNegativBill", "example.com/tip::TestNegativeBill", "example.com/tip::TestSplit/uneven",
	}
}

func (c tipCalculator) fixed() string {
	return strings.Replace(string(c.read(c.source)), c.bug, c.fix, 1)
}

func (c tipCalculator) runTests(status int) (run importedRun) {
	c.t.Helper()
	stdout, stderr, got := c.run(append([]string{"board", "run", "--json", "--"}, c.tests...)...)
	if err := json.Unmarshal([]byte(stdout), &run); err != nil || got != status || !run.Witnessed {
		c.t.Fatalf("board run: exit %d, want %d, witnessed (%v)\n%s%s", got, status, err, stdout, stderr)
	}
	return run
}
