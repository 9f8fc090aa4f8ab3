package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office/compose"
	ot "github.com/tieout/tieout/internal/office/officetest"
)

// cardDeck has EMEA's revenue on the first of four cards, which have room for about eight characters.
func cardDeck(value string) []byte {
	cards := compose.Cards{{Label: "EMEA revenue, Q3 2026", Value: value}, {Label: "Plan"}, {Label: "Risks"}, {Label: "Next"}}
	return ot.Pptx(ot.Slide{Title: "Revenue in Q3 2026", Blocks: []ot.Block{cards}})
}

func TestTheLayoutCommand(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{
		"fits.pptx": cardDeck("$3.6M"), "report.docx": report("Words."),
		"my deck.pptx": replaceInPart(t, cardDeck("$3.6M"), "ppt/slides/slide1.xml", "$3.6M", "$3,642,000,000"),
		"fine.pptx":    replaceInPart(t, cardDeck("$3.6M"), "ppt/slides/slide1.xml", "Plan</a:t>", `Plan</a:t></a:r><a:r><a:rPr sz="1000"/><a:t>, in small print</a:t>`),
	})
	wantText(t, p.printed("layout", "fits.pptx", "--json"), `"ok":true`, `"slides":1`, `"faults":[]`, `"advice":[]`, `"not_checked":[]`)
	shown, _, status := p.run("layout", "my deck.pptx")
	if wantText(t, shown, "1 slide, 1 fault", "Slide 1", `"$3,642,000,000" is wider than its box`); status != 3 {
		t.Errorf("exit %d", status)
	}
	wantText(t, p.printed("layout", "fine.pptx"), "no fault found", "tieout layout fine.pptx --strict")
	p.exits(3, "layout", "fine.pptx", "--strict")
	wantText(t, p.refused("not_office", "layout", "report.docx").Message, "report.docx", "not a PowerPoint file")
	wantText(t, p.refused("not_office", "layout", "one.scene.json").Message, "is a visual page", "when it is saved")
}

func TestTheSampleHasNoLayoutFault(t *testing.T) {
	t.Parallel()
	p := refreshedAndEdited(t)
	decks := 0
	for _, f := range p.ok("figures").Figures {
		if strings.HasSuffix(f.File, ".pptx") && decks == 0 {
			decks++
			p.ok("layout", f.File)
		}
	}
	if decks == 0 {
		t.Fatal("the sample has no deck")
	}
}

func TestAChangeThatNoLongerFitsIsWarnedOf(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{"model.xlsx": model(3642, 2019), "deck.pptx": cardDeck("$3,642K")})
	p.ok("link")
	overflows := func(findings []finding, want int) (id string) {
		t.Helper()
		for _, f := range findings {
			if f.Kind == "text_overflow" && f.Severity == "check" {
				id, want = f.ID, want-1
			}
		}
		if want != 0 {
			t.Fatalf("%d more overflows were expected in %+v", want, findings)
		}
		return id
	}
	overflows(p.ok("edit", "deck.pptx", "--old", "Plan", "--new", "The plan").Release.Findings, 0)
	overflows(p.ok("edit", "deck.pptx", "--old", "Plan", "--new", strings.Repeat("The plan ", 30)).Release.Findings, 1)

	sheet := regions(3642, 2019)
	for i, value := range []any{"Q4 2026", 5611, 370_200_000, 2155, 370_207_766} {
		sheet.Rows[i+2] = append(sheet.Rows[i+2], value)
	}
	p.write("model.xlsx", ot.Xlsx(sheet))
	overflows(p.ok("roll", "deck.pptx").Release.Findings, 1)

	p.write("model.xlsx", model(3871, 2019))
	overflows(p.ok("prepare").Release.Findings, 0)
	p.write("model.xlsx", model(387_100_000, 2019))
	id := overflows(p.ok("changes").Findings, 1)
	if staged := overflows(p.ok("prepare").Release.Findings, 1); staged != id {
		t.Errorf("it is %s in the changes, and %s in the release", id, staged)
	}
	p.ok("dismiss", id, "--yes")
	overflows(p.ok("changes").Findings, 0)
}

func TestTheScoreCountsTheFaultsThatAnAgentAdds(t *testing.T) {
	t.Parallel()
	c := newTalk(t)
	deck := func(title string, words int) []byte {
		return ot.Pptx(ot.Slide{Title: title, Blocks: []ot.Block{ot.Para(strings.Repeat("Costs fell. ", words))}})
	}
	wantScore := func(want string, args ...string) {
		t.Helper()
		wantText(t, c.printed(append([]string{"score", "--json"}, args...)...), fmt.Sprintf(`{"score":%s,`, want))
	}
	c.write("owners.pptx", deck("Costs", 400))
	c.builds("owners.pptx", deck("Costs fell", 400), "")
	wantScore("1")
	c.builds("new.pptx", deck("Costs", 400), "")
	c.builds("new.pptx", deck("Costs fell", 400), "")
	wantScore("0.75")
	wantText(t, c.printed("score"), "tieout layout new.pptx")
	c.again("tidy").builds("tidy.pptx", deck("Costs", 3), "")
	wantScore("0.75")
	wantScore("1", "--conversation", "tidy")
	c.write("new.pptx", deck("The owner's now", 400))
	wantScore("1")
	c.builds("deck.pptx", deck("Costs", 400), "") // it is put back, and waits
	wantScore("0.75", "--conversation", "chat-1")
}
