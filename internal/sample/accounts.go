package sample

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/sample/model"
)

// The columns of figures. The KPIs sheet has only the quarters.
const (
	q1 = iota
	q2
	q3
	q4
	budget
	variance
	yearToDate
	yearToDateBudget
	columns
)

const (
	wholeFormat   = `#,##0_);(#,##0)`
	percentFormat = `0.0%_)`
)

// line is one row of the workbook.
type line struct {
	label string
	cells [columns]model.Number
}

// accounts is the company's model. Money is in thousands of dollars.
type accounts struct {
	// latest is the last quarter that it has.
	latest int
	sheets []*model.Sheet

	northAmerica, europe, asiaPacific, latinAmerica, allRegions line

	revenue, costOfSales, grossProfit                line
	selling, research, administration, totalExpenses line
	ebitda, grossMargin, ebitdaMargin                line

	customers, newCustomers, retention, backlog, headcount, onTime line
	operatingCash, capitalSpend, closingCash                       line
}

// newAccounts builds the model up to a quarter, with an adjustment to Europe's revenue in the third.
func newAccounts(adjustment float64, latest int) *accounts {
	a := &accounts{latest: latest}
	regions := a.regions(adjustment)
	a.sheets = []*model.Sheet{a.profitAndLoss(), regions, a.indicators()}
	return a
}

func (a *accounts) workbook() ([]byte, error) { return model.Bytes(a.sheets...) }

func (a *accounts) regions(adjustment float64) *model.Sheet {
	s := a.newStatement("Regions", "Revenue by region")
	a.northAmerica = s.input("North America", 0, []float64{4870, 5126, 5342, 5611}, 5250, 15190, 5480)
	a.europe = s.input("Europe", 0, []float64{3415, 3568, 3697 + adjustment, 3964}, 3620, 10540, 3790)
	a.asiaPacific = s.input("Asia Pacific", 0, []float64{1732, 1904, 2186, 2473}, 2010, 5660, 2240)
	a.latinAmerica = s.input("Latin America", 0, []float64{846, 893, 871, 938}, 940, 2690, 985)
	a.allRegions = s.total("Total", func(c int) model.Number {
		return model.Sum(a.northAmerica.cells[c], a.europe.cells[c], a.asiaPacific.cells[c], a.latinAmerica.cells[c])
	})
	return s.Sheet
}

func (a *accounts) profitAndLoss() *model.Sheet {
	s := a.newStatement("P&L", "Profit and loss")
	a.revenue = s.total("Revenue", func(c int) model.Number { return a.allRegions.cells[c] })
	a.costOfSales = s.input("Cost of sales", 0, []float64{4693, 4884, 5032, 5247}, 5010, 14590, 5195)
	a.grossProfit = s.total("Gross profit", func(c int) model.Number { return a.revenue.cells[c].Minus(a.costOfSales.cells[c]) })
	s.section("Operating expenses")
	a.selling = s.input("Sales and marketing", 1, []float64{2118, 2205, 2291, 2374}, 2260, 6620, 2350)
	a.research = s.input("Research and development", 1, []float64{1487, 1542, 1618, 1683}, 1655, 4720, 1710)
	a.administration = s.input("General and administrative", 1, []float64{1036, 1049, 1073, 1097}, 1045, 3130, 1070)
	a.totalExpenses = s.total("Total operating expenses", func(c int) model.Number {
		return model.Sum(a.selling.cells[c], a.research.cells[c], a.administration.cells[c])
	})
	a.ebitda = s.total("EBITDA", func(c int) model.Number { return a.grossProfit.cells[c].Minus(a.totalExpenses.cells[c]) })
	depreciation := s.input("Depreciation and amortisation", 0, []float64{388, 397, 413, 426}, 405, 1185, 420)
	s.total("Operating profit", func(c int) model.Number { return a.ebitda.cells[c].Minus(depreciation.cells[c]) })
	a.grossMargin = s.margin("Gross margin", a.grossProfit, a.revenue)
	a.ebitdaMargin = s.margin("EBITDA margin", a.ebitda, a.revenue)
	return s.Sheet
}

func (a *accounts) indicators() *model.Sheet {
	s := a.newPage("KPIs", "Key performance indicators")
	s.quarterHeaders("Measure")
	a.customers = s.quarters("Active customers", wholeFormat, 1163, 1218, 1284, 1359)
	a.newCustomers = s.quarters("New customers", wholeFormat, 71, 79, 93, 104)
	a.retention = s.quarters("Net revenue retention", percentFormat, 1.068, 1.081, 1.094, 1.103)
	a.backlog = s.quarters("Order backlog ($000)", wholeFormat, 6915, 7480, 8365, 9140)
	a.headcount = s.quarters("Headcount", wholeFormat, 296, 304, 317, 331)
	a.onTime = s.quarters("On-time delivery, Austin plant", percentFormat, 0.931, 0.948, 0.964, 0.971)
	s.quarters("On-time delivery, Leeds plant", percentFormat, 0.952, 0.957, 0.964, 0.968)

	s.row++
	s.section("Cash flow")
	s.quarterHeaders("$ thousands")
	openingRow := s.label("Opening cash", compose.Cell{})
	a.operatingCash = s.quarters("Operating cash flow", wholeFormat, 1204, 1459, 1736, 1958)
	a.capitalSpend = s.quarters("Capital expenditure", wholeFormat, -471, -528, -642, -713)
	repayments := s.quarters("Loan repayments", wholeFormat, -225, -225, -225, -225)
	style := compose.Cell{Format: wholeFormat, Look: compose.TotalLook}
	a.closingCash.label = "Closing cash"
	closingRow := s.label(a.closingCash.label, style)
	balance := model.Typed(7012)
	for c := q1; c <= a.latest; c++ {
		opening := s.Set(openingRow, c+1, balance, compose.Cell{Format: wholeFormat})
		balance = s.Set(closingRow, c+1, model.Sum(opening, a.operatingCash.cells[c], a.capitalSpend.cells[c], repayments.cells[c]), style)
		a.closingCash.cells[c] = balance
	}
	return s.Sheet
}

// page is a sheet that is filled from top to bottom, with labels in column A.
type page struct {
	*model.Sheet
	row    int // the next free one
	latest int
}

// column is where a column of figures stands in the sheet.
func (p *page) column(c int) int {
	if c > q4 {
		return 1 + c - (q4 - p.latest)
	}
	return 1 + c
}

// has reports whether a column of figures is there yet.
func (p *page) has(c int) bool { return c <= p.latest || c > q4 }

func quarterName(c int) string { return fmt.Sprintf("Q%d 2026", c-q1+1) }

func (a *accounts) newPage(name, title string) *page {
	p := &page{Sheet: model.NewSheet(name, 34, 12, 12, 12, 12, 12, 12, 12, 12), row: 3, latest: a.latest}
	p.Text(0, 0, company+": "+title, compose.TitleLook)
	return p
}

// newStatement returns a page with headings for all the columns.
func (a *accounts) newStatement(name, title string) *page {
	p := a.newPage(name, title)
	p.Text(1, 0, "$ thousands", compose.NoteLook)
	p.Header(p.row, 0, 1, "")
	for c := q1; c < p.latest; c++ {
		p.Header(p.row, p.column(c), 1, quarterName(c))
	}
	p.Header(p.row, p.column(p.latest), 3, quarterName(p.latest))
	p.Header(p.row, p.column(yearToDate), 2, "Year to date 2026")
	p.row++
	p.headers(slices.Concat([]string{""}, slices.Repeat([]string{"Actual"}, p.latest+1), []string{"Budget", "Variance", "Actual", "Budget"})...)
	return p
}

func (p *page) headers(texts ...string) {
	for col, text := range texts {
		p.Header(p.row, col, 1, text)
	}
	p.row++
}

func (p *page) quarterHeaders(corner string) {
	texts := []string{corner}
	for c := q1; c <= p.latest; c++ {
		texts = append(texts, quarterName(c))
	}
	p.headers(texts...)
}

// label starts the next row, and returns it.
func (p *page) label(text string, style compose.Cell) int {
	p.Put(p.row, 0, compose.Cell{Value: text, Indent: style.Indent, Bold: style.Bold, Look: style.Look})
	p.row++
	return p.row - 1
}

func (p *page) section(title string) { p.label(title, compose.Cell{Bold: true}) }

// quarters writes a row of typed numbers, from the first quarter on.
func (p *page) quarters(label, format string, values ...float64) line {
	l, row := line{label: label}, p.label(label, compose.Cell{})
	for c, v := range values[:p.latest+1] {
		l.cells[c] = p.Set(row, c+1, model.Typed(v), compose.Cell{Format: format})
	}
	return l
}

// input writes a row of typed amounts, with formulas for the variance and the year to date.
func (p *page) input(label string, indent int, actuals []float64, thirdBudget, budgetToThird, fourthBudget float64) line {
	l, row := line{label: label}, p.label(label, compose.Cell{Indent: indent})
	set := func(c int, n model.Number) {
		l.cells[c] = p.Set(row, p.column(c), n, compose.Cell{Format: wholeFormat})
	}
	for c, v := range actuals[:p.latest+1] {
		set(c, model.Typed(v))
	}
	planned, plannedToDate := thirdBudget, budgetToThird
	if p.latest == q4 {
		planned, plannedToDate = fourthBudget, budgetToThird+fourthBudget
	}
	set(budget, model.Typed(planned))
	set(variance, l.cells[p.latest].Minus(l.cells[budget]))
	set(yearToDate, model.Sum(l.cells[q1:p.latest+1]...))
	set(yearToDateBudget, model.Typed(plannedToDate))
	return l
}

func (p *page) total(label string, formula func(column int) model.Number) line {
	style := compose.Cell{Format: wholeFormat, Look: compose.TotalLook}
	l, row := line{label: label}, p.label(label, style)
	for c := range columns {
		if p.has(c) {
			l.cells[c] = p.Set(row, p.column(c), formula(c), style)
		}
	}
	return l
}

// margin writes one line as a share of another, in every column but the variance.
func (p *page) margin(label string, part, whole line) line {
	l, row := line{label: label}, p.label(label, compose.Cell{})
	for c := range columns {
		if c != variance && p.has(c) {
			l.cells[c] = p.Set(row, p.column(c), part.cells[c].Over(whole.cells[c]), compose.Cell{Format: percentFormat})
		}
	}
	return l
}
