package layout

import (
	"math"
	"strings"

	"github.com/tieout/tieout/internal/office/flow"
)

type point struct{ x, y float64 }

func (pt point) turned(angle float64) point {
	if angle == 0 {
		return pt
	}
	sin, cos := math.Sincos(angle * math.Pi / 180)
	return point{pt.x*cos - pt.y*sin, pt.x*sin + pt.y*cos}
}

type rect struct{ left, top, right, bottom float64 }

func (r rect) width() float64  { return r.right - r.left }
func (r rect) height() float64 { return r.bottom - r.top }
func (r rect) area() float64   { return max(0, r.width()) * max(0, r.height()) }
func (r rect) centre() point   { return point{(r.left + r.right) / 2, (r.top + r.bottom) / 2} }

func (r rect) has(pt point) bool {
	return pt.x >= r.left && pt.x <= r.right && pt.y >= r.top && pt.y <= r.bottom
}

func (r rect) inset(x, y float64) rect { return rect{r.left + x, r.top + y, r.right - x, r.bottom - y} }

func (r rect) within(o rect) rect {
	return rect{max(r.left, o.left), max(r.top, o.top), min(r.right, o.right), min(r.bottom, o.bottom)}
}

func (r rect) with(o rect) rect {
	return rect{min(r.left, o.left), min(r.top, o.top), max(r.right, o.right), max(r.bottom, o.bottom)}
}

// beyond returns how far r reaches out of o, and on which side.
func (r rect) beyond(o rect) (distance float64, side string) {
	sides := [...]string{"bottom", "right", "top", "left"}
	for i, d := range [...]float64{r.bottom - o.bottom, r.right - o.right, o.top - r.top, o.left - r.left} {
		if d > distance {
			distance, side = d, sides[i]
		}
	}
	return distance, side
}

// nowhere is the rect that adds nothing to another.
var nowhere = rect{math.MaxFloat32, math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32}

// A frame is a rectangle on the slide, turned clockwise about its centre. Its own coordinates start at its top left.
type frame struct {
	centre        point
	width, height float64
	angle         float64
}

func upright(r rect) frame { return frame{r.centre(), r.width(), r.height(), 0} }

func (f frame) own() rect { return rect{0, 0, f.width, f.height} }

func (f frame) toSlide(pt point) point {
	pt = point{pt.x - f.width/2, pt.y - f.height/2}.turned(f.angle)
	return point{pt.x + f.centre.x, pt.y + f.centre.y}
}

func (f frame) fromSlide(pt point) point {
	pt = point{pt.x - f.centre.x, pt.y - f.centre.y}.turned(-f.angle)
	return point{pt.x + f.width/2, pt.y + f.height/2}
}

// bounds returns the part of the slide that holds r, which is in f's own coordinates.
func (f frame) bounds(r rect) rect {
	all := nowhere
	for _, corner := range [...]point{{r.left, r.top}, {r.right, r.top}, {r.left, r.bottom}, {r.right, r.bottom}} {
		pt := f.toSlide(corner)
		all = all.with(rect{pt.x, pt.y, pt.x, pt.y})
	}
	return all
}

// A placing puts a group's children on the slide. It stretches their frames, but never their text.
type placing struct {
	// from is the point among the children that lands on to. A negative scale is a flip.
	from, to, scale point
	angle           float64
}

var unmoved = placing{scale: point{1, 1}}

// place returns the frame that an xfrm element describes, and -1 on each axis that ends up flipped.
func (g placing) place(xfrm node) (f frame, flip point) {
	offset, extent := xfrm.Child(a, "off"), xfrm.Child(a, "ext")
	f = frame{width: length(extent, "cx"), height: length(extent, "cy"), angle: degrees(xfrm.Attr("", "rot"))}
	centre := point{(length(offset, "x") + f.width/2 - g.from.x) * g.scale.x, (length(offset, "y") + f.height/2 - g.from.y) * g.scale.y}.turned(g.angle)
	f.centre = point{centre.x + g.to.x, centre.y + g.to.y}

	across, down := math.Abs(g.scale.x), math.Abs(g.scale.y)
	if math.Abs(math.Remainder(f.angle, 180)) > 45 {
		across, down = down, across
	}
	flip = point{math.Copysign(1, g.scale.x), math.Copysign(1, g.scale.y)}
	f.width, f.height, f.angle = f.width*across, f.height*down, g.angle+f.angle*flip.x*flip.y
	if flow.True(xfrm.Attr("", "flipH")) {
		flip.x = -flip.x
	}
	if flow.True(xfrm.Attr("", "flipV")) {
		flip.y = -flip.y
	}
	return f, flip
}

// inside returns the placing within a group that g places. It is not known if the group stretches nothing to some length.
func (g placing) inside(xfrm node) (inner placing, known bool) {
	offset, extent := xfrm.Child(a, "chOff"), xfrm.Child(a, "chExt")
	width, height := length(extent, "cx"), length(extent, "cy")
	if width <= 0 && height <= 0 {
		return g, true
	}
	f, flip := g.place(xfrm)
	stretch := func(outer, inner, otherwise float64) float64 {
		const most = 1e6 // keeps nested groups finite
		if inner <= 0 {
			return math.Abs(otherwise)
		}
		return min(math.Abs(outer)/inner, most)
	}
	return placing{
		from: point{length(offset, "x") + width/2, length(offset, "y") + height/2}, to: f.centre,
		scale: point{flip.x * stretch(f.width, width, g.scale.x), flip.y * stretch(f.height, height, g.scale.y)}, angle: f.angle,
	}, (width > 0 || f.width == 0) && (height > 0 || f.height == 0)
}

// An outline is the form of a shape: the name of a preset, or "" for a freeform.
type outline struct {
	preset string
	// corner is the radius of a rounded rectangle, as a share of its shorter side.
	corner float64
}

var rectangle = outline{preset: "rect"}

func outlineOf(geometry node) outline {
	switch preset := geometry.Attr("", "prst"); {
	case !geometry.Exists(), preset == "flowChartProcess":
		return rectangle
	case preset == "roundRect", preset == "flowChartAlternateProcess":
		adjusted := strings.TrimPrefix(geometry.Child(a, "avLst", "gd").Attr("", "fmla"), "val ")
		return outline{"rect", min(clamp(share(adjusted, 1.0/6)), 0.5)}
	case preset == "flowChartConnector":
		return outline{preset: "ellipse"}
	case preset == "flowChartDecision":
		return outline{preset: "diamond"}
	default:
		return outline{preset: preset}
	}
}

// textArea returns the part of a shape that its text is set in. For other forms
// it is the whole, which errs towards fitting.
func (o outline) textArea(r rect) rect {
	const cut = 1 - math.Sqrt2/2 // how far a quarter circle's middle is from its corner, over its radius
	switch o.preset {
	case "rect":
		corner := o.corner * min(r.width(), r.height()) * cut
		return r.inset(corner, corner)
	case "ellipse":
		return r.inset(r.width()/2*cut, r.height()/2*cut)
	case "diamond":
		return r.inset(r.width()/4, r.height()/4)
	}
	return r
}

// A verdict is an answer that may be in doubt.
type verdict int

const (
	no verdict = iota
	perhaps
	yes
)

// covers says whether the form, drawn in r, covers a point.
func (o outline) covers(r rect, pt point) verdict {
	if !r.has(pt) || r.area() == 0 {
		return no
	}
	// The distances from the centre, where the edge is 1.
	x, y := math.Abs(2*pt.x/r.width()-1), math.Abs(2*pt.y/r.height()-1)
	inside := false
	switch o.preset {
	case "rect":
		radius := o.corner * min(r.width(), r.height())
		inside = math.Hypot(max(0, radius-(1-x)*r.width()/2), max(0, radius-(1-y)*r.height()/2)) <= radius+1e-9
	case "ellipse":
		inside = math.Hypot(x, y) <= 1
	case "diamond":
		inside = x+y <= 1
	default:
		if o.solidMiddle() && x <= 0.6 && y <= 0.4 {
			return yes
		}
		return perhaps
	}
	if inside {
		return yes
	}
	return no
}

func (o outline) solidMiddle() bool {
	for _, start := range []string{
		"round", "snip", "wedge", "flowChartTerm", "flowChartDoc", "chevron", "homePlate", "hexagon", "octagon", "pentagon",
		"rightArrow", "leftArrow", "parallelogram", "trapezoid", "can", "cube", "bevel", "plaque", "foldedCorner", "cloud",
	} {
		if strings.HasPrefix(o.preset, start) {
			return true
		}
	}
	return false
}
