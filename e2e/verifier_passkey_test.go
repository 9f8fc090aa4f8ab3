package e2e

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/keyring"
	"github.com/tieout/tieout/internal/passkey"
	"github.com/tieout/tieout/internal/passkey/passkeytest"
	"github.com/tieout/tieout/internal/record"
)

// craftedOwner has a passkey, and writes its chain and records without tieout's checks.
type craftedOwner struct {
	passkeytest.Authenticator
	key keyring.Key
	// editEvent spoils the assertion on the first event of the chain.
	editEvent []func(*passkeytest.Fields)
}

func newCraftedOwner(keyType passkey.Type) craftedOwner {
	a := passkeytest.New(keyType)
	return craftedOwner{Authenticator: a, key: keyring.NewPasskey("Laptop", a.Public, a.Credential)}
}

// signs returns an unsigned parcel as this owner's, with the signature that sign gives.
func (o craftedOwner) signs(t *testing.T, unsigned parcel, sign func(payload []byte) []byte) parcel {
	t.Helper()
	opened, err := record.Open(unsigned["record.json"])
	if err != nil {
		t.Fatal(err)
	}
	seal := func(payloadType string, value any, sign func([]byte) []byte) dsse.Envelope {
		payload, _ := json.Marshal(value)
		return dsse.Envelope{PayloadType: payloadType, Payload: payload, Signatures: []dsse.Signature{{KeyID: o.key.ID, Sig: sign(payload)}}}
	}
	first := seal("application/vnd.tieout.key-event.v1+json", keyring.Event{Action: keyring.First, By: o.key.ID, Key: &o.key},
		func(payload []byte) []byte { return o.Sign(payload, o.editEvent...) })
	d := &opened.Predicate
	d.By.Assurance, d.Key, d.Keys = approval.Signed, o.key.ID, []dsse.Envelope{first}
	signed, _ := record.Encode(seal(approval.PayloadType, opened.Statement, sign))
	return unsigned.with("record.json", signed)
}

func TestThePageChecksAPasskeyAsVerifyDoes(t *testing.T) {
	t.Parallel()
	a, p := newAuditor(t), changedPack(t)
	unsigned := p.parcelOf(p.publish())
	var cases []verifierCase
	add := func(name string, o craftedOwner, refusal string, sign func([]byte) []byte) {
		c := verifierCase{name, o.signs(t, unsigned, sign), o.key.ID, "failed ok failed", refusal}
		if refusal == "" {
			c.answers, c.says = "ok ok ok", "Verified"
		}
		cases = append(cases, c)
	}
	altered := func(name string, o craftedOwner, refusal string, alter func(packed []byte) []byte) {
		add(name, o, refusal, func(payload []byte) []byte { return alter(o.Sign(payload)) })
	}
	const broken, badChain = "was altered, or made by another key", "list of keys does not hold"

	for _, keyType := range []passkey.Type{passkey.ES256, passkey.RS256, passkey.EdDSA} {
		o := newCraftedOwner(keyType)
		altered(keyType, o, "", slices.Clone)
		altered(keyType+" with its last bit changed", o, broken, func(s []byte) []byte { s[len(s)-1] ^= 1; return s })
		altered(keyType+" with a byte added", o, broken, func(s []byte) []byte { return append(s, 0) })
	}
	o := newCraftedOwner(passkey.ES256)
	for _, c := range passkeytest.Cases() {
		add(c.Name, o, c.Refusal, func(payload []byte) []byte { return o.Sign(payload, c.Edit) })
	}
	add("another passkey", o, broken, func(payload []byte) []byte { return passkeytest.New(passkey.ES256).Sign(payload) })
	altered("the mirror of the signature", o, broken, passkeytest.Mirror)
	altered("the counter changed", o, broken, func(s []byte) []byte { s[2+36]++; return s })
	altered("the port changed", o, broken, func(s []byte) []byte { return bytes.Replace(s, []byte(":4173"), []byte(":4174"), 1) })
	altered("a length changed", o, "cannot be read", func(s []byte) []byte { s[0] = 0xff; return s })

	unverified, mistyped, nameless := o, o, o
	unverified.editEvent = append(unverified.editEvent, func(f *passkeytest.Fields) { f.Flags = 1 })
	mistyped.key.Type, nameless.key.Credential = passkey.RS256, nil
	altered("a chain signed with nobody verified", unverified, badChain, slices.Clone)
	altered("a key of another type than it says", mistyped, badChain, slices.Clone)
	altered("a key with no credential", nameless, badChain, slices.Clone)
	a.agreesOn(t, cases)
}
