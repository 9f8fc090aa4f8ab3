package fill

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/period"
)

// base is what words say that a movement is measured from.
type base string

const (
	plan        base = "a budget or a plan"
	yearAgo     base = "the year before"
	lastQuarter base = "the quarter before"
)

// basesIn reads "year on year", "than last quarter" and "above budget".
func basesIn(words []string) (bases []base) {
	const leads = "on than from against vs versus above below behind"
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return among(word, "the our its") })
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return strings.TrimSuffix(words[i], ",")
	}
	for i := range words {
		word := at(i)
		isEarlier := among(at(i-1), "last prior previous") && among(at(i-2), leads) && !among(at(i+1), "s end") || among(at(i-1), "on over") && at(i-2) == word
		switch {
		case word == "yoy", word == "year" && isEarlier:
			bases = append(bases, yearAgo)
		case word == "qoq", word == "quarter" && isEarlier:
			bases = append(bases, lastQuarter)
		case among(word, "budget plan") && (among(at(i-1), "than against vs versus above below behind over under "+contests) || among(at(i-2), "ahead short")):
			bases = append(bases, plan)
		}
	}
	return bases
}

func isPlan(m fact.Meaning) bool { return m.Scenario != "" && m.Scenario != period.Actual }

// rulesOut reports whether a movement's headings show that it is not measured from a base.
func (q *Quantity) rulesOut(b base) bool {
	m, n := q.meanings[0], q.meanings[1]
	now, before := m.Period, n.Period
	isVariance := now == before && !now.IsZero() && (m.Scenario == period.Budget) != (n.Scenario == period.Budget)
	switch b {
	case yearAgo:
		return isVariance || inOtherPeriods(m, n) && now.Year == before.Year && now.Relative == before.Relative && now.HasPart()
	case lastQuarter:
		return isVariance || inOtherPeriods(m, n) && now.Year != before.Year && now.Quarter == before.Quarter && now.Month == before.Month && now.Week == 0
	default:
		return inOtherPeriods(m, n) && !isPlan(m) && !isPlan(n) && !mentionsPlan(q.cells[0]) && !mentionsPlan(q.cells[1])
	}
}

func mentionsPlan(cell fact.Fact) bool {
	return anyAmong(wordsOf(strings.Join(headingsOf(cell), " ")), baselines)
}

func endsPhrase(word string) bool {
	return strings.HasSuffix(word, ",") || strings.Contains(word, slotMark) || among(word, "and but while with after despite to")
}

// checkBase refuses a change on the quarter that is called "year on year" or "above budget", and the like.
func (f *Filler) checkBase(at string, q *Quantity, c clause, labels []string) {
	after := wordsOf(c.after)
	if end := slices.IndexFunc(after, endsPhrase); end >= 0 {
		after = after[:end+1]
	}
	before := wordsOf(c.before)
	for i, word := range slices.Backward(before) {
		if endsPhrase(word) {
			if before = before[i+1:]; strings.Contains(word, slotMark) { // they may be that figure's words
				before = nil
			}
			break
		}
	}
	named := basesIn(after)
	for _, b := range basesIn(before) {
		if b != plan || lastWord(c.before) == "by" { // not "above budget at 5% growth"
			named = append(named, b)
		}
	}
	for i := 0; i < len(labels) && named == nil; i++ {
		named = f.wordingOf(labels[i]).bases
	}
	if named != nil && !slices.ContainsFunc(named, func(b base) bool { return !q.rulesOut(b) }) {
		f.faults.AddLike(spec.PeriodMismatch, at, `{"growth": ["rev_q3", "rev_q3_last_year"]}`,
			"%s is measured from %s, and the words beside it say from %s", q.name, describe(q.cells[1]), named[0])
	}
}

// checkScenario refuses "a budget of {x}" of an actual that has its budget beside it, and "actual revenue was {x}" of a budget.
func (f *Filler) checkScenario(at string, q *Quantity, c clause) {
	cell, words := q.cells[0], wordsOf(c.before)
	for len(words) > 0 {
		last := words[len(words)-1]
		if among(last, "budget budgeted actual") || strings.HasSuffix(last, ",") || !among(last, "of was is") && !f.namesCell(cell, last) {
			break
		}
		words = words[:len(words)-1]
	}
	n := len(words)
	if n == 0 || n > 1 && !among(words[n-2], "a the our its") {
		return
	}
	hasBudget := slices.ContainsFunc(cell.Table.Cols, func(l fact.Line) bool { return l.Scenario == period.Budget })
	if words[n-1] == "actual" && q.meanings[0].Scenario == period.Budget ||
		among(words[n-1], "budget budgeted") && n < len(wordsOf(c.before)) && hasBudget && !isPlan(q.meanings[0]) && !mentionsPlan(cell) {
		f.faults.AddLike(spec.LabelEvidence, at, `"a budget of {rev_budget}"`, "%s is %s, and the words beside it say %q", q.name, describe(cell), words[n-1])
	}
}
