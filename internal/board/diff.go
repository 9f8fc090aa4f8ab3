package board

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"
)

var hunkHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@`) })

// Diff returns the unified diff of two pieces of a file, which start at the given lines of it.
func Diff(file, old, now string, oldFirst, nowFirst int) string {
	ended := func(text string) string {
		if text == "" || strings.HasSuffix(text, "\n") {
			return text
		}
		return text + "\n"
	}
	old, now = ended(old), ended(now)
	diff, _ := udiff.ToUnified("a/"+file, "b/"+file, old, udiff.Lines(old, now), udiff.DefaultContextLines) // fails only for edits of another text
	return hunkHeader().ReplaceAllStringFunc(diff, func(header string) string {
		parts := hunkHeader().FindStringSubmatch(header)
		moved := func(line string, first int) string {
			n, _ := strconv.Atoi(line) // it is all digits
			return strconv.Itoa(n + max(first-1, 0))
		}
		return "@@ -" + moved(parts[1], oldFirst) + parts[2] + " +" + moved(parts[3], nowFirst) + parts[4] + " @@"
	})
}
