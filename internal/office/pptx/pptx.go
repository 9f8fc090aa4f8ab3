// Package pptx reads the text of a PowerPoint file, and where it is stored.
package pptx

import (
	"cmp"
	"strings"

	"github.com/tieout/tieout/internal/office/chart"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/drawing"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const (
	p = xmlscan.Presentation
	a = xmlscan.Drawing
)

type reader struct{ *flow.Reader }

// Read reads the presentation whose main part is named.
func Read(pkg *opc.Package, main string) (*flow.Text, error) {
	r := reader{flow.NewReader(pkg, doc.PowerPoint)}
	presentation, err := r.Open(main)
	if err != nil {
		return nil, err
	}
	if !presentation.Root().Is(p, "presentation") {
		return nil, opc.Damaged("the part %s is not a presentation", main)
	}
	at := flow.Place{Part: presentation}
	for id := range presentation.Root().Child(p, "sldIdLst").All(p, "sldId") {
		at.Slide++
		at.SlideID = id.Attr("", "id")
		if err := r.slide(at, presentation.Target(id.Attr(xmlscan.Relationships, "id"), "slide")); err != nil {
			return nil, err
		}
	}
	r.ListPlaced(chart.NewReader(r.Reader).Read)
	text, err := r.Finish()
	if err == nil {
		text.Slides = at.Slide
	}
	return text, err
}

func (r reader) slide(at flow.Place, name string) error {
	if !r.Package.Has(name) {
		r.AddObject(at, doc.Unreadable, cmp.Or(name, "missing slide"))
		return nil
	}
	slide, err := r.Open(name)
	if err != nil {
		return err
	}
	if !slide.Root().Is(p, "sld") {
		return opc.Damaged("the part %s is not a slide", name)
	}
	if !slide.Claim() {
		return nil
	}
	at.Part, at.Story, at.Hidden = slide, doc.Body, flow.False(slide.Root().Attr("", "show"))
	r.shapes(at, slide.Root().Child(p, "cSld"))
	r.behind(at, slide, "slideLayout", "slideMaster")

	for _, name := range slide.Related("notesSlide") {
		notes := at
		if notes.Part, notes.Story = r.Enter(at, name), doc.SpeakerNotes; notes.Part != nil {
			r.shapes(notes, notes.Part.Root().Child(p, "cSld", "spTree"))
		}
	}
	for _, name := range slide.Related("comments") {
		comments := at
		if comments.Part = r.Enter(at, name); comments.Part != nil {
			r.comments(comments)
		}
	}
	return nil
}

// shapes reads all that is inside parent, from back to front, which is the order that screen readers use.
func (r reader) shapes(at flow.Place, parent xmltree.Node) {
	for n := range parent.Children() {
		switch name := n.In(p); {
		case r.Stopped():
			return
		case name == "sp", name == "grpSp", name == "graphicFrame", name == "pic", name == "cxnSp":
			r.shapes(inShape(at, n), n)
		case name == "cNvPr":
			drawing.Describe(r.Reader, at, n, false)
		case name == "txBody":
			drawing.TextBody(r.Reader, at, n)
		case name == "contentPart":
			r.AddObject(at, doc.Picture, "ink")
		case name == "control":
			r.AddObject(at, doc.Embedded, n.Attr("", "name"))
		case n.Is(a, "blip"):
			r.AddObject(at, doc.Picture, cmp.Or(at.Shape, "background"))
		case n.Is(a, "graphicData") && drawing.Graphic(r.Reader, at, n):
		case flow.IsAlternatives(n):
			r.Alternatives(n, func(form xmltree.Node, _ bool) { r.shapes(at, form) })
		default:
			r.shapes(at, n)
		}
	}
}

// inShape returns the place inside a shape, frame or group.
func inShape(at flow.Place, shape xmltree.Node) flow.Place {
	identity := shape.First().Child(p, "cNvPr")
	at.Shape = identity.Attr("", "name")
	at.Invisible = at.Invisible || flow.True(identity.Attr("", "hidden"))

	placeholder := shape.First().Child(p, "nvPr", "ph").Attr("", "type")
	if placeholder == "sldNum" && isTypedNumber(shape.Child(p, "txBody")) {
		at.Field = doc.Counter
	}
	if at.Story != doc.Body {
		return at
	}
	switch placeholder {
	case "title", "ctrTitle":
		at.Role, at.Level = doc.Heading, 1
	case "ftr", "dt", "sldNum":
		at.Story = doc.Footer
	case "hdr":
		at.Story = doc.Header
	}
	return at
}

// isTypedNumber reports whether a text body starts with a run of digits alone,
// as a slide number does in files from programs that write no field for it.
func isTypedNumber(body xmltree.Node) bool {
	text := body.Child(a, "p", "r", "t").Text()
	return text != "" && strings.Trim(text, "0123456789") == ""
}

func (r reader) comments(at flow.Place) {
	at.Story, at.Hold = doc.Comment, flow.HoldComment
	for n := range at.Part.Root().Descendants() {
		switch {
		case n.Is(p, "text"):
			r.AddParagraph(at, n).AddText(n, at.Traits)
		case n.Local() == "txBody":
			drawing.TextBody(r.Reader, at, n)
		}
	}
}
