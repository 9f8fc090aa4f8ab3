package ops

import (
	"context"
	"io/fs"
	"path/filepath"
)

// Stored is how much room tieout's state takes.
type Stored struct {
	// Home is the folder of the state.
	Home string `json:"home"`
	// Project has the parts that are this project's own, and Shared those of all projects together.
	Project []StoredPart `json:"project"`
	Shared  []StoredPart `json:"shared"`
}

// StoredPart is one file or folder of the state.
type StoredPart struct {
	What  string `json:"what"`
	Bytes int64  `json:"bytes"`
}

// Storage measures the state.
var Storage = declare("storage", Reader, "Say how much room the project's backups and the rest of tieout's state take.",
	inWorkspace(func(_ context.Context, w *workspace, _ None) (out Stored, err error) {
		home, err := w.session.home()
		if err != nil {
			return out, err
		}
		own := w.store.Folder(w.ID)
		out.Project = []StoredPart{
			measured("backups and staged files", own, "blobs"),
			measured("before-images and the guard's copies", own, "guard"),
			measured("copies of approved files", own, "approved"),
			measured("verdicts on figures", own, "verdicts"),
		}
		out.Shared = []StoredPart{
			measured("links, decisions and test runs", home, "state.db"),
			measured("drawn pages", home, "drawings"),
			measured("evidence of conversations", home, "evidence"),
			measured("samples", home, "samples"),
		}
		out.Home, err = w.session.homeName()
		return out, err
	}))

func measured(what, folder, name string) StoredPart {
	part := StoredPart{What: what}
	_ = filepath.WalkDir(filepath.Join(folder, name), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() { // what is not there, or has just gone, takes no room
			if info, err := entry.Info(); err == nil {
				part.Bytes += info.Size()
			}
		}
		return nil
	})
	return part
}
