package e2e

import (
	"os"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

func TestCheckFindsAWrongFigureOnTheFirstScan(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "report.docx": ot.Docx(ot.Para(emeaSentence), ot.Table(
		[]string{"$ thousands", "Q2 2026", "Q3 2026"},
		[]string{"Americas", "5,120", "5,480"},
		[]string{"EMEA", "3,310", "3,462"},
		[]string{"APAC", "1,875", "2,019"},
		[]string{"Total", "10,305", "11,141"},
	), ot.Para("We have 412 customers."))})
	checked := p.exits(3, "check")
	wantKinds(t, checked.Findings, "mismatch", "stated_two_ways", "total")
	if gaps := checked.NotChecked; len(gaps) != 1 || gaps[0].Text != "412" {
		t.Errorf("not checked: %+v", gaps)
	}
	if _, err := os.Stat(p.path(".tieout")); !os.IsNotExist(err) {
		t.Errorf("check registered the folder: %v", err)
	}

	p.ok("link")
	if r := p.ok("prepare").Release; r != nil {
		t.Fatalf("a mismatch was staged unasked: %+v", r)
	}
	wantChanges(t, p.publish("--mismatches").Changes, "update 3,462 → 3,642")
	p.ok("check")
}

func TestCheckFindsStaleFigures(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	wantKinds(t, p.exits(3, "check").Findings, "stale", "stale", "stale", "stale")
	p.publish("report.docx")
	wantKinds(t, p.exits(3, "check", "report.docx").Findings, "stated_two_ways")
	found := p.exits(3, "check").Findings
	wantKinds(t, found, "stated_two_ways", "stale")

	p.ok("dismiss", found[0].ID, found[1].ID, "--yes")
	p.ok("check")
	p.write("model.xlsx", model(4400, 2019))
	wantKinds(t, p.exits(3, "check", "deck.pptx").Findings, "stale")
}

func TestCheckFindsOneFactStatedTwoWaysWithoutASource(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{
		"report.docx": ot.Docx(ot.Para("The order backlog stood at $48.2 million at the end of Q3 2026.")),
		"deck.pptx":   ot.Pptx(regionSlide("The order backlog stood at $42.8 million at the end of Q3 2026.")),
	})
	wantKinds(t, p.exits(3, "check").Findings, "stated_two_ways")
	p.write("deck.pptx", ot.Pptx(regionSlide("The order backlog stood at $48 million at the end of Q3 2026.")))
	p.ok("check")
}

func TestCheckNeverPassesWhatItCannotRead(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	p.write("annex.docx", []byte("PK"))
	wantKinds(t, p.exits(3, "check").Findings, "unreadable")
	newProject(t, nil).refused("no_documents", "check")
}

func TestTheTieOutIsWrittenAndIsNoSource(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	p.write("report.docx", report(emeaSentence, "=1+1 <script>alert</script> gave 77 errors."))
	p.ok("check", "--out", "tie-out")
	page := string(p.read("tie-out.html"))
	wantText(t, strings.ReplaceAll(page, "<wbr>", ""), "model.xlsx!Regions!C5", "&lt;script&gt;", "$3.64 million")
	if strings.Contains(page, "<script>") {
		t.Error("a document's text became markup")
	}
	cells, _, _ := p.run("cells", "tie-out.xlsx", "--json")
	wantText(t, cells, "model.xlsx!Regions!C5", "=1+1")
	for _, f := range p.ok("link").Figures {
		if hostile := f.Paragraph == 2; hostile && f.Status != "unsourced" || !hostile && f.Source.File != "model.xlsx" {
			t.Fatalf("got %+v", f)
		}
	}
	p.ok("check", "--out", "tie-out.xlsx")
	workbook := p.watch("model.xlsx")
	p.refused("file_exists", "check", "--out", "model.xlsx")
	workbook()
}
