// Package disk reads and writes whole files with the care that other people's
// documents need, and hides how systems differ in that.
//
// Most callers want [Read] and [Write]. [Create], [Swap], [Rename],
// [RenameNew], [Remove] and [SyncFolder] are the single steps from which
// package release builds a change to several files.
//
// Errors are [problem.Error] values that give the cause and the way out but do
// not name the file, because only the caller knows what the user calls it. The
// system's error stays reachable through errors.Is.
//
// On Windows every operation waits briefly for a sync client or virus scanner
// to let go of the file, and paths may be of any length.
package disk

import (
	"bytes"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/internal/problem"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 1 << 30

// Read returns the contents of the regular file at path, following links. The
// codes of its errors are not_found, no_permission, file_open,
// cloud_placeholder, not_a_file, too_large and disk_error.
func Read(path string) ([]byte, error) {
	var contents bytes.Buffer
	err := stream(path, func(size int64) io.Writer {
		// The slack lets ReadFrom see the end of the file without growing.
		contents = *bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		return &contents
	})
	if err != nil {
		return nil, err
	}
	return contents.Bytes(), nil
}

// ReadLocal is [Read], but fails with cloud_placeholder rather than make a sync client fetch the file.
func ReadLocal(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && isPlaceholder(info) {
		return nil, errPlaceholder()
	}
	return Read(path)
}

// Digest resets h and feeds it the file at path, without holding the file in
// memory. It fails as [Read] does.
func Digest(path string, h hash.Hash) error {
	return stream(path, func(int64) io.Writer {
		h.Reset()
		return h
	})
}

// stream copies a file to the writer that start returns. A read that meets a
// passing lock begins again, with a new call of start.
func stream(path string, start func(size int64) io.Writer) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && hasCloudStub(path):
		return errPlaceholder()
	case err != nil:
		return Explain(err)
	case !IsFile(info): // before opening it: a pipe would block for ever
		return problem.New("not_a_file", "it is a folder or a device, not a file").
			WithHint("give the name of a file")
	case info.Size() > MaxSize:
		return errTooLarge()
	}

	var size int64
	err = patiently(func() error {
		f, err := openToRead(path)
		if err != nil {
			return err
		}
		size, err = io.Copy(start(info.Size()), io.LimitReader(f, MaxSize+1))
		return errors.Join(err, f.Close())
	})
	switch {
	case isPlaceholder(info) && !isBusy(err) && (err != nil || size == 0):
		return errPlaceholder()
	case size > MaxSize:
		return errTooLarge()
	}
	return Explain(err)
}

// IsFile reports whether info describes a file with contents. Use it instead
// of [fs.FileMode.IsRegular], which is false for files that OneDrive manages.
func IsFile(info fs.FileInfo) bool {
	return info.Mode().Type()&^fs.ModeIrregular == 0 && !isJunction(info)
}

// IsLink reports whether info, from [os.Lstat], describes a symbolic link or a
// Windows junction. By its mode alone a junction looks like a file of OneDrive's.
func IsLink(info fs.FileInfo) bool { return info.Mode()&fs.ModeSymlink != 0 || isJunction(info) }

// hasCloudStub reports whether iCloud Drive, as it did before macOS 14, has
// left a stub under another name in place of the file.
func hasCloudStub(path string) bool {
	folder, name := filepath.Split(path)
	_, err := os.Lstat(folder + "." + name + ".icloud")
	return err == nil
}

// Sync clients do not upload names of this shape: Dropbox skips the prefix and
// OneDrive the suffix.
const scratchPrefix, scratchSuffix = ".~tieout-", ".tmp"

// ScratchName returns the name of a temporary file that [IsScratch] knows.
func ScratchName(tag string) string { return scratchPrefix + tag + scratchSuffix }

// IsScratch reports whether the last element of name belongs to a file that is
// never a document, whatever its extension: an Office or LibreOffice lock,
// macOS metadata, or a temporary file of ours.
func IsScratch(name string) bool {
	name = filepath.Base(name)
	return strings.HasPrefix(name, "~$") ||
		strings.HasPrefix(name, "._") ||
		strings.HasPrefix(name, ".~lock.") && strings.HasSuffix(name, "#") ||
		strings.HasPrefix(name, scratchPrefix) && strings.HasSuffix(name, scratchSuffix)
}
