package e2e

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
)

// regions is the one sheet of the small pack that most tests start from.
func regions(emea, apac float64) ot.Sheet {
	return ot.Sheet{Name: "Regions", Rows: [][]any{
		{"Revenue by region"},
		{"$ thousands"},
		{"Region", "Q2 2026", "Q3 2026"},
		{"Americas", 5120, 5480},
		{"EMEA", 3310, emea},
		{"APAC", 1875, apac},
		{"Total", 10305, 5480 + emea + apac},
	}}
}

func model(emea, apac float64) []byte { return ot.Xlsx(regions(emea, apac)) }

const emeaSentence = "EMEA revenue was $3.64 million in Q3 2026."

func regionTable() ot.Block {
	return ot.Table(
		[]string{"$ thousands", "Q2 2026", "Q3 2026"},
		[]string{"Americas", "5,120", "5,480"},
		[]string{"EMEA", "3,310", "3,642"},
		[]string{"APAC", "1,875", "2,019"},
		[]string{"Total", "10,305", "11,141"},
	)
}

func report(prose ...string) []byte {
	blocks := []ot.Block{ot.Heading("Revenue")}
	for _, sentence := range prose {
		blocks = append(blocks, ot.Para(sentence))
	}
	return ot.Docx(append(blocks, ot.Caption("Revenue by region"), regionTable())...)
}

func regionSlide(sentence string) ot.Slide {
	return ot.Slide{Title: "Regions", Blocks: []ot.Block{ot.Para(sentence)}}
}

// smallPack has EMEA's Q3 revenue in a sentence, in a table and, cut across runs, on a slide.
func smallPack(t *testing.T) *project {
	t.Helper()
	return newProject(t, map[string][]byte{
		"model.xlsx":  model(3642, 2019),
		"report.docx": report(emeaSentence),
		"deck.pptx":   ot.Pptx(ot.Slide{Title: "Regions", Blocks: []ot.Block{ot.Para("Q3 2026 revenue in EMEA: $3", ".6", "m")}}),
	})
}

func linkedPack(t *testing.T) *project {
	t.Helper()
	p := smallPack(t)
	for _, f := range p.ok("link").Figures {
		if f.Status != "linked" {
			t.Fatalf("%s in %s is %s, want linked", f.Text, f.File, f.Status)
		}
	}
	return p
}

// changedPack is linkedPack after EMEA's Q3 revenue went from 3,642 to 3,871.
func changedPack(t *testing.T) *project {
	t.Helper()
	p := linkedPack(t)
	p.write("model.xlsx", model(3871, 2019))
	return p
}

// emeaChanges is what that change reaches.
var emeaChanges = []string{"update $3.6m → $3.9m", "update $3.64 million → $3.87 million", "update 3,642 → 3,871", "update 11,141 → 11,370"}

func (p *project) figure(text string) shownFigure {
	p.t.Helper()
	figures := p.ok("figures").Figures
	i := slices.IndexFunc(figures, func(f shownFigure) bool { return f.Text == text })
	if i < 0 {
		p.t.Fatalf("no figure reads %s among %+v", text, figures)
	}
	return figures[i]
}

func wantChanges(t *testing.T, changes []change, want ...string) {
	t.Helper()
	var got []string
	for _, c := range changes {
		got = append(got, c.Action+" "+c.Old+" → "+c.New)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("changes are\n  %s\nwant\n  %s\n%+v", strings.Join(got, "\n  "), strings.Join(want, "\n  "), changes)
	}
}

func wantKinds(t *testing.T, findings []finding, want ...string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, f.Kind)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("findings are %v, want %v\n%+v", got, want, findings)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// watch returns a function that fails the test unless the files still have the bytes that they have now.
func (p *project) watch(names ...string) (unchanged func()) {
	before := map[string][]byte{}
	for _, name := range names {
		before[name] = p.read(name)
	}
	return func() {
		p.t.Helper()
		for name, data := range before {
			if !bytes.Equal(p.read(name), data) {
				p.t.Fatalf("%s does not have the bytes that it had", name)
			}
		}
	}
}
