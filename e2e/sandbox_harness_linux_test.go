package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tieout/tieout/internal/sandbox"
	"github.com/tieout/tieout/internal/testenv"
)

// box starts sandboxes for a project, as a user whose home lasts as long as the test.
type box struct {
	*account
	project *project
}

func needSandbox(t *testing.T) {
	t.Helper()
	if err := sandbox.Probe(t.Context()); err != nil {
		testenv.Unavailable(t, err.Error())
	}
}

// newBox gives the project a folder called work.
func newBox(p *project) *box {
	p.t.Helper()
	needSandbox(p.t)
	p.write("work/notes.txt", []byte("notes"))
	b := &box{newAccount(p.t), p}
	b.env = append(b.env, "TIEOUT_HOME="+p.home)
	return b
}

// tieout returns a command that cannot reach the terminal of whoever runs the tests.
func (b *box) tieout(args ...string) *exec.Cmd {
	c := b.command(b.project.dir, binary, args...)
	c.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return c
}

// refuses expects that a sandbox does not start, and returns the failure.
func (b *box) refuses(code string, flags ...string) failure {
	b.t.Helper()
	c := b.tieout(append(append([]string{"--json", "run"}, flags...), "--", "/bin/echo", "started")...)
	out, _ := c.Output()
	f := toolResult[answer](b.t, string(out)).Error
	if f.Code != code || c.ProcessState.ExitCode() != 1 {
		b.t.Fatalf("run %s: exit %d and %s, want the code %s", flags, c.ProcessState.ExitCode(), out, code)
	}
	return f
}

// shell is sh in a sandbox, waiting for commands.
type shell struct {
	t       *testing.T
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

func (b *box) shell(flags ...string) *shell {
	b.t.Helper()
	c := b.tieout(append(append([]string{"run"}, flags...), "--", "sh")...)
	in, errIn := c.StdinPipe()
	out, errOut := c.StdoutPipe()
	c.Stderr = c.Stdout
	if err := errors.Join(errIn, errOut, c.Start()); err != nil {
		b.t.Fatal(err)
	}
	s := &shell{b.t, c, in, bufio.NewReader(out)}
	b.t.Cleanup(func() { s.end() })
	s.can("true")
	return s
}

// try returns what a command printed, and whether it succeeded.
func (s *shell) try(command string) (said string, ok bool) {
	s.t.Helper()
	_, _ = fmt.Fprintf(s.in, "(%s\n) </dev/null 2>&1; printf '\\000%%s\\000' $?\n", command) // reading says if it has gone
	said, errSaid := s.out.ReadString(0)
	status, errStatus := s.out.ReadString(0)
	if errSaid != nil || errStatus != nil {
		s.t.Fatalf("the sandbox ended at %s: %s", command, said)
	}
	return strings.TrimSuffix(said, "\x00"), status == "0\x00"
}

func (s *shell) can(commands ...string) (said string) {
	s.t.Helper()
	for _, command := range commands {
		var ok bool
		if said, ok = s.try(command); !ok {
			s.t.Fatalf("%s failed in the sandbox: %s", command, said)
		}
	}
	return said
}

// cannot expects each command to fail with one of the reasons, which are separated by "|".
func (s *shell) cannot(reasons string, commands ...string) {
	s.t.Helper()
	for _, command := range commands {
		said, ok := s.try(command)
		explained := false
		for reason := range strings.SplitSeq(reasons, "|") {
			explained = explained || strings.Contains(said, reason)
		}
		if ok || !explained {
			s.t.Errorf("%s: want a failure with %q, got success %v: %s", command, reasons, ok, said)
		}
	}
}

// stopped waits for the sandbox to end by itself, and returns its last words.
func (s *shell) stopped() string {
	said, _ := io.ReadAll(s.out)
	s.end()
	return string(said)
}

func (s *shell) end() { _, _ = s.in.Close(), s.command.Wait() }

// byTheKernel are the ways in which a mount refuses.
const byTheKernel = "Read-only file system|Device or resource busy|Invalid cross-device link"

// visibleFolder is a new folder that, unlike one in /tmp, a sandbox does not hide.
func visibleFolder(t *testing.T) string {
	t.Helper()
	cache, errCache := os.UserCacheDir()
	if strings.HasPrefix(cache, "/tmp/") || strings.HasPrefix(cache, "/var/tmp/") {
		cache = "/var/cache"
	}
	errMake := os.MkdirAll(cache, 0o700)
	folder, err := os.MkdirTemp(cache, "tieout-test-") //nolint:usetesting // that one would be in /tmp
	if err := errors.Join(errCache, errMake, err); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

func shellWord(path ...string) string {
	return "'" + strings.ReplaceAll(filepath.Join(path...), "'", `'\''`) + "'"
}
