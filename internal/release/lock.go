package release

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// Lock waits until it alone, among all goroutines and processes, holds the
// lock that the file at path stands for. The system frees the lock when its
// holder dies, so it is never stale. The file is made if need be, and stays.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		if unlock, ok, err := TryLock(path); ok || err != nil {
			return unlock, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, problem.New("busy", "another tieout command is still at work on this project: %w", ctx.Err()).
				WithHint("try again when it has finished")
		}
	}
}

// TryLock is like [Lock], but returns false at once if the lock is held.
func TryLock(path string) (unlock func(), ok bool, err error) {
	lock := flock.New(path)
	if err = disk.MakeFolder(filepath.Dir(path), 0o700); err == nil {
		ok, err = lock.TryLock()
	}
	if err != nil {
		return nil, false, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	if !ok {
		return nil, false, nil
	}
	// Should unlocking fail, the lock still ends with the process.
	return func() { _ = lock.Unlock() }, true, nil
}
