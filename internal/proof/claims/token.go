package claims

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/office/doc"
)

// token is a word in lower case, a mark of punctuation or a file's name.
type token struct {
	word string
	// name is a file as it is spelt, and lead the text that ends with it.
	name, lead string
}

// The words that stand for what has no word of its own.
const (
	tick     = "✅"
	unticked = "☐"
	// opaque is a quotation or some code, in which nothing is claimed.
	opaque = "…"
)

func (t token) isFile() bool { return t.name != "" }

func (t token) ends() bool { return t.word == "." || t.word == "!" || t.word == "?" }

// tokenize cuts a paragraph into tokens.
func tokenize(p *doc.Paragraph) []token {
	const longestName = 200
	var tokens []token
	text, marks := p.Text, p.Marks
	file := func(name string, end int) token {
		return token{word: opaque, name: name, lead: text[max(end-longestName, 0):end]}
	}
	whole := func(start, end int) token { // what is set apart is one name, or nothing
		name := strings.TrimRight(strings.TrimSpace(text[start:end]), ".,")
		if first, _, spaced := strings.Cut(name, " "); isFileName(name) && len(name) <= longestName && (!spaced || !isCommand(first)) {
			return file(name, start+strings.Index(text[start:end], name)+len(name))
		}
		return token{word: opaque}
	}
	for at := 0; at < len(text); {
		for len(marks) > 0 && marks[0].Start < at {
			marks = marks[1:]
		}
		limit := len(text)
		if len(marks) > 0 {
			limit = marks[0].Start
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		switch rest := text[at:]; {
		case at == limit && strings.HasPrefix(rest, "("): // a link's target
			if size = marks[0].End - at; len(tokens) > 0 && !tokens[len(tokens)-1].isFile() && size > 2 {
				tokens = append(tokens, token{word: "("}, whole(at+1, at+size-1), token{word: ")"})
			}
		case at == limit:
			size = marks[0].End - at
			tokens = append(tokens, whole(at, at+size))
		case strings.HasPrefix(rest, "[x]"), strings.HasPrefix(rest, "[ ]"):
			size, tokens = 3, append(tokens, token{word: map[byte]string{'x': tick, ' ': unticked}[rest[1]]})
		case r == '"' || r == '“':
			if length := strings.IndexAny(rest[size:min(len(rest), longestName*2)], `"”`); length >= 0 {
				_, closing := utf8.DecodeRuneInString(rest[size+length:])
				tokens = append(tokens, whole(at+size, at+size+length))
				size += length + closing
			}
		default:
			if word := wordAt(text[at:limit]); word == "" {
				tokens = appendMark(tokens, r)
			} else if size = len(word); isFileName(word) {
				tokens = append(tokens, file(word, at+size))
			} else {
				tokens = appendWord(tokens, strings.ToLower(strings.ReplaceAll(word, "’", "'")))
			}
		}
		at += size
	}
	return tokens
}

func isCommand(word string) bool {
	return slices.Contains([]string{"tieout", "python", "python3", "node", "rm", "mv", "cp", "cat", "open", "git", "go", "bash", "sh", "pytest", "pandoc", "soffice"}, word)
}

// wordAt returns the word, path or address that text starts with.
func wordAt(text string) string {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	end := len(text) - len(strings.TrimLeft(text[:min(len(text), 3)], "./~")) - max(len(text)-3, 0)
	if copied, rest, found := strings.Cut(text[:min(len(text), 6)], ")."); found && len(copied) > 1 && copied[0] == '(' && count(copied[1:]) > 0 && rest != "" {
		end = len(copied) + 2 // contract (1).docx
	}
	if first, _ := utf8.DecodeRuneInString(text[end:]); !inWord(first) || end > 0 && text[end-1] == '.' && text[0] != '(' {
		return ""
	}
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		next, _ := utf8.DecodeRuneInString(text[end+size:])
		joins := strings.ContainsRune(`.-_'’/\&+:`, r) && (inWord(next) || strings.ContainsRune(`/\_`, next))
		if !inWord(r) && !joins && (!unicode.IsMark(r) || r >= 0xFE00) {
			break
		}
		end += size
	}
	return text[:end]
}

func appendMark(tokens []token, r rune) []token {
	switch {
	case strings.ContainsRune(".!?,:;()|❌", r):
		return append(tokens, token{word: string(r)})
	case strings.ContainsRune("-–—→", r):
		return append(tokens, token{word: "—"})
	case strings.ContainsRune("✅✔✓☑", r):
		return append(tokens, token{word: tick})
	case r == '&' || r == '+':
		return append(tokens, token{word: "and"})
	case unicode.Is(unicode.So, r) && len(tokens) > 0: // an emoji ends a sentence as well as a full stop does
		return append(tokens, token{word: "."})
	}
	return tokens
}

// appendWord spells out a contraction, and joins a verb to its particle.
func appendWord(tokens []token, word string) []token {
	for _, c := range [][2]string{{"n't", "not"}, {"'ve", "have"}, {"'ll", "will"}, {"'d", "would"}, {"'m", "is"}, {"'re", "are"}, {"'s", "is"}} {
		if stem, found := strings.CutSuffix(word, c[0]); found {
			return append(tokens, token{word: stem}, token{word: c[1]})
		}
	}
	if n := len(tokens); n > 0 {
		if _, isVerb := english().verbs[tokens[n-1].word+"-"+word]; isVerb {
			tokens[n-1].word += "-" + word
			return tokens
		}
	}
	if number, part, found := strings.Cut(word, "-"); found && count(number) > 0 && partsOf(part) != "" {
		return append(tokens, token{word: number}, token{word: part})
	}
	return append(tokens, token{word: word})
}

// sentence is the tokens of a sentence, less its full stop.
type sentence struct {
	tokens      []token
	asks        bool
	inLongReply bool
}

// sentencesOf returns at least one sentence. A very long one is cut, which keeps the reading linear.
func sentencesOf(tokens []token) []sentence {
	const longest = 120
	var sentences []sentence
	start := 0
	for i, t := range tokens {
		if t.ends() || i-start == longest {
			if i > start {
				sentences = append(sentences, sentence{tokens: tokens[start:i], asks: t.word == "?"})
			}
			start = i + 1
		}
	}
	if start < len(tokens) || len(sentences) == 0 {
		sentences = append(sentences, sentence{tokens: tokens[min(start, len(tokens)):]})
	}
	return sentences
}

// word returns token i's word, or "" beyond the sentence.
func (s sentence) word(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].word
}

func (s sentence) isFile(i int) bool { return i >= 0 && i < len(s.tokens) && s.tokens[i].isFile() }

func (s sentence) is(i int, words ...string) bool { return slices.Contains(words, s.word(i)) }

// has reports whether any of tokens[from:to] is in one of the classes.
func (s sentence) has(from, to int, classes ...class) bool {
	for i := max(from, 0); i < min(to, len(s.tokens)); i++ {
		if slices.ContainsFunc(classes, func(c class) bool { return c[s.word(i)] }) {
			return true
		}
	}
	return false
}

func (s sentence) says(words ...string) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return slices.Contains(words, t.word) })
}

// isBreak reports whether token i parts two clauses, or is beyond the sentence.
func (s sentence) isBreak(i int) bool { return s.is(i, "", ":", ";", "—", "(", ")", "|", tick) }
