package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/scene"
)

// pages compares visual pages node by node, from back to front. A node's words
// have a line of their own, so that moving it does not look like rewording it.
func pages(before, after []byte) ([]string, error) {
	var texts [2]strings.Builder
	for i, data := range [][]byte{before, after} {
		if data == nil {
			continue
		}
		p, err := scene.Parse(data)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&texts[i], "page: %g by %g\n", p.Canvas.W, p.Canvas.H)
		for _, name := range slices.Sorted(maps.Keys(p.Carried)) {
			fmt.Fprintf(&texts[i], "%s: %s\n", name, p.Carried[name])
		}
		for _, n := range p.Nodes {
			fmt.Fprintf(&texts[i], "%s: %s at %g, %g; %g by %g", n.ID, n.Type, n.X, n.Y, n.W, n.H)
			fields := n.Fields()
			for _, name := range slices.Sorted(maps.Keys(fields)) {
				if !slices.Contains([]string{"id", "type", "x", "y", "w", "h", "text", "template"}, name) {
					fmt.Fprintf(&texts[i], "; %s %v", name, fields[name])
				}
			}
			if texts[i].WriteString("\n"); n.Text != "" {
				fmt.Fprintf(&texts[i], "%s: “%s”\n", n.ID, strings.NewReplacer("\n", " ↵ ", "\r", "").Replace(n.Text))
			}
		}
	}
	return unnumbered(unified(texts[0].String(), texts[1].String(), 1))
}
