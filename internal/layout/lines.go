package layout

import (
	"cmp"
	"math"
	"strings"
)

// A glyph is one character, with the index of the run that it is from.
type glyph struct {
	r     rune
	run   int32
	width float64
}

func (g glyph) blank() bool { return g.r == ' ' || g.r == '\t' || g.r == '\n' || g.r == '\u3000' }

// A measure is the room that a paragraph's lines have, counted from the left of their box.
type measure struct {
	// first is where the first line starts, and rest where the others do.
	first, rest, end float64
	tabs             []tabStop
	// tabEvery spaces the stops that follow those in tabs. Zero is an inch.
	tabEvery float64
}

// A tabStop puts a share of the text that follows before itself: none, half or all.
type tabStop struct{ at, before float64 }

// tab returns the width of a tab at x.
func (m measure) tab(x float64, following []glyph) float64 {
	if x < m.rest {
		return m.rest - x
	}
	for _, stop := range m.tabs {
		if stop.at > x {
			for _, g := range following {
				if g.r == '\t' || g.r == '\n' {
					break
				}
				stop.at -= stop.before * g.width
			}
			return max(0, stop.at-x)
		}
	}
	every := cmp.Or(m.tabEvery, 72)
	return every - math.Mod(x, every)
}

// A line is glyphs that start at x. Spaces at its end take no room, and are left off.
type line struct {
	glyphs   []glyph
	x, width float64
	// run is the one that sets the height of a line with no glyphs.
	run int32
}

// breakLines returns at least one line, and sets the width of each tab.
func breakLines(glyphs []glyph, m measure) []line {
	var lines []line
	for start := m.first; ; start = m.rest {
		n := m.fitting(glyphs, start)
		l := line{glyphs: glyphs[:n], x: start}
		forced := n > 0 && glyphs[n-1].r == '\n'
		if n > 0 {
			l.run = glyphs[n-1].run
		} else if len(lines) > 0 {
			l.run = lines[len(lines)-1].run
		}
		for len(l.glyphs) > 0 && l.glyphs[len(l.glyphs)-1].blank() {
			l.glyphs = l.glyphs[:len(l.glyphs)-1]
		}
		for _, g := range l.glyphs {
			l.width += g.width
		}
		lines = append(lines, l)
		if glyphs = glyphs[n:]; len(glyphs) == 0 && !forced {
			return lines
		}
	}
}

// fitting returns how many glyphs go on a line that starts at x.
func (m measure) fitting(glyphs []glyph, x float64) int {
	const noise = 1e-6
	lastBreak := 0
	for i := range glyphs {
		g := &glyphs[i]
		if g.r == '\n' {
			return i + 1
		}
		if g.r == '\t' {
			g.width = m.tab(x, glyphs[i+1:])
		}
		if i > 0 && breaksBetween(glyphs[i-1], *g) {
			lastBreak = i
		}
		if x += g.width; x > m.end+noise && i > 0 && !g.blank() && g.width > 0 {
			return cmp.Or(lastBreak, i)
		}
	}
	return len(glyphs)
}

func breaksBetween(before, after glyph) bool {
	switch {
	case after.blank():
		return false
	case before.blank(), before.r == '\u200b', before.r == '–', before.r == '—':
		return true
	case before.r == '-':
		return after.r < '0' || after.r > '9' // a minus stays with its number
	}
	return (isWide(before.r) || isWide(after.r)) && !strings.ContainsRune("、。，．！？：；）」』】,.!?:;)", after.r)
}
