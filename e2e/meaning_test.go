package e2e

import (
	"slices"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/sample/finpack"
)

// results is a workbook in which the given cells, named as "EMEA Q3", differ from the usual.
func results(changed map[string]any) []byte {
	columns := []string{"Q2", "Q3", "Budget", "Growth"}
	rows := [][]any{
		{"Revenue by region"},
		{"$ thousands"},
		{"Region", "Q2 2026", "Q3 2026", "Q3 2026 Budget", "Growth %"},
		{"Americas", 5120, 5480, 5300, 7.3},
		{"EMEA", 3310, 3642, 3550, 10.4},
		{"APAC", 1875, 2019, 2100, 7.7},
		{"Africa", 412, 388, 395, -5.8},
	}
	for _, row := range rows[3:] {
		for i, column := range columns {
			if value, differs := changed[row[0].(string)+" "+column]; differs {
				row[i+1] = value
			}
		}
	}
	return ot.Xlsx(ot.Sheet{Name: "Regions", Rows: rows})
}

// claimPack is a linked report of some paragraphs, all of whose figures have a source.
func claimPack(t *testing.T, paragraphs ...string) *project {
	t.Helper()
	var blocks []ot.Block
	for _, text := range paragraphs {
		blocks = append(blocks, ot.Para(text))
	}
	p := newProject(t, map[string][]byte{"model.xlsx": results(nil), "report.docx": ot.Docx(blocks...)})
	for _, f := range p.ok("link").Figures {
		if f.Status != "linked" && f.Status != "calculated" {
			t.Fatalf("%s is %s", f.Text, f.Status)
		}
	}
	return p
}

func (p *project) revise(changed map[string]any) { p.write("model.xlsx", results(changed)) }

// only returns the one finding that is more than a note, which must be of the given kind.
func only(t *testing.T, findings []finding, kind string) finding {
	t.Helper()
	findings = graver(findings)
	wantKinds(t, findings, kind)
	return findings[0]
}

func graver(findings []finding) []finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.Severity == "info" })
}

const upFrom = "EMEA revenue was $3.64 million in Q3 2026, up from $3.31 million in Q2 2026."

func TestAFalseClaimIsReportedUntilItIsMended(t *testing.T) {
	t.Parallel()
	p := claimPack(t, upFrom)
	wantKinds(t, p.ok("check").Findings)
	only(t, p.ok("what-if", "C5", "3200").Findings, "claim_flip")
	wantKinds(t, p.ok("what-if", "C5", "3400").Findings)

	p.revise(map[string]any{"EMEA Q3": 3200})
	r := p.ok("prepare").Release
	f := only(t, r.Findings, "claim_flip")
	after := strings.Replace(upFrom, "3.64", "3.20", 1)
	if f.Severity != "read_first" || f.Before != upFrom || f.After != after || len(f.Numbers) != 2 || *f.Numbers[0].Was != 3642 || *f.Numbers[0].Now != 3200 {
		t.Fatalf("got %+v", f)
	}
	p.refused("not_acknowledged", "approve", r.ID, "--yes")
	p.ok("approve", r.ID, "--yes", "--acknowledge")
	wantText(t, p.text("report.docx"), after)

	p.ok("link")
	if again := only(t, p.ok("changes").Findings, "claim_flip"); again.ID != f.ID || only(t, p.exits(3, "check").Findings, "claim_flip").ID != f.ID {
		t.Fatalf("after the release it is %+v, and was %+v", again, f)
	}
	taken := p.publish("--take", f.ID)
	wantChanges(t, taken.Changes, "update up → down")
	wantText(t, p.text("report.docx"), f.Offer.Sentence, "down from")
	wantKinds(t, p.ok("check").Findings)

	p.ok("restore", taken.ID, "--yes")
	only(t, p.ok("changes").Findings, "claim_flip")
}

func TestADismissedFindingReturnsWithNewFacts(t *testing.T) {
	t.Parallel()
	p := claimPack(t, upFrom)
	p.revise(map[string]any{"EMEA Q3": 3200})
	p.ok("dismiss", only(t, p.ok("changes").Findings, "claim_flip").ID, "--yes")
	p.ok("approve", p.ok("prepare").Release.ID, "--yes")
	p.revise(map[string]any{"EMEA Q3": 3200, "APAC Q3": 2200})
	wantKinds(t, p.ok("check").Findings)
	p.revise(map[string]any{"EMEA Q3": 3100})
	only(t, p.ok("changes").Findings, "claim_flip")
}

func TestAClaimFlipsThoughNoFigureChanges(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": results(nil), "deck.pptx": ot.Pptx(ot.Slide{
		Title:  "Americas is our largest region",
		Blocks: []ot.Block{ot.Para("Americas revenue in Q3 2026 was $5.48 million, ahead of budget.")},
	})})
	p.ok("link")
	p.revise(map[string]any{"EMEA Q3": 5600, "Americas Budget": 5500})
	reach := p.ok("changes")
	wantChanges(t, reach.Changes)
	wantKinds(t, reach.Findings, "record_flip", "claim_flip")
	if budget := reach.Findings[1].Numbers[1]; budget.Cell != "D4" || *budget.Was != 5300 || *budget.Now != 5500 {
		t.Fatalf("the budget is given as %+v", budget)
	}
	p.publish("--take", reach.Findings[0].ID, "--take", reach.Findings[1].ID)
	wantText(t, p.text("deck.pptx"), "Americas is our second largest region", "$5.48 million, behind budget.")

	// The new words are watched from the start, with no command in between.
	p.revise(nil)
	wantKinds(t, p.ok("changes").Findings, "record_flip", "claim_flip")
}

func TestAFigureThatTurnsOverIsHeldUntilItsWordsAreTaken(t *testing.T) {
	t.Parallel()
	const fell = "Growth in Africa fell 5.8% in the quarter."
	for _, growth := range []struct {
		value float64
		text  string
	}{{2.1, "2.1%"}, {5.8, "5.8%"}} {
		p := claimPack(t, fell)
		unchanged := p.watch("report.docx")
		p.revise(map[string]any{"Africa Growth": growth.value})
		reach := p.ok("changes")
		wantChanges(t, reach.Changes, "held 5.8% → ")
		r := p.publish("--take", only(t, reach.Findings, "turned_over").ID)
		wantText(t, p.text("report.docx"), "Africa rose "+growth.text)
		wantKinds(t, p.ok("check").Findings)

		p.revise(map[string]any{"Africa Growth": 3.4})
		wantChanges(t, p.ok("changes").Changes, "update "+growth.text+" → 3.4%")

		p.ok("restore", r.ID, "--yes")
		unchanged()
		p.revise(map[string]any{"Africa Growth": -6.5})
		wantChanges(t, p.ok("changes").Changes, "update 5.8% → 6.5%")
	}
}

func TestACalculatedChangeThatTurnsOver(t *testing.T) {
	t.Parallel()
	p := claimPack(t, "EMEA revenue rose 10.0% to $3.64 million in Q3 2026, from $3.31 million in Q2 2026.")
	p.revise(map[string]any{"EMEA Q3": 3200})
	reach := p.ok("changes")
	wantChanges(t, reach.Changes, "held 10.0% → ", "update $3.64 million → $3.20 million")
	f := only(t, reach.Findings, "turned_over")
	p.refused("figure_held", "prepare", "--take", f.ID)
	p.ok("accept", reach.Changes[0].Figure, "--yes")
	p.refused("figure_held", "prepare", "--take", f.ID, "--leave-out", reach.Changes[1].Figure)
	p.refused("not_found", "prepare", "--take", "n-00000000")
	p.publish("--take", f.ID, "--track-changes")
	wantText(t, p.text("report.docx"), "EMEA revenue fell 3.3% to $3.20 million in Q3 2026, from $3.31 million")
	wantKinds(t, graver(p.ok("check").Findings))
}

func TestAProfitThatBecomesALoss(t *testing.T) {
	t.Parallel()
	book := func(profit int) []byte {
		return ot.Xlsx(ot.Sheet{Name: "P&L", Rows: [][]any{{"$ thousands", "Q2 2026", "Q3 2026"}, {"Revenue", 9100, 9400}, {"Operating profit", 515, profit}}})
	}
	p := newProject(t, map[string][]byte{"model.xlsx": book(642), "report.docx": ot.Docx(ot.Para("We made an operating profit of $642k in Q3 2026."))})
	p.ok("link")
	p.write("model.xlsx", book(-130))
	findings := p.ok("changes").Findings
	wantKinds(t, findings, "source_sign", "turned_over")
	p.publish("--take", findings[1].ID)
	wantText(t, p.text("report.docx"), "an operating loss of $130k")
	p.ok("link")
	p.write("model.xlsx", book(-175))
	wantChanges(t, p.ok("changes").Changes, "update $130k → $175k")
}

func TestCostsThatAreHeldAsNegatives(t *testing.T) {
	t.Parallel()
	book := func(costs int) []byte {
		return ot.Xlsx(ot.Sheet{Name: "P&L", Rows: [][]any{{"$ thousands", "Q2 2026", "Q3 2026"}, {"Revenue", 9100, 9400}, {"Operating costs", -6415, costs}}})
	}
	p := newProject(t, map[string][]byte{
		"model.xlsx": book(-6642), "report.docx": ot.Docx(ot.Para("Operating costs rose to $6,642k in Q3 2026 from $6,415k in Q2 2026.")),
	})
	p.ok("link")
	p.write("model.xlsx", book(-7000))
	wantKinds(t, p.ok("changes").Findings)
	p.write("model.xlsx", book(-6300))
	wantText(t, only(t, p.ok("changes").Findings, "claim_flip").Offer.Sentence, "costs fell to $6,300k")
}

func TestWordsPutRightByHandAreFollowed(t *testing.T) {
	t.Parallel()
	p := claimPack(t, "Growth in Africa fell 5.8% in the quarter.")
	p.revise(map[string]any{"Africa Growth": 2.1})
	p.write("report.docx", ot.Docx(ot.Para("Growth in Africa rose 2.1% in the quarter.")))
	wantKinds(t, p.ok("changes").Findings)
	p.ok("link")
	p.revise(map[string]any{"Africa Growth": 2.6})
	wantChanges(t, p.ok("changes").Changes, "update 2.1% → 2.6%")
}

func TestAWordThatWasTurnedAloneIsNotOfferedBack(t *testing.T) {
	t.Parallel()
	p := claimPack(t, "Growth in Africa fell 5.8% in the quarter.")
	p.revise(map[string]any{"Africa Growth": 2.1})
	p.ok("approve", p.ok("edit", "report.docx", "--old", "fell", "--new", "rose").Release.ID, "--yes")
	reach := p.ok("changes")
	wantChanges(t, reach.Changes, "held 5.8% → ")
	wantKinds(t, reach.Findings)
}

func TestTakenWordsAreBoundToABudgetInAnotherWorkbook(t *testing.T) {
	t.Parallel()
	book := func(heading string, emea int) []byte {
		return ot.Xlsx(ot.Sheet{Name: "Regions", Rows: [][]any{{"Revenue"}, {"$ thousands", heading}, {"Americas", emea + 1777}, {"EMEA", emea}}})
	}
	p := newProject(t, map[string][]byte{
		"model.xlsx": book("Q3 2026", 3642), "targets.xlsx": book("Q3 2026 Budget", 3500),
		"report.docx": ot.Docx(ot.Para("EMEA revenue was $3.64 million in Q3 2026, above budget.")),
	})
	p.ok("link")
	p.write("targets.xlsx", book("Q3 2026 Budget", 3700))
	r := p.ok("prepare", "--take", only(t, p.ok("changes").Findings, "claim_flip").ID).Release
	p.write("targets.xlsx", book("Q3 2026 Budget", 3600))
	p.refused("source_changed", "approve", r.ID, "--yes")
}

func TestLesserFindingsOnAChangedSentence(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": results(nil), "report.docx": ot.Docx(
		ot.Para(upFrom),
		ot.Para("APAC revenue was $2.02 million in Q3 2026, down from $1.88 million in Q2 2026."),
		ot.Para("Americas revenue was a disappointing $5.48 million in Q3 2026, with 73 new customers."),
	)})
	p.ok("link")
	if f := only(t, p.exits(3, "check").Findings, "claim_already_false"); f.Severity != "check" {
		t.Fatalf("got %+v", f)
	}
	p.revise(map[string]any{"EMEA Q3": 3311, "APAC Q3": 1700, "Americas Q3": 5900})
	findings := p.ok("changes").Findings
	wantKinds(t, findings, "reads_the_same", "untied_figure", "claim_now_holds", "sentences_not_checked")
	if unchecked := findings[3].Sentences; len(unchecked) != 1 || !strings.Contains(unchecked[0].After, "disappointing $5.90 million") {
		t.Fatalf("not checked: %+v", unchecked)
	}
}

func TestCheckCallsNoClaimFalseInAPackWrittenFromItsModel(t *testing.T) {
	t.Parallel()
	for _, build := range []func(uint64) (*finpack.Pack, error){finpack.Build, finpack.BuildLetter} {
		for seed := range uint64(2) {
			pack, err := build(seed)
			if err != nil {
				t.Fatal(err)
			}
			p := newProject(t, nil)
			for _, file := range pack.Files {
				p.write(file.Name, file.Data)
			}
			p.ok("link")
			stdout, _, status := p.run("check", "--json")
			if strings.Contains(stdout, `"before"`) || status != 0 && status != 3 {
				t.Errorf("seed %d: exit %d\n%s", seed, status, stdout)
			}
		}
	}
}

func TestARollJudgesClaimsOnTheNextPeriod(t *testing.T) {
	t.Parallel()
	book := func(next ...any) []byte {
		sheet := regions(3642, 2019)
		for i, value := range next {
			sheet.Rows[i+2] = append(sheet.Rows[i+2], value)
		}
		return ot.Xlsx(sheet)
	}
	p := newProject(t, map[string][]byte{"model.xlsx": book(), "report.docx": report(upFrom)})
	p.ok("link")
	p.write("model.xlsx", book("Q4 2026", 5600, 3500, 2100, 11200))
	r := p.ok("roll", "--in-place").Release
	if f := only(t, r.Findings, "claim_flip"); f.Before != upFrom || !strings.Contains(f.After, "$3.50 million in Q4 2026, up from $3.64 million") {
		t.Fatalf("got %+v", f)
	}
	p.ok("approve", r.ID, "--yes", "--acknowledge")
	p.publish("--take", only(t, p.ok("changes").Findings, "claim_flip").ID)
	wantText(t, p.text("report.docx"), "$3.50 million in Q4 2026, down from $3.64 million in Q3 2026")
}

func tablePack(t *testing.T) *project {
	t.Helper()
	p := newProject(t, map[string][]byte{"model.xlsx": results(nil), "report.docx": ot.Docx(ot.Para(emeaSentence), ot.Caption("Revenue by region"), ot.Table(
		[]string{"$ thousands", "Q2 2026", "Q3 2026", "Growth %"},
		[]string{"Americas", "5,120", "5,480", "7.3"},
		[]string{"EMEA", "3,310", "3,642", "10.4"},
		[]string{"APAC", "1,875", "2,019", "7.7"},
		[]string{"Africa", "412", "388", "(5.8)"},
	))})
	p.ok("link")
	return p
}

func TestASourceThatLooksWrong(t *testing.T) {
	t.Parallel()
	p := tablePack(t)
	for _, c := range []struct {
		kind    string
		changed map[string]any
	}{
		{"source_hundredfold", map[string]any{"EMEA Q3": 3642000, "APAC Q3": 20.19}},
		{"source_zero", map[string]any{"APAC Q2": 0, "APAC Q3": 0}},
		{"source_sign", map[string]any{"APAC Q2": -1875, "APAC Q3": -2019}},
		{"source_type", map[string]any{"APAC Q3": "tbc", "Africa Q3": "tbc"}},
		{"source_incomplete", map[string]any{"APAC Q3": nil, "Africa Q3": nil}},
	} {
		p.revise(c.changed)
		f := only(t, p.ok("changes").Findings, c.kind)
		if f.Severity != "read_first" || len(f.Numbers) != 2 {
			t.Errorf("%s: %+v", c.kind, f)
		}
		p.ok("dismiss", f.ID, "--yes")
		wantKinds(t, graver(p.ok("changes").Findings))
	}
	p.revise(map[string]any{"APAC Q2": -1875, "APAC Q3": -2020})
	only(t, p.ok("changes").Findings, "source_sign")
	p.revise(map[string]any{"Africa Growth": 0.01, "APAC Growth": 0})
	wantKinds(t, p.ok("changes").Findings)
}

func TestAnErrorValueIsReadFirst(t *testing.T) {
	t.Parallel()
	const table = "Region,Q2 2026,Q3 2026\nAmericas,5120,5480\nEMEA,3310,3642\nAPAC,1875,2019\n"
	p := newProject(t, map[string][]byte{"model.csv": []byte(table), "report.docx": ot.Docx(ot.Para("EMEA had 3,642 in Q3 2026."))})
	p.ok("link")
	p.write("model.csv", []byte(strings.Replace(table, "3642", "#REF!", 1)))
	wantText(t, only(t, p.ok("changes").Findings, "source_error").Message, "#REF!")
}

func TestATableThatLosesASourceIsLeftWhole(t *testing.T) {
	t.Parallel()
	p := tablePack(t)
	p.revise(map[string]any{"EMEA Q3": 3871, "APAC Q3": nil})
	r := p.publish()
	wantChanges(t, r.Changes, "update $3.64 million → $3.87 million", "held 3,642 → 3,871", "blocked 2,019 → ")
	wantText(t, only(t, r.Findings, "source_incomplete").Message, "1 other is updated")
	wantText(t, p.text("report.docx"), "$3.87 million", "3,642")

	p.ok("dismiss", r.Findings[0].ID, "--yes")
	if r := p.ok("prepare", "--leave-out", r.Changes[2].Figure).Release; r != nil {
		t.Fatalf("part of the table was staged: %+v", r)
	}
	p.revise(map[string]any{"EMEA Q3": 3871, "APAC Q3": 2100})
	wantChanges(t, p.publish().Changes, "update 3,642 → 3,871", "update 2,019 → 2,100")
}

func TestADashBecomesANumberAndBack(t *testing.T) {
	t.Parallel()
	book := func(impairment, disposals, grants any) []byte {
		return ot.Xlsx(ot.Sheet{Name: "Items", Rows: [][]any{
			{"One-off items"},
			{"$ thousands", "2025", "2026"},
			{"Restructuring", 1240.5, 2310.2},
			{"Legal costs", -615.3, -1720.4},
			{"Impairment", 905.1, impairment},
			{"Disposals", 377.8, disposals},
			{"Grants", 58.2, grants},
		}})
	}
	for _, dash := range []string{"–", "-", "—", "nil"} {
		p := newProject(t, map[string][]byte{"model.xlsx": book(0, "-", nil), "report.docx": ot.Docx(ot.Caption("One-off items"), ot.Table(
			[]string{"$ thousands", "2025", "2026"},
			[]string{"Restructuring", "1,240.5", "2,310.2"},
			[]string{"Legal costs", "(615.3)", "(1,720.4)"},
			[]string{"Impairment", "905.1", dash},
			[]string{"Disposals", "377.8", dash},
			[]string{"Grants", "58.2", dash},
		))})
		p.ok("link")

		// An empty cell cannot be linked, so its dash is pointed out and filled in on request.
		p.write("model.xlsx", book(1500, -42.26, 61))
		r := p.publish()
		wantChanges(t, r.Changes, "update "+dash+" → 1,500.0", "update "+dash+" → (42.3)")
		p.ok("tie", only(t, r.Findings, "dash_has_value").Figure, "Items!C7", "--yes")
		wantChanges(t, p.publish("--mismatches").Changes, "update "+dash+" → 61.0")

		// No dash is left in the document to show its habit.
		p.write("model.xlsx", book("-", 0, 0))
		wantChanges(t, p.publish().Changes, "update 1,500.0 → "+dash, "update (42.3) → "+dash, "update 61.0 → "+dash)
		wantKinds(t, p.ok("check").Findings)
	}
}

func TestASentenceThatWouldBeHalfUpdatedIsReadFirst(t *testing.T) {
	t.Parallel()
	p := claimPack(t, "APAC revenue rose by $144 thousand to $2,019 thousand in Q3 2026.")
	p.revise(map[string]any{"APAC Q3": 2200})
	r := p.ok("prepare").Release
	if f := only(t, r.Findings, "half_updated"); !strings.Contains(f.After, "$144 thousand to $2,200 thousand") || !strings.Contains(f.Message, "$325 thousand") {
		t.Fatalf("got %+v", f)
	}
	p.refused("not_acknowledged", "approve", r.ID, "--yes")
	p.ok("accept", "--all", "--yes")
	wantKinds(t, graver(p.ok("prepare").Release.Findings))
	only(t, p.ok("prepare", "--leave-out", r.Changes[1].Figure).Release.Findings, "half_updated")
}

func TestAFigureThatNoAnswerWouldFitIsReadFirst(t *testing.T) {
	t.Parallel()
	model := func(revenue, north, south int) []byte {
		return ot.Xlsx(ot.Sheet{Name: "Results", Rows: [][]any{{"", "Q3 2026"}, {"Revenue", revenue}, {"Staff, north", north}, {"Staff, south", south}}})
	}
	p := newProject(t, map[string][]byte{"model.xlsx": model(12096, 412, 412), "report.docx": ot.Docx(ot.Para("Revenue was 12,096 in Q3 2026, with 412 staff."))})
	if figures := p.ok("link").Figures; figures[0].Status != "linked" || figures[1].Status != "question" {
		t.Fatalf("got %+v", figures)
	}
	p.write("model.xlsx", model(12500, 430, 412))
	wantKinds(t, graver(p.ok("changes").Findings), "untied_figure", "question_overtaken")
	p.write("model.xlsx", model(12500, 430, 440))
	wantKinds(t, graver(p.ok("changes").Findings), "half_updated", "question_overtaken")
}

func TestAnArrowThatPointsTheWrongWayIsReadFirst(t *testing.T) {
	t.Parallel()
	p := claimPack(t, "EMEA $3,642 thousand in Q3 2026 ▲10.4%")
	p.revise(map[string]any{"EMEA Q3": 3200, "EMEA Growth": -3.3})
	r := p.ok("prepare").Release
	if f := only(t, r.Findings, "turned_over"); f.Severity != "read_first" || *f.Numbers[0].Now != -3.3 {
		t.Fatalf("got %+v", f)
	}
}

func TestATableThatWillNotAddUpIsReported(t *testing.T) {
	t.Parallel()
	model := func(rows ...[]any) []byte {
		return ot.Xlsx(ot.Sheet{Name: "Revenue", Rows: append([][]any{{"$k", "Q3 2026", "Q2 2026"}, {"South", 431, 402}, {"West", 277, 251}}, rows...)})
	}
	p := newProject(t, map[string][]byte{
		"model.xlsx": model([]any{"North", -812, 790}, []any{"Total", -104, 1443}),
		"report.docx": ot.Docx(ot.Table([]string{"$k", "Q3 2026", "Q2 2026"}, []string{"South", "431", "402"}, []string{"West", "277", "251"},
			[]string{"North", "(812)", "790"}, []string{"Total", "(104)", "1,443"})),
	})
	p.ok("link")
	p.write("model.xlsx", model([]any{"North", 815, 790}, []any{"Total", 1523, 1443}))
	wantKinds(t, p.ok("changes").Findings, "source_sign")
	p.write("model.xlsx", model([]any{"North", 815, 790}, []any{"East", 120, 0}, []any{"Total", 1643, 1443}))
	findings := p.ok("prepare").Release.Findings
	if wantKinds(t, findings, "source_sign", "total"); findings[1].Message != "the total will be 1,643, but its parts will come to 1,523" {
		t.Fatalf("got %+v", findings[1])
	}
}

func TestASignInAnotherCellHoldsItsFigure(t *testing.T) {
	t.Parallel()
	model := func(other, change int) []byte {
		return ot.Xlsx(ot.Sheet{Name: "Results", Rows: [][]any{
			{"$k", "Q3 2026", "Change"}, {"Revenue", 812, change}, {"Costs", -431, 29}, {"Other items", other, 526}, {"Tax", -133, 12},
		}})
	}
	report := func(open, other, shut string) []byte {
		return ot.Docx(ot.Table([]string{"$k", "", "Q3 2026", "", "Change", ""}, []string{"Revenue", "", "812", "", "122", "▲"},
			[]string{"Costs", "(", "431", ")", "29", "▲"}, []string{"Other items", open, other, shut, "526", "▲"}, []string{"Tax", "(", "133", ")", "12", "▲"}))
	}
	p := newProject(t, map[string][]byte{"model.xlsx": model(-277, 122), "report.docx": report("(", "277", ")")})
	p.ok("link")
	p.write("model.xlsx", model(55, -77))
	changes := p.ok("changes").Changes
	wantChanges(t, changes, "held 122 → ", "held 277 → ")

	p.write("model.xlsx", model(55, 122))
	p.write("report.docx", report("", "55", ""))
	p.ok("tie", changes[1].Figure, "B4", "--yes")
	wantKinds(t, p.ok("check").Findings)
}

func TestAnArticleThatNoLongerFitsIsReported(t *testing.T) {
	t.Parallel()
	p := claimPack(t, "Growth in EMEA was good, with a 10.4% increase in the quarter.")
	p.revise(map[string]any{"EMEA Growth": 12.1})
	wantKinds(t, graver(p.ok("changes").Findings))
	p.revise(map[string]any{"EMEA Growth": 11.1})
	if f := only(t, p.ok("changes").Findings, "article"); f.Message != "“a 11.1%” should read “an 11.1%”" {
		t.Fatalf("got %+v", f)
	}
}

func TestNoWordsAreOfferedAgainstAFigureInQuestion(t *testing.T) {
	t.Parallel()
	model := func(q3, q2 int) []byte {
		return ot.Xlsx(ot.Sheet{Name: "Data", Rows: [][]any{{"$k", "Q3 2026", "Q2 2026"}, {"North", q3, q2}, {"South", 431, 402}, {"West", 277, 251}}})
	}
	p := newProject(t, map[string][]byte{"model.xlsx": model(812, 790), "report.docx": ot.Docx(
		ot.Para("North revenue rose from $790 to $812 thousand between Q2 2026 and Q3 2026."),
		ot.Para("South revenue in Q3 2026 was $0.431m and West revenue was 277k."),
	)})
	if figures := p.ok("link").Figures; figures[0].Status != "linked" || figures[1].Status != "question" {
		t.Fatalf("got %+v", figures)
	}
	p.write("model.xlsx", model(1012, 990))
	findings := p.ok("changes").Findings
	if wantKinds(t, graver(findings), "claim_flip", "half_updated", "question_overtaken"); findings[0].Offer != nil {
		t.Fatalf("it offers %q, though revenue rose", findings[0].Offer.Sentence)
	}
}
