package e2e

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/internal/office/compose"
	ot "github.com/tieout/tieout/internal/office/officetest"
)

// These are edits to documents and folders after which a figure could be
// written wrongly, or pass a check while it is stale.

func sentencePack(t *testing.T, blocks ...ot.Block) *project {
	t.Helper()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "report.docx": ot.Docx(blocks...)})
	p.ok("link")
	return p
}

func (p *project) move(from, to string) {
	p.t.Helper()
	p.write(to, p.read(from))
	if err := os.Remove(p.path(from)); err != nil {
		p.t.Fatal(err)
	}
}

func TestWordsFurtherOffCanChangeWhatAFigureMeans(t *testing.T) {
	t.Parallel()
	section := func(title string) []ot.Block {
		return []ot.Block{ot.Heading(title), compose.Text(compose.Subheading, "Trading"), ot.Para("Revenue was $3,642k.")}
	}
	for name, versions := range map[string][2][]ot.Block{
		"an outer heading's subject": {section("EMEA"), section("APAC")},
		"an outer heading's period":  {section("EMEA, Q3 2026"), section("EMEA, Q3 2025")},
		"the sentence before":        {{ot.Para("EMEA did well. Revenue was $3,642k.")}, {ot.Para("APAC did well. Revenue was $3,642k.")}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := sentencePack(t, versions[0]...)
			p.ok("tie", p.figure("$3,642k").ID, "C5", "--yes")
			p.write("report.docx", ot.Docx(versions[1]...))
			p.write("model.xlsx", model(3871, 2019))
			wantChanges(t, p.ok("changes").Changes, "held $3,642k → $3,871k")
		})
	}
}

func TestAnEditThatMakesAnotherMeasureIsFlagged(t *testing.T) {
	t.Parallel()
	p := sentencePack(t, ot.Para(emeaSentence))
	wantKinds(t, p.ok("edit", "report.docx", "--old", "EMEA revenue", "--new", "Underlying EMEA revenue").Release.Findings, "link_in_doubt")
}

func TestHeadingsRolledByHandNeverTakeTheOldColumn(t *testing.T) {
	t.Parallel()
	p := sentencePack(t, regionTable())
	p.write("report.docx", ot.Docx(ot.Table(
		[]string{"$ thousands", "Q3 2026", "Q4 2026"},
		[]string{"Americas", "5,120", "5,480"}, []string{"EMEA", "3,310", "3,642"},
		[]string{"APAC", "1,875", "2,019"}, []string{"Total", "10,305", "11,141"})))
	p.ok("held", "update", "--all", "--yes")
	p.publish()
	wantText(t, p.text("report.docx"), "EMEA\n3,642\n3,642\n")
	p.exits(3, "check")
}

func TestRewordingNeverHidesAStaleFigure(t *testing.T) {
	t.Parallel()
	firstReported := regions(3642, 2019)
	firstReported.Name = "As first reported"
	for name, sentence := range map[string]string{
		"lightly": "EMEA revenue was a healthy $3.64 million in Q3 2026.",
		"wholly":  "Our teams across the water brought in $3.64 million of sales.",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := sentencePack(t, ot.Para(emeaSentence))
			p.write("model.xlsx", ot.Xlsx(regions(3871, 2019), firstReported))
			p.write("report.docx", ot.Docx(ot.Para(sentence)))
			p.ok("link")
			wantKinds(t, p.exits(3, "check").Findings, "edited")
		})
	}
}

func TestAMismatchOutlastsRewordingAndRestoring(t *testing.T) {
	t.Parallel()
	p := sentencePack(t, ot.Para("EMEA revenue was $3,462k in Q3 2026."))
	p.ok("restore", p.publish("--mismatches").ID, "--yes")
	if r := p.ok("prepare").Release; r != nil {
		t.Fatalf("a restored mismatch was staged unasked: %+v", r)
	}
	p.write("report.docx", ot.Docx(ot.Para("EMEA revenue was $3,462k in Q3 2026, we are pleased to tell shareholders.")))
	wantKinds(t, p.exits(3, "check").Findings, "mismatch")
}

func TestAWordForTheSignHoldsAFigureThatTurns(t *testing.T) {
	t.Parallel()
	variance := func(v int) []byte {
		return ot.Xlsx(ot.Sheet{Name: "S", Rows: [][]any{{"$ thousands", "Q3 2026"}, {"Revenue variance", v}}})
	}
	p := newProject(t, map[string][]byte{"model.xlsx": variance(4563), "report.docx": ot.Docx(ot.Para("The revenue variance was $4,563k favourable."))})
	p.ok("link")
	p.write("model.xlsx", variance(-228))
	wantChanges(t, p.ok("changes").Changes, "held $4,563k → ")
}

func TestImportedLinksFailACheckAsTheOriginalsDo(t *testing.T) {
	t.Parallel()
	broken := regions(3642, 2019)
	broken.Rows[4][2] = "n/a"
	for kind, spoil := range map[string]func(p *project){
		"source_lost": func(p *project) { p.write("model.xlsx", ot.Xlsx(broken)) },
		"mismatch": func(p *project) {
			p.write("model.xlsx", model(9000, 2019))
			p.write("report.docx", ot.Docx(ot.Para("EMEA revenue was a healthy $3.64 million in Q3 2026.")))
		},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p := sentencePack(t, ot.Para(emeaSentence))
			p.ok("links", "export")
			spoil(p)
			p.home += " on another machine"
			p.ok("link")
			p.ok("links", "import", "--yes")
			if found := p.exits(3, "check").Findings; !slices.ContainsFunc(found, func(f finding) bool { return f.Kind == kind }) {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestLinksNeverSettleOnABackup(t *testing.T) {
	t.Parallel()
	p := sentencePack(t, ot.Para(emeaSentence))
	p.move("model.xlsx", "snapshot.xlsx")
	p.write("Group accounts.xlsx", model(3871, 2019))
	wantText(t, p.exits(3, "check").Findings[0].Message, "model.xlsx is no longer in the project")

	p = sentencePack(t, ot.Para(emeaSentence))
	p.move("model.xlsx", "snapshot.xlsx")
	p.ok("link")
	p.write("model.xlsx", model(3871, 2019))
	wantKinds(t, p.exits(3, "check").Findings, "newer_source")
}

func TestAVersionThatArrivesAfterStagingStopsTheRelease(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	id := p.ok("prepare").Release.ID
	p.write("model v2.xlsx", model(4000, 2019))
	p.refused("source_changed", "approve", id, "--yes")

	p.ok("source", "replace", "model.xlsx", "model v2.xlsx", "--yes")
	p.publish()
	p.move("model v2.xlsx", "model.xlsx")
	p.ok("check")
}

func TestIssuedStaysWithTheFileThatWentOut(t *testing.T) {
	t.Parallel()
	p := sentencePack(t, ot.Para(emeaSentence))
	p.ok("mark", "issued", "report.docx", "--yes")
	p.move("report.docx", "sent/report.docx")
	p.write("report.docx", ot.Docx(ot.Para("EMEA revenue was $3,462k in Q3 2026.")))
	checked := p.exits(3, "check")
	if wantKinds(t, checked.Findings, "mismatch"); checked.NotChecked[0].File != "sent/report.docx" {
		t.Errorf("not checked: %+v", checked.NotChecked)
	}
}

func TestAReviewersTieOutIsNeverReplaced(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	p.ok("check", "--out", "tie-out.xlsx")
	p.ok("check", "--out", "tie-out.xlsx")
	book, err := excelize.OpenReader(bytes.NewReader(p.read("tie-out.xlsx")))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := book.NewSheet("Reviewer's notes"); err != nil {
		t.Fatal(err)
	}
	if err := book.SaveAs(p.path("tie-out.xlsx")); err != nil {
		t.Fatal(err)
	}
	unchanged := p.watch("tie-out.xlsx")
	p.refused("file_exists", "check", "--out", "tie-out.xlsx")
	unchanged()
}

func TestItemsUnderAMarginAreNotPercentages(t *testing.T) {
	t.Parallel()
	costs := func(unit string, scale float64) []byte {
		return ot.Xlsx(ot.Sheet{Name: "P&L", Rows: [][]any{
			{unit, "Q2 2026", "Q3 2026"},
			{"Gross margin %", ot.Cell{Value: 0.412, Format: "0.0%"}, ot.Cell{Value: 0.437, Format: "0.0%"}},
			{"   Salaries", 9542 * scale, 9877 * scale},
		}})
	}
	p := newProject(t, map[string][]byte{
		"model.xlsx":  costs("£000", 1),
		"report.docx": ot.Docx(ot.Table([]string{"£000", "Q2 2026", "Q3 2026"}, []string{"Salaries", "9,542", "9,877"})),
	})
	p.ok("link")
	p.write("model.xlsx", costs("£m", 0.001))
	changes := p.ok("changes").Changes
	if wantChanges(t, changes, "blocked 9,542 → ", "blocked 9,877 → "); !strings.Contains(changes[0].Reason, "unit changed") {
		t.Errorf("blocked because %s", changes[0].Reason)
	}
}
