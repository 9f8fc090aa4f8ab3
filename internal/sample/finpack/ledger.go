package finpack

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/sample/model"
)

// An account is a row of the profit and loss.
type account struct {
	id          string
	short, long string
	unit        unit
	// section is a heading that stands on a row of its own above the account.
	section string
	// An input has a code, and a usual monthly size in thousands.
	code    int
	monthly float64
	// formula gives any other account from those above it in the same column.
	formula func(above map[string]model.Number) model.Number
}

func chartOfAccounts() []account {
	type column = map[string]model.Number
	sum := func(ids ...string) func(column) model.Number {
		return func(c column) model.Number {
			var cells []model.Number
			for _, id := range ids {
				cells = append(cells, c[id])
			}
			return model.Sum(cells...)
		}
	}
	plus := func(a, b string) func(column) model.Number {
		return func(c column) model.Number { return c[a].Plus(c[b]) }
	}
	margin := func(id string) func(column) model.Number {
		return func(c column) model.Number { return c[id].Over(c["rev"]) }
	}
	return []account{
		{id: "retail", short: "Retail", long: "Retail", section: "Revenue", code: 4000, monthly: 1900},
		{id: "wholesale", short: "W'sale", long: "Wholesale", code: 4010, monthly: 1250},
		{id: "online", short: "Online", long: "Online", code: 4020, monthly: 930},
		{id: "export", short: "Export", long: "Export", code: 4030, monthly: 340},
		{id: "rev", short: "Total Rev", long: "Total revenue", formula: sum("retail", "wholesale", "online", "export")},
		{id: "materials", short: "Materials", long: "Materials", unit: cost, section: "Cost of sales", code: 5000, monthly: -1560},
		{id: "labour", short: "Direct labour", long: "Direct labour", unit: cost, code: 5100, monthly: -520},
		{id: "freight", short: "Freight & duty", long: "Freight and duty", unit: cost, code: 5200, monthly: -265},
		{id: "cogs", short: "Total COGS", long: "Total cost of sales", unit: cost, formula: sum("materials", "labour", "freight")},
		{id: "gp", short: "GP", long: "Gross profit", formula: plus("rev", "cogs")},
		{id: "gm", short: "GM%", long: "Gross margin %", unit: ratio, formula: margin("gp")},
		{id: "staff", short: "Staff costs", long: "Staff costs", unit: cost, section: "Overheads", code: 6000, monthly: -640},
		{id: "marketing", short: "Mktg", long: "Marketing", unit: cost, code: 6100, monthly: -205},
		{id: "premises", short: "Rent & rates", long: "Premises", unit: cost, code: 6200, monthly: -248},
		{id: "it", short: "IT & comms", long: "IT and communications", unit: cost, code: 6300, monthly: -86},
		{id: "fees", short: "Prof fees", long: "Professional fees", unit: cost, code: 6400, monthly: -41},
		{id: "travel", short: "T&E", long: "Travel and entertaining", unit: cost, code: 6500, monthly: -27},
		{id: "opex", short: "Total Opex", long: "Total overheads", unit: cost, formula: sum("staff", "marketing", "premises", "it", "fees", "travel")},
		{id: "ebitda", short: "EBITDA", long: "EBITDA", formula: plus("gp", "opex")},
		{id: "em", short: "EBITDA %", long: "EBITDA margin %", unit: ratio, formula: margin("ebitda")},
		{id: "da", short: "D&A", long: "Depreciation and amortisation", unit: cost, code: 7000, monthly: -118},
		{id: "exceptional", short: "Exceptionals", long: "Exceptional items", unit: cost, code: 7500},
		{id: "ebit", short: "EBIT", long: "Operating profit", formula: func(c column) model.Number { return c["ebitda"].Plus(c["da"]).Plus(c["exceptional"]) }},
		{id: "interest", short: "Interest", long: "Net interest", unit: cost, code: 8000, monthly: -47},
		{id: "pbt", short: "PBT", long: "Profit before tax", formula: plus("ebit", "interest")},
		{id: "tax", short: "Tax", long: "Taxation", unit: cost, formula: func(c column) model.Number { return c["pbt"].Times(model.Typed(-0.25)) }},
		{id: "pat", short: "PAT", long: "Profit after tax", formula: plus("pbt", "tax")},
	}
}

func (a account) look() compose.Look {
	if a.formula != nil && a.unit != ratio && a.id != "tax" {
		return compose.TotalLook
	}
	return compose.PlainLook
}

// seasonal reports whether the account rises and falls with trade.
func (a account) seasonal() bool { return a.code < 6000 }

// labelAccounts writes codes in column A and labels in column B, from the
// given row down, and returns each account's row.
func (b *book) labelAccounts(s *model.Sheet, row int) []int {
	var rows []int
	for _, a := range chartOfAccounts() {
		if a.section != "" {
			if len(rows) > 0 {
				row++
			}
			bold(s, row, 1, a.section)
			row++
		}
		label := compose.Cell{Value: a.long, Look: a.look()}
		if b.terse {
			label.Value = a.short
		}
		if a.formula == nil {
			s.Put(row, 0, compose.Cell{Value: a.code, Look: compose.NoteLook})
			if a.code < 7000 {
				label.Indent = 1
			}
		}
		s.Put(row, 1, label)
		rows = append(rows, row)
		row++
	}
	return rows
}

// ledgers makes the monthly sheets.
func (b *book) ledgers() (priorYear, plan, old, actuals, outlook *model.Sheet) {
	season := []float64{0.93, 0.88, 0.97, 1, 1.03, 0.99, 0.98, 0.96, 1.02, 1.05, 1.14, 1.17}
	level, growth, drift := map[string]float64{}, map[string]float64{}, map[string]float64{}
	for _, a := range chartOfAccounts() {
		level[a.id], growth[a.id], drift[a.id] = b.around(a.monthly*1000*b.size, 0.06), b.between(1.02, 1.13), b.off(1, 0.015, 0.05)
	}
	usual := func(a account, m int) float64 {
		if a.seasonal() {
			return level[a.id] * season[(m+12)%12]
		}
		return level[a.id]
	}
	budgeted := func(a account, m int) model.Number { return b.at(a.id, month(m), budget) }
	closed := b.thisMonth().last + 1

	priorYear = b.ledger("PY", fmt.Sprintf("FY%d actuals (audited)", year%100-1), actual, -12, 12, func(a account, m int) model.Number {
		return rounded(b.around(usual(a, m)/growth[a.id], 0.04), 1)
	})
	plan = b.ledger("Bud", fmt.Sprintf("Budget FY%d - board approved", year%100), budget, 0, 12, func(a account, m int) model.Number {
		return rounded(usual(a, m), 500)
	})
	old = b.ledger("Bud v1", fmt.Sprintf("Budget FY%d", year%100), oldBudget, 0, 12, func(a account, m int) model.Number {
		if slices.Contains([]string{"online", "materials", "marketing"}, a.id) {
			return rounded(budgeted(a, m).Value*1.04, 500)
		}
		return model.Typed(budgeted(a, m).Value)
	})
	old.Hidden = true
	actuals = b.ledger("Act", fmt.Sprintf("%d actuals per TB", year), actual, 0, closed, func(a account, m int) model.Number {
		switch {
		case a.id == "exceptional" && m == closed-2:
			return rounded(b.around(-140_000*b.size, 0.3), 0.01)
		case a.id == "premises": // fixed by leases, so exactly on budget
			return model.Typed(budgeted(a, m).Value)
		}
		return rounded(b.around(usual(a, m)*drift[a.id], 0.025), 0.01)
	})
	outlook = b.ledger("Fcst", fmt.Sprintf("Fcst %d+%d", closed, 12-closed), forecast, 0, 12, func(a account, m int) model.Number {
		switch {
		case m < closed:
			return b.at(a.id, month(m), actual)
		case a.seasonal():
			return rounded(budgeted(a, m).Value*drift[a.id], 100)
		}
		return budgeted(a, m)
	})
	return priorYear, plan, old, actuals, outlook
}

// ledger makes a sheet with a column for each month, each quarter after its
// months, and then the year to date and the full year where it has them.
func (b *book) ledger(name, title string, s scenario, first, months int, input func(a account, m int) model.Number) *model.Sheet {
	const headerRow = 4
	sheet := model.NewSheet(name, slices.Concat([]float64{6, 28}, slices.Repeat([]float64{12}, 19))...)
	sheet.Text(0, 0, company, compose.TitleLook)
	bold(sheet, 1, 0, title)
	sheet.Text(2, 0, "All figures in "+b.currency, compose.NoteLook)
	rows := b.labelAccounts(sheet, headerRow+1)
	checkRow := rows[len(rows)-1] + 2
	sheet.Text(checkRow, 1, "Check (should be 0)", compose.NoteLook)

	col := 2
	fill := func(p period, input func(a account) model.Number) {
		above := map[string]model.Number{}
		for i, a := range chartOfAccounts() {
			var n model.Number
			if a.formula != nil {
				n = a.formula(above)
			} else {
				n = input(a)
			}
			above[a.id] = b.set(sheet, rows[i], col, fact{a.id, p, s}, a.unit, n, a.look())
		}
		sheet.Set(checkRow, col, above["rev"].Plus(above["cogs"]).Plus(above["opex"]).Minus(above["ebitda"]), compose.Cell{Format: "0"})
		col++
	}
	fillFromQuarters := func(heading string, p period) {
		headers(sheet, headerRow, col, heading)
		fill(p, func(a account) model.Number {
			total := b.at(a.id, quarter(p.first/3), s)
			for q := p.first/3 + 1; 3*q < p.last; q++ {
				total = total.Plus(b.at(a.id, quarter(q), s))
			}
			return total
		})
	}

	for m := first; m < first+months; m++ {
		dateHeader(sheet, headerRow, col, month(m).end(), "mmm-yy")
		fill(month(m), func(a account) model.Number { return input(a, m) })
		if (m-first)%3 == 2 {
			headers(sheet, headerRow, col, month(m).quarterName())
			fill(period{first: m - 2, last: m}, func(a account) model.Number {
				return model.Sum(b.at(a.id, month(m-2), s), b.at(a.id, month(m-1), s), b.at(a.id, month(m), s))
			})
		}
	}
	col++
	if s != forecast {
		fillFromQuarters("YTD", b.yearToDate().shifted(first))
	}
	if months == 12 {
		fillFromQuarters("FY", fullYear.shifted(first))
	}
	return sheet
}
