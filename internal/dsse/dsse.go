// Package dsse writes and reads the Dead Simple Signing Envelope, with at most
// one Ed25519 signature.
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
type Signer struct {
	KeyID   string
	Private ed25519.PrivateKey
}

// Seal returns the envelope of a payload. A nil signer leaves it unsigned.
func Seal(payloadType string, payload []byte, signer *Signer) Envelope {
	e := Envelope{PayloadType: payloadType, Payload: payload, Signatures: []Signature{}}
	if signer != nil {
		e.Signatures = append(e.Signatures, Signature{signer.KeyID, ed25519.Sign(signer.Private, e.message())})
	}
	return e
}

// message is the standard's pre-authentication encoding.
func (e Envelope) message() []byte {
	return append(fmt.Appendf(nil, "DSSEv1 %d %s %d ", len(e.PayloadType), e.PayloadType, len(e.Payload)), e.Payload...)
}

// SignedBy reports whether the envelope has one signature, and that of this key.
func (e Envelope) SignedBy(keyID string, public []byte) bool {
	return len(e.Signatures) == 1 && e.Signatures[0].KeyID == keyID &&
		len(public) == ed25519.PublicKeySize && ed25519.Verify(public, e.message(), e.Signatures[0].Sig)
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
