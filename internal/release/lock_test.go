package release

import (
	"context"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tieout/tieout/internal/problem"
)

func TestLockRefusesASecondHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "locks", "project")
	unlock, err := Lock(t.Context(), path)
	must(t, err)
	if _, ok, err := TryLock(path); ok || err != nil {
		t.Errorf("TryLock of a held lock: %v, %v", ok, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Lock(ctx, path); problem.Code(err) != "busy" {
		t.Errorf("Lock of a held lock: %v", err)
	}
	unlock()
	unlock, ok, err := TryLock(path)
	if !ok {
		t.Fatalf("TryLock of a free lock: %v", err)
	}
	unlock()
}

func TestLockTakesTurns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "project")
	var holders atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			unlock, err := Lock(t.Context(), path)
			if err != nil {
				t.Error(err)
				return
			}
			defer unlock()
			if holders.Add(1) != 1 {
				t.Error("two goroutines hold the lock")
			}
			runtime.Gosched()
			holders.Add(-1)
		})
	}
	all.Wait()
}
