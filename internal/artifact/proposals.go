package artifact

import (
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// Proposal is the arguments of propose_kanban_card. A person decides in the app whether it becomes a card.
type Proposal struct {
	Title      string `json:"title" help:"The work, in one line."`
	Summary    string `json:"summary" help:"Why it deserves a card, in a sentence or two."`
	Body       string `json:"body,omitempty" help:"What a worker who has not seen this chat needs to know."`
	Acceptance string `json:"acceptance,omitempty" help:"How to tell that it is done."`
}

func stamp() string { return time.Now().UTC().Format(time.RFC3339) }

// Propose records a proposal with its event, and returns its id.
func (s *Store) Propose(profile string, p Proposal) (string, error) {
	const mostBody, mostAcceptance = 4000, 1000
	trim := func(text string, most int) string { return cut(strings.TrimSpace(text), most) }
	p = Proposal{trim(p.Title, mostTitle), trim(p.Summary, mostSummary), trim(p.Body, mostBody), trim(p.Acceptance, mostAcceptance)}
	if p.Title == "" || p.Summary == "" {
		return "", problem.New("invalid_arguments", "title and summary are required")
	}
	random := make([]byte, 16)
	_, _ = rand.Read(random) // never fails
	id := hex.EncodeToString(random)
	return id, store.Within(s.db, func(tx *sql.Tx) error {
		_, err := tx.Exec("INSERT INTO card_proposals (proposal_id, profile, title, summary, body, acceptance, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
			id, profile, p.Title, p.Summary, orNull(p.Body), orNull(p.Acceptance), stamp())
		return errors.Join(err, note(tx, "card_proposal.created", map[string]any{
			"proposal_id": id, "title": p.Title, "summary": p.Summary, "body": p.Body, "acceptance": p.Acceptance, "profile": profile,
		}))
	})
}

// Resolve records the choice, "card" or "inline", for a proposal that is open.
func (s *Store) Resolve(id, choice, card string) error {
	if choice != "card" {
		card = ""
	}
	return s.advance(id, problem.New("card_proposal_already_resolved", "a choice has been made already"),
		"resolved_at = ?, resolved_choice = ?, resolved_task_id = ? WHERE resolved_at IS NULL", stamp(), choice, orNull(card))
}

// Unresolve opens a proposal again, unless a card is recorded for it.
func (s *Store) Unresolve(id string) error {
	return s.advance(id, problem.New("card_proposal_not_unresolvable", "it is still open, or has a card"),
		"resolved_at = NULL, resolved_choice = NULL WHERE resolved_at IS NOT NULL AND resolved_task_id IS NULL")
}

// RecordCard notes the card that was made for a proposal.
func (s *Store) RecordCard(id, card string) error {
	return s.advance(id, problem.New("card_proposal_task_not_recordable", "it is open, was answered in the chat, or has a card"),
		"resolved_task_id = ? WHERE resolved_choice = 'card' AND resolved_task_id IS NULL", card)
}

// advance makes one conditional update, so that of two calls at once only one succeeds.
func (s *Store) advance(id string, refusal error, update string, args ...any) error {
	changed, err := store.Value[bool](s.db, "UPDATE card_proposals SET "+update+" AND proposal_id = ? RETURNING 1", append(args, id)...)
	if changed || err != nil {
		return err
	}
	exists, err := store.Value[bool](s.db, "SELECT 1 FROM card_proposals WHERE proposal_id = ?", id)
	if err != nil {
		return err
	}
	if !exists {
		return problem.New("card_proposal_not_found", "there is no proposal %s", id)
	}
	return refusal
}
