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
	for _, text := range texts {
		text = strings.ReplaceAll(text[:min(len(text), maxPhrase)], "_", " ")
		if p := readPhrase(text); p.Scale != 0 || p.Currency != "" {
			w.units = append(w.units, describeUnits(p.Meaning))
			if p.onlyUnit {
				continue
			}
		}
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
		w.words = appendSubject(w.words, string(rest))
	}
	return wording{union(w.words), union(w.years), union(w.parts), union(w.spans), union(w.scenarios), union(w.units)}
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
