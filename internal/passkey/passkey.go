// Package passkey checks WebAuthn assertions as signatures that last: anyone
// who has the public key can check one again, with no server and no session.
//
// The challenge is the SHA-256 of the payload that is signed. The browser hands
// over a new passkey's public key as PKIX, and tieout asks for no attestation,
// so nothing here reads CBOR. The verifier page's passkey.js follows the same
// rules, and docs/records.md has the format.
package passkey

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/asn1"
	"errors"
	"math/big"
)

// Type is a kind of passkey, by its algorithm. The values are stored in the chain of keys.
type Type = string

// The types. Windows Hello makes RS256 keys, and most others ES256.
const (
	ES256 Type = "webauthn-es256"
	RS256 Type = "webauthn-rs256"
	EdDSA Type = "webauthn-eddsa"
)

// TypeOf returns the type of a public key in PKIX form, or "" if it cannot be a passkey's.
func TypeOf(public []byte) Type {
	_, keyType := parse(public)
	return keyType
}

func parse(public []byte) (crypto.PublicKey, Type) {
	const fewestBits, mostBits, exponent = 2048, 4096, 65537
	parsed, err := x509.ParsePKIXPublicKey(public)
	if err != nil {
		return nil, ""
	}
	// A key's id is the hash of these bytes, so a revoked key must have no second spelling.
	if again, err := x509.MarshalPKIXPublicKey(parsed); err != nil || !bytes.Equal(again, public) {
		return nil, ""
	}
	switch key := parsed.(type) {
	case *ecdsa.PublicKey:
		if key.Curve == elliptic.P256() {
			return key, ES256
		}
	case *rsa.PublicKey:
		if bits := key.N.BitLen(); bits >= fewestBits && bits <= mostBits && key.E == exponent {
			return key, RS256
		}
	case ed25519.PublicKey:
		return key, EdDSA
	}
	return nil, ""
}

// holds reports whether signature, in its stored form, is the key's signature of message.
func holds(public, message, signature []byte) bool {
	digest := sha256.Sum256(message)
	parsed, _ := parse(public)
	switch key := parsed.(type) {
	case *ecdsa.PublicKey:
		if len(signature) != 2*scalarSize {
			return false
		}
		r, s := new(big.Int).SetBytes(signature[:scalarSize]), new(big.Int).SetBytes(signature[scalarSize:])
		return s.Cmp(lowerS(s)) == 0 && ecdsa.Verify(key, digest[:], r, s)
	case *rsa.PublicKey:
		return rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], signature) == nil
	case ed25519.PublicKey:
		return ed25519.Verify(key, message, signature)
	}
	return false
}

const scalarSize = 32

// lowerS picks one of the two values that make an ECDSA signature hold. Anyone
// can turn one into the other, so only this one is stored or accepted.
func lowerS(s *big.Int) *big.Int {
	if other := new(big.Int).Sub(elliptic.P256().Params().N, s); other.Sign() > 0 && other.Cmp(s) < 0 {
		return other
	}
	return s
}

// fromDER turns an ES256 signature as an authenticator gives it into its stored form.
func fromDER(der []byte) ([]byte, error) {
	var pair struct{ R, S *big.Int }
	fits := func(n *big.Int) bool { return n.Sign() > 0 && n.BitLen() <= 8*scalarSize }
	if rest, err := asn1.Unmarshal(der, &pair); err != nil || len(rest) > 0 || !fits(pair.R) || !fits(pair.S) {
		return nil, errors.New("cannot be read")
	}
	stored := make([]byte, 2*scalarSize)
	pair.R.FillBytes(stored[:scalarSize])
	lowerS(pair.S).FillBytes(stored[scalarSize:])
	return stored, nil
}
