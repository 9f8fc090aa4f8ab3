package cli

import (
	"math"
	"runtime"
	"runtime/debug"
)

// putOffCollecting is for a command that is over in a moment, of which collecting garbage would take a good part.
// If the heap does grow large, collecting goes on as usual: a fixed limit would have it run without pause.
func putOffCollecting() {
	const large = 256 << 20
	percent := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(large)
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, percent)
}
