// Package words reduces headings and sentences to terms that can be compared:
// "Sales & mktg" and "sales and marketing" give the same ones.
//
// The vocabulary is English, and general to finance and statistics. Words of
// other languages are compared as they are spelt, less case and accents.
package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Token is one word or number of a text.
type Token struct {
	// Start and End are byte offsets.
	Start, End int
	// Word is the token in lower case, without accents.
	Word string
	// Terms are what it means: none for "the", and two for "R&D". The slice is shared.
	Terms []string
	// Bland marks a word that says what kind of number is meant, but not of
	// what: "total", "percent", "reported".
	Bland bool
	// Capitals marks a short word in capital letters, which may be an acronym.
	Capitals bool
}

// IsNumber reports whether t starts with a digit.
func (t Token) IsNumber() bool { return isDigit(t.Word[0]) }

// Names reports whether t says what a number is of.
func (t Token) Names() bool { return len(t.Terms) > 0 && !t.Bland }

// Reader splits texts into tokens, and remembers the stems that it has worked
// out. The zero Reader is ready, and is safe for concurrent use.
type Reader struct {
	senses sync.Map // a word's sense, by the word
}

type sense struct {
	terms []string
	bland bool
}

// Split returns the tokens of text.
func (r *Reader) Split(text string) []Token {
	tokens := make([]Token, 0, len(text)/6+1)
	for start := 0; start < len(text); {
		c, size := utf8.DecodeRuneInString(text[start:])
		end := start + size
		switch {
		case c == '%', isIdeograph(c):
		case unicode.IsLetter(c), unicode.IsDigit(c):
			end = wordEnd(text, start)
		default:
			start = end
			continue
		}
		word := fold(text[start:end])
		s := r.sense(word)
		if original := text[start:end]; original == "IT" || original == "US" {
			s = r.sense(word + ".") // not the pronouns
		}
		tokens = append(tokens, Token{start, end, word, s.terms, s.bland, inCapitals(text[start:end])})
		start = end
	}
	r.readIdioms(tokens)
	negate(tokens)
	return tokens
}

// wordEnd takes in the marks that belong inside a word or number: 1,200.5, R&D, don't, b/f.
func wordEnd(text string, start int) int {
	end := start
	var last rune
	for end < len(text) {
		c, size := utf8.DecodeRuneInString(text[end:])
		if !unicode.IsLetter(c) && !unicode.IsDigit(c) && !unicode.IsMark(c) || isIdeograph(c) {
			next, _ := utf8.DecodeRuneInString(text[end+size:])
			inNumber := (c == ',' || c == '.') && unicode.IsDigit(last) && unicode.IsDigit(next)
			inWord := (c == '\'' || c == '’' || c == '&' && end-start <= 2) && unicode.IsLetter(last) && unicode.IsLetter(next)
			carried := c == '/' && end-start == 1 && (next == 'f' || next == 'F') && strings.ContainsRune("bcBC", last)
			if !inNumber && !inWord && !carried {
				break
			}
		}
		last = c
		end += size
	}
	return end
}

// isIdeograph tells the characters that are written without spaces, and so are each taken as a word.
func isIdeograph(c rune) bool { return c >= utf8.RuneSelf && unicode.Is(unicode.Han, c) }

func fold(word string) string {
	word = strings.ToLower(word)
	if len(word) == utf8.RuneCountInString(word) {
		return word
	}
	return strings.Map(func(c rune) rune {
		switch {
		case c == '’':
			return '\''
		case unicode.Is(unicode.Mn, c):
			return -1
		}
		return c
	}, norm.NFD.String(word))
}

func inCapitals(word string) bool {
	word = strings.TrimSuffix(word, "s")
	return len(word) >= 2 && len(word) <= 6 && strings.IndexFunc(word, func(c rune) bool { return (c < 'A' || c > 'Z') && c != '&' }) < 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (r *Reader) sense(word string) sense {
	if isDigit(word[0]) {
		return sense{terms: []string{strings.ReplaceAll(word, ",", "")}}
	}
	if s, ok := r.senses.Load(word); ok {
		return s.(sense)
	}
	v := vocabulary()
	plain := strings.TrimSuffix(word, "'s")
	var s sense
	if long, ok := v.abbreviations[plain]; ok {
		plain = long
	}
	s.bland = true
	for part := range strings.FieldsSeq(plain) {
		if !v.grammar[part] && !strings.HasSuffix(part, "n't") {
			s.terms = append(s.terms, v.term(part))
			s.bland = s.bland && v.bland[part]
		}
	}
	r.senses.Store(word, s)
	return s
}

func stem(word string) string {
	// These differ in meaning from words that have the same stem.
	switch word {
	case "marketing", "operating", "accounting", "employer", "employers", "revised":
		return strings.TrimSuffix(word, "s")
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// readIdioms gives two words the one meaning that they have together.
func (r *Reader) readIdioms(tokens []Token) {
	for i := 1; i < len(tokens); i++ {
		if meaning, ok := idioms[[2]string{tokens[i-1].Word, tokens[i].Word}]; ok {
			s := r.sense(meaning)
			tokens[i-1].Terms, tokens[i].Terms, tokens[i].Bland = nil, s.terms, s.bland
		}
	}
}

const negation = "non-"

// negate marks the word after a negation. "Non-current" has nothing in common
// with "current", but "no interest" is still about interest.
func negate(tokens []Token) {
	for i := 0; i < len(tokens); i++ {
		word := tokens[i].Word
		if word != "non" && !vocabulary().negations[word] && !strings.HasSuffix(word, "n't") {
			continue
		}
		for j := i + 1; j < min(i+4, len(tokens)); j++ {
			if t := &tokens[j]; t.Names() && !t.IsNumber() {
				plain := t.Terms
				t.Terms = []string{negation + plain[0]}
				if word != "non" {
					t.Terms = append(t.Terms, plain...)
				}
				i = j
				break
			}
		}
	}
}

// Opposites returns the terms that cannot name the same number as term does.
func Opposites(term string) []string {
	if plain, ok := strings.CutPrefix(term, negation); ok {
		return []string{plain}
	}
	return vocabulary().opposites[term]
}

// Negated returns the term for "non-" before a term.
func Negated(term string) string { return negation + term }

// Initials returns the first letters of the tokens that have a meaning.
func Initials(tokens []Token) string {
	var letters []byte
	for _, t := range tokens {
		if len(t.Terms) > 0 {
			letters = append(letters, t.Word[0])
		}
	}
	return string(letters)
}

// Acronym returns the letters that a token in capitals is made of.
func (t Token) Acronym() string {
	letters := strings.ReplaceAll(t.Word, "&", "")
	if len(letters) > 3 {
		return strings.TrimSuffix(letters, "s")
	}
	return letters
}

// IsContraction reports whether t looks like a word with letters left out: "W'sale", "Whlsl".
func (t Token) IsContraction() bool {
	const shortest = 4
	if len(t.Word) < shortest || t.Capitals || t.IsNumber() || strings.HasSuffix(t.Word, "'s") {
		return false
	}
	return strings.Contains(t.Word, "'") || strings.IndexFunc(t.Word[1:], func(c rune) bool { return c > 'z' || strings.ContainsRune("aeiouy", c) }) < 0
}

// Contracts reports whether t, a contraction, can stand for a longer word.
func (t Token) Contracts(word string) bool {
	if len(word) <= len(t.Word) {
		return false
	}
	if head, tail, marked := strings.Cut(t.Word, "'"); marked {
		return strings.HasPrefix(word, head) && strings.HasSuffix(word, tail)
	}
	rest := t.Word
	for i := 0; i < len(word) && rest != ""; i++ {
		if word[i] == rest[0] {
			rest = rest[1:]
		}
	}
	return rest == "" && word[0] == t.Word[0]
}
