package sample

import (
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/sample/model"
)

// The columns of figures. The KPIs sheet has only the first three.
const (
	q1 = iota
	q2
	q3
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
	sheets []*model.Sheet

	northAmerica, europe, asiaPacific, latinAmerica, allRegions line

	revenue, costOfSales, grossProfit                line
	selling, research, administration, totalExpenses line
	ebitda, grossMargin, ebitdaMargin                line

	customers, newCustomers, retention, backlog, headcount, onTime line
	operatingCash, capitalSpend, closingCash                       line
}

// newAccounts builds the model, with an adjustment to Europe's revenue in the third quarter.
func newAccounts(adjustment float64) *accounts {
	a := &accounts{}
	regions := a.regions(adjustment)
	a.sheets = []*model.Sheet{a.profitAndLoss(), regions, a.indicators()}
	return a
}

func (a *accounts) workbook() ([]byte, error) { return model.Bytes(a.sheets...) }

func (a *accounts) regions(adjustment float64) *model.Sheet {
	s := newStatement("Regions", "Revenue by region")
	a.northAmerica = s.input("North America", 0, 4870, 5126, 5342, 5250, 15190)
	a.europe = s.input("Europe", 0, 3415, 3568, 3697+adjustment, 3620, 10540)
	a.asiaPacific = s.input("Asia Pacific", 0, 1732, 1904, 2186, 2010, 5660)
	a.latinAmerica = s.input("Latin America", 0, 846, 893, 871, 940, 2690)
	a.allRegions = s.total("Total", func(c int) model.Number {
		return model.Sum(a.northAmerica.cells[c], a.europe.cells[c], a.asiaPacific.cells[c], a.latinAmerica.cells[c])
	})
	return s.Sheet
}

func (a *accounts) profitAndLoss() *model.Sheet {
	s := newStatement("P&L", "Profit and loss")
	a.revenue = s.total("Revenue", func(c int) model.Number { return a.allRegions.cells[c] })
	a.costOfSales = s.input("Cost of sales", 0, 4693, 4884, 5032, 5010, 14590)
	a.grossProfit = s.total("Gross profit", func(c int) model.Number { return a.revenue.cells[c].Minus(a.costOfSales.cells[c]) })
	s.section("Operating expenses")
	a.selling = s.input("Sales and marketing", 1, 2118, 2205, 2291, 2260, 6620)
	a.research = s.input("Research and development", 1, 1487, 1542, 1618, 1655, 4720)
	a.administration = s.input("General and administrative", 1, 1036, 1049, 1073, 1045, 3130)
	a.totalExpenses = s.total("Total operating expenses", func(c int) model.Number {
		return model.Sum(a.selling.cells[c], a.research.cells[c], a.administration.cells[c])
	})
	a.ebitda = s.total("EBITDA", func(c int) model.Number { return a.grossProfit.cells[c].Minus(a.totalExpenses.cells[c]) })
	depreciation := s.input("Depreciation and amortisation", 0, 388, 397, 413, 405, 1185)
	s.total("Operating profit", func(c int) model.Number { return a.ebitda.cells[c].Minus(depreciation.cells[c]) })
	a.grossMargin = s.margin("Gross margin", a.grossProfit, a.revenue)
	a.ebitdaMargin = s.margin("EBITDA margin", a.ebitda, a.revenue)
	return s.Sheet
}

func (a *accounts) indicators() *model.Sheet {
	s := newPage("KPIs", "Key performance indicators")
	s.quarterHeaders("Measure")
	a.customers = s.quarters("Active customers", wholeFormat, 1163, 1218, 1284)
	a.newCustomers = s.quarters("New customers", wholeFormat, 71, 79, 93)
	a.retention = s.quarters("Net revenue retention", percentFormat, 1.068, 1.081, 1.094)
	a.backlog = s.quarters("Order backlog ($000)", wholeFormat, 6915, 7480, 8365)
	a.headcount = s.quarters("Headcount", wholeFormat, 296, 304, 317)
	a.onTime = s.quarters("On-time delivery, Austin plant", percentFormat, 0.931, 0.948, 0.964)
	s.quarters("On-time delivery, Leeds plant", percentFormat, 0.952, 0.957, 0.964)

	s.row++
	s.section("Cash flow")
	s.quarterHeaders("$ thousands")
	openingRow := s.label("Opening cash", compose.Cell{})
	a.operatingCash = s.quarters("Operating cash flow", wholeFormat, 1204, 1459, 1736)
	a.capitalSpend = s.quarters("Capital expenditure", wholeFormat, -471, -528, -642)
	repayments := s.quarters("Loan repayments", wholeFormat, -225, -225, -225)
	style := compose.Cell{Format: wholeFormat, Look: compose.TotalLook}
	a.closingCash.label = "Closing cash"
	closingRow := s.label(a.closingCash.label, style)
	balance := model.Typed(7012)
	for c := q1; c <= q3; c++ {
		opening := s.Set(openingRow, c+1, balance, compose.Cell{Format: wholeFormat})
		balance = s.Set(closingRow, c+1, model.Sum(opening, a.operatingCash.cells[c], a.capitalSpend.cells[c], repayments.cells[c]), style)
		a.closingCash.cells[c] = balance
	}
	return s.Sheet
}

// page is a sheet that is filled from top to bottom, with labels in column A.
type page struct {
	*model.Sheet
	row int // the next free one
}

func newPage(name, title string) *page {
	p := &page{Sheet: model.NewSheet(name, 34, 12, 12, 12, 12, 12, 12, 12), row: 3}
	p.Text(0, 0, company+": "+title, compose.TitleLook)
	return p
}

// newStatement returns a page with headings for all the columns.
func newStatement(name, title string) *page {
	p := newPage(name, title)
	p.Text(1, 0, "$ thousands", compose.NoteLook)
	p.Header(p.row, 0, 1, "")
	p.Header(p.row, 1+q1, 1, "Q1 2026")
	p.Header(p.row, 1+q2, 1, "Q2 2026")
	p.Header(p.row, 1+q3, 3, "Q3 2026")
	p.Header(p.row, 1+yearToDate, 2, "Year to date 2026")
	p.row++
	p.headers("", "Actual", "Actual", "Actual", "Budget", "Variance", "Actual", "Budget")
	return p
}

func (p *page) headers(texts ...string) {
	for col, text := range texts {
		p.Header(p.row, col, 1, text)
	}
	p.row++
}

func (p *page) quarterHeaders(corner string) { p.headers(corner, "Q1 2026", "Q2 2026", "Q3 2026") }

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
	for c, v := range values {
		l.cells[c] = p.Set(row, c+1, model.Typed(v), compose.Cell{Format: format})
	}
	return l
}

// input writes a row of typed amounts, with formulas for the variance and the year to date.
func (p *page) input(label string, indent int, first, second, third, thirdBudget, budgetToDate float64) line {
	l, row := line{label: label}, p.label(label, compose.Cell{Indent: indent})
	set := func(c int, n model.Number) { l.cells[c] = p.Set(row, c+1, n, compose.Cell{Format: wholeFormat}) }
	set(q1, model.Typed(first))
	set(q2, model.Typed(second))
	set(q3, model.Typed(third))
	set(budget, model.Typed(thirdBudget))
	set(variance, l.cells[q3].Minus(l.cells[budget]))
	set(yearToDate, model.Sum(l.cells[q1:q3+1]...))
	set(yearToDateBudget, model.Typed(budgetToDate))
	return l
}

func (p *page) total(label string, formula func(column int) model.Number) line {
	style := compose.Cell{Format: wholeFormat, Look: compose.TotalLook}
	l, row := line{label: label}, p.label(label, style)
	for c := range columns {
		l.cells[c] = p.Set(row, c+1, formula(c), style)
	}
	return l
}

// margin writes one line as a share of another, in every column but the variance.
func (p *page) margin(label string, part, whole line) line {
	l, row := line{label: label}, p.label(label, compose.Cell{})
	for c := range columns {
		if c != variance {
			l.cells[c] = p.Set(row, c+1, part.cells[c].Over(whole.cells[c]), compose.Cell{Format: percentFormat})
		}
	}
	return l
}
