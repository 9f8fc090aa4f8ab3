package refresh

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/ties"
	"github.com/tieout/tieout/internal/totals"
)

// badTotals finds the totals that do not add up as a document stands.
func badTotals(d *ties.Current) []Finding {
	var findings []Finding
	for _, fault := range totals.Check(d.Text.Document) {
		s := ties.Spot{Document: d, Index: fault.Mention}
		findings = append(findings, found("total", Check, "the total is %s, but its parts come to %s", s.Figure().Text, fault.Sum).on(s))
	}
	return findings
}

// brokenTotals finds the totals that add up now and will not once some figures
// have their new text: the workbook has gained a row, or a part or the total is not updated.
func brokenTotals(d *ties.Current, updates map[string]string) []Finding {
	after, changed := *d.Text.Document, false
	for i, f := range d.Figures {
		if m := after.Mentions[i]; m.Grid == nil || m.Stored || updates[f.ID] == "" {
			continue
		}
		if now, ok := figure.Parse(updates[f.ID], figure.Options{Habit: after.Habit, InTable: true}); ok {
			if !changed {
				after.Mentions, changed = slices.Clone(after.Mentions), true
			}
			m := &after.Mentions[i]
			// Its unit may be printed in another cell, and its hedge is no part of its text.
			now.Unit, now.Hedge = cmp.Or(now.Unit, m.Unit), m.Hedge
			m.Figure = now
		}
	}
	if !changed {
		return nil
	}
	var findings []Finding
	for _, fault := range totals.Broken(d.Text.Document, &after, func(i int) int { return i }) {
		findings = append(findings, found("total", Check, "the total will be %s, but its parts will come to %s", after.Mentions[fault.Mention].Text, fault.Sum).
			withHint("the workbook may have a row or column that this table lacks, or one of the table's figures is not updated").
			on(ties.Spot{Document: d, Index: fault.Mention}))
	}
	return findings
}
