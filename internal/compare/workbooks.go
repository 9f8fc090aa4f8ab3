package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/sheet"
)

func workbooks(before, after []byte) ([]string, error) {
	var books [2]sheet.Workbook
	var names []string
	for i, data := range [][]byte{before, after} {
		if data == nil {
			continue
		}
		book, err := xlsx.Read(data)
		if err != nil {
			return nil, err
		}
		books[i] = *book
		for _, s := range book.Sheets {
			if !slices.Contains(names, s.Name) {
				names = append(names, s.Name)
			}
		}
	}
	var lines []string
	for _, name := range names {
		if changed := cells(sheetNamed(books[0], name), sheetNamed(books[1], name)); len(changed) > 0 {
			lines = append(append(lines, "@@ "+name), changed...)
		}
	}
	return lines, nil
}

func sheetNamed(book sheet.Workbook, name string) *sheet.Sheet {
	if at := slices.IndexFunc(book.Sheets, func(s *sheet.Sheet) bool { return s.Name == name }); at >= 0 {
		return book.Sheets[at]
	}
	return &sheet.Sheet{}
}

// cells walks two sheets side by side. It stops one line past what is shown.
func cells(before, after *sheet.Sheet) (lines []string) {
	old, now := before.Cells, after.Cells
	for len(old)+len(now) > 0 && len(lines) <= maxLines {
		switch {
		case len(now) == 0 || len(old) > 0 && sheet.Compare(old[0], now[0]) < 0:
			lines, old = append(lines, "-"+describe(before, old[0])), old[1:]
		case len(old) == 0 || sheet.Compare(old[0], now[0]) > 0:
			lines, now = append(lines, "+"+describe(after, now[0])), now[1:]
		default:
			if contents(before, old[0]) != contents(after, now[0]) {
				lines = append(lines, "-"+describe(before, old[0]), "+"+describe(after, now[0]))
			}
			old, now = old[1:], now[1:]
		}
	}
	return lines
}

// contents gives a number as it is stored, because its format could hide a change.
func contents(s *sheet.Sheet, c sheet.Cell) string {
	text := s.Text(c)
	if stored := strconv.FormatFloat(c.Number, 'f', -1, 64); c.Kind == sheet.Number && strings.ReplaceAll(text, ",", "") != stored {
		text = stored + " (shown as " + text + ")"
	}
	if formula := s.Formula(int(c.Row), int(c.Col)); formula != "" {
		text += "  =" + formula
	}
	return strings.ReplaceAll(text, "\n", " ↵ ")
}

// describe names a cell by its address and by the words that start its row.
func describe(s *sheet.Sheet, c sheet.Cell) string {
	name := sheet.Address(int(c.Row), int(c.Col))
	first, _ := sheet.Search(s.Cells, int(c.Row), 0)
	if label := s.Cells[first]; label.Kind == sheet.Text && label.Col < c.Col {
		name += " (" + strings.Join(strings.Fields(s.Text(label)), " ") + ")"
	}
	return name + ": " + contents(s, c)
}
