package ops

import (
	"errors"
	"io/fs"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// brand returns the project's look.
func (w *workspace) brand() (brand.Brand, error) {
	var files [2][]byte
	for i, name := range []string{brand.JSONFile, brand.DesignFile} {
		data, err := disk.Read(w.Path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return brand.Default(), problem.InFile(name, err)
		}
		files[i] = data
	}
	return brand.Read(files[0], files[1])
}
