package author_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/author"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/source"
	"github.com/tieout/tieout/internal/ties"
)

type failer interface{ Fatal(...any) }

func newProject(t failer) author.Project {
	percent := func(v float64) ot.Cell { return ot.Cell{Value: v, Format: "0.0%"} }
	accounting := func(v float64) ot.Cell { return ot.Cell{Value: v, Format: "#,##0_);(#,##0)"} }
	data := ot.Xlsx(
		ot.Sheet{Name: "Results", Rows: [][]any{
			{"Revenue by region"}, {"$ thousands", "Q2 2026", "Q3 2026", "Q3 2026 Budget"},
			{"Europe", 3568, 3883, 3620}, {"Asia", 2204, 2186, 2010}, {"Total", 5772, 6069, 5630},
		}},
		ot.Sheet{Name: "KPIs", Rows: [][]any{
			{"Measure", "Q2 2026", "Q3 2026"},
			{"Gross margin", percent(0.575), percent(0.59)}, {"Headcount", 304, 2019}, {"Churn (%)", 0.4, 0.5},
			{"Uptime (%)", 99.1, 99.5}, {"Loans over 90 days", 12, 14}, {"Yield", 0.8, 0.9},
		}},
		ot.Sheet{Name: "Costs", Rows: [][]any{{"$ thousands", "Q2 2026", "Q3 2026"}, {"Freight", -400, -450}, {"Rent", -100, -90}}},
		ot.Sheet{Name: "Accounts", Rows: [][]any{
			{"£ thousands", "Q2", "Q3"}, {"Sales", accounting(41200), accounting(45300)}, {"Operating profit", accounting(1200), accounting(-2960)},
			{"Cash flow", accounting(-340), accounting(980)}, {"EPS (pence)", 4.25, 10.5}, {"Headcount", 410, 455},
		}},
		ot.Sheet{Name: "Mixed", Rows: [][]any{
			{"", "2025", "2026"}, {"Sales ($m)", 120.5, 131.2}, {"Capex ($000)", 4300, 5100}, {"Customers", 1_200_000, 1_250_000}, {"Orders", 1_200_000, 340},
		}},
	)
	workbook, err := source.Read("model.xlsx", data, source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return author.Project{
		Sources: fact.NewSet(fact.Read("model.xlsx", workbook)),
		Read:    func(string) ([]byte, error) { return nil, os.ErrNotExist },
		Claim:   func(f spec.File) (string, *author.Earlier, error) { return f.Path, nil, nil },
	}
}

const facts = `
  eu: {ref: Results!C3, concept: Europe revenue, period: Q3 2026, unit: currency}
  eu2: {ref: Results!B3, concept: Europe}
  plan: {ref: Results!D3, concept: Europe budget}
  asia: {ref: Results!C4, concept: Asia}
  asia2: {ref: Results!B4, concept: Asia}
  all: {ref: Results!C5, concept: total revenue}
  margin: {ref: KPIs!C2, concept: gross margin, unit: percent}
  margin2: {ref: KPIs!B2, concept: gross margin}
  staff: {ref: KPIs!C3, concept: headcount, unit: count}
  uptime: {ref: KPIs!C5, concept: uptime}
  late: {ref: KPIs!C6, concept: loans over 90 days}
  up: {growth: [eu, eu2]}
  down: {growth: [asia, asia2]}
  gap: {change: [asia, asia2]}
  points: {change: [margin, margin2]}
  part: {share: [eu, all]}
  sum: {total: [eu, asia]}
  each: {ratio: [eu, staff]}
  last: {ranking: [asia, eu], rank: -1}
  freight: {ref: Costs!C2, concept: freight, unsigned: true}
  freight2: {ref: Costs!B2, concept: freight, unsigned: true}
  rent: {ref: Costs!C3, concept: rent}
  rent2: {ref: Costs!B3, concept: rent}
  dearer: {growth: [freight, freight2]}
  sales: {ref: Accounts!C2, concept: sales}
  profit: {ref: Accounts!C3, concept: operating profit}
  eps: {ref: Accounts!C5, concept: EPS}
`

// reportOf is a spec with the usual facts, some more, and one block.
func reportOf(moreFacts, block string) string {
	return "path: r.docx\nfacts:" + facts + "  " + moreFacts + "\nblocks: [" + block + "]"
}

func saying(text string) string {
	quoted, _ := json.Marshal(text)
	return `{type: text, text: ` + string(quoted) + `}`
}

// tiedOut builds a spec, and returns its last file with each figure judged.
func tiedOut(t failer, text string, p author.Project) *ties.Current {
	files, err := author.Build(text, p)
	if err != nil {
		t.Fatal(err)
	}
	f, book := files[len(files)-1], &ties.Book{}
	book.SetDocument(f.Name, f.Record(book))
	sources := []ties.SourceFile{{Name: "model.xlsx", Facts: p.Sources.Sources[0]}}
	d := ties.Open(book, ties.Files{Documents: []ties.Text{f.Text}, Sources: sources}).Current[0]
	for i, figure := range d.Figures {
		if figure.Ruling == "" && d.Judgements[i].Verdict != ties.InStep {
			t.Fatal(figure.Text, " at ", figure.Where, " is ", d.Judgements[i].Verdict)
		}
	}
	return d
}

func TestSlotsAreWrittenAndTied(t *testing.T) {
	p := newProject(t)
	for text, want := range map[string]string{
		"{eu}, {eu:$#,##0}, {eu:$0.00M}, {eu:$#,##0k}, {eu:$0.0 million}": "$3.9m, $3,883,000, $3.88M, $3,883k, $3.9 million",
		"A margin of {margin} and uptime of {uptime:0.0%}":                "A margin of 59.0% and uptime of 99.5%",
		"It grew {up} and fell {down:0.00%}, a move of {down:+0.0%}":      "It grew 8.8% and fell 0.82%, a move of -0.8%",
		"Asia was {gap} lower; the margin was up {points:0bps}":           "Asia was $18,000 lower; the margin was up 150bps",
		"{part:0%} of {sum:$0.0M}, or {each:$#,##0} a head":               "64% of $6.1M, or $1,923 a head",
		"{last:name} is last of the top 2, at {last}, in 2026":            "Asia is last of the top 2, at $2.2m, in 2026",
		"Q3 revenue was {eu}, up from {eu2}":                              "Q3 revenue was $3.9m, up from $3.6m",
		"Compared with Q2, revenue of {eu} was higher":                    "Compared with Q2, revenue of $3.9m was higher",
		"Revenue was {eu}, up on Q2, when it was {eu2}":                   "Revenue was $3.9m, up on Q2, when it was $3.6m",
		"{staff} staff; Loans over 90 days: {late}; {{eu}}":               "2,019 staff; Loans over 90 days: 14; {eu}",
	} {
		if got := tiedOut(t, reportOf("", saying(text)), p).Text.Paragraphs[0].Text; got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestArithmeticFollowsItsCellsAsTheyAreWritten(t *testing.T) {
	p := newProject(t)
	for _, c := range []struct{ fact, text, want string }{
		{"", "Freight rose {dearer}, a move of {dearer:+0.0%}", "Freight rose 12.5%, a move of +12.5%"},
		{"x: {change: [freight, freight2]}", "From {freight2} to {freight} is {x}", "From $400,000 to $450,000 is $50,000"},
		{"x: {share: [freight, all]}", "Freight took {x}", "Freight took 7.4%"},
		{"x: {growth: [rent, rent2], unsigned: true}", "Rent fell {x}", "Rent fell 10.0%"},
		{"x: {change: [rent, rent2]}", "Rent moved by {x:+$0k}", "Rent moved by +$10k"},
		{"x: {ratio: [eu, margin]}", "It needs sales of {x}", "It needs sales of $6.6m"},
		{"x: {change: [eu2, plan]}", "The gap is {x}", "The gap is -$52,000"},
		{"", "Asia fell slightly in Q3, by {down}", "Asia fell slightly in Q3, by 0.8%"},
		{"", "Asia ▼ {down}, having contracted {down} over the year", "Asia ▼ 0.8%, having contracted 0.8% over the year"},
		{"x: {change: [eu2, plan]}", "It missed budget by {x}, so was {x} short of it", "It missed budget by $52,000, so was $52,000 short of it"},
		{"", "A loss of {profit}, or a profit of {profit}", "A loss of £3.0m, or a profit of -£3.0m"},
		{"", "EPS was {eps} pence", "EPS was 10.5 pence"},
		{"", "Sales in £m: {sales:0.0}", "Sales in £m: 45.3"},
		{"x: {ranking: [rent, freight], unsigned: true}", "{x:name} cost {x}", "Freight cost $450,000"},
		{"a: {ref: Mixed!C3, concept: capex}\n  b: {ref: Mixed!C2, concept: sales}\n  x: {share: [a, b]}", "Capex took {x}", "Capex took 3.9%"},
	} {
		if got := tiedOut(t, reportOf(c.fact, saying(c.text)), p).Text.Paragraphs[0].Text; got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
	const table = `{type: table, header: ["$m", Q3 2026], rows: [[Freight, "{freight}"]]}`
	const chart = `{type: chart, categories: [Freight], series: [{name: Growth, values: [dearer]}]}`
	if got := tiedOut(t, reportOf("", table+","+chart), p).Figures; got[0].Text != "0.5" || got[1].Text != "12.5%" {
		t.Errorf("got %s and %s", got[0].Text, got[1].Text)
	}
}

func TestHeadingsSetTheScaleOfATableOrAChart(t *testing.T) {
	const table = `{type: table, header: ["$m", Q3 2026], rows: [[Europe, "{eu:0.00}"], [Margin, "{margin}"], [Staff, "{staff}"], [Asia, "{asia:$0k}"]]}`
	const chart = `{type: chart, unit: $ thousands, categories: [Europe, Asia], series: [{name: Q3, values: [eu, "{asia}"]}]}`
	const sorted = `{type: table, from: "Results!A2:C5", sort: ascending, top: 1}`
	var got []string
	for _, f := range tiedOut(t, reportOf("", table+","+chart+","+sorted), newProject(t)).Figures {
		got = append(got, f.Text)
	}
	if want := []string{"3.88", "59.0%", "2,019", "$2186k", "2,204", "2,186", "3883", "2186"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatStatesAScale(t *testing.T) {
	p := newProject(t)
	under := func(heading string) string {
		return `{type: table, title: "` + heading + `", header: ["", Now], rows: [[Sales, "{sales}"]]}`
	}
	for block, want := range map[string]string{
		under("Sales in millions"): "45.3", under("Sales, £ thousand"): "45,300", under("Sales (millions of £)"): "45.3",
		under("Millions of customers"): "£45.3m", under("Towards the billion mark"): "£45.3m", under("A billion-pound market"): "£45.3m",
		under("Up {up_bn}"): "8.8% £45.3m",
		`{type: kpis, items: [{label: Sales (£m), value: "{sales:0.0}"}]}`:           "45.3",
		`{type: table, from: "Accounts!C2:C6"}`:                                      "45,300 (2,960) 980 10.5 455",
		`{type: table, title: Results (£m), from: "Accounts!C2:C3"}`:                 "45.3 (3.0)",
		`{type: table, from: "Mixed!C2:C5"}`:                                         "131.2 5,100 1,250,000 340",
		`{type: table, from: "KPIs!C4:C5"}`:                                          "0.5 99.5%",
		`{type: chart, from: "Accounts!B2:C2", format: "#,##0"}`:                     "41200 45300",
		`{type: table, from: "Mixed!B4:C5", sort: ascending, sort_by: 2026, top: 1}`: "1,200,000 340",
	} {
		var got []string
		for _, f := range tiedOut(t, reportOf("up_bn: {growth: [eu, eu2]}", block), p).Figures {
			if f.Tie != nil {
				got = append(got, f.Text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %q\nwant %s", block, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	p := newProject(t)
	const text, fine = "blocks[0].text", `{type: text, text: Hello}`
	sheetOf := func(cell string) string {
		return `{"path": "w.xlsx", "sheets": [{"name": "S", "header": ["", "2026"], "rows": [["Units", ` + cell + `]]}]}`
	}
	for _, c := range []struct{ spec, code, at string }{
		{reportOf("", saying("Revenue was $3.9m")), "untied_figure", text},
		{reportOf("", saying("We have 14 sites")), "untied_figure", text},
		{"not_figures: [a 5% stake]\n" + reportOf("", saying("a 5% stake")), "untied_figure", text},
		{reportOf("", saying("{margin:$0.00}")), "unit_mismatch", text},
		{reportOf("", saying("{eu:0.0%}")), "unit_mismatch", text},
		{reportOf("", saying("{eu:€0.0M}")), "unit_mismatch", text},
		{reportOf("", saying("{staff:$#,##0}")), "unit_mismatch", text},
		{reportOf("", saying("{points:0.0%}")), "unit_mismatch", text},
		{reportOf("", saying("Q2 revenue was {eu}")), "period_mismatch", text},
		{reportOf("", saying("It was {eu2} in Q3, up from {eu2} in Q2")), "period_mismatch", text},
		{reportOf("", `{type: heading, text: Q2 review}, `+saying("Revenue was {eu}")), "period_mismatch", "blocks[1].text"},
		{reportOf("", saying("Asia grew {down}")), "direction_mismatch", text},
		{reportOf("", saying("Europe fell by {up}")), "direction_mismatch", text},
		{reportOf("", saying("Europe fell {up:+0.0%}")), "direction_mismatch", text},
		{reportOf("", saying("Europe fell sharply in Q3, by {up}")), "direction_mismatch", text},
		{reportOf("", saying("Europe was lower by {up}")), "direction_mismatch", text},
		{reportOf("", saying("Freight fell {dearer}")), "direction_mismatch", text},
		{reportOf("x: {growth: [rent, rent2]}", saying("Rent rose {x}")), "direction_mismatch", text},
		{reportOf("x: {growth: [asia, asia2], unsigned: true}", saying("Asia grew {x}")), "direction_mismatch", text},
		{reportOf("", saying("Europe ▼ {up}")), "direction_mismatch", text},
		{reportOf("", saying("The margin narrowed {points}")), "direction_mismatch", text},
		{reportOf("x: {change: [eu, plan]}", saying("Europe was {x} under budget")), "direction_mismatch", text},
		{reportOf("x: {change: [eu, plan]}", saying("Europe missed its budget by {x}")), "direction_mismatch", text},
		{reportOf("x: {ref: Accounts!C3, concept: operating profit, unsigned: true}", saying("A profit of {x}")), "direction_mismatch", text},
		{reportOf("x: {ref: Accounts!B3, concept: operating profit}", saying("A loss of {x}")), "direction_mismatch", text},
		{reportOf("x: {growth: [a, b]}\n  a: {ref: Accounts!C4, concept: cash flow}\n  b: {ref: Accounts!B4, concept: cash flow}", fine), "direction_mismatch", "facts.x"},
		{reportOf("x: {change: [a, sales]}\n  a: {ref: Accounts!B2, concept: sales}", fine), "period_mismatch", "facts.x"},
		{reportOf("x: {ranking: [rent, rent2]}", fine), "direction_mismatch", "facts.x"},
		{reportOf("x: {ranking: [a, b]}\n  a: {ref: Mixed!B4, concept: customers}\n  b: {ref: Mixed!B5, concept: orders}", fine), "bad_spec", "facts.x"},
		{reportOf("x: {growth: [margin, margin2]}", saying("{x:0.0pp}")), "unit_mismatch", text},
		{reportOf("", saying("{eps:£0.00}")), "unit_mismatch", text},
		{reportOf("x: {ref: Accounts!C6, concept: headcount}", saying("{x:£0}")), "unit_mismatch", text},
		{reportOf("", `{type: table, from: "Costs!B2:C3", sort: descending, top: 1}`), "direction_mismatch", "blocks[0].sort"},
		{reportOf("", `{type: table, from: "Costs!B2:C3", sort: descending, sort_by: Q4}`), "bad_spec", "blocks[0].sort_by"},
		{reportOf("", `{type: table, from: "KPIs!B4:C4", format: 0.0%}`), "unit_scale", "blocks[0].from"},
		{reportOf("", `{type: table, header: ["", Change], rows: [[Asia, "{up}"]]}`), "label_evidence", "blocks[0].rows[0][1]"},
		{reportOf("", `{type: chart, chart: pie, from: "Results!C3:C4", top: 1}`), "bad_spec", "blocks[0].top"},
		{reportOf("", `{type: chart, from: "Mixed!B2:C3"}`), "unit_scale", "blocks[0].from"},
		{reportOf("x: {growth: [eu2, eu]}", fine), "period_mismatch", "facts.x"},
		{reportOf("x: {total: [eu, eu]}", fine), "bad_spec", "facts.x"},
		{reportOf("x: {total: [eu, all]}", fine), "bad_spec", "facts.x"},
		{reportOf("x: {total: [eu, freight]}", fine), "bad_spec", "facts.x"},
		{reportOf("x: {share: [all, eu]}", fine), "bad_spec", "facts.x"},
		{reportOf("", `{type: chart, from: "Results!C3:C4", format: 0.0 crore}`), "bad_format", "blocks[0].from"},
		{reportOf("", saying("{eu:$0B}")), "format_loses_value", text},
		{reportOf("", saying("{eu:money}")), "bad_format", text},
		{reportOf("", saying("{eu:$#,##0} million")), "bad_format", text},
		{reportOf("", saying("over {eu:$0.0M}")), "bad_format", text},
		{reportOf("", saying("{eu")), "bad_format", text},
		{reportOf("", saying("In {staff:0} we grew")), "not_locatable", text},
		{reportOf("", saying("{nothing}")), "unknown_fact", text},
		{reportOf("x: {ref: Results!C4, concept: Europe revenue}", fine), "label_evidence", "facts.x.concept"},
		{reportOf("x: {ref: Results!C4, concept: revenue}", fine), "label_evidence", "facts.x.concept"},
		{reportOf("x: {ref: Results!C3, concept: Europe budget}", fine), "label_evidence", "facts.x.concept"},
		{reportOf("x: {ref: Results!C3}", fine), "label_evidence", "facts.x.concept"},
		{reportOf("x: {ref: Results!B3, concept: Europe, period: Q3 2026}", fine), "period_mismatch", "facts.x.period"},
		{reportOf("x: {ref: Results!Z9, concept: Europe}", fine), "source_missing", "facts.x.ref"},
		{reportOf("x: {ref: KPIs!C2, concept: gross margin, unit: currency}", fine), "unit_mismatch", "facts.x.unit"},
		{reportOf("x: {ref: KPIs!C4, concept: churn}", fine), "unit_scale", "facts.x"},
		{reportOf("x: {ref: KPIs!C3, concept: headcount, unit: percent}", fine), "unit_scale", "facts.x"},
		{reportOf("x: {total: [eu, margin]}", fine), "unit_mismatch", "facts.x"},
		{reportOf("x: {total: [x, eu]}", fine), "bad_spec", "facts.x"},
		{reportOf("x: {share: [sum, all]}", fine), "bad_spec", "facts.x"},
		{reportOf("", `{type: table, header: ["", Q3 2026], rows: [[Europe, "{asia}"]]}`), "label_evidence", "blocks[0].rows[0][1]"},
		{reportOf("", `{type: table, header: ["", Q2 2026], rows: [[Europe, "{eu}"]]}`), "period_mismatch", "blocks[0].rows[0][1]"},
		{reportOf("", `{type: table, header: ["", Actual], rows: [[Europe, "{plan}"]]}`), "label_evidence", "blocks[0].rows[0][1]"},
		{reportOf("", `{type: chart, categories: [A, B], series: [{values: [eu, 12]}]}`), "untied_figure", "blocks[0].series[0].values[1]"},
		{reportOf("", `{type: chart, categories: [A, B], series: [{values: [eu, margin]}]}`), "unit_mismatch", "blocks[0].series[0]"},
		{reportOf("", `{type: picture, path: gone.png}`), "bad_path", "blocks[0].path"},
		{reportOf("", `{type: text, text: Hi, colour: red}`), "bad_spec", "blocks[0].colour"},
		{reportOf("", `{type: bullets, items: [{eu}]}`), "bad_spec", "blocks[0].items[0]"},
		{reportOf("", saying("a\x01b")), "bad_spec", text},
		{reportOf("", `{type: table, rows: [[Europe`+strings.Repeat(`, "{eu:$#,##0}"`, 14)+`]]}`), "overflow", "blocks[0]"},
		{"template: gone.dotx\n" + reportOf("", fine), "bad_template", "template"},
		{`{"path": "d.pptx", "slides": [{"title": "T", "layout": "Fancy"}]}`, "bad_template", "slides[0].layout"},
		{`{"path": "d.pptx", "slides": [{"title": "` + strings.Repeat("Long ", 200) + `"}]}`, "overflow", "slides[0]"},
		{`{"path": "d.pptx", "slides": [{"title": "T", "blocks": [{"type": "text", "text": "` + strings.Repeat("Long ", 2000) + `"}]}]}`, "overflow", "slides[0]"},
		{`{"path": "d.pptx", "slides": [` + strings.Repeat(`{"title": "T"},`, 501) + `]}`, "too_large", "slides"},
		{`{"path": "d.txt", "kind": "pptx", "slides": [{"title": "T"}]}`, "bad_path", "path"},
		{strings.Repeat("[", 100), "bad_spec", ""},
		{sheetOf(`12`), "untied_figure", "sheets[0].rows[0][1]"},
		{sheetOf(`{"input": 12.3, "format": "$0.0M"}`), "format_loses_value", "sheets[0].rows[0][1].format"},
		{sheetOf(`{"formula": "=12096", "format": "$0.0M"}`), "format_loses_value", "sheets[0].rows[0][1].format"},
		{sheetOf(`{"formula": "=B7*2"}`), "bad_formula", "sheets[0].rows[0][1].formula"},
		{sheetOf(`{"input": 5}], ["Total", {"formula": "=SUM(B1:B2)"}`), "bad_formula", "sheets[0].rows[1][1].formula"},
		{sheetOf(`{"input": 5}], ["Sales ($000)", {"input": 1209600, "format": "$0.0M"}`), "unit_scale", "sheets[0].rows[1][1].format"},
		{sheetOf(`{"input": 0.5, "format": "0%"}], ["Gain", {"formula": "=B2", "format": "0.0pp"}`), "unit_scale", "sheets[0].rows[1][1].format"},
		{sheetOf(`{"formula": "=1/0"}`), "bad_formula", "sheets[0].rows[0][1].formula"},
		{sheetOf(`{"formula": "=B2+1"}`), "bad_formula", "sheets[0].rows[0][1].formula"},
		{sheetOf(`{"formula": "=IF(TRUE,1,WEBSERVICE(A1))"}`), "bad_formula", "sheets[0].rows[0][1].formula"},
		{sheetOf(`{"formula": "=IF(TRUE,1,[other.xlsx]S!A1)"}`), "bad_formula", "sheets[0].rows[0][1].formula"},
	} {
		_, err := author.Build(c.spec, p)
		refusal, _ := errors.AsType[*problem.Error](err)
		if refusal == nil || refusal.Code != c.code || refusal.Errors[0].At != c.at || refusal.Errors[0].Example == "" {
			t.Errorf("want %s at %s, got %v\nfor …%s", c.code, c.at, err, c.spec[max(0, len(c.spec)-130):])
		}
	}
}

func TestRevisionFollowsAFactWhoseScaleOrSignIsCorrected(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"KPIs!C4, concept: churn, stored_as: fraction", "KPIs!C4, concept: churn, stored_as: percent", "It was 0.5%"},
		{"Costs!C3, concept: rent", "Costs!C3, concept: rent, unsigned: true", "It was $90,000"},
	} {
		const deck = "path: d.pptx\nrevise: true\nfacts: {x: {ref: %s}}\nslides: [{title: 'It was {x}'}]"
		p := newProject(t)
		files, err := author.Build(fmt.Sprintf(deck, c.before), p)
		if err != nil {
			t.Fatal(err)
		}
		data := files[0].Data
		earlier := &author.Earlier{Data: data, Document: tiedOut(t, fmt.Sprintf(deck, c.before), p), Version: func(string) ([]byte, error) { return data, nil }}
		p.Claim = func(f spec.File) (string, *author.Earlier, error) { return f.Path, earlier, nil }
		if got := tiedOut(t, fmt.Sprintf(deck, c.after), p).Text; got.Slides != 1 || got.Paragraphs[0].Text != c.want {
			t.Errorf("got %q on %d slides, want %q", got.Paragraphs[0].Text, got.Slides, c.want)
		}
	}
}

func TestOneRefusalListsEveryError(t *testing.T) {
	_, err := author.Build("colour: red\n"+reportOf("x: {ref: Results!Z9, concept: Europe}", saying("$5m, {margin:$0}, {x} and {y}")), newProject(t))
	var codes []string
	for _, e := range problem.From(err).Errors {
		codes = append(codes, e.Code)
	}
	if slices.Sort(codes); !slices.Equal(codes, []string{"bad_spec", "source_missing", "unit_mismatch", "unknown_fact", "untied_figure"}) {
		t.Error(err)
	}
}

func TestVersionOneSpec(t *testing.T) {
	d := tiedOut(t, `{"version": 1, "kind": "pptx", "path": "d.pptx", "theme": {"accent": "0B6E4F", "font": "Arial"},
	  "facts": {"rev": {"ref": "model.xlsx!Results!C3", "concept": "europe_revenue", "period": "2026-Q3", "unit": "currency"}},
	  "slides": [{"title": "Europe", "blocks": [
	    {"type": "kpis", "items": [{"label": "Revenue", "value": "{rev:$0.0M}", "note": "Unaudited"}]},
	    {"type": "text", "text": "Revenue was {rev:$#,##0K}"}, {"type": "bullets", "items": ["{rev:$#,##0}"]},
	    {"type": "table", "rows": [["Region", "Revenue"], ["Europe", "{rev:$0.00M}"]]},
	    {"type": "chart", "kind": "line", "categories": ["Q3"], "series": [{"name": "Europe", "facts": ["rev"]}]}]}]}`, newProject(t))
	if len(d.Figures) != 5 {
		t.Errorf("%d figures", len(d.Figures))
	}
}

func TestASpecMayKeepItsMarkdownFence(t *testing.T) {
	if got := tiedOut(t, "```yaml\n"+reportOf("", saying("{eu}"))+"\n```\n", newProject(t)).Figures[0].Text; got != "$3.9m" {
		t.Error(got)
	}
}

func TestExamplesBuildWithAndWithoutSources(t *testing.T) {
	full := newProject(t)
	empty := full
	empty.Sources = fact.NewSet()
	for _, kind := range []spec.Kind{spec.Deck, spec.Report, spec.Workbook} {
		for _, p := range []author.Project{full, empty} {
			example, err := author.Example(kind, p)
			if err == nil {
				_, err = author.Build(example, p)
			}
			if err != nil || !json.Valid([]byte(example)) || strings.Contains(example, "model.xlsx") != (p.Sources == full.Sources) {
				t.Errorf("%v\n%s", err, example)
			}
		}
	}
}

// Whatever stands before a slot, and however many slides the text runs on to, each figure is tied to its own cell.
func TestFiguresAreFoundAmongAnyWords(t *testing.T) {
	p := newProject(t)
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"R&D", "<b>", `"é"`, "漢字", "😀", "a\tb", "c\nd", "&amp;", ` descr="x"`, "]]>", "word"}), 0, 6)
	rapid.Check(t, func(t *rapid.T) {
		var items, want []string
		for range rapid.IntRange(1, 25).Draw(t, "items") {
			n := rapid.IntRange(0, 1).Draw(t, "fact")
			items = append(items, strings.Join(words.Draw(t, "words"), " ")+" was "+[]string{"{eu:$0M}", "{plan:$0M}"}[n]) // both read $4M
			want = append(want, []string{"C3", "D3"}[n])
		}
		quoted, _ := json.Marshal(items)
		block := `{type: bullets, items: ` + string(quoted) + `}`
		text := reportOf("", block)
		if rapid.Bool().Draw(t, "deck") {
			text = "path: d.pptx\nfacts:" + facts + "slides: [{title: Notes, blocks: [" + block + "]}]"
		}
		var got []string
		for _, f := range tiedOut(t, text, p).Figures {
			got = append(got, f.Tie.Refs()[0].Cell)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestDecimalComma(t *testing.T) {
	p := newProject(t)
	p.DecimalMark = ','
	if got := tiedOut(t, reportOf("", saying("{eu:$0.0M}, {eu:$#,##0} and {margin}")), p).Text.Paragraphs[0].Text; got != "$3,9M, $3.883.000 and 59,0%" {
		t.Error(got)
	}
}

func TestLongTablesRunOnWithTheirHeadings(t *testing.T) {
	rows := strings.Repeat(`[Europe, "{eu}"],`, 40)
	d := tiedOut(t, "path: d.pptx\nfacts:"+facts+"slides: [{title: All, blocks: [{type: table, header: [Region, Revenue], rows: ["+rows+"]}]}]", newProject(t))
	headers := 0
	for _, p := range d.Text.Paragraphs {
		if p.Text == "Region" {
			headers++
		}
	}
	if len(d.Figures) != 40 || d.Text.Slides < 3 || headers != d.Text.Slides {
		t.Errorf("%d figures and %d headers on %d slides", len(d.Figures), headers, d.Text.Slides)
	}
}

func TestPublishedSchemaIsCurrent(t *testing.T) {
	if published, err := os.ReadFile("../../docs/create.schema.json"); err != nil || string(published) != string(spec.Schema()) {
		t.Errorf("run: tieout create --schema > docs/create.schema.json (%v)", err)
	}
}

func FuzzBuild(f *testing.F) {
	p := newProject(f)
	for _, kind := range []spec.Kind{spec.Deck, spec.Report, spec.Workbook} {
		example, _ := author.Example(kind, p)
		f.Add(example)
	}
	f.Add(reportOf("", saying("Up {up} to {eu:$0.0M}")))
	f.Add(fmt.Sprintf("path: w.xlsx\nsheets: [{name: S, rows: [[], [%s]]}]", `A, {input: 1, name: a}, {formula: B2*2}`))
	f.Fuzz(func(t *testing.T, text string) {
		if files, err := author.Build(text, p); err != nil && problem.From(err).Errors == nil || err == nil && len(files[0].Data) == 0 {
			t.Fatal(err)
		}
	})
}
