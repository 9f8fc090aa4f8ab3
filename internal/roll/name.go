package roll

import (
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/period"
)

// Name returns the file name of the next edition: the old one with its period
// moved, in its folders too, or with the new period added if it has none.
func (e *Edition) Name() string {
	cal, extension := e.Calendar, path.Ext(e.doc.File)
	elements := strings.Split(strings.TrimSuffix(e.doc.File, extension), "/")
	dated, hasYear := false, false
	for i, text := range elements {
		for _, m := range slices.Backward(period.Find(text)) {
			offset, ok := cal.Offset(m.Period)
			// "2026-10 Board pack" may be named for the month in which it comes out.
			length := max(cal.Step.Months(), m.Grain().Months(), 1)
			if !ok || offset < 0 || offset > length || m.Day != 0 && offset > 0 {
				continue
			}
			next := cal.Next(m.Period)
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
