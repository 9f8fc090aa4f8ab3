package finpack

import (
	"fmt"

	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/sample/model"
	"github.com/tieout/tieout/internal/sheet"
)

// cash makes the quarterly roll-forwards of cash and of loans, one above the other.
func (b *book) cash() *model.Sheet {
	s := model.NewSheet("Cash", 30, 13, 13, 13, 13, 13, 2, 36)
	s.Text(0, 0, "Cash flow & net debt ("+b.currency+")", compose.TitleLook)
	const cashRow, debtRow = 4, 17
	bold(s, debtRow-3, 0, "Term loan")
	s.Text(cashRow+3, 7, "fit-outs + WMS", compose.NoteLook)
	s.Text(debtRow+1, 7, "fixed amortisation", compose.NoteLook)

	cash, debt := rounded(b.around(2_600_000*b.size, 0.2), 1), rounded(b.around(13_500_000*b.size, 0.1), 50_000)
	repayment := rounded(-375_000*b.size, 25_000)
	for q := -1; q < 4; q++ {
		col, p, sc, heading := q+2, quarter(q), actual, "Act"
		if q > b.closed {
			sc, heading = forecast, "Fcst"
		}
		for _, row := range []int{cashRow - 2, debtRow - 2} {
			headers(s, row, col, p.quarterName()+p.end().Format(" 06"))
			headers(s, row+1, col, heading)
		}
		row := cashRow
		next := func(id, label string, u unit, n model.Number, look compose.Look) model.Number {
			s.Text(row, 0, label, look)
			row++
			return b.set(s, row-1, col, fact{id, p, sc}, u, n, look)
		}
		flow := func(id, label string, u unit, n model.Number) model.Number {
			return next(id, label, u, n, compose.PlainLook)
		}
		outflow := func(usual, spread float64) model.Number { return rounded(b.around(-usual*b.size, spread), 1) }

		flows := []model.Number{
			flow("cash0", "Opening cash", money, cash),
			flow("ebitda", "EBITDA", money, b.at("ebitda", p, sc)),
			flow("wc", "Working capital mvmt", money, rounded(b.off(1, 0.3, 1)*500_000*b.size-500_000*b.size, 1)),
			flow("capex", "Capex", cost, outflow(760_000, 0.35)),
			flow("taxpaid", "Tax paid", cost, outflow(410_000, 0.2)),
			flow("otherpaid", "Interest & exceptionals paid", cost, outflow(190_000, 0.2)),
			flow("repaid", "Loan repayments", cost, repayment),
			flow("dividends", "Dividends", cost, rounded(-float64((q+2)%2)*600_000*b.size, 50_000)),
		}
		cash = next("cash", "Closing cash", money, model.Sum(flows...), compose.TotalLook)

		row = debtRow
		opening, repaid := flow("debt0", "Balance b/f", money, debt), flow("repaid", "Repayments", cost, b.at("repaid", p, sc))
		debt = next("debt", "Balance c/f", money, model.Sum(opening, repaid), compose.TotalLook)
		row++
		next("netdebt", "Net debt", money, debt.Minus(cash), compose.TotalLook)
	}
	return s
}

// regions makes the quarter's revenue by region and channel, with a count of stores beside it.
func (b *book) regions() *model.Sheet {
	const top = 4
	s := model.NewSheet("Rev by region", 16, 12, 12, 12, 13, 3, 3, 16, 9, 9, 9, 9)
	p := b.thisQuarter()
	s.Text(0, 0, fmt.Sprintf("Domestic rev by region - %s %d actual", p.quarterName(), year), compose.TitleLook)
	s.Text(1, 0, b.currency+", excl. export", compose.NoteLook)
	headers(s, top-1, 0, "Region", "Retail", "Wholesale", "Online", "Total", "", "", "Stores", "Start", "Opened", "Closed", "End")
	regions := [][2]string{{"north", "North"}, {"midlands", "Midlands"}, {"east", "East"}, {"west", "West"}, {"south", "South"}}
	totalRow := top + len(regions)

	// The last region takes what the others leave, so each column adds up to the ledger.
	channels := []string{"retail", "wholesale", "online"}
	left := map[string]float64{}
	columns := map[string][]model.Number{}
	for i, region := range regions {
		id, row := region[0], top+i
		s.Text(row, 0, region[1], compose.PlainLook)
		var parts []model.Number
		for j, channel := range channels {
			whole := b.at(channel, p, actual).Value
			n := rounded(whole*b.between(0.11, 0.22), 0.01)
			if i == len(regions)-1 {
				n = rounded(whole+left[channel], 0.01)
			}
			left[channel] -= n.Value
			parts = append(parts, b.set(s, row, 1+j, fact{id + "-" + channel, p, actual}, money, n, compose.PlainLook))
			columns[channel] = append(columns[channel], parts[j])
		}
		columns["domestic"] = append(columns["domestic"], b.set(s, row, 4, fact{id, p, actual}, money, model.Sum(parts...), compose.TotalLook))
	}
	s.Text(totalRow, 0, "Total", compose.TotalLook)
	for j, id := range append(channels, "domestic") {
		b.set(s, totalRow, 1+j, fact{id, p, actual}, money, model.Sum(columns[id]...), compose.TotalLook)
	}
	s.Text(totalRow+2, 0, "check to P&L", compose.NoteLook)
	s.Set(totalRow+2, 4, b.at("domestic", p, actual).Plus(b.at("export", p, actual)).Minus(b.at("rev", p, actual)), compose.Cell{Format: "0"})

	b.movements(s, top, 7, "stores", regions, func() (start, in, out int) {
		return 7 + b.random.IntN(9), b.random.IntN(3), b.random.IntN(2)
	})
	return s
}

// movements writes counts at the start of the quarter, in, out and at its end,
// for each group and in total. The measures are kind-start, north-kind-in and so on.
func (b *book) movements(s *model.Sheet, top, left int, kind string, groups [][2]string, draw func() (start, in, out int)) {
	stages := []string{"start", "in", "out", "end"}
	columns := make([][]model.Number, len(stages))
	for i, group := range groups {
		s.Text(top+i, left, group[1], compose.PlainLook)
		set := func(stage int, n model.Number) model.Number {
			f := fact{group[0] + "-" + kind + "-" + stages[stage], b.thisQuarter(), actual}
			columns[stage] = append(columns[stage], b.set(s, top+i, left+1+stage, f, count, n, compose.PlainLook))
			return columns[stage][i]
		}
		start, in, out := draw()
		set(3, set(0, model.Typed(float64(start))).Plus(set(1, model.Typed(float64(in)))).Minus(set(2, model.Typed(float64(out)))))
	}
	s.Text(top+len(groups), left, "Total", compose.TotalLook)
	for i, stage := range stages {
		b.set(s, top+len(groups), left+1+i, fact{kind + "-" + stage, b.thisQuarter(), actual}, count, model.Sum(columns[i]...), compose.TotalLook)
	}
}

// indicators makes a sheet of three unrelated blocks, one above another.
func (b *book) indicators() *model.Sheet {
	s := model.NewSheet("KPIs", 2, 28, 12, 12, 12, 12, 12, 12)
	b.webStatistics(s, 1)

	bold(s, 12, 1, "Headcount - "+b.thisQuarter().quarterName())
	headers(s, 13, 1, "Dept", "Opening HC", "Joiners", "Leavers", "Closing HC")
	departments := [][2]string{{"shops", "Stores"}, {"factory", "Production"}, {"warehouse", "Warehouse"}, {"sales", "Sales & Mktg"}, {"tech", "IT"}, {"finance", "Finance & HR"}}
	usual := 260.0
	b.movements(s, 14, 1, "heads", departments, func() (start, in, out int) {
		start = int(b.around(usual*b.size, 0.15))
		usual *= 0.52
		return start, b.random.IntN(3 + start/9), b.random.IntN(2 + start/12)
	})

	b.agedDebtors(s, 23)
	return s
}

// webStatistics writes six months of numbers as text, as they come when pasted from a web page.
func (b *book) webStatistics(s *model.Sheet, top int) {
	bold(s, top, 1, "Online KPIs (pasted from dashboard)")
	customers := b.around(88_000*b.size, 0.1)
	for i := range 6 {
		row, col, p := top+1, 2+i, b.thisMonth().shifted(i-5)
		dateHeader(s, row, col, p.end(), "mmm yy")
		paste := func(id, label string, u unit, n model.Number) {
			row++
			text := model.Digits(n.Value, 0, 0)
			switch u {
			case ratio:
				text = model.Digits(n.Value, 2, 1) + "%"
			case price:
				text = model.Digits(n.Value, 0, 2)
			}
			s.Text(row, 1, label, compose.PlainLook)
			s.Text(row, col, text, compose.PlainLook)
			n.Sheet, n.Cell = s.Name, sheet.Address(row, col)
			b.record(fact{id, p, actual}, u, n)
		}
		basket := rounded(b.between(61, 74), 0.01)
		customers *= b.between(1.004, 1.025)
		paste("orders", "Orders", count, rounded(b.at("online", p, actual).Value/basket.Value, 1))
		paste("aov", "AOV ("+b.currency+")", price, basket)
		paste("conversion", "Conversion", ratio, rounded(b.between(0.021, 0.034), 0.001))
		paste("customers", "Active customers", count, rounded(customers, 1))
		paste("returns", "Returns rate", ratio, rounded(b.between(0.055, 0.085), 0.001))
		paste("otif", "OTIF %", ratio, rounded(b.between(0.925, 0.985), 0.001))
		paste("nps", "NPS", count, rounded(b.between(48, 63), 1))
	}
}

func (b *book) agedDebtors(s *model.Sheet, top int) {
	bold(s, top, 1, "Aged debtors, "+b.currency)
	bands := []struct {
		id, label string
		usual     float64
	}{{"current", "Current", 1_900_000}, {"late", "Overdue < 1 month", 620_000}, {"later", "Overdue 1-3 months", 240_000}, {"latest", "Older", 85_000}}
	for i, p := range []period{quarter(b.closed - 1), b.thisQuarter()} {
		dateHeader(s, top+1, 2+i, p.end(), "dd/mm/yyyy")
		var cells []model.Number
		for j, band := range bands {
			s.Text(top+2+j, 1, band.label, compose.PlainLook)
			n := rounded(b.around(band.usual*b.size, 0.2), 0.01)
			cells = append(cells, b.set(s, top+2+j, 2+i, fact{band.id, p, actual}, money, n, compose.PlainLook))
		}
		// The total has no label, only a rule above it.
		b.set(s, top+2+len(bands), 2+i, fact{"debtors", p, actual}, money, model.Sum(cells...), compose.TotalLook)
	}
}
