package e2e

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tieout/tieout/internal/office/compose"
	ot "github.com/tieout/tieout/internal/office/officetest"
)

// This file writes a company's workbook, report and deck for any quarter,
// straight from its numbers. It shares no code with roll.

// quarter counts from Q1 2025.
type quarter int

func (q quarter) number() int    { return int(q)%4 + 1 }
func (q quarter) year() int      { return 2025 + int(q)/4 }
func (q quarter) String() string { return fmt.Sprintf("Q%d %d", q.number(), q.year()) }
func (q quarter) short() string  { return fmt.Sprintf("Q%d", q.number()) }
func (q quarter) end() time.Time {
	return time.Date(q.year(), time.Month(3*q.number()+1), 0, 0, 0, 0, 0, time.UTC)
}

// company is what Finance knows, and how it has laid that out, at one time.
type company struct {
	now quarter
	// restated is added to Europe's revenue in a quarter.
	restated map[quarter]float64
	// memo adds rows that no document quotes, and rebuilt turns the columns round.
	memo, rebuilt bool
	// remark is a sentence that the author rewrites by hand.
	remark string
}

var regionNames = []string{"Americas", "Europe", "Asia Pacific"}

// poorQuarter is the one in which revenue falls, so that the words must turn, and then turn back.
const poorQuarter quarter = 11

func (c company) region(r int, q quarter) float64 {
	n := float64(q)
	value := []float64{5217, 3349, 1873}[r] + n*[]float64{163, 97, 121}[r] + float64((int(q)*(37+r*16))%53)
	if q == poorQuarter {
		value -= 310
	}
	if r == 1 {
		value += c.restated[q]
	}
	return value
}

func (c company) revenue(q quarter) float64 { return c.region(0, q) + c.region(1, q) + c.region(2, q) }
func payroll(q quarter) float64             { return 6104 + 171*float64(q) + float64(q*29%41) }
func (c company) profit(q quarter) float64  { return c.revenue(q) - payroll(q) - oneOffs(q) }
func customers(q quarter) float64           { return 1163 + 47*float64(q) + float64(q*7%11) }
func cash(q quarter) float64                { return 7012 + 388*float64(q) + float64(q*61%97) }

// oneOffs come and go, so that dashes do.
func oneOffs(q quarter) float64 { return float64((q % 3) / 2 * (140 + 9*q)) }

type measure struct {
	name string
	of   func(quarter) float64
}

func (c company) lines() []measure {
	return []measure{{"Revenue", c.revenue}, {"Payroll", payroll}, {"Restructuring", oneOffs}, {"Operating profit", c.profit}}
}

func (c company) regions() []measure {
	var lines []measure
	for r, name := range regionNames {
		lines = append(lines, measure{name, func(q quarter) float64 { return c.region(r, q) }})
	}
	return append(lines, measure{"Total", c.revenue})
}

func (m measure) budget(q quarter) float64 {
	switch m.name {
	case "Restructuring":
		return 0
	case "Payroll":
		return 6250 + 180*float64(q)
	}
	return math.Round((m.of(0)+float64(q)*(m.of(4)-m.of(0))/4)*0.088) * 10
}

func (m measure) toDate(q quarter) float64 {
	sum := 0.0
	for n := range q.number() {
		sum += m.of(q - quarter(n))
	}
	return sum
}

// workbook has a window of six quarters that slides, and a forecast for the one to come.
func (c company) workbook() []byte {
	statement := func(name, title string, lines []measure) ot.Sheet {
		type column struct {
			period, scenario string
			of               func(measure) float64
		}
		var columns []column
		for q := c.now - 5; q <= c.now; q++ {
			columns = append(columns, column{q.String(), "Actual", func(m measure) float64 { return m.of(q) }})
		}
		if c.rebuilt {
			slices.Reverse(columns)
		}
		columns = append(columns,
			column{c.now.String(), "Budget", func(m measure) float64 { return m.budget(c.now) }},
			column{c.now.String(), "Variance", func(m measure) float64 { return m.of(c.now) - m.budget(c.now) }},
			column{(c.now + 1).String(), "Forecast", func(m measure) float64 { return math.Round(m.of(c.now+1) * 1.013) }},
			column{"Year to date", "Actual", func(m measure) float64 { return m.toDate(c.now) }})
		rows := [][]any{{title}, {"$ thousands"}, {nil}, {nil}}
		if c.memo {
			lines = slices.Insert(slices.Clone(lines), 1, measure{"of which services", func(q quarter) float64 { return 411 + 13*float64(q) }})
		}
		for _, m := range lines {
			rows = append(rows, []any{m.name})
		}
		for _, col := range columns {
			rows[2], rows[3] = append(rows[2], col.period), append(rows[3], col.scenario)
			for i, m := range lines {
				rows[4+i] = append(rows[4+i], col.of(m))
			}
		}
		return ot.Sheet{Name: name, Rows: rows}
	}
	indicators := ot.Sheet{Name: "KPIs", Rows: [][]any{{"Key indicators"}, {"Quarter", "Active customers", "Closing cash ($000)"}}}
	for q := range c.now + 1 {
		indicators.Rows = append(indicators.Rows, []any{q.String(), customers(q), cash(q)})
	}
	return ot.Xlsx(statement("P&L", "Profit and loss", c.lines()), statement("Regions", "Revenue by region", c.regions()), indicators)
}

func inMillions(thousands float64) string {
	return fmt.Sprintf("$%.2f million", math.Round(thousands/10)/100)
}

func inTable(value float64) string {
	switch {
	case value == 0:
		return "–"
	case value < 0:
		return "(" + humanize.Commaf(-value) + ")"
	}
	return humanize.Commaf(value)
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func (c company) chart() ot.Chart {
	chart := ot.Chart{Title: "Revenue by region to " + c.now.String(), AxisTitle: "$ thousands", Description: "Regional revenue for the four quarters to " + c.now.String()}
	for q := c.now - 3; q <= c.now; q++ {
		chart.Categories = append(chart.Categories, q.String())
	}
	for _, m := range c.regions()[:3] {
		series := ot.Series{Name: m.name}
		for q := c.now - 3; q <= c.now; q++ {
			series.Values = append(series.Values, m.of(q))
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

func (c company) report() []byte {
	q, revenue := c.now, c.lines()[0]
	ordinal, months := []string{"first", "second", "third", "fourth"}[q.number()-1], []string{"three", "six", "nine", "twelve"}[q.number()-1]
	results := [][]string{{"$ thousands", q.String() + " Actual", q.String() + " Budget", "Variance", (q - 4).String() + " Actual"}}
	for _, m := range c.lines() {
		results = append(results, []string{m.name, inTable(m.of(q)), inTable(m.budget(q)), inTable(m.of(q) - m.budget(q)), inTable(m.of(q - 4))})
	}
	data, err := compose.Report{Footer: fmt.Sprintf("Harwell Pumps | Board report | %s FY%02d", q.short(), q.year()%100), Blocks: []compose.Block{
		compose.Text(compose.Title, "Board report, "+q.String()),
		compose.Text(compose.Subtitle, "For the quarter ended "+q.end().Format("2 January 2006")),
		ot.Heading("The " + ordinal + " quarter in brief"),
		ot.Para("Revenue was ", inMillions(c.revenue(q)), " in "+q.String()+", "+either(c.revenue(q) > c.revenue(q-1), "up", "down")+" from "+inMillions(c.revenue(q-1))+" in "+(q-1).short()+"."),
		ot.Para(fmt.Sprintf("Revenue grew %.1f%% on %s, when it was %s.", 100*(c.revenue(q)/c.revenue(q-4)-1), q-4, inMillions(c.revenue(q-4)))),
		ot.Para(fmt.Sprintf("Year-to-date revenue for the first %s months of %d was %s.", months, q.year(), inMillions(revenue.toDate(q)))),
		compose.Paragraph{Runs: []compose.Run{{
			Text:     "We had " + inTable(customers(q)) + " active customers at the end of " + q.short() + ".",
			Footnote: "Closing cash in " + q.String() + " was " + inMillions(cash(q)) + ".",
		}}},
		ot.Para("The company was founded in 1998, and has held ISO 9001:2015 since the 2019 acquisition. ", c.remark),
		ot.Heading("Results"),
		ot.Caption("Table 1. Profit and loss, " + q.String()),
		ot.Table(results...),
		ot.Heading("Regions"),
		c.chart(),
	}}.Bytes()
	if err != nil {
		panic(err)
	}
	return data
}

func (c company) deck() []byte {
	q := c.now
	terse := func(q quarter) string { return fmt.Sprintf("%dQ%02d", q.number(), q.year()%100) }
	regions := [][]string{{"Actual, $ thousands", terse(q - 1), terse(q), "Year to date"}}
	for _, m := range c.regions() {
		regions = append(regions, []string{m.name, inTable(m.of(q - 1)), inTable(m.of(q)), inTable(m.toDate(q))})
	}
	return ot.Pptx(
		ot.Slide{Cover: true, Title: q.String() + " board meeting", Blocks: []ot.Block{compose.Text(compose.Subtitle, "Results to "+q.end().Format("January 2006"))}},
		ot.Slide{
			Title: q.String() + " at a glance",
			Blocks: []ot.Block{compose.Cards{
				{Label: "Revenue", Value: inMillions(c.revenue(q)), Detail: "Budget " + inMillions(c.lines()[0].budget(q))},
				{Label: "Active customers", Value: inTable(customers(q)), Detail: "Up from " + inTable(customers(q-1)) + " in " + (q - 1).short()},
			}},
			Notes: "Lead with profit: operating profit was " + inMillions(c.profit(q)) + " in " + q.short() + ".",
		},
		ot.Slide{Title: "Revenue by region", Blocks: []ot.Block{ot.Table(regions...)}, Notes: "Europe's revenue was " + inMillions(c.region(1, q)) + " in " + q.String() + "."},
		ot.Slide{Title: "The year to " + q.end().Format("Jan-06"), Blocks: []ot.Block{c.chart()}},
	)
}
