package fill

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
)

// statedBy returns the unit and scale that the words round a figure give it. A title
// reaches only to tables and charts, and to money whose format says nothing of its own.
func (f *Filler) statedBy(around Around, isBareMoney bool) fact.Meaning {
	var units []string
	for _, text := range around.Labels {
		if w := f.wordingOf(text); w.bearsOnUnit {
			units = append(units, w.text)
		}
	}
	for _, text := range around.Headings {
		if w := f.wordingOf(text); w.bearsOnUnit && !w.isProse && (around.InTable || isBareMoney) {
			units = append(units, w.text)
		}
	}
	key := strings.Join(units, slotMark)
	if _, known := f.stated[key]; !known {
		f.stated[key] = fact.Stated(units...)
	}
	return f.stated[key]
}

// ScaleUnder returns the power of ten that a table or a chart counts in under some headings.
func (f *Filler) ScaleUnder(headings ...string) int {
	return f.statedBy(Around{Headings: headings, InTable: true}, false).Scale
}

var scaleInWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(thousand|million|billion)s?\b`) })

// speaksOfScale tells "Millions of customers" and "Past the billion mark", which set no scale, from "Sales in millions".
func speaksOfScale(heading string) bool {
	at := scaleInWords().FindStringIndex(heading)
	if at == nil {
		return false
	}
	before, after := strings.TrimSpace(heading[:at[0]]), strings.Fields(heading[at[1]:])
	lead := before[strings.LastIndexByte(before, ' ')+1:]
	switch {
	case lastWord(before) == "in", strings.HasSuffix(before, "("), fact.Stated(lead).Currency != "":
		return false
	case among(lastWord(before), "a the one two three first half several by of to for into"):
		return true
	case len(after) > 1 && after[0] == "of":
		return fact.Stated(after[1:min(len(after), 3)]...).Currency == ""
	}
	return len(after) > 0 && heading[at[1]] == ' ' && fact.Stated(after[0]).Currency == "" && !strings.HasPrefix(after[0], "(") || strings.HasPrefix(heading[at[1]:], "-")
}

// unitWords spells a currency and a scale as a heading, or returns "" for a scale that has no word.
func unitWords(currency string, scale int) string {
	word := map[int]string{3: "thousands", 6: "millions", 9: "billions"}[scale]
	switch sign := strings.TrimSpace(signOf(currency)); {
	case word == "":
		return ""
	case sign == "":
		return "In " + word
	default:
		return sign + " " + word
	}
}

// deniesMoney reports whether a heading says that its numbers count something, or are in pence or cents.
func deniesMoney(heading string) bool {
	return anyAmong(wordsOf(strings.ReplaceAll(heading, ",", " ")), "pence cents") || strings.Contains(heading, "(p)") || strings.Contains(heading, "¢") ||
		fact.Stated(heading, "$").Unit == figure.None
}

// isNoMoney reports whether a cell's own headings deny that it is money, whatever its table's say.
func (f *Filler) isNoMoney(cell fact.Fact) bool {
	row, col := &cell.Table.Rows[cell.Row], &cell.Table.Cols[cell.Col]
	denies := func(heading string) bool { return f.wordingOf(heading).deniesMoney }
	return slices.ContainsFunc([]string{ownHeading(row), row.Measure, ownHeading(col)}, denies) && cell.Key().Format.Unit == figure.None
}
