// Package desktop asks the user's desktop to show things: an address in the
// browser, or a file in its folder. It never opens the file itself, which could run it.
package desktop

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/tieout/tieout/internal/problem"
)

// Present reports whether there is a screen on which a window could appear.
func Present() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.Getenv("SSH_CONNECTION") == ""
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// Browse opens an http address in the user's browser.
func Browse(address *url.URL) error {
	switch runtime.GOOS {
	case "windows":
		return start(exec.Command("rundll32", "url.dll,FileProtocolHandler", address.String()))
	case "darwin":
		return start(exec.Command("open", address.String()))
	}
	return start(exec.Command("xdg-open", address.String()))
}

// Reveal shows an absolute path in the file manager.
func Reveal(path string, isFolder bool) error {
	switch {
	case runtime.GOOS == "windows":
		return start(exec.Command("explorer", "/select,", path))
	case runtime.GOOS == "darwin":
		return start(exec.Command("open", "-R", path))
	case isFolder:
		return start(exec.Command("xdg-open", path))
	}
	return start(exec.Command("xdg-open", filepath.Dir(path)))
}

// start does not wait, since an opener may last as long as the window that it opens.
func start(c *exec.Cmd) error {
	if !Present() {
		return problem.New("no_desktop", "tieout is running where there is no desktop to show it on")
	}
	if err := c.Start(); err != nil {
		return problem.New("no_desktop", "%s could not be started: %w", c.Args[0], err)
	}
	go func() { _ = c.Wait() }() // Explorer reports failure even when it has worked
	return nil
}
