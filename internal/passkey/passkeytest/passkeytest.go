// Package passkeytest is an authenticator for tests. Unlike a real one, it will sign anything.
package passkeytest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/json"
	"slices"

	"github.com/tieout/tieout/internal/passkey"
)

// Origin is where an authenticator is used, unless a test says otherwise.
const Origin = "http://localhost:4173"

// Authenticator holds one passkey.
type Authenticator struct {
	Type               passkey.Type
	Public, Credential []byte
	private            crypto.Signer
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// New makes a passkey.
func New(keyType passkey.Type) Authenticator {
	a := Authenticator{Type: keyType, Credential: []byte(rand.Text())}
	switch keyType {
	case passkey.ES256:
		a.private = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	case passkey.RS256:
		a.private = must(rsa.GenerateKey(rand.Reader, 2048))
	default:
		_, a.private, _ = ed25519.GenerateKey(rand.Reader) // the reader never fails
	}
	a.Public = must(x509.MarshalPKIXPublicKey(a.private.Public()))
	return a
}

// Fields are what an assertion says.
type Fields struct {
	Client map[string]any
	Host   string
	Flags  byte
	// Rest follows the flags: the counter, and any extensions.
	Rest []byte
}

// Assert signs a challenge as a browser would have it signed, after any edits.
func (a Authenticator) Assert(challenge string, edits ...func(*Fields)) passkey.Assertion {
	f := Fields{
		Client: map[string]any{"type": "webauthn.get", "challenge": challenge, "origin": Origin, "crossOrigin": false},
		Host:   "localhost", Flags: 0b101, Rest: []byte{0, 0, 0, 7},
	}
	for _, edit := range edits {
		edit(&f)
	}
	host, client := sha256.Sum256([]byte(f.Host)), must(json.Marshal(f.Client))
	data, clientHash := slices.Concat(host[:], []byte{f.Flags}, f.Rest), sha256.Sum256(client)
	hash := crypto.SHA256
	if a.Type == passkey.EdDSA {
		hash = 0
	}
	signature := must(crypto.SignMessage(a.private, rand.Reader, slices.Concat(data, clientHash[:]), hash))
	return passkey.Assertion{AuthenticatorData: data, ClientData: client, Signature: signature}
}

// Sign returns a payload's signature in its stored form.
func (a Authenticator) Sign(payload []byte, edits ...func(*Fields)) []byte {
	return must(a.Assert(passkey.Challenge(payload), edits...).Pack(a.Type))
}
