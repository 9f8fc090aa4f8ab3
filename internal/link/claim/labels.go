package claim

import (
	"slices"
	"sort"
	"strings"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
)

// label is another paragraph that says what a paragraph's figures are.
type label struct {
	paragraph int
	salience  float64
}

// labels finds the paragraphs that label one: the caption of a card, the
// headings of a table's cell, the parent of a bullet.
func (r *Reader) labels(index int) []label {
	p := r.doc.Paragraphs[index]
	if figures := r.mentionsOf(index); len(figures) > 0 && r.hasHeadings(r.doc.Mentions[figures[0]].Grid) {
		return nil
	}
	var labels []label
	if r.isBare(index) {
		labels = r.cardLabels(index)
	}
	if p.Cell != nil {
		return append(labels, r.cellLabels(index)...)
	}
	const lookBack = 12
	for i := index - 1; i >= max(index-lookBack, 0) && r.adjoins(i, index); i-- {
		before := r.doc.Paragraphs[i]
		if before.Role == doc.Plain && before.Text != "" && before.Shape == p.Shape &&
			(before.Level < p.Level || strings.HasSuffix(strings.TrimSpace(before.Text), ":")) {
			return append(labels, label{i, Shared})
		}
		if i == index-1 && before.Role == doc.Plain {
			labels = append(labels, label{i, Background})
		}
	}
	return labels
}

// hasHeadings reports whether a figure stands in a table that labels its row or its column.
func (r *Reader) hasHeadings(at *mention.GridRef) bool {
	return at != nil && len(r.doc.Grids[at.Table].Rows[at.Row].Path)+len(r.doc.Grids[at.Table].Cols[at.Col].Path) > 0
}

// mentionsOf returns the indexes of a paragraph's first few figures.
func (r *Reader) mentionsOf(index int) []int {
	const few = 4
	all := r.doc.Mentions
	var found []int
	for i := sort.Search(len(all), func(i int) bool { return all[i].Paragraph >= index }); i < len(all) && all[i].Paragraph == index && len(found) < few; i++ {
		found = append(found, i)
	}
	return found
}

// isBare reports whether a paragraph has figures and no word for what they
// are of: "$12.4m", or "+8% on last year".
func (r *Reader) isBare(index int) bool {
	text := r.doc.Paragraphs[index].Text
	var figures []figure.Figure
	for _, i := range r.mentionsOf(index) {
		figures = append(figures, r.doc.Mentions[i].Figure)
	}
	return len(figures) > 0 && isShort(text) && !names(r.parse(text, 0, len(text), figures).tokens)
}

// isCaption reports whether a paragraph is a few words without a figure.
func (r *Reader) isCaption(index int) bool {
	const longest = 60
	p := r.doc.Paragraphs[index]
	return p.Role == doc.Plain && len(p.Text) <= longest && len(r.mentionsOf(index)) == 0 && names(r.label(p.Text).tokens)
}

// adjoins reports whether two paragraphs are in one flow of one slide or cell.
func (r *Reader) adjoins(a, b int) bool {
	if a < 0 || a >= len(r.doc.Paragraphs) {
		return false
	}
	p, q := r.doc.Paragraphs[a], r.doc.Paragraphs[b]
	return p.Part == q.Part && p.Host == q.Host && p.Story == q.Story && (p.Cell == nil) == (q.Cell == nil) && (p.Cell == nil || *p.Cell == *q.Cell)
}

// cardLabels finds the caption of a bare figure. Cards run caption, figure,
// caption, figure, or the other way round, so the ends of the run tell which
// neighbour belongs to which.
func (r *Reader) cardLabels(index int) []label {
	shape := r.doc.Paragraphs[index].Shape
	run := r.cardRun(index, func(i int) bool { return r.doc.Paragraphs[i].Shape == shape })
	if !slices.ContainsFunc(run, r.isCaption) {
		run = r.cardRun(index, func(int) bool { return true })
	}
	var captions, figures []int
	for _, i := range run {
		if r.isCaption(i) {
			captions = append(captions, i)
		} else {
			figures = append(figures, i)
		}
	}
	if len(captions) == 0 {
		return nil
	}
	last := len(captions) - 1
	if len(captions) == len(figures) && (captions[last] < figures[0] || figures[last] < captions[0]) {
		return []label{{captions[slices.Index(figures, index)], Own}} // a row of figures and a row of captions
	}
	next, _ := slices.BinarySearch(captions, index)
	captionFirst, captionLast := run[0] == captions[0], run[len(run)-1] == captions[last]
	switch {
	case next == 0:
		return []label{{captions[0], Own}}
	case next > last, captionFirst && !captionLast:
		return []label{{captions[next-1], Own}}
	case !captionFirst && (captionLast || !r.isRemark(index)):
		if r.isRemark(index) && index-captions[next-1] == 1 {
			return []label{{captions[next-1], Own}}
		}
		return []label{{captions[next], Own}}
	case !captionFirst:
		return []label{{captions[next-1], Own}}
	}
	return []label{{captions[next-1], Shared}, {captions[next], Shared}}
}

// isRemark reports whether a bare paragraph is a card's small print, "+8% on
// last year", and not its headline figure.
func (r *Reader) isRemark(index int) bool {
	first := r.doc.Mentions[r.mentionsOf(index)[0]]
	return len(strings.TrimSpace(r.doc.Paragraphs[index].Text)) > len(first.Text)+2
}

// cardRun returns the captions and bare figures that stand together with a paragraph.
func (r *Reader) cardRun(index int, within func(int) bool) []int {
	const longest = 24
	run := []int{index}
	for _, step := range []int{-1, 1} {
		for i := index + step; (i-index)*step <= longest && r.adjoins(i, index) && within(i); i += step {
			if strings.TrimSpace(r.doc.Paragraphs[i].Text) == "" {
				continue
			}
			if !r.isCaption(i) && !r.isBare(i) {
				break
			}
			run = append(run, i)
		}
	}
	slices.Sort(run)
	return run
}

// cellLabels finds the words for a figure in a table that is not one of the
// table's values: a comment in the last column, or a card laid out as a table.
func (r *Reader) cellLabels(index int) []label {
	ref := r.doc.Paragraphs[index].Cell
	cells := r.doc.Tables[ref.Table].Cells
	own := cells[ref.Cell]
	at := func(row, col int) (int, bool) {
		i, found := sort.Find(len(cells), func(i int) int {
			if row != cells[i].Row {
				return row - cells[i].Row
			}
			return col - cells[i].Col
		})
		if !found || i == ref.Cell || len(cells[i].Paragraphs) == 0 {
			return 0, false
		}
		return cells[i].Paragraphs[0], r.isCaption(cells[i].Paragraphs[0])
	}
	var labels []label
	bare := r.isBare(index)
	if p, ok := at(own.Row, 0); ok {
		labels = append(labels, label{p, Leading})
	} else if bare {
		for _, row := range []int{own.Row - 1, own.Row + 1, own.Row - 2} {
			if p, ok := at(row, own.Col); ok {
				return []label{{p, Own}}
			}
		}
	}
	if p, ok := at(0, own.Col); ok {
		labels = append(labels, label{p, Setting})
	}
	return labels
}

// isHeadingCell reports whether a figure is in the heading of a table's row or column.
func (r *Reader) isHeadingCell(m mention.Mention) bool {
	p := r.doc.Paragraphs[m.Paragraph]
	if m.Grid != nil || p.Cell == nil || !isShort(p.Text) {
		return false
	}
	grid, cell := r.doc.Grids[p.Cell.Table], r.doc.Tables[p.Cell.Table].Cells[p.Cell.Cell]
	return grid != nil && len(grid.Rows) > 0 && len(grid.Cols) > 0 &&
		(cell.Row < grid.Rows[0].Index || cell.Col < grid.Cols[0].Index && cell.Row <= grid.Rows[len(grid.Rows)-1].Index)
}
