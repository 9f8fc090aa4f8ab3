package fill

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/period"
)

// slotMark stands for a figure while the words round it are read. No spec can hold it.
const slotMark = "\x01"

// clause is the words of a sentence before a figure and after it.
type clause struct {
	before, after string
	// previous and next are the figures on either side in its paragraph, or nil.
	previous, next *Quantity
}

func clauseAt(text string, at int) clause {
	const reach = 400
	c := clause{before: text[max(0, at-reach):at], after: text[at+len(slotMark) : min(len(text), at+reach)]}
	for _, stop := range []string{". ", "? ", "! ", "; ", "\n"} {
		if i := strings.LastIndex(c.before, stop); i >= 0 && !among(lastWord(c.before[:i]), "vs") {
			c.before = c.before[i+len(stop):]
		}
		c.after, _, _ = strings.Cut(c.after, stop)
	}
	return c
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != ',' && string(r) != slotMark
	})
}

func lastWord(text string) string {
	all := wordsOf(text[max(0, len(text)-40):])
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1]
}

func among(word, list string) bool { return word != "" && strings.Contains(" "+list+" ", " "+word+" ") }

func anyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(word, list) })
}

const comparing = "from against versus vs compared than since above below"

// bracketedFigure is an aside such as "(Q2: $4m)", whose period does not carry on past it.
var bracketedFigure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\([^()]*` + slotMark + `[^()]*\)`)
})

// periods returns those that a clause gives its figure. Settled says that the headings above have no say.
func (c clause) periods() (named []period.Period, settled bool) {
	// "$5m in Q2", but not "$5m, up on Q2" or "$5m against Q2".
	if after := period.Find(c.after); len(after) > 0 {
		between := wordsOf(c.after[:after[0].Start])
		// In "$5m (Q2: $4m)" the period is the next figure's.
		rest := strings.TrimSpace(c.after[after[0].End:])
		isNext := strings.Contains(c.after[:after[0].Start], "(") && (strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, slotMark))
		if !isNext && len(between) <= 4 && !anyAmong(between, comparing+" on over to of and") && !strings.ContainsAny(c.after[:after[0].Start], ",:"+slotMark) {
			return []period.Period{after[0].Period}, true
		}
	}
	// A comparative has a period of its own: only words after the "from" can name it.
	own := c.before[strings.LastIndex(c.before, slotMark)+1:]
	for _, found := range slices.Backward(period.Find(own)) {
		if anyAmong(wordsOf(own[found.End:]), comparing) {
			return named, true
		}
		if lead := wordsOf(own[:found.Start]); !anyAmong(lead[max(0, len(lead)-3):], comparing+" on over") || !strings.Contains(own[found.End:], ",") && len(wordsOf(own[found.End:])) <= 2 {
			named = append(named, found.Period)
		}
	}
	if named == nil && !anyAmong(wordsOf(own), comparing) {
		earlier := bracketedFigure().ReplaceAllString(c.before, slotMark)
		for _, found := range period.Find(earlier[:strings.LastIndex(earlier, slotMark)+1]) {
			named = append(named, found.Period)
		}
	}
	return named, named != nil || anyAmong(wordsOf(own), comparing) || anyAmong(wordsOf(own+" "+c.after), "earlier ago previous previously prior last before")
}

// wording is what a label or a heading states. The same few are read for every cell of a table.
type wording struct {
	fact.Meaning
	// text is without its slots, whose names and formats no reader sees.
	text                                         string
	periods                                      []period.Period
	sense                                        sense
	bases                                        []base
	bearsOnUnit, isProse, deniesMoney, comparing bool
}

func withoutSlots(text string) string {
	for {
		before, rest, opened := strings.Cut(text, "{")
		_, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return text
		}
		text = before + "…" + after
	}
}

func (f *Filler) wordingOf(heading string) *wording {
	if f.said[heading] == nil {
		text := withoutSlots(heading)
		w := &wording{Meaning: fact.Stated(text), text: text, isProse: speaksOfScale(text), deniesMoney: deniesMoney(text), comparing: anyAmong(wordsOf(text), comparing+" prior previous last")}
		w.sense, w.bases = senseOfLabel(text), basesIn(wordsOf(text))
		for _, found := range period.Find(text) {
			w.periods = append(w.periods, found.Period)
		}
		// A heading such as "per share" states no scale, and cancels one above it.
		w.bearsOnUnit = w.Unit != "" || w.Scale != 0 || fact.Stated(text, "$ thousands") != withUnit(w.Meaning, fact.Stated("$ thousands"))
		f.said[heading] = w
	}
	return f.said[heading]
}

func withUnit(m, of fact.Meaning) fact.Meaning {
	m.Unit, m.Currency, m.Scale = of.Unit, of.Currency, of.Scale
	return m
}

func clashes(named period.Period, cell fact.Meaning) bool {
	return period.Compare(named, cell.Period) == period.Clash
}

// checkWords refuses a figure whose words name another period, scenario or line than its cell's.
func (f *Filler) checkWords(at string, q *Quantity, c clause, around Around) {
	if q.isMovement() {
		f.checkBase(at, q, c, around.Labels)
	} else if q.operation == "" && c.before != "" {
		f.checkScenario(at, q, c)
	}
	named, settled := c.periods()
	for _, label := range around.Labels {
		w := f.wordingOf(label)
		if !settled {
			named = append(named, w.periods...)
		}
		if (q.operation == "" || q.isMovement()) && c.before == "" && c.after == "" {
			f.checkLabel(at, q, label, w)
		}
	}
	// A column headed "Last year" is about no period that the title names.
	settled = settled || slices.ContainsFunc(around.Labels, func(label string) bool { return f.wordingOf(label).comparing })
	for _, heading := range around.Headings {
		if w := f.wordingOf(heading); !settled && named == nil {
			named = w.periods
		}
	}
	fits := func(p period.Period) bool {
		return slices.ContainsFunc(q.meanings, func(m fact.Meaning) bool { return !clashes(p, m) })
	}
	if named != nil && !slices.ContainsFunc(named, fits) {
		f.faults.Add(spec.PeriodMismatch, at, "%s is of %s, and the words beside or above it say %s; name its period next to it, or use another fact", q.name, q.meanings[0].Period, named[0])
	}
}

func (f *Filler) checkLabel(at string, q *Quantity, label string, w *wording) {
	cell, own := q.cells[0], q.meanings[0]
	const example = `["Europe", "{europe_q3}"]`
	if q.operation == "" && w.Scenario != "" && own.Scenario != "" && w.Scenario != own.Scenario && !w.comparing {
		f.faults.AddLike(spec.LabelEvidence, at, example, "%s is %s, and stands under %q", q.name, describe(cell), label)
		return
	}
	if label = strings.TrimSpace(label); label == "" || w.periods != nil {
		return
	}
	t := cell.Table
	isLabel := func(heading string) bool { return strings.EqualFold(heading, label) }
	if slices.ContainsFunc(t.Rows[cell.Row].Path, isLabel) || slices.ContainsFunc(t.Cols[cell.Col].Path, isLabel) || isLabel(t.Title) {
		return
	}
	others := [][]fact.Line{t.Rows, t.Cols}
	if q.isMovement() {
		// It is of the line that its two cells share, and may stand under any word of the others, such as "Variance".
		base := q.cells[1]
		others = nil
		if base.Table == t && base.Row == cell.Row {
			others = append(others, t.Rows)
		} else if base.Table == t && base.Col == cell.Col {
			others = append(others, t.Cols)
		}
		if anyAmong(wordsOf(label), "growth change variance increase decrease movement difference") {
			return
		}
	}
	for _, lines := range others {
		for i := range lines {
			if isLabel(ownHeading(&lines[i])) && !f.covers(f.termsOf(headingsOf(cell)...), label) {
				f.faults.AddLike(spec.LabelEvidence, at, example, "%s is %s, and stands under %q, which is another line of its table", q.name, describe(cell), label)
				return
			}
		}
	}
}

func headingsOf(cell fact.Fact) []string {
	t := cell.Table
	return slices.Concat(t.Rows[cell.Row].Path, t.Cols[cell.Col].Path, t.Notes, []string{t.Rows[cell.Row].Measure, t.Title, t.Sheet.Name})
}

// termsOf returns what some headings mean, less their periods and their words of no substance.
func (f *Filler) termsOf(texts ...string) (terms []string) {
	for _, text := range texts {
		text = strings.ReplaceAll(text, "_", " ")
		for _, found := range slices.Backward(period.Find(text)) {
			text = text[:found.Start] + " " + text[found.End:]
		}
		for _, token := range f.words.Split(text) {
			if token.Names() && !token.IsNumber() {
				terms = append(terms, token.Terms...)
			}
		}
	}
	return terms
}

func (f *Filler) covers(terms []string, text string) bool {
	return !slices.ContainsFunc(f.termsOf(text), func(term string) bool { return !slices.Contains(terms, term) })
}

// checkConcept catches an address that is a row or a column out: the cell's
// headings must have all the concept's words, and the concept must name the cell's own row.
func (f *Filler) checkConcept(d spec.Fact, cell fact.Fact) {
	row, col := &cell.Table.Rows[cell.Row], &cell.Table.Cols[cell.Col]
	terms, own := f.termsOf(d.Concept), f.termsOf(ownHeading(row))
	if len(own) == 0 && !row.Total {
		own = f.termsOf(ownHeading(col))
	}
	headings := f.termsOf(headingsOf(cell)...)
	scenario := fact.Stated(d.Concept, d.Period).Scenario
	if scenario != "" && (scenario == cell.Meaning().Scenario || scenario == period.Actual && cell.Meaning().Scenario == "") {
		headings = append(headings, f.termsOf(string(scenario))...)
	}
	example := `"concept": "` + strings.TrimSpace(strings.Join(row.Path, " ")+" "+string(cell.Meaning().Scenario)) + `", if that is the cell that was meant`
	namesOwn := len(own) == 0 || row.Total || slices.ContainsFunc(terms, func(term string) bool { return slices.Contains(own, term) })
	switch {
	case strings.TrimSpace(d.Concept) == "":
		f.faults.AddLike(spec.LabelEvidence, d.At+".concept", example, "this is missing; the cell is %s", describe(cell))
	case !f.covers(headings, d.Concept) || !namesOwn || scenario != "" && cell.Meaning().Scenario != "" && scenario != cell.Meaning().Scenario:
		f.faults.AddLike(spec.LabelEvidence, d.At+".concept", example, "the headings of %s do not say %q", describe(cell), d.Concept)
	}
}
