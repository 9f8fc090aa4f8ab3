package link

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/period"
)

// lead is a cell that a figure is believed to draw on.
type lead struct {
	table  *catalog.Table
	fact   fact.Fact
	belief float64
	// direct says that the figure states the cell, and is not calculated from it.
	direct bool
	// when is the cell's period and span, unless the figure's own words set it apart.
	when *fact.Meaning
}

// neighbours is what is believed of every figure, for its neighbours to go by.
type neighbours struct {
	*linker
	// leads is nil for a figure that has no say, and empty for one with no source.
	leads [][][]lead
	// stated has the statements that known links make of each cell.
	stated map[fact.Fact][]At
}

// nearby is how many figures on each side of one are its neighbours.
const nearby = 12

func (l *linker) newNeighbours() *neighbours {
	n := &neighbours{linker: l, stated: map[fact.Fact][]At{}}
	for d, outcomes := range l.outcomes {
		n.leads = append(n.leads, make([][]lead, len(outcomes)))
		for m, outcome := range outcomes {
			if outcome.Status != Linked && outcome.Status != Mismatch {
				continue
			}
			f := outcome.Candidates[0].Fact
			if t := l.catalog.Of(f); t != nil {
				n.leads[d][m] = []lead{{table: t, fact: f, belief: 1, direct: true}}
				if l.mention(At{d, m}).Grid == nil {
					n.leads[d][m][0].when = new(f.Meaning())
				}
			}
			if _, ok := l.known[At{d, m}]; ok && len(n.stated[f]) < nearby {
				n.stated[f] = append(n.stated[f], At{d, m})
			}
		}
	}
	return n
}

// confer lets the figures weigh their guesses by their neighbours' beliefs,
// and again by the beliefs that come of that.
func (n *neighbours) confer(subjects []*subject) {
	const rounds = 3
	for range rounds {
		each(subjects, func(s *subject) {
			n.weigh(s, s.guesses)
			s.believe()
		})
		for _, s := range subjects {
			n.leads[s.Document][s.Mention] = s.leads()
		}
	}
}

// believe shares out the belief among the guesses and the figure's having no source.
func (s *subject) believe() {
	const limit = 40
	total := 1.0
	for _, g := range s.guesses {
		g.belief = math.Exp(min(g.evidence.score(), limit))
		total += g.belief
	}
	for _, g := range s.guesses {
		g.belief /= total
	}
}

func (s *subject) leads() []lead {
	const negligible = 0.03
	leads := []lead{}
	for _, g := range s.guesses {
		if g.belief >= negligible {
			leads = append(leads, lead{table: g.table, fact: g.inputs[0], belief: g.belief, direct: g.isCell()})
			if !s.Comparative && len(s.Stated.Periods) == 0 {
				leads[len(leads)-1].when = &g.held
			}
		}
	}
	return leads
}

// neighbour is a figure near another.
type neighbour struct {
	leads []lead
	// sentence and paragraph say what the two share. In a table, a row stands
	// for the one and the table for the other.
	sentence, paragraph bool
	// weight falls from 1 as more figures come between.
	weight float64
}

// around returns the neighbours that have a say.
func (n *neighbours) around(at At) []neighbour {
	all, a := n.leads[at.Document], n.mention(at)
	found := make([]neighbour, 0, 2*nearby)
	for other := max(at.Mention-nearby, 0); other < min(at.Mention+nearby+1, len(all)); other++ {
		if other == at.Mention || all[other] == nil {
			continue
		}
		b := n.mention(At{at.Document, other})
		next := neighbour{leads: all[other], weight: 1 / math.Sqrt(math.Abs(float64(other-at.Mention)))}
		if a.Grid != nil && b.Grid != nil {
			next.paragraph = a.Grid.Table == b.Grid.Table
			next.sentence = next.paragraph && a.Grid.Row == b.Grid.Row
		} else {
			next.paragraph = a.Paragraph == b.Paragraph
			next.sentence = next.paragraph && a.SentenceStart == b.SentenceStart
		}
		found = append(found, next)
	}
	return found
}

// mean is an average that starts from nothing, so that one neighbour counts for less than many.
type mean struct{ sum, weight float64 }

func (m *mean) add(v, weight float64) { m.sum, m.weight = m.sum+v*weight, m.weight+weight }

func (m mean) value(doubt float64) float64 { return m.sum / (m.weight + doubt) }

// weigh measures the neighbours' signals for some of a figure's guesses.
func (n *neighbours) weigh(s *subject, guesses []*guess) {
	if len(guesses) == 0 {
		return
	}
	around := n.around(s.At)
	for _, g := range guesses {
		s.weighTables(g, around)
		g.weighLines(around)
		if g.isCell() && g.veto == "" {
			g.evidence.set(repeated, n.repetition(s, g.inputs[0]))
		}
	}
}

// weighLines measures how the neighbours' cells stand to the guess's own.
func (g *guess) weighLines(around []neighbour) {
	const sameParagraph = 0.7
	var line, taken float64
	var quoted [2]float64
	f := g.inputs[0]
	labels := labelsOf(g.table, f)
	g.sameItem = 0
	for _, next := range around {
		if !next.paragraph {
			continue
		}
		onLine, onItem, closeness := 0.0, 0.0, 1.0
		if !next.sentence {
			closeness = sameParagraph * next.weight
		}
		for _, lead := range next.leads {
			switch {
			case g.isCell() && lead.fact == f:
				if next.sentence && lead.direct {
					taken = max(taken, lead.belief)
				}
			case lead.table == g.table && (lead.fact.Row == f.Row || lead.fact.Col == f.Col):
				onLine += lead.belief
				if lead.fact.Row == f.Row && !isWorded(labels[1]) || lead.fact.Col == f.Col && !isWorded(labels[0]) {
					onItem += lead.belief
				}
			}
			if i := slices.Index(g.inputs, lead.fact); !g.isCell() && lead.direct && i >= 0 && i < len(quoted) {
				quoted[i] = max(quoted[i], lead.belief*closeness)
			}
		}
		line, g.sameItem = max(line, onLine*closeness), max(g.sameItem, onItem*closeness)
	}
	g.evidence.set(sameLine, line)
	g.evidence.set(cellTaken, taken)
	g.evidence.set(inputsQuoted, quoted[0]+quoted[1])
}

// weighTables measures how far the neighbours have a source, and have the guess's table and period.
func (s *subject) weighTables(g *guess, around []neighbour) {
	var inSentence, inParagraph, near, usual, unsourced mean
	undated := !s.Comparative && len(s.Stated.Periods)+len(s.Stated.Spans) == 0
	for _, next := range around {
		var table, sourced, when float64
		for _, lead := range next.leads {
			sourced += lead.belief
			if lead.table == g.table {
				table += lead.belief
			}
			if undated && lead.when != nil {
				when += lead.belief * sameTime(lead.when, &g.held)
			}
		}
		if next.sentence {
			inSentence.add(table, next.weight)
		} else if next.paragraph {
			inParagraph.add(table, next.weight)
		}
		near.add(table, next.weight)
		usual.add(when, next.weight)
		unsourced.add(1-sourced, next.weight)
	}
	e := &g.evidence
	e.set(sentenceTable, inSentence.value(0.3))
	e.set(paragraphTable, inParagraph.value(0.3))
	e.set(nearbyTable, near.value(0.5))
	e.set(amongUnsourced, unsourced.value(1))
	if s.inGrid {
		e[leftInTable] = e[amongUnsourced]
	}
	e.set(usualPeriod, usual.value(0.5))
}

// repetition is 1 if a known link to f has the figure's value and nearly all its words.
func (n *neighbours) repetition(s *subject, f fact.Fact) float64 {
	for _, at := range n.stated[f] {
		if m := n.mention(at); m.Float() != s.Float() || m.Grid != nil || at.Document == s.Document && m.Paragraph == n.mention(s.At).Paragraph {
			continue
		}
		shared, all := 0.0, 0.0
		for _, token := range n.catalog.Words.Split(strings.ReplaceAll(n.statement(at), "\x00", "")) {
			if token.Names() && !token.IsNumber() {
				all++
				if s.Words[token.Terms[0]] > 0 {
					shared++
				}
			}
		}
		if all > 0 && shared >= 0.7*all {
			return 1
		}
	}
	return 0
}

// sameTime is 1 if two cells are for one period and span, -1 if they cannot be, and else 0.
func sameTime(a, b *fact.Meaning) float64 {
	x, y := spanOf(a), spanOf(b)
	switch relation := period.Compare(a.Period, b.Period); {
	case relation == period.Clash, x.Clashes(y):
		return -1
	case relation != period.Unrelated, x != "" && x == y:
		return 1
	}
	return 0
}
