//go:build !linux

package sandbox

import (
	"context"
	"os"
	"runtime"
)

type home struct{}

// Probe says that there is no sandbox on this system.
func Probe(context.Context) error {
	return unavailable("it needs Linux, and this is %s", runtime.GOOS).WithHint("the guard and the owner's key work on every system; see: tieout doctor")
}

// Prepare fails as [Probe] does.
func Prepare(ctx context.Context, _ Request) (*Plan, error) { return nil, Probe(ctx) }

// Run fails as [Probe] does.
func (*Plan) Run(ctx context.Context) (int, error) { return 0, Probe(ctx) }

// Enter fails as [Probe] does.
func Enter(string, []string) error { return Probe(context.Background()) }

// Inside is false on this system.
func Inside() bool { return false }

// IsReadOnly is false on this system.
func IsReadOnly(string) bool { return false }

// Ask fails as [Probe] does.
func Ask(ctx context.Context, _ []string, _, _, _ *os.File) (int, error) { return 0, Probe(ctx) }
