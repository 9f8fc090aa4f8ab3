package e2e

import (
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// pageEditor is the editor of one page, worked with a mouse, a finger or the keyboard.
type pageEditor struct {
	*ui
	project *project
	file    string
	byTouch bool
}

// open goes to a page from the list.
func (e *pageEditor) open(file string) {
	e.t.Helper()
	e.file = file
	e.goTo("Pages")
	e.push(strings.TrimSuffix(file, ".scene.json"))
	e.ready()
}

func (e *pageEditor) ready() {
	e.t.Helper()
	e.until("the page to fit its stage", `document.querySelector(".visual-sheet")?.offsetWidth < document.querySelector(".visual-stage")?.offsetWidth`)
}

func (e *pageEditor) useTouch(on bool) {
	e.t.Helper()
	e.byTouch = on
	if _, err := chromedp.Call(e.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: on}); err != nil {
		e.t.Fatal(err)
	}
}

// trace presses at the first point of the window, moves through the others, and lets go after calling held.
func (e *pageEditor) trace(held func(), points ...point) {
	e.t.Helper()
	send := func(mouse input.DispatchMouseEventType, touch input.DispatchTouchEventType, at point) {
		var err error
		switch {
		case !e.byTouch:
			_, err = chromedp.Call(e.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: mouse, X: at[0], Y: at[1], Button: "left", Buttons: 1, ClickCount: 1})
		case touch == "touchEnd":
			_, err = chromedp.Call(e.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: touch, TouchPoints: []*input.TouchPoint{}})
		default:
			_, err = chromedp.Call(e.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: touch, TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1]}}})
		}
		if err != nil {
			e.t.Fatal(err)
		}
	}
	send("mousePressed", "touchStart", points[0])
	for _, at := range points[1:] {
		send("mouseMoved", "touchMove", at)
	}
	if held != nil {
		held()
	}
	send("mouseReleased", "touchEnd", points[len(points)-1])
}

// push works a control in the present way.
func (e *pageEditor) push(name string) {
	e.t.Helper()
	if !e.byTouch {
		e.press(name)
		return
	}
	e.hit(name, control(name), "nearest", func(at point) { e.trace(nil, at) })
}

// drag traces points that are in the page's own pixels. One point is a click or a tap.
func (e *pageEditor) drag(held func(), points ...point) {
	e.t.Helper()
	sheet := evaluate[[3]float64](e.tab, `((s, r = s.getBoundingClientRect()) => [r.x, r.y, r.width / s.viewBox.baseVal.width])(document.querySelector(".visual-shapes"))`)
	var shown []point
	for i, at := range points {
		at = point{sheet[0] + at[0]*sheet[2], sheet[1] + at[1]*sheet[2]}
		if i > 0 {
			shown = append(shown, point{(shown[len(shown)-1][0] + at[0]) / 2, (shown[len(shown)-1][1] + at[1]) / 2})
		}
		shown = append(shown, at)
	}
	e.trace(held, shown...)
}

// onPage presses keys with the page in focus.
func (e *pageEditor) onPage(keys string, modifiers ...chromedp.Modifier) {
	e.t.Helper()
	e.tabTo("the page", `document.querySelector(".visual-stage")`)
	e.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// stored returns the draft as the agent would read it, once every edit has arrived.
func (e *pageEditor) stored() pageRead {
	e.t.Helper()
	e.until("the edits to be stored", `document.querySelector(".visual-standing")?.ariaBusy === "false"`)
	return e.project.readPage(e.file)
}

// wantNode holds a node's box to within a pixel or two, which is what a pointer can aim at.
func (e *pageEditor) wantNode(after, id string, x, y, w, h float64) pageNode {
	e.t.Helper()
	n := e.stored().node(id)
	for i, got := range []float64{n.X, n.Y, n.W, n.H} {
		if want := []float64{x, y, w, h}[i]; got < want-2 || got > want+2 {
			e.screenshot("failed")
			e.t.Fatalf("after %s, %s is %+v; want it at %v, %v and %v by %v", after, id, n, x, y, w, h)
		}
	}
	return n
}
