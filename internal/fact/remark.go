package fact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/currency"

	"github.com/tieout/tieout/internal/figure"
)

// Units are the currency and scale that a remark gives: a line at a table's foot,
// or one about the file, such as "Prepared in USD". A remark may be about
// something else, so it is never used to read a number, only watched for a change.
type Units struct {
	Currency string `json:"currency,omitempty"`
	Scale    int    `json:"scale,omitempty"`
}

func (u Units) or(outer Units) Units {
	return Units{cmp.Or(u.Currency, outer.Currency), cmp.Or(u.Scale, outer.Scale)}
}

func (u Units) String() string {
	if u.Scale == 0 {
		return u.Currency
	}
	return describeUnits(Meaning{Currency: u.Currency, Scale: u.Scale})
}

// clash returns the change from u to now, if both say something and not the same.
func (u Units) clash(now Units) change {
	if u == (Units{}) || now == (Units{}) || u.Scale == now.Scale && figure.SameCurrency(u.Currency, now.Currency) {
		return change{}
	}
	return change{u.String(), now.String()}
}

// changeOfRemark compares what the remarks say of f with what they said. A new
// remark counts only if it comes with new values, and gives another currency than the headings did.
func changeOfRemark(key *Key, f Fact, agrees bool) change {
	was, now := key.Remarked, f.remarked()
	if was == (Units{}) && !agrees {
		was, now = Units{Currency: key.Format.apply(key.Meaning).Currency}, Units{Currency: now.Currency}
	}
	return was.clash(now)
}

var clauseBreak = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[,;:()\[\]|–—]|\.(\s|$)| - |\b(in|by|unless|except)\b`)
})

// unitsIn reads those clauses of a line that give units and nothing else.
func unitsIn(text string) (u Units) {
	for _, clause := range clauseBreak().Split(text[:min(len(text), maxPhrase)], maxNotes) {
		u = u.or(unitsOfClause(clause))
	}
	return u
}

func unitsOfClause(clause string) Units {
	var p phrase
	if p.readUnit(clause); p.onlyUnit {
		return Units{p.Currency, p.Scale}
	}
	for _, word := range strings.FieldsFunc(clause, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.Is(unicode.Sc, r) }) {
		code := strings.TrimRight(word, "kmbn")
		if !mayBeCurrency(code, p.Scale != 0) {
			continue
		}
		var rest phrase
		if rest.readUnit(strings.Replace(clause, code, "$", 1)); rest.onlyUnit {
			return Units{code, rest.Scale}
		}
	}
	return Units{}
}

// mayBeCurrency reports whether a word is a currency's sign or ISO code or, beside a scale, as short as one.
func mayBeCurrency(word string, scaled bool) bool {
	isCapitals := word == strings.ToUpper(word)
	if _, err := currency.ParseISO(word); err == nil && isCapitals {
		return true
	}
	runes := []rune(word)
	if len(runes) == 1 && unicode.Is(unicode.Sc, runes[0]) {
		return true
	}
	return scaled && len(runes) > 0 && !isUnitFiller(strings.ToLower(word)) && (len(runes) <= 2 || len(runes) == 3 && isCapitals)
}

// remarks reads the units that some rows give, in those lines that count.
func (g *grid) remarks(rows []row, counts func(text string) bool) (u Units) {
	for _, r := range rows[:min(len(rows), 2*maxNotes)] {
		var texts []string
		for cell := range g.filled(r) {
			if g.classes[cell] != absent && len(texts) < maxNotes {
				texts = append(texts, g.phrase(cell).text)
			}
		}
		if text := strings.Join(texts, " | "); counts(text) {
			u = u.or(unitsIn(text))
		}
	}
	return u
}

func anyLine(string) bool { return true }

// remarksOn returns what the lines about the file above b, and the lines below it, say of units.
func (g *grid) remarksOn(b *block) Units {
	return g.remarks(b.below, anyLine).or(g.remarks(b.apart, anyLine)).or(g.remarks(b.above, isAside))
}

// remarked returns what the remarks on f's table say of f, and its headings do not.
func (f Fact) remarked() Units {
	t := f.Table
	if t.remarked == (Units{}) {
		return Units{}
	}
	own, stated := t.Rows[f.Row].stated().under(t.Cols[f.Col].stated()), f.stated()
	u, format := t.remarked, f.format()
	if isRatio(stated.Unit) || isRatio(format.Unit) {
		return Units{}
	}
	if u.Scale = max(0, u.Scale-3*format.Thousands); stated.Scale != 0 || own.traits&unscaled != 0 {
		u.Scale = 0
	}
	if own.Currency != "" || own.traits&counted != 0 {
		u.Currency = ""
	}
	return u
}

// filterIn returns the stems that a line such as "Region: Retail" narrows a table to.
// Any short name before a colon makes a note one, unless it is about the file.
func filterIn(text string, isTitle bool) []string {
	name, value, hasColon := strings.Cut(text, ":")
	words := wordsOf(name)
	switch n := len(words); {
	case n == 0 || n > 4 || len(text) > 80:
		return nil
	case hasColon && !slices.ContainsFunc(words, isDimension):
		if isTitle || slices.ContainsFunc(words, isAboutFile) {
			return nil
		}
	case !hasColon && !isDimension(words[0]) && (!isDimension(words[n-1]) || slices.Contains(words, "by")), !hasColon && isTitle:
		return nil
	case !hasColon:
		value = name // a name and its value in two cells, or "Retail division"
	}
	var stems []string
	for _, word := range wordsOf(withoutTime(value, &wording{})) {
		if !isDimension(word) && word != "all" && word != "total" {
			stems = appendSubject(stems, word)
		}
	}
	return stems
}

func isDimension(word string) bool {
	return isDivision(word) || slices.Contains(dimensions, word)
}

var dimensions = strings.Fields("entity subsidiary department channel product store site branch country market brand customer location scenario filter")

func isAboutFile(word string) bool {
	return isEmptyWord(word) || slices.Contains(fileWords, word)
}

var fileWords = strings.Fields(`status owner contact approved checked check checks notes nb comment comments date time file confidential
	classification purpose warning important tip page ref reference unit units currency`)
