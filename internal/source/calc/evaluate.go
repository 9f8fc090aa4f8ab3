package calc

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet/a1"
)

func (e *evaluation) evaluate(n *node) operand {
	if e.unknown != "" {
		return single(errValue)
	}
	if strings.HasPrefix(n.Sheet, "[") || strings.Contains(n.Sheet, "]") {
		return single(e.giveUp("it refers to another workbook"))
	}
	switch n.Kind {
	case a1.Number:
		if v, ok := plainNumber(n.Text); ok {
			return single(number(v))
		}
		return single(e.giveUp("its formula has the malformed number %s", n.Text))
	case a1.String:
		return single(text(strings.ReplaceAll(strings.TrimSuffix(n.Text[1:], `"`), `""`, `"`)))
	case a1.Error:
		return single(value{kind: errorKind, text: strings.ToUpper(n.Unqualified())})
	case a1.Reference:
		return e.reference(n.Token)
	case a1.Name:
		return e.name(n.Token)
	case a1.Structured:
		return e.structured(n.Unqualified())
	case a1.Function:
		return e.call(n.Text, n.args)
	default:
		return e.operator(n)
	}
}

func (e *evaluation) operator(n *node) operand {
	switch {
	case n.Text == "":
		return operand{}
	case n.Text == "{":
		return e.arrayConstant(n.args)
	case n.Text == ":":
		return e.join(e.evaluate(n.args[0]), e.evaluate(n.args[1]))
	case len(n.args) == 2:
		return e.lift([]operand{e.evaluate(n.args[0]), e.evaluate(n.args[1])}, func(v []value) operand {
			result := e.binary(n.Text, v[0], v[1])
			// Excel hides the noise only in a formula's last step: 1.1-1-0.1 is 0, but 1.1-1-0.1=0 is false.
			if n.last && (n.Text == "+" || n.Text == "-") && isNoise(result.number, v[0].number) {
				result.number = 0
			}
			return single(result)
		})
	case n.Text == "+":
		return e.evaluate(n.args[0])
	case n.Text == "-":
		return e.lift([]operand{e.evaluate(n.args[0])}, func(v []value) operand { return single(e.binary("*", v[0], number(-1))) })
	}
	return e.lift([]operand{e.evaluate(n.args[0])}, func(v []value) operand { return single(e.binary("/", v[0], number(100))) })
}

func (e *evaluation) arrayConstant(rows []*node) operand {
	m := e.newMatrix(len(rows), len(rows[0].args))
	for i := range m.values {
		m.values[i] = e.scalar(e.evaluate(rows[i/m.cols].args[i%m.cols]))
	}
	return operand{array: m}
}

func (e *evaluation) binary(operator string, a, b value) value {
	switch {
	case precedence(operator) == 1:
	case operator == "&":
		a, b = e.toText(a), e.toText(b)
	default:
		a, b = e.toNumber(a), e.toNumber(b)
	}
	switch {
	case a.isError():
		return a
	case b.isError():
		return b
	case precedence(operator) == 1:
		return boolean(e.holds(operator, a, b))
	case operator == "&":
		return e.longText(a.text + b.text)
	}
	return arithmetic(operator, a.number, b.number)
}

// longText is text, for one that may have grown.
func (e *evaluation) longText(s string) value {
	if len(s) > maxText {
		return e.textTooLong()
	}
	e.spend(2 * len(s))
	return text(s)
}

func (e *evaluation) textTooLong() value {
	return e.giveUp("it makes a text longer than a cell can hold")
}

// holds applies a comparison. A blank is like 0, "" or FALSE, whichever it meets.
func (e *evaluation) holds(operator string, a, b value) bool {
	if a.kind == blankKind {
		a.kind = b.kind
	} else if b.kind == blankKind {
		b.kind = a.kind
	}
	if operator == "=" || operator == "<>" {
		return same(a, b) == (operator == "=")
	}
	return strings.IndexByte(operator, "<=>"[e.compare(a, b)+1]) >= 0
}

func arithmetic(operator string, a, b float64) value {
	switch {
	case operator == "+":
		return number(a + b)
	case operator == "-":
		return number(a - b)
	case operator == "*":
		return number(a * b)
	case operator == "/" && b == 0, operator == "^" && a == 0 && b < 0:
		return errDivision
	case operator == "/":
		return number(a / b)
	case a == 0 && b == 0:
		return errNumber
	}
	return number(math.Pow(a, b))
}

// lift applies a function of single values, to each element if any of args is an array.
func (e *evaluation) lift(args []operand, apply func([]value) operand) operand {
	values := make([]value, len(args))
	var arrays []*matrix
	rows, cols := 1, 1
	for i, arg := range args {
		if !e.isArray(arg) {
			values[i] = e.scalar(arg)
			continue
		}
		if arrays == nil {
			arrays = make([]*matrix, len(args))
		}
		arrays[i] = e.matrix(arg)
		rows, cols = max(rows, arrays[i].rows), max(cols, arrays[i].cols)
	}
	if e.stopped() {
		return single(errValue)
	}
	if arrays == nil {
		return apply(values)
	}
	result := e.newMatrix(rows, cols)
	for i := 0; i < len(result.values) && e.unknown == "" && e.spend(2*len(args)); i++ {
		for j, m := range arrays {
			if m != nil {
				values[j] = m.stretched(i/cols, i%cols)
			}
		}
		result.values[i] = e.scalar(apply(slices.Clone(values)))
	}
	return operand{array: result}
}

// isArray reports whether o gives many values where one is wanted.
func (e *evaluation) isArray(o operand) bool {
	return o.array != nil || e.context == elementwise && o.ref.grid != nil && !o.ref.isCell()
}

// scalar returns the one value that o stands for.
func (e *evaluation) scalar(o operand) value {
	r := o.ref
	switch {
	case o.array != nil:
		return o.array.at(0, 0)
	case r.grid == nil:
		return o.value
	case r.isCell():
		return e.cell(r.grid, r.Top, r.Left)
	case e.context == intersecting && r.Left == r.Right && r.Contains(e.row, r.Left):
		return e.cell(r.grid, e.row, r.Left)
	case e.context == intersecting && r.Top == r.Bottom && r.Contains(r.Top, e.col):
		return e.cell(r.grid, r.Top, e.col)
	}
	return e.needsArray()
}

func (e *evaluation) needsArray() value {
	return e.giveUp("it uses a range as an array but is not stored as an array formula, which versions of Excel treat differently")
}

// in evaluates n in another context. An array formula has only the one.
func (e *evaluation) in(c context, n *node) operand {
	if outer := e.context; outer != elementwise {
		e.context = c
		defer func() { e.context = outer }()
	}
	return e.evaluate(n)
}
