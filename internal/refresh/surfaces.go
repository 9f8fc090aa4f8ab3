package refresh

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/ties"
)

// surfaceFindings says what updates do to charts and workbooks beyond their own numbers.
func surfaceFindings(p *ties.Pack, changes []Change) []Finding {
	updates := map[string]string{}
	for _, c := range changes {
		if c.Action == Update && c.Figure != "" && c.Surface != anchor.TextSurface {
			updates[c.Figure] = c.New
		}
	}
	if len(updates) == 0 {
		return nil
	}
	var findings []Finding
	for _, d := range p.Current {
		written := map[int]float64{}
		for i, f := range d.Figures {
			if value, ok := doc.ParseNumber(updates[f.ID]); ok && d.Text.Mentions[i].Stored {
				written[d.Text.Mentions[i].Paragraph] = value
			}
		}
		was := valuesIn(d.Text)
		isWritten := func(paragraph int) bool { _, ok := written[paragraph]; return ok }
		now := func(paragraph int) float64 {
			if isWritten(paragraph) {
				return written[paragraph]
			}
			return was(paragraph)
		}
		if len(written) > 0 {
			findings = slices.Concat(findings, clipped(d.Text, was, now, isWritten), SideEffects(p, d, isWritten))
		}
	}
	return findings
}

// SideEffects says what follows, outside the file or in its formulas, from writing to some of a document's paragraphs.
func SideEffects(p *ties.Pack, d *ties.Current, written func(paragraph int) bool) []Finding {
	findings := slices.Concat(oldLinks(p, d, written), calculatedPoints(d, written), untiedLabels(d, written))
	formulas := 0
	for _, t := range d.Text.Tables {
		for i := 0; t.Sheet != nil && i < len(t.Sheet.Cells); i++ {
			formulas += int(t.Sheet.Cells[i].Flags & sheet.Formula)
		}
	}
	if formulas > 0 && !d.Text.Created { // withResults works out a created workbook's
		findings = append(findings, found("workbook_recalculates", Check, "%s has %s, whose saved results stay as they were until Excel next opens it and recalculates",
			d.File, say.Count(formulas, "formula")).withHint("after approving, open it in Excel and save it, before anyone previews it or a program reads it"))
	}
	return findings
}

// chartFindings says what is wrong with the linked charts of a document as it stands.
func chartFindings(p *ties.Pack, d *ties.Current) []Finding {
	if len(d.Text.Plots) == 0 {
		return nil
	}
	var findings []Finding
	tied := map[int]bool{}
	for i, m := range d.Text.Mentions {
		if f := d.Figures[i]; m.Stored && f.Tie != nil {
			tied[m.Paragraph] = true
			if why := d.Text.Paragraphs[m.Paragraph].Datum.OutOfStep; why != "" {
				findings = append(findings, found("chart_out_of_step", Check, "the chart shows %s, but %s", f.Text, why).on(ties.Spot{Document: d, Index: i}))
			}
		}
	}
	isTied := func(paragraph int) bool { return tied[paragraph] }
	return slices.Concat(findings, clipped(d.Text, valuesIn(d.Text), valuesIn(d.Text), isTied), oldLinks(p, d, isTied))
}

// chartPoints returns the figures that are points, for each chart that has one that matters.
func chartPoints(d *ties.Current, matters func(paragraph int) bool) [][]int {
	points := make([][]int, len(d.Text.Plots))
	for i, m := range d.Text.Mentions {
		if host := d.Text.Paragraphs[m.Paragraph].Host; m.Stored && host != nil {
			points[host.Plot] = append(points[host.Plot], i)
		}
	}
	return slices.DeleteFunc(points, func(figures []int) bool {
		return !slices.ContainsFunc(figures, func(i int) bool { return matters(d.Text.Mentions[i].Paragraph) })
	})
}

// chartOf returns the chart that figure i is a point of, and its place.
func chartOf(d *ties.Current, i int) (doc.Plot, anchor.Place) {
	paragraph := d.Text.Mentions[i].Paragraph
	return d.Text.Plots[d.Text.Paragraphs[paragraph].Host.Plot], anchor.Place{File: d.File, Surface: anchor.ChartSurface, Where: d.Text.WhereHost(paragraph)}
}

// oldLinks finds the charts that Office would refill from a workbook which is not their source.
func oldLinks(p *ties.Pack, d *ties.Current, matters func(paragraph int) bool) []Finding {
	var findings []Finding
	for _, points := range chartPoints(d, matters) {
		plot, place := chartOf(d, points[0])
		if plot.Link == "" {
			continue
		}
		tied := map[string]bool{}
		for _, i := range points {
			if tie := d.Figures[i].Tie; tie != nil {
				tied[tie.Cells[0].Key.Ref.File] = true
			}
		}
		sources, link := slices.Sorted(maps.Keys(tied)), linkedFile(plot.Link)
		if len(sources) == 0 || slices.ContainsFunc(sources, func(source string) bool { return mayName(link, source) }) {
			continue
		}
		what := "is not the source of its points (" + say.List(sources) + ")"
		for _, name := range slices.Sorted(maps.Keys(p.Sources)) {
			if by := p.Sources[name].ReplacedBy; by != "" && mayName(link, name) {
				what = "was replaced by " + by
			}
		}
		findings = append(findings, found("chart_link_old", Check, "the chart is linked to %s, which %s; updating links in Office would bring in that file's values", link, what).
			withHint("in Office, choose File > Info > Edit Links to Files, and change the source or break the link").at(place, "").resting(place.Where))
	}
	return findings
}

// linkedFile returns the path in a link's address, with / between folders.
func linkedFile(address string) string {
	address, _, _ = strings.Cut(strings.TrimPrefix(address, "file:///"), "?")
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	address = strings.ReplaceAll(address, `\`, "/")
	// A sheet and a range may follow the file's name.
	folder, name := path.Split(address)
	name, _, _ = strings.Cut(name, "!")
	return folder + name
}

// mayName reports whether a link's path and a project's file end alike. The
// folders above the project differ from one computer to the next.
func mayName(link, file string) bool {
	link, file = strings.ToLower("/"+strings.TrimLeft(link, "./")), strings.ToLower("/"+file)
	return strings.HasSuffix(link, file) || strings.HasSuffix(file, link)
}

// calculatedPoints warns of points that a chart's own workbook may work out from those that are written.
func calculatedPoints(d *ties.Current, written func(paragraph int) bool) []Finding {
	var findings []Finding
	for _, points := range chartPoints(d, written) {
		_, place := chartOf(d, points[0])
		// One that has a source is held, or is still right.
		n := len(slices.DeleteFunc(points, func(i int) bool {
			return d.Figures[i].Tie != nil || !d.Text.Paragraphs[d.Text.Mentions[i].Paragraph].Datum.Calculated
		}))
		if n > 0 {
			findings = append(findings, found("chart_recalculates", Check, "%s of the chart %s calculated in its own workbook, and will be drawn as before until that is opened",
				say.Count(n, "point"), say.Agree(n, "is", "are")).withHint("after approving, right-click the chart in Office and choose Edit Data").at(place, "").resting(place.Where))
		}
	}
	return findings
}

// untiedLabels warns of figures that are typed on points which move, and that nothing updates.
func untiedLabels(d *ties.Current, written func(paragraph int) bool) []Finding {
	var findings []Finding
	for i, m := range d.Text.Mentions {
		label, f := &d.Text.Paragraphs[m.Paragraph], d.Figures[i]
		if label.On != nil && written(*label.On) && f.Tie == nil && f.Ruling != ties.Ignore {
			findings = append(findings, found("chart_label_stale", Check, "the point changes, but the %s typed on it is tied to no cell, and stays", f.Text).
				resting(d.Text.Paragraphs[*label.On].Text).on(ties.Spot{Document: d, Index: i}))
		}
	}
	return findings
}
