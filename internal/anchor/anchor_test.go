package anchor_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
)

// anchors reads lines as paragraphs; one that starts with "# " is a heading.
func anchors(lines ...string) []anchor.Anchor {
	d := &doc.Document{Kind: doc.Word}
	for i, line := range lines {
		p := doc.Paragraph{Part: "word/document.xml", Index: i, Text: line, Story: doc.Body}
		if title, ok := strings.CutPrefix(line, "# "); ok {
			p.Text, p.Role, p.Level = title, doc.Heading, 1
		}
		d.Paragraphs = append(d.Paragraphs, p)
	}
	return anchor.All(mention.Scan("report.docx", d, 0))
}

func TestAnAnchorDescribesItsFigure(t *testing.T) {
	got := anchors("# Sales of $9m", "Café 😀 first. Sales rose from $4.1m to\u00a0$5.2m in 2026.", "Margin", "12.5%", "on last year")
	want := []anchor.Setting{
		{Text: "$9m", Words: "Sales of {}"},
		{Text: "$4.1m", Words: "Sales rose from {} to # in 2026.", Heading: "Sales of #", Lead: "Café first."},
		{Text: "$5.2m", Words: "Sales rose from # to {} in 2026.", Heading: "Sales of #", Lead: "Café first."},
		{Text: "12.5%", Words: "Margin | {} | on last year", Heading: "Sales of #", Label: "Margin"},
	}
	for i, a := range got {
		if want[i].Text[0] == '$' {
			want[i].Currency = "$"
		}
		if want[i].Period = "2026"; a.Setting != want[i] {
			t.Errorf("got %+v, want %+v", a.Setting, want[i])
		}
	}
	if len(got) != len(want) || got[1].Offset != 30 || got[2].Offset != 39 {
		t.Errorf("offsets must count code points: %+v", got)
	}
}

func TestFollow(t *testing.T) {
	const none = anchor.None
	for name, tc := range map[string]struct {
		before, now []string
		want        []int
	}{
		"inserted and reordered": {[]string{"Sales were $5m.", "Costs were $3m."}, []string{"New: 77 stores.", "Costs were $3m.", "Sales were $5m."}, []int{none, 1, 0}},
		"number edited":          {[]string{"Sales were $5m."}, []string{"Sales were $6m."}, []int{0}},
		"numbers swapped":        {[]string{"Sales were $5m and costs $3m."}, []string{"Sales were $3m and costs $5m."}, []int{0, 1}},
		"words edited":           {[]string{"Group sales were $5m in total."}, []string{"In total, group sales reached $5m."}, []int{0}},
		"same value, other text": {[]string{"Group sales were $5m."}, []string{"A fine of $5m is possible."}, []int{none}},
		"twins under headings": {
			[]string{"# North", "Sales were $5m.", "# South", "Sales were $5m."},
			[]string{"# South", "Sales were $5m.", "# North", "Sales were $5m."}, []int{1, 0},
		},
		"first twin deleted": {[]string{"# North", "Sales were $5m.", "# South", "Sales were $5m."}, []string{"# South", "Sales were $5m."}, []int{1}},
		"twins under one heading": {
			[]string{"In the north:", "Sales were $5m.", "In the south:", "Sales were $5m."},
			[]string{"In the south:", "Sales were $5m."}, []int{1},
		},
		"copied": {[]string{"Sales were $5m."}, []string{"Sales were $5m.", "Again.", "Sales were $5m."}, []int{0, none}},
	} {
		if got := anchor.Follow(anchors(tc.before...), anchors(tc.now...)); !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v, want %v", name, got, tc.want)
		}
	}
}

// Sections share their wording and most of their values, so only the heading
// and the subject say which figure is which.
func TestFollowNeverSwapsFiguresThatLookUnedited(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		type line struct{ section, subject, value int }
		render := func(lines []line) []anchor.Anchor {
			var text []string
			for _, l := range lines {
				text = append(text, "# Region "+string(rune('A'+l.section)), fmt.Sprintf("%s came to $%dm.", []string{"Sales", "Costs", "Tax"}[l.subject], l.value))
			}
			return anchors(text...)
		}
		var before []line
		for i := range 12 {
			before = append(before, line{i / 3, i % 3, 1 + random.IntN(2)})
		}
		order := random.Perm(len(before))[:6+random.IntN(7)]
		var now []line
		for _, i := range order {
			now = append(now, before[i])
		}
		if got := anchor.Follow(render(before), render(now)); !slices.Equal(got, order) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, order)
		}
	}
}

func FuzzAll(f *testing.F) {
	f.Add("Sales were $5m, up 3%.", strings.Repeat("é 12 ", 200))
	f.Fuzz(func(t *testing.T, first, second string) {
		all := anchors(strings.ToValidUTF8(first, ""), strings.ToValidUTF8(second, ""))
		for i, partner := range anchor.Follow(all, all) {
			if partner != i || !strings.Contains(all[i].Words, "{}") {
				t.Fatalf("figure %d of an unchanged text is paired with %d: %+v", i, partner, all[i])
			}
		}
	})
}
