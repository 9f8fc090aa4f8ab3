package fact

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/sheet"
)

// rowLabel is a cell that names a row, with its depth in the outline.
type rowLabel struct {
	*phrase
	// depth orders labels by column, and then by indent.
	depth int
	bold  bool
}

const (
	depthPerColumn = 1 << 10
	// bannerDepth is that of a text across the values, which stands above all labels.
	bannerDepth = -1
)

// parent is a label that later rows may stand under.
type parent struct {
	rowLabel
	// passed is what it and the parents above it state for those rows.
	passed stated
	// section says that its own row holds no values.
	section bool
	// percent says that its own values are shown as percentages.
	percent bool
	// flat says that a section's rows are not indented under it.
	flat bool
	// over says that the next row is a section too, no further indented.
	over     bool
	children int
}

// outline follows the labels of a table from top to bottom.
type outline struct {
	*grid
	block *block
	// These are the columns with those roles.
	labels, units, codes, details []*column
	parents                       []parent
	// styled says that the table marks its sections by bold type or indent.
	styled bool
	// totalsBelow says that the table sets its totals out under indented items,
	// so that a row with values of its own heads nothing.
	totalsBelow bool
	// tall is the merged area of the last row's label.
	tall  sheet.Area
	last  []rowLabel
	above uint64
	paths []string // room for the lines' paths
}

// rowLines gives each row of values its headings.
func (g *grid) rowLines(b *block, columns layout) []Line {
	o := &outline{grid: g, block: b}
	for _, c := range columns {
		switch c.role {
		case holdsLabels:
			o.labels = append(o.labels, c)
		case holdsUnits:
			o.units = append(o.units, c)
		case holdsCodes:
			o.codes = append(o.codes[:min(len(o.codes), 1)], c)
		case holdsDetails:
			o.details = append(o.details, c)
		}
	}
	if len(o.details) > 0 && (len(o.labels) == 0 || len(o.codes) == 0 && !o.labelsDiffer()) {
		o.labels = append(o.labels, o.details...)
	}
	o.labels, o.units = o.labels[:min(len(o.labels), maxHeadings)], o.units[:min(len(o.units), 2)]
	for i := range b.body {
		o.styled = o.styled || !b.body[i].data && o.isMarked(i)
	}
	lines := make([]Line, 0, len(b.body))
	var labels []rowLabel
	for i, r := range b.body {
		labels = o.appendLabels(labels[:0], r)
		for _, l := range labels {
			o.above = foldText(o.above, l.text)
		}
		if !r.data && o.opensSection(i, labels) {
			continue
		}
		lines = append(lines, Line{Index: r.index, Hidden: g.sheet.HiddenRows[r.index], cells: r.cells, above: o.above})
		o.name(&lines[len(lines)-1], i, labels)
	}
	return lines
}

// labelsDiffer reports whether the labels before the values tell all rows apart.
func (o *outline) labelsDiffer() bool {
	if slices.ContainsFunc(o.block.body, func(r row) bool { return !r.data }) {
		return true // sections make it a statement and not a list
	}
	seen := make(map[uint64]bool, len(o.block.body))
	for _, r := range o.block.body {
		var name uint64
		for _, c := range o.labels[:min(len(o.labels), maxHeadings)] {
			if cell, ok := o.find(r.cells, c.index); ok {
				name = foldText(name, o.phrase(cell).text)
			}
		}
		if seen[name] && name != 0 {
			return false
		}
		seen[name] = true
	}
	return true
}

func (o *outline) appendLabels(labels []rowLabel, r row) []rowLabel {
	if !r.data {
		// A section's heading may stand in a column that holds nothing else.
		for cell := range o.filled(r) {
			if col := o.col(cell); col < o.block.first && o.classes[cell].isHeading() && (len(labels) == 0 || o.isLabels(col)) {
				labels = append(labels, o.rowLabel(cell, ""))
			}
		}
		return labels[:min(len(labels), maxHeadings)]
	}
	for _, c := range o.labels {
		if cell, ok := o.find(r.cells, c.index); ok && o.classes[cell] != nothing {
			labels = append(labels, o.rowLabel(cell, c.prefix))
			o.tall = o.area(cell)
		}
	}
	if len(labels) == 0 && r.index <= o.tall.Bottom {
		return append(labels, o.last...)
	}
	o.last = append(o.last[:0], labels...)
	return labels
}

func (o *outline) isLabels(col int) bool {
	return slices.ContainsFunc(o.labels, func(c *column) bool { return c.index == col })
}

func (o *outline) rowLabel(cell int32, prefix string) rowLabel {
	style := o.style(cell)
	l := rowLabel{phrase: o.phrase(cell), bold: style.Bold}
	indent := 3 * style.Indent
	if o.classes[cell] != date {
		// One space is more often a slip than an indent.
		if spaces := leadingSpace(o.text(cell)); spaces > 1 {
			indent += spaces
		}
	}
	if prefix != "" && o.classes[cell] == number {
		l.phrase = o.phrases.read(prefix + l.text)
	}
	l.depth = o.col(cell)*depthPerColumn + min(indent, depthPerColumn-1)
	return l
}

// depthAt is the depth of the first cell of body[i], if that is a label.
func (o *outline) depthAt(i int) (int, bool) {
	if i >= len(o.block.body) {
		return 0, false
	}
	for cell := range o.filled(o.block.body[i]) {
		if o.col(cell) >= o.block.first {
			break
		}
		if o.classes[cell].isHeading() {
			return o.rowLabel(cell, "").depth, true
		}
	}
	return 0, false
}

// isMarked reports whether a row without values is set out as a heading.
func (o *outline) isMarked(i int) bool {
	cell := o.block.body[i].cells.from
	own, _ := o.depthAt(i)
	next, labelled := o.depthAt(i + 1)
	return o.style(cell).Bold || labelled && next > own
}

// opensSection takes a row without values as a heading over the rows below,
// unless it is only a line that is empty today.
func (o *outline) opensSection(i int, labels []rowLabel) bool {
	body := o.block.body
	cells, _ := o.across(body[i], o.block)
	if len(cells) > 0 && len(labels) > 0 && o.isWordedData(body[i], o.block) &&
		(!o.phrase(cells[0]).onlyUnit || o.block.first == o.block.last) {
		return false
	}
	if len(cells) > 0 {
		o.openBanner(o.phrase(cells[0]))
	}
	if len(labels) == 0 || isFootnote(labels[0].text) || isAside(labels[0].text) {
		return true
	}
	own := labels[len(labels)-1]
	if own.onlyUnit && own.Scale != 0 {
		o.openBanner(own.phrase)
		return true
	}
	afterGap := i == 0 || !body[i].follows(body[i-1])
	isSet := len(cells) > 0 || o.isMarked(i) || strings.HasSuffix(own.text, ":") || own.traits&onlyPeriod != 0 && i == 0
	next, labelled := o.depthAt(i + 1)
	flat := !labelled || next <= own.depth
	over := labelled && next == own.depth && !body[i+1].data && (isSet || afterGap) && (!o.styled || o.isMarked(i+1))
	if !isSet && !over && o.styled && (!afterGap || i == 0 || len(o.parents) > 0 && own.depth > o.parents[0].depth) {
		return false
	}
	for _, l := range labels {
		p := parent{rowLabel: l, section: true, flat: flat && l == own, over: over && l == own}
		o.closeFor(p)
		o.push(p)
	}
	return true
}

// openBanner starts a part of the table under a text that stands across its values.
func (o *outline) openBanner(p *phrase) {
	o.above = foldText(o.above, p.text)
	if p.isUnitLine() && len(o.parents) == 0 {
		o.block.notes = append(o.block.notes, p)
		return
	}
	// A unit stays in force under the next banner, unless that is a unit too.
	keep := 0
	if len(o.parents) > 0 && o.parents[0].depth < bannerDepth && !p.onlyUnit {
		keep = 1
	}
	o.parents = o.parents[:keep]
	depth := bannerDepth
	if p.onlyUnit {
		depth--
	}
	o.push(parent{rowLabel: rowLabel{phrase: p, depth: depth}, section: true})
}

// closeFor ends the parents that l cannot stand under, and reports whether one was a section.
func (o *outline) closeFor(l parent) (closedSection bool) {
	for ; len(o.parents) > 0; o.parents = o.parents[:len(o.parents)-1] {
		switch p := &o.parents[len(o.parents)-1]; {
		case p.depth < l.depth:
			// Accounts indent a total further than the item above it.
			if !l.total || p.section || p.children > 0 || p.depth/depthPerColumn != l.depth/depthPerColumn {
				return closedSection
			}
		case p.depth == l.depth && p.flat && (!l.section || p.bold && !l.bold || p.over && !l.over && p.bold == l.bold):
			return closedSection
		default:
			closedSection = closedSection || p.section
		}
	}
	return closedSection
}

func (o *outline) push(p parent) {
	p.passed = p.stated
	if n := len(o.parents); n > 0 {
		o.parents[n-1].children++
		p.passed = p.under(o.parents[n-1].passed)
	}
	if len(o.parents) == 2*maxHeadings {
		o.parents = o.parents[:len(o.parents)-1]
	}
	o.parents = append(o.parents, p)
}

// name gives a line the headings above it and its own.
func (o *outline) name(line *Line, i int, labels []rowLabel) {
	if len(labels) == 0 {
		for n := len(o.parents); n > 0 && !o.parents[n-1].section && o.isInnermost(o.parents[n-1].rowLabel); n-- {
			o.parents = o.parents[:n-1]
		}
	}
	closes := false
	for j, l := range labels {
		if j == 0 {
			o.closeFlat(i, l)
		}
		own := parent{rowLabel: l, percent: j == len(labels)-1 && o.showsPercent(i)}
		if len(labels) == 1 {
			o.closeUnlike(own)
		}
		closes = o.closeFor(own) && l.total
		o.push(own)
		line.named, line.Total = true, line.Total || l.total
	}
	var s stated
	if n := len(o.parents); n > 0 {
		s = o.parents[n-1].passed
		if len(o.paths) < n {
			o.paths = make([]string, max(n, min(4096, 2*len(o.block.body))))
		}
		line.Path, o.paths = o.paths[:n:n], o.paths[n:]
		for j := range o.parents {
			line.Path[j] = o.parents[j].text
		}
	}
	for _, c := range o.units {
		if cell, ok := o.find(line.cells, c.index); ok && o.classes[cell] == word {
			p := o.phrase(cell)
			line.Measure = strings.TrimSpace(line.Measure + " " + p.text)
			s = stated{p.Meaning, p.traits | unscaled | counted}.under(s)
		}
	}
	for _, c := range o.codes {
		if cell, ok := o.find(line.cells, c.index); ok {
			line.Code = strings.TrimSpace(line.Code + " " + o.text(cell))
		}
	}
	line.Meaning, line.traits = s.Meaning, s.traits
	if len(labels) > 0 {
		o.afterRow(i, labels[len(labels)-1])
	}
	if n := len(o.parents); closes && n > 0 && !o.parents[n-1].section {
		o.parents = o.parents[:n-1] // the total of the section above heads nothing below
	}
}

// closeUnlike ends the row above l, which has values of its own, if it only
// seems to head l: a total of the items before it, or a margin above amounts.
func (o *outline) closeUnlike(l parent) {
	n := len(o.parents)
	if n == 0 || o.parents[n-1].section || o.parents[n-1].depth/depthPerColumn != l.depth/depthPerColumn {
		return
	}
	switch above := o.parents[n-1]; {
	case above.depth > l.depth:
		o.totalsBelow = o.totalsBelow || l.total && (n == 1 || o.parents[n-2].section)
	case above.depth < l.depth && (o.totalsBelow || above.percent && !l.percent):
		o.parents = o.parents[:n-1]
	}
}

// showsPercent reports whether the first value of body[i] is shown as a percentage.
func (o *outline) showsPercent(i int) bool {
	for cell := range o.filled(o.block.body[i]) {
		if o.col(cell) >= o.block.first {
			return o.style(cell).Percent
		}
	}
	return false
}

// isInnermost reports whether l is in the last column of labels.
func (o *outline) isInnermost(l rowLabel) bool {
	return len(o.labels) == 0 || l.depth/depthPerColumn >= o.labels[len(o.labels)-1].index
}

// closeFlat ends a section whose rows are not indented at a bold row after a gap.
func (o *outline) closeFlat(i int, l rowLabel) {
	body := o.block.body
	if !l.bold || l.total || i == 0 || body[i].follows(body[i-1]) || !body[i-1].data {
		return
	}
	o.closeFor(parent{rowLabel: l})
	if n := len(o.parents); n > 0 && o.parents[n-1].flat && !o.parents[n-1].over {
		o.parents = o.parents[:n-1]
	}
}

// afterRow settles what the row's own label leaves to the rows below it.
func (o *outline) afterRow(i int, own rowLabel) {
	n := len(o.parents)
	if own.traits&onlyPeriod == 0 && !own.Period.IsZero() {
		// Movements indented under "Balance at 1 January" are not of that date.
		o.parents[n-1].passed.Period = period.Period{}
		if n > 1 {
			o.parents[n-1].passed.Period = o.parents[n-2].passed.Period
		}
	}
	if !own.total || n < 2 || !o.parents[n-2].flat || o.parents[n-2].children < 2 {
		return
	}
	body := o.block.body
	section := strings.ToLower(strings.TrimSuffix(o.parents[n-2].text, ":"))
	if i+1 < len(body) && !body[i+1].follows(body[i]) && !o.parents[n-2].over || strings.Contains(strings.ToLower(own.text), section) {
		o.parents = o.parents[:n-2]
	}
}
