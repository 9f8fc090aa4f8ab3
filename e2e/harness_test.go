// Package e2e tests the built binary from outside, as a user or a script would.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
)

// binary is the tieout that TestMain built.
var binary string

func TestMain(m *testing.M) {
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "tieout-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if binary = filepath.Join(dir, "tieout"); runtime.GOOS == "windows" {
		binary += ".exe"
	}
	build := exec.Command("go", "build", "-o", binary, "../cmd/tieout")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building tieout: %v\n%s", err, out)
		return 1
	}
	defer stopSharedDesk()
	code := m.Run()
	if code == 0 && !deskRoutesAreCovered() {
		return 1
	}
	return code
}

// project is a folder of files, with a state folder of its own.
type project struct {
	t         *testing.T
	dir, home string
}

func newProject(t *testing.T, files map[string][]byte) *project {
	t.Helper()
	root := t.TempDir()
	p := &project{t: t, dir: filepath.Join(root, "board pack"), home: filepath.Join(root, "state #1")}
	if err := os.Mkdir(p.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, data := range files {
		p.write(name, data)
	}
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p *project) write(name string, data []byte) {
	p.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(p.path(name)), 0o755), os.WriteFile(p.path(name), data, 0o644)); err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) read(name string) []byte {
	p.t.Helper()
	data, err := os.ReadFile(p.path(name))
	if err != nil {
		p.t.Fatal(err)
	}
	return data
}

// command returns a tieout command in the project, with no terminal.
func (p *project) command(args ...string) *exec.Cmd {
	c := exec.Command(binary, args...)
	c.Dir, c.Env = p.dir, append(os.Environ(), "TIEOUT_HOME="+p.home)
	return c
}

// run returns what a command printed, and its exit status.
func (p *project) run(args ...string) (stdout, stderr string, status int) {
	p.t.Helper()
	var out, errOut bytes.Buffer
	c := p.command(args...)
	c.Stdout, c.Stderr = &out, &errOut
	if err := c.Run(); c.ProcessState == nil {
		p.t.Fatal(err)
	}
	return out.String(), errOut.String(), c.ProcessState.ExitCode()
}

// exits runs a command with --json, and expects an exit status.
func (p *project) exits(want int, args ...string) answer {
	p.t.Helper()
	stdout, stderr, status := p.run(append(args[:len(args):len(args)], "--json")...)
	var a answer
	if err := json.Unmarshal([]byte(stdout), &a); err != nil || status != want {
		p.t.Fatalf("tieout %s: exit %d, want %d (%v)\n%s%s", strings.Join(args, " "), status, want, err, stdout, stderr)
	}
	return a
}

// ok runs a command that must succeed.
func (p *project) ok(args ...string) answer {
	p.t.Helper()
	return p.exits(0, args...)
}

// refused runs a command that must fail with a code, and returns the failure.
func (p *project) refused(code string, args ...string) failure {
	p.t.Helper()
	f := p.exits(1, args...).Error
	if f.Code != code {
		p.t.Fatalf("tieout %s: got %+v, want the code %s", strings.Join(args, " "), f, code)
	}
	return f
}

// publish prepares a release and approves it.
func (p *project) publish(prepareArgs ...string) *staged {
	p.t.Helper()
	r := p.ok(append([]string{"prepare"}, prepareArgs...)...).Release
	if r == nil {
		p.t.Fatal("there was nothing to prepare")
	}
	return p.ok("approve", r.ID, "--yes", "--acknowledge").Release
}

// text returns a document's paragraphs, one to a line.
func (p *project) text(name string) string {
	p.t.Helper()
	var lines []string
	for _, paragraph := range p.ok("text", name).Paragraphs {
		lines = append(lines, paragraph.Text)
	}
	return strings.Join(lines, "\n")
}

// answer has the fields of every command's JSON. It is written from the
// contract, not borrowed from the product, so a renamed field fails a test.
type answer struct {
	Error      failure
	Problems   []failure
	Paragraphs []struct {
		Part, Text string
		Paragraph  int
	}
	Figures   []shownFigure
	Questions []struct {
		ID, Kind, Why string
		Figures       []string
		Options       []struct {
			Label string
			Cells []fact.Ref
		}
	}
	Changes  []change
	Findings []finding
	Release  *staged
	Restore  *staged
	Releases []staged
	Proposal *struct {
		ID, State string
		Misses    []string
	}
	Items      []struct{ Kind, ID, State, Summary string }
	NotChecked []struct{ File, Kind, Text, Reason string } `json:"not_checked"`
	Project    struct{ ID string }
	Checks     []struct {
		Name, Detail string
		OK           bool
	}
}

type failure struct{ File, Code, Message, Hint string }

type shownFigure struct {
	ID, File, Surface, Where, Part, Text, Status, Expected string
	Paragraph, Offset                                      int
	Source                                                 fact.Ref
	Inputs, Candidates                                     []fact.Ref
	Accepted                                               bool
}

type change struct{ File, Where, Figure, Old, New, Action, Reason string }

type finding struct {
	ID, Kind, Severity, Message, File, Figure, Before, After string
	Numbers                                                  []struct {
		Cell     string
		Was, Now *float64
	}
	Offer     *struct{ Sentence string }
	Sentences []struct{ After string }
}

type staged struct {
	ID, State, Note string
	Files           []string
	Changes         []change
	Findings        []finding
}

func mustAll(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}
