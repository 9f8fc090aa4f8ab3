package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tieout/tieout/internal/problem"
)

// Enter is the first thing that runs inside. It adds the limits that mounts
// cannot express, and becomes the command. It returns only if it fails.
func Enter(limits string, command []string) error {
	var linkable []string
	if err := json.Unmarshal([]byte(limits), &linkable); err != nil || len(command) == 0 {
		return problem.New("bad_input", "%s is only for tieout run to use", EnterArgument)
	}
	// The limits are a thread's, and the thread that calls exec is the one that goes on.
	runtime.LockOSThread()
	err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), landlock(linkable), filterCalls(),
		unix.CloseRange(uint(syscall.Stderr+1), math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC))
	if err != nil {
		return unavailable("%w", err)
	}
	// A signal that has a handler is back to its default after exec; one that is ignored stays so.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGQUIT)
	if _, err := send(context.Background(), question{Starting: true}); err != nil {
		return err
	}
	program, err := exec.LookPath(command[0])
	if err == nil {
		err = unix.Exec(program, command, os.Environ())
	}
	return problem.New("no_command", "%s cannot be run in the sandbox: %w", command[0], err).
		WithHint("the sandbox has its own /tmp and /run; if the program is installed there, name its folder with --read")
}

// The versions of Landlock that brought what is used here.
const (
	landlockScopes      = 6
	landlockSocketPaths = 9
)

func landlockVersion() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

// landlock keeps signals and connections to sockets from leaving the sandbox, and
// lets symbolic links be made only in some folders: among an agent's logs, one
// would lead a later run outside to write somewhere else.
func landlock(linkable []string) error {
	rights := map[string]uint64{"/": unix.LANDLOCK_ACCESS_FS_REFER}
	for _, folder := range linkable {
		rights[folder] = unix.LANDLOCK_ACCESS_FS_MAKE_SYM
	}
	if landlockVersion() >= landlockSocketPaths {
		rights[ownFolder] = unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	}
	limits := unix.LandlockRulesetAttr{Scoped: unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL}
	for _, right := range rights {
		limits.Handled_access_fs |= right
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits), 0)
	if errno != 0 {
		return os.NewSyscallError("landlock_create_ruleset", errno)
	}
	for folder, right := range rights {
		opened, err := unix.Open(folder, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			return &os.PathError{Op: "open", Path: folder, Err: err}
		}
		rule := unix.LandlockPathBeneathAttr{Allowed_access: right, Parent_fd: int32(opened)}
		if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
			return os.NewSyscallError("landlock_add_rule", errno)
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return os.NewSyscallError("landlock_restrict_self", errno)
	}
	return nil
}

// auditArchitecture is this processor's name in a filter, or 0. All of these are little-endian.
func auditArchitecture() uint32 {
	return map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64, "riscv64": unix.AUDIT_ARCH_RISCV64}[runtime.GOARCH]
}

// filterCalls refuses to type into the terminal, which the owner's shell would
// read afterwards, and to use the kernel's keyring. Calls in another processor's
// numbering, such as 32-bit ones, would pass unrecognised, so all are refused.
func filterCalls() error {
	// Where a filter finds the call's number, its architecture, and the low half
	// of its second argument, which is all of it that ioctl reads.
	const number, architecture, request = 0, 4, 24
	const x32 = 0x40000000
	var program []unix.SockFilter
	load := func(offset uint32) {
		program = append(program, unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset})
	}
	// answer ends the filter with a verdict if a test of what was loaded comes out as wanted.
	answer := func(verdict uint32, test uint16, value uint32, wanted bool) {
		jump := unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: 1}
		if !wanted {
			jump.Jt, jump.Jf = 1, 0
		}
		program = append(program, jump, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: verdict})
	}
	const refuse, allow = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM), unix.SECCOMP_RET_ALLOW
	load(architecture)
	answer(refuse, unix.BPF_JEQ, auditArchitecture(), false)
	load(number)
	answer(refuse, unix.BPF_JGE, x32, true)
	for _, call := range []uint32{unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY} {
		answer(refuse, unix.BPF_JEQ, call, true)
	}
	answer(allow, unix.BPF_JEQ, unix.SYS_IOCTL, false)
	load(request)
	answer(refuse, unix.BPF_JEQ, unix.TIOCSTI, true)
	answer(refuse, unix.BPF_JEQ, unix.TIOCLINUX, true)
	program = append(program, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: allow})

	filter := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&filter))); errno != 0 {
		return os.NewSyscallError("seccomp", errno)
	}
	return nil
}
