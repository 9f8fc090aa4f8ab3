package docx

import (
	"cmp"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/drawing"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const vmlSpace = "urn:schemas-microsoft-com:vml"

// floats reports whether a drawing is placed apart from the text that it is anchored in.
func floats(n xmltree.Node) bool {
	for child := range n.Children() {
		if child.Local() == "anchor" || strings.Contains(child.Attr("", "style"), "position:absolute") {
			return true
		}
	}
	return false
}

// beside returns the place inside a drawing, which is no part of the paragraph or cell that anchors it.
func beside(at flow.Place) flow.Place {
	at.Cell, at.Role, at.Level, at.Shape = nil, doc.Plain, 0, ""
	return at
}

// graphics reads the text boxes and objects in n, which is DrawingML or the older VML.
func (r *reader) graphics(at flow.Place, n xmltree.Node) {
	at = inShape(at, n)
	if n.In(vmlSpace) != "" {
		r.AddDescription(at, xmltree.Spot{Node: n, Attribute: "alt"}, false)
	}
	switch name := n.Local(); {
	case r.Stopped():
	case name == "docPr", name == "cNvPr":
		// Word repeats a picture's description inside the picture.
		drawing.Describe(r.Reader, at, n, name == "cNvPr")
	case name == "txbxContent":
		at.Shape = cmp.Or(at.Shape, "Text Box")
		r.story(at, n)
	case n.Is(xmlscan.Drawing, "txBody"):
		drawing.TextBody(r.Reader, at, n)
	case n.Is(xmlscan.Drawing, "graphicData") && drawing.Graphic(r.Reader, at, n):
	case n.Is(w, "object"), n.Is(w, "pict") && embedded(n).Exists():
		r.AddObject(at, doc.Embedded, cmp.Or(embedded(n).Attr("", "ProgID"), embedded(n).Attr(w, "progId")))
	case n.Is(w, "subDoc"):
		r.AddObject(at, doc.Embedded, "subdocument")
	case n.Is(xmlscan.Drawing, "blip"), name == "contentPart", isOldPicture(n):
		r.AddObject(at, doc.Picture, at.Shape)
	case flow.IsAlternatives(n):
		r.Alternatives(n, func(form xmltree.Node, _ bool) { r.graphics(at, form) })
	default:
		for child := range n.Children() {
			r.graphics(at, child)
		}
	}
}

// inShape returns the place inside n, which may give a shape its name.
func inShape(at flow.Place, n xmltree.Node) flow.Place {
	if n.In(vmlSpace) != "" {
		at.Shape = cmp.Or(n.Attr("", "id"), at.Shape)
	}
	for child := range n.Children() {
		if strings.HasPrefix(child.Local(), "nv") && at.Shape == "" {
			child = child.First()
		}
		if name := child.Local(); name == "docPr" || name == "cNvPr" {
			at.Shape = cmp.Or(child.Attr("", "name"), at.Shape)
			at.Invisible = at.Invisible || flow.True(child.Attr("", "hidden"))
		}
	}
	return at
}

// embedded returns the child that names another program's object.
func embedded(parent xmltree.Node) xmltree.Node {
	for n := range parent.Children() {
		switch n.Local() {
		case "OLEObject", "objectEmbed", "objectLink", "control":
			return n
		}
	}
	return xmltree.Node{}
}

// isOldPicture reports whether n is a VML image, or WordArt such as a watermark.
func isOldPicture(n xmltree.Node) bool {
	switch n.In(vmlSpace) {
	case "imagedata":
		return n.Attr(xmlscan.Relationships, "id") != "" || n.Attr("", "src") != ""
	case "textpath":
		return n.Attr("", "string") != ""
	}
	return false
}
