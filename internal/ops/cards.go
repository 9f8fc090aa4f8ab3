package ops

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// The cards of one Hermes are decided in a project of their own, whose folder is the session's.
// Package task moves them; here they are only proposals, which Approve and Reject decide.

// cardKind accepts a card's work. Its body is a kanban.Submission.
const cardKind approval.Kind = "card"

// ReviewerChannel is the channel of a verdict that a reviewing profile gave. The decider's name is the profile.
const ReviewerChannel = "deskrpg-reviewer"

func cardMatter() matterKind {
	return declareMatter(cardKind, showSubmission, func(_ context.Context, w *workspace, s kanban.Submission) (effect, error) {
		if by := w.session.Caller; by.Channel == ReviewerChannel && (by.Name != s.Reviewer || by.Name == s.Implementer) {
			return nil, problem.New("not_delegated", "this card was not given to %s to review", by.Name)
		}
		why, err := s.Outdated()
		if err == nil && why != "" {
			err = problem.New("outdated", "the card %s is no longer as it was submitted: %s", s.Card, why).WithHint("have it submitted again, in DeskRPG")
		}
		return nil, err
	})
}

func showSubmission(s kanban.Submission) []Section {
	about := fmt.Sprintf("%s on the board %s, by %s. Submission %d.", s.Card, s.Board, cmp.Or(s.Implementer, "a person"), s.Round)
	if s.Reviewer != "" {
		about += " " + s.Reviewer + " is to review it."
	}
	var files strings.Builder
	for _, f := range s.Files {
		fmt.Fprintf(&files, "%s (SHA-256 %.12s)\n  %s\n", f.Name, f.SHA256, f.Path)
	}
	evidence := Section{"Evidence", strings.Join(s.Evidence.Lines, "\n"), Prose}
	if s.Evidence.Doubtful {
		evidence.Style = Warning
	}
	if s.Summary == s.Result {
		s.Summary = ""
	}
	var shown []Section
	for _, section := range []Section{
		{s.Title, about, Prose}, {"What was asked", s.Body, Prose}, {"Result", s.Result, Prose}, {"Summary", s.Summary, Prose},
		{"For the cards that follow", string(s.Metadata), Verbatim}, {"Files", files.String(), Verbatim}, evidence,
	} {
		if section.Text != "" {
			shown = append(shown, section)
		}
	}
	return shown
}

func (s *Session) openCards(ctx context.Context) (*workspace, error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	root, err := project.Folder(s.Dir)
	if err != nil {
		return nil, err
	}
	return s.openAt(ctx, root)
}

// ProposeCard puts a submission in the owner's inbox.
func (s *Session) ProposeCard(ctx context.Context, submission kanban.Submission) (Header, error) {
	w, err := s.openCards(ctx)
	if err != nil {
		return Header{}, err
	}
	defer w.close()
	p, err := w.proposeMatter(ctx, cardKind, "accept the card “"+say.Clip(submission.Title, 100)+"”", submission)
	if err != nil {
		return Header{}, err
	}
	return p.Header(), nil
}

// WithdrawCard takes a submission out of the inbox, if it still waits there.
func (s *Session) WithdrawCard(ctx context.Context, id, why string) error {
	w, err := s.openCards(ctx)
	if err != nil {
		return err
	}
	defer w.close()
	return w.store.Update(ctx, func(tx store.Tx) error {
		if p, err := approval.Get(tx, w.ID, id); err == nil && p.Open() && p.Kind == cardKind {
			return approval.Move(tx, &p, approval.Superseded, why)
		}
		return nil
	})
}

// CardLedger is every submission, by its proposal's id, as it stood at some moment.
type CardLedger struct {
	Entries map[string]CardEntry
	stamp   string
}

// CardEntry is a submission and what has become of it.
type CardEntry struct {
	Header
	Submission kanban.Submission
	// Decision has no verdict unless the history holds one that can be believed.
	Decision approval.Decision
}

// ReadCardLedger audits the history of cards. If nothing has happened since an earlier reading, it returns that.
func (s *Session) ReadCardLedger(ctx context.Context, earlier CardLedger) (CardLedger, error) {
	w, err := s.openCards(ctx)
	if err != nil {
		return earlier, err
	}
	defer w.close()
	stamp, err := w.store.Stamp()
	if err != nil {
		return earlier, err
	}
	keys, err := w.store.KeysHead()
	if stamp += keys; err != nil || stamp == earlier.stamp {
		return earlier, err
	}
	h, _, err := w.history(ctx)
	if err != nil {
		return earlier, err
	}
	decisions := map[string]approval.Decision{}
	for _, e := range h.Entries {
		if e.Doubt == "" {
			decisions[e.Proposal] = e.Statement.Predicate
		}
	}
	proposals, err := approval.List(w.store.Tx, w.ID)
	if err != nil {
		return earlier, err
	}
	ledger := CardLedger{map[string]CardEntry{}, stamp}
	for _, p := range proposals {
		if submission, err := bodyOf[kanban.Submission](p); err == nil && p.Kind == cardKind {
			ledger.Entries[p.ID] = CardEntry{headerOf(p), submission, decisions[p.ID]}
		}
	}
	return ledger, nil
}
