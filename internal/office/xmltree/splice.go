package xmltree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/office/xmlscan"
)

// Change replaces the bytes from Start to End of an element's [Node.Text].
type Change struct {
	Start, End int
	Text       string
}

// Apply returns text with changes made. They are sorted and do not overlap.
func Apply(text string, changes []Change) string {
	var out []byte
	copied := 0
	for _, c := range changes {
		out, copied = append(append(out, text[copied:c.Start]...), c.Text...), c.End
	}
	return string(out) + text[copied:]
}

// Patch is all that changes in one element, which has text and no children.
type Patch struct {
	Node Node
	// Changes are sorted and do not overlap.
	Changes []Change
	// KeepSpace gives the element xml:space="preserve".
	KeepSpace bool
}

// Splice returns the part, in its own encoding, with patches made to different
// elements. All bytes outside those elements stay as they are.
func (t *Tree) Splice(patches []Patch) ([]byte, error) {
	patches = slices.Clone(patches)
	slices.SortFunc(patches, func(a, b Patch) int { return cmp.Compare(a.Node.index, b.Node.index) })
	out := make([]byte, 0, len(t.text)+len(t.text)/16)
	var copied int32
	for _, p := range patches {
		e := p.Node.element()
		if p.Node.tree != t || e.start < copied || e.open == e.closing || p.Node.First().Exists() {
			return nil, errors.New("xmltree: a patch is not to a text element of its own in this part")
		}
		out = append(out, t.text[copied:e.start]...)
		out = appendTag(out, t.text[e.start:e.open], p.KeepSpace)
		var err error
		if out, err = t.appendContent(out, p); err != nil {
			return nil, err
		}
		copied = e.closing
	}
	return t.encoding.Encode(append(out, t.text[copied:]...)), nil
}

func appendTag(out, tag []byte, keepSpace bool) []byte {
	if !keepSpace {
		return append(out, tag...)
	}
	s := xmlscan.New(tag)
	s.Next()
	if start, end, ok := s.AttrRange(xmlscan.XML, "space"); ok {
		return append(append(append(out, tag[:start]...), "preserve"...), tag[end:]...)
	}
	return append(append(out, tag[:len(tag)-1]...), ` xml:space="preserve">`...)
}

func (t *Tree) appendContent(out []byte, p Patch) ([]byte, error) {
	e := p.Node.element()
	raw := t.text[e.open:e.closing]
	// Beside a comment, a CDATA section, a bare > or a carriage return, new bytes
	// could join the old into something else, so such text is written afresh.
	if bytes.ContainsAny(raw, "<>\r") {
		return t.appendEscaped(out, Apply(p.Node.Text(), p.Changes))
	}
	decoded := 0
	take := func(until int) []byte {
		n := 0
		for decoded < until && n < len(raw) {
			r, size := xmlscan.DecodeRune(raw[n:])
			decoded, n = decoded+len(string(r)), n+size
		}
		taken := raw[:n]
		raw = raw[n:]
		return taken
	}
	for _, c := range p.Changes {
		out = append(out, take(c.Start)...)
		take(c.End)
		var err error
		if out, err = t.appendEscaped(out, c.Text); err != nil {
			return nil, err
		}
	}
	return append(out, raw...), nil
}

func (t *Tree) appendEscaped(out []byte, text string) ([]byte, error) {
	escaped, err := xmlscan.AppendEscaped(nil, text)
	if err != nil {
		return nil, err
	}
	for _, r := range string(escaped) {
		if t.asciiOnly && r >= utf8.RuneSelf {
			out = fmt.Appendf(out, "&#%d;", r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out, nil
}
