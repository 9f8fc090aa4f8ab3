package ops

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/keyring"
	"github.com/tieout/tieout/internal/problem"
)

// NewPasskey is a passkey that a browser has just made for localhost.
type NewPasskey struct {
	Name string `json:"name"`
	// Public is its public key in PKIX form, as getPublicKey gives it, and Credential its credential's id.
	Public     []byte `json:"public"`
	Credential []byte `json:"credential"`
}

func (n NewPasskey) key() (keyring.Key, error) {
	const longestName = 60
	key := keyring.NewPasskey(strings.TrimSpace(n.Name), n.Public, n.Credential)
	if key.Name == "" || utf8.RuneCountInString(key.Name) > longestName || strings.ContainsFunc(key.Name, unicode.IsControl) {
		return key, problem.New("bad_input", "a passkey needs a name: one line of up to %d characters", longestName)
	}
	if !key.Sound() {
		return key, problem.New("bad_passkey", "that is not a passkey that tieout can use").WithHint("it takes ES256, EdDSA, and RS256 of 2,048 to 4,096 bits")
	}
	return key, nil
}

// AddPasskey enrols a passkey.
var AddPasskey = declare("owner_add_passkey", Owner, "Add a passkey to the owner's keys. A key in force must sign for it; if there is none, it becomes the first key, and signs for itself.",
	changingKeys(func(k *keeper, in NewPasskey) error {
		key, err := in.key()
		if err == nil {
			err = k.load()
		}
		if err != nil {
			return err
		}
		if k.keys == nil {
			return k.startWithPasskey(key)
		}
		if slices.ContainsFunc(k.keys.Keys, func(had keyring.Key) bool { return had.ID == key.ID || bytes.Equal(had.Credential, key.Credential) }) {
			return problem.New("has_key", "that passkey has been added before").WithHint("make a new one")
		}
		signer, err := k.signer(k.keys, "")
		if err != nil {
			return err
		}
		return k.sign(signer, keyring.Event{Action: keyring.Add, Key: &key})
	}))

func (k *keeper) startWithPasskey(key keyring.Key) error {
	if k.Secrets.Passkey == nil {
		return problem.New("needs_key", "the first key signs for itself, so this must be signed with the new passkey").WithHint("add it in the Settings of tieout serve")
	}
	signer, err := k.Secrets.Passkey.signerAmong([]keyring.Key{key})
	if err != nil {
		return err
	}
	first, err := k.firstEvent(key)
	if err != nil {
		return err
	}
	return k.sign(signer, first)
}
