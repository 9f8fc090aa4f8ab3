// Package officetest makes small, valid Office files for tests. It is a thin
// layer over package compose, whose blocks can be mixed with those made here.
//
// The files hold no paragraphs but those asked for, so their indexes are easy
// to tell: a slide's title comes first, and each cell of a table has one. The
// exception is an empty paragraph that keeps two Word tables apart, and
// the one that holds each chart and picture in Word.
package officetest

import "github.com/tieout/tieout/internal/office/compose"

type (
	// Block is a paragraph, a table, a chart or a picture.
	Block = compose.Block
	// Chart is a native chart with its embedded workbook.
	Chart = compose.Chart
	// Series is one series of a [Chart].
	Series = compose.Series
	// Picture is an image with a description.
	Picture = compose.Picture
	// Slide is one slide of a deck.
	Slide = compose.Slide
	// Sheet is one sheet of a workbook.
	Sheet = compose.Sheet
	// Cell is a value in a [Sheet] with a format, a formula or a look.
	Cell = compose.Cell
)

// Docx returns a Word document.
func Docx(blocks ...Block) []byte { return must(compose.Report{Blocks: blocks}.Bytes()) }

// Pptx returns a PowerPoint deck.
func Pptx(slides ...Slide) []byte { return must(compose.Deck{Slides: slides}.Bytes()) }

// Xlsx returns an Excel workbook. It panics if there is no sheet, or if a
// value is of a type that no cell can hold.
func Xlsx(sheets ...Sheet) []byte { return must(compose.Workbook{Sheets: sheets}.Bytes()) }

// Heading returns a heading of the first level.
func Heading(text string) Block { return compose.Text(compose.Heading, text) }

// Para returns a paragraph with one run for each string.
func Para(runs ...string) Block { return compose.Text(compose.Body, runs...) }

// Caption returns a paragraph in the caption style.
func Caption(text string) Block { return compose.Text(compose.Caption, text) }

// Table returns a table. As in most real files, no row is marked as a heading.
func Table(rows ...[]string) Block {
	var t compose.Table
	for _, texts := range rows {
		t.Rows = append(t.Rows, compose.RowOf(texts...))
	}
	return t
}

func must(data []byte, err error) []byte {
	if err != nil {
		panic("officetest: " + err.Error())
	}
	return data
}
