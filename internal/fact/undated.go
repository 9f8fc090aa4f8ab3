package fact

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/period"
)

// undatedWords is what is left of some headings without their period, span and
// scenario. A heading that compares periods, as "Q3 vs Q2" does, keeps them:
// moved, if move is given.
func undatedWords(texts []string, move func(period.Period) period.Period) []string {
	var words []string
	for _, text := range texts {
		if text = tidy(text); len(period.FindScenarios(text)) == 0 { // the (E) of 2026 (E) is no note mark
			text = withoutMark(text)
		}
		text = text[:min(len(text), maxPhrase)]
		p, rest := readPhrase(text), []byte(text)
		if p.isUnitLine() { // it is often typed over only some of its columns
			continue
		}
		erase := func(start, end int) { copy(rest[start:end], strings.Repeat(" ", end-start)) }
		mentions := period.Find(text)
		for _, m := range mentions {
			erase(m.Start, m.End)
			if !p.Period.IsZero() {
				continue
			}
			if move != nil {
				m.Period = move(m.Period)
			}
			words = append(words, m.String())
		}
		for _, m := range period.FindSpans(text) {
			if p.Span != "" {
				erase(m.Start, m.End)
			}
		}
		for _, m := range period.FindScenarios(text) {
			if p.Scenario != "" {
				erase(m.Start, m.End)
			}
		}
		words = append(words, wordsOf(strings.ReplaceAll(string(rest), "%", " percent "))...)
	}
	return words
}

// undatedName is the same for a line and its counterparts in other periods.
func undatedName(path []string, measure, code string, move func(period.Period) period.Period) string {
	words := slices.DeleteFunc(undatedWords(path, move), func(word string) bool {
		// These come and go as a period ages.
		return slices.Contains([]string{"as", "at", "of", "for", "the", "restated", "reported", "previously", "audited", "unaudited"}, word)
	})
	return strings.Join(append(words, "|", strings.ToLower(measure), code), " ")
}

// undated returns the lines by their undated names.
func (a *axis) undated() map[string][]int {
	a.undatedOnce.Do(func() {
		a.byUndated = map[string][]int{}
		for i := range a.lines {
			l := &a.lines[i]
			name := undatedName(l.Path, l.Measure, l.Code, nil)
			a.byUndated[name] = append(a.byUndated[name], i)
		}
	})
	return a.byUndated
}

// series returns the tables that are named like a key's but for the period, as
// they are in a workbook with a sheet for each.
func (s *Source) series(key *Key) []*Table {
	name := func(sheet, title string, notes, banner []string) string {
		return undatedName(slices.Concat([]string{sheet, title}, notes, banner), "", "", func(period.Period) period.Period { return period.Period{} })
	}
	x := &s.index
	x.seriesOnce.Do(func() {
		x.series = map[string][]*Table{}
		for _, t := range s.Tables {
			n := name(t.Sheet.Name, t.Title, t.Notes, t.banner)
			x.series[n] = append(x.series[n], t)
		}
	})
	return x.series[name(key.Ref.Sheet, key.Title, key.Notes, key.Banner)]
}
