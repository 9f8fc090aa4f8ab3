package totals

import (
	"cmp"
	"slices"
)

// How far from a row its parts are looked for. The limits keep the search linear.
const (
	// reach counts rows for a row that does not call itself a total, and other totals for one that does.
	reach = 40
	// totalReach counts rows for one that does.
	totalReach = 2000
)

// view picks the rows that may be a total's parts.
type view uint8

const (
	everyRow   view = iota
	mainRows        // without breakdowns and rates
	totalRows       // only the totals
	sameLeaves      // "Men / 2025" and "Women / 2025" for "Total / 2025"
	viewCount
)

// theory is one account of what a row is the total of, and how it fares.
type theory struct {
	view  view
	signs signs
	// depth is how many open rows it reaches back over, and parts how many of those it takes.
	depth, parts int
	// fits counts the columns where it holds, and chance is the likelihood that all those are luck.
	fits   int
	chance float64
	// surest is the least chance of any one column. Columns of small numbers
	// often move together, which makes their joint chance look too small.
	surest float64
	// doubts counts the columns that it misses but that have gaps, so may be right.
	doubts int
	// wrong lists the columns where it should hold and does not, and off is by how much in all.
	wrong []int
	off   float64
}

func (a *theory) betterThan(b *theory) bool {
	return cmp.Or(cmp.Compare(b.fits, a.fits), cmp.Compare(len(a.wrong), len(b.wrong)), cmp.Compare(a.off, b.off)) < 0
}

// search walks along a table's rows, and explains each by those that it has passed.
type search struct {
	*table
	// upwards says that it walks from the bottom, to find the totals that come first.
	upwards bool
	// open is the rows passed, nearest last, with each total in the place of its parts.
	open []int
	// isDetail marks the rows that are part of another, and isSum those that are totals.
	isDetail, isSum []bool
	// mended holds the sum that a wrong total should have been, by row and column.
	mended map[[2]int]float64
}

// check returns the totals of t that are wrong.
func (t *table) check() []miss {
	s := search{table: t, isDetail: make([]bool, len(t.rows)), isSum: make([]bool, len(t.rows)), mended: map[[2]int]float64{}}
	for r := range t.rows {
		s.isDetail[r] = t.rows[r].detail
	}
	// Both walks may explain a row, as a subtotal between two lists. The better account stands.
	verdicts := make([]verdict, len(t.rows))
	for _, upwards := range []bool{true, false} {
		s.upwards, s.open = upwards, nil
		for i := range t.rows {
			r := i
			if upwards {
				r = len(t.rows) - 1 - i
			}
			if v := s.visit(r); v.betterThan(&verdicts[r].theory) {
				verdicts[r] = v
			}
		}
	}
	misses := t.checkList(s.isSum)
	for r := range verdicts {
		misses = append(misses, verdicts[r].misses...)
	}
	return misses
}

// verdict is the theory that is believed of a row, if any, and the columns that it calls wrong.
type verdict struct {
	theory
	misses []miss
}

// visit looks for the parts of row r.
func (s *search) visit(r int) verdict {
	if !slices.ContainsFunc(s.cells[r], func(c cell) bool { return c.content == amount }) {
		if slices.ContainsFunc(s.cells[r], func(c cell) bool { return c.content == unknown }) && s.rows[r].leaf != "" {
			s.open = append(s.open, r)
		}
		return verdict{}
	}
	best := s.bestTheory(r)
	if !s.believes(r, &best) {
		if s.rows[r].total && !s.upwards {
			s.coverSection(r)
		}
		s.open = append(s.open, r)
		return verdict{}
	}
	from := len(s.open) - best.depth
	parts := slices.DeleteFunc(slices.Clone(s.open[from:]), func(p int) bool { return !s.shows(best.view, r, p) })
	var misses []miss
	if s.mayAccuse(r, &best, parts) {
		for _, c := range best.wrong {
			misses = append(misses, s.missIn(r, c, parts, best.signs))
		}
	}
	if best.view != sameLeaves {
		s.open = s.open[:from]
	}
	for _, p := range parts {
		s.isDetail[p] = s.isDetail[p] || s.upwards
	}
	s.open, s.isSum[r] = append(s.open, r), true
	return verdict{best, misses}
}

// coverSection marks the rows above a total that does not add up as its parts
// all the same, so that a grand total can still be checked against it.
func (s *search) coverSection(r int) {
	for _, p := range slices.Backward(s.open) {
		if s.rows[p].total || s.isSum[p] {
			return
		}
		if s.rows[r].section != "" && s.rows[p].section != s.rows[r].section {
			return
		}
		s.isDetail[p] = true
	}
}

// shows reports whether a view takes row p as a part of row r.
func (s *search) shows(v view, r, p int) bool {
	part := &s.rows[p]
	switch v {
	case mainRows:
		return (!s.isDetail[p] || s.rows[r].parent || s.rows[r].detail) && !part.partial && s.isRate(p) == s.isRate(r)
	case totalRows:
		return part.total || s.isSum[p]
	case sameLeaves:
		return part.leaf == s.rows[r].leaf && part.section != s.rows[r].section
	}
	return true
}

// isRate reports whether a row is a rate by its words, or by its first figure.
func (s *search) isRate(r int) bool {
	first := slices.IndexFunc(s.cells[r], func(c cell) bool { return c.step != 0 })
	return s.rows[r].rate || first >= 0 && s.cells[r][first].percent
}

// bestTheory tries each run of open rows that ends at r, in each view and with each reading of signs.
func (s *search) bestTheory(r int) theory {
	var best theory
	tallies := make([]tally, len(s.cols))
	limit := reach
	if s.rows[r].total {
		limit = totalReach
	}
	for v := range viewCount {
		clear(tallies)
		parts, totals := 0, 0
		for depth := 1; depth <= min(len(s.open), limit) && totals <= reach; depth++ {
			p := s.open[len(s.open)-depth]
			if s.rows[p].total {
				totals++
			}
			if !s.shows(v, r, p) {
				continue
			}
			for c := range tallies {
				tallies[c].add(s.cells[p][c], s.mendedValue(p, c), &s.rows[p])
			}
			if parts++; parts == 1 && !s.rows[r].total {
				continue
			}
			for reading := range signsCount {
				if s.upwards && reading != asPrinted {
					break
				}
				next := theory{view: v, signs: reading, depth: depth, parts: parts}
				if s.test(&next, r, tallies, max(best.fits, 1)) && next.betterThan(&best) {
					best = next
				}
			}
		}
	}
	return best
}

func (s *search) mendedValue(r, c int) float64 {
	if s.isSum[r] {
		if value, ok := s.mended[[2]int{r, c}]; ok {
			return value
		}
	}
	return s.cells[r][c].value
}

// missIn records that the parts miss row r in column c.
func (s *search) missIn(r, c int, parts []int, reading signs) miss {
	m := miss{total: s.cells[r][c]}
	for i, p := range parts {
		part := s.cells[p][c]
		part.value *= reading.of(&s.rows[p], i == 0)
		m.parts = append(m.parts, part)
	}
	s.mended[[2]int{r, c}] = m.sum()
	return m
}
