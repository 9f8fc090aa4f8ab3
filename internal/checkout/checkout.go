// Package checkout reads a folder of source code for the requirements board:
// the hashes of its tracked files, its test reports, and what git knows of it.
//
// Nothing is read through a symbolic link or from outside the folder, and git
// is only ever asked to read.
package checkout

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// Folder is the absolute path of a project's root. Names are from there, with /.
type Folder string

// MB is the unit of the limits on sizes.
const MB = 1 << 20

func (f Folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// Stat describes a file or folder, and refuses one that is reached through a symbolic link.
func (f Folder) Stat(name string) (info fs.FileInfo, err error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return nil, problem.New("outside_project", "%s is outside the project at %s", name, f).WithHint("move it into the project's folder")
	}
	parts := strings.Split(name, "/")
	for i := range parts {
		reached := strings.Join(parts[:i+1], "/")
		if info, err = os.Lstat(f.path(reached)); err != nil {
			return nil, problem.InFile(name, disk.Explain(err))
		}
		if disk.IsLink(info) {
			return nil, problem.New("symlink", "%s is a symbolic link, which the board does not follow", reached).WithHint("put the file itself there")
		}
	}
	return info, nil
}

// Read returns the contents of a file of at most limit bytes.
func (f Folder) Read(name string, limit int64) ([]byte, error) {
	info, err := f.Stat(name)
	if err != nil {
		return nil, err
	}
	if !disk.IsFile(info) {
		return nil, problem.New("not_a_file", "%s is not a file", name)
	}
	if info.Size() > limit {
		return nil, tooLarge(name, limit)
	}
	file, err := os.OpenInRoot(string(f), filepath.FromSlash(name))
	if err != nil {
		return nil, problem.InFile(name, disk.Explain(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	switch {
	case err != nil:
		return nil, problem.InFile(name, disk.Explain(err))
	case int64(len(data)) > limit:
		return nil, tooLarge(name, limit)
	}
	return data, nil
}

func tooLarge(name string, limit int64) *problem.Error {
	return problem.New("too_large", "%s is over the limit of %d MB", name, limit/MB)
}

// Write replaces a file in one step, unless its name is a symbolic link.
func (f Folder) Write(name string, data []byte) error {
	if _, err := f.Stat(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := disk.Write(f.path(name), data, 0o644); err != nil {
		return problem.InFile(name, err)
	}
	return nil
}

// Above returns the nearest folder at or above start that holds a file of the name.
func Above(start, name string) (Folder, bool) {
	for folder := start; ; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return Folder(folder), true
		}
		if filepath.Dir(folder) == folder {
			return Folder(start), false
		}
	}
}
