package desktop

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/inconshreveable/mousetrap"
	"golang.org/x/term"
)

// DoubleClicked reports whether a file manager started this program, and not a
// shell or a script. It is meant for a run that has no arguments.
func DoubleClicked() bool {
	if runtime.GOOS == "windows" {
		return mousetrap.StartedByExplorer()
	}
	if !Present() || !filepath.IsAbs(os.Args[0]) {
		return false
	}
	if runtime.GOOS == "darwin" { // Finder types the whole path into a new Terminal window
		return term.IsTerminal(int(os.Stdin.Fd()))
	}
	// A file manager gives it no terminal and no input, and nobody reads its output.
	if tty, err := os.Open("/dev/tty"); err == nil {
		_ = tty.Close()
		return false
	}
	nothing, errNull := os.Stat(os.DevNull)
	in, errIn := os.Stdin.Stat()
	out, errOut := os.Stdout.Stat()
	return errNull == nil && errIn == nil && errOut == nil && os.SameFile(in, nothing) && out.Mode()&fs.ModeNamedPipe == 0
}
