package link

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/period"
)

// operationsFor returns the operations that a claim's unit and role allow.
func operationsFor(c *claim.Claim) []Operation {
	switch {
	case c.Float() == 0, isThreshold(c), c.Role == claim.Level && c.Unit == figure.Multiple:
		return nil
	case c.Unit == figure.Multiple:
		return []Operation{Ratio}
	case c.Unit == figure.Points || c.Unit == figure.BasisPoints:
		return []Operation{Points}
	case c.Unit == figure.Percent && c.Role == claim.Change:
		return []Operation{PercentChange, Points}
	case c.Unit == figure.Percent:
		return []Operation{Share, Total}
	case c.Role == claim.Change:
		return []Operation{Change, Points}
	case c.Direction != 0 && c.Role == claim.Unspecified:
		return []Operation{Total, Change}
	}
	return []Operation{Total}
}

// isThreshold reports whether a figure is a round bound, "more than $10 million", which some calculation is sure to pass.
func isThreshold(c *claim.Claim) bool {
	bound := slices.Contains([]figure.Hedge{figure.Over, figure.AtLeast, figure.Under, figure.AtMost}, c.Hedge)
	return bound && len(strings.Trim(c.Value.Abs().String(), "0.")) <= 1
}

// calculator looks for the calculations on one table that give a figure. Each
// starts from an anchor, a cell that the words or the neighbours point to, and
// takes its other inputs from the anchor's row or column.
type calculator struct {
	*linker
	*subject
	view       *view
	operations []Operation
	// quoted are the cells that other figures of the sentence state.
	quoted []fact.Fact
	// cells is room for one line's cells.
	cells []fact.Fact
}

// guessCalculations adds the calculations that give a figure, unless a cell plainly does.
func (l *linker) guessCalculations(s *subject, n *neighbours) {
	const plain, tables, likeliest, anchors = 0.97, 3, 4, 8
	operations := operationsFor(s.Claim)
	if len(operations) == 0 || slices.ContainsFunc(s.guesses, func(g *guess) bool { return g.belief > plain }) {
		return
	}
	shortlist := slices.Concat(s.cited, s.tables[:min(len(s.tables), tables)])
	var quoted []fact.Fact
	for _, next := range n.around(s.At) {
		for _, lead := range next.leads {
			if lead.belief > 0.3 && (next.paragraph || next.weight > 0.7) {
				shortlist = append(shortlist, lead.table)
				if next.sentence && lead.direct {
					quoted = append(quoted, lead.fact)
				}
			}
		}
	}
	for i, t := range shortlist {
		if slices.Index(shortlist, t) < i || s.topic(t) == 0 && len(quoted) == 0 {
			continue
		}
		c := calculator{linker: l, subject: s, view: s.view(t), operations: operations, quoted: quoted}
		starts := c.view.likeliest(likeliest)
		starts = starts[:min(len(starts), anchors)]
		for _, f := range quoted {
			if f.Table == t.Table && !slices.Contains(starts, f) {
				starts = append(starts, f)
			}
		}
		for _, anchor := range starts {
			c.along(anchor, 0)
			c.along(anchor, 1)
			c.across(anchor)
		}
		c.betweenQuoted()
	}
	n.weigh(s, s.guesses)
	s.prune()
	s.views = nil
}

// along tries an anchor with the cells on the other lines of an axis.
func (c *calculator) along(anchor fact.Fact, axis int) {
	labels := c.view.Axes[axis].Labels()
	at := [2]int{anchor.Row, anchor.Col}
	if labels == nil || labels[at[axis]].Movement {
		return
	}
	q := quantityOf(anchor)
	c.cells = slices.Grow(c.cells[:0], len(labels))[:len(labels)]
	cells := c.cells
	clear(cells)
	for line := range labels {
		if f, ok := c.view.At(axis, line, at[1-axis]); ok && !labels[line].Movement {
			cells[line] = f
		}
	}
	for _, op := range c.operations {
		if !suits(op, c.Claim, q) || op != Total && c.view.Axes[1-axis].Label(at[1-axis]).Movement {
			continue
		}
		if op == Total {
			c.totals(cells, axis, at[axis], q)
			continue
		}
		for line, other := range cells {
			if other.Table == nil || line == at[axis] {
				continue
			}
			if !c.gives(op, roughly(op, anchor.Value, other.Value)) && !c.gives(op, roughly(op, other.Value, anchor.Value)) {
				continue
			}
			// The words may name either end of a change, but it runs from the earlier.
			order := sequence(labels[at[axis]].Meaning, labels[line].Meaning)
			inputs := [2]fact.Fact{anchor, other}
			if order < 0 && op != Share && op != Ratio {
				inputs = [2]fact.Fact{other, anchor}
			}
			if c.gives(op, roughly(op, inputs[0].Value, inputs[1].Value)) && (op != Share || order == 0) {
				c.add(op, inputs[:], anchor, q, c.partnerOdds(op, axis, at[axis], line), order != 0)
			}
		}
	}
}

// betweenQuoted tries the cells that the sentence quotes with each other, where
// they share neither row nor column.
func (c *calculator) betweenQuoted() {
	for _, a := range c.quoted {
		for _, b := range c.quoted {
			if a.Table != c.view.Table.Table || b.Table != a.Table || a.Row == b.Row || a.Col == b.Col {
				continue
			}
			q := quantityOf(a)
			for _, op := range c.operations {
				if op != Total && a.Value > b.Value == (op != Share) && suits(op, c.Claim, q) && c.gives(op, roughly(op, a.Value, b.Value)) {
					c.add(op, []fact.Fact{a, b}, a, q, -unsaidFit, false)
				}
			}
		}
	}
}

// across tries an anchor with the cell of the same headings in another table,
// as when each year or scenario has a sheet of its own.
func (c *calculator) across(anchor fact.Fact) {
	if c.Role != claim.Change {
		return
	}
	labels, q, held := labelsOf(c.view.Table, anchor), quantityOf(anchor), c.view.Meaning(anchor)
	for _, t := range c.tables {
		if t == c.view.Table || t.Sheet.Hidden || t.Axes[0].Labels() == nil {
			continue
		}
		rows, cols := t.Axes[0].Keyed(labels[0].Key), t.Axes[1].Keyed(labels[1].Key)
		if len(rows) != 1 || len(cols) != 1 {
			continue
		}
		other, ok := t.Fact(rows[0], cols[0])
		if !ok || other.Fraction() != q.fraction {
			continue
		}
		from := t.Meaning(other)
		odds := -unsaidFit
		if agreement(c.Baseline.Periods, []period.Period{from.Period}) > 0 || slices.Contains(c.Baseline.Scenarios, from.Scenario) {
			odds = 0
		}
		for _, op := range c.operations {
			if sequence(held, from) > 0 && suits(op, c.Claim, q) && c.gives(op, roughly(op, anchor.Value, other.Value)) {
				c.add(op, []fact.Fact{anchor, other}, anchor, q, odds, true)
			}
		}
	}
}

// suits reports whether an operation on quantities like q can give the claim's unit.
func suits(op Operation, c *claim.Claim, q quantity) bool {
	proportion := q.fraction || q.unit.IsProportion()
	switch op {
	case Points:
		return proportion || c.Unit.IsProportion() && q.unit == figure.None && math.Abs(q.value) <= 100
	case Change, Share:
		return !proportion
	case Total:
		return proportion == (c.Unit == figure.Percent) || q.unit == figure.None
	default:
		return true
	}
}

// sequence is 1 if a line is measured from the other, as this year is from last
// and an actual from its budget; -1 if the reverse; and 0 if neither.
func sequence(a, b fact.Meaning) int {
	rank := func(l fact.Meaning) []int {
		p := l.Period
		ranks := []int{0, p.Year, p.Half, p.Quarter, p.Month, p.Day}
		switch {
		case l.Scenario == period.Budget:
			ranks[0] = -2
		case p.Relative != "" && p.Relative[0] == period.PriorYear[0]:
			ranks[0] = -1
		}
		return ranks
	}
	x, y := rank(a), rank(b)
	if period.Compare(a.Period, b.Period) != period.Clash {
		x, y = x[:1], y[:1]
	}
	order := slices.Compare(x, y)
	if order == 0 && (a.Scenario == period.Forecast) != (b.Scenario == period.Forecast) {
		return map[bool]int{true: -1, false: 1}[a.Scenario == period.Forecast]
	}
	return order
}

// resultOf describes what an operation on quantities like q gives.
func resultOf(op Operation, q quantity, value float64) quantity {
	switch op {
	case PercentChange, Share, Margin:
		return quantity{value: value, unit: figure.Percent, fraction: true, certain: true}
	case Ratio:
		return quantity{value: value, unit: figure.Multiple, certain: true}
	default:
		q.value = value
		return q
	}
}

// gives reports whether a result is near enough to the figure to be worked out exactly.
func (c *calculator) gives(op Operation, value float64) bool {
	if op == Share && math.Abs(value) > 1 {
		return false
	}
	return slices.ContainsFunc(c.reaches, func(r reach) bool { return isWithin(value, r.low, r.high) })
}

// partnerOdds is the logarithm of the chance that the words would compare one line with another.
func (c *calculator) partnerOdds(op Operation, axis, anchor, partner int) float64 {
	labels := c.view.Axes[axis].Labels()
	scores := make([]float64, len(labels))
	for line := range labels {
		scores[line] = c.partnerFit(op, &labels[anchor], &labels[line], line-anchor)
	}
	scores[anchor] = math.Inf(-1)
	normalise(scores)
	return scores[partner]
}

func (c *calculator) partnerFit(op Operation, anchor, label *catalog.Label, distance int) float64 {
	score := wordFit(c.Claim, label)
	if label.Movement || label.Unit != anchor.Unit {
		score -= statedFit
	}
	if op == Share {
		if label.Total || isRevenue(label) || len(label.Headings) < len(anchor.Headings) {
			score += impliedFit
		}
		return score
	}
	if spanOf(&label.Meaning) != spanOf(&anchor.Meaning) {
		score -= unsaidFit
	}
	if against := c.Against; len(against.Periods)+len(against.Scenarios) > 0 {
		if agreement(against.Periods, label.Periods) > 0 || slices.Contains(against.Scenarios, label.Scenario) {
			score += statedFit
		}
	}
	said := slices.Concat(c.Baseline.Periods, c.Stated.Periods, c.Implied.Periods)
	if period.Compare(anchor.Period, label.Period) != period.Same && agreement(said, label.Periods) > 0 {
		score += impliedFit
	}
	if label.Scenario != "" && label.Scenario != period.Actual && !slices.Contains(slices.Concat(c.Baseline.Scenarios, c.Stated.Scenarios), label.Scenario) {
		score -= unsaidFit
	}
	if distance == 1 || distance == -1 {
		score += ambientFit
	}
	return score
}

func isRevenue(label *catalog.Label) bool {
	terms := label.Leaf().Terms
	return len(terms) <= 2 && slices.ContainsFunc(terms, func(t catalog.Term) bool { return t.Text == "revenu" })
}

// totals tries the short runs of lines that have the anchor in them, the pairs
// that the words name, and all the lines under one heading.
func (c *calculator) totals(cells []fact.Fact, axis, anchor int, q quantity) {
	const longestRun = 4
	labels := c.view.Axes[axis].Labels()
	var siblings []int
	for line, f := range cells {
		if f.Table != nil && !labels[line].Total && labels[line].Section == labels[anchor].Section && labels[line].Unit == labels[anchor].Unit &&
			labels[line].Scenario == labels[anchor].Scenario {
			siblings = append(siblings, line)
		}
	}
	at := slices.Index(siblings, anchor)
	if at < 0 {
		return
	}
	try := func(group []int, odds func() float64) {
		sum := 0.0
		for _, line := range group {
			sum += cells[line].Value
		}
		if len(group) < 2 || !c.gives(Total, sum) {
			return
		}
		var inputs []fact.Fact
		for _, line := range group {
			if cells[line].Value == 0 && len(group) <= longestRun {
				return
			}
			// A line that another figure's words name is that figure's, unless it is quoted as a part.
			if !slices.Contains(c.quoted, cells[line]) && len(group) <= longestRun && c.isAnothers(&labels[line]) {
				return
			}
			inputs = append(inputs, cells[line])
		}
		c.add(Total, inputs, cells[anchor], q, odds(), false)
	}
	for first := max(at-longestRun+1, 0); first <= at; first++ {
		for last := at; last < min(first+longestRun, len(siblings)); last++ {
			try(siblings[first:last+1], func() float64 {
				odds := 0.0
				for _, line := range siblings[first : last+1] {
					if line != anchor {
						odds += c.partnerOdds(Total, axis, anchor, line)
					}
				}
				return odds
			})
		}
	}
	for _, line := range siblings {
		if line != anchor && c.gives(Total, cells[line].Value+cells[anchor].Value) && c.naming(&labels[line]) >= 0.4 {
			try([]int{min(line, anchor), max(line, anchor)}, func() float64 { return c.partnerOdds(Total, axis, anchor, line) })
		}
	}
	if c.Unit == figure.Percent {
		return
	}
	// A subtotal stands for the lines above it.
	if sub := slices.IndexFunc(labels, func(l catalog.Label) bool { return l.Total }); sub > siblings[0] && sub < siblings[len(siblings)-1] && cells[sub].Table != nil {
		rest, _ := slices.BinarySearch(siblings, sub)
		siblings = append([]int{sub}, siblings[rest:]...)
	}
	try(siblings, func() float64 { return 0 })
}

func (c *calculator) isAnothers(label *catalog.Label) bool {
	return c.naming(label) > 0.2 && slices.ContainsFunc(label.Leaf().Terms, func(t catalog.Term) bool {
		return c.Words[t.Text] < claim.Own && slices.Contains(c.Others, t.Text)
	})
}

// add weighs a calculation, and keeps it if it gives the figure. Ordered says
// that its sign is not arbitrary.
func (c *calculator) add(op Operation, inputs []fact.Fact, anchor fact.Fact, q quantity, odds float64, ordered bool) {
	const floor = -10
	values := make([]float64, len(inputs))
	for i, f := range inputs {
		if other := quantityOf(f); other.scale != q.scale || other.fraction != q.fraction || other.unit != q.unit && other.unit != figure.None && q.unit != figure.None {
			return
		}
		values[i] = f.Value
	}
	value, ok := op.Apply(values)
	if !ok {
		return
	}
	q.negated = slices.Max(values) < 0
	// Costs that are held as negatives rise when they fall, and a gap between equals has no direction.
	s := *c.subject
	if (op == Change || op == Points) && !ordered || q.negated && op != Total {
		undirected := *s.Claim
		undirected.Direction, s.Claim = cmp.Compare(value, 0), &undirected
	}
	for _, r := range c.reaches {
		g := &guess{table: c.view.Table, operation: op, inputs: []fact.Fact{anchor}, result: value}
		var ok bool
		if g.reading, g.veto, ok = s.read(resultOf(op, q, value), r.shift, &g.evidence); !ok {
			continue
		}
		e := &g.evidence
		e[signInWords], e[sameUnit] = 0, 0
		if op == Share && isNegated(g.table, inputs[0]) {
			e[signUnexplained] = 0 // a cost's share of revenue
		}
		c.weighPlace(c.subject, g)
		g.veto = cmp.Or(g.veto, c.weighMeaning(g))
		if ordered && op != Ratio && c.Role == claim.Change && c.Direction < 0 && value > 0 && s.Direction < 0 {
			g.veto = "the words and the cells go in opposite directions"
		}
		g.inputs = slices.Clone(inputs)
		e.flag(vetoed, g.veto != "")
		e.set(explained, c.explainedBy(g.table, inputs))
		e.set(partner, max(odds, floor))
		e.flag(map[Operation]signal{Change: isDifference, Points: isDifference, PercentChange: isPercentChange, Share: isShare, Ratio: isRatio, Total: isTotal}[op], true)
		e.flag(calledShare, op == Share && c.Part)
		e.flag(otherUnit, op == Points && c.Unit != figure.Points && c.Unit != figure.BasisPoints)
		if op == Share && c.Words["margin"] >= claim.Leading && isRevenue(labelsOf(g.table, inputs[1])[0]) {
			g.operation = Margin
		}
		c.keep(g)
		return
	}
}

// keep adds a calculation, or replaces the same one as reached from another anchor if it is better.
func (c *calculator) keep(g *guess) {
	i := slices.IndexFunc(c.guesses, func(other *guess) bool {
		return other.operation == g.operation && len(other.inputs) == len(g.inputs) &&
			!slices.ContainsFunc(g.inputs, func(f fact.Fact) bool { return !slices.Contains(other.inputs, f) })
	})
	switch {
	case i < 0:
		c.guesses = append(c.guesses, g)
	case g.evidence.score() > c.guesses[i].evidence.score():
		c.guesses[i] = g
	}
}
