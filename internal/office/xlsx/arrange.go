package xlsx

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
)

// arrange makes the cells of a sheet that has been read what [sheet.Sheet] promises.
func (r *sheetReader) arrange() error {
	if r.unsorted {
		r.sheet.Formulas.Sort()
	}
	r.sort()
	if err := r.fillUncalculatedArrays(); err != nil {
		return err
	}
	r.sort()
	s := r.sheet
	eachInside(s.Cells, s.Arrays, func(c *sheet.Cell) {
		if c.Flags |= sheet.Formula; r.isPlaceholder(*c) {
			r.setUnknown(c, noSavedValue)
		}
	})

	// All of a merge but its top-left cell is the rest of that row and the rows below.
	covered := make([]sheet.Area, 0, 2*len(s.Merges))
	for _, m := range s.Merges {
		covered = append(covered, sheet.Area{Top: m.Top, Left: m.Left + 1, Bottom: m.Top, Right: m.Right}, sheet.Area{Top: m.Top + 1, Left: m.Left, Bottom: m.Bottom, Right: m.Right})
	}
	eachInside(s.Cells, covered, func(c *sheet.Cell) {
		s.Covered = append(s.Covered, *c)
		c.Kind = 0
	})
	if len(s.Covered) > 0 {
		s.Cells = slices.DeleteFunc(s.Cells, func(c sheet.Cell) bool { return c.Kind == 0 })
	}
	return nil
}

// sort puts the cells in order. Of two at one address, the later counts.
func (r *sheetReader) sort() {
	if !r.unsorted {
		return
	}
	s := r.sheet
	slices.Reverse(s.Cells)
	slices.SortStableFunc(s.Cells, sheet.Compare)
	s.Cells = slices.CompactFunc(s.Cells, func(a, b sheet.Cell) bool { return sheet.Compare(a, b) == 0 })
	r.unsorted, r.counted = false, len(s.Cells)
}

// fillUncalculatedArrays makes all the results of an array formula unknown if
// the first is. Scripts leave the others out, and they must not pass for blanks.
func (r *sheetReader) fillUncalculatedArrays() error {
	sorted := r.sheet.Cells
	for _, a := range r.sheet.Arrays {
		i, found := sheet.Search(sorted, a.Top, a.Left)
		if !found || sorted[i].Kind != sheet.Unknown {
			continue
		}
		if int64(a.Bottom-a.Top+1)*int64(a.Right-a.Left+1)-1 > r.room.Load() {
			return sheet.TooManyCells()
		}
		c := sorted[i]
		for n, width := 1, a.Right-a.Left+1; n < width*(a.Bottom-a.Top+1); n++ {
			c.Row, c.Col = int32(a.Top+n/width), uint16(a.Left+n%width)
			if err := r.keep(c); err != nil {
				return err
			}
		}
	}
	return r.count()
}

// eachInside visits the cells that lie in any of the areas. It sweeps down the
// sheet, so that its time does not depend on their size or on how they overlap.
func eachInside(cells []sheet.Cell, areas []sheet.Area, visit func(*sheet.Cell)) {
	type edge struct{ row, left, right, change int }
	var edges []edge
	for _, a := range areas {
		if a.Top <= a.Bottom && a.Left <= a.Right {
			edges = append(edges, edge{a.Top, a.Left, a.Right, +1}, edge{a.Bottom + 1, a.Left, a.Right, -1})
		}
	}
	if len(edges) == 0 {
		return
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.row, b.row) })
	depths := make(prefixSums, a1.MaxColumns+1)
	for i := 0; i < len(cells) && len(edges) > 0; i++ {
		c := &cells[i]
		for ; len(edges) > 0 && edges[0].row <= int(c.Row); edges = edges[1:] {
			depths.add(edges[0].left, edges[0].change)
			depths.add(edges[0].right+1, -edges[0].change)
		}
		if depths.upTo(int(c.Col)) > 0 {
			visit(c)
		}
	}
}

// prefixSums is a Fenwick tree.
type prefixSums []int32

func (p prefixSums) add(i, change int) {
	for ; i < len(p); i |= i + 1 {
		p[i] += int32(change)
	}
}

func (p prefixSums) upTo(i int) (sum int32) {
	for ; i >= 0; i = i&(i+1) - 1 {
		sum += p[i]
	}
	return sum
}
