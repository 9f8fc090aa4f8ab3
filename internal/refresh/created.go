package refresh

import (
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/meaning"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/slot"
	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/source/calc"
	"github.com/tieout/tieout/internal/ties"
)

// This file is about what only a document that was made from a spec can be held to.

// withResults works out the formulas of a created workbook that has been edited,
// as they were worked out when it was made. Any other file passes through.
func withResults(data []byte, held []doc.Held, err error) ([]byte, []doc.Held, error) {
	if err != nil {
		return data, held, err
	}
	pkg, err := opc.Open(data)
	if err != nil || !pkg.HasProperty(xlsx.TargetMarker) {
		return data, held, nil // reading it back reports a file that does not open
	}
	file, _, err := xlsx.Open(pkg, slot.MaxBookXML)
	if err == nil {
		data, err = file.Recalculated(calc.Fill)
	}
	return data, held, err
}

// FalseAsWritten returns the claims of new documents that no reading bears out.
// It is stricter than [Verify], since nobody has yet read them and found them true.
func FalseAsWritten(p *ties.Pack, scope Scope) (findings []Finding) {
	for _, v := range newReviewer(p).all(scope) {
		// A file that is added to has sentences of its own, which Verify judges as ever.
		if f, _ := v.failure(); f.Kind == "claim_already_false" && v.document.Figures[v.failing()[0].Claim.Holder].Tie.Owner {
			f.Before, f.After, f.Offer, f.Severity = v.written(), v.written(), nil, Check
			if slices.ContainsFunc(v.failing(), func(s meaning.Standing) bool { return s.Now.Sure || s.Now.Likely }) {
				f.Severity = ReadFirst
			}
			findings = append(findings, f.withHint("reword it in the spec, and create it again"))
		}
	}
	return findings
}

// outOfOrder finds the rankings and sorted lists whose lines have changed places, once for each place.
func (r reviewer) outOfOrder(d *ties.Current) (findings []Finding) {
	reported := map[[2]int]bool{}
	for i, figure := range d.Figures {
		if figure.Tie == nil || figure.Tie.Order == nil {
			continue
		}
		o, overtaken := figure.Tie.Overtaken(d.Judgements[i].Facts, r.now)
		if list := listOf(d, i); overtaken && !reported[list] {
			reported[list] = true
			f := found("order_changed", ReadFirst, "%s now ranks above %s, and the ranking or sorted list that was created here still has them the other way round", o.Higher, o.Lower)
			for _, cell := range []fact.Fact{o.HigherCell, o.LowerCell} {
				cell.Value = r.now(cell)
				f.Numbers = append(f.Numbers, numberOf(cell, 0, false))
			}
			f = f.resting(factsOf(f.Numbers)...).on(ties.Spot{Document: d, Index: i})
			findings = append(findings, f.withHint("create the file again from its spec, with revise: true; or put it right by hand, and then: tieout dismiss %s", f.ID))
		}
	}
	return findings
}

// listOf identifies the table or the chart that figure i is in, or else its paragraph.
func listOf(d *ties.Current, i int) [2]int {
	const paragraph, table, chart = 0, 1, 2
	switch p := &d.Text.Paragraphs[d.Text.Mentions[i].Paragraph]; {
	case p.Cell != nil:
		return [2]int{table, p.Cell.Table}
	case p.Host != nil:
		return [2]int{chart, p.Host.Plot}
	}
	return [2]int{paragraph, d.Text.Mentions[i].Paragraph}
}

func (r reviewer) allOutOfOrder(scope Scope) (findings []Finding) {
	for _, d := range r.pack.Current {
		if scope.has(d.File) {
			findings = append(findings, r.outOfOrder(d)...)
		}
	}
	return findings
}
