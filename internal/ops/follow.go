package ops

import (
	"os"
	"slices"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/edition"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/ties"
)

// This file follows the files that are not parsed, by their hashes and names.

// followIssued keeps "issued" with the bytes that went out. When those are
// filed away and next period's pack takes their name, it is the new one that is live.
func (w *workspace) followIssued(book *ties.Book, listed []project.File) {
	hashes := map[string]string{}
	hashOf := func(name string) string {
		if _, done := hashes[name]; !done {
			hashes[name], _ = blob.HashFile(w.Path(name)) // a file that cannot be read is no match
		}
		return hashes[name]
	}
	for _, d := range book.Documents {
		if d.Standing != ties.Issued {
			continue
		}
		if d.IssuedAs == "" {
			d.IssuedAs = hashOf(d.File)
		}
		if hashOf(d.File) == d.IssuedAs {
			continue
		}
		at := slices.IndexFunc(listed, func(f project.File) bool {
			return f.Role == project.Document && book.Document(f.Name) == nil && !book.IsNextEdition(d, f.Name) && hashOf(f.Name) == d.IssuedAs
		})
		if at >= 0 {
			d.File = listed[at].Name
		} else {
			d.EditedSinceIssue = hashOf(d.File) != ""
		}
	}
}

// tookOver reports whether a replaced source is now its replacement, renamed over it.
func (w *workspace) tookOver(book *ties.Book, name, hash string) bool {
	replacement := book.Sources[name].ReplacedBy
	_, err := os.Lstat(w.Path(replacement))
	return err != nil && book.Sources[replacement].Hash == hash
}

// checkNoNewVersion refuses a release if a file that tieout has not seen yet
// looks like a later version of one of its sources.
func (w *workspace) checkNoNewVersion(sources []release.Precondition) error {
	if len(sources) == 0 {
		return nil
	}
	book := &ties.Book{}
	row, err := w.store.LinksNamed(w.ID, bookRow)
	if err == nil {
		err = decodeRow(bookRow, row, book)
	}
	if err != nil {
		return err
	}
	_, listed, err := w.list()
	for _, file := range listed {
		if _, seen := book.Sources[file.Name]; seen || file.Role != project.Source {
			continue
		}
		for _, source := range sources {
			if was, now := edition.Read(source.Path), edition.Read(file.Name); was.Stem == now.Stem && now.Marked && edition.Compare(now, was) >= 0 {
				return problem.New("source_changed", "%s has appeared since the release was prepared, and looks like a newer version of %s", file.Name, source.Path)
			}
		}
	}
	return err
}
