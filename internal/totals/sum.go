package totals

import "math"

// signs is a way of reading rows that are printed without a minus.
type signs uint8

const (
	asPrinted     signs = iota
	lessRows            // "Less: returns" is subtracted
	costRows            // and so is "Operating expenses"
	firstLessRest       // revenue, then what is taken from it
	signsCount
)

// of returns the sign that a row is added with. first marks the furthest row from the total.
func (s signs) of(h *heading, first bool) float64 {
	if s == lessRows && h.less || s == costRows && (h.less || h.cost) || s == firstLessRest && !first {
		return -1
	}
	return 1
}

// tally is the running sum of some rows in one column.
type tally struct {
	// sums is by way of reading signs; mended is the same with each wrong subtotal put right.
	sums, mended [signsCount]float64
	// slack is how far rounding can have moved the sum.
	slack           float64
	lowest, highest float64
	count, nonZero  int
	// gaps counts the cells that give no amount.
	gaps int
}

// add takes in one more row, further from the total than those before.
func (t *tally) add(c cell, mended float64, h *heading) {
	if c.content != amount {
		t.gaps++
	} else {
		if t.count++; t.count == 1 {
			t.lowest, t.highest = c.value, c.value
		}
		t.lowest, t.highest = min(t.lowest, c.value), max(t.highest, c.value)
	}
	if c.value != 0 {
		t.nonZero++
	}
	t.slack += c.step / 2
	accumulate(&t.sums, c.value, h)
	accumulate(&t.mended, mended, h)
}

func accumulate(sums *[signsCount]float64, value float64, h *heading) {
	sums[firstLessRest] = value - sums[asPrinted]
	for s := range firstLessRest {
		sums[s] += s.of(h, false) * value
	}
}

// fit reports whether the rows make the total, and how likely so close a fit is by chance.
func (t *tally) fit(total cell, s signs) (fits bool, chance float64) {
	size := max(math.Abs(total.value), math.Abs(t.lowest), math.Abs(t.highest))
	off := min(math.Abs(t.sums[s]-total.value), math.Abs(t.mended[s]-total.value))
	const binaryNoise = 1e-12
	if t.count == 0 || off > t.slack+total.step/2+size*binaryNoise {
		return false, 1
	}
	// One part that all but equals the total shows nothing about the others.
	if t.nonZero < 2 || total.value == 0 || t.averages(total) && t.lowest != 0 && t.highest != 0 {
		return true, 1
	}
	return true, min(1, (2*off+max(total.step, t.slack/float64(t.count)))/math.Abs(total.value))
}

// isShares reports whether the rows are shares of a whole, as either they or their total come to 100.
func (t *tally) isShares(total cell) bool {
	return t.lowest >= 0 && (total.value == 100 || math.Abs(t.sums[asPrinted]-100) <= t.slack && t.slack < 5)
}

// averages reports whether the total lies among parts of one sign, as an average or a closing level does.
func (t *tally) averages(total cell) bool {
	return t.lowest <= total.value && total.value <= t.highest && (t.lowest >= 0 || t.highest <= 0)
}
