package tripwire

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/release"
)

// Step is the change from one version of a file to another. The hash of a version that is absent is "".
func Step(file, from, to string) release.Step {
	op := release.Replace
	if from == "" {
		op = release.Create
	} else if to == "" {
		op = release.Delete
	}
	return release.Step{Op: op, Path: file, Old: from, New: to}
}

// PutBack undoes a difference. Both versions are first stored in the
// publisher's blobs. It is published as any release is, so it fails with
// file_open for a file that is open in Office, and overwrites no later save.
func (b *Baseline) PutBack(d Difference, p release.Publisher) error {
	for _, e := range []*Entry{d.Before, d.After} {
		if e == nil {
			continue
		}
		data, err := b.Contents(e)
		if err == nil {
			_, err = p.Blobs.Put(data)
		}
		if err != nil {
			return err
		}
	}
	if disk.LinkOut(b.root, path.Dir(d.File)) != "" {
		return problem.New("bad_path", "its folder has been replaced by a link that leads out of the project")
	}
	place, from, to := b.path(d.File), d.After.Hash(), d.Before.Hash()
	if err := clearWay(place, d.After); err != nil {
		return err
	}
	if d.After.IsLink() {
		from = ""
	}
	if d.Before.IsLink() {
		to = ""
	}
	if from != to {
		u := undoing{ID: "put-back-" + rand.Text(), Step: Step(d.File, from, to)}
		if to != "" {
			u.Mode = d.Before.Mode.Perm()
		}
		if err := u.publish(b.dir, p); err != nil {
			return err
		}
	}
	if !d.Before.IsLink() {
		return nil
	}
	target, err := b.Contents(d.Before)
	if err == nil {
		err = disk.MakeFolder(filepath.Dir(place), 0o777)
	}
	if err != nil {
		return err
	}
	return os.Symlink(string(target), place)
}

// clearWay makes what is at path an ordinary file that can be replaced, or nothing.
func clearWay(path string, found *Entry) error {
	now, err := stampOf(path)
	switch {
	case err != nil:
		return nil // publishing will say if it is anything but absent
	case now.Mode&fs.ModeSymlink != 0 && found.IsLink():
		return disk.Remove(path)
	case now.Mode.IsRegular() && now.Mode&0o200 == 0:
		return os.Chmod(path, now.Mode|0o200)
	case now.Mode.IsRegular():
		return nil
	}
	return disk.Rename(path, path+" (moved aside "+rand.Text()[:6]+")")
}
