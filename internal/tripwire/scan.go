package tripwire

import (
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
)

// Policy says which files of a project are watched, and what they are.
type Policy struct {
	// Classify tells a file's class from its name. It is called from several goroutines.
	Classify   func(file string) guard.Class
	Protection guard.Protection
	// Linked are the documents that have links and the sources that have been read, in order. They are watched wherever they are.
	Linked []string
	// Apart are folders, from the root, that belong to something else: other projects, and tieout's state.
	Apart []string
	// Far is true if the agent is not known to work in this project. If it is large, its ordinary files are then left for a later look.
	Far bool
	// Confined is true where nothing above the project can be read, as in a sandbox's broker.
	Confined bool
}

func (p Policy) links(file string) bool {
	_, found := slices.BinarySearch(p.Linked, file)
	return found
}

// largeProject is how many files make a project too large to be looked at in full from afar.
const largeProject = 5000

// suspect is a file whose Stamp is not its entry's, or cannot be trusted.
type suspect struct {
	file string
	// old is nil for a new file, and now for one that has gone.
	old *Entry
	now *Stamp
	// hidden is true if the file is no longer in a place that is watched.
	hidden bool
	// ignored is true of a new file that git skips.
	ignored bool
}

// folder is one that is to be scanned.
type folder struct {
	name    string
	ignores *ignores
	// ignored is true if git skips it, so that only its protected files count.
	ignored bool
}

// ignores reads a folder's .gitignore only if it is asked, which it is not about files that are already watched.
type ignores struct{ get func() *guard.Ignores }

func (b *Baseline) ignoresWith(outer *ignores, folder, file string) *ignores {
	return &ignores{sync.OnceValue(func() *guard.Ignores {
		data, _ := disk.Read(b.path(file)) // git too goes on without one that it cannot read
		return outer.get().With(folder, string(data))
	})}
}

type scanned struct {
	suspects []suspect
	folders  []folder
	files    int
}

// scan compares the Stamp of every watched file with its entry. It goes one
// depth at a time, so that the same folders are cut off whenever there are too many files.
func (b *Baseline) scan() []suspect {
	known := 0
	for _, entries := range b.folders {
		known += len(entries)
	}
	lightly := b.policy.Far && known > largeProject
	b.readAbove()
	top := &ignores{sync.OnceValue(func() *guard.Ignores { return ignoresOf(b.Above) })}
	var suspects []suspect
	visited, files, level := map[string]bool{}, 0, []folder{{name: ".", ignores: top}}
	for len(level) > 0 && files <= MaxFiles {
		results := make([]scanned, len(level))
		inParallel(len(level), func() func(int) {
			buffer := make([]byte, 16<<10)
			return func(i int) { results[i] = b.scanFolder(level[i], lightly, buffer) }
		})
		var next []folder
		for i, r := range results {
			visited[level[i].name] = true
			suspects, next, files = append(suspects, r.suspects...), append(next, r.folders...), files+r.files
		}
		level = next
	}
	if cut := len(level) > 0; cut != b.Cut {
		b.Cut, b.dirty = cut, true
	}
	suspects = append(suspects, b.outOfSight(visited)...)
	slices.SortFunc(suspects, func(x, y suspect) int { return strings.Compare(x.file, y.file) })
	return suspects
}

// inParallel runs jobs 0 to n-1 on all processors. Each worker gets its own function from start.
func inParallel(n int, start func() func(job int)) {
	var next atomic.Int64
	work := func() {
		do := start()
		for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
			do(job)
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

func (b *Baseline) scanFolder(f folder, lightly bool, buffer []byte) (r scanned) {
	entries := b.folders[f.name]
	l, err := list(b.path(f.name), buffer)
	if err != nil {
		for i := range entries {
			r.suspects = b.askAfter(r.suspects, join(f.name, entries[i].name), &entries[i], false)
		}
		return r
	}
	defer l.close()
	if _, has := slices.BinarySearch(l.names, ".gitignore"); has {
		f.ignores = b.ignoresWith(f.ignores, f.name, join(f.name, ".gitignore"))
	}
	gone := func(old *Entry) { r.suspects = append(r.suspects, suspect{file: join(f.name, old.name), old: old}) }
	for i, name := range l.names {
		for len(entries) > 0 && entries[0].name < name {
			gone(&entries[0])
			entries = entries[1:]
		}
		var old *Entry
		if len(entries) > 0 && entries[0].name == name {
			old, entries = &entries[0], entries[1:]
			if r.files++; lightly && old.Class() == guard.Ordinary {
				continue
			}
		}
		now, err := l.stamp(i)
		isFile := err == nil && now.Mode&(fs.ModeDir|fs.ModeDevice) == 0
		switch {
		case old != nil && isFile && old.isCurrent(now):
		case old != nil && isFile:
			file := join(f.name, name)
			r.suspects = append(r.suspects, suspect{file: file, old: old, now: new(now), hidden: !b.watches(f, file)})
		case old != nil && (err == nil || errors.Is(err, fs.ErrNotExist)):
			gone(old)
		case isFile && b.watches(f, join(f.name, name)):
			r.files++
			r.suspects = append(r.suspects, suspect{file: join(f.name, name), now: new(now), ignored: f.skips(join(f.name, name))})
		}
		if err == nil && now.Mode.IsDir() {
			if inner, enters := b.enter(f, join(f.name, name)); enters {
				r.folders = append(r.folders, inner)
			}
		}
	}
	for i := range entries {
		gone(&entries[i])
	}
	return r
}

func (e *Entry) isCurrent(now Stamp) bool { return e.Stamp == now && !e.unsure && e.gap != noTime }

// watches reports whether a file of a folder is watched. What git skips is, only if it matters to the owner.
func (b *Baseline) watches(f folder, file string) bool {
	switch {
	case disk.IsScratch(file) || path.Base(file) == ".git":
		return false
	case f.name == ".tieout": // the rest there is written by the owner's decisions
		return file == guard.Marker
	case !f.skips(file):
		return true
	}
	return b.policy.Classify(file).Guarded() || b.policy.links(file)
}

func (f folder) skips(file string) bool { return f.ignored || f.ignores.get().Skips(file, false) }

func (b *Baseline) enter(outer folder, name string) (inner folder, enters bool) {
	inner = folder{name, outer.ignores, outer.ignored || path.Base(name) == ".git" || outer.ignores.get().Skips(name, true)}
	switch {
	case slices.Contains(b.policy.Apart, name):
		return inner, false
	case !inner.ignored:
		return inner, true
	}
	holdsLinked := slices.ContainsFunc(b.policy.Linked, func(file string) bool { return strings.HasPrefix(file, name+"/") })
	return inner, holdsLinked || b.policy.Protection.Reaches(name)
}

// outOfSight asks after the files of folders that the scan did not come to.
// They have gone, or else have been hidden, as by a new line in .gitignore.
func (b *Baseline) outOfSight(visited map[string]bool) (suspects []suspect) {
	for name := range b.folders {
		if visited[name] {
			continue
		}
		if slices.ContainsFunc(b.policy.Apart, func(other string) bool { return strings.HasPrefix(name+"/", other+"/") }) {
			delete(b.folders, name)
			b.dirty = true
		}
		entries, moved := b.folders[name], b.leadsElsewhereInside(name)
		for i := range entries {
			if file := join(name, entries[i].name); moved {
				suspects = append(suspects, suspect{file: file, old: &entries[i]})
			} else {
				suspects = b.askAfter(suspects, file, &entries[i], true)
			}
		}
	}
	return suspects
}

// leadsElsewhereInside reports whether a folder has given way to a link to another in the project. Its files have then
// moved. Taken to be in both places, a protected one would be removed from the new place, which is its only one.
func (b *Baseline) leadsElsewhereInside(folder string) bool {
	for name := folder; name != "."; name = path.Dir(name) {
		if now, err := stampOf(b.path(name)); err == nil && now.Mode&fs.ModeSymlink != 0 {
			return disk.LinkOut(b.root, folder) == ""
		}
	}
	return false
}

func (b *Baseline) askAfter(suspects []suspect, file string, old *Entry, hidden bool) []suspect {
	now, err := stampOf(b.path(file))
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && now.Mode&(fs.ModeDir|fs.ModeDevice) != 0:
		return append(suspects, suspect{file: file, old: old})
	case err != nil, old.isCurrent(now) && (!hidden || old.Class() != guard.Ordinary):
		return suspects
	}
	return append(suspects, suspect{file: file, old: old, now: &now, hidden: hidden})
}

// Files gives the class of each watched file as it is on the disk now. It reads no file and changes no entry.
func (b *Baseline) Files() map[string]guard.Class {
	files := map[string]guard.Class{}
	suspects := b.scan()
	for file, e := range b.Under(".") {
		classed := b.reclassed(file, *e)
		files[file] = classed.Class()
	}
	for _, s := range suspects {
		if s.now == nil {
			delete(files, s.file)
		} else if s.old == nil {
			files[s.file] = b.policy.Classify(s.file)
		}
	}
	return files
}
