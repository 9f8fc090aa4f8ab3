package chart

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/slot"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// A layer is the series of one kind in a chart: its bars, or its lines.
type layer struct {
	series []*series
	// grouping is stacked, percentStacked or another word.
	grouping string
	bars     bool
	// along and up are the axes of its categories and of its values.
	along, up xmltree.Node
}

// readClassic reads the kinds of chart that Office has had since 2007.
func (ch *chart) readClassic() {
	if setting := ch.root.Child(c, "date1904"); setting.Exists() {
		ch.plot.Date1904 = !flow.False(setting.Attr("", "val"))
	}
	area := ch.root.Child(c, "chart", "plotArea")
	axes := map[string]xmltree.Node{}
	for n := range area.Children() {
		if strings.HasSuffix(n.In(c), "Ax") {
			axes[n.Child(c, "axId").Attr("", "val")] = n
		}
	}
	var layers []layer
	var all []*series
	for n := range area.Children() {
		if strings.HasSuffix(n.In(c), "Chart") {
			l := ch.layerOf(n, axes)
			layers, all = append(layers, l), append(all, l.series...)
		}
	}
	ch.listSeries(all)
	for _, l := range layers {
		ch.addAxes(l)
	}
	ch.placeLabels(all)
}

// placeLabels says which point each typed label stands on.
func (ch *chart) placeLabels(all []*series) {
	values := map[xmltree.Node]*measure{}
	for _, s := range all {
		values[s.node] = s.measures[slices.IndexFunc(s.measures, func(m *measure) bool { return m.role != "X" })]
	}
	for _, label := range ch.labels {
		if m := values[label.series]; m != nil && !ch.Stopped() {
			if point, ok := m.listed[label.point]; ok {
				ch.Paragraphs[label.paragraph].On = &point
			}
		}
	}
}

func (ch *chart) layerOf(n xmltree.Node, axes map[string]xmltree.Node) layer {
	l := layer{grouping: n.Child(c, "grouping").Attr("", "val"), bars: strings.HasPrefix(n.Local(), "bar")}
	if ids := slices.Collect(n.All(c, "axId")); len(ids) >= 2 {
		l.along, l.up = axes[ids[0].Attr("", "val")], axes[ids[1].Attr("", "val")]
	}
	if l.along.Local() == "valAx" && l.up.Exists() && l.up.Local() != "valAx" {
		l.along, l.up = l.up, l.along
	}
	format := ""
	if own := l.along.Child(c, "numFmt"); !flow.True(own.Attr("", "sourceLinked")) {
		format = own.Attr("", "formatCode")
	}
	for ser := range n.All(c, "ser") {
		s := &series{node: ser, name: ch.cacheOf(ser.Child(c, "tx")), categories: ch.cacheOf(cmp.Or(ser.Child(c, "cat"), ser.Child(c, "xVal")))}
		s.measures = []*measure{{cache: ch.cacheOf(cmp.Or(ser.Child(c, "val"), ser.Child(c, "yVal")))}}
		if ser.Child(c, "xVal").Exists() && measuresSomething(s.categories) {
			s.measures[0].role = "Y"
			s.measures, s.categories = []*measure{{cache: s.categories, role: "X"}, s.measures[0]}, &cache{}
		}
		if size := ser.Child(c, "bubbleSize"); size.Exists() {
			s.measures = append(s.measures, &measure{cache: ch.cacheOf(size), role: "size"})
		}
		if len(ch.cacheOf(ser.Child(c, "errBars", "plus")).points()) > 1 {
			ch.left = "its error bars have values of their own, which tieout does not read"
		}
		s.categories.asLabels(format)
		l.series = append(l.series, s)
	}
	return l
}

// measuresSomething tells X values that are figures from those that are dates, years or a count from 0 or 1.
func measuresSomething(x *cache) bool {
	counts, times := true, true
	for _, p := range x.points() {
		if p.Kind == slot.Words {
			return false
		}
		first := x.points()[0]
		counts = counts && p.Number-float64(p.index) == first.Number && (first.Number == 0 || first.Number == 1)
		times = times && (p.Format.IsDate(p.Number, p.Date1904) || p.Number >= 1900 && p.Number <= 2100 && p.Number == math.Trunc(p.Number))
	}
	return !counts && !times
}

// addAxes records what a layer draws against each of its axes that has a fixed end.
func (ch *chart) addAxes(l layer) {
	var along, up []doc.Stack
	stacked := map[int][]int{}
	for _, s := range l.series {
		along = append(along, singly(s.categories.listed)...)
		for _, m := range s.measures {
			switch {
			case m.role == "X":
				along = append(along, singly(m.listed)...)
			case m.role == "size":
			case l.grouping == "stacked" || l.grouping == "percentStacked":
				for index, paragraph := range m.listed {
					stacked[index] = append(stacked[index], paragraph)
				}
			default:
				up = append(up, singly(m.listed)...)
			}
		}
	}
	for _, index := range slices.Sorted(maps.Keys(stacked)) {
		up = append(up, doc.Stack{Points: stacked[index], Apart: l.bars, Shares: l.grouping == "percentStacked"})
	}
	ends := func(axis xmltree.Node) (low, high string) {
		return axis.Child(c, "scaling", "min").Attr("", "val"), axis.Child(c, "scaling", "max").Attr("", "val")
	}
	if low, high := ends(l.along); l.along.Local() != "catAx" {
		ch.addAxis(low, high, along)
	}
	low, high := ends(l.up)
	ch.addAxis(low, high, up)
}

// singly makes a stack of each paragraph, in the order of their points.
func singly(listed map[int]int) []doc.Stack {
	var stacks []doc.Stack
	for _, index := range slices.Sorted(maps.Keys(listed)) {
		stacks = append(stacks, doc.Stack{Points: []int{listed[index]}})
	}
	return stacks
}

// addAxis records an axis if one of its ends is a number.
func (ch *chart) addAxis(low, high string, stacks []doc.Stack) {
	axis := doc.Axis{Min: math.Inf(-1), Max: math.Inf(1), Stacks: stacks}
	bottom, hasBottom := slot.ParseStored(low)
	top, hasTop := slot.ParseStored(high)
	if hasBottom {
		axis.Min = bottom
	}
	if hasTop {
		axis.Max = top
	}
	if (hasBottom || hasTop) && len(stacks) > 0 {
		ch.plot.Axes = append(ch.plot.Axes, axis)
	}
}
