package disk

import (
	"io/fs"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"
)

// hold opens a file, and lets others do only what share allows.
func hold(t *testing.T, path string, share uint32) (release func()) {
	t.Helper()
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ|windows.GENERIC_WRITE,
		share, nil, windows.OPEN_EXISTING, 0, 0)
	must(t, err)
	return func() { must(t, windows.CloseHandle(handle)) }
}

func TestFileOpenInOffice(t *testing.T) {
	t.Parallel()
	in := folder(t, files{"path": "old", "replacement": "new"})
	defer hold(t, in("path"), windows.FILE_SHARE_READ)()
	if got, err := Read(in("path")); string(got) != "old" {
		t.Errorf("Read gave %q, %v", got, err)
	}
	expectCode(t, CheckWritable(in("path")), "file_open")
	expectCode(t, Swap(in("path"), in("replacement"), in("spare")), "file_open")
	expect(t, in, files{"path": "old", "replacement": "new"})
}

func TestFileHeldExclusively(t *testing.T) {
	t.Parallel()
	in := folder(t, files{"path": "old"})
	defer hold(t, in("path"), 0)()
	_, err := Read(in("path"))
	expectCode(t, err, "file_open")
}

func TestReadingDoesNotBlockASave(t *testing.T) {
	in := folder(t, files{"path": "old"})
	f, err := openToRead(in("path"))
	must(t, err)
	must(t, RenameNew(in("path"), in("backup")))
	must(t, f.Close())
	expect(t, in, files{"backup": "old"})
}

func TestSwapWaitsForAScanner(t *testing.T) {
	for _, held := range []string{"path", "replacement"} {
		in := folder(t, files{"path": "old", "replacement": "new"})
		release, tries := hold(t, in(held), windows.FILE_SHARE_READ), 0
		must(t, swapUsing(func(path, replacement, backup string) error {
			if tries++; tries == 3 {
				release()
			}
			return replaceFile(path, replacement, backup)
		}, in("path"), in("replacement"), in("spare")))
		if expect(t, in, files{"path": "new", "spare": "old"}); tries < 3 {
			t.Errorf("holding %s did not stop the swap", held)
		}
	}
}

func TestSwapAfterReplaceFileFails(t *testing.T) {
	for _, code := range []syscall.Errno{
		windows.ERROR_UNABLE_TO_REMOVE_REPLACED, windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT,
		windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT_2, windows.ERROR_LOCK_VIOLATION, windows.ERROR_NOT_SUPPORTED,
	} {
		in := folder(t, files{"path": "old", "replacement": "new"})
		failed := false
		must(t, swapUsing(func(path, replacement, backup string) error {
			if failed {
				return replaceFile(path, replacement, backup)
			}
			failed = true
			if code == windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT_2 {
				must(t, os.Rename(path, backup))
			}
			return code
		}, in("path"), in("replacement"), in("spare")))
		expect(t, in, files{"path": "new", "spare": "old"})
	}
}

func TestHalfDoneSwapIsTakenBack(t *testing.T) {
	t.Parallel()
	in := folder(t, files{"path": "old", "replacement": "new"})
	defer hold(t, in("replacement"), windows.FILE_SHARE_READ)()
	err := swapUsing(func(path, _, backup string) error {
		must(t, os.Rename(path, backup))
		return windows.ERROR_UNABLE_TO_MOVE_REPLACEMENT_2
	}, in("path"), in("replacement"), in("spare"))
	expectCode(t, Explain(err), "file_open")
	if found := list(t, in); found["path"] != "old" || len(found) != 2 {
		t.Errorf("the folder holds %q", found)
	}
}

func TestExtended(t *testing.T) {
	for path, want := range map[string]string{
		`C:\pack/x\..\a.docx`:   `\\?\C:\pack\a.docx`,
		`\\server\share\a.docx`: `\\?\UNC\server\share\a.docx`,
		`\\?\C:\pack\a.docx`:    `\\?\C:\pack\a.docx`,
	} {
		if got, err := extended(path); got != want {
			t.Errorf("%s: got %s, %v", path, got, err)
		}
	}
}

// withAttributes describes a file that only a cloud provider could make.
type withAttributes struct {
	fs.FileInfo
	attributes uint32
}

func (w withAttributes) Sys() any {
	return &syscall.Win32FileAttributeData{FileAttributes: w.attributes}
}

func (withAttributes) Mode() fs.FileMode { return fs.ModeIrregular | 0o666 }

func TestCloudFiles(t *testing.T) {
	remote := withAttributes{attributes: windows.FILE_ATTRIBUTE_REPARSE_POINT | windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS}
	local := withAttributes{attributes: windows.FILE_ATTRIBUTE_REPARSE_POINT}
	if !isPlaceholder(remote) || isPlaceholder(local) || !IsFile(remote) || !IsFile(local) {
		t.Error("a OneDrive file is taken for something else")
	}
	expectCode(t, Explain(windows.ERROR_CLOUD_FILE_PROVIDER_NOT_RUNNING), "cloud_placeholder")
	expectCode(t, Explain(windows.ERROR_DISK_FULL), "disk_full")
}

func TestAJunctionIsALinkAndNoFile(t *testing.T) {
	junction := withAttributes{attributes: windows.FILE_ATTRIBUTE_REPARSE_POINT | windows.FILE_ATTRIBUTE_DIRECTORY}
	if IsFile(junction) || !IsLink(junction) || IsLink(withAttributes{attributes: windows.FILE_ATTRIBUTE_REPARSE_POINT}) {
		t.Error("a junction and a OneDrive file are not told apart")
	}
}
