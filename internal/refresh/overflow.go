package refresh

import (
	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/ties"
)

// Overflows finds the text that would no longer fit once a deck has these bytes, under this name.
func (o Original) Overflows(p *ties.Pack, name string, data []byte) []Finding {
	return settle(p, o.overflows(name, data))
}

func (o Original) overflows(name string, data []byte) (findings []Finding) {
	if o.Text.Kind != doc.PowerPoint {
		return nil
	}
	faults, err := layout.Worsened(o.Data, data)
	if err != nil {
		return []Finding{found("layout_not_checked", Info, "whether the new text of %s fits was not checked: %v", name, err)}
	}
	for _, f := range faults {
		place := anchor.Place{File: name, Surface: anchor.TextSurface, Where: f.Where}
		if f.Paragraph != nil {
			place.Position = &anchor.Position{Part: f.Part, Paragraph: *f.Paragraph}
		}
		findings = append(findings, found("text_overflow", Check, "after this change, %s", f.Message).
			withHint("once it is written, open the deck and %s", f.Hint).at(place, "").resting(f.Where))
	}
	return findings
}
