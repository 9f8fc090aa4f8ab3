package compose

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const emuPerPoint = 12700

// box is a rectangle, in points.
type box struct{ left, top, width, height float64 }

func (b box) area() float64 { return b.width * b.height }

func (b box) xml() string {
	return fmt.Sprintf(`<a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/>`, emu(b.left), emu(b.top), emu(max(b.width, 0)), emu(max(b.height, 0)))
}

func emu(points float64) int64 { return int64(math.Round(points * emuPerPoint)) }

// slideLayout is one of a deck's layouts, with all that it inherits from its master.
type slideLayout struct {
	part, name, kind string
	// title is nil if it has none. Bodies are its other placeholders for text, largest first.
	title          *holder
	bodies         []*holder
	footer, number *holder
	// others counts its placeholders for pictures, charts and the like.
	others int
	// plain and plainTitle are its master's body and title.
	plain, plainTitle *holder
	colours           palette
	// taken are the places of its shapes, and of those of its master that are no placeholders.
	taken []box
}

// holder is a placeholder of a layout.
type holder struct {
	box
	kind string
	// attributes are those by which a slide names it.
	attributes string
	// insets are left, top, right and bottom.
	insets [4]float64
	// Moved says that it is not where its layout has it.
	vertical, moved bool
	levels          [levels]textStyle
}

// inner is the room for its text.
func (h *holder) inner() box {
	b := box{h.left + h.insets[0], h.top + h.insets[1], h.width - h.insets[0] - h.insets[2], h.height - h.insets[1] - h.insets[3]}
	if h.vertical {
		b.width, b.height = b.height, b.width
	}
	return b
}

// textStyle is how one level of a placeholder's text is set.
type textStyle struct {
	Font
	// typeface is the font as the file names it, which may be by its place in the theme.
	typeface     string
	colour       paint
	capitals     bool
	margin, hang float64
	// spacing is the distance between lines, and gap that between paragraphs, as shares of a line.
	spacing, gap float64
	// bullet is the elements that draw one, or "".
	bullet string
}

// readLayouts returns the layouts of each master in turn.
func readLayouts(a *archive, main string, deck xmltree.Node, page box) (layouts []*slideLayout, err error) {
	for id := range deck.Child(presentation, "sldMasterIdLst").Children() {
		name := a.target(main, id.Attr(xmlscan.Relationships, "id"))
		master, themeRoot := a.root(name), a.root(a.related(name, "theme"))
		for id := range master.Child(presentation, "sldLayoutIdLst").Children() {
			part := a.target(name, id.Attr(xmlscan.Relationships, "id"))
			if root := a.root(part); root.Exists() {
				layouts = append(layouts, readLayout(part, root, master, themeRoot, page))
			}
		}
	}
	if layouts == nil {
		return nil, cmp.Or(a.err, errors.New("it has no slide layouts"))
	}
	return layouts, a.err
}

func placeholderOf(shape xmltree.Node) (ph xmltree.Node, kind string) {
	ph = shape.First().Child(presentation, "nvPr", "ph")
	return ph, cmp.Or(ph.Attr("", "type"), "obj")
}

func readLayout(part string, root, master, themeRoot xmltree.Node, page box) *slideLayout {
	colourMap := root.Child(presentation, "clrMapOvr").Child(drawing, "overrideClrMapping")
	t := readTheme(themeRoot, cmp.Or(colourMap, master.Child(presentation, "clrMap")))
	l := &slideLayout{part: part, name: root.Child(presentation, "cSld").Attr("", "name"), kind: root.Attr("", "type")}
	inMaster := map[string]xmltree.Node{}
	for shape := range master.Child(presentation, "cSld", "spTree").All(presentation, "sp") {
		if ph, kind := placeholderOf(shape); ph.Exists() && !inMaster[kind].Exists() {
			inMaster[kind] = shape
		}
	}
	read := func(shape xmltree.Node, parent, style string) *holder {
		return readHolder([]xmltree.Node{shape, inMaster[parent]}, master.Child(presentation, "txStyles", style), t, page)
	}
	l.plain, l.plainTitle = read(xmltree.Node{}, "body", "bodyStyle"), read(xmltree.Node{}, "title", "titleStyle")
	for shape := range root.Child(presentation, "cSld", "spTree").All(presentation, "sp") {
		switch ph, kind := placeholderOf(shape); {
		case !ph.Exists(), kind == "dt":
		case kind == "title" || kind == "ctrTitle":
			l.title = read(shape, "title", "titleStyle")
		case kind == "ftr":
			l.footer = read(shape, kind, "otherStyle")
		case kind == "sldNum":
			l.number = read(shape, kind, "otherStyle")
		case kind == "obj" || kind == "body" || kind == "subTitle":
			l.bodies = append(l.bodies, read(shape, "body", "bodyStyle"))
		default:
			l.others++
		}
	}
	for _, owner := range []xmltree.Node{root, master} {
		for shape := range owner.Child(presentation, "cSld", "spTree").Children() {
			if ph, _ := placeholderOf(shape); owner == root || !ph.Exists() {
				properties := cmp.Or(shape.Child(presentation, "spPr"), shape.Child(presentation, "grpSpPr"))
				l.taken = append(l.taken, boxOf(properties.Child(drawing, "xfrm")))
			}
		}
	}
	slices.SortStableFunc(l.bodies, func(a, b *holder) int { return cmp.Compare(math.Round(b.area()/500), math.Round(a.area()/500)) })

	var ground brand.Colour
	bg := cmp.Or(root.Child(presentation, "cSld", "bg"), master.Child(presentation, "cSld", "bg"))
	if !bg.Exists() {
		ground = t.colours["bg1"]
	} else {
		ground = t.paintOf(cmp.Or(bg.Child(presentation, "bgRef"), bg.Child(presentation, "bgPr").Child(drawing, "solidFill"))).rgb
	}
	l.colours = paletteFor(t, l.body().levels[0].colour, ground)
	if bg.Child(presentation, "bgPr").Child(drawing, "blipFill").Exists() || hasBackdrop(root, page) || hasBackdrop(master, page) && root.Attr("", "showMasterSp") != "0" {
		l.colours.panel = rgb(l.colours.ground)
	}
	return l
}

// hasBackdrop reports whether a picture covers most of a layout or a master.
func hasBackdrop(root xmltree.Node, page box) bool {
	for picture := range root.Child(presentation, "cSld", "spTree").All(presentation, "pic") {
		if boxOf(picture.Child(presentation, "spPr").Child(drawing, "xfrm")).area() > 0.7*page.area() {
			return true
		}
	}
	return false
}

func boxOf(frame xmltree.Node) (b box) {
	b.left, _ = numberIn(frame.Child(drawing, "off"), "", "x", emuPerPoint)
	b.top, _ = numberIn(frame.Child(drawing, "off"), "", "y", emuPerPoint)
	b.width, _ = numberIn(frame.Child(drawing, "ext"), "", "cx", emuPerPoint)
	b.height, _ = numberIn(frame.Child(drawing, "ext"), "", "cy", emuPerPoint)
	return b
}

// extended returns some room with all that is free below it. Many templates draw
// their body only as tall as its prompt, and leave it to grow with its text.
func (l *slideLayout) extended(room, page box) box {
	floor := 0.91 * page.height
	for _, b := range l.taken {
		if b.top >= room.top+room.height-1 && b.left < room.left+room.width && b.left+b.width > room.left {
			floor = min(floor, b.top-4)
		}
	}
	room.height = max(room.height, floor-room.top)
	return room
}

// body is the layout's main placeholder for text, or else its master's.
func (l *slideLayout) body() *holder {
	if len(l.bodies) == 0 {
		return l.plain
	}
	return l.bodies[0]
}

// readHolder resolves a placeholder from a chain of shapes, each of which inherits from the next.
func readHolder(chain []xmltree.Node, style xmltree.Node, t theme, page box) *holder {
	ph, kind := placeholderOf(chain[0])
	h := &holder{kind: kind, insets: [4]float64{7.2, 3.6, 7.2, 3.6}}
	for _, name := range []string{"type", "orient", "sz", "idx"} {
		if value := ph.Attr("", name); value != "" {
			h.attributes += fmt.Sprintf(` %s="%s"`, name, escape(value))
		}
	}
	lists := []xmltree.Node{style}
	for _, shape := range slices.Backward(chain) {
		if frame := shape.Child(presentation, "spPr").Child(drawing, "xfrm"); frame.Exists() {
			h.box = boxOf(frame)
		}
		text := shape.Child(presentation, "txBody")
		for i, name := range []string{"lIns", "tIns", "rIns", "bIns"} {
			if inset, ok := numberIn(text.Child(drawing, "bodyPr"), "", name, emuPerPoint); ok {
				h.insets[i] = inset
			}
		}
		if direction := text.Child(drawing, "bodyPr").Attr("", "vert"); direction != "" {
			h.vertical = direction != "horz"
		}
		lists = append(lists, text.Child(drawing, "lstStyle"))
	}
	if h.area() <= 0 {
		h.box = box{page.width * 0.05, page.height * 0.22, page.width * 0.9, page.height * 0.68}
	}
	for n := range h.levels {
		h.levels[n] = textStyle{Font: Font{Name: t.bodyFont, Size: 18}, typeface: "+mn-lt", colour: t.named("tx1"), spacing: 1}
		var before, after xmltree.Node
		for _, list := range lists {
			level := list.Child(drawing, fmt.Sprintf("lvl%dpPr", n+1))
			h.levels[n].override(level, t)
			before, after = cmp.Or(level.Child(drawing, "spcBef"), before), cmp.Or(level.Child(drawing, "spcAft"), after)
		}
		h.levels[n].gap = shareOfLine(before, h.levels[n].Size) + shareOfLine(after, h.levels[n].Size)
	}
	return h
}

func shareOfLine(spacing xmltree.Node, size float64) float64 {
	if points, ok := numberIn(spacing.Child(drawing, "spcPts"), "", "val", 100); ok {
		return points / (size * lineHeight)
	}
	share, _ := numberIn(spacing.Child(drawing, "spcPct"), "", "val", 100_000)
	return share
}

func (s *textStyle) override(level xmltree.Node, t theme) {
	run := level.Child(drawing, "defRPr")
	if size, ok := numberIn(run, "", "sz", 100); ok && size >= 1 {
		s.Size = size
	}
	if bold := run.Attr("", "b"); bold != "" {
		s.Bold = bold == "1" || bold == "true"
	}
	if capitals := run.Attr("", "cap"); capitals != "" {
		s.capitals = capitals != "none"
	}
	if face := run.Child(drawing, "latin").Attr("", "typeface"); face != "" {
		s.typeface, s.Name = face, cmp.Or(map[string]string{"+mj-lt": t.headings, "+mn-lt": t.bodyFont}[face], face)
	}
	s.colour = cmp.Or(t.paintOf(run.Child(drawing, "solidFill")), s.colour)
	if margin, ok := numberIn(level, "", "marL", emuPerPoint); ok {
		s.margin = margin
	}
	if indent, ok := numberIn(level, "", "indent", emuPerPoint); ok {
		s.hang = -indent
	}
	s.spacing = cmp.Or(shareOfLine(level.Child(drawing, "lnSpc"), s.Size), s.spacing)
	if level.Child(drawing, "buNone").Exists() {
		s.bullet = ""
	} else if mark := level.Child(drawing, "buChar"); mark.Exists() {
		face := cmp.Or(level.Child(drawing, "buFont").Attr("", "typeface"), "Arial")
		s.bullet = fmt.Sprintf(`<a:buFont typeface="%s"/><a:buChar char="%s"/>`, escape(face), escape(mark.Attr("", "char")))
	} else if level.Child(drawing, "buBlip").Exists() {
		s.bullet = plainBullet
	}
}

const plainBullet = `<a:buFont typeface="Arial"/><a:buChar char="•"/>`

// best returns the layout or placeholder with the highest score above zero, or nil. The first wins a tie.
func best[T any](layouts []*T, score func(*T) float64) (chosen *T) {
	highest := 0.0
	for _, l := range layouts {
		if s := score(l); s > highest {
			chosen, highest = l, s
		}
	}
	return chosen
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// choice is the layout for each kind of slide. Two and titleOnly may be nil.
type choice struct{ cover, section, content, two, titleOnly, blank *slideLayout }

// choose goes by what each layout holds, as many templates give theirs no type.
func choose(layouts []*slideLayout, page box) (c choice) {
	isCover := func(l *slideLayout) bool {
		return l.title != nil && (l.kind == "title" || l.title.kind == "ctrTitle" || l.body().kind == "subTitle")
	}
	isSection := func(l *slideLayout) bool {
		name := strings.ToLower(l.name)
		return l.title != nil && (l.kind == "secHead" || strings.Contains(name, "section") || strings.Contains(name, "divider"))
	}
	isPlain := func(l *slideLayout) bool {
		return l.title != nil && !isCover(l) && !isSection(l) && l.others == 0 && !l.body().vertical
	}
	c.titleOnly = best(layouts, func(l *slideLayout) float64 {
		return oneIf(isPlain(l) && len(l.bodies) == 0) * (1 + oneIf(l.kind == "titleOnly"))
	})
	c.content = cmp.Or(best(layouts, func(l *slideLayout) float64 {
		share := math.Round(10*l.body().area()/page.area()) / 10
		return oneIf(isPlain(l) && len(l.bodies) > 0 && share >= 0.3) * (share + oneIf(l.kind == "obj") + 2/float64(max(len(l.bodies), 1)))
	}), c.titleOnly, best(layouts, func(l *slideLayout) float64 { return oneIf(l.title != nil) * (1 + oneIf(!isCover(l))) }), layouts[0])
	if t := c.content.title; t != nil && !t.vertical && (t.top+t.height > page.height*0.4 || c.content.others > 0) {
		// No layout is meant for content, so the master's places are used.
		makeshift, title := *c.content, *c.content.plainTitle
		title.attributes, title.moved = t.attributes, true
		makeshift.title, makeshift.bodies = &title, nil
		c.content, c.titleOnly = &makeshift, nil
	}
	c.two = best(layouts, func(l *slideLayout) float64 {
		return oneIf(isPlain(l) && len(l.bodies) == 2 && l.hasColumns() && l.title.box == c.content.titleBox()) * (1 + oneIf(l.kind == "twoObj"))
	})
	c.cover = cmp.Or(best(layouts, func(l *slideLayout) float64 {
		return oneIf(isCover(l)) * (1 + oneIf(l.kind == "title") + 2*oneIf(l.others == 0))
	}), c.content)
	c.section = cmp.Or(best(layouts, func(l *slideLayout) float64 { return oneIf(isSection(l)) * (1 + oneIf(l.others == 0)) }), c.cover)
	c.blank = cmp.Or(best(layouts, func(l *slideLayout) float64 { return oneIf(l.kind == "blank") }), c.content)
	return c
}

func (l *slideLayout) titleBox() box {
	if l.title == nil {
		return box{}
	}
	return l.title.box
}

// hasColumns reports whether its two main placeholders stand side by side, and are about as wide.
func (l *slideLayout) hasColumns() bool {
	return len(l.bodies) >= 2 && math.Abs(l.bodies[0].top-l.bodies[1].top) < 5 && l.bodies[1].width > 0.8*l.bodies[0].width
}
