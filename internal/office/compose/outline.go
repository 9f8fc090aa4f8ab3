package compose

import (
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// SlideOutline is a slide of an existing deck, less its words.
type SlideOutline struct {
	ID string
	// Look changes when a shape is added, moved or restyled, and not when the deck is only saved again.
	Look string
	// Footer is the text at its foot, and Numbered says that it shows its number.
	Footer   string
	Numbered bool
}

// Outline lists a deck's slides, in order.
func Outline(deck []byte) ([]SlideOutline, error) {
	a, main, err := openArchive(deck, "presentationml", true)
	if err != nil {
		return nil, err
	}
	var slides []SlideOutline
	for listed := range a.root(main).Child(presentation, "sldIdLst").Children() {
		s := outlineOf(a.root(a.target(main, listed.Attr(xmlscan.Relationships, "id"))))
		s.ID = listed.Attr("", "id")
		slides = append(slides, s)
	}
	return slides, a.err
}

func outlineOf(slide xmltree.Node) (s SlideOutline) {
	var shapes markup
	styles := map[string]bool{slide.Attr("", "show"): true}
	for n := range slide.Child(presentation, "cSld").Descendants() {
		switch name := n.Local(); name {
		case "sp", "pic", "graphicFrame", "cxnSp", "grpSp":
			shapes.add(name + " ")
			_, kind := placeholderOf(n)
			s.Numbered = s.Numbered || kind == "sldNum"
			for text := range n.Descendants() {
				if kind == "ftr" && text.Is(drawing, "t") {
					s.Footer += text.Text()
				}
			}
		case "off", "ext", "gridCol":
			// A table's height is worked out afresh on saving, and a group with no size may be given one of zero.
			shapes.add(strings.TrimLeft(n.Attr("", "x")+n.Attr("", "y")+n.Attr("", "cx")+n.Attr("", "w"), "0"))
		case "rPr":
			for _, attribute := range []string{"sz", "b", "i", "u", "strike"} {
				if value := n.Attr("", attribute); value != "" {
					styles[attribute+value] = true
				}
			}
		case "srgbClr", "schemeClr":
			styles[n.Attr("", "val")] = true
		}
	}
	s.Look = shapes.String() + strings.Join(slices.Sorted(maps.Keys(styles)), " ")
	return s
}
