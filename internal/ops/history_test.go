package ops

import (
	"os"
	"testing"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/store"
)

func TestAnAuditIsUsedAgainOnlyWhileNothingHasChanged(t *testing.T) {
	d := newDesk(t)
	id := d.publishSales(4200).ID
	d.locked(func(w *workspace) {
		audit := func(faults int) *approval.Entry {
			t.Helper()
			h, _, err := w.history(d.Context())
			if err != nil || len(h.Faults) != faults {
				t.Fatalf("got %v, want %d faults (%v)", h.Faults, faults, err)
			}
			return &h.Entries[0]
		}
		if first := audit(0); audit(0) != first {
			t.Error("the same rows were audited twice")
		}
		d.must(w.store.Update(d.Context(), func(tx store.Tx) error {
			return tx.AddProposal(store.Proposal{ID: "r-forged", Project: w.ID, Body: []byte("{}")})
		}))
		audit(1)
		rival, err := store.Open(d.Context(), d.Home)
		d.must(err)
		d.must(rival.RemoveProposals([]string{"r-forged"}))
		d.must(rival.Close())
		audit(0)
		d.must(os.WriteFile(d.witnessFile(w.Project), []byte(`{"project": "`+w.ID+`", "sequence": 2, "hash": "after `+id+`"}`), 0o600))
		audit(1)
	})
}
