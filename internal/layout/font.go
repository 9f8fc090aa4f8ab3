// Package layout measures text, and finds what looks wrong on a deck's slides.
//
// [Font] measures with widths that are built in, so a result never depends on
// the fonts that a machine has. [Check] lays out each slide with them, and
// [Worsened] compares two versions of a deck. All lengths are in points.
package layout

import "strings"

// lineSpacing is the height of a line as a share of its size. PowerPoint uses it for every typeface.
const lineSpacing = 1.2

// Font is a typeface, by the name that Office gives it, at a size.
type Font struct {
	Name         string
	Size         float64
	Bold, Italic bool
}

// LineHeight returns the distance from one line to the next, at single spacing.
func (f Font) LineHeight() float64 { return f.Size * lineSpacing }

// Width returns the width of text on one line, without kerning.
func (f Font) Width(text string) float64 {
	face, total := f.face(), 0.0
	for _, r := range text {
		em, _ := face.advance(r)
		total += em * f.Size
	}
	return total
}

// Wrap breaks text into lines no wider than width, as PowerPoint does: at \n,
// after spaces and hyphens, and inside a word that is too long for a line.
func (f Font) Wrap(text string, width float64) []string {
	var lines []string
	for _, l := range breakLines(f.glyphs(text), measure{end: width}) {
		var b strings.Builder
		for _, g := range l.glyphs {
			b.WriteRune(g.r)
		}
		lines = append(lines, b.String())
	}
	return lines
}

func (f Font) glyphs(text string) []glyph {
	face := f.face()
	glyphs := make([]glyph, 0, len(text))
	for _, r := range text {
		em, _ := face.advance(r)
		glyphs = append(glyphs, glyph{r: r, width: em * f.Size})
	}
	return glyphs
}
