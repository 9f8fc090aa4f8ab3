package calc

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet"
)

func aggregateFunctions() map[string]function {
	return map[string]function{
		"SUM":     aggregate(sum),
		"AVERAGE": aggregate(average),
		"MIN":     aggregate(least),
		"MAX":     aggregate(greatest),
		"PRODUCT": aggregate(product),
		"COUNT": counting(func(e *evaluation, v value, direct bool) bool {
			return v.kind == numberKind || direct && !e.toNumber(v).isError()
		}),
		"COUNTA": counting(func(_ *evaluation, v value, direct bool) bool { return direct || v.kind != blankKind }),
		"COUNTBLANK": of("r", func(e *evaluation, args []operand) value {
			return e.whereAll(nil, []operand{args[0], single(text(""))})
		}),
		"SUMPRODUCT": of("a*a", (*evaluation).sumProduct),
		"SUBTOTAL":   of("nr*r", (*evaluation).subtotal),
		"RANK":       of("nr|n", (*evaluation).rank),
		"RANK.EQ":    of("nr|n", (*evaluation).rank),
	}
}

func sum(numbers []float64) value {
	total := 0.0
	for _, v := range numbers {
		total = add(total, v)
	}
	return number(total)
}

func average(numbers []float64) value {
	total := sum(numbers)
	if total.isError() {
		return total
	}
	return arithmetic("/", total.number, float64(len(numbers)))
}

func least(numbers []float64) value    { return fold(numbers, math.Min) }
func greatest(numbers []float64) value { return fold(numbers, math.Max) }
func product(numbers []float64) value {
	return fold(numbers, func(a, b float64) float64 { return a * b })
}

// fold gives 0 for no numbers, as Excel does.
func fold(numbers []float64, combine func(a, b float64) float64) value {
	result := 0.0
	for i, v := range numbers {
		if i > 0 {
			v = combine(result, v)
		}
		result = v
	}
	return number(result)
}

func aggregate(reduce func([]float64) value) function {
	return of("r*r", func(e *evaluation, args []operand) value {
		numbers, failure := e.numbers(args...)
		if failure.isError() {
			return failure
		}
		return reduce(numbers)
	})
}

// numbers collects the numbers of args, and the first error. Text and truth
// values count when given directly, and not in a range. It reads all of args
// even after an error, so that every cell to wait for is found in one try.
func (e *evaluation) numbers(args ...operand) (numbers []float64, failure value) {
	for _, arg := range args {
		if arg.isPlain() {
			arg.value = e.toNumber(arg.value)
		}
		values := e.matrix(arg).values
		if numbers = slices.Grow(numbers, len(values)); len(numbers) > maxMatrix {
			return nil, e.tooLarge()
		}
		for _, v := range values {
			if v.kind == numberKind {
				numbers = append(numbers, v.number)
			} else if v.isError() {
				failure = cmp.Or(failure, v)
			}
		}
	}
	return numbers, failure
}

func counting(counts func(e *evaluation, v value, direct bool) bool) function {
	return of("r*r", func(e *evaluation, args []operand) value {
		count := 0.0
		for _, arg := range args {
			for _, v := range e.matrix(arg).values {
				if counts(e, v, arg.isPlain()) {
					count++
				}
			}
		}
		return number(count)
	})
}

func (e *evaluation) sumProduct(args []operand) value {
	factors := make([]*matrix, len(args))
	for i, arg := range args {
		factors[i] = e.matrix(arg)
	}
	for _, m := range factors {
		if !m.sameShape(factors[0]) {
			return errValue
		}
		if i := slices.IndexFunc(m.values, value.isError); i >= 0 {
			return m.values[i]
		}
	}
	first, total := factors[0], 0.0
	for i := 0; i < len(first.values) && e.spend(len(factors)); i++ {
		term := 1.0
		for _, m := range factors {
			if v := m.at(i/first.storedCols, i%first.storedCols); v.kind == numberKind {
				term *= v.number
			} else {
				term = 0
			}
		}
		total = add(total, term)
	}
	return number(total)
}

// subtotal leaves out other subtotals. Codes above 100 leave out all hidden
// rows; the others only those that a filter hides, which a file does not record.
func (e *evaluation) subtotal(args []operand) value {
	code := whole(args[0].number)
	name := map[int]string{1: "AVERAGE", 2: "COUNT", 3: "COUNTA", 4: "MAX", 5: "MIN", 6: "PRODUCT", 7: "STDEV", 8: "STDEVP", 9: "SUM", 10: "VAR", 11: "VARP"}[code%100]
	if name == "" || code > 111 || slices.ContainsFunc(args[1:], func(o operand) bool { return o.ref.grid == nil }) {
		return e.giveUp("it calls SUBTOTAL with arguments that tieout does not calculate")
	}
	var values []value
	for _, arg := range args[1:] {
		r := arg.ref
		for row := r.Top; row <= r.Bottom && row < r.grid.height() && e.spend(4) && len(values) <= maxMatrix; row++ {
			from, to := r.grid.span(row, r.Left, r.Right)
			if r.grid.HiddenRows[row] && from < to && code < 100 {
				return e.giveUp("it is a subtotal of hidden rows, which counts them only if no filter hid them")
			}
			for i := from; i < to && !r.grid.HiddenRows[row]; i++ {
				if p := (place{r.grid, i}); !e.isSubtotal(p) {
					values = append(values, e.read(p))
				}
			}
		}
	}
	return e.functions[name].apply(e, []operand{e.column(values)}).value
}

func (e *evaluation) isSubtotal(p place) bool {
	c := p.cells[p.index]
	if e.spend(4); c.Flags&sheet.Formula == 0 {
		return false
	}
	formula := strings.ToUpper(p.Formula(int(c.Row), int(c.Col)))
	e.spend(stepsPerItem * len(formula))
	return strings.Contains(formula, "SUBTOTAL(") || strings.Contains(formula, "AGGREGATE(")
}

func (e *evaluation) rank(args []operand) value {
	numbers, failure := e.numbers(args[1])
	switch {
	case failure.isError():
		return e.giveUp("it ranks a range that holds an error")
	case !slices.Contains(numbers, args[0].number):
		return errNotAvailable
	}
	rank, ascending := 1.0, optional(args, 2, 0) != 0
	for _, v := range numbers {
		if v != args[0].number && (v < args[0].number) == ascending {
			rank++
		}
	}
	return number(rank)
}
