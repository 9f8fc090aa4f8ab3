package ops

import (
	"context"
	"slices"
	"strconv"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/ties"
)

// Question is one choice that the owner has to make.
type Question struct {
	ID   string            `json:"id"`
	Kind ties.QuestionKind `json:"kind"`
	Why  string            `json:"why"`
	// Figures are the ids of the figures that it settles; Examples are the first few of them.
	Figures  []string `json:"figures"`
	Examples []Figure `json:"examples"`
	// Options are best first, and are answered by their number, from 1.
	Options []Option `json:"options"`
	// Chapter is the outermost heading, or the slide, of its first figure.
	Chapter string `json:"chapter,omitempty"`
	// In is the table and column of the document that hold its first figure.
	In *GridKey `json:"in,omitempty"`
}

// GridKey names a table and one of its columns. The names are opaque, and are
// there to be compared: what is true of one question is often true of its neighbours.
type GridKey struct {
	Table  string `json:"table"`
	Column string `json:"column"`
}

// Option is one answer to a question.
type Option struct {
	Label string `json:"label"`
	// Cells are those that it gives to the first figure for which it has any.
	Cells []fact.Ref `json:"cells"`
}

// QuestionList is the open questions, those that settle most first.
type QuestionList struct {
	Questions []Question `json:"questions"`
}

// Questions lists what linking was not sure of.
var Questions = declare("questions", Reader, "List what linking was not sure of, with the options for each, those that settle most first.",
	examining(func(_ context.Context, r *reading, _ None) (out QuestionList, err error) {
		spots := map[string]ties.Spot{}
		for _, s := range r.Spots() {
			spots[s.Figure().ID] = s
		}
		for _, q := range r.Questions {
			out.Questions = append(out.Questions, questionOf(q, spots))
		}
		return out, nil
	}))

func questionOf(q ties.Question, spots map[string]ties.Spot) Question {
	const examples = 3
	shown := Question{ID: q.ID, Kind: q.Kind, Why: q.Why, Figures: q.Figures}
	for _, id := range q.Figures[:min(len(q.Figures), examples)] {
		s, found := spots[id]
		if !found {
			continue
		}
		if shown.Examples == nil {
			shown.Chapter, shown.In = chapterOf(s), gridOf(s)
		}
		shown.Examples = append(shown.Examples, figureAt(s))
	}
	for _, option := range q.Options {
		offered := Option{Label: option.Label}
		if i := slices.IndexFunc(option.Ties, func(t *ties.Tie) bool { return t != nil }); i >= 0 {
			offered.Cells = option.Ties[i].Refs()
		}
		shown.Options = append(shown.Options, offered)
	}
	return shown
}

func chapterOf(s ties.Spot) string {
	text := s.Document.Text
	paragraph := text.Mentions[s.Index].Paragraph
	if slide := text.Paragraphs[paragraph].Slide; slide > 0 {
		return "Slide " + strconv.Itoa(slide)
	}
	if headings := text.Headings(paragraph); len(headings) > 0 {
		return headings[0]
	}
	return ""
}

func gridOf(s ties.Spot) *GridKey {
	grid := s.Document.Text.Mentions[s.Index].Grid
	if grid == nil {
		return nil
	}
	table := ties.ShortID("t", s.Document.File, strconv.Itoa(grid.Table))
	return &GridKey{table, table + "-" + strconv.Itoa(grid.Col)}
}
