package e2e

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/owner"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/store"
)

// TestCostOfALongHistory prints the CPU time of commands after one signed release of the sample, and after 1,000.
// It runs only with TIEOUT_MEASURE=1. TIEOUT_MEASURE_BINARY names another build to measure.
func TestCostOfALongHistory(t *testing.T) {
	if os.Getenv("TIEOUT_MEASURE") == "" {
		t.Skip("it is a measurement; set TIEOUT_MEASURE=1")
	}
	for _, decisions := range []int{1, 1000} {
		o := sampleWithHistory(t, decisions)
		command := func(args ...string) *exec.Cmd {
			c := o.command(args...)
			c.Path = cmp.Or(os.Getenv("TIEOUT_MEASURE_BINARY"), c.Path)
			return c
		}
		report := func(what string, c *exec.Cmd, calls int) {
			spent := (c.ProcessState.UserTime() + c.ProcessState.SystemTime()) / time.Duration(calls)
			t.Logf("%4d decisions: %5.2f CPU s, %s", decisions, spent.Seconds(), what)
		}
		s := startServing(t, command("serve", "--no-open"))
		const calls = 20
		token := s.signIn()
		for range calls {
			if status, reply, _ := s.send("POST", "/api/v1/inbox", "{}", "Authorization", token); status != http.StatusOK {
				t.Fatalf("%d %s", status, reply)
			}
		}
		_, _ = s.command.Process.Kill(), s.command.Wait()
		report("inbox in the server, the mean of 20", s.command, calls)
		for _, args := range [][]string{{"inbox"}, {"restore", o.ok("releases").Releases[decisions-1].ID, "--yes", "--passphrase-file", o.passphraseFile}} {
			c := command(args...)
			if out, err := c.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			report(args[0], c, 1)
		}
	}
}

// sampleWithHistory publishes one release of the sample, and repeats its proposal and its signed decision.
func sampleWithHistory(t *testing.T, decisions int) keyed {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	p := newProject(t, nil)
	files, err := sample.Files()
	must(err)
	for _, file := range files {
		p.write(file.Name, file.Data)
	}
	id := p.ok("link").Project.ID
	workbook, _, err := sample.Revised()
	must(err)
	p.write(workbook.Name, workbook.Data)
	o := withKey(p)
	released := o.release()

	ring, err := owner.In(p.home).Ring()
	must(err)
	key, _, err := owner.In(p.home).Unlock(ring, ownersPassphrase, "", "")
	must(err)
	st, err := store.Open(t.Context(), p.home)
	must(err)
	first, err := approval.Get(st.Tx, id, released)
	must(err)
	history, err := approval.Audit(st.Tx, id, ring, approval.Witness{})
	must(err)
	var signed approval.Statement
	must(json.Unmarshal(history.Entries[0].Entry.Statement, &signed))
	request := approval.Request{Verdict: approval.Approve, Acknowledge: true, Ring: ring, Signer: key, Record: signed.Predicate.Record}
	t.Logf("a proposal has %d bytes, and a decision %d", len(first.Body), len(history.Entries[0].Entry.Statement))
	must(st.Update(t.Context(), func(tx store.Tx) error {
		for range decisions - 1 {
			first.Created = first.Created.Add(time.Second)
			again, err := approval.Propose(tx, first.Content)
			must(err)
			must(approval.Decide(tx, &again, request, approval.Published))
		}
		return nil
	}))
	must(st.Close())
	return o
}
