// Package compose writes new Word, PowerPoint and Excel files from plain
// values. Describe a [Report], a [Deck] or a [Workbook] and call its Bytes
// method. The same value always gives the same bytes.
//
// A deck or a report can start from an existing file, to take its look or to
// add to it. That file's parts are copied as they are stored, and are never
// modelled, so nothing that this package does not know is lost.
package compose

// Block is a [Paragraph], a [Table], [Cards], a [Chart], a [Picture] or, on a slide, [SideBySide].
type Block interface {
	isBlock()
}

// Style says what a paragraph is for.
type Style uint8

// The styles of a paragraph.
const (
	Body Style = iota
	Title
	Subtitle
	Heading
	Subheading
	Caption
	Bullet
	// Note is small print, such as the source under a table.
	Note
	// Numbered is an item of a numbered list, which starts again after anything but a list's item.
	Numbered
)

func (s Style) isListed() bool { return s == Bullet || s == Numbered }

// Paragraph is a paragraph of text.
type Paragraph struct {
	Style Style
	Runs  []Run
	// Level is how far below the first level a list's item or a Subheading is, from 0 to 2.
	Level int
	// NewPage starts a page of a report with this paragraph.
	NewPage bool
}

// Run is a stretch of text with one look. A \t in it is a tab and a \n is a
// line break.
type Run struct {
	Text string
	Bold bool
	// Field is the instruction of a Word field, such as PAGE, whose saved
	// result is Text. A deck shows Text alone.
	Field string
	// Footnote is the text of a footnote whose mark follows the run. A deck leaves it out.
	Footnote string

	// size, in points, takes the place of a Word style's.
	size float64
}

// Text returns a paragraph with one plain run for each string.
func Text(style Style, runs ...string) Paragraph {
	p := Paragraph{Style: style}
	for _, text := range runs {
		p.Runs = append(p.Runs, Run{Text: text})
	}
	return p
}

// Table has labels in its first column. Its columns of figures are set right.
type Table struct {
	Rows []Row
	// HeaderRows is how many of the first rows are headings.
	HeaderRows int
}

// Row is one row of a [Table]. A short row is filled out with empty cells.
type Row struct {
	Cells []TableCell
	// Total sets the row in bold on a tint.
	Total bool
	// Indent is how many steps the row's label is set in.
	Indent int
}

// TableCell is one cell of a [Row].
type TableCell struct {
	Text string
	// Span is how many columns the cell covers; 0 means 1.
	Span int
}

// RowOf returns a row with one cell for each string.
func RowOf(texts ...string) Row {
	var r Row
	for _, text := range texts {
		r.Cells = append(r.Cells, TableCell{Text: text})
	}
	return r
}

// Cards are headline figures, side by side.
type Cards []Card

// Card is one headline figure, with its name above and a comparison below.
type Card struct {
	Label, Value, Detail string
}

// SideBySide is two columns of blocks.
type SideBySide struct {
	Left, Right []Block
}

func (SideBySide) isBlock() {}
func (Paragraph) isBlock()  {}
func (Table) isBlock()      {}
func (Cards) isBlock()      {}
func (Chart) isBlock()      {}
func (Picture) isBlock()    {}

func (c TableCell) span() int { return max(c.Span, 1) }

func (r Row) width() int {
	n := 0
	for _, c := range r.Cells {
		n += c.span()
	}
	return n
}

// padded returns the row's cells, filled out to the given number of columns.
func (r Row) padded(columns int) []TableCell {
	cells := append([]TableCell(nil), r.Cells...)
	return append(cells, make([]TableCell, columns-r.width())...)
}

func (p Paragraph) text() (text string) {
	for _, r := range p.Runs {
		text += r.Text
	}
	return text
}

func (p Paragraph) level() int { return min(max(p.Level, 0), levels-1) }

// levels is how deep a list can be.
const levels = 3
