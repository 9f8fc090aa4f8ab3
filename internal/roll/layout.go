package roll

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
)

// passage is what moves or stays as a whole: a table, or else a sentence.
type passage struct {
	// table is -1 for a sentence.
	table            int
	paragraph, start int
}

func passageOf(d *mention.Document, figure int) passage {
	m := d.Mentions[figure]
	if cell := d.Paragraphs[m.Paragraph].Cell; cell != nil && m.Grid != nil {
		return passage{table: cell.Table}
	}
	return passage{-1, m.Paragraph, m.SentenceStart}
}

// reach says how closely words are tied to the figures that they stand over.
type reach uint8

const (
	// nothing is for words with no figure under them, or with the whole document.
	nothing reach = iota
	// nearby is a paragraph, a card, a whole table or a section.
	nearby
	// sameLine is a row or column of a table, and sameSentence the words' own sentence.
	sameLine
	sameSentence
)

// layout finds the figures that some words stand over.
type layout struct {
	*mention.Document
	byTable map[int][]int
}

func newLayout(d *mention.Document) *layout {
	l := &layout{Document: d, byTable: map[int][]int{}}
	for i, m := range d.Mentions {
		if cell := d.Paragraphs[m.Paragraph].Cell; cell != nil {
			l.byTable[cell.Table] = append(l.byTable[cell.Table], i)
		}
	}
	return l
}

// under returns the figures nearest to a word, of those that counts accepts.
func (l *layout) under(w *word, counts func(figure int) bool) ([]int, reach) {
	keep := func(figures []int) []int {
		return slices.DeleteFunc(slices.Clone(figures), func(i int) bool { return !counts(i) })
	}
	p := &l.Paragraphs[w.paragraph]
	inParagraph := keep(l.between(w.paragraph, w.paragraph+1))
	inSentence := slices.DeleteFunc(slices.Clone(inParagraph), func(i int) bool {
		return l.Mentions[i].Start < w.sentence[0] || l.Mentions[i].Start >= w.sentence[1]
	})
	if p.Cell != nil && len(inSentence) == 0 {
		if figures := keep(l.inLine(p.Cell)); len(figures) > 0 {
			return figures, sameLine
		}
	}
	switch {
	case len(inSentence) > 0:
		return inSentence, sameSentence
	case len(inParagraph) > 0:
		return inParagraph, nearby
	}
	if figures := keep(l.around(w.paragraph)); len(figures) > 0 {
		return figures, nearby
	}
	return nil, nothing
}

// between returns the figures of the paragraphs from first up to end.
func (l *layout) between(first, end int) []int {
	from, _ := l.InParagraph(first)
	to, _ := l.InParagraph(end)
	figures := make([]int, 0, to-from)
	for i := from; i < to; i++ {
		figures = append(figures, i)
	}
	return figures
}

func (l *layout) cellOf(figure int) *doc.Cell {
	ref := l.Paragraphs[l.Mentions[figure].Paragraph].Cell
	return &l.Tables[ref.Table].Cells[ref.Cell]
}

// inLine returns the figures in the rows or columns that a cell heads.
func (l *layout) inLine(ref *doc.CellRef) []int {
	table := &l.Tables[ref.Table]
	c := &table.Cells[ref.Cell]
	text := l.cellText(c)
	// A heading that is not merged also stands over the blank cells to its right.
	end := table.Cols
	for _, next := range table.Cells[ref.Cell+1:] {
		if next.Row != c.Row || l.cellText(&next) != "" {
			if next.Row == c.Row {
				end = next.Col
			}
			break
		}
	}
	var inRow, inSection, inColumn []int
	grid, lastRow := -1, c.Row
	for _, i := range l.byTable[ref.Table] {
		at, place := l.cellOf(i), l.Mentions[i].Grid
		if at.Row >= c.Row && at.Row < c.Row+c.RowSpan && at.Col > c.Col && place != nil {
			inRow = append(inRow, i)
		}
		if at.Row < c.Row || place == nil || grid >= 0 && place.Table != grid {
			continue
		}
		grid = place.Table
		g := l.Grids[grid]
		if path := g.Rows[place.Row].Path; len(path) > 1 && slices.Contains(path[:len(path)-1], text) && l.continues(ref, lastRow, at.Row) {
			inSection, lastRow = append(inSection, i), at.Row
		}
		spanned := at.Col < c.Col+c.ColSpan || at.Col < end && slices.Contains(g.Cols[place.Col].Path, text)
		if at.Row > c.Row && at.Col >= c.Col && spanned {
			inColumn = append(inColumn, i)
		}
	}
	switch {
	case len(inSection) > 0:
		return inSection
	case len(inRow) > 0:
		return inRow
	}
	return inColumn
}

// continues reports whether no other heading stands under a section's between two rows.
func (l *layout) continues(section *doc.CellRef, from, to int) bool {
	cells := l.Tables[section.Table].Cells
	own := &cells[section.Cell]
	for i := section.Cell + 1; from < to && i < len(cells) && cells[i].Row <= to; i++ {
		if c := &cells[i]; c.Row > from && c.Col == own.Col && l.cellText(c) == l.cellText(own) {
			return false
		}
	}
	return true
}

func (l *layout) cellText(c *doc.Cell) string {
	var words []string
	for _, i := range c.Paragraphs {
		words = append(words, strings.Fields(l.Visible(i))...)
	}
	return strings.Join(words, " ")
}

// around returns the figures of the table, section or card that a paragraph
// without any belongs to. A document's title belongs to none.
func (l *layout) around(paragraph int) []int {
	p := &l.Paragraphs[paragraph]
	switch {
	case p.Cell != nil:
		return l.byTable[p.Cell.Table]
	case p.Story != doc.Body && p.Story != doc.SpeakerNotes:
		return nil
	case p.Host != nil:
		return l.where(func(other *doc.Paragraph) bool {
			return other.Host == p.Host
		})
	case p.Role == doc.Heading && p.Slide > 0:
		return l.where(func(other *doc.Paragraph) bool { return other.Slide == p.Slide && other.Story == doc.Body })
	case p.Role == doc.Heading:
		end := paragraph + 1
		for ; end < len(l.Paragraphs); end++ {
			if next := &l.Paragraphs[end]; next.Part != p.Part || next.Form != doc.Prose || next.Role == doc.Heading && next.Level <= p.Level {
				break
			}
		}
		return append(l.between(paragraph+1, end), l.inCharts(paragraph, end)...)
	}
	if table, ok := l.tableBeside(paragraph); ok {
		return l.byTable[table]
	}
	if p.Role == doc.Caption {
		return l.inCharts(paragraph-1, paragraph+2)
	}
	if p.Shape == "" || isProse(p.Text) {
		return nil
	}
	return l.where(func(other *doc.Paragraph) bool { return other.Part == p.Part && other.Shape == p.Shape })
}

// inCharts returns the figures of the charts that are placed in the paragraphs from first up to end.
func (l *layout) inCharts(first, end int) []int {
	return l.where(func(p *doc.Paragraph) bool { return p.Host != nil && first <= p.Host.Near && p.Host.Near < end })
}

func (l *layout) where(belongs func(*doc.Paragraph) bool) []int {
	var figures []int
	for i := range l.Mentions {
		if belongs(&l.Paragraphs[l.Mentions[i].Paragraph]) {
			figures = append(figures, i)
		}
	}
	return figures
}

// tableBeside finds the table that a caption, unit line or lead-in is about.
func (l *layout) tableBeside(paragraph int) (int, bool) {
	const farthest = 3
	p := &l.Paragraphs[paragraph]
	for _, step := range []int{+1, -1} {
		for n, i := 0, paragraph+step; n < farthest && i >= 0 && i < len(l.Paragraphs); n, i = n+1, i+step {
			other := &l.Paragraphs[i]
			if other.Part != p.Part || other.Form != doc.Prose || other.Role == doc.Heading || other.Cell == nil && isProse(other.Text) {
				break
			}
			if other.Cell != nil && (step > 0 || p.Role == doc.Caption) {
				return other.Cell.Table, true
			}
		}
	}
	return 0, false
}

// isProse tells a sentence from a title or a label.
func isProse(text string) bool {
	const longestTitle = 16
	text = strings.TrimSpace(text)
	words := len(strings.Fields(text))
	return words > longestTitle || words > 3 && strings.ContainsAny(text[len(text)-1:], ".!?")
}
