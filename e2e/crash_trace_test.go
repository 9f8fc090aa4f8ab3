//go:build linux && amd64

package e2e

import (
	"bytes"
	encoding "encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tieout/tieout/internal/testenv"
)

// needExchange ends a test that waits for an exchange on a disk that has none.
func needExchange(t *testing.T) {
	t.Helper()
	if unix.Renameat2(unix.AT_FDCWD, t.TempDir(), unix.AT_FDCWD, t.TempDir(), unix.RENAME_EXCHANGE) != nil {
		testenv.Unavailable(t, "the disk of temporary files has no RENAME_EXCHANGE")
	}
}

// trace runs cmd under ptrace, and asks decide about each system call by which
// any of its threads is about to change a file. The binary is the one that
// users get. cmd's outputs must be files or nil.
func trace(t *testing.T, cmd *exec.Cmd, decide func(fileCall) fate) (exitCode int) {
	t.Helper()
	// Only the thread that started a process may trace it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); errors.Is(err, unix.EPERM) || errors.Is(err, unix.ENOSYS) {
		testenv.Unavailable(t, "this machine does not allow ptrace")
	} else if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cmd.Process.Release() }()
	tracer := tracer{pid: cmd.Process.Pid, decide: decide}
	exitCode, err := tracer.run()
	if err != nil {
		_ = cmd.Process.Kill()
		t.Fatalf("tracing %v: %v", cmd.Args, err)
	}
	return exitCode
}

type tracer struct {
	pid    int
	decide func(fileCall) fate
	killed bool
}

func (tr *tracer) wait() (thread int, status unix.WaitStatus, err error) {
	// Waiting on the process group leaves other tests' children alone.
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		thread, err = unix.Wait4(-tr.pid, &status, unix.WALL, nil)
	}
	return thread, status, err
}

func (tr *tracer) run() (exitCode int, err error) {
	for started := false; ; started = true {
		thread, status, err := tr.wait()
		if err != nil {
			return 0, err
		}
		if !status.Stopped() {
			if thread == tr.pid {
				return status.ExitStatus(), nil
			}
			continue
		}

		var deliver unix.Signal
		switch signal := status.StopSignal(); {
		case !started:
			err = errors.Join(unix.PtraceSetOptions(thread, unix.PTRACE_O_TRACESECCOMP|unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_EXITKILL), tr.filter())
		case status.TrapCause() == unix.PTRACE_EVENT_SECCOMP:
			err = tr.step(thread)
		case signal != unix.SIGTRAP && signal != unix.SIGSTOP: // those two announce a new thread
			deliver = signal
		}
		if err == nil && !tr.killed {
			err = unix.PtraceCont(thread, int(deliver))
		}
		// A thread can be gone at any moment, when another ends the process.
		if err != nil && !errors.Is(err, unix.ESRCH) {
			return 0, err
		}
	}
}

// filter has a process that has just been started stop only at the calls in fileCalls, since a stop
// costs more than most calls. Only a process itself can ask for that, so it is made to.
func (tr *tracer) filter() error {
	program := []unix.SockFilter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}} // the call's number
	for _, number := range fileCalls {
		program = append(program, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: number, Jf: 1},
			unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_TRACE})
	}
	program = append(program, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})

	var start unix.PtraceRegs
	if err := unix.PtraceGetRegs(tr.pid, &start); err != nil {
		return err
	}
	// A sock_fprog and its program go below the stack, and a SYSCALL instruction in place of the first.
	const headerSize = 16
	place, first := start.Rsp-1024, make([]byte, 2)
	encoded, _ := encoding.Append(nil, encoding.NativeEndian, []uint64{uint64(len(program)), place + headerSize})
	encoded, _ = encoding.Append(encoded, encoding.NativeEndian, program)
	poke := func(at uint64, data []byte) error {
		_, err := unix.PtracePokeData(tr.pid, uintptr(at), data)
		return err
	}
	call := func(number, a, b, c uint64) error {
		regs := start
		regs.Rax, regs.Rdi, regs.Rsi, regs.Rdx, regs.R10, regs.R8 = number, a, b, c, 0, 0
		if err := errors.Join(unix.PtraceSetRegs(tr.pid, &regs), unix.PtraceSingleStep(tr.pid)); err != nil {
			return err
		}
		_, _, err := tr.wait()
		if err = errors.Join(err, unix.PtraceGetRegs(tr.pid, &regs)); err == nil && regs.Rax != 0 {
			err = fmt.Errorf("the call %d returned %d", number, int64(regs.Rax))
		}
		return err
	}
	_, err := unix.PtracePeekData(tr.pid, uintptr(start.Rip), first)
	return errors.Join(err, poke(place, encoded), poke(start.Rip, []byte{0x0f, 0x05}),
		call(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1, 0), call(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, place),
		poke(start.Rip, first), unix.PtraceSetRegs(tr.pid, &start))
}

// step handles a thread that is about to make one of fileCalls.
func (tr *tracer) step(thread int) error {
	var regs unix.PtraceRegs
	if err := unix.PtraceGetRegs(thread, &regs); err != nil {
		return err
	}
	var verdict fate
	if call, ok := decode(thread, &regs); ok && !tr.killed {
		verdict = tr.decide(call)
	}
	switch {
	case verdict.kill:
		tr.killed = true
		return unix.Kill(tr.pid, unix.SIGKILL)
	case verdict.errno != 0:
		regs.Orig_rax, regs.Rax = ^uint64(0), -uint64(verdict.errno) // no such call, so the kernel does nothing
		return unix.PtraceSetRegs(thread, &regs)
	}
	return nil
}

// fileCalls are the system calls that decode knows.
var fileCalls = []uint32{
	unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_WRITEV, unix.SYS_PWRITEV, unix.SYS_FTRUNCATE, unix.SYS_FALLOCATE, unix.SYS_FSYNC, unix.SYS_FDATASYNC,
	unix.SYS_FCHMOD, unix.SYS_FCHOWN, unix.SYS_FSETXATTR, unix.SYS_OPEN, unix.SYS_OPENAT, unix.SYS_MKDIR, unix.SYS_MKDIRAT, unix.SYS_LINKAT,
	unix.SYS_RENAME, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_UNLINK, unix.SYS_RMDIR, unix.SYS_UNLINKAT,
}

// decode describes the call that a thread is entering, if it changes a file.
func decode(thread int, regs *unix.PtraceRegs) (call fileCall, ok bool) {
	exists := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	descriptor := func() string {
		if regs.Rdi <= 2 {
			return ""
		}
		path, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, regs.Rdi))
		return path
	}
	text := func(address uint64) string {
		var path []byte
		for word := make([]byte, 8); !bytes.Contains(path, []byte{0}); path = append(path, word...) {
			if _, err := unix.PtracePeekData(thread, uintptr(address)+uintptr(len(path)), word); err != nil {
				break
			}
		}
		path, _, _ = bytes.Cut(path, []byte{0})
		return string(path)
	}
	created := func(address, flags uint64) string {
		if flags&(unix.O_CREAT|unix.O_TRUNC) == 0 {
			return ""
		}
		if path := text(address); flags&unix.O_TRUNC != 0 || !exists(path) {
			return path
		}
		return ""
	}
	removed := func(address uint64) string {
		if path := text(address); exists(path) {
			return path
		}
		return ""
	}

	switch regs.Orig_rax {
	case unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_WRITEV, unix.SYS_PWRITEV:
		call = fileCall{"write", descriptor()}
	case unix.SYS_FTRUNCATE, unix.SYS_FALLOCATE:
		call = fileCall{"resize", descriptor()}
	case unix.SYS_FSYNC, unix.SYS_FDATASYNC:
		call = fileCall{"sync", descriptor()}
	case unix.SYS_FCHMOD, unix.SYS_FCHOWN, unix.SYS_FSETXATTR:
		call = fileCall{"attributes", descriptor()}
	case unix.SYS_OPEN:
		call = fileCall{"create", created(regs.Rdi, regs.Rsi)}
	case unix.SYS_OPENAT:
		call = fileCall{"create", created(regs.Rsi, regs.Rdx)}
	case unix.SYS_MKDIR:
		call = fileCall{"create", text(regs.Rdi)}
	case unix.SYS_MKDIRAT:
		call = fileCall{"create", text(regs.Rsi)}
	case unix.SYS_LINKAT:
		call = fileCall{"link", text(regs.R10)}
	case unix.SYS_RENAME:
		call = fileCall{"rename", text(regs.Rsi)}
	case unix.SYS_RENAMEAT:
		call = fileCall{"rename", text(regs.R10)}
	case unix.SYS_RENAMEAT2:
		call = fileCall{"rename new", text(regs.R10)}
		if regs.R8&unix.RENAME_EXCHANGE != 0 {
			call.kind = "exchange"
		}
	case unix.SYS_UNLINK, unix.SYS_RMDIR:
		call = fileCall{"remove", removed(regs.Rdi)}
	case unix.SYS_UNLINKAT:
		call = fileCall{"remove", removed(regs.Rsi)}
	}
	// Pipes and event descriptors have names like "pipe:[1]".
	return call, call.path != "" && !strings.Contains(call.path, ":[")
}
