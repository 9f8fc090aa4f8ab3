package ops

import (
	"path/filepath"
	"testing"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/record"
)

func TestARelayedDecisionNeedsItsDelegationAndIsNeverTheOwners(t *testing.T) {
	ctx := t.Context()
	owner := &Session{Home: t.TempDir(), Role: Owner, Secrets: Secrets{Passphrase: "some words", NewPassphrase: "some words"}}
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	made, err := MakeSample.Call(ctx, owner, None{})
	must(made, err)
	owner.Dir = made.Path
	must(Link.Call(ctx, owner, LinkInput{}))
	must(ReviseSample.Call(ctx, owner, Revision{}))
	must(InitOwner.Call(ctx, owner, None{}))
	staged, err := Prepare.Call(ctx, owner, PrepareInput{})
	must(staged, err)
	relay := func(channel, user, id string) error {
		from := &Session{Home: owner.Home, Dir: owner.Dir, Role: Owner, Caller: approval.Decider{Name: user, Channel: channel, Assurance: approval.Relayed}}
		_, err := Approve.Call(ctx, from, Decision{ID: id, Acknowledge: true})
		return err
	}
	refused := func(channel, user, id string) {
		t.Helper()
		if err := relay(channel, user, id); problem.Code(err) != "not_delegated" {
			t.Fatalf("%s on %s: got %v", user, channel, err)
		}
	}
	refused("chat", "51234", staged.Release.ID)
	keys, err := Delegate.Call(ctx, owner, NewDelegation{Channel: "chat", User: "51234", Kind: "release"})
	must(keys, err)
	refused("chat", "99999", staged.Release.ID)
	refused("desk", "51234", staged.Release.ID)
	batch, err := Rule.Call(ctx, owner, RuleInput{Action: "accept"})
	must(batch, err)
	refused("chat", "51234", batch.Batch.ID)
	must(nil, relay("chat", "51234", staged.Release.ID))

	file := filepath.Join(t.TempDir(), "record.json")
	must(ExportRecord.Call(ctx, owner, RecordExport{ID: staged.Release.ID, Out: file}))
	v, err := Verify.Call(ctx, owner, VerifyInput{File: file, Owner: keys.Fingerprint})
	if err != nil || v.OK || v.Signature != record.Unsigned || v.Signer != record.Failed || v.Record.By.Assurance != approval.Relayed {
		t.Errorf("got %+v (%v)", v.Verdict, err)
	}

	must(Revoke.Call(ctx, owner, Revocation{ID: keys.Delegations[0].ID}))
	undo, err := Restore.Call(ctx, owner, RestoreInput{ID: staged.Release.ID})
	must(undo, err)
	refused("chat", "51234", undo.Release.ID)
	if ledger, err := Log.Call(ctx, owner, None{}); err != nil || len(ledger.Faults) > 0 {
		t.Errorf("revoking disowned what was decided before: %+v (%v)", ledger.Faults, err)
	}
}
