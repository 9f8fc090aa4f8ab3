package chart

import (
	"maps"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// readExtended reads the kinds of chart that came with Office 2016: waterfall,
// funnel, treemap and the like. Their series name sets of data that are stored apart.
func (ch *chart) readExtended() {
	sets := map[string]xmltree.Node{}
	for n := range ch.root.Child(cx, "chartData").All(cx, "data") {
		sets[n.Attr("", "id")] = n
	}
	area := ch.root.Child(cx, "chart", "plotArea")
	var all []*series
	for n := range area.Child(cx, "plotAreaRegion").All(cx, "series") {
		id := n.Child(cx, "dataId").Attr("", "val")
		set := sets[id]
		delete(sets, id) // a Pareto line shows the data of its bars again
		if !set.Exists() {
			continue
		}
		s := &series{node: n, name: ch.cacheOf(n.Child(cx, "tx")), categories: ch.cacheOf(set.Child(cx, "strDim"))}
		for values := range set.All(cx, "numDim") {
			s.measures = append(s.measures, &measure{cache: ch.cacheOf(values)})
		}
		if len(s.measures) > 0 {
			all = append(all, s)
		}
	}
	ch.listSeries(all)

	for axis := range area.All(cx, "axis") {
		scale := axis.Child(cx, "valScaling")
		for _, s := range all {
			switch s.node.Attr("", "layoutId") {
			case "waterfall":
				ch.addAxis(scale.Attr("", "min"), scale.Attr("", "max"), steps(s.measures[0].listed, s.node))
			case "boxWhisker":
				ch.addAxis(scale.Attr("", "min"), scale.Attr("", "max"), singly(s.measures[0].listed))
			}
		}
	}
}

// steps stacks a waterfall's points: each starts where the last ended, except a total, which starts from zero.
func steps(listed map[int]int, ser xmltree.Node) []doc.Stack {
	totals := map[int]bool{}
	for n := range ser.Child(cx, "layoutPr", "subtotals").All(cx, "idx") {
		totals[flow.Number(n.Attr("", "val"), 0, math.MaxInt32)] = true
	}
	var stacks []doc.Stack
	for _, index := range slices.Sorted(maps.Keys(listed)) {
		if totals[index] || len(stacks) == 0 {
			stacks = append(stacks, doc.Stack{})
		}
		last := &stacks[len(stacks)-1]
		last.Points = append(last.Points, listed[index])
	}
	return stacks
}
