package sample

import (
	"slices"
	"strconv"

	"github.com/tieout/tieout/internal/office/compose"
)

func (a *accounts) report() compose.Report {
	cover := []compose.Block{
		compose.Text(compose.Title, "Board report"),
		compose.Text(compose.Subtitle, company+"  |  Q3 2026"),
	}
	return compose.Report{
		Footer: footer,
		Blocks: slices.Concat(cover, a.summary(), a.results(), a.regionalReview(), a.operations(), a.proposal()),
	}
}

func (a *accounts) summary() []compose.Block {
	profit := sentence(compose.Bullet, "EBITDA")
	profit.Runs[0].Footnote = "Earnings before interest, tax, depreciation and amortisation. All figures are unaudited."
	profit.Runs = append(profit.Runs, compose.Run{
		Text: " was " + inFinerM(a.ebitda, q3) + ", against a budget of " + inFinerM(a.ebitda, budget) + ".",
	})
	return []compose.Block{
		compose.Text(compose.Heading, "Summary"),
		compose.Paragraph{Runs: []compose.Run{
			{Text: "The company had a strong third quarter. Revenue was "},
			{Text: millions(a.revenue, q3), Bold: true},
			{Text: ", up from " + millions(a.revenue, q2) + " in Q2 and ahead of budget. " +
				"Demand for the new range of flow sensors carried on through the summer, and costs stayed close to plan."},
		}},
		sentence(compose.Bullet, "Gross margin rose to %s, from %s in Q2.", percent(a.grossMargin, q3), percent(a.grossMargin, q2)),
		profit,
		sentence(compose.Bullet, "Year-to-date revenue reached %s.", inM(a.revenue, yearToDate)),
		sentence(compose.Bullet, "Closing cash was %s.", inM(a.closingCash, q3)),
	}
}

func (a *accounts) results() []compose.Block {
	t := newTable([]int{q3, budget, q2}, compose.RowOf("$ thousands", "Q3 2026 Actual", "Q3 2026 Budget", "Q2 2026 Actual"))
	t.add(compose.Row{}, whole, a.revenue, a.costOfSales)
	t.add(compose.Row{Total: true}, whole, a.grossProfit)
	t.Rows = append(t.Rows, compose.RowOf("Operating expenses"))
	t.add(compose.Row{Indent: 1}, whole, a.selling, a.research, a.administration)
	t.add(compose.Row{}, whole, a.totalExpenses)
	t.add(compose.Row{Total: true}, whole, a.ebitda)
	t.add(compose.Row{}, percent, a.grossMargin, a.ebitdaMargin)
	return []compose.Block{
		compose.Text(compose.Heading, "Financial results"),
		sentence(compose.Body, "Better yields and lower freight rates held cost of sales to %s. "+
			"Total operating expenses were %s. Research and development spending of %s was below budget, "+
			"because some engineering roles were filled late in the quarter.",
			inFinerM(a.costOfSales, q3), inFinerM(a.totalExpenses, q3), inFinerM(a.research, q3)),
		caption(1, "Profit and loss"),
		t.Table,
		compose.Text(compose.Note, "Source: management accounts."),
	}
}

func (a *accounts) regionalReview() []compose.Block {
	heading := compose.Text(compose.Heading, "Regions")
	heading.NewPage = true
	return []compose.Block{
		heading,
		sentence(compose.Body, "North America remains the largest region, with revenue of %s. "+
			"Revenue in Europe was %s, helped by orders from water utilities. "+
			"Asia Pacific revenue grew %s on Q2, to %s. "+
			"Latin America was %s below budget after a distributor put off an order.",
			millions(a.northAmerica, q3), millions(a.europe, q3), growth(a.asiaPacific), millions(a.asiaPacific, q3),
			dollars(a.latinAmerica, variance)),
		caption(2, "Revenue by region, Q3 2026"),
		a.regionTable([]int{q3, budget, variance}, compose.RowOf("$ thousands", "Actual", "Budget", "Variance")),
		compose.Text(compose.Note, "Brackets mark a shortfall against budget."),
	}
}

func (a *accounts) operations() []compose.Block {
	return []compose.Block{
		compose.Text(compose.Heading, "Customers and operations"),
		sentence(compose.Body, "We won %s new customers in Q3 and ended the quarter with %s active customers. "+
			"Net revenue retention was %s, and the order backlog stood at %s. "+
			"On-time delivery at the main plant improved to %s. Headcount rose to %s.",
			whole(a.newCustomers, q3), whole(a.customers, q3), percent(a.retention, q3), millions(a.backlog, q3),
			percent(a.onTime, q3), whole(a.headcount, q3)),
		compose.Text(compose.Heading, "Cash"),
		sentence(compose.Body, "Operating cash flow was %s, compared with %s in Q2. "+
			"Capital expenditure of %s went mostly on test equipment. The company met all of its loan covenants.",
			inFinerM(a.operatingCash, q3), inFinerM(a.operatingCash, q2), dollars(a.capitalSpend, q3)),
	}
}

func (a *accounts) proposal() []compose.Block {
	return []compose.Block{
		compose.Text(compose.Heading, "Outlook and decision"),
		compose.Text(compose.Body, "Industry analysts put the market for industrial sensors of our kind at $2.4 billion. "+
			"Orders are now arriving faster than we can calibrate instruments, and lead times will lengthen unless we add capacity."),
		compose.Paragraph{Runs: []compose.Run{
			{Text: "The board is asked to approve", Bold: true},
			{Text: " a second calibration line, at a quoted price of $1.35 million."},
		}},
	}
}

// caption numbers a table with a field, as Word's Insert Caption does.
func caption(number int, title string) compose.Paragraph {
	return compose.Paragraph{Style: compose.Caption, Runs: []compose.Run{
		{Text: "Table "}, {Text: strconv.Itoa(number), Field: `SEQ Table \* ARABIC`}, {Text: ". " + title},
	}}
}
