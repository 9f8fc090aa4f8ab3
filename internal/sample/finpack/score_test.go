package finpack

import (
	"strings"
	"testing"
)

func TestScore(t *testing.T) {
	right, twin, other := Cell{"Act", "B2"}, Cell{"Summary", "C3"}, Cell{"Bud", "B2"}
	place := Place{File: ReportName, Paragraph: 3, Offset: 10, Text: "£1.2m"}
	direct := Gold{Kind: Direct, Cells: []Cell{right, twin}}
	calculated := Gold{Kind: Calculated, Inputs: [][]Cell{{right, twin}, {other}}}
	stale := Gold{Kind: Stale, Cells: []Cell{right}}
	for _, tt := range []struct {
		name   string
		gold   Gold
		status string
		cells  []Cell
		want   Tally
		miss   string
	}{
		{"a twin", direct, "linked", []Cell{twin}, Tally{Figures: 1, Direct: 1, Links: 1, RightLinks: 1, DirectFound: 1}, ""},
		{"a wrong link", direct, "linked", []Cell{other}, Tally{Figures: 1, Direct: 1, Links: 1}, "WRONG"},
		{"no source found", direct, "unsourced", nil, Tally{Figures: 1, Direct: 1}, "missed"},
		{"a good question", direct, "question", []Cell{other, right}, Tally{Figures: 1, Direct: 1, Questions: 1, Answerable: 1, Top3: 1}, "missed"},
		{"a poor question", direct, "question", []Cell{other, other, other, right}, Tally{Figures: 1, Direct: 1, Questions: 1, Answerable: 1}, "missed"},
		{"a false alarm", direct, "mismatch", []Cell{other}, Tally{Figures: 1, Direct: 1, FalseMismatches: 1}, "WRONG"},
		{"inputs in any order", calculated, "calculated", []Cell{other, twin}, Tally{Figures: 1, Calculated: 1, Calculations: 1, RightCalculations: 1, CalculatedFound: 1}, ""},
		{"one input twice", calculated, "calculated", []Cell{right, twin}, Tally{Figures: 1, Calculated: 1, Calculations: 1}, "WRONG"},
		{"stale and caught", stale, "mismatch", []Cell{right}, Tally{Figures: 1, Stale: 1, StaleFound: 1}, ""},
		{"stale but linked", stale, "linked", []Cell{right}, Tally{Figures: 1, Stale: 1, Links: 1}, "WRONG"},
		{"rightly unsourced", Gold{Kind: Unsourced}, "unsourced", nil, Tally{Figures: 1}, ""},
		{"a dash left alone", Gold{Kind: Direct, Optional: true}, "unsourced", nil, Tally{}, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			tt.gold.Place, tt.gold.InTable = place, true
			narrower := place
			narrower.Offset, narrower.Text = 12, "1.2"
			s := (&Pack{Gold: []Gold{tt.gold}}).Score([]Answer{{narrower, tt.status, tt.cells}})
			if s.Tables != tt.want || s.Prose != (Tally{}) {
				t.Errorf("tables %#v and prose %#v, want tables %#v", s.Tables, s.Prose, tt.want)
			}
			miss := ""
			for _, m := range s.Misses {
				miss += strings.Fields(m.String())[0]
			}
			if miss != tt.miss {
				t.Errorf("misses are %q, want %q", miss, tt.miss)
			}
		})
	}
}

func TestExtraLinksAreWrong(t *testing.T) {
	cells := []Cell{{"Act", "B2"}}
	figure, year := Place{Offset: 0, Text: "12"}, Place{Offset: 6, Text: "2026"}
	p := &Pack{Gold: []Gold{{Place: figure, Kind: Direct, Cells: cells}}}
	var total Scores
	total.Add(p.Score([]Answer{{figure, "linked", cells}, {figure, "linked", cells}, {year, "linked", cells}}))
	total.Add(p.Score([]Answer{{figure, "question", cells}}))
	const want = "2 figures: precision 33.3% (1/3), recall 50.0%, 50.0 questions per 100 (top-3 100%)"
	if got := total.Prose.String(); !strings.HasPrefix(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
