package task

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/blob"
)

func TestARememberedHashGivesWayToEachWrite(t *testing.T) {
	var h hashes
	path, old, young := filepath.Join(t.TempDir(), "a.txt"), time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	for _, write := range []struct {
		text string
		at   time.Time
	}{{"one", old}, {"longer", old}, {"LONGER", old.Add(time.Minute)}, {"six", young}, {"ten", young}} {
		if err := errors.Join(os.WriteFile(path, []byte(write.text), 0o600), os.Chtimes(path, write.at, write.at)); err != nil {
			t.Fatal(err)
		}
		if got := h.of(path); got != blob.Hash([]byte(write.text)) {
			t.Errorf("the write of %q went unseen", write.text)
		}
	}
	if err := os.Remove(path); err != nil || h.of(path) != "" {
		t.Errorf("a file that has gone has a hash (%v)", err)
	}
}
