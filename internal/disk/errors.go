package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/tieout/tieout/internal/problem"
)

// worded is a system error under a message for people.
type worded struct {
	message string
	cause   error
}

func (w worded) Error() string { return w.message }
func (w worded) Unwrap() error { return w.cause }

// Explain words a system error for the user, leaving out the path that package
// os puts in it. It returns nil for nil.
func Explain(err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	} else if inner, ok := errors.AsType[*os.LinkError](err); ok {
		err = inner.Err
	}
	as := func(code, message, hint string) error {
		return problem.New(code, "%w", worded{message, err}).WithHint("%s", hint)
	}
	switch {
	case isBusy(err):
		return as("file_open", "another program has the file open",
			"close it there, or wait until it has finished syncing, and try again")
	case isCloudFailure(err):
		return errPlaceholder()
	case isFull(err):
		return as("disk_full", "the disk is full", "free some space and try again")
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		err = fs.ErrNotExist
		return as("not_found", "the file does not exist", "check the name, and whether the file was moved")
	case errors.Is(err, fs.ErrExist):
		return as("file_exists", "a file of that name already exists", "move that file away, or choose another name")
	case isWriteProtected(err):
		return as("read_only", "the disk is read-only", "copy the folder to a disk that can be written to")
	case errors.Is(err, fs.ErrPermission):
		return as("no_permission", "permission was denied", "check the permissions of the file and of its folder")
	}
	return as("disk_error", err.Error(), "check that the disk or network drive is connected, and try again")
}

func errPlaceholder() error {
	return problem.New("cloud_placeholder", "the file is stored in the cloud and could not be downloaded").
		WithHint(`go online, choose "Always keep on this device" or "Download Now" for it, and try again`)
}

func errTooLarge() error {
	return problem.New("too_large", "the file is larger than the limit of %d MB", MaxSize>>20).
		WithHint("split it, or remove large pictures and videos from it")
}

func errReadOnly() error {
	return problem.New("read_only", "the file is read-only").
		WithHint("allow changes in the file's properties or permissions, and try again")
}
