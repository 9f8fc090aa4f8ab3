package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

func TestLinksFollowTheirCells(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	p.write("model.xlsx", ot.Xlsx(ot.Sheet{Name: "Cover", Rows: [][]any{{"Board model"}}}, ot.Sheet{Name: "By region", Rows: [][]any{
		{},
		{nil, "Revenue by region"},
		{nil, "$ thousands"},
		{nil, "Region", "Q1 2026", "Q2 2026", "Q3 2026"},
		{nil, "APAC", 1700, 1875, 2019},
		{nil, "Americas", 4900, 5120, 5480},
		{nil, "Africa", 0, 0, 0},
		{nil, "EMEA", 3642, 3310, 3871},
		{nil, "Total", 10242, 10305, 11370},
	}}))
	wantChanges(t, p.publish().Changes, emeaChanges...)
	if got := p.figure("$3.9m").Source.String(); got != "model.xlsx!By region!E8" {
		t.Errorf("the source is %s", got)
	}
}

func TestALinkNeverFollowsAnAddress(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	renamed := regions(3871, 2100)
	renamed.Rows[4][0] = "Europe and Middle East"
	p.write("model.xlsx", ot.Xlsx(renamed))
	staged := p.ok("prepare")
	wantChanges(t, staged.Changes, "blocked $3.6m → ", "blocked $3.64 million → ", "blocked 3,310 → ", "blocked 3,642 → ", "held 2,019 → 2,100", "held 11,141 → 11,451")
	if staged.Release != nil {
		t.Fatalf("a table that has lost a row was staged: %+v", staged.Release)
	}

	answers := []string{"answer", "--yes"}
	for _, q := range p.ok("questions").Questions {
		wantText(t, q.Why, "EMEA")
		answers = append(answers, q.ID+"=1")
	}
	p.ok(answers...)
	wantChanges(t, p.ok("changes").Changes, emeaChanges[0], emeaChanges[1], emeaChanges[2], "update 2,019 → 2,100", "update 11,141 → 11,451")
}

func TestLinksFollowTheirFigures(t *testing.T) {
	t.Parallel()
	emea, apac := regionSlide(emeaSentence), regionSlide("APAC revenue was $2.02 million in Q3 2026.")
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "deck.pptx": ot.Pptx(emea, apac)})
	p.ok("link")
	id := p.figure("$3.64 million").ID

	emea.Title, emea.Blocks = "Our regions", []ot.Block{ot.Para("It was a good quarter. " + emeaSentence)}
	p.write("deck.pptx", ot.Pptx(ot.Slide{Title: "Agenda"}, apac, emea))
	p.write("model.xlsx", model(3871, 2019))
	if err := os.Rename(p.path("deck.pptx"), p.path("Décks für Q3.pptx")); err != nil {
		t.Fatal(err)
	}
	r := p.publish()
	wantChanges(t, r.Changes, "update $3.64 million → $3.87 million")
	if r.Changes[0].Figure != id || !strings.HasPrefix(r.Changes[0].Where, "slide 3") {
		t.Errorf("got %+v", r.Changes[0])
	}
}

func TestEditedWordsAreExaminedAgain(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	p.write("report.docx", report("In Q3 2026, EMEA revenue reached $3.64 million."))
	if p.ok("link"); p.figure("$3.64 million").Status != "linked" {
		t.Fatal("a light edit lost the link")
	}
	p.write("report.docx", report("In Q3 2026, legal costs reached $3.64 million."))
	if p.ok("link"); p.figure("$3.64 million").Status == "linked" {
		t.Fatal("a sentence about something else is still linked")
	}
	p.write("model.xlsx", model(3871, 2019))
	p.publish()
	wantText(t, p.text("report.docx"), "legal costs reached $3.64 million")
}

func TestARetitledSlideIsHeld(t *testing.T) {
	t.Parallel()
	slide := func(title string) []byte {
		return ot.Pptx(ot.Slide{Title: title, Blocks: []ot.Block{ot.Para("Revenue was $3.642 million in Q3 2026.")}})
	}
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "deck.pptx": slide("EMEA")})
	p.ok("link")
	p.write("deck.pptx", slide("APAC"))
	p.write("model.xlsx", model(3871, 2019))
	wantChanges(t, p.ok("changes").Changes, "held $3.642 million → $3.871 million")
}

func TestADeletedFigureIsReportedAndRemembered(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	p.write("report.docx", report())
	wantKinds(t, p.ok("changes").Findings, "figure_lost")
	p.ok("link")
	wantKinds(t, p.ok("changes").Findings)
	p.write("report.docx", report(emeaSentence))
	wantChanges(t, p.ok("changes").Changes, emeaChanges...)
}

func twoPlants(austin float64) []byte {
	return ot.Xlsx(ot.Sheet{Name: "Plants", Rows: [][]any{{"Units shipped", "Q3 2026"}, {"Austin plant", austin}, {"Leeds plant", 4817}}})
}

func askingPack(t *testing.T) (p *project, question string, austin string) {
	t.Helper()
	p = newProject(t, map[string][]byte{"model.xlsx": twoPlants(4817), "report.docx": ot.Docx(ot.Para("The main plant shipped 4,817 units in Q3 2026."))})
	f := p.ok("link").Figures[0]
	questions := p.ok("questions").Questions
	if f.Status != "question" || len(f.Candidates) != 2 || len(questions) != 1 || !slices.Equal(questions[0].Figures, []string{f.ID}) {
		t.Fatalf("got %+v and %+v", f, questions)
	}
	if questions[0].Options[0].Cells[0].Cell == "B2" {
		return p, questions[0].ID, "1"
	}
	return p, questions[0].ID, "2"
}

func TestAnAnswerIsTheOwnersDecision(t *testing.T) {
	t.Parallel()
	p, question, austin := askingPack(t)
	p.refused("bad_answer", "answer", question, "9", "--yes")
	p.refused("needs_confirmation", "answer", question, austin)
	if status := p.figure("4,817").Status; status != "question" {
		t.Fatalf("before approval the figure is %s", status)
	}
	p.ok("approve", p.ok("inbox").Items[0].ID, "--yes")
	if items := p.ok("inbox").Items; len(items) != 0 {
		t.Errorf("the inbox still holds %+v", items)
	}
	p.refused("not_found", "answer", question, austin, "--yes")
	p.write("model.xlsx", twoPlants(5002))
	p.ok("link")
	wantChanges(t, p.ok("changes").Changes, "update 4,817 → 5,002")
}

func TestAQuestionOutlivesAChangeToItsCandidates(t *testing.T) {
	t.Parallel()
	p, question, austin := askingPack(t)
	p.write("model.xlsx", twoPlants(5002))
	wantKinds(t, p.ok("changes").Findings, "question_overtaken")
	if status := p.ok("link").Figures[0].Status; status != "question" {
		t.Fatalf("with one candidate changed, the figure became %s", status)
	}
	p.ok("answer", question+"="+austin, "--yes")
	wantChanges(t, p.ok("changes").Changes, "update 4,817 → 5,002")
}

func TestRulingsByHand(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	p.ok("ignore", "--file", "deck.pptx", "--yes")
	p.ok("unlink", "--matching", "row Total", "--yes")
	sentence := p.figure("$3.64 million").ID
	p.ok("tie", sentence, "regions!c6", "--yes")
	if f := p.figure("$3.64 million"); f.Status != "mismatch" || f.Expected != "$2.02 million" {
		t.Fatalf("got %+v", f)
	}
	p.write("model.xlsx", model(3871, 2019))
	p.ok("link")
	wantChanges(t, p.ok("changes").Changes, emeaChanges[2])

	p.write("model.xlsx", model(3642, 2019))
	p.ok("reset", "--all", "--yes")
	p.write("model.xlsx", model(3871, 2019))
	wantChanges(t, p.ok("changes").Changes, emeaChanges...)
	p.refused("not_a_number", "tie", sentence, "Regions!A5", "--yes")
	p.exits(2, "ignore", "--yes")
}

func TestACalculationFollowsOnceAccepted(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "report.docx": ot.Docx(ot.Para("EMEA revenue rose 10.0% from Q2 2026 to Q3 2026."))})
	if f := p.ok("link").Figures[0]; f.Status != "calculated" || len(f.Inputs) != 2 || f.Accepted {
		t.Fatalf("got %+v", f)
	}
	p.write("model.xlsx", model(3871, 2019))
	wantChanges(t, p.ok("changes").Changes, "held 10.0% → 16.9%")
	p.ok("accept", "--all", "--yes")
	wantChanges(t, p.publish().Changes, "update 10.0% → 16.9%")
	p.write("model.xlsx", model(3000, 2019))
	wantChanges(t, p.ok("changes").Changes, "held 16.9% → ") // "rose" would be false
}

func TestExplaining(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	why, _, _ := p.run("why", "$3.6m")
	wantText(t, why, "model.xlsx!Regions!C5", "EMEA", "Q3 2026", "3,642", "report.docx")
	for _, cell := range []string{"model.xlsx!Regions!C5", "'[model.xlsx]Regions'!$C$5", "C5"} {
		if used := p.ok("where-used", cell).Figures; len(used) != 3 {
			t.Errorf("%s is used by %+v", cell, used)
		}
	}
	wantChanges(t, p.ok("what-if", "Regions!C5", "3,660").Changes, "update $3.6m → $3.7m", "update $3.64 million → $3.66 million", "update 3,642 → 3,660")
	wantChanges(t, p.ok("what-if", "Regions!B4", "-1.5m").Changes, "update 5,120 → -1,500")
	wantChanges(t, p.ok("changes").Changes)
	p.refused("not_found", "where-used", "Nowhere!C5")
	p.refused("bad_input", "what-if", "C5", "lots")
}

func TestExportedLinksAreCheckedOnArrival(t *testing.T) {
	t.Parallel()
	p, question, austin := askingPack(t)
	p.ok("answer", question, austin, "--yes")
	p.ok("links", "export")
	same := p.watch("tieout.links.json")
	p.write("report.docx", ot.Docx(ot.Para("A new opening."), ot.Para("The main plant shipped 4,817 units in Q3 2026.")))
	p.ok("links", "export")
	same()
	p.refused("file_exists", "links", "export", "report.docx")

	elsewhere := func(workbook []byte) *project {
		return newProject(t, map[string][]byte{"model.xlsx": workbook, "report.docx": p.read("report.docx"), "tieout.links.json": p.read("tieout.links.json")})
	}
	for status, workbook := range map[string][]byte{"linked": twoPlants(4817), "mismatch": twoPlants(5002)} {
		q := elsewhere(workbook)
		q.ok("links", "import", "--yes")
		if f := q.figure("4,817"); f.Status != status || f.Source.Cell != "B2" {
			t.Errorf("got %+v, want %s", f, status)
		}
		q.ok("links", "import", "--yes")
	}
	if misses := elsewhere(model(1, 2)).ok("links", "import", "--yes").Proposal.Misses; len(misses) != 1 {
		t.Errorf("against another workbook the misses are %q", misses)
	}
	p.write("tieout.links.json", []byte("<<<<<<< HEAD"))
	wantText(t, p.refused("bad_links", "links", "import", "--yes").Message, "tieout.links.json")
}
