package xlsx

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/sheet"
)

func (b *book) readSharedStrings() (shared []string, err error) {
	if b.stringsPart == "" {
		return nil, nil
	}
	err = b.scan(b.stringsPart, func(s *xmlscan.Scanner) error {
		var text []byte
		for s.Child(1) {
			if string(name(s)) != "si" {
				continue
			}
			if len(shared) == sheet.MaxCells {
				return sheet.TooManyCells()
			}
			text = appendRichText(text[:0], s)
			shared = append(shared, unescape(string(text)))
		}
		return nil
	})
	return shared, err
}

// appendRichText joins the runs of a string. Its phonetic guide is not part of it.
func appendRichText(dst []byte, s *xmlscan.Scanner) []byte {
	for depth := s.Depth(); s.Child(depth); {
		switch string(name(s)) {
		case "t":
			dst = s.AppendContent(dst)
		case "r":
			dst = appendRichText(dst, s)
		}
	}
	return dst
}

// unescape replaces each _xHHHH_, which is how Excel stores a UTF-16 unit that
// XML cannot hold.
func unescape(text string) string {
	const length = len("_x0000_")
	if !strings.Contains(text, "_x") {
		return text
	}
	var out strings.Builder
	for text != "" {
		var units []uint16
		for len(text) >= length && text[:2] == "_x" && text[length-1] == '_' {
			unit, err := strconv.ParseUint(text[2:length-1], 16, 16)
			if err != nil {
				break
			}
			units, text = append(units, uint16(unit)), text[length:]
		}
		if len(units) > 0 {
			out.WriteString(string(utf16.Decode(units)))
			continue
		}
		out.WriteByte(text[0])
		text = text[1:]
	}
	return out.String()
}

// joinStrings adds the sheet's own strings to all, which starts with the shared
// ones, and points its cells at them. Cells of empty text go, unless calculated.
func (r *sheetReader) joinStrings(all []string, shared int) []string {
	base := len(all)
	all = append(all, r.strings...)
	for _, cells := range []*[]sheet.Cell{&r.sheet.Cells, &r.sheet.Covered} {
		kept := (*cells)[:0]
		for _, c := range *cells {
			if c.String < 0 {
				c.String = int32(base) + ^c.String
			} else if c.Kind == sheet.Text && int(c.String) >= shared {
				c.Kind, c.String = sheet.Unknown, int32(len(all))
				all = append(all, "its text is missing from the file")
			}
			if c.Kind != sheet.Text || c.Flags != 0 || all[c.String] != "" {
				kept = append(kept, c)
			}
		}
		*cells = kept
	}
	return all
}
