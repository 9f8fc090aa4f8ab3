package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Connect opens a database other than tieout's state, with the same settings, making it if need be.
// prepare runs in a transaction, to bring its tables up to date.
func Connect(path string, prepare func(*sql.Tx) error) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	turn := flock.New(path + ".lock") // see open
	if err := turn.Lock(); err != nil {
		return nil, err
	}
	defer func() { _ = turn.Unlock() }()
	db, err := sql.Open("sqlite", dataSource(path))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := Within(db, prepare); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Within runs change in a transaction, which is committed unless change fails.
func Within(db *sql.DB, change func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Querier is a database or a transaction.
type Querier interface {
	Exec(query string, args ...any) (sql.Result, error)
	Query(query string, args ...any) (*sql.Rows, error)
}

// Rows runs a query on any database. fields says where each column goes.
func Rows[T any](q Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	found, err := rows(Tx{q}, fields, query, args...)
	if found == nil {
		found = []T{}
	}
	return found, err
}

// Column runs a query of one column.
func Column[T any](q Querier, query string, args ...any) ([]T, error) {
	return Rows(q, func(v *T) []any { return []any{v} }, query, args...)
}

// Value runs a query of one column, and returns its first row, or the zero T if it has none.
func Value[T any](q Querier, query string, args ...any) (value T, err error) {
	found, err := Column[T](q, query, args...)
	if len(found) > 0 {
		value = found[0]
	}
	return value, err
}
