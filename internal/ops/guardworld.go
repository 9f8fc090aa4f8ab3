package ops

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/textfile"
	"github.com/tieout/tieout/internal/tripwire"
)

// world shows the guard the disk, and the projects as they were just looked at.
type world struct {
	home     string
	projects []*sweep
	// folders remembers where each folder really is.
	folders map[string]string
}

// native turns Git Bash's /c/Users into C:\Users.
func native(path string) string {
	if drive, rest, _ := strings.Cut(strings.TrimPrefix(path, `\`), `\`); runtime.GOOS == "windows" && len(drive) == 1 {
		return strings.ToUpper(drive) + `:\` + rest
	}
	return path
}

// longestPath keeps a long argument, which is no path, from being followed folder by folder.
const longestPath = 1024

func (w *world) Resolve(path string) string {
	if len(path) > longestPath {
		return path
	}
	return disk.FollowLinks(native(path))
}

func (w *world) folder(path string) string {
	if w.folders == nil {
		w.folders = map[string]string{}
	}
	if w.folders[path] == "" {
		w.folders[path] = w.Resolve(path)
	}
	return w.folders[path]
}

func (w *world) Look(given string) guard.File {
	f := guard.File{Path: filepath.Join(w.folder(filepath.Dir(given)), filepath.Base(given))}
	f.Name = f.Path
	if info, err := os.Lstat(f.Path); err == nil {
		f.Exists, f.IsFolder = true, info.IsDir()
	}
	var in *sweep
	for _, s := range w.projects {
		if disk.IsWithin(f.Path, s.Root) && (in == nil || len(s.Root) > len(in.Root)) {
			in = s
		}
	}
	home := w.folder(w.home)
	switch {
	case disk.IsWithin(f.Path, home) && !disk.IsWithin(f.Path, filepath.Join(home, "samples")) && (in == nil || disk.IsWithin(home, in.Root)):
		f.Class = guard.State
	case in != nil:
		return in.describe(f)
	case isHostsCopy(f.Path):
		f.Class, f.IsFolder = guard.Protected, false
	}
	return f
}

// isHostsCopy is true of the files through which Hermes and Claude Code call tieout.
func isHostsCopy(file string) bool {
	if !strings.Contains(file, "tieout") {
		return false
	}
	user, _ := os.UserHomeDir() // without one, only the variables count
	hermes := cmp.Or(os.Getenv("HERMES_HOME"), filepath.Join(user, ".hermes"))
	claude := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(user, ".claude"))
	inHermes, inside := disk.NameWithin(file, disk.FollowLinks(hermes))
	return inside && strings.Contains("/"+inHermes+"/", "/plugins/tieout/") || disk.IsWithin(file, filepath.Join(disk.FollowLinks(claude), "tieout"))
}

func (s *sweep) describe(f guard.File) guard.File {
	name, _ := disk.NameWithin(f.Path, s.Root)
	if e := s.baseline.Find(name); e != nil && f.Exists && !f.IsFolder {
		return s.watchedFile(name, e)
	}
	if name != "." {
		f.Name = name
	}
	f.Class, f.Precious = guard.Ordinary, f.IsFolder && s.Rules.AskBeforeBulkRemoval
	// A file that is not watched is in a folder that git skips, or is named here in another case.
	if !f.IsFolder && (!f.Exists || s.baseline.Watches(path.Dir(name)) || s.policy.Protection.CoversByPlace(name)) {
		f.Class = s.policy.Classify(name)
	}
	return f
}

func (s *sweep) watchedFile(name string, e *tripwire.Entry) guard.File {
	return guard.File{Path: s.project().Path(name), Name: name, Class: e.Class(), Exists: true, Precious: !e.Made && s.Rules.AskBeforeBulkRemoval}
}

func (w *world) Under(folder string) iter.Seq[guard.File] {
	return func(yield func(guard.File) bool) {
		home := w.folder(w.home)
		if disk.IsWithin(home, folder) && !yield(guard.File{Path: home, Name: home, Class: guard.State, Exists: true, IsFolder: true}) {
			return
		}
		for _, s := range w.projects {
			start, inside := disk.NameWithin(folder, s.Root)
			if disk.IsWithin(s.Root, folder) {
				start = "."
			} else if !inside {
				continue
			}
			for name, e := range s.baseline.Under(start) {
				if !yield(s.watchedFile(name, e)) {
					return
				}
			}
		}
	}
}

// Glob leaves alone a pattern with more wildcards in its folders than people type: it could walk the whole disk.
func (*world) Glob(pattern string) []string {
	const most = 2
	wild := 0
	for part := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(pattern)), "/") {
		if strings.ContainsAny(strings.ReplaceAll(part, "[[]", ""), "*?[") {
			wild++
		}
	}
	if wild > most {
		return nil
	}
	found, _ := filepath.Glob(native(pattern)) // to a shell, a bad pattern is a plain name
	return found
}

func (*world) Script(path string) (string, bool) {
	// A pipe would keep the hook waiting for ever.
	if info, err := os.Stat(native(path)); err != nil || !disk.IsFile(info) {
		return "", false
	}
	file, err := os.Open(native(path))
	if err != nil {
		return "", false
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, guard.MaxScript+1))
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) { // UTF-16, as PowerShell saves
		return textfile.Decode(data), err == nil
	}
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", false
	}
	return strings.TrimPrefix(string(data), "\uFEFF"), true
}

func (w *world) Variable(name string) (string, bool) {
	if name == "HOME" && os.Getenv(name) == "" {
		user, err := os.UserHomeDir()
		return user, err == nil
	}
	return os.LookupEnv(name)
}
