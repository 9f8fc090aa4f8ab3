package calc

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// libraryFunctions are those of excelize that agree with LibreOffice over random
// arguments. Their parameters are written as for a [function], with these letters:
//
//	n  a number
//	+  a number above 0
//	c  a number of periods, which excelize loops over
//	d  a date
//	l  a list, of which only the numbers count
//	p  a list that pairs with another, and so must be all numbers
//	m  the numbers of this and all later arguments, as one list
func libraryFunctions() map[string]function {
	all := map[string]function{}
	for params, names := range map[string]string{
		"":        "PI",
		"n":       "SQRT EXP LN LOG10 SIGN SIN COS TAN ASIN ACOS ATAN SINH COSH TANH DEGREES RADIANS NORMSDIST NORMSINV NORM.S.INV",
		"n|n":     "LOG",
		"nn":      "QUOTIENT ATAN2 EFFECT NOMINAL",
		"nnn":     "SLN RRI PDURATION STANDARDIZE NORMINV NORM.INV",
		"nnnn":    "SYD",
		"nnn|nn":  "PMT PV FV NPER",
		"ncnn|nn": "IPMT PPMT",
		"+c+ccn":  "CUMIPMT CUMPRINC",
		"nnnc|n":  "DB DDB",
		"c":       "FACT",
		"cc":      "COMBIN PERMUT",
		"m":       "MEDIAN MODE MODE.SNGL STDEV STDEV.S STDEVP STDEV.P VAR VAR.S VARP VAR.P SUMSQ",
		"ln":      "LARGE SMALL PERCENTILE PERCENTILE.INC PERCENTILE.EXC QUARTILE QUARTILE.INC QUARTILE.EXC",
		"lnn":     "MIRR",
		"pp":      "CORREL SLOPE INTERCEPT RSQ COVAR COVARIANCE.P COVARIANCE.S",
		"npp":     "XNPV FORECAST FORECAST.LINEAR",
		"d":       "ISOWEEKNUM",
		"d|n":     "WEEKDAY WEEKNUM",
		"dd":      "DAYS DAYS360 NETWORKDAYS",
		"dd|n":    "YEARFRAC",
		"dc":      "WORKDAY",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = libraryFunction(name, params)
		}
	}
	return all
}

const (
	maxPeriods     = 1200
	stepsPerCall   = 5000
	stepsPerNumber = 500
)

func libraryFunction(name, params string) function {
	kinds := strings.ReplaceAll(params, "|", "")
	generic := strings.NewReplacer("+", "n", "c", "n", "d", "n", "l", "r", "p", "r", "m", "r*r").Replace(params)
	return of(generic, func(e *evaluation, args []operand) value {
		var lists [][]float64
		for i := range min(len(args), len(kinds)) {
			list, failure := e.libraryArgument(name, kinds[i], args[i:])
			if failure.isError() {
				return failure
			}
			lists = append(lists, list)
			e.spend(stepsPerNumber * len(list))
		}
		if !e.spend(stepsPerCall) || e.stopped() {
			return errValue
		}
		if name == "YEARFRAC" && lists[0][0] > lists[1][0] {
			// Excel does not mind the order of the dates, and excelize does.
			lists[0], lists[1] = lists[1], lists[0]
		}
		result, err := e.library.call(name, kinds, lists)
		if err != nil {
			// excelize's errors are not always Excel's, so IFERROR must not catch them.
			return e.giveUp("the function %s gave no result for its arguments", name)
		}
		return result
	})
}

// libraryArgument returns the numbers of args[0], or an error.
func (e *evaluation) libraryArgument(name string, kind byte, args []operand) ([]float64, value) {
	v := args[0].number
	switch kind {
	case 'm':
		return e.numbers(args...)
	case 'l', 'p':
		list, failure := e.numbers(args[0])
		if rows, cols := args[0].size(); kind == 'p' && len(list) != rows*cols && !failure.isError() && !e.stopped() {
			failure = e.giveUp("it calls %s on a range that has blanks or text", name)
		}
		return list, failure
	case '+':
		if v <= 0 {
			return nil, errNumber
		}
	case 'c':
		if math.Abs(v) > maxPeriods {
			return nil, e.giveUp("it calls %s for over %d periods", name, maxPeriods)
		}
		e.spend(whole(v*v) / 4)
	case 'd':
		v = numfmt.Serial(e.day(v), false)
		if e.home.Date1904 && name == "WORKDAY" {
			return nil, e.giveUp("it calls %s in a workbook whose dates count from 1904", name)
		}
	}
	return []float64{v}, value{}
}

// library is a scratch workbook, made on first use, in which excelize calls functions.
type library struct{ file *excelize.File }

// call puts each argument in a column of its own, and the formula before them.
func (l *library) call(name, kinds string, args [][]float64) (result value, err error) {
	const scratch = "Sheet1"
	defer func() {
		if cause := recover(); cause != nil {
			l.file, err = nil, fmt.Errorf("excelize panicked: %v", cause)
		}
	}()
	if l.file == nil {
		l.file = excelize.NewFile()
	}
	references := make([]string, len(args))
	for i, list := range args {
		if len(list) == 0 {
			return value{}, errors.New("no numbers")
		}
		for row, v := range list {
			if err := l.file.SetCellFloat(scratch, sheet.Address(row, i+1), v, -1, 64); err != nil {
				return value{}, err
			}
		}
		if references[i] = sheet.Address(0, i+1); strings.IndexByte("lpm", kinds[i]) >= 0 {
			references[i] += ":" + sheet.Address(len(list)-1, i+1)
		}
	}
	if err := l.file.SetCellFormula(scratch, "A1", name+"("+strings.Join(references, ",")+")"); err != nil {
		return value{}, err
	}
	raw, err := l.file.CalcCellValue(scratch, "A1", excelize.Options{RawCellValue: true})
	if err != nil {
		return value{}, err
	}
	if result = typed(raw); result.kind != numberKind && result.kind != boolKind {
		return value{}, fmt.Errorf("the result is %q", raw)
	}
	return result, nil
}
