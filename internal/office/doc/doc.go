// Package doc is a document as plain values: paragraphs in reading order, the
// tables that they stand in, and what could not be read. A chart's points and a
// workbook's cells are paragraphs in tables too.
//
// Every offset here counts bytes of a paragraph's UTF-8 text.
package doc

import "github.com/tieout/tieout/internal/sheet"

// Kind is the family of a document.
type Kind string

// The kinds of document.
const (
	Word       Kind = "word"
	PowerPoint Kind = "powerpoint"
	Excel      Kind = "excel"
	// Page is a visual page. Each text node is a paragraph of [PagePart].
	Page Kind = "page"
)

// PagePart is the one part of a visual page.
const PagePart = "nodes"

// Document is the current text of one file.
type Document struct {
	Kind Kind
	// Slides counts a deck's slides, those with no text included.
	Slides int
	// Paragraphs are in reading order: in Word the body, then headers, footers,
	// notes and comments; in PowerPoint each slide in the order of the slide
	// list, followed by its speaker notes and comments. A text box follows the
	// paragraph that it is anchored in. Empty paragraphs are included.
	// Deleted ones, and the second copy of text that is stored twice, are not.
	// After all the Prose come the charts and descriptions, in reading order.
	Paragraphs []Paragraph
	Tables     []Table
	Plots      []Plot
	// Objects are the things whose figures, if they show any, are not in Paragraphs.
	Objects []Object
	// Created marks a workbook that tieout created with tied cells, or a copy or later edition of one.
	Created bool
}

// Story is the flow of text that a paragraph belongs to.
type Story string

// The stories of a document.
const (
	Body         Story = "body"
	Header       Story = "header"
	Footer       Story = "footer"
	Footnote     Story = "footnote"
	Endnote      Story = "endnote"
	Comment      Story = "comment"
	SpeakerNotes Story = "speaker notes"
)

// Role is what a paragraph does in its story.
type Role uint8

// The roles of a paragraph.
const (
	Plain Role = iota
	// Heading is a Word heading or title, or a slide's title.
	Heading
	Caption
	// Contents is an entry of a table of contents or of figures.
	Contents
)

// Paragraph is one w:p or a:p element, the text of an older PowerPoint comment,
// or another [Form] of text.
type Paragraph struct {
	// Part is the package part, with / and no leading slash, as the zip spells it.
	Part string
	// Index counts from 0 among all paragraph elements of Part, in the order of their start tags.
	// Text that is stored in another way has a number above those, which no edit changes.
	Index int
	Form  Form
	// Text has \t for a tab and \n for a line break.
	Text  string
	Story Story
	Role  Role
	// Level is a heading's depth, from 1, or else a list item's depth, from 0.
	Level int
	// Slide is the position in the slide list, from 1; 0 in Word.
	Slide int
	// SlideID stays the same when slides are reordered or the file is saved again.
	SlideID string
	// Shape names the shape or text box that holds the paragraph, or is "".
	Shape string
	// Node is the id of a visual page's text. Its Shape is shared by the texts that stand together, as on a card.
	Node string
	// Hidden marks a paragraph on a hidden slide.
	Hidden bool
	// Shrinks marks a paragraph whose shape shrinks its text to fit. Office works out
	// the scale only when someone edits the shape, so longer text may overflow until then.
	Shrinks bool
	// Cell is the innermost table cell that holds the paragraph, or nil.
	Cell *CellRef
	// Marks are sorted by Start.
	Marks []Mark
	// Host is where the chart or described object stands, or nil for Prose and in a workbook.
	Host *Host
	// Datum is set for a Label or Number.
	Datum *Datum
	// On is the index in Document.Paragraphs of the point that a typed data label stands on, or nil.
	On *int
	// Trackable says that an edit to the paragraph can be a tracked change. Pending has the
	// start and end of each stretch that tieout inserted so, and that nobody has accepted yet.
	Trackable bool
	Pending   [][2]int
}

// Host places a chart or a described object in the text. All its paragraphs share one.
type Host struct {
	// Near is the index in Document.Paragraphs of the Prose that holds or last precedes it, or -1.
	Near int
	// Plot is an index into Document.Plots, or -1 for a description.
	Plot int
}

// CellRef finds a cell: Document.Tables[Table].Cells[Cell].
type CellRef struct {
	Table, Cell int
}

// MarkKind says why a stretch of text is not ordinary.
type MarkKind uint8

// The kinds of mark.
const (
	// Raised is superscript or subscript text, often a note mark.
	Raised MarkKind = iota + 1
	// Break has no width. It stands where a note mark, picture or other object
	// comes between two characters, so digits on its two sides are not one number.
	Break
	// Counter is the result of a page, slide, date, caption-number or cross-reference field.
	Counter
	// Field is the result of any other field. Office regenerates it, so it cannot be edited.
	Field
	// Invisible is hidden text.
	Invisible
)

// Mark is the stretch Text[Start:End] of a paragraph.
type Mark struct {
	Kind       MarkKind
	Start, End int
}

// Table is a grid. Rows and columns count from 0, and columns are those of the
// grid, so a cell after a merged one has the column that it is seen in.
type Table struct {
	Rows, Cols int
	// HeaderRows is how many rows the file marks as headings; often 0.
	HeaderRows int
	// Cells are sorted by row and column. Cells that a merge covers are left out.
	Cells []Cell
	// Stored says that it is a chart's data or a worksheet, and not typed text.
	Stored bool
	// Sheet is the worksheet that it is, or nil.
	Sheet *sheet.Sheet
}

// Cell is one cell of a table.
type Cell struct {
	Row, Col         int
	RowSpan, ColSpan int // at least 1
	// Indent is how far the first line is set in, in points.
	Indent int
	// Bold says that all of the cell's text is bold by direct formatting.
	Bold bool
	// Paragraphs are indexes into Document.Paragraphs, less those of nested tables.
	Paragraphs []int
}

// ObjectKind says what an Object is.
type ObjectKind string

// The kinds of object.
const (
	Picture  ObjectKind = "picture"
	Chart    ObjectKind = "chart"
	Embedded ObjectKind = "embedded object"
	// Unreadable is a part with text that could not be parsed.
	Unreadable ObjectKind = "unreadable part"
	// MasterText is words on a slide's master or layout that name a period. They are its Name.
	MasterText ObjectKind = "text on a slide master"
)

// Object is a picture, chart or the like.
type Object struct {
	Kind ObjectKind
	Part string // the part in which it is placed
	Name string
	// Slide is as in Paragraph. Near is the index in Document.Paragraphs of the
	// paragraph that holds or last precedes the object, or -1.
	Slide, Near int
	// Why says what kept a chart from being read, or is "".
	Why string
}

// Edit replaces Text[Start:End] of one paragraph, which must read Old, by New.
type Edit struct {
	Part       string
	Paragraph  int // Paragraph.Index
	Start, End int
	Old, New   string
}

// Held is an edit that could not be made faithfully.
type Held struct {
	// Edit is its index among the edits that were asked for.
	Edit   int
	Reason string
}
