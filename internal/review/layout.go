package review

import (
	"math"
	"slices"
	"sort"
	"unicode"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/tint"
)

// Box is a rectangle on a page: left, top, right and bottom, in points from the top left corner.
type Box [4]float32

func (b Box) with(other Box) Box {
	return Box{min(b[0], other[0]), min(b[1], other[1]), max(b[2], other[2]), max(b[3], other[3])}
}

// adjoins reports whether next stands beside b on its line or, in text that is turned, above or below it.
func (b Box) adjoins(next Box, turned bool) bool {
	along, across := 0, 1
	if turned {
		along, across = 1, 0
	}
	size := min(b[across+2]-b[across], next[across+2]-next[across])
	shared := min(b[across+2], next[across+2]) - max(b[across], next[across])
	gap := max(b[along], next[along]) - min(b[along+2], next[along+2])
	return shared > size/2 && gap <= size
}

// Glyph is one character as it is drawn. Spaces are not glyphs.
type Glyph struct {
	Char   rune
	Box    Box
	Colour tint.Colour
}

// Sheet is a drawn page, with its glyphs in the order in which they were drawn.
type Sheet struct {
	Width, Height float32
	Glyphs        []Glyph
}

// Layout says where a document's text is on its pages.
type Layout struct {
	Pages []Page
	// Showings has, for each paragraph that was found, every time that it is
	// drawn: once, or on each page for a header or a table's repeated headings.
	Showings map[int][]Showing
}

// Page is the size of a page in points.
type Page struct {
	Width  float32 `json:"width"`
	Height float32 `json:"height"`
	// Overflow is how far text runs off the foot of a slide. The page's picture is that much taller, and shows it.
	Overflow float32 `json:"overflow,omitempty"`
}

// MaxOverflow bounds a page's Overflow, as a multiple of its height.
const MaxOverflow = 2

// overflowMargin is the room, in points, below the middle of the last line that overflows.
const overflowMargin = 24

// Showing is the letters of one paragraph that were found, in the order of its text.
type Showing []Letter

// Letter is one character of a paragraph on a page.
type Letter struct {
	// Offset counts code points. It is [whole] for the label of a chart's point, which has a format of its own.
	Offset int32
	// Page counts from 0.
	Page int32
	Box  Box
	// Apart says that other glyphs of its paragraph are drawn between it and the letter before.
	Apart bool
	// Begins says that it starts a word.
	Begins bool
}

const whole = -1

// drawn is a glyph of a known paragraph.
type drawn struct {
	Glyph
	page int
}

// Lay finds a document's text in the drawings of its plain and its tinted copy.
func Lay(d *doc.Document, plain, tinted []Sheet) *Layout {
	layout := &Layout{Showings: map[int][]Showing{}}
	owned := map[int][]drawn{}
	for page, sheet := range plain {
		layout.Pages = append(layout.Pages, Page{Width: sheet.Width, Height: sheet.Height})
		if page >= len(tinted) {
			continue
		}
		owners := ownersOf(sheet.Glyphs, tinted[page].Glyphs, d)
		foot := sheet.Height
		if d.Kind == doc.PowerPoint {
			foot += MaxOverflow*sheet.Height - overflowMargin
		}
		for i, g := range sheet.Glyphs {
			x, y := (g.Box[0]+g.Box[2])/2, (g.Box[1]+g.Box[3])/2
			if owners[i] == nobody || x < 0 || y < 0 || x > sheet.Width || y > foot {
				continue
			}
			owned[owners[i]] = append(owned[owners[i]], drawn{g, page})
			if y > sheet.Height {
				layout.Pages[page].Overflow = max(layout.Pages[page].Overflow, float32(int(y-sheet.Height))+overflowMargin)
			}
		}
	}
	for paragraph, glyphs := range owned {
		layout.Showings[paragraph] = showingsOf(&d.Paragraphs[paragraph], glyphs)
	}
	return layout
}

const nobody = -1

// ownersOf gives the paragraph of each plain glyph, or nobody.
func ownersOf(plain, tinted []Glyph, d *doc.Document) []int {
	owners := make([]int, len(plain))
	last := nobody
	for i, twin := range twinsOf(plain, tinted) {
		owners[i] = nobody
		// Text that has one colour in both drawings was not tinted, whatever that colour would stand for.
		if twin == nobody || tinted[twin].Colour == plain[i].Colour {
			continue
		}
		paragraph := tinted[twin].Colour.Paragraph()
		if paragraph < 0 || paragraph >= len(d.Paragraphs) {
			continue
		}
		// A hyperlink on a slide keeps its own colour. It belongs to the paragraph that goes on around it on one line.
		if d.Kind == doc.PowerPoint && last != nobody && owners[last] == paragraph && isOneLine(plain[last:i+1]) {
			for between := last; between < i; between++ {
				owners[between] = paragraph
			}
		}
		owners[i], last = paragraph, i
	}
	return owners
}

func isOneLine(glyphs []Glyph) bool {
	for i := 1; i < len(glyphs); i++ {
		if !glyphs[i-1].Box.adjoins(glyphs[i].Box, false) {
			return false
		}
	}
	return true
}

// twinsOf gives, for each plain glyph, the index of the same glyph in the tinted drawing, or nobody.
func twinsOf(plain, tinted []Glyph) []int {
	twins := make([]int, len(plain))
	if slices.EqualFunc(plain, tinted, func(a, b Glyph) bool { return a.Char == b.Char }) {
		for i := range twins {
			twins[i] = i
		}
		return twins
	}
	// The two differ somewhere, so only the same character at the same place is the same glyph.
	const tolerance = 1.5 // points
	type line struct {
		char rune
		top  int
	}
	lineOf := func(g Glyph, shift int) line { return line{g.Char, int(g.Box[1]/tolerance) + shift} }
	byLine := map[line][]int{}
	for i, g := range tinted {
		byLine[lineOf(g, 0)] = append(byLine[lineOf(g, 0)], i)
	}
	found := 0
	for i, g := range plain {
		twins[i] = nobody
		for _, other := range slices.Concat(byLine[lineOf(g, -1)], byLine[lineOf(g, 0)], byLine[lineOf(g, 1)]) {
			at := tinted[other].Box
			if math.Hypot(float64(at[0]-g.Box[0]), float64(at[1]-g.Box[1])) <= tolerance {
				twins[i] = other
				found++
				break
			}
		}
	}
	// On a page that was laid out otherwise, such as a table one row lower, equal digits meet by chance.
	if found*10 < len(plain)*9 {
		for i := range twins {
			twins[i] = nobody
		}
	}
	return twins
}

// showingsOf lays a paragraph's text over its glyphs, which are in the order of their pages.
func showingsOf(p *doc.Paragraph, glyphs []drawn) []Showing {
	if p.Form == doc.Number {
		label := make(Showing, len(glyphs))
		for i, g := range glyphs {
			label[i] = Letter{Offset: whole, Page: int32(g.page), Box: g.Box}
		}
		return []Showing{label}
	}
	text := lettersOf(p)
	var showings []Showing
	var runsOn []drawn
	for len(glyphs) > 0 {
		n := sort.Search(len(glyphs), func(i int) bool { return glyphs[i].page > glyphs[0].page })
		if p.Story == doc.Header || p.Story == doc.Footer || n >= len(text) {
			showings = append(showings, align(text, glyphs[:n]))
		} else {
			runsOn = append(runsOn, glyphs[:n]...)
		}
		glyphs = glyphs[n:]
	}
	if runsOn != nil {
		showings = append(showings, align(text, runsOn))
	}
	return showings
}

// typed is a character of a paragraph that leaves ink.
type typed struct {
	char   rune
	offset int
	begins bool
}

func lettersOf(p *doc.Paragraph) []typed {
	var letters []typed
	offset, begins := -1, true
	for at, char := range p.Text {
		offset++
		hidden := slices.ContainsFunc(p.Marks, func(m doc.Mark) bool { return m.Kind == doc.Invisible && m.Start <= at && at < m.End })
		if hidden || !Inks(char) {
			begins = begins || hidden || unicode.IsSpace(char)
			continue
		}
		letters, begins = append(letters, typed{fold(char), offset, begins}), false
	}
	return letters
}

// Inks reports whether a character is drawn as a glyph.
func Inks(char rune) bool { return unicode.IsGraphic(char) && !unicode.IsSpace(char) }

// fold makes equal the characters that may be drawn for one another.
func fold(char rune) rune {
	if char == '\u2010' || char == '\u2011' || char == '\u2212' {
		return '-'
	}
	return unicode.ToUpper(char)
}

// align pairs text with glyphs, which may also have a bullet, a hyphen or another page number among them.
func align(text []typed, glyphs []drawn) Showing {
	same := func(i, j int) bool { return text[i].char == fold(glyphs[j].Char) }
	var showing Showing
	previous := -1
	for _, pair := range common(len(text), len(glyphs), same) {
		t, g := text[pair[0]], glyphs[pair[1]]
		showing = append(showing, Letter{int32(t.offset), int32(g.page), g.Box, pair[1] != previous+1, t.begins})
		previous = pair[1]
	}
	return showing
}

// Rect is part of a mark or a word: a box on a page, which counts from 1.
type Rect struct {
	Page int `json:"page"`
	Box  Box `json:"box"`
}

// Find returns where a stretch of a paragraph is drawn, with a rectangle for each line of each showing.
// It returns none unless every character of it was found, one after another.
func (l *Layout) Find(paragraph, start int, text string) []Rect {
	var offsets []int32
	for i, char := range []rune(text) {
		if Inks(char) {
			offsets = append(offsets, int32(start+i))
		}
	}
	var rects []Rect
	for _, showing := range l.Showings[paragraph] {
		if len(showing) > 0 && showing[0].Offset == whole {
			return rectsOf(showing)
		}
		from := sort.Search(len(showing), func(i int) bool { return int(showing[i].Offset) >= start })
		letters := showing[from:min(len(showing), from+len(offsets))]
		complete := slices.EqualFunc(letters, offsets, func(letter Letter, offset int32) bool { return letter.Offset == offset })
		if complete && isUnbroken(letters) {
			rects = append(rects, rectsOf(letters)...)
		}
	}
	return rects
}

// isUnbroken reports whether no other glyph is drawn among letters, unless at the end of a line, as a hyphen is.
func isUnbroken(letters []Letter) bool {
	for i := 1; i < len(letters); i++ {
		if letters[i].Apart && letters[i].Box[0] > letters[i-1].Box[0] {
			return false
		}
	}
	return true
}

func rectsOf(letters []Letter) []Rect {
	var rects []Rect
	for i, letter := range letters {
		if i > 0 && continues(letters[i-1], letter) {
			rects[len(rects)-1].Box = rects[len(rects)-1].Box.with(letter.Box)
		} else {
			rects = append(rects, Rect{int(letter.Page) + 1, letter.Box})
		}
	}
	return rects
}

// continues reports whether next is on the same line as the letter before it.
func continues(before, next Letter) bool {
	const slack = 0.5 // points
	turned := math.Abs(float64(before.Box[0]-next.Box[0])) < slack && math.Abs(float64(before.Box[2]-next.Box[2])) < slack
	return before.Page == next.Page && before.Box.adjoins(next.Box, turned && !next.Begins)
}

// Word is a word on a page, or the part of one that is on one line. Start and End count code points.
type Word struct {
	// Paragraph is an index into the paragraphs of the document's [Side].
	Paragraph int `json:"paragraph"`
	Start     int `json:"start"`
	End       int `json:"end"`
	Box       Box `json:"box"`
}

// Words returns the words on a page, which counts from 1, in the order of the text.
func (l *Layout) Words(page int) []Word {
	var words []Word
	for paragraph, showings := range l.Showings {
		for _, showing := range showings {
			for i, letter := range showing {
				switch {
				case int(letter.Page) != page-1 || letter.Offset == whole:
				case i > 0 && !letter.Begins && continues(showing[i-1], letter):
					word := &words[len(words)-1]
					word.End, word.Box = int(letter.Offset)+1, word.Box.with(letter.Box)
				default:
					words = append(words, Word{paragraph, int(letter.Offset), int(letter.Offset) + 1, letter.Box})
				}
			}
		}
	}
	sort.SliceStable(words, func(i, j int) bool { return words[i].Paragraph < words[j].Paragraph })
	return words
}
