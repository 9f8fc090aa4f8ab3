// Package delimited reads CSV and TSV files as people save them, finding their
// encoding, separator and decimal mark for itself. Cells get the addresses that
// Excel would give them. What could be read as two different numbers is an
// error, and what could be two different dates stays text.
package delimited

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
)

// Options say what a file's content cannot.
type Options struct {
	// Sheet is the name to give its sheet.
	Sheet string
	// Tabs says that the file's name promises tabs.
	Tabs bool
	// DecimalMark is '.' or ',' for a file that does not show its own, or 0.
	DecimalMark rune
}

// reader turns fields into cells.
type reader struct {
	sheet     *sheet.Sheet
	separator byte
	styles    map[string]int32 // by format

	marks map[uint16]markSet // the decimal marks that each column shows
	order dateOrder
	// widest is the most fields of any row since the last empty one, and splitLine
	// the first line on which a comma may have cut a number in two, or 0.
	widest, splitLine int

	// These are kept as text until the whole file has been seen.
	unclearNumbers []unclearNumber
	unclearDates   []int // indexes of cells
}

// Read returns a workbook of one sheet.
func Read(data []byte, o Options) (*sheet.Workbook, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	records := newRecords(text, o)
	r := &reader{
		sheet: &sheet.Sheet{
			Name: o.Sheet, Styles: []sheet.Style{sheet.NewStyle("")},
			HiddenRows: map[int]bool{}, HiddenColumns: map[int]bool{},
		},
		separator: records.separator, styles: map[string]int32{"": 0}, marks: map[uint16]markSet{},
	}
	for row := 0; records.next(); row++ {
		r.noteWidth(records)
		for col, field := range records.fields {
			if err := r.add(row, col, records.line, field); err != nil {
				return nil, err
			}
		}
	}
	if records.unclosed {
		return nil, problem.New("cut_short", "line %d opens a quotation mark that is never closed", records.line).
			WithHint("export the file again if it was cut short; otherwise close or remove that quotation mark")
	}
	r.settleDates()
	caveats, err := r.settleNumbers(o.DecimalMark)
	if err != nil {
		return nil, err
	}
	if r.splitLine > 0 {
		caveats = append(caveats, fmt.Sprintf("line %d has more values than the lines above it, so a comma may have cut a number in two; "+
			"if so, put that number in quotation marks", r.splitLine))
	}
	return &sheet.Workbook{Sheets: []*sheet.Sheet{r.sheet}, Caveats: caveats}, nil
}

// noteWidth watches for a row that an unquoted 1,234 or 12,5 has made too long.
// Excel would read it as two numbers too, and a file may mean it so.
func (r *reader) noteWidth(row *records) {
	fields := row.fields
	switch {
	case strings.TrimSpace(row.raw) == "":
		r.widest = 0
	case len(fields) > r.widest:
		if r.separator == ',' && r.splitLine == 0 && r.widest > 1 && looksNumeric(fields[len(fields)-1]) && !isHeading(fields) {
			r.splitLine = row.line
		}
		r.widest = len(fields)
	}
}

// isHeading reports whether the numbers of a row are all years.
func isHeading(fields []string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool {
		isYear := len(field) == len("2026") && (strings.HasPrefix(field, "19") || strings.HasPrefix(field, "20"))
		return looksNumeric(field) && !isYear
	})
}

func (r *reader) add(row, col, line int, field string) error {
	value := strings.TrimSpace(field)
	switch {
	case value == "":
		return nil
	case row >= a1.MaxRows || col >= a1.MaxColumns:
		return problem.New("too_large", "line %d goes beyond the 1,048,576 rows and 16,384 columns of a sheet", line).
			WithHint("split the file, or export only what your documents quote")
	case len(r.sheet.Cells) == sheet.MaxCells:
		return sheet.TooManyCells()
	}
	c := sheet.Cell{Row: int32(row), Col: uint16(col), Kind: sheet.Text}
	switch {
	case r.readDate(&c, value), r.readNumber(&c, narrow(value), line):
	case strings.EqualFold(value, "TRUE"):
		c.Kind, c.Number = sheet.Bool, 1
	case strings.EqualFold(value, "FALSE"):
		c.Kind = sheet.Bool
	case isErrorCode(value):
		c.Kind = sheet.Error
	case len(value) > 3 && strings.HasPrefix(value, `="`) && strings.Index(value[2:], `"`) == len(value)-3:
		// Exports write ="007" to stop Excel from dropping the zeros.
		value = value[2 : len(value)-1]
	case col == 0:
		// Spaces before a row's heading are its indent.
		value = field[:strings.Index(field, value)+len(value)]
	}
	if c.Kind == sheet.Text || c.Kind == sheet.Error {
		c.String = int32(len(r.sheet.Strings))
		r.sheet.Strings = append(r.sheet.Strings, value)
	}
	r.sheet.Cells = append(r.sheet.Cells, c)
	return nil
}

// narrow turns the full-width digits and signs of East Asian text into ASCII.
func narrow(value string) string {
	const firstByte = 0xEF // of each in UTF-8
	if strings.IndexByte(value, firstByte) < 0 {
		return value
	}
	return width.Fold.String(value)
}

func isErrorCode(value string) bool {
	switch value {
	case "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!":
		return true
	}
	return false
}

// style returns the index of the style with a format, adding it if it is new.
func (r *reader) style(format, currency string) int32 {
	index, ok := r.styles[format]
	if !ok {
		style := sheet.NewStyle(format)
		if style.Currency == "" {
			style.Currency = currency
		}
		index = int32(len(r.sheet.Styles))
		r.sheet.Styles, r.styles[format] = append(r.sheet.Styles, style), index
	}
	return index
}
