package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/say"
)

type itemKind int

const (
	shapeItem itemKind = iota // or a table's cell
	pictureItem
	graphicItem // a chart, a diagram or an embedded object
	tableItem
)

// An item is one thing that is drawn, with all that it inherits resolved.
type item struct {
	kind  itemKind
	index int
	name  string
	// own is false for what the layout or master draws.
	own, animated bool
	// role is the type of a placeholder, or "".
	role string
	// running marks a header or footer that is typed in a box on each slide.
	running bool
	frame   frame
	form    outline
	fill    paint
	// solid says that nothing shows through it, and bordered that a line is drawn round it.
	solid, bordered bool
	text            *text
	// opening is its first paragraph.
	opening node
	// reach is the part of the slide that it or its text is on.
	reach rect
	// overflows is set once it has been judged.
	overflows bool
	// ornament is nil until [slide.isOrnament] has been asked.
	ornament *bool

	// chart marks a graphic that fills its frame, as SmartArt does not.
	chart bool
	// table and cell say where a cell is.
	table *item
	cell  string
	// grown is how much taller a table is than its rows are set to be.
	grown float64
}

func (it *item) isTitle() bool { return it.role == "title" || it.role == "ctrTitle" }
func (it *item) isFooter() bool {
	return it.role == "ftr" || it.role == "dt" || it.role == "sldNum" || it.running
}
func (it *item) bounds() rect { return it.frame.bounds(it.frame.own()) }

func (it *item) covers(pt point) verdict {
	if !it.reach.has(pt) {
		return no
	}
	return it.form.covers(it.frame.own(), it.frame.fromSlide(pt))
}

// label says which item is meant, to someone who is looking at the slide.
func (it *item) label() string {
	label := cmp.Or(say.Clip(it.name, 40), "a shape") + it.cell
	if it.text != nil {
		label += fmt.Sprintf(" (%q)", it.text.opening())
	}
	return label
}

// A group is what its shapes take from it. A part's whole tree of shapes is one too.
type group struct {
	part *flow.Part
	placing
	fill     paint
	animated bool
}

func (s *slide) add(it *item) {
	it.index, it.reach = len(s.items), it.bounds()
	if it.text != nil {
		it.reach = it.reach.with(it.text.bounds())
	}
	s.items = append(s.items, it)
}

func (s *slide) addAll(parent node, in group) {
	for n := range parent.Children() {
		identity := n.First().Child(p, "cNvPr")
		placeholder := placeholderOf(n)
		if len(s.items) > maxItems || !s.deck.spend(glyphCost) {
			return
		}
		// The placeholders of a layout or master only lend their look.
		if flow.True(identity.Attr("", "hidden")) || placeholder.Exists() && in.part != s.part {
			continue
		}
		it := &item{name: identity.Attr("", "name"), own: in.part == s.part, form: rectangle}
		it.animated = in.animated || it.own && s.animated[identity.Attr("", "id")]
		shapes := lineage{n}
		if placeholder.Exists() {
			shapes, it.role = s.inherited(n)
		}
		switch name := n.In(p); {
		case flow.IsAlternatives(n):
			s.addAll(n.First(), in)
		case name == "grpSp":
			properties := lineage{n.Child(p, "grpSpPr")}
			if inner, known := in.inside(properties.child("xfrm")); known {
				s.addAll(n, group{in.part, inner, s.fillIn(in, properties.child(fillNames...)), it.animated})
			} else {
				s.skip("a group that does not say where its shapes are")
			}
		case name == "sp", name == "pic":
			s.addShape(it, shapes, in)
		case name == "graphicFrame":
			s.addGraphic(it, shapes, in)
		}
	}
}

func placeholderOf(shape node) node { return shape.First().Child(p, "nvPr", "ph") }

func roleOf(shape node) string { return cmp.Or(placeholderOf(shape).Attr("", "type"), "obj") }

// masterRole returns the type of the master's placeholder that one of this type takes after.
func masterRole(role string) string {
	switch role {
	case "title", "ctrTitle":
		return "title"
	case "dt", "ftr", "sldNum", "hdr":
		return role
	}
	return "body"
}

// inherited returns a placeholder with its counterparts on the layout and the master, and its type.
func (s *slide) inherited(shape node) (lineage, string) {
	role, index := roleOf(shape), cmp.Or(placeholderOf(shape).Attr("", "idx"), "0")
	find := func(part *flow.Part, matches func(node) bool) node {
		for n := range shapeTree(part.Root()).Children() {
			if s.deck.spend(1) && placeholderOf(n).Exists() && matches(n) {
				return n
			}
		}
		return node{}
	}
	sameIndex := func(n node) bool { return cmp.Or(placeholderOf(n).Attr("", "idx"), "0") == index }
	sameRole := func(n node) bool { return masterRole(roleOf(n)) == masterRole(role) }
	onLayout := find(s.layout, func(n node) bool { return sameIndex(n) && sameRole(n) })
	if !onLayout.Exists() && role == "obj" {
		if onLayout = find(s.layout, sameIndex); onLayout.Exists() {
			role = roleOf(onLayout)
		}
	}
	if !onLayout.Exists() {
		onLayout = find(s.layout, func(n node) bool { return roleOf(n) == role || masterRole(role) == "title" && sameRole(n) })
	}
	return lineage{shape, onLayout, find(s.master, sameRole)}, role
}

func (s *slide) fillIn(in group, fill node) paint {
	if fill.Local() == "grpFill" {
		return in.fill
	}
	return s.fill(fill, colour{})
}

func (s *slide) addShape(it *item, shapes lineage, in group) {
	shape, properties := shapes[0], shapes.each(p, "spPr")
	xfrm := properties.child("xfrm")
	var flip point
	it.frame, flip = in.place(xfrm)
	it.form = outlineOf(properties.child("prstGeom", "custGeom"))
	// At each level, what a shape states beats its style, and both beat all that it inherits.
	for _, level := range slices.Backward(shapes) {
		stated, style := level.Child(p, "spPr"), level.Child(p, "style")
		if style.Exists() {
			it.fill, it.bordered = s.referred(style.Child(a, "fillRef")), flow.Number(style.Child(a, "lnRef").Attr("", "idx"), 0, 9) > 0
		}
		if fill := (lineage{stated}).child(fillNames...); fill.Exists() {
			it.fill = s.fillIn(in, fill)
		}
		if line := (lineage{stated.Child(a, "ln")}).child(fillNames...); line.Exists() {
			it.bordered = s.fill(line, colour{}).shows()
		}
	}
	if flow.True(shape.Attr("", "useBgFill")) {
		it.fill = s.background
	}
	it.solid = it.fill.opaque()
	if shape.Is(p, "pic") {
		blip := shape.Child(p, "blipFill").Child(a, "blip")
		seeThrough := lineage{blip}.child("alphaModFix", "clrChange").Exists()
		it.kind, it.fill = pictureItem, paint{unknown: true}
		it.solid = !seeThrough && s.deck.isOpaque(in.part.Target(blip.Attr(xmlscan.Relationships, "embed"), "image"))
	}
	if isTilted(properties.child("scene3d")) {
		it.form = outline{}
	}
	if shape.Child(p, "txBody").Exists() {
		it.text, it.opening = s.setShapeText(it, shapes, flip), shape.Child(p, "txBody").Child(a, "p")
		it.running = s.isRunning(it, shape)
	}
	switch {
	case !xfrm.Exists() && it.text != nil:
		s.skip("text in a shape that has no position")
	case it.text == nil && it.kind == shapeItem && it.role != "":
		// An empty placeholder is not drawn in a show.
		it.fill, it.solid, it.bordered = paint{}, false, false
		s.add(it)
	default:
		s.add(it)
	}
}

// isRunning reports whether a shape is a line at the head or foot of the slide that the slide before or after has too.
func (s *slide) isRunning(it *item, shape node) bool {
	const margin = 0.15 // of the slide's height
	if !it.own || it.role != "" || it.text == nil || len(it.text.rows) > 1 {
		return false
	}
	if y := it.text.bounds().centre().y / s.deck.height; y > margin && y < 1-margin {
		return false
	}
	place := func(n node) point {
		offset := n.Child(p, "spPr").Child(a, "xfrm", "off")
		return point{length(offset, "x"), length(offset, "y")}
	}
	index, here := s.number-1, place(shape)
	for _, neighbour := range [...]int{index - 1, index + 1} {
		for other := range shapeTree(s.deck.rootOf(neighbour)).Children() {
			if s.deck.spend(testCost) && place(other) == here && s.lettersOf(other) == s.lettersOf(shape) {
				return true
			}
		}
	}
	return false
}

// lettersOf returns a shape's text without its digits, which may number the slide.
func (s *slide) lettersOf(shape node) string {
	var letters strings.Builder
	for n := range shape.Child(p, "txBody").Descendants() {
		if s.deck.spend(1) && n.Is(a, "t") && s.deck.spend(len(n.Text())) {
			for part := range strings.FieldsFuncSeq(n.Text(), unicode.IsDigit) {
				letters.WriteString(part)
			}
		}
	}
	return letters.String()
}

func isTilted(scene node) bool {
	camera := scene.Child(a, "camera")
	turn := camera.Child(a, "rot")
	return camera.Exists() && !strings.HasSuffix(camera.Attr("", "prst"), "Front") ||
		degrees(turn.Attr("", "lat")) != 0 || degrees(turn.Attr("", "lon")) != 0 || degrees(turn.Attr("", "rev")) != 0
}

func (s *slide) addGraphic(it *item, shapes lineage, in group) {
	it.frame, _ = in.place(cmp.Or(shapes[0].Child(p, "xfrm"), shapes.each(p, "spPr").child("xfrm")))
	data := shapes[0].Child(a, "graphic", "graphicData")
	if table := data.Child(a, "tbl"); table.Exists() {
		s.addTable(it, table)
		return
	}
	it.kind, it.fill, it.chart = graphicItem, paint{unknown: true}, data.First().Local() == "chart"
	s.add(it)
	if it.own {
		s.skip("the text inside charts, SmartArt and embedded objects")
	}
}

// around returns the items that share some of the slide with it, itself included, from back to front.
func (s *slide) around(it *item) []*item {
	var near []*item
	for _, other := range s.items {
		if other == it || other.reach.within(it.reach).area() > 0 {
			near = append(near, other)
		}
	}
	return near
}
