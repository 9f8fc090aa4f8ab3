// Package markup reads Markdown, plain text, HTML and CSV as documents, so that
// the linker finds their figures as it does those of a Word file.
//
// Each reader takes one pass, whatever the text, and remembers where every
// character came from. Offsets count bytes.
package markup

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/office/doc"
)

// Text is a document that was read from text. Inline code is in its paragraphs,
// marked as invisible; blocks of code are left out.
type Text struct {
	*doc.Document
	// CodeBlocks counts the blocks that were left out.
	CodeBlocks int
	// Items marks the paragraphs that are items of a list, by index.
	Items map[int]bool
	// Quoted marks those that are set off as someone else's words.
	Quoted map[int]bool

	runs [][]run // for each paragraph
}

// run says that a paragraph's text from an offset on was copied from the source at another.
type run struct{ text, source int }

// Source turns a stretch of a paragraph into the stretch of the text that it was read from.
func (t *Text) Source(paragraph, start, end int) (from, to int) {
	runs := t.runs[paragraph]
	at := func(offset int) int {
		r := runs[max(sort.Search(len(runs), func(i int) bool { return runs[i].text > offset })-1, 0)]
		return r.source + offset - r.text
	}
	return at(start), at(end-1) + 1
}

// Introduced returns a text of one paragraph with some words, less their figures, put before it as its label.
func (t *Text) Introduced(words string) *Text {
	kept := slices.DeleteFunc(strings.Fields(strings.TrimRight(words, "?. ")), func(word string) bool {
		return len(figure.Find(word, figure.Options{})) > 0
	})
	label := strings.Join(kept, " ") + ": "
	p, runs := t.Paragraphs[0], slices.Clone(t.runs[0])
	p.Text, p.Marks, p.Cell = label+p.Text, slices.Clone(p.Marks), nil
	for i := range p.Marks {
		p.Marks[i].Start, p.Marks[i].End = p.Marks[i].Start+len(label), p.Marks[i].End+len(label)
	}
	for i := range runs {
		runs[i].text += len(label)
	}
	return &Text{Document: &doc.Document{Kind: t.Kind, Paragraphs: []doc.Paragraph{p}}, CodeBlocks: t.CodeBlocks, runs: [][]run{runs}}
}

// Reads reports whether a file of this name is text that people read, and not code.
func Reads(name string) bool { return readerOf(name) != nil }

// File reads a file by its extension, and as Markdown if that says nothing.
func File(name, text string) *Text {
	if read := readerOf(name); read != nil {
		return read(text)
	}
	return Markdown(text)
}

func readerOf(name string) func(string) *Text {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".txt", ".text", ".rst":
		return Markdown
	case ".html", ".htm":
		return HTML
	case ".csv", ".tsv":
		return delimited
	}
	return nil
}

// builder puts a Text together, one paragraph at a time.
type builder struct {
	*Text
	open  strings.Builder
	runs  []run
	marks []doc.Mark
	// row is where the next cell goes, in the last table.
	row, col int
}

func newBuilder() *builder {
	return &builder{Text: &Text{Document: &doc.Document{Kind: doc.Word}, Items: map[int]bool{}, Quoted: map[int]bool{}}}
}

// write adds to the open paragraph some text that stands at an offset of the source.
func (b *builder) write(text string, source int) {
	if text == "" {
		return
	}
	if n := len(b.runs); n == 0 || b.runs[n-1].source-b.runs[n-1].text != source-b.open.Len() {
		b.runs = append(b.runs, run{b.open.Len(), source})
	}
	b.open.WriteString(text)
}

// hide adds text in which nothing is a figure.
func (b *builder) hide(text string, source int) {
	if text != "" {
		b.marks = append(b.marks, doc.Mark{Kind: doc.Invisible, Start: b.open.Len(), End: b.open.Len() + len(text)})
		b.write(text, source)
	}
}

// end closes the open paragraph, and reports whether it had any text.
func (b *builder) end(p doc.Paragraph) bool {
	p.Text, p.Marks, p.Story, p.Index = b.open.String(), b.marks, doc.Body, len(b.Paragraphs)
	runs := b.runs
	b.open.Reset()
	b.runs, b.marks = nil, nil
	if strings.TrimSpace(p.Text) == "" {
		return false
	}
	b.Paragraphs, b.Text.runs = append(b.Paragraphs, p), append(b.Text.runs, runs)
	return true
}

func (b *builder) startTable() {
	b.Tables = append(b.Tables, doc.Table{})
	b.row, b.col = 0, 0
}

// maxColumns is the widest that a table is taken to be. Further cells are plain paragraphs.
const maxColumns = 500

// endCell closes the open paragraph as the next cell of the last table.
func (b *builder) endCell(span int, bold bool) {
	if b.col >= maxColumns {
		b.end(doc.Paragraph{})
		return
	}
	t := &b.Tables[len(b.Tables)-1]
	cell := doc.Cell{Row: b.row, Col: b.col, RowSpan: 1, ColSpan: span, Bold: bold}
	if b.end(doc.Paragraph{Cell: &doc.CellRef{Table: len(b.Tables) - 1, Cell: len(t.Cells)}}) {
		cell.Paragraphs = []int{len(b.Paragraphs) - 1}
	}
	b.col += span
	t.Cells, t.Rows, t.Cols = append(t.Cells, cell), b.row+1, max(t.Cols, b.col)
}

func (b *builder) endRow() {
	if b.col > 0 {
		b.row, b.col = b.row+1, 0
	}
}
