package finpack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/compose"
)

// author writes the documents from templates, and labels each figure as it
// goes. It counts paragraphs to do so, so blocks must be made in the order in
// which they will stand.
type author struct {
	*book
	gold []Gold
	// next is the place of the next paragraph.
	next Place
	// err is the first fault found in a template.
	err error
}

func (a *author) startPart(file, part string) { a.next = Place{File: file, Part: part} }

// paragraph returns the text of the next paragraph, and records its figures.
func (a *author) paragraph(template string) string {
	text, figures := a.expand(template)
	for _, g := range figures {
		g.File, g.Part, g.Paragraph, g.Context = a.next.File, a.next.Part, a.next.Paragraph, text
		a.gold = append(a.gold, g)
	}
	a.next.Paragraph++
	return text
}

func (a *author) text(style compose.Style, template string) compose.Block {
	return compose.Text(style, a.paragraph(template))
}

func (a *author) heading(template string) compose.Block { return a.text(compose.Heading, template) }
func (a *author) caption(template string) compose.Block { return a.text(compose.Caption, template) }
func (a *author) bullet(template string) compose.Block  { return a.text(compose.Bullet, template) }

// prose joins sentences into a paragraph.
func (a *author) prose(sentences ...string) compose.Block {
	return a.text(compose.Body, strings.Join(sentences, " "))
}

func (a *author) card(label, value, detail string) compose.Card {
	return compose.Card{Label: a.paragraph(label), Value: a.paragraph(value), Detail: a.paragraph(detail)}
}

// grid describes a table. Each row is "Label=measure", with a * first for a
// total. Each column is "Heading=template", in which # stands for the measure.
type grid struct {
	// above is a row of headings over those of the columns.
	above   []compose.TableCell
	corner  string
	rows    []string
	columns []string
	// transposed shows the rows across the page and the columns down it.
	transposed bool
	// stale is the template of one cell that is out of date, such as {rev.Q tk}.
	stale string
}

func (a *author) table(g grid) compose.Block {
	down, across := g.rows, g.columns
	if g.transposed {
		down, across = across, down
	}
	var t compose.Table
	if g.above != nil {
		for i := range g.above {
			g.above[i].Text = a.paragraph(g.above[i].Text)
		}
		t.Rows = append(t.Rows, compose.Row{Cells: g.above})
	}
	headings := []string{a.paragraph(g.corner)}
	for _, entry := range across {
		heading, _ := splitEntry(entry)
		headings = append(headings, a.paragraph(heading))
	}
	t.Rows = append(t.Rows, compose.RowOf(headings...))
	t.HeaderRows = len(t.Rows)

	for _, entry := range down {
		label, measure := splitEntry(entry)
		texts := []string{a.paragraph(label)}
		for i, other := range across {
			_, template := splitEntry(other)
			first := len(a.gold)
			if g.transposed {
				texts = append(texts, a.paragraph(a.cellTemplate(g, template, measure)))
			} else {
				texts = append(texts, a.paragraph(a.cellTemplate(g, measure, template)))
			}
			for j := first; j < len(a.gold); j++ {
				a.gold[j].InTable, a.gold[j].Context = true, texts[0]+" / "+headings[i+1]
			}
		}
		row := compose.RowOf(texts...)
		row.Total = entry[0] == '*'
		t.Rows = append(t.Rows, row)
	}
	return t
}

func splitEntry(entry string) (label, value string) {
	label, value, _ = strings.Cut(strings.TrimPrefix(entry, "*"), "=")
	return label, value
}

func (a *author) cellTemplate(g grid, measure, column string) string {
	// Nobody gives the growth of a margin, or of a cost that was nil.
	if strings.HasPrefix(column, "{growth") && (a.units[measure] == ratio || measure == "exceptional") {
		return "n/a"
	}
	template := strings.ReplaceAll(column, "#", measure)
	if template == g.stale {
		return "{stale " + template[1:]
	}
	return template
}

// largestFirst sorts a grid's rows by their size in the quarter.
func (a *author) largestFirst(rows ...string) []string {
	size := func(row string) float64 {
		_, measure := splitEntry(row)
		return a.shown(a.fact(measure + ".Q"))
	}
	slices.SortStableFunc(rows, func(x, y string) int { return cmp.Compare(size(y), size(x)) })
	return rows
}
