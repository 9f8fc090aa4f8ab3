// Package approval is the one way in which the owner decides anything.
//
// Whatever needs the owner becomes a Proposal: an immutable body, and a digest
// that covers all of it. A decision on that digest is an in-toto statement,
// appended to the project's ledger with the hash of the entry before it.
// Deciding takes the proposal out of Waiting in the same transaction, so a
// decision is used once.
//
// What a proposal's body means, and what approving it does, belongs to the
// caller. A new kind of decision is a new Kind, never a new mechanism.
package approval

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// Kind says what a proposal is about. Its first letter starts the proposal's id.
type Kind string

// State is where a proposal stands.
type State string

// The states of a proposal.
const (
	Waiting    State = "waiting"
	Rejected   State = "rejected"
	Superseded State = "superseded"
	// Applied is an approved proposal that changes nothing but tieout's state.
	Applied State = "applied"
	// Publishing is the journal's record that files may be half written.
	Publishing  State = "publishing"
	Published   State = "published"
	Interrupted State = "interrupted"
	Restored    State = "restored"
)

// Content is the part of a proposal that its digest covers.
type Content struct {
	Project string    `json:"project"`
	Kind    Kind      `json:"kind"`
	Created time.Time `json:"created"`
	// By is who proposed it.
	By      string          `json:"by"`
	Summary string          `json:"summary"`
	Body    json.RawMessage `json:"body"`
	// ReadFirst are the ids of the findings that an approval must acknowledge.
	ReadFirst []string `json:"read_first,omitempty"`
}

// Proposal is something that waits, or waited, for the owner.
type Proposal struct {
	Content
	ID     string
	Digest string
	State  State
	// Note says how the proposal came to its state, where that needs saying.
	Note string
}

// Open reports whether the owner may still decide on p.
func (p Proposal) Open() bool { return p.State == Waiting || p.State == Interrupted }

// idDigits is how much of its digest a proposal's id has, so that typing the id names what was shown.
const idDigits = 10

// Propose stores a proposal. If the very same thing already waits, that one is
// returned instead, so asking twice never stacks up work for the owner.
func Propose(tx store.Tx, c Content) (Proposal, error) {
	waiting, err := List(tx, c.Project, Waiting)
	if err != nil {
		return Proposal{}, err
	}
	for _, p := range waiting {
		if p.Kind == c.Kind && bytes.Equal(p.Body, c.Body) {
			return p, nil
		}
	}
	encoded, err := json.Marshal(c)
	if err != nil {
		return Proposal{}, err
	}
	digest := blob.Hash(encoded)
	p := Proposal{Content: c, ID: string(c.Kind[:1]) + "-" + digest[:idDigits], Digest: digest, State: Waiting}
	return p, tx.AddProposal(store.Proposal{
		ID: p.ID, Project: c.Project, Kind: string(c.Kind), State: string(p.State), Digest: digest, Body: encoded,
	})
}

// Get returns one proposal of a project.
func Get(tx store.Tx, project, id string) (Proposal, error) {
	row, found, err := tx.Proposal(project, id)
	if err != nil {
		return Proposal{}, err
	}
	if !found {
		return Proposal{}, problem.New("not_found", "this project has no release or proposal %q", id).
			WithHint("list them with: tieout releases")
	}
	return decode(row)
}

// List returns a project's proposals in the given states, or all of them, newest first.
// One that no longer matches its digest is left out, and is a fault in [Stored.Audit].
func List(tx store.Tx, project string, states ...State) ([]Proposal, error) {
	names := make([]string, len(states))
	for i, state := range states {
		names[i] = string(state)
	}
	rows, err := tx.Proposals(project, names...)
	if err != nil {
		return nil, err
	}
	var proposals []Proposal
	for _, row := range rows {
		if p, err := decode(row); err == nil {
			proposals = append(proposals, p)
		}
	}
	return proposals, nil
}

// Move records a change of state that needs no decision, such as the outcome of publishing.
func Move(tx store.Tx, p *Proposal, to State, note string) error {
	p.State, p.Note = to, note
	return tx.SetState(p.ID, string(to), note)
}

func decode(row store.Proposal) (Proposal, error) {
	p := Proposal{ID: row.ID, Digest: row.Digest, State: State(row.State), Note: row.Note}
	hash := blob.Hash(row.Body)
	var err error
	p.Content, err = decodeContent(row.Body, hash)
	if hash != row.Digest || err != nil || p.Project != row.Project ||
		len(row.Digest) < idDigits || !strings.HasSuffix(row.ID, row.Digest[:idDigits]) {
		return Proposal{}, problem.New("state_altered", "the stored proposal %s no longer matches its digest", row.ID).
			WithHint("see what is wrong with: tieout log")
	}
	return p, nil
}
