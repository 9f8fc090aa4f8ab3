//go:build !linux

package cli

// expectHeap has nothing to ask of other systems.
func expectHeap(int) {}
