package keyring_test

import (
	"os"
	"slices"
	"testing"

	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/keyring"
	"github.com/tieout/tieout/internal/owner"
)

func TestOnlyAKeyInForceExtendsTheChain(t *testing.T) {
	byFirst, bySecond, byStranger := owner.Generate(), owner.Generate(), owner.Generate()
	first, second, strangers := owner.Public("first", byFirst), owner.Public("second", bySecond), owner.Public("stranger", byStranger)
	var ring *keyring.Ring
	for i, step := range []struct {
		event  keyring.Event
		signer dsse.Signer
		holds  bool
	}{
		{keyring.Event{Action: keyring.Add, Key: &first}, byFirst, false},
		{keyring.Event{Action: keyring.First, Key: &first}, byStranger, false},
		{keyring.Event{Action: keyring.First, Key: &first}, byFirst, true},
		{keyring.Event{Action: keyring.First, Key: &strangers}, byStranger, false},
		{keyring.Event{Action: keyring.Add, Key: &strangers}, byStranger, false},
		{keyring.Event{Action: keyring.Add, Key: &strangers}, &dsse.PrivateKey{ID: first.ID, Private: byStranger.Private}, false},
		{keyring.Event{Action: keyring.Add, Key: &keyring.Key{ID: second.ID, Type: keyring.Ed25519, Public: strangers.Public}}, byFirst, false},
		{keyring.Event{Action: keyring.Revoke, Revokes: first.ID}, byFirst, false},
		{keyring.Event{Action: keyring.Add, Key: &second}, byFirst, true},
		{keyring.Event{Action: keyring.Revoke, Revokes: first.ID, Stand: []string{"old"}}, bySecond, true},
		{keyring.Event{Action: keyring.Add, Key: &strangers}, byFirst, false},
		{keyring.Event{Action: keyring.Add, Key: &first}, bySecond, false},
	} {
		longer, err := ring.Append(step.event, step.signer)
		if (err == nil) != step.holds {
			t.Fatalf("step %d: got %v", i, err)
		}
		if step.holds {
			ring = longer
		}
	}
	if ring.Fingerprint() != first.ID || !ring.Stands(first.ID, "old") || ring.Stands(first.ID, "new") || !ring.Stands(second.ID, "new") {
		t.Errorf("the ring is %+v", ring.Events)
	}
	if _, err := keyring.Read(slices.Delete(slices.Clone(ring.Chain), 1, 2)); err == nil {
		t.Error("a chain with a link taken out holds")
	}
}

// testdata/passkeys.json was signed by a passkey of each type in turn.
func TestAStoredChainOfPasskeysStillHolds(t *testing.T) {
	stored, err := os.ReadFile("testdata/passkeys.json")
	if err != nil {
		t.Fatal(err)
	}
	ring, err := owner.DecodeRing(stored)
	if err != nil || ring.Fingerprint() != "fbd4928f09a10f3ed0b93822892222c8" || len(ring.InForce()) != 2 {
		t.Fatalf("got %+v (%v)", ring, err)
	}
}
