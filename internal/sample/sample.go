// Package sample makes the quarterly board pack of an invented company: a
// workbook, and a report and a deck whose figures come from it.
//
// The documents also hold what a real pack does. One figure is calculated
// from cells (Asia Pacific's growth), one fits two cells equally well (on-time
// delivery at "the main plant"), and a few have no source in the workbook (the
// size of the market, and the cost of a proposal).
package sample

import (
	_ "embed"
	"fmt"

	"github.com/tieout/tieout/internal/author"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/source"
)

//go:embed pack.yaml
var documents string

// The names of the files.
const (
	WorkbookName = "Q3 2026 model.xlsx"
	ReportName   = "Board report.docx"
	DeckName     = "Board deck.pptx"
)

const (
	company = "Larkmere Instruments"
	// rebate is the late adjustment to Europe's revenue, in thousands.
	rebate = 186
)

// File is one file of the pack.
type File struct {
	Name string
	Data []byte
}

// Files returns the workbook, the report and the deck, in that order.
func Files() ([]File, error) { return pack(0) }

// Refreshed returns what [Files] would, had the pack been written after the
// adjustment of [Revised]. It is what a refresh should arrive at.
func Refreshed() ([]File, error) { return pack(rebate) }

// Revised returns the workbook after a late adjustment to one region's
// revenue, and a sentence that tells of it. The adjustment changes figures in
// both documents, but makes none of their words untrue.
func Revised() (workbook File, story string, err error) {
	data, err := newAccounts(rebate, q3).workbook()
	if err != nil {
		return File{}, "", fmt.Errorf("making %s: %w", WorkbookName, err)
	}
	story = fmt.Sprintf("After the pack was written, Finance released a $%d,000 rebate accrual in Europe, "+
		"which raises the quarter's revenue, profit and margins.", rebate)
	return File{WorkbookName, data}, story, nil
}

// NextQuarter is like [Revised], three months later: the workbook has gained the fourth quarter.
func NextQuarter() (workbook File, story string, err error) {
	data, err := newAccounts(rebate, q4).workbook()
	if err != nil {
		return File{}, "", fmt.Errorf("making %s: %w", WorkbookName, err)
	}
	return File{WorkbookName, data}, "Three months on, Finance has added the fourth quarter to the workbook.", nil
}

// pack leaves behind the ties that the documents are made with, since finding them is what the demo shows.
func pack(adjustment float64) ([]File, error) {
	data, err := newAccounts(adjustment, q3).workbook()
	if err != nil {
		return nil, fmt.Errorf("making %s: %w", WorkbookName, err)
	}
	workbook, err := source.Read(WorkbookName, data, source.Options{})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", WorkbookName, err)
	}
	made, err := author.Build(documents, author.Project{
		Sources: fact.NewSet(fact.Read(WorkbookName, workbook)), LetTyped: true,
		Claim: func(f spec.File) (string, *author.Earlier, error) { return f.Path, nil, nil },
	})
	files := []File{{WorkbookName, data}}
	for _, f := range made {
		files = append(files, File{f.Name, f.Data})
	}
	return files, err
}
