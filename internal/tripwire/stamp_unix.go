//go:build unix

package tripwire

import (
	"io/fs"
	"slices"

	"golang.org/x/sys/unix"
)

// listing is an open folder. Asking about a file through it spares the system the walk down to it.
type listing struct {
	// names are in order.
	names []string
	fd    int
}

func list(path string, buffer []byte) (listing, error) {
	fd, err := again(func() (int, error) { return unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0) })
	if err != nil {
		return listing{}, err
	}
	l := listing{fd: fd}
	for {
		n, err := again(func() (int, error) { return unix.ReadDirent(fd, buffer) })
		if err != nil {
			l.close()
			return listing{}, err
		}
		if n == 0 {
			slices.Sort(l.names)
			return l, nil
		}
		_, _, l.names = unix.ParseDirent(buffer[:n], -1, l.names)
	}
}

func (l listing) close() { _ = unix.Close(l.fd) } // it was only read

func (l listing) stamp(i int) (Stamp, error) { return stampAt(l.fd, l.names[i]) }

func stampOf(path string) (Stamp, error) { return stampAt(unix.AT_FDCWD, path) }

func stampAt(folder int, name string) (Stamp, error) {
	var st unix.Stat_t
	if _, err := again(func() (int, error) { return 0, unix.Fstatat(folder, name, &st, unix.AT_SYMLINK_NOFOLLOW) }); err != nil {
		if err == unix.ENOTDIR { //nolint:errorlint // straight from the system
			err = fs.ErrNotExist
		}
		return Stamp{}, err
	}
	mode := fs.FileMode(st.Mode) & fs.ModePerm
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeDevice
	}
	return Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino, Mode: mode}, nil
}

// again repeats a call that a signal has interrupted, as happens on network disks.
func again(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != unix.EINTR { //nolint:errorlint // straight from the system
			return n, err
		}
	}
}
