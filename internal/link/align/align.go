// Package align lays a document's table over a source's table.
//
// Rows are paired with rows and columns with columns (or, transposed, with
// rows), by their values, their headings and their order. Each figure then has
// a cell by its place, whatever its own value: a zero, a dash, or a number that
// is out of date.
//
// Scores are natural logarithms of odds, so evidence adds up.
package align

import (
	"cmp"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/match"
)

// Grid is a document's table.
type Grid struct {
	*catalog.Table
	// Caption is the words that introduce the table.
	Caption *catalog.Label
}

// Entry is one figure of a grid.
type Entry struct {
	// ID is the caller's name for the figure.
	ID int
	figure.Figure
	// At is its row and column, as indexes into the grid's axes.
	At [2]int
	// Stated is what the grid's headings say of it.
	Stated fact.Meaning
	// Known is the cell that it is already linked to, if any, read as KnownReading.
	Known        fact.Fact
	KnownReading match.Reading

	low, high float64 // the sizes that round to it
	weight    float64 // the evidence in a cell's agreeing with it
}

// Grade says how surely a line, or a figure, has its place.
type Grade uint8

// The grades, from worst to best.
const (
	Unpaired Grade = iota
	// Doubtful is a place that the values suggest but the headings dispute, or one of several as good.
	Doubtful
	// Named is a place that only headings or order give, because its values
	// are zeros or disagree. A source that agrees is to be preferred.
	Named
	// Firm is a place that values bear out.
	Firm
)

// Pairing is the source's line for one of the grid's.
type Pairing struct {
	// Line is an index into the source's axis, or -1.
	Line  int
	Grade Grade
	// Rival is another line that it may be, or -1.
	Rival int
	// Similarity is that of the two lines' headings.
	Similarity float64

	ordered bool
}

// Placement is the cell that is in a figure's place.
type Placement struct {
	*Entry
	Fact    fact.Fact
	Reading match.Reading
	Agrees  bool
	Grade   Grade
}

// Alignment is one way to lay a grid over a table.
type Alignment struct {
	Table *catalog.Table
	// Transposed says that the grid's rows are the table's columns.
	Transposed bool
	// Lines pairs the grid's rows, then its columns.
	Lines      [2][]Pairing
	Placements []Placement
	// Evidence is what speaks for the alignment, less what speaks against, and
	// Values the part of it that comes from agreeing values.
	Evidence, Values float64
	// Agreed counts the placements that agree.
	Agreed int
}

// Axis returns the table's axis that one of the grid's lies along.
func (a *Alignment) Axis(gridAxis int) int {
	if a.Transposed {
		return 1 - gridAxis
	}
	return gridAxis
}

// At returns the table's fact on a line that lies along the grid's axis, and a line across it.
func (a *Alignment) At(gridAxis, line, across int) (fact.Fact, bool) {
	return a.Table.At(a.Axis(gridAxis), line, across)
}

// convincing is the evidence at which an alignment is not chance.
const convincing = 12

// Convincing reports whether the table is the grid's source.
func (a *Alignment) Convincing() bool { return a.Evidence >= convincing && a.Agreed >= 2 }

// Namesake reports whether the table has the grid's headings, nearly all of
// them, though it may have other values.
func (a *Alignment) Namesake() bool {
	for axis, least := range [2]int{3, 1} {
		named := 0
		for _, p := range a.Lines[axis] {
			if p.Grade >= Named && p.Similarity >= wellNamed {
				named++
			}
		}
		if named < least || named*10 < len(a.Lines[axis])*[2]int{9, 7}[axis] {
			return false
		}
	}
	return true
}

// SharesHeadings reports whether any lines are paired by their headings, or
// one side has none to compare.
func (a *Alignment) SharesHeadings() bool {
	for axis, pairings := range a.Lines {
		for _, p := range pairings {
			if p.Grade != Unpaired && (p.Similarity >= named/2 || len(a.Table.Axes[a.Axis(axis)].Lines[p.Line].Path) == 0) {
				return true
			}
		}
	}
	return false
}

// Find returns the alignments that are worth considering for some entries of
// a grid, best first.
func Find(g *Grid, entries []*Entry, c *catalog.Catalog) []*Alignment {
	for _, e := range entries {
		e.measure()
	}
	var found []*Alignment
	for _, lead := range shortlist(g, entries, c) {
		if len(found) > 0 && lead.votes < found[0].Values/4 && found[0].Agreed*10 >= len(entries)*9 {
			continue
		}
		s := newSearch(g, entries, lead.table)
		for _, transposed := range s.orientations() {
			if a := s.align(transposed); len(a.Placements) > 0 {
				found = append(found, a)
			}
		}
		slices.SortStableFunc(found, func(a, b *Alignment) int { return cmp.Compare(b.Evidence, a.Evidence) })
	}
	return found
}

type lead struct {
	table *catalog.Table
	votes float64
}

// shortlist picks the tables that hold the grid's rarest values or its words.
func shortlist(g *Grid, entries []*Entry, c *catalog.Catalog) []lead {
	const probes, crowded, byValue, byWords = 16, 400, 4, 3
	sample := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return e.Float() == 0 })
	slices.SortStableFunc(sample, func(a, b *Entry) int { return cmp.Compare(b.weight, a.weight) })
	sample = slices.CompactFunc(sample, func(a, b *Entry) bool { return a.Float() == b.Float() })
	votes := map[int32]float64{}
	for _, e := range sample[:min(len(sample), probes)] {
		counts := map[int32]int{}
		for _, shift := range shifts {
			low, high := match.Reading{Shift: shift}.Range(e.Figure)
			count := func(hits []catalog.Hit) {
				if len(hits) <= crowded {
					for _, h := range hits {
						counts[h.Table]++
					}
				}
			}
			count(c.Between(low, high))
			for _, t := range c.Bulk {
				count(t.Between(low, high))
			}
		}
		for id := range counts {
			// A large table holds any short number.
			votes[id] += max(e.weight-math.Log(float64(c.Tables[id].Size()))/2, 0.1)
		}
	}
	for _, e := range entries {
		if t := c.Of(e.Known); t != nil {
			votes[int32(t.ID)] += knownWeight //nolint:gosec // tables are far fewer
		}
	}
	var leads []lead
	for _, t := range slices.Concat(c.Best(votes, byValue), c.About(g.terms(entries), byWords)) {
		if !slices.ContainsFunc(leads, func(l lead) bool { return l.table == t }) {
			leads = append(leads, lead{t, votes[int32(t.ID)]}) //nolint:gosec // tables are far fewer
		}
	}
	return leads
}

// terms returns the words of the caption and of the entries' first lines.
func (g *Grid) terms(entries []*Entry) []catalog.Term {
	const most = 40
	var terms []catalog.Term
	seen := map[string]bool{}
	add := func(label *catalog.Label) {
		for _, h := range label.Headings {
			for _, term := range h.Terms {
				if !seen[term.Text] && len(terms) < most {
					seen[term.Text] = true
					terms = append(terms, catalog.Term{Text: term.Text, Weight: 1})
				}
			}
		}
	}
	for _, e := range entries[:min(len(entries), 2*most)] {
		add(g.Axes[0].Label(e.At[0]))
		add(g.Axes[1].Label(e.At[1]))
	}
	add(g.Caption)
	return terms
}

// measure works out what agreeing with e takes, and what it is worth.
func (e *Entry) measure() {
	const zero, most = 0.3, 10
	e.low, e.high = match.Reading{}.Range(e.Figure)
	e.weight = min(match.Reading{}.Surprise(e.Figure)+1, most)
	if e.Float() == 0 {
		e.weight = zero
	}
}
