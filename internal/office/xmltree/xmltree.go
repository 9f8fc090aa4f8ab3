// Package xmltree holds an XML part as a compact, read-only tree whose elements
// know where they lie in the part's bytes.
//
// The zero [Node] is an element that is not there: it has no name, attributes or
// children, so look-ups can be chained without checks.
package xmltree

import (
	"bytes"
	"errors"
	"iter"
	"math"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/office/xmlscan"
)

// ErrTooLarge says that a part has more elements and attributes than were allowed.
var ErrTooLarge = errors.New("too many elements")

// Tree is one parsed part.
type Tree struct {
	// Part is the name of the part in its package.
	Part string

	text     []byte // as UTF-8
	encoding xmlscan.Encoding
	// asciiOnly says that the part declares an encoding that is not Unicode.
	asciiOnly bool

	elements   []element // in the order of their start tags
	attributes []attribute
	values     []byte // the decoded values of the attributes, end to end
	names      []name
}

type name struct{ space, local string }

type element struct {
	name int32
	// The start tag is text[start:open] and the content is text[open:closing].
	start, open, closing int32
	after                int32 // the first element that is not inside this one
	attributes           int32 // the first of its own
	keepsSpace           bool
}

type attribute struct{ name, start, end int32 }

// Parse reads a part that has at most limit elements and attributes.
func Parse(part string, content []byte, limit int) (*Tree, error) {
	text, encoding, err := xmlscan.Decode(content)
	switch {
	case err != nil:
		return nil, err
	case len(text) > math.MaxInt32:
		return nil, ErrTooLarge
	case !utf8.Valid(text):
		return nil, errors.New("the text is neither UTF-8 nor UTF-16")
	}
	b := builder{Tree: &Tree{Part: part, text: text, encoding: encoding}, ids: map[string]map[string]int32{}}
	b.elements = make([]element, 0, min(limit, bytes.Count(text, []byte("<"))-bytes.Count(text, []byte("</"))))
	b.attributes = make([]attribute, 0, min(limit, bytes.Count(text, []byte(`="`))))
	s := xmlscan.New(text)
	for s.Next() {
		switch s.Kind() {
		case xmlscan.Start:
			if b.start(s); b.Size() > limit {
				return nil, ErrTooLarge
			}
		case xmlscan.End:
			b.end(s)
		case xmlscan.Text, xmlscan.CDATA:
		}
	}
	if err := s.Err(); err != nil {
		return nil, err
	}
	prolog := bytes.ToLower(text[:b.elements[0].start])
	b.asciiOnly = bytes.Contains(prolog, []byte("encoding")) && !bytes.Contains(prolog, []byte("utf"))
	return b.Tree, nil
}

type builder struct {
	*Tree
	ids  map[string]map[string]int32 // of names, by namespace and local name
	open []int32

	// Most names are in the namespace of the one before.
	space  string
	locals map[string]int32
}

func (b *builder) start(s *xmlscan.Scanner) {
	start, end := s.Range()
	e := element{name: b.intern(s.Space(), s.Local()), start: int32(start), open: int32(end), attributes: int32(len(b.attributes))}
	if len(b.open) > 0 {
		e.keepsSpace = b.elements[b.open[len(b.open)-1]].keepsSpace
	}
	for written, value := range s.Attrs() {
		space, local := "", written
		if prefix, rest, ok := bytes.Cut(written, []byte(":")); ok {
			if local = rest; bytes.Equal(prefix, s.Prefix()) {
				space = s.Space()
			} else {
				space = s.Namespace(string(prefix))
			}
		}
		if string(written) == "xml:space" {
			e.keepsSpace = string(value) == "preserve"
		}
		b.attributes = append(b.attributes, attribute{b.intern(space, local), int32(len(b.values)), int32(len(b.values) + len(value))})
		b.values = append(b.values, value...)
	}
	b.open = append(b.open, int32(len(b.elements)))
	b.elements = append(b.elements, e)
}

func (b *builder) end(s *xmlscan.Scanner) {
	last := len(b.open) - 1
	closing, _ := s.Range()
	e := &b.elements[b.open[last]]
	e.closing, e.after, b.open = int32(closing), int32(len(b.elements)), b.open[:last]
}

func (b *builder) intern(space string, local []byte) int32 {
	// A namespace is written once but looked up for each name, so its length must be bounded.
	const longestSpace = 512
	if space = space[:min(len(space), longestSpace)]; b.locals == nil || space != b.space {
		if b.ids[space] == nil {
			b.ids[space] = map[string]int32{}
		}
		b.space, b.locals = space, b.ids[space]
	}
	id, ok := b.locals[string(local)]
	if !ok {
		id = int32(len(b.names))
		b.names = append(b.names, name{space, string(local)})
		b.locals[b.names[id].local] = id
	}
	return id
}

// Size returns how many elements and attributes the tree has.
func (t *Tree) Size() int { return len(t.elements) + len(t.attributes) }

// Root returns the outermost element. A nil Tree has none.
func (t *Tree) Root() Node { return Node{t, 0} }

// Node is an element of a Tree. Nodes are comparable.
type Node struct {
	tree  *Tree
	index int32
}

// Exists reports whether n is an element and not the zero Node.
func (n Node) Exists() bool { return n.tree != nil }

// Tree returns the tree that n is in.
func (n Node) Tree() *Tree { return n.tree }

// Order returns how many start tags come before n's. No [Tree.Splice] changes it.
func (n Node) Order() int { return int(n.index) }

func (n Node) element() *element { return &n.tree.elements[n.index] }

// Name returns the namespace, as xmlscan gives it, and the local name.
func (n Node) Name() (space, local string) {
	if !n.Exists() {
		return "", ""
	}
	found := n.tree.names[n.element().name]
	return found.space, found.local
}

// Local returns the name without its prefix.
func (n Node) Local() string {
	_, local := n.Name()
	return local
}

// In returns the local name if n is in the given namespace, and otherwise "".
func (n Node) In(space string) string {
	if own, local := n.Name(); own == space {
		return local
	}
	return ""
}

// Is reports whether n has this namespace and local name.
func (n Node) Is(space, local string) bool {
	ownSpace, ownLocal := n.Name()
	return ownLocal == local && ownSpace == space
}

// Children yields the elements directly inside n.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if !n.Exists() {
			return
		}
		for i := n.index + 1; i < n.element().after && yield(Node{n.tree, i}); {
			i = n.tree.elements[i].after
		}
	}
}

// Descendants yields all the elements inside n, in the order of their start tags.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if !n.Exists() {
			return
		}
		for i := n.index + 1; i < n.element().after && yield(Node{n.tree, i}); {
			i++
		}
	}
}

// First returns the first child, whatever its name.
func (n Node) First() Node {
	for child := range n.Children() {
		return child
	}
	return Node{}
}

// Child follows a path of local names, all in one namespace, taking the first match at each step.
func (n Node) Child(space string, path ...string) Node {
	for _, local := range path {
		parent := n
		n = Node{}
		for child := range parent.Children() {
			if child.Is(space, local) {
				n = child
				break
			}
		}
	}
	return n
}

// All yields the children that have this name.
func (n Node) All(space, local string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Children() {
			if child.Is(space, local) && !yield(child) {
				return
			}
		}
	}
}

// Attr returns the value of an attribute, or "". One with no prefix has the namespace "".
func (n Node) Attr(space, local string) string {
	if !n.Exists() {
		return ""
	}
	t := n.tree
	own := t.attributes[n.element().attributes:]
	if next := int(n.index) + 1; next < len(t.elements) {
		own = t.attributes[n.element().attributes:t.elements[next].attributes]
	}
	for _, a := range own {
		if t.names[a.name] == (name{space, local}) {
			return string(t.values[a.start:a.end])
		}
	}
	return ""
}

// KeepsSpace reports whether xml:space="preserve" is in force in n.
func (n Node) KeepsSpace() bool { return n.Exists() && n.element().keepsSpace }

// Text returns the characters directly inside n.
func (n Node) Text() string {
	if !n.Exists() {
		return ""
	}
	e := n.element()
	if raw := n.tree.text[e.open:e.closing]; !bytes.ContainsAny(raw, "<&\r") {
		return string(raw)
	}
	// The "<" of the end tag is enough for the scanner to give all the text before it.
	s := xmlscan.New(n.tree.text[e.start : e.closing+1])
	s.Next()
	return string(s.AppendContent(nil))
}
