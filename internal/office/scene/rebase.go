package scene

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
)

// Rebase moves a draft onto a new version of its file, as after a refresh.
// What only one of them changed is taken from that one, and every figure reads
// as the file now has it. Where both changed the same thing the draft's is kept,
// and the node's id is returned. The history is dropped, since undoing could bring back an old number.
func (d *Draft) Rebase(file Page) (conflicts []string) {
	if !d.Changed() {
		*d = NewDraft(file)
		return nil
	}
	base, theirs, current := byID(d.Base), byID(file), map[string]Figure{}
	for _, n := range file.Nodes {
		was := base[n.ID]
		for _, f := range n.Figures {
			current[f.Link] = f
			// A figure that was inserted has its lasting name once it is in the file.
			if at := slices.IndexFunc(was.Figures, f.Overlaps); at >= 0 && was.Text == n.Text && was.Figures[at].Text == f.Text {
				current[was.Figures[at].Link] = f
			}
		}
	}
	merged := Page{Canvas: d.Page.Canvas, Nodes: []Node{}, Carried: file.Carried}
	if d.Page.Canvas == d.Base.Canvas {
		merged.Canvas = file.Canvas
	}
	mine := map[string]Node{}
	for _, n := range d.Page.Nodes {
		was, inBase := base[n.ID]
		now, inFile := theirs[n.ID]
		clean := true
		if inFile {
			n, clean = merge(was, n, now)
		} else if inBase && reflect.DeepEqual(n, was) {
			continue
		}
		if !clean || inBase && !inFile {
			conflicts = append(conflicts, n.ID)
		}
		n = n.restated(func(f Figure) Figure { return cmp.Or(current[f.Link], f) })
		merged.Nodes, mine[n.ID] = append(merged.Nodes, n), n
	}
	for i, n := range file.Nodes {
		was, inBase := base[n.ID]
		switch _, kept := mine[n.ID]; {
		case kept:
		case !inBase:
			merged.Nodes = slices.Insert(merged.Nodes, min(i, len(merged.Nodes)), n)
		case !reflect.DeepEqual(masked(was), masked(n)):
			conflicts = append(conflicts, n.ID)
		}
	}
	// A draft that has left the layers alone takes the file's order.
	if slices.IsSortedFunc(only(d.Page.Nodes, base), inOrderOf(d.Base)) {
		shared := only(merged.Nodes, theirs)
		slices.SortFunc(shared, inOrderOf(file))
		for i, n := range merged.Nodes {
			if _, inFile := theirs[n.ID]; inFile {
				merged.Nodes[i], shared = shared[0], shared[1:]
			}
		}
	}
	*d = Draft{Base: file, Page: merged}
	return conflicts
}

func byID(p Page) map[string]Node {
	nodes := make(map[string]Node, len(p.Nodes))
	for _, n := range p.Nodes {
		nodes[n.ID] = n
	}
	return nodes
}

func only(nodes []Node, among map[string]Node) []Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool { return among[n.ID].ID == "" })
}

func inOrderOf(p Page) func(a, b Node) int {
	layers := map[string]int{}
	for i, n := range p.Nodes {
		layers[n.ID] = i
	}
	return func(a, b Node) int { return layers[a.ID] - layers[b.ID] }
}

// masked is a node without the numbers of its figures.
func masked(n Node) Node {
	n = n.restated(func(Figure) Figure { return Figure{Text: "#"} })
	n.Figures = nil
	return n
}

// merge joins two versions of a node field by field. Base is empty if both added it.
func merge(base, mine, theirs Node) (merged Node, clean bool) {
	if reflect.DeepEqual(base, mine) || reflect.DeepEqual(mine, theirs) {
		return theirs, true
	}
	if mine.Type != theirs.Type {
		return mine, false
	}
	was, ours, now := masked(base).Fields(), masked(mine).Fields(), masked(theirs).Fields()
	take, clean := Fields{}, true
	for _, name := range mine.Type.fields() {
		if ours[name] == was[name] {
			take[name] = now[name]
		} else if now[name] != was[name] && now[name] != ours[name] {
			clean = false
		}
	}
	delete(take, "text")
	merged, _ = mine.with(take) // each value was valid in theirs
	sameText := func(a, b Node) bool { return a.Text == b.Text && slices.Equal(a.Figures, b.Figures) }
	// Once a draft has been published, the file has its text, and new names for its figures.
	if sameText(mine, base) || mine.Text == theirs.Text && !sameText(base, theirs) {
		merged.Text, merged.Figures = theirs.Text, theirs.Figures
	}
	return merged, clean
}

// Fields returns the members that a node has in a file.
func (n Node) Fields() (fields Fields) {
	n.Figures = nil
	_ = json.Unmarshal(encode(n), &fields) // it has just been encoded
	return fields
}
