package ties

import (
	"regexp"
	"slices"
	"sync"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
)

// fullName is the tie's wide name, with the titles of its tables.
func (t *Tie) fullName() []string {
	name := t.name(true)
	for _, cell := range t.Cells {
		name = append(name, anchor.Terms(cell.Key.Title)...)
	}
	return name
}

// dropsTitle reports whether words that gave all of a table's title now give
// none of it, or have lost the part that tells the table from its like.
func (t *Tie) dropsTitle(before, after string) bool {
	was, now := fact.Subject(before), fact.Subject(after)
	return t.dropsOwnWord(before, after) || slices.ContainsFunc(t.Cells, func(cell Cell) bool {
		title := fact.Subject(cell.Key.Title)
		return len(title) > 0 && !slices.ContainsFunc(title, func(stem string) bool { return !slices.Contains(was, stem) || slices.Contains(now, stem) })
	})
}

func (t *Tie) dropsOwnWord(before, after string) bool {
	was, now := fact.Subject(before), fact.Subject(after)
	return slices.ContainsFunc(t.seen, func(f fact.Fact) bool {
		return slices.ContainsFunc(f.Table.Names().Own, func(stem string) bool { return slices.Contains(was, stem) && !slices.Contains(now, stem) })
	})
}

// A comment gives a figure's cause or background, and does not say what the figure is.
var (
	closingComment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\{\}.*?)\b(despite|although|though|while|whereas|but|because|thanks|due|as|with|after|including|which|(led|driven|helped|offset|supported|lifted) by)\b.*`)
	})
	openingComment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(despite|although|though|while|because|thanks|(led|driven|helped|supported|lifted) by)\b[^,{]*,`)
	})
)

func withoutComment(words string) string {
	return closingComment().ReplaceAllString(openingComment().ReplaceAllString(words, ""), "$1")
}

// headsRival is addsRival for a heading. One that gains more than a name, such as
// "North leads the way", has become a headline and does not say what each figure under it is.
func (t *Tie) headsRival(before, after, words string) bool {
	return t.addsRival(before, after, words, 1)
}

// addsRival reports whether a text has come to name another row, column or table that
// could stand in the place of the tie's: "Revenue" has become "EMEA revenue". It may have gained
// spare other words too. A row or column that the nearer words name has no rival, unless it is a total.
func (t *Tie) addsRival(before, after, nearer string, spare int) bool {
	known := slices.Concat(anchor.Terms(before), t.fullName(), smallWords)
	gained := unsaid(after, known)
	if len(gained) == 0 {
		return false
	}
	isGained := func(name string) bool {
		terms := unsaid(name, known)
		return len(terms) > 0 && len(gained) <= len(terms)+spare && len(unsaid(name, slices.Concat(known, gained))) == 0
	}
	isSettled := func(l fact.Line) bool {
		return !l.Total && len(l.Path) > 0 && !slices.ContainsFunc(l.Path, func(heading string) bool {
			return len(unsaid(heading, slices.Concat(anchor.Terms(nearer), smallWords))) > 0
		})
	}
	return slices.ContainsFunc(t.seen, func(f fact.Fact) bool {
		names := f.Table.Names()
		return slices.ContainsFunc(names.Alike, isGained) ||
			!isSettled(f.Table.Rows[f.Row]) && slices.ContainsFunc(names.Rows, isGained) ||
			!isSettled(f.Table.Cols[f.Col]) && slices.ContainsFunc(names.Cols, isGained)
	})
}

// unsaid returns the terms of a text that are not among those said.
func unsaid(text string, said []string) []string {
	return slices.DeleteFunc(anchor.Terms(text), func(term string) bool {
		return slices.ContainsFunc(said, func(other string) bool { return other == term || sameWord(other, term) })
	})
}
