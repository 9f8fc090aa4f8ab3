package meaning_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/meaning"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/source"
)

// accounts holds costs as negatives. Column F is the quarter that sentences are about.
var accounts = ot.Sheet{Name: "Accounts", Rows: [][]any{
	{"Results"},
	{"", "Q3 2025", "Q4 2025", "Q1 2026", "Q2 2026", "Q3 2026", "Q3 2026 Budget"},
	{"Revenue", 800, 850, 900, 950, 1000, 980},
	{"Operating costs", -600, -610, -620, -640, -660, -700},
	{"Net result", -90, -80, -70, -60, -40, -50},
	{"Headcount", 120, 121, 122, 124, 125, 125},
	{"Orders", 300, 400, 500, 700, 620, 600},
	{"Profit", 30, 35, 40, 45, 50, 55},
	{},
	{},
	{"Revenue by region"},
	{"", "Q2 2026", "Q3 2026", "Growth"},
	{"EMEA", 430, 450, 4.7},
	{"Americas", 310, 350, 12.9},
	{"APAC", 210, 200, -4.8},
	{"Total", 950, 1000, 5.3},
}}

func readFacts(t testing.TB, sheets ...ot.Sheet) *fact.Set {
	t.Helper()
	workbook, err := source.Read("model.xlsx", ot.Xlsx(sheets...), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return fact.NewSet(fact.Read("model.xlsx", workbook))
}

// A figure is followed by its cell: 1,000{F3}. The sign says how it is read:
// {-F4} is a cost shown without its minus, and {~F5} has its sign in the words.
// {F3/E3} is the change from one cell to the other.
var tieMark = regexp.MustCompile(`\{([-~]?)([A-Z]\d+)(?:/([A-Z]\d+))?\}`)

// read makes a document of some lines, and returns the sentences that it claims anything in.
func read(t testing.TB, facts *fact.Set, lines string) (*mention.Document, []meaning.Sentence) {
	t.Helper()
	d := &doc.Document{Kind: doc.Word}
	ties := map[[2]int]meaning.Source{}
	for i, line := range strings.Split(lines, "\n") {
		for at := tieMark.FindStringSubmatchIndex(line); at != nil; at = tieMark.FindStringSubmatchIndex(line) {
			ties[[2]int{i, at[0]}] = sourceOf(facts, tieMark.FindStringSubmatch(line))
			line = line[:at[0]] + line[at[1]:]
		}
		d.Paragraphs = append(d.Paragraphs, doc.Paragraph{Index: i, Text: line, Story: doc.Body})
	}
	scanned := mention.Scan("report.docx", d, '.')
	sources := make([]meaning.Source, len(scanned.Mentions))
	for i, m := range scanned.Mentions {
		sources[i] = ties[[2]int{m.Paragraph, m.End}]
	}
	return scanned, meaning.Read(scanned, sources, facts)
}

func sourceOf(facts *fact.Set, mark []string) (s meaning.Source) {
	for _, cell := range mark[2:] {
		if f, ok := facts.At(fact.Ref{File: "model.xlsx", Sheet: "Accounts", Cell: cell}); ok {
			s.Facts = append(s.Facts, f)
		}
	}
	if len(s.Facts) == 0 {
		return s
	}
	value := s.Facts[0].Value
	if len(s.Facts) == 2 {
		s.Operation, s.Reading.Shift = link.PercentChange, 2
		value -= s.Facts[1].Value
	}
	s.Reading.Sign = map[string]match.Sign{"-": match.Flipped, "~": match.Magnitude}[mark[1]]
	s.Reading.Negative = mark[1] == "~" && value < 0
	return s
}

type cells map[string]float64

// standAfter remembers each claim as it is, and then judges it with some cells changed.
func standAfter(sentence meaning.Sentence, changed cells) (standings []meaning.Standing) {
	unknown := func(fact.Fact) (float64, bool) { return 0, false }
	for _, c := range sentence.Claims {
		memories := c.Stand(nil, unknown, meaning.Present).Remember(nil)
		earlier := func(f fact.Fact) (float64, bool) { return f.Value, c.Kind == meaning.Sign }
		standings = append(standings, c.Stand(memories, earlier, func(f fact.Fact) float64 {
			if v, ok := changed[f.Ref().Cell]; ok {
				return v
			}
			return f.Value
		}))
	}
	return standings
}

// outcome says in a word how the first sentence stands, and adds the words that would mend it.
func outcome(t *testing.T, facts *fact.Set, lines string, changed cells) string {
	t.Helper()
	d, sentences := read(t, facts, lines)
	if len(sentences) == 0 || sentences[0].Paragraph != 0 {
		return "unchecked"
	}
	standings := standAfter(sentences[0], changed)
	has := func(is func(meaning.Standing) bool) bool { return slices.ContainsFunc(standings, is) }
	var got string
	switch {
	case has(func(s meaning.Standing) bool { return s.Fails() && s.Held }):
		got = "flips"
	case has(func(s meaning.Standing) bool { return s.Fails() && s.Now.Sure }):
		got = "false"
	case has(meaning.Standing.Fails):
		got = "doubtful"
	case has(func(s meaning.Standing) bool { return s.Now.Alike }):
		got = "alike"
	case has(meaning.Standing.Checked):
		got = "holds"
	default:
		got = "unchecked"
	}
	for _, fix := range sentences[0].Fixes(standings, d.Paragraphs[0].Text) {
		got += ", " + fix.Old.Text + ">" + fix.New
	}
	return got
}
