package totals

import (
	"math"
	"slices"
)

// The greatest chance of a coincidence at which rows are believed to be a total's parts.
const (
	believedOfTotal  = 0.05
	believedOfResult = 1e-3
	believedOfOther  = 1e-5
)

// test fills in how a theory of row r fares, if it holds in at least that many columns.
func (s *search) test(th *theory, r int, tallies []tally, atLeast int) bool {
	th.chance, th.surest = 1, 1
	for c, total := range s.cells[r] {
		if fits, chance := tallies[c].fit(total, th.signs); fits && total.content == amount {
			th.fits, th.chance, th.surest = th.fits+1, th.chance*chance, min(th.surest, chance)
		}
	}
	if th.fits < atLeast {
		return false
	}
	summed := map[measure]bool{} // the measures that are shown to add up
	for c, total := range s.cells[r] {
		if _, chance := tallies[c].fit(total, th.signs); chance <= believedOfTotal && total.content == amount {
			summed[measure{s.cols[c].measure, total.percent}] = true
		}
	}
	for c, total := range s.cells[r] {
		t := &tallies[c]
		fits, _ := t.fit(total, th.signs)
		if !fits && s.cols[c].variance { // a saving is then added to profit, though its cost is subtracted
			fits, _ = t.fit(total, asPrinted)
		}
		switch {
		case fits || !s.isSummed(r, c, t, summed):
		case t.gaps > 0:
			th.doubts++
		default:
			th.wrong = append(th.wrong, c)
			th.off += math.Abs(t.sums[th.signs] - total.value)
		}
	}
	return true
}

// measure is what a column counts, whatever its period or scenario.
type measure struct {
	words   string
	percent bool
}

// isSummed reports whether column c is of a kind that has to add up to row r.
func (s *search) isSummed(r, c int, t *tally, summed map[measure]bool) bool {
	col, total := &s.cols[c], s.cells[r][c]
	hasWitness := summed[measure{col.measure, total.percent}]
	switch {
	case total.content != amount || t.count == 0:
		return false
	case hasWitness && !total.percent && !col.rate:
		return true
	case t.averages(total):
		return false
	case total.percent || col.rate:
		return hasWitness || t.isShares(total)
	}
	// A breakdown under a heading may leave something out.
	return s.rows[r].total || !s.upwards || math.Abs(t.sums[asPrinted]) > math.Abs(total.value)
}

// believes reports whether a theory of row r holds too well to be luck.
func (s *search) believes(r int, th *theory) bool {
	switch h := &s.rows[r]; {
	case th.fits == 0 || len(th.wrong) > th.fits:
		return false
	case h.total && len(th.wrong) == 0:
		return true
	case h.total, s.upwards && h.parent:
		return th.chance <= believedOfTotal
	case h.result:
		return th.chance <= believedOfResult
	}
	return th.chance <= believedOfOther || len(th.wrong) == 0 && th.chance <= believedOfResult
}

// mayAccuse reports whether a believed theory is firm enough to call the columns that break it wrong.
func (s *search) mayAccuse(r int, th *theory, parts []int) bool {
	h, against := &s.rows[r], len(th.wrong)+th.doubts
	switch {
	case th.parts < 2, against > 1 && th.fits < 2*against:
		return false
	case slices.ContainsFunc(parts, func(p int) bool { return s.rows[p].partial }):
		return false
	case s.stopsShort(th, parts[0]) && th.chance > believedOfResult:
		return false
	case h.total:
		return true
	case !h.result && !h.parent && th.surest > believedOfResult:
		return false
	case s.across: // a variance may be turned round so that good news is positive
		return th.signs == asPrinted && th.fits >= 3
	}
	return !s.upwards || h.parent || h.result && th.fits >= 3
}

// stopsShort reports whether a theory stops in the middle of a list, at row
// furthest. Of so many places to stop, one will often fit by luck.
func (s *search) stopsShort(th *theory, furthest int) bool {
	if th.depth == len(s.open) {
		return false
	}
	next := s.open[len(s.open)-th.depth-1]
	return !s.isSum[next] && !s.rows[next].total && s.rows[next].section == s.rows[furthest].section
}
