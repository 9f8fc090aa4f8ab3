package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/setup/settings"
	"github.com/tieout/tieout/internal/textfile"
)

const byteOrderMark = "\uFEFF"

// settingsFile is a file of the user's as it was read.
type settingsFile struct {
	path string
	// data is nil if there is no such file.
	data []byte
}

func readSettings(path string) (settingsFile, error) {
	// Settings are often links into a repository of dotfiles, and must stay so.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	data, err := disk.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return settingsFile{path: path}, nil
	} else if err != nil {
		return settingsFile{}, problem.InFile(path, err)
	}
	return settingsFile{path, append([]byte{}, data...)}, nil
}

// edited returns the file's bytes after a change to its text, or nil if nothing changes. It keeps a byte-order
// mark and line ends. Any other encoding becomes UTF-8, which is all that the hosts read.
func (f settingsFile) edited(change func(string) (string, error)) ([]byte, error) {
	before := textfile.Decode(f.data)
	after, err := change(before)
	if err != nil {
		return nil, problem.New("bad_settings", "%s: %w", f.path, err).WithHint("nothing was changed; correct that file, and run this again")
	}
	if after == before {
		return nil, nil
	}
	if bytes.Contains(f.data, []byte("\r\n")) || !utf8.Valid(f.data) && bytes.Contains(f.data, []byte("\r\x00")) {
		after = strings.ReplaceAll(after, "\n", "\r\n")
	}
	if bytes.HasPrefix(f.data, []byte(byteOrderMark)) {
		after = byteOrderMark + after
	}
	return append([]byte{}, after...), nil
}

// backUp copies the file to one beside it. No earlier copy is overwritten, and the same one is not made twice.
func (f settingsFile) backUp() (string, error) {
	for n, name := 2, f.path+".before-tieout"; f.data != nil; n, name = n+1, fmt.Sprintf("%s.before-tieout-%d", f.path, n) {
		earlier, err := disk.Read(name)
		if errors.Is(err, fs.ErrNotExist) {
			return name, disk.Write(name, f.data, 0o600) // settings may hold keys
		}
		if err != nil || bytes.Equal(earlier, f.data) {
			return name, err
		}
	}
	return "", nil
}

func (f settingsFile) action() string {
	if f.data == nil {
		return "created"
	}
	return "updated"
}

func (f settingsFile) replace(data []byte) (change Change, err error) {
	change = Change{Path: f.path, Action: f.action()}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(f.path); err == nil {
		mode = info.Mode().Perm()
	}
	if change.Backup, err = f.backUp(); err != nil {
		return change, err
	}
	return change, write(f.path, data, mode)
}

func write(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return disk.Explain(err)
	}
	return disk.Write(path, data, mode)
}

// edit plans a change to a file of the user's.
func (j *job) edit(path string, change func(string) (string, error)) error {
	f, err := readSettings(path)
	if err != nil {
		return err
	}
	data, err := f.edited(change)
	if data != nil {
		j.steps = append(j.steps, func() (Change, error) { return f.replace(data) })
	}
	return err
}

// inJSON makes a change of text from a change to a JSON document.
func inJSON(change func(*settings.JSON) error) func(string) (string, error) {
	return func(text string) (string, error) {
		document, err := settings.ParseJSON(text)
		if err != nil {
			return "", err
		}
		before := document.String()
		if err := change(document); err != nil || document.String() == before {
			return text, err
		}
		return document.String(), nil
	}
}

// own plans a folder that is wholly tieout's. A file whose name ends in .sh is a program.
func (j *job) own(folder string, files map[string][]byte) {
	_, err := os.Lstat(folder)
	change := Change{Path: folder, Action: "updated"}
	switch {
	case j.Remove && err == nil:
		j.steps = append(j.steps, func() (Change, error) { return Change{Path: folder, Action: "removed"}, os.RemoveAll(folder) })
		return
	case j.Remove:
		return
	case err != nil:
		change.Action = "created"
	}
	maps.DeleteFunc(files, func(name string, data []byte) bool {
		present, err := os.ReadFile(filepath.Join(folder, name))
		return err == nil && bytes.Equal(present, data)
	})
	if len(files) == 0 {
		return
	}
	j.steps = append(j.steps, func() (Change, error) {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			mode := fs.FileMode(0o644)
			if filepath.Ext(name) == ".sh" {
				mode = 0o755
			}
			if err := write(filepath.Join(folder, name), files[name], mode); err != nil {
				return change, err
			}
		}
		return change, nil
	})
}
