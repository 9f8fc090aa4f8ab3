package roll

import (
	"strings"
	"testing"
	"time"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

var (
	toQ3 = sheet("P&L", "$ thousands|Q2 2026|Q3 2026", "Revenue|4127|4583", "Payroll|1712|1849", "Marketing|316|342")
	toQ4 = sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907", "Marketing|316|342|388")

	q3Table = []string{"$ thousands|Q2 2026|Q3 2026", "Revenue|4,127|4,583", "Payroll|1,712|1,849", "Marketing|316|342"}
	q4Table = []string{"$ thousands|Q3 2026|Q4 2026", "Revenue|4,583|4,961", "Payroll|1,849|1,907", "Marketing|342|388"}
)

func TestTheNextPeriodIsFoundWhereverItIs(t *testing.T) {
	for name, sheets := range map[string][]ot.Sheet{
		"a new column":        {toQ4},
		"new rows and order":  {sheet("P&L", "$ thousands|Q4 2026|Q3 2026|Q2 2026", "Marketing|388|342|316", "Rent|90|90|90", "Payroll|1907|1849|1712", "Revenue|4961|4583|4127")},
		"new headings":        {sheet("P&L", "$ thousands|Q3 2026|Q4 2026", "Revenue|4583|4961", "Payroll|1849|1907", "Marketing|342|388")},
		"transposed":          {sheet("P&L", "$ thousands|Revenue|Payroll|Marketing", "Q2 2026|4127|1712|316", "Q3 2026|4583|1849|342", "Q4 2026|4961|1907|388")},
		"beside its forecast": {sheet("P&L", "$ thousands|Q3 2026|Q4 2026 Forecast|Q4 2026 Actual|Q4 2026 YTD", "Revenue|4583|4800|4961|17000", "Payroll|1849|1900|1907|7000", "Marketing|342|350|388|1300")},
	} {
		t.Run(name, func(t *testing.T) {
			linked(t, "r.docx", report(q3Table...), toQ3).with(sheets...).rollsTo(report(q4Table...)).are(t)
		})
	}
}

func TestASheetForEachPeriod(t *testing.T) {
	q3 := sheet("Q3", "Results, Q3 2026", "$ thousands|This quarter|Prior quarter|Change", "Revenue|4583|4127|456", "Payroll|1849|1712|137")
	q4 := sheet("Q4", "Results, Q4 2026", "$ thousands|This quarter|Prior quarter|Change", "Revenue|4961|4590|371", "Payroll|1907|1849|58")
	d := linked(t, "r.docx", report("# Results, Q3 2026", "$ thousands|This quarter|Prior quarter|Change", "Revenue|4,583|4,127|456", "Payroll|1,849|1,712|137"), q3)
	d.with(q3, q4).rollsTo(report("# Results, Q4 2026", "$ thousands|This quarter|Prior quarter|Change", "Revenue|4,961|4,590|371", "Payroll|1,907|1,849|58")).
		are(t, "restated check: restated: the Q3 2026 edition printed 4,583, and model.xlsx!Q4!C3")
}

func TestItRefusesAPeriodThatHasNotHappened(t *testing.T) {
	for reason, next := range map[string]ot.Sheet{
		"has nothing for Q4 2026":  toQ3,
		"only a forecast":          sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026F", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907", "Marketing|316|342|388"),
		"looks like a placeholder": sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026", "Revenue|4127|4583|0", "Payroll|1712|1849|0", "Marketing|316|342|-"),
		"is empty":                 sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026", "Revenue|4127|4583", "Payroll|1712|1849", "Marketing|316|342"),
	} {
		t.Run(reason, func(t *testing.T) {
			linked(t, "r.docx", report(q3Table...), toQ3).with(next).refuses(reason, "4,583", "1,849", "342")
		})
	}
}

func TestAFirstQuarterWithoutAYearIsNotTakenForTheNext(t *testing.T) {
	year := sheet("P&L", "$ thousands|Q1|Q2|Q3|Q4", "Revenue|3904|4127|4583|4961", "Payroll|1655|1712|1849|1907")
	d := linked(t, "r.docx", report("Revenue was $4,961k in Q4."), year)
	d.refuses("may be the one before", "$4,961k")
	d.with(sheet("P&L", "$ thousands|Q2|Q3|Q4|Q1", "Revenue|4127|4583|4961|5032", "Payroll|1712|1849|1907|1950")).rollsTo(report("Revenue was $5,032k in Q1."))
}

func TestYearToDateMustHaveMovedOn(t *testing.T) {
	model := func(revenue, payroll string) ot.Sheet {
		return sheet("P&L", "$ thousands|Q1 2026|Q2 2026|Q3 2026|Q4 2026|YTD", "Revenue|3904|4127|4583|"+revenue, "Payroll|1655|1712|1849|"+payroll)
	}
	d := linked(t, "r.docx", report("# Q3 2026", "Revenue was $4,583k in Q3.", "Year-to-date revenue for the first nine months was $12,614k."), model("|12614", "|5216"))
	d.with(model("4961|12614", "1907|5216")).refuses("still adds up for another period", "$12,614k")
	d.with(model("4961|17575", "1907|7123")).rollsTo(report("# Q4 2026", "Revenue was $4,961k in Q4.", "Year-to-date revenue for the first twelve months was $17,575k.")).are(t)
	d.with(sheet("P&L", "$ thousands|Q3 2026|Q4 2026|Q1 2027|YTD", "Revenue|4583|4961|5032|5032", "Payroll|1849|1907|1950|1950")).
		rollsTo(report("# Q1 2027", "Revenue was $5,032k in Q1.", "Year-to-date revenue for the first three months was $5,032k.")).are(t)
}

func TestAChangeColumnMustHaveMovedOn(t *testing.T) {
	d := linked(t, "r.docx", report("$ thousands|Q2 2026|Q3 2026|Change", "Revenue|4,127|4,583|456", "Payroll|1,712|1,849|137"),
		sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Change", "Revenue|4127|4583|456", "Payroll|1712|1849|137"))
	d.with(sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026|Change", "Revenue|4127|4590|4961|463", "Payroll|1712|1850|1907|138")).refuses("another period", "456", "137")
	d.with(sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026|Change", "Revenue|4127|4583|4961|378", "Payroll|1712|1849|1907|58")).
		rollsTo(report("$ thousands|Q3 2026|Q4 2026|Change", "Revenue|4,583|4,961|378", "Payroll|1,849|1,907|58")).are(t)
}

func TestInterimAccountsInAFinancialYear(t *testing.T) {
	accounts := func(columns, revenue, payroll string) ot.Sheet {
		return sheet("Income", "$ thousands|"+columns, "Revenue|"+revenue, "Payroll|"+payroll)
	}
	balance := sheet("Balance sheet", "$ thousands|30 June 2025|30 September 2025|31 December 2025|31 March 2026|30 June 2026|30 September 2026",
		"Cash|2210|2315|2488|2671|2904|3120", "Inventory|871|902|955|1013|1102|1164")
	edition := func(title, columns, revenue, payroll, dates, cash, inventory string) []byte {
		return report("# "+title, "$ thousands|"+columns, "Revenue|"+revenue, "Payroll|"+payroll, "# Balance sheet", "$ thousands|"+dates, "Cash|"+cash, "Inventory|"+inventory)
	}
	const march, june = "Three months ended 31 March 2026|Nine months ended 31 March 2026", "Three months ended 30 June 2026|Twelve months ended 30 June 2026"
	const september = "Three months ended 30 September 2026"
	d := linked(t, "r.docx", edition("Q3 FY26", march, "4,583|12,614", "1,849|5,216", "31 March 2026|30 June 2025", "2,671|2,210", "1,013|871"),
		accounts(march, "4583|12614", "1849|5216"), balance)
	d.with(accounts(june, "4961|17575", "1907|7123"), balance).
		rollsTo(edition("Q4 FY26", june, "4,961|17,575", "1,907|7,123", "30 June 2026|30 June 2025", "2,904|2,210", "1,102|871")).are(t)
	d.with(accounts(september, "5032", "1950"), balance).
		rollsTo(edition("Q1 FY27", september+"|"+september, "5,032|5,032", "1,950|1,950", "30 September 2026|30 June 2026", "3,120|2,904", "1,164|1,102")).are(t)
}

func TestAQuarterlyReportThatQuotesMonthsAndTheYear(t *testing.T) {
	months := sheet("Months", "$ thousands|Jul-26|Aug-26|Sep-26|Oct-26|Nov-26|Dec-26", "Orders|1481|1502|1600|1633|1655|1673", "Refunds|41|47|52|58|63|66")
	outlook := func(revenue string) ot.Sheet {
		return sheet("Outlook", "$ thousands|FY2025 Actual|FY2026 Forecast", "Bookings|15230|"+revenue, "Capex|910|1040")
	}
	d := linked(t, "Board pack.docx", report("Revenue was $4,583k in Q3 2026.", "Payroll was $1,849k in the third quarter.", "Orders were $1,600k in September.",
		"We forecast bookings of $17,410k for FY2026, against $15,230k in FY2025.",
		"$ thousands|Jul-26|Aug-26|Sep-26", "Orders|1,481|1,502|1,600", "Refunds|41|47|52"), toQ3, months, outlook("17410"))
	d.with(toQ4, months, outlook("17620")).rollsTo(report("Revenue was $4,961k in Q4 2026.", "Payroll was $1,907k in the fourth quarter.", "Orders were $1,673k in December.",
		"We forecast bookings of $17,620k for FY2026, against $15,230k in FY2025.",
		"$ thousands|Oct-26|Nov-26|Dec-26", "Orders|1,633|1,655|1,673", "Refunds|58|63|66")).are(t)
}

func TestMonthsWeeksHalvesAndSplitYears(t *testing.T) {
	for _, periods := range [][3]string{
		{"April", "May", "June"}, {"March", "April", "May"}, {"Nov-26", "Dec-26", "Jan-27"}, {"Week 13", "Week 14", "Week 15"},
		{"H2 2025", "H1 2026", "H2 2026"}, {"2023-24", "2024-25", "2025-26"}, {"FY2024", "FY2025", "FY2026"}, {"3Q26", "4Q26", "1Q27"},
	} {
		t.Run(periods[1], func(t *testing.T) {
			model := sheet("P&L", "$ thousands|"+periods[0]+"|"+periods[1]+"|"+periods[2], "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
			linked(t, "r.docx", report("# Trading: "+periods[1], periods[1]+" revenue was $4,583k, against $4,127k in "+periods[0]+"."), model).
				rollsTo(report("# Trading: "+periods[2], periods[2]+" revenue was $4,961k, against $4,583k in "+periods[1]+".")).are(t)
		})
	}
}

func TestAWeekAfterAnArticleMoves(t *testing.T) {
	model := sheet("P&L", "$ thousands|Week 13|Week 14|Week 15", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	edition := func(week, revenue string) []byte {
		return report("# Trading: week "+week, "The week "+week+" revenue was $"+revenue+"k.")
	}
	linked(t, "r.docx", edition("14", "4,583"), model).rollsTo(edition("15", "4,961")).are(t)
}

func TestHistoryStays(t *testing.T) {
	model := sheet("P&L", "$ thousands|2015|2016|2024|2025|2026", "Revenue|1204|1377|4127|4583|4961", "Payroll|611|655|1712|1849|1907")
	edition := func(year, prior, revenue, before, payroll string) []byte {
		return report("# Annual report "+year, "Revenue was $"+revenue+"k in "+year+" ("+prior+": $"+before+"k).",
			"The company was founded in 1998.", "It has grown each year since the 2019 acquisition.", "We hold ISO 9001:2015 and follow the Companies Act 2006.",
			"In 2024 a flood closed the warehouse for a time.", "Since 2015, when payroll was $611k, payroll has grown to $"+payroll+"k in "+year+".")
	}
	linked(t, "r.docx", edition("2025", "2024", "4,583", "4,127", "1,849"), model).rollsTo(edition("2026", "2025", "4,961", "4,583", "1,907")).
		are(t, `words_fixed info: "1998"`, `words_fixed info: "2019"`, `words_fixed info: "2015"`, `words_fixed info: "2006"`, `words_left check: "2024"`, `words_fixed info: "2015"`)
}

func TestWordsStayOverFiguresThatStay(t *testing.T) {
	edition := func(quarter, revenue string) []byte {
		return report("# Board report, "+quarter+" 2026", "Revenue was $"+revenue+"k in "+quarter+".", "We are pleased with "+quarter+" as a whole.",
			"The market grew 3.7% in Q3 2026.", "We opened the Leeds office in Q3.", "# Survey, Q3 2026", "Some 87% of staff would recommend us.", "# Other", "The lease costs $73,500.")
	}
	linked(t, "r.docx", edition("Q3", "4,583"), toQ3).with(toQ4).rollsTo(edition("Q4", "4,961")).are(t,
		"old_period read_first: 3.7%", "old_period read_first: 87%", "not_rolled check: $73,500",
		`words_left check: "Q3 2026" in “The market`, `words_left read_first: "Q3" in “We opened`, `words_left check: "Q3 2026" in “Survey`, "commentary check: 1 sentence")
}

func TestAYearOverQuarters(t *testing.T) {
	model := sheet("P&L", "$ thousands|2026||||2027", "|Q1|Q2|Q3|Q4|Q1|Q2", "Revenue|3904|4127|4583|4961|5032|5118", "Payroll|1655|1712|1849|1907|1950|1983")
	d := linked(t, "r.docx", report("$ thousands|2026|", "|Q2|Q3", "Revenue|4,127|4,583", "Payroll|1,712|1,849"), model)
	d.rollsTo(report("$ thousands|2026|", "|Q3|Q4", "Revenue|4,583|4,961", "Payroll|1,849|1,907"))
	d.rollsTo(report("$ thousands|2026 / 2027|", "|Q4|Q1", "Revenue|4,961|5,032", "Payroll|1,907|1,950")).are(t, "words_unsure read_first")
	d.rollsTo(report("$ thousands|2027|", "|Q1|Q2", "Revenue|5,032|5,118", "Payroll|1,950|1,983")).are(t)
	linked(t, "r.docx", report("In 2026, revenue was $4,583k in Q3 and $4,961k in Q4."), model).refuses("both 2026 and 2027", "2026")

	linked(t, "r.docx", report("$ thousands|2026|2026", "|Q3|Q4", "Revenue|4,583|4,961", "Payroll|1,849|1,907"), model).
		rollsTo(report("$ thousands|2026|2027", "|Q4|Q1", "Revenue|4,961|5,032", "Payroll|1,907|1,950")).are(t)
}

func TestTheWholeYearIsAFrameThatFills(t *testing.T) {
	const heads = "$ thousands|Q1 2026|Q2 2026|Q3 2026|Q4 2026 "
	d := linked(t, "r.docx", report("# Q3 2026", "Revenue was $4,583k in Q3.", heads+"Forecast", "Revenue|3,904|4,127|4,583|4,800", "Payroll|1,655|1,712|1,849|1,900"),
		sheet("P&L", heads+"Forecast", "Revenue|3904|4127|4583|4800", "Payroll|1655|1712|1849|1900"))
	d.with(sheet("P&L", heads+"Actual", "Revenue|3904|4127|4583|4961", "Payroll|1655|1712|1849|1907")).
		rollsTo(report("# Q4 2026", "Revenue was $4,961k in Q4.", heads+"Forecast", "Revenue|3,904|4,127|4,583|4,961", "Payroll|1,655|1,712|1,849|1,907")).
		are(t, "now_actual read_first: 4,800 was a forecast")
}

func TestAYearInARowsNameStays(t *testing.T) {
	model := sheet("Debt", "$ thousands|2024|2025|2026", "2025 facility|4127|4583|4961", "2026 facility|1712|1849|1907", "Leases|316|342|388")
	linked(t, "r.docx", report("$ thousands|2025", "2025 facility|4,583", "2026 facility|1,849", "Leases|342"), model).
		rollsTo(report("$ thousands|2026", "2025 facility|4,961", "2026 facility|1,907", "Leases|388"))
}

func TestDashesBecomeNumbersAndBack(t *testing.T) {
	model := sheet("P&L", "$ millions|Q1 2026|Q2 2026|Q3 2026|Q4 2026", "Revenue|39.4|41.2|45.8|49.6", "Grants|0|1.3|0|0.3", "Disposals|-2.6|-1.1|-3.4|-0.8")
	d := linked(t, "r.docx", report("$ millions|Q1 2026|Q2 2026", "Revenue|39.4|41.2", "Grants|–|1.3", "Disposals|(2.6)|(1.1)"), model)
	d.rollsTo(report("$ millions|Q2 2026|Q3 2026", "Revenue|41.2|45.8", "Grants|1.3|–", "Disposals|(1.1)|(3.4)"))
	d.rollsTo(report("$ millions|Q3 2026|Q4 2026", "Revenue|45.8|49.6", "Grants|–|0.3", "Disposals|(3.4)|(0.8)"))
}

func TestACalculationMovesWithItsOperands(t *testing.T) {
	model := sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	linked(t, "r.docx", report("Revenue grew 11.0% on Q2, to $4,583k in Q3."), model).rollsTo(report("Revenue grew 8.2% on Q3, to $4,961k in Q4.")).are(t)
}

func TestKeepingAFigureKeepsItsWords(t *testing.T) {
	d := linked(t, "r.docx", report("Revenue was $4,583k in Q3.", "In Q3, payroll was $1,849k and marketing was $342k."), toQ3)
	d.with(sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907", "Marketing|316|342")).refuses("is empty", "$342k")
	d.options.KeepMissing = true
	d.rollsTo(report("Revenue was $4,961k in Q4.", "In Q3, payroll was $1,849k and marketing was $342k.")).
		are(t, "kept read_first: $1,849k and $342k will stay as in Q3 2026", "words_left check")
}

func TestHandEdits(t *testing.T) {
	d := linked(t, "r.docx", report("Revenue was $4,583k in Q3.", "Payroll was $1,849k in Q3."), toQ3).with(toQ4)
	d.data = report("Revenue was $4,600k in Q3.", "Payroll was $1,849k in Q3.")
	d.rollsTo(report("Revenue was $4,961k in Q4.", "Payroll was $1,907k in Q4.")).are(t, "hand_edited read_first: $4,600k was set by hand")

	d = linked(t, "r.docx", report("Revenue was $4,583k in Q3.", "Payroll was $1,849k in Q3."), toQ3).with(toQ4)
	d.data = report("Revenue was $4,583k in Q3.", "Budgeted payroll was $1,849k in Q3.")
	d.refuses("someone edited the words", "$1,849k")
}

func TestWordsThatComeToMeanAnotherCell(t *testing.T) {
	regions := sheet("Data", "Retail", "$ thousands|Q3 2026|Q4 2026", "Revenue|4583|4961", "Payroll|1849|1907", "",
		"Online", "$ thousands|Q3 2026|Q4 2026", "Revenue|2716|2893", "Payroll|1138|1204")
	total := sheet("Data", "Revenue", "$ thousands|Q3 2026|Q4 2026", "North|2716|2893", "South|1867|2068", "Total revenue|4583|4961")
	const sentence = "Revenue was $4,583k in Q3."
	for name, c := range map[string]struct {
		model         ot.Sheet
		before, after []string
	}{
		"a heading loses its table's title":  {regions, []string{"# Retail", sentence}, []string{"# Wholesale", sentence}},
		"so does an unstyled one":            {regions, []string{"Retail", "It went well.", sentence}, []string{"Wholesale", "It went well.", sentence}},
		"a sentence gains another table":     {regions, []string{"# Retail", sentence}, []string{"# Retail", "Online revenue was $4,583k in Q3."}},
		"a sentence gains another row":       {total, []string{sentence}, []string{"Revenue was $4,583k in the North in Q3."}},
		"a label for another table is added": {regions, []string{"Retail", sentence}, []string{"Retail", "Online", sentence}},
		"the currency is retyped":            {regions, []string{"# Retail", sentence}, []string{"# Retail", "Revenue was £4,583k in Q3."}},
		"a heading gains another row":        {total, []string{"# Revenue", sentence}, []string{"# Revenue: North", sentence}},
	} {
		t.Run(name, func(t *testing.T) {
			d := linked(t, "r.docx", report(c.before...), c.model)
			d.data = report(c.after...)
			d.refuses("someone edited the words", strings.Fields(strings.Split(c.after[len(c.after)-1], " was ")[1])[0])
		})
	}

	d := linked(t, "r.docx", report("# Retail", sentence), regions)
	d.data = report("# Retail trading", "Key points", "Revenue was a solid $4,583k in Q3.")
	d.rollsTo(report("# Retail trading", "Key points", "Revenue was a solid $4,961k in Q4."))
}

func TestHarmlessEditsHoldNothing(t *testing.T) {
	lines := []string{"$ thousands|Q3 2026|Q4 2026", "Revenue|4583|4961", "Payroll|1849|1907", "Marketing|342|388"}
	model := sheet("Data", append([]string{"Acme financial summary"}, lines...)...)
	const sentence = "Revenue was $4,583k in Q3."
	for name, c := range map[string]struct {
		model         ot.Sheet
		before, after []string
	}{
		"a heading's synonym":      {model, []string{"# Financial summary", sentence}, []string{"# Overview", sentence}},
		"a heading names a row":    {model, []string{"# Trading", sentence}, []string{"# Trading and marketing", sentence}},
		"the sentence before":      {model, []string{"Acme did well. " + sentence}, []string{"We did well. " + sentence}},
		"a cause":                  {model, []string{sentence}, []string{"Revenue was $4,583k in Q3, helped by marketing."}},
		"a cause that comes first": {model, []string{sentence}, []string{"Despite less marketing, revenue was $4,583k in Q3."}},
		"a caption under a label":  {sheet("Data", append([]string{"Retail"}, lines...)...), []string{"Retail", sentence}, []string{"Retail", "Key points", sentence}},
	} {
		t.Run(name, func(t *testing.T) {
			d := linked(t, "r.docx", report(c.before...), c.model)
			d.data = report(c.after...)
			d.rollsTo(report(strings.Split(strings.NewReplacer("4,583", "4,961", "Q3", "Q4").Replace(strings.Join(c.after, "\n")), "\n")...))
		})
	}
}

func TestOneAnswerFollowsANoteToOtherUnits(t *testing.T) {
	noted := func(revenue, payroll, note string) ot.Sheet {
		return sheet("P&L", "|Q3 2026", "Revenue|"+revenue, "Payroll|"+payroll, "", note)
	}
	p := linked(t, "r.docx", report("Revenue was $4,583k in Q3 2026.", "Payroll was $1,849k in Q3 2026."), noted("4583", "1849", "Figures in $000")).
		with(noted("4.611", "1.902", "Figures in $m")).open()
	if len(p.Questions) != 1 || len(p.Questions[0].Figures) != 2 {
		t.Fatalf("got %+v, want one question about both figures", p.Questions)
	}
	for i, tie := range p.Questions[0].Options[0].Ties {
		if got, _ := p.Current[0].Worded(i, tie.Cells[0].Value, tie.Reading); got != []string{"$4,611k", "$1,902k"}[i] {
			t.Errorf("figure %d would become %s", i, got)
		}
	}
}

func TestEditsThatHoldAFigureWhoseCellChanges(t *testing.T) {
	revised := sheet("P&L", "$ thousands|Q2 2026|Q3 2026", "Revenue|4127|4611", "Payroll|1712|1849", "Marketing|316|342")
	for name, c := range map[string]struct {
		before, after []string
		want          ties.Verdict
	}{
		"the title's period": {[]string{"Board report, Q3 2026", "# Summary", "Revenue was $4,583k."}, []string{"Board report, Q4 2026", "# Summary", "Revenue was $4,583k."}, ties.Edited},
		"a title that the sentence does not need": {
			[]string{"Board report, Q3 2026", "# Summary", "Revenue was $4,583k in Q3."}, []string{"Board report, Q4 2026", "# Summary", "Revenue was $4,583k in Q3."}, ties.Stale,
		},
		"a figure's currency": {[]string{"Revenue was $4,583k in Q3."}, []string{"Revenue was £4,583k in Q3."}, ties.Unwritable},
		"a table's currency": {
			[]string{"$000|Q3 2026", "Revenue|4,583", "Payroll|1,849", "Marketing|342"}, []string{"£000|Q3 2026", "Revenue|4,583", "Payroll|1,849", "Marketing|342"}, ties.Unwritable,
		},
		"a date above the title": {[]string{"Report, Q3 2026", "# Summary", "Revenue was $4,583k."}, []string{"November 2026", "Report, Q3 2026", "# Summary", "Revenue was $4,583k."}, ties.Stale},
		"the cover's date":       {[]string{"Report", "15 December 2026", "# Summary", "Revenue was $4,583k."}, []string{"Report", "5 January 2027", "# Summary", "Revenue was $4,583k."}, ties.Stale},
		"a column's units": {
			[]string{"|Q3 2026 $000", "Revenue|4,583", "Payroll|1,849", "Marketing|342"}, []string{"|Q3 2026 $m", "Revenue|4,583", "Payroll|1,849", "Marketing|342"}, ties.Unwritable,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := linked(t, "r.docx", report(c.before...), toQ3)
			d.data = report(c.after...)
			d.open()
			if got := d.with(revised).open().Current[0].Judgements[0]; got.Verdict != c.want {
				t.Errorf("got %s (%s), want %s", got.Verdict, got.Reason, c.want)
			}
		})
	}
}

func TestOtherUnitsAreOneReasonForATable(t *testing.T) {
	linked(t, "r.docx", report("Revenue was $4,583k in Q3.", "Payroll was $1,849k in Q3."), toQ3).
		with(sheet("P&L", "$ millions|Q3 2026|Q4 2026", "Revenue|4.583|4.961", "Payroll|1.849|1.907", "Marketing|0.342|0.388")).
		refuses(`in the table on sheet "P&L", the next numbers are in other units: $ millions, not $ thousands`, "$4,583k", "$1,849k")
}

func TestACopiedPeriodIsFlagged(t *testing.T) {
	linked(t, "r.docx", report("$ thousands|Q3 2026", "Revenue|4,583", "Payroll|1,849", "Marketing|342"), toQ3).
		with(sheet("P&L", "$ thousands|Q3 2026|Q4 2026", "Revenue|4583|4583", "Payroll|1849|1849", "Marketing|342|342")).
		rollsTo(report("$ thousands|Q4 2026", "Revenue|4,583", "Payroll|1,849", "Marketing|342")).are(t, "copied_period read_first")
}

func TestAWorkbookThatIsTypedOver(t *testing.T) {
	d := linked(t, "r.docx", report("# KPIs, Q3 2026", "Active customers stood at 1,284.", "Headcount was 317."), sheet("KPIs", "Measure|Value", "Active customers|1284", "Headcount|317"))
	d.with(sheet("KPIs", "Measure|Value", "Active customers|1352", "Headcount|324")).rollsTo(report("# KPIs, Q4 2026", "Active customers stood at 1,352.", "Headcount was 324.")).are(t)
}

func TestNames(t *testing.T) {
	q4 := period.NewCalendar(period.Quarterly, period.Period{Year: 2026, Quarter: 4}, 1)
	q3 := period.NewCalendar(period.Quarterly, period.Period{Year: 2026, Quarter: 3}, 1)
	year := period.NewCalendar(period.Yearly, period.Period{FromYear: 2024, Year: 2025}, 7)
	for _, c := range []struct {
		calendar   period.Calendar
		old, fresh string
	}{
		{q3, "Board_Q3_2026.docx", "Board_Q4_2026.docx"},
		{q4, "2026/Q4/Board pack.pptx", "2027/Q1/Board pack.pptx"},
		{q3, "Board pack Sep-26 v2.docx", "Board pack Dec-26 v2.docx"},
		{q3, "Board pack.docx", "Board pack Q4 2026.docx"},
		{q3, "Board pack 2026.docx", "Board pack 2026 Q4.docx"},
		{q3, "Vision 2030.docx", "Vision 2030 Q4 2026.docx"},
		{year, "Annual report 2024-25.docx", "Annual report 2025-26.docx"},
		{year, "AR2024-25.docx", "AR2025-26.docx"},
		{q3, "BoardQ3.docx", "BoardQ4.docx"},
		{q3, "Board pack Q4 2026.docx", "Board pack Q4 2026.docx"},
		{year, "Annual report.docx", "Annual report 2025-2026.docx"},
	} {
		e := &Edition{Calendar: c.calendar, doc: &ties.Current{Document: &ties.Document{File: c.old}}}
		if got := e.Name(); got != c.fresh {
			t.Errorf("after %s comes %s, want %s", c.old, got, c.fresh)
		}
	}
}

func TestChartCategories(t *testing.T) {
	model := sheet("P&L", "$ thousands|Q3 2026|Q4 2026|Q1 2027|Q2 2027", "Revenue|4583|4961|5032|5118", "Payroll|1849|1907|1950|1983")
	deck := func(title string, groups []string, categories []any, revenue, payroll []any) []byte {
		return ot.Pptx(ot.Slide{Title: title, Blocks: []ot.Block{ot.Chart{
			Title: "Results to " + title, AxisTitle: "$ thousands", Groups: groups, Categories: categories,
			Series: []ot.Series{{Name: "Revenue", Values: revenue}, {Name: "Payroll", Values: payroll}},
		}}})
	}
	d := linked(t, "d.pptx", deck("Q4 2026", []string{"2026", ""}, []any{"Q3", "Q4"}, []any{4583, 4961}, []any{1849, 1907}), model)
	d.rollsTo(deck("Q1 2027", []string{"2026 / 2027", ""}, []any{"Q4", "Q1"}, []any{4961, 5032}, []any{1907, 1950})).are(t, "words_unsure read_first")
	d.rollsTo(deck("Q2 2027", []string{"2027", ""}, []any{"Q1", "Q2"}, []any{5032, 5118}, []any{1950, 1983})).are(t)

	month := func(year int, m time.Month) any { return time.Date(year, m, 1, 0, 0, 0, 0, time.UTC) }
	model = sheet("P&L", "$ thousands|Nov-26|Dec-26|Jan-27", "Revenue|4583|4961|5032", "Payroll|1849|1907|1950")
	linked(t, "d.pptx", deck("December 2026", nil, []any{month(2026, 11), month(2026, 12)}, []any{4583, 4961}, []any{1849, 1907}), model).
		rollsTo(deck("January 2027", nil, []any{month(2026, 12), month(2027, 1)}, []any{4961, 5032}, []any{1907, 1950})).are(t)

	model = sheet("P&L", "$ thousands|2024|2025|2026", "Revenue|4583|4961|5032", "Payroll|1849|1907|1950")
	linked(t, "d.pptx", deck("2025", nil, []any{2024, 2025}, []any{4583, 4961}, []any{1849, 1907}), model).
		rollsTo(deck("2026", nil, []any{2025, 2026}, []any{4961, 5032}, []any{1907, 1950})).are(t)
}

func TestAWorkbookThatIsATarget(t *testing.T) {
	model := sheet("P&L", "$ thousands|2024|2025|2026", "Revenue|4583|4961|5032", "Payroll|1849|1907|1950")
	linked(t, "return.xlsx", ot.Xlsx(sheet("Return", "Annual return 2025", "$ thousands|2025|2024", "Revenue|4961|4583", "Payroll|1907|1849")), model).
		rollsTo(ot.Xlsx(sheet("Return", "Annual return 2026", "$ thousands|2026|2025", "Revenue|5032|4961", "Payroll|1950|1907"))).are(t)
}

func TestYearsOfFiftyTwoWeeks(t *testing.T) {
	model := sheet("P&L", "$ thousands|28 December 2024|27 December 2025|2 January 2027", "Revenue|4583|4961|5032", "Payroll|1849|1907|1950")
	linked(t, "r.docx", report("$ thousands|December 27, 2025|December 28, 2024", "Revenue|4,961|4,583", "Payroll|1,907|1,849"), model).
		rollsTo(report("$ thousands|January 2, 2027|December 27, 2025", "Revenue|5,032|4,961", "Payroll|1,950|1,907")).are(t)
}

func TestAChangeThatTurnsOverIsReadFirst(t *testing.T) {
	d := linked(t, "r.docx", report("Revenue grew 11.0% on Q2, to $4,583k in Q3."), toQ3)
	_, written := d.with(sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026", "Revenue|4127|4583|4400", "Payroll|1712|1849|1907", "Marketing|316|342|388")).plan()
	if f := written.Findings[0]; f.Severity != refresh.ReadFirst || f.Offer == nil || f.Offer.Sentence != "Revenue fell 4.0% on Q3, to $4,400k in Q4." {
		t.Fatalf("the findings are %s, with the offer %+v", findings(written.Findings), f.Offer)
	}
}

func TestOneZeroIsAPlaceholderOnlyAfterASteadyRun(t *testing.T) {
	d := linked(t, "r.docx", report("Marketing was $342k in Q3."), toQ3)
	model := func(marketing string) ot.Sheet {
		return sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907", "Marketing|"+marketing)
	}
	d.with(model("316|342|0")).refuses("looks like a placeholder", "$342k")
	d.with(model("40|342|0")).rollsTo(report("Marketing was $0k in Q4.")).are(t, "source_zero read_first")
}

func TestWordsThatTheCellsDoNotName(t *testing.T) {
	model := sheet("P&L", "$ thousands|Q4 FY25|Q1 FY26|Q2 FY26", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	linked(t, "r.docx", report("# Q1 FY26", "Revenue was $4,583k in the September quarter.", "Payroll was $1,849k after the August pay award."), model).
		rollsTo(report("# Q2 FY26", "Revenue was $4,961k in the December quarter.", "Payroll was $1,907k after the August pay award.")).
		are(t, `words_left read_first: "August"`)
}

func TestAnEditThatDropsAParagraphIsRefused(t *testing.T) {
	d := linked(t, "r.docx", report("One.", "Two."), sheet("Empty"))
	if _, err := (refresh.Original{Current: d.open().Current[0]}).ReadBack("r.docx", report("One.")); problem.Code(err) != "cannot_edit" {
		t.Fatalf("got %v", err)
	}
}
