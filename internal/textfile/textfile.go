// Package textfile turns the bytes of a file that a person typed or saved into text.
package textfile

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads any encoding that Notepad or PowerShell would have saved a file in, and ends each line with \n.
func Decode(data []byte) string {
	fallback := unicode.UTF8.NewDecoder()
	if !utf8.Valid(data) {
		fallback = charmap.Windows1252.NewDecoder()
	}
	// These decoders replace what they cannot read; they do not fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(fallback), data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
}

// TOMLFault words the error from parsing text, with its likely cause if the text was pasted.
func TOMLFault(err error, text string) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		return message + "; take out the lines of ``` that were pasted with it"
	case strings.ContainsAny(text, "\u00a0“”‘’"):
		return message + "; the file has curly quotes or no-break spaces, as pasted text does, and needs plain ones"
	}
	return message
}
