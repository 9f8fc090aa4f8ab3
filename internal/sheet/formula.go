package sheet

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/sheet/a1"
)

// Formulas is the text of a sheet's formulas, packed because there may be
// millions. The zero value is empty.
type Formulas struct {
	text    []byte
	entries []formulaEntry
}

// FormulaSource is a formula as it was written for one cell.
type FormulaSource struct {
	at         position
	start, end uint32
}

type formulaEntry struct {
	at     position
	source FormulaSource
}

type position struct{ row, col int32 }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.row, q.row), cmp.Compare(p.col, q.col))
}

// Add records the formula of a cell, without its equals sign.
func (f *Formulas) Add(row, col int, formula []byte) FormulaSource {
	source := FormulaSource{position{int32(row), int32(col)}, uint32(len(f.text)), uint32(len(f.text) + len(formula))}
	f.text = append(f.text, formula...)
	f.Copy(row, col, source)
	return source
}

// Copy records that a cell holds a copy of another's formula.
func (f *Formulas) Copy(row, col int, source FormulaSource) {
	f.entries = append(f.entries, formulaEntry{position{int32(row), int32(col)}, source})
}

// Sort must follow if formulas were not recorded in the order of their cells.
// Of two for one cell, the later counts.
func (f *Formulas) Sort() {
	slices.Reverse(f.entries)
	slices.SortStableFunc(f.entries, func(a, b formulaEntry) int { return a.at.compare(b.at) })
}

// Formula returns the formula of a cell as the file stores it, with no equals
// sign, or "" if none is known. An array formula is in its top-left cell only.
func (s *Sheet) Formula(row, col int) string {
	if c, ok := s.At(row, col); ok && c.Flags&Formula == 0 {
		return ""
	}
	f := &s.Formulas
	i, found := slices.BinarySearchFunc(f.entries, position{int32(row), int32(col)}, func(e formulaEntry, p position) int { return e.at.compare(p) })
	if !found {
		return ""
	}
	source := f.entries[i].source
	return a1.Shift(string(f.text[source.start:source.end]), row-int(source.at.row), col-int(source.at.col))
}
