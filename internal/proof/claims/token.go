package claims

import (
	"net/url"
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
	// linked says that it is a link to a file, and capital that it does not start with a small letter.
	linked, capital bool
	// approves says that it is the command by which the owner approves.
	approves bool
	// file is what the phrase that it heads refers to, if that is a file. It is no claim until it has an action.
	file *Claim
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
func tokenize(p *doc.Paragraph) words {
	const longestName = 200
	var tokens words
	text, marks := p.Text, p.Marks
	file := func(name string, end int) token {
		return token{word: opaque, name: name, lead: text[max(end-longestName, 0):end]}
	}
	whole := func(start, end int) token { // what is set apart is one name, or nothing
		name := strings.TrimRight(strings.TrimSpace(text[start:end]), ".,")
		if first, _, spaced := strings.Cut(name, " "); isFileName(name) && len(name) <= longestName && (!spaced || !isCommand(first)) {
			return file(name, start+strings.Index(text[start:end], name)+len(name))
		} else if strings.HasPrefix(name, "tieout approve") {
			return token{word: opaque, approves: true}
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
			size = marks[0].End - at
			tokens = appendLink(tokens, strings.Trim(rest[:size], "(<>)"))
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
				tokens = append(withoutTitle(tokens), file(word, at+size))
			} else {
				tokens = appendWord(tokens, word)
			}
		}
		at += size
	}
	return plain(tokens)
}

// withoutTitle drops the words that are likely to be the start of the name that follows: the "Board Pack" of Board Pack Q3.pptx.
func withoutTitle(tokens words) words {
	// The first word of a sentence has a capital whatever it is.
	for n := len(tokens) - 1; n > 0 && tokens[n].capital && tokens.isPlain(n) && !tokens.isBreak(n-1) && !tokens[n-1].ends() && !isPast(tokens[n].word); n-- {
		tokens = tokens[:n]
	}
	return tokens
}

// appendLink adds the target of a link, whose label has been read. A file on the web is none of the project's.
func appendLink(tokens words, target string) words {
	scheme, rest, _ := strings.Cut(target, ":")
	if scheme == "sandbox" || scheme == "computer" || scheme == "file" {
		target = strings.TrimPrefix(rest, "//")
	}
	if decoded, err := url.PathUnescape(target); err == nil {
		target = decoded
	}
	switch last := len(tokens) - 1; {
	case tokens.isFile(last) && strings.Contains(target, "://"):
		tokens[last] = token{word: opaque}
	case tokens.isFile(last):
		tokens[last].linked = true
	case isFileName(target):
		return append(tokens, token{word: "("}, token{word: opaque, name: target, lead: target, linked: true}, token{word: ")"})
	}
	return tokens
}

func isCommand(word string) bool {
	return isFileName(word) || slices.Contains([]string{"tieout", "python", "python3", "node", "rm", "mv", "cp", "cat", "open", "git", "go", "bash", "sh", "pytest", "pandoc", "soffice"}, word)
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

func appendMark(tokens words, r rune) words {
	switch {
	case strings.ContainsRune(".!?,:;()|❌", r):
		return append(tokens, token{word: string(r)})
	case r == '→':
		return append(tokens, token{word: "→"})
	case strings.ContainsRune("-–—", r):
		return append(tokens, token{word: "—"})
	case strings.ContainsRune("☐⬜🔲⏳⌛🚧🔜", r):
		return append(tokens, token{word: unticked})
	case strings.ContainsRune("✅✔✓☑", r):
		return append(tokens, token{word: tick})
	case r == '&' || r == '+':
		return append(tokens, token{word: "and"})
	case unicode.Is(unicode.So, r) && !tokens.isBreak(len(tokens)-1): // an emoji ends a sentence as well as a full stop does
		return append(tokens, token{word: "."})
	}
	return tokens
}

// appendWord spells out a contraction, and joins a verb to its particle.
func appendWord(tokens words, spelt string) words {
	word := strings.ToLower(strings.ReplaceAll(spelt, "’", "'"))
	for _, c := range [][2]string{{"n't", "not"}, {"'ve", "have"}, {"'ll", "will"}, {"'d", "would"}, {"'m", "is"}, {"'re", "are"}, {"'s", "'s"}} {
		if stem, found := strings.CutSuffix(word, c[0]); found && isFileName(stem) {
			return append(tokens, token{word: opaque, name: spelt[:strings.LastIndexAny(spelt, "'’")]}, token{word: c[1]})
		} else if found {
			return append(tokens, token{word: stem}, token{word: c[1]})
		}
	}
	if n := len(tokens); n > 0 && english().particles[word] {
		if _, isVerb := english().verbs[tokens[n-1].word+"-"+word]; isVerb {
			tokens[n-1].word += "-" + word
			return tokens
		}
	}
	first, _ := utf8.DecodeRuneInString(spelt)
	return append(tokens, token{word: word, capital: !unicode.IsLower(first)})
}

// plain puts idioms, and verbs that only lead to another, in the simplest words: "went ahead and managed to save" is "saved".
func plain(w words) words {
	l := english()
	out := make(words, 0, len(w))
	for i := 0; i < len(w); i++ {
		t, last := w[i], len(out)-1
		if n := slices.IndexFunc(l.idioms[t.word], func(d idiom) bool { return w[i:].startsWith(d.said) }); n >= 0 {
			d := l.idioms[t.word][n]
			for _, word := range d.means {
				out = append(out, token{word: word})
			}
			if i += len(d.said) - 1; d.said[0] == "here" && w.is(i+1, ",", ":", "—") && i+2 < len(w) {
				i++
			}
			continue
		}
		switch {
		case t.word == "you" && w.is(i+1, "asked", "wanted", "requested", "suggested", "flagged", "described") && (out.isPlain(last) || out.is(last, "that", "which", opaque)):
			// "The edits you asked for in plan.docx" are the edits in plan.docx.
			if i++; w.at(i+1) == "for" {
				i++
			}
			if out.is(last, "that", "which") {
				out = out[:last]
			}
			continue
		case t.word == "→" && out.isFile(last) && w.isFile(i+1): // what is said is of the second
			out = out[:last]
			continue
		case t.word == "→":
			t.word = "—"
		case t.word == "'s" && (l.subjects[out.at(last)] || out.is(last, "that", "what", "everything") || w.isPredicate(i+1)):
			t.word = "is"
		case w.is(i, "managed", "able") && w.at(i+1) == "to" && (t.word == "managed" || out.is(last, "was", "were", "been")):
			if t.word == "able" {
				out = out[:last]
			}
			i += 2
			t.word = pastOf(w.at(i))
		case isGerund(t.word) && out.is(last, "finished", "completed", "done") && l.nouns[w.at(i+1)] == "":
			if out = out[:last]; out.is(last-1, "is", "am") {
				out = out[:last-1]
			}
			t.word = pastOf(t.word)
		}
		out = append(out, t)
	}
	return out
}

// isPredicate reports whether the words from i on can follow "is", and not a possessive: "the deck's been saved".
func (w words) isPredicate(i int) bool {
	if w.is(i, "finally", "already", "fully") {
		i++
	}
	return w.is(i, "been", "now", "all", "in", "not") || (english().ready[w.at(i)] || isPast(w.at(i))) && !w.isPlain(i+1)
}

// words are a stretch of tokens. Its methods take any index, and find nothing beyond its ends.
type words []token

func (w words) at(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i].word
}

func (w words) last() string { return w.at(len(w) - 1) }

func (w words) part(from, to int) words {
	to = max(min(to, len(w)), 0)
	return w[min(max(from, 0), to):to]
}

func (w words) isFile(i int) bool { return i >= 0 && i < len(w) && w[i].isFile() }

// fileAt returns the file whose phrase token i heads, or nil.
func (w words) fileAt(i int) *Claim {
	if i < 0 || i >= len(w) {
		return nil
	}
	return w[i].file
}

func (w words) files() []*Claim {
	var files []*Claim
	for _, t := range w {
		if t.file != nil {
			files = append(files, t.file)
		}
	}
	return files
}

func (w words) is(i int, these ...string) bool { return slices.Contains(these, w.at(i)) }

func (w words) says(these ...string) bool {
	return slices.ContainsFunc(w, func(t token) bool { return slices.Contains(these, t.word) })
}

func (w words) has(c class) bool {
	return slices.ContainsFunc(w, func(t token) bool { return c[t.word] })
}

func (w words) startsWith(start []string) bool {
	return slices.EqualFunc(w.part(0, len(start)), start, func(t token, word string) bool { return t.word == word })
}

// isBreak reports whether token i is a mark that parts two clauses, or is beyond the ends.
func (w words) isBreak(i int) bool { return w.is(i, "", ":", ";", "—", "|", tick) }

// isPlain reports whether token i is a word with a meaning of its own, such as a noun or an adjective.
func (w words) isPlain(i int) bool {
	return !w.isBreak(i) && !w.is(i, ",", "(", ")", ".", "!", "?", opaque) && !english().grammar[w.at(i)] && !isAdverb(w.at(i))
}

// skipAdverbs returns the nearest token at or before i that is no adverb.
func (w words) skipAdverbs(i int) int {
	for isAdverb(w.at(i)) {
		i--
	}
	return i
}

// sentence is the tokens of a sentence, less its full stop.
type sentence struct {
	words
	asks bool
}

// sentencesOf cuts a line into sentences. A remark in brackets that has a subject is one of its own,
// and a very long one is cut, which keeps the reading linear.
func sentencesOf(w words) []sentence {
	const longest = 120
	var sentences, remarks []sentence
	var open words
	end := func(asks bool) {
		if len(open) > 0 {
			sentences = append(sentences, sentence{open, asks})
		}
		sentences, open, remarks = append(sentences, remarks...), nil, nil
	}
	for i := 0; i < len(w); i++ {
		if w[i].word == "(" {
			inside := w.part(i+1, i+longest/3)
			n := slices.IndexFunc(inside, func(t token) bool { return t.word == ")" })
			if inside = inside.part(0, n); inside.has(english().subjects) || inside.has(english().auxiliaries) {
				remarks, i = append(remarks, sentence{inside, inside.says("?")}), i+n+1
				continue
			}
		}
		if w[i].ends() || len(open) == longest {
			end(w[i].word == "?")
		} else {
			open = append(open, w[i])
		}
	}
	end(false)
	return sentences
}
