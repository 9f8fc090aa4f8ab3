package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// Run runs the command on this process's standard streams, and returns its exit
// status as a shell would. Whatever it left running ends with it.
func (p *Plan) Run(ctx context.Context) (int, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, h := range p.homes {
		for _, path := range h.databasePaths() {
			db, err := holdOpen(ctx, path)
			if err != nil {
				return 0, err
			}
			defer func() { _ = db.Close() }()
		}
	}
	b, err := startBroker(ctx, p)
	if err != nil {
		return 0, err
	}
	defer b.stop()
	command, err := p.command(ctx, b.folder)
	if err != nil {
		return 0, err
	}
	watch := p.watchPins()
	signals, err := start(command)
	if err != nil {
		return 0, unavailable("%w", err)
	}
	defer signal.Stop(signals)
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()

	const lookEvery = 100 * time.Millisecond
	looks := time.NewTicker(lookEvery)
	defer looks.Stop()
	for {
		select {
		case received := <-signals:
			if running := b.command.Load(); running != nil {
				_ = running.Signal(received) // it may just have ended
			} else {
				cancel()
			}
		case <-looks.C:
			if watch.broken() != "" {
				cancel()
			}
		case <-ended:
			if b.command.Load() == nil && ctx.Err() == nil {
				return 0, unavailable("bubblewrap could not set it up, and has said why")
			}
			return exitStatus(command.ProcessState), watch.conclude()
		}
	}
}

func (p *Plan) command(ctx context.Context, brokerFolder string) (*exec.Cmd, error) {
	mounts, err := p.agentMounts(brokerFolder)
	if err != nil {
		return nil, err
	}
	layout, files, err := arguments(mounts)
	if err != nil {
		return nil, err
	}
	limits, _ := json.Marshal(p.linkable()) // strings always encode
	command := exec.CommandContext(ctx, p.bubblewrap,
		slices.Concat(confinement(), system(), layout, []string{"--chdir", p.Dir, "--", p.program, EnterArgument, string(limits)}, p.Command)...)
	command.Env, command.ExtraFiles = environment(), files
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	// A file that was opened outside could be opened again, for writing, through /proc.
	if info, err := os.Stdin.Stat(); err == nil && (info.Mode().IsRegular() || info.IsDir()) {
		command.Stdin = struct{ io.Reader }{os.Stdin}
	}
	return command, nil
}

// linkable returns the folders in which symbolic links may be made. Landlock grants that to all
// that is mounted below a folder too, so a passing folder that holds an agent's data is left out.
func (p *Plan) linkable() []string {
	passing := append(privateFolders(), "/dev")
	var data []string
	for _, h := range p.homes {
		passing = append(passing, h.scratchPaths()...)
		for _, name := range h.folders {
			path := filepath.Join(h.path, name)
			data = append(data, path, resolved(path))
		}
	}
	passing = slices.DeleteFunc(passing, func(folder string) bool {
		return slices.ContainsFunc(data, func(path string) bool { return disk.IsWithin(path, folder) })
	})
	return slices.Concat(p.Work, passing)
}

// environment leaves out the addresses of what is hidden, so that programs do without it at once.
func environment() []string {
	gone := strings.Fields("DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS SESSION_MANAGER SSH_AUTH_SOCK SSH_AGENT_PID DOCKER_HOST TMUX STY TMPDIR")
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(gone, name)
	})
}

// start starts bubblewrap, and returns the signals that are to be passed to the command.
//
// On a terminal the command stays in this process's group, so that Ctrl-C, Ctrl-Z
// and a new window size reach it as they would without a sandbox. Bubblewrap would
// die of Ctrl-C and take the command with it, so it inherits that signal ignored.
func start(command *exec.Cmd) (chan os.Signal, error) {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP)
	if terminal, err := os.Open("/dev/tty"); err == nil {
		_ = terminal.Close()
		signal.Ignore(syscall.SIGINT, syscall.SIGQUIT)
	} else {
		signal.Notify(signals, syscall.SIGINT, syscall.SIGQUIT)
		command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	}
	err := command.Start()
	closeAll(command.ExtraFiles)
	return signals, err
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // nothing was written through it
	}
}

func exitStatus(state *os.ProcessState) int {
	const bySignal = 128
	if status, _ := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return bySignal + int(status.Signal())
	}
	return state.ExitCode()
}

// pinWatch notices what mounts cannot prevent: a pinned file that is replaced
// from outside, which ends its mount, and a file that must not come to exist.
type pinWatch struct {
	pinned map[string]os.FileInfo
	absent []string
	// found stays set, because a second replacement can bring the first inode's number back.
	found string
}

func (p *Plan) watchPins() *pinWatch {
	w := &pinWatch{pinned: map[string]os.FileInfo{}, absent: p.absent}
	for _, path := range p.Pinned {
		if info, err := os.Lstat(path); err == nil {
			w.pinned[path] = info
		}
	}
	return w
}

// broken returns a path that is not as it must be, or "".
func (w *pinWatch) broken() string {
	for path, before := range w.pinned {
		if now, err := os.Lstat(path); err != nil || !os.SameFile(before, now) {
			w.found = path
		}
	}
	if at := slices.IndexFunc(w.absent, exists); at >= 0 {
		w.found = w.absent[at]
	}
	return w.found
}

// conclude is for when the command has ended.
func (w *pinWatch) conclude() error {
	var failures []error
	for _, path := range w.absent {
		if exists(path) {
			aside := path + ".refused-" + time.Now().Format("20060102-150405")
			err := os.Rename(path, aside)
			if err == nil {
				err = errors.New("it has been renamed to " + aside)
			}
			failures = append(failures, problem.New("sandbox_stopped", "the sandbox was stopped: %s appeared, which makes git use other hooks and settings; %w", path, err).
				WithHint("look through what the agent did before you use that repository"))
		}
	}
	if failures != nil {
		return failures[0]
	}
	if path := w.broken(); path != "" {
		return problem.New("sandbox_stopped", "the sandbox was stopped: %s was replaced or removed from outside, which ends its protection", path).
			WithHint("check that file, and start the agent again")
	}
	return nil
}
