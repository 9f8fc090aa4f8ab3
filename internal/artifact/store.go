// Package artifact keeps the versioned files that agents make for DeskRPG, and the cards that they propose.
//
// The store is that of the DeskRPG plugin, in the same place and format, so
// that either program can take over from the other with nothing to convert.
// Refusals are *problem.Error, with the codes of the app's contract.
package artifact

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/store"
)

// Settings are the HERMES_DESKRPG_* variables.
type Settings struct {
	// Root is the store's folder.
	Root     string
	MaxBytes int64
	// MaxVersions is how many versions of an artifact keep their files, or 0 for all.
	MaxVersions int
	// SourceRoots are the folders from which a file may be saved.
	SourceRoots                    []string
	CaptureResponses, CaptureLinks bool
}

// ReadSettings returns the settings for the Hermes whose root folder is given.
func ReadSettings(hermesRoot string, getenv func(string) string) Settings {
	setting := func(name string) string { return strings.TrimSpace(getenv("HERMES_DESKRPG_" + name)) }
	number := func(name string, least, usual int) int {
		if n, err := strconv.Atoi(setting(name)); err == nil && n >= least {
			return n
		}
		return usual
	}
	isOn := func(name string) bool {
		return !slices.Contains([]string{"0", "false", "no", "off"}, strings.ToLower(setting(name)))
	}
	s := Settings{
		Root:     cmp.Or(expandHome(setting("ARTIFACTS_ROOT")), filepath.Join(hermesRoot, "deskrpg", "artifacts")),
		MaxBytes: int64(number("ARTIFACT_MAX_BYTES", 1, 100<<20)), MaxVersions: number("ARTIFACT_MAX_VERSIONS", 0, 20),
		CaptureResponses: isOn("CAPTURE_RESPONSES"), CaptureLinks: isOn("CAPTURE_LINKS"),
	}
	for _, root := range append([]string{hermesRoot, getenv("HERMES_KANBAN_HOME")}, filepath.SplitList(setting("ARTIFACT_SOURCE_ROOTS"))...) {
		if root = expandHome(strings.TrimSpace(root)); filepath.IsAbs(root) {
			s.SourceRoots = append(s.SourceRoots, root)
		}
	}
	return s
}

func expandHome(path string) string {
	if rest, found := strings.CutPrefix(filepath.ToSlash(path), "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// Store is an open store. It is safe for concurrent use, also by other processes.
type Store struct {
	Settings
	db *sql.DB
}

// Open opens the store, making it if need be.
func Open(settings Settings) (*Store, error) {
	db, err := store.Connect(filepath.Join(settings.Root, "registry.db"), prepare)
	if err != nil {
		return nil, err
	}
	return &Store{settings, db}, nil
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

const tables = `
	CREATE TABLE IF NOT EXISTS artifacts (
		id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL, title_norm TEXT NOT NULL, summary TEXT,
		profile TEXT NOT NULL, source_kind TEXT NOT NULL, session_id TEXT NOT NULL, board TEXT, task_id TEXT, job_id TEXT, run_id TEXT,
		current_version INTEGER NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, deleted_at INTEGER, deleted_by TEXT);
	CREATE INDEX IF NOT EXISTS artifacts_profile_updated ON artifacts (profile, updated_at DESC);
	CREATE INDEX IF NOT EXISTS artifacts_board_task ON artifacts (board, task_id);
	CREATE INDEX IF NOT EXISTS artifacts_session_kind ON artifacts (session_id, kind, title_norm);
	CREATE TABLE IF NOT EXISTS artifact_versions (
		artifact_id TEXT NOT NULL REFERENCES artifacts (id), version INTEGER NOT NULL,
		filename TEXT NOT NULL, mime TEXT NOT NULL, size INTEGER NOT NULL, sha256 TEXT NOT NULL, stored_path TEXT NOT NULL,
		origin_path TEXT, created_by TEXT NOT NULL, captured_via TEXT NOT NULL, note TEXT, created_at INTEGER NOT NULL,
		PRIMARY KEY (artifact_id, version));
	CREATE TABLE IF NOT EXISTS artifact_events (
		id INTEGER PRIMARY KEY AUTOINCREMENT, ts INTEGER NOT NULL, kind TEXT NOT NULL, payload TEXT NOT NULL);
	CREATE TABLE IF NOT EXISTS card_proposals (
		proposal_id TEXT PRIMARY KEY, profile TEXT NOT NULL, title TEXT NOT NULL, summary TEXT NOT NULL, body TEXT, acceptance TEXT,
		created_at TEXT NOT NULL, resolved_at TEXT, resolved_choice TEXT, resolved_task_id TEXT);`

func prepare(tx *sql.Tx) error {
	version, err := store.Value[int](tx, "PRAGMA user_version")
	if err == nil {
		_, err = tx.Exec(tables)
	}
	if err == nil && version < 2 {
		_, err = tx.Exec("ALTER TABLE artifact_versions ADD COLUMN pruned_at INTEGER; PRAGMA user_version = 2")
	}
	return err
}

// Event is something that happened in the store.
type Event struct {
	ID, At  int64
	Kind    string
	Payload map[string]any
}

// note adds an event, less the fields that are empty.
func note(q store.Querier, kind string, payload map[string]any) error {
	maps.DeleteFunc(payload, func(_ string, value any) bool { return value == "" })
	encoded, err := json.Marshal(payload)
	if err == nil {
		_, err = q.Exec("INSERT INTO artifact_events (ts, kind, payload) VALUES (?, ?, ?)", time.Now().Unix(), kind, string(encoded))
	}
	return err
}

// LastEvent returns the id of the newest event, or 0.
func (s *Store) LastEvent() (int64, error) {
	return store.Value[int64](s.db, "SELECT coalesce(max(id), 0) FROM artifact_events")
}

// Events returns the events that follow one, oldest first.
func (s *Store) Events(after int64, limit int) ([]Event, error) {
	type row struct {
		Event
		payload []byte
	}
	found, err := store.Rows(s.db, func(r *row) []any { return []any{&r.ID, &r.At, &r.Kind, &r.payload} },
		"SELECT id, ts, kind, payload FROM artifact_events WHERE id > ? ORDER BY id LIMIT ?", after, limit)
	events := make([]Event, len(found))
	for i, r := range found {
		if json.Unmarshal(r.payload, &r.Payload) != nil || r.Payload == nil {
			r.Payload = map[string]any{} // one damaged row must not stop the stream
		}
		events[i] = r.Event
	}
	return events, err
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// cut shortens a text to a number of characters.
func cut(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return text[:i]
		}
	}
	return text
}

// pattern compiles on first use, since every hook call starts the program.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
