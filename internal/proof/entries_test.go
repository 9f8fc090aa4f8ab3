package proof

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/proof/passage"
	"github.com/tieout/tieout/internal/source"
)

func workbook(t *testing.T, name string, sheets ...ot.Sheet) *fact.Source {
	t.Helper()
	read, err := source.Read(name, ot.Xlsx(sheets...), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return fact.Read(name, read)
}

func revenue(rows ...[]any) ot.Sheet {
	return ot.Sheet{Name: "Data", Rows: append([][]any{{"Revenue by region"}, {"$ thousands"}, {"Region", "Q2 2026", "Q3 2026"}}, rows...)}
}

func formula(text string, value float64) ot.Cell { return ot.Cell{Formula: text, Value: value} }

func entryStates(entries []fact.Entry) string {
	figures := make([]Figure, len(entries))
	for i, e := range entries {
		figures[i] = AsFigure(e)
	}
	return states(figures)
}

func TestOnlyTheNumbersThatAnAgentBringsAreEntered(t *testing.T) {
	before := workbook(t, "a.xlsx", revenue([]any{"EMEA", 3310, 3642}, []any{"APAC", 1875, 2019}))
	after := workbook(t, "a.xlsx", revenue(
		[]any{"Africa", 640, formula("700+15", 715)},
		[]any{"EMEA", 3310, 3642},
		[]any{"APAC", 1875, 2244},
		[]any{"Other", formula("ROUND(B6/1000, 2)", 1.88), formula("C5*1.37", 4989.54)},
		[]any{"Total", formula("SUM(B4:B6)", 5825), formula("SUM(C4:C6)", 6601)},
	))
	evidence := passage.Cut(passage.Origin{}, "In Q3 2026, APAC revenue reached $2.244 million. Rent in Africa was $640.")
	entries := ReadCells(Entered(before, after)).Judge(evidence, "chat")
	if got, want := entryStates(entries.Cells), "640? 715? 2244+ 4989.54?"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACopiedTableIsSupportedByItsOriginal(t *testing.T) {
	rows := [][]any{{"EMEA", 3310.25, 3642}, {"APAC", 1875, 2019}, {"Margin", ot.Cell{Value: 0.3125, Format: "0%"}, ot.Cell{Value: 0.298, Format: "0%"}}}
	original := Passages(passage.Origin{}, workbook(t, "a.xlsx", revenue(rows...)).Workbook, MaxText)
	rows[1][2] = 2190
	entries := ReadCells(Entered(nil, workbook(t, "b.xlsx", revenue(rows...)))).Judge(original, "chat")
	if got, want := entryStates(entries.Cells), "3310.25+ 3642+ 1875+ 2190? 31%+ 30%+"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnEntryFollowsItsCellAndReachesFormulas(t *testing.T) {
	typed := workbook(t, "a.xlsx", revenue([]any{"EMEA", 3310, 3871}))
	entries := ReadCells(Entered(workbook(t, "a.xlsx", revenue([]any{"EMEA", 3310, 3642})), typed)).Judge(nil, "chat")
	summary := ot.Sheet{Name: "Summary", Rows: [][]any{
		{"Measure", "Value"}, {"Doubled", formula("Data!C6*2", 9742)}, {"Before", formula("Data!B4", 3310)}, {"Ring", formula("B4+B2", 1)},
	}}
	for name, c := range map[string]struct {
		source *fact.Source
		want   string
	}{
		"moved":      {workbook(t, "a.xlsx", revenue([]any{"APAC", 3871, 5}, []any{"EMEA", 3310, 3871})), "Data!C5"},
		"relabelled": {workbook(t, "a.xlsx", revenue([]any{"Europe", 3310, 3871})), "Data!C4"},
		"renamed":    {workbook(t, "b.xlsx", revenue([]any{"EMEA", 3310, 3871})), "Data!C4"},
		"typed over": {workbook(t, "a.xlsx", revenue([]any{"EMEA", 3310, 3872})), ""},
		"summed": {
			workbook(t, "a.xlsx", revenue([]any{"EMEA", 3310, 3871}, []any{"APAC", 900, 1000}, []any{"Total", 4210, formula("SUM(C4:C5)", 4871)}), summary),
			"Data!C4 Data!C6 Summary!B2 Summary!B4",
		},
	} {
		var marked []string
		tracer := NewTracer(c.source, map[string]Entries{"a.xlsx": entries})
		for _, table := range c.source.Tables {
			for f := range table.Facts() {
				if entryStates(tracer.Entries(f)) == "3871?" {
					marked = append(marked, f.Ref().Sheet+"!"+f.Ref().Cell)
				}
			}
		}
		if got := strings.Join(marked, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestNumbersPastTheLimitAreNotVerified(t *testing.T) {
	var rows [][]any
	for i := range maxFigures {
		rows = append(rows, []any{"Branch " + strings.Repeat("x", i%7+1), 10_000 + i, 50_000 + i})
	}
	large := workbook(t, "a.xlsx", revenue(rows...))
	entries := ReadCells(Entered(nil, large)).Judge(nil, "chat")
	all := NewTracer(large, map[string]Entries{"a.xlsx": entries}).All()
	if len(entries.Unchecked) != maxFigures || len(all) != 2*maxFigures || all[len(all)-1].Status != fact.NotVerified {
		t.Errorf("%d are unchecked, and %d are traced", len(entries.Unchecked), len(all))
	}
}
