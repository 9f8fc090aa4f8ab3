// Package project is a folder that tieout looks after: how it is recognised
// after a move or a copy, its settings, and which of its files are documents
// and which are sources.
package project

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// marker is the file, relative to the root, that holds a project's id.
var marker = filepath.Join(".tieout", "project")

// closedMarker is where the marker waits while the folder is no project.
var closedMarker = filepath.Join(".tieout", "closed")

// Project is a registered folder.
type Project struct {
	ID string `json:"id"`
	// Root is absolute, with symbolic links resolved.
	Root string `json:"path"`
}

// Folder resolves dir, which must exist, to the form that Root has.
func Folder(dir string) (string, error) {
	absolute, info, err := disk.Resolve(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", problem.New("no_folder", "%s: there is no such folder", dir).WithHint("check its spelling")
	case err != nil:
		return "", problem.New("no_folder", "%s cannot be opened: %w", dir, err)
	case !info.IsDir():
		return "", problem.New("no_folder", "%s is a file, not a folder", dir).
			WithHint("name the folder that holds the workbook and the documents")
	}
	return absolute, nil
}

// Nearest returns the root of the project at or above folder.
func Nearest(folder string) (root string, found bool) {
	for {
		if isRoot(folder) {
			return folder, true
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			return "", false
		}
		folder = parent
	}
}

func isRoot(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, marker))
	return err == nil
}

// Open returns the project whose root is the given folder, registering it if
// it is new.
//
// A known id at a new path is a move if the old folder no longer holds it.
// Otherwise it is a copy, which gets an id of its own and the original's
// links, but none of its releases or decisions.
func Open(ctx context.Context, st *store.Store, root string) (Project, error) {
	p := Project{ID: markedID(root), Root: root}
	known, err := st.Projects()
	if err != nil || slices.Contains(known, store.Project{ID: p.ID, Path: root}) {
		return p, err
	}
	if p.ID == "" {
		if err := suitable(root); err != nil {
			return p, err
		}
		if idIn(root, closedMarker) != "" {
			if err := disk.Rename(filepath.Join(root, closedMarker), filepath.Join(root, marker)); err != nil {
				return p, problem.InFile(filepath.Join(root, closedMarker), err)
			}
		}
	}
	// The transaction also keeps two processes from naming one folder twice.
	err = st.Update(ctx, func(tx store.Tx) error {
		var err error
		p.ID, err = register(tx, root)
		return err
	})
	return p, err
}

func register(tx store.Tx, root string) (string, error) {
	known, err := tx.Projects()
	if err != nil {
		return "", err
	}
	marked := markedID(root)
	id, original := marked, ""
	for _, other := range known {
		switch {
		case marked == "" && original == "" && other.Path == root:
			// Either the marker was lost, or the project has moved and this is a
			// new folder in its place. Links suit both; the history stays with the id.
			original = other.ID
		case other.ID == marked && cmp.Or(markedID(other.Path), idIn(other.Path, closedMarker)) == marked && !sameFolder(other.Path, root):
			id, original = "", marked
		}
	}
	if id == "" {
		id = newID()
	}
	if err := tx.PutProject(store.Project{ID: id, Path: root}); err != nil {
		return "", err
	}
	if original != "" {
		if err := tx.CopyLinks(original, id); err != nil {
			return "", err
		}
	}
	if id == marked {
		return id, nil
	}
	return id, mark(root, id)
}

// Marked returns the project that a root's marker names, without asking the store. Its ID is "" if there is none.
func Marked(root string) Project { return Project{markedID(root), root} }

// Present reports whether the project is still where it was last seen.
func (p Project) Present() bool { return markedID(p.Root) == p.ID }

// Close makes the folder no project, until [Open] makes it the same one again. Nothing stored is lost.
func (p Project) Close() error {
	if err := disk.Rename(filepath.Join(p.Root, marker), filepath.Join(p.Root, closedMarker)); err != nil {
		return problem.InFile(marker, err)
	}
	return nil
}

const idBytes = 8

func newID() string {
	id := make([]byte, idBytes)
	_, _ = rand.Read(id) // never fails
	return hex.EncodeToString(id)
}

func markedID(root string) string { return idIn(root, marker) }

// idIn returns the id in one of root's markers. The id becomes part of a path
// under tieout's home, so anything but a well-formed one counts as none.
func idIn(root, file string) string {
	data, err := disk.Read(filepath.Join(root, file))
	if err != nil {
		return ""
	}
	id, err := hex.DecodeString(strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF")))
	if err != nil || len(id) != idBytes {
		return ""
	}
	return hex.EncodeToString(id)
}

func mark(root, id string) error {
	path := filepath.Join(root, marker)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = disk.Write(path, []byte(id+"\n"), 0o644)
	}
	if err != nil {
		return problem.New("folder_read_only", "%s cannot be marked as a project: %w", root, err).
			WithHint("tieout keeps one small file there, .tieout/project; to look without writing, run: tieout check")
	}
	return nil
}

func sameFolder(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// CheckBreadth refuses a folder that holds far more than one piece of work.
func CheckBreadth(root string) error {
	home, _ := os.UserHomeDir() // without one there is nothing to compare
	if filepath.Dir(root) == root || sameFolder(home, root) {
		return problem.New("folder_too_wide", "%s is a whole drive or home folder, which is too much for one project", root).
			WithHint("go to the folder that holds the workbook and the documents, and run the command there")
	}
	return nil
}

// suitable returns why a new project cannot be started at root, or nil.
func suitable(root string) error {
	if err := CheckBreadth(root); err != nil {
		return err
	}
	outer, found := Nearest(filepath.Dir(root))
	if !found {
		return nil
	}
	settings, err := ReadSettings(outer)
	if err != nil {
		return err
	}
	relative, err := Project{Root: outer}.Relative(root)
	if err != nil || matches(settings.Ignore, relative) {
		return err
	}
	return problem.New("inside_project", "%s is already part of the project at %s", root, outer).
		WithHint("run tieout link there; or, to make this folder a project of its own, add %q to ignore in that project's %s", relative, settingsFile)
}

// Path returns where a file of the project is on disk.
func (p Project) Path(file string) string {
	return filepath.Join(p.Root, filepath.FromSlash(file))
}

// Relative names an absolute path as tieout's output does: from the root, with /.
func (p Project) Relative(path string) (string, error) {
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	name, inside := disk.NameWithin(path, p.Root)
	if !inside {
		return "", problem.New("outside_project", "%s is outside the project at %s", path, p.Root).
			WithHint("move the file into the project's folder")
	}
	return name, nil
}
