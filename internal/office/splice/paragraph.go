// Package splice turns edits to the text of paragraphs into changes to the bytes
// of the parts that store them, and holds back those that cannot be made
// faithfully.
//
// A reader builds each [Paragraph] from the elements that it finds, and says
// where else the same text is stored ([Paragraph.AddCopy], [Bind]). [Plan] then
// works out what a list of edits does. No element is added or removed, unless
// the edits are [Result.Tracked]: a run that loses all its text stays, empty.
package splice

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// xmlSpace is the characters that xml:space speaks of.
const xmlSpace = " \t\r\n"

// Paragraph is a paragraph's text and the elements that it is stored in.
// It must not be copied.
type Paragraph struct {
	// Node is the paragraph's own element.
	Node xmltree.Node

	text   strings.Builder
	pieces []piece // in order, none empty, covering all of text
	breaks []int   // sorted offsets
	copies []*Paragraph
	hold   string
	// The first head and the last tail bytes are parts of words that go on in another paragraph.
	head, tail int
}

// Traits say how a stretch of text is not ordinary.
type Traits struct {
	Raised, Invisible, Bold bool
	// Pending marks a tracked insertion by [Author] that nobody has accepted yet.
	Pending bool
	// Field is doc.Counter or doc.Field in the result of a field, and otherwise 0.
	Field doc.MarkKind
	// Hold is why the text cannot be edited, or "".
	Hold string
	// Control is the bound content control that the text is in, or nil.
	Control *Control
}

// A piece is the text that one element gives.
type piece struct {
	Traits
	start, end int
	// node holds the characters. It does not exist for a tab, break or symbol.
	node xmltree.Node
}

// Text returns the paragraph's text.
func (p *Paragraph) Text() string { return p.text.String() }

// AddText appends the characters of a text element.
func (p *Paragraph) AddText(node xmltree.Node, traits Traits) {
	text := node.Text()
	if node.First().Exists() || strings.ContainsFunc(text, isForbidden) {
		traits.Hold = reasonOddMarkup
	}
	start, end := shown(node, text)
	p.add(text[start:end], node, traits)
}

// isForbidden reports whether XML has no way to write r.
func isForbidden(r rune) bool {
	return r < ' ' && !strings.ContainsRune(xmlSpace, r) || r == 0xFFFE || r == 0xFFFF
}

// shown returns the range of an element's text that is displayed: Word drops
// the spaces at the edges of an element that is not marked to keep them.
func shown(node xmltree.Node, text string) (start, end int) {
	if !dropsSpace(node) {
		return 0, len(text)
	}
	start = len(text) - len(strings.TrimLeft(text, xmlSpace))
	return start, start + len(strings.TrimRight(text[start:], xmlSpace))
}

func dropsSpace(node xmltree.Node) bool { return node.Is(xmlscan.Word, "t") && !node.KeepsSpace() }

// AddSymbol appends a character that is stored as an element, such as a tab.
func (p *Paragraph) AddSymbol(symbol rune, traits Traits) {
	p.add(string(symbol), xmltree.Node{}, traits)
}

func (p *Paragraph) add(text string, node xmltree.Node, traits Traits) {
	if text == "" {
		return
	}
	start := p.text.Len()
	p.text.WriteString(text)
	p.pieces = append(p.pieces, piece{traits, start, p.text.Len(), node})
	if traits.Control != nil {
		traits.Control.extend(p, start, p.text.Len())
	}
}

// AddBreak records that a note mark or an object follows the text so far.
func (p *Paragraph) AddBreak() {
	if n := len(p.breaks); n == 0 || p.breaks[n-1] != p.text.Len() {
		p.breaks = append(p.breaks, p.text.Len())
	}
}

// AddCopy records that twin, which has the same text, must get every edit that p gets.
func (p *Paragraph) AddCopy(twin *Paragraph) { p.copies = append(p.copies, twin) }

// Copies returns the paragraphs that were given to AddCopy.
func (p *Paragraph) Copies() []*Paragraph { return p.copies }

// HasCopy reports whether AddCopy was called.
func (p *Paragraph) HasCopy() bool { return len(p.copies) > 0 }

// Hold refuses all edits to the paragraph, for a reason that people will read.
func (p *Paragraph) Hold(reason string) { p.hold = cmp.Or(p.hold, reason) }

// Join records that p runs on into next, because the mark between them is deleted.
func (p *Paragraph) Join(next *Paragraph) {
	before, after := p.Text(), next.Text()
	tail := len(before) - 1 - strings.LastIndexAny(before, xmlSpace)
	head := strings.IndexAny(after+" ", xmlSpace)
	if tail > 0 && head > 0 {
		p.tail, next.head = tail, head
	}
}

// Emphasis reports whether some of the text, spaces aside, is bold, and whether some is not.
func (p *Paragraph) Emphasis() (bold, plain bool) {
	for _, piece := range p.pieces {
		if strings.TrimSpace(p.Text()[piece.start:piece.end]) != "" {
			bold, plain = bold || piece.Bold, plain || !piece.Bold
		}
	}
	return bold, plain
}

// Marks returns the stretches that are not ordinary text, sorted by their starts.
func (p *Paragraph) Marks() []doc.Mark {
	var marks []doc.Mark
	for _, at := range p.breaks {
		marks = append(marks, doc.Mark{Kind: doc.Break, Start: at, End: at})
	}
	var latest [doc.Invisible + 1]int // for each kind, one more than the index of its last mark
	mark := func(kind doc.MarkKind, start, end int) {
		if i := latest[kind] - 1; i >= 0 && marks[i].End == start {
			marks[i].End = end
			return
		}
		marks = append(marks, doc.Mark{Kind: kind, Start: start, End: end})
		latest[kind] = len(marks)
	}
	for _, piece := range p.pieces {
		if piece.Raised {
			mark(doc.Raised, piece.start, piece.end)
		}
		if piece.Field != 0 {
			mark(piece.Field, piece.start, piece.end)
		}
		if piece.Invisible {
			mark(doc.Invisible, piece.start, piece.end)
		}
	}
	slices.SortStableFunc(marks, func(a, b doc.Mark) int { return cmp.Compare(a.Start, b.Start) })
	return marks
}

// piecesIn returns the pieces that hold any of Text()[start:end]. For an empty
// range it returns the one piece that text put there would join, if there is any.
func (p *Paragraph) piecesIn(start, end int) []piece {
	if start == end {
		start, end = max(0, start-1), max(1, end)
	}
	from := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].end > start })
	to := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].start >= end })
	return p.pieces[from:to]
}
