package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/catalog"
)

// maxCandidates is the most candidates that a figure has, and options that a question has.
const maxCandidates = 5

// topic is what a question is about. Figures whose doubts have one topic are asked about together.
type topic struct {
	why    string
	labels []string // one for each option
}

// doubt is one figure's part in a question.
type doubt struct {
	*topic
	choices []Choice // one for each option
}

func (l *linker) ask(at At, d *doubt) {
	outcome := Outcome{Status: Asked}
	for _, choice := range d.choices {
		if c := choice.Candidate; c != nil && !slices.ContainsFunc(outcome.Candidates, func(o Candidate) bool { return o.Fact == c.Fact }) {
			outcome.Candidates = append(outcome.Candidates, *c)
		}
	}
	*l.outcome(at) = outcome
	l.doubts[at.Document][at.Mention] = d
}

// questions gathers the doubts. Those that offer the very same options for the
// same reason are one question, in whichever documents they stand.
func (l *linker) questions() []Question {
	questions := []Question{}
	byTopic, byWords := map[*topic]int{}, map[string]int{}
	for d, doubts := range l.doubts {
		for m, doubt := range doubts {
			if doubt == nil {
				continue
			}
			at := At{d, m}
			i, ok := byTopic[doubt.topic]
			if !ok {
				key := doubt.why + "\x00" + strings.Join(doubt.labels, "\x00") + "\x00" + l.statement(at)
				if i, ok = byWords[key]; !ok {
					i = len(questions)
					questions = append(questions, newQuestion(doubt.topic))
				}
				byTopic[doubt.topic], byWords[key] = i, i
			}
			q := &questions[i]
			q.Figures = append(q.Figures, at)
			for option, choice := range doubt.choices {
				q.Options[option].Choices = append(q.Options[option].Choices, choice)
			}
		}
	}
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Compare(len(b.Figures), len(a.Figures)) })
	return questions
}

func newQuestion(t *topic) Question {
	q := Question{Why: t.why}
	for _, label := range t.labels {
		q.Options = append(q.Options, Option{Label: label})
	}
	return q
}

func lineName(t *catalog.Table, line fact.Line) string {
	return tableName(t) + ": " + cmp.Or(strings.Join(line.Path, " / "), "a line with no heading")
}

func choiceName(c Choice) string {
	if c.Candidate != nil {
		return factName(c.Candidate.Fact)
	}
	names := make([]string, len(c.Calculation.Inputs))
	for i, f := range c.Calculation.Inputs {
		names[i] = "[" + factName(f) + "]"
	}
	return c.Calculation.Operation.Formula(names)
}

func factName(f fact.Fact) string {
	return strings.TrimSpace(f.Label() + " (" + f.Ref().String() + ")")
}
