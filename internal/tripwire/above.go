package tripwire

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
)

// layer is a file of git's patterns that holds before the project's own .gitignore is read.
type layer struct {
	Patterns string `json:"patterns"`
	// Next is the folder that leads on from there to the project, if any does.
	Next string `json:"next,omitempty"`
}

// readAbove brings the layers up to date. They are stored, so that a look from a sandbox watches the same files as any other.
func (b *Baseline) readAbove() {
	if b.policy.Confined && !b.Fresh {
		return
	}
	if above := layersAbove(b.root); !slices.Equal(above, b.Above) {
		b.Above, b.NewView, b.dirty = above, true, true
	}
}

// layersAbove follows the repository that holds a project, unless that skips
// the whole project, as one for a home folder's settings does.
func layersAbove(root string) []layer {
	read := func(folder, name string) string {
		data, _ := disk.Read(filepath.Join(folder, name)) // git too goes on without one that it cannot read
		return strings.ToValidUTF8(string(data), "?")
	}
	top := root
	for !isRepository(top) {
		if filepath.Dir(top) == top {
			return nil
		}
		top = filepath.Dir(top)
	}
	layers := []layer{{Patterns: read(top, ".git/info/exclude")}}
	for len(top) < len(root) {
		next, _, _ := strings.Cut(strings.TrimPrefix(filepath.ToSlash(root[len(top):]), "/"), "/")
		patterns := read(top, ".gitignore")
		if ignoresOf(layers).With(".", patterns).Skips(next, true) {
			return nil
		}
		top, layers = filepath.Join(top, next), append(layers, layer{patterns, next})
	}
	return layers
}

func isRepository(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, ".git"))
	return err == nil
}

func ignoresOf(layers []layer) *guard.Ignores {
	all := guard.DefaultIgnores()
	for _, l := range layers {
		if all = all.With(".", l.Patterns); l.Next != "" {
			all = all.From(l.Next)
		}
	}
	return all
}
