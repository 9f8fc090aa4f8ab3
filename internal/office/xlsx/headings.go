package xlsx

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
	"github.com/tieout/tieout/internal/sheet"
)

// A table repeats the text of its header cells as the names of its columns.
// Excel calls the file damaged if the two differ, or if two names are the same.

// refuseHeadings refuses the header cells whose columns cannot be renamed with them.
func (f *File) refuseHeadings(writes Writes, refused map[Address]string) {
	for _, index := range writes.sheets() {
		for _, t := range f.Sheets[index].Tables {
			if t.HeaderRows == 0 {
				continue
			}
			renamed, uses := map[Address]string{}, map[string]int{}
			for i, name := range t.Columns {
				at := Address{index, t.Area.Top, t.Area.Left + i}
				if content, ok := writes[at]; ok {
					renamed[at], name = name, content.Text
				}
				uses[strings.ToLower(name)]++
			}
			for at, old := range renamed {
				switch {
				case uses[strings.ToLower(writes[at].Text)] > 1:
					refused[at] = "two columns of the Excel table " + t.Name + " would have the same heading"
				case f.refersTo(old):
					refused[at] = "formulas name a column of the Excel table " + t.Name + " by the heading in " + f.Name(at) + "; change it in Excel, which changes them too"
				}
			}
		}
	}
}

// refersTo reports whether a formula or a defined name may use a column's name.
func (f *File) refersTo(column string) bool {
	// An apostrophe escapes the brackets and signs in a name.
	bare := strings.NewReplacer("'", "", "[@", "[", " ", "")
	column = bare.Replace("[" + strings.ToLower(column) + "]")
	uses := func(formula string) bool { return strings.Contains(bare.Replace(strings.ToLower(formula)), column) }
	return slices.ContainsFunc(f.Names, func(n sheet.Name) bool { return uses(n.Formula) }) ||
		slices.ContainsFunc(f.Sheets, func(s *sheet.Sheet) bool {
			return slices.ContainsFunc(s.Cells, func(c sheet.Cell) bool { return c.Flags&sheet.Formula != 0 && uses(s.Formula(int(c.Row), int(c.Col))) })
		})
}

// renameColumns adds to parts the tables of a sheet whose headings, or the label of whose totals, are written.
func (f *File) renameColumns(index int, writes Writes, parts map[string][]byte) error {
	relationships, err := f.book.pkg.Relationships(f.Part(index))
	if err != nil {
		return err
	}
	for _, r := range relationships {
		if r.Type != "table" || r.External || !f.book.pkg.Has(r.Target) {
			continue
		}
		var changes []xmltree.Change
		content, err := f.book.splice(r.Target, func(s *xmlscan.Scanner) []xmltree.Change {
			changes = renamings(s, index, writes)
			return changes
		})
		if err != nil {
			return err
		}
		if len(changes) > 0 {
			parts[r.Target] = content
		}
	}
	return nil
}

func renamings(s *xmlscan.Scanner, index int, writes Writes) (changes []xmltree.Change) {
	area, ok := sheet.ParseArea(s.AttrString("", "ref"))
	if !ok {
		return nil
	}
	hasHeader, hasTotals := integer(s, "headerRowCount", 1) > 0, integer(s, "totalsRowCount", 0) > 0
	col := area.Left
	repeat := func(attribute string, row int) {
		if content, ok := writes[Address{index, row, col}]; ok && unescape(s.AttrString("", attribute)) != content.Text {
			changes = append(changes, setAttribute(s, attribute, escape(content.Text)))
		}
	}
	eachChild(s, "tableColumns", func() {
		eachChild(s, "tableColumn", func() {
			if hasHeader {
				repeat("name", area.Top)
			}
			if _, labelled := s.Attr("", "totalsRowLabel"); hasTotals && labelled {
				repeat("totalsRowLabel", area.Bottom)
			}
			col++
		})
	})
	return changes
}
