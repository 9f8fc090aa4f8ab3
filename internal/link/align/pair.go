package align

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/period"
)

const (
	// clearLead is how far the best line must be ahead of the next.
	clearLead = 0.7
	// nextInOrder is for the line that follows its neighbour's, and inOrder for any beyond it.
	nextInOrder = 1.5
	inOrder     = 0.4
)

// option is a line of the table that a line of the grid may be.
type option struct {
	line       int
	similarity float64
	// values is the weight of the cells that agree. Zeros are counted apart.
	values                  float64
	agreed, zeros, disputed int
	score                   float64
}

// guessColumns pairs each column with the line on which most of its hits lie.
func (s *search) guessColumns() {
	type guess struct {
		col int
		option
	}
	var guesses []guess
	for col, entries := range s.byLine[1] {
		votes := map[int]float64{}
		for _, i := range entries[:min(len(entries), 60)] {
			best := map[int]float64{}
			for _, hit := range s.hits[i] {
				// A hit on a row of the same name is the one that is meant.
				row, line := hit[s.Axis(0)], hit[s.Axis(1)]
				best[line] = max(best[line], s.entries[i].weight*(0.3+max(s.similarity(0, s.entries[i].At[0], row), 0)))
			}
			for line, vote := range best {
				votes[line] += vote
			}
		}
		for _, line := range s.candidates(1, col, len(entries) > 0) {
			if score := votes[line] + headingScore(s.similarity(1, col, line)); score > 0 {
				guesses = append(guesses, guess{col, option{line: line, score: score}})
			}
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	s.Lines[1] = unpaired(len(s.byLine[1]))
	taken := map[int]bool{}
	for _, g := range guesses {
		if !taken[g.line] && s.Lines[1][g.col].Grade == Unpaired {
			taken[g.line] = true
			s.Lines[1][g.col] = Pairing{Line: g.line, Grade: Firm, Rival: -1}
		}
	}
}

func unpaired(n int) []Pairing { return slices.Repeat([]Pairing{{Line: -1, Rival: -1}}, n) }

func headingScore(similarity float64) float64 {
	return headingWeight * similarity * math.Abs(similarity)
}

// candidates returns the lines that have a grid line's values or its heading,
// or all lines if asked and if they are few enough.
func (s *search) candidates(axis, line int, all bool) []int {
	const few, namesakes = 100, 64
	source := s.table.Axes[s.Axis(axis)]
	if all && len(source.Lines) <= few {
		lines := make([]int, len(source.Lines))
		for i := range lines {
			lines[i] = i
		}
		return lines
	}
	var lines []int
	entries := s.byLine[axis][line]
	for _, i := range entries[:min(len(entries), 60)] {
		across := s.Lines[1-axis]
		for _, hit := range s.hits[i] {
			if across == nil || across[s.entries[i].At[1-axis]].Line == hit[s.Axis(1-axis)] {
				lines = append(lines, hit[s.Axis(axis)])
			}
		}
	}
	if len(entries) > 0 {
		keyed := source.Keyed(s.grid.Axes[axis].Label(line).Key)
		if len(keyed) > namesakes {
			keyed = source.Sharing(s.grid.Axes[axis].Lines[line].Path)
		}
		lines = append(lines, keyed[:min(len(keyed), namesakes)]...)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// compare weighs a line of the grid against a line of the table, at the lines
// that are paired across them.
func (s *search) compare(axis, line, source int) option {
	o := option{line: source, similarity: s.similarity(axis, line, source)}
	missing := 0.0
	for _, i := range s.byLine[axis][line] {
		e := s.entries[i]
		across := s.Lines[1-axis][e.At[1-axis]]
		if across.Grade == Unpaired {
			continue
		}
		f, ok := s.At(axis, source, across.Line)
		_, agrees := s.agreeing(e, f)
		switch {
		case !ok:
			missing += min(e.weight, disagreement)
		case e.Known == f:
			o.values += knownWeight
			o.agreed++
		case agrees && e.Float() == 0:
			o.values += e.weight
			o.zeros++
		case agrees:
			o.values += e.weight
			o.agreed++
		case across.Grade != Named: // a line that disagrees throughout says nothing of those that cross it
			o.disputed++
		}
	}
	// Disagreement cannot make a heading name another line, only leave it unproven.
	o.score = max(o.values-disagreement*float64(o.disputed)-missing, -1) + headingScore(o.similarity)
	o.score += s.versionScore(&s.grid.Axes[axis].Lines[line], &s.table.Axes[s.Axis(axis)].Lines[source])
	return o
}

// versionScore tells apart lines with equal values, such as the first quarter
// and the year to date, by the grid's caption and by what goes without saying.
func (s *search) versionScore(line, held *fact.Line) float64 {
	const step = 3 * clearLead
	scenario, span := cmp.Or(line.Scenario, s.grid.Scenario), cmp.Or(line.Span, s.grid.Span)
	score := 0.0
	for _, unlikely := range []bool{
		held.Hidden,
		held.Scenario != "" && held.Scenario != cmp.Or(scenario, period.Actual),
		held.Span == period.YearToDate && span != period.YearToDate,
		catalog.Clash(fact.Meaning{Span: span}, held.Meaning),
		line.Period.IsZero() && held.Period.Relative == "" && period.Compare(s.grid.Period, held.Period) == period.Clash,
	} {
		if unlikely {
			score -= step
		}
	}
	return score
}

// pairer pairs the lines of one axis.
type pairer struct {
	*search
	axis    int
	options [][]option
	taken   map[int]bool
	// step is 1 if the lines run in the table's order, and -1 if against it.
	step int
}

// pair gives each line of an axis the table's line that is clearly best. Those
// that are paired then give order to the rest.
func (s *search) pair(axis int) {
	p := pairer{search: s, axis: axis, options: make([][]option, len(s.byLine[axis])), taken: map[int]bool{}}
	var open []int
	for line, entries := range s.byLine[axis] {
		if len(entries) > 0 {
			open = append(open, line)
			p.gather(line)
		}
	}
	s.Lines[axis] = unpaired(len(s.byLine[axis]))
	strongestFirst := slices.Clone(open)
	slices.SortStableFunc(strongestFirst, func(a, b int) int { return cmp.Compare(p.top(b), p.top(a)) })
	p.settle(strongestFirst, false)
	p.step = p.direction()
	for range 2 {
		p.settle(open, false)
		slices.Reverse(open)
	}
	p.settle(open, true)
	for _, line := range open {
		if pairing := &s.Lines[axis][line]; pairing.Grade != Unpaired {
			before, after := p.neighbours(line, pairing.Line)
			pairing.ordered = before == 1 || after == 1
		}
	}
}

func (p *pairer) gather(line int) {
	for _, all := range []bool{false, true} {
		p.options[line] = p.options[line][:0]
		for _, source := range p.candidates(p.axis, line, all) {
			if o := p.compare(p.axis, line, source); o.score > 0 || o.values > convincing/2 {
				p.options[line] = append(p.options[line], o)
			}
		}
		if slices.ContainsFunc(p.options[line], func(o option) bool { return o.similarity >= wellNamed && o.agreed > 0 && o.disputed == 0 }) {
			return
		}
	}
}

func (p *pairer) top(line int) float64 {
	best := 0.0
	for _, o := range p.options[line] {
		best = max(best, o.score)
	}
	return best
}

func (p *pairer) direction() int {
	trend, last := 0, -1
	for _, pairing := range p.Lines[p.axis] {
		if pairing.Grade != Unpaired {
			if last >= 0 {
				trend += cmp.Compare(pairing.Line, last)
			}
			last = pairing.Line
		}
	}
	if trend < 0 {
		return -1
	}
	return 1
}

// givesOrder reports whether the lines beside this one may lean on its place. One of two as good was only a guess.
func (p Pairing) givesOrder() bool { return p.Grade != Unpaired && p.Rival < 0 }

// neighbours says how many of the table's lines, in the direction of travel,
// source is after the line before's and before the line after's. It gives 0
// for a neighbour that gives no order, and takes the table's ends for the grid's.
func (p *pairer) neighbours(line, source int) (before, after int) {
	pairings := p.Lines[p.axis]
	ends := [2]int{-1, len(p.table.Axes[p.Axis(p.axis)].Lines)}
	if p.step < 0 {
		ends[0], ends[1] = ends[1], ends[0]
	}
	if line == 0 {
		before = (source - ends[0]) * p.step
	} else if pairings[line-1].givesOrder() {
		before = (source - pairings[line-1].Line) * p.step
	}
	if line == len(pairings)-1 {
		after = (ends[1] - source) * p.step
	} else if pairings[line+1].givesOrder() {
		after = (pairings[line+1].Line - source) * p.step
	}
	return before, after
}

func (p *pairer) orderScore(line, source int) float64 {
	before, after := p.neighbours(line, source)
	score := 0.0
	for side, gap := range []int{before, after} {
		atEnd := line == side*(len(p.options)-1)
		switch {
		case gap == 1 && atEnd:
			score += inOrder
		case gap > 0 && !atEnd:
			score += inOrder + (nextInOrder-inOrder)/float64(gap)
		}
	}
	return score
}

// settle pairs those of the lines that have a clear best option, or with force
// all that have any.
func (p *pairer) settle(lines []int, force bool) {
	wanted := map[int]float64{}
	for _, line := range lines {
		if p.Lines[p.axis][line].Grade == Unpaired {
			for _, o := range p.options[line] {
				wanted[o.line] = max(wanted[o.line], o.score)
			}
		}
	}
	for _, line := range lines {
		if p.Lines[p.axis][line].Grade != Unpaired {
			continue
		}
		ranked := p.rank(line)
		if len(ranked) == 0 {
			continue
		}
		best := ranked[0]
		pairing := Pairing{Line: best.line, Grade: p.grade(line, best), Rival: -1, Similarity: best.similarity}
		tied := len(ranked) > 1 && best.score-ranked[1].score < clearLead
		if !force && (tied || best.score < wanted[best.line]) {
			continue
		}
		if tied {
			if pairing.Grade != Firm && best.disputed > 0 {
				continue
			}
			pairing.Grade, pairing.Rival = Doubtful, ranked[1].line
		}
		p.Lines[p.axis][line] = pairing
		p.taken[best.line] = true
	}
}

// rank returns a line's options that are free and could be accepted, best first.
func (p *pairer) rank(line int) []option {
	options := map[int]option{}
	for _, o := range p.options[line] {
		options[o.line] = o
	}
	for _, side := range []int{-1, 1} {
		if at := line + side; p.step != 0 && at >= 0 && at < len(p.options) && p.Lines[p.axis][at].Grade != Unpaired {
			source := p.Lines[p.axis][at].Line - side*p.step
			if _, ok := options[source]; !ok && source >= 0 && source < len(p.table.Axes[p.Axis(p.axis)].Lines) {
				options[source] = p.compare(p.axis, line, source)
			}
		}
	}
	var ranked []option
	for o := range maps.Values(options) {
		// An option that only order could carry still rivals the others.
		if !p.taken[o.line] && p.grade(line, o) != Unpaired {
			o.score += p.orderScore(line, o.line)
			ranked = append(ranked, o)
		}
	}
	slices.SortFunc(ranked, func(a, b option) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.line, b.line)) })
	return ranked
}

// grade says how well values, headings and order bear an option out.
func (p *pairer) grade(line int, o option) Grade {
	const beyondChance = 2.5
	choice := math.Log(float64(len(p.table.Axes[p.Axis(p.axis)].Lines)))
	net := o.values - disagreement*float64(o.disputed)
	before, after := p.neighbours(line, o.line)
	byValues := o.agreed > 0 && net >= choice+beyondChance
	byOrder := (before == 1 || after == 1) && o.disputed == 0 && o.agreed+o.zeros > 0
	unnamed := p.grid.Axes[p.axis].Label(line).Key == "" || p.table.Axes[p.Axis(p.axis)].Label(o.line).Key == ""
	switch {
	case o.similarity < 0 && byValues,
		// With another heading, and as many figures against it as for it, it may agree by chance.
		byValues && !unnamed && o.similarity < named/2 && o.disputed >= o.agreed:
		return Doubtful
	case o.similarity < 0:
		return Unpaired
	case byValues, o.agreed > 0 && (byOrder || o.similarity >= named && (net > 0 || o.agreed+o.zeros >= o.disputed)):
		return Firm
	case o.similarity >= wellNamed, byOrder, o.similarity >= named && o.disputed == 0 && o.zeros > 0,
		before == 1 && after == 1 && (unnamed || o.similarity >= named/2):
		return Named
	}
	return Unpaired
}

// heedHeadings looks again at each line whose values lie under one heading
// while its own heading is on another line. If the headings exclude each other
// the figures are wrong, as when last year's column was copied; if they merely
// differ, it is in doubt. It reports whether anything changed.
func (s *search) heedHeadings() bool {
	changed := false
	for axis, pairings := range s.Lines {
		explained := map[int]bool{}
		for _, p := range pairings {
			explained[p.Line] = p.Grade != Unpaired && p.Similarity >= named
		}
		for line := range pairings {
			p := &pairings[line]
			if p.Grade == Unpaired || p.Similarity >= named || s.isKnown(axis, line) {
				continue
			}
			namesake, similarity := s.namesake(axis, line, explained)
			if namesake < 0 || similarity-p.Similarity < named {
				continue
			}
			changed = true
			if p.Similarity < 0 {
				*p = Pairing{Line: namesake, Grade: Named, Rival: p.Line, Similarity: similarity}
			} else {
				p.Grade, p.Rival = Doubtful, namesake
			}
		}
	}
	return changed
}

func (s *search) isKnown(axis, line int) bool {
	return slices.ContainsFunc(s.byLine[axis][line], func(i int) bool {
		known := s.entries[i].Known
		return known.Table == s.table.Table && [2]int{known.Row, known.Col}[s.Axis(axis)] == s.Lines[axis][line].Line
	})
}

// namesake returns the one line that is well named like a line of the grid, or -1.
func (s *search) namesake(axis, line int, explained map[int]bool) (best int, similarity float64) {
	best, similarity = -1, wellNamed-0.01
	for _, source := range s.candidates(axis, line, true) {
		if got := s.similarity(axis, line, source); got > similarity && !explained[source] {
			best, similarity = source, got
		}
	}
	return best, similarity
}
