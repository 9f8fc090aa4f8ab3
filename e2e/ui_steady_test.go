package e2e

import (
	"fmt"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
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
				if (Math.hypot(now.x - was.x, now.y - was.y) > 8) moved.push((e.ariaLabel || e.innerText || e.tagName) + " on " + call?.path);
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

func TestALateAnswerMovesNoControl(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	p.ok("recipe", "add", "report.docx", "--yes")
	p.ok("prepare")
	u := p.openUI()
	u.sees("Agree with their cell")
	home := evaluate[string](u.tab, `location.href.replace(/overview$/, "")`)
	tell(u, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: lateAnswers})
	load := func(page string) {
		u.do(chromedp.Navigate("about:blank"), chromedp.Navigate(home+page))
	}
	for _, page := range []string{"settings", "inbox", "recipes"} {
		load(page)
		u.wantSteady(page, page == "recipes")
	}
	load("changes")
	u.wantSteady("changes", true)
	u.press("Explain")
	u.wantSteady("a figure's explanation", false)
}
