package docx

import (
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// A pathFinder follows the XPaths that Word writes for bound controls, such as
// /ns0:report[1]/ns0:total[2]. It remembers the children of each element that it
// passes, by name, because a long list may have a control for every item.
type pathFinder map[xmltree.Node]map[elementName][]xmltree.Node

type elementName struct{ space, local string }

// find returns the element that path selects. For a path of any other form,
// such as one to an attribute, the element does not exist.
func (f pathFinder) find(root xmltree.Node, path, prefixMappings string) xmltree.Node {
	steps, absolute := strings.CutPrefix(strings.TrimSpace(path), "/")
	prefixes := xmlscan.New([]byte("<prefixes " + prefixMappings + "/>"))
	if !absolute || !prefixes.Next() {
		return xmltree.Node{}
	}
	var n xmltree.Node
	for step := range strings.SplitSeq(steps, "/") {
		written, position := splitStep(step)
		name := elementName{local: written}
		if prefix, local, ok := strings.Cut(written, ":"); ok {
			name = elementName{prefixes.Namespace(prefix), local}
		}
		var matches []xmltree.Node
		if n.Exists() {
			matches = f.children(n)[name]
		} else if root.Is(name.space, name.local) {
			matches = []xmltree.Node{root}
		}
		if position < 1 || position > len(matches) {
			return xmltree.Node{}
		}
		n = matches[position-1]
	}
	return n
}

// splitStep cuts "total[2]" into its name and position. The position is 0 if it is not a number.
func splitStep(step string) (name string, position int) {
	name, predicate, ok := strings.Cut(step, "[")
	if !ok {
		return name, 1
	}
	position, err := strconv.Atoi(strings.TrimSuffix(predicate, "]"))
	if err != nil {
		return name, 0
	}
	return name, position
}

func (f pathFinder) children(parent xmltree.Node) map[elementName][]xmltree.Node {
	if f[parent] == nil {
		f[parent] = map[elementName][]xmltree.Node{}
		for n := range parent.Children() {
			space, local := n.Name()
			f[parent][elementName{space, local}] = append(f[parent][elementName{space, local}], n)
		}
	}
	return f[parent]
}
