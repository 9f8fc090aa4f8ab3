package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	raster "image"
	"image/png"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/testenv"
)

const gallerySpec = "testdata/create/gallery.yaml"

// modelOnly is a folder with the sample's workbook and a picture.
func modelOnly(t *testing.T) *project {
	t.Helper()
	files, err := sample.Files()
	var picture bytes.Buffer
	if err != nil || png.Encode(&picture, raster.NewGray(raster.Rect(0, 0, 9, 5))) != nil {
		t.Fatal(err)
	}
	return newProject(t, map[string][]byte{"model.xlsx": files[0].Data, "plant.png": picture.Bytes()})
}

// creates stages a spec and approves it.
func (p *project) creates(spec string) *staged {
	p.t.Helper()
	p.write("spec.yaml", []byte(spec))
	return p.ok("approve", p.ok("create", "spec.yaml").Release.ID, "--yes", "--acknowledge").Release
}

func (p *project) refusesSpec(code, spec string) failure {
	p.t.Helper()
	p.write("spec.yaml", []byte(spec))
	return p.refused(code, "create", "spec.yaml")
}

func (p *project) getsModel(next func() (sample.File, string, error)) {
	p.t.Helper()
	workbook, _, err := next()
	if err != nil {
		p.t.Fatal(err)
	}
	p.write("model.xlsx", workbook.Data)
}

// rewritesPart changes a file as its owner would in Office.
func (p *project) rewritesPart(name, part, old, with string) {
	p.t.Helper()
	content := p.partOf(name, part)
	pkg, _ := opc.Open(p.read(name))
	data, err := pkg.Rewrite(map[string][]byte{part: []byte(strings.Replace(content, old, with, 1))})
	if err != nil || !strings.Contains(content, old) {
		p.t.Fatalf("%q in %s: %v", old, part, err)
	}
	p.write(name, data)
}

func (p *project) partOf(name, part string) string {
	p.t.Helper()
	pkg, err := opc.Open(p.read(name))
	if err != nil {
		p.t.Fatal(err)
	}
	content, _ := pkg.Read(part) // a part that is not there is empty
	return string(content)
}

func readGallery(t *testing.T) string {
	t.Helper()
	spec, err := os.ReadFile(gallerySpec)
	if err != nil {
		t.Fatal(err)
	}
	return string(spec)
}

func TestCreatedFiguresAreLinkedAndThenRefreshAndRoll(t *testing.T) {
	t.Parallel()
	p := modelOnly(t)
	p.write("spec.yaml", []byte(readGallery(t)))
	r := p.ok("create", "spec.yaml").Release
	if _, err := os.Stat(p.path("board")); err == nil || len(r.Files) != 4 {
		t.Fatalf("staging wrote something, or staged %v", r.Files)
	}
	wantText(t, p.printed("show", r.ID), "$12.1m ← model.xlsx!P&L!D6", "an estimate", "The top 3 regions")
	p.ok("approve", r.ID, "--yes")

	counts := map[string]int{}
	for _, f := range p.ok("link").Figures {
		if counts[f.Status]++; f.Status != "linked" && !f.Accepted && f.Text != "3" {
			t.Errorf("%s at %s is %s", f.Text, f.Where, f.Status)
		}
	}
	if questions := p.ok("questions").Questions; len(questions) > 0 || counts["linked"] < 190 || counts["calculated"] < 10 {
		t.Errorf("%v, and questions: %v", counts, questions)
	}
	p.ok("check")

	// Restoring takes away the files, their folder and their links, and can be undone.
	undo := p.ok("restore", r.ID, "--yes").Restore
	if _, err := os.Stat(p.path("board")); err == nil || len(p.ok("link").Figures) > 0 {
		t.Error("something is left after the restore")
	}
	p.ok("restore", undo.ID, "--yes")

	p.getsModel(sample.Revised)
	for _, c := range p.publish().Changes {
		if c.Action != "update" {
			t.Errorf("%+v", c)
		}
	}
	afresh := modelOnly(t)
	afresh.getsModel(sample.Revised)
	afresh.creates(readGallery(t))
	figures := func(p *project) (texts []string) {
		for _, f := range p.ok("figures").Figures {
			texts = append(texts, f.Text)
		}
		return texts
	}
	if got, want := figures(p), figures(afresh); !slices.Equal(got, want) || got == nil {
		t.Errorf("refreshed:\n%q\nand made afresh:\n%q", got, want)
	}

	p.getsModel(sample.NextQuarter)
	p.ok("approve", p.ok("roll", "--to", "next/").Release.ID, "--yes", "--acknowledge")
	for _, f := range p.ok("link").Figures {
		if f.Status != "linked" && !f.Accepted && f.Text != "3" {
			t.Errorf("after the roll, %s at %s is %s", f.Text, f.Where, f.Status)
		}
	}
	rolled, _ := os.ReadDir(p.path("next"))
	if len(rolled) != 3 {
		t.Fatalf("rolled: %v", rolled)
	}
	wantText(t, p.text("next/"+rolled[1].Name()), "Revenue grew 5.7% in Q4 2026", "$13.0m")
}

func TestCreatedFilesOpenEverywhere(t *testing.T) {
	t.Parallel()
	python, soffice := testenv.Python(t, "docx", "pptx", "openpyxl", "jsonschema"), testenv.Soffice(t)
	p := modelOnly(t)
	p.creates(readGallery(t))
	var gallery any
	err := yaml.Unmarshal([]byte(readGallery(t)), &gallery)
	asJSON, _ := json.Marshal(gallery)
	if p.write("spec.json", asJSON); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(python, "testdata/readers/created.py", p.path("board"), p.path("spec.json"), "../docs/create.schema.json").CombinedOutput()
	var found []string
	if err != nil || json.Unmarshal(out, &found) != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const awkward = `=SUM(A:A) <b>R&D</b> "quoted" **stars** ]]> {braces}`
	for _, want := range []string{
		"chart BAR_CLUSTERED", "chart COLUMN_CLUSTERED", "chart COLUMN_STACKED", "chart LINE_MARKERS", "chart PIE",
		"layout Title Slide", "layout Section Header", "layout Two Content", "placeholder Matters arising (continued)", "placeholder " + awkward,
		"Heading 4 Next steps", "List Number Review prices in Europe", "Caption Figure 2. Revenue, Q3 2026", "Normal " + awkward,
		"Summary.xlsx B5 n 3697", "Summary.xlsx B8 f =SUM(B4:B7)", "Summary.xlsx B8 n 12096", "Plan.xlsx B6 n 3", "Plan.xlsx A8 s " + awkward,
	} {
		if !slices.Contains(found, want) {
			t.Errorf("the readers did not find: %s", want)
		}
	}

	// A created deck and report, added to, are also the test of starting from a file.
	p.creates(`{"files": [
	  {"path": "board/Gallery.pptx", "add": true, "after": 1, "slides": [{"title": "Added", "notes": "Too"}]},
	  {"path": "board/Gallery.docx", "add": true, "blocks": [{"type": "numbered", "items": [{"text": {"text": "Added", "footnote": "Too"}}]},
	    {"type": "chart", "title": "Added", "from": "Regions!D6:D9"}]}]}`)
	wantText(t, p.text("board/Gallery.docx"), "Figure 7. Added")
	p.ok("check")
	arguments := []string{"-env:UserInstallation=file://" + t.TempDir(), "--headless", "--convert-to", "pdf", "--outdir", p.path("pdf")}
	for _, name := range []string{"Gallery.pptx", "Gallery.docx", "Summary.xlsx", "Plan.xlsx"} {
		arguments = append(arguments, p.path("board/"+name))
		if name == "Plan.xlsx" {
			continue
		}
		for _, fault := range testenv.Validate(t, p.path("board/"+name)) {
			t.Error(name, fault)
		}
	}
	out, err = exec.Command(soffice, arguments...).CombinedOutput()
	if err != nil || bytes.Count(out, []byte("using filter")) != 4 || bytes.Contains(out, []byte("Error")) {
		t.Errorf("LibreOffice: %v\n%s", err, out)
	}
}

func TestCreateTakesTheLookOfATemplateOrABrand(t *testing.T) {
	t.Parallel()
	p := modelOnly(t)
	house, secret := brand.Brand{Accent: "7A1F5C", Font: "Arial"}, compose.Paragraph{Runs: []compose.Run{{Text: "Secret", Footnote: "Secret"}}}
	deck, errDeck := compose.Deck{Brand: house, Slides: []compose.Slide{{Title: "Secret", Notes: "Secret", Blocks: []compose.Block{compose.Picture{}}}}}.Bytes()
	report, errReport := compose.Report{Brand: house, Footer: "House foot", Blocks: []compose.Block{secret}}.Bytes()
	if errDeck != nil || errReport != nil {
		t.Fatal(errDeck, errReport)
	}
	p.write("house.potx", deck)
	p.write("house.dotx", report)
	p.rewritesPart("house.potx", "[Content_Types].xml", "presentation.main", "template.main")
	p.rewritesPart("house.dotx", "word/styles.xml", `w:styleId="Heading1"`, `w:styleId="berschrift1"`)
	p.write("DESIGN.md", []byte("- Primary: #0B6E4F\n- Font: Verdana\n"))
	p.write("brand.json", []byte(`{"font": "Cambria"}`))
	p.creates(`files:
- {path: a.pptx, template: house.potx, slides: [{title: Ours, layout: title only}]}
- {path: a.docx, template: house.dotx, blocks: [{type: heading, text: Ours}]}
- {path: b.pptx, slides: [{title: Ours}]}
- {path: b.docx, blocks: [{type: heading, text: Ours}]}`)
	if p.partOf("a.pptx", "ppt/slideMasters/slideMaster1.xml") != p.partOf("house.potx", "ppt/slideMasters/slideMaster1.xml") {
		t.Error("the master is not the template's")
	}
	wantText(t, p.partOf("a.pptx", "[Content_Types].xml")+p.partOf("a.pptx", "ppt/theme/theme1.xml"), "presentation.main", "7A1F5C", "Arial")
	wantText(t, p.partOf("a.docx", "word/document.xml")+p.text("a.docx"), "berschrift1", "House foot")
	if left := p.text("a.pptx") + p.text("a.docx") + p.partOf("a.docx", "word/footnotes.xml") + p.partOf("a.pptx", "[Content_Types].xml"); strings.Contains(left, "Secret") || strings.Contains(left, "media") {
		t.Errorf("a template's content is left: %s", left)
	}
	wantText(t, p.partOf("b.pptx", "ppt/theme/theme1.xml"), "0B6E4F", "Cambria")
	wantText(t, p.partOf("b.docx", "word/styles.xml"), "0B6E4F", "Cambria")
	p.refusesSpec("bad_template", "path: c.pptx\ntemplate: house.dotx\nslides: [{title: Ours}]")
}

func TestRevisionHoldsWhatAPersonEdited(t *testing.T) {
	t.Parallel()
	p := modelOnly(t)
	slide := func(title, words string) string {
		return fmt.Sprintf("- {title: %s, blocks: [{type: text, text: '%s {revenue}'}]}\n", title, words)
	}
	const start = "path: d.pptx\nfacts: {revenue: {ref: P&L!D6, concept: revenue}}\n"
	p.creates(start + "slides:\n" + slide("One", "Kept") + slide("Two", "Edited") + slide("Three", "Changed") + slide("Four", "Dropped") + slide("Five", "Typed"))
	p.getsModel(sample.Revised)
	p.publish() // a refresh is no edit
	p.rewritesPart("d.pptx", "ppt/slides/slide2.xml", "Edited", "Mine")
	p.rewritesPart("d.pptx", "ppt/slides/slide5.xml", "$12.3m", "$99.9m")
	before := p.read("d.pptx")
	p.refusesSpec("exists", start+"slides:\n"+slide("One", "Again"))

	r := p.creates(start + "revise: true\nslides:\n" + slide("One", "Kept") + slide("New", "Fresh") + slide("Two", "Theirs") + slide("Three", "Other"))
	titles := func() string {
		lines := slices.DeleteFunc(strings.Split(p.text("d.pptx"), "\n"), func(line string) bool { return len(line) < 2 })
		return strings.Join(lines, "|")
	}
	if want := "One|Kept $12.3m|New|Fresh $12.3m|Two|Mine $12.3m|Three|Other $12.3m|Five|Typed $99.9m"; titles() != want {
		t.Errorf("got  %s\nwant %s", titles(), want)
	}
	kinds := map[string]int{}
	for _, f := range r.Findings {
		kinds[f.Kind]++
	}
	if kinds["slide_held"] != 2 || kinds["edited"] != 1 {
		t.Errorf("findings: %+v", r.Findings)
	}
	if changes := p.ok("changes").Changes; len(changes) != 1 || changes[0].Action != "held" {
		t.Errorf("the typed figure is not held: %+v", changes)
	}
	if again := p.ok("create", "spec.yaml").Release; again != nil {
		t.Errorf("the same spec staged %v", again.Files)
	}
	p.ok("restore", r.ID, "--yes")
	if !bytes.Equal(p.read("d.pptx"), before) {
		t.Error("restoring did not give the deck back")
	}

	const report = "path: r.docx\nrevise: true\nblocks: [{type: text, text: %s}]"
	p.creates(fmt.Sprintf(report, "First"))
	p.creates(fmt.Sprintf(report, "Second"))
	p.rewritesPart("r.docx", "word/document.xml", "Second", "Mine")
	p.refusesSpec("edited", fmt.Sprintf(report, "Third"))
}

func TestARefreshSaysWhenAnOrderHasChangedAndWorksOutFormulas(t *testing.T) {
	t.Parallel()
	regions := func(north float64) []byte {
		return officetest.Xlsx(officetest.Sheet{Name: "S", Rows: [][]any{{"$m", "Q2", "Q3"}, {"North", 13.1, north}, {"South", 9.1, 9.9}, {"East", 2.2, 1.4}}})
	}
	p := newProject(t, map[string][]byte{"model.xlsx": regions(14.2)})
	const spec = `revise: true
facts: {north: {ref: S!C2, concept: north}, south: {ref: S!C3, concept: south}, first: {ranking: [north, south]}}
files:
- path: d.pptx
  slides:
  - {title: "{first:name} is out in front"}
  - {title: Runners, blocks: [{type: text, text: "{first:name} is in front with {first}. North fell to {north}."}]}
  - {title: Table, blocks: [{type: table, from: "S!B2:C4", sort: descending, sort_by: Q3, top: 1}]}
- {path: w.xlsx, sheets: [{name: W, header: ["$m", Q3], rows: [[North, {fact: north}], [Twice, {formula: =B2*2}], [Size, {formula: '=IF(B2>9,"big","small")'}]]}]}`
	count := func(r *staged, kind string) int {
		return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f finding) bool { return f.Kind != kind || f.Severity != "read_first" }))
	}
	if r := p.creates(spec); count(r, "claim_already_false") != 1 || count(r, "order_changed") != 0 {
		t.Errorf("North did not fall: %+v", r.Findings)
	}
	p.write("model.xlsx", regions(8.25))
	r := p.ok("approve", p.ok("prepare").Release.ID, "--yes", "--acknowledge").Release
	if count(r, "order_changed") != 2 {
		t.Errorf("%+v", r.Findings)
	}
	wantText(t, p.partOf("w.xlsx", "xl/worksheets/sheet1.xml"), "<f>B2*2</f><v>16.5</v>", "<v>small</v>")
	p.creates(spec)
	wantText(t, p.text("d.pptx"), "South is out in front", "South is in front with $9.9m")
	p.ok("check")
}

func TestEveryEditionOfACreatedWorkbookIsWorkedOutAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": officetest.Xlsx(officetest.Sheet{Name: "S", Rows: [][]any{
		{"$m", "Q2 2026", "Q3 2026", "Q4 2026"}, {"North", 13.1, 14.2, 15.4}, {"South", 9.1, 9.9, 10.3},
	}})})
	p.creates(`facts: {north: {ref: S!B2, concept: north}}
files: [{path: w.xlsx, sheets: [{name: W, header: ["$m", Q2 2026], rows: [[North, {fact: north}], [Twice, {formula: =B2*2}]]}]}]`)
	for _, edition := range [][3]string{{"w.xlsx", "b.xlsx", "28.4"}, {"b.xlsx", "c.xlsx", "30.8"}} {
		r := p.ok("roll", edition[0], "--to", edition[1]).Release
		if slices.ContainsFunc(r.Findings, func(f finding) bool { return f.Kind == "workbook_recalculates" }) {
			t.Errorf("rolling %s: %+v", edition[0], r.Findings)
		}
		p.ok("approve", r.ID, "--yes", "--acknowledge")
		wantText(t, p.partOf(edition[1], "xl/worksheets/sheet1.xml"), "<f>B2*2</f><v>"+edition[2]+"</v>")
	}
}

func TestASpecStaysInItsProjectAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	p, outside := modelOnly(t), newProject(t, map[string][]byte{"secret.png": nil})
	paths := []string{"../out", outside.path("out"), `..\out`, "C:/out", ".tieout/out", "a/../../out", "NUL", "what?"}
	if os.Symlink(outside.dir, p.path("door")) == nil {
		paths = append(paths, "door/secret")
	}
	for _, path := range paths {
		p.refusesSpec("bad_path", fmt.Sprintf(`{"path": %q, "slides": [{"title": "T"}]}`, path+".pptx"))
	}
	for _, path := range slices.Concat(paths[:6], paths[8:]) {
		f := p.refusesSpec("bad_path", fmt.Sprintf(`{"path": "d.pptx", "template": %q, "slides": [{"title": "T", "blocks": [{"type": "picture", "path": %[1]q}]}]}`, path+".png"))
		if wantText(t, f.Message, "2 errors"); strings.Contains(f.Message, "does not exist") {
			t.Errorf("%s was looked for: %s", path, f.Message)
		}
	}
	p.refusesSpec("exists", `{"path": "MODEL.xlsx", "sheets": [{"name": "S", "rows": [["A"]]}]}`)
	p.refusesSpec("edited", `{"path": "model.xlsx", "revise": true, "sheets": [{"name": "S", "rows": [["A"]]}]}`)

	p.write("spec.yaml", []byte(p.printed("create", "--example", "deck")))
	r := p.ok("create", "spec.yaml").Release
	p.write("Review.pptx", []byte("mine"))
	if p.exits(1, "approve", r.ID, "--yes"); string(p.read("Review.pptx")) != "mine" {
		t.Error("a file that appeared meanwhile was overwritten")
	}
}

func TestCreatedReleaseIsSignedAndVerifies(t *testing.T) {
	t.Parallel()
	o := withKey(newProject(t, nil))
	o.write("spec.json", []byte(o.printed("create", "--example", "deck")))
	r := o.ok("create", "spec.json").Release
	o.ok("approve", r.ID, "--yes", "--passphrase-file", o.passphraseFile)
	o.ok("verify", o.export(r.ID), "--owner", o.fingerprint)
}

func TestHermesGoesFromResearchToADeckInOneRelease(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	h := newHermes(p)
	h.files().write("survey.txt", []byte("Public chargers numbered 41,870 in 2026.\nThe average yearly revenue of a charger was $3,260 in 2026.\n"))
	const spec = `{"files": [
	  {"path": "Market.xlsx", "sheets": [{"name": "Market", "header": ["", "2026"], "rows": [
	    ["Public chargers", {"input": 41870, "format": "#,##0", "source": "Survey", "name": "chargers"}],
	    ["Average yearly revenue of a charger", {"input": 3260, "format": "$#,##0", "source": "Survey"}],
	    ["Our share", {"input": 0.07, "format": "0%", "estimate": true, "name": "share"}],
	    ["Fleet depots", {"input": 5318, "format": "#,##0", "source": "Survey"}],
	    ["Our revenue", {"formula": "=B2*B3*B4", "format": "$#,##0", "name": "ours"}]]}]},
	  {"path": "Plan.pptx", "slides": [{"layout": "title", "title": "Charging"},
	    {"title": "A share of {share} would bring {ours}", "blocks": [{"type": "text", "text": "There are TYPED public chargers"}]}]}]}`
	send := func(text string) turn { return calling("tieout_create", "spec", json.RawMessage(text)) }
	seen := h.chat("file,tieout,tieout_ro", "Research the charger market and build a deck.",
		calling("tieout_link", "project", p.dir),
		calling("read_file", "path", h.path("survey.txt")),
		send(strings.Replace(spec, "TYPED", "41,870", 1)),
		send(strings.Replace(spec, "TYPED", "{chargers}", 1)),
		replying("The workbook and the deck are waiting for your approval."),
	)
	wantText(t, seen.results[2], "untied_figure", "files[1].slides[1].blocks[0].text", `"example"`)
	releases := p.ok("releases").Releases
	if len(releases) != 1 || !slices.Equal(releases[0].Files, []string{"Market.xlsx", "Plan.pptx"}) {
		t.Fatalf("%+v\n%s", releases, seen.results[3])
	}
	for cell, want := range map[string][2]string{
		"B2": {"info", "supported by"}, "B3": {"info", "supported by"}, "B4": {"read_first", "estimate"}, "B5": {"read_first", "not verified"},
	} {
		if !slices.ContainsFunc(releases[0].Findings, func(f finding) bool {
			return strings.Contains(f.Message, "Market!"+cell) && f.Severity == want[0] && strings.Contains(f.Message, want[1])
		}) {
			t.Errorf("nothing says %q of %s: %+v", want, cell, releases[0].Findings)
		}
	}
	p.exits(1, "approve", releases[0].ID, "--yes")
	p.ok("approve", releases[0].ID, "--yes", "--acknowledge")

	p.rewritesPart("Plan.pptx", "ppt/slides/slide1.xml", "Charging", "Charging ahead")
	h.chat("tieout,tieout_ro", "Add a slide on depots.",
		send(`{"path": "Plan.pptx", "add": true, "facts": {"depots": {"ref": "Market.xlsx!Market!B5", "concept": "fleet depots"}},
		  "slides": [{"title": "Depots", "blocks": [{"type": "kpis", "items": [{"label": "Fleet depots", "value": "{depots}"}]}]}]}`))
	p.ok("approve", p.ok("releases").Releases[0].ID, "--yes", "--acknowledge")
	wantText(t, p.text("Plan.pptx"), "Charging ahead", "A share of 7% would bring $9.6m", "5,318")
	if figures := p.ok("link").Figures; len(figures) != 4 || slices.ContainsFunc(figures, func(f shownFigure) bool { return f.Status != "linked" }) {
		t.Errorf("%+v", figures)
	}
}

func TestAMistypedBrandKeyIsAFindingAndNotAnUnreadFile(t *testing.T) {
	t.Parallel()
	p := modelOnly(t)
	p.write("brand.json", []byte(`{"acent": "0F766E"}`))
	p.write("spec.yaml", []byte("path: a.pptx\nslides: [{title: Ours}]"))
	out := p.ok("create", "spec.yaml")
	if found := out.Release.Findings; len(out.Problems) > 0 || len(found) != 1 || found[0].Kind != "brand_key" {
		t.Fatalf("problems: %+v, findings: %+v", out.Problems, found)
	}
	wantText(t, out.Release.Findings[0].Message, "brand.json", "was accent meant")
}
