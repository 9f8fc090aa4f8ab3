package cli

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// expectHeap is for a command that will fill tens of megabytes in a moment. Faulting them in 4 KB at a time
// takes a quarter of its time, and many systems give huge pages only when asked. Go does not ask, so this
// marks a stretch of the heap and hands it back for reuse. Memory that is never touched costs nothing.
func expectHeap(size int) {
	if unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
