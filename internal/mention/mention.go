// Package mention finds the figures of a document in their context: the
// sentence around each, the headings above it, and its place in a table.
package mention

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/office/doc"
)

// Document is a document with its figures. It is safe for concurrent use.
type Document struct {
	File string
	*doc.Document
	Habit figure.Habit
	// Mentions are in reading order.
	Mentions []Mention
	// Grids begins with one entry for each of Tables: the table read as a
	// sheet's would be, or nil if it holds no numbers or only lays out text.
	// A table with new column headings half-way down adds further grids after those.
	Grids []*fact.Table

	outline outline
	tables  []table
	byCell  map[GridRef]int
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

// Scan finds the figures of d. A decimalMark of 0 is detected from the text.
func Scan(file string, d *doc.Document, decimalMark rune) *Document {
	texts := make([]string, 0, len(d.Paragraphs))
	for i := range d.Paragraphs {
		if p := &d.Paragraphs[i]; isRead(p) && (p.Form == doc.Prose || d.Kind == doc.Excel && p.Form == doc.Label) {
			texts = append(texts, p.Text)
		}
	}
	scanned := &Document{File: file, Document: d, Habit: figure.DetectHabit(texts, decimalMark), byCell: map[GridRef]int{}}
	scanned.outline = newOutline(d)
	scanned.readTables()
	for i := range d.Paragraphs {
		if isRead(&d.Paragraphs[i]) {
			scanned.scan(i)
		}
	}
	return scanned
}

// isRead reports whether a paragraph states anything in the document's own voice.
func isRead(p *doc.Paragraph) bool {
	return p.Text != "" && p.Story != doc.Comment && p.Role != doc.Contents
}

func (d *Document) scan(paragraph int) {
	p := &d.Paragraphs[paragraph]
	if p.Datum != nil && d.scanStored(paragraph) {
		return
	}
	at, inBody := d.bodyCell(p)
	figures := slices.DeleteFunc(d.find(p, inBody), func(f figure.Figure) bool { return isOnlyName(p, f) })
	if len(figures) == 0 || !inBody && d.isReference(p) {
		return
	}
	var ref *GridRef
	if _, taken := d.byCell[at]; inBody && !taken && d.isValue(p, at, figures) {
		ref = &at
		d.tables[p.Cell.Table].signs[p.Cell.Cell].lend(&figures[0])
	}
	sentences := splitter{text: visible(p)}
	for _, f := range figures {
		if f.Nil && inBody && ref == nil || f.YearLike && (ref == nil || !d.amongFigures(p.Cell.Table, at)) {
			continue
		}
		m := Mention{Figure: f, Paragraph: paragraph, Grid: ref}
		m.SentenceStart, m.SentenceEnd = sentences.around(f.Start, f.End)
		if ref != nil {
			d.byCell[at], ref = len(d.Mentions), nil
		}
		d.Mentions = append(d.Mentions, m)
	}
}

// find lists the figures that a reader sees as such.
func (d *Document) find(p *doc.Paragraph, inBody bool) []figure.Figure {
	options := figure.Options{Habit: d.Habit, InTable: inBody}
	for _, m := range p.Marks {
		if m.Kind != doc.Field {
			options.Breaks = append(options.Breaks, m.Start, m.End)
		}
	}
	slices.Sort(options.Breaks)
	options.Breaks = slices.Compact(options.Breaks)
	text := visible(p)
	figures := figure.Find(text, options)
	// Both lists are in order, so one pass finds the overlaps.
	marks := p.Marks
	return slices.DeleteFunc(figures, func(f figure.Figure) bool {
		for len(marks) > 0 && (marks[0].End <= f.Start || !hidesFigures(marks[0].Kind)) {
			marks = marks[1:]
		}
		return len(marks) > 0 && marks[0].Start < f.End || text[f.Start:f.End] != p.Text[f.Start:f.End]
	})
}

func hidesFigures(kind doc.MarkKind) bool {
	return kind == doc.Raised || kind == doc.Counter || kind == doc.Invisible
}

// visible is a paragraph's text with spaces for its note marks and hidden text,
// so that offsets still hold. Raised letters stay: the "st" of 1st is no note.
func visible(p *doc.Paragraph) string {
	var text []byte
	done := 0
	for _, m := range p.Marks {
		start, end := max(m.Start, done), min(m.End, len(p.Text))
		if start >= end || m.Kind != doc.Invisible && (m.Kind != doc.Raised || isOrdinal(p.Text[start:end])) {
			continue
		}
		if text == nil {
			text = []byte(p.Text)
		}
		for i := start; i < end; i++ {
			text[i] = ' '
		}
		done = end
	}
	if text == nil {
		return p.Text
	}
	return string(text)
}

func isOrdinal(text string) bool { return text == "st" || text == "nd" || text == "rd" || text == "th" }

// plain is what a paragraph shows, on one line.
func plain(p *doc.Paragraph) string { return strings.Join(strings.Fields(visible(p)), " ") }

// First returns d with no more than its first n figures.
func (d *Document) First(n int) *Document {
	if len(d.Mentions) <= n {
		return d
	}
	short := *d
	short.Mentions, short.byCell = d.Mentions[:n], maps.Clone(d.byCell)
	maps.DeleteFunc(short.byCell, func(_ GridRef, i int) bool { return i >= n })
	return &short
}

// Sentence returns the sentence that holds m.
func (d *Document) Sentence(m Mention) string {
	return d.Paragraphs[m.Paragraph].Text[m.SentenceStart:m.SentenceEnd]
}

// Visible returns a paragraph's text with spaces for its note marks and hidden text.
func (d *Document) Visible(paragraph int) string { return visible(&d.Paragraphs[paragraph]) }

// MentionAt returns the index in Mentions of the figure in a body cell.
func (d *Document) MentionAt(grid, row, col int) (int, bool) {
	i, ok := d.byCell[GridRef{grid, row, col}]
	return i, ok
}

// InParagraph returns the stretch Mentions[from:to] that is in one paragraph.
func (d *Document) InParagraph(paragraph int) (from, to int) {
	first := func(paragraph int) int {
		i, _ := slices.BinarySearchFunc(d.Mentions, paragraph, func(m Mention, p int) int { return cmp.Compare(m.Paragraph, p) })
		return i
	}
	return first(paragraph), first(paragraph + 1)
}
