package disk

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

func renameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// createLike starts the file private, until it has its model's permissions.
func createLike(path, _ string) (*os.File, error) { return createNew(path, 0o600) }

func isPlaceholder(fs.FileInfo) bool { return false }
