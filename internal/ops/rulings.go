package ops

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// ruling makes an operation that proposes a batch of rulings. Whatever could
// turn a check green goes this way, and takes effect only through Approve.
func ruling[In any](draft func(*reading, In) (summary string, body linksBody, err error)) func(context.Context, *Session, In) (Proposal, error) {
	return examining(func(ctx context.Context, r *reading, in In) (out Proposal, err error) {
		summary, body, err := draft(r, in)
		if err != nil {
			return out, err
		}
		if len(body.Rulings) == 0 {
			// Not a failure: a script may import the same links every day.
			return Proposal{Batch: &Batch{Header: Header{State: approval.Applied, Summary: summary}, Misses: body.Misses}}, nil
		}
		err = r.save(ctx, func(tx store.Tx) error {
			p, err := r.propose(tx, linksKind, summary, body, nil)
			if err == nil {
				out, err = proposalOf(p)
			}
			return err
		})
		return out, err
	})
}

// applyRulings records the owner's approval of a batch and carries it out. The
// linker then runs again, because one answer is evidence for other figures.
func (w *workspace) applyRulings(ctx context.Context, p approval.Proposal, request approval.Request) (Proposal, error) {
	body, err := bodyOf[linksBody](p)
	if err != nil {
		return Proposal{}, err
	}
	book, err := w.readBook()
	if err != nil {
		return Proposal{}, err
	}
	if err := w.confirmModels(body.Rulings, p, request); err != nil {
		return Proposal{}, err
	}
	if request.Ring != nil {
		if err := w.checkRulings(ctx, p, body.Rulings); err != nil {
			return Proposal{}, err
		}
	}
	if err := book.Apply(body.Rulings); err != nil {
		return Proposal{}, err
	}
	w.deciding = body.Rulings
	r, err := w.readWith(ctx, book)
	if err != nil {
		return Proposal{}, err
	}
	r.Examine()
	err = r.save(ctx, func(tx store.Tx) error {
		if err := approval.Decide(tx, &p, request, approval.Applied); err != nil {
			return err
		}
		return w.supersede(tx, p.ID+" changed the links behind it", func(_ approval.Proposal, waiting releaseBody) bool {
			return waiting.outdatedBy(body.Rulings)
		})
	})
	if err != nil {
		return Proposal{}, err
	}
	return proposalOf(p)
}

// Answers is a batch of answers.
type Answers struct {
	Answers []Choice `json:"answers"`
}

// Choice answers one question.
type Choice struct {
	Question string `json:"question"`
	// Option counts from 1; 0 says that none is right.
	Option int `json:"option"`
}

// Answer proposes answers to questions.
var Answer = declare("answer", Owner, "Propose answers to open questions, each by the number of an option.",
	ruling(func(r *reading, in Answers) (summary string, body linksBody, err error) {
		answered := map[string]bool{}
		for _, choice := range in.Answers {
			if answered[choice.Question] {
				return "", body, problem.New("bad_answer", "question %s is answered twice", choice.Question)
			}
			answered[choice.Question] = true
			rulings, err := r.Answer(choice.Question, choice.Option)
			if err != nil {
				return "", body, err
			}
			body.Rulings = append(body.Rulings, rulings...)
		}
		body.Misses = r.missesOf(body.Rulings)
		return "answer " + say.Count(len(in.Answers), "question"), body, nil
	}))

// RuleInput is an action on some figures.
type RuleInput struct {
	// Action is accept, unlink, ignore, reset, update or keep.
	Action ties.Action `json:"action"`
	Selection
}

// Rule proposes one action on many figures.
var Rule = declare("rule", Owner, "Propose to accept, unlink, ignore or reset figures, or to update or keep those that were edited by hand.",
	ruling(func(r *reading, in RuleInput) (summary string, body linksBody, err error) {
		needs, known := map[ties.Action]string{
			ties.Accept: "a calculation that waits to be accepted",
			ties.Update: "held or mismatched",
			ties.Keep:   "at odds with its source",
			ties.Unlink: "", ties.Ignore: "", ties.Reset: "",
		}[in.Action]
		if !known {
			return "", body, problem.New("bad_input", "%q is not an action on figures", in.Action).WithHint("use accept, unlink, ignore, reset, update or keep")
		}
		spots, err := r.selected(in.Selection)
		if err != nil {
			return "", body, err
		}
		for _, s := range spots {
			if s.Suits(in.Action) {
				body.Rulings = append(body.Rulings, s.Ruling(in.Action, nil))
			} else if len(in.IDs) > 0 {
				return "", body, problem.New("bad_input", "%s (%s) is not %s", s.Figure().ID, s.Figure().Text, needs).
					WithHint("see how it stands with: tieout why %s", s.Figure().ID)
			}
		}
		if len(body.Rulings) == 0 {
			return "", body, problem.New("nothing_to_do", "no figure was found to %s", in.Action).WithHint("see the figures with: tieout figures")
		}
		return fmt.Sprintf("%s %s", in.Action, say.Count(len(body.Rulings), "figure")), body, nil
	}))

// HandLinks is a batch of links that the owner makes.
type HandLinks struct {
	Links []HandLink `json:"links"`
}

// HandLink ties a figure, by its id, to a cell, as data.xlsx!Sheet!B2.
type HandLink struct {
	Figure string `json:"figure"`
	Cell   string `json:"cell"`
}

// Tie proposes links by hand.
var Tie = declare("tie", Owner, "Propose to tie figures to cells of the owner's choice.",
	ruling(func(r *reading, in HandLinks) (summary string, body linksBody, err error) {
		for _, wanted := range in.Links {
			s, err := r.figureNamed(wanted.Figure)
			if err != nil {
				return "", body, err
			}
			cell, err := r.cell(wanted.Cell)
			if err != nil {
				return "", body, err
			}
			tied, err := s.TieTo(cell)
			if err != nil {
				return "", body, err
			}
			body.Rulings = append(body.Rulings, tied)
		}
		return "link " + say.Count(len(in.Links), "figure") + " by hand", body, nil
	}))

// Replacement names a source and the one that takes its place.
type Replacement struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// ReplaceSource proposes to move to another workbook.
var ReplaceSource = declare("replace_source", Owner, "Propose to move every link from one source to another, by meaning, and list the links that would not carry over.",
	ruling(func(r *reading, in Replacement) (summary string, body linksBody, err error) {
		old, err := r.formerSource(in.Old)
		if err != nil {
			return "", body, err
		}
		current, err := r.file(in.New)
		if err != nil {
			return "", body, err
		}
		if why, unread := r.Files.Unread[current.File]; unread {
			return "", body, problem.New("not_a_source", "%s cannot be a source: %s", current.File, why)
		}
		if current.File == old || current.Role == string(project.Document) {
			return "", body, problem.New("not_a_source", "%s cannot take the place of %s", current.File, old).WithHint("name another workbook or CSV file")
		}
		if current.Role == replacedRole { // going back to it: it was not read, and the misses need it
			if err := r.addSource(current.File); err != nil {
				return "", body, err
			}
		}
		body.Rulings = []ties.Ruling{ties.ReplaceSource(old, current.File)}
		body.Misses = r.missesOf(body.Rulings)
		return fmt.Sprintf("move %s from %s to %s", say.Count(r.TiesTo()[old], "link"), old, current.File), body, nil
	}))

// formerSource returns the name of a source that is, or was, in the project.
func (r *reading) formerSource(given string) (string, error) {
	name, err := r.session.inProject(r.Project, given)
	if file, errFile := r.file(given); errFile == nil {
		name = file.File
	}
	if _, known := r.Sources[name]; err == nil && !known && r.TiesTo()[name] == 0 {
		err = problem.New("not_found", "%s has never been a source of this project", given).WithHint("see its files with: tieout link")
	}
	return name, err
}

// missesOf lists the links that would lose their cells if sources were replaced as the rulings say.
func (r *reading) missesOf(rulings []ties.Ruling) []string {
	var misses []string
	for _, replaced := range rulings {
		if replaced.Action != ties.Replace {
			continue
		}
		for _, s := range r.Spots() {
			f := s.Figure()
			for i := 0; f.Tie != nil && i < len(f.Tie.Cells); i++ {
				key := f.Tie.Cells[i].Key
				if key.Ref.File != replaced.File {
					continue
				}
				key.Ref.File = replaced.ReplacedBy
				if found := r.Facts.Resolve(key); found.Outcome != fact.Found {
					misses = append(misses, fmt.Sprintf("%s, %s: %s: %s", s.Document.File, f.Where, f.Text, found.Reason))
					break
				}
			}
		}
	}
	return misses
}

// Marking gives documents a standing.
type Marking struct {
	// Standing is "issued" or "live".
	Standing ties.Standing `json:"standing"`
	Files    []string      `json:"files"`
}

// MarkDocuments proposes that documents are issued, or live again.
var MarkDocuments = declare("mark", Owner, "Propose to mark documents as issued, so that they are never staged or checked, or as live again.",
	ruling(func(r *reading, in Marking) (summary string, body linksBody, err error) {
		if in.Standing != ties.Issued && in.Standing != ties.Live {
			return "", body, problem.New("bad_input", "%q is not a standing", in.Standing).WithHint("use issued or live")
		}
		var names []string
		for _, given := range in.Files {
			file, err := r.file(given)
			if err == nil && r.Document(file.File) == nil {
				_, err = r.document(given) // says why it is not one
			}
			if err != nil {
				return "", body, err
			}
			names, body.Rulings = append(names, file.File), append(body.Rulings, ties.MarkDocument(file.File, in.Standing))
		}
		return fmt.Sprintf("mark %s as %s", say.List(names), in.Standing), body, nil
	}))

// Dismissal names findings by their ids.
type Dismissal struct {
	Findings []string `json:"findings"`
}

// Dismiss proposes to put findings aside.
var Dismiss = declare("dismiss", Owner, "Propose to put findings aside. Each returns if the facts behind it change.",
	ruling(func(r *reading, in Dismissal) (summary string, body linksBody, err error) {
		open := r.openFindings()
		for _, id := range in.Findings {
			i := slices.IndexFunc(open, func(f refresh.Finding) bool { return f.ID == id })
			if i < 0 {
				return "", body, problem.New("not_found", "there is no open finding %q", id).WithHint("list them with: tieout check")
			}
			dismissed := ties.Ruling{Action: ties.Dismiss, Finding: id, Says: putAside(open[i])}
			if place := open[i].Place; place != nil {
				dismissed.File, dismissed.Where = place.File, place.Where
			}
			body.Rulings = append(body.Rulings, dismissed)
		}
		return "dismiss " + say.Count(len(in.Findings), "finding"), body, nil
	}))

func (r *reading) openFindings() []refresh.Finding {
	all := refresh.Scope{}
	// Those that need the new bytes are left out if a document cannot be read now.
	rehearsed, _ := r.rehearse(refresh.Changes(r.Pack, all))
	return slices.Concat(r.verify(all).Findings, refresh.Findings(r.Pack, all, refresh.Changes(r.Pack, all)), rehearsed)
}

func putAside(f refresh.Finding) string { return "put aside: " + f.Message }
