package markup

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/office/doc"
)

// Markdown reads Markdown as models write it, or plain text. Each line is a
// paragraph, unless it plainly carries on from the one before.
func Markdown(text string) *Text {
	b := newBuilder()
	lines := linesOf(text)
	inList := false
	for i := 0; i < len(lines); {
		l := lines[i].trimmed(" \t")
		indented := strings.HasPrefix(lines[i].text, "    ") || strings.HasPrefix(lines[i].text, "\t")
		marker := listMarker(l.text)
		switch {
		case l.text == "" || IsRule(l.text):
			i++
		case strings.HasPrefix(l.text, "```") || strings.HasPrefix(l.text, "~~~"):
			i = b.fenced(lines, i)
		case indented && !inList && marker == 0 && i > 0 && strings.TrimSpace(lines[i-1].text) == "" && looksLikeCode(l.text):
			b.CodeBlocks++
			for i < len(lines) && (strings.HasPrefix(lines[i].text, "    ") || strings.HasPrefix(lines[i].text, "\t")) {
				i++
			}
		case startsTable(lines, i):
			i = b.table(lines, i)
		case headingLevel(l.text) > 0:
			b.inline(l.trimmed("# "))
			b.end(doc.Paragraph{Role: doc.Heading, Level: headingLevel(l.text)})
			i++
		default:
			inList = marker > 0 || inList && indented
			depth := (l.at - lines[i].at) / 2
			b.inline(l.from(marker).trimmed("> "))
			for i++; i < len(lines) && Wraps(lines[i-1].text, lines[i].text); i++ {
				b.write(" ", lines[i].at-1)
				b.inline(lines[i].trimmed(" \t>"))
			}
			if !b.end(doc.Paragraph{Level: depth}) {
				continue
			}
			if marker > 0 {
				b.Items[len(b.Paragraphs)-1] = true
			} else if l.text[0] == '>' {
				b.Quoted[len(b.Paragraphs)-1] = true
			}
		}
	}
	return b.Text
}

// Wraps reports whether the next line carries on a sentence that was too long for the one before.
func Wraps(line, next string) bool {
	const long = 50
	line, next = strings.TrimSpace(line), strings.TrimLeft(next, " \t>")
	if len(line) < long || next == "" || listMarker(next) > 0 || PipeRow(next) != nil || strings.Contains(next, "\t") {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(line)
	first, _ := utf8.DecodeRuneInString(next)
	label, _, labelled := strings.Cut(next[:min(len(next), long)], ": ")
	switch {
	case strings.ContainsRune(".!?:|", last), labelled && strings.Count(label, " ") < 3:
		return false
	case unicode.IsLower(first):
		return true
	}
	return (unicode.IsLower(last) || last == ',') && (unicode.IsLetter(first) || unicode.IsDigit(first) || unicode.Is(unicode.Sc, first))
}

func looksLikeCode(text string) bool {
	return strings.ContainsAny(text, "=;{}<>_\\") || strings.Contains(text, "()") || strings.Contains(text, " -") || strings.HasPrefix(text, "$ ")
}

// fenced passes over a block of code, and returns the line after it.
func (b *builder) fenced(lines []line, i int) int {
	opening := strings.TrimSpace(lines[i].text)
	fence := opening[:len(opening)-len(strings.TrimLeft(opening, opening[:1]))]
	switch language := opening[len(fence):]; {
	case strings.Contains(language, fence): // inline code, alone on its line
		b.inline(lines[i])
		b.end(doc.Paragraph{})
		return i + 1
	case !slices.Contains([]string{"text", "txt", "markdown", "md", "csv"}, strings.TrimSpace(language)) && language != "":
		b.CodeBlocks++
	}
	for i++; i < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[i].text), fence); {
		i++
	}
	return i + 1
}

func headingLevel(text string) int {
	if level := len(text) - len(strings.TrimLeft(text, "#")); level <= 6 && strings.HasPrefix(text[level:], " ") {
		return level
	}
	return 0
}

// listMarker returns the length of the bullet or number that text starts with.
func listMarker(text string) int {
	for _, bullet := range []string{"- ", "* ", "+ ", "• ", "· "} {
		if strings.HasPrefix(text, bullet) {
			return len(bullet)
		}
	}
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if rest := text[digits:]; digits > 0 && digits < 4 && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		return digits + 2
	}
	return 0
}

// cellsOf returns the cells of a row that is set out with bars or with tabs.
func cellsOf(text string) []Field {
	if strings.Contains(strings.TrimSpace(text), "\t") && !strings.Contains(text, "|") {
		return Fields(text, '\t')
	}
	return PipeRow(text)
}

func startsTable(lines []line, i int) bool {
	return i+1 < len(lines) && len(cellsOf(lines[i].text)) > 1 && len(cellsOf(lines[i+1].text)) > 1
}

// table reads the table that starts at a line, and returns the line after it.
func (b *builder) table(lines []line, i int) int {
	b.startTable()
	for ; i < len(lines); i++ {
		l := lines[i]
		cells := cellsOf(l.text)
		if len(cells) == 0 {
			break
		}
		if b.row == 1 && IsRule(l.text) {
			continue
		}
		for _, f := range cells {
			text := l.text[f.Start:f.End]
			b.inline(line{text, l.at + f.Start})
			b.endCell(1, strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**"))
		}
		b.endRow()
	}
	return i
}

// lookAhead is how far the end of a code span, a link or a tag is looked for.
// It keeps the reading linear in a line that opens them and never closes one.
const lookAhead = 400

// inline adds a line's text, without the marks that style it.
func (b *builder) inline(l line) {
	for l.text != "" {
		plain := strings.IndexAny(l.text, "*_`]\\<~")
		if plain < 0 {
			plain = len(l.text)
		}
		b.write(l.text[:plain], l.at)
		if l = l.from(plain); l.text != "" {
			l = l.from(b.mark(l))
		}
	}
}

// mark deals with the special character that a line starts with, and returns how much it has read.
func (b *builder) mark(l line) int {
	near := l.text[:min(len(l.text), lookAhead)]
	repeats := len(l.text) - len(strings.TrimLeft(l.text, l.text[:1]))
	before, _ := utf8.DecodeLastRuneInString(b.open.String())
	after, _ := utf8.DecodeRuneInString(l.text[repeats:])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	switch l.text[0] {
	case '*':
		if repeats > 1 || inWord(before) != inWord(after) || unicode.IsSpace(before) != unicode.IsSpace(after) {
			return repeats
		}
	case '_':
		if !inWord(before) || !inWord(after) && after != '.' {
			return repeats
		}
	case '~':
		if repeats > 1 {
			return repeats
		}
	case '\\':
		if repeats == 1 && strings.ContainsRune(`$*_|~#%[]`, after) {
			b.write(l.text[1:2], l.at+1)
			return 2
		}
	case '`':
		if code, _, closed := strings.Cut(near[min(repeats, len(near)):], l.text[:repeats]); closed {
			b.code(code, l.at+repeats)
			return 2*repeats + len(code)
		}
	case ']':
		if target, _, closed := strings.Cut(near, ")"); closed && strings.HasPrefix(target, "](") {
			b.write("]", l.at)
			b.hide(target[1:]+")", l.at+1)
			return len(target) + 1
		}
	case '<':
		for _, tag := range []string{"<br>", "<br/>", "<br />"} {
			if strings.HasPrefix(near, tag) {
				b.write(" ", l.at)
				return len(tag)
			}
		}
	}
	b.write(l.text[:repeats], l.at)
	return repeats
}

// code adds inline code. An amount or a rate is a figure even when it is set as code.
func (b *builder) code(text string, at int) {
	if f, ok := figure.Parse(text, figure.Options{}); ok && f.Unit != figure.None && len(text) > len("$1") {
		b.write(text, at)
	} else {
		b.hide(text, at)
	}
}
