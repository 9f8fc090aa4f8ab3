package fact

import (
	"strings"

	"github.com/tieout/tieout/internal/sheet"
)

// Set is the sources of a project. It is safe for concurrent use.
type Set struct {
	Sources []*Source

	byFile map[string]*Source
}

// NewSet gathers sources.
func NewSet(sources ...*Source) *Set {
	s := &Set{Sources: sources, byFile: make(map[string]*Source, len(sources))}
	for _, source := range sources {
		s.byFile[source.File] = source
	}
	return s
}

// At returns the fact at an address. As in Excel, the case of a sheet's name
// does not matter.
func (s *Set) At(ref Ref) (Fact, bool) {
	source := s.byFile[ref.File]
	sheetRow, sheetCol, ok := sheet.ParseAddress(ref.Cell)
	if source == nil || !ok {
		return Fact{}, false
	}
	for _, t := range source.Tables {
		if !strings.EqualFold(t.Sheet.Name, ref.Sheet) {
			continue
		}
		if row, col, ok := t.Locate(sheetRow, sheetCol); ok {
			if f, ok := t.Fact(row, col); ok {
				return f, true
			}
		}
	}
	return Fact{}, false
}
