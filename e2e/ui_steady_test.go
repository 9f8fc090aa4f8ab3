package e2e

import (
	"fmt"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

// lateAnswers holds back the answer to each of the page's calls. shifts then lets them through one at a time, in the
// order in which they were asked for or its reverse, and lists the controls that were there before one and moved with it.
const lateAnswers = `{
	const held = [], realFetch = fetch;
	let pulses = 0;
	window.held = held;
	window.fetch = (path, init) => {
		// Only the first look for changes is answered, so that nothing is asked for twice.
		if (path.includes("/pulse")) return pulses++ ? new Promise(() => {}) : realFetch(path, init);
		const answer = realFetch(path, init).then(async (r) => { const body = await r.json(); return {status: r.status, json: async () => body}; });
		if (!path.startsWith("/api/")) return answer;
		return new Promise((resolve) => held.push({path, deliver: async () => resolve(await answer)}));
	};
	const drawn = async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); };
	const places = () => new Map([...document.querySelectorAll(":is(main, dialog) :is(a, button, input, select, textarea, summary):not(.skip)")]
		.filter((e) => e.checkVisibility()).map((e) => [e, e.getBoundingClientRect()]));
	window.shifts = async (reversed) => {
		const moved = [];
		for (await drawn(); held.length > 0 || document.querySelector(".skeleton"); ) {
			const call = reversed ? held.pop() : held.shift(), before = places();
			await call?.deliver();
			await drawn();
			for (const [e, now] of places()) {
				const was = before.get(e) ?? now;
				if (Math.hypot(now.x - was.x, now.y - was.y) > 8) moved.push((e.ariaLabel || e.innerText || e.tagName) + " by " + [now.x - was.x, now.y - was.y] + " on " + call?.path);
			}
		}
		return moved;
	};
}`

func (u *ui) wantSteady(what string, reversed bool) {
	u.t.Helper()
	u.until("a call from "+what, "window.held?.length")
	moved, err := chromedp.Run(u.ctx, chromedp.Evaluate[[]string](fmt.Sprintf("shifts(%t)", reversed), chromedp.EvalAwaitPromise))
	if err != nil || len(moved) > 0 {
		u.t.Errorf("in %s, these moved: %q (%v)", what, moved, err)
	}
}

// answeringLate returns a function that loads one of the project's pages afresh, with lateAnswers.
func (u *ui) answeringLate() (load func(page string)) {
	u.t.Helper()
	home := evaluate[string](u.tab, `location.href.replace(/[a-z]+$/, "")`)
	tell(u, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: lateAnswers})
	return func(page string) { u.do(chromedp.Navigate("about:blank"), chromedp.Navigate(home+page)) }
}

func TestALateAnswerMovesNoControl(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	p.ok("recipe", "add", "report.docx", "--yes")
	release := p.ok("prepare").Release.ID
	u := p.openUIWith(t.TempDir()) // so that the review room draws no pages
	u.sees("Agree with their cell")
	load := u.answeringLate()
	for _, page := range []string{"settings", "inbox", "recipes"} {
		load(page)
		u.wantSteady(page, page == "recipes")
	}
	load("changes")
	u.wantSteady("changes", true)
	u.press("Explain")
	u.wantSteady("a figure's explanation", false)

	const room = "review?file=report.docx"
	mark := markOf(p.figure("$3.64 million"))
	for width, page := range map[int64]string{400: room, 1400: room + "&release=" + release} {
		u.do(chromedp.EmulateViewport(width, 900))
		load(page)
		u.wantSteady(page, false)
		u.pressElement("a mark", mark)
		u.wantSteady("the panel of "+page, false)
		u.until("the figure's cell", markedCell)
	}
}

func TestAQuestionHoldsStill(t *testing.T) {
	t.Parallel()
	sheet := ot.Sheet{Name: "Output", Rows: [][]any{{"Line", "Q3 2026"}}}
	for _, site := range []string{"Austin", "Leeds", "Osaka", "Perth"} { // for a grid that is taller than its question
		sheet.Rows = append(sheet.Rows, []any{"Valves, " + site, 5483}, []any{"Pumps, " + site, 3642}, []any{"Seals, " + site, 2718}, []any{"Hoses, " + site, 1207})
	}
	valves, pumps := ot.Para("Valves reached 5,483 in Q3 2026."), ot.Para("Pumps reached 3,642 in Q3 2026.")
	p := newProject(t, map[string][]byte{"model.xlsx": ot.Xlsx(sheet), "report.docx": ot.Docx(valves, pumps)})
	p.ok("link")
	u := p.openUI()
	u.goTo("Questions")
	u.sees("Question 1 of 2", "Where does 5,483 come from?")
	u.screenshot("questions-of-many-cells")
	p.write("annex.docx", ot.Docx(ot.Para("Seals reached 2,718 in Q3 2026.")))
	p.ok("link")
	u.sees("Question 2 of 3", "Where does 5,483 come from?")

	load := u.answeringLate()
	for _, width := range []int64{400, 1400} {
		u.do(chromedp.EmulateViewport(width, 900))
		load("questions")
		u.wantSteady(fmt.Sprintf("questions at %d px", width), false)
	}
}

func TestLinkingATestOffersEveryResultAndHoldsStill(t *testing.T) {
	t.Parallel()
	p := smallBoard(t, "")
	var many []string
	for i := range 5001 {
		many = append(many, fmt.Sprintf("tests.test_a::test_add[%04d]", i))
	}
	p.importing("unit.xml", many...)
	p.importing("slow.xml", subTest)
	u := p.openUI()
	u.goTo("Board")
	u.answeringLate()("board/R1")
	u.wantSteady("a requirement", false)
	u.press("Link a test")
	u.wantSteady("the dialog", false)
	u.sees("5,002 of 5,002 tests")
	u.screenshot("board-link-offers")
	where := control("Continue") + `?.getBoundingClientRect().y`
	u.fill("Test", "subtract")
	u.sees(subTest)
	before := evaluate[float64](u.tab, where)
	u.fill("Test", "ADD [499")
	u.sees("10 of 5,002 tests")
	u.fill("Test", "add*5000")
	u.press(many[5000])
	u.until("the id in its field", fmt.Sprintf(`document.querySelector("dialog input").value === %q`, many[5000]))
	if after := evaluate[float64](u.tab, where); after != before {
		t.Errorf("Continue moved from %v to %v", before, after)
	}
}
