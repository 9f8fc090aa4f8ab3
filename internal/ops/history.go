package ops

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/keyring"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// historyKind accepts the faults in a project's history. Its body is a historyBody.
const historyKind approval.Kind = "history"

type historyBody struct {
	Faults []approval.Fault `json:"faults"`
}

// witnessFile is where a project's folder notes the end of its history. Each
// machine and home has its own, because the folder may be shared and the state is not.
func (s *Session) witnessFile(p project.Project) string {
	const digits = 12
	home, _ := s.homeName() // the store could not have been opened without one
	host, _ := os.Hostname()
	return p.Path(".tieout/history-" + blob.Hash([]byte(host + "\x00" + home))[:digits])
}

func (s *Session) witnessed(p project.Project) (seen approval.Witness) {
	if data, err := disk.Read(s.witnessFile(p)); err == nil {
		_ = json.Unmarshal(data, &seen) // a note that cannot be read is no witness
	}
	return seen
}

// witness notes the end of a project's history in its folder. A note that is
// behind is no fault, so failing to write one is none either.
func (s *Session) witness(tx store.Tx, p project.Project, ring *keyring.Ring) {
	last, err := tx.LastEntry(p.ID)
	if err != nil || !p.Present() {
		return
	}
	if data, err := json.Marshal(approval.Witness{Project: p.ID, Sequence: last.Seq, Hash: last.Hash, Owner: ring.Fingerprint(), Keys: ring.Head()}); err == nil {
		_ = os.WriteFile(s.witnessFile(p), append(data, '\n'), 0o600)
	}
}

// audit is a history, with all that it was worked out from.
type audit struct {
	history approval.History
	// revision is the store's, and keys the hash of the last change to the owner's.
	revision, keys string
	seen           approval.Witness
}

// history audits the project under the owner's keys, unless nothing has changed since this
// workspace last did. Only the reading holds up other writers. The result must only be read.
func (w *workspace) history(ctx context.Context) (h approval.History, ring *keyring.Ring, err error) {
	var stored approval.Stored
	var next audit
	isKnown := false
	err = w.store.Update(ctx, func(tx store.Tx) (err error) {
		if ring, err = w.session.ring(tx); err != nil {
			return err
		}
		next.keys, next.seen = ring.Head(), w.session.witnessed(w.Project)
		if next.revision, err = tx.Revision(); err != nil {
			return err
		}
		if isKnown = next.revision == w.audited.revision && next.keys == w.audited.keys && next.seen == w.audited.seen; !isKnown {
			stored, err = approval.Read(tx, w.ID)
		}
		return err
	})
	if err != nil {
		return h, ring, err
	}
	if !isKnown {
		next.history = stored.Audit(ring, next.seen)
		w.audited = next
	}
	return w.audited.history, ring, nil
}

// unreviewed returns the error for a history that has faults, or nil.
func unreviewed(h approval.History) error {
	if len(h.Faults) == 0 {
		return nil
	}
	more := ""
	if n := len(h.Faults) - 1; n > 0 {
		more = ", and " + say.Count(n, "other fault")
	}
	return problem.New("state_altered", "the history of decisions was altered: %s%s", h.Faults[0].Message, more).
		WithHint("nothing is released until the owner has reviewed it: tieout log review")
}

// dropUnsignedDismissals keeps, once there is a key, only the dismissals that a
// decision stands behind. One that was merely written into the stored links
// would keep a finding from the owner's eyes.
func (w *workspace) dropUnsignedDismissals(ctx context.Context, book *ties.Book) error {
	if w.store == nil || len(book.Dismissed) == 0 {
		return nil
	}
	h, ring, err := w.history(ctx)
	if err != nil || ring == nil {
		return err
	}
	applied, err := approval.List(w.store.Tx, w.ID, approval.Applied)
	if err != nil {
		return err
	}
	rulings := slices.Clone(w.deciding)
	for _, p := range applied {
		if _, approved := h.Approval(p); approved && p.Kind == linksKind {
			body, _ := bodyOf[linksBody](p) // one that cannot be read dismisses nothing
			rulings = append(rulings, body.Rulings...)
		}
	}
	book.Dismissed = slices.DeleteFunc(book.Dismissed, func(id string) bool {
		return !slices.ContainsFunc(rulings, func(r ties.Ruling) bool { return r.Action == ties.Dismiss && r.Finding == id })
	})
	return nil
}

// Logged is one decision.
type Logged struct {
	Sequence     int              `json:"sequence"`
	At           time.Time        `json:"at"`
	By           approval.Decider `json:"by"`
	Key          string           `json:"key,omitempty"`
	Delegation   string           `json:"delegation,omitempty"`
	Verdict      approval.Verdict `json:"verdict"`
	Kind         approval.Kind    `json:"kind"`
	Proposal     string           `json:"proposal"`
	Summary      string           `json:"summary"`
	Acknowledged []string         `json:"acknowledged"`
	Hash         string           `json:"hash"`
	// Doubt says why the entry cannot be believed, even if that has been reviewed.
	Doubt string `json:"doubt,omitempty"`
}

// Ledger is a project's decisions, oldest first.
type Ledger struct {
	Fingerprint string   `json:"fingerprint"`
	Decisions   []Logged `json:"decisions"`
	// Faults are those that the owner has not reviewed.
	Faults []approval.Fault `json:"faults"`
}

// Log reads the ledger.
var Log = declare("log", Reader, "List the project's decisions: who, when, how and what; and any sign that the history was altered.",
	inWorkspace(func(ctx context.Context, w *workspace, _ None) (Ledger, error) {
		h, ring, err := w.history(ctx)
		out := Ledger{Fingerprint: ring.Fingerprint(), Faults: h.Faults}
		for _, e := range h.Entries {
			d := e.Statement.Predicate
			out.Decisions = append(out.Decisions, Logged{e.Seq, d.At, d.By, d.Key, d.Delegation, d.Verdict, d.Kind, e.Proposal, d.Summary, d.Acknowledged, e.Hash, e.Doubt})
		}
		return out, err
	}))

// ReviewHistory proposes to accept a history as it is.
var ReviewHistory = declare("review_history", Owner, "Propose to accept the faults in the project's history, so that releases can go on. They stay on record.",
	inWorkspace(func(ctx context.Context, w *workspace, _ None) (out Proposal, err error) {
		h, _, err := w.history(ctx)
		if err != nil {
			return out, err
		}
		if len(h.Faults) == 0 {
			return out, problem.New("nothing_to_do", "the history has no fault to review").WithHint("read it with: tieout log")
		}
		err = w.store.Update(ctx, func(tx store.Tx) error {
			p, err := w.propose(tx, historyKind, "accept the history with "+say.Count(len(h.Faults), "fault"), historyBody{h.Faults}, nil)
			if err == nil {
				out, err = proposalOf(p)
			}
			return err
		})
		return out, err
	}))

func (w *workspace) acceptHistory(ctx context.Context, p approval.Proposal, request approval.Request) (Proposal, error) {
	body, err := bodyOf[historyBody](p)
	if err != nil {
		return Proposal{}, err
	}
	h, _, err := w.history(ctx)
	if err != nil {
		return Proposal{}, err
	}
	for _, fault := range body.Faults {
		if !slices.Contains(h.Faults, fault) {
			return Proposal{}, problem.New("outdated", "%s does not describe the history as it is now", p.ID).WithHint("review it afresh with: tieout log review")
		}
		request.Reviewed = append(request.Reviewed, fault.ID)
	}
	if err := w.store.Update(ctx, func(tx store.Tx) error { return approval.Decide(tx, &p, request, approval.Applied) }); err != nil {
		return Proposal{}, err
	}
	return proposalOf(p)
}
