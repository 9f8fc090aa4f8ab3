package approval

import (
	"encoding/json"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/keyring"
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

// The assurances, weakest first.
const (
	// Local is a decision typed at this machine. Any program that runs as the
	// same user could have made it, so it counts only while there is no key.
	Local Assurance = "local"
	// Relayed comes from a chat or another program. Once there is a key, it
	// counts only where the owner has signed a delegation.
	Relayed Assurance = "relayed"
	// Signed was made with one of the owner's keys.
	Signed Assurance = "signed"
)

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

	// Key is the id of the key that signs, or Delegation that of the leave to relay.
	Key        string `json:"key,omitempty"`
	Delegation string `json:"delegation,omitempty"`
	// Reviewed are the ids of the faults in the history that the owner accepts.
	Reviewed []string `json:"reviewed,omitempty"`
	// Record is the account of a release, and Keys the chain from the owner's
	// first key, so that the statement can be checked on its own. They must
	// stay the last fields, since an audit decodes only what is before them.
	Record json.RawMessage `json:"record,omitempty"`
	Keys   []dsse.Envelope `json:"keys,omitempty"`
}

// Statement is a decision as an in-toto statement. The ledger stores its exact
// bytes, so that they can be signed and exported as they are.
type Statement struct {
	Type          string    `json:"_type"`
	Subject       []Subject `json:"subject"`
	PredicateType string    `json:"predicateType"`
	Predicate     Decision  `json:"predicate"`
}

// Subject is what a statement is about: first the proposal, then any files that it writes.
type Subject struct {
	Name   string            `json:"name"`
	Digest map[string]string `json:"digest"`
}

// The types of the envelope's payload, of the statement and of its predicate.
const (
	PayloadType   = "application/vnd.in-toto+json"
	StatementType = "https://in-toto.io/Statement/v1"
	DecisionType  = "urn:tieout:decision:1"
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

	// Ring is the owner's keys, if there are any, and Signer the one that signs.
	Ring   *keyring.Ring
	Signer dsse.Signer

	// Files, Record and Reviewed go into the statement of an approval.
	Files    []Subject
	Record   json.RawMessage
	Reviewed []string
}

// NeedsSigner reports whether the request counts only if it is signed.
func (r Request) NeedsSigner() bool { return r.Ring != nil && r.By.Assurance != Relayed }

// authorise says in d how the request comes to count, or returns why it does not.
func (r Request) authorise(d *Decision) error {
	switch {
	case r.Ring == nil:
		if d.By.Assurance != Relayed {
			d.By.Assurance = Local
		}
	case r.Signer != nil:
		d.By.Assurance, d.Key = Signed, r.Signer.KeyID()
	case r.NeedsSigner():
		return problem.New("needs_key", "a decision must be signed with the owner's key")
	default:
		delegation, found := r.Ring.DelegationFor(r.By.Channel, r.By.Name, string(d.Kind))
		if !found || len(r.Reviewed) > 0 {
			return problem.New("not_delegated", "the owner has not let %s on %s relay a decision of the kind %q", r.By.Name, r.By.Channel, d.Kind).
				WithHint("the owner can decide it at the machine, or allow this with: tieout owner delegate")
		}
		d.Delegation = delegation.ID
	}
	return nil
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
// decisions that arrive together only one is made. With a passkey it fails once
// before it succeeds, so nothing that a rollback would not undo may come before it.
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
	if err := r.authorise(&decision); err != nil {
		return err
	}
	subjects := []Subject{{Name: p.ID, Digest: map[string]string{"sha256": p.Digest}}}
	if r.Verdict == Approve {
		decision.Acknowledged = append(decision.Acknowledged, p.ReadFirst...)
		decision.Record, decision.Reviewed, subjects = r.Record, r.Reviewed, append(subjects, r.Files...)
	}
	if decision.Record != nil && r.Ring != nil {
		decision.Keys = r.Ring.Chain
	}
	statement, err := json.Marshal(Statement{Type: StatementType, Subject: subjects, PredicateType: DecisionType, Predicate: decision})
	if err != nil {
		return err
	}
	entry := store.Entry{Seq: decision.Sequence, Proposal: p.ID, Hash: blob.Hash(statement), Statement: statement}
	if decision.Key != "" {
		if entry.Signature, err = r.Signer.Sign(PayloadType, statement); err != nil {
			return err
		}
	}
	if err := tx.AddEntry(p.Project, entry); err != nil {
		return err
	}
	return Move(tx, p, next, "")
}
