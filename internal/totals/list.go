package totals

import "slices"

// checkList checks the one kind of total that needs no witness: "Total" at the
// foot of a flat list with a single column of amounts. explained marks the rows
// that were found to be sums.
func (t *table) checkList(explained []bool) []miss {
	last := len(t.rows) - 1
	if t.across || last < 2 || !t.rows[last].bare || slices.Contains(explained, true) {
		return nil
	}
	c := t.onlySummedColumn(last)
	if c < 0 {
		return nil
	}
	m := miss{total: t.cells[last][c]}
	var sum tally
	for r := range last {
		h, part := &t.rows[r], t.cells[r][c]
		if h.total || h.result || h.detail || h.rate || h.less || h.section != t.rows[0].section ||
			part.content != amount || part.percent || part.value < 0 {
			return nil
		}
		sum.add(part, part.value, h)
		m.parts = append(m.parts, part)
	}
	if fits, _ := sum.fit(m.total, asPrinted); fits || sum.averages(m.total) {
		return nil
	}
	// Further off than this, the list is more likely a selection, or its rows overlap.
	const furthest = 1.5
	if all := sum.sums[asPrinted]; all > m.total.value*furthest || m.total.value > all*furthest {
		return nil
	}
	return []miss{m}
}

// onlySummedColumn returns the column in which row r has an amount that is no rate, or -1 unless there is just one.
func (t *table) onlySummedColumn(r int) int {
	only := -1
	for c, total := range t.cells[r] {
		if total.content != amount || total.percent || t.cols[c].rate {
			continue
		}
		if only >= 0 {
			return -1
		}
		only = c
	}
	return only
}
