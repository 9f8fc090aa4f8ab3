package release

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// file is one path that a plan takes from old contents to new, either of which
// may be absent. A move is two files. Going back is the same work as going
// forward, with old and new exchanged.
//
// Beside it are three temporary names. The draft is written to, and is never
// worth keeping. The two slots hold only whole files: a finished draft on its
// way in, or whatever was displaced. So a slot that is neither old nor new can
// only hold somebody's edit.
type file struct {
	sys   system
	blobs *blob.Store
	// looksOnly is the Publisher's.
	looksOnly bool

	name     string // as in the plan
	path     string
	old, new string
	origin   string // for either end of a move, the path of the other
	draft    string
	slots    [2]string

	kept []string // see Outcome.Kept
}

// view is the contents of a file and of its slots at one time.
type view struct {
	target string
	slots  [2]string
}

func (f *file) view() (v view, err error) {
	for i, slot := range f.slots {
		if v.slots[i], err = f.sys.look(slot); err != nil {
			return view{}, err
		}
	}
	// The target comes last, to be as fresh as can be for what follows.
	v.target, err = f.sys.look(f.path)
	return v, err
}

// isEdit reports whether contents are somebody's work, and not in the blobs.
func (f *file) isEdit(contents string) bool {
	return contents != absent && contents != f.old && contents != f.new
}

const prepareAgain = "prepare the release again, from the files as they are now"

func errEdited() error {
	return problem.New("file_changed", "the file has changed").WithHint(prepareAgain)
}

// errChanged is for a file whose contents are not what the plan expects.
func errChanged(expected, found string) error {
	switch {
	case expected == absent:
		return disk.Explain(fs.ErrExist)
	case found == absent:
		return problem.New("file_changed", "the file has been moved or deleted").WithHint("put it back, or " + prepareAgain)
	}
	return errEdited()
}

// checkClosed refuses a file that is open in Office. Windows can ask the file
// itself, and so is not misled by a stale lock file or by another file's.
func (f *file) checkClosed() error {
	if !disk.DetectsOpenFiles {
		return checkNoLockFile(f.name, f.path)
	}
	if err := disk.CheckWritable(f.path); problem.Code(err) == "file_open" {
		return problem.InFile(f.name, err)
	}
	return nil
}

// stage makes sure that a slot holds the given contents, checked and synced.
func (f *file) stage(contents string) error {
	if contents == absent {
		return nil
	}
	v, err := f.view()
	if err != nil || slices.Contains(v.slots[:], contents) {
		return err
	}
	data, err := f.blobs.Get(contents)
	if err != nil {
		return err
	}
	if err := f.sys.makeFolder(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	if err := f.sys.remove(f.draft); err != nil {
		return err
	}
	if err := f.sys.create(f.draft, data, f.model()); err != nil {
		return err
	}
	if written, err := f.sys.look(f.draft); err != nil {
		return err
	} else if written != contents {
		return problem.New("disk_error", "the disk gave back other bytes than were written").
			WithHint("check the disk for errors, and try again")
	}
	slot := max(slices.Index(v.slots[:], absent), 0)
	if err := f.vacate(v, slot); err != nil {
		return err
	}
	return f.sys.rename(f.draft, f.slots[slot])
}

// model returns the file whose permissions new contents should have, if any.
func (f *file) model() string {
	for _, candidate := range []string{f.path, f.origin} {
		if info, err := os.Lstat(candidate); err == nil && disk.IsFile(info) {
			return candidate
		}
	}
	return ""
}

// vacate empties a slot, unless it holds the only copy of an edit.
func (f *file) vacate(v view, slot int) error {
	switch contents := v.slots[slot]; {
	case contents == absent:
		return nil
	case f.isEdit(contents) && (contents != v.target || contents == notFile):
		return errEdited()
	}
	return f.sys.remove(f.slots[slot])
}

// turn takes the file from one of its contents to the other, which has been
// staged, and leaves what it displaces in a slot. If that proves to be an edit,
// made after the last look, turn fails and the caller must call rescue.
func (f *file) turn(from, to string) error {
	v, err := f.view()
	if err != nil {
		return err
	}
	if v.target != from {
		return errChanged(from, v.target)
	}
	staged := slices.Index(v.slots[:], to)
	if staged < 0 && to != absent {
		return problem.New("disk_error", "another program removed or changed its temporary copy").WithHint("try again")
	}
	spare := 1 - max(staged, 0)
	if err := f.vacate(v, spare); err != nil {
		return err
	}
	switch {
	case from == absent:
		return f.sys.renameNew(f.slots[staged], f.path)
	case to == absent:
		err = f.sys.rename(f.path, f.slots[spare])
	default:
		err = f.sys.swap(f.path, f.slots[staged], f.slots[spare])
	}
	if err != nil {
		return err
	}
	return f.confirm(to)
}

// confirm checks that the file has the given contents and that no edit was
// displaced on the way there.
func (f *file) confirm(contents string) error {
	v, err := f.view()
	switch {
	case err != nil:
		return err
	case v.target != contents:
		return errChanged(contents, v.target)
	case slices.ContainsFunc(v.slots[:], f.isEdit):
		return errEdited()
	}
	return nil
}

// rescue gives the file back any edit that sits in a slot, and closes the gap
// of a swap that was stopped between its two renames.
func (f *file) rescue() error {
	// A swap can displace a further edit, but the next round then sets that
	// aside without displacing anything.
	for range 2 * len(f.slots) {
		v, err := f.view()
		if err != nil {
			return err
		}
		slot := slices.IndexFunc(v.slots[:], f.isEdit)
		if slot < 0 && v.target == absent && f.old != absent && f.new != absent && !slices.Contains(v.slots[:], absent) {
			slot = slices.Index(v.slots[:], f.old)
		}
		if slot < 0 {
			return nil
		}
		// If a file has appeared under the name meanwhile, look again.
		if err := f.bringBack(v, slot); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return problem.New("file_open", "another program keeps changing the file").WithHint("close that program and try again")
}

func (f *file) bringBack(v view, slot int) error {
	switch {
	case v.target == absent:
		return f.sys.renameNew(f.slots[slot], f.path)
	case v.target == v.slots[slot] && v.target != notFile:
		return f.vacate(v, slot)
	case f.isEdit(v.target) || f.isEdit(v.slots[1-slot]):
		return f.setAside(f.slots[slot])
	}
	if err := f.vacate(v, 1-slot); err != nil {
		return err
	}
	return f.sys.swap(f.path, f.slots[slot], f.slots[1-slot])
}

// setAside moves an edit out of its slot to a name that its author will see.
func (f *file) setAside(slot string) error {
	extension := path.Ext(f.name)
	stem := []rune(strings.TrimSuffix(path.Base(f.name), extension))
	stem = stem[:min(len(stem), 50)] // leaves room within any disk's longest name
	for n := 1; ; n++ {
		base := fmt.Sprintf("%s (recovered edit %d)%s", string(stem), n, extension)
		err := f.sys.renameNew(slot, filepath.Join(filepath.Dir(f.path), base))
		if err == nil {
			f.kept = append(f.kept, path.Join(path.Dir(f.name), base))
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

// tidy removes the temporary files. It fails only if one holds, or may hold,
// an edit. One that cannot be removed is litter, and no reason to undo a
// release.
func (f *file) tidy() error {
	_ = f.sys.remove(f.draft)
	for _, slot := range f.slots {
		contents, err := f.sys.look(slot)
		switch {
		case err != nil:
			return err
		case f.isEdit(contents):
			return errEdited()
		case contents != absent:
			_ = f.sys.remove(slot)
		}
	}
	return nil
}
