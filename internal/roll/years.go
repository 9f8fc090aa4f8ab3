package roll

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/period"
)

// A year that heads a group of quarters or months may, after the roll, stand
// over two years. An edit cannot move the edge of a merged cell, so the heading
// names both until its columns are in one year again.
const betweenYears = " / "

// joinYears makes one word of a heading that reads "2026 / 2027".
func joinYears(text string, words []*word) []*word {
	if len(words) != 2 || words[0].Grain() != period.Yearly || words[1].Period != words[0].AddYears(1) && words[1].Period != words[0].AddYears(-1) {
		return words
	}
	first, second := words[0], words[1]
	if text[first.End:second.Start] != betweenYears || strings.TrimSpace(text[:first.Start]+text[second.End:]) != "" {
		return words
	}
	first.firstEnd, first.End = first.End, second.End
	return words[:1]
}

// moveYearHeading deals with a heading that names two years, or will have to. It reports whether w is one.
func (e *Edition) moveYearHeading(w *word) bool {
	cells := e.rolling(w.figures)
	if w.reach != sameLine || w.Grain() != period.Yearly || strings.TrimSpace(w.before+w.after) != "" || len(cells) == 0 {
		return false
	}
	var years []int
	for _, c := range cells {
		if was := c.was(); !was.HasPart() || was.Year != w.Year && (w.firstEnd == 0 || was.Year != w.Year+1 && was.Year != w.Year-1) {
			return false
		}
		if !slices.Contains(years, c.now().Year) {
			years = append(years, c.now().Year)
		}
	}
	if len(years) == 1 && w.firstEnd == 0 {
		return false
	}
	first := w.Mention
	if w.firstEnd != 0 {
		first.End = w.firstEnd
	}
	texts := make([]string, len(years))
	for i, year := range years {
		var ok bool
		if texts[i], ok = period.Rewrite(e.doc.Text.Paragraphs[w.paragraph].Text, first, w.AddYears(year-w.Year)); !ok {
			return false
		}
	}
	w.next, w.twoYears = strings.Join(texts, betweenYears), len(years) > 1
	return true
}

// underTwoYears marks the figures whose headings no longer give them one year.
func (e *Edition) underTwoYears() map[int]bool {
	under := map[int]bool{}
	for _, w := range e.words {
		for n := 0; w.twoYears && n < len(w.figures); n++ {
			under[w.figures[n]] = true
		}
	}
	return under
}
