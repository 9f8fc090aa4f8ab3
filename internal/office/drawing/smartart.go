package drawing

import (
	"cmp"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/splice"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const (
	diagramSpace      = "http://schemas.openxmlformats.org/drawingml/2006/diagram"
	diagramShapeSpace = "http://schemas.microsoft.com/office/drawing/2008/diagram"
)

// smartArt reads a diagram. Its text is in a data part, as points, and usually
// again in a drawing part, as the shapes that those were last laid out as.
// Office shows the drawing until the diagram is edited, and then the data.
func smartArt(r *flow.Reader, at flow.Place, ids xmltree.Node) {
	host := at.Part
	data := r.Enter(at, cmp.Or(host.Target(ids.Attr(xmlscan.Relationships, "dm"), "diagramData"), at.Shape))
	if data == nil {
		return
	}
	at.Part, at.Cell = data, nil
	from := len(r.Shown)
	points := map[string][]*splice.Paragraph{}
	for point := range data.Root().Child(diagramSpace, "ptLst").All(diagramSpace, "pt") {
		if body := point.Child(diagramSpace, "t"); hasCharacters(body) {
			first := len(r.Shown)
			TextBody(r, at, body)
			points[point.Attr("", "modelId")] = r.Shown[first:]
		}
	}
	originals := r.Shown[from:]

	name := drawingOf(host, data)
	if name == "" && len(host.Related("diagramDrawing")) == 0 {
		return
	}
	var unpaired map[string]bool
	if shapes, err := r.Open(name); err == nil && shapes.Claim() {
		if !hasCharacters(shapes.Root()) {
			return
		}
		at.Part = shapes
		unpaired = pairShapes(r, at, points, sources(data))
	}
	for _, p := range originals {
		if !p.HasCopy() || unpaired[p.Text()] {
			p.Hold(flow.HoldCopy)
		}
	}
}

func hasCharacters(parent xmltree.Node) bool {
	for n := range parent.Descendants() {
		if n.Is(a, "t") && n.Text() != "" {
			return true
		}
	}
	return false
}

// drawingOf returns the name of a diagram's drawing part, or "".
func drawingOf(host, data *flow.Part) string {
	for n := range data.Root().Child(diagramSpace, "extLst").Descendants() {
		if n.Is(diagramShapeSpace, "dataModelExt") {
			id := n.Attr("", "relId")
			return cmp.Or(host.Target(id, "diagramDrawing"), data.Target(id, "diagramDrawing"))
		}
	}
	return ""
}

// sources returns, for the id of each shape, those of the points that it shows, in order.
func sources(data *flow.Part) map[string][]string {
	type link struct {
		point, shape string
		order        int
	}
	var links []link
	for n := range data.Root().Child(diagramSpace, "cxnLst").All(diagramSpace, "cxn") {
		if n.Attr("", "type") == "presOf" {
			links = append(links, link{n.Attr("", "srcId"), n.Attr("", "destId"), flow.Number(n.Attr("", "destOrd"), 0, math.MaxInt32)})
		}
	}
	slices.SortStableFunc(links, func(x, y link) int { return cmp.Compare(x.order, y.order) })
	points := map[string][]string{}
	for _, l := range links {
		points[l.shape] = append(points[l.shape], l.point)
	}
	return points
}

// pairShapes makes the paragraphs of the drawing at.Part copies of those of
// points. It returns the texts that are left over on either side.
func pairShapes(r *flow.Reader, at flow.Place, points map[string][]*splice.Paragraph, sources map[string][]string) map[string]bool {
	unpaired := map[string]bool{}
	for shape := range at.Part.Root().Descendants() {
		if !shape.Is(diagramShapeSpace, "sp") {
			continue
		}
		copies := r.Unlisted(func() { TextBody(r, at, shape.Child(diagramShapeSpace, "txBody")) })
		var originals []*splice.Paragraph
		for _, point := range sources[shape.Attr("", "modelId")] {
			if !r.Spend(1 + len(points[point])) {
				return unpaired
			}
			originals = append(originals, points[point]...)
		}
		shown := map[string]bool{}
		for _, p := range originals {
			shown[p.Text()] = true
		}
		strays := slices.DeleteFunc(slices.Clone(copies), func(p *splice.Paragraph) bool { return shown[p.Text()] })
		for _, p := range append(strays, flow.Pair(originals, copies)...) {
			unpaired[p.Text()] = true
		}
	}
	return unpaired
}
