// Package slot changes text that a file stores whole and not in runs: a chart's
// points and labels, a picture's description, a workbook's cells.
//
// A chart draws from a cache, and "Edit Data" fills that again from a workbook
// that is embedded with it. So a [Slot] is all the places that store one value,
// and [Plan] changes them together or not at all.
package slot

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// Kind is what a slot stores, and how that reads as text.
type Kind uint8

// The kinds of slot.
const (
	// Words are stored as they read.
	Words Kind = iota
	// Amount is a number that reads as [doc.NumberText] gives it.
	Amount
	// Formatted is a number or date that reads as its format shows it.
	Formatted
)

// Slot is one value, and where it is stored.
type Slot struct {
	Kind Kind
	// Content has the Text of Words, and the Number of the other kinds.
	xlsx.Content
	// Format is the format of a number, and Date1904 its calendar.
	Format   *numfmt.Format
	Date1904 bool
	// Spots are its copies in XML.
	Spots []xmltree.Spot
	// Book, if not nil, has a cell that holds it too. Locate finds that, or says why it cannot.
	Book   *Book
	Locate func(*xlsx.File) (at xlsx.Address, why string)
	// Hold is why it cannot be edited, or "".
	Hold string
}

// Shown returns the slot as the text of a paragraph.
func (s *Slot) Shown() string { return s.show(s.Content) }

func (s *Slot) show(c xlsx.Content) string {
	switch s.Kind {
	case Amount:
		return doc.NumberText(c.Number, s.Format.Percent())
	case Formatted:
		return strings.TrimSpace(string(s.Format.Append(nil, c.Number, s.Date1904)))
	default:
		return c.Text
	}
}

// stored returns what the slot's spots hold for a content.
func (s *Slot) stored(c xlsx.Content) string {
	if s.Kind == Words {
		return c.Text
	}
	return xlsx.FormatNumber(c.Number)
}

// contentFor returns what to store so that the slot reads as text, or else why nothing would.
func (s *Slot) contentFor(text string) (c xlsx.Content, why string) {
	c.Text = text
	switch s.Kind {
	case Amount:
		if c.Number, c.IsNumber = doc.ParseNumber(text); !c.IsNumber {
			return c, fmt.Sprintf("it is stored as a number, and %q is not a plain one", text)
		}
	case Formatted:
		if c.Number, c.IsNumber = readAs(text, s.Format, s.Number, s.Date1904); !c.IsNumber {
			return c, fmt.Sprintf("it is stored as a number or date, and none would be shown as %q in its format", text)
		}
	case Words:
		if _, err := xmlscan.AppendEscaped(nil, text); err != nil || !utf8.ValidString(text) {
			return c, "the new text has a character that an Office file cannot hold"
		}
		if strings.TrimSpace(text) == "" {
			return c, "it would be left empty, which must be done in Office"
		}
	}
	return c, ""
}

// Standing is how a slot stands to its cell.
type Standing uint8

// The standings. A slot that has no cell is InStep.
const (
	InStep Standing = iota
	// Calculated is a slot whose cell is a formula.
	Calculated
	// Differs is a slot whose cell holds something else.
	Differs
	// Unplaced is a slot whose cell cannot be found.
	Unplaced
)

// Check finds the slot's cell in its workbook. Unless the two are in step, it says why the slot cannot be edited.
func (s *Slot) Check(f *xlsx.File) (at xlsx.Address, standing Standing, why string) {
	if at, why = s.Locate(f); why != "" {
		return at, Unplaced, why
	}
	grid := f.Sheets[at.Sheet]
	c, filled := grid.At(at.Row, at.Col)
	switch {
	case c.Flags&sheet.Formula != 0:
		return at, Calculated, fmt.Sprintf("its cell in the chart's own workbook (%s) is a formula, which is never overwritten; change what it is calculated from with Edit Data", f.Name(at))
	case !filled:
		return at, Differs, fmt.Sprintf("its cell in the chart's own workbook (%s) is empty, so someone changed one without the other; settle it with Edit Data", f.Name(at))
	case !s.isIn(grid, c):
		return at, Differs, fmt.Sprintf("its cell in the chart's own workbook (%s) holds %.40s, so someone changed one without the other; settle it with Edit Data", f.Name(at), grid.Text(c))
	}
	return at, InStep, ""
}

// isIn reports whether a cell holds the slot's value.
func (s *Slot) isIn(grid *sheet.Sheet, c sheet.Cell) bool {
	if s.Kind == Words {
		text := strings.TrimSpace(s.Text)
		return text == strings.TrimSpace(grid.Text(c)) || c.Kind == sheet.Text && s.Text == grid.Strings[c.String] || isNumber(c) && text == xlsx.FormatNumber(c.Number)
	}
	if c.Kind == sheet.Text {
		typed, ok := ParseStored(grid.Strings[c.String])
		return ok && figure.SameButForNoise(typed, s.Number)
	}
	return isNumber(c) && figure.SameButForNoise(c.Number, s.Number)
}

func isNumber(c sheet.Cell) bool { return c.Kind == sheet.Number || c.Kind == sheet.Date }

// forCell fits new content to the cell that takes it. A label that a chart
// caches as text stays a number or date in its cell, and a typed dash gives way to a number.
func (s *Slot) forCell(content xlsx.Content, f *xlsx.File, at xlsx.Address) xlsx.Content {
	grid := f.Sheets[at.Sheet]
	c, _ := grid.At(at.Row, at.Col)
	format := numfmt.Compile(grid.Styles[c.Style].Format)
	switch {
	case s.Kind != Words:
		content.Text = strings.TrimSpace(string(format.Append(nil, content.Number, grid.Date1904)))
	case isNumber(c):
		content.Number, content.IsNumber = readAs(content.Text, format, c.Number, grid.Date1904)
	case len(s.Spots) == 0 && doc.IsDash(s.Text):
		if content.Number, content.IsNumber = doc.ParseNumber(content.Text); content.IsNumber {
			content.Text = doc.NumberText(content.Number, format.Percent())
		}
	}
	return content
}

// ParseStored reads a number as a file stores it.
func ParseStored(text string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	return v, true
}
