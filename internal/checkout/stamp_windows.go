package checkout

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tieout/tieout/internal/disk"
)

// stampOf asks the file itself, because the times in a folder's listing can lag.
func stampOf(folder *os.File, entry fs.DirEntry) (s stamp, isFile bool, err error) {
	info, err := os.Lstat(filepath.Join(folder.Name(), entry.Name()))
	if err != nil {
		return s, false, err
	}
	modified := info.ModTime().UnixNano()
	return stamp{size: info.Size(), modified: modified, changed: modified}, disk.IsFile(info), nil
}
