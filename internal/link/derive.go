package link

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/align"
	"github.com/tieout/tieout/internal/match"
)

// rule is how a whole row or column of a grid is calculated from lines of its source.
type rule struct {
	operation Operation
	// lines are the source's lines that are its inputs.
	lines []int
	// whole is the line across that a share of the total is taken of, or -1.
	whole int

	results map[*align.Entry]*Calculation
	agreed  map[*align.Entry]bool
	score   float64
}

// deriver finds the rule for one line of a grid.
type deriver struct {
	*grid
	*align.Alignment
	axis, line int
	entries    []*align.Entry
	shifts     map[[3]int]int // by kind, row and column, with -1 for any
}

// derive finds the rows and columns that a grid calculates for itself: its
// variances, shares and totals.
func (l *linker) derive(g *grid, a *align.Alignment) {
	const mostLines = 60
	for _, axis := range []int{1, 0} {
		open := map[int][]*align.Entry{}
		var lines []int
		for _, e := range g.entries {
			line := e.At[axis]
			if l.isOpen(g.at(e)) && !l.hasPlace(g.at(e)) && a.Lines[axis][line].Grade != align.Firm && a.Lines[1-axis][e.At[1-axis]].Grade >= align.Named {
				if open[line] == nil {
					lines = append(lines, line)
				}
				open[line] = append(open[line], e)
			}
		}
		for _, line := range lines[:min(len(lines), mostLines)] {
			d := &deriver{grid: g, Alignment: a, axis: axis, line: line, entries: open[line]}
			l.applyRules(d, d.bestRules())
		}
	}
}

// bestRules returns the rules that explain the line, best first.
func (d *deriver) bestRules() []*rule {
	rules := d.rules()
	// The more rules are tried, the more it takes to believe one.
	needed := math.Log(float64(len(rules)+1)) + 3
	if label := d.grid.Axes[d.axis].Label(d.line); label.Movement || label.Total || isProportion(label.Unit) || isProportion(d.entries[0].Unit) {
		needed -= 2.5
	}
	rules = slices.DeleteFunc(rules, func(r *rule) bool {
		return !d.try(r) || r.score < needed
	})
	slices.SortStableFunc(rules, func(a, b *rule) int { return cmp.Compare(b.score, a.score) })
	return rules
}

// rules lists what the line might be: an operation on two lines, at least one
// of which the grid shows; a share of a total; or a sum of adjacent lines.
func (d *deriver) rules() []*rule {
	const nearest, fewLines = 8, 24
	var shown []int
	var before, after []int
	for distance := 1; distance < len(d.Lines[d.axis]) && distance <= fewLines; distance++ {
		for _, line := range []int{d.line - distance, d.line + distance} {
			if line < 0 || line >= len(d.Lines[d.axis]) || d.Lines[d.axis][line].Grade < align.Named {
				continue
			}
			source := d.Lines[d.axis][line].Line
			shown = append(shown, source)
			if line < d.line {
				before = append(before, source)
			} else {
				after = append(after, source)
			}
		}
	}
	others := slices.Clone(shown)
	var dropped []int
	if all := d.Alignment.Table.Axes[d.Axis(d.axis)].Lines; len(all) <= fewLines {
		for line := range all {
			if !slices.Contains(shown, line) {
				others = append(others, line)
				if !all[line].Total {
					dropped = append(dropped, line)
				}
			}
		}
	}
	var rules []*rule
	add := func(op Operation, whole int, lines ...int) {
		rules = append(rules, &rule{operation: op, lines: lines, whole: whole})
	}
	for _, a := range shown[:min(len(shown), nearest)] {
		for _, b := range others {
			for _, op := range []Operation{Change, PercentChange, Share} {
				if a != b {
					add(op, -1, a, b)
				}
				if a != b && !slices.Contains(shown[:min(len(shown), nearest)], b) {
					add(op, -1, b, a)
				}
			}
		}
		for across, line := range d.Alignment.Table.Axes[d.Axis(1-d.axis)].Labels() {
			if line.Total || isRevenue(&line) || slices.ContainsFunc(d.Lines[1-d.axis][len(d.Lines[1-d.axis])-1:], func(p align.Pairing) bool { return p.Line == across }) {
				add(Share, across, a)
			}
		}
	}
	for _, run := range [][]int{before, after} {
		for n := 2; n <= len(run); n++ {
			add(Total, -1, slices.Sorted(slices.Values(run[:n]))...)
		}
	}
	for first := range dropped { // "Other" is the lines that were left out
		for last := first + 2; last <= len(dropped); last++ {
			add(Total, -1, dropped[first:last]...)
		}
	}
	return rules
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
		case e.Float() != 0 && (c.Operation == Total || !match.Agrees(e.Figure, c.Inputs[0].Value, c.Reading)):
			r.score += c.Reading.Surprise(e.Figure) + 1
			if c.Reading.Sign == match.Flipped {
				r.score -= turned
			}
		}
	}
	for _, line := range r.lines[:min(len(r.lines), 2)] {
		if !slices.ContainsFunc(d.Lines[d.axis], func(p align.Pairing) bool { return p.Line == line }) {
			r.score -= notShown
		}
	}
	if labels := d.Alignment.Table.Axes[d.Axis(d.axis)].Labels(); labels != nil && (r.operation == Change || r.operation == PercentChange) {
		r.score += float64(sequence(labels[r.lines[0]].Meaning, labels[r.lines[1]].Meaning))
	}
	return true
}

// calculate works a rule out in a figure's place. It returns nil if the rule cannot give a figure of that kind.
func (d *deriver) calculate(r *rule, e *align.Entry) (c *Calculation, agrees bool) {
	across := d.Lines[1-d.axis][e.At[1-d.axis]].Line
	var inputs []fact.Fact
	var values []float64
	for _, line := range r.lines {
		if f, ok := d.At(d.axis, line, across); ok {
			inputs, values = append(inputs, f), append(values, f.Value)
		}
	}
	if r.whole >= 0 {
		if f, ok := d.At(d.axis, r.lines[0], r.whole); ok {
			inputs, values = append(inputs, f), append(values, f.Value)
		}
	}
	if len(inputs) < 2 {
		return nil, false
	}
	unit := cmp.Or(e.Unit, e.Stated.Unit)
	op, reading := r.operation, match.Reading{Shift: d.shiftOf(inputs[0])}
	switch proportion := inputs[0].Fraction() || isProportion(inputs[0].Meaning().Unit); {
	case op == Total:
	case op != Share && proportion && (op == Change || unit != figure.Percent):
		op = Points // a margin's variance is in points, whatever its column is
		if unit == figure.BasisPoints {
			reading.Shift += 2
		}
	case op == Change:
	case op == Share && !isProportion(unit):
		op, reading.Shift = Ratio, 0
	default:
		reading.Shift = 2
	}
	// Most rules are far out, which floating point is enough to see.
	c = &Calculation{Operation: op, Inputs: inputs, Reading: reading}
	rough := 0.0
	if op == Total {
		for _, v := range values {
			rough += v
		}
	} else {
		rough = roughly(op, values[0], values[1])
	}
	if low, high := reading.Range(e.Figure); math.Abs(rough) < low*(1-1e-9) || math.Abs(rough) > high*(1+1e-9) {
		return c, false
	}
	value, ok := op.Apply(values)
	if !ok {
		return nil, false
	}
	if value*e.Float() < 0 {
		c.Reading.Sign = match.Flipped
	}
	return c, match.Agrees(e.Figure, value, c.Reading)
}

// shiftOf returns the shift with which the grid shows a cell, or the nearest of its kind.
func (d *deriver) shiftOf(f fact.Fact) int {
	if d.shifts == nil {
		d.shifts = map[[3]int]int{}
		for _, p := range slices.Backward(d.Placements) {
			if kind := kindOf(p.Fact); p.Agrees && p.Float() != 0 {
				for _, key := range [][3]int{{kind, p.Fact.Row, p.Fact.Col}, {kind, p.Fact.Row, -1}, {kind, -1, -1}} {
					d.shifts[key] = p.Reading.Shift
				}
			}
		}
	}
	for _, key := range [][3]int{{kindOf(f), f.Row, f.Col}, {kindOf(f), f.Row, -1}, {kindOf(f), -1, -1}} {
		if shift, ok := d.shifts[key]; ok {
			return shift
		}
	}
	return 2 * kindOf(f)
}

func kindOf(f fact.Fact) int {
	if f.Fraction() {
		return 1
	}
	return 0
}

// applyRules accepts the best rule for a line, or asks if others are as good.
func (l *linker) applyRules(d *deriver, rules []*rule) {
	const close = 0.5
	if len(rules) == 0 {
		return
	}
	best := rules[0]
	rules = slices.DeleteFunc(rules, func(r *rule) bool { return best.score-r.score > close || r != best && best.includes(r) })
	rules = rules[:min(len(rules), maxCandidates)]
	name := heading(d.grid.Axes[d.axis].Lines[d.line])
	several := &topic{why: fmt.Sprintf("several calculations give the figures under %q", name)}
	for _, r := range rules {
		several.labels = append(several.labels, d.describe(r))
	}
	wrong := &topic{why: fmt.Sprintf("the calculation that gives the other figures under %q does not give this", name), labels: several.labels[:1]}
	for _, e := range d.entries {
		switch at := d.at(e); {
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
	within := func(a, b []int) bool {
		return !slices.ContainsFunc(a, func(line int) bool { return !slices.Contains(b, line) })
	}
	return r.operation == other.operation && r.whole == other.whole && (within(r.lines, other.lines) || within(other.lines, r.lines))
}

func (d *deriver) describe(r *rule) string {
	table := d.Alignment.Table
	var names []string
	for _, line := range r.lines {
		names = append(names, "["+lineName(table, table.Axes[d.Axis(d.axis)].Lines[line])+"]")
	}
	if r.whole >= 0 {
		names = append(names, "["+lineName(table, table.Axes[d.Axis(1-d.axis)].Lines[r.whole])+"]")
	}
	return r.operation.Formula(names)
}
