// Package scene is the format of a visual page: a canvas, and a list of
// rectangles, ellipses, lines and text from back to front.
//
// [Parse] reads a file and [Page.Bytes] writes one. [Read] and [Splice] treat it
// as a document, whose text is changed in place. A [Draft] is a page that is
// being edited, with its history. Lengths are pixels, at 96 to the inch.
package scene

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Extension ends the name of every page.
const Extension = ".scene.json"

// The limits of a page.
const (
	MaxNodes = 2000
	// MaxText is in characters, for each node.
	MaxText = 2000
	MaxSize = 16 << 20
)

// IsPage reports whether a file's name is that of a page.
func IsPage(name string) bool { return strings.HasSuffix(strings.ToLower(name), Extension) }

// Page is one visual page.
type Page struct {
	Canvas Canvas `json:"canvas"`
	Nodes  []Node `json:"nodes"`
	// Carried are theme, which overrides the project's brand, and what Workroom writes for itself. All are kept as they are.
	Carried map[string]json.RawMessage `json:"carried,omitempty"`
}

// Canvas is a page's size.
type Canvas struct {
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// SlideCanvas is the size of a widescreen slide, which a page has unless it is given another.
func SlideCanvas() Canvas { return Canvas{1280, 720} }

// Type is what a node draws.
type Type string

// The types of node.
const (
	Rect    Type = "rect"
	Ellipse Type = "ellipse"
	Line    Type = "line"
	Text    Type = "text"
)

// Colour is six hex digits, or one of [BrandColours].
type Colour string

// BrandColours are the names that follow the project's brand.
func BrandColours() []Colour {
	return []Colour{"accent", "deep", "tint", "ink", "muted", "rule", "white"}
}

// Node is one shape. X, Y, W and H are its box, which Rotate turns clockwise about its centre.
type Node struct {
	ID   string  `json:"id"`
	Type Type    `json:"type"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	W    float64 `json:"w"`
	H    float64 `json:"h"`

	Rotate      float64  `json:"rotate,omitempty"`
	Opacity     *float64 `json:"opacity,omitempty"`
	Fill        Colour   `json:"fill,omitempty"`
	Stroke      Colour   `json:"stroke,omitempty"`
	StrokeWidth *float64 `json:"stroke_w,omitempty"`
	Radius      float64  `json:"radius,omitempty"`
	// Flip makes a line rise across its box, where it would fall.
	Flip bool `json:"flip,omitempty"`

	Text   string  `json:"text,omitempty"`
	Size   float64 `json:"size,omitempty"`
	Colour Colour  `json:"color,omitempty"`
	Bold   bool    `json:"bold,omitempty"`
	Align  string  `json:"align,omitempty"`
	// Template is Workroom's. It is kept until the text is edited.
	Template string `json:"template,omitempty"`

	// Figures are in order. Only a draft has them: a file's links are kept outside it.
	Figures []Figure `json:"figures,omitempty"`
}

// Figure is a stretch of a node's text that stays the same figure while the words around it are edited.
type Figure struct {
	// At counts the code points before it.
	At   int    `json:"at"`
	Text string `json:"text"`
	// Link names it to whoever keeps the draft.
	Link string `json:"link"`
}

// FontSize is the size of a node's text.
func (n Node) FontSize() float64 { return cmp.Or(n.Size, 24) }

// Index returns where the node with an id is, or -1.
func (p Page) Index(id string) int {
	for i := range p.Nodes {
		if p.Nodes[i].ID == id {
			return i
		}
	}
	return -1
}

// Bytes returns the page as a file, with a line for each node.
func (p Page) Bytes() []byte {
	out := append([]byte("{\n  \"version\": 1,\n  \"canvas\": "), encode(p.Canvas)...)
	for _, name := range carried {
		if value := p.Carried[name]; value != nil {
			out = slices.Concat(out, []byte(",\n  \""+name+"\": "), encode(value))
		}
	}
	out = append(out, ",\n  \"nodes\": ["...)
	for i, n := range p.Nodes {
		if n.Figures = nil; i > 0 {
			out = append(out, ',')
		}
		out = append(append(out, "\n    "...), encode(n)...)
	}
	return append(out, "\n  ]\n}\n"...)
}

// encode leaves <, > and & as they are, since people read these files.
func encode(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a page holds only finite numbers, text and valid JSON
	return []byte(strings.TrimSuffix(out.String(), "\n"))
}
