package author

import (
	"strings"

	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/office/compose"
)

// ruler measures as the layout check does, so that what is fitted passes it.
// It also leaves room for the wide font that stands in where a reader lacks the right one.
type ruler struct{}

func fontsFor(f compose.Font) []layout.Font {
	fonts := []layout.Font{{Name: f.Name, Size: f.Size, Bold: f.Bold}}
	switch f.Name {
	case "Calibri", "Cambria", "Arial", "Helvetica", "Times New Roman", "Courier New": // every system has these, or fonts with their widths
		return fonts
	}
	return append(fonts, layout.Font{Name: "DejaVu Sans", Size: f.Size, Bold: f.Bold})
}

func (ruler) Width(f compose.Font, text string) (width float64) {
	for _, font := range fontsFor(f) {
		width = max(width, font.Width(text))
	}
	return width
}

func (ruler) Lines(f compose.Font, text string, width float64) int {
	lines := 1
	for _, font := range fontsFor(f) {
		if strings.ContainsAny(text, "\n\t") || font.Width(text) > width {
			lines = max(lines, len(font.Wrap(text, width)))
		}
	}
	return lines
}
