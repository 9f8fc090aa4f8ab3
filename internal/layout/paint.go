package layout

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/office/flow"
)

type rgb = brand.RGB

// A colour is rgb with an opacity from 0 to 1.
type colour struct {
	rgb
	alpha float64
}

func (c colour) over(under rgb) rgb { return under.Mix(c.rgb, c.alpha) }

// A paint is a fill: nothing, one colour, the colours of a gradient or pattern, or something unknown such as a picture.
type paint struct {
	colours []colour
	unknown bool
}

func (p paint) shows() bool {
	return p.unknown || slices.ContainsFunc(p.colours, func(c colour) bool { return c.alpha > 0 })
}

func (p paint) opaque() bool {
	return len(p.colours) > 0 && !slices.ContainsFunc(p.colours, func(c colour) bool { return c.alpha < 0.9 })
}

// A theme resolves the colours, fills and fonts that a slide refers to by name.
type theme struct{ elements, mapping node }

var fillNames = []string{"noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill"}

// maxStops is how many colours PowerPoint lets a gradient have.
const maxStops = 10

// fill reads a fill element. One from the theme is in terms of the colour given where it is used.
func (t theme) fill(n node, given colour) paint {
	var holders []node
	switch n.Local() {
	case "", "noFill":
		return paint{}
	case "solidFill":
		holders = []node{n}
	case "gradFill":
		holders = slices.Collect(n.Child(a, "gsLst").Children())
	case "pattFill":
		holders = []node{n.Child(a, "fgClr"), n.Child(a, "bgClr")}
	}
	filled := paint{unknown: len(holders) == 0 || len(holders) > maxStops}
	for _, holder := range holders[:min(len(holders), maxStops)] {
		c, ok := t.colour(holder.First(), given)
		filled.colours, filled.unknown = append(filled.colours, c), filled.unknown || !ok
	}
	if filled.unknown {
		filled.colours = nil
	}
	return filled
}

// solid returns the paint of a colour element.
func (t theme) solid(n node) paint {
	if c, ok := t.colour(n, colour{}); ok {
		return paint{colours: []colour{c}}
	}
	return paint{unknown: true}
}

// referred returns the fill that a fillRef or bgRef picks from the theme.
func (t theme) referred(reference node) paint {
	index, list := flow.Number(reference.Attr("", "idx"), 0, 2000), "fillStyleLst"
	if index >= 1000 {
		index, list = index-1000, "bgFillStyleLst"
	}
	if index == 0 {
		return paint{}
	}
	given, ok := t.colour(reference.First(), colour{})
	for style := range t.elements.Child(a, "fmtScheme", list).Children() {
		if index--; index == 0 && ok {
			return t.fill(style, given)
		}
	}
	return paint{unknown: true}
}

func (t theme) backgroundOf(bg node) paint {
	filled := t.fill(lineage{bg.Child(p, "bgPr")}.child(fillNames...), colour{})
	if reference := bg.Child(p, "bgRef"); reference.Exists() {
		filled = t.referred(reference)
	}
	if c, ok := t.named("bg1"); ok && !bg.Exists() {
		filled.colours = []colour{c}
	}
	return filled
}

// named returns a colour of the theme.
func (t theme) named(name string) (colour, bool) {
	n := t.elements.Child(a, "clrScheme", cmp.Or(t.mapping.Attr("", name), name)).First()
	if !n.Exists() {
		return colour{}, false
	}
	return theme{}.colour(n, colour{})
}

func (t theme) colour(n node, given colour) (c colour, ok bool) {
	value := n.Attr("", "val")
	c.alpha = 1
	switch n.Local() {
	case "srgbClr":
		c.rgb, ok = parseHex(value)
	case "sysClr", "prstClr":
		c.rgb, ok = parseHex(cmp.Or(n.Attr("", "lastClr"), commonColour(value)))
	case "scrgbClr":
		light := func(channel string) float64 { return share(n.Attr("", channel), 0) }
		c.rgb, ok = brand.FromLinear([3]float64{light("r"), light("g"), light("b")}), true
	case "hslClr":
		c.rgb, ok = brand.FromHSL(degrees(n.Attr("", "hue")), share(n.Attr("", "sat"), 0), share(n.Attr("", "lum"), 0)), true
	case "schemeClr":
		if c, ok = given, true; value != "phClr" {
			c, ok = t.named(value)
		}
	}
	for change := range n.Children() {
		ok = ok && c.change(change.Local(), change.Attr("", "val"))
	}
	return c, ok
}

func parseHex(digits string) (rgb, bool) {
	c, ok := brand.ParseColour(digits)
	return c.RGB(), ok
}

func commonColour(name string) string {
	switch name {
	case "black", "windowText":
		return "000000"
	case "white", "window":
		return "FFFFFF"
	}
	return ""
}

// change applies one of DrawingML's colour transforms, and reports whether it is a known one.
func (c *colour) change(name, value string) bool {
	by := share(value, 1)
	hue, saturation, lightness := c.HSL()
	switch name {
	case "alpha":
		c.alpha = clamp(by)
	case "alphaMod":
		c.alpha = clamp(c.alpha * by)
	case "alphaOff":
		c.alpha = clamp(c.alpha + by)
	case "tint":
		c.rgb = brand.FromLinear(rgb{1, 1, 1}.Mix(c.Linear(), by))
	case "shade":
		c.rgb = brand.FromLinear(rgb{}.Mix(c.Linear(), by))
	case "lumMod":
		c.rgb = brand.FromHSL(hue, saturation, lightness*by)
	case "lumOff":
		c.rgb = brand.FromHSL(hue, saturation, lightness+by)
	case "satMod":
		c.rgb = brand.FromHSL(hue, saturation*by, lightness)
	case "satOff":
		c.rgb = brand.FromHSL(hue, saturation+by, lightness)
	case "hueMod":
		c.rgb = brand.FromHSL(hue*by, saturation, lightness)
	case "hueOff":
		c.rgb = brand.FromHSL(hue+degrees(value), saturation, lightness)
	default:
		return false
	}
	return true
}

func clamp(v float64) float64 { return min(max(v, 0), 1) }

// typeface resolves a name that may refer to the theme's heading or body font.
func (t theme) typeface(name string) string {
	switch name {
	case "+mj-lt", "+mj-ea", "+mj-cs":
		return t.elements.Child(a, "fontScheme", "majorFont", "latin").Attr("", "typeface")
	case "+mn-lt", "+mn-ea", "+mn-cs", "":
		return t.elements.Child(a, "fontScheme", "minorFont", "latin").Attr("", "typeface")
	}
	return name
}
