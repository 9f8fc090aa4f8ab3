package ops

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/keyring"
	"github.com/tieout/tieout/internal/owner"
	"github.com/tieout/tieout/internal/passkey"
	"github.com/tieout/tieout/internal/problem"
)

// A passkey signs in a browser, in a person's own time, and what it signs is
// known only deep inside an operation. So the operation is called twice. The
// first call stops where it would sign, with a challenge; its transaction is
// rolled back and its locks are let go. The second brings the assertion, makes
// every check again, and must come to the same bytes.
//
// An operation takes part by getting its signer from Session.signer and its
// time from Session.signedAt, and by changing nothing until all is signed.

// challengeLife is how long a person has to answer. It bounds how far a statement's time can be from its effect.
const challengeLife = 5 * time.Minute

// Challenges are those that wait for a browser. They are kept in memory only. The zero value is ready.
type Challenges struct {
	mutex   sync.Mutex
	waiting map[string]*Signing
}

// Signing is one operation's use of a passkey, over all its calls. It goes in [Secrets].
type Signing struct {
	challenges *Challenges
	credential []byte
	origin     string
	// at and newKey would otherwise differ from call to call.
	at     time.Time
	newKey *dsse.PrivateKey
	// answers are in the order in which the operation signs, and used counts those that this call has taken.
	answers []passkey.Assertion
	used    int
	expires time.Time
}

// Begin starts to sign with the passkey that has this credential id. origin is that of the page, as the server knows it.
func (c *Challenges) Begin(credential []byte, origin string) (*Signing, error) {
	if !passkey.IsOrigin(origin) {
		return nil, problem.New("passkey_unavailable", "a passkey works only at http://localhost:PORT, and this page is at %q", origin).
			WithHint("open tieout at localhost, or use the passphrase")
	}
	return &Signing{challenges: c, credential: credential, origin: origin, at: now()}, nil
}

// Answer goes on with the signing whose challenge an assertion answers. A challenge is answered once, whatever comes of it.
func (c *Challenges) Answer(a passkey.Assertion, origin string) (*Signing, error) {
	challenge, signedAt := a.Asked()
	c.mutex.Lock()
	signing := c.waiting[challenge]
	delete(c.waiting, challenge)
	c.mutex.Unlock()
	switch {
	case signing == nil || now().After(signing.expires):
		return nil, problem.New("passkey_expired", "the request to sign has run out, or was answered already, so nothing was done").WithHint("try again")
	case signedAt != signing.origin || origin != signing.origin:
		return nil, errBadPasskey("was not made on the page that asked for it")
	}
	signing.answers, signing.used = append(signing.answers, a), 0
	return signing, nil
}

func (c *Challenges) await(challenge string, signing *Signing) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.waiting == nil {
		c.waiting = map[string]*Signing{}
	}
	maps.DeleteFunc(c.waiting, func(_ string, s *Signing) bool { return now().After(s.expires) })
	signing.expires = now().Add(challengeLife)
	c.waiting[challenge] = signing
}

func errBadPasskey(fault any) error {
	return problem.New("bad_passkey", "the passkey's signature %v, so nothing was done", fault).WithHint("try again, or use another key")
}

// passkeySigner signs with the answers that it has, and asks for the next.
type passkeySigner struct {
	*Signing
	key keyring.Key
}

func (p passkeySigner) KeyID() string { return p.key.ID }

func (p passkeySigner) Sign(_ string, payload []byte) ([]byte, error) {
	challenge := passkey.Challenge(payload)
	if p.used == len(p.answers) {
		p.challenges.await(challenge, p.Signing)
		err := problem.New("needs_assertion", "the passkey %q must sign this", p.key.Name).WithHint("have it sign the challenge, and call again with its assertion")
		err.Challenge = challenge
		return nil, err
	}
	answer := p.answers[p.used]
	p.used++
	if signed, _ := answer.Asked(); signed != challenge {
		return nil, problem.New("outdated", "something changed while the passkey was signing, so nothing was done").WithHint("look it over, and try again")
	}
	packed, err := answer.Pack(p.key.Type)
	if err == nil {
		err = passkey.Verify(p.key.Public, payload, packed)
	}
	if err != nil {
		return nil, errBadPasskey(err)
	}
	return packed, nil
}

// signerAmong finds the passkey among the keys that may sign.
func (s *Signing) signerAmong(keys []keyring.Key) (dsse.Signer, error) {
	i := slices.IndexFunc(keys, func(k keyring.Key) bool { return k.IsPasskey() && bytes.Equal(k.Credential, s.credential) })
	if i < 0 {
		return nil, problem.New("wrong_key", "no passkey that may sign this has the credential id %s", base64.StdEncoding.EncodeToString(s.credential)).
			WithHint("use another of the owner's keys")
	}
	return passkeySigner{s, keys[i]}, nil
}

// signer returns a key in force other than passOver: the session's passkey, or the one that its passphrase opens.
func (s *Session) signer(ring *keyring.Ring, passOver string) (dsse.Signer, error) {
	usable := slices.DeleteFunc(ring.InForce(), func(k keyring.Key) bool { return k.ID == passOver })
	if s.Secrets.Passkey != nil {
		return s.Secrets.Passkey.signerAmong(usable)
	}
	if !slices.ContainsFunc(usable, func(k keyring.Key) bool { return !k.IsPasskey() }) {
		return nil, errOnlyPasskeys()
	}
	key, _, err := s.unlock(ring, passOver)
	if err != nil {
		return nil, err
	}
	return key, nil
}

// requireKey has the owner's key, if there is one, consent to something that lifts
// protection and is no proposal. The signature is not kept: a passkey shows itself only by signing.
func (w *workspace) requireKey(what string) error {
	ring, err := w.session.ring(w.store.Tx)
	if err != nil || ring == nil {
		return err
	}
	signer, err := w.session.signer(ring, "")
	if err == nil {
		_, err = signer.Sign("text/plain", fmt.Appendln(nil, "consent", w.ID, w.session.signedAt(), what))
	}
	return err
}

func errOnlyPasskeys() error {
	return problem.New("needs_key", "this must be signed with the owner's passkey, which only a browser can use").
		WithHint("the owner can do it, or add a passphrase for the terminal in Settings, with: tieout serve")
}

// OutsideBrowser returns why nothing can be signed without a browser, or nil. A way in can then say so before it asks anything.
func (k Keys) OutsideBrowser() error {
	if k.Fingerprint != "" && !k.TakesPassphrase() {
		return errOnlyPasskeys()
	}
	return nil
}

// signedAt is the time that a statement gives.
func (s *Session) signedAt() time.Time {
	if s.Secrets.Passkey != nil {
		return s.Secrets.Passkey.at
	}
	return now()
}

// generateKey makes a key: the same one on each call of a signing.
func (s *Session) generateKey() *dsse.PrivateKey {
	signing := s.Secrets.Passkey
	if signing == nil {
		return owner.Generate()
	}
	if signing.newKey == nil {
		signing.newKey = owner.Generate()
	}
	return signing.newKey
}
