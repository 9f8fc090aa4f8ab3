package splice

import (
	"strings"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// A writer gathers the patches to each part.
type writer struct {
	patches map[*xmltree.Tree][]xmltree.Patch
	trees   []*xmltree.Tree // the keys of patches, as they came
}

// add takes the sorted replacements of one paragraph.
func (w *writer) add(p *Paragraph, made []replacement) {
	var current piece
	var changes []xmltree.Change // to current, from its start
	flush := func() {
		if len(changes) == 0 {
			return
		}
		tree := current.node.Tree()
		if w.patches[tree] == nil {
			w.trees = append(w.trees, tree)
		}
		w.patches[tree], changes = append(w.patches[tree], patch(current.node, changes)), nil
	}
	for _, r := range made {
		for _, c := range r.changes() {
			text := c.Text
			for _, piece := range p.touched(c) {
				if piece.node != current.node {
					flush()
					current = piece
				}
				start, end := max(c.Start, piece.start), min(c.End, piece.end)
				changes, text = append(changes, xmltree.Change{Start: start - piece.start, End: end - piece.start, Text: text}), ""
			}
		}
	}
	flush()
}

// patch turns changes to the text that an element shows into changes to the text that it stores.
func patch(node xmltree.Node, changes []xmltree.Change) xmltree.Patch {
	stored := node.Text()
	start, end := shown(node, stored)
	text := xmltree.Apply(stored[start:end], changes)
	if start > 0 || end < len(stored) {
		// The spaces that Word drops must go, or they could come to be shown.
		changes = []xmltree.Change{{Start: 0, End: len(stored), Text: text}}
	}
	keepSpace := node.Is(xmlscan.Word, "t") && text != strings.Trim(text, xmlSpace)
	return xmltree.Patch{Node: node, Changes: changes, KeepSpace: keepSpace}
}

func (w *writer) parts() (map[string][]byte, error) {
	parts := make(map[string][]byte, len(w.trees))
	for _, tree := range w.trees {
		content, err := tree.Splice(w.patches[tree])
		if err != nil {
			return nil, err
		}
		parts[tree.Part] = content
	}
	return parts, nil
}
