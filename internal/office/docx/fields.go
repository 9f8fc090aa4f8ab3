package docx

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// A field is a begin mark, an instruction, a separator, a result and an end mark.
// Fields nest, and pay no heed to paragraphs, cells or deletions, so they are
// found in a pass of their own.

// fieldState is what the fields around a place make of the text there.
type fieldState struct {
	// instruction says that it tells Word what to show, and is not shown itself.
	instruction bool
	// result is doc.Counter or doc.Field for text that Word regenerates, and otherwise 0.
	result doc.MarkKind
	// contents says that it is in a table of contents or an index.
	contents bool
}

// fields are the changes of state in one part, in order.
type fields []fieldChange

type fieldChange struct {
	from  int // the Order of the first element that has the state
	state fieldState
}

// endsBare reports whether a field mark is the end of a field that is shown and has no result.
func (f fields) endsBare(mark xmltree.Node) bool {
	return mark.Attr(w, "fldCharType") == "end" && f.at(mark.Order()).instruction && !f.at(mark.Order()+1).instruction
}

// at returns the state at the element that has this Order.
func (f fields) at(order int) fieldState {
	if i := sort.Search(len(f), func(i int) bool { return f[i].from > order }); i > 0 {
		return f[i-1].state
	}
	return fieldState{}
}

func findFields(root xmltree.Node) fields {
	f := &fieldFinder{unclosed: map[xmltree.Node]bool{}}
	f.scope(root, fieldState{})
	if len(f.unclosed) > 0 {
		// A field that never ends would swallow the rest of the text, so look again without it.
		f.changes, f.last, f.state = nil, 0, fieldState{}
		f.scope(root, fieldState{})
	}
	return f.changes
}

type fieldFinder struct {
	changes  fields
	state    fieldState
	open     []openField
	unclosed map[xmltree.Node]bool
	last     int // the Order of the latest element
}

type openField struct {
	begin       xmltree.Node
	outer       fieldState
	instruction []byte
}

func (f *fieldFinder) set(state fieldState) {
	if state != f.state {
		f.state, f.changes = state, append(f.changes, fieldChange{f.last + 1, state})
	}
}

// scope walks an element that no field begins in and ends outside of.
func (f *fieldFinder) scope(n xmltree.Node, inside fieldState) {
	outer, open := f.state, f.open
	f.open = nil
	f.set(inside)
	f.walk(n)
	for _, field := range f.open {
		f.unclosed[field.begin] = true
	}
	f.open = open
	f.set(outer)
}

func (f *fieldFinder) walk(parent xmltree.Node) {
	const longestInstruction = 256 // enough to tell what kind of field it is
	for n := range parent.Children() {
		f.last = n.Order()
		switch name := n.Local(); {
		case name == "txbxContent", name == "footnote", name == "endnote", name == "comment":
			f.scope(n, fieldState{})
		case name == "fldSimple":
			f.scope(n, f.state.inResult(n.Attr(w, "instr")))
		case name == "fldChar":
			f.mark(n)
		case name == "instrText" && len(f.open) > 0:
			if field := &f.open[len(f.open)-1]; len(field.instruction) < longestInstruction {
				text := n.Text()
				field.instruction = append(field.instruction, text[:min(len(text), longestInstruction)]...)
			}
		default:
			f.walk(n)
		}
	}
}

func (f *fieldFinder) mark(n xmltree.Node) {
	switch kind, innermost := n.Attr(w, "fldCharType"), len(f.open)-1; {
	case kind == "begin" && !f.unclosed[n]:
		f.open = append(f.open, openField{begin: n, outer: f.state})
		inside := f.state
		inside.instruction = true
		f.set(inside)
	case kind == "separate" && innermost >= 0:
		f.set(f.open[innermost].outer.inResult(string(f.open[innermost].instruction)))
	case kind == "end" && innermost >= 0:
		f.set(f.open[innermost].outer)
		f.open = f.open[:innermost]
	}
}

// inResult returns the state in the result of a field that stands where s is in force.
func (s fieldState) inResult(instruction string) fieldState {
	words := strings.Fields(strings.ToUpper(strings.ReplaceAll(instruction, `\`, ` \`)))
	if len(words) == 0 {
		words = []string{""}
	}
	switch words[0] {
	case "HYPERLINK":
		// The text of a link is typed, and Word leaves it alone.
		return s
	case "TOC", "INDEX", "TOA":
		s.contents = true
	case "PAGE", "NUMPAGES", "SECTION", "SECTIONPAGES", "PAGEREF", "NOTEREF", "SEQ", "LISTNUM", "AUTONUM", "AUTONUMLGL", "AUTONUMOUT",
		"DATE", "TIME", "CREATEDATE", "SAVEDATE", "PRINTDATE", "REVNUM", "EDITTIME":
		s.result = doc.Counter
	case "REF", "STYLEREF":
		// A reference to a bookmark that someone named may well repeat a figure.
		if slices.ContainsFunc(words[1:], namesPlace) {
			s.result = doc.Counter
		}
	}
	s.result = cmp.Or(s.result, doc.Field)
	return s
}

// namesPlace reports whether a word of a reference is one of Word's own
// cross-reference bookmarks, or a switch that asks for a paragraph's number.
func namesPlace(word string) bool {
	return strings.HasPrefix(word, "_REF") || slices.Contains([]string{`\N`, `\R`, `\W`, `\S`, `\P`}, word)
}
