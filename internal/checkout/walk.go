package checkout

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tieout/tieout/internal/board/fileset"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// MaxFiles is the most files that a walk may find.
const MaxFiles = 200_000

// stamp is what the system says of a file without opening it. Any write changes it.
type stamp struct {
	size, modified int64
	// changed is when the file's record was last written, which no program can set back. Windows gives modified again.
	changed, inode int64
}

// Entry is a file as a walk found it.
type Entry struct {
	Name string
	stamp
}

// Modified returns the file's time of modification.
func (e Entry) Modified() time.Time { return time.Unix(0, e.modified) }

// Listing is files in the order of [fileset.Compare].
type Listing []Entry

// AppendTo adds each name and stamp to data.
func (l Listing) AppendTo(data []byte) []byte {
	for _, e := range l {
		data = e.appendTo(append(data, e.Name...))
	}
	return data
}

// Touched returns the names that were written, made or removed between two listings, even if they read as before.
func Touched(before, after Listing) (names []string) {
	stamps := make(map[string]stamp, len(before))
	for _, e := range before {
		stamps[e.Name] = e.stamp
	}
	for _, e := range after {
		if was, existed := stamps[e.Name]; !existed || was != e.stamp {
			names = append(names, e.Name)
		}
		delete(stamps, e.Name)
	}
	for name := range stamps {
		names = append(names, name)
	}
	slices.SortFunc(names, fileset.Compare)
	return names
}

// List finds the files that match a pattern and no exclusion. An exclusion also
// leaves out a folder that it names. Symbolic links are left out, and so are
// git's and tieout's own folders.
func (f Folder) List(patterns, exclusions []string) (Listing, error) {
	return f.list(patterns, exclusions, false)
}

func (f Folder) list(patterns, exclusions []string, lenient bool) (Listing, error) {
	w := &walk{root: f, lenient: lenient, helpers: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	top := &branch{}
	w.visit(top, "", fileset.Compile(patterns), fileset.Compile(exclusions))
	w.running.Wait()
	if err := w.failure.Load(); err != nil {
		return nil, *err
	}
	return top.appendTo(make(Listing, 0, w.found.Load())), nil
}

type walk struct {
	root Folder
	// lenient passes over a folder that cannot be opened.
	lenient bool
	helpers chan struct{}
	running sync.WaitGroup
	found   atomic.Int64
	failure atomic.Pointer[error]
}

// branch is what one folder holds. Each subfolder goes before the file at its index.
type branch struct {
	files   Listing
	folders []*branch
	before  int
}

func (b *branch) appendTo(all Listing) Listing {
	done := 0
	for _, folder := range b.folders {
		all, done = folder.appendTo(append(all, b.files[done:folder.before]...)), folder.before
	}
	return append(all, b.files[done:]...)
}

// visit lists the folder whose files' names start with prefix. The globs are from that folder.
func (w *walk) visit(into *branch, prefix string, wanted, excluded fileset.Globs) {
	if len(wanted) == 0 || w.failure.Load() != nil {
		return
	}
	folder, err := os.Open(w.root.path(prefix))
	if err != nil {
		w.fail(prefix, err)
		return
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	w.fail(prefix, err)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	into.files = make(Listing, 0, len(entries))
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == ".git" || name == ".tieout" || excluded.Match(name):
		case entry.IsDir():
			child := &branch{before: len(into.files)}
			into.folders = append(into.folders, child)
			w.start(func() { w.visit(child, prefix+name+"/", wanted.Inside(name), excluded.Inside(name)) })
		case wanted.Match(name):
			s, isFile, err := stampOf(folder, entry)
			if w.fail(prefix+name, err); isFile {
				into.files = append(into.files, Entry{prefix + name, s})
			}
		}
	}
	if w.found.Add(int64(len(into.files))) > MaxFiles {
		err = problem.New("too_many_files", "the patterns match more than %d files", MaxFiles).WithHint("narrow tracked, or add exclude, in syw.toml")
		w.failure.CompareAndSwap(nil, &err)
	}
}

// start does some work beside the caller's if a helper is free, and else at once.
func (w *walk) start(work func()) {
	select {
	case w.helpers <- struct{}{}:
		w.running.Go(func() {
			work()
			<-w.helpers
		})
	default:
		work()
	}
}

// fail notes an error, unless it only says that something went away during the walk.
func (w *walk) fail(name string, err error) {
	if err != nil && !w.lenient && !errors.Is(err, fs.ErrNotExist) {
		var explained error = problem.InFile(name, disk.Explain(err))
		w.failure.CompareAndSwap(nil, &explained)
	}
}
