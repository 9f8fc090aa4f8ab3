package author_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/author"
	"github.com/tieout/tieout/internal/fact"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/source"
)

// accounts returns a project, and facts for each of its lines: x is this quarter's, x2 the last one's and xB the
// budget's; x_d is the change, x_g the growth and x_v the variance. Each has an unsigned twin, in capitals.
func accounts(t *testing.T) (author.Project, string) {
	percent := func(v float64) ot.Cell { return ot.Cell{Value: v, Format: "0.0%"} }
	bold := func(v float64) ot.Cell { return ot.Cell{Value: v, Bold: true} }
	lines := [][]any{
		{"Revenue", 1000, 1100, 1200}, {"Cost of sales", -400, -500, -450}, {"Operating expenses", 500, 470, 490},
		{"Pre-tax profit", -300, -120, 50}, {"Net income", 500, -200, 100}, {"Net loss", 800, 650, 600},
		{"Gross margin", percent(0.6), percent(0.55), percent(0.62)}, {"Churn", percent(0.03), percent(0.02), percent(0.01)},
		{"Backlog", 40, 30, 20}, {"Free cash flow", -340, 980, 100},
	}
	var facts strings.Builder
	for i, id := range strings.Fields("rev cos opex pbt net loss gm churn backlog fcf") {
		for unsigned, id := range map[bool]string{false: id, true: strings.ToUpper(id)} {
			for suffix, col := range map[string]string{"2": "B", "": "C", "B": "D"} {
				fmt.Fprintf(&facts, "%s%s: {ref: PL!%s%d, concept: %s, unsigned: %t}\n", id, suffix, col, i+2, lines[i][0], unsigned)
			}
			fmt.Fprintf(&facts, "%[1]s_d: {change: [%[1]s, %[1]s2]}\n%[1]s_g: {growth: [%[1]s, %[1]s2]}\n%[1]s_v: {change: [%[1]s, %[1]sB]}\n", id)
		}
	}
	workbook, err := source.Read("model.xlsx", ot.Xlsx(
		ot.Sheet{Name: "PL", Rows: append([][]any{{"$ thousands", "Q2 2026", "Q3 2026", "Q3 2026 Budget"}}, lines...)},
		ot.Sheet{Name: "Places", Rows: [][]any{
			{"Revenue by country"},
			{"$m", "2025", "2026"},
			{"UK", 10, 12}, {"Germany", 8, 7}, {"Europe", bold(18), bold(19)},
			{"US", 20, 25}, {"Canada", 3, 4}, {"Mexico", 23, 29}, {"Americas subtotal", 46, 58}, {"Total", 64, 77},
		}},
		ot.Sheet{Name: "Costs", Rows: [][]any{{"$m", "2025", "2026"}, {"Sales", 4, 5}}},
		ot.Sheet{Name: "Trading", Rows: [][]any{
			{"Profit & Loss"},
			{"$m", "2025", "2026"},
			{"Materials", 10, 12}, {"Sales and marketing expenses", 9, 8}, {"Operating loss", -5, -3},
			{"Net debt/EBITDA", 3, 2}, {"LTV/CAC", 3, 4}, {"Tax revenue", 6, 7}, {"Churned ARR", 6, 4}, {"Turnover", 50, 60},
		}},
		ot.Sheet{Name: "Gross profit", Rows: [][]any{{"$m", "2025", "2026"}, {"Revenue", 40, 50}, {"Labour", 10, 12}}},
		ot.Sheet{Name: "Spending", Rows: [][]any{
			{"$m", "Actual", "Budget", "Variance", "Variance %"},
			{"Travel", 12, 10, -2, percent(-0.2)}, {"Rent", 15, 20, -5, percent(-0.25)}, {"Total costs", 27, 30},
		}},
		ot.Sheet{Name: "Cash flow", Rows: [][]any{{"$m", "2025", "2026"}, {"Working capital", 4, -5}}},
		ot.Sheet{Name: "Bridge", Rows: [][]any{{"$m", "2025", "2026"}, {"Price", 4, 5}}},
	), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t)
	p.Sources = fact.NewSet(fact.Read("model.xlsx", workbook))
	return p, facts.String() + `uk: {ref: Places!C3, concept: UK}
uk2: {ref: Places!B3, concept: UK}
europe: {ref: Places!C5, concept: Europe}
us: {ref: Places!C6, concept: US}
mexico: {ref: Places!C8, concept: Mexico}
all: {ref: Places!C10, concept: total}
all2: {ref: Places!B10, concept: total}
team: {ref: Costs!C2, concept: sales}
price: {ref: Bridge!C2, concept: price}
materials: {ref: Trading!C3, concept: materials}
selling: {ref: Trading!C4, concept: sales and marketing expenses}
deficit: {ref: Trading!C5, concept: operating loss}
leverage: {ref: Trading!C6, concept: net debt/EBITDA, unit: ratio}
ltv: {ref: Trading!C7, concept: LTV/CAC, unit: ratio}
levy: {ref: Trading!C8, concept: tax revenue}
churned: {ref: Trading!C9, concept: churned ARR}
turnover: {ref: Trading!C10, concept: turnover}
labour: {ref: Gross profit!C3, concept: labour}
travel: {ref: Spending!B2, concept: travel}
travelB: {ref: Spending!C2, concept: travel}
travel_v: {ref: Spending!D2, concept: travel}
travel_p: {ref: Spending!E2, concept: travel}
rent_v: {ref: Spending!D3, concept: rent}
working: {ref: Cash flow!C2, concept: working capital}
`
}

// Each case is a fact x or none, a sentence or a block, and what is written or the code of its refusal.
func TestWordsAndSumsAreTrueOfTheirCells(t *testing.T) {
	p, declared := accounts(t)
	const direction = "direction_mismatch"
	under := func(heading, slot string) string {
		return `{type: table, header: ["", "` + heading + `"], rows: [[Result, "` + slot + `"]]}`
	}
	for _, c := range [][3]string{
		{"", "The margin improved by {gm_d}", direction},
		{"", "The margin deteriorated by {gm_d}", "The margin deteriorated by 5.0pp"},
		{"", "Opex improved {opex_g}", "Opex improved 6.0%"},
		{"", "A {opex_g} deterioration in opex", direction},
		{"", "Cost of sales improved by {cos_d}", direction},
		{"", "Cost of sales improved by {COS_d}", direction},
		{"", "Cost of sales worsened by {cos_d}, or {COS_g} worse", "Cost of sales worsened by $100,000, or 25.0% worse"},
		{"", "Profit improved by {pbt_d}", "Profit improved by $180,000"},
		{"", "We saved {COS_d}", direction},
		{"", "Revenue was {rev_v} better than budget", direction},
		{"", "Revenue was {rev_v} adverse", "Revenue was $100,000 adverse"},
		{"", "Opex beat budget by {opex_v}", "Opex beat budget by $20,000"},
		{"", "Opex missed budget by {opex_v}", direction},
		{"x: {change: [opexB, opex]}", "Opex was {x} favourable, or {x} under budget", "Opex was $20,000 favourable, or $20,000 under budget"},
		{"x: {change: [revB, rev]}", "Revenue was {x} above budget", direction},
		{"x: {change: [revB, rev]}", "The budget was {x} above the outcome", "The budget was $100,000 above the outcome"},
		{"x: {change: [uk, uk2]}", "The UK improved by {x}", "The UK improved by $2.0m"},
		{"", "Backlog improved by {backlog_g}", direction},
		{"x: {growth: [backlog, backlog2], better: lower}", "Backlog improved by {x}", "Backlog improved by 25.0%"},
		{"x: {growth: [backlog, backlog2], better: higher}", "Backlog improved by {x}", direction},
		{"x: {growth: [COS, COS2], better: higher}", "It improved by {x}", "It improved by 25.0%"},

		{"", "The margin improved to {gm}", direction},
		{"", "The margin improved from {gm2} to {gm}", direction},
		{"", "Churn worsened to {churn} from {churn2}", direction},
		{"", "Churn improved to {churn} from {churn2}", "Churn improved to 2.0% from 3.0%"},
		{"", "Sales improved to {team}", direction},
		{"", "The loss widened to {loss}", direction},
		{"", "The loss narrowed by {PBT_d} to {PBT}", "The loss narrowed by $180,000 to $120,000"},

		{"", "Materials improved to {materials}", direction},
		{"", "Labour improved to {labour}", direction},
		{"", "Selling improved to {selling}", "Selling improved to $8.0m"},
		{"", "Leverage improved to {leverage:0.0x}", "Leverage improved to 2.0x"},
		{"", "Leverage worsened to {leverage:0.0x}", direction},
		{"", "It improved to {ltv:0.0x}", "It improved to 4.0x"},
		{"", "Tax revenue worsened to {levy}", direction},
		{"", "Churned ARR improved to {churned}", "Churned ARR improved to $4.0m"},
		{"", "Turnover improved to {turnover}", "Turnover improved to $60.0m"},
		{"", "We saved {backlog_d}", "We saved $10,000"},
		{"x: {change: [travel, travelB]}", "Travel was {x} worse than budget", "Travel was $2.0m worse than budget"},
		{"x: {change: [travel, travelB]}", "A favourable variance of {x}", direction},

		// The sheet works out travel's variance one way round, and rent's the other.
		{"", "Travel was {travel_v} over budget, or {travel_p} adverse", "Travel was $2.0m over budget, or 20.0% adverse"},
		{"", "Travel was {travel_v} under budget", direction},
		{"", "Travel was {travel_v} favourable", direction},
		{"", "Rent was {rent_v} under budget, a favourable variance of {rent_v}", "Rent was $5.0m under budget, a favourable variance of $5.0m"},
		{"", "Rent was {rent_v} adverse", direction},
		{"", "The variance was {rent_v}", "The variance was -$5.0m"},

		{"", "An operating loss of {deficit}", "An operating loss of $3.0m"},
		{"", "An outflow of {working}", "An outflow of $5.0m"},
		{"", "Revenue was {rev} (Q2 2026: {rev2}) and opex {opex} (Q2 {opex2})", "Revenue was $1.1m (Q2 2026: $1.0m) and opex $470,000 (Q2 $500,000)"},
		{"", "Revenue was {rev} (Q1 2026: {rev2})", "period_mismatch"},
		{"", "Revenue was {rev} (Q2 2026)", "period_mismatch"},

		{"", "Revenue fell quarter on quarter ({rev_g})", direction},
		{"", "Revenue fell a modest {rev_g}", direction},
		{"", "A decline in revenue of {rev_g}", direction},
		{"", "A {rev_g} revenue decline", direction},
		{"", "We cut revenue by {rev_g}", direction},
		{"", "Revenue was {rev_g} down on last quarter", direction},
		{"", "We reduced operating expenses by {opex_g}", "We reduced operating expenses by 6.0%"},
		{"", "Though prices fell, revenue moved by {rev_g}", "Though prices fell, revenue moved by 10.0%"},
		{"", "Growth slowed to {rev_g}", "Growth slowed to 10.0%"},
		{"", "Revenue growth slowed to {rev_g}", "Revenue growth slowed to 10.0%"},
		{"", "Opex growth of {opex_g}", "Opex growth of -6.0%"},
		{"x: {growth: [opex, opex2], unsigned: true}", "Opex growth of {x}", direction},
		{"", under("Decrease", "{rev_d}"), direction},
		{"", under("Growth", "{cos_g}"), direction},
		{"", under("Better/(worse)", "{opex_v}"), direction},
		{"", under("Better/(worse)", "{cos_v}"), "-$50,000"},
		{"", under("Increase/(decrease)", "{opex_d}"), "-$30,000"},

		{"", "The margin was {gm}, an improvement on {gm2}", direction},
		{"", "Opex of {opex} was worse than the budget of {opexB}", direction},
		{"", "Opex of {opex} was better than the budget of {opexB}", "Opex of $470,000 was better than the budget of $490,000"},
		{"", "An underspend of {COS_v}", direction},
		{"", "An underspend of {opex_v}", "An underspend of $20,000"},

		{"", "Revenue grew {rev_g} year on year", "period_mismatch"},
		{"", "Revenue was {rev_d} above budget", "period_mismatch"},
		{"", "Revenue fell {rev_v} on last quarter", "period_mismatch"},
		{"x: {growth: [uk, uk2]}", "It grew {x} QoQ", "period_mismatch"},
		{"x: {growth: [uk, uk2]}", "It grew {x} on last year, and {rev_g} QoQ", "It grew 20.0% on last year, and 10.0% QoQ"},
		{"", "It was below budget but grew {rev_g}, less than last year", "It was below budget but grew 10.0%, less than last year"},
		{"", under("vs budget", "{rev_d}"), "period_mismatch"},
		{"", "Against a budget of {rev2}", "label_evidence"},
		{"", "Actual revenue was {revB}", "label_evidence"},
		{"", "Against the budget, revenue was {rev}", "Against the budget, revenue was $1.1m"},

		{"", "Revenue rose by {rev}", direction},
		{"", "Revenue rose to {rev_d}", direction},
		{"", "Price rose by {price}", "Price rose by $5.0m"},
		{"", "Net income was {NET}", direction},
		{"", "Profit fell by {PBT_d}", direction},
		{"", "A net loss of {net2}", direction},
		{"", "A net loss of {net}", "A net loss of $200,000"},
		{"", "A cash outflow of {fcf}", direction},
		{"", "It was {rev} million", "bad_format"},
		{"", "It was ${rev}", "bad_format"},
		{"", "It was {gm}%", "bad_format"},

		{"x: {total: [uk, all]}", "{x}", "bad_spec"},
		{"x: {total: [uk, europe]}", "{x}", "bad_spec"},
		{"x: {total: [us, mexico]}", "{x}", "$54.0m"},
		{"x: {total: [rev, revB]}", "{x}", "bad_spec"},
		{"x: {total: [gm, gm2]}", "{x}", "bad_spec"},
		{"x: {total: [rev, rev2]}", "{x}", "$2.1m"},
		{"x: {ranking: [uk, us, all]}", "{x}", "bad_spec"},
		{"x: {share: [uk, all2]}", "{x}", "period_mismatch"},
		{"x: {growth: [rev, opex2]}", "{x}", "label_evidence"},
		{"", `{type: chart, chart: pie, from: "Places!C3:C10"}`, "bad_spec"},
		{"", `{type: chart, chart: stacked, from: "Places!B3:C10"}`, "bad_spec"},
		{"", `{type: table, from: "Places!C3:C10", sort: descending, top: 2}`, "bad_spec"},
		{"", `{type: table, from: "Places!C6:C10", sort: descending, top: 1}`, "29"},
		{"", `{type: table, from: "PL!C2:C9", sort: descending}`, "unit_mismatch"},
	} {
		block := c[1]
		if !strings.HasPrefix(block, "{type") {
			block = saying(block)
		}
		text, got := "path: r.docx\nfacts:\n"+factsFor(c[0]+" "+block, c[0]+"\n"+declared)+"blocks: ["+block+"]", ""
		_, err := author.Build(text, p)
		if err != nil {
			got = problem.Code(err)
		} else {
			d := tiedOut(t, text, p).Text
			got = d.Paragraphs[d.Mentions[len(d.Mentions)-1].Paragraph].Text
		}
		if got != c[2] {
			t.Errorf("%s %s\n got %s (%v)\nwant %s", c[0], c[1], got, err, c[2])
		}
	}
}

var factNames = regexp.MustCompile(`[{\[,] ?(\w+)`)

// factsFor picks the declarations that a text needs, since one that is unused may be refused too.
func factsFor(text, declared string) string {
	picked := ""
	for queue := []string{text}; len(queue) > 0; queue = queue[1:] {
		for _, name := range factNames.FindAllStringSubmatch(queue[0], -1) {
			for line := range strings.Lines(declared) {
				if strings.HasPrefix(line, name[1]+": ") && !strings.Contains(picked, "  "+line) {
					picked, queue = picked+"  "+line, append(queue, line)
				}
			}
		}
	}
	return picked
}
