package store

import (
	"database/sql"
	"errors"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"
)

func TestStateFromBeforeReceiptsOpensWhole(t *testing.T) {
	home := t.TempDir()
	db, err := sql.Open("sqlite", dataSource(filepath.Join(home, "state.db")))
	if err != nil {
		t.Fatal(err)
	}
	old := &Store{Tx: Tx{db}, db: db, home: home}
	links := Links{"book", []byte(`{"held":2}`)}
	proposal := Proposal{"r-1", "a", "release", "published", "a note", "digest", []byte("{}")}
	entry := Entry{1, "r-1", "hash", []byte("statement"), nil}
	err = errors.Join(old.migrate(t.Context(), migrations[:1]), old.PutProject(Project{"a", "/work"}),
		old.PutLinks("a", links), old.AddProposal(proposal),
		old.exec("INSERT INTO ledger VALUES ('a', ?, ?, ?, ?)", entry.Seq, entry.Proposal, entry.Hash, entry.Statement), old.Close())
	if err != nil {
		t.Fatal(err)
	}

	s := mustOpen(t, home)
	projects, _ := s.Projects()
	allLinks, _ := s.Links("a")
	proposals, _ := s.Proposals("a")
	ledger, _ := s.Ledger("a")
	version, _ := s.Version()
	got := []any{projects, allLinks, proposals, ledger, version}
	if want := []any{[]Project{{"a", "/work"}}, []Links{links}, []Proposal{proposal}, []Entry{entry}, len(migrations)}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if err := errors.Join(s.Check(), s.AddReceipt("a", true, []byte("{}")), s.PutWatch("a", []byte("{}"))); err != nil {
		t.Error(err)
	}
}

func TestQuietReceiptsPushOutOnlyEachOther(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	err := s.Update(t.Context(), func(tx Tx) error {
		err := errors.Join(tx.PutProject(Project{"a", "/a"}), tx.PutProject(Project{"b", "/b"}),
			tx.AddReceipt("b", true, []byte("other")), tx.AddReceipt("a", false, []byte("failed")))
		for i := range KeptReceipts + 20 {
			err = errors.Join(err, tx.AddReceipt("a", true, []byte(strconv.Itoa(i))))
		}
		return err
	})
	kept, _ := s.Receipts("a")
	other, _ := s.Receipts("b")
	if err != nil || len(kept) != KeptReceipts+1 || len(other) != 1 {
		t.Fatalf("%d and %d are kept (%v)", len(kept), len(other), err)
	}
	if newest, oldest := string(kept[0]), string(kept[KeptReceipts]); newest != strconv.Itoa(KeptReceipts+19) || oldest != "failed" {
		t.Errorf("they run from %s to %s", newest, oldest)
	}
}
