package board

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// NearMiss is a line that starts with an ID, and is not read as a requirement.
type NearMiss struct {
	ID, File string
	Line     int
	// Listed says that it is a list item with its ID in brackets, which leaves little doubt of what was meant, so it
	// fails the gate. Any other line may as well be prose, such as "R5 was dropped in June".
	Listed bool
	// Swallowed says that it is well formed, but lies in a comment that opens in the middle of an earlier line.
	Swallowed bool
}

var (
	// listedID is a list item that starts with an ID in brackets, however it is dressed, unless that is a Markdown link.
	listedID = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s\p{Zs}\p{Cf}>]*(?:[-*+•–]|\d+[.)])[\s\p{Zs}]*(?:\[.?\])?~?[^\pL\pN\[~]*\[[ *_\x60]*([A-Za-z][\w.-]*(?: \d+)?)(?:[,/] ?[\w.-]+)*[ *:\x60]*\](?:$|[^(\[])`)
	})
	// leadingID is a line whose first word is an ID: a heading, a table's row, a link, or an item that lacks a bullet or a bracket.
	leadingID = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([^\pL\pN~]*(?:\d+[.)])?[^\pL\pN~]*(?:[xX]\])?[^\pL\pN~]*)([A-Za-z](?:[\w.-]*\w)?(?: \d+\])?)`)
	})
)

// NearMisses returns the lines of a file that were perhaps meant as requirements, such as "- **[R1]** text".
// One that is struck through, fenced or commented out was not.
func NearMisses(file, text string) (misses []NearMiss) {
	text += "\n" // or a comment that ends the file would take its lines with it
	lines, written := strings.Split(withoutComments(text), "\n"), strings.Split(text, "\n")
	// inline says that the last comment to open did so after other text. Markdown ends such a one with its list item.
	inline := false
	for i, fenced := range fencedLines(lines) {
		miss := NearMiss{File: file, Line: i + 1}
		if id, _ := requirementIn(written[i]); id != "" && inline && lines[i] == "" {
			miss.ID, miss.Listed, miss.Swallowed = id, true, true
		} else if id, _ := requirementIn(lines[i]); id == "" {
			miss.ID, miss.Listed = looseID(lines[i])
		}
		if !fenced && hasDigit(miss.ID) {
			misses = append(misses, miss)
		}
		if at := strings.LastIndex(written[i], "<!--"); at >= 0 {
			inline = collapse(written[i][:at]) != ""
		}
	}
	return misses
}

func looseID(line string) (id string, listed bool) {
	if parts := listedID().FindStringSubmatch(line); parts != nil && hasDigit(parts[1]) {
		// "[Figure 3]" is a caption, unless the project has such a series.
		id, spaced := strings.ReplaceAll(parts[1], " ", ""), strings.Contains(parts[1], " ")
		return id, !spaced
	}
	// With nothing before it, the ID may only be where a sentence wraps.
	if parts := leadingID().FindStringSubmatch(line); parts != nil && (collapse(parts[1]) != "" || strings.HasPrefix(line[len(parts[0]):], ":")) {
		return strings.NewReplacer(" ", "", "]", "").Replace(parts[2]), false
	}
	return "", false
}

// seriesOf is what R1 shares with R2 and r-3.1, and BUG42-1 with BUG43-1.
func seriesOf(id string) string {
	return strings.ToLower(strings.TrimRight(id[:strings.IndexAny(id, digits)], "-_."))
}

// unread returns the near misses that name no requirement, and are either listed or of a series that the project uses.
func (s *State) unread() []NearMiss {
	ids, series := map[string]bool{}, map[string]bool{}
	for _, c := range s.Criteria {
		ids[c.ID], series[seriesOf(c.ID)] = true, true
	}
	return slices.DeleteFunc(slices.Clone(s.NearMisses), func(m NearMiss) bool {
		return ids[m.ID] || !m.Listed && !series[seriesOf(m.ID)] || slices.Contains(s.Settings.Check.Except, m.ID)
	})
}

func (m NearMiss) String() string {
	cure := "write it as: - [" + m.ID + "] What must be true"
	if m.Swallowed {
		cure = "close the <!-- above it, start that comment on a line of its own, or write it as &lt;!--"
	}
	return fmt.Sprintf("%s, line %d, is not read as a requirement; to make it one, %s; if it is none, list %s under except in [check]",
		m.File, m.Line, cure, m.ID)
}
