package pptx

import (
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/xmltree"
	"github.com/tieout/tieout/internal/period"
)

// behind lists, once each, the dated words that a slide takes from its layout
// and master, which are related in that order. They are never edited, so a
// "Q3 2026" there would stay on every slide of the next edition.
func (r reader) behind(at flow.Place, front *flow.Part, kinds ...string) {
	if len(kinds) == 0 || flow.False(front.Root().Attr("", "showMasterSp")) {
		return
	}
	for _, name := range front.Related(kinds[0]) {
		part, err := r.Open(name)
		if err != nil || !part.Root().Is(p, "sld"+strings.TrimPrefix(kinds[0], "slide")) || !part.Claim() {
			continue // the slide's own text does not need it
		}
		for shape := range part.Root().Child(p, "cSld").Descendants() {
			// A placeholder's text is only a prompt.
			if shape.Is(p, "sp") && !shape.First().Child(p, "nvPr", "ph").Exists() {
				r.addDated(at, shape.Child(p, "txBody"))
			}
		}
		r.behind(at, part, kinds[1:]...)
	}
}

func (r reader) addDated(at flow.Place, body xmltree.Node) {
	for paragraph := range body.All(a, "p") {
		var typed strings.Builder
		for run := range paragraph.All(a, "r") {
			typed.WriteString(run.Child(a, "t").Text())
		}
		for _, m := range period.Find(typed.String()) {
			// A year alone may be that of a copyright.
			if m.Relative == "" && (m.HasPart() || !strings.Contains(typed.String(), "©")) {
				r.AddObject(at, doc.MasterText, strings.TrimSpace(typed.String()))
				break
			}
		}
	}
}
