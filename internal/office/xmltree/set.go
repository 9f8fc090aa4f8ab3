package xmltree

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tieout/tieout/internal/office/xmlscan"
)

// Spot is the text of an element that has no children, or the value of one of its attributes.
type Spot struct {
	Node Node
	// Attribute has no prefix. It is "" for the element's text.
	Attribute string
}

// Text returns what is stored at s.
func (s Spot) Text() string {
	if s.Attribute != "" {
		return s.Node.Attr("", s.Attribute)
	}
	return s.Node.Text()
}

// bounds returns where s lies in its part's text.
func (s Spot) bounds() (start, end int, ok bool) {
	e := s.Node.element()
	if s.Attribute == "" {
		return int(e.open), int(e.closing), e.open < e.closing && !s.Node.First().Exists()
	}
	tag := xmlscan.New(s.Node.tree.text[e.start:e.open])
	tag.Next()
	start, end, ok = tag.AttrRange("", s.Attribute)
	return int(e.start) + start, int(e.start) + end, ok
}

// Set returns the part, in its own encoding, with new text at some spots. All other bytes stay as they are.
func (t *Tree) Set(texts map[Spot]string) ([]byte, error) {
	changes := make([]Change, 0, len(texts))
	for spot, text := range texts {
		start, end, ok := spot.bounds()
		if !ok || spot.Node.tree != t {
			return nil, errors.New("xmltree: a spot holds no text in this part")
		}
		escaped, err := t.appendEscaped(nil, text)
		if err != nil {
			return nil, err
		}
		changes = append(changes, Change{start, end, string(escaped)})
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Start, b.Start) })
	return t.encoding.Encode([]byte(Apply(string(t.text), changes))), nil
}
