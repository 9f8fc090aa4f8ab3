package sandbox

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/tieout/tieout/internal/disk"
)

// broker answers the tieout commands that are typed inside. It reads none of
// their arguments: each is run by a tieout in a sandbox of its own.
type broker struct {
	plan *Plan
	// folder holds the socket.
	folder string
	stop   func()
	// command is the sandboxed command, once it has started.
	command atomic.Pointer[os.Process]
}

func startBroker(ctx context.Context, p *Plan) (*broker, error) {
	// Not $TMPDIR, which may be too long for a socket's name, and which another sandbox may see.
	folder, err := os.MkdirTemp("/tmp", "tieout-broker-")
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(folder, filepath.Base(brokerSocket))})
	if err != nil {
		return nil, errors.Join(err, os.Remove(folder))
	}
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	b := &broker{plan: p, folder: folder, stop: func() {
		cancel()
		_ = listener.Close()
		serving.Wait()
		_ = os.Remove(folder) // an empty folder in /tmp is no harm
	}}
	// Further commands wait their turn.
	const atOnce = 16
	for range atOnce {
		serving.Go(func() {
			for ctx.Err() == nil {
				if connection, err := listener.AcceptUnix(); err == nil {
					b.serve(ctx, connection)
				}
			}
		})
	}
	return b, nil
}

// serve answers one question. One that makes no sense gets no answer.
func (b *broker) serve(ctx context.Context, connection *net.UnixConn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	streams := receiveStreams(connection)
	defer closeAll(streams)
	const longest = 1 << 20
	var q question
	if json.NewDecoder(io.LimitReader(connection, longest)).Decode(&q) != nil {
		return
	}
	status := 0
	switch {
	case q.Starting:
		// The first to say so is Enter, since nothing else runs inside until it has its answer.
		b.command.CompareAndSwap(nil, peer(connection))
	case len(streams) == standardStreams:
		go func() { // the work ends if whoever asked has gone
			_, _ = io.Copy(io.Discard, connection)
			cancel()
		}()
		status = b.answer(ctx, q, streams)
	default:
		return
	}
	_, _ = connection.Write([]byte{byte(status)}) // it may have gone
}

const standardStreams = 3

func receiveStreams(connection *net.UnixConn) (streams []*os.File) {
	control := make([]byte, unix.CmsgSpace(standardStreams*4))
	_, length, _, _, err := connection.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil
	}
	messages, _ := unix.ParseSocketControlMessage(control[:length]) // the kernel wrote them
	for _, message := range messages {
		descriptors, _ := unix.ParseUnixRights(&message) // none, in a message of another kind
		for _, descriptor := range descriptors {
			streams = append(streams, os.NewFile(uintptr(descriptor), "stream"))
		}
	}
	return streams
}

// peer returns the process at the other end, or nil.
func peer(connection *net.UnixConn) (process *os.Process) {
	raw, err := connection.SyscallConn()
	if err != nil {
		return nil
	}
	_ = raw.Control(func(descriptor uintptr) { // failing that, there is no process
		if credentials, err := unix.GetsockoptUcred(int(descriptor), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
			process, _ = os.FindProcess(int(credentials.Pid))
		}
	})
	return process
}

// answer runs one tieout command where there is nothing but the project, the
// work folders and the state: no other file, no program and no network. Whatever
// path it is given, and wherever a link leads by then, there is nothing else to open.
func (b *broker) answer(ctx context.Context, q question, streams []*os.File) int {
	p := b.plan
	const vault, temporary = ownFolder + "/state", ownFolder + "/tmp"
	bounds := Bounds{Project: p.Project, ProjectID: p.ProjectID, Work: p.Work, State: filepath.Join(vault, rand.Text()), StateName: p.StateName}
	own := filepath.Join(bounds.State, strings.TrimPrefix(p.ProjectState, p.State))
	mounts := append(p.workMounts(),
		mount{scratch, temporary, ""}, mount{hidden, p.State, ""}, mount{symlink, "/proc/self/exe", p.program},
		mount{writable, bounds.State, p.State}, mount{hidden, filepath.Dir(own), ""}, mount{writable, own, p.ProjectState})
	for _, path := range append(libraries(), p.Project, p.program, "/etc/localtime") {
		if !disk.IsWithin(path, p.Work...) {
			mounts = append(mounts, mount{readOnly, path, path})
		}
	}
	layout, _, _ := arguments(mounts)  // only a copy can fail
	encoded, _ := json.Marshal(bounds) // strings always encode
	dir := filepath.Join("/", q.Dir)
	// These empty folders come before any mount, so they are made only in memory.
	frame := []string{"--unshare-net", "--dir", dir}
	top, _ := os.ReadDir("/") // they only let a path outside be refused as that, and not as missing
	for _, entry := range top {
		if entry.IsDir() {
			frame = append(frame, "--dir", "/"+entry.Name())
		}
	}
	command := exec.CommandContext(ctx, p.bubblewrap, slices.Concat(confinement(), frame, []string{"--dev-bind", os.DevNull, os.DevNull}, layout,
		[]string{"--chmod", "0111", vault, "--remount-ro", "/", "--chdir", dir, "--", p.program, AnswerArgument, string(encoded)}, q.Args)...)
	command.Env = []string{"TMPDIR=" + temporary}
	for _, name := range []string{"HOME", "USER", "TZ"} {
		if value, set := os.LookupEnv(name); set {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	if !q.Colour {
		command.Env = append(command.Env, "NO_COLOR=1")
	}
	command.Stdin, command.Stdout, command.Stderr = streams[0], streams[1], streams[2]
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of the terminal's reach
	if err := command.Run(); command.ProcessState == nil {
		_, _ = fmt.Fprintln(streams[2], "tieout: the sandbox's broker cannot run the command:", err) // there is nowhere else to say it
		return 1
	}
	return exitStatus(command.ProcessState)
}

// libraries are what this program needs in order to start, which is nothing unless it was built with cgo.
func libraries() []string {
	if build, known := debug.ReadBuildInfo(); known && slices.Contains(build.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}) {
		return nil
	}
	return []string{"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/nix/store"}
}
