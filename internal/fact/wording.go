package fact

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/tieout/tieout/internal/period"
)

// wording is what a sheet's name, or a title with its notes, says. Each list is a sorted set.
type wording struct {
	// words are the stems that name its subject.
	words                          []string
	years, parts, spans, scenarios []string
	units                          []string
	// spelt are its words as they were typed, other than those of time.
	spelt []string
	// currencies include those that are only written like one.
	currencies []string
	// filters are the lines that narrow a table, and chosen the stems that they narrow it to.
	filters, chosen []string
}

// naming is all the words round a table.
type naming struct{ sheet, caption, banner wording }

func namingOf(sheet, title string, notes, banner []string) *naming {
	return &naming{readWording(sheet), readWording(append([]string{title}, notes...)...), readWording(banner...)}
}

func (t *Table) wording() *naming {
	t.index.namingOnce.Do(func() { t.index.naming = namingOf(t.Sheet.Name, t.Title, t.Notes, t.banner) })
	return t.index.naming
}

// currencies are those that the table's own words give, or else the top of its sheet.
func (n *naming) currencies() []string {
	if len(n.caption.currencies) > 0 {
		return n.caption.currencies
	}
	return n.banner.currencies
}

// filtered returns the words whose filters hold for the table: its own, or else those at the top of its sheet.
func (n *naming) filtered() wording {
	if len(n.caption.filters) > 0 {
		return n.caption
	}
	return n.banner
}

// filtersBeyond reports whether n narrows its table to something that other does not mention.
func (n *naming) filtersBeyond(other *naming) bool {
	return len(without(n.filtered().chosen, union(other.subject(), other.banner.words))) > 0
}

// Subject returns the stems by which a text says what it is about, sorted.
func Subject(text string) []string { return union(appendSubject(nil, withoutTime(text, &wording{}))) }

// subject is the words that say what the table is about.
func (n *naming) subject() []string { return union(n.sheet.words, n.caption.words) }

func union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// without returns those of a that are not in the sorted b.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(s string) bool {
		_, found := slices.BinarySearch(b, s)
		return found
	})
}

func readWording(texts ...string) wording {
	var w wording
	for i, text := range texts {
		text = strings.ReplaceAll(text[:min(len(text), maxPhrase)], "_", " ")
		if u := unitsIn(text); u.Currency != "" {
			w.currencies = append(w.currencies, u.Currency)
		}
		if p := readPhrase(text); p.Scale != 0 || p.Currency != "" {
			w.units = append(w.units, describeUnits(p.Meaning))
			if p.onlyUnit {
				continue
			}
		}
		rest := withoutTime(text, &w)
		w.words, w.spelt = appendSubject(w.words, rest), append(w.spelt, wordsOf(rest)...)
		if chosen := filterIn(text, i == 0); len(chosen) > 0 {
			w.filters, w.chosen = append(w.filters, text), append(w.chosen, chosen...)
		}
	}
	for _, list := range [...]*[]string{&w.words, &w.spelt, &w.years, &w.parts, &w.spans, &w.scenarios, &w.units, &w.currencies, &w.filters, &w.chosen} {
		*list = union(*list)
	}
	return w
}

// withoutTime blanks the periods, spans and scenarios of a text, and adds them to w.
func withoutTime(text string, w *wording) string {
	rest := []byte(text)
	erase := func(start, end int) { copy(rest[start:end], strings.Repeat(" ", end-start)) }
	for _, m := range period.Find(text) {
		erase(m.Start, m.End)
		if year := yearOf(m.Period); !year.IsZero() {
			year.Fiscal = false
			w.years = append(w.years, year.String())
		}
		if hasPart(m.Period) {
			w.parts = append(w.parts, partOfYear(m.Period).String())
		}
	}
	for _, m := range period.FindSpans(text) {
		erase(m.Start, m.End)
		w.spans = append(w.spans, strings.ReplaceAll(string(m.Span), "_", " "))
	}
	for _, m := range period.FindScenarios(text) {
		erase(m.Start, m.End)
		w.scenarios = append(w.scenarios, string(m.Scenario))
	}
	return string(rest)
}

func appendSubject(stems []string, text string) []string {
	words := wordsOf(strings.NewReplacer("P&L", "pnl", "p&l", "pnl").Replace(text))
	for i, w := range words {
		letters := strings.TrimRight(w, "0123456789")
		isNumbering := letters == "" && (i == 0 || isEmptyWord(words[i-1]) || len(words[i-1]) <= 2 || strings.Contains(text, "("+w+")"))
		isLabel := len(w) == 1 && i > 0 && i == len(words)-1 // the A of "Plant A"
		if !isLabel && isEmptyWord(letters) && letters != "" || isNumbering && (i == 0 || !isDivision(words[i-1])) {
			continue
		}
		if currency, _ := moneyWord(w); currency == "" && (isLabel && i > 0 && words[i-1] != "in" && w != "m" || scaleWord(w) == 0) {
			stems = append(stems, stem(w))
		}
	}
	return stems
}

func stem(word string) string {
	switch word {
	case "sales", "turnover":
		return "revenu"
	case "expense", "expenses", "expenditure", "spend", "spending":
		return "cost"
	case "northern", "southern", "eastern", "western":
		return strings.TrimSuffix(word, "ern")
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// isEmptyWord reports whether a word may come or go in a title without changing its subject.
func isEmptyWord(word string) bool {
	switch word {
	case "a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "the", "to", "s", "ended", "ending", "fiscal",
		"table", "sheet", "tab", "sched", "schedule", "note", "exhibit", "appendix", "data", "figures", "numbers", "values",
		"summary", "overview", "analysis", "breakdown", "detail", "details", "report", "results", "statement", "key",
		"v", "new", "final", "draft", "copy", "latest", "revised", "updated", "renamed", "unaudited", "audited",
		"regional", "geography", "geographic", "quarterly", "monthly", "annual":
		return true
	}
	return isDivision(word)
}

func isDivision(word string) bool {
	switch word {
	case "region", "area", "segment", "division", "category":
		return true
	}
	return false
}

// familyOf groups the stems that are alternatives to each other. When one of
// them takes another's place, a table is about something else, whatever its values.
func familyOf(stem string) string {
	switch stem {
	case "north", "south", "east", "west", "central", "emea", "apac", "america", "latam", "europ", "asia", "africa",
		"uk", "us", "usa", "eu", "canada", "franc", "germani", "spain", "itali", "china", "india", "japan", "australia",
		"domest", "intern", "oversea":
		return "place"
	case "revenu", "cost", "opex", "capex", "profit", "ebitda", "ebit", "margin", "headcount", "volum", "price", "order":
		return "measure"
	case "gross", "net":
		return "netting"
	case "open", "close":
		return "moment"
	case "asset", "liabil":
		return "balance"
	case "receiv", "payabl", "debtor", "creditor":
		return "ledger"
	case "import", "export":
		return "trade"
	case "men", "women", "male", "femal":
		return "sex"
	case "base", "upsid", "downsid", "best", "worst", "high", "low":
		return "case"
	case "includ", "exclud", "incl", "excl": //nolint:misspell // stems
		return "scope"
	case "statutori", "adjust", "under":
		return "basis"
	case "group", "parent", "consolid", "standalon":
		return "entity"
	}
	if len(stem) == 1 || strings.Trim(stem, "0123456789") == "" {
		return "number"
	}
	return ""
}

// contrasts reports whether one of a family has taken the place of another, or a place has gained a second.
func contrasts(old, now []string) bool {
	lost, gained := without(old, now), without(now, old)
	return slices.ContainsFunc(gained, func(word string) bool {
		family, others := familyOf(word), lost
		if family == "place" {
			others = old
		}
		return family != "" && slices.ContainsFunc(others, func(other string) bool { return familyOf(other) == family })
	})
}

// narrowing are the stems, of no family, that change what a table counts.
var narrowing = []string{"defer", "cumul", "averag", "per", "onli", "constant", "continu", "discontinu", "organ", "forma"}

// onlyRewords reports whether a title has only gained words or only lost them,
// and none that narrows what it counts.
func onlyRewords(old, now []string) bool {
	lost, gained := without(old, now), without(now, old)
	narrows := len(old) > 0 && len(now) > 0 && slices.ContainsFunc(append(lost, gained...), func(word string) bool {
		family := familyOf(word)
		return family != "" && family != "entity" || slices.Contains(narrowing, word)
	})
	return (len(lost) == 0 || len(gained) == 0) && !narrows
}

// isSlip reports whether two wordings differ in one long word, by a letter left out or two swapped.
// One letter for another makes other names too often: Iceland, Ireland.
func isSlip(old, now wording) bool {
	const shortest = 6
	lost, gained := without(old.spelt, now.spelt), without(now.spelt, old.spelt)
	if len(lost) != 1 || len(gained) != 1 {
		return false
	}
	a, b := lost[0], gained[0]
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b) < shortest || a[0] != b[0] || strings.ContainsAny(a+b, "0123456789") {
		return false
	}
	for i := 1; i+1 < len(b); i++ {
		if a == b[:i]+b[i+1:] || a == b[:i]+b[i+1:i+2]+b[i:i+1]+b[i+2:] {
			return true
		}
	}
	return false
}
