package ops

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// writeReport writes a file that tieout makes for people. It replaces only an
// earlier one of the same kind, never a file of the user's own.
func writeReport(path string, data []byte, ours func(existing []byte) bool) error {
	if err := checkPlace(path, ours); err != nil {
		return err
	}
	if err := disk.Write(path, data, 0o644); err != nil {
		return problem.InFile(path, disk.Explain(err))
	}
	return nil
}

// checkPlace says why a file cannot be written at path. With ours nil, nothing may be there.
func checkPlace(path string, ours func(existing []byte) bool) error {
	// There "Q3: final.xlsx" would be a hidden stream of a file called Q3, and "con.xlsx" the console.
	if why := disk.WhyNotOnWindows(filepath.Base(path)); why != "" && runtime.GOOS == "windows" {
		return problem.New("bad_path", "%s: %s", path, why).WithHint("choose another name")
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		if existing, err := disk.Read(path); err != nil || ours == nil || !ours(existing) {
			return problem.New("file_exists", "%s exists and is not as tieout wrote it, so it will not be replaced", path).WithHint("choose another name")
		}
	}
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		return problem.New("no_folder", "%s: there is no such folder", filepath.Dir(path)).WithHint("make it, or choose another name")
	}
	return nil
}
