//go:build linux || darwin

package disk

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// DetectsOpenFiles is whether [CheckWritable] can tell that a file is open in
// Office. Where it cannot, Office's lock files are the only sign.
const DetectsOpenFiles = false

// patiently has nothing to wait for: here an open file blocks nobody.
func patiently(try func() error) error { return try() }

func isJunction(fs.FileInfo) bool { return false }

func isBusy(error) bool         { return false }
func isCloudFailure(error) bool { return false }

func isFull(err error) bool {
	return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT)
}

func isWriteProtected(err error) bool { return errors.Is(err, unix.EROFS) }

// isUnsupported reports whether the disk lacks a feature that was asked for.
// Linux says EINVAL of a flag that a file system does not know.
func isUnsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EINVAL)
}

// hasNoLinks reports whether a hard link failed for a reason that would not
// stop a rename. FAT says EPERM.
func hasNoLinks(err error) bool {
	return isUnsupported(err) || errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.EMLINK)
}

// uninterrupted repeats a call that a signal cut short, as package os does.
// The runtime's own signals do that on network and FUSE drives.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func openToRead(path string) (*os.File, error) { return os.Open(path) }

func probeWrite(path string) error {
	return uninterrupted(func() error { return unix.Access(path, unix.W_OK) })
}

func removeFolder(path string) error {
	return uninterrupted(func() error { return unix.Rmdir(path) })
}

func swap(path, replacement, spare string) error {
	err := uninterrupted(func() error { return exchange(replacement, path) })
	if isUnsupported(err) {
		return swapByLink(path, replacement, spare)
	}
	return err
}

// swapByLink gives the displaced file a second name before a plain rename.
func swapByLink(path, replacement, spare string) error {
	err := os.Link(path, spare)
	if hasNoLinks(err) {
		return swapByRenames(path, replacement, spare)
	}
	if err != nil {
		return err
	}
	return os.Rename(replacement, path)
}

func renameNew(from, to string) error {
	err := uninterrupted(func() error { return renameExclusive(from, to) })
	if isUnsupported(err) {
		return renameByLink(from, to)
	}
	return err
}

// renameByLink relies on a link, unlike a rename, never replacing a file.
func renameByLink(from, to string) error {
	err := os.Link(from, to)
	if err == nil {
		return os.Remove(from)
	}
	if !hasNoLinks(err) {
		return err
	}
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(from, to)
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	if err = folder.Sync(); isUnsupported(err) {
		err = nil // some network drives cannot, and nothing else can be done
	}
	return errors.Join(err, folder.Close())
}
