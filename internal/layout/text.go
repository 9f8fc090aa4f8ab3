package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/say"
)

// Text is set a little narrower than it measures, so that a fault is never down
// to kerning, which is not applied, or to a typeface whose widths are estimated.
const (
	kerningAllowance  = 0.985
	estimateAllowance = 0.92
)

// Where letters are on a line.
const (
	baselineShare = 0.8 // of the line's height, from its top
	letterHeight  = 0.68
)

// A text is a body that has been set in lines.
type text struct {
	// frame is the shape's, turned as its text is. All else is in its coordinates.
	frame frame
	// room is what the text should stay in, and ink is where its letters are.
	room, ink rect
	height    float64
	looks     []look
	// rows are the lines that have letters.
	rows []row
	// longest is the most glyphs that a row has.
	longest int
	// fitting is the element that says whether the shape grows or the text shrinks.
	fitting node
	wraps   bool
	// distorted text is bent, stacked or tilted, so that its place is not known.
	distorted bool
	// split is a word that is broken across lines because it is wider than they are.
	split string
}

// A row is a line in its place.
type row struct {
	line
	top, height float64
	// size is that of its largest letters.
	size float64
}

func (r row) ink() rect {
	baseline := r.top + r.height*baselineShare
	return rect{r.x, baseline - r.size*letterHeight, r.x + r.width, baseline}
}

// String returns the start of the text.
func (t *text) String() string {
	const enough = 200
	var b strings.Builder
	for _, r := range t.rows {
		for _, g := range r.glyphs[:min(len(r.glyphs), enough)] {
			b.WriteRune(g.r)
		}
		if b.WriteByte(' '); b.Len() > enough {
			break
		}
	}
	return b.String()
}

// bounds returns the part of the slide that the letters are on.
func (t *text) bounds() rect {
	if t.frame.angle == 0 {
		return t.frame.bounds(t.ink)
	}
	all := nowhere
	for _, r := range t.rows {
		all = all.with(t.frame.bounds(r.ink()))
	}
	return all
}

func (t *text) opening() string { return say.Clip(t.String(), 30) }

// setShapeText sets the text of a shape. It returns nil if there is none to see.
func (s *slide) setShapeText(it *item, shapes lineage, flip point) *text {
	body := shapes.each(p, "txBody").each(a, "bodyPr")
	// A box with no width does not wrap, whatever it says.
	t := &text{frame: it.frame, wraps: body.attr("wrap") != "none" && it.frame.width > 0, fitting: body.child("noAutofit", "normAutofit", "spAutoFit")}
	margins := rect{body.length("lIns", 7.2), body.length("tIns", 3.6), body.length("rIns", 7.2), body.length("bIns", 3.6)}
	if flip.y < 0 {
		t.frame.angle += 180
	}
	t.frame.angle += degrees(body.attr("rot"))
	if flow.True(body.attr("upright")) {
		t.frame.turn(-90 * math.Round(t.frame.angle/90))
		t.frame.angle = 0
	}
	t.orient(body.attr("vert"), margins, it.form)
	if t.room.height() < 0 { // margins that would cross meet halfway
		t.room = t.room.inset(0, t.room.height()/2)
	}
	warp := body.child("prstTxWarp").Attr("", "prst")
	t.distorted = t.distorted || warp != "" && warp != "textNoShape" || isTilted(body.child("scene3d")) || isTilted(shapes.each(p, "spPr").child("scene3d"))

	style := s.styleOf(it.role, shapes)
	style.scale, style.squeeze = max(clamp(share(t.fitting.Attr("", "fontScale"), 1)), 0.01), clamp(share(t.fitting.Attr("", "lnSpcReduction"), 0))
	columns, gap := flow.Number(body.attr("numCol"), 1, 16), body.length("spcCol", 0)
	width := (t.room.width()+gap)/float64(columns) - gap
	if s.set(t, shapes[0].Child(p, "txBody"), style, width); len(t.rows) == 0 {
		return nil
	}
	t.flowInto(columns, width+gap)
	t.anchor(body.attr("anchor"), flow.True(body.attr("anchorCtr")))
	return t
}

// turn turns a frame's coordinates by quarter turns, while it covers the same part of the slide.
func (f *frame) turn(angle float64) {
	if f.angle += angle; math.Mod(angle, 180) != 0 {
		f.width, f.height = f.height, f.width
	}
}

// orient turns the frame the way that the text runs, and finds the room inside the margins.
func (t *text) orient(direction string, m rect, form outline) {
	switch direction {
	case "", "horz":
	case "vert", "eaVert":
		t.frame.turn(90)
		m = rect{m.top, m.right, m.bottom, m.left}
	case "vert270":
		t.frame.turn(-90)
		m = rect{m.bottom, m.left, m.top, m.right}
	default:
		t.distorted = true
	}
	area := form.textArea(t.frame.own())
	t.room = rect{area.left + m.left, area.top + m.top, area.right - m.right, area.bottom - m.bottom}
}

// set breaks a body's paragraphs into rows, from the top left of a column.
func (s *slide) set(t *text, body node, style textStyle, width float64) {
	first, after := true, 0.0
	for paragraph := range body.All(a, "p") {
		own := paragraph.Child(a, "pPr")
		level := style.atLevel(own)
		properties := slices.Concat(lineage{own}, level.own, level.inherited)
		glyphs := s.glyphsOf(t, paragraph, level)
		if s.deck.Stopped() {
			return
		}
		opening := t.looks[len(t.looks)-1]
		if len(glyphs) > 0 {
			opening = t.looks[glyphs[0].run]
		}
		m := measureOf(properties, opening.Size, width)
		end := m.end
		if !t.wraps {
			m.end = math.Inf(1)
		}
		if !first {
			t.height += after + spacing(properties.child("spcBef"), opening.LineHeight(), 0)
		}
		lines := breakLines(glyphs, m)
		for _, l := range lines {
			if len(glyphs) == 0 {
				l.run = int32(len(t.looks) - 1)
			}
			l.x += (end - l.x - l.width) * alignment(properties.attr("algn"))
			t.addRow(l, properties.child("lnSpc"), style.squeeze)
		}
		if len(lines) > 1 {
			t.split = cmp.Or(t.split, t.splitWord(glyphs, m.end-min(m.first, m.rest)))
		}
		first, after = false, spacing(properties.child("spcAft"), opening.LineHeight(), 0)
	}
}

// glyphsOf measures a paragraph's runs, and adds their looks to t. An empty paragraph still adds one.
func (s *slide) glyphsOf(t *text, paragraph node, style textStyle) (glyphs []glyph) {
	for run := range paragraph.Children() {
		characters := strings.ReplaceAll(run.Child(a, "t").Text(), "\v", "\n")
		switch run.Local() {
		case "br":
			characters = "\n"
		case "m":
			s.skip("equations")
		}
		if characters == "" || !s.deck.spend((len(characters)+10)*glyphCost) {
			continue
		}
		l := s.lookOf(run.Child(a, "rPr"), style)
		face := l.face()
		for _, r := range characters {
			size, shown := l.Size, r
			if l.capitals == "all" || l.capitals == "small" {
				if shown = unicode.ToUpper(r); shown != r && l.capitals == "small" {
					size *= 0.8
				}
			}
			em, known := face.advance(shown)
			allowance := estimateAllowance
			if known {
				allowance = kerningAllowance
			}
			glyphs = append(glyphs, glyph{r, int32(len(t.looks)), max(0, em*size*allowance+l.tracking)})
		}
		t.looks = append(t.looks, l)
	}
	if len(glyphs) == 0 && s.deck.spend(10*glyphCost) {
		t.looks = append(t.looks, s.lookOf(cmp.Or(paragraph.Child(a, "endParaRPr"), paragraph.Child(a, "r", "rPr")), style))
	}
	return glyphs
}

func measureOf(properties lineage, size, width float64) measure {
	const mostTabs = 32 // as in PowerPoint
	m := measure{rest: properties.length("marL", 0), end: width - properties.length("marR", 0), tabEvery: max(0, properties.length("defTabSz", 0))}
	m.first = max(0, m.rest+properties.length("indent", 0))
	if bullet := properties.child("buNone", "buChar", "buAutoNum", "buBlip"); bullet.Exists() && bullet.Local() != "buNone" {
		m.first = max(m.rest, m.first+size*0.35)
	}
	for stop := range properties.child("tabLst").Children() {
		if m.tabs = append(m.tabs, tabStop{length(stop, "pos"), alignment(stop.Attr("", "algn"))}); len(m.tabs) == mostTabs {
			break
		}
	}
	return m
}

// alignment returns the share of the spare room that goes before the text.
func alignment(name string) float64 {
	switch name {
	case "ctr":
		return 0.5
	case "r", "b", "dec":
		return 1
	}
	return 0
}

// spacing reads a distance that is in points or in lines.
func spacing(n node, lineHeight, otherwise float64) float64 {
	if points := n.Child(a, "spcPts"); points.Exists() {
		return flow.Points(points.Attr("", "val"), 100)
	}
	return share(n.Child(a, "spcPct").Attr("", "val"), otherwise) * lineHeight
}

func (t *text) addRow(l line, lineSpace node, squeeze float64) {
	r := row{line: l, top: t.height}
	for len(r.glyphs) > 0 && (r.glyphs[0].blank() || r.glyphs[0].r == '\u00a0') {
		r.x, r.width, r.glyphs = r.x+r.glyphs[0].width, r.width-r.glyphs[0].width, r.glyphs[1:]
	}
	seen := false
	for _, g := range r.glyphs {
		l := &t.looks[g.run]
		r.size, seen = max(r.size, l.nominal), seen || l.edged || l.ink.shows()
	}
	single := cmp.Or(r.size, t.looks[l.run].nominal) * lineSpacing
	r.height = spacing(lineSpace, single, 1)
	if !lineSpace.Child(a, "spcPts").Exists() {
		r.height -= squeeze * single
	}
	if t.height += r.height; seen && r.width > 0 {
		t.rows, t.longest = append(t.rows, r), max(t.longest, len(r.glyphs))
	}
}

// splitWord returns the first word that is wider than a line. An address is
// expected to break, and so are scripts without spaces and letters that are stacked on purpose.
func (t *text) splitWord(glyphs []glyph, room float64) string {
	const longestWord = 24
	var word []rune
	width := 0.0
	for i, g := range glyphs {
		if !g.blank() {
			word, width = append(word, g.r), width+g.width
		}
		if i+1 < len(glyphs) && !breaksBetween(g, glyphs[i+1]) {
			continue
		}
		stacked := room < 2*width/float64(max(len(word), 1)) && !slices.ContainsFunc(word, unicode.IsDigit)
		if width > room && len(word) > 1 && len(word) <= longestWord && !stacked && !slices.ContainsFunc(word, isWide) {
			return string(word)
		}
		word, width = word[:0], 0
	}
	return ""
}

// flowInto moves the rows that do not fit one column on to the next.
func (t *text) flowInto(columns int, pitch float64) {
	column, start, tallest := 0, 0.0, 0.0
	for i := range t.rows {
		r := &t.rows[i]
		if column < columns-1 && r.top > start && r.top+r.height-start > t.room.height() {
			column, start = column+1, r.top
		}
		r.x, r.top = r.x+float64(column)*pitch, r.top-start
		tallest = max(tallest, r.top+r.height)
	}
	t.height = max(tallest, t.height-start)
}

// anchor moves the rows to the top, middle or bottom of the room.
func (t *text) anchor(to string, centred bool) {
	shift := point{t.room.left, t.room.top + (t.room.height()-t.height)*alignment(to)}
	if centred {
		all := nowhere
		for _, r := range t.rows {
			all = all.with(r.ink())
		}
		shift.x = t.room.centre().x - all.centre().x
	}
	t.ink = nowhere
	for i := range t.rows {
		r := &t.rows[i]
		r.x, r.top = r.x+shift.x, r.top+shift.y
		t.ink = t.ink.with(r.ink())
	}
}

// A sample is a letter that stands for some of a text.
type sample struct {
	// at is its middle on the slide, and top and foot are just inside its ends.
	at, top, foot point
	look          *look
	r             rune
	// astray says that it is outside its shape.
	astray bool
}

// samples returns the text's letters, or an even choice of them if they are very many.
func (t *text) samples() []sample {
	const most = 1000
	total := 0
	for _, r := range t.rows {
		total += len(r.glyphs)
	}
	var samples []sample
	n := 0
	for _, r := range t.rows {
		ink := r.ink()
		x := r.x
		for _, g := range r.glyphs {
			if n++; !unicode.IsSpace(g.r) && g.width > 0 && n%(total/most+1) == 0 {
				l := &t.looks[g.run]
				at := func(height float64) point { return point{x + g.width/2, ink.bottom - height*l.nominal} }
				astray := !t.frame.own().has(at(0.05)) || !t.frame.own().has(at(0.55))
				samples = append(samples, sample{t.frame.toSlide(at(0.3)), t.frame.toSlide(at(0.55)), t.frame.toSlide(at(0.05)), l, g.r, astray})
			}
			x += g.width
		}
	}
	return samples
}

// touches reports whether a letter of another text is on this one's letters.
func (t *text) touches(letter sample) bool {
	for _, pt := range [...]point{letter.at, letter.top, letter.foot} {
		if pt = t.frame.fromSlide(pt); t.ink.has(pt) && slices.ContainsFunc(t.rows, func(r row) bool { return r.inkAt(pt) }) {
			return true
		}
	}
	return false
}

// inkAt reports whether a point is on the row's words, and not in a tab or a run of spaces between them.
func (r row) inkAt(pt point) bool {
	if !r.ink().has(pt) {
		return false
	}
	x := r.x
	for i, g := range r.glyphs {
		if x += g.width; x >= pt.x {
			return !g.blank() || g.r == ' ' && !r.glyphs[max(i-1, 0)].blank()
		}
	}
	return false
}
