package refresh

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet/numfmt"
	"github.com/tieout/tieout/internal/ties"
)

// ClippedAxes finds the fixed axes that cut off what changed between two
// versions of a document, which have the same paragraphs.
func ClippedAxes(before, after ties.Text) []Finding {
	return clipped(after, valuesIn(before), valuesIn(after), func(point int) bool {
		return before.Paragraphs[point].Datum.Value != after.Paragraphs[point].Datum.Value
	})
}

// pointValues gives the number in a chart's paragraph.
type pointValues func(paragraph int) float64

func valuesIn(t ties.Text) pointValues {
	return func(paragraph int) float64 { return t.Paragraphs[paragraph].Datum.Value }
}

// clipped makes a finding for each end of an axis that cuts off a stack with a point that matters.
func clipped(t ties.Text, was, now pointValues, matters func(paragraph int) bool) []Finding {
	var findings []Finding
	for _, plot := range t.Plots {
		for _, axis := range plot.Axes {
			for _, end := range []axisEnd{{"ends", axis.Max, +1}, {"starts", axis.Min, -1}} {
				var cuts []cut
				for _, stack := range axis.Stacks {
					if c, ok := end.cuts(stack, was, now); ok && slices.ContainsFunc(stack.Points, matters) {
						cuts = append(cuts, c)
					}
				}
				if len(cuts) > 0 {
					findings = append(findings, end.finding(t, plot, cuts))
				}
			}
		}
	}
	return findings
}

// axisEnd is the top (+1) or the bottom (-1) of an axis.
type axisEnd struct {
	verb  string
	limit float64
	side  float64
}

// A cut is the point of a stack that lies furthest beyond an axis, and how high it reaches.
type cut struct {
	stack doc.Stack
	point int
	reach float64
}

func (e axisEnd) passedBy(v float64) bool {
	return !math.IsInf(e.limit, 0) && e.side*(v-e.limit) > 0 && !figure.SameButForNoise(v, e.limit)
}

func (e axisEnd) cuts(stack doc.Stack, was, now pointValues) (worst cut, found bool) {
	before := tops(stack, was)
	for i, top := range tops(stack, now) {
		// An axis that starts above zero hides the foot of each stack on purpose.
		isFoot := e.side < 0 && e.limit > 0 && i < len(stack.Points)-1 && e.passedBy(before[i])
		if e.passedBy(top) && !isFoot && (!found || e.side*(top-worst.reach) > 0) {
			worst, found = cut{stack, stack.Points[i], top}, true
		}
	}
	return worst, found
}

// tops returns where each point of a stack is drawn to.
func tops(stack doc.Stack, value pointValues) []float64 {
	whole := 1.0
	if stack.Shares {
		whole = math.SmallestNonzeroFloat64
		for _, point := range stack.Points {
			whole += math.Abs(value(point))
		}
	}
	reached := make([]float64, len(stack.Points))
	var up, down float64
	for i, point := range stack.Points {
		if v := value(point) / whole; v < 0 && stack.Apart {
			down += v
			reached[i] = down
		} else {
			up += v
			reached[i] = up
		}
	}
	return reached
}

func (e axisEnd) finding(t ties.Text, plot doc.Plot, cuts []cut) Finding {
	worst := cuts[0]
	for _, c := range cuts {
		if e.side*(c.reach-worst.reach) > 0 {
			worst = c
		}
	}
	p := &t.Paragraphs[worst.point]
	show := func(v float64) string {
		if format := p.Datum.DateFormat; format != "" {
			return string(numfmt.Compile(format).Append(nil, v, plot.Date1904))
		}
		return doc.NumberText(v, worst.stack.Shares || strings.HasSuffix(p.Text, "%"))
	}
	what := "this point, at " + show(worst.reach) + ","
	if len(worst.stack.Points) > 1 {
		what = "this stack, which reaches " + show(worst.reach) + ","
	}
	if others := len(cuts) - 1; others > 0 {
		what += " and " + say.Count(others, "other")
	}
	return found("chart_axis_clipped", ReadFirst, "the chart's axis is fixed and %s at %s, so %s %s cut off", e.verb, show(e.limit), what, say.Agree(len(cuts), "is", "are")).
		withHint("in Office, right-click the axis, choose Format Axis, and change its bounds or reset them to Auto").
		at(anchor.At(t.Document, worst.point, 0), "").resting(p.Part)
}
