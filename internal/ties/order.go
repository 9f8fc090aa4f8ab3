package ties

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
)

// Order is the place that a figure had among other lines of its table, when a
// spec ranked or sorted it. The lines are named by their headings and found
// from the figure's own cells, so an Order follows those into another period.
type Order struct {
	// Higher and Lower are rows or, if Across, columns.
	Higher []string `json:"higher,omitempty"`
	Lower  []string `json:"lower,omitempty"`
	Across bool     `json:"across,omitempty"`
	// BySize says that signs do not count.
	BySize bool `json:"by_size,omitempty"`
}

// NewOrder returns the order of a figure among others, each given by its cells.
// It leaves out those that are not its like in another line, and is nil if all are.
func NewOrder(own []fact.Fact, higher, lower [][]fact.Fact, bySize bool) *Order {
	for _, across := range []bool{false, true} {
		o := &Order{Across: across, BySize: bySize}
		names := func(others [][]fact.Fact) (names []string) {
			for _, other := range others {
				if name := o.lineOf(other[0]); slices.Equal(o.counterparts(own, name), other) {
					names = append(names, name)
				}
			}
			return names
		}
		if o.Higher, o.Lower = names(higher), names(lower); o.Higher != nil || o.Lower != nil {
			return o
		}
	}
	return nil
}

func (o *Order) lineOf(f fact.Fact) string {
	if o.Across {
		return strings.Join(f.Table.Cols[f.Col].Path, ", ")
	}
	return strings.Join(f.Table.Rows[f.Row].Path, ", ")
}

// counterparts moves those of some cells that share the first one's line to the line of some name, or returns nil.
func (o *Order) counterparts(own []fact.Fact, name string) []fact.Fact {
	t, moved := own[0].Table, slices.Clone(own)
	lines := t.Rows
	if o.Across {
		lines = t.Cols
	}
	line := slices.IndexFunc(lines, func(l fact.Line) bool { return strings.Join(l.Path, ", ") == name })
	for i, f := range own {
		found := line >= 0
		switch {
		case !found || f.Table != t:
		case o.Across && f.Col == own[0].Col:
			moved[i], found = t.Fact(f.Row, line)
		case !o.Across && f.Row == own[0].Row:
			moved[i], found = t.Fact(line, f.Col)
		}
		if !found {
			return nil
		}
	}
	return moved
}

// Overtaking is two lines that have changed places, with the first cell of each.
type Overtaking struct {
	Higher, Lower         string
	HigherCell, LowerCell fact.Fact
}

// Overtaken returns how the tie's Order fails when its cells are these, and any cell has the value that valueOf gives.
func (t *Tie) Overtaken(own []fact.Fact, valueOf func(fact.Fact) float64) (Overtaking, bool) {
	o := t.Order
	if o == nil || own == nil {
		return Overtaking{}, false
	}
	amount := func(cells []fact.Fact) float64 {
		values := make([]float64, len(cells))
		for i, f := range cells {
			values[i] = valueOf(f)
		}
		result, ok := t.Result(values)
		switch {
		case !ok:
			return math.NaN() // neither above nor below anything
		case o.BySize:
			return math.Abs(result)
		}
		return result
	}
	for _, name := range o.Lower {
		if other := o.counterparts(own, name); other != nil && amount(other) > amount(own) {
			return Overtaking{name, o.lineOf(own[0]), other[0], own[0]}, true
		}
	}
	for _, name := range o.Higher {
		if other := o.counterparts(own, name); other != nil && amount(other) < amount(own) {
			return Overtaking{o.lineOf(own[0]), name, own[0], other[0]}, true
		}
	}
	return Overtaking{}, false
}
