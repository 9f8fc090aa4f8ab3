//go:build linux || darwin

package disk

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// posixACL is the extended attribute in which Linux keeps a file's access list.
const posixACL = "system.posix_acl_access"

// copyAttributes gives f the owner, extended attributes and mode of model. The
// mode comes last, because setting either of the others can change it.
func copyAttributes(f *os.File, model string) error {
	info, err := os.Stat(model)
	if err != nil {
		return err
	}
	mode := info.Mode() & (fs.ModePerm | fs.ModeSetgid | fs.ModeSticky)
	if want, ok := info.Sys().(*syscall.Stat_t); ok {
		// Only root may give a file away, but any member may choose its group.
		if err = f.Chown(int(want.Uid), int(want.Gid)); isRefused(err) {
			err = f.Chown(-1, int(want.Gid))
		}
		if isRefused(err) {
			// The file is now in another group, which must gain nothing by it.
			mode &^= fs.ModeSetgid | 0o070&^(mode<<3)
		} else if err != nil {
			return err
		}
	}
	if err := copyExtendedAttributes(f, model); err != nil {
		return err
	}
	// FAT and some network drives have one mode for all files.
	if err := f.Chmod(mode); !isRefused(err) {
		return err
	}
	return nil
}

func isRefused(err error) bool {
	return isUnsupported(err) || errors.Is(err, fs.ErrPermission)
}

func copyExtendedAttributes(f *os.File, model string) error {
	// An access list inherited from the folder may be one that model had shed.
	// Most files have none, and then this fails.
	_ = unix.Fremovexattr(int(f.Fd()), posixACL)

	names, err := fetch(func(into []byte) (int, error) { return unix.Listxattr(model, into) })
	if isUnsupported(err) {
		return nil
	}
	if err != nil {
		return err
	}
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		value, err := fetch(func(into []byte) (int, error) { return unix.Getxattr(model, name, into) })
		if err == nil {
			err = uninterrupted(func() error { return unix.Fsetxattr(int(f.Fd()), name, value, 0) })
		}
		// The system keeps some attributes to itself, such as security labels.
		if err != nil && (name == posixACL || !isRefused(err)) {
			return err
		}
	}
	return nil
}

// fetch makes a call that first has to be asked how much room its answer needs.
func fetch(call func(into []byte) (int, error)) (answer []byte, err error) {
	err = uninterrupted(func() error {
		size, err := call(nil)
		if err != nil || size == 0 {
			return err
		}
		answer = make([]byte, size)
		if size, err = call(answer); err == nil {
			answer = answer[:size]
		}
		return err
	})
	return answer, err
}
