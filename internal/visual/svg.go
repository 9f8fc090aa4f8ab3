package visual

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/office/scene"
)

func px(length float64) string { return strconv.FormatFloat(math.Round(length*100)/100, 'f', -1, 64) }

func (l Look) paint(c scene.Colour) string {
	if c == "" {
		return "none"
	}
	return "#" + l.hex(c)
}

func (p Picture) svg(title string) []byte {
	// Text was measured without kerning or ligatures.
	out := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s" font-family="%[3]s" `+
		`text-rendering="geometricPrecision" style="font-kerning:none;font-variant-ligatures:none">`+"\n"+
		`<title>%[4]s</title>`+"\n"+`<rect width="%[1]s" height="%[2]s" fill="#FFFFFF"/>`+"\n",
		px(p.Canvas.W), px(p.Canvas.H), html.EscapeString(p.Look.FontFamily), html.EscapeString(printable(title)))
	for _, s := range p.Shapes {
		out = append(append(out, p.element(s)...), '\n')
	}
	return append(out, "</svg>\n"...)
}

func (p Picture) element(s Shape) string {
	shared := fmt.Sprintf(`data-id="%s"`, s.ID)
	if s.Rotate != 0 {
		shared += fmt.Sprintf(` transform="rotate(%s %s %s)"`, px(s.Rotate), px(s.X+s.W/2), px(s.Y+s.height()/2))
	}
	if s.Opacity != nil { // for fill and outline apart, which is all that PowerPoint can do
		shared += fmt.Sprintf(` fill-opacity="%[1]s" stroke-opacity="%[1]s"`, px(*s.Opacity))
	}
	if s.Type == scene.Text {
		return p.text(s, shared)
	}
	shared += fmt.Sprintf(` fill="%s" stroke="%s" stroke-width="%s"`, p.Look.paint(s.Fill), p.Look.paint(s.outline()), px(orOne(s.StrokeWidth)))
	switch s.Type {
	case scene.Line:
		from, to := s.Y, s.Y+s.H
		if s.Flip {
			from, to = to, from
		}
		return fmt.Sprintf(`<line %s x1="%s" y1="%s" x2="%s" y2="%s"/>`, shared, px(s.X), px(from), px(s.X+s.W), px(to))
	case scene.Ellipse:
		return fmt.Sprintf(`<ellipse %s cx="%s" cy="%s" rx="%s" ry="%s"/>`, shared, px(s.X+s.W/2), px(s.Y+s.H/2), px(s.W/2), px(s.H/2))
	default:
		return fmt.Sprintf(`<rect %s x="%s" y="%s" width="%s" height="%s" rx="%s"/>`, shared, px(s.X), px(s.Y), px(s.W), px(s.H), px(s.radius()))
	}
}

func (p Picture) text(s Shape, shared string) string {
	x := s.X
	switch s.Align {
	case "center":
		x, shared = x+s.W/2, shared+` text-anchor="middle"`
	case "right":
		x, shared = x+s.W, shared+` text-anchor="end"`
	}
	if s.Bold {
		shared += ` font-weight="700"`
	}
	var out strings.Builder
	fmt.Fprintf(&out, `<text %s font-size="%s" fill="%s" xml:space="preserve">`, shared, px(s.FontSize()), p.Look.paint(cmp.Or(s.Colour, "ink")))
	for i, line := range s.Lines {
		fmt.Fprintf(&out, `<tspan x="%s" y="%s">%s</tspan>`, px(x), px(s.Y+s.FontSize()*(baseline+float64(i)*lineHeight)), html.EscapeString(line))
	}
	return out.String() + "</text>"
}

// html allows itself no script and no request.
func (p Picture) html(title string) []byte {
	return fmt.Appendf(nil, `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
@page { size: %spx %spx; margin: 0 }
body { margin: 0 }
svg { display: block; max-width: 100%%; height: auto; margin: 0 auto }
@media screen { body { background: #e9ecf1 } }
</style>
</head>
<body>
%s</body>
</html>
`, html.EscapeString(printable(title)), px(p.Canvas.W), px(p.Canvas.H), p.svg(title))
}
