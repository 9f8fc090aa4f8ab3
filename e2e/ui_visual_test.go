package e2e

import (
	"bytes"
	"fmt"
	stdimage "image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tieout/tieout/internal/testenv"
)

const sketch = `{"version": 1, "canvas": {"w": 1000, "h": 600}, "nodes": [
	{"id": "post", "type": "rect", "x": 703, "y": 37, "w": 134, "h": 90, "fill": "accent"},
	{"id": "words", "type": "text", "x": 60, "y": 500, "w": 560, "h": 40, "text": "Draft"}
]}`

func TestThePageEditorWorksByMouseTouchAndKeyboard(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019)})
	ways := []string{"mouse", "touch", "keyboard"}
	for _, way := range ways {
		p.write(way+".scene.json", []byte(sketch))
	}
	p.ok("link")
	e := &pageEditor{ui: p.openUI(), project: p}
	for _, way := range ways {
		t.Log("by", way)
		e.byKeyboard = way == "keyboard"
		e.open(way + ".scene.json")
		e.useTouch(way == "touch")
		first := e.stored()
		if e.byKeyboard {
			e.shapeByKeys()
		} else {
			e.shapeByPointer()
		}
		e.arrange()
		e.write()
		e.undo(first)
		e.comment(way)
		e.push("Save…")
		e.sees("$3.64m, in text \"words\", comes from model.xlsx!Regions!C5")
		e.useTouch(false)
	}
	p.ok("approve", p.ok("releases").Releases[0].ID, "--yes")
	p.wantTies(e.file, "$3.64m linked C5")
	told := (&hooked{project: p, folder: p.dir, away: t.TempDir()}).send(map[string]any{"hook_event_name": "UserPromptSubmit", "prompt": "Go on"})
	wantText(t, told.Output.Context, `on "mouse.scene.json" [words]: "Shorter, by mouse"`, "by touch", "by keyboard")

	e.byKeyboard = false
	e.open("mouse.scene.json")
	e.copyACard()
	p.write("card.scene.json", []byte(sketch))
	e.open("card.scene.json")
	e.writeInAShape()
	e.bandText()
}

func (e *pageEditor) writeInAShape() {
	e.t.Helper()
	e.drag(nil, point{770, 80})
	// Without its character, which the protocol would type even though the page has taken the key.
	for _, step := range []input.DispatchKeyEventType{"rawKeyDown", "keyUp"} {
		tell(e.ui, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: step, Key: "Enter", Code: "Enter", WindowsVirtualKeyCode: 13})
	}
	e.until("the new text to open", `document.activeElement.matches(".visual-typing")`)
	e.keys("Sales" + kb.Escape)
	if n := e.wantNode("Enter on a shape", "text-1", 715, 69, 110, 26); n.Text != "Sales" {
		e.t.Errorf("the shape has the text %q", n.Text)
	}
}

// bandText draws bands round the letters of words, whose box is far wider than they are.
func (e *pageEditor) bandText() {
	e.t.Helper()
	e.drag(nil, point{20, 460}, point{85, 580})
	e.until("a band across half the letters to select nothing", `!document.querySelector(".visual-frames > *")`)
	e.drag(nil, point{20, 460}, point{200, 580})
	e.until("a band round the letters to select the text", `document.querySelector(".visual-frames > rect[width='560']")`)
	e.onPage(kb.ArrowRight, chromedp.ModifierShift)
	e.wantNode("a nudge", "words", 70, 500, 560, 40)
	e.wantNode("a nudge of another shape", "text-1", 715, 69, 110, 26)
}

// copyACard writes a figure in post, copies the two, and gives the copy another figure.
func (e *pageEditor) copyACard() {
	e.t.Helper()
	insert := func(words, shown string) {
		e.push("Insert a figure")
		e.fill("Find a cell by its headings", words+kb.Enter)
		e.push(shown)
		e.push("Insert")
		e.until(shown+" on the page", `[...document.querySelectorAll(".visual-shapes .visual-figure")].some((f) => f.textContent === "`+shown+`")`)
	}
	e.push("Layers")
	e.push("Rectangle “post”")
	insert("Americas Q3", "$5.48m")
	e.wantNode("inserting into a shape", "text-1", 715, 69, 110, 26)
	e.push("Also select Rectangle “post”")
	e.onPage("cv", chromedp.ModifierCtrl)
	e.until("the copy", `document.querySelector(".visual-shapes [data-id=text-4] .visual-figure")`)
	e.push("$5.48m") // the copy, which is in front
	insert("APAC Q3", "$2.02m")
	if r := e.stored(); r.node("text-1").Text != "$5.48m" || r.node("text-4").Text != "$2.02m" || r.node("rect-3").X != 719 {
		e.t.Errorf("after copying a card, the page has %+v", r.Nodes.Items)
	}
}

// shapeByPointer and shapeByKeys both leave rect-1 at 703, 200, and 200 by 100.
func (e *pageEditor) shapeByPointer() {
	e.t.Helper()
	e.push("Line")
	e.drag(nil, point{100, 440}, point{260, 380})
	if !e.wantNode("drawing", "line-1", 100, 380, 160, 60).Flip {
		e.t.Error("a line that was drawn upwards falls")
	}
	e.push("Ellipse")
	e.drag(nil, point{560, 330})
	e.wantNode("a click", "ellipse-1", 560, 330, 140, 140)
	e.push("Rectangle")
	e.drag(nil, point{80, 160}, point{200, 230})
	e.wantNode("drawing", "rect-1", 80, 160, 120, 70)
	e.drag(nil, point{200, 230}, point{280, 260})
	e.wantNode("resizing", "rect-1", 80, 160, 200, 100)

	guided := func() { e.until("a guide", `document.querySelector(".visual-guide[x1='703']")`) }
	e.drag(guided, point{180, 210}, point{807, 250})
	if n := e.wantNode("moving", "rect-1", 703, 200, 200, 100); n.X != 703 {
		e.t.Errorf("it did not snap: %+v", n)
	}
	e.push("Nudge right")
	if n := e.stored().node("rect-1"); n.X != 704 {
		e.t.Errorf("after a nudge it is %+v", n)
	}
	e.drag(nil, point{660, 10}, point{960, 320})
	e.until("a band to select two shapes", `document.querySelectorAll(".visual-frames > rect:not(.visual-all)").length === 2`)
}

func (e *pageEditor) shapeByKeys() {
	e.t.Helper()
	e.push("Line")
	e.onPage("o" + "r")
	e.wantNode("a tool's button", "line-1", 380, 300, 240, 0)
	e.wantNode("a key", "ellipse-1", 430, 230, 140, 140)
	e.onPage(strings.Repeat(kb.ArrowLeft+kb.ArrowUp, 4), chromedp.ModifierAlt, chromedp.ModifierShift)
	e.onPage(strings.Repeat(kb.ArrowUp, 3), chromedp.ModifierShift)
	e.wantNode("resizing", "rect-1", 380, 200, 200, 100)
	e.fill("X", "690"+kb.Enter)
	e.onPage(kb.ArrowRight, chromedp.ModifierCtrl)
	if n := e.stored().node("rect-1"); n.X != 703 {
		e.t.Errorf("it did not snap: %+v", n)
	}
	e.onPage(kb.ArrowRight)
	if n := e.stored().node("rect-1"); n.X != 704 {
		e.t.Errorf("after a nudge it is %+v", n)
	}
	e.push("Layers")
	e.push("Also select Rectangle “post”")
	e.push("Design")
}

// arrange starts with post and rect-1 selected.
func (e *pageEditor) arrange() {
	e.t.Helper()
	e.push("Align top")
	e.push("Fill: Ink")
	if n := e.wantNode("aligning", "rect-1", 704, 37, 200, 100); n.Fill != "ink" {
		e.t.Errorf("its fill is %s", n.Fill)
	}
	e.push("Layers")
	e.push("Rectangle “rect-1”")
	if e.byKeyboard {
		e.onPage("{")
		e.onPage("d", chromedp.ModifierCtrl)
		e.onPage("p" + kb.Delete)
	} else {
		e.push("Send to the back")
		e.push("Design")
		e.push("Duplicate")
		e.drag(nil, point{630, 400})
		e.push("Delete")
	}
	if r := e.stored(); r.layer("rect-1") != 0 || r.node("rect-2").X != 720 || r.layer("ellipse-1") >= 0 {
		e.t.Fatalf("after restacking, duplicating and deleting, the page has %+v", r.Nodes.Items)
	}
}

func (e *pageEditor) write() {
	e.t.Helper()
	if e.byKeyboard {
		e.onPage("nnn" + kb.Enter)
	} else {
		e.drag(nil, point{200, 520})
		e.drag(nil, point{200, 520})
	}
	e.until("the text to open", `document.activeElement.matches(".visual-typing")`)
	// The protocol types a key's character even if the page has taken the key, so Enter leaves a line break.
	e.keys(strings.Repeat(kb.Backspace, 6) + "EMEA <b>made in Q3" + strings.Repeat(kb.ArrowLeft, 5))
	if e.byKeyboard {
		e.keys(kb.Escape + "f")
	} else {
		e.push("Insert a figure")
	}
	e.fill("Find a cell by its headings", "EMEA Q3")
	e.until("the best cell first", `document.querySelector(".visual-cells button")?.innerText.includes("C5")`)
	e.push("Regions!C5")
	e.push("$3.64m")
	e.push("Insert")
	e.until("the figure on the page", `document.querySelector(".visual-shapes .visual-figure")`)
	if n := e.stored().node("words"); n.Text != "EMEA <b>made $3.64m in Q3" || !slices.Equal(n.Figures, []string{"$3.64m"}) {
		e.t.Fatalf("the text is %+v", n)
	}
}

// undo takes back one step by pointer. By keyboard it takes back all of them, after a reload.
func (e *pageEditor) undo(first pageRead) {
	e.t.Helper()
	last := e.stored()
	if e.byKeyboard {
		e.do(chromedp.Reload())
		e.ready()
		e.sees("EMEA <b>made $3.64m in Q3")
		const enough = 25
		e.onPage(strings.Repeat("z", enough), chromedp.ModifierCtrl)
		if got := e.stored(); !reflect.DeepEqual(got.Nodes, first.Nodes) || got.Page.Changed {
			e.t.Fatalf("undoing everything gives %+v, want %+v", got, first)
		}
		e.onPage(strings.Repeat("y", enough), chromedp.ModifierCtrl)
	} else {
		e.push("Undo")
		e.sees("EMEA <b>made in Q3")
		e.push("Redo")
	}
	if got := e.stored(); !reflect.DeepEqual(got.Nodes, last.Nodes) {
		e.t.Fatalf("redoing gives %+v, want %+v", got, last)
	}
}

func (e *pageEditor) comment(way string) {
	e.t.Helper()
	e.push("Layers")
	e.push("EMEA <b>made $3.64m in Q3")
	e.push("Comments")
	e.fill("Comment for the agent", "Shorter, by "+way)
	e.push("Send")
	e.sees("Comments (1)")
}

func TestTheOwnerAndTheAgentShareAPageAndItsExportsLookTheSame(t *testing.T) {
	t.Parallel()
	p := pagePack(t)
	p.write("brand.json", []byte(`{"accent": "0F766E"}`))
	e := &pageEditor{ui: p.openUI(), project: p}
	e.open(highlights)
	e.sees("Linked")
	e.do(chromedp.EmulateViewport(2000, 1000))
	e.press("Underline the figures")
	e.press("show the real size")
	e.until("the real size", `document.querySelector(".visual-sheet").offsetWidth === 1280`)
	drawn := pictureOf(e.tab, ".visual-sheet")
	e.press("fit the page")
	e.press("Underline the figures")
	e.do(chromedp.EmulateViewport(1400, 900))
	e.ready()

	e.press("Export")
	e.press("SVG")
	e.press("HTML")
	e.press("Review the export")
	e.until("the picture", `document.querySelector(".page-picture img")`)
	e.press("Approve and publish")
	e.sees("Published. 3 files were written.")
	e.open(highlights)
	e.meetTheAgent()
	e.startAnother()

	stem := p.path(strings.TrimSuffix(highlights, ".scene.json"))
	for _, format := range []string{".svg", ".html"} {
		exported := openTab(e.ctx, t, stem+format, chromedp.EmulateViewport(1280, 720))
		wantText(t, evaluate[string](exported, `document.querySelector("[data-id=note]").textContent`), hostileNote)
		wantSamePicture(t, format, drawn, pictureOf(exported, "svg"))
	}
	t.Run("PowerPoint", func(t *testing.T) {
		wantText(t, p.text(stem+".pptx"), hostileNote)
		if faults := testenv.Validate(t, stem+".pptx"); len(faults) > 0 {
			t.Errorf("the slide is not valid: %s", faults)
		}
		testenv.Fonts(t, "Carlito")
		render := exec.Command(testenv.Program(t, "pdftoppm"), "-png", "-scale-to-x", "1280", "-scale-to-y", "720", "-singlefile", "-")
		render.Stdin = bytes.NewReader(testenv.NewLibreOffice(t).Convert(t, stem+".pptx", "pdf"))
		slide, err := render.Output()
		if err != nil {
			t.Fatal(err)
		}
		wantSamePicture(t, ".pptx", drawn, slide)
	})
}

const hostileNote = `</text><script>alert("x")</script> & <a:t>{draft}</a:t>`

func (e *pageEditor) meetTheAgent() {
	e.t.Helper()
	p := e.project
	// The agent moves another shape in the middle of the owner's drag, and then the very same one.
	e.drag(func() { p.mustEditPage(`[{"op": "update", "id": "tile", "set": {"y": 470}}]`) }, point{1150, 520}, point{1150, 500})
	if r := e.stored(); r.node("disc").Y == 440 || r.node("tile").Y != 470 {
		e.t.Fatalf("one of two edits was lost: %+v", r.Nodes.Items)
	}
	e.drag(func() { p.mustEditPage(`[{"op": "update", "id": "disc", "set": {"x": 1111}}]`) }, point{1150, 500}, point{1000, 500})
	e.sees("Your last change was not made")
	if x := e.stored().node("disc").X; x != 1111 {
		e.t.Fatalf("the owner overwrote the agent: x is %v", x)
	}
	e.press("Make my change anyway")
	if x := e.stored().node("disc").X; x > 900 {
		e.t.Fatalf("x is still %v", x)
	}
	e.press("Undo")

	e.press("Comments")
	e.fill("Comment for the agent", "Say where it is from")
	e.press("Send")
	e.sees("Comments (1)")
	comment := e.stored().Open.Items[0]
	p.mustEditPage(`[{"op": "update", "id": "note", "set": {"text": "From the management accounts"}}]`,
		"answers", []map[string]string{{"id": comment.ID, "reply": "I have changed the note."}})
	e.sees("From the management accounts", "I have changed the note.")
	e.screenshot("page-comments")
	e.press("Layers")
	e.press("$3.64m")
	e.screenshot("page-layers")
	e.press("Design")
	e.drag(nil, point{30, 160}, point{840, 410})
	e.audit("page-editor")
	e.press("Save…")
	e.until("both pictures", `document.querySelectorAll(".page-picture img").length === 2`)
	e.screenshot("page-release")
}

func (e *pageEditor) startAnother() {
	e.t.Helper()
	e.goTo("Pages")
	e.sees("Waiting for approval")
	e.until("its picture", `document.querySelector(".visual-thumbnail img")?.complete`)
	e.screenshot("page-list")
	e.press("New page")
	e.fill("Name", highlights+kb.Enter)
	e.sees("There is already a page")
	e.fill("Name", "Board/Outlook"+kb.Enter)
	e.file = "Board/Outlook.scene.json"
	e.ready()
	e.press("Text")
	e.drag(nil, point{100, 300})
	e.keys("Steady" + kb.Escape)
	e.press("Layers")
	e.press("Insert a figure")
	e.sees("Regions!C5")
	e.screenshot("page-cells")
	e.press("Regions!C5")
	e.fill("Or a format of your own", "0.0%")
	e.sees("would be shown as")
	e.audit("page-figure")
	e.press("Close")
	if r := e.stored(); r.node("title").Text != "Outlook" || r.node("text-1").Text != "Steady" {
		e.t.Fatalf("the new page has %+v", r.Nodes.Items)
	}
	e.press("Discard")
	e.sees("Discard the draft?")
	e.press("Discard")
	e.sees("New page")
	if _, err := os.Stat(e.project.path("Board")); err == nil || e.project.readPage(e.file).Error.Code != "not_found" {
		e.t.Error("something is left of a page that was discarded")
	}
}

func pictureOf(b tab, selector string) []byte {
	b.t.Helper()
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err != nil {
		b.t.Fatal(err)
	}
	whole, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		b.t.Fatal(err)
	}
	at := evaluate[[2]int](b, fmt.Sprintf(`((r) => [Math.round(r.x), Math.round(r.y)])(document.querySelector(%q).getBoundingClientRect())`, selector))
	var cut bytes.Buffer
	part := whole.(interface {
		SubImage(stdimage.Rectangle) stdimage.Image
	}).SubImage(stdimage.Rect(0, 0, 1280, 720).Add(stdimage.Pt(at[0], at[1])))
	if err := png.Encode(&cut, part); err != nil {
		b.t.Fatal(err)
	}
	return cut.Bytes()
}

// wantSamePicture compares the mean colour of each square of 16 pixels. That forgives
// smoothing and the kerning that LibreOffice adds, and the test shows that it does not forgive a shift of 4 pixels.
func wantSamePicture(t *testing.T, name string, want, got []byte) {
	t.Helper()
	const side, allowed = 16, 48
	var pictures [2]stdimage.Image
	for i, data := range [][]byte{want, got} {
		var err error
		if pictures[i], err = png.Decode(bytes.NewReader(data)); err != nil {
			t.Fatal(err)
		}
		if folder := os.Getenv("TIEOUT_SCREENSHOTS"); folder != "" {
			_ = os.WriteFile(filepath.Join(folder, "export"+[]string{".editor", name}[i]+".png"), data, 0o644) // only for looking at
		}
	}
	worst := func(shift int) (most int) {
		for top := 0; top < 720-side; top += side {
			for left := 0; left < 1280; left += side {
				var sums [3]int
				for i := range side * side {
					r, g, b, _ := pictures[0].At(left+i%side, top+i/side).RGBA()
					r2, g2, b2, _ := pictures[1].At(left+i%side, top+i/side+shift).RGBA()
					sums = [3]int{sums[0] + int(r) - int(r2), sums[1] + int(g) - int(g2), sums[2] + int(b) - int(b2)}
				}
				most = max(most, slices.Max(sums[:]), -slices.Min(sums[:]))
			}
		}
		return most / side / side >> 8
	}
	same, shifted := worst(0), worst(4)
	t.Logf("%s differs from the editor by at most %d of 255 in a square; shifted, by %d", name, same, shifted)
	if same > allowed || shifted <= allowed {
		t.Errorf("%s does not look like the editor, or the comparison cannot tell", name)
	}
}
