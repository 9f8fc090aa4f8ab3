package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
	"github.com/tieout/tieout/internal/sheet"
)

// splice scans a part from the Start of its root, and returns it with the
// changes that find gives. Their offsets are the scanner's.
func (b *book) splice(part string, find func(*xmlscan.Scanner) []xmltree.Change) ([]byte, error) {
	content, err := b.pkg.Read(part)
	if err != nil {
		return nil, err
	}
	text, encoding, err := xmlscan.Decode(content)
	if err != nil {
		return nil, err
	}
	s := xmlscan.New(text)
	s.Child(0)
	changes := find(s)
	if len(changes) == 0 || s.Err() != nil {
		return content, s.Err()
	}
	slices.SortStableFunc(changes, func(a, b xmltree.Change) int { return cmp.Compare(a.Start, b.Start) })
	return encoding.Encode([]byte(xmltree.Apply(string(text), changes))), nil
}

// eachWritten calls visit at the Start of each cell of a sheet that is to be written.
func eachWritten(s *xmlscan.Scanner, index int, writes Writes, visit func(Address)) {
	at := Address{Sheet: index, Row: -1}
	eachChild(s, "sheetData", func() {
		eachChild(s, "row", func() {
			at.Row, at.Col = integer(s, "r", at.Row+2)-1, -1
			eachChild(s, "c", func() {
				at.Col++
				if row, col, ok := sheet.ParseAddress(s.AttrString("", "r")); ok {
					at.Row, at.Col = row, col
				}
				if _, written := writes[at]; written {
					visit(at)
				}
			})
		})
	})
}

func (f *File) sheetWith(index int, writes Writes) ([]byte, error) {
	return f.book.splice(f.Part(index), func(s *xmlscan.Scanner) (changes []xmltree.Change) {
		eachWritten(s, index, writes, func(at Address) { changes = append(changes, typeInto(s, writes[at])...) })
		return changes
	})
}

// typeInto changes the cell that has just started. Text is stored in the cell
// itself, because a shared string may serve other cells too.
func typeInto(s *xmlscan.Scanner, content Content) (changes []xmltree.Change) {
	prefix := prefixOf(s)
	kind, value := "n", fmt.Sprintf("<%[1]sv>%s</%[1]sv>", prefix, FormatNumber(content.Number))
	if !content.IsNumber {
		kind, value = "inlineStr", fmt.Sprintf(`<%[1]sis><%[1]st xml:space="preserve">%s</%[1]st></%[1]sis>`, prefix, escape(content.Text))
	}
	if cmp.Or(s.AttrString("", "t"), "n") != kind {
		changes = append(changes, setAttribute(s, "t", kind))
	}
	for depth := s.Depth(); s.Child(depth); {
		if child := string(name(s)); child == "v" || child == "is" {
			start, _ := s.Range()
			changes, value = append(changes, xmltree.Change{Start: start, End: endOf(s), Text: value}), ""
		}
	}
	return changes
}

// FormatNumber writes a number as a file stores it.
func FormatNumber(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

func prefixOf(s *xmlscan.Scanner) string {
	return strings.TrimSuffix(string(s.Name()), string(s.Local()))
}

// endOf passes over the element that has just started, and returns where it ends.
func endOf(s *xmlscan.Scanner) int {
	_, open := s.Range()
	s.Skip()
	_, end := s.Range()
	return max(open, end)
}

// setAttribute changes or adds an attribute of the element that has just started. The value is escaped already.
func setAttribute(s *xmlscan.Scanner, attribute, value string) xmltree.Change {
	if start, end, ok := s.AttrRange("", attribute); ok {
		return xmltree.Change{Start: start, End: end, Text: value}
	}
	start, _ := s.Range()
	start += len("<") + len(s.Name())
	return xmltree.Change{Start: start, End: start, Text: " " + attribute + `="` + value + `"`}
}

// escape is the inverse of unescape, made safe for XML in any encoding.
func escape(text string) string {
	var out strings.Builder
	for i, r := range text {
		switch ahead := text[i:min(i+len("_x0000_"), len(text))]; {
		case unescape(ahead) != ahead, r < ' ':
			fmt.Fprintf(&out, "_x%04X_", r)
		case r >= utf8.RuneSelf || strings.ContainsRune(`<>&"'`, r):
			fmt.Fprintf(&out, "&#%d;", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// flaggedToRecalculate returns the main part, asking for a full calculation on loading.
func (b *book) flaggedToRecalculate() ([]byte, error) {
	var change xmltree.Change
	content, err := b.splice(b.main, func(s *xmlscan.Scanner) []xmltree.Change {
		element := "<" + prefixOf(s) + `calcPr fullCalcOnLoad="1"/>`
		for s.Child(1) {
			switch string(name(s)) {
			case "calcPr":
				change = setAttribute(s, "fullCalcOnLoad", "1")
				return []xmltree.Change{change}
			case "sheets", "functionGroups", "externalReferences", "definedNames": // the schema puts it after these
				end := endOf(s)
				change = xmltree.Change{Start: end, End: end, Text: element}
			}
		}
		return []xmltree.Change{change}
	})
	if err == nil && change.Text == "" {
		err = errors.New("the workbook lists no sheets")
	}
	return content, err
}

// refuseRichText refuses to type over text whose words are formatted apart.
func (f *File) refuseRichText(writes Writes, refused map[Address]string) error {
	texts := Writes{}
	for at, content := range writes {
		if c, _ := f.Sheets[at.Sheet].At(at.Row, at.Col); c.Kind == sheet.Text {
			texts[at] = content
		}
	}
	refuseIfRich := func(s *xmlscan.Scanner, cells ...Address) {
		eachChild(s, "r", func() {
			for _, at := range cells {
				refused[at] = "parts of the text in the cell " + f.Name(at) + " are formatted apart, and would lose that; change it in Excel"
			}
		})
	}
	shared := map[int][]Address{}
	for _, index := range texts.sheets() {
		err := f.book.scan(f.Part(index), func(s *xmlscan.Scanner) error {
			eachWritten(s, index, texts, func(at Address) {
				if c, _ := f.Sheets[index].At(at.Row, at.Col); s.AttrString("", "t") == "s" {
					shared[int(c.String)] = append(shared[int(c.String)], at)
				}
				eachChild(s, "is", func() { refuseIfRich(s, at) })
			})
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(shared) == 0 {
		return nil
	}
	return f.book.scan(f.book.stringsPart, func(s *xmlscan.Scanner) error {
		next := 0
		eachChild(s, "si", func() {
			refuseIfRich(s, shared[next]...)
			next++
		})
		return nil
	})
}
