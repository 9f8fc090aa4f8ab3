package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

func TestTheMainLoop(t *testing.T) {
	t.Parallel()
	p := smallPack(t)
	original, before := p.watch("report.docx", "deck.pptx"), p.text("report.docx")
	p.ok("link")
	f := p.figure("$3.64 million")
	if f.Source.String() != "model.xlsx!Regions!C5" || f.Part != "word/document.xml" || f.Paragraph != 1 || f.Offset != 17 || f.Surface != "text" {
		t.Fatalf("got %+v", f)
	}
	if r := p.ok("prepare").Release; r != nil {
		t.Fatalf("with nothing changed, prepare staged %+v", r)
	}

	p.write("model.xlsx", model(3871, 2019))
	wantChanges(t, p.ok("changes").Changes, emeaChanges...)
	r := p.ok("prepare").Release
	wantChanges(t, r.Changes, emeaChanges...)
	if again := p.ok("prepare").Release; again.ID != r.ID {
		t.Errorf("preparing twice gave %s and %s", r.ID, again.ID)
	}
	if items := p.ok("inbox").Items; len(items) != 1 || items[0].ID != r.ID {
		t.Errorf("the inbox holds %+v", items)
	}
	p.refused("needs_confirmation", "approve", r.ID)
	original()

	if state := p.ok("approve", r.ID, "--yes").Release.State; state != "published" {
		t.Fatalf("the release is %s", state)
	}
	want := strings.NewReplacer("$3.64", "$3.87", "3,642", "3,871", "11,141", "11,370").Replace(before)
	if got := p.text("report.docx"); got != want {
		t.Fatalf("the report reads\n%s\nwant\n%s", got, want)
	}
	wantText(t, p.text("deck.pptx"), "EMEA: $3.9m")
	wantChanges(t, p.ok("changes").Changes)
	p.refused("not_waiting", "approve", r.ID, "--yes")
	published := p.watch("report.docx", "deck.pptx")

	restored := p.ok("restore", r.ID, "--yes")
	original()
	if restored.Release.ID != r.ID || restored.Release.State != "restored" {
		t.Fatalf("restore answered %+v", restored.Release)
	}
	wantChanges(t, p.ok("changes").Changes, emeaChanges...)
	p.refused("not_published", "restore", r.ID, "--yes")

	p.ok("restore", restored.Restore.ID, "--yes")
	published()
	if state := p.ok("show", r.ID).Release.State; state != "published" {
		t.Fatalf("after its restore was undone, the release is %s", state)
	}
	p.write("model.xlsx", model(4020, 2019))
	wantChanges(t, p.publish().Changes, "update $3.9m → $4.0m", "update $3.87 million → $4.02 million", "update 3,871 → 4,020", "update 11,370 → 11,519")
	p.ok("doctor")
}

func TestAChangeAfterStagingStopsTheRelease(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		file, code string
		data       []byte
	}{
		"document":    {"report.docx", "file_changed", report(emeaSentence, "A new thought.")},
		"source":      {"model.xlsx", "source_changed", model(3871, 2500)},
		"Word":        {"~$report.docx", "file_open", []byte("owner")},
		"LibreOffice": {".~lock.deck.pptx#", "file_open", []byte("owner")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := changedPack(t)
			r := p.ok("prepare").Release
			p.write(tc.file, tc.data)
			untouched := p.watch("report.docx", "deck.pptx")
			f := p.refused(tc.code, "approve", r.ID, "--yes", "--acknowledge")
			wantText(t, f.Message+f.Hint, tc.file)
			untouched()
			if tc.code == "file_open" {
				if err := os.Remove(p.path(tc.file)); err != nil {
					t.Fatal(err)
				}
				p.ok("approve", r.ID, "--yes")
				return
			}
			p.publish()
			if state := p.ok("show", r.ID).Release.State; state != "superseded" {
				t.Errorf("the outdated release is %s", state)
			}
		})
	}
}

func TestADamagedStagedFileIsNeverPublished(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	r := p.ok("prepare").Release
	untouched := p.watch("report.docx", "deck.pptx")
	err := filepath.WalkDir(p.home, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.Contains(path, "blobs") {
			return err
		}
		if err := os.Chmod(path, 0o600); err != nil {
			return err
		}
		return os.WriteFile(path, report("Something else."), 0o600)
	})
	if err != nil {
		t.Fatal(err)
	}
	p.refused("damaged_blob", "approve", r.ID, "--yes")
	untouched()
	p.exits(3, "doctor")
}

func TestLeavingOutAndRejecting(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	whole := p.ok("prepare").Release
	p.ok("reject", whole.ID, "--yes")
	p.refused("not_waiting", "approve", whole.ID, "--yes")

	deck := p.watch("deck.pptx")
	r := p.publish("--leave-out", p.figure("$3.6m").ID)
	wantChanges(t, r.Changes, append([]string{"held $3.6m → $3.9m"}, emeaChanges[1:]...)...)
	deck()
	wantChanges(t, p.ok("changes").Changes, emeaChanges[0])
	p.refused("not_found", "prepare", "--leave-out", "f-00000000")
}

func TestPreparingOneFile(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	deck, rest := p.ok("prepare", "deck.pptx").Release, p.ok("prepare", "report.docx").Release
	wantChanges(t, deck.Changes, emeaChanges[0])
	p.ok("approve", deck.ID, "--yes")
	p.ok("approve", rest.ID, "--yes")
	wantChanges(t, p.ok("changes").Changes)
	p.refused("not_a_document", "prepare", "model.xlsx")
	p.refused("not_found", "prepare", "nothing.docx")
}

func TestRestoreNeverLosesLaterWork(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	original := p.read("report.docx")
	r := p.publish()
	p.write("report.docx", report("Written after the release."))
	later := p.watch("report.docx", "deck.pptx")
	wantText(t, p.refused("file_changed", "restore", r.ID, "--yes").Hint, "--copy")
	copies := p.ok("restore", r.ID, "--copy", "--yes").Release
	later()
	if got := p.read("Restored by tieout/before " + r.ID + "/report.docx"); string(got) != string(original) {
		t.Error("the copy is not the original")
	}
	for _, f := range p.ok("link").Figures {
		if strings.HasPrefix(f.File, "Restored") {
			t.Fatalf("the copy is being kept in step: %+v", f)
		}
	}
	p.ok("restore", copies.ID, "--yes")
	if _, err := os.Stat(p.path("Restored by tieout")); !os.IsNotExist(err) {
		t.Errorf("taking the copies back left their folder: %v", err)
	}
}

func TestHandEditsAreHeld(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ sentence, figure string }{
		"words":  {"EMEA revenue before rebates was $3.64 million in Q3 2026.", "$3.64 million"},
		"number": {"EMEA revenue was $3.70 million in Q3 2026.", "$3.70 million"},
		"both":   {"EMEA revenue was only $3.70 million in Q3 2026.", "$3.70 million"},
	} {
		held := func(t *testing.T) *project {
			t.Parallel()
			p := changedPack(t)
			p.write("report.docx", report(tc.sentence))
			wantChanges(t, p.publish().Changes, emeaChanges[0], "held "+tc.figure+" → $3.87 million", emeaChanges[2], emeaChanges[3])
			wantText(t, p.text("report.docx"), tc.sentence, "3,871")
			p.ok("link")
			if items := p.ok("inbox").Items; len(items) != 1 || items[0].Kind != "held" {
				t.Fatalf("the inbox holds %+v", items)
			}
			return p
		}
		t.Run(name+"/update", func(t *testing.T) {
			p := held(t)
			p.ok("held", "update", "--all", "--yes")
			p.publish()
			wantText(t, p.text("report.docx"), strings.Replace(tc.sentence, tc.figure, "$3.87 million", 1))
		})
		t.Run(name+"/keep", func(t *testing.T) {
			p := held(t)
			p.ok("held", "keep", p.figure(tc.figure).ID, "--yes")
			wantChanges(t, p.ok("changes").Changes)
			p.write("model.xlsx", model(3881, 2009))
			wantChanges(t, p.ok("changes").Changes, "held "+tc.figure+" → $3.88 million", "update 3,871 → 3,881", "update 2,019 → 2,009")
		})
		t.Run(name+"/unlink", func(t *testing.T) {
			p := held(t)
			p.ok("held", "unlink", "--file", "report.docx", "--yes")
			p.write("model.xlsx", model(3642, 2019))
			if p.ok("link"); p.figure(tc.figure).Status != "unsourced" || p.figure("3,871").Status != "linked" {
				t.Fatalf("got %+v", p.ok("figures").Figures)
			}
		})
	}
}

func TestANumberCorrectedByHandStaysLinked(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	id := p.figure("$3.64 million").ID
	p.write("report.docx", report("EMEA revenue was $3.87 million in Q3 2026."))
	wantChanges(t, p.publish().Changes, emeaChanges[0], emeaChanges[2], emeaChanges[3])
	p.write("model.xlsx", model(4020, 2019))
	if c := p.ok("changes").Changes[1]; c.Figure != id || c.Action != "update" || c.New != "$4.02 million" {
		t.Fatalf("got %+v", c)
	}
}

func TestEdit(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	edit := func(old, new string) []string {
		return []string{"edit", "report.docx", "--part", "word/document.xml", "--paragraph", "1", "--old", old, "--new", new}
	}
	for _, touch := range [][2]string{{"3.64", "3.70"}, {"million", "billion"}, {"was ", "was -"}, {emeaSentence, "Gone."}} {
		wantText(t, p.refused("linked_figure", edit(touch[0], touch[1])...).Message, "report.docx", "Regions!C5")
	}
	p.refused("not_found", edit("absent", "x")...)
	p.refused("ambiguous", "edit", "report.docx", "--old", "Revenue", "--new", "Sales")

	unsourced := p.ok(edit("2026.", "2026, from 417 customers.")...).Release
	wantKinds(t, unsourced.Findings, "unsourced_figure")
	p.refused("not_acknowledged", "approve", unsourced.ID, "--yes")
	wantKinds(t, p.ok(edit("EMEA", "APAC")...).Release.Findings, "link_in_doubt")

	plain := p.ok(edit("was", "came to")...).Release
	wantKinds(t, plain.Findings)
	p.ok("approve", plain.ID, "--yes")
	p.refused("not_waiting", "approve", unsourced.ID, "--yes", "--acknowledge")
	p.write("model.xlsx", model(3871, 2019))
	p.publish()
	wantText(t, p.text("report.docx"), "EMEA revenue came to $3.87 million in Q3 2026.")
}

func TestAFigureThatWouldBeMisreadIsHeld(t *testing.T) {
	t.Parallel()
	staff := func(n int) []byte {
		return ot.Xlsx(ot.Sheet{Name: "People", Rows: [][]any{{"", "Q3 2026"}, {"Contractors", 77}, {"Permanent headcount", n}, {"Interns", 12}}})
	}
	p := newProject(t, map[string][]byte{"model.xlsx": staff(1843), "report.docx": ot.Docx(ot.Para("Permanent headcount in Q3 2026 was 1843."))})
	p.ok("link")
	p.write("model.xlsx", staff(2025))
	wantChanges(t, p.ok("changes").Changes, "held 1843 → 2025") // it would be taken for a year, and never updated again
}

func TestADashTakesItsColumnsStyle(t *testing.T) {
	t.Parallel()
	costs := func(legal, travel float64) []byte {
		return ot.Xlsx(ot.Sheet{Name: "Costs", Rows: [][]any{{"", "2025", "2026"}, {"Rent", 41.3, 44.8}, {"Legal fees", 12.6, legal}, {"Travel", 17.2, travel}, {"Software", 23.9, 26.1}}})
	}
	p := newProject(t, map[string][]byte{"model.xlsx": costs(0, 19.4), "report.docx": ot.Docx(ot.Table(
		[]string{"", "2025", "2026"}, []string{"Rent", "41.3", "44.8"}, []string{"Legal fees", "12.6", "–"}, []string{"Travel", "17.2", "19.4"}, []string{"Software", "23.9", "26.1"},
	))})
	p.ok("link")
	p.write("model.xlsx", costs(3.25, 0))
	wantChanges(t, p.publish().Changes, "update – → 3.3", "update 19.4 → –")
}
