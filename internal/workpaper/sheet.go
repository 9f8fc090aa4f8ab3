package workpaper

import (
	"math"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/internal/sheet"
)

// Colours, as on the page.
const (
	accentColour = "1F3A5F"
	quietColour  = "586474"
	ruleColour   = "D9DEE5"
	inkColour    = "1B2430"
	paperColour  = "FFFFFF"
)

// look is how a cell is formatted. The zero value is wrapped text in a table.
type look struct {
	colour, fill string
	size         float64
	bold, right  bool
	// bare leaves out the rules of a table's cell.
	bare bool
	// fixed picks a font whose characters are all as wide.
	fixed bool
	// format is a number format. Without one the cell is formatted as text, so
	// that "=1+1" stays text even if a reviewer edits the cell.
	format string
}

var headerLook = look{colour: paperColour, fill: accentColour, bold: true}

func (g Group) look() look {
	switch g {
	case GroupAgrees:
		return look{colour: "17603A", fill: "E2F3E8", bold: true}
	case GroupAttention:
		return look{colour: "A11F1A", fill: "FDE6E3", bold: true}
	case GroupNotChecked:
		return look{colour: "755100", fill: "FDF1D0", bold: true}
	}
	return look{}
}

func (l look) style() *excelize.Style {
	const textFormat = 49
	s := &excelize.Style{
		Font:      &excelize.Font{Family: "Calibri", Size: 10, Color: inkColour, Bold: l.bold},
		Alignment: &excelize.Alignment{Horizontal: "left", Vertical: "top", WrapText: true, Indent: 1},
		NumFmt:    textFormat,
	}
	if l.colour != "" {
		s.Font.Color = l.colour
	}
	if l.size != 0 {
		s.Font.Size = l.size
	}
	if l.fixed {
		s.Font.Family = "Consolas"
	}
	if l.fill != "" {
		s.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{l.fill}}
	}
	if l.right {
		s.Alignment.Horizontal = "right"
	}
	if l.format != "" {
		s.NumFmt, s.CustomNumFmt = 0, &l.format
	}
	if !l.bare {
		for _, side := range []string{"left", "right", "top", "bottom"} {
			s.Border = append(s.Border, excelize.Border{Type: side, Color: ruleColour, Style: 1})
		}
	}
	return s
}

// cell is a text or a number. There is no way to make it a formula.
type cell struct {
	text   string
	number float64
	look
}

func text(s string) cell { return cell{text: s} }

func count(n int) cell { return number(float64(n)) }

func number(v float64) cell {
	format := "#,##0.0#####"
	switch size := math.Abs(v); {
	case size >= 1e15 || size > 0 && size < 1e-4:
		format = "0.0#####E+00"
	case v == math.Trunc(v):
		format = "#,##0"
	case size >= 1e6:
		format = "#,##0.0#"
	}
	return cell{number: v, look: look{right: true, format: format}}
}

// book is a workbook being written. It keeps the first error.
type book struct {
	file   *excelize.File
	styles map[look]int
	err    error
}

func (b *book) check(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *book) styleID(l look) int {
	id, ok := b.styles[l]
	if !ok {
		var err error
		id, err = b.file.NewStyle(l.style())
		b.check(err)
		b.styles[l] = id
	}
	return id
}

// worksheet is a sheet being written, from the top down.
type worksheet struct {
	*book
	name string
	rows int
}

// addSheet starts a sheet that prints one page wide.
func (b *book) addSheet(name string, widths ...float64) *worksheet {
	_, err := b.file.NewSheet(name)
	b.check(err)
	for i, width := range widths {
		column, err := excelize.ColumnNumberToName(i + 1)
		b.check(err)
		b.check(b.file.SetColWidth(name, column, column, width))
	}
	b.check(b.file.SetSheetView(name, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	b.check(b.file.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	b.check(b.file.SetPageLayout(name, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToWidth: new(1), FitToHeight: new(0)}))
	b.check(b.file.SetPageMargins(name, &excelize.PageLayoutMarginsOptions{
		Left: new(0.4), Right: new(0.4), Top: new(0.5), Bottom: new(0.6), Header: new(0.3), Footer: new(0.3),
	}))
	b.check(b.file.SetHeaderFooter(name, &excelize.HeaderFooterOptions{OddFooter: "&LTie-out: &A&RPage &P of &N"}))
	return &worksheet{book: b, name: name}
}

func (w *worksheet) addRow(cells ...cell) {
	w.rows++
	for i, c := range cells {
		at := w.address(i)
		if c.format != "" {
			w.check(w.file.SetCellFloat(w.name, at, c.number, -1, 64))
		} else if c.text != "" {
			w.check(w.file.SetCellStr(w.name, at, hideEscapes(fitCell(clean(c.text)))))
		}
		w.check(w.file.SetCellStyle(w.name, at, at, w.styleID(c.look)))
	}
}

// address returns that of a cell in the last row added. Columns count from 0.
func (w *worksheet) address(column int) string { return sheet.Address(w.rows-1, column) }

// fitCell cuts text to what a cell can hold, and says so where it ends.
func fitCell(text string) string {
	const notice = " [cut short: too long for a cell]"
	if len(text) <= excelize.TotalCellChars {
		return text
	}
	units, cut := 0, 0
	for i, r := range text {
		if units <= excelize.TotalCellChars-len(notice) {
			cut = i
		}
		if units += utf16.RuneLen(r); units > excelize.TotalCellChars {
			return text[:cut] + notice
		}
	}
	return text
}

// A spreadsheet reads "_x0041_" as "A" unless its first underscore is escaped.
// excelize's own escaping misses overlapping sequences and drops "_xD800_", so
// hideEscapes swaps those underscores for a character that clean text never
// holds, and writeEscapes puts the escape in its place.
const hiddenUnderscore = "\x00"

func hideEscapes(text string) string {
	pieces := strings.Split(text, "_")
	if len(pieces) < 3 {
		return text
	}
	var out strings.Builder
	out.WriteString(pieces[0])
	for i := 1; i < len(pieces); i++ {
		if i < len(pieces)-1 && isCharacterCode(pieces[i]) {
			out.WriteString(hiddenUnderscore)
		} else {
			out.WriteByte('_')
		}
		out.WriteString(pieces[i])
	}
	return out.String()
}

// isCharacterCode reports whether text is like "x0041". LibreOffice also takes
// fewer than four digits.
func isCharacterCode(text string) bool {
	digits, ok := strings.CutPrefix(text, "x")
	return ok && len(digits) >= 1 && len(digits) <= 4 && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
}

func (b *book) writeEscapes() {
	for _, item := range b.file.SharedStrings.SI {
		item.T.Val = strings.ReplaceAll(item.T.Val, hiddenUnderscore, "_x005F_")
	}
}
