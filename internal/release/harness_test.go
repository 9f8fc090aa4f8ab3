package release

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/blob"
)

// tree is the contents of a folder by path. A folder's path ends in "/".
type tree map[string]string

func (files tree) with(name, contents string) tree {
	files = maps.Clone(files)
	files[name] = contents
	return files
}

func (files tree) without(name string) tree {
	files = maps.Clone(files)
	delete(files, name)
	return files
}

func hash(contents string) string { return blob.Hash([]byte(contents)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scenario is a plan with the folder before and after it.
type scenario struct {
	name          string
	plan          Plan
	before, after tree
}

func (s scenario) inverse() scenario {
	return scenario{"undo " + s.name, s.plan.Inverse(), s.after, s.before}
}

// targets returns every path that the plan changes.
func (s scenario) targets() (names []string) {
	for _, step := range s.plan.Steps {
		names = append(names, step.Path)
		if step.To != "" {
			names = append(names, step.To)
		}
	}
	return names
}

// scenarios returns a plan for each kind of step. Each then replaces one more
// file, so that there is a set to keep together and a later step to fail.
func scenarios() []scenario {
	base := tree{"data.xlsx": "source", "deck.pptx": "old deck", "a.docx": "old a"}
	build := func(step Step, after tree, folders ...string) scenario {
		return scenario{
			name: string(step.Op),
			plan: Plan{
				Steps:    []Step{step, {Op: Replace, Path: "deck.pptx", Old: hash("old deck"), New: hash("new deck")}},
				Requires: []Precondition{{Path: "data.xlsx", Hash: hash("source")}},
				Folders:  folders,
			},
			before: base,
			after:  after.with("deck.pptx", "new deck"),
		}
	}
	return []scenario{
		build(Step{Op: Replace, Path: "a.docx", Old: hash("old a"), New: hash("new a")}, base.with("a.docx", "new a")),
		build(Step{Op: Create, Path: "q4/b.docx", New: hash("new b")}, base.with("q4/", "").with("q4/b.docx", "new b"), "q4"),
		build(Step{Op: Delete, Path: "a.docx", Old: hash("old a")}, base.without("a.docx")),
		build(Step{Op: Move, Path: "a.docx", To: "b.docx", Old: hash("old a")}, base.without("a.docx").with("b.docx", "old a")),
	}
}

// project is a folder to publish in.
type project struct {
	Publisher
	t *testing.T
}

// newProject returns a folder that holds s.before, with all of s in its blobs.
func newProject(t *testing.T, s scenario) project {
	t.Helper()
	p := project{Publisher{Root: t.TempDir(), Blobs: blob.Open(t.TempDir())}, t}
	for _, files := range []tree{s.before, s.after} {
		for contents := range maps.Values(files) {
			_, err := p.Blobs.Put([]byte(contents))
			must(t, err)
		}
	}
	p.reset(s.before)
	return p
}

func (p project) path(name string) string { return filepath.Join(p.Root, filepath.FromSlash(name)) }

// reset makes files the whole contents of the folder.
func (p project) reset(files tree) {
	p.t.Helper()
	found := p.read()
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(found))) {
		if contents, ok := files[name]; !ok || contents != found[name] {
			must(p.t, os.Remove(p.path(name)))
			delete(found, name)
		}
	}
	for name, contents := range files {
		if _, ok := found[name]; !ok {
			p.write(name, contents)
		}
	}
}

// write writes in place, as a script would.
func (p project) write(name, contents string) {
	p.t.Helper()
	if strings.HasSuffix(name, "/") {
		must(p.t, os.MkdirAll(p.path(name), 0o755))
		return
	}
	must(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	must(p.t, os.WriteFile(p.path(name), []byte(contents), 0o644))
}

// save writes a new file and renames it into place, as Office does.
func (p project) save(name, contents string) {
	p.t.Helper()
	p.write(name+".saving", contents)
	must(p.t, os.Rename(p.path(name+".saving"), p.path(name)))
}

func (p project) read() tree {
	p.t.Helper()
	files := tree{}
	must(p.t, fs.WalkDir(os.DirFS(p.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir():
			files[name+"/"] = ""
			return nil
		case entry.Type()&fs.ModeSymlink != 0:
			files[name] = "a link"
			return nil
		}
		contents, err := os.ReadFile(p.path(name))
		files[name] = string(contents)
		return err
	}))
	return files
}

// expect checks an outcome, and that the folder holds files and nothing else.
func (p project) expect(when string, got Outcome, state State, files tree, conflicts ...string) {
	p.t.Helper()
	if got.State != state || got.Unsettled || !slices.Equal(got.Conflicts, conflicts) || (got.Err == nil) != (state == Done) {
		p.t.Fatalf("%s: got %+v, want %s with conflicts %q", when, got, state, conflicts)
	}
	if found := p.read(); !maps.Equal(found, files) {
		p.t.Fatalf("%s: the folder holds\n%q, want\n%q", when, found, files)
	}
}

// A style is one of the ways in which disks swap and rename files.
type style string

const (
	native  style = "native"  // package disk's choice for the disk under test
	links   style = "links"   // no exchange, as on NFS
	renames style = "renames" // two renames, as inside ReplaceFileW and on FAT
)

// observed returns a system that calls before ahead of each operation, and
// fails the operation with its error. Operations that take several system calls
// are taken apart. Nothing is synced, which only a power cut could show.
func observed(style style, before func(op string) error) system {
	actual := realSystem()
	do := func(op string, then func() error) error {
		if err := before(op); err != nil {
			return err
		}
		return then()
	}
	pair := func(op string, call func(a, b string) error) func(a, b string) error {
		return func(a, b string) error { return do(op, func() error { return call(a, b) }) }
	}
	sys := system{
		look: func(path string) (string, error) {
			if err := before("look"); err != nil {
				return "", err
			}
			return actual.look(path)
		},
		create: func(path string, data []byte, _ string) error {
			if err := do("create", func() error { return os.WriteFile(path, data[:len(data)/2], 0o644) }); err != nil {
				return err
			}
			return do("write", func() error { return appendTo(path, data[len(data)/2:]) })
		},
		swap: func(path, replacement, spare string) error {
			return do("swap", func() error { return actual.swap(path, replacement, spare) })
		},
		rename:    pair("rename", actual.rename),
		renameNew: pair("renameNew", actual.renameNew),
		remove: func(path string) error {
			if _, err := os.Lstat(path); err != nil {
				return nil //nolint:nilerr // removing nothing is not a step
			}
			return do("remove", func() error { return actual.remove(path) })
		},
		makeFolder: func(path string, perm fs.FileMode) error {
			return do("makeFolder", func() error { return os.MkdirAll(path, perm) })
		},
		removeFolder: func(path string) error { return do("removeFolder", func() error { return actual.removeFolder(path) }) },
		syncFolder:   func(string) error { return before("sync") },
	}
	link := pair("link", os.Link)
	switch style {
	case links:
		sys.swap = func(path, replacement, spare string) error {
			if err := link(path, spare); err != nil {
				return err
			}
			return pair("rename over", actual.rename)(replacement, path)
		}
		sys.renameNew = func(from, to string) error {
			if err := link(from, to); err != nil {
				return err
			}
			return sys.remove(from)
		}
	case renames:
		sys.swap = func(path, replacement, spare string) error {
			if err := sys.renameNew(path, spare); err != nil {
				return err
			}
			return sys.renameNew(replacement, path)
		}
	}
	return sys
}

func appendTo(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

func undisturbed(string) error { return nil }

// changes reports whether an operation alters what another process would see.
func changes(op string) bool { return op != "look" && op != "sync" }

// killed is the panic that stands for the death of the process. The package has
// no deferred calls, so nothing happens after it.
type killed struct{}

// survives runs work and reports whether it ended without being killed.
func survives(work func()) (ended bool) {
	defer func() {
		if r := recover(); r != nil && r != (killed{}) {
			panic(r)
		}
	}()
	work()
	return true
}

// killAt returns a hook that dies just before its nth change, counting from 0.
func killAt(n int) func(op string) error {
	return func(op string) error {
		if changes(op) {
			if n--; n < 0 {
				panic(killed{})
			}
		}
		return nil
	}
}

// everywhere runs test for every kind of step on every style of disk.
func everywhere(t *testing.T, test func(p project, s scenario, style style)) {
	t.Parallel()
	for _, s := range scenarios() {
		for _, style := range []style{native, links, renames} {
			t.Run(s.name+"/"+string(style), func(t *testing.T) {
				t.Parallel()
				test(newProject(t, s), s, style)
			})
		}
	}
}
