package mention

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/office/doc"
)

// reach is how many paragraphs before or after a table may be about it.
const reach = 6

// caption finds the words round a table. Its name is its caption, if it has
// one; its title is that, or else the heading that it stands under.
func (d *Document) caption(index int) (name, title string, notes []string) {
	first, last := d.extent(index)
	if first < 0 {
		return "", "", nil
	}
	name, notes = d.wordsBefore(first)
	below, units := d.wordsAfter(last)
	if name == "" {
		name = below
	}
	title = name
	if chain := d.Headings(first); len(chain) > 0 {
		if heading := chain[len(chain)-1]; title == "" {
			title = heading
		} else if d.Paragraphs[first].Slide > 0 {
			notes = slices.Insert(notes, 0, heading)
		}
	}
	return name, title, append(notes, units...)
}

// extent returns the first and last paragraph of a table, or -1.
func (d *Document) extent(index int) (first, last int) {
	first, last = -1, -1
	for _, c := range d.Tables[index].Cells {
		if len(c.Paragraphs) > 0 {
			if first < 0 {
				first = c.Paragraphs[0]
			}
			last = c.Paragraphs[len(c.Paragraphs)-1]
		}
	}
	return first, last
}

// beside returns paragraph i if it is in the same flow of text as a table's
// paragraph, and in no table.
func (d *Document) beside(i, inTable int) *doc.Paragraph {
	if i < 0 || i >= len(d.Paragraphs) {
		return nil
	}
	if p := &d.Paragraphs[i]; p.Cell == nil && p.Host == nil && p.Part == d.Paragraphs[inTable].Part {
		return p
	}
	return nil
}

// wordsBefore reads upwards from a table: unit lines, a caption, and the
// sentence that brings the table in.
func (d *Document) wordsBefore(first int) (name string, notes []string) {
	for i := first - 1; i >= first-reach; i-- {
		p := d.beside(i, first)
		if p == nil || p.Role == doc.Heading && p.Slide == 0 {
			break
		}
		text := plain(p)
		switch {
		case text == "" || p.Role == doc.Heading:
			continue
		case fact.IsUnitLine(text):
			notes = slices.Insert(notes, 0, text)
			continue
		case isCaption(p, text) && name == "" && !d.captionsTableAbove(i):
			name = text
			continue
		case name == "" && !isCaption(p, text):
			if lead := leadIn(text); lead != "" {
				notes = slices.Insert(notes, 0, lead)
			}
		}
		break
	}
	return name, notes
}

// wordsAfter reads the caption and the unit line under a table.
func (d *Document) wordsAfter(last int) (name string, units []string) {
	for i := last + 1; i <= last+reach; i++ {
		p := d.beside(i, last)
		if p == nil {
			break
		}
		switch text := plain(p); {
		case text == "":
		case d.leadsToTable(i):
			return name, units
		case fact.IsUnitLine(text):
			units = append(units, text)
		case name == "" && isCaption(p, text) && (i == last+1 || p.Slide > 0) && !startsWith(text, "figure", "chart"):
			name = text
		case p.Slide == 0:
			return name, units
		}
	}
	return name, units
}

// leadsToTable reports whether a table follows paragraph i, with at most a unit line between.
func (d *Document) leadsToTable(i int) bool {
	for next := i + 1; next <= i+2 && next < len(d.Paragraphs); next++ {
		p := &d.Paragraphs[next]
		if p.Cell != nil {
			return p.Part == d.Paragraphs[i].Part
		}
		if !fact.IsUnitLine(plain(p)) {
			break
		}
	}
	return false
}

// captionsTableAbove reports whether paragraph i touches the table above it and not the one below.
func (d *Document) captionsTableAbove(i int) bool {
	return i > 0 && d.Paragraphs[i-1].Cell != nil && d.Paragraphs[i-1].Part == d.Paragraphs[i].Part && !d.leadsToTable(i)
}

// isCaption also takes "Table 3: Revenue" for one, whatever its style, but not "Table 3 shows".
func isCaption(p *doc.Paragraph, text string) bool {
	if p.Role == doc.Caption {
		return true
	}
	words := strings.SplitN(text, " ", 4)
	if len(words) < 2 || !startsWith(text, "table", "exhibit", "schedule") || !strings.ContainsAny(words[1], "0123456789") {
		return false
	}
	return len(words) == 2 || strings.ContainsAny(words[1][len(words[1])-1:], ":.") || words[2][0] < 'a' || words[2][0] > 'z'
}

func startsWith(text string, words ...string) bool {
	first, _, _ := strings.Cut(text, " ")
	return slices.Contains(words, strings.ToLower(first))
}

// leadIn returns the last sentence of a paragraph if it introduces a table, or
// the paragraph if it is as short as a title.
func leadIn(text string) string {
	s := splitter{text: text}
	start, end := s.around(len(text)-1, len(text))
	last := text[start:end]
	lower := strings.ToLower(last)
	if strings.HasSuffix(last, ":") || strings.Contains(lower, "follow") || strings.Contains(lower, "table") ||
		strings.HasSuffix(strings.TrimSuffix(lower, "."), "below") || start == 0 && len(text) <= 80 && !strings.HasSuffix(text, ".") {
		return last
	}
	return ""
}
