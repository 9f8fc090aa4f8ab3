package sandbox

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // for holdOpen

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// home is one home folder of an agent. Inside the sandbox it is a folder in
// memory, on which each entry of the real one is mounted.
type home struct {
	agent
	path string
}

func agentOf(program string) string {
	for name, a := range agents() {
		if slices.Contains(a.programs, filepath.Base(program)) {
			return name
		}
	}
	return ""
}

// homesOf returns an agent's homes, and makes the folders that it keeps.
func homesOf(name string) ([]home, error) {
	if name == "" {
		return nil, nil
	}
	a := agents()[name]
	user, err := os.UserHomeDir()
	root := filepath.Join(user, a.usual)
	if named := os.Getenv(a.variable); named != "" {
		root, err = filepath.Abs(named)
	}
	if err != nil {
		return nil, err
	}
	paths := []string{root}
	if a.profiles != "" {
		entries, _ := os.ReadDir(filepath.Join(root, a.profiles)) // most people have none
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				paths = append(paths, filepath.Join(root, a.profiles, entry.Name()))
			}
		}
	}
	var homes []home
	for _, path := range paths {
		for _, folder := range a.folders {
			if err := os.MkdirAll(filepath.Join(path, folder), 0o700); err != nil {
				return nil, problem.InFile(path, err)
			}
		}
		homes = append(homes, home{a, resolved(path)})
	}
	return homes, nil
}

// resolved follows the symbolic links of a path, if it exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name) // the patterns are constants
		return matched
	})
}

// kept returns the real paths of the folders and files that the agent writes for real.
func (h home) kept() (paths []string) {
	for _, name := range slices.Concat(h.folders, h.files) {
		if path, err := filepath.EvalSymlinks(filepath.Join(h.path, name)); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// databasePaths returns the real paths of the agent's databases.
func (h home) databasePaths() (paths []string) {
	entries, _ := os.ReadDir(h.path) // mounts says so if it cannot be read
	for _, entry := range entries {
		if matchesAny(h.databases, entry.Name()) {
			paths = append(paths, resolved(filepath.Join(h.path, entry.Name())))
		}
	}
	for _, name := range h.databases {
		if path := resolved(filepath.Join(h.path, name)); !strings.Contains(name, "*") && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// holdOpen keeps a database's log files in existence, so that they can be
// mounted beside it. SQLite deletes them when its last user leaves; an agent
// inside would then start a log of its own, which no program outside could see.
func holdOpen(ctx context.Context, path string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", disk.URL(path, "_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)"))
	if err != nil {
		return nil, err
	}
	var version int
	if err := db.QueryRowContext(ctx, "PRAGMA schema_version").Scan(&version); err != nil {
		return nil, problem.InFile(path, errors.Join(err, db.Close()))
	}
	return db, nil
}

// mounts lays the home out. Its databases must be held open.
func (h home) mounts() ([]mount, error) {
	entries, err := os.ReadDir(h.path)
	if err != nil {
		return nil, problem.InFile(h.path, err)
	}
	mounts := []mount{{scratch, h.path, ""}}
	for _, entry := range entries {
		path := filepath.Join(h.path, entry.Name())
		switch {
		case matchesAny(slices.Concat(h.scratch, h.fresh, h.copied), entry.Name()):
		case entry.Type() == os.ModeSymlink:
			mounts = append(mounts, mount{symlink, path, resolved(path)})
		case entry.IsDir() || entry.Type().IsRegular():
			mounts = append(mounts, mount{readOnly, path, path})
		}
	}
	for _, path := range h.scratchPaths() {
		mounts = append(mounts, mount{scratch, path, ""})
	}
	for _, name := range slices.Concat(h.folders, h.files) {
		path := filepath.Join(h.path, name)
		// One at the top that is a symbolic link stays one, and is written where it leads.
		if source, err := filepath.EvalSymlinks(path); err == nil && strings.Contains(name, "/") {
			mounts = append(mounts, mount{writable, path, source})
		} else if err == nil {
			mounts = append(mounts, mount{writable, source, source})
		}
	}
	for _, database := range h.databasePaths() {
		for _, path := range []string{database, database + "-wal", database + "-shm"} {
			mounts = append(mounts, mount{writable, path, path})
		}
	}
	for _, name := range h.copied {
		for _, path := range []string{filepath.Join(h.path, name), resolved(filepath.Join(filepath.Dir(h.path), name))} {
			if _, err := os.Stat(path); err == nil {
				mounts = append(mounts, mount{copied, path, path})
			}
		}
	}
	return mounts, nil
}

func (h home) scratchPaths() (paths []string) {
	for _, name := range h.scratch {
		paths = append(paths, filepath.Join(h.path, name))
	}
	return paths
}
