package keyring

import (
	"errors"
	"fmt"

	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/passkey"
)

// Ed25519 is the type of a key that a passphrase locks. The other types are those of package passkey.
const Ed25519 = "ed25519"

// Key is the public half of one of the owner's keys.
type Key struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Type   string `json:"type"`
	Public []byte `json:"public"`
	// Credential is the id by which a browser finds a passkey. It is no secret.
	Credential []byte `json:"credential,omitempty"`
}

// NewKey describes an Ed25519 public key.
func NewKey(name string, public []byte) Key {
	return Key{ID: idOf(public), Name: name, Type: Ed25519, Public: public}
}

// NewPasskey describes a passkey, whose public key is in PKIX form.
func NewPasskey(name string, public, credential []byte) Key {
	return Key{ID: idOf(public), Name: name, Type: passkey.TypeOf(public), Public: public, Credential: credential}
}

func idOf(public []byte) string {
	const digits = 32
	return hash(public)[:digits]
}

// IsPasskey reports whether only a browser can sign with k.
func (k Key) IsPasskey() bool { return k.Type != Ed25519 }

// Sound reports whether k is what its id and its type say.
func (k Key) Sound() bool {
	const longestCredential = 1023 // WebAuthn's limit
	if k.ID != idOf(k.Public) {
		return false
	}
	return !k.IsPasskey() || k.Type != "" && k.Type == passkey.TypeOf(k.Public) && len(k.Credential) > 0 && len(k.Credential) <= longestCredential
}

// ErrAltered is all that can be said of an Ed25519 signature that does not hold.
var ErrAltered = errors.New("the record was altered after it was signed")

// Verify checks that an envelope has one signature, and that of this key.
//
// A passkey signs the payload without its type, so the caller must know which
// type it expects. No payload of one of tieout's types is accepted as another.
func (k Key) Verify(e dsse.Envelope) error {
	if !k.IsPasskey() {
		if !e.SignedBy(k.ID, k.Public) {
			return ErrAltered
		}
		return nil
	}
	if err := passkey.Verify(k.Public, e.Payload, e.SignatureOf(k.ID)); err != nil {
		return fmt.Errorf("the passkey's signature %w", err)
	}
	return nil
}
