//go:build !unix

package tripwire

import (
	"io/fs"
	"os"

	"github.com/tieout/tieout/internal/disk"
)

// listing is a folder that has been read. Windows gives each file's size and time with its name.
type listing struct {
	// names are in order.
	names   []string
	entries []fs.DirEntry
}

func list(path string, _ []byte) (listing, error) {
	entries, err := os.ReadDir(path)
	l := listing{entries: entries}
	for _, entry := range entries {
		l.names = append(l.names, entry.Name())
	}
	return l, err
}

func (listing) close() {}

func (l listing) stamp(i int) (Stamp, error) { return stampFrom(l.entries[i].Info()) }

func stampOf(path string) (Stamp, error) { return stampFrom(os.Lstat(path)) }

func stampFrom(info fs.FileInfo, err error) (Stamp, error) {
	if err != nil {
		return Stamp{}, err
	}
	mode := info.Mode() & (fs.ModePerm | fs.ModeDir | fs.ModeSymlink)
	if mode.IsRegular() && !disk.IsFile(info) {
		mode |= fs.ModeDevice
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Mode: mode}, nil
}
