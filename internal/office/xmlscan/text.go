package xmlscan

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// DecodeRune returns the first character of a Text token's raw bytes and how
// many bytes spell it, so that an editor can map decoded text back to the part.
// An entity is one character, and so is a line end.
func DecodeRune(raw []byte) (r rune, size int) {
	switch {
	case bytes.HasPrefix(raw, []byte("\r\n")):
		return '\n', 2
	case bytes.HasPrefix(raw, []byte("\r")):
		return '\n', 1
	case bytes.HasPrefix(raw, []byte("&")):
		if r, size := entity(raw); size > 0 {
			return r, size
		}
	}
	return utf8.DecodeRune(raw)
}

// AppendEscaped appends text as the content of an element or of an attribute
// in either kind of quotes. It fails on a character that XML cannot hold.
func AppendEscaped(dst []byte, text string) ([]byte, error) {
	if !utf8.ValidString(text) {
		return nil, fmt.Errorf("%q is not valid UTF-8", text)
	}
	for _, r := range text {
		switch {
		case !isCharacter(r):
			return nil, fmt.Errorf("an Office file cannot hold the character %U", r)
		case r == '&':
			dst = append(dst, "&amp;"...)
		case r == '<':
			dst = append(dst, "&lt;"...)
		case r == '>':
			dst = append(dst, "&gt;"...)
		case r == '"' || r == '\'' || r < ' ':
			dst = fmt.Appendf(dst, "&#%d;", r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst, nil
}

func isCharacter(r rune) bool {
	if r < ' ' {
		return r == '\t' || r == '\n' || r == '\r'
	}
	return utf8.ValidRune(r) && r != 0xFFFE && r != 0xFFFF
}

func appendDecoded(dst, raw []byte, entities bool) []byte {
	copied := 0
	for i := 0; i < len(raw); {
		if c := raw[i]; c != '\r' && (c != '&' || !entities) {
			i++
			continue
		}
		r, size := DecodeRune(raw[i:])
		dst = utf8.AppendRune(append(dst, raw[copied:i]...), r)
		i += size
		copied = i
	}
	return append(dst, raw[copied:]...)
}

func entitiesAreValid(raw []byte) bool {
	for {
		i := bytes.IndexByte(raw, '&')
		if i < 0 {
			return true
		}
		_, size := entity(raw[i:])
		if size == 0 {
			return false
		}
		raw = raw[i+size:]
	}
}

// entity reads the entity at the start of raw. Its size is 0 if there is none.
func entity(raw []byte) (r rune, size int) {
	end := bytes.IndexByte(raw, ';')
	if end < 0 {
		return 0, 0
	}
	name, size := raw[1:end], end+1
	switch string(name) {
	case "amp":
		return '&', size
	case "lt":
		return '<', size
	case "gt":
		return '>', size
	case "quot":
		return '"', size
	case "apos":
		return '\'', size
	}
	digits, numeric := bytes.CutPrefix(name, []byte("#"))
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(string(digits), base, 21)
	if !numeric || err != nil || code > utf8.MaxRune {
		return 0, 0
	}
	return rune(code), size
}
