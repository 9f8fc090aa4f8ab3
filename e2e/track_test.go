package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/testenv"
)

// review accepts or rejects every tracked change, as a reviewer would.
func (p *project) review(verdict, name string) {
	p.t.Helper()
	script := filepath.Join("testdata", "readers", "review.py")
	if out, err := exec.Command(testenv.Python(p.t, "docx"), script, verdict, p.path(name)).CombinedOutput(); err != nil {
		p.t.Fatalf("%v\n%s", err, out)
	}
}

func TestAReviewerAcceptsOrRejectsATrackedRelease(t *testing.T) {
	t.Parallel()
	p, plain := changedPack(t), changedPack(t)
	original := p.text("report.docx")
	plain.publish()
	staged := p.ok("prepare", "--track-changes").Release
	wantKinds(t, staged.Findings, "untracked")
	wantText(t, staged.Findings[0].Message, "deck.pptx")
	if again := p.publish("--track-changes"); again.ID != staged.ID {
		t.Errorf("preparing again gave %s in place of %s", again.ID, staged.ID)
	}
	tracked := p.read("report.docx")
	wantChanges(t, p.ok("changes").Changes)

	p.review("accept", "report.docx")
	if got, want := p.text("report.docx"), plain.text("report.docx"); got != want {
		t.Errorf("accepting gives\n%s\nwant\n%s", got, want)
	}
	wantChanges(t, p.ok("changes").Changes)

	p.write("report.docx", tracked)
	p.review("reject", "report.docx")
	if got := p.text("report.docx"); got != original {
		t.Errorf("rejecting gives\n%s\nwant\n%s", got, original)
	}
	wantChanges(t, p.ok("changes").Changes, "held $3.64 million → $3.87 million", "held 3,642 → 3,871", "held 11,141 → 11,370")
	p.exits(3, "check")
}

func TestLaterReleasesGoIntoPendingTrackedChanges(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	original := p.text("report.docx")
	p.write("tieout.toml", []byte("track_changes = true\n"))
	p.publish("report.docx")
	p.write("model.xlsx", model(4100, 2019))
	wantKinds(t, p.publish("report.docx").Findings)
	p.write("model.xlsx", model(4200, 2019))
	wantKinds(t, p.publish("report.docx", "--track-changes=false").Findings, "tracked_pending")
	edit := p.ok("edit", "report.docx", "--old", "Revenue by region", "--new", "Revenue per region").Release
	p.ok("approve", edit.ID, "--yes", "--acknowledge")

	wantText(t, p.text("report.docx"), "$4.20 million", "Revenue per region")
	p.review("reject", "report.docx")
	if got := p.text("report.docx"); got != original {
		t.Errorf("rejecting gives\n%s\nwant\n%s", got, original)
	}
}

func TestATrackedReleaseSaysWhatItCannotTrack(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{
		"model.xlsx":  model(3642, 2019),
		"report.docx": ot.Docx(ot.Para(emeaSentence), ot.Picture{Description: emeaSentence}, regionChart(5480, 3642, 2019)),
	})
	p.linkAll()
	p.write("model.xlsx", model(3871, 2019))
	findings := p.publish("--track-changes").Findings
	wantKinds(t, findings, "untracked")
	wantText(t, findings[0].Message, "2 changes to report.docx")
	p.review("reject", "report.docx")
	wantText(t, p.chartText("report.docx"), "3871", "$3.87 million")
	wantChanges(t, p.ok("changes").Changes, "held $3.64 million → $3.87 million")
}

func TestOtherProgramsSeeTrackedChanges(t *testing.T) {
	t.Parallel()
	libreOffice := testenv.NewLibreOffice(t)
	p, afresh := sampleFolder(t, sample.Files), sampleFolder(t, sample.Refreshed)
	p.ok("link")
	p.write(sample.WorkbookName, afresh.read(sample.WorkbookName))
	var struck []string
	for _, c := range p.publish(sample.ReportName, "--track-changes").Changes {
		if c.Action == "update" {
			struck = append(struck, c.Old)
		}
	}
	struck = append(struck, "strong")
	p.ok("approve", p.ok("edit", sample.ReportName, "--track-changes", "--old", "a strong third quarter", "--new", "a fine third quarter").Release.ID, "--yes")
	for _, fault := range testenv.Validate(t, p.path(sample.ReportName)) {
		t.Error(fault)
	}

	// Read back from LibreOffice's own file, the changes are still tieout's, and still whole.
	flat := string(libreOffice.Convert(t, p.path(sample.ReportName), "fodt"))
	regions := regexp.MustCompile(`(?s)<text:tracked-changes.*</text:tracked-changes>`).FindString(flat)
	if authors := strings.Count(regions, "<dc:creator>tieout<"); authors < 2*len(struck) || authors != strings.Count(regions, "<dc:creator>") {
		t.Errorf("LibreOffice sees %d changes by tieout, for %d edits", authors, len(struck))
	}
	p.write(sample.ReportName, libreOffice.Convert(t, p.path(sample.ReportName), "docx"))
	wantChanges(t, slices.DeleteFunc(p.ok("changes").Changes, func(c change) bool { return c.File != sample.ReportName || c.Action != "update" }))
	p.review("reject", sample.ReportName)
	text := p.text(sample.ReportName)
	wantText(t, text, struck...)
	wantText(t, text, "a strong third quarter")
}
