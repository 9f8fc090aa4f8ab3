package finpack

import (
	"fmt"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/sample/model"
)

// managementAccounts makes the sheet that sets the month, the quarter, the
// year to date and the full year against budget and last year.
func (b *book) managementAccounts() *model.Sheet {
	const headerRow, blockWidth = 3, 6
	s := model.NewSheet("Mgmt P&L", slices.Concat([]float64{6, 28}, slices.Repeat([]float64{12, 12, 11, 8, 12, 2}, 4), []float64{44})...)
	s.Text(0, 1, "Management accounts - "+b.thisMonth().end().Format("January 2006"), compose.TitleLook)
	s.Text(1, 1, b.currency+"; variances fav/(adv)", compose.NoteLook)
	rows := b.labelAccounts(s, headerRow+2)

	blocks := []struct {
		heading, column string
		period          period
		scenario        scenario
	}{
		{"Month", "Act", b.thisMonth(), actual},
		{b.pick(b.thisQuarter().quarterName(), "Quarter"), "Act", b.thisQuarter(), actual},
		{"YTD", "Act", b.yearToDate(), actual},
		{"Full year", "Fcst", fullYear, forecast},
	}
	notesColumn := 2 + len(blocks)*blockWidth
	for i, block := range blocks {
		col, p := 2+i*blockWidth, block.period
		s.Header(headerRow, col, blockWidth-1, block.heading)
		headers(s, headerRow+1, col, block.column, "Bud", "Var", "Var %", "PY")
		for j, a := range chartOfAccounts() {
			set := func(offset int, p period, sc scenario, n model.Number) model.Number {
				return b.set(s, rows[j], col+offset, fact{a.id, p, sc}, a.unit, n, a.look())
			}
			outcome := set(0, p, block.scenario, b.at(a.id, p, block.scenario))
			plan := set(1, p, budget, b.at(a.id, p, budget))
			gap := set(2, p, variance, outcome.Minus(plan))
			if a.unit != ratio && plan.Value != 0 {
				if math.Signbit(plan.Value) {
					plan = plan.Times(model.Typed(-1))
				}
				set(3, p, variancePercent, gap.Over(plan))
			}
			set(4, p.shifted(-12), actual, b.at(a.id, p.shifted(-12), actual))
		}
	}

	headers(s, headerRow+1, notesColumn, "Comments")
	comments := map[string]string{
		"wholesale": "2 new accounts live from wk 6", "freight": "container rates - see tab in ops file",
		"premises": "per leases", "fees": "incl. audit accrual", "exceptional": "warehouse move, one-off", "tax": "25% blended",
	}
	for j, a := range chartOfAccounts() {
		if text, ok := comments[a.id]; ok {
			s.Text(rows[j], notesColumn, text, compose.NoteLook)
		}
	}
	return s
}

// summary makes the front sheet: headlines in thousands, with indicators beside them.
func (b *book) summary() *model.Sheet {
	const headerRow, rightColumn = 4, 11
	s := model.NewSheet("Summary", 2, 22, 10, 10, 10, 2, 10, 10, 10, 2, 2, 24, 11, 11)
	s.Text(1, 1, fmt.Sprintf("%s - %s FY%d flash", company, b.thisQuarter().quarterName(), year%100), compose.TitleLook)
	show := func(row, col int, f fact) {
		n, u := b.cells[f][0], b.units[f.measure]
		if u == money || u == cost {
			n = n.Over(model.Typed(1000))
		}
		b.set(s, row, col, f, u, n, compose.PlainLook)
	}

	// The upper headings are typed over the first column of each block, and not merged.
	name := b.thisQuarter().quarterName()
	headers(s, headerRow-1, 2, name, "", "", "", name+" YTD")
	headers(s, headerRow, 1, b.currency+"'000", "Actual", "Budget", "Var", "", "Actual", "Budget", "Var")
	for i, line := range [][2]string{{"rev", "Rev"}, {"gp", "Gross profit"}, {"gm", "GM%"}, {"opex", "Opex"}, {"ebitda", "EBITDA"}, {"pbt", "PBT"}} {
		s.Text(headerRow+1+i, 1, line[1], compose.PlainLook)
		for j, p := range []period{b.thisQuarter(), b.yearToDate()} {
			for k, sc := range []scenario{actual, budget, variance} {
				show(headerRow+1+i, 2+4*j+k, fact{line[0], p, sc})
			}
		}
	}

	headers(s, headerRow, rightColumn, "Balance sheet", "This qtr", "Last qtr")
	thousands := " (" + b.currency + "k)"
	for i, line := range [][2]string{{"cash", "Cash" + thousands}, {"debt", "Bank loans" + thousands}, {"netdebt", "Net debt" + thousands}, {"debtors", "Trade debtors" + thousands}} {
		s.Text(headerRow+1+i, rightColumn, line[1], compose.PlainLook)
		for j, p := range []period{b.thisQuarter(), quarter(b.closed - 1)} {
			show(headerRow+1+i, rightColumn+1+j, fact{line[0], p, actual})
		}
	}
	s.Text(headerRow+9, 1, "Links to Mgmt P&L - do not overtype", compose.NoteLook)
	return s
}
