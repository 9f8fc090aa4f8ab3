// Package visual draws a visual page in a project's brand: for the editor, as
// SVG, as HTML and as a PowerPoint slide. All four start from one [Picture], so
// text breaks into the same lines in each.
package visual

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/problem"
)

// These are shares of the size of the text, as a slide has them at single spacing. The editor has the same two numbers.
const (
	lineHeight = 1.2
	baseline   = 1.0
)

// Picture is a page that is ready to be drawn.
type Picture struct {
	Canvas scene.Canvas `json:"canvas"`
	Look   Look         `json:"look"`
	Shapes []Shape      `json:"shapes"`

	brand brand.Brand
}

// Look is what a brand gives a page.
type Look struct {
	// Colours has six hex digits for each of the names that a node may use.
	Colours map[scene.Colour]brand.Colour `json:"colours"`
	// FontFamily is for CSS.
	FontFamily string `json:"font_family"`
}

// Shape is a node, with its text wrapped to its width.
type Shape struct {
	scene.Node
	Lines []string `json:"lines,omitempty"`
}

// Draw sets a page in a brand. A page's own theme, if it is a valid one, comes first.
func Draw(page scene.Page, b brand.Brand) Picture {
	if own, err := brand.FromJSON(page.Carried["theme"]); err == nil {
		b = own.Over(b)
	}
	p := Picture{Canvas: page.Canvas, Shapes: make([]Shape, len(page.Nodes)), brand: b}
	p.Look.Colours = map[scene.Colour]brand.Colour{
		"accent": b.Accent, "deep": b.Deep(), "tint": b.Tint(), "ink": b.Ink, "muted": b.Muted, "rule": b.Rule(), "white": brand.White,
	}
	// Carlito has Calibri's widths, and a font that is not known is measured as Arial.
	p.Look.FontFamily = "'" + b.Font + "', Arial, sans-serif"
	if strings.EqualFold(b.Font, "Calibri") {
		p.Look.FontFamily = "Calibri, Carlito, Arial, sans-serif"
	}
	for i, n := range page.Nodes {
		p.Shapes[i].Node = n
		if text := printable(n.Text); text != "" && n.W == 0 {
			p.Shapes[i].Lines = strings.Split(text, "\n")
		} else if text != "" {
			p.Shapes[i].Lines = layout.Font{Name: b.Font, Size: n.FontSize(), Bold: n.Bold}.Wrap(text, n.W)
		}
	}
	return p
}

// printable makes a space of each character that XML cannot hold, or that the exports would each set differently.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// height gives text that needs more room than its box that room.
func (s Shape) height() float64 { return max(s.H, float64(len(s.Lines))*lineHeight*s.FontSize()) }

func (s Shape) outline() scene.Colour {
	if s.Type == scene.Line {
		return cmp.Or(s.Stroke, "ink")
	}
	return s.Stroke
}

func (s Shape) radius() float64 { return min(s.Radius, s.W/2, s.H/2) }

func orOne(value *float64) float64 {
	if value == nil {
		return 1
	}
	return *value
}

func (l Look) hex(c scene.Colour) string {
	return strings.ToUpper(cmp.Or(string(l.Colours[c]), string(c)))
}

// Format is a kind of export. Its value is the extension of its file.
type Format string

// The formats.
const (
	SVG        Format = "svg"
	HTML       Format = "html"
	PowerPoint Format = "pptx"
)

// Formats lists them all.
func Formats() []Format { return []Format{SVG, HTML, PowerPoint} }

// Name returns the name of the file that a page is exported to.
func (f Format) Name(page string) string { return stem(page) + "." + string(f) }

func stem(page string) string { return page[:len(page)-len(scene.Extension)] }

// Export returns the picture of the page that has a name, as a file.
func (p Picture) Export(f Format, page string) ([]byte, error) {
	title := stem(page[strings.LastIndex(page, "/")+1:])
	switch f {
	case SVG:
		return p.svg(title), nil
	case HTML:
		return p.html(title), nil
	case PowerPoint:
		return p.slide()
	}
	return nil, problem.New("bad_input", "a page cannot be exported as %s", strconv.Quote(string(f))).WithHint("choose svg, html or pptx")
}
