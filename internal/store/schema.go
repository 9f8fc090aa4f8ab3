package store

import (
	"context"
	"fmt"

	"github.com/tieout/tieout/internal/problem"
)

// migrations[n] takes the schema from version n to n+1. Users have run the
// ones that were released, so a change is always a new entry at the end.
var migrations = []string{`
	CREATE TABLE projects (
		id   TEXT PRIMARY KEY,
		path TEXT NOT NULL
	) STRICT;

	CREATE TABLE links (
		project TEXT NOT NULL REFERENCES projects,
		name    TEXT NOT NULL,
		body    BLOB NOT NULL,
		PRIMARY KEY (project, name)
	) STRICT;

	CREATE TABLE proposals (
		seq     INTEGER PRIMARY KEY,
		id      TEXT NOT NULL UNIQUE,
		project TEXT NOT NULL REFERENCES projects,
		kind    TEXT NOT NULL,
		state   TEXT NOT NULL,
		note    TEXT NOT NULL,
		digest  TEXT NOT NULL,
		body    BLOB NOT NULL
	) STRICT;
	CREATE INDEX proposals_by_state ON proposals (project, state);

	CREATE TABLE ledger (
		project   TEXT NOT NULL REFERENCES projects,
		seq       INTEGER NOT NULL,
		proposal  TEXT NOT NULL REFERENCES proposals (id),
		hash      TEXT NOT NULL,
		statement BLOB NOT NULL,
		PRIMARY KEY (project, seq)
	) STRICT;
`, `
	CREATE TABLE watches (
		project TEXT PRIMARY KEY REFERENCES projects,
		body    BLOB NOT NULL
	) STRICT;

	CREATE TABLE receipts (
		seq     INTEGER PRIMARY KEY,
		project TEXT NOT NULL REFERENCES projects,
		quiet   INTEGER NOT NULL,
		body    BLOB NOT NULL
	) STRICT;
	CREATE INDEX receipts_by_project ON receipts (project, quiet);
`, `
	ALTER TABLE ledger ADD COLUMN signature BLOB;

	CREATE TABLE owner (
		id   INTEGER PRIMARY KEY CHECK (id = 1),
		head TEXT NOT NULL
	) STRICT;
`, `
	CREATE TABLE rules (
		project TEXT PRIMARY KEY REFERENCES projects,
		body    BLOB NOT NULL
	) STRICT;
`, `
	CREATE TABLE test_runs (
		seq         INTEGER PRIMARY KEY,
		project     TEXT NOT NULL REFERENCES projects,
		id          TEXT NOT NULL,
		imported_at TEXT NOT NULL,
		body        BLOB NOT NULL,
		results     BLOB NOT NULL,
		UNIQUE (project, id)
	) STRICT;

	CREATE TABLE file_sets (
		project TEXT NOT NULL REFERENCES projects,
		digest  TEXT NOT NULL,
		body    BLOB NOT NULL,
		PRIMARY KEY (project, digest)
	) STRICT;
`, `
	CREATE TABLE room (
		seq     INTEGER PRIMARY KEY,
		project TEXT NOT NULL,
		list    TEXT NOT NULL,
		id      TEXT NOT NULL,
		body    BLOB NOT NULL,
		UNIQUE (project, list, id)
	) STRICT;
`, `
	CREATE TABLE drafts (
		project TEXT NOT NULL REFERENCES projects,
		file    TEXT NOT NULL,
		body    BLOB NOT NULL,
		PRIMARY KEY (project, file)
	) STRICT;
`}

// Version returns the version of the database's schema.
func (t Tx) Version() (int, error) {
	versions, err := rows(t, func(v *int) []any { return []any{v} }, "PRAGMA user_version")
	if err != nil {
		return 0, err
	}
	return versions[0], nil
}

// migrate applies the steps that the database lacks, all or none. The caller
// holds the lock that keeps two processes from doing so at once.
func (s *Store) migrate(ctx context.Context, steps []string) error {
	if err := s.db.PingContext(ctx); err != nil {
		return err
	}
	version, err := s.Version()
	if err != nil || version == len(steps) {
		return err
	}
	if version > len(steps) {
		return problem.New("state_too_new", "the state in %s was written by a newer tieout (format %d; this one reads up to %d)",
			s.home, version, len(steps)).WithHint("install the newer tieout; nothing was changed")
	}
	return s.Update(ctx, func(tx Tx) error {
		for _, step := range steps[version:] {
			if err := tx.exec(step); err != nil {
				return err
			}
		}
		return tx.exec(fmt.Sprintf("PRAGMA user_version = %d", len(steps)))
	})
}
