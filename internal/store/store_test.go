package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/tieout/tieout/internal/problem"
)

func mustOpen(t *testing.T, home string) *Store {
	t.Helper()
	s, err := Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestMigrationsKeepRowsAndAreAllOrNothing(t *testing.T) {
	home := filepath.Join(t.TempDir(), "état #1 100%")
	s := mustOpen(t, home)
	if err := s.PutProject(Project{"a", "/work"}); err != nil {
		t.Fatal(err)
	}
	next := append(slices.Clone(migrations), "ALTER TABLE projects ADD COLUMN name TEXT")
	if err := s.migrate(t.Context(), append(slices.Clone(next), "NONSENSE")); err == nil {
		t.Fatal("a broken migration succeeded")
	}
	if err := s.migrate(t.Context(), next); err != nil {
		t.Fatalf("the failed migration left its first step behind: %v", err)
	}
	projects, err := s.Projects()
	if version, _ := s.Version(); err != nil || version != len(next) || !slices.Equal(projects, []Project{{"a", "/work"}}) {
		t.Fatalf("got version %d and %v (%v)", version, projects, err)
	}
	if _, err := Open(t.Context(), home); problem.Code(err) != "state_too_new" {
		t.Fatalf("opening a newer database gave %v", err)
	}
}

func TestAFailedUpdateChangesNothing(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	stop := errors.New("stop")
	err := s.Update(t.Context(), func(tx Tx) error { return errors.Join(tx.PutProject(Project{"a", "/work"}), stop) })
	if projects, _ := s.Projects(); !errors.Is(err, stop) || len(projects) != 0 {
		t.Fatalf("got %v and %v", err, projects)
	}
}

func TestManyMayOpenANewDatabaseAtOnce(t *testing.T) {
	home := t.TempDir()
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			s, err := Open(t.Context(), home)
			if err == nil {
				err = errors.Join(s.PutProject(Project{strconv.Itoa(i), "/work"}), s.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if projects, err := mustOpen(t, home).Projects(); len(projects) != 8 {
		t.Fatalf("got %v (%v)", projects, err)
	}
	if info, err := os.Stat(filepath.Join(home, "state.db")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Fatalf("the database is not its owner's alone: %v (%v)", info, err)
	}
}

func TestADamagedDatabaseIsNamedAndLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	garbage := slices.Repeat([]byte("not a database "), 100)
	if err := os.WriteFile(path, garbage, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Open(t.Context(), filepath.Dir(path))
	if after, _ := os.ReadFile(path); problem.Code(err) != "state_unreadable" || !slices.Equal(after, garbage) {
		t.Fatalf("got %v", err)
	}
}
