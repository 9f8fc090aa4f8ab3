package approval

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// Verdict is what the owner decided.
type Verdict string

// The verdicts.
const (
	Approve Verdict = "approve"
	Reject  Verdict = "reject"
)

// Assurance says how sure tieout is that the owner made a decision.
type Assurance string

// Local is a decision typed at this machine. Any program that runs as the
// same user could have made it.
const Local Assurance = "local"

// Decider is who decides, and through what.
type Decider struct {
	Name      string    `json:"name"`
	Channel   string    `json:"channel"`
	Assurance Assurance `json:"assurance"`
}

// Decision is the predicate of a ledger's statement.
type Decision struct {
	Verdict      Verdict   `json:"verdict"`
	Project      string    `json:"project"`
	Kind         Kind      `json:"kind"`
	Summary      string    `json:"summary"`
	Acknowledged []string  `json:"acknowledged"`
	By           Decider   `json:"by"`
	At           time.Time `json:"at"`
	// Sequence counts a project's decisions from 1. Previous is the SHA-256 of
	// the statement before this one, or "" for the first.
	Sequence int    `json:"sequence"`
	Previous string `json:"previous"`
}

// Statement is a decision as an in-toto statement. The ledger stores its exact
// bytes, so that they can be signed and exported as they are.
type Statement struct {
	Type          string    `json:"_type"`
	Subject       []Subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     Decision  `json:"predicate"`
}

// Subject names the proposal that a statement is about.
type Subject struct {
	Name   string            `json:"name"`
	Digest map[string]string `json:"digest"`
}

const (
	statementType = "https://in-toto.io/Statement/v1"
	decisionType  = "urn:tieout:decision:1"
)

// Request is a decision as the owner gives it.
type Request struct {
	Verdict Verdict
	// Digest, if set, is that of the proposal which the owner was shown.
	Digest string
	// Acknowledge says that the owner has read the proposal's read-first findings.
	Acknowledge bool
	By          Decider
	At          time.Time
}

// Allows returns why the request cannot be granted on p, or nil.
func (p Proposal) Allows(r Request) error {
	switch {
	case !p.Open():
		return problem.New("not_waiting", "%s is %s, so there is nothing to %s", p.ID, p.State, r.Verdict).
			WithHint("see what waits with: tieout inbox")
	case r.Digest != "" && r.Digest != p.Digest:
		return problem.New("wrong_digest", "%s is not the proposal that was shown: its digest is %s", p.ID, p.Digest).
			WithHint("read it again with: tieout show %s", p.ID)
	case r.Verdict == Approve && len(p.ReadFirst) > 0 && !r.Acknowledge:
		return problem.New("not_acknowledged", "%s has findings marked \"read first\" that have not been acknowledged", p.ID).
			WithHint("read them with: tieout show %s; then: tieout approve %s --acknowledge", p.ID, p.ID)
	}
	return nil
}

// Decide appends the owner's decision on p to the ledger and moves p to next.
// It must run inside a transaction: p's state is read again there, so of two
// decisions that arrive together only one is made.
func Decide(tx store.Tx, p *Proposal, r Request, next State) error {
	current, err := Get(tx, p.Project, p.ID)
	if err != nil {
		return err
	}
	if err := current.Allows(r); err != nil {
		return err
	}
	last, err := tx.LastEntry(p.Project)
	if err != nil {
		return err
	}
	decision := Decision{
		Verdict: r.Verdict, Project: p.Project, Kind: p.Kind, Summary: p.Summary, Acknowledged: []string{},
		By: r.By, At: r.At.UTC(), Sequence: last.Seq + 1, Previous: last.Hash,
	}
	if r.Verdict == Approve {
		decision.Acknowledged = append(decision.Acknowledged, p.ReadFirst...)
	}
	statement, err := json.Marshal(Statement{
		Type:          statementType,
		Subject:       []Subject{{Name: p.ID, Digest: map[string]string{"sha256": p.Digest}}},
		PredicateType: decisionType,
		Predicate:     decision,
	})
	if err != nil {
		return err
	}
	entry := store.Entry{Seq: decision.Sequence, Proposal: p.ID, Hash: blob.Hash(statement), Statement: statement}
	if err := tx.AddEntry(p.Project, entry); err != nil {
		return err
	}
	return Move(tx, p, next, "")
}

// History returns a project's decisions, oldest first, after checking that
// each follows the one before it, that each is about a stored proposal, and
// that no proposal took effect without one.
func History(tx store.Tx, project string) ([]Statement, error) {
	entries, err := tx.Ledger(project)
	if err != nil {
		return nil, err
	}
	proposals, err := List(tx, project)
	if err != nil {
		return nil, err
	}
	digests := map[string]string{}
	for _, p := range proposals {
		digests[p.ID] = p.Digest
	}
	statements := make([]Statement, len(entries))
	verdicts := map[string]Verdict{}
	previous := ""
	for i, entry := range entries {
		s := &statements[i]
		switch {
		case blob.Hash(entry.Statement) != entry.Hash || json.Unmarshal(entry.Statement, s) != nil || len(s.Subject) != 1:
			return nil, altered("decision %d does not match its hash", entry.Seq)
		case s.Predicate.Sequence != i+1 || s.Predicate.Previous != previous || s.Predicate.Project != project:
			return nil, altered("decision %d does not follow the one before it", entry.Seq)
		case s.Subject[0].Name != entry.Proposal || s.Subject[0].Digest["sha256"] != digests[entry.Proposal]:
			return nil, altered("decision %d is not about the stored proposal %s", entry.Seq, entry.Proposal)
		}
		previous, verdicts[entry.Proposal] = entry.Hash, s.Predicate.Verdict
	}
	for _, p := range proposals {
		if slices.Contains([]State{Applied, Publishing, Published, Interrupted, Restored}, p.State) && verdicts[p.ID] != Approve {
			return nil, altered("%s is %s, but no decision approves it", p.ID, p.State)
		}
	}
	return statements, nil
}

func altered(format string, args ...any) error {
	return problem.New("state_altered", "the history of decisions was altered: %s", fmt.Sprintf(format, args...)).
		WithHint("put tieout's state folder back from a backup")
}
