package finpack

import (
	"slices"

	"github.com/tieout/tieout/internal/office/compose"
)

func (a *author) letter() compose.Report {
	a.startPart(LetterName, "word/document.xml")
	return compose.Report{Blocks: slices.Concat(a.letterTrading(), a.letterCosts(), a.letterLiquidity(), a.letterProspects(), a.letterSchedules())}
}

func (a *author) letterTrading() []compose.Block {
	return []compose.Block{
		a.text(compose.Title, "Update for our lenders"),
		a.prose("We write with the management figures for the @quarter of @Y, as the facility agreement requires. They are unaudited."),
		a.heading("How we traded"),
		a.prose(
			"At {rev.Q million}, the quarter's turnover [rev.Q rev.Q.bud:exceeded/fell short of] the {rev.Q.bud million} that we had budgeted.",
			"Twelve months earlier the figure was {rev.Q.py million}, so the top line has [>expanded/shrunk] by {growth rev.Q rev.Q.py percent}.",
			"Our own shops remain the biggest channel ({retail.Q m2}), followed by wholesale ({wholesale.Q m2}), online ({online.Q m2}) and export ({export.Q m2}).",
			"The budgets for retail and online had been {retail.Q.bud m2} and {online.Q.bud m2} respectively."),
		a.prose(
			"The quarter started with sales of {rev.M2 m2} in @M2 and finished with {rev.M m2} in @M; last @M we took {rev.M.py m2}.",
			"Wholesale orders worth {none 1700000 m} are on hand.",
			"Of the regions, the Midlands produced {midlands.Q k} and the West {west.Q k}, while online sales to customers in the East reached {east-online.Q k}.",
			"The South alone is {share south.Q domestic.Q %0} of domestic sales."),
		a.prose(
			"Since January, we have sold {rev.YTD m2} of goods, where the plan called for {rev.YTD.bud m2}.",
			"Export sales for the year so far add up to {export.YTD k}, and wholesale to {stale wholesale.YTD m2}.",
			"Pre-tax profit to date, {pbt.YTD m2}, compares with {pbt.YTD.py m2} for the corresponding period of @PY."),
	}
}

func (a *author) letterCosts() []compose.Block {
	return []compose.Block{
		a.heading("What it cost us"),
		a.prose(
			"We kept {gm.Q percent} of the quarter's sales as gross profit, or {gp.Q m2}; in @PQ the gross margin had been {gm.PQ percent}.",
			"The bill for materials was {materials.Q million} and that for direct labour {labour.Q million}.",
			"Freight and duty [freight.Q freight.Q.py:climbed/eased] to {freight.Q k} from last year's {freight.Q.py k}.",
			"Timber prices are {none 0.09 %0} above their long-run average."),
		a.prose(
			"Salaries and other staff costs took {staff.Q k} in the quarter, {staff.Q.var k} [less/more] than we had allowed.",
			"We put {marketing.Q about-000} into marketing, and {stale it.Q k} into IT and communications.",
			"Overheads as a whole ({opex.Q million}) left us with EBITDA of {ebitda.Q k}, or {em.Q %} of sales.",
			"Below that line come depreciation ({da.Q k}), the one-off cost of moving warehouse ({exceptional.Q k}) and interest ({interest.Q k}).",
			"The quarter's net profit was {pat.Q k}, where the budget had {pat.Q.bud k}."),
	}
}

func (a *author) letterLiquidity() []compose.Block {
	return []compose.Block{
		a.heading("Liquidity"),
		a.bullet("Cash balances on @end: {cash.Q k} (@start: {cash.PQ=cash0.Q k})."),
		a.bullet("Term loan outstanding: {debt.Q million}, after {repaid.Q 000} of repayments."),
		a.bullet("Net debt: {netdebt.Q k}, [>up/down] {change netdebt.Q netdebt.PQ k} in three months."),
		a.bullet("Capital spending in the quarter: {capex.Q 000}. Tax paid: {taxpaid.Q 000}."),
		a.bullet("Owed by customers: {debtors.Q k}, of which {later.Q k} is overdue by one to three months."),
		a.bullet("Guarantees given to landlords: {none 480000 000}."),
		a.prose(
			"We employed {heads-end.Q n} people when the quarter closed, {warehouse-heads-end.Q n} of them in the warehouse, and traded from {stores-end.Q n} stores.",
			"Online, {orders.M1 n} orders were placed in @M1 and {orders.M n} in @M.",
			"Agency workers numbered about {none 35 n}."),
	}
}

func (a *author) letterProspects() []compose.Block {
	return []compose.Block{
		a.heading("The rest of the year"),
		a.prose(
			"For @Y as a whole we anticipate turnover of {rev.FY.fc million} and gross profit of {gp.FY.fc million}.",
			"The budget that you saw in January had {rev.FY.bud million} and {gp.FY.bud million}.",
			"Retail should contribute {retail.FY.fc over-m}.",
			"Operating profit is heading for {ebit.FY.fc m2}, after {ebit.FY.py m2} in the last financial year.",
			"Our forecast for the final quarter includes capex of {capex.Q4.fc k}, and leaves the loan at {debt.Q4.fc m2} in December.",
			"We may ask to raise the overdraft by {none 1500000 m}."),
	}
}

func (a *author) letterSchedules() []compose.Block {
	return []compose.Block{
		a.heading("Schedule 1: Profit and loss, in thousands"),
		a.table(grid{
			above: []compose.TableCell{{}, {Text: "Quarter to @end", Span: 2}, {Text: "Cumulative", Span: 2}, {Text: "Full year"}},
			rows: []string{
				"Turnover=rev", "Less cost of sales=cogs", "*Gross profit=gp", "Administrative expenses=opex", "*EBITDA=ebitda", "Depreciation=da",
				"Non-recurring costs=exceptional", "Interest payable=interest", "*Profit before taxation=pbt", "Taxation=tax", "*Retained=pat",
			},
			columns: []string{"@Y={#.Q tk}", "@PY={#.Q.py tk}", "@Y={#.YTD tk}", "@PY={#.YTD.py tk}", "Expected={#.FY.fc tk}"},
			stale:   "{da.YTD tk}",
		}),
		a.heading("Schedule 2: The quarter against plan"),
		a.table(grid{
			transposed: true,
			rows:       []string{"Sales=rev", "Materials=materials", "Wages=labour", "Rent=premises", "Margin=gm", "EBITDA=ebitda"},
			columns:    []string{"Plan={#.Q.bud tck}", "Outturn={#.Q tck}", "Better/(worse)={#.Q.var tck}", "Previous quarter={#.PQ tck}"},
		}),
		a.heading("Schedule 3: Borrowings"),
		a.table(grid{
			corner:  "@c million",
			rows:    []string{"Loan brought forward=debt0", "Repaid=repaid", "Loan carried forward=debt", "Cash held=cash", "*Net borrowings=netdebt"},
			columns: []string{"@PQ actual={#.PQ tm2}", "@Q actual={#.Q tm2}", "Q4 @Y forecast={#.Q4.fc tm2}"},
		}),
		a.heading("Schedule 4: Monthly earnings"),
		a.table(grid{
			corner:  "@c000",
			rows:    []string{"Turnover=rev", "Gross profit=gp", "EBITDA=ebitda", "EBITDA margin=em"},
			columns: []string{"@short={#.M tk}", "@short1={#.M1 tk}", "@short2={#.M2 tk}", "@short3={#.M3 tk}", "@short4={#.M4 tk}", "@short5={#.M5 tk}"},
		}),
	}
}
