package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// Figure is one number in a document, and where it comes from.
type Figure struct {
	ID string `json:"id"`
	anchor.Place
	Text     string      `json:"text"`
	Sentence string      `json:"sentence,omitempty"`
	Status   link.Status `json:"status"`
	// Standing says how a tied figure compares with its source today.
	Standing ties.Verdict `json:"standing,omitempty"`
	Source   *fact.Ref    `json:"source,omitempty"`
	Inputs   []fact.Ref   `json:"inputs,omitzero"`
	Formula  string       `json:"formula,omitempty"`
	Accepted *bool        `json:"accepted,omitempty"`
	// Candidates are best first.
	Candidates []fact.Ref `json:"candidates,omitzero"`
	// Expected is the text that the figure would have, if that is not what it has.
	Expected string `json:"expected,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Ruling is "unlink" or "ignore" if the owner took the figure out of linking.
	Ruling ties.Action `json:"ruling,omitempty"`
}

func figureAt(s ties.Spot) Figure {
	f, j := s.Figure(), s.Judgement()
	out := Figure{ID: f.ID, Place: s.Place(), Text: f.Text, Sentence: f.Sentence, Status: f.Status(), Reason: j.Reason, Ruling: f.Ruling}
	if f.Tie != nil {
		out.Standing = j.Verdict
	}
	if j.Expected != f.Text {
		out.Expected = j.Expected
	}
	switch out.Status {
	case link.Linked, link.Mismatch:
		out.Source = &f.Tie.Refs()[0]
	case link.Calculated:
		out.Inputs, out.Formula, out.Accepted = f.Tie.Refs(), f.Tie.Describe(), &f.Tie.Owner
	case link.Asked:
		out.Candidates = append([]fact.Ref{}, f.Candidates...)
	case link.Unsourced:
	}
	return out
}

func figuresAt(spots []ties.Spot) []Figure {
	figures := make([]Figure, len(spots))
	for i, s := range spots {
		figures[i] = figureAt(s)
	}
	return figures
}

// LinkInput names the folder to link.
type LinkInput struct {
	// Dir, if empty, is the nearest project, or else the session's folder.
	Dir string `json:"dir,omitempty"`
}

// Linked is a project after its links were found.
type Linked struct {
	Project project.Project `json:"project"`
	Files   []FileInfo      `json:"files"`
	Figures []Figure        `json:"figures"`
	// Questions counts the open questions.
	Questions int               `json:"open_questions"`
	Findings  []refresh.Finding `json:"findings"`
	Problems  []FileProblem     `json:"problems"`
}

// Link finds a project's links.
var Link = declare("link", Agent, "Tie every figure in a folder's documents to its cell, registering the folder if it is new. It writes to no document.",
	func(ctx context.Context, s *Session, in LinkInput) (out Linked, err error) {
		root, _, err := s.root()
		if in.Dir != "" {
			root, err = project.Folder(s.path(in.Dir))
		}
		if err != nil {
			return out, err
		}
		w, err := s.openAt(ctx, root)
		if err != nil {
			return out, err
		}
		defer w.close()
		r, err := w.examine(ctx)
		if err != nil {
			return out, err
		}
		out = Linked{w.Project, r.files, figuresAt(r.Spots()), len(r.Questions), refresh.Notices(r.Pack), r.problems}
		r.RetireLost()
		return out, r.save(ctx, nil)
	})

// Selection picks figures: those that meet every condition that is given.
type Selection struct {
	IDs   []string `json:"ids,omitempty"`
	Files []string `json:"files,omitempty"`
	// Status is a figure's status, or "held" for one that waits for the owner before it can be updated.
	Status string `json:"status,omitempty"`
	// Matching is text that occurs in the figure, its sentence or its place.
	Matching string `json:"matching,omitempty"`
}

// Held is the Selection.Status of the figures that wait for the owner before they can be updated.
const Held = "held"

func (r *reading) selected(in Selection) ([]ties.Spot, error) {
	statuses := []string{"", Held, string(link.Linked), string(link.Calculated), string(link.Asked), string(link.Mismatch), string(link.Unsourced)}
	if !slices.Contains(statuses, in.Status) {
		return nil, problem.New("bad_input", "%q is not a status", in.Status).WithHint("use one of: %s", strings.Join(statuses[1:], ", "))
	}
	files, err := r.documents(in.Files)
	if err != nil {
		return nil, err
	}
	spots := r.Spots()
	if len(in.IDs) > 0 {
		if spots, err = r.Find(in.IDs...); err != nil {
			return nil, err
		}
	}
	wanted := strings.ToLower(in.Matching)
	return slices.DeleteFunc(spots, func(s ties.Spot) bool {
		f := s.Figure()
		inFile := files == nil || slices.Contains(files, s.Document.File)
		hasStatus := in.Status == "" || in.Status == string(f.Status()) || in.Status == Held && s.Held()
		return !inFile || !hasStatus || !strings.Contains(strings.ToLower(f.Text+"\n"+f.Sentence+"\n"+f.Where), wanted)
	}), nil
}

// FigureList is some figures.
type FigureList struct {
	Figures []Figure `json:"figures"`
}

// Figures lists figures.
var Figures = declare("figures", Reader, "List the project's figures with their sources, by file, status or words.",
	inWorkspace(func(ctx context.Context, w *workspace, in Selection) (out FigureList, err error) {
		r, err := w.examine(ctx)
		if err != nil {
			return out, err
		}
		spots, err := r.selected(in)
		return FigureList{figuresAt(spots)}, err
	}))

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
	inWorkspace(func(ctx context.Context, w *workspace, _ None) (out QuestionList, err error) {
		const examples = 3
		r, err := w.examine(ctx)
		if err != nil {
			return out, err
		}
		for _, q := range r.Questions {
			spots, err := r.Find(q.Figures[:min(len(q.Figures), examples)]...)
			if err != nil {
				return out, err
			}
			shown := Question{ID: q.ID, Kind: q.Kind, Why: q.Why, Figures: q.Figures, Examples: figuresAt(spots)}
			for _, option := range q.Options {
				offered := Option{Label: option.Label}
				if i := slices.IndexFunc(option.Ties, func(t *ties.Tie) bool { return t != nil }); i >= 0 {
					offered.Cells = option.Ties[i].Refs()
				}
				shown.Options = append(shown.Options, offered)
			}
			out.Questions = append(out.Questions, shown)
		}
		return out, nil
	}))
