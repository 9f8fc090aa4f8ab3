// Package dsse writes and reads the Dead Simple Signing Envelope, with at most
// one signature.
//
// Reading is stricter than the standard asks, so that no field of an envelope
// can be changed, added or spelt another way without its being refused.
package dsse

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
)

// Envelope is a payload with its signature, or with none.
type Envelope struct {
	PayloadType string      `json:"payloadType"`
	Payload     []byte      `json:"payload"`
	Signatures  []Signature `json:"signatures"`
}

// Signature is one signature. The standard leaves KeyID unsigned, so a payload
// should name its key too.
type Signature struct {
	KeyID string `json:"keyid"`
	Sig   []byte `json:"sig"`
}

// Signer signs in a key's name.
type Signer interface {
	KeyID() string
	// Sign fails if the key is a person's to use, and they have not yet. Its error is passed on as it is.
	Sign(payloadType string, payload []byte) ([]byte, error)
}

// PrivateKey is a Signer that makes the standard's own signature, with Ed25519.
type PrivateKey struct {
	ID      string
	Private ed25519.PrivateKey
}

// KeyID implements Signer.
func (k *PrivateKey) KeyID() string { return k.ID }

// Sign implements Signer.
func (k *PrivateKey) Sign(payloadType string, payload []byte) ([]byte, error) {
	return ed25519.Sign(k.Private, message(payloadType, payload)), nil
}

// Unsigned returns an envelope with no signature.
func Unsigned(payloadType string, payload []byte) Envelope {
	return Envelope{PayloadType: payloadType, Payload: payload, Signatures: []Signature{}}
}

// Seal returns the signed envelope of a payload.
func Seal(payloadType string, payload []byte, signer Signer) (Envelope, error) {
	sig, err := signer.Sign(payloadType, payload)
	return Envelope{payloadType, payload, []Signature{{signer.KeyID(), sig}}}, err
}

// message is the standard's pre-authentication encoding.
func message(payloadType string, payload []byte) []byte {
	return append(fmt.Appendf(nil, "DSSEv1 %d %s %d ", len(payloadType), payloadType, len(payload)), payload...)
}

// SignatureOf returns the envelope's signature if it has just one, and that in this key's name.
func (e Envelope) SignatureOf(keyID string) []byte {
	if len(e.Signatures) != 1 || e.Signatures[0].KeyID != keyID {
		return nil
	}
	return e.Signatures[0].Sig
}

// SignedBy reports whether the envelope has one signature, and that of this Ed25519 key.
func (e Envelope) SignedBy(keyID string, public []byte) bool {
	return len(public) == ed25519.PublicKeySize && ed25519.Verify(public, message(e.PayloadType, e.Payload), e.SignatureOf(keyID))
}

// Parse reads an envelope. Only the space between its tokens and the order of its fields are free.
func Parse(data []byte) (Envelope, error) {
	var e Envelope
	if err := json.Unmarshal(data, &e); err != nil {
		return e, err
	}
	// Go would take "PAYLOAD" for "payload", and the last of two; another reader might not.
	want := map[string]int{"payloadType": 1, e.PayloadType: 1, "payload": 1, "signatures": 1}
	want[base64.StdEncoding.EncodeToString(e.Payload)]++
	for _, s := range e.Signatures {
		for _, text := range []string{"keyid", s.KeyID, "sig", base64.StdEncoding.EncodeToString(s.Sig)} {
			want[text]++
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if text, isText := token.(string); isText {
			want[text]--
		} else if _, isBracket := token.(json.Delim); !isBracket {
			return e, errNotPlain
		}
	}
	for _, count := range want {
		if count != 0 {
			return e, errNotPlain
		}
	}
	return e, nil
}

var errNotPlain = errors.New("its fields are not just those of a DSSE envelope")
