package xmlscan

import "strings"

// The namespaces that Office parts share, as [Scanner.Space] gives them.
const (
	Word          = transitional + "wordprocessingml/2006/main"
	Spreadsheet   = transitional + "spreadsheetml/2006/main"
	Presentation  = transitional + "presentationml/2006/main"
	Drawing       = transitional + "drawingml/2006/main"
	Relationships = transitional + "officeDocument/2006/relationships"
	Compatibility = transitional + "markup-compatibility/2006"
	XML           = "http://www.w3.org/XML/1998/namespace"
)

const (
	transitional = "http://schemas.openxmlformats.org/"
	strict       = "http://purl.oclc.org/ooxml/"
)

// namespaces is the prefixes in force.
type namespaces struct {
	inForce  map[string]string
	bindings []binding

	// A part mostly uses one prefix, so the last answer is kept.
	cached      bool
	cachedKey   []byte
	cachedSpace string
}

// binding remembers what a declaration hid, for when its element ends.
type binding struct {
	prefix, hidden string
	hides          bool
}

func (n *namespaces) bind(prefix, space string) {
	if n.inForce == nil {
		n.inForce = map[string]string{}
	}
	if rest, ok := strings.CutPrefix(space, strict); ok {
		space = transitional + strings.Replace(rest, "/", "/2006/", 1)
	}
	hidden, hides := n.inForce[prefix]
	n.bindings = append(n.bindings, binding{prefix, hidden, hides})
	n.inForce[prefix], n.cached = space, false
}

// unwind takes back all bindings but the first count.
func (n *namespaces) unwind(count int) {
	for i := len(n.bindings) - 1; i >= count; i-- {
		if b := n.bindings[i]; b.hides {
			n.inForce[b.prefix] = b.hidden
		} else {
			delete(n.inForce, b.prefix)
		}
		n.cached = false
	}
	n.bindings = n.bindings[:count]
}

func (n *namespaces) resolve(prefix []byte) string {
	if n.cached && string(prefix) == string(n.cachedKey) {
		return n.cachedSpace
	}
	if string(prefix) == "xml" {
		return XML
	}
	space, ok := n.inForce[string(prefix)]
	if !ok {
		space = string(prefix)
	}
	n.cached, n.cachedKey, n.cachedSpace = true, append(n.cachedKey[:0], prefix...), space
	return space
}

// Namespace returns what a prefix stands for at this token, as
// [Scanner.Space] would give it. Some attribute values are lists of prefixes.
func (s *Scanner) Namespace(prefix string) string {
	return s.namespaces.resolve([]byte(prefix))
}
