package link_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// FuzzLink holds the promises that [run.validate] checks, for any sentence and any table.
func FuzzLink(f *testing.F) {
	f.Add("Revenue rose 10.7% to $12.4m, against a budget of $12.1m.", "|Q3 2026|Q3 2025;Americas|6,234|5,403;EMEA|3,642|–")
	f.Add("Leeds and Austin were 96.4% and 96.4%, respectively (Table 2). A year ago it was 1.5 times that.", "00|A|00000;000|0000000|;|0|0")
	f.Add("(12) 3 - 4", "$12.4m|412;Revenue|Headcount")
	facts := model(f)
	f.Fuzz(func(t *testing.T, sentence, rows string) {
		if text := sentence + rows; !utf8.ValidString(text) || strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) }) {
			t.Skip("a document cannot hold this")
		}
		lines := strings.Split(rows, ";")
		for i, line := range lines {
			lines[i] = strings.Join(strings.Split(line+"|||", "|")[:4], "|")
		}
		linked(t, facts, nil, report(t, title, para(sentence), table(lines...)))
	})
}
