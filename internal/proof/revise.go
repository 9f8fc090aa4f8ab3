package proof

import (
	"github.com/tieout/tieout/internal/fact"
)

// statement is a figure in its words. While those stand, so does its evidence.
type statement struct{ text, context string }

func byStatement(figures []Figure) map[statement]Figure {
	all := map[statement]Figure{}
	for _, f := range figures {
		all[statement{f.Text, f.Context}] = f
	}
	return all
}

// Revised returns the figures that an agent answers for in a file that it has
// changed: all but those that someone else had written in the old version, which
// may be nil. One that was supported when it was last checked stays so.
func Revised(figures []Figure, old *Text, checked []Figure) []Figure {
	earlier, inherited := byStatement(checked), map[statement]bool{}
	if old != nil {
		for _, m := range old.document.Mentions {
			inherited[statement{m.Text, old.context(m)}] = true
		}
	}
	var own []Figure
	for _, f := range figures {
		was, wasAgents := earlier[statement{f.Text, f.Context}]
		if wasAgents && f.Status == fact.NotVerified && was.Status != fact.NotVerified {
			f.Backing, f.Estimate = was.Backing, false
		}
		if wasAgents || !inherited[statement{f.Text, f.Context}] {
			own = append(own, f)
		}
	}
	return own
}

// Carry finds, in a text that has been edited, the figures that were checked in an earlier version.
func (t *Text) Carry(checked []Figure) []Figure {
	earlier := byStatement(checked)
	var carried []Figure
	for _, m := range t.document.Mentions {
		if f, found := earlier[statement{m.Text, t.context(m)}]; found {
			t.place(&f, m)
			carried = append(carried, f)
		}
	}
	return carried
}
