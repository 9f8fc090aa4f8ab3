package disk

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/problem"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type files map[string]string

// folder makes a folder that holds the given files, and returns the function
// that gives paths in it.
func folder(t *testing.T, contents files) (in func(name string) string) {
	t.Helper()
	dir := t.TempDir()
	for name, data := range contents {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(data), 0o644))
	}
	return func(name string) string { return filepath.Join(dir, name) }
}

func list(t *testing.T, in func(string) string) files {
	t.Helper()
	entries, err := os.ReadDir(in("."))
	must(t, err)
	found := files{}
	for _, entry := range entries {
		data, _ := os.ReadFile(in(entry.Name())) // a folder is listed as empty
		found[entry.Name()] = string(data)
	}
	return found
}

func expect(t *testing.T, in func(string) string, want files) {
	t.Helper()
	if found := list(t, in); !maps.Equal(found, want) {
		t.Errorf("the folder holds %q, want %q", found, want)
	}
}

func expectCode(t *testing.T, err error, code string) {
	t.Helper()
	if problem.Code(err) != code || problem.From(err).Hint == "" {
		t.Errorf("got %v (%s), want %s with a hint", err, problem.Code(err), code)
	}
}

func TestRead(t *testing.T) {
	contents := files{"empty": "", "long": strings.Repeat("tie", 100_000)}
	in := folder(t, contents)
	for name, want := range contents {
		if got, err := Read(in(name)); string(got) != want || err != nil {
			t.Errorf("%s: got %d bytes, %v", name, len(got), err)
		}
	}
}

func TestReadFailures(t *testing.T) {
	in := folder(t, files{"huge": "", ".away.docx.icloud": "stub"})
	must(t, os.Truncate(in("huge"), MaxSize+1))
	for name, code := range map[string]string{
		"missing": "not_found", "huge/below": "not_found", ".": "not_a_file", "huge": "too_large", "away.docx": "cloud_placeholder",
	} {
		_, err := Read(in(name))
		expectCode(t, err, code)
		if errors.Is(err, fs.ErrNotExist) != (code == "not_found") || strings.Contains(err.Error(), in(".")) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestWrite(t *testing.T) {
	in := folder(t, files{"a": "old"})
	must(t, Write(in("a"), []byte("new"), 0o600))
	must(t, Write(in("b"), nil, 0o600))
	expectCode(t, Write(in("no/c"), nil, 0o600), "not_found")
	must(t, MakeFolder(in("full/inner"), 0o700))
	if Write(in("full"), []byte("x"), 0o600) == nil {
		t.Error("a folder was overwritten")
	}
	expect(t, in, files{"a": "new", "b": "", "full": ""})
}

func TestWriteSweepsOnlyItsOwnOldLitter(t *testing.T) {
	stale, fresh, displaced := ScratchName(writeTag+"1"), ScratchName(writeTag+"2"), ScratchName("0123-a")
	in := folder(t, files{stale: "", fresh: "", displaced: ""})
	for _, name := range []string{stale, displaced} {
		must(t, os.Chtimes(in(name), time.Time{}, time.Now().Add(-24*time.Hour)))
	}
	must(t, Write(in("a"), nil, 0o600))
	expect(t, in, files{"a": "", fresh: "", displaced: ""})
}

func TestNewNamesNeverOverwrite(t *testing.T) {
	in := folder(t, files{"a": "a", "b": "b"})
	expectCode(t, Create(in("b"), nil, ""), "file_exists")
	expectCode(t, Create(in("b"), nil, in("a")), "file_exists")
	err := RenameNew(in("a"), in("b"))
	if expectCode(t, err, "file_exists"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("%v is not fs.ErrExist", err)
	}
	must(t, RenameNew(in("a"), in("c")))
	expect(t, in, files{"b": "b", "c": "a"})
}

// testSwap holds any way of swapping to the contract of Swap.
func testSwap(t *testing.T, swap func(path, replacement, spare string) error) {
	t.Helper()
	in := folder(t, files{"path": "old", "replacement": "new"})
	if swap(in("path"), in("missing"), in("spare")) == nil || list(t, in)["path"] != "old" {
		t.Errorf("with no replacement, the folder holds %q", list(t, in))
	}
	must(t, Remove(in("spare")))
	if swap(in("missing"), in("replacement"), in("spare")) == nil {
		t.Error("a missing file was swapped")
	}
	must(t, swap(in("path"), in("replacement"), in("spare")))
	found := list(t, in)
	if len(found) != 2 || found["path"] != "new" || found["replacement"]+found["spare"] != "old" {
		t.Errorf("the folder holds %q", found)
	}
}

func TestSwap(t *testing.T)          { testSwap(t, Swap) }
func TestSwapByRenames(t *testing.T) { testSwap(t, swapByRenames) }

func TestRemoveFolderTakesOnlyEmptyFolders(t *testing.T) {
	in := folder(t, files{"file": "x"})
	must(t, MakeFolder(in("outer/inner"), 0o700))
	if RemoveFolder(in("file")) == nil || RemoveFolder(in("outer")) == nil {
		t.Error("something else was removed")
	}
	must(t, RemoveFolder(in("outer/inner")))
	must(t, RemoveFolder(in("outer")))
	expect(t, in, files{"file": "x"})
}

func TestIsScratch(t *testing.T) {
	for name, want := range map[string]bool{
		"~$report.docx": true, "pack/~$ard deck.pptx": true, ".~lock.data.xlsx#": true, "._data.xlsx": true, ScratchName("x"): true,
		"report.docx": false, "~report.docx": false, "~$pack/report.docx": false, "_data.xlsx": false, "": false,
	} {
		if IsScratch(name) != want {
			t.Errorf("IsScratch(%q) is not %v", name, want)
		}
	}
}
