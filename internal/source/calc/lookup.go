package calc

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/sheet/a1"
)

func lookupFunctions() map[string]function {
	return map[string]function{
		"VLOOKUP":  {params: "vrn|b", apply: func(e *evaluation, args []operand) operand { return e.tableLookup(args, true) }},
		"HLOOKUP":  {params: "vrn|b", apply: func(e *evaluation, args []operand) operand { return e.tableLookup(args, false) }},
		"XLOOKUP":  {params: "vaa|rnn", apply: (*evaluation).xlookup},
		"LOOKUP":   {params: "vaa", apply: (*evaluation).lookup},
		"INDEX":    {params: "an|n", apply: (*evaluation).index},
		"OFFSET":   {params: "rnn|vv", apply: (*evaluation).offset},
		"INDIRECT": {params: "t", apply: (*evaluation).indirect},
		"MATCH": of("vr|n", func(e *evaluation, args []operand) value {
			i, failure := e.find(args[0].value, args[1], optional(args, 2, 1))
			if failure.isError() {
				return failure
			}
			return number(float64(i + 1))
		}),
		"TRANSPOSE": {params: "r", apply: (*evaluation).transpose},
		"ROWS":      extent(func(rows, _ int) int { return rows }),
		"COLUMNS":   extent(func(_, cols int) int { return cols }),
		"ROW":       position(true),
		"COLUMN":    position(false),
	}
}

// find returns where wanted is in a row or column: exactly for order 0, and
// else the last entry that is not past it, ascending for an order above 0.
func (e *evaluation) find(wanted value, in operand, order float64) (int, value) {
	entries, failure := e.entries(wanted, in)
	if failure.isError() || wanted.kind == blankKind {
		return 0, cmp.Or(failure, errNotAvailable)
	}
	found := -1
	if order == 0 {
		found = slices.IndexFunc(entries, e.matcher(wanted))
	}
	direction, previous := cmp.Compare(order, 0), value{}
	for i := 0; i < len(entries) && order != 0 && e.spend(4); i++ {
		v := entries[i]
		if v.kind != wanted.kind {
			continue
		}
		if previous.kind != blankKind && e.compare(previous, v) == direction {
			return 0, e.giveUp("it looks for the nearest match in a list that is not sorted, where the result is arbitrary")
		}
		if previous = v; e.compare(v, wanted) != direction {
			found = i
		}
	}
	if found < 0 {
		return 0, errNotAvailable
	}
	return found, value{}
}

// entries returns the values of a row or column, without the blanks beyond the sheet's last cell.
func (e *evaluation) entries(wanted value, in operand) ([]value, value) {
	switch rows, cols := in.size(); {
	case wanted.isError():
		return nil, wanted
	case in.isError():
		return nil, in.value
	case rows > 1 && cols > 1:
		return nil, errNotAvailable
	}
	m := e.matrix(in)
	if e.stopped() {
		return nil, errValue
	}
	return m.values, value{}
}

// line returns one row of o if down, and else one column.
func (e *evaluation) line(o operand, i int, down bool) operand {
	rows, cols := o.size()
	if down {
		return e.part(o, i, 0, 1, cols)
	}
	return e.part(o, 0, i, rows, 1)
}

// length returns how many rows o has if down, and else how many columns.
func (o operand) length(down bool) int {
	rows, cols := o.size()
	if down {
		return rows
	}
	return cols
}

func (e *evaluation) tableLookup(args []operand, down bool) operand {
	table, across := args[1], whole(args[2].number)-1
	i, failure := e.find(args[0].value, e.line(table, 0, !down), optional(args, 3, 1))
	switch {
	case failure.isError():
		return single(failure)
	case across < 0:
		return single(errValue)
	case across >= table.length(!down):
		return single(errReference)
	}
	return single(e.scalar(e.line(e.line(table, i, down), across, !down)))
}

func (e *evaluation) lookup(args []operand) operand {
	i, failure := e.find(args[0].value, args[1], 1)
	down := args[2].length(true) > 1
	switch {
	case failure.isError():
		return single(failure)
	case i >= args[2].length(down) || args[2].length(!down) > 1:
		return single(e.giveUp("it calls LOOKUP with ranges of different shapes"))
	}
	return single(e.scalar(e.line(args[2], i, down)))
}

func (e *evaluation) xlookup(args []operand) operand {
	wanted, mode, direction := args[0].value, whole(optional(args, 4, 0)), optional(args, 5, 1)
	down := args[1].length(true) > 1 || args[1].length(false) == 1 && args[2].length(true) == 1
	entries, failure := e.entries(wanted, args[1])
	switch {
	case args[1].length(down) != args[2].length(down) || args[1].length(!down) > 1:
		return single(errValue)
	case failure.isError():
		return single(failure)
	case wanted.kind == blankKind || mode < -1 || mode > 2 || direction != 1 && direction != -1:
		return single(e.giveUp("it calls XLOOKUP for a blank or in a mode that tieout does not calculate"))
	}
	matches := func(v value) bool { return same(v, wanted) }
	if mode == 2 {
		matches, mode = e.matcher(wanted), 0
	}
	found := -1
	for i := range entries {
		if direction < 0 {
			i = len(entries) - 1 - i
		}
		if v := entries[i]; matches(v) {
			found = i
			break
		} else if mode != 0 && v.kind == wanted.kind && e.spend(4) && e.compare(v, wanted) == mode && (found < 0 || e.compare(entries[found], v) == mode) {
			found = i
		}
	}
	switch {
	case found >= 0:
		return e.line(args[2], found, down)
	case mode != 0 && slices.ContainsFunc(entries, func(v value) bool { return v.kind != wanted.kind && v.kind != blankKind }):
		return single(e.giveUp("it looks for the nearest match among values of different kinds"))
	case len(args) > 3 && args[3] != (operand{}):
		return args[3]
	}
	return single(errNotAvailable)
}

func (e *evaluation) index(args []operand) operand {
	result := args[0]
	rows, cols := result.size()
	row, col := whole(args[1].number), whole(optional(args, 2, 0))
	if len(args) == 2 && rows == 1 {
		row, col = 0, row
	}
	switch {
	case result.isError():
		return result
	case row < 0 || col < 0:
		return single(errValue)
	case row > rows || col > cols:
		return single(errReference)
	case len(args) == 2 && row > 0 && cols > 1:
		return single(e.giveUp("it calls INDEX on a table without saying which column"))
	}
	if row > 0 {
		result = e.line(result, row-1, true)
	}
	if col > 0 {
		result = e.line(result, col-1, false)
	}
	return result
}

func (e *evaluation) offset(args []operand) operand {
	r := args[0].ref
	var size [2]int
	size[0], size[1] = args[0].size()
	for i, arg := range args[3:] {
		if arg.kind != blankKind {
			size[i] = whole(arg.number)
		}
		if arg.kind > numberKind || size[i] < 0 {
			r.grid = nil
		}
	}
	if r.grid == nil {
		return single(e.giveUp("it calls OFFSET with arguments that tieout does not calculate"))
	}
	return refer(r.grid, r.Top+whole(args[1].number), r.Left+whole(args[2].number), size[0], size[1])
}

func (e *evaluation) indirect(args []operand) operand {
	if tree, ok := parse(args[0].text); ok && (tree.Kind == a1.Reference || tree.Kind == a1.Name || tree.Kind == a1.Structured) {
		if result := e.evaluate(tree); result.ref.grid != nil {
			return result
		}
	}
	return single(e.giveUp("it calls INDIRECT with %.40q, which tieout cannot follow", args[0].text))
}

func (e *evaluation) transpose(args []operand) operand {
	if !e.inArrayFormula && args[0].array == nil {
		return single(e.needsArray())
	}
	from := e.matrix(args[0])
	to := e.newMatrix(from.cols, from.rows)
	for i := range to.values {
		to.values[i] = from.at(i%to.cols, i/to.cols)
	}
	return operand{array: to}
}

func extent(pick func(rows, cols int) int) function {
	return of("a", func(_ *evaluation, args []operand) value {
		if args[0].isError() {
			return args[0].value
		}
		return number(float64(pick(args[0].size())))
	})
}

// position is ROW if down, and else COLUMN.
func position(down bool) function {
	return function{params: "|r", apply: func(e *evaluation, args []operand) operand {
		if len(args) == 0 {
			if e.inArrayFormula && e.depth == 0 {
				return single(e.giveUp("it is an array formula that asks for its own position"))
			}
			args = []operand{refer(e.home, e.row, e.col, 1, 1)}
		}
		first, rows, cols := args[0].ref.Top, args[0].length(true), 1
		if !down {
			first, rows, cols = args[0].ref.Left, 1, args[0].length(false)
		}
		switch {
		case args[0].ref.grid == nil:
			return single(e.giveUp("it asks for the position of something that is not a range"))
		case rows*cols == 1 || e.context == intersecting:
			return single(number(float64(first + 1)))
		case e.context == doubtful:
			return single(e.needsArray())
		}
		m := e.newMatrix(rows, cols)
		for i := range m.values {
			m.values[i] = number(float64(first + 1 + i))
		}
		return operand{array: m}
	}}
}
