package fact

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/period"
)

// respelt finds a line whose headings are k's in another spelling, or returns -1.
// Excel writes a CSV file's dates in the computer's own way when it saves it, and
// some programs store an accent apart from its letter.
func (a *axis) respelt(k *LineKey) int {
	if !slices.ContainsFunc(k.Path, func(text string) bool {
		return spelling(text) != text || strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
	}) {
		return -1
	}
	name := func(path []string, measure, code string, named bool) mark {
		spelt := make([]string, len(path))
		for i, text := range path {
			spelt[i] = spelling(text)
		}
		return nameOf(spelt, measure, code, named)
	}
	a.spellingOnce.Do(func() {
		all := make(entries, len(a.lines))
		for line := range all {
			l := &a.lines[line]
			all[line] = entry{name(l.Path, l.Measure, l.Code, l.named), line}
		}
		a.bySpelling = all.sort()
	})
	line := a.bySpelling.sole(name(k.Path, k.Measure, k.Code, !k.Unnamed))
	if line >= 0 && (a.names[line] == k.Before || a.names[line] == k.After) {
		return -1 // it was there before, beside the line that has gone
	}
	return line
}

// spelling is the same for all ways of writing one date, or one accented word.
func spelling(text string) string {
	if found := period.Find(text); len(found) == 1 && found[0].End-found[0].Start == len(text) && found[0].Day != 0 && found[0].Year != 0 {
		return "\x00" + found[0].String()
	}
	return norm.NFC.String(text)
}
