package e2e

import (
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

// Whatever is wrong or due, a page says so and leads to where it is put right.
func TestThePagesLeadToTheNextStep(t *testing.T) {
	t.Parallel()
	model := func(quarters int, revenue float64) []byte {
		rows := [][]any{
			{"Line", "Q2 2026", "Q3 2026", "Q4 2026"},
			{"Revenue", 9375, revenue, 10162}, {"Stock", 5588, 5871, 6120}, {"Debtors", 2301, 2418, 2590}, {"Open sites", 12, 14, 15},
		}
		for i := range rows {
			rows[i] = rows[i][:1+quarters]
		}
		return ot.Xlsx(ot.Sheet{Name: "Results", Rows: rows})
	}
	p := newProject(t, map[string][]byte{
		"model.xlsx": model(2, 9949),
		"report.docx": ot.Docx(ot.Heading("Q3 2026"), ot.Para("We trade from 14 across the country."), ot.Table(
			[]string{"Line", "Q2 2026", "Q3 2026"}, []string{"Revenue", "9,375", "9,949"}, []string{"Stock", "5,588", "5,871"}, []string{"Debtors", "2,301", "2,481"})),
	})
	p.ok("link")
	u := p.openUI()
	u.sees("1 finding to look into")
	u.goTo("Figures")
	u.press("14")
	u.press("Choose its cell")
	u.fill("Its headings, or its address", "open sites Q3 2026")
	u.sees("best first")
	u.audit("choosing-a-cell")
	u.press("Open sites, Q3 2026")
	u.sees("Results!C5")
	u.press("Approve")
	u.sees("Unlink")
	u.press("Close")

	// No cell has changed, and the typing slip can still be corrected.
	u.goTo("Tie-out")
	u.press("Correct it")
	u.press("Also correct mismatches")
	u.press("Prepare release")
	u.sees("Waiting")
	_, usage, _ := p.run("approve")
	wantText(t, usage, "tieout approve r-")
	u.goTo("Settings")
	u.press("Close the project")
	u.sees("1 proposal waiting")
	u.goTo("Needs you")
	u.press("Update 1 figure")
	u.press("Approve and publish")
	u.sees("Approved by")
	wantText(t, p.text("report.docx"), "2,418")

	u.goTo("Figures")
	p.write("model.xlsx", model(2, 9649))
	u.press("Its cell says 9,649")
	u.press("Update it in Changes")
	u.goTo("Needs you") // which waits for the dialog to close
	u.sees("1 figure out of date")
	p.write("model.xlsx", model(3, 9949))
	u.press("Q4 2026 is ready to roll")
	u.sees("The workbook has Q4 2026", "Nothing wrong was found")

	u.goTo("Settings")
	u.press("Close the project")
	u.sees("Welcome to tieout")
	u.press("Find links in")
	u.sees("7 figures")
	u.goTo("Releases")
	u.sees("Published")
}
