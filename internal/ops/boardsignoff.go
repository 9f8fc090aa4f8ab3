package ops

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/board/locate"
	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// signoffKind accepts or rejects a requirement. Its body is a signoffBody. Both
// are the approval of a proposal, so that turning one down decides nothing about the requirement.
const signoffKind approval.Kind = "signoff"

type signoffBody struct {
	board.Subject
	Decision board.Review `json:"decision"`
	Note     string       `json:"note,omitempty"`
	// Confirms are the claimed links that an acceptance puts in the links file.
	Confirms []board.Link `json:"confirms,omitempty"`
}

func signoffMatter() matterKind {
	return declareMatter(signoffKind, showSignoff, func(ctx context.Context, w *workspace, body signoffBody) (effect, error) {
		b, err := w.board()
		if err != nil {
			return nil, err
		}
		today, err := b.draftSignoff(ctx, body.Requirement, body.Decision, body.Note)
		if err != nil {
			return nil, err
		}
		shown, errShown := json.Marshal(body)
		current, err := json.Marshal(today)
		if err := cmp.Or(errShown, err); err != nil {
			return nil, err
		}
		if !bytes.Equal(shown, current) {
			return nil, problem.New("outdated", "%s has changed since it was shown, so nothing was signed off", body.Requirement).
				WithHint("look at it again: tieout board show %s", body.Requirement)
		}
		return func(tx store.Tx, _ approval.Proposal) error {
			return b.changeLinks(tx, board.LinkChange{Add: body.Confirms})
		}, nil
	})
}

func showSignoff(body signoffBody) []Section {
	sections := []Section{
		{body.Requirement, strings.TrimSpace(body.Text + "\n" + body.Detail), Prose},
		{"As it stands", fmt.Sprintf("coverage: %s; outcome: %s; freshness: %s", body.Coverage.Words(), body.Outcome, body.Freshness), Prose},
	}
	if body.Decision == board.Accepted && (body.Coverage != board.Linked || body.Outcome != report.Pass || body.Freshness != board.Current) {
		sections = append(sections, Section{"", "You are accepting a requirement that has no current pass behind it.", Warning})
	}
	var tests, confirms []string
	for _, t := range body.Tests {
		tests = append(tests, fmt.Sprintf("%-8s %s", t.Outcome, say.Clip(t.ID, 500)))
		if t.Disputed {
			sections = append(sections, Section{"", say.Clip(t.ID, 500) + " fails in another report of the same files.", Warning})
		}
	}
	for _, l := range body.Confirms {
		confirms = append(confirms, describeLink(l))
	}
	holds := "this wording and these tests"
	if covered := slices.Concat(body.Tracked, slices.Sorted(maps.Keys(body.Bound))); len(covered) > 0 {
		holds += ", and for " + say.List(covered) + " as they are now"
	}
	for _, s := range []Section{
		{"Tests", strings.Join(tests, "\n"), Verbatim},
		{"Evidence", strings.Join(body.Evidence, "\n"), Verbatim},
		{"Claimed links that this writes to " + board.LinksFile, strings.Join(confirms, "\n"), Verbatim},
		{"Note", body.Note, Prose},
		{"", "It holds for " + holds + ".", Prose},
	} {
		if s.Text != "" {
			sections = append(sections, s)
		}
	}
	return sections
}

func (b *boardSpace) draftSignoff(ctx context.Context, id string, decision board.Review, note string) (body signoffBody, err error) {
	if _, err := b.criterion(id); err != nil {
		return body, err
	}
	s, err := b.state(ctx, readAll)
	if err != nil {
		return body, err
	}
	r, _ := s.Evaluate().Find(id)
	body = signoffBody{Subject: b.subjectOf(s, r, b.finder(ctx)), Decision: decision, Note: note}
	if decision == board.Accepted {
		body.Confirms = s.Links.Claims(id)
	}
	return body, nil
}

// subjectOf binds a requirement to the files of its tests and its evidence, tracked or not.
func (b *boardSpace) subjectOf(s *board.State, r board.Requirement, finder *testFinder) board.Subject {
	subject := s.SubjectOf(r)
	files := slices.Clone(subject.Evidence)
	looked := map[[3]string]bool{}
	for _, t := range s.Selection.Tests[r.ID] {
		test := locate.Test{ID: t.ID, File: t.File}
		class, _ := test.Parts()
		if key := [3]string{class, test.Method(), t.File}; !looked[key] { // the cases of one test share its source
			looked[key] = true
			files = append(files, finder.find(test).File)
		}
	}
	subject.Bound = map[string]string{}
	for _, file := range files {
		if _, known := subject.Bound[file]; !known && file != "" {
			subject.Bound[file] = b.hashOf(file, s.Files)
		}
	}
	return subject
}

// signoffs returns those that the audited ledger stands behind, oldest first, and whether it has faults.
func (b *boardSpace) signoffs(ctx context.Context) (signoffs []board.Signoff, altered bool, err error) {
	h, _, err := b.history(ctx)
	if err != nil {
		return nil, false, err
	}
	imports, err := approvedIn[boardImportBody](h, boardImportKind)
	if err != nil {
		return nil, false, err
	}
	var imported []board.Signoff
	for _, m := range imports {
		for _, s := range m.Body.Signoffs {
			s.Detail.Imported, s.Detail.Proposal, s.Detail.Assurance = true, m.ID, "imported"
			imported = append(imported, s)
		}
	}
	slices.SortStableFunc(imported, func(a, b board.Signoff) int { return cmp.Compare(a.Detail.At, b.Detail.At) })
	// The ledger's own order holds, whatever the clock said. Only the imported ones are placed by their times.
	made, err := approvedIn[signoffBody](h, signoffKind)
	for _, m := range made {
		for len(imported) > 0 && imported[0].Detail.At <= board.Stamp(m.Decision.At) {
			signoffs, imported = append(signoffs, imported[0]), imported[1:]
		}
		by := m.Decision.By
		signoffs = append(signoffs, board.Signoff{Subject: m.Body.Subject, Detail: board.ReviewDetail{
			Decision: m.Body.Decision, Note: m.Body.Note, By: "human:" + by.Channel, Name: by.Name, At: board.Stamp(m.Decision.At), Assurance: string(by.Assurance), Proposal: m.ID,
		}})
	}
	return append(signoffs, imported...), len(h.Faults) > 0, err
}

// SignoffInput is the owner's word on one requirement.
type SignoffInput struct {
	Requirement string `json:"requirement"`
	// Decision is accepted or rejected.
	Decision board.Review `json:"decision"`
	Note     string       `json:"note,omitempty"`
}

// BoardReview proposes a sign-off.
var BoardReview = declare("board_review", Owner, "Propose to accept or reject a requirement as it stands, with a note. Approving that is the sign-off.",
	onBoard(func(ctx context.Context, b *boardSpace, in SignoffInput) (Proposal, error) {
		verb := map[board.Review]string{board.Accepted: "accept", board.Rejected: "reject"}[in.Decision]
		if verb == "" {
			return Proposal{}, problem.New("bad_input", "a sign-off's decision is accepted or rejected")
		}
		body, err := b.draftSignoff(ctx, in.Requirement, in.Decision, strings.ToValidUTF8(clipNote(in.Note), "\uFFFD"))
		if err != nil {
			return Proposal{}, err
		}
		if err := b.supersedeSignoffs(ctx, in.Requirement); err != nil {
			return Proposal{}, err
		}
		return b.proposeMatter(ctx, signoffKind, fmt.Sprintf("%s %s (%s)", verb, in.Requirement, say.Clip(body.Text, 60)), body)
	}))

// supersedeSignoffs closes the sign-offs of a requirement that were proposed and never decided.
func (b *boardSpace) supersedeSignoffs(ctx context.Context, id string) error {
	return b.store.Update(ctx, func(tx store.Tx) error {
		waiting, err := approval.List(tx, b.ID, approval.Waiting)
		for _, p := range waiting {
			if body, _ := bodyOf[signoffBody](p); err == nil && p.Kind == signoffKind && body.Requirement == id {
				err = approval.Move(tx, &p, approval.Superseded, "a newer sign-off was proposed")
			}
		}
		return err
	})
}

// BoardReviewInChat signs off in one step, as a slash command always has.
var BoardReviewInChat = declare("board_review_in_chat", Owner, "Accept or reject a requirement from a chat, as a relayed decision. Once there is a key, only for a sender whom the owner has listed.",
	func(ctx context.Context, s *Session, in SignoffInput) (Proposal, error) {
		keys, err := ShowKeys.Call(ctx, s, None{})
		if err == nil && (keys.Fingerprint != "" || s.Caller.Assurance != approval.Relayed) {
			err = s.checkSender(ctx, signoffKind)
		}
		if err != nil {
			return Proposal{}, err
		}
		folder, err := s.boardFolder()
		if err != nil {
			return Proposal{}, err
		}
		s = s.within(string(folder))
		s.Caller.Channel = cmp.Or(s.Caller.Channel, "slash")
		p, err := BoardReview.Call(ctx, s, in)
		if err != nil {
			return p, err
		}
		return Approve.Call(ctx, s, Decision{ID: p.Header().ID, Digest: p.Header().Digest})
	})
