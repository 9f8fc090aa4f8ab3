package roll

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/period"
)

// Name returns the file name of the next edition: the old one with its period
// moved, in its folders too, or with the new period added if it has none. A copy
// that is already named for the next period keeps its name.
func (e *Edition) Name() string {
	cal, extension := e.Calendar, office.Extension(e.doc.File)
	elements := strings.Split(strings.TrimSuffix(e.doc.File, extension), "/")
	dated, hasYear := false, false
	for i, text := range elements {
		for _, m := range slices.Backward(periodsInName(text)) {
			offset, ok := cal.Offset(m.Period)
			// "2026-10 Board pack" may be named for the month in which it comes out.
			length := max(cal.Step.Months(), m.Grain().Months(), 1)
			if !ok || offset < 0 || offset > length || m.Day != 0 && offset > 0 {
				continue
			}
			next := cal.Next(m.Period)
			if m.Grain() == cal.Step && offset == length && cal.Step != period.Monthly && cal.Step != period.Yearly {
				next, dated = m.Period, true
			}
			if words, ok := period.Rewrite(text, m, next); ok {
				elements[i] = elements[i][:m.Start] + words + elements[i][m.End:]
				dated = dated || next != m.Period && m.Grain().Months() <= cal.Step.Months()
				hasYear = hasYear || i == len(elements)-1 && m.Year != 0
			}
		}
	}
	name := strings.Join(elements, "/")
	if !dated {
		next := e.Next()
		if hasYear && next.HasPart() {
			next.Year, next.FromYear, next.Fiscal = 0, 0, false
		}
		name += " " + strings.ReplaceAll(next.String(), "/", "-")
	}
	return name + extension
}

// periodsInName also finds those that are run on to a word: "AR2025", "BoardQ3".
func periodsInName(name string) []period.Mention {
	var found []period.Mention
	for _, w := range wordsIn(name) {
		if w.length == nil {
			found = append(found, w.Mention)
		}
	}
	for _, at := range runOn().FindAllStringSubmatchIndex(name, -1) {
		start := max(at[2], at[4])
		rest := period.Find(name[start:])
		if len(rest) == 0 || rest[0].Start != 0 {
			continue
		}
		m := period.Mention{Start: start, End: start + rest[0].End, Period: rest[0].Period}
		if !slices.ContainsFunc(found, func(other period.Mention) bool { return other.Start <= start && start < other.End }) {
			found = append(slices.DeleteFunc(found, func(other period.Mention) bool { return start < other.Start && other.Start < m.End }), m)
		}
	}
	slices.SortFunc(found, func(a, b period.Mention) int { return a.Start - b.Start })
	return found
}

var runOn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Ll}(\p{Lu})|\pL(20\d\d)`) })
