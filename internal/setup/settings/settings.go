// Package settings edits another program's settings as a careful person would:
// it changes one entry, and leaves the comments, order and layout of the rest.
//
// Each function takes and returns text with "\n" line ends, and returns its
// input if there is nothing to change. What it cannot change faithfully it refuses.
package settings

import "strings"

// ended returns text with its last line ended.
func ended(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// lastOfContent returns the end of lines[from:to], less the blank lines and comments that close it: those are about what follows.
func lastOfContent(lines []string, from, to int) int {
	for ; to > from+1; to-- {
		if line := strings.TrimSpace(lines[to-1]); line != "" && line[0] != '#' {
			break
		}
	}
	return to
}

// splice replaces lines[from:to] with text.
func splice(lines []string, from, to int, text string) string {
	return strings.Join(lines[:from], "") + text + strings.Join(lines[to:], "")
}
