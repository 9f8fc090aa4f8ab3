package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tieout/tieout/internal/sample"
)

// The keyboard's run also audits each screen, since they are the same ones.
func TestTheWholeLoopInTheBrowser(t *testing.T) {
	t.Parallel()
	for name, byKeyboard := range map[string]bool{"by mouse": false, "by keyboard": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			empty := newProject(t, nil)
			u := empty.openUI()
			u.byKeyboard = byKeyboard
			audit := func(string) {}
			if byKeyboard {
				audit = u.audit
			}
			u.sees("Welcome to tieout")
			audit("welcome")
			u.press("Make the sample")
			u.sees("This is a sample", "1 question to answer", "Board report.docx")
			audit("overview")
			p := &project{t: t, home: empty.home, dir: filepath.Join(empty.home, "samples", "board-pack-1")}

			settleTheSample(u, audit)
			if f := p.figure("96.4%"); f.Source.Cell != "D11" {
				t.Fatalf("the answer left %+v", f)
			}
			original := p.read("Board report.docx")
			publishTheAdjustment(u, p, audit)
			wantText(t, p.text("Board report.docx"), "Revenue was $12.3 million", "Year-to-date revenue reached $34.5m")

			u.press("Export the record")
			u.fill("Name", "record.json"+kb.Enter)
			u.sees("Saved")
			audit("export")
			u.press("Done")
			verdict, _, _ := p.run("verify", "record.json", "--json")
			wantText(t, verdict, `"files":"ok"`)

			u.press("Restore…")
			u.press("Restore the files")
			u.sees("Restored")
			if !bytes.Equal(p.read("Board report.docx"), original) {
				t.Error("restoring did not bring the report back")
			}
			u.goTo("Releases")
			u.sees("Published", "Restored")
			audit("releases")
			u.press("All decisions")
			u.sees("Answer 1 question", "not signed")
			audit("decisions")

			rollTheSample(u, p, audit)
		})
	}
}

func settleTheSample(u *ui, audit func(string)) {
	u.goTo("Needs you")
	u.sees("1 question about links")
	audit("inbox")
	u.press("1 question about links")
	u.sees("Where does 96.4% come from?", "On-time delivery at the main plant", "KPIs", "Leeds plant")
	audit("questions")
	if u.byKeyboard {
		u.keys("2")
		u.sees("1 of 1 question answered")
		u.keys("s")
	} else {
		u.press("Leeds plant")
		u.press("Save 1 answer")
	}
	u.sees("96.4% comes from")
	audit("decision")
	u.press("Save the answers")
	u.sees("No question is open")
	audit("questions-empty")

	u.goTo("Overview")
	u.press("Look at them")
	u.press("14.8%")
	u.sees("Calculation to accept", "Asia Pacific, Q2 2026 Actual")
	audit("why")
	u.press("Accept the calculation")
	u.press("Approve")
	u.sees("Calculated")
	u.press("Close")
	u.goTo("Figures")
	u.sees("116 figures")
	audit("figures")
	u.goTo("Changes")
	u.sees("No linked figure needs to change")
	audit("changes-empty")
}

// publishTheAdjustment saves the workbook from outside, while the page is open.
func publishTheAdjustment(u *ui, p *project, audit func(string)) {
	revised, _, err := sample.Revised()
	if err != nil {
		u.t.Fatal(err)
	}
	p.write(revised.Name, revised.Data)
	u.sees("24 places to update", "Revenue, Q3 2026 Actual", "$12.3 million")
	u.press("Include $34.5m")
	u.sees("23 places to update, 1 left out")
	audit("changes")
	u.goTo("Change map")
	u.press("Revenue, Q3 2026 Actual")
	u.sees("12 changed cells", "24 places", "up from $11.5 million")
	audit("map")
	reopenTheMapInANarrowWindow(u)
	unchanged := p.watch("Board report.docx", "Board deck.pptx")
	u.press("Prepare release")
	u.sees("Update 23 figures", "Waiting")
	audit("release")
	unchanged()
	u.press("Approve and publish")
	u.sees("Published", "Approved by")
	audit("published")
}

func reopenTheMapInANarrowWindow(u *ui) {
	u.goTo("Changes")
	u.do(chromedp.EmulateViewport(400, 900))
	u.until("the narrow window", `innerWidth === 400`)
	evaluate[bool](u.tab, `history.back(), true`)
	u.until("a card for each cell, and no graph", `document.querySelector("main h1")?.innerText === "Change map" &&
		document.querySelectorAll(".change-card").length === 12 && !document.querySelector(".graph")`)
	u.sees("up from $11.5 million", "23 places to update, 1 left out")
	u.screenshot("map-as-list")
	u.press("Graph")
	u.sees("12 changed cells")
	u.do(chromedp.EmulateViewport(1400, 900))
}

func rollTheSample(u *ui, p *project, audit func(string)) {
	u.goTo("Changes")
	u.press("Roll forward")
	u.press("Prepare next period")
	u.until("the refusal", `document.querySelector("dialog [role=alert]")`)
	audit("roll-refused")
	u.press("Cancel")
	u.goTo("Overview")
	u.press("Next quarter arrives")
	u.press("Go to Changes, to roll forward")
	u.press("Roll forward")
	u.press("Prepare next period")
	u.sees("Board report Q4 2026.docx", "Read first")
	audit("roll")
	if evaluate[bool](u.tab, "Boolean("+control("Approve and publish")+")") {
		u.t.Error("it can be approved before its findings are acknowledged")
	}
	u.press("I have read")
	u.press("Approve and publish")
	u.sees("Approved by")
	wantText(u.t, p.text("Board report Q4 2026.docx"), "Q4 2026")

	u.goTo("Tie-out")
	u.sees("could not be checked")
	audit("check")
	u.press("Export the tie-out")
	u.fill("Name", "for audit"+kb.Enter)
	u.sees("for audit.xlsx", "for audit.html")
	if _, err := os.Stat(p.path("for audit.xlsx")); err != nil {
		u.t.Error(err)
	}
	u.press("Done")
	u.goTo("Recipes")
	u.sees("There is no recipe yet")
	u.press("Make it the model")
	u.press("Approve")
	u.sees("No copy has used it yet")
	audit("recipes")
	u.goTo("Needs you")
	u.sees("No decision is waiting")
	audit("inbox-empty")
}
