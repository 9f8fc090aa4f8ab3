// Package xlsx reads the cells of Excel workbooks: .xlsx, .xlsm, .xltx and
// .xltm, Transitional or Strict. It reports what the file stores and calculates
// nothing: a formula with no saved value is a [sheet.Unknown] cell. A [File]
// also changes typed cells, by splicing.
//
// Sheets are streamed and read in parallel, so the memory needed is that of the
// cells, not of their XML.
package xlsx

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
)

// Read returns a workbook's worksheets. Chart, dialog and macro sheets have no
// cells to give and are left out.
func Read(data []byte) (*sheet.Workbook, error) { return read(data, sheet.MaxCells) }

// book is a workbook that is being read.
type book struct {
	pkg *opc.Package
	// main is the name of its main part.
	main string
	index
	styles []sheet.Style
	// room is how many more cells the sheets may have between them.
	room atomic.Int64
}

func read(data []byte, maxCells int) (*sheet.Workbook, error) {
	pkg, err := opc.Open(data)
	if err != nil {
		return nil, err
	}
	b, err := openBook(pkg, maxCells)
	if err != nil {
		return nil, err
	}
	return b.readCells()
}

// openBook reads a workbook's list of sheets.
func openBook(pkg *opc.Package, maxCells int) (*book, error) {
	main, contentType, err := pkg.Main()
	if err != nil {
		return nil, err
	}
	if strings.Contains(contentType, "sheet.binary") && !strings.HasSuffix(main, ".xml") {
		return nil, problem.New("legacy_format", "the file is an Excel binary workbook (.xlsb)").
			WithHint("open it in Excel and use Save As to make an .xlsx or .xlsm file; renaming it is not enough")
	}
	b := &book{pkg: pkg, main: main}
	b.room.Store(int64(maxCells))
	return b, b.readIndex(main)
}

func (b *book) readCells() (*sheet.Workbook, error) {
	if err := b.readStyles(); err != nil {
		return nil, err
	}
	return b.readSheets()
}

func (b *book) readSheets() (*sheet.Workbook, error) {
	var shared []string
	readers := make([]*sheetReader, len(b.tabs))
	// Errors are kept by position, so that which is reported does not depend on timing.
	errs := make([]error, len(b.tabs)+1)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	group.Go(func() error {
		shared, errs[len(b.tabs)] = b.readSharedStrings()
		return nil
	})
	for i, t := range b.tabs {
		readers[i] = newSheetReader(b, t)
		group.Go(func() error {
			errs[i] = readers[i].read()
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), cmp.Or(errs...)); err != nil {
		return nil, err
	}

	wb := &sheet.Workbook{Names: b.names}
	all, claimed := shared, map[string]bool{}
	for _, r := range readers {
		var err error
		if r.sheet.Tables, err = b.readTables(r.part, claimed); err != nil {
			return nil, err
		}
		all = r.joinStrings(all, len(shared))
		wb.Sheets = append(wb.Sheets, r.sheet)
	}
	for _, s := range wb.Sheets {
		s.Strings = slices.Clip(all)
	}
	if slices.ContainsFunc(readers, func(r *sheetReader) bool { return r.hasSavedResults }) {
		wb.Caveats = b.caveats()
	}
	return wb, nil
}

// scan streams a part, and calls read at the Start of its root.
func (b *book) scan(part string, read func(*xmlscan.Scanner) error) error {
	stream, err := b.pkg.Stream(part)
	if err != nil {
		return err
	}
	if b.pkg.Size(part) > readAheadChunk {
		stream = readAhead(stream)
	}
	s := xmlscan.NewStream(stream)
	if s.Child(0) {
		err = read(s)
	}
	if err == nil {
		// Only at its end is a part known to be whole and to match its checksum.
		s.Child(0)
		err = s.Err()
	}
	if fault, ok := errors.AsType[*xmlscan.SyntaxError](err); ok {
		err = opc.Damaged("the part %s cannot be read: %v", part, fault)
	}
	return cmp.Or(err, stream.Close())
}

// name returns the local name of a spreadsheet element, and "" for any other.
// A few writers declare no namespace, and templates from the beta of Office 2007 have their own.
func name(s *xmlscan.Scanner) []byte {
	const beta = "http://schemas.openxmlformats.org/spreadsheetml/2006/5/main"
	if space := s.Space(); space != xmlscan.Spreadsheet && space != "" && space != beta {
		return nil
	}
	return s.Local()
}

// eachChild calls visit at the Start of each child, of the given name, of the
// element that has just started.
func eachChild(s *xmlscan.Scanner, local string, visit func()) {
	for depth := s.Depth(); s.Child(depth); {
		if string(name(s)) == local {
			visit()
		}
	}
}

// flag reads an attribute that is false unless stated.
func flag(s *xmlscan.Scanner, attribute string) bool {
	value, _ := s.Attr("", attribute)
	return isTrue(value)
}

func isTrue(value []byte) bool {
	return string(value) == "1" || strings.EqualFold(string(value), "true")
}

// integer reads an attribute that counts from 0, or else returns otherwise.
func integer(s *xmlscan.Scanner, attribute string, otherwise int) int {
	value, _ := s.Attr("", attribute)
	if n, ok := parseIndex(value); ok {
		return n
	}
	return otherwise
}
