package review

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/office/doc"
)

// Paragraph is a paragraph, a chart's point or a workbook's cell. Part and Index name it to the edit operation.
type Paragraph struct {
	Part  string `json:"part"`
	Index int    `json:"index"`
	Text  string `json:"text"`
	// Style is heading, caption or empty. Level is a heading's depth from 1, or a list item's from 0.
	Style string `json:"style,omitempty"`
	Level int    `json:"level,omitempty"`
}

// Section is a stretch of a document that is of one kind and on one slide.
// Long text and long tables are cut into several, so that each can be shown alone.
type Section struct {
	// Kind is body, header, footer, footnote, endnote, speaker notes, chart, description or sheet.
	Kind string `json:"kind"`
	// Title names a chart or a worksheet.
	Title string `json:"title,omitempty"`
	// Slide counts from 1.
	Slide  int     `json:"slide,omitempty"`
	Hidden bool    `json:"hidden,omitempty"`
	Blocks []Block `json:"blocks"`
}

// Block is a paragraph, by its index in the Side's, or else some rows of a table.
type Block struct {
	Paragraph *int     `json:"paragraph,omitempty"`
	Rows      [][]Cell `json:"rows,omitempty"`
}

// Cell is a cell of a table. A span that is left out is 1.
type Cell struct {
	Paragraphs []int `json:"paragraphs"`
	Columns    int   `json:"columns,omitempty"`
	Rows       int   `json:"rows,omitempty"`
	Heading    bool  `json:"heading,omitempty"`
	Bold       bool  `json:"bold,omitempty"`
}

// sectionSize is about how many paragraphs and cells a section has at most.
const sectionSize = 300

// SideOf arranges a document for showing.
func SideOf(file, hash string, d *doc.Document, marks []Mark) *Side {
	side := &Side{File: file, SHA256: hash, Paragraphs: make([]Paragraph, len(d.Paragraphs)), Marks: marks}
	size := 0
	add := func(like Section, block Block, weight int) {
		last := len(side.Sections) - 1
		if last < 0 || size+weight > sectionSize || !side.Sections[last].isLike(like) {
			side.Sections, last, size = append(side.Sections, like), last+1, 0
		}
		side.Sections[last].Blocks, size = append(side.Sections[last].Blocks, block), size+weight
	}
	shown := make([]bool, len(d.Tables))
	for i := range d.Paragraphs {
		p := &d.Paragraphs[i]
		side.Paragraphs[i] = Paragraph{Part: p.Part, Index: p.Index, Text: p.Text, Style: styleOf(p), Level: p.Level}
		switch {
		case p.Story == doc.Comment:
		case p.Cell != nil && !shown[p.Cell.Table]:
			shown[p.Cell.Table] = true
			for _, rows := range piecesOf(&d.Tables[p.Cell.Table]) {
				add(sectionOf(d, p), Block{Rows: rows}, len(rows)*len(rows[0]))
			}
		case p.Cell == nil && p.Text != "":
			add(sectionOf(d, p), Block{Paragraph: &i}, 1)
		}
	}
	// Charts and descriptions are read last, and are shown with their slides.
	slices.SortStableFunc(side.Sections, func(a, b Section) int { return a.Slide - b.Slide })
	return side
}

func (s Section) isLike(other Section) bool {
	return s.Kind == other.Kind && s.Title == other.Title && s.Slide == other.Slide
}

func styleOf(p *doc.Paragraph) string {
	switch p.Role {
	case doc.Heading:
		return "heading"
	case doc.Caption:
		return "caption"
	default:
		return ""
	}
}

func sectionOf(d *doc.Document, p *doc.Paragraph) Section {
	s := Section{Kind: string(p.Story), Slide: p.Slide, Hidden: p.Hidden}
	switch {
	case p.Form == doc.Prose:
	case p.Form == doc.Description:
		s.Kind = "description"
	case p.Host == nil:
		s.Kind, s.Title = "sheet", p.Datum.Sheet
	default:
		s.Kind = "chart"
		if p.Host.Plot >= 0 {
			s.Title = cmp.Or(d.Plots[p.Host.Plot].Title, d.Plots[p.Host.Plot].Name)
		}
	}
	return s
}

// piecesOf returns a table's rows, in pieces that no merged cell crosses.
// Rows that have no cell are left out, and a gap in a row is one empty cell.
func piecesOf(t *doc.Table) [][][]Cell {
	var pieces [][][]Cell
	var merged []doc.Cell // those that reach down into the present row
	row, col, size := -1, 0, 0
	for _, c := range t.Cells {
		if c.Row != row {
			merged = slices.DeleteFunc(merged, func(m doc.Cell) bool { return m.Row+m.RowSpan <= c.Row })
			if pieces == nil || size >= sectionSize && len(merged) == 0 {
				pieces, size = append(pieces, nil), 0
			} else if len(merged) > 0 { // a merge counts the rows that it covers whole
				pieces[len(pieces)-1] = append(pieces[len(pieces)-1], make([][]Cell, min(c.Row-row-1, sectionSize))...)
			}
			pieces[len(pieces)-1], row, col = append(pieces[len(pieces)-1], nil), c.Row, 0
		}
		piece := pieces[len(pieces)-1]
		cells := &piece[len(piece)-1]
		gap := c.Col - col
		for _, m := range merged {
			if m.Row < row && m.Col >= col && m.Col < c.Col {
				gap -= m.ColSpan
			}
		}
		if gap > 0 {
			*cells = append(*cells, Cell{Columns: span(gap)})
		}
		*cells = append(*cells, Cell{c.Paragraphs, span(c.ColSpan), span(c.RowSpan), c.Row < t.HeaderRows, c.Bold})
		if col, size = c.Col+c.ColSpan, size+1; c.RowSpan > 1 {
			merged = append(merged, c)
		}
	}
	return pieces
}

func span(n int) int {
	if n == 1 {
		return 0
	}
	return n
}
