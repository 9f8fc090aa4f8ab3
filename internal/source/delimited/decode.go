package delimited

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/tieout/tieout/internal/problem"
)

// decode returns a file's text as UTF-8, without a byte order mark.
func decode(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return "", notText("whatever its name says, it is a workbook or an archive")
	}
	if wide := wideEncoding(data); wide != nil {
		var err error
		if data, err = wide.NewDecoder().Bytes(data); err != nil || bytes.HasSuffix(data, []byte("\uFFFD")) {
			return "", problem.New("cut_short", "the file is cut short, in the middle of a character").WithHint("export it again")
		}
	}
	// DOS programs end a file with Ctrl-Z.
	data = bytes.TrimRight(bytes.TrimLeft(data, "\uFEFF"), "\x00\x1A")
	switch {
	case len(data) == 0:
		return "", problem.New("empty_file", "the file is empty").
			WithHint("if it is in a synced folder, make it available offline and try again; otherwise export it again")
	case bytes.IndexByte(data, 0) >= 0:
		return "", notText("it holds binary data")
	case isWebPage(data):
		return "", notText("whatever its name says, it is a web page (HTML)")
	case utf8.Valid(data):
		return string(data), nil
	}
	// Byte by byte, because files that were joined or edited can be partly UTF-8.
	var text strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String(), nil
}

func notText(cause string) error {
	return problem.New("not_text", "this is not a CSV or TSV file: %s", cause).
		WithHint(`give it its proper extension, or open it and use Save As to make a "CSV UTF-8" or .xlsx file`)
}

func isWebPage(data []byte) bool {
	head := bytes.ToLower(bytes.TrimSpace(data[:min(len(data), 64)]))
	return bytes.HasPrefix(head, []byte("<!doctype html")) || bytes.HasPrefix(head, []byte("<html"))
}

// wideEncoding returns nil unless data is UTF-16 or UTF-32. With no byte order
// mark, UTF-16 shows in the zeros beside its digits and separators.
func wideEncoding(data []byte) encoding.Encoding {
	var zeros [2]int
	head := bytes.TrimRight(data[:min(len(data), 4096)], "\x00")
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\x00\x00\xFE\xFF")):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xFF\xFE")), zeros[1] > len(head)/8+8*zeros[0]:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")), zeros[0] > len(head)/8+8*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}
