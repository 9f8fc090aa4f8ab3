//go:build unix

package checkout

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// stampOf asks by the open folder, which spares the system walking the whole path for each file.
func stampOf(folder *os.File, entry fs.DirEntry) (s stamp, isFile bool, err error) {
	var st unix.Stat_t
	for err = unix.EINTR; err == unix.EINTR; { //nolint:errorlint // the call's own error, never wrapped
		err = unix.Fstatat(int(folder.Fd()), entry.Name(), &st, unix.AT_SYMLINK_NOFOLLOW)
	}
	return stamp{st.Size, st.Mtim.Nano(), st.Ctim.Nano(), int64(st.Ino)}, err == nil && st.Mode&unix.S_IFMT == unix.S_IFREG, err
}
