package finpack

import (
	"fmt"

	"github.com/tieout/tieout/internal/office/compose"
)

func (a *author) deck() compose.Deck {
	d := compose.Deck{Footer: company}
	// The title is a slide's first paragraph, so its blocks are made only after it.
	add := func(title string, blocks func() []compose.Block, notes string) {
		number := len(d.Slides) + 1
		a.startPart(DeckName, fmt.Sprintf("ppt/slides/slide%d.xml", number))
		s := compose.Slide{Title: a.paragraph(title), Cover: number == 1}
		s.Blocks = blocks()
		a.startPart(DeckName, fmt.Sprintf("ppt/notesSlides/notesSlide%d.xml", number))
		s.Notes = a.paragraph(notes)
		d.Slides = append(d.Slides, s)
	}
	add("@Q FY26 finance update", func() []compose.Block { return []compose.Block{a.text(compose.Subtitle, company)} }, "")
	add("@Q highlights", a.highlights, "If asked: PBT was {pbt.Q m2} for the quarter and {pbt.YTD m2} for the year to date.")
	add("@Q revenue of {rev.Q m} was {rev.Q.var% %} [ahead of/behind] budget", a.channels, "Wholesale did {wholesale.Q.py m2} in the same quarter last year.")
	add("@M trading", a.monthTrading, "@M EBITDA margin was {em.M %}; budget was {em.M.bud %}.")
	add("Regional view", a.regionalView, "")
	add("Online scorecard", a.scorecard, "The app has been downloaded {none 47000 n} times.")
	add("Cash and net debt", a.funding, "Opening cash was {cash0.Q m2}. The loan carries interest at {none 0.068 %}.")
	add("Full-year outlook", a.fullYearView, "Last year's EBITDA was {ebitda.FY.py m}.")
	add("Backup: budget phasing (@cm)", a.budgetPhasing, "")
	return d
}

func (a *author) highlights() []compose.Block {
	return []compose.Block{
		compose.Cards{
			a.card("Revenue", "{rev.Q m}", "Bud {rev.Q.bud m} | PY {rev.Q.py m}"),
			a.card("GM%", "{gm.Q %}", "{gm.Q.var pp} [above/below] budget"),
			a.card("EBITDA", "{ebitda.Q m2}", "Bud {ebitda.Q.bud m2}"),
			a.card("Closing cash", "{cash.Q m}", "@PQ: {cash.PQ m}"),
		},
		a.bullet("Online {online.Q m}, [>up/down] {growth online.Q online.Q.py %0} YoY"),
		a.bullet("Opex {opex.Q m2} vs {opex.Q.bud m2} budget"),
		a.bullet("YTD revenue {rev.YTD m}; YTD EBITDA {ebitda.YTD m2} ({em.YTD %} margin)"),
		a.bullet("One-off warehouse costs of {exceptional.Q k} shown as exceptional"),
	}
}

func (a *author) channels() []compose.Block {
	return []compose.Block{
		a.table(grid{
			rows:    []string{"Retail=retail", "Wholesale=wholesale", "Online=online", "Export=export", "*Total=rev"},
			columns: []string{"Act={#.Q tcm}", "Bud={#.Q.bud tcm}", "Var={#.Q.var tck}", "Var %={#.Q.var% t%}", "PY={#.Q.py tcm}"},
		}),
		a.bullet("Retail is {share retail.Q rev.Q %0} of sales; like-for-like growth was {none 0.027 %}"),
		a.bullet("Export revenue of {stale export.Q k} came mostly from Europe"),
	}
}

func (a *author) monthTrading() []compose.Block {
	return []compose.Block{
		a.table(grid{
			corner:  "@ck",
			rows:    []string{"Sales=rev", "COGS=cogs", "*Gross profit=gp", "GM %=gm", "Opex=opex", "*EBITDA=ebitda", "PBT=pbt"},
			columns: []string{"Actual={#.M tk}", "Budget={#.M.bud tk}", "B/(W)={#.M.var tk}", "Last year={#.M.py tk}"},
			stale:   "{opex.M tk}",
		}),
		a.bullet("Retail took {retail.M m2} in the month and online {online.M k}"),
	}
}

func (a *author) regionalView() []compose.Block {
	return []compose.Block{
		a.table(grid{
			corner:  "@Q",
			rows:    append(a.largestFirst("North=north", "Midlands=midlands", "East=east", "West=west", "South=south"), "*Domestic=domestic"),
			columns: []string{"Sales (@cm)={#.Q tm2}", "Mix={share #.Q domestic.Q t%}"},
		}),
		a.bullet("North: {north-retail.Q k} retail, {north-wholesale.Q k} wholesale, {north-online.Q k} online"),
		a.bullet("{stores-end.Q n} stores trading at quarter end"),
	}
}

func (a *author) scorecard() []compose.Block {
	return []compose.Block{
		a.table(grid{
			rows:    []string{"Orders=orders", "Average basket=aov", "Conversion rate=conversion", "Active customers=customers", "On time, in full=otif", "Net promoter score=nps"},
			columns: []string{"@M2={#.M2 tn}", "@M1={#.M1 tn}", "@M={#.M tn}"},
		}),
		a.bullet("Active customers up {change customers.M customers.M3 n} since @M3"),
		a.bullet("Returns rate {returns.M %} in @M (@M1: {returns.M1 %})"),
	}
}

func (a *author) funding() []compose.Block {
	return []compose.Block{
		compose.Cards{
			a.card("Cash", "{cash.Q m2}", "at @end"),
			a.card("Term loan", "{debt.Q m2}", "{repaid.Q k} repaid in @Q"),
			a.card("Net debt", "{netdebt.Q m2}", "Last quarter {netdebt.PQ m2}"),
		},
		a.bullet("Capex of {capex.Q m2} in the quarter, mainly store fit-outs"),
		a.bullet("Working capital [>inflow/outflow] of {wc.Q k}; debtors {debtors.Q m}"),
		a.bullet("Year-end cash forecast: {cash.Q4.fc m}"),
		a.bullet("Insurance renewal quoted at {none 210000 k}"),
	}
}

func (a *author) fullYearView() []compose.Block {
	return []compose.Block{
		a.table(grid{
			transposed: true,
			corner:     "@cm",
			rows:       []string{"Revenue=rev", "Gross profit=gp", "Opex=opex", "EBITDA=ebitda", "PAT=pat"},
			columns:    []string{"FY25 actual={#.FY.py tm2}", "FY26 budget={#.FY.bud tm2}", "*FY26 forecast={#.FY.fc tm2}", "Forecast vs budget={#.FY.var tm2}"},
		}),
		a.bullet("Forecast revenue {rev.FY.fc m} (budget {rev.FY.bud m}), with online at {online.FY.fc nearly-m}"),
		a.bullet("EBITDA margin forecast at {em.FY.fc %} vs {em.FY.py %} last year"),
		a.bullet("Q4 needs to deliver {ebitda.Q4.fc m2} of EBITDA"),
	}
}

func (a *author) budgetPhasing() []compose.Block {
	return []compose.Block{a.table(grid{
		rows:    []string{"Retail=retail", "Wholesale=wholesale", "Online=online", "*Revenue=rev", "Staff costs=staff", "*EBITDA=ebitda"},
		columns: []string{"Q1={#.Q1.bud tm2}", "Q2={#.Q2.bud tm2}", "Q3={#.Q3.bud tm2}", "Q4={#.Q4.bud tm2}", "FY={#.FY.bud tm2}"},
	})}
}
