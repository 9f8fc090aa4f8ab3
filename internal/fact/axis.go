package fact

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"
)

// tableIndex is what keys need to know of a table. Each part is built when first used.
type tableIndex struct {
	axesOnce sync.Once
	axes     [2]*axis

	tracesOnce sync.Once
	traces     [2][]trace

	namingOnce sync.Once
	naming     *naming

	sketchOnce sync.Once
	sketch     string

	namesOnce sync.Once
	names     Names
}

// side is one of a table's two directions.
type side int

const (
	rowSide side = iota
	colSide
)

func (s side) other() side { return 1 - s }

func (s side) String() string {
	if s == rowSide {
		return "row"
	}
	return "column"
}

// axis indexes the rows, or the columns, of a table by name.
type axis struct {
	table *Table
	side  side
	lines []Line
	names []mark
	// sorted is by name, and then by line.
	sorted entries
	// leaves is likewise by the innermost heading alone.
	leaves entries
	// before and after give, for each line, the nearest line that no other is
	// named like: -1 and len(lines) at the edges.
	before, after []int32

	timeOnce sync.Once
	time     timeline

	aboveOnce sync.Once
	byAbove   entries

	spellingOnce sync.Once
	bySpelling   entries

	undatedOnce sync.Once
	byUndated   map[string][]int

	runsOnce sync.Once
	runs     []run

	mutex   sync.Mutex
	byTrace map[int]entries
	near    map[nearKey][]nearLine
	words   [][]string
}

type entry struct {
	mark mark
	line int
}

// entries are sorted by mark and then by line.
type entries []entry

// sort returns the entries in order. Marks are spread evenly, so dealing them
// out by their first bits leaves little to compare.
func (e entries) sort() entries {
	width := bits.Len(uint(len(e)))
	starts := make([]int, 1<<width+1)
	for _, entry := range e {
		starts[entry.mark>>(markBits-width)+1]++
	}
	for i := range len(starts) - 1 {
		starts[i+1] += starts[i]
	}
	sorted := make(entries, len(e))
	for _, entry := range e {
		bucket := entry.mark >> (markBits - width)
		sorted[starts[bucket]] = entry
		starts[bucket]++
	}
	from := 0
	for _, to := range starts {
		if to-from > 1 {
			slices.SortFunc(sorted[from:to], func(a, b entry) int { return cmp.Or(cmp.Compare(a.mark, b.mark), a.line-b.line) })
		}
		from = to
	}
	return sorted
}

// from returns the position of the first entry that is not less than a mark and line.
func (e entries) from(m mark, line int) int {
	low, high := 0, len(e)
	for low < high {
		if middle := (low + high) / 2; e[middle].mark < m || e[middle].mark == m && e[middle].line < line {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (e entries) with(m mark) entries { return e[e.from(m, 0):e.from(m+1, 0)] }

// sole returns the line of the only entry with a mark, or -1.
func (e entries) sole(m mark) int {
	if found := e.with(m); m != 0 && len(found) == 1 {
		return found[0].line
	}
	return -1
}

func (t *Table) axis(s side) *axis {
	t.index.axesOnce.Do(func() {
		t.index.axes = [2]*axis{newAxis(t, rowSide, t.Rows), newAxis(t, colSide, t.Cols)}
	})
	return t.index.axes[s]
}

func newAxis(t *Table, s side, lines []Line) *axis {
	n := len(lines)
	a := &axis{table: t, side: s, lines: lines, names: make([]mark, n), sorted: make(entries, n)}
	a.leaves = make(entries, n)
	for i := range lines {
		a.leaves[i] = entry{leafOf(lines[i].Path), i}
		a.names[i] = nameOf(lines[i].Path, lines[i].Measure, lines[i].Code, lines[i].named)
		a.sorted[i] = entry{a.names[i], i}
	}
	a.sorted, a.leaves = a.sorted.sort(), a.leaves.sort()
	unique := make([]bool, n)
	for i, e := range a.sorted {
		unique[e.line] = lines[e.line].named && (i == 0 || a.sorted[i-1].mark != e.mark) && (i == n-1 || a.sorted[i+1].mark != e.mark)
	}
	a.before, a.after = make([]int32, n), make([]int32, n)
	before, after := int32(-1), int32(n)
	for i, j := int32(0), after-1; j >= 0; i, j = i+1, j-1 {
		a.before[i], a.after[j] = before, after
		if unique[i] {
			before = i
		}
		if unique[j] {
			after = j
		}
	}
	return a
}

// isUnique reports whether a line has a heading that no other has.
func (a *axis) isUnique(line int) bool {
	return a.lines[line].named && len(a.sorted.with(a.names[line])) == 1
}

// above marks a row by the labels that lead down to it, however they nest.
func (a *axis) above(line int) mark {
	l := &a.lines[line]
	if a.side != rowSide || !l.named {
		return 0
	}
	namesakes := uint64(len(a.leaves.with(leafOf(l.Path))))
	return markOf(foldText(foldText(l.above+namesakes, l.Measure), l.Code))
}

// under finds a row whose path has changed only because the labels above it nest
// otherwise: a line that is emptied reads as a section over the next. It is -1 if there is none.
func (a *axis) under(above mark) int {
	if above == 0 {
		return -1
	}
	a.aboveOnce.Do(func() {
		all := make(entries, len(a.lines))
		for line := range all {
			all[line] = entry{a.above(line), line}
		}
		a.byAbove = all.sort()
	})
	return a.byAbove.sole(above)
}

// nameAt is zero beyond the edges.
func (a *axis) nameAt(line int32) mark {
	if line < 0 || int(line) >= len(a.names) {
		return 0
	}
	return a.names[line]
}

// fact returns the number at one of a's lines and a line of the other axis.
func (a *axis) fact(line, cross int) (Fact, bool) {
	if a.side == colSide {
		line, cross = cross, line
	}
	return a.table.Fact(line, cross)
}

// trace marks the values of a line, less the one at cross, which may be -1.
func (a *axis) trace(line, cross int) mark {
	t := a.table
	t.index.tracesOnce.Do(func() {
		rows, cols := make([]trace, len(t.Rows)), make([]trace, len(t.Cols))
		for f := range t.Facts() {
			// Digits are costly to count, and matter only until there are enough.
			value := trace{sum: hashOf(f.Value)}
			if min(rows[f.Row].digits, cols[f.Col].digits) < 32 {
				value = traceOf(f.Value)
			}
			rows[f.Row], cols[f.Col] = rows[f.Row].plus(value), cols[f.Col].plus(value)
		}
		t.index.traces = [2][]trace{rows, cols}
	})
	f, _ := a.fact(line, cross)
	return t.index.traces[a.side][line].minus(traceOf(f.Value)).mark(a.names[line])
}

// traced returns the lines that have a trace.
func (a *axis) traced(m mark, cross int) entries {
	if m == 0 {
		return nil
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	index, ok := a.byTrace[cross]
	if !ok {
		index = make(entries, len(a.lines))
		for line := range index {
			index[line] = entry{a.trace(line, cross), line}
		}
		if a.byTrace == nil {
			a.byTrace = map[int]entries{}
		}
		index = index.sort()
		a.byTrace[cross] = index
	}
	return index.with(m)
}
