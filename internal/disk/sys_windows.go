package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// DetectsOpenFiles is whether [CheckWritable] can tell that a file is open in
// Office. Where it cannot, Office's lock files are the only sign.
const DetectsOpenFiles = true

// patiently repeats try for about two and a half seconds while another program
// is in its way. Sync clients, indexers and virus scanners open each file that
// changes, for a moment. Windows reports that as denied access when the file is
// the target of a rename or is waiting to be deleted.
func patiently(try func() error) error {
	for pause := 5 * time.Millisecond; ; pause *= 2 {
		err := try()
		if pause > 2*time.Second || !isBusy(err) && !isAny(err, windows.ERROR_ACCESS_DENIED, windows.ERROR_DELETE_PENDING) {
			return err
		}
		time.Sleep(pause)
	}
}

func isAny(err error, codes ...syscall.Errno) bool {
	code, ok := errors.AsType[syscall.Errno](err)
	return ok && slices.Contains(codes, code)
}

func isBusy(err error) bool {
	return isAny(err, windows.ERROR_SHARING_VIOLATION, windows.ERROR_LOCK_VIOLATION,
		windows.ERROR_USER_MAPPED_FILE, windows.ERROR_CLOUD_FILE_IN_USE,
		// Given a backup name, ReplaceFileW has changed nothing after these two.
		windows.ERROR_UNABLE_TO_REMOVE_REPLACED, windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT)
}

func isCloudFailure(err error) bool {
	return isAny(err, windows.ERROR_CLOUD_FILE_PROVIDER_NOT_RUNNING, windows.ERROR_CLOUD_FILE_PROVIDER_TERMINATED,
		windows.ERROR_CLOUD_FILE_NETWORK_UNAVAILABLE, windows.ERROR_CLOUD_FILE_AUTHENTICATION_FAILED,
		windows.ERROR_CLOUD_FILE_UNSUCCESSFUL, windows.ERROR_CLOUD_FILE_ACCESS_DENIED,
		windows.ERROR_CLOUD_FILE_REQUEST_ABORTED, windows.ERROR_CLOUD_FILE_REQUEST_CANCELED)
}

func isFull(err error) bool {
	return isAny(err, windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED)
}

func isWriteProtected(err error) bool { return isAny(err, windows.ERROR_WRITE_PROTECT) }

func isPlaceholder(info fs.FileInfo) bool {
	const remote = windows.FILE_ATTRIBUTE_OFFLINE | windows.FILE_ATTRIBUTE_RECALL_ON_OPEN |
		windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&remote != 0
}

// isJunction is true of a folder that package os does not call one, as it leads elsewhere.
func isJunction(info fs.FileInfo) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 && info.Mode().Type() == fs.ModeIrregular
}

// extended spells path in the form that is free of the 260-character limit.
// Package os does this for its own calls only.
func extended(path string) (string, error) {
	path, err := filepath.Abs(path)
	switch {
	case err != nil || strings.HasPrefix(path, `\\?\`) || strings.HasPrefix(path, `\\.\`):
		return path, err
	case strings.HasPrefix(path, `\\`):
		return `\\?\UNC\` + path[2:], nil
	}
	return `\\?\` + path, nil
}

// wide prepares paths for a system call.
func wide(paths ...string) ([]*uint16, error) {
	names := make([]*uint16, len(paths))
	for i, path := range paths {
		path, err := extended(path)
		if err != nil {
			return nil, err
		}
		if names[i], err = windows.UTF16PtrFromString(path); err != nil {
			return nil, err
		}
	}
	return names, nil
}

const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE

// openShared opens a file without standing in anyone's way. A file from os.Open
// cannot be renamed, which would make a save in Office fail.
func openShared(path string, access uint32) (*os.File, error) {
	names, err := wide(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(names[0], access, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

func openToRead(path string) (*os.File, error) { return openShared(path, windows.GENERIC_READ) }

func probeWrite(path string) error {
	return patiently(func() error {
		f, err := openShared(path, windows.GENERIC_WRITE|windows.DELETE)
		if err != nil {
			return err
		}
		return f.Close()
	})
}

func swap(path, replacement, spare string) error {
	return swapUsing(replaceFile, path, replacement, spare)
}

// swapUsing deals with the ways in which ReplaceFileW, given as replace, fails.
func swapUsing(replace func(path, replacement, backup string) error, path, replacement, spare string) error {
	err := patiently(func() error { return replace(path, replacement, spare) })
	switch {
	case isAny(err, windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT_2):
		return finishSwap(path, replacement, spare)
	case isAny(err, windows.ERROR_NOT_SUPPORTED, windows.ERROR_INVALID_FUNCTION, windows.ERROR_CALL_NOT_IMPLEMENTED):
		return swapByRenames(path, replacement, spare)
	}
	return err
}

// replaceFile calls ReplaceFileW, which carries over the access list, the
// creation time and the named streams, such as the mark of a downloaded file.
func replaceFile(path, replacement, backup string) error {
	names, err := wide(path, replacement, backup)
	if err != nil {
		return err
	}
	// A shared drive may let people change files but not their access lists.
	// That is no loss for a file that only has what its folder gives it.
	const ignoreMergeErrors = 0x2
	var flags uintptr
	if ownAccessList(path) == nil {
		flags = ignoreMergeErrors
	}
	ok, _, err := windows.NewLazySystemDLL("kernel32.dll").NewProc("ReplaceFileW").Call(
		uintptr(unsafe.Pointer(names[0])), uintptr(unsafe.Pointer(names[1])), uintptr(unsafe.Pointer(names[2])), flags, 0, 0)
	if ok == 0 {
		return err
	}
	return nil
}

func renameNew(from, to string) error {
	names, err := wide(from, to)
	if err != nil {
		return err
	}
	return patiently(func() error { return windows.MoveFileEx(names[0], names[1], windows.MOVEFILE_WRITE_THROUGH) })
}

func removeFolder(path string) error {
	names, err := wide(path)
	if err != nil {
		return err
	}
	return patiently(func() error { return windows.RemoveDirectory(names[0]) })
}

// syncFolder does what it can. Windows does not promise that a folder can be
// flushed, so a refusal says nothing about the files in it.
func syncFolder(path string) error {
	names, err := wide(path)
	if err != nil {
		return err
	}
	handle, err := windows.CreateFile(names[0], windows.GENERIC_WRITE, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err == nil {
		_ = windows.FlushFileBuffers(handle)
		_ = windows.CloseHandle(handle)
	}
	return nil
}
