package tint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/xmltree"
)

// isLeftOut reports whether n is a tracked deletion, the record of a tracked
// change, or something that would bring in content from elsewhere.
func isLeftOut(n xmltree.Node) bool {
	switch name := n.In(w); name {
	case "del", "moveFrom", "moveFromRangeStart", "moveFromRangeEnd", "moveToRangeStart", "moveToRangeEnd",
		"sdtPr", "sdtEndPr", "altChunk", "subDoc":
		return true
	case "tr":
		return n.Child(w, "trPr", "del").Exists()
	case "p":
		return n.Child(w, "pPr", "rPr", "del").Exists() && n.Child(w, "del").Exists() && !hasCurrentRun(n)
	default:
		return strings.HasSuffix(name, "PrChange")
	}
}

func hasCurrentRun(parent xmltree.Node) bool {
	for n := range parent.Children() {
		if n.Is(w, "r") || !isLeftOut(n) && hasCurrentRun(n) {
			return true
		}
	}
	return false
}

// isWrapper reports whether only the content of n is to be drawn. An insertion
// would be drawn in its author's colour, and a content control filled afresh.
func isWrapper(n xmltree.Node) bool {
	switch n.In(w) {
	case "ins", "moveTo", "sdt", "sdtContent":
		return true
	case "fldSimple":
		return !dependsOnPage(n.Attr(w, "instr"))
	}
	return false
}

// dependsOnPage reports whether a field must be worked out to be drawn. No such field reads anything outside the document.
func dependsOnPage(instruction string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(strings.TrimSpace(instruction)), `\`)
	name, _, _ = strings.Cut(name, " ")
	return slices.Contains([]string{"PAGE", "NUMPAGES", "SECTION", "SECTIONPAGES", "PAGEREF", "SYMBOL", "EQ", "FORMCHECKBOX"}, name)
}

// frozenFields returns the marks and instructions of all other fields. Without those, a field is its saved result.
func frozenFields(root xmltree.Node) map[xmltree.Node]bool {
	type field struct {
		instruction string
		nodes       []xmltree.Node
	}
	frozen := map[xmltree.Node]bool{}
	var open []*field
	for n := range root.Descendants() {
		name := n.In(w)
		if name != "fldChar" && name != "instrText" {
			continue
		}
		frozen[n] = true
		kind := n.Attr(w, "fldCharType")
		if kind == "begin" {
			open = append(open, &field{})
		}
		if len(open) == 0 {
			continue
		}
		f := open[len(open)-1]
		f.nodes = append(f.nodes, n)
		if name == "instrText" {
			f.instruction += n.Text()
		}
		if kind != "end" {
			continue
		}
		if open = open[:len(open)-1]; dependsOnPage(f.instruction) {
			for _, node := range f.nodes {
				delete(frozen, node)
			}
		}
	}
	return frozen
}

// showsText leaves a note's mark untinted, so that it is not taken for a digit of the text.
func showsText(run xmltree.Node) bool {
	return run.Child(w, "t").Exists() || run.Child(w, "noBreakHyphen").Exists() || run.Child(w, "sym").Exists()
}

// precedesColour reports whether the schema puts a property of a run before its colour.
func precedesColour(property xmltree.Node) bool {
	const names = " rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid vanish webHidden "
	return strings.Contains(names, " "+property.In(w)+" ")
}

func (out *copier) wordRun(run xmltree.Node, colour Colour) {
	properties := run.Child(w, "rPr")
	some := func(wanted func(xmltree.Node) bool) {
		for property := range properties.Children() {
			if wanted(property) {
				out.element(property, 0)
			}
		}
	}
	out.around(run, func() {
		fmt.Fprintf(out, "<%srPr>", run.Prefix())
		some(precedesColour)
		fmt.Fprintf(out, `<%[1]scolor %[1]sval="%s"/>`, run.Prefix(), colour)
		some(func(n xmltree.Node) bool { return !precedesColour(n) && !n.Is(w, "color") && n.Local() != "textFill" })
		fmt.Fprintf(out, "</%srPr>", run.Prefix())
		for child := range run.Children() {
			if child != properties {
				out.element(child, colour)
			}
		}
	})
}
