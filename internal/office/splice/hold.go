package splice

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The reasons for holding an edit that this package gives. People read them.
const (
	reasonNoParagraph = "the paragraph is no longer in the document"
	reasonOtherText   = "the text there is no longer what was expected"
	reasonCharacter   = "the new text has a character that an Office file cannot hold"
	reasonNewBreak    = "the new text has a tab or a line break, which must be typed in Office"
	reasonEmpty       = "the paragraph is empty, so there is no text to take the formatting from"
	reasonTab         = "the text runs across a tab or a line break; change each side separately"
	reasonBreak       = "the text runs across a note mark, picture or other object; change each side separately"
	reasonRaised      = "the text is partly superscript or subscript; change each part separately"
	reasonInvisible   = "part of the text is hidden; change each part separately"
	reasonField       = "the text is the result of a field, which Office would overwrite; change what the field shows in Office"
	reasonSymbol      = "the change touches a special hyphen or symbol, which must be changed in Office"
	reasonJoined      = "the text runs on across a deleted paragraph mark; accept or reject that tracked change first"
	reasonOddMarkup   = "the text is stored in a form that Office does not write; open the file in Office and save it again"
	reasonUnbound     = "Word refills this content control from data stored in the file, which cannot be changed with it; change it in Word"
	reasonControlEdge = "the text is partly inside a content control and partly outside; change each part separately"
	reasonOverlap     = "another change touches the same text, or a copy that Office keeps the same"
)

// A replacement puts text in place of paragraph.Text()[start:end].
type replacement struct {
	paragraph  *Paragraph
	start, end int
	text       string
}

func (r replacement) changes() []change {
	return diff(r.start, r.paragraph.Text()[r.start:r.end], r.text)
}

func (r replacement) pieces() []piece { return r.paragraph.piecesIn(r.start, r.end) }

// hold returns why r cannot be made in its own paragraph, or "".
func (r replacement) hold() string {
	p := r.paragraph
	nextBreak, _ := slices.BinarySearch(p.breaks, r.start+1)
	switch {
	case p.hold != "":
		return p.hold
	case len(p.pieces) == 0:
		return reasonEmpty
	case strings.ContainsAny(p.Text()[r.start:r.end], "\t\n"):
		return reasonTab
	case !utf8.ValidString(r.text) || strings.ContainsFunc(r.text, isForbidden):
		return reasonCharacter
	case strings.ContainsAny(r.text, "\t\r\n"):
		return reasonNewBreak
	case nextBreak < len(p.breaks) && p.breaks[nextBreak] < r.end:
		return reasonBreak
	case r.start < p.head || r.end > len(p.Text())-p.tail:
		return reasonJoined
	}
	pieces := r.pieces()
	for _, piece := range pieces {
		if reason := piece.hold(pieces[0].Traits); reason != "" {
			return reason
		}
	}
	// A symbol may stand in the text, as a minus sign often does, so long as it stays.
	for _, c := range r.changes() {
		if slices.ContainsFunc(p.touched(c), func(piece piece) bool { return !piece.node.Exists() }) {
			return reasonSymbol
		}
	}
	return ""
}

// hold returns why text with these traits cannot be in an edit that starts in first, or "".
func (t Traits) hold(first Traits) string {
	switch {
	case t.Hold != "":
		return t.Hold
	case t.Field != 0:
		return reasonField
	case t.Raised != first.Raised:
		return reasonRaised
	case t.Invisible != first.Invisible:
		return reasonInvisible
	case t.Control != nil && t.Control.binding == nil:
		return reasonUnbound
	}
	return ""
}

// touched returns the pieces that c alters. The first takes the new text.
func (p *Paragraph) touched(c change) []piece {
	return p.piecesIn(c.host, max(c.End, c.host+1))
}
