package web

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestACodeExpiresAndIsSpentOnce(t *testing.T) {
	var a access
	now := time.Now()
	if a.spend(a.newCode(now), now.Add(codeLife)) {
		t.Error("an old code was good")
	}
	code := a.newCode(now)
	var good atomic.Int32
	var visitors sync.WaitGroup
	for range 20 {
		visitors.Go(func() {
			if a.spend(code, now.Add(time.Minute)) {
				good.Add(1)
			}
		})
	}
	if visitors.Wait(); good.Load() != 1 {
		t.Errorf("one code let %d visitors in", good.Load())
	}
}
