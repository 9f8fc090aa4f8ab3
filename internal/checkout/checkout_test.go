package checkout

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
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

func put(t *testing.T, f Folder, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	must(t, os.WriteFile(f.path(name), []byte(text), 0o644))
}

func folderOf(t *testing.T, names ...string) Folder {
	f := Folder(t.TempDir())
	for _, name := range names {
		put(t, f, name, "1")
	}
	return f
}

func listAll(t *testing.T, f Folder, exclusions ...string) (listing Listing, names []string) {
	t.Helper()
	listing, err := f.List([]string{"**"}, exclusions)
	must(t, err)
	for _, e := range listing {
		names = append(names, e.Name)
	}
	return listing, names
}

func TestAListingIsInTheDigestsOrderAndLeavesOutWhatItShould(t *testing.T) {
	f := folderOf(t, "a.txt", "a-b/z", "a/z", "a/y/x", ".env", ".git/HEAD", ".tieout/project", "a/node_modules/m.js", "b.log")
	if _, names := listAll(t, f, "**/node_modules", "*.log"); strings.Join(names, " ") != ".env a/y/x a/z a-b/z a.txt" {
		t.Errorf("got %q", names)
	}
}

func TestNothingIsReachedThroughALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("making a symbolic link needs a privilege")
	}
	f, outside := folderOf(t, "a"), folderOf(t, "secret")
	must(t, os.Symlink(string(outside), f.path("folder")))
	must(t, os.Symlink(outside.path("secret"), f.path("file")))
	if _, names := listAll(t, f); !slices.Equal(names, []string{"a"}) {
		t.Errorf("got %q", names)
	}
	for name, want := range map[string]string{"file": "symlink", "folder/secret": "symlink", "../x": "outside_project"} {
		if _, err := f.Read(name, MB); problem.Code(err) != want || problem.Code(f.Write(name, nil)) != want {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestOnlyASettledFileIsRememberedAndAnyWriteIsSeen(t *testing.T) {
	f := folderOf(t, "a", "b", "c")
	before, _ := listAll(t, f)
	if _, memo, err := f.Hash(before, nil, before[0].Modified()); memo != nil || err != nil {
		t.Errorf("files that could still change unseen were remembered (%v)", err)
	}
	later := time.Now().Add(time.Hour)
	_, memo, err := f.Hash(before, nil, later)
	must(t, err)

	// The same size and, where the system keeps a time that cannot be set, the same time.
	var after Listing
	for !slices.Contains(Touched(before, after), "b") || after == nil {
		put(t, f, "b", "2")
		if runtime.GOOS != "windows" {
			must(t, os.Chtimes(f.path("b"), time.Time{}, before[1].Modified()))
		}
		if after, _ = listAll(t, f); time.Since(before[1].Modified()) > time.Minute {
			t.Fatal("the write was never seen")
		}
	}
	must(t, os.Remove(f.path("c"))) // after it was listed, so only the memo knows it
	files, _, err := f.Hash(after, memo, later)
	if must(t, err); files[1].Hash != sha256.Sum256([]byte("2")) || files[2].Hash != sha256.Sum256([]byte("1")) {
		t.Errorf("got %x", files)
	}
}

func TestTheLimitsOnReports(t *testing.T) {
	f := folderOf(t)
	put(t, f, "out/a.xml", strings.Repeat(" ", MB+1))
	put(t, f, "out/a.jsonl", strings.Repeat(" ", MB+1))
	for want, names := range map[string][]string{
		"<nil>": {"out/a.jsonl"}, "out/a.xml is over the limit of 1 MB": {"out/a.xml"},
		"out is over the limit of 10 MB": slices.Repeat([]string{"out/a.jsonl"}, 10), "out holds 501 reports": slices.Repeat([]string{"out/missing.xml"}, 501),
	} {
		if _, err := f.ReadReports(names, 1); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheBranchIsReadWithoutGit(t *testing.T) {
	f := folderOf(t, "app/a")
	put(t, f, ".git/HEAD", "ref: refs/heads/fix/split\n")
	put(t, f, ".git/worktrees/w/HEAD", strings.Repeat("a", 40))
	put(t, f, "w/.git", "gitdir: ../.git/worktrees/w\n")
	if inside, detached := Folder(f.path("app")).Branch(), Folder(f.path("w")).Branch(); inside != "fix/split" || detached != "" {
		t.Errorf("got %q and %q", inside, detached)
	}
}
