package board

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/problem"
)

// Criterion is a requirement as its file words it.
type Criterion struct {
	ID string `json:"id"`
	// Text is the rest of the line that holds the ID.
	Text string `json:"text"`
	// Detail is what continues the list item on later lines.
	Detail string `json:"detail"`
	File   string `json:"file"`
	Line   int    `json:"line"`
}

// Wording is the digest of the criterion's text.
func (c Criterion) Wording() string {
	sum := sha256.Sum256([]byte(c.Text))
	return hex.EncodeToString(sum[:])
}

var (
	listItem        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)])\s`) })
	requirementLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s\p{Zs}]*(?:[-*+]|\d+[.)])[\s\p{Zs}]+(?:\[[\p{Zs}xX]\][\s\p{Zs}]+)?\[([A-Za-z][\w.-]{0,31})\][\s\p{Zs}]+(.*)$`)
	})
)

const digits = "0123456789"

func hasDigit(text string) bool { return strings.ContainsAny(text, digits) }

// requirementIn returns the ID and text of a well-formed line, or nothing.
func requirementIn(line string) (id, text string) {
	if parts := requirementLine().FindStringSubmatch(line); parts != nil && hasDigit(parts[1]) && collapse(parts[2]) != "" {
		return parts[1], collapse(parts[2])
	}
	return "", ""
}

// ReadCriteria adds the requirements of one Markdown file to those read before.
func ReadCriteria(criteria []Criterion, file, text string) ([]Criterion, error) {
	seen := map[string]Criterion{}
	for _, c := range criteria {
		seen[c.ID] = c
	}
	var details []string
	// itemIndent is that of the requirement whose item is still open, or -1.
	itemIndent, afterBlank := -1, false
	endItem := func() {
		if itemIndent >= 0 {
			criteria[len(criteria)-1].Detail = strings.Join(details, "\n")
		}
		itemIndent, details = -1, nil
	}
	lines := strings.Split(withoutComments(text), "\n")
	fenced := fencedLines(lines)
	for number, line := range lines {
		words := collapse(line)
		if words == "" {
			afterBlank = true
			continue
		}
		if id, text := requirementIn(line); id != "" && !fenced[number] {
			endItem()
			c := Criterion{ID: id, Text: text, File: file, Line: number + 1}
			if first, repeated := seen[c.ID]; repeated {
				return nil, problem.New("bad_criteria", "%s, line %d: the ID %s is already used in %s, line %d", file, c.Line, c.ID, first.File, first.Line).
					WithHint("give each requirement an ID of its own")
			}
			seen[c.ID], criteria, itemIndent = c, append(criteria, c), indentOf(line)
		} else if itemIndent >= 0 && (indentOf(line) > itemIndent || !afterBlank && !startsBlock(line)) {
			details = append(details, words)
		} else {
			endItem()
		}
		afterBlank = false
	}
	endItem()
	return criteria, nil
}

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// startsBlock reports whether Markdown would not take a line as more of the paragraph before it.
func startsBlock(line string) bool {
	trimmed := strings.TrimSpace(line)
	return listItem().MatchString(line) || strings.ContainsAny(trimmed[:1], "#>|") || fenceAfter("", trimmed) != "" || strings.Trim(trimmed, "-*_= ") == ""
}

// fencedLines marks the lines inside code fences. A fence that is never closed
// is taken for a slip, so that it cannot hide the requirements below it.
func fencedLines(lines []string) []bool {
	fenced, fence, opened := make([]bool, len(lines)), "", 0
	for i, line := range lines {
		if fenced[i] = fence != ""; !fenced[i] {
			opened = i
		}
		fence = fenceAfter(fence, strings.TrimSpace(line))
	}
	if fence != "" {
		clear(fenced[opened:])
	}
	return fenced
}

// fenceAfter returns the code fence that is open after a line, given the one that was open before it.
func fenceAfter(open, line string) string {
	if open != "" {
		if strings.HasPrefix(line, open) && strings.Trim(line, open[:1]) == "" {
			return ""
		}
		return open
	}
	for _, mark := range []string{"`", "~"} {
		rest := strings.TrimLeft(line, mark)
		if len(line)-len(rest) >= 3 && !strings.Contains(rest, "`") {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

// withoutComments removes HTML comments. Their line breaks move to the end of
// the line on which they close, so that later lines keep their numbers.
func withoutComments(text string) string {
	var out strings.Builder
	owed := 0
	write := func(kept string) {
		if first, rest, broken := strings.Cut(kept, "\n"); broken {
			kept, owed = first+strings.Repeat("\n", owed+1)+rest, 0
		}
		out.WriteString(kept)
	}
	for {
		before, rest, _ := strings.Cut(text, "<!--")
		comment, after, closed := strings.Cut(rest, "-->")
		if !closed {
			write(text)
			return out.String()
		}
		write(before)
		text, owed = after, owed+strings.Count(comment, "\n")
	}
}
