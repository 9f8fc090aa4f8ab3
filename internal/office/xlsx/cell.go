package xlsx

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
	"github.com/tieout/tieout/internal/sheet/numfmt"
)

const noSavedValue = "its formula has no saved value"

// add keeps a cell unless it is empty.
func (r *sheetReader) add(raw *rawCell) error {
	if err := r.locate(raw.address); err != nil {
		return err
	}
	c := sheet.Cell{Row: int32(r.row), Col: uint16(r.col)}
	// A cell that names no style has the first. Excel gives the style of its
	// row or column only to a cell that the file leaves out.
	if style, ok := parseIndex(raw.style); ok && style < len(r.styles) {
		c.Style = int32(style)
	}
	r.setValue(&c, raw)
	if raw.hasFormula {
		c.Flags = sheet.Formula
		r.addFormula(raw)
		if c.Kind == 0 || r.isPlaceholder(c) {
			r.setUnknown(&c, noSavedValue)
		} else {
			r.hasSavedResults = true
		}
	}
	if c.Kind == 0 {
		return nil
	}
	return r.keep(c)
}

// locate moves to an address, or to the next cell if there is none.
func (r *sheetReader) locate(address []byte) error {
	r.col++
	if len(address) > 0 {
		corner, length := a1.ReadCorner(address)
		if length < len(address) || corner.Row == a1.Whole || corner.Col == a1.Whole {
			return opc.Damaged("the sheet %q has a cell at %.20q, which is no address", r.sheet.Name, address)
		}
		r.row, r.col = corner.Row, corner.Col
	}
	if r.row < 0 || r.row >= a1.MaxRows || r.col >= a1.MaxColumns {
		return opc.Damaged("the sheet %q has cells beyond the edge of a sheet", r.sheet.Name)
	}
	return nil
}

func (r *sheetReader) isPlaceholder(c sheet.Cell) bool {
	return r.zeroIsPlaceholder && c.Number == 0 && (c.Kind == sheet.Number || c.Kind == sheet.Date)
}

func (r *sheetReader) setUnknown(c *sheet.Cell, reason string) {
	c.Kind, c.Number, c.String = sheet.Unknown, 0, r.own(reason)
}

// setValue leaves c without a Kind if it has no value.
func (r *sheetReader) setValue(c *sheet.Cell, raw *rawCell) {
	kind, value := raw.kind, trim(raw.value)
	ok := true
	switch {
	case raw.hasInline && (len(value) == 0 || string(kind) == "inlineStr"):
		c.Kind, c.String = sheet.Text, r.own(unescape(string(raw.inline)))
	case raw.hasValue && (string(kind) == "str" || string(kind) == "inlineStr"):
		c.Kind, c.String = sheet.Text, r.own(unescape(string(raw.value)))
	case len(value) == 0:
	case len(kind) == 0 || string(kind) == "n":
		c.Kind = sheet.Number
		if c.Number, ok = parseNumber(value); r.styles[c.Style].IsDate(c.Number, r.date1904) {
			c.Kind = sheet.Date
		}
	case string(kind) == "s":
		var index int
		index, ok = parseIndex(value)
		c.Kind, c.String = sheet.Text, int32(index)
	case string(kind) == "b":
		if c.Kind = sheet.Bool; isTrue(value) {
			c.Number = 1
		}
	case string(kind) == "e":
		c.Kind, c.String = sheet.Error, r.own(string(value))
	case string(kind) == "d":
		c.Kind = sheet.Date
		c.Number, ok = parseDate(string(value), r.date1904)
	default:
		ok = false
	}
	if !ok {
		r.setUnknown(c, fmt.Sprintf("its saved value %.40q cannot be read", value))
	}
}

func (r *sheetReader) addFormula(raw *rawCell) {
	kind, formula := raw.formulaKind, bytes.TrimPrefix(trim(raw.formula), []byte("="))
	if string(kind) == "array" || string(kind) == "dataTable" {
		area, ok := sheet.ParseArea(string(raw.formulaArea))
		if !ok || area.Top != r.row || area.Left != r.col {
			area = sheet.Area{Top: r.row, Left: r.col, Bottom: r.row, Right: r.col}
		}
		r.sheet.Arrays = append(r.sheet.Arrays, area)
	}
	switch shared := string(kind) == "shared"; {
	case shared && len(formula) > 0:
		r.sharedFormulas[string(raw.formulaID)] = r.sheet.Formulas.Add(r.row, r.col, formula)
	case shared:
		if source, ok := r.sharedFormulas[string(raw.formulaID)]; ok {
			r.sheet.Formulas.Copy(r.row, r.col, source)
		}
	case len(formula) > 0:
		r.sheet.Formulas.Add(r.row, r.col, formula)
	}
}

// parseIndex reads digits that fit an int32.
func parseIndex(text []byte) (n int, ok bool) {
	if len(text) == 0 || len(text) > 9 {
		return 0, false
	}
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + int(c-'0')
	}
	return n, true
}

// parseNumber reads a finite number. One of up to 15 digits is an exact integer
// over an exact power of ten, so a single division rounds it correctly.
func parseNumber(text []byte) (float64, bool) {
	digits, negative := text, startsWith(text, 0, "-")
	if negative {
		digits = text[1:]
	}
	if len(digits) == 0 || len(digits) > 15 || digits[0] == '.' {
		return parseLongNumber(text)
	}
	whole, places := int64(0), 0
	for i, c := range digits {
		switch {
		case c-'0' <= 9:
			whole = whole*10 + int64(c-'0')
		case c == '.' && places == 0 && i < len(digits)-1:
			places = len(digits) - 1 - i
		default:
			return parseLongNumber(text)
		}
	}
	if negative {
		whole = -whole
	}
	return float64(whole) / math.Pow10(places), true
}

func parseLongNumber(text []byte) (float64, bool) {
	v, err := strconv.ParseFloat(string(text), 64)
	return v, err == nil && math.Abs(v) <= math.MaxFloat64 && bytes.IndexByte(text, 'x') < 0
}

// parseDate reads an ISO 8601 date, time or duration as a serial.
func parseDate(text string, date1904 bool) (float64, bool) {
	if length, ok := strings.CutPrefix(text, "PT"); ok {
		d, err := time.ParseDuration(strings.ToLower(length))
		return d.Hours() / 24, err == nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime} {
		if t, err := time.Parse(layout, text); err == nil {
			return numfmt.Serial(t, date1904), true
		}
	}
	for _, layout := range []string{time.TimeOnly, "15:04"} {
		if t, err := time.Parse(layout, strings.Trim(text, "TZ")); err == nil {
			return t.Sub(t.Truncate(24*time.Hour)).Hours() / 24, true
		}
	}
	return 0, false
}
