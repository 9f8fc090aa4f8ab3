package markup

import (
	"html"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
)

// HTML reads the text that a page shows. A table inside another is read as part of the outer one's cell.
func HTML(text string) *Text {
	r := htmlReader{builder: newBuilder()}
	for rest := (line{text, 0}); rest.text != ""; {
		length := strings.IndexByte(rest.text[1:], '<') + 1
		if length == 0 {
			length = len(rest.text)
		}
		if opensTag(rest.text) {
			length = r.tag(rest)
		} else {
			r.characters(line{rest.text[:length], rest.at})
		}
		rest = rest.from(length)
	}
	r.endBlock()
	return r.Text
}

type htmlReader struct {
	*builder
	// tables and hidden count the tables, and the elements of code or note marks, that are open.
	tables, hidden int
	// span is the width of the open cell, or 0 outside one.
	span    int
	heading int
}

func opensTag(text string) bool {
	return len(text) > 1 && text[0] == '<' && (text[1]|0x20 >= 'a' && text[1]|0x20 <= 'z' || strings.IndexByte("/!?", text[1]) >= 0)
}

// through returns the length of text up to the end of the first closing, or all of it.
func through(text, closing string) int {
	if i := strings.Index(text, closing); i >= 0 {
		return i + len(closing)
	}
	return len(text)
}

// tag deals with the tag that a text starts with, and returns how much it has read.
func (r *htmlReader) tag(l line) int {
	if strings.HasPrefix(l.text, "<!--") {
		return through(l.text, "-->")
	}
	length := through(l.text, ">")
	inner, closes := strings.CutPrefix(l.text[1:length], "/")
	spelt := inner[:strings.IndexAny(inner+">", " \t\r\n/>")]
	step := 1
	if closes {
		step = -1
	}
	switch name := strings.ToLower(spelt); name {
	case "script", "style", "pre", "svg":
		if !closes {
			return through(l.text, "</"+spelt+">")
		}
	case "code", "sup":
		r.hidden = max(r.hidden+step, 0)
	case "table", "tr", "td", "th":
		r.tablePart(name, inner, step)
	case "h1", "h2", "h3", "h4", "h5", "h6", "title", "p", "div", "li", "br", "dt", "dd", "section", "caption", "figcaption", "blockquote":
		if r.span > 0 {
			r.write(" ", l.at)
			break
		}
		r.endBlock()
		if name[0] == 'h' && !closes {
			r.heading = int(name[1] - '0')
		}
	}
	return length
}

func (r *htmlReader) tablePart(name, tag string, step int) {
	if name == "table" && step > 0 {
		r.tables++
	}
	if r.tables == 1 {
		r.endBlock()
		switch {
		case name == "table" && step > 0:
			r.startTable()
		case name == "tr":
			r.endRow()
		case name != "table" && step > 0:
			_, rest, _ := strings.Cut(strings.ToLower(tag), "colspan=")
			rest = strings.TrimLeft(rest, `"'`)
			span, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]) // none is one
			r.span = min(max(span, 1), maxColumns)
		}
	}
	if name == "table" && step < 0 {
		r.tables = max(r.tables-1, 0)
	}
}

func (r *htmlReader) endBlock() {
	switch {
	case r.span > 0:
		r.endCell(r.span, false)
	case r.heading > 0:
		r.end(doc.Paragraph{Role: doc.Heading, Level: r.heading})
	default:
		r.end(doc.Paragraph{})
	}
	r.span, r.heading = 0, 0
}

// characters adds text between tags, with its entities spelt out and its white space as a browser shows it.
func (r *htmlReader) characters(l line) {
	const longestEntity = 12
	add := r.write
	if r.hidden > 0 {
		add = r.hide
	}
	for l.text != "" {
		length := strings.IndexAny(l.text, "& \t\r\n")
		switch {
		case length < 0:
			add(l.text, l.at)
			return
		case length > 0:
			add(l.text[:length], l.at)
		case l.text[0] == '&':
			length = max(strings.IndexByte(l.text[:min(len(l.text), longestEntity)], ';')+1, 1)
			add(html.UnescapeString(l.text[:length]), l.at)
		default:
			if length = 1; r.open.Len() > 0 && !strings.HasSuffix(r.open.String(), " ") {
				add(" ", l.at)
			}
		}
		l = l.from(length)
	}
}
