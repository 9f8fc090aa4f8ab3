package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestRulesAndBeforeImagesInTheBrowser(t *testing.T) {
	t.Parallel()
	h := guardedPack(t)
	u := h.openUI()
	u.byKeyboard = true
	u.goTo("Rules")
	u.sees("*.pem", "report.docx", "Managed")
	u.fill("File, folder or pattern", "../outside"+kb.Enter)
	u.sees("is not inside the project")
	u.fill("File, folder or pattern", "<b>terms.txt"+kb.Enter)
	u.press("Protect it")
	u.sees("Done: protect <b>terms.txt")
	h.wantDecision("deny", "Write", "file_path", "<b>terms.txt")
	u.press("Stop protecting *.key")
	u.press("Stop protecting it")
	u.sees("Done: stop protecting *.key")
	h.wantDecision("", "Write", "file_path", "site.key")
	u.audit("rules")

	u.goTo("Before-images")
	u.sees("No file has changed yet")
	h.unseen("echo '<i>third</i>' >> notes.md")
	u.sees("notes.md")
	h.during(func() {
		h.write("report.docx", report(wrongSentence))
		h.write("model.xlsx", model(3642, 2020))
	})
	u.sees("Put back", "Source edited", "Needs you (1)")
	u.audit("before-images")
	u.press("Mark as seen")
	u.sees("Needs you (0)")

	u.press("Compare notes.md")
	u.sees("+<i>third</i>")
	u.audit("before-image")
	u.press("Restore the earlier version…")
	u.sees("-<i>third</i>")
	u.press("Restore")
	u.sees("Done: go back")
	h.wantFile("notes.md", "first\nsecond\n")

	u.press("See the proposal")
	u.sees("+"+wrongSentence, "Against the sources")
	u.audit("put-aside")
	u.press("Approve and publish")
	u.sees("Published.")
	wantText(t, h.text("report.docx"), wrongSentence)
}
