package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/sheet"
)

// File is a workbook that can be changed, cell by cell, by splicing.
type File struct {
	*sheet.Workbook
	book *book
}

// Open reads a workbook as [Read] does, unless its sheets, strings and styles
// take more than limit bytes of XML. It also returns how many they take.
func Open(pkg *opc.Package, limit int64) (f *File, size int64, err error) {
	b, err := openBook(pkg, sheet.MaxCells)
	if err != nil {
		return nil, 0, err
	}
	size = pkg.Size(b.stringsPart) + pkg.Size(b.stylesPart)
	for _, t := range b.tabs {
		size += pkg.Size(t.part)
	}
	if size > limit {
		return nil, size, opc.TooLarge("its sheets take more than %d MB of XML", limit>>20)
	}
	wb, err := b.readCells()
	if err != nil {
		return nil, size, err
	}
	return &File{wb, b}, size, nil
}

// Part returns the name of the part that stores Sheets[index].
func (f *File) Part(index int) string { return f.book.tabs[index].part }

// Address is a cell of a File. Sheet is an index into its Sheets.
type Address struct{ Sheet, Row, Col int }

// Content is what is to be typed into a cell.
type Content struct {
	// Text is the cell's text or, for a number, how the cell shows it.
	Text     string
	Number   float64
	IsNumber bool
}

// Writes are new contents for cells that are not empty.
type Writes map[Address]Content

func (w Writes) sheets() []int {
	indexes := map[int]bool{}
	for at := range w {
		indexes[at.Sheet] = true
	}
	return slices.Sorted(maps.Keys(indexes))
}

// Name names a cell for people: Sheet1!B2.
func (f *File) Name(at Address) string {
	return f.Sheets[at.Sheet].Name + "!" + sheet.Address(at.Row, at.Col)
}

// HasFormulas reports whether any cell is calculated.
func (f *File) HasFormulas() bool {
	return slices.ContainsFunc(f.Sheets, func(s *sheet.Sheet) bool {
		return slices.ContainsFunc(s.Cells, func(c sheet.Cell) bool { return c.Flags&sheet.Formula != 0 })
	})
}

// Refusals says why some of the writes cannot be made faithfully. Taking those
// out may give others a reason, so ask again until there are none.
func (f *File) Refusals(writes Writes) (map[Address]string, error) {
	refused := map[Address]string{}
	for at := range writes {
		switch c, ok := f.Sheets[at.Sheet].At(at.Row, at.Col); {
		case f.book.pkg.Signed():
			refused[at] = "the workbook is digitally signed, and any change would break the signature"
		case !ok:
			refused[at] = "the cell " + f.Name(at) + " is empty"
		case c.Flags&sheet.Formula != 0:
			refused[at] = "the cell " + f.Name(at) + " is a formula, which is never overwritten"
		}
	}
	f.refuseHeadings(writes, refused)
	return refused, f.refuseRichText(writes, refused)
}

// Parts returns the new content of each part that writes change. With
// recalculate, the workbook asks Excel to work out its formulas when next opened.
func (f *File) Parts(writes Writes, recalculate bool) (map[string][]byte, error) {
	parts := map[string][]byte{}
	for _, index := range writes.sheets() {
		var err error
		if parts[f.Part(index)], err = f.sheetWith(index, writes); err != nil {
			return nil, err
		}
		if err := f.renameColumns(index, writes, parts); err != nil {
			return nil, err
		}
	}
	if recalculate && !f.book.calculateOnLoad {
		var err error
		if parts[f.book.main], err = f.book.flaggedToRecalculate(); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// Rewrite returns the workbook with writes made, once it has read back as was meant.
func (f *File) Rewrite(writes Writes, recalculate bool) ([]byte, error) {
	parts, err := f.Parts(writes, recalculate)
	if err != nil {
		return nil, err
	}
	data, err := f.book.pkg.Rewrite(parts)
	if err != nil {
		return nil, err
	}
	after, err := Read(data)
	if err != nil {
		return nil, err
	}
	return data, f.compare(after, writes)
}

// compare checks that after has the written cells, and all the others as they were.
func (f *File) compare(after *sheet.Workbook, writes Writes) error {
	for index, was := range f.Sheets {
		now := after.Sheets[index]
		if len(now.Cells) != len(was.Cells) {
			return errors.New("the sheet " + was.Name + " has gained or lost cells")
		}
		for i, old := range was.Cells {
			at, c := Address{index, int(old.Row), int(old.Col)}, now.Cells[i]
			meant, written := writes[at]
			if !written {
				meant = contentOf(was, old)
			} else if meant.IsNumber {
				meant.Text = ""
			}
			// A formula's saved zero is no longer trusted once the workbook asks to be recalculated.
			if sheet.Compare(c, old) != 0 || c.Flags != old.Flags || c.Style != old.Style || c.Flags == 0 && contentOf(now, c) != meant {
				return fmt.Errorf("the cell %s holds %.80q", f.Name(at), cmp.Or(strings.TrimSpace(now.Text(c)), "nothing"))
			}
		}
	}
	return nil
}

func contentOf(s *sheet.Sheet, c sheet.Cell) Content {
	if c.Kind == sheet.Text {
		return Content{Text: s.Strings[c.String]}
	}
	return Content{Number: c.Number, IsNumber: true}
}
