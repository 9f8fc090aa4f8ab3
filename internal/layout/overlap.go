package layout

import (
	"cmp"
	"slices"
)

// judgeOverlap finds text that other text is written across, or that something hides.
func (s *slide) judgeOverlap(it *item, near []*item, samples []sample) {
	const hint = "move one of them, or make it smaller"
	for _, other := range near {
		if other == it || it.animated || other.animated || it.table != nil && other.table == it.table || s.explained(it, other) {
			continue
		}
		hidden := 0
		if other.index > it.index && other.solid {
			hidden = count(samples, func(l sample) bool { return other.covers(l.at) == yes })
		}
		switch {
		case hidden == len(samples) && (it.isTitle() || it.isFooter()): // covered on purpose
			return
		case hidden >= min(2, len(samples)) && hidden > 0:
			isOldHeading := hidden == len(samples) && other.isTitle() && it.role == "" && it.table == nil
			s.reportUnless(isOldHeading, s.fault(it, Overlap, float64(hidden), hint, "the text is hidden behind %s", cmp.Or(other.table, other).label()))
			return
		case other.text != nil && (other.index < it.index || !other.own) && !other.overflows:
			if n := s.collide(it, other, samples); n > 0 {
				s.report(it, Overlap, float64(n), hint, "the text is written across %s", other.label())
				return
			}
		case other.chart && other.own && it.role != "" && !it.isFooter():
			middle := other.bounds().inset(other.frame.width/8, other.frame.height/8)
			if n := count(samples, func(l sample) bool { return middle.has(l.at) }); n > len(samples)/3 {
				s.report(it, Overlap, float64(n), hint, "the text is written across %s", other.label())
				return
			}
		}
	}
}

// explained reports whether two items meet because a table grew, which is a fault already.
func (s *slide) explained(x, y *item) bool {
	x, y = cmp.Or(x.table, x), cmp.Or(y.table, y)
	return slices.Contains(s.stretched, [2]*item{x, y}) || slices.Contains(s.stretched, [2]*item{y, x})
}

// collide counts the letters of one text that are seen on another's. It is 0 if they merely graze.
func (s *slide) collide(it, other *item, letters []sample) int {
	if !s.deck.spend(len(letters)*(len(other.text.rows)+other.text.longest)) || other.text.distorted || s.isOrnament(other) {
		return 0
	}
	// A copy just beside a text is its shadow.
	if s.deck.spend(4*glyphCost) && it.text.String() == other.text.String() {
		x, y := it.text.bounds(), other.text.bounds()
		if apart, _ := x.beyond(y); apart < it.text.rows[0].size/8 {
			return 0
		}
	}
	between := s.items[min(it.index, other.index)+1 : max(it.index, other.index)+1]
	n := count(letters, func(l sample) bool {
		return isLetter(l.r) && s.edges().has(l.at) && other.text.touches(l) && s.deck.spend(len(between)) &&
			!slices.ContainsFunc(between, func(cover *item) bool { return cover.solid && cover.covers(l.at) == yes })
	})
	if n < min(2, len(letters)) {
		return 0
	}
	return n
}
