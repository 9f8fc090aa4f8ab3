package blob

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tieout/tieout/internal/problem"
)

const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

func put(t *testing.T, s *Store, contents string) string {
	t.Helper()
	hash, err := s.Put([]byte(contents))
	if err != nil {
		t.Error(err)
	}
	return hash
}

func TestLayout(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not", "made")
	hash := put(t, Open(dir), "abc")
	stored, err := HashFile(filepath.Join(dir, "ba", abc[2:]))
	if hash != abc || stored != abc {
		t.Errorf("Put gave %s, and the file has %s, %v", hash, stored, err)
	}
}

func TestPutAtOnce(t *testing.T) {
	s := Open(t.TempDir())
	var all sync.WaitGroup
	for _, contents := range []string{"", "abc", "abc", "abc", "abc"} {
		all.Go(func() {
			if got, err := s.Get(put(t, s, contents)); string(got) != contents || err != nil {
				t.Errorf("got %q, %v, want %q", got, err, contents)
			}
		})
	}
	all.Wait()
}

func TestDamageIsFoundAndMended(t *testing.T) {
	s := Open(filepath.Join(t.TempDir(), "blobs"))
	verify := func(wantCount int, wantDamaged ...string) {
		t.Helper()
		if count, damaged, err := s.Verify(); count != wantCount || !slices.Equal(damaged, wantDamaged) || err != nil {
			t.Errorf("Verify gave %d, %q, %v", count, damaged, err)
		}
	}
	verify(0)
	put(t, s, "abc")
	put(t, s, "other")
	for _, path := range []string{s.path(abc), s.path(abc) + ".bak", filepath.Join(s.dir, ".DS_Store")} {
		if err := os.WriteFile(path, []byte("abd"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	verify(2, abc)
	if data, err := s.Get(abc); data != nil || problem.Code(err) != "damaged_blob" {
		t.Errorf("Get gave %q, %v", data, err)
	}
	put(t, s, "abc")
	verify(2)

	for range 2 {
		if err := s.Remove(abc); err != nil {
			t.Error(err)
		}
	}
	verify(1)
	if _, err := s.Get(abc); problem.Code(err) != "damaged_blob" {
		t.Errorf("Get of a removed blob gave %v", err)
	}
}

func TestOnlyHashesAreNames(t *testing.T) {
	s := Open(t.TempDir())
	for _, name := range []string{"", "b", abc[1:], abc + "0", strings.ToUpper(abc), "ba/../" + abc[6:]} {
		if _, err := s.Get(name); IsHash(name) || err == nil || s.Check(name) == nil || s.Remove(name) == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
