//go:build !linux || !amd64

package e2e

import (
	"os/exec"
	"testing"

	"github.com/tieout/tieout/internal/testenv"
)

const noTrace = "stopping a process at each system call needs Linux on amd64"

func needExchange(t *testing.T) {
	t.Helper()
	testenv.Unavailable(t, noTrace)
}

func trace(t *testing.T, _ *exec.Cmd, _ func(fileCall) fate) (exitCode int) {
	t.Helper()
	testenv.Unavailable(t, noTrace)
	return 0
}
