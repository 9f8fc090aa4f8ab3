package draw

import (
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// endWithChildren makes cancelling a command end all that it started: soffice is only a launcher.
func endWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
}

// hasMicrosoftOffice reports whether Word or PowerPoint can be driven.
func hasMicrosoftOffice() bool {
	for _, class := range []string{"Word.Application", "PowerPoint.Application"} {
		if key, err := registry.OpenKey(registry.CLASSES_ROOT, class, registry.QUERY_VALUE); err == nil {
			key.Close()
			return true
		}
	}
	return false
}
