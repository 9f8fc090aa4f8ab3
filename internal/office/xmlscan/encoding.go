package xmlscan

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

const markUTF8 = "\uFEFF"

// Encoding is how a part stores its characters.
type Encoding uint8

// The encodings that a package may use.
const (
	UTF8 Encoding = iota
	UTF16LittleEndian
	UTF16BigEndian
)

// Decode returns a part as UTF-8, and how to turn it back: Encode of the
// result is the part, byte for byte. A byte order mark stays in the text as
// U+FEFF, which [New] passes over. A UTF-8 part is returned as it is.
func Decode(part []byte) ([]byte, Encoding, error) {
	encoding := sniff(part)
	if encoding == UTF8 {
		return part, UTF8, nil
	}
	order := encoding.order()
	text := make([]byte, 0, len(part)/2)
	for i := 0; i < len(part); i += 2 {
		if i+2 > len(part) {
			return nil, 0, &SyntaxError{Offset: i, Reason: "the XML is cut short"}
		}
		r := rune(order.Uint16(part[i:]))
		if utf16.IsSurrogate(r) {
			var low rune
			if i += 2; i+2 <= len(part) {
				low = rune(order.Uint16(part[i:]))
			}
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				return nil, 0, &SyntaxError{Offset: i - 2, Reason: "half of a UTF-16 character"}
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return text, encoding, nil
}

// Encode returns UTF-8 text in the encoding e.
func (e Encoding) Encode(text []byte) []byte {
	if e == UTF8 {
		return text
	}
	units := utf16.Encode(bytes.Runes(text))
	part := make([]byte, 2*len(units))
	order := e.order()
	for i, unit := range units {
		order.PutUint16(part[2*i:], unit)
	}
	return part
}

func (e Encoding) order() binary.ByteOrder {
	if e == UTF16BigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// sniff goes by the first bytes alone, because writers declare one encoding
// and use another.
func sniff(part []byte) Encoding {
	switch string(part[:min(2, len(part))]) {
	case "\xFF\xFE", "<\x00":
		return UTF16LittleEndian
	case "\xFE\xFF", "\x00<":
		return UTF16BigEndian
	default:
		return UTF8
	}
}
