// Package xmlscan is a pull tokenizer for the XML parts of Office files. It
// says where each token lies, so that an editor can splice bytes and leave the
// rest of a part alone, and it does not allocate for a token.
//
// Pass a part through [Decode] and scan it with [New], or scan a part too large
// to hold with [NewStream]:
//
//	s := xmlscan.New(text)
//	for s.Next() {
//		if s.Kind() == xmlscan.Start && s.Is(xmlscan.Word, "t") { ... }
//	}
//	return s.Err()
//
// Nesting and entities are checked, so a part that is cut short is an error and
// never a shorter part. A DOCTYPE is refused. Comments, processing instructions
// and white space outside the root are passed over. The characters of names and
// text are not checked.
//
// Slices that a Scanner returns are valid until it next moves, and must not be
// changed.
package xmlscan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// The limits of a part. Together they bound the namespace bindings too.
const (
	// MaxDepth is how deep elements may nest.
	MaxDepth = 512
	// MaxAttributes is how many attributes a tag may have. Word's roots have about 50.
	MaxAttributes = 1024
)

// Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	// Start is a start tag or a self-closing tag.
	Start Kind = iota + 1
	// End is an end tag. One with an empty range follows each self-closing tag.
	End
	// Text is the characters between two pieces of markup.
	Text
	// CDATA is a CDATA section; its range includes its brackets.
	CDATA
)

// SyntaxError is XML that is not well formed, or that passes a limit.
type SyntaxError struct {
	// Offset is where the faulty token starts, in bytes.
	Offset int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s at byte %d", e.Reason, e.Offset) }

// errNeedMore says that the token goes on past the end of the buffer.
var errNeedMore = errors.New("incomplete token")

// Scanner reads the tokens of one part.
type Scanner struct {
	buf    []byte
	pos    int       // in buf, of the next token
	base   int       // offset in the part of buf[0]
	source io.Reader // nil once buf holds all that is left
	err    error

	kind        Kind
	start       int // in buf, of this token
	selfClosing bool
	attributes  []attribute
	scratch     []byte

	open       []element // includes the element of this token, even at its End
	names      []byte    // the names of the open elements, end to end
	rootSeen   bool
	namespaces namespaces
}

// element is an element that has started.
type element struct {
	name, local int // in Scanner.names
	bindings    int // how many namespace bindings were in force before it
	space       string
}

// New returns a Scanner over UTF-8 text. Ranges are offsets into text, with
// its byte order mark if it has one.
func New(text []byte) *Scanner {
	s := &Scanner{buf: text}
	if bytes.HasPrefix(text, []byte(markUTF8)) {
		s.pos = len(markUTF8)
	}
	return s
}

// Next moves to the next token. It returns false at the end or on an error.
func (s *Scanner) Next() bool {
	if s.err != nil {
		return false
	}
	if s.kind == Start && s.selfClosing {
		s.kind, s.start = End, s.pos
		return true
	}
	if s.kind == End {
		s.pop()
	}
	s.kind, s.selfClosing = 0, false
	for s.kind == 0 && s.err == nil {
		s.start = s.pos
		switch err := s.token(); {
		case err == nil:
		case !errors.Is(err, errNeedMore):
			s.err = err
		case s.source != nil:
			s.err = s.fill()
		case s.pos < len(s.buf) || len(s.open) > 0:
			s.err = s.fault("the XML is cut short")
		case !s.rootSeen:
			s.err = s.fault("the XML has no elements")
		default:
			return false
		}
	}
	return s.err == nil
}

// Err returns what stopped the Scanner: a [*SyntaxError], an error from its
// reader, or nil.
func (s *Scanner) Err() error { return s.err }

// Kind returns the kind of this token.
func (s *Scanner) Kind() Kind { return s.kind }

// Range returns the byte offsets of this token; end is just past it.
func (s *Scanner) Range() (start, end int) { return s.base + s.start, s.base + s.pos }

// SelfClosing reports, at both its Start and its End, whether an element is
// written as one tag.
func (s *Scanner) SelfClosing() bool { return s.selfClosing }

// Depth returns how many elements are open: 1 at the root's Start, at text
// directly inside it, and at its End.
func (s *Scanner) Depth() int { return len(s.open) }

// Name returns the name, as written, of the element that this token starts,
// ends or is the text of. Prefix, Local, Space and Is speak of the same element.
func (s *Scanner) Name() []byte { return s.names[s.top().name:] }

// Prefix returns the element's prefix as written, without its colon.
func (s *Scanner) Prefix() []byte {
	top := s.top()
	return s.names[top.name:max(top.name, top.local-1)]
}

// Local returns the element's name without its prefix.
func (s *Scanner) Local() []byte { return s.names[s.top().local:] }

// Space returns the element's namespace, with a Strict one given as its
// Transitional twin. It is "" for none, and the prefix for an undeclared prefix.
func (s *Scanner) Space() string { return s.top().space }

// Is reports whether the element has this namespace and local name.
func (s *Scanner) Is(space, local string) bool {
	top := s.top()
	return string(s.names[top.local:]) == local && top.space == space
}

// Child moves to the Start of the next child of the element open at depth,
// passing over text and over whatever is left of the child before. It returns
// false at that element's End, or on an error. Child(0) finds the root.
func (s *Scanner) Child(depth int) bool {
	for s.Next() {
		if s.kind == Start && len(s.open) == depth+1 {
			return true
		}
		if s.kind == End && len(s.open) == depth {
			break
		}
	}
	return false
}

// Skip moves from a Start to its End.
func (s *Scanner) Skip() {
	depth := len(s.open)
	for s.Next() {
		if s.kind == End && len(s.open) == depth {
			return
		}
	}
}

// AppendContent moves from a Start to its End, and appends the decoded text
// that lies directly inside the element.
func (s *Scanner) AppendContent(dst []byte) []byte {
	depth := len(s.open)
	for s.Next() {
		if len(s.open) != depth {
			continue
		}
		if s.kind == End {
			break
		}
		dst = s.AppendText(dst)
	}
	return dst
}

// AppendText appends the characters of a Text or CDATA token, with entities
// replaced and each line end as \n. Other tokens have none.
func (s *Scanner) AppendText(dst []byte) []byte {
	switch s.kind {
	case Text:
		return appendDecoded(dst, s.buf[s.start:s.pos], true)
	case CDATA:
		return appendDecoded(dst, s.buf[s.start+len(cdataOpen):s.pos-len(cdataClose)], false)
	default:
		return dst
	}
}

func (s *Scanner) top() element {
	if len(s.open) == 0 {
		return element{}
	}
	return s.open[len(s.open)-1]
}

func (s *Scanner) pop() {
	top := s.top()
	s.names = s.names[:top.name]
	s.namespaces.unwind(top.bindings)
	s.open = s.open[:len(s.open)-1]
}

func (s *Scanner) fault(format string, args ...any) error {
	return &SyntaxError{Offset: s.base + s.start, Reason: fmt.Sprintf(format, args...)}
}
