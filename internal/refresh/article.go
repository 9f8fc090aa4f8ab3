package refresh

import (
	"regexp"
	"strings"
	"sync"
)

var articleAndNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^An?|[ (]an?)[ \x{a0}]([$£€]?(\d+)(?:[.,]\d+)*[%\pL]*)`)
})

// wrongArticles returns each "a 8%" and "an 5%" of a sentence, with what it should be.
func wrongArticles(sentence string) (wrong []Replacement) {
	for _, found := range articleAndNumber().FindAllStringSubmatch(sentence, -1) {
		article, number, leading := strings.TrimLeft(found[1], " ("), found[2], found[3]
		right := article[:1]
		// Eight, eighty, eight hundred; eleven and eighteen, alone or of thousands.
		if leading[0] == '8' || len(leading)%3 == 2 && (leading[:2] == "11" || leading[:2] == "18") {
			right += "n"
		}
		if article != right {
			wrong = append(wrong, Replacement{article + " " + number, right + " " + number})
		}
	}
	return wrong
}

// addArticles flags the articles that a sentence's new figures leave wrong.
func (r *claimReport) addArticles(v review, before, after string) {
	wrong := wrongArticles(after)
	if v.text().Habit.DecimalMark == ',' || len(wrong) <= len(wrongArticles(before)) {
		return // the author does not write in English, or says it that way
	}
	for _, words := range wrong {
		f := found("article", Check, "“%s” should read “%s”", words.Old, words.New).
			withHint("once it is written, correct it in the document, or with: tieout edit").at(v.place(v.Start), "").resting(after)
		f.Before, f.After = before, after
		r.findings = append(r.findings, f)
	}
}
