package release

import (
	"errors"
	"io/fs"
	"os"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
)

// Two contents that have no hash.
const (
	absent  = ""
	notFile = "not a file" // a folder, link or device
)

// system is all that publishing does to the disk, so that tests can fail, stop
// or edit between any two operations. Package disk describes them.
type system struct {
	look         func(path string) (contents string, err error)
	create       func(path string, data []byte, model string) error
	swap         func(path, replacement, spare string) error
	rename       func(from, to string) error
	renameNew    func(from, to string) error
	remove       func(path string) error
	makeFolder   func(path string, perm fs.FileMode) error
	removeFolder func(path string) error
	syncFolder   func(path string) error
}

func realSystem() system {
	return system{
		look:         look,
		create:       disk.Create,
		swap:         disk.Swap,
		rename:       disk.Rename,
		renameNew:    disk.RenameNew,
		remove:       disk.Remove,
		makeFolder:   disk.MakeFolder,
		removeFolder: disk.RemoveFolder,
		syncFolder:   disk.SyncFolder,
	}
}

// look returns the hash of the file at path, or absent, or notFile. It does not
// follow a link.
func look(path string) (string, error) {
	if info, err := os.Lstat(path); err == nil && !disk.IsFile(info) {
		return notFile, nil
	}
	hash, err := blob.HashFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return absent, nil
	}
	return hash, err
}
