package calc

import (
	"cmp"
	"math"
)

// financeFunctions are those where excelize will not do: its NPV reads only the
// first cell of a range, and its rates can be below -100% or stop at 8 digits.
func financeFunctions() map[string]function {
	return map[string]function{
		"NPV": of("nr*r", func(e *evaluation, args []operand) value {
			flows, failure := e.numbers(args[1:]...)
			if args[0].number == -1 {
				return errDivision
			}
			e.spend(stepsPerFlow * len(flows))
			return cmp.Or(failure, number(presentValue(args[0].number, flows, func(i int) float64 { return float64(i + 1) })))
		}),
		"IRR": of("r|n", func(e *evaluation, args []operand) value {
			flows, failure := e.numbers(args[0])
			if failure.isError() {
				return failure
			}
			return e.solveRate(len(flows), func(rate float64) float64 {
				return presentValue(rate, flows, func(i int) float64 { return float64(i) })
			})
		}),
		"XIRR": of("rr|n", (*evaluation).datedRate),
		"RATE": of("nnn|nnn", func(e *evaluation, args []operand) value {
			periods, payment, present, future := args[0].number, args[1].number, args[2].number, optional(args, 3, 0)
			return e.solveRate(1, func(rate float64) float64 {
				growth := math.Expm1(periods * math.Log1p(rate))
				annuity := periods
				if rate != 0 {
					annuity = growth / rate
				}
				if optional(args, 4, 0) != 0 {
					annuity *= 1 + rate
				}
				return (present*(1+growth) + payment*annuity + future) / max(1, 1+growth)
			})
		}),
	}
}

const stepsPerFlow = 5

func presentValue(rate float64, flows []float64, periodOf func(i int) float64) (total float64) {
	for i, flow := range flows {
		total += flow / math.Pow(1+rate, periodOf(i))
	}
	return total
}

func (e *evaluation) datedRate(args []operand) value {
	flows, failure := e.libraryArgument("XIRR", 'p', args)
	dates, dateFailure := e.libraryArgument("XIRR", 'p', args[1:])
	if failure = cmp.Or(failure, dateFailure); failure.isError() {
		return failure
	}
	if len(flows) != len(dates) || flows[0] == 0 || least(dates).number < dates[0] {
		return e.giveUp("it calls XIRR with dates or a first payment that Excel does not handle")
	}
	return e.solveRate(len(flows), func(rate float64) float64 {
		return presentValue(rate, flows, func(i int) float64 { return (math.Floor(dates[i]) - math.Floor(dates[0])) / 365 })
	})
}

// solveRate finds the rate between -90% and 10,000% at which worth is zero. If
// there are several, which one Excel finds depends on its method.
func (e *evaluation) solveRate(flows int, worth func(rate float64) float64) value {
	const intervals, halvings = 500, 64
	if e.stopped() || !e.spend((intervals+halvings)*stepsPerFlow*(flows+1)) {
		return errValue
	}
	var low, high float64
	roots, previous, wasWorth := 0, 0.0, math.NaN()
	for i := range intervals + 1 {
		rate := 0.1*math.Pow(1010, float64(i)/intervals) - 1
		isWorth := worth(rate)
		if isWorth == 0 {
			continue
		}
		if wasWorth < 0 && isWorth > 0 || wasWorth > 0 && isWorth < 0 {
			low, high, roots = previous, rate, roots+1
		}
		previous, wasWorth = rate, isWorth
	}
	if roots != 1 {
		return e.giveUp("it looks for a rate of return, and no single rate fits")
	}
	for range halvings {
		if middle := (low + high) / 2; (worth(middle) < 0) == (worth(low) < 0) {
			low = middle
		} else {
			high = middle
		}
	}
	return number(low)
}
