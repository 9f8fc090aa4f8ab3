package e2e

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/blob"
	ot "github.com/tieout/tieout/internal/office/officetest"
)

// These tests act as an agent with the owner's shell would: it can run tieout
// and change any file or row, but it does not know the passphrase.

func (p *project) sql(query string, args ...any) (first []byte) {
	p.t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(p.home, "state.db"))
	if err != nil {
		p.t.Fatal(err)
	}
	if err = db.QueryRow(query, args...).Scan(&first); errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	if err := errors.Join(err, db.Close()); err != nil {
		p.t.Fatal(err)
	}
	return first
}

// target is a project with one signed release behind it, and the agent's own waiting.
func target(t *testing.T) (o keyed, signed, waiting string) {
	t.Helper()
	o = withKey(changedPack(t))
	signed = o.release()
	o.write("model.xlsx", model(4444, 2019))
	return o, signed, o.ok("prepare").Release.ID
}

// appendForged copies the last decision, with its signature, and makes it about another proposal.
func (o keyed) appendForged(proposal string, change func(predicate map[string]any)) {
	o.t.Helper()
	last := o.sql("SELECT statement FROM ledger ORDER BY seq DESC")
	var statement map[string]any
	if err := json.Unmarshal(last, &statement); err != nil {
		o.t.Fatal(err)
	}
	digest := string(o.sql("SELECT digest FROM proposals WHERE id = ?", proposal))
	statement["subject"] = []any{map[string]any{"name": proposal, "digest": map[string]any{"sha256": digest}}}
	predicate := statement["predicate"].(map[string]any)
	predicate["sequence"], predicate["previous"] = predicate["sequence"].(float64)+1, blob.Hash(last)
	change(predicate)
	forged, _ := json.Marshal(statement)
	o.sql("INSERT INTO ledger SELECT project, seq + 1, ?, ?, ?, signature FROM ledger ORDER BY seq DESC LIMIT 1", proposal, blob.Hash(forged), forged)
}

func TestNoEditedRowPublishes(t *testing.T) {
	t.Parallel()
	claiming := func(assurance string) func(o keyed, waiting string) {
		return func(o keyed, waiting string) {
			o.appendForged(waiting, func(p map[string]any) { p["by"].(map[string]any)["assurance"] = assurance })
		}
	}
	for name, forge := range map[string]func(o keyed, waiting string){
		"no decision":                func(keyed, string) {},
		"another digest's signature": claiming("signed"),
		"a local decision":           claiming("local"),
		"a relayed decision":         claiming("relayed"),
		"a decision of a kind that is delegated": func(o keyed, waiting string) {
			delegation := o.keys("delegate", "cli", "links", "--passphrase-file", o.passphraseFile).Delegations[0].ID
			o.appendForged(waiting, func(p map[string]any) {
				p["by"].(map[string]any)["assurance"], p["kind"], p["delegation"] = "relayed", "links", delegation
			})
		},
		"a decision that a new key is to vouch for": func(o keyed, waiting string) {
			claiming("signed")(o, waiting)
			o.keys("recover", "--yes", "--passphrase-file", o.outside("agent's", "any words"))
		},
		"a decision pointed at it": func(o keyed, waiting string) { o.sql("UPDATE ledger SET proposal = ?", waiting) },
		"the same decision over again": func(o keyed, waiting string) {
			o.sql("INSERT INTO ledger SELECT project, 2, ?, hash, statement, signature FROM ledger", waiting)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o, _, waiting := target(t)
			unchanged := o.watch("report.docx", "deck.pptx")
			forge(o, waiting)
			o.sql("UPDATE proposals SET state = 'publishing' WHERE id = ?", waiting)
			o.ok("releases") // which recovers
			unchanged()
			o.sql("UPDATE proposals SET state = 'published' WHERE id = ?", waiting)
			o.refused("state_altered", "record", waiting)
			o.ledger(3)
			o.exits(3, "doctor")
		})
	}
}

func TestAUsedDecisionCannotBeReplayed(t *testing.T) {
	t.Parallel()
	o := withKey(changedPack(t))
	id := o.release()
	o.signs("restore", id)
	unchanged := o.watch("report.docx", "deck.pptx")
	o.sql("UPDATE proposals SET state = 'waiting' WHERE id = ?", id)
	o.refused("needs_key", "approve", id, "--yes")
	o.sql("UPDATE proposals SET state = 'publishing' WHERE id = ?", id)
	o.ok("releases")
	o.sql("DELETE FROM ledger WHERE seq = 2")
	o.sql("UPDATE proposals SET state = 'publishing' WHERE id = ?", id)
	o.ok("releases")
	unchanged()
}

func TestTheOwnerSignsOnlyWhatWasShown(t *testing.T) {
	t.Parallel()
	o, _, waiting := target(t)
	unchanged := o.watch("report.docx", "deck.pptx")
	approve := []string{"approve", waiting, "--yes", "--passphrase-file", o.passphraseFile}
	body := o.sql("SELECT body FROM proposals WHERE id = ?", waiting)

	// Another body, with its true digest, under the id that the owner has read.
	other := bytes.ReplaceAll(body, []byte("4,444"), []byte("4,000"))
	o.sql("UPDATE proposals SET body = ?, digest = ? WHERE id = ?", other, blob.Hash(other), waiting)
	o.refused("state_altered", approve...)
	o.sql("UPDATE proposals SET body = ?, digest = ? WHERE id = ?", body, blob.Hash(body), waiting)

	var shown struct {
		Release struct{ Steps []struct{ New string } }
	}
	o.into(&shown, 0, "show", waiting)
	staged, _ := filepath.Glob(filepath.Join(o.home, "projects", "*", "blobs", "*", "*"+shown.Release.Steps[1].New[2:]))
	if len(staged) != 1 {
		t.Fatalf("the staged file is at %v", staged)
	}
	if err := errors.Join(os.Remove(staged[0]), os.WriteFile(staged[0], report("EMEA revenue was $9.99 million."), 0o600)); err != nil {
		t.Fatal(err)
	}
	o.refused("damaged_blob", approve...)
	unchanged()
}

func TestSwappingTheKeyGivesNoRecordOfTheOwners(t *testing.T) {
	t.Parallel()
	o, _, waiting := target(t)
	agent := withKey(newProject(t, nil))
	keys := filepath.Join(o.home, "owner")
	if err := os.RemoveAll(keys); err != nil {
		t.Fatal(err)
	}
	o.refused("keys_altered", "approve", waiting, "--yes")
	o.refused("keys_altered", "owner", "init", "--passphrase-file", agent.passphraseFile)
	if err := os.CopyFS(keys, os.DirFS(filepath.Join(agent.home, "owner"))); err != nil {
		t.Fatal(err)
	}
	approve := []string{"approve", waiting, "--yes", "--passphrase-file", agent.passphraseFile}
	o.refused("keys_altered", approve...)
	o.sql("DELETE FROM owner")
	o.refused("state_altered", approve...)

	// With all of the state in its hands it can publish, but only as itself.
	agent.project = o.project
	agent.signs("log", "review")
	o.ok(approve...)
	o.verifies(o.export(waiting), "ok", "ok", "failed")
}

func TestRemovingTheKeyGivesOnlyUnsignedRecords(t *testing.T) {
	t.Parallel()
	o, _, waiting := target(t)
	if err := os.RemoveAll(filepath.Join(o.home, "owner")); err != nil {
		t.Fatal(err)
	}
	o.sql("DELETE FROM owner")
	o.refused("state_altered", "approve", waiting, "--yes")
	o.ok("log", "review", "--yes")
	o.ok("approve", waiting, "--yes")
	o.verifies(o.export(waiting), "unsigned", "ok", "failed")
}

func TestAnAlteredHistoryStopsReleasesUntilItIsReviewed(t *testing.T) {
	t.Parallel()
	for name, alterations := range map[string][]string{
		"edited":                  {`UPDATE ledger SET statement = CAST(replace(CAST(statement AS TEXT), '"cli"', '"web"') AS BLOB)`},
		"stripped of signatures":  {"UPDATE ledger SET signature = NULL"},
		"shortened":               {"DELETE FROM ledger"},
		"shortened with no trace": {"DELETE FROM ledger", "DELETE FROM proposals WHERE state = 'published'"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o, _, waiting := target(t)
			for _, query := range alterations {
				o.sql(query)
			}
			o.signs("mark", "live", "report.docx") // another decision does not cover it up
			wantText(t, o.refused("state_altered", "approve", waiting, "--yes", "--passphrase-file", o.passphraseFile).Hint, "log review")
			if items := o.ok("inbox").Items; items[0].Kind != "history" {
				t.Errorf("the inbox has %+v", items)
			}
			o.refused("needs_key", "log", "review", "--yes")
			o.signs("log", "review")
			o.signs("approve", waiting)
			o.verifies(o.export(waiting), "ok", "ok", "ok")
			var kinds []string
			for _, d := range o.ledger(0).Decisions {
				kinds = append(kinds, d.Kind)
			}
			if !slices.Contains(kinds, "history") {
				t.Errorf("the review is not on record: %s", strings.Join(kinds, " "))
			}
			o.sql("DELETE FROM ledger WHERE seq = (SELECT max(seq) FROM ledger)")
			o.ledger(3) // a review accepts what was found, and nothing later
		})
	}
}

func TestAFindingIsDismissedOnlyByADecision(t *testing.T) {
	t.Parallel()
	o := withKey(sentencePack(t, ot.Para("EMEA revenue was $3,462k in Q3 2026.")))
	id := o.exits(3, "check").Findings[0].ID
	o.sql(`UPDATE links SET body = CAST(json_set(CAST(body AS TEXT), '$.dismissed', json_array(?)) AS BLOB) WHERE name = 'book'`, id)
	o.exits(3, "check")

	o.refused("needs_key", "dismiss", id, "--yes")
	forged := bytes.ReplaceAll(o.sql("SELECT body FROM proposals"), []byte("$3,462k"), []byte("a typing slip"))
	digest := blob.Hash(forged)
	o.sql("UPDATE proposals SET id = ?, digest = ?, body = ?", "l-"+digest[:10], digest, forged)
	o.refused("not_genuine", "approve", "l-"+digest[:10], "--yes", "--passphrase-file", o.passphraseFile)

	o.signs("dismiss", id)
	o.ok("check")
}

func TestAProposalThatHidesAChangeIsNeverSigned(t *testing.T) {
	t.Parallel()
	o, signed, waiting := target(t)
	o.refused("needs_key", "restore", signed, "--yes")
	unchanged := o.watch("report.docx", "deck.pptx")
	for id, alterations := range map[string][][2]string{
		waiting: {
			{`"new":"4,444","action":"update"`, `"new":"4,000","action":"update"`},
			{`"new":"4,444","action":"update"`, `"new":"4,444","action":"held"`},
			{`row EMEA`, `row APAC`},
			{`"now":4444`, `"now":4000`},
			{`"purpose":"refresh"`, `"purpose":"copy"`},
		},
		o.ok("releases").Releases[0].ID: {{`"new":"3,642"`, `"new":"3,600"`}},
	} {
		body := o.sql("SELECT body FROM proposals WHERE id = ?", id)
		for _, alteration := range alterations {
			forged := bytes.ReplaceAll(body, []byte(alteration[0]), []byte(alteration[1]))
			digest := blob.Hash(forged)
			o.sql("INSERT INTO proposals SELECT NULL, ?, project, kind, state, note, ?, ? FROM proposals WHERE id = ?", "r-"+digest[:10], digest, forged, id)
			o.refused("not_genuine", "approve", "r-"+digest[:10], "--yes", "--passphrase-file", o.passphraseFile)
		}
	}
	unchanged()
}
