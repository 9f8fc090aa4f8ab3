package period

import "time"

// Step is the time from one edition of a report to the next.
type Step string

// The steps. Their values are stored, so they never change.
const (
	Weekly     Step = "week"
	Monthly    Step = "month"
	Quarterly  Step = "quarter"
	HalfYearly Step = "half"
	Yearly     Step = "year"
)

// Steps lists the steps, shortest first.
func Steps() []Step { return []Step{Weekly, Monthly, Quarterly, HalfYearly, Yearly} }

// Months is the length of s. A week has none.
func (s Step) Months() int {
	switch s {
	case Monthly:
		return 1
	case Quarterly:
		return 3
	case HalfYearly:
		return 6
	case Yearly:
		return 12
	default:
		return 0
	}
}

// Grain is the step from p to the next of its kind. It is "" for a date, which
// may end a period of any length, and for a period that names no time.
func (p Period) Grain() Step {
	switch {
	case p.Day != 0:
		return ""
	case p.Week != 0:
		return Weekly
	case p.Month != 0:
		return Monthly
	case p.Quarter != 0:
		return Quarterly
	case p.Half != 0:
		return HalfYearly
	case p.Year != 0:
		return Yearly
	}
	return ""
}

// Financial reports whether p's year is named as one that need not start in January.
func (p Period) Financial() bool { return p.Fiscal || p.split() }

// AddYears returns the same part of another year. The end of February stays its end.
func (p Period) AddYears(years int) Period {
	moved := p.addYears(years)
	if p.Year != 0 && p.Month == 2 && p.EndsMonth() {
		moved.Day = daysIn(moved.Year, 2)
	}
	return moved
}

// EndsMonth reports whether p is the last day of a month.
func (p Period) EndsMonth() bool { return p.Day != 0 && p.Day >= daysIn(p.Year, p.Month) }

// daysIn takes a year of 0 for one that is no leap year.
func daysIn(year, month int) int {
	return time.Date(max(year, 1), time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
}

func (p Period) date() time.Time {
	return time.Date(max(p.Year, 1), time.Month(p.Month), max(p.Day, 1), 0, 0, 0, 0, time.UTC)
}

// DaysTo counts the days from p to q, which are dates or months with their years.
func (p Period) DaysTo(q Period) int {
	return int((q.date().Unix() - p.date().Unix()) / (24 * 60 * 60))
}

// Calendar is where a report stands in its year, and how often it comes out.
type Calendar struct {
	Step Step
	// Now is the period that is reported on, as the report names it.
	Now Period
	// Year is the name of the financial year that Now is in, or 0.
	Year int
	// Elapsed counts the months of that year up to the end of Now.
	Elapsed int
	// End is the month in which Now ends, with its calendar year if that is known.
	End Period
}

// NewCalendar places now in a financial year that starts in the given month.
func NewCalendar(step Step, now Period, firstMonth int) Calendar {
	c := Calendar{Step: step, Now: now, Year: now.Year}
	if now.Month != 0 {
		c.End = now.closes()
		c.Elapsed = modulo(c.End.Month-firstMonth, 12) + 1
		if step == Yearly {
			if c.Elapsed, c.Now = 12, (Period{}).withYearOf(now); !now.Financial() {
				c.Year, c.Now.Year = c.End.Year, c.End.Year
			}
			return c
		}
		switch late := firstMonth > 1 && c.End.Month >= firstMonth && now.Year != 0; {
		case late && now.Financial():
			c.End.Year--
		case late:
			c.Year++ // a financial year is named by its end
		}
		return c
	}
	switch {
	case now.Week != 0:
		c.Elapsed = min((now.Week*12+51)/52, 12)
	case now.HasPart():
		c.Elapsed = max(3*now.Quarter, 6*now.Half)
	default:
		c.Elapsed = 12
	}
	c.End = Period{Year: now.Year, Month: modulo(firstMonth+c.Elapsed-2, 12) + 1}
	if firstMonth > 1 && c.End.Month >= firstMonth && now.Year != 0 {
		c.End.Year--
	}
	return c
}

// closes is the month that a date or month brings to an end. A year of 52 weeks
// may run a few days into the next.
func (p Period) closes() Period {
	month := Period{Year: p.Year, Month: p.Month}
	if p.Day != 0 && p.Day <= 7 {
		return month.addMonths(-1, 1)
	}
	return month
}

func modulo(n, m int) int { return (n%m + m) % m }

// FirstMonth is the month in which the financial year starts.
func (c Calendar) FirstMonth() int { return modulo(c.End.Month-c.Elapsed, 12) + 1 }

// NextElapsed is what Elapsed will be in the next edition.
func (c Calendar) NextElapsed() int { return modulo(c.Elapsed+c.Step.Months()-1, 12) + 1 }

// Turns reports whether the next edition is in a new year, half, quarter or month.
func (c Calendar) Turns(grain Step) bool {
	if c.Step == Weekly {
		if grain != Yearly || c.Now.Week == 0 && c.Now.Day == 0 {
			return grain == Weekly
		}
		next := c.Next(c.Now)
		return next.Year != c.Now.Year || next.Week == 1
	}
	length := grain.Months()
	return length <= c.Step.Months() || c.Elapsed%length == 0
}

// Next returns what stands in p's place in the next edition. A period no longer
// than the step moves by the step. A longer one, such as the full year in a
// quarterly report, moves only when the report leaves it.
func (c Calendar) Next(p Period) Period {
	switch grain := p.Grain(); {
	case grain == "" && p.Day == 0:
		return p
	case c.Step == Weekly && p.Day != 0:
		t := p.date().AddDate(0, 0, 7)
		p.Month, p.Day = int(t.Month()), t.Day()
		return p.addYears(t.Year() - max(p.Year, 1))
	case grain == Weekly:
		return p.addWeeks(c.Step)
	case p.Day != 0:
		return p.addMonths(c.Step.Months(), c.FirstMonth())
	case !c.Turns(grain):
		return p
	default:
		return p.addMonths(max(grain.Months(), c.Step.Months()), c.FirstMonth())
	}
}

// NextYearly is Next for a period that keeps its place in the year, as the last
// year end does in each quarter's balance sheet.
func (c Calendar) NextYearly(p Period) Period {
	if c.Turns(Yearly) {
		return p.AddYears(1)
	}
	return p
}

// addMonths needs the year's first month only to name the financial year of a month.
func (p Period) addMonths(months, firstMonth int) Period {
	if months%12 == 0 {
		return p.AddYears(months / 12)
	}
	turn := func(n, by, count int) (next, years int) {
		next = modulo(n+by-1, count) + 1
		return next, (n + by - next) / count
	}
	years, last := 0, p.EndsMonth()
	switch {
	case p.Month != 0 && p.Financial():
		_, years = turn(modulo(p.Month-firstMonth, 12)+1, months, 12)
		p.Month, _ = turn(p.Month, months, 12)
	case p.Month != 0:
		p.Month, years = turn(p.Month, months, 12)
	case p.Quarter != 0:
		p.Quarter, years = turn(p.Quarter, months/3, 4)
	case p.Half != 0:
		p.Half, years = turn(p.Half, months/6, 2)
	}
	if p = p.addYears(years); last || p.Day > daysIn(p.Year, p.Month) {
		p.Day = daysIn(p.Year, p.Month)
	}
	return p
}

// addWeeks gives a calendar year the weeks of ISO 8601, and any other 52.
func (p Period) addWeeks(step Step) Period {
	if step == Yearly {
		return p.addYears(1)
	}
	weeks := max(52, p.Week)
	if p.Year != 0 && !p.Financial() {
		_, iso := time.Date(p.Year, time.December, 28, 0, 0, 0, 0, time.UTC).ISOWeek()
		weeks = max(weeks, iso)
	}
	if p.Week += max(1, step.Months()*13/3); p.Week > weeks {
		p.Week -= weeks
		return p.addYears(1)
	}
	return p
}

// Offset counts the months from the end of Now to the end of p; in a weekly
// report, the weeks. A period without a year is taken to be in the twelve months
// that end with the next edition. It reports false if p cannot be placed.
func (c Calendar) Offset(p Period) (int, bool) {
	if p.IsZero() || p.Relative != "" && !p.HasPart() || (p.Week != 0) != (c.Now.Week != 0) {
		return 0, false
	}
	inYear, years, cycle := 0, p.Year-c.Year, 12
	switch {
	case p.Week != 0:
		inYear, cycle = p.Week-c.Now.Week, 52
	case c.Step == Weekly:
		if p.Day == 0 || p.Year == 0 || c.Now.Year == 0 {
			return 0, false
		}
		return c.Now.DaysTo(p) / 7, true
	case p.Month != 0 && p.Financial():
		inYear = modulo(p.Month-c.FirstMonth(), 12) + 1 - c.Elapsed
	case p.Month != 0:
		month := p.closes()
		inYear, years = month.Month-c.End.Month, month.Year-c.End.Year
	case p.HasPart():
		inYear = max(3*p.Quarter, 6*p.Half) - c.Elapsed
	default:
		inYear = 12 - c.Elapsed
	}
	if p.Year == 0 || c.Year == 0 {
		ahead := max(c.Step.Months()%12, 1)
		return ahead - modulo(ahead-inYear, cycle), p.HasPart()
	}
	return years*cycle + inYear, true
}
