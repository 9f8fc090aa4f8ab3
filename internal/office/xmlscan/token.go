package xmlscan

import (
	"bytes"
	"iter"
)

const (
	cdataOpen  = "<![CDATA["
	cdataClose = "]]>"
)

// attribute locates an attribute in its start tag.
type attribute struct {
	name, local, nameEnd int
	value, valueEnd      int
}

// token reads what lies at s.pos. It sets s.kind unless that is to be passed
// over, and leaves s.pos alone when it returns errNeedMore.
func (s *Scanner) token() error {
	rest := s.buf[s.pos:]
	switch {
	case len(rest) > 0 && rest[0] != '<':
		return s.text(rest)
	case len(rest) < 2:
		return errNeedMore
	case rest[1] == '/':
		return s.endTag(rest)
	case rest[1] == '?':
		return s.passOver(rest, "<?", "?>")
	case rest[1] == '!':
		return s.declaration(rest)
	default:
		return s.startTag(rest)
	}
}

func (s *Scanner) text(rest []byte) error {
	if len(s.open) == 0 {
		// Some writers pad a part with zeros.
		n := len(rest) - len(bytes.TrimLeft(rest, " \t\r\n\x00"))
		if n == 0 {
			return s.fault("text outside the root element")
		}
		s.pos += n
		return nil
	}
	n := bytes.IndexByte(rest, '<')
	if n < 0 {
		return errNeedMore
	}
	if !entitiesAreValid(rest[:n]) {
		return s.fault("an unknown or unfinished entity")
	}
	s.kind, s.pos = Text, s.pos+n
	return nil
}

func (s *Scanner) declaration(rest []byte) error {
	switch {
	case bytes.HasPrefix(rest, []byte("<!--")):
		return s.passOver(rest, "<!--", "-->")
	case len(rest) < len(cdataOpen):
		return errNeedMore
	case !bytes.HasPrefix(rest, []byte(cdataOpen)):
		return s.fault("a DOCTYPE, which Office files never have,")
	case len(s.open) == 0:
		return s.fault("text outside the root element")
	}
	if err := s.passOver(rest, cdataOpen, cdataClose); err != nil {
		return err
	}
	s.kind = CDATA
	return nil
}

func (s *Scanner) passOver(rest []byte, opening, closing string) error {
	n := bytes.Index(rest[len(opening):], []byte(closing))
	if n < 0 {
		return errNeedMore
	}
	s.pos += len(opening) + n + len(closing)
	return nil
}

func (s *Scanner) endTag(rest []byte) error {
	_, nameEnd := scanName(rest, 2)
	i := skipSpace(rest, nameEnd)
	switch name := rest[2:nameEnd]; {
	case i == len(rest):
		return errNeedMore
	case rest[i] != '>' || len(s.open) == 0:
		return s.fault("a stray or malformed end tag")
	case !bytes.Equal(name, s.Name()):
		return s.fault("element %.40q is closed by %.40q", s.Name(), name)
	}
	s.kind, s.pos = End, s.pos+i+1
	return nil
}

func (s *Scanner) startTag(rest []byte) error {
	local, nameEnd := scanName(rest, 1)
	if nameEnd == 1 {
		return s.fault("a malformed tag")
	}
	s.attributes = s.attributes[:0]
	i := skipSpace(rest, nameEnd)
	for i < len(rest) && rest[i] != '>' && rest[i] != '/' {
		end, err := s.attribute(rest, i)
		if err != nil {
			return err
		}
		i = skipSpace(rest, end)
	}
	selfClosing := i < len(rest) && rest[i] == '/'
	if selfClosing {
		i++
	}
	switch {
	case i == len(rest):
		return errNeedMore
	case rest[i] != '>':
		return s.fault("a malformed tag")
	case len(s.open) == MaxDepth:
		return s.fault("elements are nested more than %d deep", MaxDepth)
	case len(s.open) == 0 && s.rootSeen:
		return s.fault("a second root element")
	}
	s.kind, s.selfClosing, s.pos, s.rootSeen = Start, selfClosing, s.pos+i+1, true
	s.push(rest[1:nameEnd], local-1)
	return nil
}

// attribute records the attribute at tag[i] and returns where it ends.
func (s *Scanner) attribute(tag []byte, i int) (int, error) {
	local, nameEnd := scanName(tag, i)
	equals := skipSpace(tag, nameEnd)
	if equals == len(tag) {
		return 0, errNeedMore
	}
	quote := skipSpace(tag, equals+1)
	if quote == len(tag) {
		return 0, errNeedMore
	}
	if nameEnd == i || tag[equals] != '=' || (tag[quote] != '"' && tag[quote] != '\'') {
		return 0, s.fault("a malformed attribute")
	}
	end, hasEntity := quote+1, false
	for ; end < len(tag) && tag[end] != tag[quote] && tag[end] != '<'; end++ {
		hasEntity = hasEntity || tag[end] == '&'
	}
	switch {
	case end == len(tag):
		return 0, errNeedMore
	case tag[end] == '<':
		return 0, s.fault("a malformed attribute")
	case len(s.attributes) == MaxAttributes:
		return 0, s.fault("a tag has more than %d attributes", MaxAttributes)
	case hasEntity && !entitiesAreValid(tag[quote+1:end]):
		return 0, s.fault("an unknown or unfinished entity")
	}
	s.attributes = append(s.attributes, attribute{i, local, nameEnd, quote + 1, end})
	return end + 1, nil
}

// push opens an element whose local name starts at name[local].
func (s *Scanner) push(name []byte, local int) {
	e := element{name: len(s.names), local: len(s.names) + local, bindings: len(s.namespaces.bindings)}
	tag := s.buf[s.start:s.pos]
	for _, a := range s.attributes {
		if string(tag[a.name:a.nameEnd]) == "xmlns" {
			s.namespaces.bind("", string(s.value(a)))
		} else if string(tag[a.name:a.local]) == "xmlns:" {
			s.namespaces.bind(string(tag[a.local:a.nameEnd]), string(s.value(a)))
		}
	}
	e.space = s.namespaces.resolve(name[:max(0, local-1)])
	s.names = append(s.names, name...)
	s.open = append(s.open, e)
}

// Attr returns the decoded value of a Start's attribute. An attribute with no
// prefix has the namespace "". The value is valid until the next call.
func (s *Scanner) Attr(space, local string) (value []byte, ok bool) {
	a, ok := s.find(space, local)
	if !ok {
		return nil, false
	}
	return s.value(a), true
}

// AttrString is like [Scanner.Attr], but returns a copy, or "" if there is none.
func (s *Scanner) AttrString(space, local string) string {
	value, _ := s.Attr(space, local)
	return string(value)
}

// AttrRange returns the byte offsets of an attribute's value, inside its quotes.
func (s *Scanner) AttrRange(space, local string) (start, end int, ok bool) {
	a, ok := s.find(space, local)
	if !ok {
		return 0, 0, false
	}
	tag := s.base + s.start
	return tag + a.value, tag + a.valueEnd, true
}

// Attrs yields the name, as written, and the decoded value of each attribute of a Start.
func (s *Scanner) Attrs() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		if s.kind != Start {
			return
		}
		for _, a := range s.attributes {
			if !yield(s.buf[s.start+a.name:s.start+a.nameEnd], s.value(a)) {
				return
			}
		}
	}
}

func (s *Scanner) find(space, local string) (attribute, bool) {
	if s.kind != Start {
		return attribute{}, false
	}
	tag := s.buf[s.start:s.pos]
	for _, a := range s.attributes {
		if string(tag[a.local:a.nameEnd]) != local || (a.local == a.name) != (space == "") {
			continue
		}
		if space == "" || s.namespaces.resolve(tag[a.name:a.local-1]) == space {
			return a, true
		}
	}
	return attribute{}, false
}

func (s *Scanner) value(a attribute) []byte {
	raw := s.buf[s.start+a.value : s.start+a.valueEnd]
	for _, c := range raw {
		if c == '&' || c == '\r' {
			s.scratch = appendDecoded(s.scratch[:0], raw, true)
			return s.scratch
		}
	}
	return raw
}

// scanName returns where the local part of the name at b[start] begins, and
// where the name ends.
func scanName(b []byte, start int) (local, end int) {
	// Each bit is a byte below 64 that cannot be in a name.
	const stops uint64 = 1<<'!' - 1 | 1<<'"' | 1<<'&' | 1<<'\'' | 1<<'/' | 1<<'<' | 1<<'=' | 1<<'>'
	local = start
	for end = start; end < len(b) && stops>>b[end]&1 == 0; end++ {
		if b[end] == ':' && local == start && end > start {
			local = end + 1
		}
	}
	if local == end {
		return start, end
	}
	return local, end
}

func skipSpace(b []byte, i int) int {
	for i < len(b) && (b[i] == ' ' || b[i] == '\n' || b[i] == '\r' || b[i] == '\t') {
		i++
	}
	return i
}
