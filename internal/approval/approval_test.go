package approval_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

type fixture struct {
	*testing.T
	*store.Store
	home string
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	home := t.TempDir()
	st, err := store.Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = st.Close() })
	if err := errors.Join(st.PutProject(store.Project{ID: "p"}), st.PutProject(store.Project{ID: "other"})); err != nil {
		t.Fatal(err)
	}
	return fixture{t, st, home}
}

func (f fixture) propose(n int, readFirst ...string) approval.Proposal {
	f.Helper()
	body, _ := json.Marshal(map[string]string{"text": "R&D <" + strconv.Itoa(n) + ">"})
	p, err := approval.Propose(f.Tx, approval.Content{Project: "p", Kind: "note", Created: time.Now(), Body: body, ReadFirst: readFirst})
	if err != nil {
		f.Fatal(err)
	}
	return p
}

func (f fixture) decide(p approval.Proposal, r approval.Request) error {
	r.Verdict, r.By = approval.Approve, approval.Decider{Name: "owner", Assurance: approval.Local}
	return f.Update(f.Context(), func(tx store.Tx) error { return approval.Decide(tx, &p, r, approval.Applied) })
}

func TestADecisionIsBoundAcknowledgedAndUsedOnce(t *testing.T) {
	f := newFixture(t)
	p, other := f.propose(1, "n-1"), f.propose(2)
	if again := f.propose(1, "n-1"); again.ID != p.ID || other.ID == p.ID {
		t.Fatalf("the ids are %s, %s and %s", p.ID, again.ID, other.ID)
	}
	if _, err := approval.Get(f.Tx, "other", p.ID); problem.Code(err) != "not_found" {
		t.Errorf("another project sees the proposal: %v", err)
	}
	for _, step := range []struct {
		request approval.Request
		code    string
	}{
		{approval.Request{Digest: other.Digest, Acknowledge: true}, "wrong_digest"},
		{approval.Request{Digest: p.Digest}, "not_acknowledged"},
		{approval.Request{Digest: p.Digest, Acknowledge: true}, ""},
		{approval.Request{Digest: p.Digest, Acknowledge: true}, "not_waiting"}, // p still says waiting, as a rival's copy would
	} {
		if err := f.decide(p, step.request); problem.Code(err) != step.code || (err == nil) != (step.code == "") {
			t.Fatalf("got %v, want %q", err, step.code)
		}
	}
	history, err := approval.Audit(f.Tx, "p", nil, approval.Witness{})
	if err != nil || len(history.Entries) != 1 {
		t.Fatalf("got %+v (%v)", history, err)
	}
	s := history.Entries[0].Statement
	if s.Type != "https://in-toto.io/Statement/v1" || s.Subject[0].Digest["sha256"] != p.Digest ||
		s.Predicate.By.Assurance != approval.Local || !slices.Equal(s.Predicate.Acknowledged, []string{"n-1"}) {
		t.Errorf("the statement is %+v", s)
	}
}

func TestAnAlteredHistoryIsFound(t *testing.T) {
	for _, alteration := range []string{
		`UPDATE ledger SET statement = CAST(replace(CAST(statement AS TEXT), 'owner', 'agent') AS BLOB) WHERE seq = 2`,
		`DELETE FROM ledger WHERE seq = 1`,
		`DELETE FROM ledger WHERE seq = 3`,
		`UPDATE ledger SET seq = 9 WHERE seq = 1`,
		`UPDATE ledger SET proposal = (SELECT id FROM proposals WHERE seq = 4) WHERE seq = 3`,
		`UPDATE proposals SET body = CAST(replace(CAST(body AS TEXT), 'R', 'X') AS BLOB) WHERE seq = 4`,
		`UPDATE proposals SET state = 'published' WHERE seq = 4`,
	} {
		f := newFixture(t)
		for n := range 3 {
			if err := f.decide(f.propose(n), approval.Request{}); err != nil {
				t.Fatal(err)
			}
		}
		f.propose(3)
		if h, err := approval.Audit(f.Tx, "p", nil, approval.Witness{}); err != nil || len(h.Faults) > 0 {
			t.Fatal(h.Faults, err)
		}
		db, err := sql.Open("sqlite", filepath.Join(f.home, "state.db"))
		if err != nil {
			t.Fatal(err)
		}
		_, err = db.Exec(alteration)
		if err := errors.Join(err, db.Close()); err != nil {
			t.Fatal(err)
		}
		if h, err := approval.Audit(f.Tx, "p", nil, approval.Witness{}); err != nil || len(h.Faults) == 0 {
			t.Errorf("after %s: no fault was found (%v)", alteration, err)
		}
	}
}

func TestAnAuditCoversTheRecordThatItDoesNotDecode(t *testing.T) {
	f := newFixture(t)
	decoy := `x","record":{"a":1}}}`
	p, err := approval.Propose(f.Tx, approval.Content{Project: "p", Kind: "note", Summary: decoy, Body: json.RawMessage("{}")})
	if err := errors.Join(err, f.decide(p, approval.Request{Record: json.RawMessage(`{"value":41}`), Reviewed: []string{"f"}})); err != nil {
		t.Fatal(err)
	}
	h, err := approval.Audit(f.Tx, "p", nil, approval.Witness{})
	if err != nil || len(h.Faults) > 0 || !h.Entries[0].HasRecord {
		t.Fatal(h, err)
	}
	var whole approval.Statement
	err = json.Unmarshal(h.Entries[0].Envelope().Payload, &whole)
	if whole.Predicate.Record = nil; err != nil || !reflect.DeepEqual(whole, h.Entries[0].Statement) {
		t.Errorf("the audit read %+v of %+v (%v)", h.Entries[0].Statement, whole, err)
	}
	if fields := reflect.VisibleFields(reflect.TypeFor[approval.Decision]()); fields[len(fields)-2].Name != "Record" || fields[len(fields)-1].Name != "Keys" {
		t.Error("an audit would not read what comes after the record")
	}
	db, err := sql.Open("sqlite", filepath.Join(f.home, "state.db"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.Exec(`UPDATE ledger SET statement = CAST(replace(CAST(statement AS TEXT), '"value":41', '"value":42') AS BLOB)`)
	h, errAudit := approval.Audit(f.Tx, "p", nil, approval.Witness{})
	if err := errors.Join(err, errAudit, db.Close()); err != nil || len(h.Faults) == 0 {
		t.Errorf("an altered record is no fault (%v)", err)
	}
}
