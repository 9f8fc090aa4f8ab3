package catalog

import (
	"iter"
	"slices"

	"github.com/tieout/tieout/internal/fact"
)

// BetterNamed returns a cell that words name in the place of f. It differs from f
// in its row, its column or its table. All that sets it apart is said, and nothing
// that sets f apart is so much as near.
func (c *Catalog) BetterNamed(f fact.Fact, said []string, near func(term string) bool) (fact.Fact, bool) {
	own := c.Of(f)
	if own == nil {
		return fact.Fact{}, false
	}
	labels := own.labelsAt(f)
	isBetter := func(t *Table, other fact.Fact) bool {
		others := t.labelsAt(other)
		lost, gained := labels.without(others), others.without(labels)
		return other.Value != f.Value && other.Fraction() == f.Fraction() && !Clash(own.Meaning(f), t.Meaning(other)) &&
			len(lost) > 0 && !slices.ContainsFunc(lost, near) &&
			!slices.ContainsFunc(gained, func(term string) bool { return !slices.Contains(said, term) })
	}
	for _, term := range said {
		if labels.have(term) {
			continue
		}
		users := c.topics[term]
		for _, id := range users[:min(len(users), commonTerm)] {
			for other := range c.Tables[id].counterparts(f, term) {
				if isBetter(c.Tables[id], other) {
					return other, true
				}
			}
		}
	}
	return fact.Fact{}, false
}

// cellLabels are the labels of a cell's row, column and table.
type cellLabels [3]*Label

func (t *Table) labelsAt(f fact.Fact) cellLabels {
	return cellLabels{t.Axes[0].Label(f.Row), t.Axes[1].Label(f.Col), t.Name()}
}

func (labels cellLabels) have(term string) bool {
	return slices.ContainsFunc(labels[:], func(l *Label) bool { return l.Has(term) })
}

// without returns the terms that others lack.
func (labels cellLabels) without(others cellLabels) (terms []string) {
	for _, l := range labels {
		for _, h := range l.Headings {
			for _, term := range h.Terms {
				if !others.have(term.Text) {
					terms = append(terms, term.Text)
				}
			}
		}
	}
	return terms
}

// counterparts yields the cells of t that differ from f in one label, which has a term.
func (t *Table) counterparts(f fact.Fact, term string) iter.Seq[fact.Fact] {
	return func(yield func(fact.Fact) bool) {
		if t.Table != f.Table {
			if !t.Name().Has(term) {
				return
			}
			if other, ok := t.Fact(t.Axes[0].Headed(f.Table.Rows[f.Row]), t.Axes[1].Headed(f.Table.Cols[f.Col])); ok {
				yield(other)
			}
			return
		}
		for axis, across := range [2]int{f.Col, f.Row} {
			labels := t.Axes[axis].Labels()
			for line := range labels {
				if !labels[line].Has(term) {
					continue
				}
				if other, ok := t.At(axis, line, across); ok && !yield(other) {
					return
				}
			}
		}
	}
}

// Headed returns the first line that has the headings of one in another table, or -1.
func (a *Axis) Headed(like fact.Line) int {
	for _, line := range a.Keyed(keyOf(like)) {
		if slices.Equal(a.Lines[line].Path, like.Path) {
			return line
		}
	}
	return -1
}
