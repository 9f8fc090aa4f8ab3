package fact

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/sheet"
)

// setting is what the tables of one sheet have in common.
type setting struct {
	// frame is set for a table of a document.
	frame *Frame
	first *Table
	// top is the first paragraph of text on the sheet.
	top []textLine
	// shared says that top stands apart from the first table, and so speaks for
	// all; general says that it is not that table's title either.
	shared, general bool
}

// textLine is a row of words outside any table.
type textLine struct {
	*phrase
	bold bool
	// opens says that a blank row comes before it.
	opens bool
	// named says that it is a name with its value.
	named bool
}

// maxNotes bounds the lines of text that are kept for one table.
const maxNotes = 8

// textLines reads rows as lines of text. A name and its value make one line.
func (g *grid) textLines(rows []row) []textLine {
	var lines []textLine
	opens := false
	for i, r := range rows {
		opens = opens || i == 0 || !r.follows(rows[i-1])
		var phrases []*phrase
		for cell := range g.filled(r) {
			if g.classes[cell] != absent && len(phrases) < maxNotes && !g.showsToday(cell) {
				phrases = append(phrases, g.phrase(cell))
			}
		}
		// A name in one cell and its value in the next, as a pivot table's filter has them.
		pair := r.cells.to == r.cells.from+2 && g.col(r.cells.from+1) == g.col(r.cells.from)+1 && len(phrases) == 2 && !phrases[1].onlyUnit
		for j := 0; j < len(phrases); j++ {
			p, named := phrases[j], false
			if j+1 < len(phrases) && (strings.HasSuffix(p.text, ":") || len(phrases) == 2 && (isAside(p.text) || isSettingName(p.text) || pair)) {
				j++
				p, named = g.phrases.read(p.text+" "+phrases[j].text), true
			}
			if !isAside(p.text) {
				lines, opens = append(lines, textLine{p, g.style(r.cells.from).Bold, opens, named}), false
			}
		}
	}
	if len(lines) > maxNotes {
		lines = slices.Delete(lines, maxNotes/2, len(lines)-maxNotes/2)
	}
	return lines
}

// showsToday reports whether a cell changes with the day on which the file is saved.
func (g *grid) showsToday(cell int32) bool {
	c := g.sheet.Cells[cell]
	if c.Flags&sheet.Formula == 0 {
		return false
	}
	formula := strings.ToUpper(g.sheet.Formula(int(c.Row), int(c.Col)))
	return strings.Contains(formula, "TODAY(") || strings.Contains(formula, "NOW(")
}

// describe gives t its title, notes and meaning.
func (s *setting) describe(g *grid, t *Table, b *block) {
	own := g.textLines(b.above)
	var outer []textLine
	switch {
	case s.frame != nil:
		outer = s.frameLines(g)
	case s.first == nil:
		own, outer = s.begin(t, b, own)
	default:
		own, outer = s.inherit(t, own)
	}
	lines := slices.Concat(outer, own)
	for _, p := range b.notes[:min(len(b.notes), maxNotes)] {
		lines = append(lines, textLine{phrase: p})
	}
	for _, l := range g.textLines(b.below) {
		if l.isUnitLine() {
			lines = append(lines, l)
		}
	}
	switch {
	case s.frame != nil && s.frame.Title != "":
		t.Title = tidy(s.frame.Title)
	case titleOf(own) != "":
		t.Title = titleOf(own)
	case s.frame == nil:
		t.Title = titleOf(outer)
	}
	said := asTitle(g.phrases.read(g.sheet.Name))
	if t != s.first && s.shared {
		for _, l := range s.top {
			said = asTitle(l.phrase).under(said)
		}
	}
	for _, l := range lines {
		if l.text != t.Title && !slices.Contains(t.Notes, l.text) {
			t.Notes = append(t.Notes, l.text)
		}
		said = asTitle(l.phrase).under(said)
	}
	t.Meaning = said.Meaning
	// Where columns name their scenarios, a title's is not that of the others.
	if slices.ContainsFunc(t.Cols, func(l Line) bool { return l.Scenario != "" }) {
		t.Scenario = ""
	}
}

func (s *setting) frameLines(g *grid) []textLine {
	var lines []textLine
	for _, text := range append([]string{s.frame.Title}, s.frame.Notes...) {
		if p := g.phrases.read(text); p.text != "" {
			lines = append(lines, textLine{phrase: p})
		}
	}
	return lines
}

// begin parts the text above a sheet's first table into the table's and the sheet's.
func (s *setting) begin(t *Table, b *block, lines []textLine) (own, outer []textLine) {
	s.first, s.top = t, lines
	for i := len(lines) - 1; i > 0; i-- {
		if lines[i].opens && titleOf(lines[i:]) != "" {
			s.top, s.shared, s.general = lines[:i], true, true
			return lines[i:], lines[:i]
		}
	}
	if len(lines) > 0 {
		next := b.body[0]
		if len(b.headings) > 0 {
			next = b.headings[0]
		}
		// A few settings under the sheet's title do not take that title for themselves.
		s.general = len(b.headings) == 0 && len(t.Rows) <= 4 && len(t.Cols) == 1
		s.shared = s.general || !next.follows(b.above[len(b.above)-1])
	}
	return lines, nil
}

// inherit gives a later table what the top of the sheet says of it.
func (s *setting) inherit(t *Table, lines []textLine) (own, outer []textLine) {
	if s.general {
		return lines, s.top
	}
	for _, l := range s.top {
		t.banner = append(t.banner, l.text)
		if s.shared && l.onlyUnit {
			outer = append(outer, l)
		}
	}
	return lines, outer
}

// titleOf picks the first bold line that is neither a unit nor a setting, or else the first.
func titleOf(lines []textLine) string {
	title := ""
	for _, l := range lines {
		switch {
		case l.onlyUnit || l.named:
		case l.bold:
			return l.text
		case title == "":
			title = l.text
		}
	}
	return title
}

// asTitle is what a text states for every number under it. A title may name a
// percentage, or a period that is only compared with, without being one.
func asTitle(p *phrase) stated {
	s := p.stated
	if isRatio(s.Unit) && !p.onlyUnit && !endsWithRatio(p.text) {
		s.Unit = figure.None
	}
	if !p.onlyUnit {
		s.traits &^= counted | unscaled
	}
	if s.Scenario != "" && compares(p.text) {
		s.Scenario = ""
	}
	if s.Period.Relative != "" {
		s.Period = period.Period{}
	}
	return s
}

func compares(text string) bool {
	return slices.ContainsFunc(wordsOf(text), func(w string) bool {
		return slices.Contains([]string{"vs", "versus", "against", "ahead", "behind", "above", "below", "beat", "missed", "variance"}, w)
	})
}

func endsWithRatio(text string) bool {
	end := strings.LastIndexAny(text, "(,")
	return end >= 0 && readPhrase(text[end:]).onlyUnit || strings.HasSuffix(text, " %")
}
