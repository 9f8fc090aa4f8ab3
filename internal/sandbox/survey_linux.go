package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// maxPins keeps the mounts within the 9,000 arguments that bubblewrap takes.
const maxPins = 1000

// identity is the same for every name of a file: a hard link, or a path through a symbolic link or a mount.
type identity struct{ device, inode uint64 }

func identify(info fs.FileInfo) (id identity, names uint64) {
	stat, _ := info.Sys().(*syscall.Stat_t)
	return identity{stat.Dev, stat.Ino}, uint64(stat.Nlink) //nolint:unconvert // its width differs between processors
}

// surveyor looks at every file that could be written.
type surveyor struct {
	*Plan
	// managed and protected give the names by which the guarded files are known.
	managed, protected map[identity]string
	// shared are the files of which some names have not been seen.
	shared map[identity]sharedFile
}

type sharedFile struct {
	path   string
	unseen uint64
}

// survey fills in what is pinned within some folders, and refuses if a managed file is there under any name.
func (p *Plan) survey(folders []string) error {
	// The broker runs both programs again for each command.
	protected := append([]string{p.program, p.bubblewrap}, p.Protected...)
	s := surveyor{p, identities(p.Managed), identities(protected), map[identity]sharedFile{}}
	for _, folder := range folders {
		if err := filepath.WalkDir(folder, s.visit); err != nil {
			return err
		}
	}
	for _, folder := range folders {
		if p.protects(folder, true) || strings.Contains(folder+"/", "/.git/") {
			return problem.New("bad_folder", "%s cannot be written: it is protected", folder).WithHint("make a folder for the agent's work, and name that one")
		}
	}
	p.Pinned = outermost(p.Pinned)
	for _, path := range slices.Concat(p.Managed, protected, p.Pinned) {
		info, err := os.Lstat(path)
		if err == nil && info.Mode().Type() == fs.ModeSymlink && disk.IsWithin(path, folders...) && !disk.IsWithin(filepath.Dir(path), p.Pinned...) {
			return problem.New("bad_folder", "%s must stay as it is, but it is a symbolic link, which the agent could replace", path).
				WithHint("put the file itself there, or name a narrower work folder")
		}
	}
	if len(p.Pinned) > maxPins {
		return problem.New("bad_folder", "the work folders hold %d protected files, and the most is %d", len(p.Pinned), maxPins).WithHint("name a narrower work folder")
	}
	s.warnOfShared()
	return nil
}

func (p *Plan) protects(path string, isFolder bool) bool {
	return slices.ContainsFunc(p.Rules, func(covers func(string, bool) bool) bool { return covers(path, isFolder) })
}

func identities(paths []string) map[identity]string {
	known := map[identity]string{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			id, _ := identify(info)
			known[id] = path
		}
	}
	return known
}

func (s surveyor) visit(path string, entry fs.DirEntry, err error) error {
	var info fs.FileInfo
	if err == nil {
		info, err = entry.Info()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		s.Pinned = append(s.Pinned, path) // what cannot be looked through cannot be written
		return nil
	}
	id, names := identify(info)
	switch {
	case s.managed[id] != "":
		return managedInWork(path, s.managed[id])
	case s.protected[id] != "" || s.protects(path, entry.IsDir()) || entry.Name() == ".git" && !entry.IsDir():
		s.Pinned = append(s.Pinned, path)
	case entry.IsDir() && isGitFolder(path):
		return s.pinGit(path)
	case info.Mode().IsRegular() && names > 1:
		file, seen := s.shared[id]
		if !seen {
			file = sharedFile{path, names}
		}
		file.unseen--
		s.shared[id] = file
	}
	return nil
}

func managedInWork(path, managed string) error {
	if path != managed {
		return problem.New("managed_in_work", "%s could be written, and it is the same file as %s, which tieout manages", path, managed).
			WithHint("replace the link with a copy, or name another work folder")
	}
	return problem.New("managed_in_work", "%s could be written, and tieout manages it", path).
		WithHint("name a work folder that holds no document of a project; or, if its files are only drafts, list it under ignore in tieout.toml")
}

// isGitFolder is true of a repository's .git, and of what that keeps for a submodule or a worktree.
func isGitFolder(path string) bool {
	return filepath.Base(path) == ".git" || strings.Contains(path, "/.git/") && exists(filepath.Join(path, "HEAD")) &&
		(exists(filepath.Join(path, "objects")) || exists(filepath.Join(path, "commondir")))
}

// pinGit pins what can make git run a program. A commondir file makes git take all of that from another folder.
func (s surveyor) pinGit(folder string) error {
	in := func(name string) string { return filepath.Join(folder, name) }
	if !exists(in("commondir")) {
		s.absent = append(s.absent, in("commondir"))
		if err := os.MkdirAll(in("hooks"), 0o755); err != nil {
			s.Pinned = append(s.Pinned, folder)
		}
	}
	for _, name := range []string{"hooks", "config", "config.worktree", "commondir"} {
		if exists(in(name)) {
			s.Pinned = append(s.Pinned, in(name))
		}
	}
	// A hook is often a link to a script among the repository's own files.
	hooks, _ := os.ReadDir(in("hooks")) // none, if there is no such folder
	for _, hook := range hooks {
		if script := resolved(filepath.Join(in("hooks"), hook.Name())); disk.IsWithin(script, s.Work...) {
			s.Pinned = append(s.Pinned, script)
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// warnOfShared does not refuse, because package managers fill folders with links to their caches.
func (s surveyor) warnOfShared() {
	var paths []string
	for _, file := range s.shared {
		if file.unseen > 0 && !disk.IsWithin(file.path, s.Pinned...) {
			paths = append(paths, file.path)
		}
	}
	if len(paths) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s here %s a hard link elsewhere, which a write would change too, such as %s",
			say.Count(len(paths), "file"), say.Agree(len(paths), "has", "have"), slices.Min(paths)))
	}
}
