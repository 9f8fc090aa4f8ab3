package docx

import (
	"cmp"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const (
	twipsPerPoint = 20
	// levels is how many depths of heading and of list Word has.
	levels = 9
	// maxStyleChain bounds how far a style inherits; it also ends a circle of styles.
	maxStyleChain = 32
)

// format is the formatting that matters to what a paragraph means.
type format struct {
	// named is the role that the name of a built-in style gives.
	named doc.Role
	// outline is a heading's depth from 1, and 0 for body text.
	outline         int
	listLevel       int
	left, firstLine float64 // in points
	characters
}

// characters is the formatting that matters to how digits are read.
type characters struct {
	raised, hidden bool
	lift           float64 // in points
}

func (f format) role() doc.Role {
	if f.named == doc.Plain && f.outline > 0 {
		return doc.Heading
	}
	return f.named
}

func (f format) indent() int { return flow.Indent(f.left + f.firstLine) }

// styles resolves the styles of a document as they are asked for.
type styles struct {
	byID     map[string]xmltree.Node
	resolved map[string]format
	normal   string // the id of the style of a paragraph that names none
}

func newStyles(root xmltree.Node) *styles {
	s := &styles{byID: map[string]xmltree.Node{}, resolved: map[string]format{}}
	for n := range root.All(w, "style") {
		id := n.Attr(w, "styleId")
		s.byID[id] = n
		if n.Attr(w, "type") == "paragraph" && flow.True(n.Attr(w, "default")) {
			s.normal = id
		}
	}
	return s
}

func (s *styles) paragraph(properties xmltree.Node) format {
	return s.style(cmp.Or(value(properties, "pStyle"), s.normal), 0).with(properties)
}

// run returns the formatting of a run in a paragraph whose text has the given formatting.
func (s *styles) run(inherited characters, properties xmltree.Node) characters {
	if id := value(properties, "rStyle"); id != "" {
		styled := s.style(id, 0).characters
		// Hiding is a toggle: two styles that both hide cancel each other.
		inherited = characters{inherited.raised || styled.raised, inherited.hidden != styled.hidden, cmp.Or(styled.lift, inherited.lift)}
	}
	return inherited.with(properties)
}

func (s *styles) style(id string, depth int) format {
	f, ok := s.resolved[id]
	if ok || id == "" || depth == maxStyleChain {
		return f
	}
	n := s.byID[id]
	// Ids are translated, but the names of built-in styles are stored in English.
	f = s.style(value(n, "basedOn"), depth+1).called(cmp.Or(value(n, "name"), id)).with(n.Child(w, "pPr"))
	f.characters = f.characters.with(n.Child(w, "rPr"))
	s.resolved[id] = f
	return f
}

// called returns f as the format of the style with this name.
func (f format) called(name string) format {
	name = strings.ToLower(strings.ReplaceAll(name, " ", ""))
	family := strings.TrimRight(name, "0123456789")
	switch number := name[len(family):]; {
	case family == "heading" && number != "", name == "title":
		f.named, f.outline = doc.Plain, flow.Number(number, 1, levels)
	case name == "subtitle":
		f.outline = 0
	case name == "caption":
		f.named = doc.Caption
	case family == "toc" && number != "", name == "tableoffigures":
		f.named = doc.Contents
	}
	return f
}

// with returns f overridden by a w:pPr.
func (f format) with(properties xmltree.Node) format {
	for n := range properties.Children() {
		switch n.In(w) {
		case "outlineLvl":
			// Levels count from 0, and the one after the last means body text.
			f.outline = (flow.Number(n.Attr(w, "val"), 0, levels) + 1) % (levels + 1)
		case "numPr":
			f.listLevel = flow.Number(value(n, "ilvl"), 0, levels-1)
		case "ind":
			if left := cmp.Or(n.Attr(w, "left"), n.Attr(w, "start")); left != "" {
				f.left = flow.Points(left, twipsPerPoint)
			}
			if hanging := n.Attr(w, "hanging"); hanging != "" {
				f.firstLine = -flow.Points(hanging, twipsPerPoint)
			} else if first := n.Attr(w, "firstLine"); first != "" {
				f.firstLine = flow.Points(first, twipsPerPoint)
			}
		}
	}
	return f
}

// with returns c overridden by a w:rPr.
func (c characters) with(properties xmltree.Node) characters {
	for n := range properties.Children() {
		switch n.In(w) {
		case "vertAlign":
			c.raised = n.Attr(w, "val") == "superscript" || n.Attr(w, "val") == "subscript"
		case "vanish":
			c.hidden = !flow.False(n.Attr(w, "val"))
		case "position":
			c.lift = flow.Points(n.Attr(w, "val"), 2)
		}
	}
	return c
}
