package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// The sizes under which text is a fault, or is advised against.
const (
	smallest       = 9
	smallestFooter = 7
	advisedSize    = 12
	// Small print is usual for a source or a note, which starts below footnotesFrom of the slide's height.
	smallestFootnote = 8
	footnotesFrom    = 0.85
)

// The contrast that WCAG AA asks of large text, which all text must have here, and of the rest.
const (
	leastContrast   = 3
	advisedContrast = 4.5
	// White with a strong colour reads better than its ratio says, and Office's own themes rely on it.
	leastWithColour = 2.5
	// leastOnColour is for large white text on such a colour.
	leastOnColour = 2
	// The ratio is of lightness alone. Letters of displaySize are also told from their ground by hue, as a green title on white is.
	leastInHue  = 1.7
	displaySize = 24
)

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (s *slide) judgeSize(it *item) {
	size := math.Inf(1)
	for _, r := range it.text.rows {
		for _, g := range r.glyphs {
			if isLetter(g.r) {
				size = min(size, it.text.looks[g.run].nominal)
			}
		}
	}
	size = math.Round(size*10) / 10
	hint, verb := "make it larger", "is"
	if share(it.text.fitting.Attr("", "fontScale"), 1) < 1 {
		hint, verb = hintShorten, "has been shrunk to"
	}
	// A slide under the usual ten inches is enlarged more when it is shown.
	switch shown := size * max(1, 720/max(s.deck.width, s.deck.height)); {
	case shown < smallestFooter, shown < smallest && !it.isFooter():
		isFootnote := it.table == nil && it.text.bounds().top > s.deck.height*footnotesFrom
		borderline := math.Round(shown) >= smallest || isFootnote && shown >= smallestFootnote
		s.reportUnless(borderline, s.fault(it, SmallText, 0, hint, "the text %s %g pt, which is too small to read on a screen", verb, size))
	case shown < advisedSize && !it.isFooter():
		s.advise(s.fault(it, SmallText, 0, hint, "the text %s %g pt; %d pt or more reads better in a room", verb, size, advisedSize))
	}
}

// backdrop returns the colours that a point may have once some items are drawn, if they are known.
func (s *slide) backdrop(items []*item, pt point) (colours []rgb, known bool) {
	const most = 64
	if !s.deck.spend(len(items) * testCost) {
		return nil, false
	}
	colours, known = []rgb{{1, 1, 1}}, true
	lay := func(fill paint, covers verdict) {
		if covers == no || !fill.shows() {
			return
		}
		if covers == yes && fill.opaque() && !known {
			colours, known = []rgb{{0.5, 0.5, 0.5}}, true
		}
		s.deck.spend(len(colours) * len(colours) * len(fill.colours))
		var mixed []rgb
		if covers == perhaps {
			mixed = colours
		}
		for _, c := range fill.colours {
			for _, under := range colours {
				if m := c.over(under); !slices.Contains(mixed, m) {
					mixed = append(mixed, m)
				}
			}
		}
		if colours = mixed; fill.unknown || len(mixed) > most {
			colours, known = nil, false
		}
	}
	lay(s.background, yes)
	for _, it := range items {
		covers := it.covers(pt)
		if it.animated {
			covers = min(covers, perhaps)
		}
		lay(it.fill, covers)
	}
	return colours, known
}

// A pairing is the colours of a letter and of what is behind it, with their contrast to one decimal.
type pairing struct {
	ink, behind rgb
	ratio       float64
}

// least returns the contrast that letters need, to be read in these colours.
func (p pairing) least(l *look) float64 {
	whiteAndColour := func(white, coloured rgb) bool {
		_, saturation, _ := coloured.HSL()
		return white.Luminance() > 0.9 && saturation > 0.3
	}
	switch {
	case l.Size >= displaySize && p.differsInHue(vivid):
		return leastInHue
	case l.isLarge() && whiteAndColour(p.ink, p.behind):
		return leastOnColour
	case whiteAndColour(p.ink, p.behind), whiteAndColour(p.behind, p.ink):
		return leastWithColour
	}
	return leastContrast
}

// isBorderline reports whether letters that miss their contrast can still be read without effort.
// The larger they are, and the more they differ from their ground in hue, the less they need.
func (p pairing) isBorderline(l *look) bool {
	const onDisplay, vividOnDisplay = 2.2, 1.5
	isWhite := p.ink.Luminance() > 0.9
	return p.ratio >= 0.9*leastContrast ||
		p.ratio >= leastOnColour && (l.isLarge() || isWhite) && p.differsInHue(tinted) ||
		l.Size >= displaySize && (p.ratio >= onDisplay && p.hasLight() || p.ratio >= vividOnDisplay && p.differsInHue(vivid))
}

// How far apart two colours are in hue, when one is grey or white and the other is a tint, or vivid.
const tinted, vivid = 0.2, 0.35

// differsInHue reports whether one colour is light and the other coloured. Between dark colours, hue is no help.
func (p pairing) differsInHue(least float64) bool {
	red, green, blue := p.ink[0]-p.behind[0], p.ink[1]-p.behind[1], p.ink[2]-p.behind[2]
	return max(red, green, blue)-min(red, green, blue) >= least && p.hasLight()
}

func (p pairing) hasLight() bool { return max(p.ink.Luminance(), p.behind.Luminance()) >= 0.5 }

// isLarge is as WCAG defines it.
func (l *look) isLarge() bool { return l.Size >= 18 || l.Size >= 14 && l.Bold }

// pairingOf gives a letter the benefit of any doubt: on a gradient, it takes the best of its colours.
func (s *slide) pairingOf(it *item, near []*item, l sample) (best pairing, known bool) {
	self := *it
	self.animated = false // its text comes and goes with it
	behind, known := s.backdrop(append(slices.Clip(near[:slices.Index(near, it)]), &self), l.at)
	if l.look.highlight.opaque() {
		behind, known = []rgb{l.look.highlight.colours[0].rgb}, true
	}
	for _, ink := range l.look.ink.colours {
		for _, b := range behind {
			if ratio := math.Round(ink.over(b).Contrast(b)*10) / 10; ratio >= best.ratio {
				best = pairing{ink.over(b), b, ratio}
			}
		}
	}
	return best, known && !l.look.ink.unknown && !l.look.edged && !l.look.highlight.unknown
}

// isOrnament reports whether text is there as a pattern, not to be read: a watermark, or a huge pale numeral.
func (s *slide) isOrnament(it *item) bool {
	if it.ornament == nil {
		it.ornament = new(false)
		first := it.text.rows[0]
		l := sample{at: it.text.frame.toSlide(first.ink().centre()), look: &it.text.looks[first.glyphs[0].run]}
		faded := len(l.look.ink.colours) > 0 && l.look.ink.colours[0].alpha <= 0.35
		if it.role == "" && (l.look.Size >= 60 || faded && l.look.Size >= 32) {
			pair, known := s.pairingOf(it, s.around(it), l)
			*it.ornament = faded || known && pair.ratio < 2
		}
	}
	return *it.ornament
}

func (s *slide) judgeContrast(it *item, near []*item, samples []sample) {
	const most, hint = 100, "change the colour of the text, or of what is behind it"
	samples = slices.DeleteFunc(slices.Clone(samples), func(l sample) bool {
		return !isLetter(l.r) || !s.edges().has(l.at) || !l.look.ink.shows() || slices.ContainsFunc(near, func(cover *item) bool {
			return cover.index > it.index && cover.solid && cover.covers(l.at) == yes
		})
	})
	var poor, fair []pairing
	judged, plainly := 0, 0
	for i, l := range samples {
		if i%(len(samples)/most+1) != 0 && l.look == samples[i-1].look {
			continue
		}
		pair, known := s.pairingOf(it, near, l)
		switch judged++; {
		case !known:
			s.skip("the contrast of text that is on a picture or chart, has an outline or shadow, or has colours that the file does not define")
		case pair.ratio == 1 && it.isFooter(): // a template hides one in this way, and the slide looks right
			fair = append(fair, pair)
		case pair.ratio < 1.5, pair.ratio < leastContrast && pair.ratio < pair.least(l.look) && !it.isFooter(): // footers are pale on purpose
			if poor = append(poor, pair); !pair.isBorderline(l.look) {
				plainly++
			}
		case (pair.ratio < leastContrast || pair.ratio < advisedContrast && !l.look.isLarge()) && !it.isFooter():
			fair = append(fair, pair)
		}
	}
	worst := func(pairs []pairing) pairing {
		return slices.MinFunc(pairs, func(x, y pairing) int { return cmp.Compare(x.ratio, y.ratio) })
	}
	if len(poor) > 0 && len(poor) >= min(3, judged) {
		w := worst(poor)
		isPageNumber := it.isFooter() && !strings.ContainsFunc(it.text.String(), unicode.IsLetter) // many are meant to recede
		s.reportUnless(plainly < min(3, judged) || isPageNumber, s.fault(it, LowContrast, 0, hint, "#%s text on #%s is hard to read: its contrast is %.1f:1, and should be at least %d:1", w.ink.Colour(), w.behind.Colour(), w.ratio, leastContrast))
	} else if len(fair) > 0 {
		w := worst(fair)
		s.advise(s.fault(it, LowContrast, 0, hint, "#%s text on #%s has a contrast of %.1f:1; WCAG AA asks for %g:1, or %d:1 in large text",
			w.ink.Colour(), w.behind.Colour(), w.ratio, advisedContrast, leastContrast))
	}
}
