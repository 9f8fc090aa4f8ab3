package ties

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
)

// reworded reports whether the words that say what f is have changed since its
// link was agreed. A heading is shared by many figures and often polished, so
// it counts only if the change bears on this link.
func (f *Figure) reworded() bool {
	agreed := f.agreed()
	return agreed.Words != f.Words || f.Tie.unsettledBy(agreed, f.Setting)
}

// movedOn reports whether f's words or heading name another period or scenario
// than when its link was agreed. Its cell's value is then surely not what is meant.
func (f *Figure) movedOn() bool {
	agreed := f.agreed()
	was, now := agreed.Words+" / "+agreed.Heading, f.Words+" / "+f.Heading
	if was == now { // as it nearly always is, and finding periods is costly
		return false
	}
	return swapped(period.Find(was), period.Find(now), func(a, b period.Mention) bool { return period.Compare(a.Period, b.Period) != period.Clash }) ||
		swapped(period.FindScenarios(was), period.FindScenarios(now), func(a, b period.ScenarioMention) bool { return a.Scenario == b.Scenario })
}

// swapped reports whether each of two lists has something that fits nothing in the other.
func swapped[T any](was, now []T, fits func(a, b T) bool) bool {
	strays := func(list, other []T) bool {
		return slices.ContainsFunc(list, func(a T) bool { return !slices.ContainsFunc(other, func(b T) bool { return fits(a, b) }) })
	}
	return strays(was, now) && strays(now, was)
}

// unsettledBy reports whether a change of setting may have changed which cell is meant.
func (t *Tie) unsettledBy(before, after anchor.Setting) bool {
	return t.wordsBear(before.Words, after.Words) || t.headingBears(before.Heading, after.Heading, after.Words) ||
		t.contextBears(before, after) || t.otherCurrency(before, after) != ""
}

// otherCurrency returns the currency of one of the tie's cells, if the figure has been retyped in another.
func (t *Tie) otherCurrency(before, after anchor.Setting) string {
	if before.Currency == "" || before.Currency == after.Currency {
		return ""
	}
	for _, cell := range t.Cells {
		key := &cell.Key
		if own := cmp.Or(key.Meaning.Currency, key.Format.Currency, key.Remarked.Currency); key.Format.Unit != figure.Percent && !figure.SameCurrency(own, after.Currency) {
			return own
		}
	}
	return ""
}

// retypedCurrency says that f has been put in another currency than its cell's, or is "".
func (f *Figure) retypedCurrency() string {
	if own := f.Tie.otherCurrency(f.agreed(), f.Setting); own != "" {
		return fmt.Sprintf("its currency was changed by hand to %s, but its cell is in %s", f.Currency, own)
	}
	return ""
}

const retitledReason = "the document's title now names another period than its cell's"

// retitled reports whether the title has moved to another period, and the figure's own words name none.
func (t *Tie) retitled(before, after anchor.Setting) bool {
	return t.losesPeriod(before.Period, after.Period) && len(periodsAround(after)) == 0
}

func sameContext(a, b anchor.Setting) bool {
	return a.Outer == b.Outer && a.Lead == b.Lead && a.Label == b.Label && a.Period == b.Period
}

// contextBears is bearsOn for the title, the outer headings and the text before, which
// count only for what the nearer words do not say.
func (t *Tie) contextBears(before, after anchor.Setting) bool {
	if sameContext(before, after) {
		return false
	}
	near := after.Words + " / " + after.Heading
	if was := qualifiers(before.Outer); len(was) > 0 && len(qualifiers(near)) == 0 && !slices.Equal(was, qualifiers(after.Outer)) {
		return true
	}
	// A caption that has come between a label and its figure takes nothing away.
	label := lastLabel(before)
	was, now := before.Outer+" / "+label, near+" / "+after.Outer+" / "+after.Label+" / "+after.Lead
	return t.retitled(before, after) || t.dropsName(was+" / "+before.Lead, now, false) ||
		t.dropsTitle(was, now) || t.dropsOwnWord(before.Lead, now) || label != "" && t.headsRival(label+" / "+near, lastLabel(after), after.Words)
}

func lastLabel(s anchor.Setting) string {
	labels := strings.Split(s.Label, anchor.Separator)
	return labels[len(labels)-1]
}

// losesPeriod reports whether a title page named the period of one of the tie's cells, and now names
// another in its place. A date is taken for the day of writing, unless it may end a month or the cell is a day's.
func (t *Tie) losesPeriod(before, after string) bool {
	if before == after {
		return false
	}
	const shortestMonth = 28
	kind := func(p period.Period) [4]bool { return [...]bool{p.Day != 0, p.Month != 0, p.Quarter != 0, p.Half != 0} }
	was, now := period.Find(before), period.Find(after)
	for _, old := range was {
		at := slices.IndexFunc(now, func(m period.Mention) bool { return kind(m.Period) == kind(old.Period) })
		if at < 0 {
			at = slices.IndexFunc(now, func(m period.Mention) bool { return m.Day == 0 })
		}
		isFirst := slices.IndexFunc(was, func(m period.Mention) bool { return kind(m.Period) == kind(old.Period) }) == slices.Index(was, old)
		if isFirst && at >= 0 && slices.ContainsFunc(t.periods(), func(p period.Period) bool {
			relation, isDate := period.Compare(old.Period, p), old.Day != 0 && old.Day < shortestMonth && p.Day == 0
			return !isDate && (relation == period.Same || relation == period.Compatible) && period.Compare(now[at].Period, p) == period.Clash
		}) {
			return true
		}
	}
	return false
}

// bearsOn reports whether a change of wording may have changed which cell is
// meant: it names another period, scenario or scale, or alters the cell's name.
func (t *Tie) bearsOn(before, after string) bool {
	return !slices.Equal(qualifiers(before), qualifiers(after)) || t.dropsName(before, after, true) || t.dropsTitle(before, after) ||
		t.addsModifier(before, after) || rescaled(before, after)
}

// wordsBear is bearsOn for a figure's own words, which may also come to name another cell.
func (t *Tie) wordsBear(before, after string) bool {
	return before != after && (t.bearsOn(before, after) || t.addsRival(before, withoutComment(after), "", len(after)))
}

// headingBears is wordsBear for the heading above a figure that has these words.
func (t *Tie) headingBears(before, after, words string) bool {
	return before != after && (t.bearsOn(before, after) || t.headsRival(before, after, words))
}

// rescaled reports whether a table's headings gave one scale, and now give another.
func rescaled(before, after string) bool {
	if before == after {
		return false
	}
	was, now := anchor.Scale(before), anchor.Scale(after)
	return was != 0 && now != 0 && was != now
}

// name returns the words of the tie's cells: of their rows, columns and sheets, and if wide of their periods too.
func (t *Tie) name(wide bool) []string {
	var name []string
	for _, cell := range t.Cells {
		if wide {
			name = append(name, anchor.Terms(cell.Key.Label()+" "+cell.Key.Ref.Sheet)...)
			continue
		}
		for _, heading := range slices.Concat(cell.Key.Row.Path, cell.Key.Col.Path, []string{cell.Key.Ref.Sheet}) {
			if len(qualifiers(heading)) == 0 {
				name = append(name, anchor.Terms(heading)...)
			}
		}
	}
	return name
}

func (t *Tie) dropsName(before, after string, wide bool) bool {
	name, remaining := t.name(wide), anchor.Terms(after)
	return slices.ContainsFunc(anchor.Terms(before), func(term string) bool {
		return !slices.Contains(remaining, term) && slices.ContainsFunc(name, func(n string) bool { return sameWord(n, term) })
	})
}

// modifiers make another measure of the word that they stand before.
var modifiers = strings.Fields(`adjusted underlying normalised normalized organic recurring statutory restated forma comparable
	net gross non average median cumulative operating diluted basic deferred accrued other`)

// addsModifier reports whether a word such as "adjusted" has been put before a word of the cell's name.
func (t *Tie) addsModifier(before, after string) bool {
	name, was, now := t.fullName(), anchor.Terms(before), anchor.Terms(after)
	for i := 0; i+1 < len(now); i++ {
		isNew := slices.Contains(modifiers, now[i]) && !slices.Contains(was, now[i]) && !slices.Contains(name, now[i])
		if isNew && slices.ContainsFunc(name, func(n string) bool { return sameWord(n, now[i+1]) }) {
			return true
		}
	}
	return false
}

var smallWords = strings.Fields("a an and at by for in of on the to")

// sameWord allows for plurals and abbreviations, and passes over small words.
func sameWord(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return !slices.Contains(smallWords, a) && (a == b || len(a) >= 3 && strings.HasPrefix(b, a))
}

// qualifiers lists the periods, spans and scenarios that a text names.
func qualifiers(text string) []string {
	var named []string
	for _, m := range period.Find(text) {
		named = append(named, m.String())
	}
	for _, m := range period.FindSpans(text) {
		named = append(named, string(m.Span))
	}
	for _, m := range period.FindScenarios(text) {
		named = append(named, string(m.Scenario))
	}
	return named
}
