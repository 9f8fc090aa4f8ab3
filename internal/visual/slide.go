package visual

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/office/scene"
)

// PowerPoint's limits on a slide's sides, in points.
const (
	shortestSide = 72
	longestSide  = 4032
)

// slideWriter writes a picture's shapes, each named by its node's id.
type slideWriter struct {
	Picture
	strings.Builder
	// points is how many there are to a pixel.
	points float64
}

func (p Picture) slide() ([]byte, error) {
	const realSize = 0.75
	w := slideWriter{Picture: p, points: min(realSize, longestSide/max(p.Canvas.W, p.Canvas.H))}
	for i, s := range p.Shapes {
		w.shape(s, i+2)
	}
	side := func(pixels float64) float64 { return max(pixels*w.points, shortestSide) }
	return compose.Deck{Brand: p.brand, Width: side(p.Canvas.W), Height: side(p.Canvas.H), Slides: []compose.Slide{{Shapes: w.String()}}}.Bytes()
}

// Faults are what the layout check finds on the picture's slide. Each one's Shape is a node's id.
func (p Picture) Faults() ([]layout.Fault, error) {
	slide, err := p.slide()
	if err != nil {
		return nil, err
	}
	report, err := layout.CheckNew(slide)
	return report.Faults, err
}

func whole(value float64) int64 { return int64(math.Round(value)) }

func (w *slideWriter) emu(pixels float64) int64 { return whole(pixels * w.points * 12700) }

func (w *slideWriter) shape(s Shape, id int) {
	flip := ""
	if s.Flip {
		flip = ` flipV="1"`
	}
	frame := fmt.Sprintf(`<a:xfrm rot="%d"%s><a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/></a:xfrm>`,
		whole(math.Mod(s.Rotate+360, 360)*60000), flip, w.emu(s.X), w.emu(s.Y), w.emu(s.W), w.emu(s.height()))
	name := fmt.Sprintf(`<p:cNvPr id="%d" name="%s"/>`, id, s.ID)
	switch s.Type {
	case scene.Line:
		fmt.Fprintf(w, `<p:cxnSp><p:nvCxnSpPr>%s<p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr><p:spPr>%s%s%s</p:spPr></p:cxnSp>`,
			name, frame, geometry(s), w.outline(s))
	case scene.Text:
		fmt.Fprintf(w, `<p:sp><p:nvSpPr>%s<p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr><p:spPr>%s%s<a:noFill/></p:spPr>%s</p:sp>`,
			name, frame, geometry(s), w.body(s))
	default:
		fmt.Fprintf(w, `<p:sp><p:nvSpPr>%s<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr>%s%s%s%s</p:spPr></p:sp>`,
			name, frame, geometry(s), w.fill(s.Fill, s), w.outline(s))
	}
}

func geometry(s Shape) string {
	switch {
	case s.radius() > 0:
		return fmt.Sprintf(`<a:prstGeom prst="roundRect"><a:avLst><a:gd name="adj" fmla="val %d"/></a:avLst></a:prstGeom>`, whole(s.radius()/min(s.W, s.H)*100000))
	case s.Type == scene.Text:
		s.Type = scene.Rect
	}
	return `<a:prstGeom prst="` + string(s.Type) + `"><a:avLst/></a:prstGeom>`
}

func (w *slideWriter) fill(c scene.Colour, s Shape) string {
	if c == "" {
		return `<a:noFill/>`
	}
	alpha := ""
	if opacity := orOne(s.Opacity); opacity < 1 {
		alpha = fmt.Sprintf(`<a:alpha val="%d"/>`, whole(opacity*100000))
	}
	return `<a:solidFill><a:srgbClr val="` + w.Look.hex(c) + `">` + alpha + `</a:srgbClr></a:solidFill>`
}

func (w *slideWriter) outline(s Shape) string {
	width := w.emu(orOne(s.StrokeWidth))
	if width == 0 || s.outline() == "" { // PowerPoint draws a width of 0 as a hairline
		return `<a:ln><a:noFill/></a:ln>`
	}
	return fmt.Sprintf(`<a:ln w="%d" cap="flat">%s<a:miter lim="400000"/></a:ln>`, width, w.fill(s.outline(), s))
}

// body is one paragraph that PowerPoint wraps itself, so that it stays right when it is edited or refreshed.
func (w *slideWriter) body(s Shape) string {
	const smallest = 100 // hundredths of a point
	size, wrap := max(s.FontSize()*w.points*100, smallest), "square"
	if s.W == 0 {
		wrap = "none"
	}
	look := fmt.Sprintf(` sz="%d" b="%s" kern="0">%s<a:latin typeface="%s"/>`, whole(size), map[bool]string{false: "0", true: "1"}[s.Bold], w.fill(cmp.Or(s.Colour, "ink"), s), html.EscapeString(w.brand.Font))
	var out strings.Builder
	fmt.Fprintf(&out, `<p:txBody><a:bodyPr wrap="%s" lIns="0" tIns="0" rIns="0" bIns="0" anchor="t"><a:noAutofit/></a:bodyPr><a:lstStyle/>`+
		`<a:p><a:pPr algn="%s"><a:lnSpc><a:spcPct val="100000"/></a:lnSpc></a:pPr>`,
		wrap, cmp.Or(map[string]string{"center": "ctr", "right": "r"}[s.Align], "l"))
	for i, line := range strings.Split(printable(s.Text), "\n") {
		if i > 0 {
			out.WriteString(`<a:br><a:rPr` + look + `</a:rPr></a:br>`)
		}
		if line != "" {
			out.WriteString(`<a:r><a:rPr` + look + `</a:rPr><a:t>` + html.EscapeString(line) + `</a:t></a:r>`)
		}
	}
	return out.String() + `<a:endParaRPr` + look + `</a:endParaRPr></a:p></p:txBody>`
}
