package passkey_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/passkey"
	"github.com/tieout/tieout/internal/passkey/passkeytest"
)

var payload = []byte(`{"verdict":"approve"}`)

func TestEveryFieldAndEveryByteIsChecked(t *testing.T) {
	for _, keyType := range []passkey.Type{passkey.ES256, passkey.RS256, passkey.EdDSA} {
		t.Run(keyType, func(t *testing.T) {
			a := passkeytest.New(keyType)
			if got := passkey.TypeOf(a.Public); got != keyType {
				t.Fatalf("the key's type is %q", got)
			}
			for _, c := range passkeytest.Cases() {
				err := passkey.Verify(a.Public, payload, a.Sign(payload, c.Edit))
				if (err == nil) != (c.Refusal == "") || err != nil && !strings.Contains(err.Error(), c.Refusal) {
					t.Errorf("%s: got %v, want %q", c.Name, err, c.Refusal)
				}
			}
			good := a.Sign(payload)
			for i := range good {
				flipped := slices.Clone(good)
				flipped[i] ^= 1 << (i % 8)
				if passkey.Verify(a.Public, payload, flipped) == nil || passkey.Verify(a.Public, payload, good[:i]) == nil {
					t.Errorf("it holds when changed or cut at byte %d", i)
				}
			}
			if passkey.Verify(a.Public, payload, append(slices.Clone(good), 0)) == nil {
				t.Error("it holds with a byte added")
			}
			if passkey.Verify(a.Public, []byte(`{"verdict":"reject"}`), good) == nil {
				t.Error("it holds for another payload")
			}
			if passkey.Verify(passkeytest.New(keyType).Public, payload, good) == nil {
				t.Error("it holds for another key")
			}
		})
	}
}

func TestAnES256SignatureHasOneStoredForm(t *testing.T) {
	a := passkeytest.New(passkey.ES256)
	// Half of the signatures that an authenticator makes have the higher s.
	for range 64 {
		signed := a.Sign(payload)
		if err := passkey.Verify(a.Public, payload, signed); err != nil {
			t.Fatal(err)
		}
		if passkey.Verify(a.Public, payload, passkeytest.Mirror(signed)) == nil {
			t.Fatal("its mirror holds too")
		}
	}
}

func TestWeakAndUnknownKeysHaveNoType(t *testing.T) {
	p384, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	modulus := func(bits int) *big.Int { return new(big.Int).SetBit(big.NewInt(1), bits-1, 1) }
	for name, key := range map[string]any{
		"another curve":    p384.Public(),
		"a short modulus":  &rsa.PublicKey{N: modulus(2047), E: 65537},
		"a long modulus":   &rsa.PublicKey{N: modulus(4097), E: 65537},
		"a small exponent": &rsa.PublicKey{N: modulus(2048), E: 3},
	} {
		public, err := x509.MarshalPKIXPublicKey(key)
		if got := passkey.TypeOf(public); err != nil || got != "" {
			t.Errorf("%s: got %q (%v)", name, got, err)
		}
	}
}

func FuzzVerify(f *testing.F) {
	a := passkeytest.New(passkey.ES256)
	good, asserted := a.Sign(payload), a.Assert(passkey.Challenge(payload))
	f.Add(a.Public, good)
	f.Add(asserted.ClientData, asserted.Signature)
	f.Fuzz(func(t *testing.T, public, signature []byte) {
		if passkey.Verify(public, []byte("never signed"), signature) == nil {
			t.Error("a payload that nobody signed holds")
		}
		given := passkey.Assertion{ClientData: public, Signature: signature}
		given.Asked()
		if packed, err := given.Pack(passkey.ES256); err == nil && len(packed) != 4+len(public)+64 {
			t.Errorf("it is stored in %d bytes", len(packed))
		}
	})
}
