package xlsx

import (
	"fmt"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
	"github.com/tieout/tieout/internal/sheet"
)

// TargetMarker names the custom property of a workbook that was created with
// tied cells. Such files are kept for years, so it never changes.
const TargetMarker = "tieout-target"

// Recalculated returns the workbook with each formula's saved result as calculate
// gives it. One that it cannot work out is left with none. The File is spent.
func (f *File) Recalculated(calculate func(*sheet.Workbook)) ([]byte, error) {
	formulas := Writes{}
	for index, s := range f.Sheets {
		for i := range s.Cells {
			if c := &s.Cells[i]; c.Flags&sheet.Formula != 0 {
				c.Kind, formulas[Address{index, int(c.Row), int(c.Col)}] = sheet.Unknown, Content{}
			}
		}
	}
	calculate(f.Workbook)
	parts := map[string][]byte{}
	for _, index := range formulas.sheets() {
		var err error
		parts[f.Part(index)], err = f.book.splice(f.Part(index), func(s *xmlscan.Scanner) (changes []xmltree.Change) {
			eachWritten(s, index, formulas, func(at Address) {
				result, _ := f.Sheets[index].At(at.Row, at.Col)
				changes = append(changes, saveResult(s, f.Sheets[index], result)...)
			})
			return changes
		})
		if err != nil {
			return nil, err
		}
	}
	return f.book.pkg.Rewrite(parts)
}

// saveResult replaces the saved result, if it has one, of the formula's cell that has just started.
func saveResult(s *xmlscan.Scanner, in *sheet.Sheet, result sheet.Cell) (changes []xmltree.Change) {
	kind, value := "n", FormatNumber(result.Number)
	switch result.Kind {
	case sheet.Text:
		kind, value = "str", escape(in.Strings[result.String])
	case sheet.Error:
		kind, value = "e", escape(in.Strings[result.String])
	case sheet.Bool:
		kind = "b"
	default:
	}
	element := fmt.Sprintf("<%[1]sv>%s</%[1]sv>", prefixOf(s), value)
	if result.Kind == sheet.Unknown {
		element = ""
	}
	if kind != "n" || s.AttrString("", "t") != "" {
		changes = append(changes, setAttribute(s, "t", kind))
	}
	eachChild(s, "v", func() {
		start, _ := s.Range()
		changes = append(changes, xmltree.Change{Start: start, End: endOf(s), Text: element})
	})
	return changes
}
