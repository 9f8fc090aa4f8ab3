package author

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/say"
)

const chartExample = `{"type": "chart", "chart": "bar", "categories": ["Q2", "Q3"], "series": [{"name": "Revenue", "values": ["rev_q2", "rev_q3"]}], "format": "$0.0M"}`

// The limits of a chart.
const (
	maxSeries     = 12
	maxCategories = 500
	maxSlices     = 12
)

// plot is a chart's data before it is formatted. Points are by series, and then by category.
type plot struct {
	series, categories []string
	points             [][]*fill.Quantity
	// ats are the places of the series in the spec.
	ats    []string
	format string
	// unit is a range's own, where nothing else gives its scale.
	unit string
}

func (b *builder) chart(block spec.Block, headings []string) []compose.Block {
	var p plot
	switch {
	case (block.From == "") == (len(block.Series) == 0), block.From != "" && block.Categories != nil:
		b.faults.AddLike(spec.BadSpec, block.At, chartExample, "a chart has either categories and series, or from")
		return nil
	case block.From != "":
		p = b.plotFrom(block, under(block.Unit, headings))
	default:
		p = b.typedPlot(block)
	}
	kind := map[string]compose.ChartKind{"horizontal": compose.Bars, "stacked": compose.StackedColumns, "line": compose.Lines, "pie": compose.Pie}[block.Chart]
	if len(p.points) == 0 {
		return nil
	}
	order := b.chosen(block, p.points[b.sortKey(block, p.series, 0)], func(int) bool { return false })
	block.Unit = strings.Trim(block.Unit+", "+p.unit, ", ")
	switch {
	case len(p.series) > maxSeries || len(order) > maxCategories:
		b.faults.AddLike(spec.TooLarge, block.At, chartExample, "a chart has at most %d series and %d categories", maxSeries, maxCategories)
		return nil
	case kind == compose.Pie && (len(p.series) > 1 || len(order) > maxSlices):
		b.faults.AddLike(spec.BadSpec, block.At, chartExample, "a pie has one series of at most %d values; use a bar chart", maxSlices)
	case kind == compose.Pie && len(order) < len(p.categories):
		b.faults.AddLike(spec.BadSpec, block.At+".top", chartExample, "a pie of some of the parts would show them as the whole; use a bar chart")
	}
	b.checkWholes(block, kind, p)
	c := compose.Chart{Kind: kind}
	b.fillPlot(&c, p, order, under(block.Unit, headings))
	// On its side, a negative bar's label would run into its name.
	if startsAtZero := c.Min != nil; kind == compose.Columns && block.Chart != "column" && startsAtZero && hasLongNames(p.categories, order) {
		c.Kind = compose.Bars
	}
	around := fill.Around{Headings: headings}
	c.AxisTitle = b.text(block.At+".unit", block.Unit, around)
	c.Description = b.text(block.At+".alt", block.Alt, around)
	if c.Description == "" {
		c.Description = b.whole(b.Label(block.At, "Chart of "+say.List(p.series)))
	}
	if b.spec.Kind == spec.Deck { // a report's is its caption
		c.Title = b.text(block.At+".title", block.Title, around)
	}
	if block.Title == "" && len(p.series) == 1 { // there is no legend to name it
		c.Title = b.whole(b.Label(block.At, p.series[0]))
	}
	if kind == compose.Pie && c.AxisTitle != "" {
		c.Title, c.AxisTitle = strings.TrimPrefix(c.Title+", "+c.AxisTitle, ", "), ""
	}
	return []compose.Block{c}
}

// checkWholes refuses a pie or a stack that would count something twice.
func (b *builder) checkWholes(block spec.Block, kind compose.ChartKind, p plot) {
	switch kind {
	case compose.Pie:
		b.CheckApart(block.At, chartExample, p.points[0])
	case compose.StackedColumns:
		var stack []*fill.Quantity
		for _, series := range p.points {
			stack = append(stack, series[len(series)-1])
		}
		b.CheckApart(block.At, chartExample, stack)
	default:
	}
}

// hasLongNames reports whether the chosen categories' names would have to be slanted to fit under columns.
func hasLongNames(categories []string, order []int) bool {
	const shortName, roomInLetters, mostBars = 12, 200, 20
	longest := 0
	for _, i := range order {
		longest = max(longest, utf8.RuneCountInString(categories[i]))
		if len(period.Find(categories[i])) > 0 { // time runs from left to right
			return false
		}
	}
	return longest > shortName && longest*len(order) > roomInLetters && len(order) <= mostBars
}

// turnOf brings a pie's thin last slices round to its side, where their labels stand one above another and do not collide.
func turnOf(points []fill.Stored) int {
	whole, last := 0.0, 0.0
	for i, s := range points {
		if whole += s.Value; i >= len(points)-2 {
			last += s.Value
		}
	}
	if last < whole/10 {
		return 100
	}
	return 0
}

// fillPlot gives a chart its numbers, and what depends on them.
func (b *builder) fillPlot(c *compose.Chart, p plot, order []int, headings []string) {
	var ats []string
	var quantities []*fill.Quantity
	var arounds []fill.Around
	for n, name := range p.series {
		for _, i := range order {
			ats, quantities = append(ats, p.ats[n]), append(quantities, p.points[n][i])
			arounds = append(arounds, fill.Around{Labels: []string{name, p.categories[i]}, Headings: headings, InTable: true})
		}
	}
	for _, i := range order {
		c.Categories = append(c.Categories, p.categories[i])
	}
	points, lowest, highest := []fill.Slot{}, 0.0, 0.0
	stored := b.StoreAll(ats, quantities, p.format, arounds)
	for n, name := range p.series {
		series := compose.Series{Name: name, Values: make([]any, len(order))}
		for i, point := range stored[n*len(order):][:len(order)] {
			if point.Tie != nil {
				series.Values[i], c.Format, points = point.Value, point.Format, append(points, fill.Slot{At: p.ats[n], Tie: point.Tie})
				lowest, highest = min(lowest, point.Value), max(highest, point.Value)
				b.drawOn(point.Tie)
			}
		}
		c.Series = append(c.Series, series)
	}
	c.Mark, b.marked = compose.Mark(len(b.marked)), append(b.marked, marked{points: points})
	if c.Kind == compose.Pie && lowest < 0 {
		b.faults.AddLike(spec.BadSpec, p.ats[0], chartExample, "a pie cannot show a negative value; use a bar chart, or make the facts unsigned")
	}
	// Left to itself, Office starts bars of like size above zero, which overstates their difference.
	if c.Kind != compose.Lines && lowest == 0 {
		c.Min = new(0.0)
	}
	const mostLabels = 16
	switch c.Labels = len(points) <= mostLabels; c.Kind {
	case compose.Lines:
		c.Labels = len(p.series) == 1 && len(points) <= 12
	case compose.StackedColumns: // a label needs a segment as tall as itself
		thin := func(s fill.Stored) bool { return s.Tie != nil && max(s.Value, -s.Value) < (highest-lowest)/6 }
		c.Labels = c.Labels && !slices.ContainsFunc(stored, thin)
	case compose.Pie:
		c.Turn = turnOf(stored)
	default:
	}
}

func (b *builder) typedPlot(block spec.Block) plot {
	p := plot{format: block.Format}
	name := func(at, text string) string {
		filled := b.Filler.Name(at, text)
		if slices.ContainsFunc(filled.Slots, func(s fill.Slot) bool { return s.Tie != nil }) {
			b.faults.AddLike(spec.BadSpec, at, chartExample, "a chart's categories and series are names; put the figure in its title")
		}
		return strings.TrimSpace(filled.Text)
	}
	for i, text := range block.Categories {
		if p.categories = append(p.categories, name(index(block.At+".categories", i), text)); p.categories[i] == "" {
			b.faults.AddLike(spec.BadSpec, index(block.At+".categories", i), chartExample, "a category needs a name")
		}
	}
	for _, s := range block.Series {
		if len(s.Values) != len(p.categories) || len(s.Values) == 0 {
			b.faults.AddLike(spec.BadSpec, s.At, chartExample, "it has %s for %s", say.Count(len(s.Values), "value"), say.Count(len(p.categories), "category"))
			continue
		}
		points := make([]*fill.Quantity, len(s.Values))
		for i, value := range s.Values {
			id, format := factName(value)
			switch p.format = cmp.Or(p.format, format); {
			case id == "":
			case strings.Trim(id, "0123456789.,-+%$") == "":
				b.faults.Add(spec.UntiedFigure, index(s.At+".values", i), "%s is typed, and tied to nothing; name a fact", id)
			default:
				points[i] = b.Fact(index(s.At+".values", i), id)
			}
		}
		series := cmp.Or(name(s.At+".name", s.Name), "Value")
		if slices.Contains(p.series, series) {
			b.faults.AddLike(spec.BadSpec, s.At+".name", chartExample, "each series needs a name of its own")
		}
		p.series, p.points, p.ats = append(p.series, series), append(p.points, points), append(p.ats, s.At)
	}
	return p
}

// plotFrom leaves out a range's totals, which would be drawn beside their parts.
func (b *builder) plotFrom(block spec.Block, headings []string) plot {
	p, at := plot{format: block.Format}, block.At+".from"
	area := b.Area(at, block.From, headings)
	if area == nil {
		return p
	}
	if block.Format != "" && !fill.ScalesItself(block.Format) && b.ScaleUnder(headings...) == 0 {
		p.unit = area.Unit
	}
	overTime := len(area.Cols) > 1 && period.Compare(area.Cols[0].Period, area.Cols[1].Period) == period.Clash
	series, categories, cell := area.Cols, area.Rows, func(s, c int) *fill.Quantity { return area.Cells[c][s] }
	if (overTime || len(area.Rows) == 1) != block.Transpose {
		series, categories, cell = area.Rows, area.Cols, func(s, c int) *fill.Quantity { return area.Cells[s][c] }
	}
	parts := func(lines []fill.Line) (kept []int) {
		hasParts := slices.ContainsFunc(lines, func(l fill.Line) bool { return !l.Total })
		for i, l := range lines {
			if !l.Total || !hasParts {
				kept = append(kept, i)
			}
		}
		return kept
	}
	for _, c := range parts(categories) {
		p.categories = append(p.categories, cmp.Or(categories[c].Label, "Value"))
	}
	for _, s := range parts(series) {
		var points []*fill.Quantity
		for _, c := range parts(categories) {
			points = append(points, cell(s, c))
		}
		p.series, p.points, p.ats = append(p.series, cmp.Or(series[s].Label, "Value")), append(p.points, points), append(p.ats, at)
	}
	return p
}
