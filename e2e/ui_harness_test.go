package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tieout/tieout/internal/testenv"
)

// ui is the web interface in a browser of its own. It is driven as a person
// would drive it: by what the controls say, with real clicks or real keys.
type ui struct {
	tab
	server *server
	// byKeyboard reaches every control with Tab, and never uses the mouse.
	byKeyboard bool
}

// openUI serves the project's folder and signs in.
func (p *project) openUI() *ui {
	p.t.Helper()
	return p.signInTo(p.serve())
}

// signInTo opens a browser at a server's one-time address.
func (p *project) signInTo(s *server) *ui {
	p.t.Helper()
	u := &ui{tab: watchedTab(p.t, s.origin), server: s}
	u.do(chromedp.EmulateViewport(1400, 900), chromedp.Navigate(s.firstLine))
	u.until("the first page", `document.querySelector("main h1")`)
	return u
}

// watchedTab fails the test if its page asks for anything outside origin, breaks its content policy or throws.
func watchedTab(t *testing.T, origin string) tab {
	t.Helper()
	browser := startChromium(t)
	var lock sync.Mutex
	var faults []string
	err := chromedp.Listen(browser, func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if url := e.Request.URL; !strings.HasPrefix(url, origin+"/") && !strings.HasPrefix(url, "data:") && !strings.HasPrefix(url, "blob:") {
				faults = append(faults, "a request for "+url)
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Text+" "+e.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			if e.Entry.Source != "network" && e.Entry.Level == "error" { // a refusal is logged as a network error
				faults = append(faults, e.Entry.Text)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		lock.Lock()
		defer lock.Unlock()
		if len(faults) > 0 {
			t.Errorf("the page had faults: %q", faults)
		}
	})
	limited, cancel := context.WithTimeout(browser, 2*patience)
	t.Cleanup(cancel)
	return tab{t, limited}
}

// until waits for a JavaScript expression to be truthy, and shows the page if it never is.
func (u *ui) until(what, expression string) {
	u.t.Helper()
	for deadline := time.Now().Add(patience / 2); !evaluate[bool](u.tab, "Boolean("+expression+")"); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.screenshot("failed")
			u.t.Fatalf("waited in vain for %s. The page says:\n%s", what, u.text())
		}
	}
}

// topLayer is the uppermost dialog, or else the page.
const topLayer = `([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body)`

// sees waits until each text is shown.
func (u *ui) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		u.until(fmt.Sprintf("the words %q", text), fmt.Sprintf(`%s.innerText.replace(/\s+/g, " ").includes(%q)`, topLayer, text))
	}
}

// control finds a usable control by its name: an exact one first, and the page's before the sidebar's.
func control(name string) string {
	return fmt.Sprintf(`((name) => {
		const nameOf = (e) => (e.ariaLabel ?? e.labels?.[0]?.textContent ?? e.innerText).replace(/\s+/g, " ").trim();
		const all = [...%s.querySelectorAll("a, button, input, select, textarea, summary")]
			.filter((e) => e.checkVisibility() && e.ariaDisabled !== "true")
			.sort((a, b) => Boolean(a.closest("nav")) - Boolean(b.closest("nav")));
		return all.find((e) => nameOf(e) === name) ?? all.find((e) => nameOf(e).includes(name));
	})(%q)`, topLayer, name)
}

// press works the link, button or checkbox that has a name, once there is one.
func (u *ui) press(name string) {
	u.t.Helper()
	u.pressElement(name, control(name))
}

// pressElement works the element that a JavaScript expression finds.
func (u *ui) pressElement(what, element string) {
	u.t.Helper()
	if u.byKeyboard {
		u.tabTo(what, element)
		if evaluate[bool](u.tab, `document.activeElement.matches("input")`) {
			u.keys(" ")
		} else {
			u.keys(kb.Enter)
		}
		return
	}
	u.hit(what, element, "center", func(at point) { u.do(chromedp.MouseClickXY(at[0], at[1])) })
}

// point is a place in the window.
type point [2]float64

// hit clicks or taps an element, after scrolling it to the given alignment. A live page can move between
// the aim and the click. Such a click is kept from whatever it met instead, and the aim is taken again.
func (u *ui) hit(what, element, alignment string, click func(at point)) {
	u.t.Helper()
	for range 20 {
		u.until("a clear way to "+what, fmt.Sprintf(`((e) => {
			if (!e) return false;
			e.scrollIntoView({block: %q, inline: %[1]q});
			const r = e.getBoundingClientRect(), before = String(window.aim);
			window.aim = [r.x + r.width / 2, r.y + r.height / 2];
			if (before !== String(aim) || document.querySelector(".skeleton") || !e.contains(document.elementFromPoint(...aim))) return false;
			const watching = new AbortController();
			const on = (type, handle) => addEventListener(type, handle, {capture: true, signal: watching.signal});
			let astray = false;
			window.outcome = "";
			window.stopWatching = () => watching.abort();
			// If what was pressed is gone by the release, there is no click at all.
			let pressed;
			on("pointerdown", (event) => { pressed = event.target });
			on("pointerup", () => setTimeout(() => { if (!watching.signal.aborted && !pressed?.isConnected) outcome = "missed" }));
			for (const type of ["pointerdown", "mousedown", "click"]) {
				on(type, (event) => {
					if (astray ||= !e.contains(event.target) || e.ariaDisabled === "true") {
						event.preventDefault();
						event.stopImmediatePropagation();
					}
					if (type === "click") {
						outcome = astray ? "missed" : "hit";
						stopWatching();
					}
				});
			}
			return true;
		})(%s)`, alignment, element))
		click(evaluate[point](u.tab, "window.aim"))
		// A page that the click has loaded knows of no outcome.
		u.until("the click on "+what, `window.outcome !== ""`)
		if !evaluate[bool](u.tab, `window.stopWatching?.(), window.outcome === "missed"`) {
			return
		}
		u.t.Logf("%s moved from under the click", what)
	}
	u.t.Fatalf("%s never holds still", what)
}

// tabTo presses Tab or Shift+Tab until an element has the focus.
func (u *ui) tabTo(what, element string) {
	u.t.Helper()
	for range 400 {
		u.until("the control "+what, element)
		switch evaluate[string](u.tab, fmt.Sprintf(`((e, at) => e === at ? "here" : e && at.compareDocumentPosition(e) & Node.DOCUMENT_POSITION_PRECEDING ? "before" : "after")(%s, document.activeElement)`, element)) {
		case "here":
			return
		case "before":
			u.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
		default:
			u.keys(kb.Tab)
		}
	}
	u.t.Fatalf("Tab never reaches %s", what)
}

// keys types into whatever has the focus.
func (u *ui) keys(keys string) {
	u.t.Helper()
	u.do(chromedp.KeyEvent(keys))
}

// fill replaces the text of the field that has a label. In a list, it chooses by typing.
func (u *ui) fill(label, text string) {
	u.t.Helper()
	field := fmt.Sprintf(`[...%s.querySelectorAll("label")].find((e) => e.textContent === %q && e.control?.checkVisibility())?.control`, topLayer, label)
	u.until("the field "+label, field)
	if u.byKeyboard {
		u.tabTo(label, field)
	}
	evaluate[bool](u.tab, fmt.Sprintf(`((e) => (e.focus(), e.select?.(), true))(%s)`, field))
	if text == "" {
		text = kb.Backspace
	}
	u.keys(text)
}

// goTo follows a link of the sidebar.
func (u *ui) goTo(page string) {
	u.t.Helper()
	link := fmt.Sprintf(`[...document.querySelectorAll("nav a")].find((e) => e.innerText.startsWith(%q))`, page)
	u.until("every dialog to close", `!document.querySelector("dialog")`)
	u.pressElement(page, link)
	u.until("the page "+page, link+`.ariaCurrent`)
}

// audit checks the screen in light and dark, at 400 and 1,400 px: axe-core must find nothing serious, and
// nothing may stick out sideways. If TIEOUT_SCREENSHOTS names a folder, each is also saved there.
func (u *ui) audit(name string) {
	u.t.Helper()
	u.auditIn(name, appearance{400, "dark"}, appearance{400, "light"}, appearance{1400, "dark"}, appearance{1400, "light"})
}

// glance is half an audit, which still has each width and each scheme. It is for screens whose parts are the same at both widths.
func (u *ui) glance(name string) {
	u.t.Helper()
	u.auditIn(name, appearance{400, "dark"}, appearance{1400, "light"})
}

// appearance is a window's width and its colour scheme.
type appearance struct {
	width  int64
	scheme string
}

func (u *ui) auditIn(name string, looks ...appearance) {
	u.t.Helper()
	u.until("the page to load", "!"+topLayer+`.querySelector(".skeleton, .spinning")`)
	if !evaluate[bool](u.tab, `"axe" in window`) {
		axe, err := os.ReadFile("../ui/node_modules/axe-core/axe.min.js")
		if err != nil {
			u.t.Run("audit of "+name, func(t *testing.T) { testenv.Unavailable(t, "axe-core is not installed: run npm install in ui/") })
			return
		}
		evaluate[bool](u.tab, string(axe)+"\n;true")
	}
	for _, look := range looks {
		rules := "{}"
		// A change of colours can break only the rules about colour.
		if look.scheme == "dark" && slices.Contains(looks, appearance{look.width, "light"}) {
			rules = `{runOnly: ["color-contrast", "link-in-text-block"]}`
		}
		u.do(chromedp.EmulateViewport(look.width, 900))
		scheme := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}}
		if _, err := chromedp.Call(u.ctx, emulation.SetEmulatedMedia, scheme); err != nil {
			u.t.Fatal(err)
		}
		faults, err := chromedp.Run(u.ctx, chromedp.Evaluate[[]string](`axe.run(document, {preload: false, resultTypes: ["violations"], ...`+rules+`}).then(({violations}) => violations
				.filter((v) => v.impact === "serious" || v.impact === "critical")
				.map((v) => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary)
				.concat(document.documentElement.scrollWidth > innerWidth ? ["it scrolls sideways"] : []))`, chromedp.EvalAwaitPromise))
		if err != nil || len(faults) > 0 {
			u.t.Errorf("%s, %s at %d px: %s (%v)", name, look.scheme, look.width, strings.Join(faults, "\n"), err)
		}
		u.screenshot(fmt.Sprintf("%s-%s-%d", name, look.scheme, look.width))
	}
}

func (u *ui) screenshot(name string) {
	u.t.Helper()
	folder := os.Getenv("TIEOUT_SCREENSHOTS")
	if folder == "" {
		return
	}
	picture, err := chromedp.Run(u.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o644)
	}
	if err != nil {
		u.t.Error(err)
	}
}
