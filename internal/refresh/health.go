package refresh

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/health"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/ties"
)

// ailment is one thing that is wrong with one source. It gives one finding, however many cells have it.
type ailment struct {
	file, kind string
}

type cases struct {
	numbers []Number
	figures []string
	reasons []string
}

type ailments map[ailment]*cases

func (sick ailments) add(kind string, n Number, figure, reason string) {
	c := cmp.Or(sick[ailment{n.File, kind}], &cases{})
	sick[ailment{n.File, kind}] = c
	c.numbers, c.figures = append(c.numbers, n), append(c.figures, figure)
	if reason != "" && len(c.reasons) <= mostReasons && !slices.Contains(c.reasons, reason) {
		c.reasons = append(c.reasons, reason)
	}
}

// mostReasons is how many causes a message spells out.
const mostReasons = 3

// sourceFindings warns of sources that look damaged rather than updated.
func sourceFindings(p *ties.Pack, changes []Change) []Finding {
	if len(changes) == 0 {
		return nil
	}
	spots, earlier := spotsByID(p), earlierValues(p)
	sick := ailments{}
	updated := map[string]int{}
	for _, c := range changes {
		if c.Figure == "" {
			continue
		}
		s := spots[c.Figure]
		if c.Action == Blocked {
			cell, kind := lostCell(p, s)
			sick.add(kind, Number{Ref: cell.Key.Ref, Label: cell.Key.Label(), Was: &cell.Value}, c.Figure, c.Reason)
			continue
		}
		if c.Action == Update {
			updated[c.Cells[0].File]++
		}
		for i, f := range s.Judgement().Facts {
			f.Value = *c.Cells[i].Now
			if symptom := health.Diagnose(f, c.Cells[i].Was, earlier.of); symptom != 0 {
				sick.add(symptoms[symptom], numberOf(f, c.Cells[i].Was, true), c.Figure, "")
			}
		}
	}
	return sick.findings(updated)
}

// findings takes, for each source, how many figures are updated from it.
func (sick ailments) findings(updated map[string]int) []Finding {
	var findings []Finding
	for _, a := range slices.SortedFunc(maps.Keys(sick), func(a, b ailment) int { return strings.Compare(a.file+a.kind, b.file+b.kind) }) {
		findings = append(findings, a.finding(sick[a], updated[a.file]))
	}
	return findings
}

var symptoms = map[health.Symptom]string{
	health.Hundredfold: "source_hundredfold", health.Zeroed: "source_zero", health.SignChanged: "source_sign", health.TypedAsText: "source_text",
}

// lostCell returns the first of a blocked figure's cells that cannot be found, and the kind of finding that it calls for.
func lostCell(p *ties.Pack, s ties.Spot) (ties.Cell, string) {
	cells := s.Figure().Tie.Cells
	at := slices.IndexFunc(cells, func(c ties.Cell) bool { return p.Facts.Resolve(c.Key).Outcome != fact.Found })
	switch lost := s.Judgement().Lost; {
	case lost == nil || lost.Instead == 0:
		return cells[max(at, 0)], "source_incomplete"
	case lost.Instead == sheet.Error || lost.Instead == sheet.Unknown:
		return cells[at], "source_error"
	}
	return cells[at], "source_type"
}

func (a ailment) finding(c *cases, updated int) Finding {
	seen := map[fact.Ref]bool{}
	numbers := slices.DeleteFunc(c.numbers, func(n Number) bool {
		repeat := seen[n.Ref]
		seen[n.Ref] = true
		return repeat
	})
	n := len(slices.Compact(c.figures))
	cells := say.Count(len(numbers), "cell") + " of " + a.file
	keep := say.Count(n, "figure") + " will keep " + say.Agree(n, "its old value", "their old values")
	why := strings.Join(c.reasons[:min(len(c.reasons), mostReasons)], "; ")
	if len(c.reasons) > mostReasons {
		why += "; and others"
	}
	f := Finding{Kind: a.kind, Severity: ReadFirst, Hint: "if that is a mistake, correct the workbook and run: tieout prepare"}
	switch have := say.Agree(len(numbers), "has", "have"); a.kind {
	case "source_hundredfold":
		f.Message = fmt.Sprintf("%s %s moved about a hundredfold or more, as after a slip of units or of the decimal point", cells, have)
	case "source_zero":
		f.Message = fmt.Sprintf("%s %s dropped to zero, as after a paste over the wrong range or a lookup that finds nothing", cells, have)
	case "source_sign":
		f.Message = fmt.Sprintf("%s %s changed sign", cells, have)
	case "source_text":
		f.Message = fmt.Sprintf("%s %s a number that is stored as text, which Excel leaves out of totals", cells, have)
	case "source_error":
		f.Message = fmt.Sprintf("%s %s an error in place of a number, so %s: %s", cells, have, keep, why)
	case "source_type":
		f.Message = fmt.Sprintf("%s %s something else in place of a number, so %s: %s", cells, have, keep, why)
	default:
		others := ""
		if updated > 0 {
			others = fmt.Sprintf(", while %s %s updated from it", say.Count(updated, "other"), say.Agree(updated, "is", "are"))
		}
		f.Message = fmt.Sprintf("%s can no longer be traced to %s, and will keep %s%s: %s",
			say.Count(n, "figure"), a.file, say.Agree(n, "its old value", "their old values"), others, why)
		f.Hint = fmt.Sprintf("if the workbook has gone on to the next period: tieout roll; for a cell that moved: tieout questions; for a new workbook: tieout source replace %s NEW", say.Quote(a.file))
	}
	f.Numbers = numbers
	return f.resting(slices.Concat([]string{a.file, a.kind}, slices.Sorted(slices.Values(factsOf(numbers))), c.reasons)...)
}

// holdBrokenTables holds every update in a table of which a figure has lost its
// source. A table that is part old and part new looks whole, and does not add up.
func holdBrokenTables(p *ties.Pack, changes []Change) {
	if Count(changes, Blocked) == 0 {
		return
	}
	type table struct {
		file  string
		index int
	}
	spots := spotsByID(p)
	tableOf := func(c Change) (table, bool) {
		var text ties.Text
		var cell *doc.CellRef
		if s, isFigure := spots[c.Figure]; isFigure {
			text = s.Document.Text
			cell = text.Paragraphs[text.Mentions[s.Index].Paragraph].Cell
		}
		if cell != nil && text.Grids[cell.Table] != nil {
			return table{c.File, cell.Table}, true
		}
		return table{}, false // outside a table, or in one that only lays out text
	}
	lost := map[table]int{}
	for _, c := range changes {
		if t, ok := tableOf(c); ok && c.Action == Blocked {
			lost[t]++
		}
	}
	reworded := map[string]string{}
	for i, c := range changes {
		if t, ok := tableOf(c); ok && c.Action == Update && lost[t] > 0 {
			changes[i].Action = Held
			changes[i].Reason = fmt.Sprintf("%s in its table %s, and a table is updated whole or not at all",
				say.Count(lost[t], "figure"), say.Agree(lost[t], "has lost its source", "have lost their sources"))
			reworded[c.Finding] = changes[i].Reason
		}
	}
	for i, c := range changes {
		if reason := reworded[c.Finding]; c.Finding != "" && reason != "" { // words wait for their figure
			changes[i].Action, changes[i].Reason = Held, reason
		}
	}
}

func spotsByID(p *ties.Pack) map[string]ties.Spot {
	spots := map[string]ties.Spot{}
	for _, s := range p.Spots() {
		spots[s.Figure().ID] = s
	}
	return spots
}
