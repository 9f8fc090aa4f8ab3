package tools

import (
	"strings"

	"fmt"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// The views below keep what a model can use or pass on, and name a cell as the
// tools take it. None has a proposal's digest: that is for whoever decides.

const longestSentence = 400

// Hermes is the Caller.Channel of a call that comes through the Hermes plugin.
const Hermes = "hermes"

func cellNames(refs ...fact.Ref) (names []string) {
	for _, ref := range refs {
		names = append(names, ref.String())
	}
	return names
}

type figureView struct {
	ID         string       `json:"id"`
	File       string       `json:"file"`
	Where      string       `json:"where"`
	Text       string       `json:"text"`
	Sentence   string       `json:"sentence,omitempty"`
	Status     link.Status  `json:"status"`
	Standing   ties.Verdict `json:"standing,omitempty"`
	Cells      []string     `json:"cells,omitempty"`
	Formula    string       `json:"formula,omitempty"`
	Accepted   *bool        `json:"accepted,omitempty"`
	Candidates []string     `json:"candidates,omitempty"`
	Expected   string       `json:"expected,omitempty"`
	Reason     string       `json:"reason,omitempty"`
}

func viewFigure(f ops.Figure) figureView {
	cells := f.Inputs
	if f.Source != nil {
		cells = []fact.Ref{*f.Source}
	}
	return figureView{
		f.ID, f.File, f.Where, f.Text, clip(f.Sentence, longestSentence), f.Status, f.Standing,
		cellNames(cells...), f.Formula, f.Accepted, cellNames(f.Candidates...), f.Expected, f.Reason,
	}
}

// cellView's own Cell hides the address alone, which CellInfo has under that name.
type cellView struct {
	Cell string `json:"cell"`
	ops.CellInfo
	File  string `json:"file,omitempty"`
	Sheet string `json:"sheet,omitempty"`
}

func viewCell(c ops.CellInfo) cellView { return cellView{Cell: c.String(), CellInfo: c} }

type changeView struct {
	File   string         `json:"file"`
	Where  string         `json:"where"`
	Figure string         `json:"figure,omitempty"`
	Old    string         `json:"old"`
	New    string         `json:"new"`
	Action refresh.Action `json:"action"`
	Reason string         `json:"reason,omitempty"`
	Cells  []string       `json:"cells,omitempty"`
	// Of is the headings of its cells, and Sentence the words that it stands in.
	Of       string `json:"of,omitempty"`
	Sentence string `json:"sentence,omitempty"`
}

func viewChange(c refresh.Change) changeView {
	view := changeView{c.File, c.Where, c.Figure, c.Old, c.New, c.Action, c.Reason, nil, "", clip(c.Sentence, longestSentence)}
	for _, cell := range c.Cells {
		view.Cells = append(view.Cells, cell.String())
		view.Of = strings.TrimPrefix(view.Of+"; "+cell.Label, "; ")
	}
	return view
}

type findingView struct {
	ID       string           `json:"id"`
	Kind     string           `json:"kind"`
	Severity refresh.Severity `json:"severity"`
	Message  string           `json:"message"`
	File     string           `json:"file,omitempty"`
	Where    string           `json:"where,omitempty"`
	Figure   string           `json:"figure,omitempty"`
	Sentence string           `json:"sentence,omitempty"`
	Offer    string           `json:"offered_wording,omitempty"`
	Hint     string           `json:"hint,omitempty"`
}

func viewFinding(f refresh.Finding) findingView {
	view := findingView{ID: f.ID, Kind: f.Kind, Severity: f.Severity, Message: f.Message, Figure: f.Figure, Sentence: clip(f.After, longestSentence), Hint: forModel(f.Hint)}
	if f.Place != nil {
		view.File, view.Where = f.File, f.Where
	}
	if f.Offer != nil {
		view.Offer = f.Offer.Sentence
	}
	return view
}

func viewProblem(p ops.FileProblem) ops.FileProblem {
	return ops.FileProblem{File: p.File, Error: &problem.Error{Code: p.Code, Message: p.Message, Hint: forModel(p.Hint)}}
}

type headerView struct {
	ID      string         `json:"id"`
	State   approval.State `json:"state"`
	Summary string         `json:"summary"`
	Note    string         `json:"note,omitempty"`
}

func viewHeader(h ops.Header) headerView { return headerView{h.ID, h.State, h.Summary, h.Note} }

// handover is how a tool ends when it has left something for the owner to decide.
type handover struct {
	Next string `json:"next,omitempty"`
	// Card is a line that Hermes Desktop draws as the proposal's card.
	Card string `json:"card,omitempty"`
}

func handOver(s *ops.Session, h ops.Header) handover {
	if h.State != approval.Waiting {
		return handover{}
	}
	out := handover{Next: "Nothing has been changed. Tell the owner that " + h.ID + " waits for their approval; you cannot give it."}
	if s.Caller.Channel == Hermes {
		out.Card = fmt.Sprintf("::tieout-release{release=%q}", h.ID)
	}
	return out
}

// proposed is the result of a tool that proposes something other than a release.
func proposed(s *ops.Session, p ops.Proposal) any {
	return struct {
		Proposal headerView `json:"proposal"`
		handover
	}{viewHeader(p.Header()), handOver(s, p.Header())}
}

type reachView struct {
	Changes  Page `json:"changes"`
	Findings Page `json:"findings"`
	Problems Page `json:"unreadable_files,omitzero"`
}

func viewReach(p *Paging, r ops.Reach) reachView {
	return reachView{paged(p, r.Changes, viewChange), paged(p, r.Findings, viewFinding), paged(p, r.Problems, viewProblem)}
}

type releaseView struct {
	Release *headerView `json:"release"`
	Files   []string    `json:"files,omitempty"`
	handover
	reachView
}

func viewRelease(s *ops.Session, p *Paging, r *ops.Release, problems []ops.FileProblem) releaseView {
	return releaseView{new(viewHeader(r.Header)), r.Files, handOver(s, r.Header), viewReach(p, ops.Reach{Changes: r.Changes, Findings: r.Findings, Problems: problems})}
}

// firstPage is embedded in the arguments of a tool that stages. It gives only the
// first page, since asking for another would stage again; tieout_releases has the rest.
type firstPage struct{ paging Paging }

func (f *firstPage) shrink() bool { return f.paging.shrink() }

// staged is the result of a tool that stages a release.
func (f *firstPage) staged(s *ops.Session, out ops.Staged) releaseView {
	if out.Release != nil {
		view := viewRelease(s, &f.paging, out.Release, out.Problems)
		view.Next += " If a list has a next_offset, tieout_releases with this id has the rest."
		return view
	}
	return releaseView{
		handover:  handover{Next: "There is nothing that can be written, so no release was staged."},
		reachView: viewReach(&f.paging, ops.Reach{Changes: out.Changes, Findings: out.Findings, Problems: out.Problems}),
	}
}
