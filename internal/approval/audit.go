package approval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/keyring"
	"github.com/tieout/tieout/internal/store"
)

// Entry is one decision as the ledger holds it.
type Entry struct {
	store.Entry
	// Statement is zero if the row cannot be read. It leaves out the record and the keys, which [Entry.Envelope] has.
	Statement Statement
	HasRecord bool
	// Doubt says why the entry cannot be believed, or is "".
	Doubt string
}

// Envelope returns the entry as it is exported.
func (e Entry) Envelope() dsse.Envelope {
	envelope := dsse.Unsigned(PayloadType, e.Entry.Statement)
	if len(e.Signature) > 0 {
		envelope.Signatures = append(envelope.Signatures, dsse.Signature{KeyID: e.Statement.Predicate.Key, Sig: e.Signature})
	}
	return envelope
}

// Fault is a sign that a history is not as tieout wrote it. Its id covers what
// was found, so a review accepts that and no later change.
type Fault struct {
	ID      string `json:"id"`
	Message string `json:"message"`
}

func fault(found, format string, args ...any) Fault {
	message := fmt.Sprintf(format, args...)
	return Fault{blob.Hash([]byte(message + "\x00" + found)), message}
}

// Witness is the end of a history as it was noted somewhere else. A chain of
// hashes shows a change in its middle, but only this shows that its end was cut off.
type Witness struct {
	Project  string `json:"project"`
	Sequence int    `json:"sequence"`
	Hash     string `json:"hash"`
	// Owner is the fingerprint, and Keys the hash of the last change to the keys.
	Owner string `json:"owner,omitempty"`
	Keys  string `json:"keys,omitempty"`
}

// History is a project's decisions, oldest first, with the faults in them that the owner has not reviewed.
type History struct {
	Entries []Entry
	Faults  []Fault
	// Witness is the end of this history.
	Witness Witness

	// proposals are those that match their digests, by id.
	proposals map[string]Proposal
}

// ProposalOf returns the proposal that an entry without a doubt is about, as it was audited.
func (h History) ProposalOf(e Entry) Proposal { return h.proposals[e.Proposal] }

// Stored is a project's rows as they were at one moment, before anything is believed of them.
type Stored struct {
	project   string
	ledger    []store.Entry
	proposals []store.Proposal
}

// Read takes what an audit needs, so that the transaction can end before the audit begins.
func Read(tx store.Tx, project string) (Stored, error) {
	ledger, errLedger := tx.Ledger(project)
	proposals, errProposals := tx.Proposals(project)
	return Stored{project, ledger, proposals}, errors.Join(errLedger, errProposals)
}

// Audit reads a project's history and audits it at once.
func Audit(tx store.Tx, project string, ring *keyring.Ring, seen Witness) (History, error) {
	stored, err := Read(tx, project)
	return stored.Audit(ring, seen), err
}

// Audit works out a project's history. It checks that each decision follows the one
// before, is about a stored proposal, and was made by someone who may decide;
// and that no proposal took effect without one.
func (s Stored) Audit(ring *keyring.Ring, seen Witness) History {
	sound := map[string]Proposal{}
	h := History{Witness: Witness{Project: s.project, Owner: ring.Fingerprint()}, proposals: sound}
	for _, row := range s.proposals {
		if p, err := decode(row); err == nil {
			sound[p.ID] = p
		}
	}
	h.Entries = readEntries(s.ledger, s.project, ring)
	var reviewed []string
	verdicts := map[string]Verdict{}
	for i := range h.Entries {
		e := &h.Entries[i]
		if p := sound[e.Proposal]; e.Doubt == "" && (e.Statement.Subject[0].Digest["sha256"] != p.Digest || e.Statement.Predicate.Kind != p.Kind) {
			e.Doubt = "is not about the stored proposal " + e.Proposal
		}
		if e.Doubt != "" {
			h.Faults = append(h.Faults, fault(string(e.Entry.Statement)+string(e.Signature), "decision %d %s", e.Seq, e.Doubt))
		} else {
			reviewed = append(reviewed, e.Statement.Predicate.Reviewed...)
		}
		verdicts[e.Proposal] = e.Statement.Predicate.Verdict
		h.Witness.Sequence, h.Witness.Hash = e.Seq, e.Hash
	}
	for _, row := range slices.Backward(s.proposals) {
		tookEffect := slices.Contains([]State{Applied, Publishing, Published, Interrupted, Restored}, State(row.State))
		switch _, isSound := sound[row.ID]; {
		case !isSound:
			h.Faults = append(h.Faults, fault(string(row.Body), "the stored proposal %s no longer matches its digest", row.ID))
		case tookEffect && verdicts[row.ID] != Approve:
			h.Faults = append(h.Faults, fault("", "%s took effect, but no decision approves it", row.ID))
		case verdicts[row.ID] == Reject && State(row.State) != Rejected:
			h.Faults = append(h.Faults, fault("", "%s was rejected, but has been put back", row.ID))
		}
	}
	h.Faults = append(h.Faults, h.against(seen, ring)...)
	h.Faults = slices.DeleteFunc(h.Faults, func(f Fault) bool { return slices.Contains(reviewed, f.ID) })
	return h
}

func (h History) against(seen Witness, ring *keyring.Ring) []Fault {
	if seen.Project != h.Witness.Project {
		return nil // the folder was copied from another project
	}
	var faults []Fault
	if seen.Sequence > 0 && !slices.ContainsFunc(h.Entries, func(e Entry) bool { return e.Hash == seen.Hash }) {
		faults = append(faults, fault(seen.Hash, "the history was shortened or replaced: decision %d, which the project's folder has a note of, is not in it", seen.Sequence))
	}
	switch {
	case seen.Owner == "":
	case seen.Owner == h.Witness.Owner:
		if !ring.Passes(seen.Keys) {
			faults = append(faults, fault(seen.Keys, "the owner's keys were rolled back, which may have undone a revocation"))
		}
	case h.Witness.Owner == "":
		faults = append(faults, fault(seen.Hash, "the owner's key %s is gone", seen.Owner))
	default:
		faults = append(faults, fault(seen.Hash, "the owner's key %s was replaced by %s", seen.Owner, h.Witness.Owner))
	}
	return faults
}

// readEntries decodes a ledger, and notes each entry's doubt.
func readEntries(rows []store.Entry, project string, ring *keyring.Ring) []Entry {
	entries := make([]Entry, len(rows))
	previous := ""
	for i, row := range rows {
		e := Entry{Entry: row}
		hash := blob.Hash(row.Statement)
		var err error
		e.Statement, e.HasRecord, err = decodeUpToRecord(row.Statement)
		switch {
		case err != nil || len(e.Statement.Subject) == 0 || hash != row.Hash || e.Statement.Subject[0].Name != row.Proposal:
			e.Doubt = "does not match its hash"
		case e.Statement.Predicate.Sequence != row.Seq || e.Statement.Predicate.Previous != previous || e.Statement.Predicate.Project != project:
			e.Doubt = "does not follow the one before it"
		}
		entries[i], previous = e, row.Hash
	}
	// The first key vouches for the history before it, as far back as that is unbroken.
	vouched := false
	for i := len(entries) - 1; i >= 0; i-- {
		e := &entries[i]
		vouched = e.Doubt == "" && (vouched || ring != nil && slices.Contains(ring.Events[0].Stand, e.Hash))
		if e.Doubt == "" && !vouched {
			e.Doubt = e.authorityDoubt(ring)
		}
	}
	return entries
}

// decodeUpToRecord spares an audit nearly all of a statement's JSON. It judges nothing
// by the record or the keys, and the hash and the signature cover those as they do the rest.
func decodeUpToRecord(encoded []byte) (s Statement, hasRecord bool, err error) {
	// No text can hold these bytes, since its quotes would be escaped.
	head, _, hasRecord := bytes.Cut(encoded, []byte(`,"record":`))
	if hasRecord {
		head = append(slices.Clip(head), "}}"...)
	}
	err = json.Unmarshal(head, &s)
	return s, hasRecord, err
}

// authorityDoubt says why whoever made a decision could not, or returns "".
func (e Entry) authorityDoubt(ring *keyring.Ring) string {
	d := e.Statement.Predicate
	switch {
	case ring == nil && d.By.Assurance == Signed:
		return "is signed by a key that is no longer here"
	case ring == nil:
		return ""
	case d.By.Assurance == Relayed:
		allowed := slices.ContainsFunc(ring.Delegations, func(given keyring.Delegation) bool {
			return given.ID == d.Delegation && given.Covers(d.By.Channel, d.By.Name, string(d.Kind))
		})
		if !allowed || !ring.Stands(d.Delegation, e.Hash) || len(d.Reviewed) > 0 {
			return "was relayed without the owner's leave"
		}
		return ""
	}
	if key, known := ring.Key(d.Key); !known || !e.isSignedBy(key) {
		return "is not signed by the owner"
	}
	if !ring.Stands(d.Key, e.Hash) {
		return "is signed by a key that was revoked"
	}
	return ""
}

// Approval returns the decision that approved a proposal, if that is the last word on it.
func (h History) Approval(p Proposal) (Entry, bool) {
	for _, e := range slices.Backward(h.Entries) {
		if e.Proposal == p.ID {
			return e, e.Doubt == "" && e.Statement.Predicate.Verdict == Approve
		}
	}
	return Entry{}, false
}

// EverApproved reports whether some decision that can be believed approved a proposal.
func (h History) EverApproved(p Proposal) bool {
	return slices.ContainsFunc(h.Entries, func(e Entry) bool {
		return e.Proposal == p.ID && e.Doubt == "" && e.Statement.Predicate.Verdict == Approve
	})
}

// IsLatest reports whether no other proposal of its kind was approved after an entry.
func (h History) IsLatest(entry Entry) bool {
	return !slices.ContainsFunc(h.Entries, func(e Entry) bool {
		return e.Seq > entry.Seq && e.Statement.Predicate.Verdict == Approve && e.Statement.Predicate.Kind == entry.Statement.Predicate.Kind
	})
}
