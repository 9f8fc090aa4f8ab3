package compose

import (
	"html"
	"strconv"
	"strings"
)

// Marks are noncharacters, which Unicode keeps for a program's own use.
const markStart, markEnd = "\uFDD0", "\uFDD1"

// Mark returns a string to put in any text of a deck or a report. It takes no
// room and is not written; [File.Marks] says where it came to stand.
func Mark(id int) string { return markStart + strconv.Itoa(id) + markEnd }

// Place is where a mark came to stand. One in a text that is repeated, such as a footer, has several.
type Place struct {
	Mark int
	Part string
	// Paragraph counts from 0 among the part's paragraphs, and is -1 before the
	// first. If InDescription, it counts among the part's alternative texts.
	Paragraph     int
	InDescription bool
	// Offset counts bytes of that text.
	Offset int
}

// File is a finished deck or report.
type File struct {
	Data  []byte
	Marks []Place
	// Slides are a deck's, in order.
	Slides []WrittenSlide
	// TooWide indexes the tables of a report whose words or figures would break across lines, even at the smallest size.
	TooWide []int
}

func unmarked(text string) string {
	for {
		before, rest, found := strings.Cut(text, markStart)
		if !found {
			return text
		}
		_, after, _ := strings.Cut(rest, markEnd)
		text = before + after
	}
}

// takeMarks notes the marks in a part, and returns it without them. The part's
// text is escaped, so each < starts a tag and each > ends one.
func (a *archive) takeMarks(name, body string) string {
	if !strings.Contains(body, markStart) {
		return body
	}
	var out strings.Builder
	out.Grow(len(body))
	// take copies text less its marks, and returns the offset at its end.
	take := func(text string, at Place) int {
		for {
			before, rest, found := strings.Cut(text, markStart)
			out.WriteString(before)
			if at.Offset += len(html.UnescapeString(before)); !found {
				return at.Offset
			}
			id, after, _ := strings.Cut(rest, markEnd)
			at.Mark, _ = strconv.Atoi(id)
			a.marks, text = append(a.marks, at), after
		}
	}
	paragraph, description := Place{Part: name, Paragraph: -1}, Place{Part: name, Paragraph: -1, InDescription: true}
	for body != "" {
		end := strings.IndexByte(body, '>') + 1
		if end == 0 {
			end = len(body)
		}
		tag := body[:end]
		if before, rest, described := strings.Cut(tag, ` descr="`); described && !strings.HasPrefix(rest, `"`) {
			description.Paragraph++
			out.WriteString(before + ` descr="`)
			take(rest, description)
		} else {
			out.WriteString(tag)
		}
		text, _, _ := strings.Cut(body[end:], "<")
		body = body[end+len(text):]
		element := tag[1:max(strings.IndexAny(tag, " />"), 1)]
		switch element {
		case "a:p", "w:p":
			paragraph.Paragraph, paragraph.Offset = paragraph.Paragraph+1, 0
		case "a:br", "w:br":
			paragraph.Offset++
		case "w:tab":
			if tag == "<w:tab/>" { // one with attributes is a tab stop
				paragraph.Offset++
			}
		}
		if offset := take(text, paragraph); element == "a:t" || element == "w:t" {
			paragraph.Offset = offset
		}
	}
	return out.String()
}
