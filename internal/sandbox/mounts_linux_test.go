package sandbox

import (
	"slices"
	"strings"
	"testing"
)

const socketListing = `Num       RefCount Protocol Flags    Type St Inode Path
0000000000000000: 00000002 00000000 00010000 0001 01 11 /home/zoë/my sockets/agent
0000000000000000: 00000003 00000000 00000000 0001 03 12 /home/zoë/my sockets/agent
0000000000000000: 00000002 00000000 00010000 0001 01 13 @/abstract /name
0000000000000000: 00000003 00000000 00000000 0001 03 14
`

func TestSocketPaths(t *testing.T) {
	if got := socketPaths(socketListing); !slices.Equal(got, []string{"/home/zoë/my sockets/agent"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzSocketPaths(f *testing.F) {
	f.Add(socketListing)
	f.Fuzz(func(t *testing.T, listing string) {
		for _, path := range socketPaths(listing) {
			if !strings.HasPrefix(path, "/") || !strings.Contains(listing, path) {
				t.Errorf("got %q", path)
			}
		}
	})
}

func TestOnlyWhatCanBeSeenIsShown(t *testing.T) {
	mounts := []mount{{scratch, "/tmp", ""}, {readOnly, "/tmp/pack", "/tmp/pack"}, {hidden, "/home/a/state", ""}}
	for path, want := range map[string]bool{"/home/a/socket": true, "/tmp/socket": false, "/tmp/pack/socket": true, "/tmp/package/socket": false, "/home/a/state/socket": false} {
		if shows(mounts, path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}
