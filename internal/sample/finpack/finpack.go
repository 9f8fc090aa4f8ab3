// Package finpack makes a messy financial model, a report and a deck written
// from it, and the gold label of every figure, to measure linking against. It
// is for tests and benchmarks only.
//
// The model has what hand-built ones have: monthly and quarterly columns;
// actual, budget, forecast, prior year, variance, year to date and full year;
// a forecast that equals the actuals for closed months and the budget for some
// open ones; balances that open where the last closed; a summary that repeats
// the detail; stacked and side-by-side blocks; account codes, spacer and notes
// columns, check rows, a hidden old budget, and numbers stored as text. Its
// costs are negative and its money is in units, while the documents show
// positive costs in thousands and millions.
//
// A label records the fact that the generator wrote, and accepts every cell
// that holds that same fact. A cell that only has the same value is wrong:
// the year to date for the first quarter, the forecast for a closed month, an
// opening balance for a closing one. The wording comes from templates that a
// language model wrote, so the pack is synthetic and its labels are model-labelled.
package finpack

import (
	"fmt"

	"github.com/tieout/tieout/internal/sample"
)

// The names of the files.
const (
	WorkbookName = "Group model v14.xlsx"
	ReportName   = "Finance report.docx"
	DeckName     = "Finance update.pptx"
	LetterName   = "Lender update.docx"
)

// Pack is the files, and the truth about the figures in them.
type Pack struct {
	// Files are the workbook and then the documents.
	Files []sample.File
	// Gold lists every figure. Dates, years and table numbers are not figures.
	Gold []Gold
}

// Place is where a figure stands.
type Place struct {
	File, Part string
	// Paragraph counts from 0 among all the paragraphs of Part.
	Paragraph int
	// Offset counts bytes of the paragraph's text.
	Offset int
	Text   string
}

// Cell is a cell of the workbook, such as {"Cash", "D7"}.
type Cell struct {
	Sheet, Cell string
}

// String returns the cell as Cash!D7.
func (c Cell) String() string { return c.Sheet + "!" + c.Cell }

// Kind says where a figure came from.
type Kind string

// The kinds of figure.
const (
	// Direct states what a cell holds.
	Direct Kind = "direct"
	// Calculated was worked out from cells, and no cell is meant to hold it.
	Calculated Kind = "calculated"
	// Unsourced came from outside the workbook.
	Unsourced Kind = "unsourced"
	// Stale names a cell, but gives a value that it no longer holds.
	Stale Kind = "stale"
)

// Gold is the truth about one figure.
type Gold struct {
	Place
	Kind Kind
	// Cells are those that hold the fact which a Direct or Stale figure states.
	Cells []Cell
	// Inputs are those of a Calculated figure, each as the cells that hold it.
	// A Direct variance has them too, because working it out is as right as
	// linking to it.
	Inputs [][]Cell
	// InTable is set in a table's body, and not in sentences or on cards.
	InTable bool
	// Optional marks a dash for nil. It need not be reported, but a link from it is judged.
	Optional bool
	// Context is the paragraph, or a table cell's row and column headings.
	Context string
}

// Build returns the pack for a seed. The seed chooses the numbers, the
// currency, the abbreviations and some of the wording. It also chooses the
// quarter under report: the first if seed%3 is 0, then the second, then the third.
func Build(seed uint64) (*Pack, error) {
	return build(seed, func(a *author) []draft {
		return []draft{{ReportName, a.report().Bytes}, {DeckName, a.deck().Bytes}}
	})
}

// BuildLetter returns the same workbook as [Build], with a letter to lenders
// in place of the report and the deck. Seeds share their sentences and tables,
// but the letter has its own, in a looser style.
func BuildLetter(seed uint64) (*Pack, error) {
	return build(seed, func(a *author) []draft { return []draft{{LetterName, a.letter().Bytes}} })
}

// draft is a file that is yet to be written.
type draft struct {
	name  string
	bytes func() ([]byte, error)
}

func build(seed uint64, documents func(*author) []draft) (*Pack, error) {
	a := &author{book: newBook(seed)}
	workbook, err := a.workbook()
	if err != nil {
		return nil, fmt.Errorf("making %s: %w", WorkbookName, err)
	}
	files := []sample.File{{Name: WorkbookName, Data: workbook}}
	for _, d := range documents(a) {
		data, err := d.bytes()
		if err != nil {
			return nil, fmt.Errorf("making %s: %w", d.name, err)
		}
		files = append(files, sample.File{Name: d.name, Data: data})
	}
	if a.err != nil {
		return nil, a.err
	}
	return &Pack{Files: files, Gold: a.gold}, nil
}
