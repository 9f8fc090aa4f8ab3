// Package store keeps tieout's state in one SQLite database under its home
// folder. It knows rows, not what they mean: links, proposals and decisions
// arrive here already encoded.
//
// Any number of processes may have the database open. A transaction that has
// committed survives a crash, which is what lets publishing use it as its journal.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // registers the driver

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// Store is an open database. Its embedded Tx runs each call on its own.
type Store struct {
	Tx
	db   *sql.DB
	home string
}

// Tx reads and writes rows, inside a transaction when it comes from Update.
type Tx struct {
	q Querier
}

// Home returns the folder for tieout's state: $TIEOUT_HOME, else the
// platform's usual place for a program's data.
func Home() (string, error) {
	if home := os.Getenv("TIEOUT_HOME"); home != "" {
		return filepath.Abs(home)
	}
	// LOCALAPPDATA, because the roaming profile is synced and SQLite must not be.
	variable := map[string]string{"windows": "LOCALAPPDATA", "linux": "XDG_DATA_HOME"}[runtime.GOOS]
	if data := os.Getenv(variable); filepath.IsAbs(data) {
		return filepath.Join(data, "tieout"), nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", problem.New("no_home", "there is no folder for tieout's state: %w", err).
			WithHint("set TIEOUT_HOME to a folder on this machine")
	}
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(user, "Library", "Application Support", "tieout"), nil
	case "windows":
		return filepath.Join(user, "AppData", "Local", "tieout"), nil
	}
	return filepath.Join(user, ".local", "share", "tieout"), nil
}

// Open opens the database in home, creating it or bringing its schema up to date.
func Open(ctx context.Context, home string) (*Store, error) {
	path := filepath.Join(home, "state.db")
	s, err := open(ctx, home, path)
	if err != nil && problem.Code(err) == "" {
		return nil, problem.New("state_unreadable", "tieout's state in %s cannot be opened: %w", path, err).
			WithHint("check that the disk has room and that you may write there; your documents are untouched")
	}
	return s, err
}

// OpenFor is like [Open], but every query then finds only one project, and none can be added or moved.
func OpenFor(ctx context.Context, home, project string) (*Store, error) {
	s, err := Open(ctx, home)
	if err != nil {
		return nil, err
	}
	// SQLite looks among temporary objects first, and the store has only one connection.
	if err := s.exec(fmt.Sprintf("CREATE TEMP VIEW projects AS SELECT rowid AS rowid, * FROM main.projects WHERE id = CAST(x'%x' AS TEXT)", project)); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func open(ctx context.Context, home, path string) (*Store, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	// SQLite does not wait for a rival when it first switches a database to
	// WAL, so processes that start together take turns here.
	turn := flock.New(path + ".lock")
	if err := turn.Lock(); err != nil {
		return nil, err
	}
	defer func() { _ = turn.Unlock() }()

	// Made here so that it, and the WAL files that copy its mode, are the
	// owner's alone. Closing a file drops the process's POSIX locks on it, so
	// one that exists is never opened.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		if err := file.Close(); err != nil {
			return nil, err
		}
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	db, err := sql.Open("sqlite", dataSource(path))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{Tx: Tx{db}, db: db, home: home}
	if err := s.migrate(ctx, migrations); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

func dataSource(path string) string {
	options := url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(30000)", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)"},
	}
	return disk.URL(path, options.Encode())
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Folder returns where a project's blobs and its lock are kept.
func (s *Store) Folder(project string) string {
	return filepath.Join(s.home, "projects", project)
}

// Update runs change in one transaction, which commits unless change fails.
func (s *Store) Update(ctx context.Context, change func(Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return failed(err)
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := change(Tx{tx}); err != nil {
		return err
	}
	return failed(tx.Commit())
}

// Check runs SQLite's own test of the database's structure.
func (s *Store) Check() error {
	faults, err := rows(s.Tx, func(fault *string) []any { return []any{fault} }, "PRAGMA integrity_check")
	if err != nil {
		return err
	}
	if len(faults) != 1 || faults[0] != "ok" {
		return fmt.Errorf("the database is damaged: %s", strings.Join(faults, "; "))
	}
	return nil
}

func failed(err error) error {
	if err == nil {
		return nil
	}
	return problem.New("state_failed", "tieout's state could not be read or saved: %w", err).
		WithHint("check that the disk has room, then run: tieout doctor")
}

func (t Tx) exec(query string, args ...any) error {
	_, err := t.q.Exec(query, args...)
	return failed(err)
}

// rows runs a query; fields says where in a T each column goes.
func rows[T any](t Tx, fields func(*T) []any, query string, args ...any) ([]T, error) {
	result, err := t.q.Query(query, args...)
	if err != nil {
		return nil, failed(err)
	}
	defer func() { _ = result.Close() }()
	var all []T
	for result.Next() {
		var row T
		if err := result.Scan(fields(&row)...); err != nil {
			return nil, failed(err)
		}
		all = append(all, row)
	}
	return all, failed(result.Err())
}
