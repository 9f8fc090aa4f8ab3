package ops

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desktop"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/source"
)

// FolderPath names a folder; "" is the session's.
type FolderPath struct {
	Path string `json:"path,omitempty"`
}

// NamedFolder is a folder that can be gone into.
type NamedFolder struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// FolderView is what a person needs to see to choose a folder.
type FolderView struct {
	Path string `json:"path"`
	// Parent is "" at the top.
	Parent    string        `json:"parent"`
	Folders   []NamedFolder `json:"folders"`
	Documents []string      `json:"documents"`
	Sources   []string      `json:"sources"`
	// Project is the root of the project that the folder is, or is in.
	Project string `json:"project,omitempty"`
	// Places are the usual starting points: the home folder, documents, drives.
	Places []NamedFolder `json:"places"`
}

// Folders lists one folder.
var Folders = declare("folders", Owner, "List the folders, documents and workbooks in one folder of this machine, to choose a project from.",
	func(_ context.Context, s *Session, in FolderPath) (out FolderView, err error) {
		if out.Path, err = project.Folder(s.path(cmp.Or(typedPath(in.Path), "."))); err != nil {
			return out, err
		}
		entries, err := os.ReadDir(out.Path)
		if err != nil {
			return out, problem.InFile(out.Path, disk.Explain(err))
		}
		if parent := filepath.Dir(out.Path); parent != out.Path {
			out.Parent = parent
		}
		out.Project, _ = project.Nearest(out.Path)
		out.Places = usualPlaces()
		slices.SortFunc(entries, func(a, b os.DirEntry) int { return cmp.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name())) })
		for _, entry := range entries {
			name, path := entry.Name(), filepath.Join(out.Path, entry.Name())
			switch {
			case strings.HasPrefix(name, ".") || disk.IsScratch(name):
			case entry.IsDir() || !entry.Type().IsRegular() && isFolder(path):
				out.Folders = append(out.Folders, NamedFolder{name, path})
			case office.IsDocument(name):
				out.Documents = append(out.Documents, name)
			case source.IsSource(name):
				out.Sources = append(out.Sources, name)
			}
		}
		return out, nil
	})

// typedPath undoes the quotes of Explorer's "Copy as path", and expands ~.
func typedPath(typed string) string {
	typed = strings.Trim(strings.TrimSpace(typed), `"`)
	if home, err := os.UserHomeDir(); err == nil && (typed == "~" || strings.HasPrefix(typed, "~/")) {
		return home + typed[1:]
	}
	return typed
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func usualPlaces() []NamedFolder {
	var places []NamedFolder
	if home, err := os.UserHomeDir(); err == nil {
		places = []NamedFolder{{"Home", home}, {"Documents", filepath.Join(home, "Documents")}, {"Desktop", filepath.Join(home, "Desktop")}}
	}
	places = append(places, NamedFolder{"OneDrive", os.Getenv("OneDrive")})
	for drive := 'C'; runtime.GOOS == "windows" && drive <= 'Z'; drive++ {
		places = append(places, NamedFolder{string(drive) + ":", string(drive) + `:\`})
	}
	return slices.DeleteFunc(places, func(place NamedFolder) bool { return !isFolder(place.Path) })
}

// Reveal shows a file in its folder.
var Reveal = declare("reveal", Owner, "Show a file of the project in this machine's file manager. With no file it shows the project's folder.",
	func(_ context.Context, s *Session, in OneFile) (None, error) {
		root, found, err := s.root()
		if err == nil && !found {
			err = noProject(root)
		}
		if err != nil {
			return None{}, err
		}
		p := project.Project{Root: root}
		path := p.Path(in.File)
		if _, err := p.Relative(path); err != nil {
			return None{}, err
		}
		if _, err := os.Lstat(path); err != nil {
			return None{}, problem.InFile(in.File, disk.Explain(err))
		}
		if err := desktop.Reveal(path, path == root); err != nil {
			return None{}, problem.From(err).WithHint("it is at %s", path)
		}
		return None{}, nil
	})
