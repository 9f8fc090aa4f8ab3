package calc

import (
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/say"
)

// function is one that formulas may call.
type function struct {
	// params has a letter for each parameter. Those after a | are optional, and
	// those after a * repeat as a group.
	//
	//	n, t, b  one value, made a number, a text or a truth value; an error is the result
	//	v        one value as it is, which may be an error
	//	r        a reference or an array, not yet read
	//	a        like r, but evaluated as an array formula would be
	params string
	apply  func(e *evaluation, args []operand) operand
	// choose takes the place of apply where not all arguments are evaluated.
	choose func(e *evaluation, args []*node) operand
}

// of is a function whose result is one value.
func of(params string, apply func(e *evaluation, args []operand) value) function {
	return function{params: params, apply: func(e *evaluation, args []operand) operand { return single(apply(e, args)) }}
}

func functions() map[string]function {
	all := map[string]function{}
	for _, family := range []map[string]function{
		logicFunctions(), mathFunctions(), aggregateFunctions(), criteriaFunctions(),
		lookupFunctions(), textFunctions(), dateFunctions(), financeFunctions(), libraryFunctions(),
	} {
		maps.Copy(all, family)
	}
	return all
}

// letters returns the letter of each of count arguments, if the function takes so many.
func (f function) letters(count int) (string, bool) {
	fixed, group, _ := strings.Cut(f.params, "*")
	required, optional, _ := strings.Cut(fixed, "|")
	letters := required + optional
	if group != "" && count > len(letters) {
		letters += strings.Repeat(group, (count-len(letters))/len(group))
	}
	return letters[:min(count, len(letters))], len(required) <= count && count <= len(letters)
}

func (e *evaluation) call(name string, args []*node) operand {
	f, supported := e.functions[name]
	letters, fits := f.letters(len(args))
	switch {
	case name == "NOW" || name == "TODAY":
		return single(e.giveUp("it uses %s, which depends on the clock", name))
	case name == "RAND" || name == "RANDBETWEEN" || name == "RANDARRAY":
		return single(e.giveUp("it uses %s, which gives random numbers", name))
	case !supported:
		return single(e.giveUp("it uses the function %s, which tieout does not calculate; open the workbook in Excel and save it", name))
	case !fits:
		return single(e.giveUp("it calls %s with %s, which tieout does not calculate", name, say.Count(len(args), "argument")))
	case f.choose != nil:
		return f.choose(e, args)
	}
	operands := make([]operand, len(args))
	var singles []operand
	for i, arg := range args {
		switch letters[i] {
		case 'r':
			operands[i] = e.in(doubtful, arg)
		case 'a':
			operands[i] = e.in(elementwise, arg)
		default:
			singles = append(singles, e.evaluate(arg))
		}
	}
	return e.lift(singles, func(values []value) operand { return e.apply(f, letters, slices.Clone(operands), values) })
}

// apply converts values, puts them among the other arguments and calls f.
func (e *evaluation) apply(f function, letters string, args []operand, values []value) operand {
	for i, letter := range []byte(letters) {
		if letter == 'r' || letter == 'a' {
			continue
		}
		v := values[0]
		switch values = values[1:]; letter {
		case 'n':
			v = e.toNumber(v)
		case 't':
			v = e.toText(v)
		case 'b':
			v = toBool(v)
		}
		if args[i] = single(v); v.isError() && letter != 'v' {
			return args[i]
		}
		e.spend(len(v.text))
	}
	return f.apply(e, args)
}

// optional returns the number of an argument that may have been left out.
func optional(args []operand, i int, otherwise float64) float64 {
	if i < len(args) {
		return args[i].number
	}
	return otherwise
}

// whole drops a number's fraction, and holds it to a size that is safe to calculate with.
func whole(v float64) int { return int(max(-1e9, min(v, 1e9))) }
