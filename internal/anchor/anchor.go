// Package anchor recognises a figure again after its document was edited.
//
// An Anchor describes a figure by its surroundings: its sentence, or its row
// and column, and the heading above. Its position is only for showing. Follow
// pairs the anchors of one version of a document with those of another.
package anchor

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
)

// Place is where something stands, as tieout's output gives it.
type Place struct {
	File    string `json:"file"`
	Surface string `json:"surface"`
	Where   string `json:"where"`
	*Position
	*Detail
}

// Position finds a piece of text in a document.
type Position struct {
	Part      string `json:"part"`
	Paragraph int    `json:"paragraph"`
	// Offset counts code points.
	Offset int `json:"offset"`
}

// At returns the place of a byte offset in one of d's paragraphs.
func At(d *mention.Document, paragraph, start int) Place {
	p := d.Paragraphs[paragraph]
	surface, detail := SurfaceOf(&p)
	return Place{d.File, surface, d.Where(paragraph), &Position{p.Part, p.Index, utf8.RuneCountInString(p.Text[:start])}, detail}
}

// OfObject returns the place of a picture or the like in d.
func OfObject(d *mention.Document, o doc.Object) Place {
	place := Place{File: d.File, Surface: PageSurface, Where: o.Part}
	switch {
	case o.Slide > 0:
		place.Where = "slide " + strconv.Itoa(o.Slide)
	case o.Near >= 0:
		place.Where = d.Where(o.Near)
	}
	return place
}

// Setting is what gives a figure its meaning. If it changes, someone has
// edited the figure or the words that say what it is.
type Setting struct {
	// Text is the figure as written.
	Text string `json:"text"`
	// Words are the figure's sentence, or its row and column headings, with
	// "{}" for the figure and "#" for any other.
	Words string `json:"words"`
	// Heading is the heading or slide title above, and its table's title.
	Heading string `json:"heading,omitempty"`
	// Outer are the headings above that one, and Lead is the sentence before.
	// They matter where the figure's own words leave something unsaid.
	Outer string `json:"outer,omitempty"`
	Lead  string `json:"lead,omitempty"`
	// Label is the last few lines since Heading that head text without being styled so,
	// and Period is those of the document's title page. They matter in the same way.
	Label  string `json:"label,omitempty"`
	Period string `json:"period,omitempty"`
	// Currency is the figure's own, or that of its table's headings.
	Currency string `json:"currency,omitempty"`
}

// Anchor is one figure as it was last seen.
type Anchor struct {
	Setting
	Position
	Where string `json:"where"`
	// Surface is "" for text.
	Surface string  `json:"surface,omitempty"`
	Detail  *Detail `json:"detail,omitempty"`
	// Sentence is for showing; it is "" for a figure that stands alone.
	Sentence string `json:"sentence,omitempty"`
	// Near is a hash of the neighbouring text, and Slide a slide's or a node's id. Both
	// serve only to tell apart figures whose settings are the same.
	Near  string `json:"near,omitempty"`
	Slide string `json:"slide,omitempty"`
}

// Place returns where a stands in the given file.
func (a Anchor) Place(file string) Place {
	return Place{file, cmp.Or(a.Surface, TextSurface), a.Where, &a.Position, a.Detail}
}

// reach is how many bytes on each side of a figure count as its sentence. It
// keeps anchors small in a paragraph of numbers that has no full stop.
const reach = 300

// All returns an anchor for each of d's mentions.
func All(d *mention.Document) []Anchor {
	s, labels, titled := survey(d), recentLabels(d), titlePeriods(d)
	anchors := make([]Anchor, len(d.Mentions))
	offset, counted := 0, 0 // code points before byte number counted, in the current paragraph
	for i, m := range d.Mentions {
		p := d.Paragraphs[m.Paragraph]
		if i == 0 || d.Mentions[i-1].Paragraph != m.Paragraph {
			offset, counted = 0, 0
		}
		offset, counted = offset+utf8.RuneCountInString(p.Text[counted:m.Start]), m.Start

		from, to := window(p.Text, max(m.SentenceStart, m.Start-reach), min(m.SentenceEnd, m.End+reach))
		from, to = min(from, m.Start), max(to, m.End)
		a := Anchor{
			Setting:  Setting{Text: m.Text, Words: s.mask(i, from, to), Heading: s.headings[m.Paragraph], Label: labels[m.Paragraph], Period: titled, Currency: m.Currency},
			Position: Position{p.Part, p.Index, offset},
			Where:    d.Where(m.Paragraph),
			Near:     s.near(m),
			Slide:    p.SlideID,
		}
		if d.Kind == doc.Page {
			a.Slide = p.Node
		}
		if p.Story == doc.Body && p.Slide == 0 {
			a.Outer = s.outer(m.Paragraph)
		}
		if m.Grid == nil {
			a.Lead = s.lead(i)
		}
		if sentence := strings.TrimSpace(p.Text[from:to]); sentence != m.Text {
			a.Sentence = sentence
		}
		switch {
		case m.Grid != nil:
			s.addGrid(&a.Setting, *m.Grid)
		case p.On != nil:
			point := d.Paragraphs[*p.On].Datum
			a.Words = tidy(point.Series + " | " + point.Category + " | label " + a.Words + pointName(point))
		case !hasLetters(a.Words) || p.Cell != nil:
			a.Words = s.label(m.Paragraph, -1) + " | " + a.Words + " | " + s.label(m.Paragraph, +1)
		}
		if p.Form != doc.Prose || d.Kind == doc.Page {
			a.Surface, a.Detail = SurfaceOf(&p)
			a.Words += pointName(p.Datum)
		}
		anchors[i] = a
	}
	return anchors
}

// Separator parts the lines of a setting's Label, and the periods of its Period.
const Separator = " / "

// recentLabels gives each paragraph its label after those just before it, since the last may be only a caption.
func recentLabels(d *mention.Document) []string {
	const most = 3
	labels := d.Labels()
	var recent []string
	for i, label := range labels {
		switch p := &d.Paragraphs[i]; {
		case p.Story != doc.Body || p.Form != doc.Prose:
			continue
		case label == "":
			recent = nil
		case len(recent) == 0 || recent[len(recent)-1] != label:
			recent = append(recent[max(0, len(recent)+1-most):], label)
		}
		labels[i] = strings.Join(recent, Separator)
	}
	return labels
}

func titlePeriods(d *mention.Document) string {
	var names []string
	for _, p := range d.TitlePeriods() {
		names = append(names, p.String())
	}
	return strings.Join(names, Separator)
}

// window narrows a range of bytes to whole characters.
func window(text string, from, to int) (int, int) {
	for from < to && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > from && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	return from, to
}

// surroundings is what All works out once for a whole document.
type surroundings struct {
	*mention.Document
	masked   []string // each paragraph, with "#" for its figures
	headings []string // the masked heading above each paragraph
	rows     map[[2]int]string
}

func survey(d *mention.Document) *surroundings {
	s := &surroundings{Document: d, masked: make([]string, len(d.Paragraphs)), rows: map[[2]int]string{}}
	rowText := map[[2]int][]string{}
	next := 0
	for i, p := range d.Paragraphs {
		var b strings.Builder
		at := 0
		for ; next < len(d.Mentions) && d.Mentions[next].Paragraph == i; next++ {
			m := d.Mentions[next]
			b.WriteString(p.Text[at:m.Start] + "#")
			at = m.End
			if m.Grid != nil {
				row := [2]int{m.Grid.Table, m.Grid.Row}
				rowText[row] = append(rowText[row], m.Text)
			}
		}
		whole := tidy(b.String() + p.Text[at:])
		_, end := window(whole, 0, min(len(whole), reach))
		s.masked[i] = whole[:end]
	}
	for row, texts := range rowText {
		s.rows[row] = hash(texts...)
	}
	s.findHeadings()
	return s
}

func (s *surroundings) findHeadings() {
	// A slide's title may come after the shapes that it heads.
	titles := map[int]string{}
	for i, p := range s.Paragraphs {
		if p.Slide > 0 && p.Role == doc.Heading {
			titles[p.Slide] = strings.TrimSpace(titles[p.Slide] + " " + s.masked[i])
		}
	}
	s.headings = make([]string, len(s.Paragraphs))
	last := ""
	for i, p := range s.Paragraphs {
		switch {
		case p.Datum != nil && p.Host == nil:
			s.headings[i] = p.Datum.Sheet
		case p.Host != nil && p.Slide == 0:
			s.headings[i] = s.headingOver(p.Host.Near)
		case p.Role == doc.Heading:
			last = s.masked[i] // and a heading's own figures have none above them
		case p.Slide > 0:
			s.headings[i] = titles[p.Slide]
		case p.Story == doc.Body:
			s.headings[i] = last
		}
		if p.Story != doc.Body {
			s.headings[i] = strings.TrimSpace(s.headings[i] + " (" + string(p.Story) + ")")
		}
	}
}

func (s *surroundings) outer(paragraph int) string {
	headings := s.Headings(paragraph)
	return withoutNumbers(strings.Join(headings[:max(len(headings)-1, 0)], " / "))
}

func (s *surroundings) lead(self int) string {
	const longest = 120
	m := s.Mentions[self]
	text := s.Paragraphs[m.Paragraph].Text
	from, to := window(text, max(m.SentenceStart-longest, 0), m.SentenceStart)
	return withoutNumbers(text[from:to])
}

// withoutNumbers drops the words that start with a digit or a sign, other than
// years, so that a text stays the same when its figures are updated.
func withoutNumbers(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsLetter(first) && !strings.HasPrefix(word, "20")
	}), " ")
}

// headingOver returns the heading that an object in a paragraph stands under.
func (s *surroundings) headingOver(paragraph int) string {
	switch {
	case paragraph < 0:
		return ""
	case s.Paragraphs[paragraph].Role == doc.Heading:
		return s.masked[paragraph]
	}
	return s.headings[paragraph]
}

// mask returns a stretch of the paragraph of mention self, with its figures masked.
func (s *surroundings) mask(self, from, to int) string {
	paragraph := s.Mentions[self].Paragraph
	text := s.Paragraphs[paragraph].Text
	first := self
	for first > 0 && s.Mentions[first-1].Paragraph == paragraph && s.Mentions[first-1].End > from {
		first--
	}
	var b strings.Builder
	for i := first; i < len(s.Mentions) && s.Mentions[i].Paragraph == paragraph && s.Mentions[i].Start < to; i++ {
		b.WriteString(text[from:max(from, s.Mentions[i].Start)])
		if i == self {
			b.WriteString("{}")
		} else {
			b.WriteString("#")
		}
		from = min(to, s.Mentions[i].End)
	}
	return tidy(b.String() + text[from:to])
}

// addGrid puts a table cell's headings, and the period and scale that its table states, in its setting.
func (s *surroundings) addGrid(setting *Setting, at mention.GridRef) {
	grid := s.Grids[at.Table]
	words := []string{strings.Join(grid.Rows[at.Row].Path, " / "), strings.Join(grid.Cols[at.Col].Path, " / "), setting.Words}
	setting.Currency = cmp.Or(setting.Currency, grid.Rows[at.Row].Currency, grid.Cols[at.Col].Currency, grid.Currency)
	if !grid.Period.IsZero() {
		words = append(words, grid.Period.String())
	}
	if grid.Scale != 0 {
		words = append(words, "1e"+strconv.Itoa(grid.Scale))
	}
	setting.Words = tidy(strings.Join(words, " | "))
	if title := tidy(grid.Title); title != "" && title != setting.Heading {
		setting.Heading += " / " + title
	}
}

// Scale returns the power of ten that the headings in a table cell's Words give, or 0.
func Scale(words string) int {
	parts := strings.Split(words, " | ")
	if len(parts) < 3 {
		return 0
	}
	ofTable := 0
	if power, stated := strings.CutPrefix(parts[len(parts)-1], "1e"); stated {
		ofTable, _ = strconv.Atoi(power) // other words give 0
	}
	return cmp.Or(fact.Stated(parts[:2]...).Scale, ofTable)
}

// label returns the nearest words before or after a figure that stands alone,
// as on a KPI card. A shape that has words of its own is not left.
func (s *surroundings) label(paragraph, step int) string {
	const farthest = 3
	here := s.Paragraphs[paragraph]
	labelled := false
	for _, i := range []int{paragraph - 1, paragraph + 1} {
		labelled = labelled || here.Shape != "" && s.sameShape(paragraph, i) && hasLetters(s.masked[i])
	}
	for n, i := 0, paragraph+step; n < farthest && i >= 0 && i < len(s.Paragraphs); n, i = n+1, i+step {
		if s.Paragraphs[i].Part != here.Part || s.Paragraphs[i].Host != here.Host || labelled && !s.sameShape(paragraph, i) {
			break
		}
		if hasLetters(s.masked[i]) {
			return s.masked[i]
		}
	}
	return ""
}

func (s *surroundings) sameShape(a, b int) bool {
	return b >= 0 && b < len(s.Paragraphs) && s.Paragraphs[a].Part == s.Paragraphs[b].Part && s.Paragraphs[a].Host == s.Paragraphs[b].Host &&
		s.Paragraphs[a].Shape == s.Paragraphs[b].Shape
}

func (s *surroundings) near(m mention.Mention) string {
	if m.Grid != nil {
		return s.rows[[2]int{m.Grid.Table, m.Grid.Row}]
	}
	return hash(s.masked[m.Paragraph], s.label(m.Paragraph, -1))
}

// tidy makes every run of spaces one plain space, since Office changes them as it pleases.
func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func hash(texts ...string) string {
	h := fnv.New32a()
	for _, text := range texts {
		_, _ = h.Write([]byte(text + "\x00")) // a hash never fails
	}
	return fmt.Sprintf("%08x", h.Sum32())
}
