package tripwire

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/disk"
)

// ownersWrite is a protected file that tieout writes for the owner without a release, such
// as the settings. It is left as a note, because its writer may hold locks that a look waits for.
type ownersWrite struct {
	File string    `json:"file"`
	At   time.Time `json:"at"`
	// Done is false until the file has been written, and Data is what it then held.
	Done bool   `json:"done"`
	Data []byte `json:"data"`

	path string
}

const ownersFolder = "owners-writes"

// WriteAsOwner runs write, and tells the baseline in dir that what it makes of a file is no agent's doing.
func WriteAsOwner(dir, root, file string, write func() error) error {
	path := filepath.Join(root, filepath.FromSlash(file))
	_, errIndex := os.Stat(filepath.Join(dir, indexFile))
	if stamp, err := stampOf(path); errIndex != nil || err == nil && !stamp.Mode.IsRegular() {
		return write() // nothing is watched yet, or the file is a link, which stays as it is
	}
	note := ownersWrite{File: file, At: time.Now(), path: filepath.Join(dir, ownersFolder, rand.Text())}
	if err := note.save(); err != nil {
		return err
	}
	if err := write(); err != nil {
		return errors.Join(err, disk.Remove(note.path))
	}
	// The file is written whatever fails now. At worst it is put back, and offered to the owner.
	if data, err := disk.Read(path); err == nil {
		note.Done, note.Data = true, data
		_ = note.save()
	}
	return nil
}

func (w ownersWrite) save() error {
	data, _ := json.Marshal(w) // text and bytes always encode
	if err := os.MkdirAll(filepath.Dir(w.path), 0o700); err != nil {
		return err
	}
	return replaceFile(w.path, data)
}

// ownersWrites returns the notes that the baseline has not taken in, oldest first.
func (b *Baseline) ownersWrites() (notes []ownersWrite) {
	entries, _ := os.ReadDir(filepath.Join(b.dir, ownersFolder)) // there are seldom any
	for _, entry := range entries {
		note := ownersWrite{path: filepath.Join(b.dir, ownersFolder, entry.Name())}
		data, err := os.ReadFile(note.path)
		if err == nil && filepath.Ext(note.path) == "" && !slices.Contains(b.spentNotes, note.path) && json.Unmarshal(data, &note) == nil {
			notes = append(notes, note)
		}
	}
	slices.SortFunc(notes, func(x, y ownersWrite) int { return x.At.Compare(y.At) })
	return notes
}

// followOwner expects what has been written for the owner.
func (b *Baseline) followOwner() error {
	const abandoned = time.Minute
	for _, note := range b.ownersWrites() {
		if note.Done {
			if err := b.Expect(note.File, note.Data); err != nil {
				return err
			}
		}
		if note.Done || time.Since(note.At).Abs() > abandoned {
			b.spentNotes, b.dirty = append(b.spentNotes, note.path), true
		}
	}
	return nil
}

// withoutOwners leaves for the next look the files that were written for the owner during this one.
func (b *Baseline) withoutOwners(differences []Difference) []Difference {
	for _, note := range b.ownersWrites() {
		differences = slices.DeleteFunc(differences, func(d Difference) bool { return d.File == note.File })
	}
	return differences
}
