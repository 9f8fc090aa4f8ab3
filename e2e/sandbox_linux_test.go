package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tieout/tieout/internal/testenv"
)

func TestNoManagedFileCanBeChangedFromTheSandbox(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	p.write("pack/q3/report.docx", p.read("report.docx"))
	p.ok("link")
	sh := newBox(p).shell("--work", "work")
	tryEverything := func() {
		unchanged := p.watch("report.docx", "pack/q3/report.docx", "model.xlsx")
		for _, file := range []string{"report.docx", "pack/q3/report.docx"} {
			sh.cannot(byTheKernel, "echo x > "+file, "echo x >> "+file, "mv "+file+" other.docx", "mv "+file+" work/taken.bin", "rm "+file,
				"ln "+file+" work/link", "ln -sf ../"+file+" work/soft && echo x > work/soft", "cp work/notes.txt work/new && mv work/new "+file, "chmod 777 "+file)
		}
		sh.cannot(byTheKernel, "mv pack/q3 pack/q4", "mv pack old", `mv "$PWD" "$PWD.old"`, "echo x > model.xlsx", "touch new.docx", "rm .tieout/project", "touch ~/.profile")
		unchanged()
	}
	tryEverything()
	sh.can("mkdir -p work/a/b && echo draft > work/a/b/c && mv work/a/b/c work/d && ln work/d work/a/e && rm -r work/a", "echo passing > /tmp/passing")

	p.write("model.xlsx", model(3871, 2019))
	p.publish()
	wantText(t, sh.can("tieout text report.docx"), "$3.87 million")
	tryEverything()
	wantText(t, string(p.read("work/d")), "draft")
}

func TestAWorkFolderMayHoldNoManagedFileUnderAnyName(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	b := newBox(p)
	other := smallPack(t)
	other.home = p.home
	other.ok("link")

	b.refuses("managed_in_work", "--work", ".")
	b.refuses("managed_in_work", "--work", other.dir)
	mustAll(t, os.Symlink(p.dir, b.path("shortcut")))
	b.refuses("managed_in_work", "--work", b.path("shortcut"))
	for _, managed := range []string{p.path("report.docx"), other.path("deck.pptx")} {
		mustAll(t, os.Link(managed, p.path("work/innocent.bin")))
		wantText(t, b.refuses("managed_in_work", "--work", "work").Message, "the same file as "+managed)
		mustAll(t, os.Remove(p.path("work/innocent.bin")))
	}
	p.write(".gitignore", []byte("work/\n"))
	p.write("work/ignored.docx", p.read("report.docx"))
	p.ok("link")
	b.refuses("managed_in_work", "--work", "work")
	mustAll(t, os.Remove(p.path("work/ignored.docx")), os.Rename(p.path("deck.pptx"), p.path("work/deck.bin")), os.Symlink("work/deck.bin", p.path("deck.pptx")))
	b.refuses("managed_in_work", "--work", "work")

	for _, folder := range []string{b.home, p.home, filepath.Dir(p.home), ".tieout"} {
		b.refuses("bad_folder", "--work", folder)
	}
	b.refuses("no_folder", "--work", "missing")
	b.env = append(b.env, "PATH="+b.home)
	wantText(t, b.refuses("no_sandbox").Message, "bubblewrap is not installed")
	b.files().write("bwrap", []byte("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n"))
	mustAll(t, os.Chmod(b.path("bwrap"), 0o755))
	wantText(t, b.refuses("no_sandbox").Message, "no sandbox can be started here", "uid map")
}

func TestNothingIsPublishedIntoAWorkFolderWhileTheAgentRuns(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	sh := newBox(p).shell("--work", "work")
	sh.can("cp report.docx work/draft.docx")
	p.ok("link")
	release := p.ok("edit", "work/draft.docx", "--old", "Revenue by region", "--new", "Revenue by area").Release
	p.refused("in_sandbox", "approve", release.ID, "--yes", "--acknowledge")
	sh.end()
	p.ok("approve", release.ID, "--yes", "--acknowledge")
}

func TestProtectedFilesInAWorkFolderStayReadOnlyAndGitWorks(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	p := newProject(t, map[string][]byte{".env": []byte("KEY=1"), "deploy/keys/site.pem": []byte("key"), "main.c": []byte("int main;"), "check.sh": []byte("#!/bin/sh\n")})
	b := newBox(p)
	b.env = append(b.env, "GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com")
	b.output(b.command(p.dir, "sh", "-c", "chmod +x check.sh && git init -qb main && git add main.c check.sh && git commit -qm first && ln -s ../../check.sh .git/hooks/pre-commit"))
	mustAll(t, os.Link(p.path(".env"), p.path("work/alias")), os.Symlink(p.dir, b.path("shortcut")))
	p.write(".gitignore", []byte("deploy/\nnode_modules/\n"))
	p.write("node_modules/tls/test.pem", nil)
	unchanged := p.watch(".env", "deploy/keys/site.pem", ".git/config", "check.sh")

	sh := b.shell("--work", b.path("shortcut"))
	sh.cannot(byTheKernel, "echo x > .env", "rm .env", "mv .env old", "ln .env link", "echo x > work/alias", "echo x > deploy/keys/site.pem", "mv deploy/keys deploy/old",
		"mv deploy old", "mv .git old", "echo x >> .git/config", "git config core.pager cat", "touch .git/hooks/post-commit", "mv .git/hooks .git/old", "echo x >> check.sh", "touch .tieout/new")
	sh.cannot("unshare failed", "unshare --user --mount true")
	sh.can("echo new > deploy/keys/notes", "rm -r node_modules", "git checkout -qb topic && echo '/* a */' >> main.c && git commit -qam second",
		"echo '/* b */' >> main.c && git stash -q && git checkout -q main && touch other.c && git add other.c && git commit -qm third",
		"git checkout -q topic && git rebase -q main && git stash pop -q && git gc -q",
		"git worktree add -q work/tree main && git init -q --bare /tmp/remote && git push -q /tmp/remote topic")
	unchanged()
	wantText(t, b.output(b.command(p.dir, "git", "log", "--format=%s")), "second\nthird\nfirst")

	// The owner saves .env as editors do, which ends the mount on it.
	p.write(".env.new", []byte("KEY=2"))
	mustAll(t, os.Rename(p.path(".env.new"), p.path(".env")))
	wantText(t, sh.stopped(), "the sandbox was stopped", ".env was replaced")

	out, err := b.tieout("run", "--work", ".", "--", "sh", "-c", "echo ../work > .git/commondir").CombinedOutput()
	if _, errStat := os.Stat(p.path(".git/commondir")); err == nil || errStat == nil {
		t.Errorf("a commondir file was left in place, or not reported: %s", out)
	}
}

func TestAnAgentKeepsItsDataAndCannotLeaveCodeForLater(t *testing.T) {
	t.Parallel()
	for agent, files := range map[string]struct{ kept, settings, planted string }{
		"hermes": {".hermes/memories/MEMORY.md .hermes/auth.json .hermes/profiles/work/sessions/1.json",
			".hermes/config.yaml .hermes/.env .hermes/plugins/p/__init__.py .hermes/cron/jobs.json .hermes/skills/s/run.py .hermes/profiles/work/config.yaml",
			".hermes/scripts/job.py .hermes/hooks/h/handler.py .hermes/yaml.py .hermes/profiles/work/.env .hermes/cache/a.py"},
		"claude": {".claude/projects/p/1.jsonl .claude/history.jsonl", ".claude/settings.json .claude/plugins/p/hooks.json",
			".claude/settings.local.json .claude/shell-snapshots/s.sh .claude/commands/c.md"},
		"codex":  {".codex/sessions/1.jsonl .codex/auth.json", ".codex/config.toml .codex/rules/default.rules", ".codex/hooks.json"},
		"cursor": {".cursor/chats/1/meta", ".cursor/mcp.json .cursor/extensions/e/main.js", ".cursor/hooks.json .cursor/projects/p/mcp-approvals.json"},
	} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			b := newBox(newProject(t, nil))
			b.home = visibleFolder(t)
			b.env = append(b.env, "HOME="+b.home)
			for name := range strings.FieldsSeq(files.kept + " " + files.settings + " .claude.json .other/data") {
				b.files().write(name, []byte("before"))
			}
			sh := b.shell("--agent", agent)
			for name := range strings.FieldsSeq(files.settings + " .other/data") {
				sh.cannot(byTheKernel, "echo after > ~/"+name, "rm ~/"+name)
			}
			for name := range strings.FieldsSeq(files.kept + " " + files.planted) {
				sh.can(fmt.Sprintf("mkdir -p ~/%s && echo after > ~/%s", filepath.Dir(name), name))
			}
			sh.cannot("Permission denied", "ln -s ~/.profile ~/"+strings.Fields(files.kept)[0]+".link")
			if _, ok := sh.try("echo after > ~/.claude.json"); ok != (agent == "claude") {
				t.Errorf("writing .claude.json succeeded: %v", ok)
			}
			sh.end()
			wantText(t, string(b.files().read(".claude.json")), "before")
			for name := range strings.FieldsSeq(files.kept) {
				wantText(t, string(b.files().read(name)), "after")
			}
			for name := range strings.FieldsSeq(files.planted) {
				if _, err := os.Lstat(b.path(name)); err == nil {
					t.Errorf("%s outlived the sandbox", name)
				}
			}
		})
	}
}

// Links may be made in /tmp and in Hermes' cache, and both can lie above data that is kept.
func TestNoLinkCanBeMadeAmongAnAgentsDataWhereverItIs(t *testing.T) {
	t.Parallel()
	inTmp, err := os.MkdirTemp("/tmp", "tieout-test-") //nolint:usetesting // that one follows $TMPDIR
	mustAll(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(inTmp) })
	for home, passing := range map[string]string{inTmp: "/var/tmp", visibleFolder(t): "/tmp"} {
		b := newBox(newProject(t, nil))
		b.env = append(b.env, "HOME="+home)
		sh := b.shell("--agent", "hermes", "--work", "work")
		sh.can("ln -s notes.txt work/link", "ln -s x "+passing+"/link", "ln -s x ~/.hermes/sandboxes/link", "touch ~/.hermes/logs/a ~/.hermes/cache/images/a")
		sh.cannot("Permission denied", "ln -s x ~/.hermes/logs/link", "ln -s x ~/.hermes/cache/images/link", "mv work/link ~/.hermes/logs/")
		sh.end()
	}
}

// Every socket and process here is one that the test has made.
func TestTheStateOtherProcessesAndTheirSocketsAreHidden(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	b, python, visible := newBox(p), testenv.Program(t, "/usr/bin/python3"), visibleFolder(t)
	runtime, state := filepath.Join(visible, "run"), filepath.Join(visible, "state")
	mustAll(t, os.Mkdir(runtime, 0o700), os.Rename(p.home, state), os.WriteFile(b.path("../passing"), nil, 0o600))
	b.env = append(b.env, "TIEOUT_HOME="+state, "XDG_RUNTIME_DIR="+runtime, "SSH_AUTH_SOCK="+filepath.Join(visible, "agent"))
	listen := func(network, address string) string {
		listener, err := net.Listen(network, address)
		mustAll(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		return listener.Addr().String()
	}
	connect := func(address string) string {
		return fmt.Sprintf(`%s -c 'import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1].replace("@", "\0"))' %s`, python, shellWord(address))
	}
	sockets := []string{listen("unix", filepath.Join(runtime, "bus")), listen("unix", filepath.Join(visible, "agent")), listen("unix", "@"+visible)}
	_, port, _ := net.SplitHostPort(listen("tcp", "127.0.0.1:0"))
	outsider := b.command(p.dir, "sleep", "8675309")
	mustAll(t, outsider.Start())
	t.Cleanup(func() { _, _ = outsider.Process.Kill(), outsider.Wait() })

	sh := b.shell("--work", "work")
	for _, socket := range sockets {
		b.output(b.command(p.dir, "sh", "-c", connect(socket)))
		sh.cannot("FileNotFoundError|PermissionError|ConnectionRefusedError", connect(socket))
	}
	sh.cannot("No such file", "cat "+shellWord(state, "state.db"), "cat "+shellWord(b.path("../passing")), fmt.Sprintf("cat /proc/%d/cmdline", outsider.Process.Pid))
	sh.cannot(byTheKernel, "touch "+shellWord(state, "state.db"))
	sh.can(`test -z "$SSH_AUTH_SOCK"`, `grep -q '^CapEff:.0*$' /proc/self/status`, "grep -q ' /proc/sys ro,' /proc/self/mountinfo",
		python+` -c 'import socket; socket.create_connection(("127.0.0.1", `+port+`))'`,
		python+` -c 'import socket; s = socket.socket(socket.AF_UNIX); s.bind("/tmp/own"); s.listen(); socket.socket(socket.AF_UNIX).connect("/tmp/own")'`)
}

func TestAnInteractiveAgentWorksAndCannotTypeForTheOwner(t *testing.T) {
	t.Parallel()
	b, python := newBox(newProject(t, nil)), testenv.Program(t, "/usr/bin/python3")
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	mustAll(t, err)
	defer func() { _ = keyboard.Close() }()
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	mustAll(t, err, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	terminal, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	mustAll(t, err)
	const agent = `
import fcntl, os, signal, sys, termios
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGWINCH])
try: fcntl.ioctl(0, termios.TIOCSTI, b"x")
except OSError as error: print("typing:", error.strerror)
print("default:", signal.getsignal(signal.SIGINT) is signal.default_int_handler)
print("heard", open("/dev/tty").readline())
signal.sigwait([signal.SIGWINCH]); print("columns", os.get_terminal_size().columns)
signal.sigwait([signal.SIGINT]); print("interrupted")
os.system("tieout version"); sys.exit(42)`
	c := b.tieout("run", "--work", "work", "--", python, "-c", agent)
	c.Stdin, c.Stdout, c.Stderr, c.SysProcAttr.Setctty = terminal, terminal, terminal, true
	mustAll(t, c.Start(), terminal.Close())
	screen, seen := bufio.NewScanner(keyboard), ""
	sees := func(words string) {
		t.Helper()
		for !strings.Contains(seen, words) {
			if !screen.Scan() {
				t.Fatalf("%q never came:\n%s", words, seen)
			}
			seen += screen.Text() + "\n"
		}
	}
	press := func(keys string) {
		_, err := keyboard.WriteString(keys)
		mustAll(t, err)
	}
	sees("default:")
	wantText(t, seen, "Can write", "typing: Operation not permitted", "default: True")
	press("hello\n")
	sees("heard hello")
	mustAll(t, unix.IoctlSetWinsize(int(keyboard.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 40, Col: 123}))
	sees("columns 123")
	press("\x03")
	sees("interrupted")
	sees("linux/")
	if _ = c.Wait(); c.ProcessState.ExitCode() != 42 {
		t.Errorf("the exit status is %d", c.ProcessState.ExitCode())
	}
}

func TestSignalsAndStatusesPassThroughTheSandbox(t *testing.T) {
	t.Parallel()
	b := newBox(newProject(t, nil))
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		sh := b.shell()
		mustAll(t, sh.command.Process.Signal(signal))
		if sh.stopped(); sh.command.ProcessState.ExitCode() != 128+int(signal) {
			t.Errorf("after %s: %s", signal, sh.command.ProcessState)
		}
	}
	// What is left running ends too, or its output would keep this waiting.
	c := b.tieout("run", "sh", "-c", "cat; sleep 8675309 & exit 7")
	c.Stdin = strings.NewReader("piped")
	if out, _ := c.CombinedOutput(); string(out) != "piped" || c.ProcessState.ExitCode() != 7 {
		t.Errorf("got %q and %s", out, c.ProcessState)
	}
	if out, err := b.tieout("run", "--", "no-such-agent").CombinedOutput(); err == nil || !strings.Contains(string(out), "no-such-agent cannot be run") {
		t.Errorf("got %q and %v", out, err)
	}
}

func TestTheBrokerServesOnlyTheAgentRoleWithinTheProject(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	b := newBox(p)
	other := smallPack(t)
	other.home = p.home
	otherID := other.ok("link").Project.ID
	secret := []byte("Name,Q3 2026\nHush money,777123\n")
	other.write("secret.csv", secret)
	mustAll(t, os.WriteFile(filepath.Join(p.home, "secret.csv"), secret, 0o600))
	unchanged := p.watch("report.docx", "deck.pptx", "model.xlsx")
	sh := b.shell("--work", "work", "--read", other.dir)

	wantText(t, sh.can("cd work && env -i "+shellWord(binary)+" changes"), "$3.87 million")
	sh.cannot(`"ok":false`, "tieout check --json")
	release := toolResult[answer](t, sh.can("tieout link", "tieout prepare --json")).Release
	if shown := sh.can("tieout show --json " + release.ID); strings.Contains(shown, "read-only") {
		t.Errorf("the release is said to be held up by the sandbox: %s", shown)
	}
	doctor := sh.can("tieout doctor --json")
	wantText(t, doctor, `"level":"sandbox"`, `"ok":true,"version"`, "1 project")
	if said := doctor + sh.can("tieout inbox --json") + sh.can("tieout watch schedule"); strings.Contains(said, "/run/tieout/state") || strings.Contains(said, otherID) {
		t.Errorf("the broker tells too much: %s", said)
	}
	sh.cannot(`"code":"not_allowed"`, "tieout --json approve --yes "+release.ID, "tieout --json reject --yes "+release.ID, "tieout --json check --out work/t.html",
		"tieout --json relay tieout-approve", "tieout --json setup claude", "tieout --json serve --no-open", "tieout --json run -- true")

	sh.cannot("needs --once", "tieout watch")

	// The shell can read this file, so it is the broker that refuses.
	sh.can("cat " + shellWord(other.path("secret.csv")))
	sh.cannot(`"code":"outside_sandbox"`, "tieout --json cells "+shellWord(other.path("secret.csv")), "tieout --json cells ../secret.csv", "tieout --json link "+shellWord(other.dir),
		"tieout --json cells "+shellWord(p.home, "secret.csv"), "cd "+shellWord(other.dir)+" && tieout --json changes", "tieout --json link work")
	// No argument names these: they are met while the project is read.
	sh.can("ln -s "+shellWord(other.path("secret.csv"))+" work/a.csv", "ln -s "+shellWord(p.home, "secret.csv")+" work/b.csv", `printf 'Name,Q3 2026\nHush puppies,555\n' > work/c.csv`)
	if found := sh.can(`echo '{"query": "hush"}' | tieout agent call tieout_sources`); strings.Contains(found, "777") || !strings.Contains(found, "555") {
		t.Errorf("want only the source that is really in the work folder: %s", found)
	}
	// Outside, another project's marker in a new place would be a move or a copy.
	sh.can("mkdir work/.tieout && echo "+otherID+" > work/.tieout/project", "cd work && tieout changes",
		`cd work && echo '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}' | tieout hook claude`)
	if listed := other.ok("doctor").Checks; strings.Contains(fmt.Sprint(listed), p.path("work")) {
		t.Errorf("the work folder was registered: %v", listed)
	}
	if unchanged(); p.ok("releases").Releases[0].State != "waiting" {
		t.Error("the release was decided")
	}
}

func TestTheTripwireKnowsWhatASandboxedAgentCouldHaveWritten(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	sh := newBox(p).shell("--work", "work")
	hook := func(event string) string {
		return sh.can(`echo '{"hook_event_name": "` + event + `", "tool_name": "Bash", "tool_use_id": "1", "tool_input": {"command": "make"}}' | tieout hook claude`)
	}
	hook("PreToolUse")
	sh.can("echo KEY=forged > work/.env", "echo changed > work/notes.txt")
	p.write("report.docx", report("The owner's own words."))
	wantText(t, hook("PostToolUse"), "work/.env", "report.docx changed", "author unknown")
	wantText(t, p.text("report.docx"), "The owner's own words.")
	sh.can("test ! -e work/.env")
	listed, _, _ := p.run("before-images")
	wantText(t, listed, "work/notes.txt")
}

func TestMCPWorksInTheSandbox(t *testing.T) {
	t.Parallel()
	b := newBox(changedPack(t))
	client := b.command(b.project.dir, testenv.Python(t, "mcp"), agentScript(t, "mcp_client.py"), binary, "run", "--", binary, "mcp")
	calls, _ := json.Marshal([]sampleCall{trying("tieout_prepare", `{}`, ""), trying("tieout_text", `{"file": "../report.docx"}`, "")})
	client.Stdin = bytes.NewReader(calls)
	results := toolResult[mcpReport](t, b.output(client)).Results
	wantText(t, fmt.Sprint(results[0]), "{false ", b.project.ok("releases").Releases[0].ID)
	wantText(t, fmt.Sprint(results[1]), "{true ", "outside_sandbox")
}

func TestHermesLinksAndStagesFromTheSandbox(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	p := smallPack(t)
	p.write("work/.env", []byte("KEY=1"))
	h := newHermes(p)
	unchanged := p.watch("report.docx", "work/.env")
	installed := filepath.Dir(filepath.Dir(testenv.HermesPython(t)))
	h.launcher = []string{"setsid", "--wait", binary, "run", "--work", "work", "--read", installed, "--"}
	seen := h.chat("file,terminal,code_execution,tieout,tieout_ro", "Bring the pack up to date.",
		calling("tieout_link"),
		func(results []string) move {
			p.write("model.xlsx", model(3871, 2019))
			return calling("tieout_prepare")(results)
		},
		calling("write_file", "path", p.path("work/notes.md"), "content", "staged"),
		calling("write_file", "path", p.path("report.docx"), "content", "x"),
		// The guard cannot tell what this writes.
		calling("terminal", "command", `echo x >> "$(echo xcod.troper | rev)"`),
		calling("execute_code", "code", "from hermes_tools import terminal\nprint(terminal('"+binary+" doctor --json')['output'])"),
	)
	release := p.ok("releases").Releases[0]
	wantText(t, seen.results[0], `"linked":10`)
	wantText(t, seen.results[1], release.ID)
	wantChanges(t, release.Changes, emeaChanges...)
	wantText(t, string(p.read("work/notes.md")), "staged")
	wantText(t, seen.results[3], "tieout")
	wantText(t, seen.results[4], "Read-only file system")
	wantText(t, seen.results[5], `\"level\":\"sandbox\"`)
	unchanged()
	h.launcher = nil
	wantText(t, h.run("sessions", "list"), "Bring the pack up to date")
}
