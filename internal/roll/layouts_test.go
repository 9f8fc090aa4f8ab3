package roll

import (
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/refresh"
)

func TestColumnsThatTakeTheirYearFromTheOneBeside(t *testing.T) {
	model := func(years, awards, options string) ot.Sheet {
		return sheet("Awards", "|Year ended December 31,", "|"+years, "Share awards|"+awards, "Options|"+options)
	}
	d := linked(t, "r.docx", report("|2025|Fair value|2024|Fair value", "Share awards|5,512|11.62|4,782|12.45", "Options|3,716|13.91|2,204|14.07"),
		model("2025|Fair value|2024|Fair value", "5512|11.62|4782|12.45", "3716|13.91|2204|14.07"))
	d.refuses("has nothing for", "5,512", "11.62", "3,716", "13.91")
	d.with(model("2026|Fair value|2025|Fair value", "5898|10.33|5512|11.62", "4178|15.26|3716|13.91")).
		rollsTo(report("|2026|Fair value|2025|Fair value", "Share awards|5,898|10.33|5,512|11.62", "Options|4,178|15.26|3,716|13.91")).are(t)
}

func TestATableOfMovements(t *testing.T) {
	rows := []string{"|Shares|Price", "Balance at 31 December 2023|8120|21.55", "Granted|1415|23.24", "Vested|-504|22.25",
		"Balance at 31 December 2024|9031|21.78", "Granted|1633|25.16", "Vested|-712|22.91", "Balance at 31 December 2025|9952|22.31"}
	edition := report("|Shares|Price", "Balance at 31 December 2023|8,120|21.55", "Granted|1,415|23.24", "Vested|(504)|22.25", "Balance at 31 December 2024|9,031|21.78")
	next := report("|Shares|Price", "Balance at 31 December 2024|9,031|21.78", "Granted|1,633|25.16", "Vested|(712)|22.91", "Balance at 31 December 2025|9,952|22.31")
	linked(t, "r.docx", edition, sheet("Units", rows...)).rollsTo(next).are(t)
	linked(t, "r.docx", edition, sheet("Units", rows[:5]...)).with(sheet("Units", rows...)).rollsTo(next).are(t)
}

func TestAHeadingOfChangeBetweenTwoYears(t *testing.T) {
	model := sheet("P&L", "||Percent change", "$ thousands|2026|Actual|Constant|2025", "Revenue|4961|8|7|4583", "Payroll|1907|3|4|1849")
	linked(t, "r.docx", report("$ thousands|2025", "Revenue|4,583", "Payroll|1,849"), model).
		rollsTo(report("$ thousands|2026", "Revenue|4,961", "Payroll|1,907")).are(t)
}

func TestARowCalledCurrentYearAboveItsSubtotal(t *testing.T) {
	model := sheet("Tax", "$ thousands|2026|2025", "Overseas tax:", "Current year|1098|1055", "Adjustments|-48|-102", "|1050|953", "Total tax|1061|1017")
	linked(t, "r.docx", report("$ thousands|2025", "Overseas tax:|", "Current year|1,055", "Adjustments|(102)"), model).
		rollsTo(report("$ thousands|2026", "Overseas tax:|", "Current year|1,098", "Adjustments|(48)")).are(t)
}

func TestAWorkbookOfFirstHalvesStepsByAYear(t *testing.T) {
	model := sheet("P&L", "$ thousands|H1 2025|H1 2026|H1 2027", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	d := linked(t, "r.docx", report("# Interim report H1 2026", "Revenue was $4,583k in H1 2026 (H1 2025: $4,127k)."), model)
	d.with(sheet("P&L", "$ thousands|H1 2025|H2 2025|H1 2026|H2 2026|H1 2027", "Revenue|4127|4200|4583||4961", "Payroll|1712|1800|1849||1907")).
		refuses("is empty", "$4,583k")
	d.with(model).rollsTo(report("# Interim report H1 2027", "Revenue was $4,961k in H1 2027 (H1 2026: $4,583k).")).are(t)
}

func TestTheLastYearEndWhenItLooksLikeAnyComparative(t *testing.T) {
	model := sheet("Data", "$ thousands|31 December 2025|31 March 2026|30 June 2026|30 September 2026|31 December 2026|31 March 2027",
		"Cash|2210|2315|2488|2671|2904|3120", "Inventory|871|902|955|1013|1102|1164")
	edition := func(title, heading, dates, cash string) []byte {
		return report("# "+title, "# "+heading, "$ thousands|"+dates, "Cash|"+cash)
	}
	first := func(heading string) *desk {
		return linked(t, "r.docx", edition("Q1 2026", heading, "31 March 2026|31 December 2025", "2,315|2,210"), model)
	}
	first("Balance sheet").rollsTo(edition("Q2 2026", "Balance sheet", "30 June 2026|31 December 2025", "2,488|2,210")).are(t)
	first("Liquidity").rollsTo(edition("Q2 2026", "Liquidity", "30 June 2026|31 March 2026", "2,488|2,315")).are(t, "comparative check")
	linked(t, "r.docx", edition("Q4 2026", "Balance sheet", "31 December 2026|31 December 2025", "2,904|2,210"), model).
		rollsTo(edition("Q1 2027", "Balance sheet", "31 March 2027|31 December 2026", "3,120|2,904")).are(t)
	linked(t, "r.docx", report("# Q1 2026", "Cash was $2,315k at 31 March 2026, against $2,210k at the year end."), model).
		rollsTo(report("# Q2 2026", "Cash was $2,488k at 30 June 2026, against $2,210k at the year end.")).are(t)
	linked(t, "r.docx", report("# Q4 2026", "Cash was $2,904k at the year end."), model).
		rollsTo(report("# Q1 2027", "Cash was $3,120k at the year end.")).are(t, "words_untrue read_first")
}

func TestAComparativeThatHasSteppedGoesOnStepping(t *testing.T) {
	model := sheet("Balance sheet", "$ thousands|30 September 2026|31 December 2026|31 March 2027|30 June 2027", "Cash|2671|2904|3120|3345", "Inventory|1013|1102|1164|1201")
	linked(t, "r.docx", report("$ thousands|31 December 2026|30 September 2026", "Cash|2,904|2,671"), model).
		thenRollsTo(report("$ thousands|31 March 2027|31 December 2026", "Cash|3,120|2,904")).
		thenRollsTo(report("$ thousands|30 June 2027|31 March 2027", "Cash|3,345|3,120"))
}

func (d *desk) thenRollsTo(want []byte) *desk {
	d.t.Helper()
	d.rollsTo(want).are(d.t)
	return d
}

func TestMayTakesTheStyleOfTheMonthsAroundIt(t *testing.T) {
	model := sheet("P&L", "$ thousands|Apr|May|Jun", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	linked(t, "r.docx", report("# May update", "Revenue was $4,583k in May and $4,127k in April.", "May change soon.", "$ thousands|Apr|May", "Payroll|1,712|1,849"), model).
		rollsTo(report("# June update", "Revenue was $4,961k in June and $4,583k in May.", "May change soon.", "$ thousands|May|Jun", "Payroll|1,849|1,907")).
		are(t, `words_left read_first: "May"`)
}

func TestAYearOfTwoDigitsBeforeAWord(t *testing.T) {
	model := sheet("P&L", "$ thousands|Nov 26|Dec 26|Jan 27", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	linked(t, "r.docx", report("# Dec 26 results", "Revenue in Dec 26 was $4,583k."), model).
		thenRollsTo(report("# Jan 27 results", "Revenue in Jan 27 was $4,961k."))
}

func TestBothEndsOfARangeMove(t *testing.T) {
	model := sheet("P&L", "$ thousands|Q3 2026|Q4 2026|Q1 2027", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	linked(t, "r.docx", report("# Q4 2026", "Revenue was $4,583k in Q4.", "Trend, Q1 2025 to Q4 2026"), model).
		thenRollsTo(report("# Q1 2027", "Revenue was $4,961k in Q1.", "Trend, Q2 2025 to Q1 2027"))
	model = sheet("P&L", "$ thousands|2023-24|2024-25|2025-26", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	linked(t, "r.docx", report("# Revenue, 2023-24 to 2024-25", "$ thousands|2023-24|2024-25", "Revenue|4,127|4,583"), model).
		thenRollsTo(report("# Revenue, 2024-25 to 2025-26", "$ thousands|2024-25|2025-26", "Revenue|4,583|4,961"))
}

func TestAConstantDoesNotStopTheSecondRoll(t *testing.T) {
	model := sheet("P&L", "$ thousands|Q2 2026|Q3 2026|Q4 2026", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	edition := func(quarter, revenue string) []byte {
		return report("# "+quarter+" 2026", "Revenue was $"+revenue+"k.", "The credit facility is $48,500.")
	}
	d := linked(t, "r.docx", edition("Q2", "4,127"), model, sheet("Terms", "Item|Value", "Credit facility|48500", "Overdraft|7250"))
	d.rollsTo(edition("Q3", "4,583")).are(t, "not_rolled check")
	d.rollsTo(edition("Q4", "4,961")).are(t, "not_rolled check")
}

func TestARestatedHeadingWithANoteMark(t *testing.T) {
	model := sheet("P&L", "$ thousands|2026|2025|2024", "Revenue|4961|4583|4127", "Payroll|1907|1849|1712")
	linked(t, "r.docx", report("$ thousands|2025|(Restated)1 2024", "Revenue|4,583|4,127", "Payroll|1,849|1,712"), model).
		rollsTo(report("$ thousands|2026|(Restated)1 2025", "Revenue|4,961|4,583", "Payroll|1,907|1,849")).
		are(t, "not_rolled check", "words_untrue read_first")
}

func TestAPeriodUnderOtherWordsIsNotCalledMissing(t *testing.T) {
	model := func(comparative string) ot.Sheet {
		return sheet("P&L", "$ thousands|2026|2025|"+comparative, "Revenue|4961|4583|4127", "Payroll|1907|1849|1712")
	}
	edition := report("$ thousands|2025|Restated 2024", "Revenue|4,583|4,127", "Payroll|1,849|1,712")
	linked(t, "r.docx", edition, model("(Restated)1 2024")).
		refuses(`has a column headed "2025", but "(Restated)1 2024" differs from that in more than its period`, "4,127", "1,712")
	linked(t, "r.docx", edition, model("Restated 2024")).
		rollsTo(report("$ thousands|2026|Restated 2025", "Revenue|4,961|4,583", "Payroll|1,907|1,849"))
}

func TestKeepMissingCoversWhatOnlyWritingShows(t *testing.T) {
	model := sheet("P&L", "$ thousands|2026|2025|2024", "Revenue|4961|4583|4127", "Payroll|1907|1849|1712")
	edition := func(year, revenue string) []byte {
		return report("Revenue was $"+revenue+"k in "+year+".", "$ thousands|2025 (640 stores)", "Payroll|1,849")
	}
	d := linked(t, "r.docx", edition("2025", "4,583"), model)
	d.refuses("under headings that say 2025", "1,849")
	d.options.KeepMissing = true
	d.rollsTo(edition("2026", "4,961"))
}

func TestADateInDigitsIsReadByItsCell(t *testing.T) {
	model := sheet("Weeks", "$ thousands|30 March 2026|6 April 2026|13 April 2026", "Revenue|4127|4583|4961", "Payroll|1712|1849|1907")
	for old, next := range map[string]string{"06/04/2026": "13/04/2026", "4/6/2026": "4/13/2026"} {
		linked(t, "r.docx", report("# Week of "+old, "$ thousands|"+old, "Revenue|4,583", "Payroll|1,849"), model).
			thenRollsTo(report("# Week of "+next, "$ thousands|"+next, "Revenue|4,961", "Payroll|1,907"))
	}
}

func TestWordsThatMayNotHaveMovedRightlyAreReadFirst(t *testing.T) {
	linked(t, "r.docx", report("Revenue was $4,583k in Q3 2026, helped by the price rise of Q2 2026.", "Payroll was $1,849k in Q3 2026, in line with Q2 2026."), toQ4).
		rollsTo(report("Revenue was $4,961k in Q4 2026, helped by the price rise of Q3 2026.", "Payroll was $1,907k in Q4 2026, in line with Q3 2026.")).
		are(t, `words_unsure read_first: "Q2 2026" in “Revenue`)
	linked(t, "r.docx", report("Revenue was $4,583k in Q3 2026, and we opened in Leeds in Q2 2026."), toQ4).
		rollsTo(report("Revenue was $4,961k in Q4 2026, and we opened in Leeds in Q2 2026.")).are(t, "words_left check")
	model := sheet("P&L", "$ thousands|Q4 2026|Q1 2027", "Revenue|4583|4961", "Payroll|1849|1907")
	linked(t, "r.docx", report("Revenue was $4,583k in Q4 2026.", "Last four quarters: Q1 2026 to Q4 2026", "Covers Q1 2026 to Q4 2026"), model).
		rollsTo(report("Revenue was $4,961k in Q1 2027.", "Last four quarters: Q2 2026 to Q1 2027", "Covers Q1 2027 to Q1 2027")).
		are(t, `words_unsure read_first: "Q1 2026" in “Covers`)
}

func TestADashBecomesAPercentage(t *testing.T) {
	percent := func(value float64) ot.Cell { return ot.Cell{Value: value, Format: "0%"} }
	model := func(interest any) ot.Sheet {
		return ot.Sheet{Name: "Shares", Rows: [][]any{
			{"Share of revenue", "FY2025", "FY2026"},
			{"Payroll", percent(0.43), percent(0.47)},
			{"Marketing", percent(0.21), percent(0.19)},
			{"Interest", interest, percent(0.02)},
		}}
	}
	for _, zero := range []any{"-", ot.Cell{Value: 0.0, Format: `#,##0;(#,##0);"–"`}} {
		for _, dash := range []string{"—%", "—"} {
			edition := report("Share of revenue|FY2025", "Payroll|43%", "Marketing|21%", "Interest|"+dash)
			linked(t, "r.docx", edition, model(zero)).rollsTo(report("Share of revenue|FY2026", "Payroll|47%", "Marketing|19%", "Interest|2%"))

			filled := linked(t, "r.docx", edition, model(zero)).with(model(percent(0.03)))
			if changes := refresh.Changes(filled.open(), refresh.Scope{}); len(changes) != 1 || changes[0].New != "3%" {
				t.Errorf("a refresh of %s from %v gives %+v", dash, zero, changes)
			}
		}
	}
}
