package tripwire

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/release"
)

// undoing is the journal that package release asks for, of one file that is being put
// back. Its JSON is stored from before the first temporary file until the last has gone.
type undoing struct {
	ID   string       `json:"id"`
	Step release.Step `json:"step"`
	// Mode is the permissions of the version that comes back.
	Mode fs.FileMode `json:"mode,omitempty"`
}

const undoingFolder = "undoing"

func (u undoing) plan() release.Plan { return release.Plan{Steps: []release.Step{u.Step}} }

func (u undoing) publish(dir string, p release.Publisher) error {
	if err := p.Check(u.plan()); err != nil {
		return err
	}
	data, _ := json.Marshal(u) // text and numbers always encode
	note := filepath.Join(dir, undoingFolder, u.ID+".json")
	if err := disk.MakeFolder(filepath.Dir(note), 0o700); err != nil {
		return err
	}
	if err := disk.Write(note, data, 0o600); err != nil {
		return err
	}
	defer u.conclude(note, p.Root)
	return p.Publish(u.ID, u.plan()).Err
}

// conclude keeps the note for another time if a temporary file cannot be dealt with yet.
func (u undoing) conclude(note, root string) {
	err := release.Publisher{Root: root}.Abandon(u.ID, u.plan())
	// A key that had been removed comes back as any new file does, open to others.
	path := filepath.Join(root, filepath.FromSlash(u.Step.Path))
	if now, err := stampOf(path); err == nil && now.Mode.IsRegular() && u.Mode != 0 {
		if hash, _ := blob.HashFile(path); hash == u.Step.New {
			_ = os.Chmod(path, u.Mode) // some disks have no permissions
		}
	}
	if err == nil {
		_ = disk.Remove(note) // one that stays is only gone through again
	}
}

func undoings(dir string) (notes []string) {
	entries, _ := os.ReadDir(filepath.Join(dir, undoingFolder)) // there are seldom any
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			notes = append(notes, filepath.Join(dir, undoingFolder, entry.Name()))
		}
	}
	return notes
}

// NeedsClearingUp reports whether the baseline in dir has a [Baseline.PutBack] that has begun and not ended.
func NeedsClearingUp(dir string) bool { return len(undoings(dir)) > 0 }

// ClearUp follows a [Baseline.PutBack] that was stopped. The file stays as it is found, since
// by now its owner may have seen it so, but a save that was displaced goes back.
func ClearUp(dir, root string) {
	for _, note := range undoings(dir) {
		var u undoing
		if data, err := os.ReadFile(note); err == nil && json.Unmarshal(data, &u) == nil {
			u.conclude(note, root)
		}
	}
}
