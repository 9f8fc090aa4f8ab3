package calc

import (
	"math"
	"time"

	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// dateFunctions keep out of the first weeks of 1900, where Excel's calendar is not the real one.
func dateFunctions() map[string]function {
	field := func(pick func(time.Time) int) function {
		return of("n", func(e *evaluation, args []operand) value { return number(float64(pick(e.day(args[0].number)))) })
	}
	months := func(dayOfMonth func(day, last int) int) function {
		return of("nn", func(e *evaluation, args []operand) value {
			t := e.day(args[0].number)
			end := date(t.Year(), int(t.Month())+whole(args[1].number)+1, 0)
			return e.serial(date(end.Year(), int(end.Month()), dayOfMonth(t.Day(), end.Day())))
		})
	}
	return map[string]function{
		"YEAR":    field(time.Time.Year),
		"MONTH":   field(func(t time.Time) int { return int(t.Month()) }),
		"DAY":     field(time.Time.Day),
		"EDATE":   months(func(day, last int) int { return min(day, last) }),
		"EOMONTH": months(func(_, last int) int { return last }),
		"DATE": of("nnn", func(e *evaluation, args []operand) value {
			year := whole(args[0].number)
			if 0 <= year && year < 1900 {
				year += 1900
			}
			return e.serial(date(year, whole(math.Floor(args[1].number)), whole(math.Floor(args[2].number))))
		}),
	}
}

func date(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
}

func (e *evaluation) day(serial float64) time.Time {
	t, _ := numfmt.Time(math.Floor(serial), e.home.Date1904)
	e.serial(t)
	return t
}

func (e *evaluation) serial(t time.Time) value {
	serial := numfmt.Serial(t, e.home.Date1904)
	if t.Before(date(1900, 3, 1)) || t.Year() > 9999 || serial < 0 {
		return e.giveUp("it works with a date that is blank or outside Excel's calendar")
	}
	return number(serial)
}
