package e2e

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	ot "github.com/tieout/tieout/internal/office/officetest"
)

func TestEightQuartersOfRolls(t *testing.T) {
	t.Parallel()
	c := company{now: 6, restated: map[quarter]float64{}, remark: "Demand for pumps is steady."}
	workbook := "model.xlsx"
	reportOf := func(q quarter) string { return "Board report " + q.String() + ".docx" }
	deckOf := func(q quarter) string { return strings.ReplaceAll("slides/Board_"+q.String(), " ", "_") + ".pptx" }
	p := newProject(t, map[string][]byte{workbook: c.workbook(), reportOf(c.now): c.report(), deckOf(c.now): c.deck()})
	for _, f := range p.ok("link").Figures {
		if f.Status != "linked" && f.Status != "calculated" {
			t.Fatalf("%s in %s, %s is %s", f.Text, f.File, f.Where, f.Status)
		}
	}
	p.ok("accept", "--all", "--yes")

	for turn := 1; turn <= 8; turn++ {
		last := c.now
		wantText(t, p.refused("no_next_period", "roll").Message, "has only a forecast for "+(last+1).String(), inMillions(c.revenue(last)))

		var expected []string
		switch c.now++; turn {
		case 1:
			c.memo = true
		case 2:
			p.typeOver(reportOf(last), c.remark, "Orders for valves are growing.")
			c.remark = "Orders for valves are growing."
		case 3:
			c.rebuilt, workbook = true, "model v2.xlsx"
		case 4:
			c.restated[last], expected = 85, []string{"restated"}
		case 5, 6:
			expected = []string{"claim_flip"} // the poor quarter, and the recovery
		case 7:
			p.typeOver(deckOf(last), inMillions(c.profit(last)), "$9.99 million")
			expected = []string{"hand_edited"}
		}
		p.write(workbook, c.workbook())
		if turn == 3 {
			wantText(t, p.refused("no_next_period", "roll").Hint, "tieout source replace model.xlsx 'model v2.xlsx'")
			p.ok("source", "replace", "model.xlsx", workbook, "--yes")
		}

		issued := p.watch(reportOf(last), deckOf(last))
		r := p.ok("roll").Release
		if want := []string{reportOf(c.now), deckOf(c.now)}; !slices.Equal(r.Files, want) {
			t.Fatalf("%s: the roll makes %q, want %q", c.now, r.Files, want)
		}
		if got := gravestKinds(r.Findings); !slices.Equal(got, expected) {
			t.Fatalf("%s: the findings are %q, want %q\n%+v", c.now, got, expected, r.Findings)
		}
		p.ok("approve", r.ID, "--yes", "--acknowledge")
		issued()
		for _, f := range p.ok("changes").Findings {
			if f.Kind == "claim_flip" {
				p.publish("--take", f.ID)
			}
		}
		p.wantSameText(reportOf(c.now), c.report())
		p.wantSameText(deckOf(c.now), c.deck())
		p.wantSettled()
	}
}

// gravestKinds lists, once each, the kinds of finding that are more than a note.
func gravestKinds(findings []finding) []string {
	var kinds []string
	for _, f := range findings {
		if f.Severity != "info" && !slices.Contains(kinds, f.Kind) {
			kinds = append(kinds, f.Kind)
		}
	}
	return kinds
}

// typeOver changes some words in a document, as its author would in Office.
func (p *project) typeOver(name, old, typed string) {
	p.t.Helper()
	for _, paragraph := range p.ok("text", name).Paragraphs {
		if at := strings.Index(paragraph.Text, old); at >= 0 {
			edit := doc.Edit{Part: paragraph.Part, Paragraph: paragraph.Paragraph, Start: at, End: at + len(old), Old: old, New: typed}
			data, held, err := office.EditDocument(p.read(name), []doc.Edit{edit})
			if err != nil || held != nil {
				p.t.Fatal(held, err)
			}
			p.write(name, data)
			return
		}
	}
	p.t.Fatalf("%s does not say %q", name, old)
}

// wantSameText compares all that a file says, in its charts and notes too, with what other bytes do.
func (p *project) wantSameText(name string, wanted []byte) {
	p.t.Helper()
	got, errGot := office.ReadDocument(p.read(name))
	want, err := office.ReadDocument(wanted)
	if err := errors.Join(errGot, err); err != nil || len(got.Paragraphs) != len(want.Paragraphs) {
		p.t.Fatalf("%s cannot be compared: %v", name, err)
	}
	for i, paragraph := range got.Paragraphs {
		if paragraph.Text != want.Paragraphs[i].Text || paragraph.Datum != nil && paragraph.Datum.OutOfStep != "" {
			p.t.Errorf("%s, %s:\n got %s\nwant %s", name, paragraph.Part, paragraph.Text, want.Paragraphs[i].Text)
		}
	}
	if p.t.Failed() {
		p.t.FailNow()
	}
}

// wantSettled expects nothing to change, to ask or to find, and every figure to have a source.
func (p *project) wantSettled() {
	p.t.Helper()
	if items := p.ok("inbox").Items; len(items) > 0 {
		p.t.Fatalf("the inbox holds %+v", items)
	}
	wantChanges(p.t, p.ok("changes").Changes)
	for _, gap := range p.ok("check").NotChecked {
		if gap.Kind == "figure" {
			p.t.Fatalf("%+v is not checked", gap)
		}
	}
	if questions := p.ok("questions").Questions; len(questions) > 0 {
		p.t.Fatalf("it asks %+v", questions)
	}
}

func (p *project) wantAbsent(names ...string) {
	p.t.Helper()
	for _, name := range names {
		if _, err := os.Stat(p.path(name)); !errors.Is(err, fs.ErrNotExist) {
			p.t.Fatalf("%s is there (%v)", name, err)
		}
	}
}

// liveFiles names the documents whose figures are kept in step.
func (p *project) liveFiles() string {
	p.t.Helper()
	var files []string
	for _, f := range p.ok("figures").Figures {
		if f.Status != "linked" {
			p.t.Fatalf("%s in %s is %s", f.Text, f.File, f.Status)
		}
		files = append(files, f.File)
	}
	return strings.Join(slices.Compact(files), ", ")
}

func modelWithQ4(emea float64) []byte {
	sheet := regions(3642, 2019)
	for i, value := range []any{"Q4 2026", 5733, emea, 2210, 5733 + emea + 2210} {
		sheet.Rows[2+i] = append(sheet.Rows[2+i], value)
	}
	return ot.Xlsx(sheet)
}

// rollablePack is linkedPack once the workbook has gained Q4.
func rollablePack(t *testing.T) *project {
	t.Helper()
	p := linkedPack(t)
	p.write("model.xlsx", modelWithQ4(3958))
	return p
}

const (
	q3Files = "deck.pptx, report.docx"
	q4Files = "deck Q4 2026.pptx, report Q4 2026.docx"
)

func TestOneRestoreTakesARollBackAndAnotherBringsItAgain(t *testing.T) {
	t.Parallel()
	p := rollablePack(t)
	untouched := p.watch("deck.pptx", "report.docx")
	r := p.ok("roll").Release
	p.wantAbsent(r.Files...)
	p.ok("approve", r.ID, "--yes")
	wantText(t, p.text("report Q4 2026.docx"), "EMEA revenue was $3.96 million in Q4 2026.")
	p.refused("issued", "roll", "report.docx")
	rolled := p.watch(r.Files...)

	undo := p.ok("restore", r.ID, "--yes").Restore
	p.wantAbsent(r.Files...)
	wantText(t, p.liveFiles(), q3Files)
	p.wantSettled()

	p.ok("restore", undo.ID, "--yes")
	rolled()
	untouched()
	if live := p.liveFiles(); live != q4Files {
		t.Fatalf("%s are live", live)
	}
	p.write("model.xlsx", modelWithQ4(4100))
	wantChanges(t, p.ok("changes").Changes, "update $4.0m → $4.1m", "update $3.96 million → $4.10 million", "update 3,958 → 4,100", "update 11,901 → 12,043")
}

func TestRollsAreTakenBackLatestFirst(t *testing.T) {
	t.Parallel()
	p := rollablePack(t)
	first := p.ok("approve", p.ok("roll").Release.ID, "--yes").Release
	p.ok("mark", "issued", "report Q4 2026.docx", "--yes")
	rolled := p.watch(first.Files...)
	p.refused("issued", "restore", first.ID, "--yes")
	rolled()
}

func TestARollInPlace(t *testing.T) {
	t.Parallel()
	p := rollablePack(t)
	original := p.watch("deck.pptx", "report.docx")
	r := p.ok("approve", p.ok("roll", "--in-place").Release.ID, "--yes").Release
	wantText(t, p.text("deck.pptx"), "Q4 2026 revenue in EMEA: $4.0m")
	p.wantSettled()
	p.ok("restore", r.ID, "--yes")
	original()
	p.wantSettled()
	if cell := p.figure("$3.6m").Source.Cell; cell != "C5" {
		t.Errorf("after the restore it is tied to %s", cell)
	}
}

func TestRulingsGoOnToTheNextEdition(t *testing.T) {
	t.Parallel()
	p := rollablePack(t)
	p.write("report.docx", report(emeaSentence, "In Q3 we trained all 437 fitters."))
	p.ok("link")
	r := p.ok("roll").Release
	wantText(t, strings.Join(gravestKinds(r.Findings), " "), "old_period")
	p.refused("not_acknowledged", "approve", r.ID, "--yes")

	p.ok("ignore", p.figure("437").ID, "--yes")
	if state := p.ok("show", r.ID).Release.State; state != "superseded" {
		t.Fatalf("after a ruling the roll is %s", state)
	}
	p.ok("approve", p.ok("roll").Release.ID, "--yes")
	gaps := p.ok("check", "report Q4 2026.docx").NotChecked
	if len(gaps) != 1 || !strings.Contains(gaps[0].Reason, "ignore") {
		t.Errorf("not checked: %+v", gaps)
	}
}

func TestARollNeverOverwrites(t *testing.T) {
	t.Parallel()
	p := rollablePack(t)
	p.refused("file_exists", "roll", "report.docx", "--to", "report.docx")
	p.refused("bad_name", "roll", "--to", "next.docx")
	p.refused("bad_name", "roll", "deck.pptx", "--to", "next.docx")
	p.refused("bad_name", "roll", "--to", ".hidden/")
	p.refused("outside_project", "roll", "--to", "../elsewhere/")
	p.exits(2, "roll", "--to", "next", "--in-place")
	p.exits(2, "roll", "--by", "decade")
	if files := p.ok("roll", "deck.pptx", "--to", "December").Release.Files; !slices.Equal(files, []string{"December.pptx"}) {
		t.Errorf("it makes %q", files)
	}

	r := p.ok("roll", "--to", "2026/Q4").Release
	p.write("2026/Q4/report Q4 2026.docx", report("Someone else's."))
	p.refused("file_exists", "approve", r.ID, "--yes")
	p.wantAbsent("2026/Q4/deck Q4 2026.pptx")
}

func TestARollIsBoundToWhatItWasMadeFrom(t *testing.T) {
	t.Parallel()
	p := rollablePack(t)
	r := p.ok("roll").Release
	p.write("model.xlsx", modelWithQ4(4100))
	wantText(t, p.refused("source_changed", "approve", r.ID, "--yes").Hint, "tieout roll")
	r = p.ok("roll").Release
	p.write("report.docx", report(emeaSentence, "A late remark."))
	p.refused("source_changed", "approve", r.ID, "--yes")
}

func TestPublishingARollWithdrawsARefreshOfTheIssuedFiles(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	sheet := regions(3871, 2019)
	for i, value := range []any{"Q4 2026", 5733, 3958, 2210, 11901} {
		sheet.Rows[2+i] = append(sheet.Rows[2+i], value)
	}
	p.write("model.xlsx", ot.Xlsx(sheet))
	refresh := p.ok("prepare").Release
	p.ok("approve", p.ok("roll").Release.ID, "--yes")
	if state := p.ok("show", refresh.ID).Release.State; state != "superseded" {
		t.Errorf("the refresh is %s", state)
	}
}

func TestAPastedPictureIsReadFirst(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	p.write("deck.pptx", ot.Pptx(regionSlide(emeaSentence), ot.Slide{Title: "Map", Blocks: []ot.Block{ot.Picture{Description: "Sales by county"}}}))
	p.ok("link")
	p.write("model.xlsx", modelWithQ4(3958))
	findings := p.ok("roll").Release.Findings
	if f := findings[0]; f.Kind != "picture" || f.Severity != "read_first" || f.File != "deck Q4 2026.pptx" {
		t.Errorf("the findings are %+v", findings)
	}
}

func TestAChangeThatTurnsOverIsHeldUntilItsWordsAreMended(t *testing.T) {
	t.Parallel()
	for _, mend := range []string{"by taking the wording", "by hand"} {
		t.Log("mending", mend)
		p := smallPack(t)
		p.write("report.docx", report("EMEA revenue grew 10.0% on Q2, to $3.64 million in Q3 2026."))
		p.ok("link")
		p.ok("accept", "--all", "--yes")
		p.write("model.xlsx", modelWithQ4(3500))
		r := p.ok("roll", "--in-place").Release
		wantText(t, strings.Join(gravestKinds(r.Findings), " "), "turned_over")
		p.ok("approve", r.ID, "--yes", "--acknowledge")
		if findings := p.exits(3, "check").Findings; mend == "by hand" {
			p.typeOver("report.docx", "grew", "fell")
			p.ok("link")
		} else {
			p.publish("--take", findings[0].ID)
		}
		wantText(t, p.text("report.docx"), "EMEA revenue fell 3.9% on Q3, to $3.50 million in Q4 2026.")
		p.wantSettled()
	}
}

func TestATrackedRoll(t *testing.T) {
	t.Parallel()
	p := rollablePack(t)
	p.ok("approve", p.ok("roll", "report.docx", "--track-changes").Release.ID, "--yes")
	wantText(t, p.text("report Q4 2026.docx"), "EMEA revenue was $3.96 million in Q4 2026.")
	file, err := zip.OpenReader(p.path("report Q4 2026.docx"))
	if err != nil {
		t.Fatal(err)
	}
	body, err := fs.ReadFile(file, "word/document.xml")
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	wantText(t, string(body), "<w:ins ", "<w:del ")
	p.wantSettled()
}
