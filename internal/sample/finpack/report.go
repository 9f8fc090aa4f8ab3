package finpack

import (
	"slices"

	"github.com/tieout/tieout/internal/office/compose"
)

func (a *author) report() compose.Report {
	a.startPart(ReportName, "word/document.xml")
	return compose.Report{Footer: company + " - private and confidential", Blocks: slices.Concat(
		a.overview(), a.revenue(), a.regionalTrading(), a.margins(), a.overheads(), a.profit(), a.yearSoFar(),
		a.cashAndDebt(), a.customers(), a.people(), a.outlook(), a.appendices(),
	)}
}

func (a *author) overview() []compose.Block {
	return []compose.Block{
		a.text(compose.Title, "Finance report"),
		a.text(compose.Subtitle, company+": @Q @Y, the quarter ended @end @Y"),
		a.heading("1. <Overview|Executive summary|Headlines>"),
		a.prose(
			"<Group revenue|Revenue|Turnover> for the quarter was {rev.Q m} against a budget of {rev.Q.bud m}, and {growth rev.Q rev.Q.py %} [higher/lower] than the same period last year.",
			"Gross margin <came in at|was|finished at> {gm.Q %} (budget: {gm.Q.bud %}; prior year: {gm.Q.py %}).",
			"After <overheads|operating expenses|operating costs> of {opex.Q m2}, EBITDA was {ebitda.Q m2}, which is {ebitda.Q.var k} [ahead of/behind] <plan|budget>."),
		a.bullet("Year to date, <sales stand|revenue stands> at {rev.YTD m} and EBITDA at {ebitda.YTD m2}."),
		a.bullet("We <closed|ended> the quarter with cash of {cash.Q m2} and net debt of {netdebt.Q m}."),
		a.bullet("We now <expect|forecast> full-year revenue of {rev.FY.fc about-m} and EBITDA of {ebitda.FY.fc m}."),
		a.bullet("The wider homewares market, <worth|estimated at> {none 14000000000 bn}, grew by {none 0.023 %} according to trade body data."),
		a.caption("Table 1: Key figures"),
		a.table(grid{
			above:  []compose.TableCell{{}, {Text: "Quarter", Span: 3}, {Text: "Year to date", Span: 3}},
			corner: "@cm",
			rows:   []string{"Revenue=rev", "Gross profit=gp", "Gross margin=gm", "Overheads=opex", "*EBITDA=ebitda", "Profit before tax=pbt"},
			columns: []string{
				"Actual={#.Q tm2}", "Budget={#.Q.bud tm2}", "Variance={#.Q.var tm2}",
				"Actual={#.YTD tm2}", "Budget={#.YTD.bud tm2}", "Variance={#.YTD.var tm2}",
			},
		}),
	}
}

func (a *author) revenue() []compose.Block {
	return []compose.Block{
		a.heading("2. Revenue in the quarter"),
		a.prose(
			"Retail and wholesale <contributed|brought in|delivered> {retail.Q m2} and {wholesale.Q m2} respectively.",
			"Retail was {retail.Q.var k} [above/below] budget, while wholesale [>beat/missed] its budget by {wholesale.Q.var% %}.",
			"Online sales [online.Q online.Q.py:rose/fell] from {online.Q.py m2} a year ago to {online.Q m2}, and now make up {share online.Q rev.Q %0} of the total.",
			"Exports, at {export.Q k}, [>were up/were down] {growth export.Q export.Q.py percent} year on year."),
		a.prose(
			"@M revenue was {rev.M m2}, <following|after> {rev.M1 m2} in @M1 and {rev.M2 m2} in @M2.",
			"The budget for the month was {rev.M.bud m2}.",
			"Compared with @PQ, when <we sold|revenue was> {rev.PQ m}, the quarter was {change rev.Q rev.PQ k} [higher/lower].",
			"List prices went up by an average of {none 0.035 %} in the spring, and footfall across our centres was down {none 0.018 %}.",
			"Our largest wholesale customer accounted for {none 0.12 %0} of that channel."),
		a.caption("Table 2: Monthly sales by channel (@ck)"),
		a.table(grid{
			transposed: true,
			corner:     "Month",
			rows:       []string{"<Stores|Retail>=retail", "Wholesale=wholesale", "<E-commerce|Online>=online", "Export=export", "Group=rev"},
			columns:    []string{"@short5={#.M5 tk}", "@short4={#.M4 tk}", "@short3={#.M3 tk}", "@short2={#.M2 tk}", "@short1={#.M1 tk}", "@short={#.M tk}"},
			stale:      "{wholesale.M tk}",
		}),
	}
}

func (a *author) regionalTrading() []compose.Block {
	return []compose.Block{
		a.text(compose.Subheading, "Regions"),
		a.prose(
			"Domestic revenue totalled {domestic.Q million}.",
			"The South <generated|accounted for> {south.Q m2}, of which {south-retail.Q k} came through retail and {south-online.Q k} online.",
			"Sales in the North, the Midlands and the East were {north.Q m2}, {midlands.Q m2} and {east.Q m2} respectively.",
			"Wholesale revenue in the West was {stale west-wholesale.Q k}.",
			"We began the quarter with {stores-start.Q n} stores and ended it with {stores-end.Q n}."),
		a.caption("Table 3: Domestic sales by channel and region, @c000"),
		a.table(grid{
			transposed: true,
			rows:       []string{"South=south", "North=north", "Midlands=midlands", "East=east", "West=west"},
			columns:    []string{"Retail={#-retail.Q tk}", "Wholesale={#-wholesale.Q tk}", "Online={#-online.Q tk}", "*All channels={#.Q tk}"},
		}),
		a.caption("Table 4: Store estate"),
		a.table(grid{
			corner:  "Number of stores",
			rows:    []string{"East=east-stores", "Midlands=midlands-stores", "North=north-stores", "South=south-stores", "West=west-stores", "*Group=stores"},
			columns: []string{"At @start={#-start.Q tn}", "Openings={#-in.Q tn}", "Closures={#-out.Q tn}", "At @end={#-end.Q tn}"},
		}),
	}
}

func (a *author) margins() []compose.Block {
	return []compose.Block{
		a.heading("3. Gross margin"),
		a.prose(
			"Gross profit for @Q was {gp.Q million} (@Q @PY: {gp.Q.py million}).",
			"The margin of {gm.Q %} was {gm.Q.var points} [better/worse] than budget and {change gm.Q gm.Q.py bps} [up/down] on last year.",
			"<Cost of sales|Cost of goods sold> came to {cogs.Q m2}.",
			"Within that, materials cost {materials.Q m2} <versus|against> a budgeted {materials.Q.bud m2}, and direct labour {labour.Q m2}."),
		a.prose(
			"We spent {freight.Q 000} on freight and duty, {freight.Q.var 000} [less/more] than planned.",
			"Spot container rates averaged {none 2850 n} dollars, and {none 0.7 %0} of next year's currency needs are hedged.",
			"By month, gross margin ran at {gm.M2 %} in @M2, {gm.M1 %} in @M1 and {gm.M %} in @M."),
	}
}

func (a *author) overheads() []compose.Block {
	return []compose.Block{
		a.heading("4. <Overheads|Operating expenses>"),
		a.prose(
			"<Opex|Total overheads> for the quarter amounted to {opex.Q k}, [>an underspend/an overspend] of {opex.Q.var k}, and equal to {share opex.Q rev.Q %} of revenue.",
			"<Staff costs|People costs> remain the largest item at {staff.Q m2}, [staff.Q staff.Q.py:up/down] from {staff.Q.py m2} last year after a pay award of {none 0.04 %}.",
			"Marketing spend was {marketing.Q k} (budget {marketing.Q.bud k}).",
			"<Premises|Property> costs of {premises.Q k} were exactly in line with the budget."),
		a.prose(
			"IT costs were {it.Q about-000} and professional fees were {stale fees.Q k}.",
			"Travel and entertaining, at {travel.Q 000}, was {travel.Q.var% %} [under/over] budget.",
			"Marketing and IT together cost {sum marketing.Q it.Q k}.",
			"The procurement review has identified annual savings of {none 320000 about-000}, none of which is in the forecast."),
		a.caption("Table 5: Overheads for the quarter, largest first"),
		a.table(grid{
			corner: "@c'000",
			rows: append(a.largestFirst("Marketing=marketing", "People=staff", "Property=premises", "Technology=it", "Legal and professional=fees", "Travel=travel"),
				"*Total=opex"),
			columns: []string{"Spend={#.Q tk}", "Budget={#.Q.bud tk}", "Under/(over)={#.Q.var tk}", "Last year={#.Q.py tk}", "Change={change #.Q #.Q.py tk}"},
		}),
	}
}

func (a *author) profit() []compose.Block {
	return []compose.Block{
		a.heading("5. Profit for the quarter"),
		a.prose(
			"EBITDA of {ebitda.Q m2} represents a margin of {em.Q %}, compared with {em.Q.bud %} in the budget and {em.Q.py %} a year earlier.",
			"The warehouse move led to an exceptional charge of {exceptional.Q k}.",
			"After that, and depreciation and amortisation of {da.Q k}, operating profit was {ebit.Q m2}.",
			"Net interest cost {interest.Q k}, leaving <profit before tax|pre-tax profit|PBT> of {pbt.Q m2}.",
			"The tax charge is estimated at {tax.Q k}, and profit after tax at {stale pat.Q m2}."),
		a.caption("Table 6: Income statement, @Q @Y"),
		a.table(grid{
			corner: "@ck",
			rows: []string{
				"Retail=retail", "Wholesale=wholesale", "Online=online", "Export=export", "*<Revenue|Turnover>=rev",
				"Materials=materials", "Direct labour=labour", "Freight and duty=freight", "Cost of sales=cogs", "*Gross profit=gp", "Gross margin=gm",
				"Operating expenses=opex", "*EBITDA=ebitda", "Depreciation and amortisation=da", "Exceptional items=exceptional",
				"*Operating profit=ebit", "Finance costs=interest", "*Profit before tax=pbt", "Tax=tax", "*Profit for the period=pat",
			},
			columns: []string{"Actual={#.Q tk}", "Budget={#.Q.bud tk}", "Fav/(adv)={#.Q.var tk}", "Prior year={#.Q.py tk}", "Growth={growth #.Q #.Q.py t%}"},
			stale:   "{freight.Q.bud tk}",
		}),
	}
}

func (a *author) yearSoFar() []compose.Block {
	return []compose.Block{
		a.heading("6. Year to date"),
		a.prose(
			"Revenue for the first @months of the year was {rev.YTD million}, {rev.YTD.var% %} [ahead of/behind] the budget of {rev.YTD.bud million}.",
			"At the same stage last year it was {rev.YTD.py million}.",
			"Online has brought in {online.YTD over-m} so far this year, and retail {retail.YTD nearly-m}.",
			"Cumulative gross margin is {gm.YTD %}, and overheads are {opex.YTD m2}.",
			"EBITDA has [>grown/fallen] by {growth ebitda.YTD ebitda.YTD.py %0} to {ebitda.YTD m2}.",
			"YTD marketing spend is {stale marketing.YTD k}."),
		a.caption("Table 7: Results for the year to date (@c thousands)"),
		a.table(grid{
			rows: []string{
				"Sales=rev", "Cost of goods sold=cogs", "*Gross profit=gp", "Payroll=staff", "Marketing=marketing", "Total overheads=opex",
				"*EBITDA=ebitda", "as % of sales=em", "EBIT=ebit", "*Net profit=pat",
			},
			columns: []string{"@PY={#.YTD.py tk}", "@Y={#.YTD tk}", "Plan={#.YTD.bud tk}", "vs plan={#.YTD.var tk}"},
		}),
	}
}

func (a *author) cashAndDebt() []compose.Block {
	return []compose.Block{
		a.heading("7. Cash and <debt|funding>"),
		a.prose(
			"The group opened the quarter with {cash0.Q m2} in the bank and closed it with {cash.Q m2}, [>an increase/a decrease] of {change cash.Q cash0.Q=cash.PQ k}.",
			"Working capital [>released/absorbed] {wc.Q k}.",
			"Capital expenditure was {capex.Q k} (@PQ: {capex.PQ k}), and we paid {taxpaid.Q 000} in tax.",
			"A scheduled repayment of {repaid.Q k} took the term loan from {debt0.Q=debt.PQ m2} to {debt.Q m2}.",
			"Net debt [netdebt.Q netdebt.PQ:rose/fell] to {netdebt.Q m2} from {netdebt.PQ m2} at the end of @PQ."),
		a.prose(
			"The revolving facility of {none 5000000 m} is undrawn, and the covenant limits leverage to {none 3 x}.",
			"Trade <debtors|receivables> stood at {debtors.Q m2} on @end, with {current.Q m2} still current and {latest.Q k} in the oldest band."),
		a.caption("Table 8: Cash flow"),
		a.table(grid{
			corner: "@c000",
			rows: []string{
				"Cash at start of quarter=cash0", "EBITDA=ebitda", "Change in working capital=wc", "Less: capital expenditure=capex", "Less: tax=taxpaid",
				"Less: interest and exceptional items=otherpaid", "Less: debt repaid=repaid", "Less: dividends=dividends", "*Cash at end of quarter=cash",
				"Term loan=debt", "*Net debt=netdebt",
			},
			columns: []string{"@Q={#.Q tk}", "@PQ={#.PQ tk}"},
		}),
		a.caption("Table 9: Ageing of trade debtors (@ck)"),
		a.table(grid{
			rows:    []string{"Not yet due=current", "Up to a month late=late", "One to three months late=later", "Older=latest", "*Total=debtors"},
			columns: []string{"@end={#.Q tk}", "@start={#.PQ tk}", "Share of total={share #.Q debtors.Q t%}"},
		}),
	}
}

func (a *author) customers() []compose.Block {
	return []compose.Block{
		a.heading("8. Online customers"),
		a.prose(
			"The website took {orders.M n} orders in @M at an average order value of {aov.M price}.",
			"It now has {customers.M over-n} active customers, up from {customers.M3 n} in @M3.",
			"Conversion was {conversion.M %} in @M and {conversion.M1 %} in @M1, while the returns rate ended the quarter at {returns.M %}.",
			"In @M, {otif.M %} of orders were delivered on time and in full, against a target of {none 0.8 %0}.",
			"The net promoter score for the month was {nps.M n}.",
			"In a survey of {none 1400 n} shoppers, {none 0.62 %0} recognised the brand."),
	}
}

func (a *author) people() []compose.Block {
	return []compose.Block{
		a.heading("9. People"),
		a.prose(
			"Headcount <went|moved> from {heads-start.Q n} to {heads-end.Q n} over the quarter, with {heads-in.Q n} joiners and {heads-out.Q n} leavers.",
			"At the quarter end, {shops-heads-end.Q n} colleagues worked in stores and {factory-heads-end.Q n} in production.",
			"We have {none 23 n} open vacancies, and sickness absence ran at {none 0.031 %}."),
		a.caption("Table 10: Movements in staff numbers"),
		a.table(grid{
			corner: "Department",
			rows: []string{
				"Finance and HR=finance-heads", "IT=tech-heads", "Production=factory-heads", "Sales and marketing=sales-heads",
				"Stores=shops-heads", "Warehouse=warehouse-heads", "*Total=heads",
			},
			columns: []string{"Start of quarter={#-start.Q tn}", "Hires={#-in.Q tn}", "Exits={#-out.Q tn}", "End of quarter={#-end.Q tn}"},
		}),
	}
}

func (a *author) outlook() []compose.Block {
	return []compose.Block{
		a.heading("10. <Outlook|Full-year forecast>"),
		a.prose(
			"The latest forecast puts revenue for the year at {rev.FY.fc m}, against a budget of {rev.FY.bud m} and {rev.FY.py m} achieved in @PY.",
			"Full-year EBITDA is <expected|forecast|projected> to be {ebitda.FY.fc m2}, {ebitda.FY.var k} [above/below] budget, on a gross margin of {gm.FY.fc %}.",
			"That would be growth of {growth rev.FY.fc rev.FY.py %} in revenue."),
		a.prose(
			"Much depends on the fourth quarter, for which we forecast sales of {rev.Q4.fc m}; the budget assumed {rev.Q4.bud m}.",
			"Q4 overheads are forecast at {opex.Q4.fc m2}, unchanged from the budget.",
			"We expect to finish the year with cash of {cash.Q4.fc about-m} and net debt of {netdebt.Q4.fc m}.",
			"Forecast profit before tax for the full year is {stale pbt.FY.fc m2}.",
			"A weak Christmas could cost up to {none 650000 k} of profit."),
		a.caption("Table 11: Full-year outlook, @cm"),
		a.table(grid{
			rows: []string{
				"Retail=retail", "Wholesale=wholesale", "Online=online", "Export=export", "*Revenue=rev", "Gross profit=gp", "Gross margin=gm",
				"Overheads=opex", "*EBITDA=ebitda", "Profit before tax=pbt",
			},
			columns: []string{"<Forecast|Latest view>={#.FY.fc tm}", "Budget={#.FY.bud tm}", "FY25={#.FY.py tm}", "Growth on FY25={growth #.FY.fc #.FY.py t%}"},
		}),
		a.caption("Table 12: Investments proposed for next year (@ck)"),
		a.table(grid{
			corner:  "Project",
			rows:    []string{"Warehouse automation=1400", "Store refits=620", "New tills=270", "Solar panels=190"},
			columns: []string{"Lowest quote={none #000 tk}", "Our estimate={none #000 tk}", "Return={none 0.21 t%}"},
		}),
	}
}

func (a *author) appendices() []compose.Block {
	return []compose.Block{
		a.heading("Appendix A: The quarter by month"),
		a.table(grid{
			corner: "Actual, @ck",
			rows: []string{
				"*Revenue=rev", "Cost of sales=cogs", "*Gross profit=gp", "Staff=staff", "Marketing=marketing", "Premises=premises", "IT=it",
				"Professional fees=fees", "Travel=travel", "*EBITDA=ebitda", "Exceptional items=exceptional", "*Profit before tax=pbt",
			},
			columns: []string{"@M2={#.M2 tk}", "@M1={#.M1 tk}", "@M={#.M tk}", "Quarter={#.Q tk}"},
			stale:   "{marketing.M1 tk}",
		}),
		a.heading("Appendix B: Phasing of the forecast"),
		a.table(grid{
			corner:  "Forecast, @ck",
			rows:    []string{"Revenue=rev", "Gross profit=gp", "Gross margin=gm", "Overheads=opex", "*EBITDA=ebitda", "Operating profit=ebit"},
			columns: []string{"Q1={#.Q1.fc tk}", "Q2={#.Q2.fc tk}", "Q3={#.Q3.fc tk}", "Q4={#.Q4.fc tk}", "Year={#.FY.fc tk}"},
		}),
	}
}
