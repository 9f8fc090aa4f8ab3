package ties

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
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
	return t.bearsOn(before.Words, after.Words) || t.bearsOn(before.Heading, after.Heading) || t.contextBears(before, after)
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
	if t.losesPeriod(before.Period, after.Period) && len(periodsAround(after)) == 0 {
		return true
	}
	far := func(s anchor.Setting) string { return s.Outer + " / " + s.Label + " / " + s.Lead }
	return t.dropsName(far(before), near+" / "+far(after), false)
}

// losesPeriod reports whether a title named the period of one of the tie's cells, and now names another.
func (t *Tie) losesPeriod(before, after string) bool {
	if before == after {
		return false
	}
	was, now := period.Find(before), period.Find(after)
	return len(was) > 0 && len(now) > 0 && slices.ContainsFunc(t.periods(), func(p period.Period) bool {
		relation := period.Compare(was[0].Period, p)
		return (relation == period.Same || relation == period.Compatible) && period.Compare(now[0].Period, p) == period.Clash
	})
}

// bearsOn reports whether a change of wording may have changed which cell is
// meant: it names another period, scenario or scale, alters the cell's name, or names another cell.
func (t *Tie) bearsOn(before, after string) bool {
	if before == after {
		return false
	}
	return !slices.Equal(qualifiers(before), qualifiers(after)) || t.dropsName(before, after, true) || t.addsModifier(before, after) ||
		t.addsRival(before, after) || rescaled(before, after)
}

// addsRival reports whether the words have come to name another row, column or
// table that could stand in the place of the tie's: "Revenue" has become "EMEA revenue".
func (t *Tie) addsRival(before, after string) bool {
	has := func(terms []string, term string) bool {
		return slices.ContainsFunc(terms, func(other string) bool { return other == term || sameWord(other, term) })
	}
	known, now := slices.Concat(anchor.Terms(before), t.name(true)), anchor.Terms(after)
	gained := slices.DeleteFunc(slices.Clone(now), func(term string) bool { return has(known, term) || slices.Contains(smallWords, term) })
	if len(gained) == 0 {
		return false
	}
	return slices.ContainsFunc(t.seen, func(f fact.Fact) bool {
		return slices.ContainsFunc(f.Table.Names(), func(name string) bool {
			terms := slices.DeleteFunc(anchor.Terms(name), func(term string) bool { return has(known, term) || slices.Contains(smallWords, term) })
			return len(terms) > 0 && !slices.ContainsFunc(terms, func(term string) bool { return !has(gained, term) })
		})
	})
}

// rescaled reports whether a table's headings gave one scale, and now give another.
func rescaled(before, after string) bool {
	if before == after {
		return false
	}
	was, now := anchor.Scale(before), anchor.Scale(after)
	return was != 0 && now != 0 && was != now
}

// name returns the words of the tie's cells: of their rows, columns, tables and sheets, and if wide of their periods too.
func (t *Tie) name(wide bool) []string {
	var name []string
	for _, cell := range t.Cells {
		if wide {
			name = append(name, anchor.Terms(cell.Key.Label()+" "+cell.Key.Ref.Sheet+" "+cell.Key.Title)...)
			continue
		}
		for _, heading := range slices.Concat(cell.Key.Row.Path, cell.Key.Col.Path, []string{cell.Key.Ref.Sheet, cell.Key.Title}) {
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
	name, was, now := t.name(true), anchor.Terms(before), anchor.Terms(after)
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
