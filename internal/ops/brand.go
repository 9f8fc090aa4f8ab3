package ops

import (
	"errors"
	"io/fs"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// brand returns the project's look.
func (w *workspace) brand() (brand.Brand, error) {
	look, _, err := w.brandWithNotes()
	return look, err
}

// brandWithNotes also returns a finding for each key of brand.json that seems mistyped.
func (w *workspace) brandWithNotes() (look brand.Brand, notes []refresh.Finding, err error) {
	var files [2][]byte
	for i, name := range []string{brand.JSONFile, brand.DesignFile} {
		data, err := disk.Read(w.Path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return brand.Default(), nil, problem.InFile(name, err)
		}
		files[i] = data
	}
	for _, note := range brand.Mistyped(files[0]) {
		const kind = "brand_key"
		notes = append(notes, refresh.Finding{ID: ties.ShortID("n", kind, note), Kind: kind, Severity: refresh.Check, Message: brand.JSONFile + ": " + note})
	}
	look, err = brand.Read(files[0], files[1])
	return look, notes, err
}
