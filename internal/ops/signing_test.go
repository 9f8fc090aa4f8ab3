package ops

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/passkey"
	"github.com/tieout/tieout/internal/passkey/passkeytest"
	"github.com/tieout/tieout/internal/problem"
)

// passkeyOwner is an owner at a browser, with the sample and a release that waits.
type passkeyOwner struct {
	*testing.T
	session    Session
	challenges Challenges
	key        passkeytest.Authenticator
	release    Decision
}

func newPasskeyOwner(t *testing.T) *passkeyOwner {
	t.Helper()
	o := &passkeyOwner{T: t, session: Session{Home: t.TempDir(), Role: Owner}, key: passkeytest.New(passkey.ES256)}
	o.session.Dir = plainly(o, MakeSample, None{}).Path
	plainly(o, Link, LinkInput{})
	plainly(o, ReviseSample, Revision{})
	o.release = Decision{ID: plainly(o, Prepare, PrepareInput{}).Release.ID, Acknowledge: true}
	byPasskey(o, o.key, AddPasskey, enrolmentOf(o.key))
	return o
}

func enrolmentOf(a passkeytest.Authenticator) NewPasskey {
	return NewPasskey{Name: "Laptop", Public: a.Public, Credential: a.Credential}
}

func (o *passkeyOwner) wantCode(err error, code string) {
	o.Helper()
	if (err == nil) != (code == "") || problem.Code(err) != code {
		o.Fatalf("got %v (%s), want the code %q", err, problem.Code(err), code)
	}
}

func plainly[In, Out any](o *passkeyOwner, op Op[In, Out], in In) Out {
	o.Helper()
	out, err := op.Call(o.Context(), &o.session, in)
	o.wantCode(err, "")
	return out
}

// askPasskey makes the first call of an operation.
func askPasskey[In, Out any](o *passkeyOwner, a passkeytest.Authenticator, op Op[In, Out], in In) (err error) {
	s := o.session
	if s.Secrets.Passkey, err = o.challenges.Begin(a.Credential, passkeytest.Origin); err == nil {
		_, err = op.Call(o.Context(), &s, in)
	}
	return err
}

func answerPasskey[In, Out any](o *passkeyOwner, assertion passkey.Assertion, op Op[In, Out], in In) (out Out, err error) {
	s := o.session
	if s.Secrets.Passkey, err = o.challenges.Answer(assertion, passkeytest.Origin); err != nil {
		return out, err
	}
	return op.Call(o.Context(), &s, in)
}

func (o *passkeyOwner) challengeIn(err error) string {
	o.Helper()
	o.wantCode(err, "needs_assertion")
	return problem.From(err).Challenge
}

// byPasskey calls an operation as often as it asks for a signature.
func byPasskey[In, Out any](o *passkeyOwner, a passkeytest.Authenticator, op Op[In, Out], in In) (out Out) {
	o.Helper()
	for err := askPasskey(o, a, op, in); ; {
		if out, err = answerPasskey(o, a.Assert(o.challengeIn(err)), op, in); err == nil {
			return out
		}
	}
}

func (o *passkeyOwner) wantDecisions(count int) []Logged {
	o.Helper()
	ledger := plainly(o, Log, None{})
	if len(ledger.Decisions) != count || len(ledger.Faults) > 0 {
		o.Fatalf("want %d decisions and no fault, got %+v", count, ledger)
	}
	return ledger.Decisions
}

func TestAPasskeySignsEachKindOfDecision(t *testing.T) {
	t.Parallel()
	o := newPasskeyOwner(t)
	fingerprint := plainly(o, ShowKeys, None{}).Fingerprint
	_, err := Approve.Call(o.Context(), &o.session, o.release)
	if o.wantCode(err, "needs_key"); !strings.Contains(err.Error(), "only a browser") {
		t.Errorf("with no passkey at hand: %v", err)
	}

	challenge := o.challengeIn(askPasskey(o, o.key, Approve, o.release))
	o.wantDecisions(0) // which also takes the project's lock and a transaction, while the owner hesitates
	_, err = answerPasskey(o, o.key.Assert(challenge), Approve, o.release)
	o.wantCode(err, "")
	file := filepath.Join(t.TempDir(), "record.json")
	plainly(o, ExportRecord, RecordExport{ID: o.release.ID, Out: file})
	if v := plainly(o, Verify, VerifyInput{File: file, Owner: fingerprint}); !v.OK {
		t.Errorf("the record does not verify: %+v", v.Verdict)
	}

	byPasskey(o, o.key, Approve, Decision{ID: plainly(o, Restore, RestoreInput{ID: o.release.ID}).Release.ID})
	byPasskey(o, o.key, Reject, Decision{ID: plainly(o, Prepare, PrepareInput{}).Release.ID})
	byPasskey(o, o.key, Approve, Decision{ID: plainly(o, Rule, RuleInput{Action: "accept"}).Batch.ID})
	for _, d := range o.wantDecisions(4) {
		if d.By.Assurance != approval.Signed || d.Key != fingerprint {
			t.Errorf("got %+v", d)
		}
	}
}

func TestAnAssertionDoesOnlyWhatItWasAskedFor(t *testing.T) {
	t.Parallel()
	o := newPasskeyOwner(t)
	ask := func(op Op[Decision, Proposal]) string { return o.challengeIn(askPasskey(o, o.key, op, o.release)) }
	refused := func(assertion passkey.Assertion, code string) {
		t.Helper()
		_, err := answerPasskey(o, assertion, Approve, o.release)
		o.wantCode(err, code)
	}
	refused(o.key.Assert(ask(Reject)), "outdated")
	refused(o.key.Assert(passkey.Challenge([]byte("never asked"))), "passkey_expired")
	refused(passkeytest.New(passkey.ES256).Assert(ask(Approve)), "bad_passkey")
	refused(o.key.Assert(ask(Approve), func(f *passkeytest.Fields) { f.Client["origin"] = "http://localhost:4174" }), "bad_passkey")

	challenge := ask(Approve)
	refused(o.key.Assert(challenge, func(f *passkeytest.Fields) { f.Flags = 1 }), "bad_passkey")
	refused(o.key.Assert(challenge), "passkey_expired")

	challenge = ask(Approve)
	o.challenges.waiting[challenge].expires = now().Add(-time.Second)
	refused(o.key.Assert(challenge), "passkey_expired")

	challenge = ask(Approve)
	byPasskey(o, o.key, Reject, Decision{ID: plainly(o, Rule, RuleInput{Action: "accept"}).Batch.ID})
	refused(o.key.Assert(challenge), "outdated")

	challenge = ask(Approve)
	document := filepath.Join(o.session.Dir, plainly(o, Show, OneProposal{ID: o.release.ID}).Release.Files[0])
	o.wantCode(os.WriteFile(document, []byte("saved meanwhile"), 0o600), "")
	refused(o.key.Assert(challenge), "file_changed")
	o.wantDecisions(1)

	for _, origin := range []string{"http://127.0.0.1:4173", "null", ""} {
		_, err := o.challenges.Begin(o.key.Credential, origin)
		o.wantCode(err, "passkey_unavailable")
	}
}

func TestAPasskeyChangesTheKeysAllOrNothing(t *testing.T) {
	t.Parallel()
	o := newPasskeyOwner(t)
	first, second := plainly(o, ShowKeys, None{}).Fingerprint, passkeytest.New(passkey.EdDSA)
	o.wantCode(askPasskey(o, second, AddPasskey, enrolmentOf(second)), "wrong_key")
	o.wantCode(askPasskey(o, o.key, AddPasskey, enrolmentOf(o.key)), "has_key")
	o.wantCode(askPasskey(o, o.key, AddPasskey, NewPasskey{Name: "Odd", Public: []byte("no key"), Credential: second.Credential}), "bad_passkey")
	o.wantCode(askPasskey(o, o.key, AddPasskey, NewPasskey{Name: " ", Public: second.Public, Credential: second.Credential}), "bad_input")
	o.wantCode(askPasskey(o, o.key, Revoke, Revocation{ID: first}), "last_key")
	o.wantCode(askPasskey(o, o.key, ChangePassphrase, None{}), "no_key_file")
	byPasskey(o, o.key, AddPasskey, enrolmentOf(second))
	byPasskey(o, o.key, Delegate, NewDelegation{Channel: "chat", Kind: "links"})

	// Disowning a key takes a signature for it, and one for each delegation that it signed.
	stolen := Revocation{ID: first, Stolen: true}
	o.wantCode(askPasskey(o, o.key, Revoke, stolen), "wrong_key")
	_, err := answerPasskey(o, second.Assert(o.challengeIn(askPasskey(o, second, Revoke, stolen))), Revoke, stolen)
	if plainly(o, ShowKeys, None{}).Keys[0].Revoked {
		t.Fatal("half of the change was made")
	}
	keys, err := answerPasskey(o, second.Assert(o.challengeIn(err)), Revoke, stolen)
	if err != nil || !keys.Keys[0].Revoked || !keys.Delegations[0].Revoked || keys.Fingerprint != first {
		t.Fatalf("got %+v (%v)", keys, err)
	}
	o.wantCode(askPasskey(o, o.key, Approve, o.release), "wrong_key")

	spare := NewKey{Name: "terminal", Out: filepath.Join(t.TempDir(), "spare.age")}
	o.session.Secrets.NewPassphrase = "some words"
	o.challengeIn(askPasskey(o, second, AddKey, spare))
	if _, err := os.Stat(spare.Out); !errors.Is(err, os.ErrNotExist) {
		t.Fatal("the key was written before it was signed for")
	}
	byPasskey(o, second, AddKey, spare)
	o.session.Secrets = Secrets{Passphrase: "some words", KeyFile: spare.Out}
	plainly(o, Approve, o.release)
	o.wantDecisions(1)
}
