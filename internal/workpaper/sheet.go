package workpaper

import (
	"cmp"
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

func (l look) points() float64 { return cmp.Or(l.size, 10) }

func (l look) style() *excelize.Style {
	const textFormat = 49
	s := &excelize.Style{
		Font:      &excelize.Font{Family: "Calibri", Size: l.points(), Color: inkColour, Bold: l.bold},
		Alignment: &excelize.Alignment{Horizontal: "left", Vertical: "center", WrapText: true, Indent: 1},
		NumFmt:    textFormat,
	}
	if l.colour != "" {
		s.Font.Color = l.colour
	}
	if l.fixed {
		s.Font.Family = "Consolas"
	}
	if l.fill != "" {
		s.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{l.fill}}
	}
	if l.right {
		s.Alignment.Horizontal, s.Alignment.Indent = "right", 0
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
	// extra is the number of columns to the right that the cell also covers.
	extra int
	look
}

func text(s string) cell { return cell{text: s} }

func count(n int) cell { return number(float64(n)) }

func number(v float64) cell {
	format := "#,##0"
	decimals, plain := decimalsShown(v)
	if decimals > 0 {
		format += ".0" + strings.Repeat("#", decimals-1)
	}
	if !plain {
		format = strings.TrimPrefix(format, "#,##") + "E+00"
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
	name   string
	widths []float64
	rows   int
}

func (b *book) addSheet(name string, widths ...float64) *worksheet {
	_, err := b.file.NewSheet(name)
	b.check(err)
	for i, width := range widths {
		column, err := excelize.ColumnNumberToName(i + 1)
		b.check(err)
		b.check(b.file.SetColWidth(name, column, column, width))
	}
	b.check(b.file.SetSheetView(name, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	b.check(b.file.SetPageLayout(name, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToWidth: new(1), FitToHeight: new(0)}))
	b.check(b.file.SetPageMargins(name, &excelize.PageLayoutMarginsOptions{
		Left: new(0.4), Right: new(0.4), Top: new(0.5), Bottom: new(0.6), Header: new(0.3), Footer: new(0.3),
	}))
	b.check(b.file.SetHeaderFooter(name, &excelize.HeaderFooterOptions{OddFooter: "&LTie-out: &A&RPage &P of &N"}))
	return &worksheet{book: b, name: name, widths: widths}
}

// addRow writes a row and makes it tall enough for its text. That is not left
// to the spreadsheet: none fits merged cells, and LibreOffice skips other rows.
func (w *worksheet) addRow(cells ...cell) {
	const leading, padding = 1.3, 5
	w.rows++
	column, height := 0, look{}.points()*leading
	for _, c := range cells {
		first, last := w.address(column), w.address(column+c.extra)
		if c.format != "" {
			w.check(w.file.SetCellFloat(w.name, first, c.number, -1, 64))
		} else if c.text != "" {
			text := fitCell(clean(c.text))
			w.check(w.file.SetCellStr(w.name, first, hideEscapes(text)))
			height = max(height, float64(countLines(text, w.room(column, c)))*c.points()*leading)
		}
		w.check(w.file.SetCellStyle(w.name, first, last, w.styleID(c.look)))
		if c.extra > 0 {
			w.check(w.file.MergeCell(w.name, first, last))
		}
		column += 1 + c.extra
	}
	w.check(w.file.SetRowHeight(w.name, w.rows, min(math.Ceil(height)+padding, excelize.MaxRowHeight)))
}

// room returns how many characters fit on a line of a cell. Widths count digits
// at 11 points, and most letters are narrower, so it errs on the low side.
func (w *worksheet) room(column int, c cell) int {
	const indent, widthPoints = 2, 11
	var width float64
	for _, each := range w.widths[column : column+1+c.extra] {
		width += each
	}
	return int((width - indent) * widthPoints / c.points())
}

// countLines estimates the lines that text takes when it is wrapped at spaces.
func countLines(text string, room int) int {
	const firstWideRune = 0x2E80 // Chinese, Japanese and Korean, then emoji
	lines := 0
	for line := range strings.SplitSeq(text, "\n") {
		lines++
		used := 0
		for word := range strings.SplitSeq(line, " ") {
			size := 0
			for _, r := range word {
				if size++; r >= firstWideRune {
					size++
				}
			}
			if used > 0 && used+size > room {
				lines, used = lines+1, 0
			}
			for used += size; used > room; used -= room {
				lines++
			}
			used++
		}
	}
	return lines
}

// fitPage makes the sheet print one page wide. It comes last, because excelize
// forgets it when a filter is added.
func (w *worksheet) fitPage() {
	w.check(w.file.SetSheetProps(w.name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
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
