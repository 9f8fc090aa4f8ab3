package link

import (
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/match"
)

// linkDataLabels ties a figure that is typed on a chart's point to that point's
// cell, if it states it. Its place names the cell better than any words would.
func (l *linker) linkDataLabels() {
	for d, document := range l.docs {
		if len(document.Plots) == 0 {
			continue
		}
		for i, m := range document.Mentions {
			on := document.Paragraphs[m.Paragraph].On
			if on == nil || !l.isOpen(At{d, i}) {
				continue
			}
			from, to := document.InParagraph(*on)
			if from == to {
				continue
			}
			point := l.outcome(At{d, from})
			if l.hasPlace(At{d, from}) && l.isOpen(At{d, from}) {
				point = &l.fallbacks[d][from].Outcome
			}
			if point.Status != Linked {
				continue
			}
			if c, ok := asLabelOf(point.Candidates[0], m.Figure); ok {
				*l.outcome(At{d, i}) = Outcome{Status: Linked, Candidates: []Candidate{c}}
			}
		}
	}
}

// asLabelOf finds the scale at which a label states a point's cell.
func asLabelOf(point Candidate, label figure.Figure) (Candidate, bool) {
	cell := point.Fact
	shifts := []int{point.Reading.Shift, 0, 3, -3, 6, -6, 9, -9}
	switch isShare := cell.Fraction() || cell.Meaning().Unit.IsProportion(); {
	case label.Unit.IsProportion() && !isShare:
		return Candidate{}, false // it is the point's growth, or its share of the whole
	case cell.Fraction():
		shifts = []int{2}
	case isShare || label.Float() == 0:
		shifts = shifts[:1]
	}
	for _, shift := range shifts {
		if r := (match.Reading{Shift: shift, Sign: point.Reading.Sign}); match.Agrees(label, cell.Value, r) {
			return Candidate{Fact: cell, Reading: r, Reasons: []string{"it is the label of a chart's point that comes from this cell"}}, true
		}
	}
	return Candidate{}, false
}
