package disk

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

func renameExclusive(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// cloneACL is CLONE_ACL of <sys/clonefile.h>.
const cloneACL = 0x4

// createLike empties a clone of model, which is the one way to copy an access
// list without cgo. Where there are no clones the file starts private, until it
// has its model's mode.
func createLike(path, model string) (*os.File, error) {
	if unix.Clonefile(model, path, cloneACL) == nil {
		if f, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0); err == nil {
			return f, nil
		}
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return createNew(path, 0o600)
}

func isPlaceholder(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Flags&unix.SF_DATALESS != 0
}
