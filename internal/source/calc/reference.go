package calc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
)

// reference is an area of a sheet. The zero value is none.
type reference struct {
	grid *grid
	sheet.Area
}

func (r reference) isCell() bool { return r.Top == r.Bottom && r.Left == r.Right }

// refer returns a reference to an area that starts at top and left, if that is on the sheet.
func refer(g *grid, top, left, rows, cols int) operand {
	if top < 0 || left < 0 || rows < 1 || cols < 1 || top+rows > a1.MaxRows || left+cols > a1.MaxColumns {
		return single(errReference)
	}
	return operand{ref: reference{g, sheet.Area{Top: top, Left: left, Bottom: top + rows - 1, Right: left + cols - 1}}}
}

func (o operand) size() (rows, cols int) {
	if o.array != nil {
		return o.array.rows, o.array.cols
	}
	return o.ref.Bottom - o.ref.Top + 1, o.ref.Right - o.ref.Left + 1
}

// isPlain reports whether o is one value, and not a reference or an array.
func (o operand) isPlain() bool { return o.array == nil && o.ref.grid == nil }

// part returns a rectangle of o, without reading any cell.
func (e *evaluation) part(o operand, top, left, rows, cols int) operand {
	switch {
	case o.ref.grid != nil:
		return refer(o.ref.grid, o.ref.Top+top, o.ref.Left+left, rows, cols)
	case o.array == nil:
		return o
	case rows*cols == 1:
		return single(o.array.at(top, left))
	}
	m := e.newMatrix(rows, cols)
	for i := range m.values {
		m.values[i] = o.array.at(top+i/cols, left+i%cols)
	}
	return operand{array: m}
}

func (e *evaluation) cell(g *grid, row, col int) value {
	if from, to := g.span(row, col, col); from < to {
		return e.read(place{g, from})
	}
	return value{}
}

// matrix returns all the values of o, and charges for one pass over them.
func (e *evaluation) matrix(o operand) *matrix {
	const worthKeeping = 32
	if o.isPlain() {
		return matrixOf(o.value)
	}
	m := cmp.Or(o.array, e.loaded[o.ref])
	if m == nil {
		if m = e.load(o); len(m.values) >= worthKeeping && !e.stopped() {
			if e.loadedSize += len(m.values); e.loadedSize > maxMatrix {
				clear(e.loaded)
				e.loadedSize = len(m.values)
			}
			e.loaded[o.ref] = m
		}
	}
	if !e.spend(len(m.values)) {
		return matrixOf(errValue)
	}
	return m
}

func (e *evaluation) load(o operand) *matrix {
	r := o.ref
	rows, cols := o.size()
	m := e.newMatrix(max(0, min(rows, r.grid.height()-r.Top)), max(0, min(cols, r.grid.width-r.Left)))
	if e.unknown != "" {
		return matrixOf(errValue)
	}
	m.rows, m.cols = rows, cols
	for row := range min(m.storedRows, len(m.values)) {
		from, to := r.grid.span(r.Top+row, r.Left, r.Right)
		for i := from; i < to; i++ {
			m.values[row*m.storedCols+int(r.grid.cells[i].Col)-r.Left] = e.read(place{r.grid, i})
		}
	}
	return m
}

func (e *evaluation) reference(t a1.Token) operand {
	area := sheet.Area{Top: min(t.From.Row, t.To.Row), Left: min(t.From.Col, t.To.Col), Bottom: max(t.From.Row, t.To.Row), Right: max(t.From.Col, t.To.Col)}
	if area.Top == a1.Whole {
		area.Top, area.Bottom = 0, a1.MaxRows-1
	}
	if area.Left == a1.Whole {
		area.Left, area.Right = 0, a1.MaxColumns-1
	}
	if t.Sheet == "" {
		return operand{ref: reference{e.home, area}}
	}
	firstName, lastName, isRun := strings.Cut(strings.ToLower(t.Sheet), ":")
	first, found := e.gridIndex[firstName]
	last, foundLast := e.gridIndex[lastName]
	switch {
	case !found || isRun && !foundLast:
		return single(e.giveUp("it refers to the sheet %q, which the workbook does not have", t.Sheet))
	case !isRun:
		return operand{ref: reference{e.grids[first], area}}
	case e.context == intersecting:
		return single(errReference)
	}
	// Only functions such as SUM take a run of sheets, and they mind no shape.
	var values []value
	for _, g := range e.grids[min(first, last) : max(first, last)+1] {
		if values = append(values, e.matrix(operand{ref: reference{g, area}}).values...); len(values) > maxMatrix {
			break
		}
	}
	return e.column(values)
}

// join is the range operator between two references that were worked out.
func (e *evaluation) join(a, b operand) operand {
	switch {
	case a.isError():
		return a
	case b.isError():
		return b
	case a.ref.grid == nil || a.ref.grid != b.ref.grid:
		return single(e.giveUp("it makes a range of things that are not on one sheet"))
	}
	x, y := a.ref, b.ref
	return operand{ref: reference{x.grid, sheet.Area{Top: min(x.Top, y.Top), Left: min(x.Left, y.Left), Bottom: max(x.Bottom, y.Bottom), Right: max(x.Right, y.Right)}}}
}

func (e *evaluation) name(t a1.Token) operand {
	const maxDepth = 16
	name := strings.ToLower(t.Unqualified())
	if name == "true" || name == "false" {
		return single(boolean(name == "true"))
	}
	formula := cmp.Or(e.names[scopedName{strings.ToLower(cmp.Or(t.Sheet, e.home.Name)), name}], e.names[scopedName{"", name}])
	_, isTable := e.tables[name]
	switch {
	case isTable:
		return e.structured(name + "[]")
	case formula == "":
		return single(e.giveUp("it uses the name %s, which the workbook does not define", t.Text))
	case e.depth == maxDepth:
		return single(e.giveUp("the name %s is defined by way of itself", t.Text))
	}
	// Excel evaluates what a name stands for as it does an array formula.
	context, inArrayFormula := e.context, e.inArrayFormula
	e.context, e.inArrayFormula, e.depth = elementwise, true, e.depth+1
	result := e.formula(a1.Shift(formula, e.row, e.col))
	e.context, e.inArrayFormula, e.depth = context, inArrayFormula, e.depth-1
	return result
}

// structured follows a reference such as Sales[Amount] or Sales[[#This Row],[Jan]:[Mar]].
func (e *evaluation) structured(written string) operand {
	name, items, _ := strings.Cut(written, "[")
	t, found := e.tables[strings.ToLower(name)]
	for _, own := range e.home.Tables {
		if name == "" && own.Area.Contains(e.row, e.col) {
			t, found = table{own, e.home}, true
		}
	}
	e.spend(len(e.home.Tables) + len(t.Columns))
	var rows, cols []int // the first and last of each item
	for _, item := range splitItems(items) {
		if some, ok := t.rows(item, e.row); ok {
			rows = append(rows, some...)
		} else if col := slices.IndexFunc(t.Columns, func(c string) bool { return strings.EqualFold(c, item) }); col >= 0 {
			cols = append(cols, t.Area.Left+col)
		} else {
			found = false
		}
	}
	if rows == nil {
		rows, _ = t.rows("#Data", e.row)
	}
	if cols == nil {
		cols = []int{t.Area.Left, t.Area.Right}
	}
	if !found || rows[0] > rows[1] {
		return single(e.giveUp("it refers to %s, which is no table or column of this workbook", written))
	}
	return refer(t.grid, slices.Min(rows), slices.Min(cols), slices.Max(rows)-slices.Min(rows)+1, slices.Max(cols)-slices.Min(cols)+1)
}

// rows returns the first and last row that an item such as #Totals stands for.
func (t table) rows(item string, current int) ([]int, bool) {
	first, last := t.Area.Top+t.HeaderRows, t.Area.Bottom-t.TotalRows
	switch strings.ToLower(item) {
	case "#all":
		return []int{t.Area.Top, t.Area.Bottom}, true
	case "#data":
		return []int{first, last}, true
	case "#headers":
		return []int{t.Area.Top, first - 1}, t.HeaderRows > 0
	case "#totals":
		return []int{last + 1, t.Area.Bottom}, t.TotalRows > 0
	case "#this row":
		return []int{current, current}, first <= current && current <= last
	}
	return nil, false
}

// splitItems returns the items of a structured reference, given all after its first bracket.
func splitItems(written string) (items []string) {
	if rest, ok := strings.CutPrefix(written, "@"); ok {
		items, written = []string{"#This Row"}, rest
	}
	var item []byte
	inside := true
	for i := 0; i < len(written); i++ {
		switch c := written[i]; {
		case c == '\'' && i+1 < len(written):
			i++
			item = append(item, written[i])
		case c == '[':
			item, inside = nil, true
		case c == ']':
			if inside && len(item) > 0 {
				items = append(items, string(item))
			}
			inside = false
		default:
			item = append(item, c)
		}
	}
	return items
}
