package xmlscan

import (
	"bufio"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// window is how much of a streamed part is held, unless one token needs more.
	window = 64 << 10
	// firstWindow is enough for a small part, of which a deck with charts has hundreds.
	firstWindow = 4 << 10
	// maxToken is the longest tag, text or comment of a streamed part.
	maxToken = 16 << 20
)

// NewStream returns a Scanner that reads a part from r, in any [Encoding], and
// holds only a window of it. Ranges count the UTF-8 after any byte order mark.
func NewStream(r io.Reader) *Scanner {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(len(markUTF8))
	if err != nil && !errors.Is(err, io.EOF) {
		return &Scanner{err: err}
	}
	s := &Scanner{buf: make([]byte, 0, firstWindow), source: buffered}
	switch sniff(head) {
	case UTF16LittleEndian:
		s.source = transform.NewReader(buffered, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	case UTF16BigEndian:
		s.source = transform.NewReader(buffered, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder())
	case UTF8:
		if string(head) == markUTF8 {
			_, s.err = buffered.Discard(len(markUTF8))
		}
	}
	return s
}

// fill drops what has been scanned and reads more. It fills the buffer, and
// doubles one that a single token has filled, so that scanning a long token
// again from its start takes linear time in all.
func (s *Scanner) fill() error {
	rest := s.buf[s.pos:]
	if len(s.buf) > 0 && cap(s.buf) < window {
		s.buf = make([]byte, 0, window)
	} else if len(rest) == cap(s.buf) {
		if len(rest) >= maxToken {
			return s.fault("a tag or text is longer than %d MB", maxToken>>20)
		}
		s.buf = make([]byte, 0, 2*len(rest))
	}
	s.buf = append(s.buf[:0], rest...)
	s.base, s.pos = s.base+s.pos, 0
	for len(s.buf) < cap(s.buf) {
		n, err := s.source.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
		if errors.Is(err, io.EOF) {
			s.source = nil
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Ahead returns the bytes after this token that are already in memory. A
// reader that knows the usual spelling of an element can match it there, far
// faster than token by token, and [Scanner.Discard] it. There are none between
// a self-closing tag's Start and its End.
func (s *Scanner) Ahead() []byte {
	if s.err != nil || (s.kind == Start && s.selfClosing) {
		return nil
	}
	return s.buf[s.pos:]
}

// Discard passes over n bytes of [Scanner.Ahead], which the caller has found to
// be whole, well-formed elements. It leaves no current token.
func (s *Scanner) Discard(n int) {
	if n == 0 {
		return
	}
	if s.kind == End {
		s.pop()
	}
	s.kind, s.selfClosing = 0, false
	s.pos += n
	s.start = s.pos
}
