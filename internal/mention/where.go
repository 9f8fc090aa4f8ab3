package mention

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
)

// outline is the headings above each paragraph.
type outline struct {
	chains [][]string
	// chain is by paragraph, an index into chains.
	chain []int32
}

func newOutline(d *doc.Document) outline {
	o := outline{chains: [][]string{nil}, chain: make([]int32, len(d.Paragraphs))}
	add := func(chain []string) int32 {
		o.chains = append(o.chains, slices.Clip(chain))
		return int32(len(o.chains) - 1)
	}
	// A slide's title need not be its first shape.
	bySlide := map[int]int32{}
	var levels []int
	var current int32
	for i := range d.Paragraphs {
		p := &d.Paragraphs[i]
		if p.Story != doc.Body {
			continue
		}
		text := ""
		if p.Role == doc.Heading {
			text = plain(p)
		}
		switch {
		case text == "":
		case p.Slide > 0:
			if _, ok := bySlide[p.Slide]; !ok {
				bySlide[p.Slide] = add([]string{text})
			}
		default:
			for len(levels) > 0 && levels[len(levels)-1] >= min(p.Level, maxLevel) {
				levels = levels[:len(levels)-1]
			}
			current = add(append(slices.Clone(o.chains[current][:len(levels)]), text))
			levels = append(levels, min(p.Level, maxLevel))
		}
		o.chain[i] = current
	}
	for i := range d.Paragraphs {
		switch p := &d.Paragraphs[i]; {
		case p.Slide > 0:
			o.chain[i] = bySlide[p.Slide]
		case p.Host != nil && p.Host.Near < 0:
			o.chain[i] = 0
		case p.Host != nil:
			o.chain[i] = o.chain[p.Host.Near]
		}
	}
	return o
}

// maxLevel is Word's deepest heading.
const maxLevel = 9

// Headings returns the headings above a paragraph, outermost first, or its
// slide's title. A heading is the last of its own. The result must not be changed.
func (d *Document) Headings(paragraph int) []string {
	return d.outline.chains[d.outline.chain[paragraph]]
}

// Labels returns, for each paragraph, the last line since its heading that heads text
// without being styled so: a few words that stand alone, with no figure and no full stop.
func (d *Document) Labels() []string {
	const mostWords = 5
	labels, hasFigure := make([]string, len(d.Paragraphs)), make([]bool, len(d.Paragraphs))
	for _, m := range d.Mentions {
		hasFigure[m.Paragraph] = true
	}
	last, slide := "", 0
	for i := range d.Paragraphs {
		p := &d.Paragraphs[i]
		if p.Story != doc.Body || p.Form != doc.Prose || d.Kind == doc.Page {
			continue
		}
		if p.Role == doc.Heading || p.Slide != slide {
			last, slide = "", p.Slide
		}
		if labels[i] = last; p.Role == doc.Heading || p.Cell != nil || hasFigure[i] {
			continue
		}
		if words := strings.Fields(p.Text); len(words) <= mostWords && strings.ContainsFunc(p.Text, unicode.IsLetter) && !strings.HasSuffix(words[len(words)-1], ".") {
			last = strings.Join(words, " ")
		}
	}
	return labels
}

// TitlePeriod returns the period that the document's first lines give, if any.
func (d *Document) TitlePeriod() period.Period {
	if all := d.TitlePeriods(); len(all) > 0 {
		return all[0]
	}
	return period.Period{}
}

// TitlePeriods returns the first period of each of the document's first lines. One may be only its date.
func (d *Document) TitlePeriods() (periods []period.Period) {
	const titlePage, longest = 4, 120
	seen := 0
	for _, p := range d.Paragraphs {
		if p.Cell != nil || p.Text == "" {
			continue
		}
		if seen++; seen > titlePage {
			break
		}
		if len(p.Text) > longest {
			continue
		}
		if found := period.Find(p.Text); len(found) > 0 {
			periods = append(periods, found[0].Period)
		}
	}
	return periods
}

// Where says where a paragraph is, in people's terms:
// "slide 3, Revenue table, row EMEA, column Q3 2026".
func (d *Document) Where(paragraph int) string {
	p := &d.Paragraphs[paragraph]
	if p.Form != doc.Prose {
		return d.whereStored(paragraph)
	}
	if d.Kind == doc.Page {
		return "text " + strconv.Quote(p.Node)
	}
	parts := make([]string, 0, 6)
	if p.Slide > 0 {
		parts = append(parts, "slide "+strconv.Itoa(p.Slide))
	}
	heading := ""
	if chain := d.Headings(paragraph); len(chain) > 0 {
		heading = shorten(chain[len(chain)-1])
	}
	switch {
	case p.Story != doc.Body:
		parts = append(parts, string(p.Story))
	case p.Slide > 0 && p.Role == doc.Heading:
		parts = append(parts, "title")
	case heading != "" && (p.Slide == 0 || p.Cell == nil):
		parts = append(parts, heading)
	}
	if p.Cell != nil {
		parts = d.appendCell(parts, p, heading)
	}
	if len(parts) == 0 {
		return "paragraph " + strconv.Itoa(paragraph+1)
	}
	return strings.Join(parts, ", ")
}

func (d *Document) appendCell(parts []string, p *doc.Paragraph, heading string) []string {
	name := shorten(d.tables[p.Cell.Table].name)
	switch {
	case name == "" && p.Slide > 0 && heading != "":
		name = heading + " table"
	case name == "" && p.Slide == 0 && heading == "" && p.Story == doc.Body:
		name = "table " + strconv.Itoa(p.Cell.Table+1)
	case name == "":
		name = "table"
	case !strings.Contains(strings.ToLower(name), "table"):
		name += " table"
	}
	c := &d.Tables[p.Cell.Table].Cells[p.Cell.Cell]
	row, col := strconv.Itoa(c.Row+1), strconv.Itoa(c.Col+1)
	if at, ok := d.bodyCell(p); ok {
		grid := d.Grids[at.Table]
		row, col = nameOf(&grid.Rows[at.Row], " / ", row), nameOf(&grid.Cols[at.Col], " ", col)
	} else if grid, _, ok := d.gridOf(p.Cell); ok {
		if i, _, _ := d.Grids[grid].Locate(c.Row, 0); i < len(d.Grids[grid].Rows) && d.Grids[grid].Rows[i].Index == c.Row {
			row = nameOf(&d.Grids[grid].Rows[i], " / ", row)
		}
	}
	return append(parts, name, "row "+row, "column "+col)
}

// nameOf gives a line's innermost headings, or its number if it has none.
func nameOf(l *fact.Line, separator, number string) string {
	if !l.Named() {
		return number
	}
	path := l.Path[max(0, len(l.Path)-2):]
	if len(path) == 2 {
		return shorten(strings.TrimSuffix(path[0], ":")) + separator + shorten(path[1])
	}
	return shorten(path[0])
}

// shorten cuts a long heading at a word.
func shorten(text string) string {
	const limit = 60
	if len(text) <= limit {
		return text
	}
	end := strings.LastIndexByte(text[:limit], ' ')
	if end < limit/2 {
		end = limit
	}
	return strings.TrimRight(strings.ToValidUTF8(text[:end], ""), ",;: ") + "…"
}
