// Package task holds kanban cards back until their work is approved.
//
// A protected card has a [Policy]. When its worker tries to complete it, the
// work is submitted instead: it becomes a proposal in tieout's inbox, and the
// card waits in review. The decision is tieout's usual one, and a card is shown
// as approved only if the ledger says so. The server then completes the card, or
// sends it back. A worker's process submits and notes verdicts; it never decides.
package task

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/artifact"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/store"
)

// author signs tieout's own comments.
const author = "tieout"

// Desk is the cards of one Hermes, with their approvals. It is safe for concurrent use, and must be closed.
type Desk struct {
	Boards    *kanban.Boards
	Artifacts *artifact.Store

	hermes *hermes.Installation
	// state is the folder of tieout's own state.
	state  string
	db     *sql.DB
	ledger atomic.Pointer[ops.CardLedger]
	hashes hashes
	// turn is taken before the lock on disk, so that only one goroutine waits for that. It guards checked.
	turn sync.Mutex
	// checked has, for each submission, the board's last event when the card was found to be as submitted.
	checked map[string]int64
}

func path(homes hermes.Homes, name string) string { return filepath.Join(homes.Root, "deskrpg", name) }

// Open opens the stores. state is the folder of tieout's own state, or "" for the usual one.
func Open(h *hermes.Installation, state string) (d *Desk, err error) {
	if state == "" {
		if state, err = store.Home(); err != nil {
			return nil, err
		}
	}
	d = &Desk{Boards: kanban.New(h), hermes: h, state: state, checked: map[string]int64{}}
	d.db, err = store.Connect(path(h.Homes, "reviews.db"), func(tx *sql.Tx) error {
		_, err := tx.Exec(`CREATE TABLE IF NOT EXISTS cards (board TEXT, id TEXT, waits INTEGER NOT NULL, body BLOB NOT NULL, PRIMARY KEY (id, board)) STRICT;
			CREATE INDEX IF NOT EXISTS waiting ON cards (waits) WHERE waits`)
		return err
	})
	if err != nil {
		return nil, err
	}
	if d.Artifacts, err = artifact.Open(artifactSettings(h.Homes)); err != nil {
		return nil, errors.Join(err, d.db.Close())
	}
	return d, nil
}

// artifactSettings lets the root's .env speak for a profile that does not, so that all use one store.
func artifactSettings(homes hermes.Homes) artifact.Settings {
	own, root := homes.Env(homes.Own), homes.Env(hermes.Default)
	return artifact.ReadSettings(homes.Root, func(name string) string { return cmp.Or(own[name], root[name], os.Getenv(name)) })
}

// Close closes the stores.
func (d *Desk) Close() {
	d.Boards.Close()
	_, _ = d.db.Close(), d.Artifacts.Close() // all that matters was committed
}

// Marker is the file, below Hermes' root, by which the plugin knows that DeskRPG is in use.
const Marker = "deskrpg/tieout.json"

// marker gives workers what the server was started with.
type marker struct {
	State  string `json:"state"`
	Hermes string `json:"hermes"`
}

// Announce switches on the plugin's tools, capture and approvals for DeskRPG, in every profile that loads it.
func (d *Desk) Announce() error {
	data, _ := json.Marshal(marker{d.state, d.hermes.Program}) // strings always encode
	return disk.Write(filepath.Join(d.hermes.Root, Marker), append(data, '\n'), 0o600)
}

func (d *Desk) session(role ops.Role, caller approval.Decider) *ops.Session {
	return &ops.Session{Home: d.state, Dir: path(d.hermes.Homes, "cards"), Role: role, Caller: caller}
}

func (d *Desk) agent(name string) *ops.Session {
	return d.session(ops.Agent, approval.Decider{Name: cmp.Or(name, Channel), Channel: Channel})
}

// lock makes the changes to protected cards take turns, among the server and all workers.
func (d *Desk) lock() (unlock func(), err error) {
	d.turn.Lock()
	file := flock.New(path(d.hermes.Homes, "reviews.lock"))
	if err := file.Lock(); err != nil {
		d.turn.Unlock()
		return nil, err
	}
	return func() {
		_ = file.Unlock() // closing the file releases it in any case
		d.turn.Unlock()
	}, nil
}

// record is what is kept of a protected card. Its JSON is stored.
type record struct {
	board, card string

	Policy   Policy `json:"policy"`
	Revision int    `json:"revision"`
	// Round counts submissions, and Failures those that a reviewing profile turned down.
	Round    int `json:"round,omitempty"`
	Failures int `json:"failures,omitempty"`
	// Reason is one of the app's words for why the card is where it is.
	Reason string `json:"reason,omitempty"`
	// Conversation is that of the card's last worker.
	Conversation string     `json:"conversation,omitempty"`
	Submitted    *submitted `json:"submitted,omitempty"`
	// Seal is set once the card is completed on an approval, which holds for as long as the card has this seal.
	Seal string `json:"seal,omitempty"`
	// Imported is an approval that the DeskRPG plugin recorded, before tieout took over.
	Imported *Approval `json:"imported,omitempty"`
}

// submitted is the latest submission, whose contents are in its proposal.
type submitted struct {
	Submission
	Implementer string `json:"implementer,omitempty"`
	// Reviewer is the profile that has it now, and Verdict what that has said.
	Reviewer string   `json:"reviewer,omitempty"`
	Verdict  *verdict `json:"verdict,omitempty"`
	// Request and Name came with an approval from the app.
	Request string `json:"request,omitempty"`
	Name    string `json:"name,omitempty"`
	// Completing says that it was approved and found unchanged, so that only the card's status is still to be set.
	Completing bool `json:"completing,omitempty"`
}

type verdict struct {
	Approve bool `json:"approve"`
}

func (r *record) waits() bool { return r.Submitted != nil && r.Seal == "" }

func (d *Desk) records(condition string, args ...any) ([]*record, error) {
	type row struct {
		record
		body []byte
	}
	rows, err := store.Rows(d.db, func(r *row) []any { return []any{&r.board, &r.card, &r.body} }, "SELECT board, id, body FROM cards WHERE "+condition, args...)
	records := make([]*record, len(rows))
	for i := range rows {
		records[i], err = &rows[i].record, errors.Join(err, json.Unmarshal(rows[i].body, &rows[i].record))
	}
	return records, err
}

// record returns nil for a card that is not protected.
func (d *Desk) record(board, card string) (*record, error) {
	found, err := d.records("board = ? AND id = ?", board, card)
	return append(found, nil)[0], err
}

func (d *Desk) save(r *record) error {
	body, err := json.Marshal(r)
	if err == nil {
		_, err = d.db.Exec("INSERT OR REPLACE INTO cards (board, id, waits, body) VALUES (?, ?, ?, ?)", r.board, r.card, r.waits(), body)
	}
	return err
}
