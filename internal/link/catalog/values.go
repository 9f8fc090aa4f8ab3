package catalog

import (
	"math"
	"slices"
	"sort"
)

// Hit is a cell found by its value.
type Hit struct {
	// size is the bits of the cell's absolute value as a float32, which sort as it does.
	size            uint32
	Table, Row, Col int32
}

type index []Hit

func indexOf(t *Table) index {
	hits := make(index, 0, min(len(t.Rows)*len(t.Cols), len(t.Sheet.Cells)))
	for f := range t.Facts() {
		if f.Value != 0 && !math.IsNaN(f.Value) {
			hits = append(hits, Hit{sizeOf(f.Value), int32(t.ID), int32(f.Row), int32(f.Col)}) //nolint:gosec // a sheet's limits fit
		}
	}
	return sorted(hits)
}

func sizeOf(v float64) uint32 { return math.Float32bits(float32(math.Abs(v))) }

// sorted sorts hits by size, keeping the order of equal ones. A radix sort
// does a million in a tenth of the time that comparing them takes.
func sorted(hits index) index {
	const digit = 11
	if len(hits) < 1<<digit/8 {
		slices.SortStableFunc(hits, func(a, b Hit) int { return int(int64(a.size) - int64(b.size)) })
		return hits
	}
	spare := make(index, len(hits))
	for shift := 0; shift < 32; shift += digit {
		var starts [1 << digit]int
		for _, h := range hits {
			starts[h.size>>shift%(1<<digit)]++
		}
		next := 0
		for i, count := range starts {
			starts[i], next = next, next+count
		}
		for _, h := range hits {
			bucket := h.size >> shift % (1 << digit)
			spare[starts[bucket]] = h
			starts[bucket]++
		}
		hits, spare = spare, hits
	}
	return hits
}

func (x index) between(low, high float64) []Hit {
	// One step either way makes up for the digits that a float32 lacks.
	first, last := max(sizeOf(max(low, 0)), 1)-1, sizeOf(high)+1
	x = x[sort.Search(len(x), func(i int) bool { return x[i].size >= first }):]
	if len(x) == 0 || x[0].size > last {
		return nil
	}
	return x[:sort.Search(len(x), func(i int) bool { return x[i].size > last })]
}

// Between returns the cells whose absolute value is from low to high, with
// perhaps a few that are just outside. Zeros and bulk tables are left out.
// The slice is shared.
func (c *Catalog) Between(low, high float64) []Hit { return c.values.between(low, high) }

// Between is [Catalog.Between] for one table, which may be a bulk table.
func (t *Table) Between(low, high float64) []Hit { return t.values.between(low, high) }
