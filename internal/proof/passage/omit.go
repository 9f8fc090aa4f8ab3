package passage

import (
	"slices"
	"strings"
	"unicode"
)

// Omit returns the passages without the lines that a test picks, less those that have no number left.
func Omit(passages []Passage, picks func(line string) bool) []Passage {
	var kept []Passage
	for _, p := range passages {
		var text strings.Builder
		for line := range strings.Lines(p.Text) {
			if !picks(line) {
				text.WriteString(line)
			}
		}
		if p.Text = text.String(); picks(p.Title) {
			p.Title = ""
		}
		if hasAmount(p.Text) {
			kept = append(kept, p)
		}
	}
	return kept
}

// LooksSecret reports whether a line may hold a credential: a setting in
// capitals, a word for a secret before a value, or a long run of letters and digits.
func LooksSecret(line string) bool {
	const long = 24
	run, letters, digits := 0, false, false
	for i := range len(line) {
		c := line[i]
		switch {
		case isDigit(c) || isLetter(c) || c == '+':
			run, letters, digits = run+1, letters || isLetter(c), digits || isDigit(c)
			if run >= long && letters && digits {
				return true
			}
			continue
		case (c == '=' || c == ':') && namesSecret(line[max(i-long, 0):i], c):
			return true
		}
		run, letters, digits = 0, false, false
	}
	return false
}

func namesSecret(before string, sign byte) bool {
	name := before[strings.LastIndexAny(before, " \t:")+1:]
	if sign == '=' && len(name) > 2 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "" && !isDigit(name[0]) {
		return true
	}
	before = strings.ToLower(strings.TrimRight(before, ` "'`))
	return slices.ContainsFunc([]string{"password", "passwd", "passphrase", "secret", "token", "_key", "apikey", "api key", "authorization"},
		func(word string) bool { return strings.HasSuffix(before, word) })
}

// Said returns what the owner's message states. A question states nothing, nor does a line of tieout's that is quoted back.
func Said(message string) []Passage {
	var stated strings.Builder
	for line := range strings.Lines(message) {
		if strings.Contains(line, "tieout: ") || strings.HasPrefix(strings.TrimSpace(line), ">") {
			continue
		}
		for {
			question, rest, asks := strings.Cut(line, "?")
			if !asks {
				break
			}
			// "Can you make a deck with our 12% growth?" asks for work, and states the figure.
			start := strings.LastIndex(question, ". ") + 1
			if opening := strings.ToLower(strings.TrimSpace(question[start:])); isRequest(opening) {
				start = len(question)
			}
			stated.WriteString(question[:start] + " ")
			line = rest
		}
		stated.WriteString(line)
	}
	return Cut(Origin{Tool: Owner}, stated.String())
}

func isRequest(question string) bool {
	has := func(test func(string, string) bool, phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return test(question, phrase) })
	}
	return has(strings.HasPrefix, "can you", "could you", "would you", "will you", "please") &&
		!has(strings.Contains, "source", "check", "verify", "confirm", "explain", "where", "why", "sure")
}

// Secrets is the lines of some files, to be known again however a tool has set them out. They are kept by their first few characters.
type Secrets map[string][]string

// A line with fewer letters and digits than this could be anywhere.
const shortestSecret = 6

func bare(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, line)
}

// Add takes in the lines of a file.
func (s Secrets) Add(text string) {
	const mostAlike = 8
	for line := range strings.Lines(text) {
		if line = bare(line); len(line) < shortestSecret {
			continue
		}
		if start := line[:shortestSecret]; len(s[start]) < mostAlike {
			s[start] = append(s[start], line)
		} else {
			s[start][0] = start // so many begin alike that the beginning is enough
		}
	}
}

// AreIn reports whether a line holds any of them.
func (s Secrets) AreIn(line string) bool {
	if len(s) == 0 {
		return false
	}
	line = bare(line)
	for ; len(line) >= shortestSecret; line = line[1:] {
		if slices.ContainsFunc(s[line[:shortestSecret]], func(secret string) bool { return strings.HasPrefix(line, secret) }) {
			return true
		}
	}
	return false
}

// Names reports whether a text has a file's name, and not only as part of a word: ".env" is not in "os.environ".
func Names(text, name string) bool {
	for at := 0; ; at++ {
		i := strings.Index(text[at:], name)
		if i < 0 {
			return false
		}
		at += i
		end := at + len(name)
		if (at == 0 || !isLetter(text[at-1]) || strings.HasSuffix(text[:at], `\n`)) && (end == len(text) || !isLetter(text[end])) {
			return true
		}
	}
}
