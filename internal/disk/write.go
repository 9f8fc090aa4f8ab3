package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Write makes data the contents of path, with the permissions perm (before the
// umask). Whatever happens, path holds either all of its former contents or
// all of data, and once Write returns nil that survives a power cut.
func Write(path string, data []byte, perm fs.FileMode) error {
	folder := filepath.Dir(path)
	RemoveOld(folder, scratchPrefix+writeTag, time.Hour) // what a killed Write left, once it cannot belong to one at work
	temporary := filepath.Join(folder, ScratchName(writeTag+rand.Text()))
	f, err := createNew(temporary, perm)
	if err != nil {
		return Explain(err)
	}
	if err := fill(f, data, ""); err != nil {
		return Explain(err)
	}
	if err := Rename(temporary, path); err != nil {
		_ = Remove(temporary) // the rename's error is the one that matters
		return err
	}
	return SyncFolder(folder)
}

// writeTag tells Write's temporary files from a release's, which may hold a
// displaced document and are never swept.
const writeTag = "write-"

// RemoveOld removes the files in a folder whose names have a prefix, and that were last written longer ago than age.
func RemoveOld(folder, prefix string, age time.Duration) {
	entries, _ := os.ReadDir(folder) // litter is no reason to fail a write
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// Create writes and syncs a file that must not exist yet, and leaves nothing
// behind if it fails. The file gets the permissions, extended attributes and,
// where the system allows, the owner of the file at model. With no model, it
// gets those of any new file in its folder.
func Create(path string, data []byte, model string) error {
	var f *os.File
	var err error
	if model == "" {
		f, err = createNew(path, 0o666)
	} else {
		f, err = createLike(path, model)
	}
	if err != nil {
		return Explain(err)
	}
	return Explain(fill(f, data, model))
}

func createNew(path string, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
}

// fill completes and closes a file that was just created, or removes it.
func fill(f *os.File, data []byte, model string) error {
	_, err := f.Write(data)
	if err == nil && model != "" {
		err = copyAttributes(f, model)
	}
	if err == nil {
		err = f.Sync()
	}
	// A network drive may report a full disk only on closing.
	if err = errors.Join(err, f.Close()); err != nil {
		_ = Remove(f.Name()) // the write's error is the one that matters
	}
	return err
}

// Swap puts the file at replacement in the place of the file at path, and
// keeps the file that it displaces, so that the caller can see afterwards what
// was really there. That file is then at replacement or at spare, depending on
// the system. All three names are in one folder, and spare must not exist.
//
// Windows, and disks that have neither an exchange nor hard links, take two
// renames. A crash between them leaves nothing at path, and both files under
// the other two names.
func Swap(path, replacement, spare string) error {
	return Explain(swap(path, replacement, spare))
}

// swapByRenames is a swap for disks that offer nothing better.
func swapByRenames(path, replacement, spare string) error {
	if err := renameNew(path, spare); err != nil {
		return err
	}
	return finishSwap(path, replacement, spare)
}

// finishSwap fills the place of a file that has been moved to spare.
func finishSwap(path, replacement, spare string) error {
	err := renameNew(replacement, path)
	if err != nil {
		_ = renameNew(spare, path) // failing that, things are as after a crash
	}
	return err
}

// Rename renames a file, replacing any file at to.
func Rename(from, to string) error {
	return Explain(patiently(func() error { return os.Rename(from, to) }))
}

// RenameNew renames a file, but fails with file_exists if to exists. On some
// disks a crash can leave the file under both names.
func RenameNew(from, to string) error { return Explain(renameNew(from, to)) }

// Remove removes a file. One that is not there is no error.
func Remove(path string) error {
	err := patiently(func() error { return os.Remove(path) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return Explain(err)
}

// MakeFolder makes a folder and its missing parents, durably.
func MakeFolder(path string, perm fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	parent := filepath.Dir(path)
	if parent != path {
		if err := MakeFolder(parent, perm); err != nil {
			return err
		}
	}
	// Unlike Mkdir, MkdirAll lets another process get there first.
	if err := os.MkdirAll(path, perm); err != nil {
		return Explain(err)
	}
	return SyncFolder(parent)
}

// RemoveFolder removes path only if it is an empty folder.
func RemoveFolder(path string) error { return Explain(removeFolder(path)) }

// SyncFolder makes the creations, renames and removals in a folder durable.
func SyncFolder(path string) error { return Explain(syncFolder(path)) }

// CheckWritable fails with read_only if the user may not change the file at
// path, or has marked it as not to be changed, and on Windows with file_open if
// another program holds it. A rename would get past the first two.
func CheckWritable(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return Explain(err)
	}
	if info.Mode()&0o200 == 0 {
		return errReadOnly()
	}
	err = probeWrite(path)
	if errors.Is(err, fs.ErrPermission) {
		return errReadOnly()
	}
	return Explain(err)
}
