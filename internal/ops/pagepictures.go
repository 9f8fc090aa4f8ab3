package ops

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/problem"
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

func (w *workspace) exportsTo(page string, data []byte, format visual.Format, hash string) bool {
	exported, err := w.exportOf(page, data, format)
	return err == nil && blob.Hash(exported) == hash
}

// readPicture returns the file that is named like a page's picture, or nil if there is none.
// The error says why it may not show the page as that is in data.
func (w *workspace) readPicture(page string, data []byte, format visual.Format) ([]byte, error) {
	present, err := w.readFile(format.Name(page))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !w.exportsTo(page, data, format, blob.Hash(present)):
		err = errors.New("it was edited, or the page or the brand has changed since it was made")
	}
	return present, err
}

// picturesToRedraw returns which of some formats have a picture that follows its page, and findings on those that do not.
func (w *workspace) picturesToRedraw(page string, data []byte, formats []visual.Format) (following []visual.Format, left []refresh.Finding) {
	for _, format := range formats {
		name := format.Name(page)
		present, err := w.readPicture(page, data, format)
		if err == nil && present != nil {
			err = w.checkReplaceable(name, present)
		}
		if err != nil {
			left = append(left, refresh.NotRedrawn(name, err))
		} else if present != nil {
			following = append(following, format)
		}
	}
	return following, left
}

// checkReplaceable keeps a picture that is read-only, or a symbolic link, from holding up its page.
func (w *workspace) checkReplaceable(name string, present []byte) error {
	hash, err := w.publisher().Blobs.Put(present)
	if err != nil {
		return err
	}
	return w.publisher().Check(release.Plan{Steps: []release.Step{{Op: release.Replace, Path: name, Old: hash, New: hash}}})
}

// redrawPictures adds to a release the pictures of each page that it changes. It returns findings on those that it leaves.
func (r *reading) redrawPictures(body *releaseBody) (findings []refresh.Finding, err error) {
	for _, step := range slices.Clone(body.Plan.Steps) {
		if !scene.IsPage(step.Path) || step.Op != release.Replace {
			continue
		}
		before, errBefore := r.publisher().Blobs.Get(step.Old)
		after, errAfter := r.publisher().Blobs.Get(step.New)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return nil, err
		}
		following, left := r.picturesToRedraw(step.Path, before, pictureFormats())
		findings = append(findings, left...)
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

// checkRedrawn reports whether a step replaces the picture of a page that another of the steps changes.
// If so, it must take the picture from the page's old bytes to its new ones.
func (w *workspace) checkRedrawn(steps []release.Step, step release.Step) (isPicture bool, err error) {
	for _, page := range steps {
		for _, format := range pictureFormats() {
			if step.Op != release.Replace || !scene.IsPage(page.Path) || format.Name(page.Path) != step.Path {
				continue
			}
			before, errBefore := w.publisher().Blobs.Get(page.Old)
			after, errAfter := w.publisher().Blobs.Get(page.New)
			if err = errors.Join(errBefore, errAfter); err == nil && (!w.exportsTo(page.Path, before, format, step.Old) || !w.exportsTo(page.Path, after, format, step.New)) {
				err = errors.New("it is not an export of " + page.Path + " in the present brand")
			}
			if err != nil {
				return true, problem.InFile(step.Path, err)
			}
			return true, nil
		}
	}
	return false, nil
}

// strayPictures lists the pictures that a check of their pages says nothing of.
func (r *reading) strayPictures(scope refresh.Scope) (gaps []refresh.Gap) {
	for _, d := range r.Current {
		if !scene.IsPage(d.File) || scope.Files != nil && !slices.Contains(scope.Files, d.File) {
			continue
		}
		data, err := r.readFile(d.File)
		if err != nil {
			continue // it was read a moment ago
		}
		for _, format := range pictureFormats() {
			if _, why := r.readPicture(d.File, data, format); why != nil {
				place := anchor.Place{File: format.Name(d.File), Where: "the whole file"}
				gaps = append(gaps, refresh.Gap{Place: place, Kind: "file", Reason: "it may show old figures: " + why.Error()})
			}
		}
	}
	return gaps
}
