package calc

import (
	"math"

	"github.com/shopspring/decimal"

	"github.com/tieout/tieout/internal/figure"
)

// mathFunctions are those that turn on a half or a whole, where binary noise
// would decide, and those too common to pay for a call to the library.
func mathFunctions() map[string]function {
	return map[string]function{
		"ROUND":        rounding("nn", decimal.Decimal.Round),
		"ROUNDUP":      rounding("nn", decimal.Decimal.RoundUp),
		"ROUNDDOWN":    rounding("nn", decimal.Decimal.RoundDown),
		"TRUNC":        rounding("n|n", decimal.Decimal.RoundDown),
		"INT":          rounding("n", decimal.Decimal.RoundFloor),
		"MROUND":       toMultiple(decimal.Decimal.Round, func(v, step float64) bool { return v*step < 0 }),
		"CEILING":      toMultiple(decimal.Decimal.RoundCeil, func(v, step float64) bool { return v > 0 && step < 0 }),
		"FLOOR":        toMultiple(decimal.Decimal.RoundFloor, func(v, step float64) bool { return v > 0 && step < 0 }),
		"ABS":          of("n", func(_ *evaluation, args []operand) value { return number(math.Abs(args[0].number)) }),
		"POWER":        of("nn", func(_ *evaluation, args []operand) value { return arithmetic("^", args[0].number, args[1].number) }),
		"ISEVEN":       parity(0),
		"ISODD":        parity(1),
		"CEILING.MATH": towards(decimal.Decimal.RoundCeil),
		"FLOOR.MATH":   towards(decimal.Decimal.RoundFloor),
		"MOD": of("nn", func(_ *evaluation, args []operand) value {
			v, divisor := args[0].number, args[1].number
			if divisor == 0 {
				return errDivision
			}
			rest := math.Mod(v, divisor)
			if rest != 0 && (rest < 0) != (divisor < 0) {
				rest += divisor
			}
			return number(rest)
		}),
		"N": of("v", func(_ *evaluation, args []operand) value {
			if args[0].isError() {
				return args[0].value
			}
			return number(args[0].number)
		}),
	}
}

// stepsPerRounding is what decimal arithmetic costs.
const stepsPerRounding = 100

func rounding(params string, round func(decimal.Decimal, int32) decimal.Decimal) function {
	return of(params, func(e *evaluation, args []operand) value {
		e.spend(stepsPerRounding)
		places := max(-330, min(whole(optional(args, 1, 0)), 330))
		return number(round(figure.FromFloat(args[0].number), int32(places)).InexactFloat64())
	})
}

func toMultiple(round func(decimal.Decimal, int32) decimal.Decimal, invalid func(v, step float64) bool) function {
	return of("nn", func(e *evaluation, args []operand) value {
		e.spend(stepsPerRounding)
		v, step := args[0].number, args[1].number
		switch {
		case step == 0:
			return e.giveUp("it rounds to a multiple of zero")
		case invalid(v, step) || math.IsInf(v/step, 0):
			return errNumber
		}
		return number(round(figure.FromFloat(v/step), 0).Mul(figure.FromFloat(step)).InexactFloat64())
	})
}

// towards rounds to a multiple of a step whose sign does not matter.
func towards(round func(decimal.Decimal, int32) decimal.Decimal) function {
	signed := toMultiple(round, func(_, _ float64) bool { return false })
	return function{params: "n|n", apply: func(e *evaluation, args []operand) operand {
		return signed.apply(e, []operand{args[0], single(number(math.Abs(optional(args, 1, 1))))})
	}}
}

func parity(remainder float64) function {
	return of("n", func(_ *evaluation, args []operand) value {
		return boolean(math.Mod(math.Trunc(math.Abs(args[0].number)), 2) == remainder)
	})
}
