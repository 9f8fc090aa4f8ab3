package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/testenv"
)

// openUIWith is openUI on a machine whose only programs are those in a folder.
func (p *project) openUIWith(programs string) *ui {
	p.t.Helper()
	c := p.command("serve", "--no-open")
	c.Env = append(c.Env, "PATH="+programs)
	return p.signInTo(startServing(p.t, c))
}

// drag presses the mouse at one point and lets go at another. A JavaScript expression gives the four numbers.
func (u *ui) drag(points string) {
	u.t.Helper()
	u.until("the page to stop moving", `String(window.aim) === String(window.aim = `+points+`)`)
	at := evaluate[[4]float64](u.tab, "window.aim")
	for _, event := range []input.DispatchMouseEventParams{
		{Type: "mousePressed", X: at[0], Y: at[1], Button: "left", Buttons: 1, ClickCount: 1},
		{Type: "mouseMoved", X: (at[0] + at[2]) / 2, Y: at[3], Button: "left", Buttons: 1},
		{Type: "mouseMoved", X: at[2], Y: at[3], Button: "left", Buttons: 1},
		{Type: "mouseReleased", X: at[2], Y: at[3], Button: "left", ClickCount: 1},
	} {
		if _, err := chromedp.Call(u.ctx, input.DispatchMouseEvent, event); err != nil {
			u.t.Fatal(err)
		}
	}
}

// pictured waits until every page in the window has its picture.
func (u *ui) pictured() {
	u.t.Helper()
	// On a busy machine LibreOffice can outlast the patience of until.
	for u.ctx.Err() == nil && evaluate[bool](u.tab, `Boolean(document.querySelector(".skeleton, .review-drawing"))`) {
		time.Sleep(100 * time.Millisecond)
	}
	u.until("the pages", `document.querySelector(".review-paper img") && [...document.querySelectorAll(".review-paper")].every((e) =>
		e.querySelector("img")?.naturalWidth || e.getBoundingClientRect().top > innerHeight || e.getBoundingClientRect().bottom < 0)`)
}

func markOf(f shownFigure) string {
	return fmt.Sprintf(`document.querySelector('[data-mark="%s"]')`, f.ID)
}

const markedCell = `document.querySelector(".review-panel .piece .marked")?.innerText`

func TestTheReviewRoomOnRealPages(t *testing.T) {
	t.Parallel()
	testenv.Soffice(t)
	files, err := sample.Files()
	revised, _, errRevised := sample.Revised()
	if err != nil || errRevised != nil {
		t.Fatal(err, errRevised)
	}
	p := newProject(t, nil)
	for _, file := range files {
		p.write(file.Name, file.Data)
	}
	p.ok("link")
	yearToDate := p.figure("$34.5m")
	p.write(revised.Name, revised.Data)
	p.ok("prepare")
	unchanged := p.watch("Board report.docx", "Board deck.pptx")

	u := p.openUI()
	u.goTo("Changes")
	u.press("Review it")
	u.press("Review the documents")
	u.sees("Now Board deck.pptx", "After Board deck.pptx")
	u.pictured()
	u.sees("Drawn by LibreOffice")
	const slides = `document.querySelectorAll(".review-pair").length`
	all := evaluate[int](u.tab, slides)
	if evaluate[bool](u.tab, `Boolean(document.querySelector(".review-pair:last-child img"))`) {
		t.Errorf("the last of %d slides was drawn before it was needed", all)
	}
	u.press("Only slides that change")
	u.until("the changed slides alone", fmt.Sprintf(`%s < %d && [...document.querySelectorAll(".review-pair")].every((e) => e.querySelector(".badge"))`, slides, all))
	u.pictured()
	u.until("two different slides", `((sides) => sides[0].src !== sides[1].src)(document.querySelectorAll(".review-paper img"))`)
	u.audit("review-slides")

	u.fill("Document", "Board r")
	u.until("the report", markOf(yearToDate))
	u.pictured()
	u.pressElement("a mark", markOf(yearToDate))
	u.sees("This figure", "$34.5m", "$34.6m", "Will update")
	u.until("its cell", markedCell)
	u.audit("review-pages")
	u.keys("a")
	u.until("the switch", control("After")+`.ariaPressed === "true"`)
	u.pictured()
	u.until("the page after", `document.querySelector('.review-paper img[alt^="Page 1 after"]') && `+markOf(yearToDate)+`.dataset.chosen`)
	u.press("Now")
	u.until("the page now", `document.querySelector('.review-paper img[alt^="Page 1 now"]')`)
	u.keys(kb.Escape)

	// From the word before the figure, back to the one before that.
	u.pictured()
	u.pressElement("a mark", markOf(yearToDate))
	u.until("its cell", markedCell)
	u.drag(`((r) => [r.left - r.height, r.y + r.height / 2, r.left - 6 * r.height, r.y + r.height / 2])(` + markOf(yearToDate) + `.querySelector("rect").getBoundingClientRect())`)
	u.until("the selected words", `document.activeElement.value === "revenue reached"`)
	u.screenshot("review-selection")
	u.keys("sales came to" + kb.Enter)
	u.sees("The edit is staged", "Words change")
	if edit := p.ok("releases").Releases[0]; len(edit.Changes) != 1 || edit.Changes[0].Old != "revenue reached" || edit.Changes[0].New != "sales came to" {
		t.Errorf("it staged %+v", edit)
	}
	unchanged()
}

func TestTheReviewRoomWithoutLibreOffice(t *testing.T) {
	t.Parallel()
	for name, byKeyboard := range map[string]bool{"by mouse": false, "by keyboard": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, map[string][]byte{
				"model.xlsx":  model(3642, 2019),
				"report.docx": report(emeaSentence, "🙂 <b>Demand</b> was firm, and prices were firm in 17 towns."),
			})
			p.ok("link")
			emea := p.figure("$3.64 million")
			p.write("model.xlsx", model(3871, 2019))
			u := p.openUIWith(t.TempDir())
			u.byKeyboard = byKeyboard
			u.goTo("Review room")
			if evaluate[bool](u.tab, `[...document.querySelectorAll("main button")].some((e) => e.innerText === "Pages")`) {
				t.Skip("an office program is installed outside PATH")
			}
			u.sees("not a drawing", "LibreOffice is not installed", "<b>Demand</b>", "3 Will update", "6 Linked", "1 No source")

			if byKeyboard {
				u.keys("nnp")
			} else {
				u.pressElement("a mark", markOf(emea))
			}
			u.sees("1 of 10", "Why")
			u.until("its cell", markedCell+` === "3871"`)
			u.press("After")
			u.sees("EMEA revenue was $3.87 million")
			u.press("Will update")
			u.press("Previous mark")
			u.sees("3 of 3")
			u.until("the total", `document.querySelector("[data-chosen]").innerText === "11,370"`)
			u.press("Side by side")
			u.sees("EMEA revenue was $3.64 million", "EMEA revenue was $3.87 million")
			if byKeyboard {
				u.audit("review-text")
			}
			u.press("Now")
			u.press("Close the panel")

			pick := func(words string, nth int) {
				if byKeyboard {
					u.keys("e")
					u.fill("Words to change", words)
					u.pressElement("the place", fmt.Sprintf(`document.querySelectorAll("dialog li button")[%d]`, nth))
				} else {
					u.drag(fmt.Sprintf(`((words) => {
						const walker = document.createTreeWalker(document.querySelector(".review-text"), NodeFilter.SHOW_TEXT), range = new Range();
						while (!walker.nextNode().data.includes(words));
						const at = walker.currentNode.data.lastIndexOf(words);
						range.setStart(walker.currentNode, at), range.setEnd(walker.currentNode, at + words.length);
						const r = range.getBoundingClientRect();
						return [r.left + 1, r.y + r.height / 2, r.right - 1, r.y + r.height / 2];
					})(%q)`, words))
				}
				u.sees("Change these words")
			}
			pick("3.64", 0)
			u.fill("New words", "4.00"+kb.Enter)
			u.sees("that would alter $3.64 million, which is tied to")
			if byKeyboard {
				u.audit("review-refused")
			}
			u.keys(kb.Escape)
			pick("firm", 1)
			u.fill("New words", "soft"+kb.Enter)
			u.sees("was firm, and prices were soft", "1 Words change", "3 Out of date")
			u.press("Go to approval")
			u.press("Approve and publish")
			u.sees("Published")
			wantText(t, p.text("report.docx"), "was firm, and prices were soft in 17 towns", "$3.64 million")
		})
	}
}

func TestTheReviewRoomWhileDrawingHangsAndThenFails(t *testing.T) {
	t.Parallel()
	p, programs := linkedPack(t), t.TempDir()
	gate := filepath.Join(programs, "gate")
	if err := exec.Command(testenv.Program(t, "mkfifo"), gate).Run(); err != nil {
		t.Fatal(err)
	}
	script := fmt.Sprintf("#!%s\nread -r reason <%q\necho \"$reason\"\nexit 1\n", testenv.Program(t, "sh"), gate)
	if err := os.WriteFile(filepath.Join(programs, "soffice"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	u := p.openUIWith(programs)
	u.goTo("Review room")
	u.sees("not a drawing", "The real pages are being drawn", "Q3 2026 revenue in EMEA: $3.6m")
	u.screenshot("review-drawing")

	// This opens only once the program is running. The project must not be locked meanwhile.
	running, err := os.OpenFile(gate, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer running.Close()
	u.keys("n")
	u.until("its cell", markedCell+` === "3642"`)
	fmt.Fprintln(running, "out of memory")
	u.sees("LibreOffice could not draw it", "out of memory", "Try again", "Q3 2026 revenue in EMEA: $3.6m")
	u.audit("review-failed")

	if err := os.Remove(p.path("report.docx")); err != nil {
		t.Fatal(err)
	}
	p.write("deck.pptx", ot.Pptx(regionSlide("Cut short"))[:300])
	u.sees("There is no document to review", "deck.pptx")
	u.audit("review-empty")
}
