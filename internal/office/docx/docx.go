// Package docx reads the text of a Word file, and where it is stored.
//
// The text is what Word shows with all tracked changes accepted.
package docx

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/office/chart"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/splice"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const w = xmlscan.Word

const holdSecondBody = "the text is in a second body of the document, which Word may not show; open the file in Word and save it again"

type reader struct {
	*flow.Reader
	styles *styles
	// fields are those of the part that is being read.
	fields fields
	bound  []boundControl
	// runOn is the paragraph before, if its mark is deleted.
	runOn *splice.Paragraph
}

// Read reads the document whose main part is named.
func Read(pkg *opc.Package, main string) (*flow.Text, error) {
	r := &reader{Reader: flow.NewReader(pkg, doc.Word)}
	document, err := r.Open(main)
	if err != nil {
		return nil, err
	}
	if !document.Root().Is(w, "document") {
		return nil, opc.Damaged("the part %s is not a Word document", main)
	}
	document.Claim()
	r.styles = newStyles(r.stylesOf(document))

	at := r.begin(document, doc.Body)
	for body := range document.Root().All(w, "body") {
		r.story(at, body)
		at.Invisible, at.Hold = true, holdSecondBody
	}
	for _, other := range []struct {
		relationship string
		story        doc.Story
	}{
		{"header", doc.Header}, {"footer", doc.Footer},
		{"footnotes", doc.Footnote}, {"endnotes", doc.Endnote}, {"comments", doc.Comment},
	} {
		// Relationships are stored in any order, but Word numbers the parts by section.
		names := slices.Clone(document.Related(other.relationship))
		slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
		for _, name := range names {
			if part := r.Enter(at, name); part != nil {
				r.besideBody(r.begin(part, other.story))
			}
		}
	}
	r.bindControls(document)
	r.ListPlaced(chart.NewReader(r.Reader).Read)
	return r.Finish()
}

func (r *reader) stylesOf(document *flow.Part) xmltree.Node {
	for _, name := range document.Related("styles") {
		if part := r.Enter(flow.Place{Part: document}, name); part != nil {
			return part.Root()
		}
	}
	return xmltree.Node{}
}

// begin returns the place at the start of a part.
func (r *reader) begin(part *flow.Part, story doc.Story) flow.Place {
	r.fields = findFields(part.Root())
	at := flow.Place{Part: part}
	if at.Story = story; story == doc.Comment {
		at.Hold = flow.HoldComment
	}
	return at
}

func (r *reader) besideBody(at flow.Place) {
	if at.Story == doc.Header || at.Story == doc.Footer {
		r.story(at, at.Part.Root())
		return
	}
	for note := range at.Part.Root().Children() {
		if kind := note.Attr(w, "type"); kind != "separator" && kind != "continuationSeparator" {
			r.story(at, note)
		}
	}
}

// story reads text that nothing runs on into or out of: a body, note, cell or text box.
func (r *reader) story(at flow.Place, parent xmltree.Node) {
	outer := r.runOn
	r.runOn = nil
	r.blocks(at, parent)
	r.runOn = outer
}

func (r *reader) blocks(at flow.Place, parent xmltree.Node) {
	for n := range parent.Children() {
		switch name := n.In(w); {
		case r.Stopped():
			return
		case name == "p":
			r.paragraph(at, n)
		case name == "tbl":
			r.runOn = nil
			r.table(at, n)
		case name == "sdt":
			r.blocks(r.inControl(at, n), n.Child(w, "sdtContent"))
		case name == "altChunk":
			r.AddObject(at, doc.Embedded, "inserted file")
		case isRemoved(n):
		case flow.IsAlternatives(n):
			r.Alternatives(n, func(form xmltree.Node, _ bool) { r.blocks(at, form) })
		default:
			r.blocks(at, n)
		}
	}
}

// isRemoved reports whether n is a tracked deletion, or the place that something was moved from.
func isRemoved(n xmltree.Node) bool {
	name := n.In(w)
	return name == "del" || name == "moveFrom"
}

// hasRemoval reports whether the properties of a paragraph mark or row say that it is removed.
func hasRemoval(properties xmltree.Node) bool {
	for n := range properties.Children() {
		if isRemoved(n) {
			return true
		}
	}
	return false
}

// value returns the w:val of a property.
func value(properties xmltree.Node, path ...string) string {
	return properties.Child(w, path...).Attr(w, "val")
}

// toggle returns a property that is on if it is there, unless its value says otherwise.
func toggle(properties xmltree.Node, name string, inherited bool) bool {
	if n := properties.Child(w, name); n.Exists() {
		return !flow.False(n.Attr(w, "val"))
	}
	return inherited
}
