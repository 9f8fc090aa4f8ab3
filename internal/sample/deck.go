package sample

import "github.com/tieout/tieout/internal/office/compose"

func (a *accounts) deck() compose.Deck {
	return compose.Deck{Footer: footer, Slides: []compose.Slide{
		{
			Cover: true,
			Title: "Q3 2026 board meeting",
			Blocks: []compose.Block{
				compose.Text(compose.Subtitle, company),
				compose.Text(compose.Subtitle, "Results for the quarter ended 30 September 2026"),
			},
		},
		a.glanceSlide(),
		a.regionSlide(),
		a.chartSlide(),
		a.operationsSlide(),
	}}
}

func (a *accounts) glanceSlide() compose.Slide {
	againstBudget := func(l line, write writer) compose.Card {
		return compose.Card{Label: l.label, Value: write(l, q3), Detail: "Budget " + write(l, budget)}
	}
	return compose.Slide{
		Title: "Q3 2026 at a glance",
		Blocks: []compose.Block{
			compose.Cards{againstBudget(a.revenue, inM), againstBudget(a.grossMargin, percent), againstBudget(a.ebitda, inFinerM)},
			compose.Text(compose.Heading, "Ahead of budget on revenue and profit"),
			sentence(compose.Bullet, "Asia Pacific grew fastest, with revenue %s above budget", inK(a.asiaPacific, variance)),
			sentence(compose.Bullet, "Total operating expenses of %s were close to plan", inFinerM(a.totalExpenses, q3)),
			sentence(compose.Bullet, "Closing cash rose to %s, from %s in Q2", inM(a.closingCash, q3), inM(a.closingCash, q2)),
		},
		Notes: "Lead with profit: the EBITDA margin was " + percent(a.ebitdaMargin, q3) + " in Q3.",
	}
}

func (a *accounts) regionSlide() compose.Slide {
	return compose.Slide{
		Title: "Revenue by region",
		Blocks: []compose.Block{
			a.regionTable([]int{q2, q3, yearToDate}, compose.RowOf("Actual, $ thousands", "Q2 2026", "Q3 2026", "Year to date")),
			compose.Text(compose.Bullet, "Flow sensors sold well in Asia Pacific, where a new distributor is now trading"),
			compose.Text(compose.Bullet, "A large order in Latin America slipped into the next quarter"),
		},
		Notes: "If asked about Latin America: revenue was " + inK(a.latinAmerica, q3) +
			" against a budget of " + inK(a.latinAmerica, budget) + ". The delayed order has since been signed.",
	}
}

func (a *accounts) chartSlide() compose.Slide {
	chart := compose.Chart{
		Title: "Revenue, Q3 2026", AxisTitle: "$ thousands", Format: "#,##0", Labels: true,
		Description: "Columns for each region. Revenue in Europe was " + inK(a.europe, q3) + " in Q3 2026.",
		Series:      []compose.Series{{Name: "Actual"}, {Name: "Budget"}},
	}
	for _, region := range []line{a.northAmerica, a.europe, a.asiaPacific, a.latinAmerica} {
		chart.Categories = append(chart.Categories, region.label)
		for i, column := range []int{q3, budget} {
			chart.Series[i].Values = append(chart.Series[i].Values, region.cells[column].Value)
		}
	}
	return compose.Slide{Title: "Regions against budget", Blocks: []compose.Block{chart}}
}

func (a *accounts) operationsSlide() compose.Slide {
	againstLastQuarter := func(label string, l line, write writer) compose.Card {
		return compose.Card{Label: label, Value: write(l, q3), Detail: "Up from " + write(l, q2) + " in Q2"}
	}
	return compose.Slide{
		Title: "Customers and capacity, Q3 2026",
		Blocks: []compose.Block{
			compose.Cards{
				againstLastQuarter("Active customers", a.customers, whole),
				againstLastQuarter("Net revenue retention", a.retention, percent),
				againstLastQuarter("Order backlog", a.backlog, inM),
			},
			compose.Text(compose.Heading, "For decision"),
			compose.Text(compose.Bullet, "Orders are arriving faster than we can calibrate instruments"),
			compose.Text(compose.Bullet, "Lead times will lengthen unless we add capacity"),
			compose.Text(compose.Bullet, "The board is asked to approve a second calibration line, quoted at $1.35m"),
		},
		Notes: "The supplier's quotation holds until the end of the year.",
	}
}
