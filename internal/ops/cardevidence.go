package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/proof/markup"
	"github.com/tieout/tieout/internal/proof/passage"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/source"
)

// followCard returns a worker's conversation. One that has come to no project counts as in that of the cards.
func (s *Session) followCard(ctx context.Context, conversation string) (*follower, error) {
	home, err := s.home()
	if err != nil {
		return nil, err
	}
	w, err := s.openCards(ctx)
	if err != nil {
		return nil, err
	}
	w.close()
	f := &follower{hookCall: &hookCall{session: s}, home: home, conversation: evidence.Open(home, conversation, time.Now()), project: w.Project}
	f.journal = f.conversation.Journal()
	for _, e := range f.journal {
		f.project = cmp.Or(e.Project, f.project)
	}
	return f, nil
}

// FollowWorker has what a card's worker reads kept as evidence, though it works in no project.
// said is what a person wrote on the card, which counts as a source.
func (s *Session) FollowWorker(ctx context.Context, conversation, said string) error {
	f, err := s.followCard(ctx, conversation)
	if err == nil {
		err = f.note(evidence.Event{Project: f.project})
	}
	if err != nil {
		return err
	}
	return f.keep(passage.Said(said), false)
}

// CardEvidence checks a submission's figures against what its worker read, and reads the requirements board
// of its workspace. Whatever cannot be checked is said to be so.
func (s *Session) CardEvidence(ctx context.Context, submission kanban.Submission, conversation, workspace string) (kanban.Evidence, error) {
	const mostFiles = 30
	f, err := s.followCard(ctx, conversation)
	if err != nil {
		return kanban.Evidence{}, err
	}
	x := &examiner{follower: f}
	var report cardReport
	report.add("The result", x.check(proof.ReadReply(markup.Markdown(submission.Result[:min(len(submission.Result), proof.MaxText)]), proof.Setting{Researched: f.hasResearched()})))
	var unchecked []string
	seen := map[string]bool{}
	for _, file := range submission.Files {
		if file.Given || seen[file.SHA256] {
			continue
		}
		seen[file.SHA256] = true
		if figures, readable := x.checkSubmitted(file, len(seen) <= mostFiles); readable {
			report.add(file.Name, figures)
		} else {
			unchecked = append(unchecked, file.Name)
		}
	}
	if report.Lines == nil {
		report.Lines = []string{"No figures were found to check."}
	} else if report.Doubtful && len(f.journal) == 0 {
		report.Lines = append(report.Lines, "There is no record of what the worker read, so no figure could be verified.")
	}
	if unchecked != nil {
		report.Lines = append(report.Lines, "Not checked: "+say.List(unchecked)+".")
	}
	if workspace != "" {
		report.addBoard(ctx, s.within(workspace))
	}
	return report.Evidence, nil
}

func (x *examiner) checkSubmitted(file kanban.File, wanted bool) (figures []proof.Figure, readable bool) {
	if !wanted || !holdsFigures(file.Name) {
		return nil, false
	}
	data, err := disk.Read(file.Path)
	if err != nil {
		return nil, false
	}
	if !source.IsSource(file.Name) {
		text, err := readFigures(file.Name, data)
		if err != nil {
			return nil, false
		}
		return x.check(text), true
	}
	facts, _, err := readSource(file.Name, data, 0)
	if err != nil {
		return nil, false
	}
	cells := proof.ReadCells(proof.Entered(nil, facts))
	entries := cells.Judge(x.library().Find(cells.Wants(), cells.Appetite()), x.conversation.ID)
	for _, e := range entries.Cells {
		figures = append(figures, proof.AsFigure(e))
	}
	for _, value := range entries.Unchecked {
		figures = append(figures, proof.Figure{Text: say.Number(value), Backing: fact.Backing{Status: fact.NotVerified}})
	}
	return figures, true
}

type cardReport struct{ kanban.Evidence }

func (r *cardReport) add(name string, figures []proof.Figure) {
	const mostListed = 5
	figures = slices.DeleteFunc(figures, func(f proof.Figure) bool { return f.Minor })
	if len(figures) == 0 {
		return
	}
	unverified := slices.DeleteFunc(slices.Clone(figures), func(f proof.Figure) bool { return f.Status != fact.NotVerified })
	r.Lines = append(r.Lines, fmt.Sprintf("%s: %s, %d not verified.", name, say.Count(len(figures), "figure"), len(unverified)))
	for _, f := range unverified[:min(len(unverified), mostListed)] {
		line := "- " + f.Text
		if f.Estimate {
			line += " (called an estimate)"
		}
		if f.Context != "" {
			line += ", in “" + say.Clip(f.Context, 120) + "”"
		}
		r.Lines = append(r.Lines, line)
	}
	if more := len(unverified) - mostListed; more > 0 {
		r.Lines = append(r.Lines, fmt.Sprintf("- and %d more", more))
	}
	r.Doubtful = r.Doubtful || slices.ContainsFunc(unverified, proof.Figure.Doubtful)
}

func (r *cardReport) addBoard(ctx context.Context, s *Session) {
	if _, err := s.boardFolder(); err != nil {
		return
	}
	b, err := Board.Call(ctx, s, None{})
	if err != nil {
		r.Lines, r.Doubtful = append(r.Lines, "The requirements board could not be read: "+problem.From(err).Message+"."), true
		return
	}
	r.Lines = append(r.Lines, "Requirements board: "+b.Summary.String()+".")
	if against := b.Rebuttal(); against != "" {
		r.Lines, r.Doubtful = append(r.Lines, "- "+against), true
	}
}
