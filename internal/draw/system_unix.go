//go:build !windows

package draw

import (
	"os/exec"
	"syscall"
)

// endWithChildren makes cancelling a command end all that it started: soffice is only a launcher.
func endWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}

// hasMicrosoftOffice reports whether Word or PowerPoint can be driven, which is so only on Windows.
func hasMicrosoftOffice() bool { return false }
