//go:build linux || darwin

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestSwapByLink(t *testing.T) { testSwap(t, swapByLink) }

func TestRenameByLink(t *testing.T) {
	in := folder(t, files{"a": "a", "b": "b"})
	if err := renameByLink(in("a"), in("b")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	must(t, renameByLink(in("a"), in("c")))
	expect(t, in, files{"b": "b", "c": "a"})
}

func TestReadDoesNotWaitOnAPipe(t *testing.T) {
	in := folder(t, nil)
	must(t, unix.Mkfifo(in("pipe.docx"), 0o600))
	_, err := Read(in("pipe.docx"))
	expectCode(t, err, "not_a_file")
}

func TestExplain(t *testing.T) {
	for errno, code := range map[syscall.Errno]string{
		unix.ENOSPC: "disk_full", unix.EDQUOT: "disk_full", unix.EACCES: "no_permission", unix.EROFS: "read_only", unix.EIO: "disk_error",
	} {
		err := Explain(&fs.PathError{Op: "write", Path: "x", Err: errno})
		if expectCode(t, err, code); !errors.Is(err, errno) {
			t.Errorf("%v has lost its cause", err)
		}
	}
}

func TestCreateKeepsModeAndOwner(t *testing.T) {
	in := folder(t, files{"model": "old"})
	must(t, os.Chmod(in("model"), 0o662))
	if os.Getuid() == 0 {
		must(t, os.Chown(in("model"), 1234, 5678))
	}
	must(t, Create(in("copy"), []byte("n"), in("model")))
	var model, copied unix.Stat_t
	must(t, errors.Join(unix.Stat(in("model"), &model), unix.Stat(in("copy"), &copied)))
	if copied.Mode != model.Mode || copied.Uid != model.Uid || copied.Gid != model.Gid {
		t.Errorf("got %+v, want %+v", copied, model)
	}
	expect(t, in, files{"model": "old", "copy": "n"})
}

func setAttribute(t *testing.T, path, name, value string) {
	t.Helper()
	err := unix.Setxattr(path, name, []byte(value), 0)
	if isUnsupported(err) {
		t.Skipf("this disk has no %s", name)
	}
	must(t, err)
}

func attribute(path, name string) string {
	value, _ := fetch(func(into []byte) (int, error) { return unix.Getxattr(path, name, into) })
	return string(value)
}

func TestCreateKeepsExtendedAttributes(t *testing.T) {
	in := folder(t, files{"model": "old"})
	setAttribute(t, in("model"), "user.tags", "board")
	must(t, Create(in("copy"), nil, in("model")))
	if got := attribute(in("copy"), "user.tags"); got != "board" {
		t.Errorf("got %q", got)
	}
}
