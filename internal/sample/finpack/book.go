package finpack

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/sample/model"
)

const (
	company = "Tessaly Home Group"
	year    = 2026

	wholeFormat   = `#,##0_);(#,##0);"-"_)`
	percentFormat = `0.0%`
)

// A scenario is one version of the numbers. Last year's are simply the actuals of an earlier period.
type scenario string

const (
	actual    scenario = "act"
	budget    scenario = "bud"
	forecast  scenario = "fc"
	oldBudget scenario = "old"
	// A variance is against budget, and positive when it is favourable.
	variance        scenario = "var"
	variancePercent scenario = "var%"
)

// A period is a run of months, which count from 0 in January of the year under report.
type period struct {
	first, last int
	// toDate keeps the year to date apart from a first quarter of the same months.
	toDate bool
}

func month(m int) period   { return period{first: m, last: m} }
func quarter(q int) period { return period{first: 3 * q, last: 3*q + 2} }

var fullYear = period{first: 0, last: 11}

func (p period) shifted(months int) period {
	return period{p.first + months, p.last + months, p.toDate}
}

// end returns the period's last day.
func (p period) end() time.Time {
	return time.Date(year, time.Month(p.last+2), 0, 0, 0, 0, 0, time.UTC)
}

// quarterName returns Q1 to Q4 for the quarter in which the period ends.
func (p period) quarterName() string { return fmt.Sprintf("Q%d", (p.end().Month()+2)/3) }

// A fact is what a cell means.
type fact struct {
	measure  string
	period   period
	scenario scenario
}

// A unit says how a measure is written.
type unit uint8

const (
	money unit = iota
	// cost is money that the model holds as negative and the documents show as positive.
	cost
	count
	ratio
	// price is money for one item, never shown in thousands.
	price
)

// book is the workbook, with the meaning of each of its numbers.
type book struct {
	random *rand.Rand
	// closed is the quarter under report, from 0.
	closed   int
	currency string
	// terse says that the detailed sheets abbreviate their labels.
	terse bool
	// size scales the whole company.
	size float64

	// cells lists the cells that hold each fact. The first is in units.
	cells map[fact][]model.Number
	units map[string]unit
}

func newBook(seed uint64) *book {
	b := &book{
		random: rand.New(rand.NewPCG(seed, 0)),
		closed: int(seed % 3),
		cells:  map[fact][]model.Number{},
		units:  map[string]unit{},
	}
	b.currency = b.pick("£", "$")
	b.terse = b.random.IntN(3) > 0
	b.size = b.between(0.8, 1.7)
	return b
}

func (b *book) workbook() ([]byte, error) {
	// Each sheet refers only to those made before it.
	priorYear, plan, old, actuals, outlook := b.ledgers()
	management, regions, cash, indicators := b.managementAccounts(), b.regions(), b.cash(), b.indicators()
	return model.Bytes(b.summary(), management, actuals, plan, outlook, priorYear, regions, cash, indicators, old)
}

func (b *book) thisQuarter() period { return quarter(b.closed) }
func (b *book) thisMonth() period   { return month(b.thisQuarter().last) }
func (b *book) yearToDate() period  { return period{last: b.thisQuarter().last, toDate: true} }

func (b *book) between(low, high float64) float64 { return low + (high-low)*b.random.Float64() }

// around returns v, moved either way by up to the given share of it.
func (b *book) around(v, share float64) float64 { return v * b.between(1-share, 1+share) }

// off returns v, moved either way by between two shares of it.
func (b *book) off(v, least, most float64) float64 {
	return v * (1 + math.Copysign(b.between(least, most), b.between(-1, 1)))
}

func (b *book) pick(choices ...string) string { return choices[b.random.IntN(len(choices))] }

// at returns the first cell that holds a fact.
func (b *book) at(measure string, p period, s scenario) model.Number {
	return b.cells[fact{measure, p, s}][0]
}

// set writes a number, and records what it means.
func (b *book) set(s *model.Sheet, row, col int, f fact, u unit, n model.Number, look compose.Look) model.Number {
	style := compose.Cell{Format: wholeFormat, Look: look}
	switch {
	case u == ratio || f.scenario == variancePercent:
		style.Format = percentFormat
	case u == price:
		style.Format = "0.00"
	}
	return b.record(f, u, s.Set(row, col, n, style))
}

func (b *book) record(f fact, u unit, cell model.Number) model.Number {
	b.cells[f], b.units[f.measure] = append(b.cells[f], cell), u
	return cell
}

// rounded returns v to the nearest multiple of step, as a typed number.
func rounded(v, step float64) model.Number {
	if step < 1 {
		return model.Typed(math.Round(v/step) / math.Round(1/step))
	}
	return model.Typed(math.Round(v/step) * step)
}

// headers writes a row of headings from the given column on, and leaves a gap for each "".
func headers(s *model.Sheet, row, col int, texts ...string) {
	for i, text := range texts {
		if text != "" {
			s.Header(row, col+i, 1, text)
		}
	}
}

func dateHeader(s *model.Sheet, row, col int, day time.Time, format string) {
	s.Put(row, col, compose.Cell{Value: day, Format: format, Look: compose.HeaderLook})
}

func bold(s *model.Sheet, row, col int, text string) {
	s.Put(row, col, compose.Cell{Value: text, Bold: true})
}
