package link_test

import (
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/sample/finpack"
)

// scorePacks links the packs of some seeds and adds up their scores.
func scorePacks(t *testing.T, build func(uint64) (*finpack.Pack, error), first, count uint64) finpack.Scores {
	t.Helper()
	var all finpack.Scores
	for seed := first; seed < first+count; seed++ {
		pack, err := build(seed)
		if err != nil {
			t.Fatal(err)
		}
		var docs []*mention.Document
		for _, file := range pack.Files[1:] {
			docs = append(docs, scan(t, file.Name, file.Data))
		}
		all.Add(pack.Score(linked(t, readSource(t, pack.Files[0].Name, pack.Files[0].Data), nil, docs...).answers()))
	}
	t.Logf("prose:  %s", all.Prose)
	t.Logf("tables: %s", all.Tables)
	return all
}

func (r run) answers() []finpack.Answer {
	var answers []finpack.Answer
	for d, document := range r.docs {
		for i, m := range document.Mentions {
			p, outcome := document.Paragraphs[m.Paragraph], r.Outcomes[d][i]
			a := finpack.Answer{
				Place:  finpack.Place{File: document.File, Part: p.Part, Paragraph: p.Index, Offset: m.Start, Text: m.Text},
				Status: string(outcome.Status),
			}
			for _, f := range factsOf(outcome) {
				a.Cells = append(a.Cells, finpack.Cell{Sheet: f.Ref().Sheet, Cell: f.Ref().Cell})
			}
			answers = append(answers, a)
		}
	}
	return answers
}

func factsOf(o link.Outcome) []fact.Fact {
	if o.Calculation != nil {
		return o.Calculation.Inputs
	}
	var facts []fact.Fact
	for _, c := range o.Candidates {
		facts = append(facts, c.Fact)
	}
	if o.Status != link.Asked {
		return facts[:min(len(facts), 1)]
	}
	return facts
}

// The targets are those that docs/linking.md states for the public benchmark.
func TestAHandBuiltModel(t *testing.T) {
	for name, build := range map[string]func(uint64) (*finpack.Pack, error){"report and deck": finpack.Build, "letter": finpack.BuildLetter} {
		t.Run(name, func(t *testing.T) {
			s := scorePacks(t, build, 100, 6)
			for target, met := range map[string]bool{
				"prose precision":        s.Prose.Precision() >= 0.98,
				"prose recall":           s.Prose.Recall() >= 0.75,
				"prose questions":        s.Prose.QuestionsPer100() <= 20,
				"prose top three":        s.Prose.Top3Share() >= 0.95,
				"calculated precision":   s.Prose.CalculatedPrecision() >= 0.9,
				"calculated recall":      s.Prose.CalculatedRecall() >= 0.4,
				"table precision":        s.Tables.Precision() >= 0.998,
				"table recall":           s.Tables.Recall() >= 0.97,
				"table questions":        s.Tables.QuestionsPer100() <= 3,
				"table false mismatches": s.Tables.FalseMismatches*1000 <= 2*s.Tables.Figures,
			} {
				if !met {
					t.Errorf("missed: %s", target)
				}
			}
			if t.Failed() {
				for _, miss := range s.Misses {
					t.Log(miss)
				}
			}
		})
	}
}
