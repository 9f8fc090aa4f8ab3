package author

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/say"
)

// sortKey returns which of a table's columns or a chart's series orders it, or usual if the block names none.
func (b *builder) sortKey(block spec.Block, names []string, usual int) int {
	const example = `"sort": "descending", "sort_by": "Q3 2026"`
	if block.SortBy == "" {
		return usual
	}
	key := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(block.SortBy)) })
	if block.Sort == "" {
		b.faults.AddLike(spec.BadSpec, block.At+".sort_by", example, "sort_by goes with sort")
	}
	if key < 0 {
		b.faults.AddLike(spec.BadSpec, block.At+".sort_by", example, "nothing is headed %q; there are %s", block.SortBy, say.List(names))
		return usual
	}
	return key
}

// chosen returns the indexes of a block's rows or categories in the order that it asks for, and only its top ones.
// Keys has what each is sorted by, or nil; each that is chosen is replaced by one that remembers its place.
// A total stays last, and is left out with any of its parts.
func (b *builder) chosen(block spec.Block, keys []*fill.Quantity, isTotal func(i int) bool) []int {
	var order, totals []int
	for i := range keys {
		if isTotal(i) && (block.Sort != "" || block.Top > 0) {
			totals = append(totals, i)
		} else {
			order = append(order, i)
		}
	}
	shown := len(order)
	if block.Top < 0 {
		b.faults.AddLike(spec.BadSpec, block.At+".top", `"sort": "descending", "top": 3`, "this cannot be negative")
	} else if block.Top > 0 && block.Top < shown {
		shown, totals = block.Top, nil
	}
	if block.Sort != "" {
		b.sort(block, order, keys, shown)
	}
	return append(order[:shown], totals...)
}

func (b *builder) sort(block spec.Block, order []int, keys []*fill.Quantity, shown int) {
	descending := block.Sort == "descending"
	position := func(i int) float64 {
		switch {
		case keys[i] == nil:
			return math.Inf(1)
		case descending:
			return -keys[i].Amount()
		}
		return keys[i].Amount()
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(position(i), position(j)) })
	sorted := make([]*fill.Quantity, len(order))
	for n, i := range order {
		sorted[n] = keys[i]
	}
	b.CheckRivals(block.At+".sort", `"sort": "descending", on rows of one unit that are not sums of one another`, sorted)
	if descending && shown < len(order) && fill.AreCosts(sorted) {
		b.faults.AddLike(spec.DirectionMismatch, block.At+".sort", `"sort": "ascending", "top": 3`,
			"all its cells are negative, so this would keep the smallest in size; for the largest, as of costs, sort them ascending")
	}
	for n, i := range order[:shown] {
		// Each need only stay ahead of the next, and the last ahead of all that are left out.
		behind := sorted[n+1:]
		if n < shown-1 {
			behind = behind[:1]
		}
		if descending {
			keys[i] = keys[i].Between(nil, behind)
		} else {
			keys[i] = keys[i].Between(behind, nil)
		}
	}
}
