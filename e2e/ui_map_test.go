package e2e

import (
	"fmt"
	"maps"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

// stockPack states each of 1,000 cells in a report and in a deck, and one calculation. Every cell has changed.
func stockPack(t *testing.T) *project {
	t.Helper()
	const items, years = 100, 10
	units := func(item, year int) int { return 1000 + 97*item + 10007*year }
	name := func(item int) string {
		if item == 0 {
			return "Bearings"
		}
		return fmt.Sprintf("Item %c%c", 'A'+item/10, 'K'+item%10)
	}
	workbook := func(more int) []byte {
		rows := [][]any{{"Units sold"}, {"Item"}}
		for item := range items {
			rows = append(rows, []any{name(item)})
			for year := range years {
				rows[item+2] = append(rows[item+2], units(item, year)+more*(year+1)*(year+1))
			}
		}
		for year := range years {
			rows[1] = append(rows[1], fmt.Sprint("FY", 2016+year))
		}
		return ot.Xlsx(ot.Sheet{Name: "Units", Rows: rows})
	}
	table := [][]string{{"Units sold"}}
	for item := range items {
		table = append(table, []string{name(item)})
		for year := range years {
			table[item+1] = append(table[item+1], fmt.Sprintf("%d,%03d", units(item, year)/1000, units(item, year)%1000))
		}
	}
	for year := range years {
		table[0] = append(table[0], fmt.Sprint("FY", 2016+year))
	}
	p := newProject(t, map[string][]byte{
		"model.xlsx":  workbook(0),
		"report.docx": ot.Docx(ot.Para("Bearings sold grew 12.3% in FY2025, to 91,063 units."), ot.Table(table...)),
		"deck.pptx":   ot.Pptx(ot.Slide{Title: "Units sold", Blocks: []ot.Block{ot.Table(table...)}}),
	})
	p.ok("link")
	p.ok("accept", "--all", "--yes")
	p.write("model.xlsx", workbook(400))
	return p
}

func TestEveryLineOnTheMapIsALinkAndEveryChangedLinkIsReached(t *testing.T) {
	t.Parallel()
	p := stockPack(t)
	links := map[string]bool{}
	for _, f := range p.ok("figures").Figures {
		for _, cell := range append(f.Inputs, f.Source) {
			if cell.Cell != "" {
				links[cell.String()+" "+f.ID] = true
			}
		}
	}
	if len(links) != 2003 {
		t.Fatalf("the pack has %d links", len(links))
	}
	u := p.openUI()
	u.goTo("Change map")
	u.sees("1,000 changed cells", "2,002 places")

	// A line counts only if it ends, on the screen, at the two boxes that it names.
	seen, err := chromedp.Run(u.ctx, chromedp.Evaluate[struct {
		Lines     map[string]bool
		MostBoxes int
	}](`(async () => {
		const graph = document.querySelector(".graph"), seen = {Lines: {}, MostBoxes: 0};
		for (let top = 0; top < graph.scrollHeight; top += innerHeight + 400) {
			graph.scrollTop = top;
			graph.dispatchEvent(new Event("scroll"));
			await new Promise((done) => setTimeout(done));
			const boxes = new Map([...graph.querySelectorAll(".box")].map((box) => [box.dataset.node, box.getBoundingClientRect()]));
			seen.MostBoxes = Math.max(seen.MostBoxes, boxes.size);
			for (const line of graph.querySelectorAll("path[data-cell]")) {
				const touches = (box, edge, along) => {
					const end = line.getPointAtLength(along).matrixTransform(line.getScreenCTM());
					return Math.abs(end.x - box?.[edge]) < 2 && end.y > box.top && end.y < box.bottom;
				};
				const {cell, figure} = line.dataset;
				seen.Lines[cell + " " + figure] ||= touches(boxes.get(cell), "right", 0) && touches(boxes.get(figure), "left", line.getTotalLength());
			}
		}
		return seen;
	})()`, chromedp.EvalAwaitPromise))
	if err != nil || !maps.Equal(seen.Lines, links) || seen.MostBoxes > 100 {
		t.Errorf("the map drew %d lines for %d links, with up to %d boxes at once (%v)", len(seen.Lines), len(links), seen.MostBoxes, err)
	}

	u.byKeyboard = true
	u.press("Bearings, FY2016")
	detail := func(text string) {
		u.until(text+" in the detail", fmt.Sprintf(`document.querySelector("aside").innerText.includes(%q)`, text))
	}
	u.keys(kb.End)
	detail("Item JT, FY2025")
	u.keys(kb.ArrowRight)
	detail("deck.pptx")
	u.keys(kb.ArrowDown)
	detail("report.docx")
	u.keys(kb.Escape)
	detail("Choose a box")
	u.fill("Find", "12.3%")
	u.sees("2 changed cells", "2 places") // the calculation, and the other figure of its sentence
	u.press("Skip to the actions")
	u.press("Prepare release")
	u.sees("Update 2,002 figures")
}
