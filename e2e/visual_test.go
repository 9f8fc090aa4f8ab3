package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/blob"
	ot "github.com/tieout/tieout/internal/office/officetest"
)

const highlights = "Q3 2026 highlights.scene.json"

func highlightsBytes(t *testing.T) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/pages/highlights.scene.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// pagePack has a page that nobody has drawn in tieout. Its layers are not in reading order.
func pagePack(t *testing.T) *project {
	t.Helper()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), highlights: highlightsBytes(t)})
	p.ok("link")
	return p
}

type pageNode struct {
	ID, Type, Text, Fill string
	X, Y, W, H           float64
	Flip                 bool
	Figures              []string
}

// pageRead is a page as the agent is given it.
type pageRead struct {
	Rev   string
	Page  struct{ Changed bool }
	Nodes struct{ Items []pageNode }
	Open  struct{ Items []struct{ ID, Text string } } `json:"open_comments"`
	Error failure
}

func (r pageRead) layer(id string) int {
	return slices.IndexFunc(r.Nodes.Items, func(n pageNode) bool { return n.ID == id })
}

func (r pageRead) node(id string) (n pageNode) {
	if at := r.layer(id); at >= 0 {
		n = r.Nodes.Items[at]
	}
	return n
}

func (p *project) readPage(file string) pageRead {
	p.t.Helper()
	return toolResult[pageRead](p.t, p.asAgent("tieout_pages", "file", file))
}

// editPage sends the agent's edits, and any further arguments as names and values in turn.
func (p *project) editPage(rev, edits string, more ...any) pageRead {
	p.t.Helper()
	return toolResult[pageRead](p.t, p.asAgent("tieout_edit_page", append([]any{"file", highlights, "rev", rev, "edits", json.RawMessage(edits)}, more...)...))
}

func (p *project) mustEditPage(edits string, more ...any) {
	p.t.Helper()
	if r := p.editPage(p.readPage(highlights).Rev, edits, more...); r.Rev == "" {
		p.t.Fatalf("%s: %+v", edits, r.Error)
	}
}

// wantTies holds a file's figures, in reading order, to their cells.
func (p *project) wantTies(file string, want ...string) {
	p.t.Helper()
	var got []string
	for _, f := range p.ok("figures", "--file", file).Figures {
		got = append(got, strings.TrimSpace(f.Text+" "+f.Status+" "+f.Source.Cell))
	}
	if !slices.Equal(got, want) {
		p.t.Fatalf("the figures of %s are %q, want %q", file, got, want)
	}
}

const apacBefore = `{"was": {"ref": "model.xlsx!Regions!B6", "concept": "APAC revenue", "period": "Q2 2026"}}`

func TestAPageIsLinkedCheckedRefreshedRestoredAndRolledLikeAnyDocument(t *testing.T) {
	t.Parallel()
	p := pagePack(t)
	p.wantTies(highlights, "$5.48m linked C4", "$3.64m linked C5", "$2.02m linked C6", "$11.14 million linked C7")
	if f := p.figure("$3.64m"); f.Surface != "page" || f.Where != `text "emea"` {
		t.Errorf("its place is %+v", f)
	}
	p.ok("check")

	p.write("model.xlsx", model(3871, 2019))
	wantKinds(t, p.exits(3, "check").Findings, "stale", "stale")
	released := p.publish()
	want := strings.NewReplacer("$3.64m", "$3.87m", "$11.14", "$11.37").Replace(string(highlightsBytes(t)))
	p.wantFile(highlights, want)
	p.ok("check")
	p.ok("restore", released.ID, "--yes")
	p.wantFile(highlights, string(highlightsBytes(t)))

	next := regions(3642, 2019)
	for i, value := range []any{"Q4 2026", 5730, 3915, 2204, 11849} {
		next.Rows[i+2] = append(next.Rows[i+2], value)
	}
	p.write("model.xlsx", ot.Xlsx(next))
	p.ok("approve", p.ok("roll").Release.ID, "--yes", "--acknowledge")
	const rolled = "Q4 2026 highlights.scene.json"
	p.wantTies(rolled, "$5.73m linked D4", "$3.92m linked D5", "$2.20m linked D6", "$11.85 million linked D7")
	wantText(t, p.text(rolled), "Revenue by region, Q4 2026", "$11.85 million in Q4 2026")
	if r := p.editPage(p.readPage(highlights).Rev, `[{"op": "delete", "id": "note"}]`); r.Error.Code != "issued" {
		t.Errorf("last quarter's page can be edited: %+v", r)
	}
}

func TestAPageIsGuardedAndAMalformedOneIsNamed(t *testing.T) {
	t.Parallel()
	p := pagePack(t)
	h := &hooked{project: p, folder: p.dir, away: t.TempDir()}
	if use := h.begin("Write", map[string]any{"file_path": p.path(highlights), "content": "{}"}); use.Output.Decision != "deny" {
		t.Errorf("a file tool may write a page: %+v", use.Output)
	}
	h.during(func() { p.write(highlights, []byte("{}")) })
	p.wantFile(highlights, string(highlightsBytes(t)))

	p.write("broken.scene.json", bytes.Replace(highlightsBytes(t), []byte(`"opacity": 0.35`), []byte(`"opacity": 35`), 1))
	const fault = "broken.scene.json: line 20, column 109: nodes[13] (disc): opacity must be a number from 0 to 1"
	wantText(t, p.refused("bad_page", "text", "broken.scene.json").Message, fault)
	wantText(t, p.ok("link").Problems[0].Message, fault)
	wantText(t, p.readPage("broken.scene.json").Error.Message, fault)
}

func TestADraftRefusesOldRevisionsAndNeverBringsBackAnOldNumber(t *testing.T) {
	t.Parallel()
	p := pagePack(t)
	first, unchanged := p.readPage(highlights).Rev, p.watch(highlights)
	second := p.editPage(first, `[
		{"op": "update", "id": "story", "set": {"text": "In Q3 2026, total revenue came to $11.14 million."}},
		{"op": "add", "node": {"id": "before", "type": "text", "x": 64, "y": 600, "w": 600, "h": 30, "text": "APAC revenue was {was:$0.00m} in Q2 2026."}}
	]`, "facts", json.RawMessage(apacBefore)).Rev
	for code, refused := range map[string]pageRead{
		"stale_revision":  p.editPage(first, `[{"op": "delete", "id": "story"}]`),
		"bad_edit":        p.editPage(second, `[{"op": "delete", "id": "story"}, {"op": "update", "id": "disc", "set": {"fill": "url(#x)"}}]`),
		"period_mismatch": p.editPage(second, `[{"op": "update", "id": "story", "set": {"text": "APAC made {was} in Q3 2026."}}]`, "facts", json.RawMessage(apacBefore)),
	} {
		if refused.Error.Code != code || p.readPage(highlights).Rev != second {
			t.Errorf("want %s and no change, got %+v", code, refused)
		}
	}
	unchanged()

	// A refresh is published while the draft is open, and takes the place of its release.
	overtaken := p.ok("pages", "save", highlights).Release
	p.write("model.xlsx", model(3871, 2019))
	p.publish()
	if _, _, status := p.run("approve", overtaken.ID, "--yes"); status == 0 || p.editPage(second, `[]`).Error.Code != "stale_revision" {
		t.Error("the page can be written as it was before the refresh")
	}
	saved := p.ok("pages", "save", highlights).Release
	wantKinds(t, saved.Findings)
	wantText(t, p.printed("show", saved.ID), "+story: “In Q3 2026, total revenue came to $11.37 million.”", `$1.88m, in text "before", comes from model.xlsx!Regions!B6`)

	// What is edited after staging is still a draft once the release is published.
	p.mustEditPage(`[{"op": "update", "id": "before", "set": {"text": "APAC revenue was only $1.88m in Q2 2026."}}]`)
	p.ok("approve", saved.ID, "--yes")
	ties := []string{"$5.48m linked C4", "$3.87m linked C5", "$2.02m linked C6", "$11.37 million linked C7", "$1.88m linked B6"}
	p.wantTies(highlights, ties...)
	last := p.ok("pages", "save", highlights).Release
	wantKinds(t, last.Findings)
	p.ok("approve", last.ID, "--yes")
	p.wantTies(highlights, ties...)
	if p.ok("check"); p.readPage(highlights).Page.Changed || p.ok("pages", "save", highlights).Release != nil {
		t.Error("a published draft still has changes")
	}
	p.ok("restore", last.ID, "--yes")
	if r := p.readPage(highlights); r.Page.Changed || strings.Contains(r.node("before").Text, "only") {
		t.Errorf("after restoring, the page is %+v", r)
	}
	p.wantTies(highlights, ties...)
}

func TestSavingAPageFlagsTypedFiguresAndChangedMeanings(t *testing.T) {
	t.Parallel()
	p := pagePack(t)
	p.mustEditPage(`[
		{"op": "update", "id": "emea", "set": {"text": "$4.64m"}},
		{"op": "update", "id": "story", "set": {"text": "Total revenue was $11.14 million in Q2 2026."}}
	]`)
	p.mustEditPage(`[{"op": "update", "id": "label3", "set": {"text": "Africa"}}]`)
	r := p.ok("pages", "save", highlights).Release
	wantKinds(t, r.Findings[:3], "unsourced_figure", "link_in_doubt", "link_in_doubt")
	wantText(t, r.Findings[0].Message, "$4.64m was typed", "Regions!C5")
	if _, _, status := p.run("approve", r.ID, "--yes"); status == 0 {
		t.Error("it was approved with nothing acknowledged")
	}
}

func TestExportsAreSignedAsShownAndTheSlideStaysInStep(t *testing.T) {
	t.Parallel()
	o := withKey(pagePack(t))
	const slide = "Q3 2026 highlights.pptx"
	o.mustEditPage(`[{"op": "delete", "id": "disc"}]`)
	said := o.asAgent("tieout_save_page", "file", highlights, "exports", []string{"svg", "pptx"})
	id := toolResult[struct{ Release struct{ ID string } }](t, said).Release.ID

	// A release that shows the page, and would export another file, is not signed.
	var content struct {
		Body struct {
			Plan struct{ Steps []struct{ New string } }
		}
	}
	body := o.sql("SELECT body FROM proposals WHERE id = ?", id)
	if err := json.Unmarshal(body, &content); err != nil {
		t.Fatal(err)
	}
	steps := content.Body.Plan.Steps
	forged := bytes.Replace(body, []byte(steps[2].New), []byte(steps[0].New), 1)
	digest := blob.Hash(forged)
	o.sql("INSERT INTO proposals SELECT NULL, ?, project, kind, state, note, ?, ? FROM proposals WHERE id = ?", "r-"+digest[:10], digest, forged, id)
	o.refused("not_genuine", "approve", "r-"+digest[:10], "--yes", "--passphrase-file", o.passphraseFile)

	o.signs("approve", id)
	o.verifies(o.export(id), "ok", "ok", "ok")
	o.wantTies(slide, "$2.02m linked C6", "$5.48m linked C4", "$3.64m linked C5", "$11.14 million linked C7")
	o.write("model.xlsx", model(3871, 2019))
	wantKinds(t, o.ok("pages", "export", highlights, "--format", "html").Release.Findings, "stale", "stale")
	o.release()
	wantText(t, o.text(slide), "$3.87m", "$11.37 million")

	o.write("Q3 2026 highlights.svg", []byte("someone's own work"))
	again := o.ok("pages", "export", highlights, "--format", "svg,pptx").Release
	wantKinds(t, again.Findings, "overwrites")
	wantText(t, again.Findings[0].Message, "highlights.svg")
	o.refused("bad_input", "pages", "export", highlights, "--format", "pdf")
}

func TestAPagesPicturesAreDrawnAgainUnlessSomeoneChangedThem(t *testing.T) {
	t.Parallel()
	o := withKey(pagePack(t))
	const svg, html = "Q3 2026 highlights.svg", "Q3 2026 highlights.html"
	o.signs("approve", o.ok("pages", "export", highlights, "--format", "svg,html").Release.ID)
	first := string(o.read(svg))

	o.write("model.xlsx", model(3871, 2019))
	refreshed := o.ok("prepare").Release
	wantKinds(t, refreshed.Findings)
	o.ok("watch", "--once")
	o.signs("approve", refreshed.ID)
	o.verifies(o.export(refreshed.ID), "ok", "ok", "ok")
	for _, picture := range []string{svg, html} {
		if text := string(o.read(picture)); !strings.Contains(text, "$3.87m") || strings.Contains(text, "$3.64m") {
			t.Errorf("%s is not drawn again: %s", picture, text)
		}
	}
	o.signs("restore", refreshed.ID)
	o.wantFile(svg, first)

	own := strings.Replace(first, "</svg>", "<!-- touched up --></svg>", 1)
	o.write(svg, []byte(own))
	refreshed = o.ok("prepare").Release
	wantKinds(t, refreshed.Findings, "not_redrawn")
	o.signs("approve", refreshed.ID)
	o.wantFile(svg, own)

	o.mustEditPage(`[{"op": "delete", "id": "disc"}]`)
	saved := o.ok("pages", "save", highlights).Release
	wantKinds(t, saved.Findings, "not_redrawn")
	o.signs("approve", saved.ID)
	if text := string(o.read(html)); !strings.Contains(text, "$3.87m") || strings.Contains(text, `data-id="disc"`) {
		t.Errorf("%s does not follow the saved page: %s", html, text)
	}
	o.wantFile(svg, own)
	if stdout, _, _ := o.run("check", "--json"); !strings.Contains(stdout, svg) || strings.Contains(stdout, html) {
		t.Errorf("check must list the picture that was changed, and no other: %s", stdout)
	}
}

func TestNoReleaseLeavesAPagesPictureBehind(t *testing.T) {
	t.Parallel()
	o := withKey(pagePack(t))
	const svg = "Q3 2026 highlights.svg"
	o.write("model.xlsx", model(3871, 2019))
	early := o.ok("prepare").Release.ID
	o.signs("approve", "--acknowledge", o.ok("pages", "export", highlights, "--format", "svg").Release.ID)
	if state := o.ok("show", early).Release.State; state != "superseded" {
		t.Errorf("a refresh that knows nothing of the picture is %s", state)
	}

	stale := o.ok("prepare").Release.ID
	o.write("brand.json", []byte(`{"accent": "AA0000"}`))
	restaged := o.ok("watch", "--once").Release
	if restaged == nil || restaged.ID == stale {
		t.Fatalf("watch does not replace a release that draws in the old brand: %+v", restaged)
	}
	wantKinds(t, restaged.Findings, "not_redrawn")
	mustAll(t, os.Remove(o.path("brand.json")))

	o.signs("approve", o.ok("prepare").Release.ID)
	o.signs("approve", o.ok("edit", highlights, "--old", "good cover", "--new", "ample cover").Release.ID)
	wantText(t, string(o.read(svg)), "$3.87m", "ample")
	o.write("model.xlsx", modelWithQ4(4100))
	o.signs("approve", o.ok("prepare").Release.ID)
	o.signs("approve", "--acknowledge", o.ok("roll", highlights, "--in-place").Release.ID)
	wantText(t, string(o.read(svg)), "Q4 2026", "$4.10m")
}

func TestAPageIsCreatedFromASpecWithItsFiguresTied(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019)})
	p.ok("approve", p.ok("create", p.outside("example.json", p.printed("create", "--example", "page"))).Release.ID, "--yes")
	if figures := p.ok("link").Figures; len(figures) != 3 || slices.ContainsFunc(figures, func(f shownFigure) bool { return f.Source.Cell == "" && !f.Accepted }) {
		t.Errorf("the example's figures are %+v", figures)
	}

	// This one is in Workroom's shape.
	spec := func(old, replacement string) string {
		return p.outside("spec.json", strings.Replace(`{"version": 1, "kind": "scene", "path": "pages/apac.scene.json", "facts": `+apacBefore+`,
			"scene": {"version": 1, "canvas": {"w": 800, "h": 400}, "nodes": [
				{"id": "value", "type": "text", "x": 40, "y": 80, "w": 400, "h": 60, "size": 48, "text": "{was:$#,##0}"},
				{"id": "label", "type": "text", "x": 40, "y": 40, "w": 400, "h": 30, "text": "APAC, Q2 2026"}
			]}}`, old, replacement, 1))
	}
	for _, c := range []struct{ code, old, new, place string }{
		{"period_mismatch", "APAC, Q2", "APAC, Q3", "scene.nodes[0].text"},
		{"untied_figure", "APAC, Q2 2026", "APAC, up 12%", "scene.nodes[1].text"},
		{"bad_spec", `"size": 48`, `"size": 4800`, "scene.nodes[0].size"},
		{"overflow", `"y": 40`, `"y": 390`, "scene.nodes[1]"},
	} {
		wantText(t, p.refused(c.code, "create", spec(c.old, c.new)).Message, c.place)
	}
	created := p.ok("create", spec("", "")).Release
	p.ok("approve", created.ID, "--yes")
	p.wantTies("pages/apac.scene.json", "$1,875,000 linked B6")
	p.ok("restore", created.ID, "--yes")
	if _, err := os.Stat(p.path("pages")); err == nil {
		t.Error("restoring left the page's folder")
	}
}

func TestAnInsertedFigureIsFlaggedIfItsWordsNameAnotherLineOrPeriod(t *testing.T) {
	t.Parallel()
	p := pagePack(t)
	const emea = `{"emea": {"ref": "model.xlsx!Regions!C5", "concept": "EMEA revenue", "period": "Q3 2026"}}`
	p.mustEditPage(`[
		{"op": "delete", "id": "story"},
		{"op": "add", "node": {"id": "caption", "type": "text", "x": 64, "y": 420, "w": 300, "h": 30, "text": "EMEA"}},
		{"op": "add", "node": {"id": "value", "type": "text", "x": 64, "y": 500, "w": 300, "h": 48, "size": 40, "text": "{emea:$0.0m}"}}
	]`, "facts", json.RawMessage(emea))
	for caption, want := range map[string]string{"Sales in EMEA": "", "Europe": "", "EMEA, ahead of APAC": "", "APAC, our newest market": "APAC", "EMEA in Q2 2026": "Q2 2026"} {
		p.mustEditPage(`[{"op": "update", "id": "caption", "set": {"text": "` + caption + `"}}]`)
		doubts := ""
		for _, f := range p.ok("pages", "save", highlights).Release.Findings {
			if f.Kind == "link_in_doubt" && strings.HasPrefix(f.Message, "$3.6m") {
				doubts += f.Message
			}
		}
		if !strings.Contains(doubts, want) || want == "" && doubts != "" {
			t.Errorf("under %q, the doubts are %q, want %q", caption, doubts, want)
		}
	}
}
