// Package source reads any file that figures can be tied to, as a workbook.
package source

import (
	"path"
	"strings"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/source/calc"
	"github.com/tieout/tieout/internal/source/delimited"
)

// Options are the project's settings that bear on reading.
type Options struct {
	// DecimalMark is '.' or ','. It settles a number such as 1.234 in a CSV or
	// TSV file that does not show which it uses. With 0 that is an error.
	DecimalMark rune
}

// IsSource reports whether a file's extension is that of a source. That takes
// in the spreadsheets that [Read] refuses, so that they are not passed over in silence.
func IsSource(name string) bool {
	_, extension := split(name)
	return office.IsWorkbook(name) || isDelimited(extension) || refusal(extension) != nil
}

// Read returns the cells of a workbook or of a CSV or TSV file, by the
// extension of name. Formulas with no saved value are worked out where that is
// safe. The one sheet of a CSV file has the file's name, less its extension.
func Read(name string, data []byte, o Options) (*sheet.Workbook, error) {
	stem, extension := split(name)
	switch {
	case office.IsWorkbook(name):
		wb, err := xlsx.Read(data)
		if err != nil {
			return nil, err
		}
		calc.Fill(wb)
		return wb, nil
	case isDelimited(extension):
		return delimited.Read(data, delimited.Options{Sheet: stem, Tabs: extension == ".tsv", DecimalMark: o.DecimalMark})
	}
	if err := refusal(extension); err != nil {
		return nil, err
	}
	return nil, problem.New("not_source", "this is not a workbook or a CSV file").
		WithHint("a source's name ends in .xlsx, .xlsm, .xltx, .xltm, .csv or .tsv")
}

func split(name string) (stem, extension string) {
	base := name[strings.LastIndexAny(name, `/\`)+1:]
	extension = path.Ext(base)
	return strings.TrimSuffix(base, extension), strings.ToLower(extension)
}

func isDelimited(extension string) bool { return extension == ".csv" || extension == ".tsv" }

// refusal returns the error for a kind of spreadsheet that cannot be read, or nil.
func refusal(extension string) error {
	var format string
	program := "Excel"
	switch extension {
	case ".xls":
		format = "an Excel 97-2003 workbook"
	case ".xlsb":
		format = "an Excel binary workbook"
	case ".ods":
		format, program = "an OpenDocument spreadsheet", "LibreOffice or Excel"
	default:
		return nil
	}
	return problem.New("legacy_format", "the file is %s (%s), which tieout cannot read", format, extension).
		WithHint("open it in %s and use Save As to make an .xlsx file; renaming it is not enough", program)
}
