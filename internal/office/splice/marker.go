package splice

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const word = xmlscan.Word

// A marker copies a Word part, putting w:del and w:ins where text is cut. Only
// the runs that hold such text are written afresh.
type marker struct {
	root xmltree.Node
	// texts are by the Order of their elements, and orders are those keys, sorted.
	texts  map[int]*cutText
	orders []int
	ids    *idSource
	date   string
	// lastEdit is the id of the bookmark that Word leaves where someone last typed.
	lastEdit string
	err      error
}

// element appends n, with the marks that belong inside it.
func (m *marker) element(out []byte, n xmltree.Node) []byte {
	switch {
	case !n.Encloses(m.orders):
		return append(out, n.Markup()...)
	case IsOwnInsertion(n):
		return m.ownInsertion(out, n)
	}
	l := &runList{marker: m, parent: n, out: append(out, n.StartTag()...)}
	for before, child := range n.Contents() {
		l.out = append(l.out, before...)
		switch {
		case !child.Exists():
		case m.isCut(child):
			l.cutRun(child)
		case m.isSilent(child):
			l.add(child.Markup())
		default:
			l.insert()
			l.add(nil)
			l.out = m.element(l.out, child)
		}
	}
	if l.insert(); l.interrupted {
		return l.out
	}
	return append(l.out, n.EndTag()...)
}

// ownInsertion appends an earlier insertion that nobody has accepted yet. It
// has its new text already, and its deletion still has what a rejection restores.
func (m *marker) ownInsertion(out []byte, n xmltree.Node) []byte {
	for child := range n.Children() {
		if !isEmptyRun(child) {
			return append(append(out, n.StartTagWith("date", m.date)...), n.Markup()[len(n.StartTag()):]...)
		}
	}
	return out
}

func (m *marker) isCut(n xmltree.Node) bool {
	if !n.Is(word, "r") {
		return false
	}
	return slices.ContainsFunc(slices.Collect(n.Children()), func(child xmltree.Node) bool { return m.texts[child.Order()] != nil })
}

// isSilent reports whether n means so little that an insertion may come after
// it, which keeps a figure's old digits together and then its new ones. A real
// bookmark or comment is not such: it would come to cover other text.
func (m *marker) isSilent(n xmltree.Node) bool {
	switch n.In(word) {
	case "proofErr":
		return true
	case "del":
		// Text that passed the start of a field, even a deleted one, would join its instruction.
		return !slices.ContainsFunc(slices.Collect(n.Descendants()), func(inner xmltree.Node) bool { return inner.Is(word, "fldChar") })
	case "bookmarkStart":
		if n.Attr(word, "name") != "_GoBack" {
			return false
		}
		m.lastEdit = n.Attr(word, "id")
		return true
	case "bookmarkEnd":
		return n.Attr(word, "id") == m.lastEdit
	}
	return isEmptyRun(n)
}

func isEmptyRun(n xmltree.Node) bool {
	for child := range n.Children() {
		if !child.Is(word, "rPr") && (!child.Is(word, "t") || child.Text() != "") {
			return false
		}
	}
	return n.Is(word, "r")
}

// text returns an element like the w:t that is given.
func (m *marker) text(t xmltree.Node, local, text string) []byte {
	markup, err := t.Recast(local, text, text != strings.Trim(text, xmlSpace))
	m.err = cmp.Or(m.err, err)
	return markup
}

// properties returns a further copy of a run's properties. A tracked change of
// formatting in them gets an id of its own, or is left out of text that its
// author never saw.
func (m *marker) properties(run xmltree.Node, withRevisions bool) []byte {
	properties := run.Child(word, "rPr")
	if !properties.Exists() {
		return nil
	}
	out := slices.Clone(properties.StartTag())
	for before, n := range properties.Contents() {
		out = append(out, before...)
		switch {
		case !n.Exists():
		case n.Attr(word, "id") == "":
			out = append(out, n.Markup()...)
		case withRevisions:
			out = append(append(out, n.StartTagWith("id", m.ids.next())...), n.Markup()[len(n.StartTag()):]...)
		}
	}
	return append(out, properties.EndTag()...)
}

// A runList writes the children of one element.
type runList struct {
	*marker
	parent xmltree.Node
	out    []byte
	// inserted are the new runs that wait for the end of the deleted ones.
	inserted []byte
	// interrupted says that parent, a reviewer's insertion, has been ended early.
	interrupted bool
}

// add appends markup that belongs inside the parent.
func (l *runList) add(markup []byte) {
	if l.interrupted {
		l.out, l.interrupted = append(l.out, l.parent.StartTagWith("id", l.ids.next())...), false
	}
	l.out = append(l.out, markup...)
}

// insert writes the runs that wait. As Word does, it parts a reviewer's
// insertion around them, so that neither author is given the other's text.
func (l *runList) insert() {
	if len(l.inserted) == 0 {
		return
	}
	if !l.interrupted && (l.parent.Is(word, "ins") || l.parent.Is(word, "moveTo")) {
		l.out, l.interrupted = append(l.out, l.parent.EndTag()...), true
	}
	l.out, l.inserted = append(l.out, l.revision("ins", l.inserted)...), nil
}

// revision wraps runs in a w:ins or w:del.
func (l *runList) revision(kind string, runs []byte) []byte {
	prefix, declaration := l.parent.Prefix(), ""
	if prefix == "" || l.parent.In(word) == "" {
		// An attribute is in no namespace unless it has a prefix.
		const strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
		space := word
		if bytes.Contains(l.root.StartTag(), []byte(strict)) {
			space = strict
		}
		prefix, declaration = "rev:", ` xmlns:rev="`+space+`"`
	}
	return fmt.Appendf(nil, `<%[1]s%[2]s%[3]s %[1]sid="%[4]s" %[1]sauthor="%[5]s" %[1]sdate="%[6]s">%[7]s</%[1]s%[2]s>`,
		prefix, kind, declaration, l.ids.next(), Author, l.date, runs)
}

// cutRun writes a run as several: what stays, what is deleted and what is inserted.
func (l *runList) cutRun(run xmltree.Node) {
	var first, kept []byte
	if properties := run.Child(word, "rPr"); properties.Exists() {
		first = properties.Markup()
	}
	stretch := func(content []byte) []byte {
		properties := first
		if first = nil; properties == nil {
			properties = l.properties(run, true)
		}
		return slices.Concat(run.StartTag(), properties, content, run.EndTag())
	}
	keep := func() {
		if len(kept) > 0 {
			l.insert()
			l.add(stretch(kept))
			kept = nil
		}
	}
	for n := range run.Children() {
		t := l.texts[n.Order()]
		if t == nil {
			if !n.Is(word, "rPr") {
				kept = l.element(kept, n)
			}
			continue
		}
		at := 0
		for _, cut := range t.cuts {
			if cut.Start > at {
				kept = append(kept, l.text(n, "t", t.text[at:cut.Start])...)
			}
			keep()
			if cut.End > cut.Start {
				l.add(l.revision("del", stretch(l.text(n, "delText", t.text[cut.Start:cut.End]))))
			}
			if cut.Text != "" {
				l.inserted = append(l.inserted, slices.Concat(run.StartTag(), l.properties(run, false), l.text(n, "t", cut.Text), run.EndTag())...)
			}
			at = cut.End
		}
		if at < len(t.text) {
			kept = append(kept, l.text(n, "t", t.text[at:])...)
		}
	}
	keep()
}
