package say

import "strings"

// Meant returns "; was x meant?" for the known name that a mistyped one is nearest to, or "" if none is near.
func Meant(typed string, known ...string) string {
	typed = strings.ToLower(typed)
	best, fewest := "", min(len(typed)/2, 3)+1
	for _, name := range known {
		if n := Edits(typed, name, fewest-1); n < fewest {
			best, fewest = name, n
		}
	}
	if best == "" {
		return ""
	}
	return "; was " + best + " meant?"
}

// Edits returns how many characters must be put in, left out or changed to make a into b, or more than limit.
func Edits(a, b string, limit int) int {
	if len(a) > len(b)+limit || len(b) > len(a)+limit {
		return limit + 1
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a) + len(b)
	}
	if limit == 0 {
		return 1
	}
	return 1 + min(Edits(a[1:], b[1:], limit-1), Edits(a[1:], b, limit-1), Edits(a, b[1:], limit-1))
}
