package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

// edition is a report whose figures only the owner can settle: one is tied by
// hand, one is a calculation, and one is to be ignored.
func edition(title, quarter, emea string) []byte {
	return ot.Docx(ot.Heading(title), ot.Heading("Revenue"),
		ot.Para("EMEA revenue was "+emea+" in "+quarter+"."),
		ot.Para("Our youngest market brought in $2,019 thousand."),
		ot.Para("APAC revenue grew 7.7% from Q2 2026 to Q3 2026."),
		ot.Para("We thank all 5,480 shareholders."),
		ot.Caption("Revenue by region"), regionTable())
}

func modelEdition() []byte { return edition("Board report, Q3 2026", "Q3 2026", "$3.64 million") }

func withRecipe(t *testing.T) *project {
	t.Helper()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "first.docx": modelEdition()})
	p.ok("link")
	p.ok("tie", p.figure("$2,019 thousand").ID, "Regions!C6", "--yes")
	p.ok("accept", p.figure("7.7%").ID, "--yes")
	p.ok("ignore", p.figure("5,480").ID, "--yes")
	p.ok("recipe", "add", "first.docx", "--yes")
	return p
}

type shownRecipe struct {
	ID, State, File string
	Copies          []struct {
		File   string
		Links  int
		Misses []string
	}
}

func (p *project) recipes() []shownRecipe {
	p.t.Helper()
	var out struct{ Recipes []shownRecipe }
	stdout, _, _ := p.run("recipe", "list", "--json")
	if err := json.Unmarshal([]byte(stdout), &out); err != nil {
		p.t.Fatal(err, stdout)
	}
	return out.Recipes
}

// prose links the project, and says how the first four figures of a file stand.
func (p *project) prose(file string) string {
	p.t.Helper()
	var stands []string
	for _, f := range p.ok("link").Figures {
		if f.File == file && len(stands) < 4 {
			stands = append(stands, strings.TrimSpace(f.Status+" "+f.Source.Cell+map[bool]string{true: "accepted"}[f.Accepted]))
		}
	}
	return strings.Join(stands, ", ")
}

func (p *project) changesIn(file string) []change {
	p.t.Helper()
	return slices.DeleteFunc(p.ok("changes").Changes, func(c change) bool { return c.File != file })
}

func (p *project) remove(name string) {
	p.t.Helper()
	if err := os.Remove(p.path(name)); err != nil {
		p.t.Fatal(err)
	}
}

const asInTheModel = "linked C5, linked C6, calculated accepted, unsourced"

func TestAnOutdatedCopyInheritsWhateverBecameOfTheModel(t *testing.T) {
	t.Parallel()
	issue := func(p *project) { p.ok("mark", "issued", "first.docx", "--yes") }
	for name, fate := range map[string]func(*project){
		"live":               func(*project) {},
		"issued":             issue,
		"rewritten":          func(p *project) { p.write("first.docx", ot.Docx(ot.Para("Withdrawn."))); p.ok("link") },
		"removed":            func(p *project) { p.remove("first.docx"); p.ok("link") },
		"issued and removed": func(p *project) { issue(p); p.remove("first.docx") },
		"source replaced": func(p *project) {
			p.write("later.xlsx", model(3642, 2019))
			p.ok("source", "replace", "model.xlsx", "later.xlsx", "--yes")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withRecipe(t)
			fate(p)
			p.write(map[bool]string{true: "later.xlsx", false: "model.xlsx"}[name == "source replaced"], model(3871, 2100))
			p.write("second.docx", modelEdition())
			wantChanges(t, p.changesIn("second.docx"), "update $3.64 million → $3.87 million", "update $2,019 thousand → $2,100 thousand",
				"update 7.7% → 12.0%", "update 3,642 → 3,871", "update 2,019 → 2,100", "update 11,141 → 11,451")
			if got := p.prose("second.docx"); got != asInTheModel {
				t.Errorf("got %s", got)
			}
			p.publish("second.docx")
			wantText(t, p.text("second.docx"), "$2,100 thousand", "all 5,480 shareholders")
		})
	}
}

func TestACopyOfARefreshedModelIsStaleNotHeld(t *testing.T) {
	t.Parallel()
	p := withRecipe(t)
	p.write("model.xlsx", model(3871, 2019))
	p.publish()
	p.ok("mark", "issued", "first.docx", "--yes")
	p.write("second.docx", p.read("first.docx"))
	p.write("model.xlsx", model(4000, 2019))
	wantChanges(t, p.changesIn("second.docx"), "update $3.87 million → $4.00 million", "update 3,871 → 4,000", "update 11,370 → 11,499")
}

func TestACopyOfADeckInheritsItsChartThoughRowsWereInserted(t *testing.T) {
	t.Parallel()
	deck := ot.Pptx(ot.Slide{Title: "Regions", Blocks: []ot.Block{regionChart(5480, 3642, 2019)}})
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "first.pptx": deck})
	p.linkAll()
	p.ok("recipe", "add", "first.pptx", "--yes")
	p.ok("mark", "issued", "first.pptx", "--yes")
	grown := regions(3871, 2019)
	grown.Rows = slices.Insert(grown.Rows, 3, []any{"Africa", 410, 3642})
	p.write("model.xlsx", ot.Xlsx(grown))
	p.write("second.pptx", deck)
	wantChanges(t, p.changesIn("second.pptx"), "update 3642 → 3871")
}

func TestWhatDoesNotCarryOverIsListed(t *testing.T) {
	t.Parallel()
	p := withRecipe(t)
	p.ok("tie", p.figure("$2,019 thousand").ID, "Regions!B6", "--yes")
	p.write("second.docx", replaceInPart(t, edition("Board report, Q3 2026", "Q3 2026", "$9.99 million"), "word/document.xml", "We thank all 5,480 shareholders.", ""))
	wantKinds(t, p.ok("link").Findings, "not_inherited", "inherited")
	wantKinds(t, p.ok("link").Findings)
	wantChanges(t, p.changesIn("second.docx"), "held $9.99 million → $3.64 million")
	heir := p.recipes()[0].Copies[0]
	if heir.Links != 9 || len(heir.Misses) != 3 {
		t.Fatalf("got %+v", heir)
	}
	wantText(t, strings.Join(heir.Misses, "\n"), "changed by hand, from $3.64 million", "changed this link in the model", "5,480: it is not in the copy")
}

// withCopyToRoll has an issued model, a copy of it, and a workbook that has gained Q4.
func withCopyToRoll(t *testing.T, name string) *project {
	t.Helper()
	p := withRecipe(t)
	p.ok("mark", "issued", "first.docx", "--yes")
	p.write("model.xlsx", modelWithQ4(3950))
	p.write(name, modelEdition())
	return p
}

func TestACopyRollsWithWhatItInherited(t *testing.T) {
	t.Parallel()
	p := withCopyToRoll(t, "second.docx")
	original := p.text("second.docx")
	p.ok("approve", p.ok("roll", "--in-place", "--track-changes").Release.ID, "--yes", "--acknowledge")
	if got, want := p.prose("second.docx"), "linked D5, linked D6, calculated accepted, unsourced"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	wantText(t, p.text("second.docx"), "Board report, Q4 2026", "$2,210 thousand")

	// A reviewer who rejects the roll gets the old period back, and nothing writes the new one under its words.
	p.review("reject", "second.docx")
	if got := p.text("second.docx"); got != original {
		t.Errorf("rejecting gives\n%s\nwant\n%s", got, original)
	}
	if staged := p.ok("prepare").Release; staged != nil {
		t.Errorf("it staged %+v", staged.Changes)
	}
}

func TestACopyNamedForTheNextPeriodIsRolledToIt(t *testing.T) {
	t.Parallel()
	p := withCopyToRoll(t, "Report Q4 2026.docx")
	p.refused("file_exists", "roll")
	p.ok("approve", p.ok("roll", "--in-place").Release.ID, "--yes", "--acknowledge")
	wantText(t, p.text("Report Q4 2026.docx"), "Board report, Q4 2026", "$2,210 thousand")
}

func TestACopyForAnotherPeriodIsNotTiedToTheOldOne(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		copied       []byte
		removesModel bool
		want         string
	}{
		"sentence":            {edition("Board report, Q3 2026", "Q4 2026", "$3.64 million"), false, "question, question, calculated accepted, unsourced"},
		"sentence and number": {edition("Board report, Q4 2026", "Q4 2026", "$3.95 million"), false, "linked D5, question, calculated accepted, unsourced"},
		"title":               {edition("Board report, Q4 2026", "Q3 2026", "$3.64 million"), false, "linked C5, question, calculated accepted, unsourced"},
		"title, model gone":   {edition("Board report, Q4 2026", "Q3 2026", "$3.64 million"), true, "linked C5, question, calculated accepted, unsourced"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withRecipe(t)
			if c.removesModel {
				p.remove("first.docx")
			}
			p.write("model.xlsx", modelWithQ4(3950))
			p.write("second.docx", c.copied)
			if got := p.prose("second.docx"); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			// A restatement of the old period reaches only what is labelled with it.
			p.write("model.xlsx", model(3642, 2100))
			for _, c := range p.changesIn("second.docx") {
				if c.Old == "$2,019 thousand" && (c.Action != "held" || !strings.Contains(c.Reason, "another period")) {
					t.Errorf("got %+v", c)
				}
			}
		})
	}
}

func TestACopyThatIsRetitledLaterIsAskedAbout(t *testing.T) {
	t.Parallel()
	p := withRecipe(t)
	p.write("second.docx", modelEdition())
	p.ok("link")
	p.write("second.docx", edition("Board report, Q4 2026", "Q3 2026", "$3.64 million"))
	if got, want := p.prose("second.docx"), "linked C5, question, calculated accepted, unsourced"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	p.ok("answer", p.ok("questions").Questions[0].ID, "1", "--yes")
	if got := p.prose("second.docx"); got != asInTheModel {
		t.Errorf("once answered, got %s", got)
	}
}

func TestOtherDocumentsInheritNothing(t *testing.T) {
	t.Parallel()
	p := withRecipe(t)
	sibling := modelEdition()
	for i, figure := range []string{"3.64", "2,019", "7.7", "5,120", "5,480", "5,480", "3,310", "3,642", "1,875", "2,019", "10,305", "11,141"} {
		sibling = replaceInPart(t, sibling, "word/document.xml", figure, fmt.Sprint(611+7*i))
	}
	p.write("other firm.docx", sibling)
	p.write("memo.docx", ot.Docx(ot.Para("Our youngest market brought in $2,019 thousand.")))
	p.write("deck.pptx", ot.Pptx(ot.Slide{Title: "Revenue", Blocks: []ot.Block{regionTable()}}))
	wantKinds(t, p.ok("link").Findings)
	if copies := p.recipes()[0].Copies; len(copies) != 0 {
		t.Errorf("got %+v", copies)
	}
}

func TestARecipeIsApprovedForItsBytesAndCanBeWithdrawn(t *testing.T) {
	t.Parallel()
	p := withRecipe(t)
	p.refused("needs_confirmation", "recipe", "add", "first.docx")
	waiting := p.ok("inbox").Items[0].ID
	p.write("first.docx", edition("Board report, Q3 2026 (final)", "Q3 2026", "$3.64 million"))
	p.refused("file_changed", "approve", waiting, "--yes")
	p.ok("mark", "issued", "first.docx", "--yes")
	p.ok("recipe", "add", "first.docx", "--yes")
	p.ok("recipe", "withdraw", "first.docx", "--yes")
	p.refused("not_found", "recipe", "withdraw", "first.docx", "--yes")
	p.refused("not_a_document", "recipe", "add", "model.xlsx", "--yes")
	if history := p.recipes(); len(history) != 2 || history[0].State != "withdrawn" || history[1].State != "replaced" {
		t.Fatalf("got %+v", history)
	}

	p.write("second.docx", modelEdition())
	if got := p.prose("second.docx"); got == asInTheModel {
		t.Error("a withdrawn recipe was used")
	}
	// A copy that is already there gets what the linker could not give it.
	p.ok("recipe", "add", "first.docx", "--yes")
	if got := p.prose("second.docx"); got != asInTheModel {
		t.Errorf("got %s", got)
	}
}
