package calc

import "slices"

func logicFunctions() map[string]function {
	is := func(test func(value) bool) function {
		return of("v", func(_ *evaluation, args []operand) value { return boolean(test(args[0].value)) })
	}
	constant := func(v value) function { return of("", func(*evaluation, []operand) value { return v }) }
	isNotAvailable := func(v value) bool { return v == errNotAvailable }
	return map[string]function{
		"IF":      {params: "vv|v", choose: chooser(pickIf)},
		"IFS":     {params: "vv*vv", choose: chooser(pickIfs)},
		"CHOOSE":  {params: "vv*v", choose: chooser(pickNumbered)},
		"SWITCH":  {params: "vvv*v", choose: chooser(pickSwitch)},
		"IFERROR": {params: "vv", choose: chooser(pickFallback(value.isError))},
		"IFNA":    {params: "vv", choose: chooser(pickFallback(isNotAvailable))},
		"AND":     truths(func(yes, all int) bool { return yes == all }),
		"OR":      truths(func(yes, _ int) bool { return yes > 0 }),
		"XOR":     truths(func(yes, _ int) bool { return yes%2 == 1 }),
		"NOT":     of("b", func(_ *evaluation, args []operand) value { return boolean(args[0].number == 0) }),
		"TRUE":    constant(boolean(true)),
		"FALSE":   constant(boolean(false)),
		"NA":      constant(errNotAvailable),

		"ISBLANK":   is(func(v value) bool { return v.kind == blankKind }),
		"ISNUMBER":  is(func(v value) bool { return v.kind == numberKind }),
		"ISTEXT":    is(func(v value) bool { return v.kind == textKind }),
		"ISNONTEXT": is(func(v value) bool { return v.kind != textKind }),
		"ISLOGICAL": is(func(v value) bool { return v.kind == boolKind }),
		"ISERROR":   is(value.isError),
		"ISERR":     is(func(v value) bool { return v.isError() && !isNotAvailable(v) }),
		"ISNA":      is(isNotAvailable),
	}
}

// picker chooses among count arguments. It gets the first as a value, and asks
// for the others that it needs.
type picker func(e *evaluation, first value, count int, arg func(i int) operand) operand

// chooser evaluates only the arguments that pick asks for, so that a branch
// that is not taken cannot make a result unknown. Over an array it needs all.
func chooser(pick picker) func(*evaluation, []*node) operand {
	return func(e *evaluation, args []*node) operand {
		first := e.evaluate(args[0])
		if !e.isArray(first) {
			return pick(e, e.scalar(first), len(args), func(i int) operand {
				if e.stopped() {
					return single(errValue)
				}
				if args[i].Text == "" {
					return single(number(0))
				}
				return e.evaluate(args[i])
			})
		}
		if !e.inArrayFormula {
			return single(e.needsArray())
		}
		operands := []operand{first}
		for _, arg := range args[1:] {
			operands = append(operands, e.evaluate(arg))
		}
		return e.lift(operands, func(v []value) operand {
			return single(orZero(pick(e, v[0], len(v), func(i int) operand { return single(v[i]) }).value))
		})
	}
}

func orZero(v value) value {
	if v.kind == blankKind {
		return number(0)
	}
	return v
}

// test returns an argument that a choice depends on.
func (e *evaluation) test(o operand) value {
	if e.isArray(o) {
		return e.needsArray()
	}
	return e.scalar(o)
}

func pickIf(_ *evaluation, first value, count int, arg func(int) operand) operand {
	switch condition := toBool(first); {
	case condition.number != 0:
		return arg(1)
	case condition.isError() || count == 2:
		return single(condition)
	}
	return arg(2)
}

func pickIfs(e *evaluation, first value, count int, arg func(int) operand) operand {
	for i := 0; i < count; i += 2 {
		if i > 0 {
			first = e.test(arg(i))
		}
		if condition := toBool(first); condition.isError() {
			return single(condition)
		} else if condition.number != 0 {
			return arg(i + 1)
		}
	}
	return single(errNotAvailable)
}

func pickNumbered(e *evaluation, first value, count int, arg func(int) operand) operand {
	switch n := e.toNumber(first); {
	case n.isError():
		return single(n)
	case n.number < 1 || whole(n.number) >= count:
		return single(errValue)
	default:
		return arg(whole(n.number))
	}
}

func pickSwitch(e *evaluation, first value, count int, arg func(int) operand) operand {
	for i := 1; i+1 < count; i += 2 {
		if equal := e.binary("=", first, e.test(arg(i))); equal.isError() {
			return single(equal)
		} else if equal.number != 0 {
			return arg(i + 1)
		}
	}
	if count%2 == 0 {
		return arg(count - 1)
	}
	return single(errNotAvailable)
}

func pickFallback(fails func(value) bool) picker {
	return func(_ *evaluation, first value, _ int, arg func(int) operand) operand {
		if fails(first) {
			return arg(1)
		}
		return single(orZero(first))
	}
}

// truths is a function of how many of its arguments are true.
func truths(decide func(yes, all int) bool) function {
	return of("r*r", func(e *evaluation, args []operand) value {
		var found []value
		for _, arg := range args {
			for _, v := range e.matrix(arg).values {
				if arg.isPlain() || v.kind != textKind && v.kind != blankKind {
					found = append(found, toBool(v))
				}
			}
		}
		if i := slices.IndexFunc(found, value.isError); i >= 0 {
			return found[i]
		}
		if len(found) == 0 {
			return errValue
		}
		yes := 0
		for _, v := range found {
			yes += int(v.number)
		}
		return boolean(decide(yes, len(found)))
	})
}
