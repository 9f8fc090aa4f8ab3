package flow

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/splice"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// HoldCopy is the reason for not editing text whose second copy cannot be kept in step.
const HoldCopy = "the file stores this text twice, and the two copies cannot be changed together; change it in Office"

// maxAlternatives is how deep alternative content may nest. Each level is searched again.
const maxAlternatives = 8

// IsAlternatives reports whether n holds the same content in several forms, for different programs.
func IsAlternatives(n xmltree.Node) bool { return n.Is(xmlscan.Compatibility, "AlternateContent") }

// Alternatives calls read for each form of the content in n: first for the one
// that is listed, then for the others, whose paragraphs become copies of its own.
func (r *Reader) Alternatives(n xmltree.Node, read func(form xmltree.Node, listed bool)) {
	if r.branches == maxAlternatives {
		r.Exceed("its text boxes and shapes are nested more than %d deep", maxAlternatives)
		return
	}
	r.branches++
	defer func() { r.branches-- }()

	listed := n.First()
	for form := range n.Children() {
		if hasContent(form) {
			listed = form
			break
		}
	}
	from, firstPlaced := len(r.Shown), len(r.placed)
	read(listed, true)
	originals := r.Shown[from:]
	for form := range n.Children() {
		if form != listed && r.Spend(len(originals)) {
			copies := r.Unlisted(func() { r.placedCopies(firstPlaced, func() { read(form, false) }) })
			for _, unpaired := range Pair(originals, copies) {
				unpaired.Hold(HoldCopy)
			}
		}
	}
}

// hasContent reports whether a form is made of things that are understood here.
func hasContent(form xmltree.Node) bool {
	for n := range form.Descendants() {
		switch n.Local() {
		case "t", "graphic", "blip", "pict", "object", "contentPart":
			return true
		}
	}
	return false
}

// Unlisted calls read, takes all that it adds off the document's lists again, and returns the paragraphs.
func (r *Reader) Unlisted(read func()) []*splice.Paragraph {
	paragraphs, tables, objects := len(r.Shown), len(r.Tables), len(r.Objects)
	read()
	added := slices.Clone(r.Shown[paragraphs:])
	r.Paragraphs, r.Shown = r.Paragraphs[:paragraphs], r.Shown[:paragraphs]
	r.Tables, r.Objects = r.Tables[:tables], r.Objects[:objects]
	return added
}

// Pair gives each original the copy that has its text; those with equal text are
// paired in order. It returns the originals for which that cannot be done. If
// the copies have no text, as when a picture stands in for a shape, there are none.
func Pair(originals, copies []*splice.Paragraph) (unpaired []*splice.Paragraph) {
	if !slices.ContainsFunc(copies, HasText) {
		return nil
	}
	waiting, wanted := map[string][]*splice.Paragraph{}, map[string]int{}
	for _, twin := range copies {
		waiting[twin.Text()] = append(waiting[twin.Text()], twin)
	}
	for _, p := range originals {
		wanted[p.Text()]++
	}
	for _, p := range originals {
		text := p.Text()
		if len(waiting[text]) != wanted[text] {
			unpaired = append(unpaired, p)
			continue
		}
		p.AddCopy(waiting[text][0])
		waiting[text], wanted[text] = waiting[text][1:], wanted[text]-1
	}
	return unpaired
}

// HasText reports whether p has more than spaces.
func HasText(p *splice.Paragraph) bool { return strings.TrimSpace(p.Text()) != "" }
