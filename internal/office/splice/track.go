package splice

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// Author is the name that tracked changes carry. It is how a later release
// knows its own insertions from a reviewer's, so it never changes.
const Author = "tieout"

// IsOwnInsertion reports whether n is a tracked insertion by [Author].
func IsOwnInsertion(n xmltree.Node) bool {
	return n.Is(xmlscan.Word, "ins") && n.Attr(xmlscan.Word, "author") == Author
}

// Pending returns the stretches of the text that are insertions by [Author].
func (p *Paragraph) Pending() (spans [][2]int) {
	for _, piece := range p.pieces {
		if piece.Pending {
			spans = append(spans, [2]int{piece.start, piece.end})
		}
	}
	return spans
}

// A cutText is the text that one w:t showed, and the stretches of it that are replaced.
type cutText struct {
	text string
	cuts []xmltree.Change
}

// Tracked returns those of r.Parts that hold changed Word paragraphs, with each
// replacement there marked as a deletion of all its old text and an insertion
// of all its new.
//
// Accepting the marks gives the text and formatting of r.Parts. That rejecting
// them gives the original's text is checked here.
func (r *Result) Tracked(date time.Time) (map[string][]byte, error) {
	cut := map[*xmltree.Tree]map[int]*cutText{}
	var trees []*xmltree.Tree
	for _, p := range r.Stored {
		if !p.Node.Is(xmlscan.Word, "p") {
			continue
		}
		tree := p.Node.Tree()
		if cut[tree] == nil {
			cut[tree], trees = map[int]*cutText{}, append(trees, tree)
		}
		for _, made := range r.made[p] {
			made.addCuts(cut[tree])
		}
	}
	ids, parts := idsIn(trees), map[string][]byte{}
	for _, original := range trees {
		if len(cut[original]) == 0 {
			continue
		}
		// The marks are laid over the plain result, which keeps whatever else changed in the part.
		plain, err := xmltree.Parse(original.Part, r.Parts[original.Part], math.MaxInt32)
		if err != nil {
			return nil, err
		}
		m := &marker{texts: cut[original], orders: slices.Sorted(maps.Keys(cut[original])), ids: ids, date: date.UTC().Format(time.RFC3339), root: plain.Root()}
		content := plain.WithRoot(m.element(nil, plain.Root()))
		if m.err != nil {
			return nil, m.err
		}
		marked, err := xmltree.Parse(original.Part, content, math.MaxInt32)
		if err != nil {
			return nil, err
		}
		if rejectedText(marked) != rejectedText(original) {
			return nil, fmt.Errorf("rejecting the tracked changes in %s would not give back its text", original.Part)
		}
		parts[original.Part] = content
	}
	return parts, nil
}

// addCuts shares r out among the elements that it spans, by their Order. Each
// takes the new characters that an untracked edit would give it.
func (r replacement) addCuts(texts map[int]*cutText) {
	p, changes := r.paragraph, r.changes()
	if len(changes) == 0 {
		return
	}
	for _, piece := range r.pieces() {
		if !piece.node.Exists() { // a symbol stays as it is
			continue
		}
		start, end := max(r.start, piece.start), min(r.end, piece.end)
		var own []xmltree.Change
		for _, c := range changes {
			if at := slices.Index(p.touched(c), piece); at >= 0 {
				if at > 0 {
					c.Text = ""
				}
				own = append(own, xmltree.Change{Start: max(c.Start, start) - start, End: min(c.End, end) - start, Text: c.Text})
			}
		}
		t := texts[piece.node.Order()]
		if t == nil {
			t = &cutText{text: p.Text()[piece.start:piece.end]}
			texts[piece.node.Order()] = t
		}
		t.cuts = append(t.cuts, xmltree.Change{Start: start - piece.start, End: end - piece.start, Text: xmltree.Apply(p.Text()[start:end], own)})
	}
}

// rejectedText returns all the Word text of a part, deleted or not, but for insertions by Author.
func rejectedText(tree *xmltree.Tree) string {
	var text strings.Builder
	var walk func(xmltree.Node)
	walk = func(parent xmltree.Node) {
		for n := range parent.Children() {
			if name := n.In(xmlscan.Word); name == "t" || name == "delText" {
				stored := n.Text()
				start, end := shown(n, stored)
				text.WriteString(stored[start:end])
			} else if !IsOwnInsertion(n) {
				walk(n)
			}
		}
	}
	walk(tree.Root())
	return text.String()
}

// An idSource hands out the ids of revisions. They must differ from each other,
// and from those of bookmarks and comments, throughout a file.
type idSource struct {
	used map[int]bool
	last int
}

func idsIn(trees []*xmltree.Tree) *idSource {
	// Word numbers from 0, so this also clears the few ids among styles and lists.
	const first = 10_000
	ids := &idSource{used: map[int]bool{}, last: first}
	for _, tree := range trees {
		for n := range tree.Root().Descendants() {
			if written := n.Attr(xmlscan.Word, "id"); written != "" {
				id, _ := strconv.Atoi(written) // one that is no number cannot be repeated
				ids.used[id] = true
			}
		}
	}
	return ids
}

func (ids *idSource) next() string {
	for ids.last++; ids.used[ids.last]; {
		ids.last++
	}
	return strconv.Itoa(ids.last)
}
