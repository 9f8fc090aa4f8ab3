// Package drawing reads what Word and PowerPoint both store as DrawingML: the
// text of shapes, tables, SmartArt, and the frames that hold charts and pictures.
package drawing

import (
	"cmp"
	"path"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/splice"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const (
	a = xmlscan.Drawing

	emuPerPoint = 12700
	maxLevel    = 8
)

// Graphic reads an a:graphicData element, the content of a frame. It returns
// false if that is made of shapes or pictures, which are the caller's to walk.
func Graphic(r *flow.Reader, at flow.Place, data xmltree.Node) bool {
	switch content := data.First(); {
	case content.Is(a, "tbl"):
		table(r, at, content)
	case content.Is(diagramSpace, "relIds"):
		smartArt(r, at, content)
	case content.Local() == "chart":
		r.AddChart(at, content)
	default:
		switch path.Base(data.Attr("", "uri")) {
		case "picture", "lockedCanvas", "wordprocessingShape", "wordprocessingGroup", "wordprocessingCanvas", ".":
			return false
		}
		r.AddObject(at, doc.Embedded, at.Shape)
	}
	return true
}

// Describe notes the alternative text in the element that names a shape: its
// title and its description. With repeated, they may be second copies.
func Describe(r *flow.Reader, at flow.Place, identity xmltree.Node, repeated bool) {
	for _, attribute := range []string{"title", "descr"} {
		r.AddDescription(at, xmltree.Spot{Node: identity, Attribute: attribute}, repeated)
	}
}

// TextBody reads the paragraphs of a shape or cell.
func TextBody(r *flow.Reader, at flow.Place, body xmltree.Node) {
	at.Shrinks = body.Child(a, "bodyPr", "normAutofit").Exists()
	for n := range body.Children() {
		switch {
		case n.Is(a, "p"):
			own := at
			if own.Role != doc.Heading {
				own.Level = flow.Number(n.Child(a, "pPr").Attr("", "lvl"), 0, maxLevel)
			}
			runs(r, own, r.AddParagraph(own, n), n)
		case flow.IsAlternatives(n):
			r.Alternatives(n, func(form xmltree.Node, _ bool) { TextBody(r, at, form) })
		}
	}
}

func runs(r *flow.Reader, at flow.Place, p *splice.Paragraph, parent xmltree.Node) {
	for n := range parent.Children() {
		switch name := n.In(a); {
		case !r.SpendRun():
			return
		case name == "r", name == "fld":
			p.AddText(n.Child(a, "t"), traits(at.Traits, n))
		case name == "br":
			p.AddSymbol('\n', at.Traits)
		case n.Local() == "m":
			p.AddBreak()
			r.AddObject(at, doc.Embedded, "equation")
		case flow.IsAlternatives(n):
			twice := at
			twice.Hold = cmp.Or(at.Hold, flow.HoldCopy)
			r.Alternatives(n, func(form xmltree.Node, listed bool) {
				if listed {
					runs(r, twice, p, form)
				}
			})
		}
	}
}

func traits(t splice.Traits, run xmltree.Node) splice.Traits {
	properties := run.Child(a, "rPr")
	t.Bold = flow.True(properties.Attr("", "b"))
	t.Raised = strings.ContainsAny(properties.Attr("", "baseline"), "123456789")
	if run.Local() == "fld" {
		t.Field = doc.Field
		if kind := run.Attr("", "type"); kind == "slidenum" || strings.HasPrefix(kind, "datetime") {
			t.Field = doc.Counter
		}
	}
	return t
}
