package proof

import (
	"cmp"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/proof/passage"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/source/delimited"
)

// againstTables runs the linker, with the passages' tables as its sources.
func (c *checker) againstTables(passages []passage.Passage) {
	var sources []*fact.Source
	origins := map[*sheet.Sheet]passage.Origin{}
	seen, rows := map[[2]string]bool{}, map[[2]string]int{}
	for _, p := range passages {
		if key := [2]string{p.Title, p.Text}; p.Table && !seen[key] {
			seen[key], p.Text = true, withoutRepeats(p, rows)
			if workbook, err := workbookOf(p); err == nil { // what is no table after all supports nothing
				sources, origins[workbook.Sheets[0]] = append(sources, fact.Read(p.String(), workbook)), p.Origin
			}
		}
	}
	if len(sources) == 0 {
		return
	}
	cite := func(f fact.Fact) fact.Backing {
		origin := origins[f.Table.Sheet]
		return fact.Backing{Tool: origin.Tool, Source: origin.String(), Excerpt: excerptOf(f)}
	}
	for i, outcome := range link.Link([]*mention.Document{c.checked}, fact.NewSet(sources...), nil).Outcomes[0] {
		b := &c.backings[i]
		switch {
		case outcome.Status == link.Linked, outcome.Status == link.Asked && outcome.Stated:
			*b = cite(outcome.Candidates[0].Fact)
			b.Status = fact.Supported
		case outcome.Status == link.Calculated:
			inputs := outcome.Calculation.Inputs
			values, excerpts := make([]string, len(inputs)), make([]string, len(inputs))
			for n, f := range inputs {
				values[n], excerpts[n] = say.Number(f.Value), excerptOf(f)
			}
			*b = cite(inputs[0])
			b.Status, b.Formula = fact.Calculated, outcome.Calculation.Operation.Formula(values)
			b.Excerpt = say.Clip(strings.Join(excerpts, "; "), 2*longestContext)
		case outcome.Status == link.Mismatch:
			*b = cite(outcome.Candidates[0].Fact)
			b.Reason = "what the agent read gives another value"
		case outcome.Status == link.Asked && len(outcome.Candidates) > 0:
			*b = cite(outcome.Candidates[0].Fact)
			b.Reason = "something that the agent read may be its source, but the words do not show that"
		}
	}
}

// withoutRepeats leaves out a row that has come many times already under one title.
// It would support nothing new, and the linker weighs every figure against every copy.
func withoutRepeats(p passage.Passage, counts map[[2]string]int) string {
	const headings, mostCopies = 4, 6
	var kept strings.Builder
	n := 0
	for row := range strings.Lines(p.Text) {
		key := [2]string{p.String() + p.Title, row}
		if n++; n > headings && strings.ContainsAny(row, "0123456789") {
			if counts[key]++; counts[key] > mostCopies {
				continue
			}
		}
		kept.WriteString(row)
	}
	return kept.String()
}

// workbookOf reads a passage as the TSV file that it is, under its title.
func workbookOf(p passage.Passage) (*sheet.Workbook, error) {
	text := strings.ReplaceAll(p.Text, `"`, "”") // no field is quoted, so none may seem to be
	return delimited.Read([]byte(text), delimited.Options{Sheet: cmp.Or(p.Title, "Sheet1"), Tabs: true, DecimalMark: '.'})
}

func excerptOf(f fact.Fact) string {
	return say.Clip(f.Label(), longestContext) + ": " + f.Table.Sheet.Text(f.Cell())
}
