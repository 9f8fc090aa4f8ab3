package proof

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/say"
)

// byArithmetic verifies the open figures that follow from supported ones beside
// them, whatever the sources of those. Some sum gives almost any short figure,
// so only the operation that the words name is tried, on the nearest few.
func (c *checker) byArithmetic() {
	for i, said := range c.claims {
		if !c.isOpen(i) || said == nil || said.Float() == 0 {
			continue
		}
		words := strings.ToLower(c.context(c.checked.Mentions[i]))
		for _, line := range c.neighbours(i) {
			if op, inputs := c.calculation(said, words, line); inputs != nil {
				c.backings[i] = c.workedOut(op, inputs)
				break
			}
		}
	}
}

// neighbours returns the supported figures of a figure's row and of its column, or else the nearest in its prose.
func (c *checker) neighbours(i int) [][]int {
	const inProse, inTable = 3, 40
	mentions := c.checked.Mentions
	backed := func(n int) bool { return n != i && n >= 0 && n < len(mentions) && !c.isOpen(n) }
	at := mentions[i].Grid
	if at == nil {
		var near []int
		for n := i - inProse - 1; n <= i+inProse; n++ {
			if backed(n) && mentions[n].Grid == nil && mentions[i].Paragraph-mentions[n].Paragraph <= inProse && mentions[n].Paragraph <= mentions[i].Paragraph {
				near = append(near, n)
			}
		}
		return [][]int{near}
	}
	var row, col []int
	for step := -inTable; step <= inTable; step++ {
		if n, found := c.checked.MentionAt(at.Table, at.Row, at.Col+step); found && backed(n) {
			row = append(row, n)
		}
		if n, found := c.checked.MentionAt(at.Table, at.Row+step, at.Col); found && backed(n) && step < 0 {
			col = append(col, n)
		}
	}
	return [][]int{row, col}
}

// calculation finds the inputs among a line of figures that give a figure, or returns none.
func (c *checker) calculation(said *claim.Claim, words string, line []int) (link.Operation, []int) {
	const mostPaired = 6
	has := func(cues ...string) bool {
		return slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(words, cue) })
	}
	isRate := func(n int) bool { return c.checked.Mentions[n].Unit.IsProportion() }
	rates := slices.DeleteFunc(slices.Clone(line), func(n int) bool { return !isRate(n) })
	amounts := slices.DeleteFunc(slices.Clone(line), isRate)
	alike := amounts
	if said.Unit.IsProportion() {
		alike = rates
	}
	if has("total", "combined", "together", "sum", "in all", "overall") {
		for from := range alike {
			if c.gives(link.Total, alike[from:], said) {
				return link.Total, alike[from:]
			}
		}
	}
	op := link.Change
	changes := said.Role == claim.Change || has("difference", "gap", "growth", "variance")
	switch {
	case said.Unit == figure.Multiple:
		op, alike = link.Ratio, amounts
	case said.Unit == figure.Points, said.Unit == figure.BasisPoints:
		op = link.Points
	case said.Unit == figure.Percent && changes:
		op, alike = link.PercentChange, amounts
	case said.Unit == figure.Percent && (said.Part || said.Bracketed || has("share", "margin")):
		op, alike = link.Share, amounts
	case said.Unit == figure.Percent:
		return "", nil
	case has("average", " per ", "each"):
		op = link.Ratio
	case !changes && !has("leav", "remain"):
		return "", nil
	}
	alike = alike[max(len(alike)-mostPaired, 0):]
	for _, a := range alike {
		for _, b := range alike {
			if a != b && c.gives(op, []int{a, b}, said) {
				return op, []int{a, b}
			}
		}
	}
	return "", nil
}

func (c *checker) gives(op link.Operation, inputs []int, said *claim.Claim) bool {
	values := make([]float64, len(inputs))
	for n, i := range inputs {
		values[n] = c.checked.Mentions[i].Float()
	}
	return link.Gives(op, values, said)
}

func (c *checker) workedOut(op link.Operation, inputs []int) fact.Backing {
	var texts, sources, excerpts []string
	for _, i := range inputs {
		b := c.backings[i]
		texts = append(texts, c.checked.Mentions[i].Text)
		if !slices.Contains(sources, b.Source) {
			sources = append(sources, b.Source)
		}
		if !slices.Contains(excerpts, b.Excerpt) {
			excerpts = append(excerpts, b.Excerpt)
		}
	}
	return fact.Backing{
		Status: fact.Calculated, Tool: c.backings[inputs[0]].Tool, Source: say.List(sources), Formula: op.Formula(texts),
		Excerpt: say.Clip(strings.Join(excerpts, "; "), 2*longestContext),
	}
}
