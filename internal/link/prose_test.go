package link_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/office/officetest"
)

// model is a small company's workbook for the third quarter of 2026.
func model(t testing.TB) *fact.Set {
	t.Helper()
	return workbook(t,
		sheetOf("PL",
			row{"Income statement ($ thousands)"},
			row{},
			row{nil, "Q3 2026 Actual", "Q3 2026 Budget", "Q3 2025 Actual", "YTD 2026 Actual"},
			row{"Revenue", 12_412.3, 12_050, 11_207.9, 35_893.2},
			row{"Cost of sales", -5_164.2, -5_100, -4_820.4, -15_110.7},
			row{"Gross profit", 7_248.1, 6_950, 6_387.5, 20_782.5},
			row{"R&D", -1_843.6, -1_900, -1_655.1, -5_402.8},
			row{"Marketing", -2_217.4, -2_150, -2_094.3, -6_631.9},
			row{"Operating profit", 3_187.1, 2_900, 2_638.1, 8_747.8},
			row{"Gross margin", percent(0.58394), percent(0.57676), percent(0.56991), percent(0.57901)},
		),
		sheetOf("Regions",
			row{"Revenue by region ($ thousands)"},
			row{},
			row{nil, "Q3 2026", "Q3 2025", "Growth"},
			row{"Americas", 6_233.8, 5_402.6, percent(0.15385)},
			row{"EMEA", 3_642.1, 3_998.2, percent(-0.08907)},
			row{"Asia Pacific", 2_536.4, 1_807.1, percent(0.40358)},
		),
		sheetOf("Cash",
			row{"Cash flow ($ thousands)"},
			row{},
			row{nil, "Q2 2026", "Q3 2026"},
			row{"Opening cash", 8_120.5, 9_473.6},
			row{"Net cash flow", 1_353.1, -612.4},
			row{"Closing cash", 9_473.6, 8_861.2},
		),
		sheetOf("KPIs",
			row{nil, "Q2 2026", "Q3 2026"},
			row{"Customers", 81_907, 85_312},
			row{"Headcount", 398, 412},
			row{"Churn", percent(0.034), percent(0.029)},
			row{"Open incidents", 3, 0},
		),
		sheetOf("Plants",
			row{"On-time delivery"},
			row{nil, "Q3 2026"},
			row{"Austin", percent(0.964)},
			row{"Leeds", percent(0.964)},
			row{"Pune", percent(0.912)},
		),
	)
}

var title = officetest.Heading("Board report, Q3 2026")

func TestSentences(t *testing.T) {
	facts := model(t)
	for _, test := range []struct {
		name, text string
		want       []string
	}{
		{"by name", "Revenue was $12.4 million.", []string{"PL!B4"}},
		{"by a synonym", "Turnover came to $12.41m.", []string{"PL!B4"}},
		{"by an abbreviation", "We spent $1.84m on research and development.", []string{"PL!B7"}},
		{"by an acronym", "APAC revenue was $2.54m.", []string{"Regions!B6"}},
		{"comparisons", "Revenue was $12.4m against a budget of $12.1m, and up from $11.2m last year.", []string{"PL!B4", "PL!C4", "PL!D4"}},
		{"year to date", "Year to date, operating profit is $8.7m.", []string{"PL!E9"}},
		{"near to plan", "Marketing costs of $2.22m were close to plan.", []string{"PL!B8"}},
		{"a fall", "EMEA revenue fell 8.9% to $3.6m.", []string{"Regions!D5", "Regions!B5"}},
		{"respectively", "Delivery on time in Leeds and Austin was 96.4% and 96.4%, respectively.", []string{"Plants!B4", "Plants!B3"}},
		{"periods respectively", "Headcount was 412 and 398 in Q3 and Q2, respectively.", []string{"KPIs!C3", "KPIs!B3"}},
		{"labels after", "On-time delivery was 96.4% (Leeds) and 91.2% (Pune).", []string{"Plants!B4", "Plants!B5"}},
		{"more than", "We now have more than 85,000 customers.", []string{"KPIs!C2"}},
		{"nearly", "Gross profit was nearly $7.3m.", []string{"PL!B6"}},
		{"about", "Headcount is about 410.", []string{"KPIs!C3"}},
		{"zero", "There were 0 open incidents in Q3.", []string{"KPIs!C5"}},

		{"percent change", "Revenue rose 10.7% to $12.4m.", []string{"percent_change PL!B4 PL!D4", "PL!B4"}},
		{"variance", "Operating profit was $287k ahead of budget.", []string{"change PL!B9 PL!C9"}},
		{"points", "Gross margin rose 1.4 percentage points on last year.", []string{"points PL!B10 PL!D10"}},
		{"basis points", "Gross margin was 72 bps above budget.", []string{"points PL!B10 PL!C10"}},
		{"margin", "Operating profit was $3.2m, a margin of 25.7%.", []string{"PL!B9", "margin PL!B9 PL!B4"}},
		{"share", "Marketing was 17.9% of revenue.", []string{"share PL!B8 PL!B4"}},
		{"ratio", "Americas revenue was 2.46 times that of Asia Pacific.", []string{"ratio Regions!B4 Regions!B6"}},
		{"a figure that carries on a subject", "Marketing was $2.22m. Twelve months earlier it was $2.09m.", []string{"PL!B8", "PL!D8"}},
		{"so far this year", "So far this year, revenue is $35.9m.", []string{"PL!E4"}},
		{"a scenario as a label", "Marketing was $2.22m (target $2.15m).", []string{"PL!B8", "PL!C8"}},
		{"a new clause", "Revenue is $35.9m so far this year; Q3 headcount is 412.", []string{"PL!E4", "KPIs!C3"}},
		{"by an idiom", "The top line was $12.4m.", []string{"PL!B4"}},
		{"total", "Americas and EMEA together had revenue of $9.88m.", []string{"total Regions!B4 Regions!B5"}},

		{"stale", "Revenue was $12.9 million.", []string{"mismatch PL!B4"}},
		{"digits swapped", "Headcount was 142.", []string{"mismatch KPIs!C3"}},
		{"budget for actual", "Operating profit was $2.90m.", []string{"mismatch PL!B9"}},
		{"last year's for this", "Gross profit was $6.39m in Q3 2026.", []string{"mismatch PL!B6"}},
		{"year to date for quarter", "Revenue in Q3 was $35.89m.", []string{"? PL!E4"}},
		{"another region's", "EMEA revenue was $2,536k.", []string{"mismatch Regions!B5"}},
		{"opening for closing", "Closing cash in Q3 was $9,474k.", []string{"mismatch Cash!C6"}},
		{"closing is not the next opening", "Closing cash in Q2 was $9,474k.", []string{"Cash!B6"}},
		{"the wrong way", "EMEA revenue rose 8.9%.", []string{"mismatch Regions!D5"}},

		{"equal values, different things", "On-time delivery at the main plant was 96.4%.", []string{"?"}},
		{"an equal value alone", "In Q3 2026, legal fees reached $3.64 million.", []string{open}},
		{"a part is not the whole", "Revenue from new products was $11.9m.", []string{open}},
		{"a movement is not a level", "Headcount grew by 412.", []string{open}},
		{"a percentage is not money", "Net cash flow was 61%.", []string{"-"}},
		{"a count is not a percentage", "Churn was highest in 3 stores.", []string{open}},
		{"a bound that still holds", "Headcount is more than 350.", []string{open}},
		{"a threshold", "Revenue exceeded $10 million in Q3 2026.", []string{open}},
		{"another currency", "Revenue was €12.4m.", []string{open}},
		{"numbers in names", "Customers who spend $412 or more grew.", []string{"-"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			linked(t, facts, nil, report(t, title, para(test.text))).expect(t, test.want...)
		})
	}
}

func TestNeighboursAloneDoNotLink(t *testing.T) {
	d := report(t, title, para("Americas revenue was $6.23m. In Q3 2026, legal fees reached $3.64 million. Asia Pacific revenue was $2.54m."))
	linked(t, model(t), nil, d).expect(t, "Regions!B4", open, "Regions!B6")
	d = report(t, title, para("Americas revenue was $6.23m and legal fees reached $3.64 million."))
	linked(t, model(t), nil, d).expect(t, "Regions!B4", open)
}

func TestAWrongFigureIsNotLinkedToACellThatAgreesByChance(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{"Reoffending within a year (%)"}, row{nil, "2026"},
		row{"Violent crime", 21.2}, row{"Property crime", 16.4}, row{"Other crime", 15.1}))
	r := linked(t, facts, nil, report(t, para("Reoffending was 21% after violent crime, and 15% after a first offence of property crime.")))
	if got := r.Outcomes[0][1]; got.Status == link.Linked || !slices.ContainsFunc(got.Candidates, func(c link.Candidate) bool { return address(c.Fact) == "S!B4" }) {
		t.Errorf("15%% is %s, and should be put to the owner with S!B4", verdict(got))
	}
}

func TestAVarianceFromBudgetIsNotGrowth(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{nil, "Q3 Actual", "Q3 Budget", "Q3 Var %"},
		row{"W'sale", 4_120, 3_901, percent(0.0561)}, row{"Retail", 6_200, 6_105, percent(0.0156)}))
	linked(t, facts, nil, report(t, para("Wholesale sold 4,120, which was 5.6% above budget."))).expect(t, "S!B2", "S!D2")
	linked(t, facts, nil, report(t, para("Wholesale grew 5.6% to 4,120."))).expect(t, open, "S!B2")
}

func TestReadingsDecideWhatIsWritten(t *testing.T) {
	facts := model(t)
	for _, test := range []struct {
		text  string
		value float64
		want  string
	}{
		{"Revenue was $12.4 million.", 13_051, "$13.1 million"},
		{"Cost of sales was $5,164k.", -5_300.4, "$5,300k"},
		{"Cost of sales was $5,164k.", 5_300.4, "held"},
		{"Marketing costs were $2,220,000.", -2_564.1, "$2,560,000"},
		{"Gross margin was 58.4%.", 0.6, "60.0%"},
		{"EMEA revenue fell 8.9%.", -0.05, "5.0%"},
		{"EMEA revenue fell 8.9%.", 0.05, "held"},
		{"Americas revenue grew 15.4%.", -0.05, "held"},
		{"Operating profit was $3.2m.", -400, "held"},
		{"We have more than 85,000 customers.", 91_870, "91,000"},
		{"Gross profit was nearly $7.3m.", 7_420, "held"},
	} {
		if got := linked(t, facts, nil, report(t, title, para(test.text))).rewritten(0, test.value); got != test.want {
			t.Errorf("%q with %v: got %s, want %s", test.text, test.value, got, test.want)
		}
	}
}

func TestHeadingsAndCitations(t *testing.T) {
	facts := model(t)
	linked(t, facts, nil, report(t, title, compose.Text(compose.Subheading, "Leeds"), para("On-time delivery was 96.4%."))).expect(t, "Plants!B4")

	twice := workbook(t,
		sheetOf("Table 1", row{"Table 1: Spring survey"}, row{nil, "Percent"}, row{"Cyclists", 23.4}, row{"Drivers", 51.2}),
		sheetOf("Table 2", row{"Table 2: Autumn survey"}, row{nil, "Percent"}, row{"Cyclists", 22.9}, row{"Drivers", 55.8}))
	linked(t, twice, nil, report(t, para("Cyclists were 23% (Table 2)."))).expect(t, "Table 2!B3")
	linked(t, twice, nil, report(t, para("Cyclists were 23%."))).expect(t, "?")
	linked(t, twice, nil, report(t, para("Drivers were 55.8% and cyclists 23%."))).expect(t, "Table 2!B4", "Table 2!B3")
}

func TestSlides(t *testing.T) {
	facts := model(t)
	shape := func(texts ...string) (blocks []block) {
		for _, text := range texts {
			blocks = append(blocks, para(text))
		}
		return blocks
	}
	for _, test := range []struct {
		name   string
		blocks []block
		want   []string
	}{
		{"cards", []block{compose.Cards{{Label: "Revenue", Value: "$12.4m", Detail: "+10.7% on last year"}, {Label: "Leeds", Value: "96.4%"}, {Label: "Austin", Value: "96.4%"}}},
			[]string{"PL!B4", "percent_change PL!B4 PL!D4", "Plants!B4", "Plants!B3"}},
		{"captions above", shape("Leeds", "96.4%", "Austin", "96.4%"), []string{"Plants!B4", "Plants!B3"}},
		{"captions below", shape("96.4%", "Leeds", "96.4%", "Austin"), []string{"Plants!B4", "Plants!B3"}},
		{"a row of figures, then of captions", shape("96.4%", "96.4%", "Leeds", "Austin"), []string{"Plants!B4", "Plants!B3"}},
		{"cards in a table", []block{table("$12.4m|412|2.9%", "Revenue|Headcount|Churn")}, []string{"PL!B4", "KPIs!C3", "KPIs!C4"}},
		{"under a lead-in", shape("At Leeds:", "on-time delivery of 96.4%"), []string{"Plants!B4"}},
		{"a stale card", []block{compose.Cards{{Label: "Revenue", Value: "$12.9m"}, {Label: "Headcount", Value: "412"}}}, []string{"mismatch PL!B4", "KPIs!C3"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			deck := scan(t, "deck.pptx", officetest.Pptx(officetest.Slide{Title: "Q3 2026 at a glance", Blocks: test.blocks}))
			linked(t, facts, nil, deck).expect(t, test.want...)
		})
	}
}

func TestOneFactInSeveralCells(t *testing.T) {
	rows := []row{{nil, "2026"}, {"Revenue", 48_213.7}, {"Payroll", 9_120.4}}
	old := sheet{Name: "Old", Rows: rows, Hidden: true}
	facts := workbook(t, old, sheetOf("Summary", rows...), sheetOf("Detail", rows...))
	linked(t, facts, nil, report(t, para("Revenue was 48,214 in 2026."))).expect(t, "Summary!B2")
}

func TestAnswersAreReused(t *testing.T) {
	const sentence = "On-time delivery at the main plant was 96.4%."
	facts := model(t)
	first, second := report(t, title, para(sentence)), report(t, title, para(sentence))
	r := linked(t, facts, nil, first, second)
	if len(r.Questions) != 1 || len(r.Questions[0].Figures) != 2 || !strings.Contains(r.Questions[0].Options[0].Label, "Austin") {
		t.Errorf("one statement made twice should be one question, with headings: %+v", r.Questions)
	}
	known := map[link.At]link.Candidate{{}: answer(t, first, 0, facts, "Plants", "B4")}
	linked(t, facts, known, first, second).expect(t, "Plants!B4")
	linked(t, facts, known, first, report(t, title, para("On-time delivery at Austin was 96.4%."))).expect(t, "Plants!B3")
}

func TestSeveralCalculationsAreAsked(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{"Visitors"}, row{nil, "2025", "2026"}, row{"North", 2000, 2246}, row{"South", 4000, 4492}))
	r := linked(t, facts, nil, report(t, para("Visitors at one site rose 12.3% in 2026.")))
	r.expect(t, "?")
	if len(r.Questions) == 1 && (len(r.Questions[0].Options) != 2 || r.Questions[0].Options[1].Choices[0].Calculation == nil) {
		t.Errorf("want two calculations to choose from: %+v", r.Questions)
	}
}

func TestChangeAcrossSheets(t *testing.T) {
	facts := workbook(t,
		sheetOf("Actual", row{"Actuals 2026"}, row{nil, "Q1", "Q2"}, row{"Revenue", 9_120, 9_874}, row{"Rent", 410, 415}),
		sheetOf("Budget", row{"Budget 2026"}, row{nil, "Q1", "Q2"}, row{"Revenue", 9_000, 9_500}, row{"Rent", 410, 415}))
	d := report(t, para("Q2 revenue of 9,874 was 3.9% above budget. Rent in Q2 was 415."))
	linked(t, facts, nil, d).expect(t, "Actual!C3", "percent_change Actual!C3 Budget!C3", "Actual!C4")
}

func TestReadingFor(t *testing.T) {
	facts := model(t)
	for _, test := range []struct {
		text, sheet, cell string
		value             float64
		want              string
	}{
		{"It was $12.4m.", "PL", "B4", 13_000, "$13.0m"},
		{"It was 12,412.", "PL", "B4", 13_000, "13,000"},
		{"It was $9.9m.", "PL", "B4", 13_000, "$13.0m"},
		{"It was $5.0m.", "PL", "B5", -5_300, "$5.3m"},
		{"It was 51.0%.", "PL", "B10", 0.6, "60.0%"},
		{"It fell 7.0%.", "Regions", "D5", -0.1, "10.0%"},
		{"It was 12%.", "PL", "B4", 0, "no reading"},
		{"It was $7.7bn.", "KPIs", "C3", 0, "no reading"},
	} {
		d := report(t, para(test.text))
		f, _ := facts.At(fact.Ref{File: "data.xlsx", Sheet: test.sheet, Cell: test.cell})
		got := "no reading"
		if reading, ok := link.ReadingFor(d, 0, f); ok {
			got = linked(t, facts, map[link.At]link.Candidate{{}: {Fact: f, Reading: reading}}, d).rewritten(0, test.value)
		}
		if got != test.want {
			t.Errorf("%q from %s: got %s, want %s", test.text, test.cell, got, test.want)
		}
	}
}

func TestAPlainFigureIsNoRounderThanItMustBe(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{nil, "2026"}, row{"Term loan ($)", 3_004_000}))
	if got := linked(t, facts, nil, report(t, para("The term loan was $3,000,000."))).rewritten(0, 3_440_000); got != "$3,440,000" {
		t.Errorf("got %s", got)
	}
}
