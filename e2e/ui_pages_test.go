package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

func TestAFolderIsChosenAndItsTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror="document.title='ran'">`
	above := newProject(t, map[string][]byte{
		"Süd & Co/model.xlsx":  results(nil),
		"Süd & Co/report.docx": ot.Docx(ot.Heading(markup), ot.Para(upFrom)),
		"Süd & Co/notes.doc":   []byte("an old format"),
	})
	p := &project{t: t, home: above.home, dir: above.path("Süd & Co")}
	u := above.openUI()
	u.fill("Folder", above.path("nowhere")+kb.Enter)
	u.sees("there is no such folder")
	u.press("Süd & Co")
	u.sees("1 document and 1 workbook here")
	u.press("Find links in Süd & Co")
	u.sees("tieout cannot read .doc files", "2 figures")
	u.audit("overview-with-a-problem")

	p.revise(map[string]any{"EMEA Q3": 3200})
	u.goTo("Changes")
	u.sees("Read first", "down from", markup)
	u.press("Use the suggested wording")
	u.sees("1 sentence reworded")
	u.audit("changes-with-a-finding")
	u.press("Prepare release")
	u.sees("Waiting")

	// The workbook moves on under the waiting release.
	unchanged := p.watch("report.docx")
	p.revise(map[string]any{"EMEA Q3": 3100})
	u.sees("Prepare it again")
	u.audit("release-out-of-date")
	u.press("Reject")
	u.sees("Rejected")
	unchanged()

	u.goTo("Changes")
	u.sees("$3.10 million")
	u.press("Use the suggested wording") // again, since the finding has new facts
	u.sees("1 sentence reworded")
	u.press("Prepare release")
	u.press("Approve and publish")
	u.sees("Approved by")
	wantText(t, p.text("report.docx"), "$3.10 million in Q3 2026, down from $3.31 million")
	if evaluate[bool](u.tab, `document.querySelector("img") !== null || document.title === "ran"`) {
		t.Error("a heading became markup")
	}
}

func TestATableIsAnsweredAtOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{
		"model.xlsx": ot.Xlsx(ot.Sheet{Name: "Output", Rows: [][]any{
			{"Line", "Q2 2026", "Q3 2026"},
			{"Valves, Austin", 5127, 5483}, {"Pumps, Austin", 3319, 3642}, {"Valves, Leeds", 5127, 5483}, {"Pumps, Leeds", 3319, 3642},
		}}),
		"report.docx": ot.Docx(
			ot.Heading("Outlook"), ot.Para("Pumps reached 3,642 in Q3 2026."),
			ot.Heading("Output"), ot.Table([]string{"Line", "Q2 2026", "Q3 2026"}, []string{"Valves", "5,127", "5,483"}, []string{"Pumps", "3,319", "3,642"}),
		),
	})
	p.ok("link")
	u := p.openUI()
	u.byKeyboard = true
	u.goTo("Questions")
	u.sees("Question 1 of 3")
	u.fill("Chapter", "Output")
	u.sees("Question 1 of 2")
	u.tabTo("the options", control("None of these"))
	u.keys("t")
	u.sees("Answers 2 questions")
	u.audit("questions-of-a-table")
	u.press("Leeds")
	u.sees("2 of 3 questions answered")
	u.keys("s")
	u.press("Save the answers")
	u.sees("Done: answer 2 questions")
	var cells []string
	for _, f := range p.ok("figures").Figures {
		cells = append(cells, f.Source.Cell)
	}
	if got := strings.Join(cells[1:], " "); got != "B4 C4 B5 C5" {
		t.Errorf("the table is linked to %s", got)
	}
}

func TestSettingsAndTheScreensForTrouble(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	p.write("tieout.toml", []byte("# Ours.\nlocale = \"en-GB\"\n"))
	u := p.openUI()
	u.goTo("Settings")
	u.fill("Ignore", "deck.pptx")
	u.press("Save settings")
	u.sees("Saved in tieout.toml")
	if got := string(p.read("tieout.toml")); got != "# Ours.\nlocale = \"en-GB\"\nignore = [\"deck.pptx\"]\n" {
		t.Errorf("the settings are now %q", got)
	}
	u.press("Run the self-test")
	u.sees("State is kept in")
	u.audit("settings")

	u.goTo("Overview")
	u.sees("Left out")
	p.write("tieout.toml", []byte("sauces = 1"))
	u.sees(`there is no setting called "sauces"; was sources meant?`)
	u.audit("error")
	if err := os.Remove(p.path("tieout.toml")); err != nil {
		t.Fatal(err)
	}
	u.sees("Agree with their cell")

	u.do(chromedp.Reload())
	u.sees("Agree with their cell")
	if address := evaluate[string](u.tab, "location.href"); strings.Contains(address, "code") {
		t.Errorf("the code is still in %s", address)
	}
	evaluate[bool](u.tab, "localStorage.clear(), true")
	u.do(chromedp.Reload())
	u.sees("You are not signed in")
	u.audit("signed-out")
}

func TestThePageSaysWhenTieoutHasGone(t *testing.T) {
	t.Parallel()
	u := linkedPack(t).openUI()
	u.sees("Agree with their cell")
	if err := u.server.command.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	u.sees("tieout is not answering", "start it again")
	u.audit("unreachable")
}

func TestAReportCanBeCalledTheWholeSuiteAfterItsImport(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	const passing = `<testcase classname="tests.test_a" name="test_R1_add"/>`
	p.write("report.xml", []byte(`<testsuite>`+passing+`<testcase classname="tests.test_b" name="test_R1_gone"><failure/></testcase></testsuite>`))
	p.run("board", "import", "report.xml")
	p.write("report.xml", []byte(`<testsuite>`+passing+`</testsuite>`))
	u := p.openUI()
	u.press("Import a report")
	u.fill("Report, or folder of reports", "report.xml")
	u.press("Import")
	u.sees("Imported 1 test")
	p.wantBoard("R1 linked|fail|")
	u.press("It is the whole suite")
	u.press("Import")
	u.press("Done")
	p.wantBoard("R1 linked|pass|")
}
