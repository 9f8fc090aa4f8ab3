package mention

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// splitter walks through the sentences of one paragraph.
type splitter struct {
	text       string
	start, end int
}

// around returns the sentence that holds text[from:to]. Calls must not go backwards.
func (s *splitter) around(from, to int) (start, end int) {
	for s.end <= from && s.end < len(s.text) {
		s.start, s.end = s.end, sentenceEnd(s.text, s.end)
	}
	for s.end < to {
		s.end = sentenceEnd(s.text, s.end)
	}
	s.start = min(from, s.end-len(strings.TrimLeftFunc(s.text[s.start:s.end], unicode.IsSpace)))
	return s.start, max(to, s.start+len(strings.TrimRightFunc(s.text[s.start:s.end], unicode.IsSpace)))
}

// sentenceEnd returns the end of the sentence that begins at from.
func sentenceEnd(text string, from int) int {
	for i, r := range text[from:] {
		end := from + i + utf8.RuneLen(r)
		switch r {
		case '。', '！', '？':
			return end
		case '\n':
			// A line break before a small letter only wraps the line.
			if next, _ := utf8.DecodeRuneInString(text[end:]); !unicode.IsLower(next) {
				return end
			}
		case '.', '!', '?':
			end = len(text) - len(strings.TrimLeft(text[end:], `)]"'’”`))
			rest := strings.TrimLeftFunc(text[end:], unicode.IsSpace)
			if len(rest) == len(text)-end && rest != "" {
				continue
			}
			next, _ := utf8.DecodeRuneInString(rest)
			if !unicode.IsLower(next) && (r != '.' || !abbreviates(text[from:from+i], rest)) {
				return end
			}
		}
	}
	return len(text)
}

// abbreviates reports whether a full stop between before and after ends a
// shortened word and not a sentence.
func abbreviates(before, after string) bool {
	before = before[max(0, len(before)-16):]
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return unicode.IsLetter(r) || r == '.' })):]
	if rest := before[:len(before)-len(word)]; rest != "" && unicode.IsDigit(rune(rest[len(rest)-1])) {
		return false // a figure's suffix: $5m.
	}
	next, _ := utf8.DecodeRuneInString(after)
	switch lower := strings.ToLower(word); lower {
	case "mr", "mrs", "ms", "dr", "prof", "st", "vs", "v", "cf", "e.g", "i.e", "approx", "incl", "excl", "adj", "avg", "viz", "resp":
		return true
	case "no", "nos", "fig", "figs", "p", "pp", "para", "sec", "art", "vol", "ca", "c", "est", "rs", "max", "min",
		"jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec":
		return !unicode.IsLetter(next)
	case "inc", "ltd", "co", "corp", "plc", "etc", "dept", "govt", "al", "bros":
		return !opensSentence(after)
	default:
		isInitial := len(word) == 1 && word != lower
		return (isInitial || strings.Contains(word, ".") && len(word) <= 6) && !opensSentence(after)
	}
}

// opensSentence recognises the words that are written with a capital only at a sentence's start.
func opensSentence(text string) bool {
	switch text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))] {
	case "The", "This", "That", "These", "Those", "It", "Its", "In", "On", "At", "As", "For", "We", "Our", "They", "Their",
		"A", "An", "By", "But", "However", "There", "Of", "Among", "During":
		return true
	}
	return false
}

// Sentences yields the byte range of each sentence of a paragraph, whether or
// not it holds a figure. It yields none for a comment or a table of contents.
func (d *Document) Sentences(paragraph int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		p := &d.Paragraphs[paragraph]
		if !isRead(p) {
			return
		}
		s := splitter{text: visible(p)}
		for s.end < len(s.text) {
			next := len(s.text) - len(strings.TrimLeftFunc(s.text[s.end:], unicode.IsSpace))
			if next == len(s.text) || !yield(s.around(next, next+1)) {
				return
			}
		}
	}
}
