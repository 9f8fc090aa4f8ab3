package locate

import (
	"strings"
	"unicode/utf8"
)

// Masked text has the length and the lines of the source. A comment becomes
// spaces, and a string becomes filler between two double quotes.
const filler = '_'

func mask(text string, lang language) string {
	masked := []byte(text)
	for i := 0; i < len(text); {
		fill, end := byte(' '), commentEnd(text, i, lang)
		if end == i {
			fill, end = filler, stringEnd(text, i, lang)
		}
		if end == i {
			i++
			continue
		}
		for j := i; j < end; j++ {
			if text[j] != '\n' {
				masked[j] = fill
			}
		}
		if fill == filler && text[end-1] != '\n' {
			masked[i], masked[end-1] = '"', '"'
		}
		i = end
	}
	return string(masked)
}

// commentEnd returns the end of the comment that starts at i, or i.
func commentEnd(text string, i int, lang language) int {
	switch rest := text[i:]; {
	case lang == python && rest[0] == '#', lang != python && strings.HasPrefix(rest, "//"):
		return lineEnd(text, i)
	case lang != python && strings.HasPrefix(rest, "/*"):
		return closedBy(text, i+2, "*/", false)
	}
	return i
}

// stringEnd returns the end of the string, character or regular expression that starts at i, or i.
func stringEnd(text string, i int, lang language) int {
	rest := text[i:]
	// onLine is for what cannot span lines. A quote that is not closed, as in JSX text, is then no string.
	onLine := func(quote string) int {
		line := text[:lineEnd(text, i)]
		if end := closedBy(line+"\n", i+1, quote, true); end <= len(line) {
			return end
		}
		return i
	}
	switch c := rest[0]; {
	case lang == rust && c == 'r' && strings.HasPrefix(strings.TrimLeft(rest[1:], "#"), `"`):
		hashes := strings.IndexByte(rest, '"') - 1
		return closedBy(text, i+hashes+2, `"`+strings.Repeat("#", hashes), false)
	case lang == rust && c == '"':
		return closedBy(text, i+1, `"`, true)
	case lang == rust && c == '\'':
		if _, size := utf8.DecodeRuneInString(rest[1:]); !strings.HasPrefix(rest[1+size:], "'") && !strings.HasPrefix(rest[1:], `\`) {
			return i // a lifetime
		}
		return onLine("'")
	case lang == csharp && strings.HasPrefix(rest, `@"`):
		end := closedBy(text, i+2, `"`, false)
		for strings.HasPrefix(text[end:], `"`) {
			end = closedBy(text, end+1, `"`, false)
		}
		return end
	case lang != golang && lang != script && (strings.HasPrefix(rest, `"""`) || lang == python && strings.HasPrefix(rest, "'''")):
		return closedBy(text, i+3, rest[:3], lang == python)
	case c == '`' && lang != python:
		return closedBy(text, i+1, "`", lang == script)
	case c == '"' || c == '\'':
		return onLine(rest[:1])
	case c == '/' && lang == script:
		if before := strings.TrimRight(text[:i], " \t\n"); before != "" && strings.ContainsRune("(,=:[!&|?", rune(before[len(before)-1])) {
			return onLine("/")
		}
	}
	return i
}

// closedBy returns the offset after the next closer, or the end of the text.
func closedBy(text string, from int, closer string, escapes bool) int {
	for i := from; i < len(text); i++ {
		if escapes && text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], closer) {
			return i + len(closer)
		}
	}
	return len(text)
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}

// pastBrackets returns the offset after the bracket that closes the one at open.
func pastBrackets(masked string, open int) int {
	depth := 0
	for i := open; i < len(masked); i++ {
		if depth += nesting(masked[i]); depth == 0 {
			return i + 1
		}
	}
	return len(masked)
}

func nesting(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// pastBody returns the end of a declaration: its closing brace, or the semicolon of one that has no braces.
func pastBody(masked string, from int) int {
	for i := from; i < len(masked); i++ {
		switch masked[i] {
		case '(', '[':
			i = pastBrackets(masked, i) - 1
		case '{':
			return pastBrackets(masked, i)
		case ';':
			return i
		case '}':
			return len(strings.TrimRight(masked[:i], " \t\n"))
		case '\n':
			if strings.HasPrefix(masked[i:], "\n\n") { // Kotlin's "= expression" needs no semicolon
				return i
			}
		}
	}
	return len(masked)
}

// withAnnotations moves the start of a declaration up over the decorators or attributes on the lines before it.
func withAnnotations(masked string, start int) int {
	const longest = 200 // lines of one annotation
	start = lineStart(masked, start)
	for at, depth, lines := start, 0, 0; at > 0 && lines < longest; lines++ {
		above := lineStart(masked, at-1)
		for i := above; i < at; i++ {
			depth += nesting(masked[i])
		}
		line := strings.TrimSpace(masked[above:at])
		// A brace on the line just above ends another declaration. Further up, it may be part of an annotation.
		if at = above; depth < 0 && (lines > 0 || !strings.HasSuffix(line, "}")) {
			continue
		}
		if depth > 0 || !strings.HasPrefix(line, "@") && !strings.HasPrefix(line, "[") && !strings.HasPrefix(line, "#[") || strings.HasSuffix(line, "}") || strings.HasSuffix(line, ";") {
			break
		}
		start, lines = at, -1
	}
	return start
}
