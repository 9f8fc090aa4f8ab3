package layout

import (
	"cmp"
	"math"
	"slices"
	"unicode"
)

// slack is how far something may cross an edge before anyone would notice.
const slack = 2

const (
	hintShorten = "shorten the text, or make its box larger"
	hintMove    = "move or resize it so that it is all on the slide"
)

func (s *slide) edges() rect { return rect{0, 0, s.deck.width, s.deck.height} }

// holds reports whether an item's box is on the slide.
func (s *slide) holds(it *item) bool {
	off, _ := it.bounds().beyond(s.edges())
	return off <= slack
}

// judgeFit reports whether a text is too much for its box in a way that shows.
func (s *slide) judgeFit(it *item, near []*item, samples []sample) bool {
	t := it.text
	if t.split != "" && it.form.preset != "" { // a freeform may set its text wider than itself
		s.report(it, Overflow, 0, "make the box or column wider, or the text smaller", "%q is wider than its box, and breaks across lines", t.split)
		return true
	}
	spill, side := t.ink.beyond(t.frame.own())
	if it.table != nil || spill <= slack { // a cell's row grows instead
		return false
	}
	fault := func(consequence string) Fault {
		hint := hintShorten
		if t.fitting.Local() == "normAutofit" {
			hint += "; PowerPoint shrinks it to fit only once it is edited"
		}
		return s.fault(it, Overflow, spill, hint, "the text runs %.0f pt past the %s of its box%s", spill, side, consequence)
	}
	// A box that is set to grow is judged as if it had: only by what its text then meets.
	grows, seen := t.fitting.Local() == "spAutoFit", s.edgeShows(it, near)
	lineHeight := t.rows[len(t.rows)-1].height
	if seen || t.wraps && len(t.rows) > 1 && !grows {
		s.tight = append(s.tight, fault(""))
	}
	consequence := s.consequence(it, near, samples)
	// Where one line is taller than a box that cannot be seen, the box only says where the line goes.
	farOut := t.wraps && len(t.rows) > 1 && spill > 1.5*lineHeight
	if consequence == "" && (grows || !seen && !farOut) {
		return false
	}
	// People let a body run on into the empty room below it, and nothing shows.
	hasRoom := t.bounds().bottom < s.deck.height-lineHeight
	borderline := consequence == "" && !seen && hasRoom && !it.isTitle() && spill < it.frame.height/2
	return s.reportUnless(borderline, fault(consequence))
}

// edgeShows reports whether a shape can be told from what is behind it.
func (s *slide) edgeShows(it *item, near []*item) bool {
	if it.bordered || it.fill.unknown {
		return true
	}
	behind, known := s.backdrop(near[:slices.Index(near, it)], it.frame.centre)
	return slices.ContainsFunc(it.fill.colours, func(c colour) bool {
		return !known && c.alpha > 0 || slices.ContainsFunc(behind, func(b rgb) bool { return c.over(b).Contrast(b) > 1.04 })
	})
}

// consequence says what the letters that are outside their box run into, or "".
func (s *slide) consequence(it *item, near []*item, samples []sample) string {
	astray := slices.DeleteFunc(slices.Clone(samples), func(l sample) bool { return !l.astray })
	if len(astray) == 0 {
		return ""
	}
	if s.holds(it) && slices.ContainsFunc(astray, func(l sample) bool { return !s.edges().has(l.at) }) {
		return ", and off the slide"
	}
	for _, other := range near {
		if other == it || it.animated || other.animated {
			continue
		}
		if other.text != nil && s.collide(it, other, astray) > 0 {
			return ", into " + other.label()
		}
		on := count(astray, func(l sample) bool { return other.covers(l.at) == yes })
		shared := other.bounds().within(it.bounds()).area() / it.bounds().area()
		switch {
		case !other.own || other.table != nil:
		case other.kind == shapeItem && !s.edgeShows(other, near), other.kind == pictureItem && !other.solid:
		case other.kind == shapeItem && other.form.preset == "rect" && shared > 0.9 && other.index < it.index && len(astray)-on > 1:
			return ", and out of " + other.label()
		case shared < 0.1 && on > 2 && other.kind != graphicItem:
			return ", into " + other.label()
		}
	}
	return ""
}

func count(samples []sample, is func(sample) bool) (n int) {
	for _, l := range samples {
		if is(l) {
			n++
		}
	}
	return n
}

// judgeEdges finds text that the slide's edges cut off.
func (s *slide) judgeEdges(it *item) {
	if distance, side := it.text.bounds().beyond(s.edges()); distance > slack && it.table == nil && !it.animated {
		s.report(it, OffSlide, distance, hintMove, "the text runs %.0f pt off the %s of the slide", distance, side)
	}
}

// judgeUnseen finds text that is wholly off the slide, unless it waits there to move on, or is a title for screen readers alone.
func (s *slide) judgeUnseen(it *item) {
	if _, side := it.text.bounds().beyond(s.edges()); it.table == nil && !it.animated && !s.morphs && !it.isTitle() {
		s.report(it, OffSlide, 0, "move it on to the slide, or delete it", "the text is beyond the %s of the slide, where nobody will see it", side)
	}
}

// judgeGraphic finds a chart or picture that is cut off. Their edges are often blank, and pictures bleed on purpose.
func (s *slide) judgeGraphic(it *item) {
	box := it.bounds()
	shown := box.within(s.edges())
	lost := 1 - shown.area()/box.area()
	distance, side := box.beyond(s.edges())
	bleeds := shown.width() >= s.deck.width-slack || shown.height() >= s.deck.height-slack
	if !it.animated && !s.morphs && (it.chart && lost > 0.08 || (it.kind == graphicItem || it.solid && !bleeds) && lost > 0.25) {
		s.report(it, OffSlide, distance, hintMove, "it runs %.0f pt off the %s of the slide", distance, side)
		s.faults[len(s.faults)-1].Blocking = it.kind == graphicItem
	}
}

// judgeTable finds a table that is too large for the slide, or that its text has stretched over something.
func (s *slide) judgeTable(it *item) {
	const hint = "shorten its text, widen its columns, or move some rows to another slide"
	box := it.bounds()
	stretch := rect{box.left, box.bottom - it.grown, box.right, box.bottom}
	distance, side := box.beyond(s.edges())
	switch {
	case it.animated:
		return
	case distance > slack && side == "bottom" && stretch.top <= s.deck.height+slack:
		s.report(it, TableHeight, distance, hint, "its rows grow to hold their text, and the table runs %.0f pt off the bottom of the slide", distance)
		return
	case distance > slack && (!s.morphs || box.within(s.edges()).area() > 0):
		s.report(it, OffSlide, distance, hintMove, "the table runs %.0f pt off the %s of the slide", distance, side)
		return
	}
	for _, other := range s.around(it) {
		occupied := other.bounds()
		if other.text != nil && other.table == nil {
			occupied = other.text.bounds()
		} else if other.kind != tableItem && other.kind != graphicItem && (other.kind != pictureItem || !other.solid) {
			continue
		}
		shared := occupied.within(stretch)
		if other != it && !other.animated && occupied.top >= stretch.top-slack && shared.width() > slack && shared.height() > 2*slack {
			s.report(it, TableHeight, it.grown, hint, "its rows grow by %.0f pt to hold their text, and the table runs into %s", it.grown, other.label())
			s.stretched = append(s.stretched, [2]*item{it, other})
		}
	}
}

// isHeadline reports whether an item is a line of large words in the top half of the slide, which reads as its title.
func (s *slide) isHeadline(it *item) bool {
	const size = 32
	if !s.deck.spend(1) || it.role != "" || it.table != nil || it.text == nil || len(it.text.rows) > 1 {
		return false
	}
	line, at := it.text.rows[0], it.text.bounds().centre()
	return line.size >= size && unicode.IsLetter(line.glyphs[0].r) && s.edges().has(at) && at.y < s.deck.height/2
}

// judgeEmpty finds a title that was left empty, unless something else has taken its place.
func (s *slide) judgeEmpty(it *item) {
	if !it.isTitle() || slices.ContainsFunc(s.items, s.isHeadline) {
		return
	}
	for _, other := range s.around(it) {
		taken := other.bounds().within(it.bounds()).area() > it.bounds().area()/2 && other.kind != shapeItem
		if other.text != nil {
			ink := other.text.bounds()
			taken = it.bounds().has(ink.centre()) || ink.within(it.bounds()).area() > it.bounds().area()/4
		}
		if other.own && taken {
			return
		}
	}
	s.reportUnless(s.seemsTitled(it), s.fault(it, EmptyTitle, 0, "give the slide a title, or use a layout that has none", "the title is empty"))
}

// seemsTitled reports whether other words may pass for an empty title: any in its place, as a
// layout's are; a heading that is the highest text on the slide; or a centred statement that is the only text.
func (s *slide) seemsTitled(title *item) bool {
	const headingSize, headingLines = 24, 2
	var texts []*item
	for _, it := range s.items {
		if s.deck.spend(1) && it.text != nil && !it.isFooter() && s.edges().has(it.text.bounds().centre()) {
			texts = append(texts, it)
		}
	}
	if len(texts) == 0 {
		return false
	}
	top := slices.MinFunc(texts, func(x, y *item) int { return cmp.Compare(x.text.bounds().top, y.text.bounds().top) })
	rows, at := top.text.rows, top.text.bounds().centre()
	if top.table != nil || len(rows) > headingLines || !unicode.IsLetter(rows[0].glyphs[0].r) {
		return false
	}
	isCentred := math.Abs(at.x-s.deck.width/2) < s.deck.width/10
	return title.bounds().has(at) || rows[0].size >= headingSize && at.y < s.deck.height/4 || len(texts) == 1 && isCentred
}
