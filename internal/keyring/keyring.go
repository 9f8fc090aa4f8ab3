// Package keyring is the public history of an owner's keys: a chain of signed
// events that starts with the first key, which the fingerprint names.
//
// [Read] follows a chain and says who may decide at its end. It needs no
// secret, so a record can carry its chain to anyone. The JSON of these types is
// a stored format.
package keyring

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/dsse"
)

const payloadType = "application/vnd.tieout.key-event.v1+json"

// Action is what an event does.
type Action string

// The actions.
const (
	// First is signed by the key that it brings in; every other action by a key that stands.
	First    Action = "first"
	Add      Action = "add"
	Delegate Action = "delegate"
	// Revoke ends a key or a delegation.
	Revoke Action = "revoke"
)

// Event is one link of the chain.
type Event struct {
	Action Action    `json:"action"`
	At     time.Time `json:"at"`
	// Previous is the SHA-256 of the event before, and By the id of the key that signs this one.
	Previous string `json:"previous"`
	By       string `json:"by"`

	Key        *Key        `json:"key,omitempty"`
	Delegation *Delegation `json:"delegation,omitempty"`
	Revokes    string      `json:"revokes,omitempty"`
	// Stand are the hashes of decisions that remain good. For First, each is the
	// last of a project's history before there was this key. For Revoke, they are
	// all that were made with what is revoked. A time would not do, since whoever
	// holds a key can sign any time.
	Stand []string `json:"stand,omitempty"`
}

// Delegation lets one user of one channel relay one kind of decision.
type Delegation struct {
	ID      string `json:"id"`
	Channel string `json:"channel"`
	// User is "" for a channel that does not tell its users apart.
	User string `json:"user"`
	Kind string `json:"kind"`
}

// Covers reports whether d is for this decision.
func (d Delegation) Covers(channel, user, kind string) bool {
	return d.Channel == channel && d.Kind == kind && (d.User == "" || d.User == user)
}

// Ring is what a chain comes to. The nil Ring is an owner without a key.
type Ring struct {
	Chain  []dsse.Envelope
	Events []Event
	// Keys and Delegations include those that were revoked.
	Keys        []Key
	Delegations []Delegation
}

// Read checks a chain from its first event to its last.
func Read(chain []dsse.Envelope) (*Ring, error) {
	if len(chain) == 0 {
		return nil, errors.New("there is no key in it")
	}
	r := &Ring{}
	for i, envelope := range chain {
		if err := r.follow(envelope); err != nil {
			return nil, fmt.Errorf("change %d to the keys %w", i+1, err)
		}
	}
	return r, nil
}

// Append returns the ring after one more event, which signer signs.
func (r *Ring) Append(e Event, signer dsse.Signer) (*Ring, error) {
	var chain []dsse.Envelope
	if e.By = signer.KeyID(); r != nil {
		e.Previous, chain = r.Head(), r.Chain
	}
	if e.Delegation != nil {
		const idDigits = 8
		e.Delegation.ID = "d-" + e.Previous[:idDigits]
	}
	payload, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	envelope, err := dsse.Seal(payloadType, payload, signer)
	if err != nil {
		return nil, err
	}
	return Read(append(slices.Clip(chain), envelope))
}

func (r *Ring) follow(envelope dsse.Envelope) error {
	var e Event
	if envelope.PayloadType != payloadType || json.Unmarshal(envelope.Payload, &e) != nil {
		return errors.New("cannot be read")
	}
	if e.Previous != r.Head() || (e.Action == First) != (len(r.Chain) == 0) {
		return errors.New("does not follow the one before it")
	}
	signer, known := r.Key(e.By)
	if e.Action == First && e.Key != nil {
		signer, known = *e.Key, e.Key.ID == e.By
	}
	if !known || r.IsRevoked(e.By) || signer.Verify(envelope) != nil {
		return errors.New("is not signed by a key of the owner's")
	}
	if err := r.apply(e); err != nil {
		return err
	}
	r.Chain, r.Events = append(r.Chain, envelope), append(r.Events, e)
	return nil
}

func (r *Ring) apply(e Event) error {
	switch {
	case (e.Action == First || e.Action == Add) && e.Key != nil:
		if _, taken := r.Key(e.Key.ID); taken || !e.Key.Sound() {
			return errors.New("adds a key that cannot be used")
		}
		r.Keys = append(r.Keys, *e.Key)
	case e.Action == Delegate && e.Delegation != nil:
		r.Delegations = append(r.Delegations, *e.Delegation)
	case e.Action == Revoke:
		// So a key is always left, and whoever revokes has shown that they can use it.
		if e.Revokes == e.By || r.IsRevoked(e.Revokes) {
			return errors.New("revokes what it cannot")
		}
	default:
		return errors.New("is of a kind that this tieout does not know")
	}
	return nil
}

// Fingerprint names the first key, and so the owner. It is "" without a key.
func (r *Ring) Fingerprint() string {
	if r == nil {
		return ""
	}
	return r.Keys[0].ID
}

// SameFingerprint compares with a fingerprint as a person may have typed or pasted it.
func SameFingerprint(typed, fingerprint string) bool {
	return strings.EqualFold(strings.Join(strings.FieldsFunc(typed, func(c rune) bool { return strings.ContainsRune(" -:\t\r\n\u00a0", c) }), ""), fingerprint)
}

// Head is the hash of the last event.
func (r *Ring) Head() string {
	if r == nil || len(r.Chain) == 0 {
		return ""
	}
	return hash(r.Chain[len(r.Chain)-1].Payload)
}

// Passes reports whether the chain has an event with this hash, and so continues the chain that ended there.
func (r *Ring) Passes(head string) bool {
	return slices.ContainsFunc(r.Chain, func(e dsse.Envelope) bool { return hash(e.Payload) == head })
}

// Key finds a key, revoked or not.
func (r *Ring) Key(id string) (Key, bool) {
	if i := slices.IndexFunc(r.Keys, func(k Key) bool { return k.ID == id }); i >= 0 {
		return r.Keys[i], true
	}
	return Key{}, false
}

// InForce returns the keys that have not been revoked.
func (r *Ring) InForce() []Key {
	return slices.DeleteFunc(slices.Clone(r.Keys), func(k Key) bool { return r.IsRevoked(k.ID) })
}

// IsRevoked reports whether a key or a delegation has been ended.
func (r *Ring) IsRevoked(id string) bool { return !r.Stands(id, "") }

// Stands reports whether a decision that was made with a key or a delegation is
// good: that has not been revoked, or its revocation lists the decision's hash.
func (r *Ring) Stands(id, decision string) bool {
	i := slices.IndexFunc(r.Events, func(e Event) bool { return e.Action == Revoke && e.Revokes == id })
	return i < 0 || decision != "" && slices.Contains(r.Events[i].Stand, decision)
}

// DelegationFor returns the delegation in force that covers a decision.
func (r *Ring) DelegationFor(channel, user, kind string) (Delegation, bool) {
	i := slices.IndexFunc(r.Delegations, func(d Delegation) bool { return d.Covers(channel, user, kind) && !r.IsRevoked(d.ID) })
	if i < 0 {
		return Delegation{}, false
	}
	return r.Delegations[i], true
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
