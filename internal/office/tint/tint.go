// Package tint makes the private copies of a document from which its pages are drawn.
//
// A drawn page is only letters at places: nothing on it says which of twenty
// equal numbers is which. So a second copy is drawn too, in which each paragraph
// has a colour of its own. Colour moves nothing, so the colour of a letter in
// that drawing names the paragraph of the letter at the same place in the first.
//
// Both copies show the text that tieout reads, and can reach nothing outside
// themselves: tracked changes are accepted, fields keep their saved results,
// hidden slides are shown, and links to other files and to the web lead nowhere.
package tint

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const (
	w = xmlscan.Word
	a = xmlscan.Drawing
	p = xmlscan.Presentation
	c = "http://schemas.openxmlformats.org/drawingml/2006/chart"
)

// Copies are a document's two private copies, and the text that they show.
type Copies struct {
	*doc.Document
	// Plain looks like the document. Tinted has each paragraph in its [Colour].
	Plain, Tinted []byte
}

// Colour is red, green and blue, as 0xRRGGBB. The zero Colour is no tint.
type Colour uint32

// firstColour keeps the tints clear of black, which most untinted text is.
const firstColour = 0x100001

func colourOf(paragraph int) Colour { return Colour(firstColour + paragraph) }

// Paragraph returns the index in Document.Paragraphs that a colour stands for.
// It is out of range for most colours that are not tints.
func (colour Colour) Paragraph() int { return int(colour) - firstColour }

func (colour Colour) String() string { return fmt.Sprintf("%06X", uint32(colour)) }

// Make makes the copies of a package whose text has been read.
func Make(pkg *opc.Package, text *flow.Text) (*Copies, error) {
	parts, err := cutLinks(pkg)
	if err != nil {
		return nil, err
	}
	trees, err := treesOf(pkg, text)
	if err != nil {
		return nil, err
	}
	build := func(colours palette) ([]byte, error) {
		for name, tree := range trees {
			out := copier{palette: colours, frozen: frozenFields(tree.Root())}
			out.element(tree.Root(), 0)
			parts[name] = tree.WithRoot(out.Bytes())
		}
		return pkg.Rewrite(parts)
	}
	copies := &Copies{Document: text.Document}
	if copies.Plain, err = build(palette{}); err == nil {
		copies.Tinted, err = build(paletteOf(text))
	}
	return copies, err
}

// palette gives the colours of paragraph elements, and of the elements that hold charts' points.
type palette map[xmltree.Node]Colour

func paletteOf(text *flow.Text) palette {
	colours := palette{}
	for i, stored := range text.Shown {
		if stored == nil {
			continue
		}
		colours[stored.Node] = colourOf(i)
		for _, twin := range stored.Copies() {
			colours[twin.Node] = colourOf(i)
		}
	}
	for i, value := range text.Slots {
		if point := &text.Paragraphs[i]; point.Form == doc.Number {
			for _, spot := range value.Spots {
				colours[spot.Node] = colourOf(i)
			}
		}
	}
	return colours
}

// maxNodes bounds a part that is parsed here, and that reading the text did not parse.
const maxNodes = 10_000_000

// treesOf returns, by name, the parts that hold text or points, and every slide.
func treesOf(pkg *opc.Package, text *flow.Text) (map[string]*xmltree.Tree, error) {
	trees := map[string]*xmltree.Tree{}
	for _, stored := range text.Stored {
		trees[stored.Node.Tree().Part] = stored.Node.Tree()
	}
	for _, value := range text.Slots {
		for _, spot := range value.Spots {
			trees[spot.Node.Tree().Part] = spot.Node.Tree()
		}
	}
	main, _, err := pkg.Main()
	if err != nil {
		return nil, err
	}
	related, err := pkg.Relationships(main)
	if err != nil {
		return nil, err
	}
	// A slide with no text may be hidden too, and a body with none may hold a field.
	for _, rel := range append(related, opc.Relationship{Target: main}) {
		if (rel.Type == "slide" || rel.Target == main) && trees[rel.Target] == nil && pkg.Has(rel.Target) {
			if trees[rel.Target], err = parse(pkg, rel.Target); err != nil {
				return nil, err
			}
		}
	}
	return trees, nil
}

func parse(pkg *opc.Package, part string) (*xmltree.Tree, error) {
	content, err := pkg.Read(part)
	if err != nil {
		return nil, err
	}
	tree, err := xmltree.Parse(part, content, maxNodes)
	if err != nil {
		return nil, opc.Damaged("in the part %s, %w", part, err)
	}
	return tree, nil
}

// nowhere is the name of a file that the private folder does not have.
const nowhere = "not-followed"

// cutLinks returns the lists of relationships that lead outside the package, with those leading nowhere.
func cutLinks(pkg *opc.Package) (map[string][]byte, error) {
	lists := map[string][]byte{}
	seen := map[string]bool{"": true}
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		related, err := pkg.Relationships(queue[0])
		if err != nil {
			return nil, err
		}
		for _, rel := range related {
			if !rel.External && !seen[rel.Target] {
				seen[rel.Target], queue = true, append(queue, rel.Target)
			}
		}
		if !slices.ContainsFunc(related, func(rel opc.Relationship) bool { return rel.External }) {
			continue
		}
		tree, err := parse(pkg, opc.RelationshipsPart(queue[0]))
		if err != nil {
			return nil, err
		}
		targets := map[xmltree.Spot]string{}
		for rel := range tree.Root().Children() {
			outside := func(r opc.Relationship) bool { return r.External && r.ID == rel.Attr("", "Id") }
			if rel.Attr("", "Target") != "" && slices.ContainsFunc(related, outside) {
				targets[xmltree.Spot{Node: rel, Attribute: "Target"}] = nowhere
			}
		}
		if lists[tree.Part], err = tree.Set(targets); err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// copier writes a part again.
type copier struct {
	bytes.Buffer
	palette palette
	// frozen are the marks and instructions of the fields that are to keep their saved results.
	frozen map[xmltree.Node]bool
}

// element writes n, which is inside a paragraph of the given colour.
func (out *copier) element(n xmltree.Node, colour Colour) {
	switch {
	case out.frozen[n] || isLeftOut(n):
	case isWrapper(n):
		out.inside(n, colour)
	case n.Is(w, "p"), n.Is(a, "p"):
		out.around(n, func() { out.inside(n, out.palette[n]) })
	case colour != 0 && n.Is(w, "r") && showsText(n):
		out.wordRun(n, colour)
	case colour != 0 && (n.Is(a, "r") || n.Is(a, "fld")):
		out.drawingRun(n, colour)
	case n.Is(c, "ser") && len(out.palette) > 0:
		out.series(n)
	case n.Is(p, "sld"):
		out.Write(withoutAttributes(n.StartTag(), "show"))
		out.inside(n, colour)
		out.Write(n.EndTag())
	case n.Local() == "imagedata" || n.Local() == "fill" || n.Local() == "image": // older drawings may name a file themselves
		out.Write(withoutAttributes(n.StartTag(), "src", "href", "althref"))
		out.inside(n, colour)
		out.Write(n.EndTag())
	case len(n.EndTag()) == 0:
		out.Write(n.StartTag())
	default:
		out.around(n, func() { out.inside(n, colour) })
	}
}

// inside writes what is between n's tags.
func (out *copier) inside(n xmltree.Node, colour Colour) {
	if len(n.EndTag()) == 0 {
		return
	}
	for before, child := range n.Contents() {
		out.Write(before)
		if child.Exists() {
			out.element(child, colour)
		}
	}
}

// around writes n's tags, and between them whatever content writes.
func (out *copier) around(n xmltree.Node, content func()) {
	if start, empty := bytes.CutSuffix(n.StartTag(), []byte("/>")); empty {
		fmt.Fprintf(out, "%s>", start)
		content()
		fmt.Fprintf(out, "</%s%s>", n.Prefix(), n.Local())
		return
	}
	out.Write(n.StartTag())
	content()
	out.Write(n.EndTag())
}

// withoutAttributes returns a start tag less the attributes that have these local names.
func withoutAttributes(tag []byte, names ...string) []byte {
	end := bytes.IndexAny(tag, " \t\r\n/>")
	kept, rest := slices.Clone(tag[:end]), tag[end:]
	for {
		open := bytes.IndexAny(rest, `"'`)
		if open < 0 {
			return append(kept, rest...)
		}
		end = open + 2 + bytes.IndexByte(rest[open+1:], rest[open])
		name := bytes.Trim(rest[:open], " \t\r\n=")
		if !slices.Contains(names, string(name[bytes.IndexByte(name, ':')+1:])) {
			kept = append(kept, rest[:end]...)
		}
		rest = rest[end:]
	}
}
