package xmltree

import (
	"bytes"
	"iter"
	"slices"

	"github.com/tieout/tieout/internal/office/xmlscan"
)

// This file gives the bytes of elements, as UTF-8, to a writer that must add
// elements around them. They belong to the tree and must not be changed.

// Markup returns all of n as it is written.
func (n Node) Markup() []byte { return n.tree.text[n.element().start:n.end()] }

// StartTag returns n's start tag.
func (n Node) StartTag() []byte { return n.tree.text[n.element().start:n.element().open] }

// EndTag returns n's end tag, which is empty if the start tag closes it.
func (n Node) EndTag() []byte { return n.tree.text[n.element().closing:n.end()] }

func (n Node) end() int32 {
	e := n.element()
	if bytes.HasSuffix(n.StartTag(), []byte("/>")) {
		return e.open
	}
	return e.closing + int32(bytes.IndexByte(n.tree.text[e.closing:], '>')) + 1
}

// Contents yields each child with the bytes that come before it, and then the
// zero Node with those that follow the last.
func (n Node) Contents() iter.Seq2[[]byte, Node] {
	return func(yield func([]byte, Node) bool) {
		at := n.element().open
		for child := range n.Children() {
			if !yield(n.tree.text[at:child.element().start], child) {
				return
			}
			at = child.end()
		}
		yield(n.tree.text[at:n.element().closing], Node{})
	}
}

// Encloses reports whether any of the elements whose sorted Orders are given is inside n.
func (n Node) Encloses(orders []int) bool {
	next, _ := slices.BinarySearch(orders, n.Order()+1)
	return next < len(orders) && orders[next] < int(n.element().after)
}

// Prefix returns the prefix that n's name is written with, colon included, or "".
func (n Node) Prefix() string {
	tag := n.StartTag()
	name := tag[1:bytes.IndexAny(tag, " \t\r\n/>")]
	return string(name[:bytes.IndexByte(name, ':')+1])
}

// StartTagWith returns n's start tag with another value, which must need no
// escaping, for the attribute that has this local name in n's own namespace.
func (n Node) StartTagWith(local, value string) []byte {
	tag := n.StartTag()
	s := xmlscan.New(tag)
	s.Next()
	for written := range s.Attrs() {
		prefix, name, _ := bytes.Cut(written, []byte(":"))
		if string(name) != local || string(prefix) == "xmlns" {
			continue
		}
		if start, end, ok := s.AttrRange(s.Namespace(string(prefix)), local); ok {
			return slices.Concat(tag[:start], []byte(value), tag[end:])
		}
	}
	return tag
}

// Recast returns an element like n, which is not empty, with another local name and other text.
func (n Node) Recast(local, text string, keepSpace bool) ([]byte, error) {
	name := n.Prefix() + local
	attributes := n.StartTag()[len("<"+n.Prefix()+n.Local()):]
	out, err := n.tree.appendEscaped(appendTag(nil, append([]byte("<"+name), attributes...), keepSpace), text)
	return append(out, "</"+name+">"...), err
}

// WithRoot returns the part, in its own encoding, with other markup for its outermost element.
func (t *Tree) WithRoot(markup []byte) []byte {
	root := t.Root()
	return t.encoding.Encode(slices.Concat(t.text[:root.element().start], markup, t.text[root.end():]))
}
