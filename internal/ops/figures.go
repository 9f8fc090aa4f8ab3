package ops

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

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
	// SentenceOffset counts the code points before the figure in Sentence.
	SentenceOffset int `json:"sentence_offset,omitempty"`
	// Held says that it waits for the owner before it can be updated.
	Held bool `json:"held,omitempty"`
	// Actions are those of accept, update and keep that would settle it.
	Actions []ties.Action `json:"actions,omitempty"`
	// Entered are the numbers behind it that an agent put into the workbook, each with its evidence.
	Entered []fact.Entry `json:"entered,omitempty"`
}

func figureAt(s ties.Spot) Figure {
	f, j := s.Figure(), s.Judgement()
	out := Figure{ID: f.ID, Place: s.Place(), Text: f.Text, Sentence: f.Sentence, Status: f.Status(), Reason: j.Reason, Ruling: f.Ruling}
	if f.Tie != nil {
		out.Standing, out.Entered = j.Verdict, refresh.EntriesBehind(j.Facts)
	}
	out.SentenceOffset, out.Held = offsetInSentence(s), s.Held()
	for _, action := range []ties.Action{ties.Accept, ties.Update, ties.Keep} {
		if s.Suits(action) {
			out.Actions = append(out.Actions, action)
		}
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

// offsetInSentence counts in the stored sentence, which is a trimmed piece of the paragraph round the figure.
func offsetInSentence(s ties.Spot) int {
	m, sentence := s.Document.Text.Mentions[s.Index], s.Figure().Sentence
	paragraph := s.Document.Text.Paragraphs[m.Paragraph].Text
	from := max(m.End-len(sentence), m.SentenceStart)
	at := strings.Index(paragraph[from:], sentence)
	if at < 0 || from+at > m.Start {
		return 0
	}
	return utf8.RuneCountInString(paragraph[from+at : m.Start])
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
	examining(func(_ context.Context, r *reading, in Selection) (out FigureList, err error) {
		spots, err := r.selected(in)
		return FigureList{figuresAt(spots)}, err
	}))
