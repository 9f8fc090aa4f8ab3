package kanban

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/store"
)

// Document is a column of JSON. One that is empty or damaged is null.
type Document []byte

// Scan implements sql.Scanner.
func (d *Document) Scan(column any) error {
	if text, _ := column.(string); json.Valid([]byte(text)) {
		*d = []byte(text)
	}
	return nil
}

// MarshalJSON implements json.Marshaler.
func (d Document) MarshalJSON() ([]byte, error) { return json.RawMessage(d).MarshalJSON() }

// Event is a row of a board's history.
type Event struct {
	ID      int64    `json:"id"`
	Kind    string   `json:"kind"`
	Payload Document `json:"payload"`
	Created int64    `json:"created_at"`
	Card    string   `json:"-"`
	Run     *int64   `json:"run_id"`
}

func (b *Board) events(condition string, args ...any) ([]Event, error) {
	return store.Rows(b.db, func(e *Event) []any { return []any{&e.ID, &e.Kind, &e.Payload, &e.Created, &e.Card, &e.Run} },
		"SELECT id, kind, payload, created_at, task_id, run_id FROM task_events WHERE "+condition, args...)
}

// History returns a card's events, oldest first.
func (b *Board) History(id string) ([]Event, error) { return b.events("task_id = ? ORDER BY id", id) }

// Events returns the board's events that follow one.
func (b *Board) Events(after int64, limit int) ([]Event, error) {
	return b.events("id > ? ORDER BY id LIMIT ?", after, limit)
}

// Before returns a card's events of some kinds that precede one, newest first.
func (b *Board) Before(e Event, kinds []string) ([]Event, error) {
	list, _ := json.Marshal(kinds) // strings always encode
	return b.events("task_id = ? AND +id < ? AND kind IN (SELECT value FROM json_each(?)) ORDER BY id DESC", e.Card, e.ID, string(list))
}

// LastEvent returns the highest id that an event has ever had, though it may have been deleted with its card.
func (b *Board) LastEvent() (int64, error) {
	return store.Value[int64](b.db, "SELECT seq FROM sqlite_sequence WHERE name = 'task_events'")
}

// LastEventOf returns the id of a card's newest event.
func (b *Board) LastEventOf(id string) (int64, error) {
	return store.Value[int64](b.db, "SELECT coalesce(max(id), 0) FROM task_events WHERE task_id = ?", id)
}

// Run is one attempt at a card.
type Run struct {
	ID        int64    `json:"id"`
	Status    string   `json:"status"`
	Profile   *string  `json:"profile"`
	Outcome   *string  `json:"outcome"`
	Summary   *string  `json:"summary"`
	Error     *string  `json:"error"`
	Metadata  Document `json:"metadata"`
	WorkerPID *int64   `json:"worker_pid"`
	Started   int64    `json:"started_at"`
	Ended     *int64   `json:"ended_at"`
}

const runColumns = "r.id, r.status, r.profile, r.outcome, r.summary, r.error, r.metadata, r.worker_pid, r.started_at, r.ended_at"

func (r *Run) fields() []any {
	return []any{&r.ID, &r.Status, &r.Profile, &r.Outcome, &r.Summary, &r.Error, &r.Metadata, &r.WorkerPID, &r.Started, &r.Ended}
}

// Runs returns a card's runs, oldest first.
func (b *Board) Runs(id string) ([]Run, error) {
	return store.Rows(b.db, (*Run).fields, "SELECT "+runColumns+" FROM task_runs r WHERE task_id = ? ORDER BY started_at, id", id)
}

// BoardRun is a run with its card.
type BoardRun struct {
	Run
	Card   string  `json:"task_id"`
	Board  string  `json:"board"`
	Title  string  `json:"task_title"`
	Tenant *string `json:"tenant"`
	Step   *string `json:"step_key"`
}

// RunsBetween returns the runs that overlap a time, oldest first. If there are too many, the newest are kept.
func (b *Board) RunsBetween(from, to int64, limit int) (runs []BoardRun, truncated bool, err error) {
	runs, err = store.Rows(b.db, func(r *BoardRun) []any { return append(r.fields(), &r.Card, &r.Board, &r.Title, &r.Tenant, &r.Step) },
		"SELECT "+runColumns+`, t.id, ?, t.title, t.tenant, r.step_key FROM task_runs r JOIN tasks t ON t.id = r.task_id
		WHERE r.started_at <= ? AND (r.ended_at IS NULL OR r.ended_at >= ?) ORDER BY r.started_at DESC, r.id DESC LIMIT ?`, b.Slug, to, from, limit+1)
	runs, truncated = runs[:min(len(runs), limit)], len(runs) > limit
	slices.Reverse(runs)
	return runs, truncated, err
}

// Log is the end of what a card's workers printed.
type Log struct {
	Exists    bool   `json:"exists"`
	Size      int64  `json:"size_bytes"`
	Content   string `json:"content"`
	Truncated bool   `json:"truncated"`
}

// Log returns at most some bytes of a card's log, from the start of a line if it can, with secrets masked.
func (b *Board) Log(c Card, tail int64) (Log, error) {
	file, err := os.OpenInRoot(b.logs, c.ID+".log")
	if errors.Is(err, fs.ErrNotExist) {
		return Log{}, nil
	} else if err != nil {
		return Log{}, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return Log{}, err
	}
	// More is read than is sent, so that the cut cannot hide the start of a secret from the mask.
	const margin = 4096
	data, err := io.ReadAll(io.NewSectionReader(file, max(size-tail-margin, 0), min(size, tail+margin)))
	// One log has all the card's runs, also those of a reviewer or an earlier assignee.
	profiles, errProfiles := store.Column[string](b.db, "SELECT profile FROM task_runs WHERE task_id = ? AND profile IS NOT NULL UNION SELECT ?",
		c.ID, cmp.Or(Text(c.Assignee), b.all.hermes.Own))
	if err = errors.Join(err, errProfiles); err != nil {
		return Log{}, err
	}
	text := string(data)
	for _, profile := range profiles {
		text = b.all.hermes.Mask(profile, text)
	}
	if cut := len(text) - int(tail); cut > 0 {
		if line := strings.IndexByte(strings.TrimSuffix(text[cut-1:], "\n"), '\n'); line >= 0 {
			cut += line
		}
		text = text[cut:]
	}
	return Log{true, size, strings.ToValidUTF8(text, "\uFFFD"), size > tail}, nil
}

// Deletion is a line of the board's list of deleted cards. Hermes erases a card's events with it.
type Deletion struct {
	N     int64  `json:"n"`
	Card  string `json:"task_id"`
	Title string `json:"title"`
	// At is in seconds, or as ISO 8601.
	At any `json:"ts"`
}

func (b *Board) deletionsFile() string { return filepath.Join(b.folder, "deskrpg_deleted.jsonl") }

// Deletions returns the deletions that follow one.
func (b *Board) Deletions(after int64) ([]Deletion, error) {
	data, err := os.ReadFile(b.deletionsFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// From the end, since most calls want only the last few.
	var found []Deletion
	for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
		var d Deletion
		if json.Unmarshal(line, &d) != nil {
			continue // a line that a crash has torn
		}
		if d.N <= after {
			break
		}
		found = append(found, d)
	}
	slices.Reverse(found)
	return found, err
}

// LastDeletion returns the number of the newest deletion, or 0.
func (b *Board) LastDeletion() (int64, error) {
	all, err := b.Deletions(0)
	if len(all) == 0 {
		return 0, err
	}
	return all[len(all)-1].N, err
}

func (b *Board) noteDeletion(c Card) error {
	b.deletions.Lock()
	defer b.deletions.Unlock()
	last, err := b.LastDeletion()
	if err = errors.Join(err, os.MkdirAll(b.folder, 0o700)); err != nil {
		return err
	}
	line, _ := json.Marshal(Deletion{last + 1, c.ID, c.Title, time.Now().Unix()}) // plain fields always encode
	if before, _ := os.ReadFile(b.deletionsFile()); len(before) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
		line = append([]byte("\n"), line...)
	}
	file, err := os.OpenFile(b.deletionsFile(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Sync(), file.Close())
}
