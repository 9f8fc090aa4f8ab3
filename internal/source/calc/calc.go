// Package calc works out the formulas that a workbook has no saved value for,
// as scripts leave them.
//
// A value that might differ from Excel's is worse than none. So a formula that
// uses anything outside a checked list of functions, depends on the clock, on
// chance, on the locale or on an unknown cell, or takes part in a cycle, stays
// [sheet.Unknown] and says why.
//
// References, operators and the functions that search or add up ranges are
// evaluated here, straight from the sheet's cells. Mathematical, statistical and
// financial functions go to excelize, one call at a time on plain numbers: its
// own evaluation of whole formulas recurses through cells without limit, and
// differs from Excel's on comparisons, blanks and arrays.
package calc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet"
)

// The cap on work is a count and not a time, so that a workbook gives the same
// result on every machine. A step is about one look at one cell.
const (
	maxSteps     = 500_000_000
	stepsPerItem = 20 // for each byte that is parsed, and each row or cell that is listed
	// maxMatrix is the most values that one range or array may hold in memory.
	maxMatrix = 1 << 21
)

const (
	dependsOn   = "it depends on "
	tooMuchWork = "the workbook has too much to calculate; open it in Excel and save it"
)

// Fill gives each formula that has no saved value its result, flagged
// [sheet.Computed], or else the reason why there is none. It does next to
// nothing to a workbook that has no such formulas.
func Fill(wb *sheet.Workbook) { fill(wb, maxSteps) }

func fill(wb *sheet.Workbook, steps int) {
	if !slices.ContainsFunc(wb.Sheets, func(s *sheet.Sheet) bool {
		return slices.ContainsFunc(s.Cells, isUncalculated)
	}) {
		return
	}
	b := newBook(wb, steps)
	for _, g := range b.grids {
		for i := range g.cells {
			if g.states[i] == waiting {
				b.solve(place{g, i})
			}
		}
	}
	for _, g := range b.grids {
		g.writeBack()
	}
}

func isUncalculated(c sheet.Cell) bool { return c.Kind == sheet.Unknown && c.Flags&sheet.Formula != 0 }

// place is a cell.
type place struct {
	*grid
	index int
}

func (p place) String() string {
	c := p.cells[p.index]
	return p.Name + "!" + sheet.Address(int(c.Row), int(c.Col))
}

// solve settles a cell and all that it needs. A formula is tried, and if it
// meets cells that are still waiting it is tried again after them. The stack is
// explicit because a running balance is a chain as long as its sheet.
func (b *book) solve(first place) {
	for stack := []place{first}; len(stack) > 0; {
		p := stack[len(stack)-1]
		if p.states[p.index] != settled {
			p.states[p.index] = started
			if needs := b.try(p); len(needs) > 0 {
				slices.Reverse(needs)
				stack = append(stack, needs...)
				b.steps -= stepsPerItem * len(needs)
				continue
			}
		}
		stack = stack[:len(stack)-1]
	}
}

// try settles a cell, or returns the cells that it must wait for.
func (b *book) try(p place) (needs []place) {
	c := &p.cells[p.index]
	e := &evaluation{book: b, home: p.grid, row: int(c.Row), col: int(c.Col)}
	var result value
	if a := p.arrays[p.index]; a != nil {
		result = e.arrayElement(a)
	} else {
		result = e.scalar(e.formula(p.Formula(e.row, e.col)))
	}
	if len(e.needs) > 0 && b.steps >= 0 {
		return e.needs
	}
	p.states[p.index] = settled
	if !e.spend(1) || e.unknown != "" {
		c.String = p.intern(e.unknown)
		return nil
	}
	p.store(c, result)
	return nil
}

// evaluation is one try at one cell's formula.
type evaluation struct {
	*book
	home     *grid
	row, col int
	context  context
	// inArrayFormula says that the formula was entered as an array.
	inArrayFormula bool
	depth          int

	// Once either of these is set the result is void, whatever it comes to.
	needs   []place
	unknown string
}

// context says what a range of several cells means where one value is wanted.
type context uint8

const (
	// intersecting takes the cell that is in line with the formula.
	intersecting context = iota
	// elementwise gives an array of results.
	elementwise
	// doubtful is where versions of Excel differ.
	doubtful
)

func (e *evaluation) stopped() bool { return e.unknown != "" || len(e.needs) > 0 }

// giveUp makes the result unknown, for the first reason that is given.
func (e *evaluation) giveUp(format string, args ...any) value {
	if e.unknown == "" {
		e.unknown = fmt.Sprintf(format, args...)
	}
	return errValue
}

// spend reports whether there is still room for work.
func (e *evaluation) spend(steps int) bool {
	if e.steps -= steps; e.steps < 0 {
		e.unknown = tooMuchWork
	}
	return e.steps >= 0
}

func (e *evaluation) formula(text string) operand {
	if text == "" {
		return single(e.giveUp("it has no saved value, and the file does not hold its formula"))
	}
	if !e.spend(stepsPerItem * len(text)) {
		return single(errValue)
	}
	tree, ok := parse(text)
	if !ok {
		return single(e.giveUp("its formula has no saved value, and is written in a way that tieout cannot follow"))
	}
	return e.evaluate(tree)
}

// arrayElement returns this cell's share of an array formula's result.
func (e *evaluation) arrayElement(a *arrayFormula) value {
	row, col := e.row-a.Top, e.col-a.Left
	if a.result == nil {
		e.row, e.col, e.context, e.inArrayFormula = a.Top, a.Left, elementwise, true
		result := e.matrix(e.formula(e.home.Formula(a.Top, a.Left)))
		if e.stopped() {
			return errValue
		}
		a.result = result
	}
	return a.result.stretched(row, col)
}

// read returns the value of a cell, and notes if it has none yet or never will.
func (e *evaluation) read(p place) value {
	c := &p.cells[p.index]
	switch c.Kind {
	case sheet.Number, sheet.Date:
		return number(c.Number)
	case sheet.Text:
		return text(p.texts[c.String])
	case sheet.Bool:
		return boolean(c.Number != 0)
	case sheet.Error:
		return value{kind: errorKind, text: p.texts[c.String]}
	case sheet.Unknown:
	}
	switch reason := p.texts[c.String]; {
	case p.states[p.index] == waiting:
		e.needs = append(e.needs, p)
	case e.unknown != "":
	case p.states[p.index] == started:
		e.giveUp("it is part of a circular reference, through %s", p)
	case strings.HasPrefix(reason, dependsOn):
		e.unknown = reason
	default:
		e.giveUp("%s%s, which is unknown: %s", dependsOn, p, reason)
	}
	return errValue
}
