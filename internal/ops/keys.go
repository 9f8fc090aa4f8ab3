package ops

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/keyring"
	"github.com/tieout/tieout/internal/owner"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/store"
)

// Secrets open the owner's key. They belong to a session and never to an
// operation's input, so that nothing which logs or relays a call can see them.
type Secrets struct {
	Passphrase string
	// KeyFile names a spare key, to be used in place of those in tieout's home.
	KeyFile string
	// NewPassphrase locks a key that is being made, or locked anew.
	NewPassphrase string
	// Passkey, if set, signs in place of the key that Passphrase opens.
	Passkey *Signing
}

func (s *Session) keysFolder() (owner.Folder, error) {
	home, err := s.home()
	return owner.In(home), err
}

// ring returns the owner's keys, or nil if there have never been any. The
// database notes how far their chain went, so that deleting or swapping the
// files does not bring back unsigned decisions.
func (s *Session) ring(tx store.Tx) (*keyring.Ring, error) {
	folder, err := s.keysFolder()
	if err != nil {
		return nil, err
	}
	head, err := tx.KeysHead()
	if err != nil {
		return nil, err
	}
	ring, err := folder.Ring()
	if err == nil && head != "" && (ring == nil || !ring.Passes(head)) {
		return nil, owner.Altered("%s does not hold the keys that it did", folder)
	}
	return ring, err
}

// unlock opens a key other than passOver, and says which file holds it.
func (s *Session) unlock(ring *keyring.Ring, passOver string) (*dsse.PrivateKey, string, error) {
	if s.Secrets.Passphrase == "" {
		return nil, "", problem.New("needs_key", "this must be signed with the owner's key, and no passphrase was given").
			WithHint("if you are the owner: run it at a terminal, or add --passphrase-file FILE")
	}
	folder, err := s.keysFolder()
	if err != nil {
		return nil, "", err
	}
	s.progress("unlocking the key")
	spare := s.Secrets.KeyFile
	if spare != "" {
		spare = s.path(spare)
	}
	return folder.Unlock(ring, s.Secrets.Passphrase, spare, passOver)
}

// Keys is the owner's keys and delegations. It holds no secret.
type Keys struct {
	// Fingerprint is "" if there is no key.
	Fingerprint string           `json:"fingerprint"`
	Keys        []KeyInfo        `json:"keys"`
	Delegations []DelegationInfo `json:"delegations"`
}

// KeyInfo is one key.
type KeyInfo struct {
	keyring.Key
	Revoked bool `json:"revoked"`
	// Here says that its locked file is in tieout's home.
	Here    bool `json:"here"`
	Passkey bool `json:"passkey"`
	Grant
}

// Grant says when a key or a delegation was added, and which key signed for it.
type Grant struct {
	Added   time.Time `json:"added"`
	AddedBy string    `json:"added_by"`
}

// TakesPassphrase reports whether a key in force is one that a passphrase opens.
func (k Keys) TakesPassphrase() bool {
	return slices.ContainsFunc(k.Keys, func(key KeyInfo) bool { return !key.Revoked && !key.Passkey })
}

// DelegationInfo is one delegation.
type DelegationInfo struct {
	keyring.Delegation
	Revoked bool `json:"revoked"`
	Grant
}

// keeper is the owner's keys, with the database that notes them.
type keeper struct {
	*Session
	store  *store.Store
	folder owner.Folder
	keys   *keyring.Ring
}

// withKeys makes an operation of a function that works on the keys. It gives the keys as they then are.
func withKeys[In any](work func(context.Context, *keeper, In) error) func(context.Context, *Session, In) (Keys, error) {
	return func(ctx context.Context, s *Session, in In) (out Keys, err error) {
		k := &keeper{Session: s}
		if k.store, err = s.openStore(ctx); err != nil {
			return out, err
		}
		defer func() { _ = k.store.Close() }()
		if k.folder, err = s.keysFolder(); err == nil {
			err = work(ctx, k, in)
		}
		return k.describe(), err
	}
}

// changingKeys is withKeys, under a lock.
func changingKeys[In any](change func(*keeper, In) error) func(context.Context, *Session, In) (Keys, error) {
	return withKeys(func(ctx context.Context, k *keeper, in In) error {
		unlock, err := release.Lock(ctx, string(k.folder)+".lock")
		if err != nil {
			return err
		}
		defer unlock()
		return change(k, in)
	})
}

func (k *keeper) describe() Keys {
	out := Keys{Fingerprint: k.keys.Fingerprint()}
	if k.keys == nil {
		return out
	}
	for _, e := range k.keys.Events {
		switch grant := (Grant{e.At, e.By}); e.Action {
		case keyring.First, keyring.Add:
			_, err := os.Stat(k.folder.KeyFile(e.Key.ID))
			out.Keys = append(out.Keys, KeyInfo{*e.Key, k.keys.IsRevoked(e.Key.ID), err == nil, e.Key.IsPasskey(), grant})
		case keyring.Delegate:
			out.Delegations = append(out.Delegations, DelegationInfo{*e.Delegation, k.keys.IsRevoked(e.Delegation.ID), grant})
		case keyring.Revoke:
		}
	}
	return out
}

func (k *keeper) load() (err error) {
	k.keys, err = k.ring(k.store.Tx)
	return err
}

// loadSome loads the keys, of which there must be one.
func (k *keeper) loadSome() error {
	err := k.load()
	if err == nil && k.keys == nil {
		return errNoKey()
	}
	return err
}

// open loads the keys, and returns one other than passOver to sign with.
func (k *keeper) open(passOver string) (dsse.Signer, error) {
	if err := k.loadSome(); err != nil {
		return nil, err
	}
	return k.signer(k.keys, passOver)
}

func errNoKey() error {
	return problem.New("no_key", "the owner has no key yet").WithHint("make one with: tieout owner init")
}

// sign adds events to the chain, all or none.
func (k *keeper) sign(signer dsse.Signer, events ...keyring.Event) error {
	longer, err := k.extended(k.keys, signer, events...)
	if err != nil {
		return err
	}
	return k.adopt(longer)
}

// extended returns a ring with more events. It stores nothing.
func (k *keeper) extended(ring *keyring.Ring, signer dsse.Signer, events ...keyring.Event) (_ *keyring.Ring, err error) {
	for _, e := range events {
		e.At = k.signedAt()
		if ring, err = ring.Append(e, signer); err != nil {
			return nil, err
		}
	}
	return ring, nil
}

// adopt saves a longer chain, and notes that in each project whose history was sound.
func (k *keeper) adopt(longer *keyring.Ring) error {
	histories, err := k.histories()
	if err == nil {
		err = k.save(longer)
	}
	for p, h := range histories {
		if err == nil && len(h.Faults) == 0 {
			k.witness(k.store.Tx, p, k.keys)
		}
	}
	return err
}

// save writes the files first: a chain that is ahead of the database's note still passes it.
func (k *keeper) save(ring *keyring.Ring) error {
	if err := k.folder.Save(ring); err != nil {
		return err
	}
	k.keys = ring
	return k.store.SetKeysHead(ring.Head())
}

// histories audits every project under the present keys.
func (k *keeper) histories() (map[project.Project]approval.History, error) {
	rows, err := k.store.Projects()
	histories := map[project.Project]approval.History{}
	for _, row := range rows {
		p := project.Project{ID: row.ID, Root: row.Path}
		if histories[p], err = approval.Audit(k.store.Tx, p.ID, k.keys, k.witnessed(p)); err != nil {
			break
		}
	}
	return histories, err
}

// firstKey makes a key, and the new chain that it starts. It stores neither.
func (k *keeper) firstKey() (*dsse.PrivateKey, *keyring.Ring, error) {
	if k.Secrets.NewPassphrase == "" {
		return nil, nil, errNoNewPassphrase()
	}
	key := owner.Generate()
	first, err := k.firstEvent(owner.Public("first", key))
	if err != nil {
		return nil, nil, err
	}
	ring, err := k.extended(nil, key, first)
	return key, ring, err
}

// firstEvent vouches for each project's history, as far as the present keys leave no doubt of it.
func (k *keeper) firstEvent(key keyring.Key) (keyring.Event, error) {
	first := keyring.Event{Action: keyring.First, Key: &key}
	histories, err := k.histories()
	for _, h := range histories {
		believed := h.Entries
		if doubted := slices.IndexFunc(believed, func(e approval.Entry) bool { return e.Doubt != "" }); doubted >= 0 {
			believed = believed[:doubted]
		}
		if len(believed) > 0 {
			first.Stand = append(first.Stand, believed[len(believed)-1].Hash)
		}
	}
	slices.Sort(first.Stand)
	return first, err
}

func (k *keeper) lockNew(key *dsse.PrivateKey) error {
	k.progress("locking the key")
	return owner.Lock(k.folder.KeyFile(key.ID), key, k.Secrets.NewPassphrase)
}

func errNoNewPassphrase() error {
	return problem.New("bad_passphrase", "no new passphrase was given").WithHint("run it at a terminal, or name a file that holds one; see --help")
}

// ShowKeys lists the keys.
var ShowKeys = declare("owner_show", Reader, "Show the owner's fingerprint, keys and delegations.",
	withKeys(func(_ context.Context, k *keeper, _ None) error { return k.load() }))

// InitOwner makes the first key.
var InitOwner = declare("owner_init", Owner, "Make the owner's key, locked by a passphrase. From then on every decision must be signed.",
	changingKeys(func(k *keeper, _ None) error {
		if err := k.load(); err != nil {
			return err
		}
		if k.keys != nil {
			return problem.New("has_key", "the owner already has a key, with the fingerprint %s", k.keys.Fingerprint()).
				WithHint("see it with: tieout owner show")
		}
		key, ring, err := k.firstKey()
		if err == nil {
			err = k.lockNew(key)
		}
		if err != nil {
			return err
		}
		return k.adopt(ring)
	}))

// RecoverOwner starts again after a key is lost. It can need no secret, so an agent
// could call it too: that is why the fingerprint changes, and each project stops for review.
var RecoverOwner = declare("owner_recover", Owner, "Start again with a new key and a new fingerprint, when every key or passphrase is lost.",
	changingKeys(func(k *keeper, _ None) error {
		if err := k.load(); err == nil && k.keys == nil {
			return errNoKey()
		}
		key, ring, err := k.firstKey()
		if err == nil {
			err = k.folder.SetAside("before-" + key.ID)
		}
		if err == nil {
			err = k.lockNew(key)
		}
		if err != nil {
			return err
		}
		return k.save(ring)
	}))

// ChangePassphrase locks a key anew.
var ChangePassphrase = declare("owner_passphrase", Owner, "Change the passphrase of one of the owner's keys.",
	changingKeys(func(k *keeper, _ None) error {
		if err := k.loadSome(); err != nil {
			return err
		}
		if !k.describe().TakesPassphrase() {
			return problem.New("no_key_file", "the owner's keys are all passkeys, which have no passphrase").
				WithHint("to add a key that has one, open Settings in: tieout serve")
		}
		key, file, err := k.unlock(k.keys, "")
		if err != nil {
			return err
		}
		return owner.Lock(file, key, k.Secrets.NewPassphrase)
	}))

// NewKey describes a key to add.
type NewKey struct {
	Name string `json:"name"`
	// Out, if given, is where the locked key is written, in place of tieout's home.
	Out string `json:"out,omitempty"`
}

// AddKey adds a key.
var AddKey = declare("owner_add_key", Owner, "Add a key with a passphrase of its own, under the same fingerprint.",
	changingKeys(func(k *keeper, in NewKey) error {
		signer, err := k.open("")
		if err != nil {
			return err
		}
		if k.Secrets.NewPassphrase == "" {
			return errNoNewPassphrase()
		}
		added := k.generateKey()
		key := owner.Public(in.Name, added)
		file := k.folder.KeyFile(key.ID)
		if in.Out != "" {
			file = k.path(in.Out)
			if err := checkPlace(file, nil); err != nil {
				return err
			}
		}
		longer, err := k.extended(k.keys, signer, keyring.Event{Action: keyring.Add, Key: &key})
		if err == nil {
			err = owner.Lock(file, added, k.Secrets.NewPassphrase)
		}
		if err != nil {
			return err
		}
		return k.adopt(longer)
	}))

// NewDelegation says who may relay what.
type NewDelegation struct {
	Channel string `json:"channel"`
	User    string `json:"user,omitempty"`
	Kind    string `json:"kind"`
}

// delegable are the kinds of decision that may be relayed. A review of the history never may.
var delegable = []string{string(releaseKind), string(linksKind), string(signoffKind), string(cardKind)}

// Delegate signs a delegation.
var Delegate = declare("owner_delegate", Owner, "Let one channel relay one kind of decision. Such a decision never verifies as the owner's own.",
	changingKeys(func(k *keeper, in NewDelegation) error {
		if in.Channel == "" || !slices.Contains(delegable, in.Kind) {
			return problem.New("usage", "a delegation needs a channel, and a kind: %s", strings.Join(delegable, " or "))
		}
		signer, err := k.open("")
		if err != nil {
			return err
		}
		return k.sign(signer, keyring.Event{Action: keyring.Delegate, Delegation: &keyring.Delegation{Channel: in.Channel, User: in.User, Kind: in.Kind}})
	}))

// Revocation names a key or a delegation to end.
type Revocation struct {
	ID string `json:"id"`
	// Stolen disowns the decisions that were made with it, and the delegations that it signed.
	Stolen bool `json:"stolen,omitempty"`
}

// Revoke ends a key or a delegation.
var Revoke = declare("owner_revoke", Owner, "Revoke a key, with another key, or a delegation.",
	changingKeys(func(k *keeper, in Revocation) error {
		if err := k.load(); err != nil {
			return err
		}
		if err := k.checkRevocable(in.ID); err != nil {
			return err
		}
		signer, err := k.open(in.ID)
		if err != nil {
			return err
		}
		histories, err := k.histories()
		if err != nil {
			return err
		}
		revocation := keyring.Event{Action: keyring.Revoke, Revokes: in.ID}
		for _, h := range histories {
			for _, e := range h.Entries {
				if d := e.Statement.Predicate; !in.Stolen && e.Doubt == "" && (d.Key == in.ID || d.Delegation == in.ID) {
					revocation.Stand = append(revocation.Stand, e.Hash)
				}
			}
		}
		slices.Sort(revocation.Stand)
		revocations := []keyring.Event{revocation}
		for _, e := range k.keys.Events {
			if in.Stolen && e.By == in.ID && e.Delegation != nil && !k.keys.IsRevoked(e.Delegation.ID) {
				revocations = append(revocations, keyring.Event{Action: keyring.Revoke, Revokes: e.Delegation.ID})
			}
		}
		return k.sign(signer, revocations...)
	}))

func (k *keeper) checkRevocable(id string) error {
	all := k.describe()
	standing := slices.DeleteFunc(all.Keys, func(key KeyInfo) bool { return key.Revoked })
	switch {
	case slices.ContainsFunc(all.Delegations, func(d DelegationInfo) bool { return d.ID == id && !d.Revoked }):
	case !slices.ContainsFunc(standing, func(key KeyInfo) bool { return key.ID == id }):
		return problem.New("not_found", "no key or delegation in force has the id %q", id).WithHint("see them with: tieout owner show")
	case len(standing) == 1:
		return problem.New("last_key", "%s is the only key, and a key is revoked with another", id).WithHint("first run: tieout owner add-key NAME")
	}
	return nil
}

// PublicKeys is what ExportKeys writes, as text.
type PublicKeys struct {
	Text string `json:"text"`
}

func (k *keeper) export() ([]byte, error) {
	if err := k.loadSome(); err != nil {
		return nil, err
	}
	return owner.EncodeRing(k.keys)
}

// ReadPublicKeys returns the public chain, for a caller that saves it itself.
var ReadPublicKeys = declare("owner_public_keys", Reader, "Return the owner's public keys and revocations, as the text of the file for those who verify records.",
	func(ctx context.Context, s *Session, in None) (PublicKeys, error) {
		var data []byte
		_, err := withKeys(func(_ context.Context, k *keeper, _ None) (err error) {
			data, err = k.export()
			return err
		})(ctx, s, in)
		return PublicKeys{string(data)}, err
	})

// ExportKeys writes the public chain.
var ExportKeys = declare("owner_export", Owner, "Write the owner's public keys and revocations to a file, for those who verify records.",
	withKeys(func(_ context.Context, k *keeper, in OneFile) error {
		data, err := k.export()
		if err != nil {
			return err
		}
		return writeReport(k.path(in.File), data, func(existing []byte) bool {
			earlier, err := owner.DecodeRing(existing)
			return err == nil && k.keys.Passes(earlier.Head())
		})
	}))
