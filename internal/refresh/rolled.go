package refresh

import (
	"maps"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/health"
	"github.com/tieout/tieout/internal/ties"
)

// RolledSources warns of next-period cells that look like slips beside this
// period's. Next is as for [RolledClaims].
func RolledSources(p *ties.Pack, d *ties.Current, next map[int][]fact.Fact) []Finding {
	sick := ailments{}
	asTheyAre := func(fact.Fact) (float64, bool) { return 0, false }
	for _, i := range slices.Sorted(maps.Keys(next)) {
		for n, f := range next[i] {
			was := d.Figures[i].Tie.Cells[n].Value
			if symptom := health.Diagnose(f, was, asTheyAre); symptom != 0 {
				sick.add(symptoms[symptom], numberOf(f, was, true), d.Figures[i].ID, "")
			}
		}
	}
	findings := sick.findings(nil)
	for i := range findings {
		findings[i] = findings[i].resting(d.File).withHint("if that is a mistake, correct the workbook and run: tieout roll")
	}
	return settle(p, findings)
}
