package ops

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/visual"
)

// An SVG or HTML export holds no links, so it is kept in step by being drawn again. That is
// done only to a file with the very bytes that its page exports to, which has nobody's work in it.

// pictureFormats are the exports that are not documents.
func pictureFormats() []visual.Format { return []visual.Format{visual.SVG, visual.HTML} }

// exportOf exports a page's bytes in the project's brand.
func (w *workspace) exportOf(name string, data []byte, format visual.Format) ([]byte, error) {
	page, errPage := scene.Parse(data)
	b, errBrand := w.brand()
	if err := errors.Join(errPage, errBrand); err != nil {
		return nil, err
	}
	return visual.Draw(page, b).Export(format, name)
}

// picturesOf sorts the files that are named like a page's pictures: those that show the page
// as it is in data and can be replaced, and the names of the others.
func (w *workspace) picturesOf(page string, data []byte) (following []visual.Format, others []string) {
	for _, format := range pictureFormats() {
		name := format.Name(page)
		present, err := w.readFile(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err == nil && w.exportsTo(page, data, format, blob.Hash(present)) && w.mayReplace(name, present):
			following = append(following, format)
		default:
			others = append(others, name)
		}
	}
	return following, others
}

func (w *workspace) exportsTo(page string, data []byte, format visual.Format, hash string) bool {
	exported, err := w.exportOf(page, data, format)
	return err == nil && blob.Hash(exported) == hash
}

// mayReplace keeps a picture that is read-only, or a symbolic link, from holding up its page.
func (w *workspace) mayReplace(name string, present []byte) bool {
	hash, err := w.publisher().Blobs.Put(present)
	return err == nil && w.publisher().Check(release.Plan{Steps: []release.Step{{Op: release.Replace, Path: name, Old: hash, New: hash}}}) == nil
}

// redrawPictures adds to a refresh the pictures of each page that it changes. It returns findings on those that it leaves.
func (r *reading) redrawPictures(body *releaseBody) (findings []refresh.Finding, err error) {
	for _, step := range slices.Clone(body.Plan.Steps) {
		if !scene.IsPage(step.Path) {
			continue
		}
		before, errBefore := r.publisher().Blobs.Get(step.Old)
		after, errAfter := r.publisher().Blobs.Get(step.New)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return nil, err
		}
		following, others := r.picturesOf(step.Path, before)
		for _, name := range others {
			findings = append(findings, refresh.NotRedrawn(name, step.Path))
		}
		for _, format := range following {
			old, errOld := r.exportOf(step.Path, before, format)
			redrawn, errNew := r.exportOf(step.Path, after, format)
			if err := errors.Join(errOld, errNew); err != nil {
				return nil, err
			}
			if err := r.addWritten(body, format.Name(step.Path), old, redrawn, nil); err != nil {
				return nil, err
			}
		}
	}
	return findings, nil
}

// isRedrawn reports whether a step takes a picture from the old bytes of a page in the same release to its new ones.
func (w *workspace) isRedrawn(body releaseBody, step release.Step) bool {
	for _, page := range body.Plan.Steps {
		for _, format := range pictureFormats() {
			if step.Op != release.Replace || !scene.IsPage(page.Path) || format.Name(page.Path) != step.Path {
				continue
			}
			before, errBefore := w.publisher().Blobs.Get(page.Old)
			after, errAfter := w.publisher().Blobs.Get(page.New)
			return errors.Join(errBefore, errAfter) == nil && w.exportsTo(page.Path, before, format, step.Old) && w.exportsTo(page.Path, after, format, step.New)
		}
	}
	return false
}
