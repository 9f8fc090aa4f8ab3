package release

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// Check returns the first reason why plan cannot be published now. It writes
// nothing. The message names the file, and the code is one of these or of
// [disk.Read]:
//
//	bad_plan        a step is malformed
//	bad_path        a path leaves the project, is a link, is used twice, or
//	                is one that Windows does not allow
//	file_changed    a file is not as the plan found it
//	file_exists     a file is in the way of a new one
//	source_changed  a precondition does not hold
//	file_open       a file is open in Office
//	read_only       a file is protected against changes
//	damaged_blob    the old or the new bytes are not in Blobs
func (p Publisher) Check(plan Plan) error {
	s, err := p.newSet(realSystem(), "", plan)
	if err != nil {
		return err
	}
	return s.check()
}

// validate refuses a plan that is wrong whatever is on the disk.
func (p Plan) validate() error {
	names := slices.Clone(p.Folders)
	for _, step := range p.Steps {
		if !step.isWellFormed() {
			return problem.New("bad_plan", "%s: the release has a malformed %q step", step.Path, step.Op).WithHint(prepareAgain)
		}
		if disk.IsScratch(step.Path) || disk.IsScratch(step.To) {
			return errBadPath(step.Path, "names like this are kept for lock files and temporary files")
		}
		names = append(names, step.Path, cmp.Or(step.To, step.Path))
	}
	for _, required := range p.Requires {
		names = append(names, required.Path)
	}
	for _, name := range names {
		if err := checkSpelling(name); err != nil {
			return err
		}
	}
	return nil
}

func (s Step) isWellFormed() bool {
	switch s.Op {
	case Create:
		return s.To == "" && s.Old == "" && blob.IsHash(s.New)
	case Replace:
		return s.To == "" && blob.IsHash(s.Old) && blob.IsHash(s.New)
	case Move:
		return s.To != "" && blob.IsHash(s.Old) && (s.New == "" || blob.IsHash(s.New))
	case Delete:
		return s.To == "" && blob.IsHash(s.Old) && s.New == ""
	}
	return false
}

// set is a plan's files as they lie on one disk.
type set struct {
	sys   system
	root  string
	plan  Plan
	files []*file
	// astray are the files whose folder can no longer be followed, and why.
	astray []stray
	// untouched is set while no file can have been changed yet.
	untouched bool
}

type stray struct {
	name string
	err  error
}

func (p Publisher) newSet(sys system, id string, plan Plan) (*set, error) {
	if err := plan.validate(); err != nil {
		return nil, err
	}
	root, err := p.realRoot()
	if err != nil {
		return nil, err
	}
	s := &set{sys: sys, root: root, plan: plan}
	add := func(name, old, new string) *file {
		f := &file{sys: sys, blobs: p.Blobs, looksOnly: p.LooksOnly, name: name, old: old, new: new}
		if f.path, _, err = locate(root, name); err != nil {
			s.astray = append(s.astray, stray{name, err})
			return f
		}
		// A hash is a valid name of a fixed length, whatever the id and the file.
		tag := blob.Hash(fmt.Appendf(nil, "%q %q", id, name))[:16]
		beside := func(role string) string {
			return filepath.Join(filepath.Dir(f.path), disk.ScratchName(tag+"-"+role))
		}
		f.draft, f.slots = beside("draft"), [2]string{beside("a"), beside("b")}
		s.files = append(s.files, f)
		return f
	}
	for _, step := range plan.Steps {
		if step.Op != Move {
			add(step.Path, step.Old, step.New)
			continue
		}
		// The file arrives before it leaves, so it is never out of sight.
		to := add(step.To, absent, cmp.Or(step.New, step.Old))
		from := add(step.Path, step.Old, absent)
		to.origin, from.origin = from.path, to.path
	}
	return s, nil
}

func (s *set) check() error {
	if len(s.astray) > 0 {
		return s.astray[0].err
	}
	if err := s.checkDistinct(); err != nil {
		return err
	}
	for _, f := range s.files {
		if err := s.checkNames(f); err != nil {
			return err
		}
		if err := f.checkReady(); err != nil {
			return problem.InFile(f.name, err)
		}
		if err := f.checkClosed(); err != nil {
			return err
		}
	}
	return s.checkSources()
}

// checkDistinct refuses two steps on what any system would take for one path,
// and a step on a path that another step needs as a folder.
func (s *set) checkDistinct() error {
	taken := make(map[string]*file)
	for _, f := range s.files {
		if other, ok := taken[fold(f.path)]; ok {
			return errBadPath(f.name, "the release also changes this file as "+other.name)
		}
		taken[fold(f.path)] = f
	}
	for _, f := range s.files {
		for folder := filepath.Dir(f.path); len(folder) > len(s.root); folder = filepath.Dir(folder) {
			if other, ok := taken[fold(folder)]; ok {
				return errBadPath(f.name, "the release uses "+other.name+" both as a file and as a folder")
			}
		}
	}
	return nil
}

// checkNames checks the names that the plan creates, and those that restoring
// it would: a file is not deleted if it could not be brought back.
func (s *set) checkNames(f *file) error {
	if f.old != absent && f.new != absent {
		return nil
	}
	_, missing, err := locate(s.root, f.name)
	if err != nil {
		return err
	}
	for _, name := range append(missing, f.name) {
		if err := checkPortable(f.name, path.Base(name)); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) checkReady() error {
	found, err := f.sys.look(f.path)
	switch {
	case err != nil:
		return err
	case found == notFile && f.old != absent:
		return problem.New("bad_path", "this is a link or a folder, and only ordinary files are changed").
			WithHint("put the file itself in the project's folder, in place of the link")
	case found != f.old:
		return errChanged(f.old, found)
	}
	if f.old != absent {
		if err := disk.CheckWritable(f.path); err != nil && !f.looksOnly {
			return err
		}
		if err := f.blobs.Check(f.old); err != nil {
			return err
		}
	}
	if f.new != absent {
		return f.blobs.Check(f.new)
	}
	return nil
}

// checkSources checks the plan's preconditions. Sources are only read, so they
// may be links to anywhere.
func (s *set) checkSources() error {
	staged := make(map[string]string)
	for _, f := range s.files {
		staged[f.path] = f.new
	}
	for _, required := range s.plan.Requires {
		located, _, err := locate(s.root, required.Path)
		if err != nil {
			located = filepath.Join(s.root, filepath.FromSlash(required.Path))
		}
		found, ok := staged[located]
		if resolved, err := filepath.EvalSymlinks(located); err == nil && !ok {
			located = resolved
			found, ok = staged[located]
		}
		if !ok {
			if found, err = s.sys.look(located); err != nil {
				return problem.InFile(required.Path, err)
			}
		}
		if found != required.Hash {
			what := "has changed"
			if found == absent {
				what = "has been moved or deleted"
			}
			return problem.New("source_changed", "%s: the source %s since the release was prepared", required.Path, what).
				WithHint(prepareAgain)
		}
	}
	return nil
}
