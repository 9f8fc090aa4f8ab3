package link

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/align"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/match"
)

// operand is a line that a rule draws on: one that the grid shows, or one of
// its main source's that it leaves out.
type operand struct {
	line  int
	shown bool
}

// rule is how a whole row or column of a grid is calculated.
type rule struct {
	operation Operation
	operands  []operand
	// whole is set for a share of a total: the line across that holds the total.
	whole *operand

	results map[*align.Entry]*Calculation
	agreed  map[*align.Entry]bool
	score   float64
}

// deriver finds the rule for one line of a grid.
type deriver struct {
	grid *grid
	main *align.Alignment
	// sources has the cell of each figure that has one, by row and column.
	sources map[[2]int]Candidate
	// sourced counts them on each row and column.
	sourced [2][]int

	axis, line int
	entries    []*align.Entry
}

// derive finds the rows and columns that a grid calculates for itself: its
// variances, shares and totals.
func (l *linker) derive(g *grid, main *align.Alignment) {
	const mostLines, sameHeading = 60, 0.75
	d := &deriver{grid: g, main: main, sources: map[[2]int]Candidate{}, sourced: [2][]int{make([]int, len(g.Rows)), make([]int, len(g.Cols))}}
	for _, e := range g.entries {
		outcome := l.outcome(g.at(e))
		if l.hasPlace(g.at(e)) {
			outcome = &l.fallbacks[g.document][e.ID].Outcome
		}
		if outcome.Status == Linked || outcome.Status == Mismatch {
			d.sources[e.At] = outcome.Candidates[0]
			d.sourced[0][e.At[0]]++
			d.sourced[1][e.At[1]]++
		}
	}
	for _, d.axis = range []int{1, 0} {
		open := map[int][]*align.Entry{}
		var lines []int
		for _, e := range g.entries {
			line := e.At[d.axis]
			if _, has := d.sources[e.At]; !has && l.isOpen(g.at(e)) && d.sourced[1-d.axis][e.At[1-d.axis]] > 0 {
				if open[line] == nil {
					lines = append(lines, line)
				}
				open[line] = append(open[line], e)
			}
		}
		for _, d.line = range lines[:min(len(lines), mostLines)] {
			if d.entries = open[d.line]; len(d.entries) <= d.sourced[d.axis][d.line] {
				continue
			}
			rules := d.bestRules()
			if pairing := main.Lines[d.axis][d.line]; pairing.Grade == align.Named && pairing.Similarity >= sameHeading {
				rules = slices.DeleteFunc(rules, func(r *rule) bool { return !d.mayDiffer(r) })
			}
			l.applyRules(d, rules)
		}
	}
}

// mayDiffer reports whether a line that has a namesake in the source may still
// be worked out by a rule, and is not simply wrong. A variance may be taken
// another way, and a total or an "Other" is different if lines were left out.
func (d *deriver) mayDiffer(r *rule) bool {
	if r.operation != Total {
		return d.grid.Axes[d.axis].Label(d.line).Movement || cmp.Or(d.entries[0].Unit, d.entries[0].Stated.Unit).IsProportion()
	}
	return len(d.grid.Axes[d.axis].Lines) < len(d.main.Table.Axes[d.main.Axis(d.axis)].Lines)
}

// bestRules returns the rules that explain the line, best first.
func (d *deriver) bestRules() []*rule {
	const beyondChance, expected = 3, 2.5
	rules := d.rules()
	// The more rules are tried, the more it takes to believe one.
	needed := math.Log(float64(len(rules)+1)) + beyondChance
	if label := d.grid.Axes[d.axis].Label(d.line); label.Movement || label.Total || cmp.Or(d.entries[0].Unit, label.Unit).IsProportion() {
		needed -= expected
	}
	rules = slices.DeleteFunc(rules, func(r *rule) bool { return !d.try(r) || r.score < needed })
	slices.SortStableFunc(rules, func(a, b *rule) int { return cmp.Compare(b.score, a.score) })
	return rules
}

// fewLines is the most lines that rules are looked for among.
const fewLines = 24

// operands returns the lines with a source before and after the line, nearest
// first, and the main source's lines that the grid leaves out.
func (d *deriver) operands() (before, after, dropped []operand) {
	for distance := 1; distance <= fewLines; distance++ {
		if line := d.line - distance; line >= 0 && d.sourced[d.axis][line] > 0 {
			before = append(before, operand{line, true})
		}
		if line := d.line + distance; line < len(d.sourced[d.axis]) && d.sourced[d.axis][line] > 0 {
			after = append(after, operand{line, true})
		}
	}
	if all := d.main.Table.Axes[d.main.Axis(d.axis)].Lines; len(all) <= fewLines {
		for line := range all {
			if !slices.ContainsFunc(d.main.Lines[d.axis], func(p align.Pairing) bool { return p.Line == line && p.Grade == align.Firm }) {
				dropped = append(dropped, operand{line: line})
			}
		}
	}
	return before, after, dropped
}

// rules lists what the line might be: an operation on two lines, at least one
// of which is near it; a share of a total; or a sum of adjacent lines.
func (d *deriver) rules() []*rule {
	const nearest = 5
	before, after, dropped := d.operands()
	near := slices.Concat(before[:min(len(before), nearest)], after[:min(len(after), nearest)])
	var rules []*rule
	for _, a := range near {
		for _, b := range slices.Concat(before, after, dropped) {
			for _, op := range []Operation{Change, PercentChange, Share} {
				if a != b {
					rules = append(rules, &rule{operation: op, operands: []operand{a, b}})
				}
				if !slices.Contains(near, b) {
					rules = append(rules, &rule{operation: op, operands: []operand{b, a}})
				}
			}
		}
		for _, whole := range d.wholes() {
			rules = append(rules, &rule{operation: Share, operands: []operand{a}, whole: &whole})
		}
	}
	for n := 2; n <= len(before); n++ {
		inOrder := slices.Clone(before[:n])
		slices.Reverse(inOrder)
		rules = append(rules, &rule{operation: Total, operands: inOrder})
	}
	for n := 2; n <= len(after); n++ {
		rules = append(rules, &rule{operation: Total, operands: after[:n]})
	}
	dropped = slices.DeleteFunc(dropped, func(o operand) bool { return d.label(d.axis, o).Total })
	for first := range dropped { // "Other" is the lines that were left out
		for last := first + 2; last <= len(dropped); last++ {
			rules = append(rules, &rule{operation: Total, operands: dropped[first:last]})
		}
	}
	return rules
}

// wholes returns the lines across that a share may be taken of.
func (d *deriver) wholes() []operand {
	across := 1 - d.axis
	var wholes []operand
	for line, label := range d.grid.Axes[across].Labels() {
		if d.sourced[across][line] > 0 && (label.Total || isRevenue(&label) || line == len(d.sourced[across])-1) {
			wholes = append(wholes, operand{line, true})
		}
	}
	for line, label := range d.main.Table.Axes[d.main.Axis(across)].Labels() {
		shown := slices.ContainsFunc(wholes, func(o operand) bool { return o.shown && d.main.Lines[across][o.line].Line == line })
		if !shown && (label.Total || isRevenue(&label)) {
			wholes = append(wholes, operand{line: line})
		}
	}
	return wholes[:min(len(wholes), fewLines)]
}

func (d *deriver) label(axis int, o operand) *catalog.Label {
	if o.shown {
		return d.grid.Axes[axis].Label(o.line)
	}
	return d.main.Table.Axes[d.main.Axis(axis)].Label(o.line)
}

// cell returns the cell where an operand meets a line across it.
func (d *deriver) cell(o, across operand) (fact.Fact, bool) {
	if o.shown && across.shown {
		var at [2]int
		at[d.axis], at[1-d.axis] = o.line, across.line
		c, ok := d.sources[at]
		return c.Fact, ok
	}
	if o.shown {
		o.line = d.main.Lines[d.axis][o.line].Line
	}
	if across.shown {
		across.line = d.main.Lines[1-d.axis][across.line].Line
	}
	return d.main.At(d.axis, o.line, across.line)
}

// try works a rule out for each figure of the line, and reports whether it gives most of them.
func (d *deriver) try(r *rule) bool {
	const wrong, turned, notShown = 3, 0.7, 1
	misses := 0
	for _, e := range d.entries {
		c, agrees := d.calculate(r, e)
		if !agrees {
			if misses++; misses*3 > len(d.entries) {
				return false
			}
		}
		if r.results == nil {
			r.results, r.agreed = map[*align.Entry]*Calculation{}, map[*align.Entry]bool{}
		}
		r.results[e], r.agreed[e] = c, agrees
		switch {
		case !agrees:
			r.score -= wrong
		case e.Float() != 0 && !restatesInput(e, c):
			r.score += c.Reading.Surprise(e.Figure) + 1
			if c.Reading.Sign == match.Flipped {
				r.score -= turned
			}
		}
	}
	for _, o := range r.operands[:min(len(r.operands), 2)] {
		if !o.shown {
			r.score -= notShown
		}
	}
	if r.operation == Change || r.operation == PercentChange {
		r.score += float64(sequence(d.label(d.axis, r.operands[0]).Meaning, d.label(d.axis, r.operands[1]).Meaning))
	}
	return true
}

// restatesInput reports whether one input alone gives the figure, so that the arithmetic shows nothing.
func restatesInput(e *align.Entry, c *Calculation) bool {
	low, high := c.Reading.Range(e.Figure)
	return slices.ContainsFunc(c.Inputs, func(f fact.Fact) bool { return low <= math.Abs(f.Value) && math.Abs(f.Value) <= high })
}

// calculate works a rule out in a figure's place. It returns nil if an input is missing.
func (d *deriver) calculate(r *rule, e *align.Entry) (c *Calculation, agrees bool) {
	c = &Calculation{Operation: r.operation}
	var values []float64
	add := func(f fact.Fact, ok bool) {
		if ok {
			c.Inputs, values = append(c.Inputs, f), append(values, f.Value)
		}
	}
	for _, o := range r.operands {
		add(d.cell(o, operand{e.At[1-d.axis], true}))
	}
	if r.whole != nil {
		add(d.cell(r.operands[0], *r.whole))
	}
	if len(c.Inputs) < 2 {
		return nil, false
	}
	d.fitUnits(c, e)
	// Most rules are far out, which floating point is enough to see.
	if low, high := c.Reading.Range(e.Figure); !isWithin(roughly(c.Operation, values...), low, high) {
		return c, false
	}
	value, ok := c.Operation.Apply(values)
	if !ok || slices.ContainsFunc(c.Inputs, func(f fact.Fact) bool { return f.Meaning().Scale != c.Inputs[0].Meaning().Scale }) {
		return nil, false
	}
	if value*e.Float() < 0 || value == 0 && r.turned(d, e) {
		c.Reading.Sign = match.Flipped
	}
	return c, match.Agrees(e.Figure, value, c.Reading)
}

// turned reports whether the nearest figure before e that shows a sign is flipped.
func (r *rule) turned(d *deriver, e *align.Entry) bool {
	const reach = 6
	at, _ := slices.BinarySearchFunc(d.entries, e, func(a, b *align.Entry) int { return a.ID - b.ID })
	for _, earlier := range slices.Backward(d.entries[max(at-reach, 0):at]) {
		if r.agreed[earlier] && earlier.Float() != 0 {
			return r.results[earlier].Reading.Sign == match.Flipped
		}
	}
	return false
}

// fitUnits names the operation, and sets the shift, that suit a figure and its inputs.
func (d *deriver) fitUnits(c *Calculation, e *align.Entry) {
	first, unit := c.Inputs[0], cmp.Or(e.Unit, e.Stated.Unit)
	c.Reading.Shift = d.shiftOf(first, e)
	switch proportion := first.Fraction() || first.Meaning().Unit.IsProportion(); {
	case c.Operation == Total:
	case c.Operation != Share && proportion && (c.Operation == Change || unit != figure.Percent):
		c.Operation = Points // a margin's variance is in points, whatever its column is
		if unit == figure.BasisPoints {
			c.Reading.Shift += 2
		}
	case c.Operation == Change:
	case c.Operation == Share && !unit.IsProportion():
		c.Operation, c.Reading.Shift = Ratio, 0
	default:
		c.Reading.Shift = 2
	}
}

// shiftOf returns the shift with which the grid shows cells like f on a figure's line across.
func (d *deriver) shiftOf(f fact.Fact, e *align.Entry) int {
	at := e.At
	for distance := 1; distance <= fewLines; distance++ {
		for _, at[d.axis] = range [2]int{d.line - distance, d.line + distance} {
			if c, ok := d.sources[at]; ok && c.Fact.Table == f.Table && c.Fact.Fraction() == f.Fraction() {
				return c.Reading.Shift
			}
		}
	}
	if f.Fraction() {
		return 2
	}
	return 0
}

// applyRules accepts the best rule for a line, or asks if others are as good.
func (l *linker) applyRules(d *deriver, rules []*rule) {
	const asGood = 0.5
	if len(rules) == 0 {
		return
	}
	best := rules[0]
	rules = slices.DeleteFunc(rules, func(r *rule) bool { return best.score-r.score > asGood || r != best && best.includes(r) })
	rules = rules[:min(len(rules), maxCandidates)]
	name := heading(d.grid.Axes[d.axis].Lines[d.line])
	several := &topic{why: fmt.Sprintf("several calculations give the figures of %q", name)}
	for _, r := range rules {
		several.labels = append(several.labels, d.describe(r))
	}
	wrong := &topic{why: fmt.Sprintf("the calculation that gives the other figures of %q does not give this one", name), labels: several.labels[:1]}
	for _, e := range d.entries {
		switch at := d.grid.at(e); {
		case best.results[e] == nil:
		case len(rules) > 1:
			doubt := &doubt{topic: several}
			for _, r := range rules {
				doubt.choices = append(doubt.choices, Choice{Calculation: r.results[e]})
			}
			l.ask(at, doubt)
		case best.agreed[e]:
			*l.outcome(at) = Outcome{Status: Calculated, Calculation: best.results[e]}
		case !e.Nil:
			l.fallbacks[at.Document][at.Mention] = &fallback{doubt: &doubt{wrong, []Choice{{Calculation: best.results[e]}}}}
		}
	}
}

// includes reports whether another rule is r again: turned round, or a sum with
// a line of zeros more or less.
func (r *rule) includes(other *rule) bool {
	within := func(a, b []operand) bool {
		return !slices.ContainsFunc(a, func(o operand) bool { return !slices.Contains(b, o) })
	}
	return r.operation == other.operation && r.whole == nil && other.whole == nil &&
		(within(r.operands, other.operands) || within(other.operands, r.operands))
}

func (d *deriver) describe(r *rule) string {
	name := func(axis int, o operand) string {
		if o.shown {
			return "[" + cmp.Or(heading(d.grid.Axes[axis].Lines[o.line]), "a line with no heading") + "]"
		}
		return "[" + lineName(d.main.Table, d.main.Table.Axes[d.main.Axis(axis)].Lines[o.line]) + "]"
	}
	var names []string
	for _, o := range r.operands {
		names = append(names, name(d.axis, o))
	}
	if r.whole != nil {
		names = append(names, name(1-d.axis, *r.whole))
	}
	return r.operation.Formula(names)
}
