package e2e

import (
	"fmt"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

func TestTheRoomInTheBrowser(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	u := h.openUI()
	u.goTo("The Room")
	u.sees("Nothing is remembered yet")
	u.screenshot("room-empty")

	h.write("tieout.md", []byte("# House style\nState money in millions, to one decimal.\n"))
	h.write("AGENTS.md", []byte("Run the tests.\n"))
	h.ok("room", "remember", "The financial year ends on 30 June.", "--origin", "Annual report, note 1", "--yes")
	h.ok("room", "add", "notes.md", "--label", "Notes of the audit committee", "--yes")
	h.agentProposes("tieout_remember", "text", "The board wants <b>EMEA</b> shown first.", "kind", "preference", "origin", "your message of Monday")
	h.asAgent("tieout_add_source", "kind", "link", "ref", "https://example.com/rates/2026", "label", "Exchange rates")
	h.delegate("a1", "analyst", "Summarise the third quarter by region", "echo one > summary.md; rm notes.md; echo x >> deck.pptx")
	u.sees("The board wants <b>EMEA</b> shown first.", "Unverified", "Missing", "Crew (1)")
	u.audit("room")

	u.press("Edit first")
	u.fill("What the agent should know", "Show EMEA first.")
	u.press("Save and approve")
	u.sees("1 earlier wording")
	h.agentProposes("tieout_remember", "text", "APAC includes India.", "kind", "correction", "origin", "your correction")
	u.sees("APAC includes India.")
	u.press("Approve")
	u.press("Read and authorise tieout.md")
	u.sees("State money in millions")
	u.pressInDialog("Authorise")
	u.press("Retire “The financial year")
	u.pressInDialog("Retire")
	u.sees("1 retired memory")
	u.press("Add a source")
	u.fill("Name in the project", "absent.xlsx")
	u.press("Add")
	u.sees("absent.xlsx: the file does not exist")
	u.screenshot("room-refusal")
	u.fill("Name in the project", "model.xlsx")
	u.press("Add")
	u.press("What the agent is told")
	u.sees("(preference) Show EMEA first.", "(correction) APAC includes India.", "> State money in millions", "file: model.xlsx")
	u.screenshot("room-briefing")
	u.press("Close")
	h.wantTold("Show EMEA first.", "30 June", "<b>", "Run the tests")
	u.screenshot("room-settled")

	u.press("Activity")
	u.sees("Retire the memory", "The link “https://example.com/rates/2026” as a source")
	u.screenshot("room-activity")
	u.press("Crew")
	u.sees("Summarise the third quarter by region", "Put back")
	u.audit("room-crew")
	u.press("summary.md")
	u.sees("Written by a sub-agent")
}

// pdfOf returns a PDF file with a line of text on each page. PDFium finds the objects without their index.
func pdfOf(pages ...string) []byte {
	kids, objects := "", ""
	for i, text := range pages {
		stream := fmt.Sprintf("BT /F 24 Tf 60 330 Td (%s) Tj ET", text)
		kids += fmt.Sprintf("%d 0 R ", 3+2*i)
		objects += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 400]/Contents %d 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"+
			"%[2]d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 3+2*i, 4+2*i, len(stream), stream)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[%s]/Count %d>>endobj\n%strailer<</Root 1 0 R>>\n", kids, len(pages), objects)
}

const madeSummary = `# Third quarter 📈

EMEA revenue was $3.64 million in Q3 2026. Customer churn fell to 4.7% over the quarter.

| Region | Q3 2026 |
|---|---|
| Americas | 5,480 |
| APAC | 2,019 |
`

func (u *ui) openMade(file string) {
	u.t.Helper()
	u.pressElement(file, fmt.Sprintf(`[...document.querySelectorAll(".made-list a")].find((a) => a.innerText.includes(%q))`, file))
}

// pressInDialog waits for a dialog first, since the page behind it has controls with like names.
func (u *ui) pressInDialog(name string) {
	u.t.Helper()
	u.pressElement(name, `document.querySelector("dialog[open]") && `+control(name))
}

func TestMadeInTheBrowser(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	u := h.openUI()
	u.goTo("Made")
	u.sees("No agent has made a file here yet")
	u.screenshot("made-empty")

	h.send(map[string]any{
		"hook_event_name": "PostToolUse", "tool_name": "WebFetch", "tool_input": map[string]any{"url": "https://example.com/q3"},
		"tool_response": "EMEA revenue was $3.64 million in Q3 2026.\n\n| Region | Q3 2026 |\n|---|---|\n| Americas | 5,480 |\n| APAC | 2,019 |\n",
	})
	const script = `<script>top.ran = true; document.title = "ran"</script>`
	h.writes("page.html", `<h1>Outlook</h1><p onmouseover="top.ran = true">Orders are steady.</p><img src="x" onerror="top.ran = true">`+script)
	h.writes("chart.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="480" height="280" onload="top.ran = true">`+script+
		`<path d="M60 250V90h80v160zm140 0V40h80v210zm140 0V150h80v100z" fill="teal"/></svg>`)
	h.during(func() {
		h.write("out/forecast.xlsx", ot.Xlsx(ot.Sheet{Name: "Forecast", Rows: [][]any{{"Region", "Q3 2026", "Q4 2026"}, {"Americas", 5480, 5913}, {"APAC", 2019, 2277}}}))
		h.write("out/update.pptx", ot.Pptx(regionSlide("Customer churn fell to 4.7%."), ot.Slide{Title: "By region", Blocks: []ot.Block{regionTable()}}))
		h.write("out/letter.pdf", pdfOf("Dear shareholders", "Yours faithfully"))
		h.write("out/broken.docx", []byte("not a document"))
	})
	h.bash("rm notes.md")
	h.writes("summary.md", madeSummary)
	h.asAgent("tieout_register", "file", "summary.md", "note", "One page for the board")
	h.send(map[string]any{"hook_event_name": "Stop", "last_assistant_message": "Done."})
	u.sees("One page for the board", "Missing")
	u.press("Choose out/letter.pdf")
	u.audit("made-list")
	u.press("Approve 1 file")
	u.sees("Figures that were not checked", "You approve exactly these bytes")
	u.pressInDialog("Approve")
	u.sees("Approved (1)")

	u.openMade("summary.md")
	u.sees("1 not verified", "3 supported")
	u.audit("made-file")
	u.press("$3.64 million: Supported")
	u.sees("https://example.com/q3", "WebFetch", "EMEA revenue was $3.64 million")
	u.screenshot("made-evidence")
	u.press("Close")
	u.press("Source")
	u.until("the same figure in the source", control("4.7%: Not verified")+`?.closest("pre")`)

	// The page has not noticed this edit, so the bytes that it shows are not those on disk.
	h.write("summary.md", []byte(madeSummary+"\nA late addition.\n"))
	u.press("Approve these bytes")
	u.sees("has been changed since you were shown it", "A late addition.")
	u.press("Approve these bytes")
	u.sees("Figures that are not verified", "4.7%")
	u.screenshot("made-approval")
	u.press("Approve")
	u.sees("Approved by")
	h.writes("summary.md", strings.Replace(madeSummary, "5,480", "5,840", 1))
	u.press("See what changed")
	u.sees("From the approved version to now", "+| Americas | 5,840 |")
	u.audit("made-changes")

	for _, c := range [][2]string{
		{"page.html", "Orders are steady."}, {"chart.svg", "Picture"}, {"out/forecast.xlsx", "5913"}, {"out/update.pptx", "Slide 2"},
		{"out/broken.docx", "No preview"}, {"notes.md", "no longer in the project"}, {"out/letter.pdf", "Page 1 of 2"},
	} {
		u.goTo("Made")
		u.openMade(c[0])
		u.sees(c[1])
		u.until("its pictures", `!document.querySelector(".skeleton") && [...document.images].every((i) => i.naturalWidth > 0)`)
		u.screenshot("made-" + strings.ReplaceAll(c[0], "/", "-"))
		if evaluate[bool](u.tab, `Boolean(window.ran || document.querySelector("main :is(script, iframe, object, embed, [onerror], [onload], [onmouseover])"))`) {
			t.Fatalf("%s became part of the page", c[0])
		}
	}
	u.goTo("Made")
	u.press("Gallery")
	u.until("the pictures of the chart and the letter", `[...document.images].filter((i) => i.naturalWidth > 0).length === 2`)
	u.audit("made-gallery")

	// A figure that agrees with its cell is no sounder than the number that an agent typed there.
	h.during(func() { h.write("model.xlsx", model(3871, 2019)) })
	staged := toolResult[struct{ Release struct{ ID string } }](t, h.asAgent("tieout_prepare")).Release
	h.ok("approve", staged.ID, "--yes", "--acknowledge")
	u.press("List")
	u.openMade("report.docx")
	u.press("$3.87 million: Not verified")
	u.sees("which an agent entered in model.xlsx")
	u.screenshot("made-entered")

	// Claude Code shows the model a PDF file whole. This is tested here because the PDF engine is ready by now.
	c := &talk{h, "reads a PDF"}
	h.write("survey.pdf", pdfOf(churn))
	c.uses("Read", map[string]any{"file_path": h.path("survey.pdf")}, func() any { return map[string]any{"type": "pdf", "file": map[string]any{"base64": "JVBERi0x"}} })
	c.wantLine(churn+" Sales rose 31%.", "tieout: Not verified: 31%.")

	h.during(func() { h.write("out/letter.pdf", pdfOf("Dear owners", "Yours faithfully")) })
	wantText(t, h.printed("made", "diff", "out/letter.pdf"), "-Dear shareholders\n  +Dear owners")
}
