package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/store"
)

// MarkCode readies a folder of source code for [Open], which differs from one of documents in three ways.
// git clean removes its marker, so it gets back the id that this path had.
// A worktree or a package may lie inside another such project.
// And the marker is kept out of git, since each checkout is a project of its own.
func MarkCode(ctx context.Context, st *store.Store, root string) error {
	if markedID(root) == "" {
		if err := CheckBreadth(root); err != nil {
			return err
		}
		if err := st.Update(ctx, func(tx store.Tx) error { return markCode(tx, root) }); err != nil {
			return err
		}
	}
	ignore := filepath.Join(root, filepath.Dir(marker), ".gitignore")
	if _, err := os.Lstat(ignore); errors.Is(err, fs.ErrNotExist) {
		_ = disk.Write(ignore, []byte("*\n"), 0o644) // without it, git status only shows one more folder
	}
	return nil
}

func markCode(tx store.Tx, root string) error {
	known, err := tx.Projects()
	if err != nil || markedID(root) != "" {
		return err
	}
	holdsDocuments := func(id string) bool {
		links, err := tx.Links(id)
		return err != nil || len(links) > 0
	}
	// A project of documents does not look into another, so one must not be cut out of it unasked.
	if outer, found := Nearest(filepath.Dir(root)); found && holdsDocuments(markedID(outer)) {
		if err := suitable(root); err != nil {
			return err
		}
	}
	for _, p := range known {
		if p.Path == root {
			if holdsDocuments(p.ID) { // which may have moved; Open settles that
				return nil
			}
			return mark(root, p.ID)
		}
	}
	return mark(root, newID())
}
