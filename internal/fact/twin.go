package fact

// twin is what tells a line from others with the same headings, or with none.
type twin struct {
	// Of counts such lines in the table.
	Of int `json:"of"`
	// Nth is its place among those of them that stand between its two
	// neighbours with headings of their own.
	Nth int `json:"nth,omitempty"`
	// Run marks, in order, all lines between those neighbours, and Outside the
	// lines before and after them.
	Run     mark `json:"run"`
	Outside mark `json:"outside"`
	// Whole marks the line's values, and Others all but the cell's own, if no
	// twin has the same. Peer is the next twin's Whole.
	Whole  mark `json:"whole,omitzero"`
	Others mark `json:"others,omitzero"`
	Peer   mark `json:"peer,omitzero"`
}

// run sums the lines before one, so that any stretch is marked in constant time.
type run struct {
	// order is a polynomial in the names of the count lines that are not unique.
	order uint64
	count int
	// all is the sum of every name.
	all uint64
}

// marks describes the lines between two, and those outside.
func (a *axis) marks(before, after int) (inside, outside mark) {
	a.runsOnce.Do(func() {
		a.runs = make([]run, len(a.lines)+1)
		for i, name := range a.names {
			r := a.runs[i]
			if r.all += uint64(name); !a.isUnique(i) {
				r.order, r.count = r.order*prime+uint64(name), r.count+1
			}
			a.runs[i+1] = r
		}
	})
	from, to := a.runs[before+1], a.runs[after]
	shift := uint64(1)
	for base, n := uint64(prime), to.count-from.count; n > 0; base, n = base*base, n/2 {
		if n%2 == 1 {
			shift *= base
		}
	}
	return markOf(to.order - from.order*shift), markOf(mix(from.all) + a.runs[len(a.lines)].all - to.all)
}

func (a *axis) twinAt(line, cross int) *twin {
	name, before := a.names[line], int(a.before[line])
	twins := a.sorted.with(name)
	t := &twin{Of: len(twins), Nth: twins.from(name, line) - twins.from(name, before), Others: a.trace(line, cross)}
	t.Run, t.Outside = a.marks(before, int(a.after[line]))
	t.Whole = a.soleTrace(line)
	if !a.isList() && len(a.traced(t.Others, cross)) > 1 {
		t.Others = 0
	}
	if len(twins) > 1 {
		t.Peer = a.soleTrace(a.nextTwin(line))
	}
	return t
}

func (a *axis) soleTrace(line int) mark {
	if whole := a.trace(line, -1); len(a.traced(whole, -1)) == 1 {
		return whole
	}
	return 0
}

// nextTwin goes round from the last to the first.
func (a *axis) nextTwin(line int) int {
	twins := a.sorted.with(a.names[line])
	return twins[(twins.from(a.names[line], line)+1)%len(twins)].line
}

// neighbours finds the lines that stood on either side of k's.
func (a *axis) neighbours(k *LineKey) (before, after int, hasBefore, hasAfter bool) {
	before, after = a.sorted.sole(k.Before), a.sorted.sole(k.After)
	hasBefore, hasAfter = k.Before == 0 || before >= 0, k.After == 0 || after >= 0
	if k.After == 0 {
		after = len(a.lines)
	}
	return before, after, hasBefore, hasAfter
}

// byPlace finds k's line by its headings and, for a twin, by its place. It is -1 if they do not say.
func (a *axis) byPlace(k *LineKey, name mark) int {
	twins := a.sorted.with(name)
	if k.Twin == nil && len(twins) == 0 {
		if line := a.under(k.Above); line >= 0 {
			return line
		}
		return a.respelt(k)
	}
	if k.Twin == nil {
		return twins.sole(name)
	}
	before, after, hasBefore, hasAfter := a.neighbours(k)
	if !hasBefore || !hasAfter || before >= after {
		return -1
	}
	between := twins[twins.from(name, before+1):twins.from(name, after)]
	inside, outside := a.marks(before, after)
	if inside != k.Twin.Run || k.Twin.Nth < 0 || k.Twin.Nth >= len(between) {
		return -1
	}
	// Other lines may have come between them only if they are new: had old ones
	// moved there, the twins could have moved too.
	line := between[k.Twin.Nth].line
	if (int(a.before[line]) != before || int(a.after[line]) != after) && (outside != k.Twin.Outside || len(twins) != k.Twin.Of) {
		return -1
	}
	return line
}

// maxByPlace is the longest side in which a twin is known by its place alone.
// A longer one is a list, and lists get sorted.
const maxByPlace = 2000

func (a *axis) isList() bool { return len(a.lines) > maxByPlace }

// byValues weighs the line that byPlace found against where the twin's values
// are now. Values that have all changed say nothing. Where values and place
// disagree, either the lines were sorted or the numbers were rolled along, and
// only the owner knows which: line is then -1, and likely is where the values went.
func (a *axis) byValues(k *LineKey, name mark, placed, cross int) (line, likely int) {
	t := k.Twin
	if t == nil {
		return placed, -1
	}
	if placed >= 0 && a.keepsValues(t, placed, cross) {
		return placed, -1
	}
	count := len(a.sorted.with(name))
	moved := a.traced(t.Whole, -1)
	sure := len(moved) == 1
	if len(moved) == 0 && cross >= 0 && !a.isList() {
		moved = a.traced(t.Others, cross)
		sure = len(moved) == 1 && count >= t.Of
	}
	switch {
	case sure && placed < 0:
		return moved[0].line, -1
	case len(moved) > 0:
		return -1, moved[0].line
	case placed < 0 || a.seemsReordered(k, placed),
		a.isList() && count > maxByPlace/2 && a.trace(placed, cross) != t.Others:
		return -1, placed
	}
	return placed, -1
}

// keepsValues reports whether the line in a twin's place has the twin's values, or all but the cell's own.
func (a *axis) keepsValues(t *twin, line, cross int) bool {
	if moved := a.traced(t.Whole, -1); len(moved) > 0 {
		return a.trace(line, -1) == t.Whole
	}
	return cross >= 0 && t.Others != 0 && a.trace(line, cross) == t.Others
}

// seemsReordered looks for the values of a twin's neighbour out of order, and for its own on the other side.
func (a *axis) seemsReordered(k *LineKey, placed int) bool {
	if peer := a.traced(k.Twin.Peer, -1); len(peer) == 1 && peer[0].line != a.nextTwin(placed) {
		return true
	}
	return k.Unnamed && len(a.table.axis(a.side.other()).traced(k.Twin.Whole, -1)) > 0
}
