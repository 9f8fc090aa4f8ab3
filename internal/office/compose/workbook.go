package compose

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/sheet"
)

// Workbook is an Excel workbook. It needs at least one sheet.
type Workbook struct {
	Sheets []Sheet
	// Brand gives its colours and font. What it leaves out is the default.
	Brand brand.Brand
	// Marker, if given, names a custom property of the file, which is set to true.
	Marker string
}

// Sheet is a grid of cells that starts at A1.
type Sheet struct {
	Name string
	// Rows hold a [Cell], or a bare value of a kind that Cell.Value accepts.
	Rows [][]any
	// Merges are areas such as "B3:D3".
	Merges []string
	// Widths are those of the first columns, in characters.
	Widths []float64
	Hidden bool
	// FrozenRows stay in view while the rest scroll. A sheet that has some shows no gridlines.
	FrozenRows int
}

// Cell is a value with its formula and its look.
type Cell struct {
	// Value is a string, an integer, a float, a bool, a time.Time, or nil for
	// none. With a Formula, it is the saved result; nothing is calculated here.
	Value any
	// Format is a number format's code, such as "#,##0". A time without one shows as a date.
	Format string
	// Formula may start with "=".
	Formula string
	Indent  int
	Bold    bool
	// Right sets it right, and Wraps lets its text take several lines.
	Right, Wraps bool
	Look         Look
}

// Look is a cell's font, fill and border.
type Look uint8

// The looks of a cell.
const (
	PlainLook Look = iota
	// TitleLook is large and bold.
	TitleLook
	// HeaderLook is white on dark, and centred outside the first column.
	HeaderLook
	// TotalLook is bold on a tint, under a rule.
	TotalLook
	// InputLook is blue, which by convention marks a typed number in a model.
	InputLook
	// NoteLook is grey and italic.
	NoteLook
	// EstimateLook is an input in italics, on yellow.
	EstimateLook
)

const (
	sheetNS      = `xmlns="` + schemas + `spreadsheetml/2006/main"`
	workbookMain = "xl/workbook.xml"
)

// Bytes returns the workbook as an .xlsx file.
func (b Workbook) Bytes() ([]byte, error) { return b.write(newArchive(workbookMain)) }

func (b Workbook) write(a *archive) ([]byte, error) {
	if len(b.Sheets) == 0 {
		return nil, errors.New("a workbook needs a sheet")
	}
	var w workbookWriter
	w.styles.index(cellStyle{}) // a cell that names no style has the first

	var m markup
	m.add(`<workbook ` + sheetNS + ` xmlns:r="` + relationNS + `"><bookViews><workbookView/></bookViews><sheets>`)
	for i, s := range b.Sheets {
		if s.Name == "" {
			s.Name = fmt.Sprintf("Sheet%d", i+1)
		}
		body, err := w.sheet(s)
		if err != nil {
			return nil, fmt.Errorf("sheet %s, %w", s.Name, err)
		}
		name := fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)
		a.add(name, "spreadsheetml.worksheet", body)
		m.addf(`<sheet name="%s" sheetId="%d"`, escape(s.Name), i+1)
		m.addIf(s.Hidden, ` state="hidden"`)
		m.addf(` r:id="%s"/>`, a.relate(workbookMain, "worksheet", name))
	}
	m.add(`</sheets></workbook>`)
	a.add(workbookMain, "spreadsheetml.sheet.main", m.String())

	a.add("xl/styles.xml", "spreadsheetml.styles", stylesXML(w.styles.values, b.Brand.Over(brand.Default())))
	a.relate(workbookMain, "styles", "xl/styles.xml")
	a.add("xl/sharedStrings.xml", "spreadsheetml.sharedStrings", sharedStringsXML(w.strings.values))
	a.relate(workbookMain, "sharedStrings", "xl/sharedStrings.xml")
	if b.Marker != "" {
		a.add("docProps/custom.xml", "custom-properties", `<Properties xmlns="`+schemas+`officeDocument/2006/custom-properties" xmlns:vt="`+schemas+`officeDocument/2006/docPropsVTypes">`+
			`<property fmtid="{D5CDD505-2E9C-101B-9397-08002B2CF9AE}" pid="2" name="`+escape(b.Marker)+`"><vt:bool>true</vt:bool></property></Properties>`)
		a.relate("", "custom-properties", "docProps/custom.xml")
	}
	return a.bytes()
}

// pool numbers distinct values in the order in which they are first seen.
type pool[T comparable] struct {
	values  []T
	indexes map[T]int
}

func (p *pool[T]) index(v T) int {
	i, ok := p.indexes[v]
	if !ok {
		if p.indexes == nil {
			p.indexes = map[T]int{}
		}
		i = len(p.values)
		p.values, p.indexes[v] = append(p.values, v), i
	}
	return i
}

// workbookWriter holds what the sheets of a workbook share.
type workbookWriter struct {
	strings pool[string]
	styles  pool[cellStyle]
}

func (w *workbookWriter) sheet(s Sheet) (string, error) {
	var m markup
	m.add(`<worksheet ` + sheetNS + `><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>`)
	if s.FrozenRows > 0 {
		m.addf(`<sheetViews><sheetView showGridLines="0" workbookViewId="0"><pane ySplit="%d" topLeftCell="A%d" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`,
			s.FrozenRows, s.FrozenRows+1)
	}
	if len(s.Widths) > 0 {
		m.add(`<cols>`)
		for i, width := range s.Widths {
			m.addf(`<col min="%[1]d" max="%[1]d" width="%g" customWidth="1"/>`, i+1, width)
		}
		m.add(`</cols>`)
	}
	m.add(`<sheetData>`)
	for row, values := range s.Rows {
		if len(values) == 0 {
			continue
		}
		m.addf(`<row r="%d">`, row+1)
		for col, value := range values {
			if err := w.cell(&m, row, col, value); err != nil {
				return "", fmt.Errorf("cell %s: %w", sheet.Address(row, col), err)
			}
		}
		m.add(`</row>`)
	}
	m.add(`</sheetData>`)
	if len(s.Merges) > 0 {
		m.add(`<mergeCells>`)
		for _, area := range s.Merges {
			m.addf(`<mergeCell ref="%s"/>`, escape(area))
		}
		m.add(`</mergeCells>`)
	}
	m.add(`<pageSetup paperSize="9" fitToHeight="0" orientation="landscape"/></worksheet>`)
	return m.String(), nil
}

func (w *workbookWriter) cell(m *markup, row, col int, value any) error {
	if value == nil {
		return nil
	}
	c, ok := value.(Cell)
	if !ok {
		c = Cell{Value: value}
	}
	kind, saved, err := w.savedValue(c)
	if err != nil {
		return err
	}
	m.addf(`<c r="%s"`, sheet.Address(row, col))
	if style := w.styles.index(styleOf(c, col)); style > 0 {
		m.addf(` s="%d"`, style)
	}
	m.addIf(kind != "", ` t="`+kind+`"`)
	m.add(`>`)
	m.addIf(c.Formula != "", `<f>`+escape(strings.TrimPrefix(c.Formula, "="))+`</f>`)
	m.addIf(c.Value != nil, `<v>`+saved+`</v>`)
	m.add(`</c>`)
	return nil
}

// savedValue returns the cell's t attribute and the content of its v element.
func (w *workbookWriter) savedValue(c Cell) (kind, saved string, err error) {
	switch v := c.Value.(type) {
	case nil:
		return "", "", nil
	case string:
		if c.Formula != "" {
			return "str", escape(v), nil
		}
		return "s", strconv.Itoa(w.strings.index(v)), nil
	case bool:
		if v {
			return "b", "1", nil
		}
		return "b", "0", nil
	case time.Time:
		const unixEpochSerial, secondsPerDay = 25569, 86400
		_, offset := v.Zone()
		return "", number(unixEpochSerial + float64(v.Unix()+int64(offset))/secondsPerDay), nil
	}
	switch v := reflect.ValueOf(c.Value); {
	case v.CanInt() || v.CanUint():
		return "", fmt.Sprintf("%d", c.Value), nil
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		return "", number(v.Float()), nil
	}
	return "", "", fmt.Errorf("a cell cannot hold the %T %[1]v", c.Value)
}

func number(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// literal keeps Excel from reading _x0041_ in a text as the letter A.
func literal(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return regexp.MustCompile(`_(x[0-9A-Fa-f]{4})`).ReplaceAllString(text, "_x005F_$1")
}

func sharedStringsXML(texts []string) string {
	var m markup
	m.add(`<sst ` + sheetNS + `>`)
	for _, text := range texts {
		m.addf(`<si><t xml:space="preserve">%s</t></si>`, escape(literal(text)))
	}
	m.add(`</sst>`)
	return m.String()
}
