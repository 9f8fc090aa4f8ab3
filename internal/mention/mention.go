// Package mention finds the figures of a document in their context: the
// sentence around each, the headings above it, and its place in a table.
package mention

import (
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/office/doc"
)

// Document is a document with its figures.
type Document struct {
	File string
	*doc.Document
	Habit figure.Habit
	// Mentions are in reading order.
	Mentions []Mention
	// Grids has one entry for each of Tables: the table read as a sheet's would
	// be, or nil if it only lays out text.
	Grids []*fact.Table
}

// Mention is one figure at one place.
type Mention struct {
	figure.Figure
	// Paragraph is an index into Document.Paragraphs.
	Paragraph int
	// SentenceStart and SentenceEnd are byte offsets into the paragraph's text.
	SentenceStart, SentenceEnd int
	// Grid is nil unless the figure is the value of a table's body cell.
	Grid *GridRef
}

// GridRef finds a body cell: Grids[Table].Rows[Row] and Grids[Table].Cols[Col].
type GridRef struct {
	Table, Row, Col int
}

// Scan finds the figures of d.
func Scan(file string, d *doc.Document, decimalMark rune) *Document {
	return &Document{File: file, Document: d}
}

// Sentence returns the sentence that holds m.
func (d *Document) Sentence(m Mention) string {
	return d.Paragraphs[m.Paragraph].Text[m.SentenceStart:m.SentenceEnd]
}

// Where says where a paragraph is, in people's terms.
func (d *Document) Where(paragraph int) string { return "" }

// Headings returns the headings above a paragraph, outermost first.
func (d *Document) Headings(paragraph int) []string { return nil }
