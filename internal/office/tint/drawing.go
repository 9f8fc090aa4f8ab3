package tint

import (
	"fmt"
	"strings"

	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/xmltree"
)

func (out *copier) drawingRun(run xmltree.Node, colour Colour) {
	properties := run.Child(a, "rPr")
	out.around(run, func() {
		if properties.Exists() {
			out.filled(properties, colour)
		} else {
			fmt.Fprintf(out, "<%[1]srPr>%s</%[1]srPr>", run.Prefix(), fill(run.Prefix(), colour))
		}
		for child := range run.Children() {
			if child != properties {
				out.Write(child.Markup())
			}
		}
	})
}

func fill(prefix string, colour Colour) string {
	return fmt.Sprintf(`<%[1]ssolidFill><%[1]ssrgbClr val="%s"/></%[1]ssolidFill>`, prefix, colour)
}

// filled writes the properties of a run with another fill, and no outline.
func (out *copier) filled(properties xmltree.Node, colour Colour) {
	out.around(properties, func() {
		out.WriteString(fill(properties.Prefix(), colour))
		for child := range properties.Children() {
			if name := child.In(a); name != "ln" && !strings.HasSuffix(name, "Fill") {
				out.Write(child.Markup())
			}
		}
	})
}

// series writes a chart's series with a label of its own for each point whose value is shown.
func (out *copier) series(series xmltree.Node) {
	labels := series.Child(c, "dLbls")
	out.around(series, func() {
		for child := range series.Children() {
			if child == labels {
				out.around(labels, func() { out.labels(series, labels) })
			} else {
				out.element(child, 0)
			}
		}
	})
}

func (out *copier) labels(series, all xmltree.Node) {
	own := map[string]xmltree.Node{}
	for label := range all.All(c, "dLbl") {
		own[label.Child(c, "idx").Attr("", "val")] = label
	}
	done := map[xmltree.Node]bool{}
	values := series.Child(c, "val")
	if !values.Exists() {
		values = series.Child(c, "yVal")
	}
	for point := range values.Descendants() {
		colour, index := out.palette[point.Child(c, "v")], flow.Number(point.Attr("", "idx"), 0, maxNodes)
		model, has := own[point.Attr("", "idx")]
		if !has {
			model = all
		}
		// A label that was typed is text, and is tinted as such.
		if colour != 0 && flow.True(model.Child(c, "showVal").Attr("", "val")) && !model.Child(c, "tx").Exists() {
			out.label(index, model, colour)
			done[model] = true
		}
	}
	for child := range all.Children() {
		if !done[child] {
			out.element(child, 0)
		}
	}
}

// label writes one point's label, with the settings of a model: its own label, or those of its series.
func (out *copier) label(index int, model xmltree.Node, colour Colour) {
	settings := func(names ...string) {
		for _, name := range names {
			if setting := model.Child(c, name); setting.Exists() {
				out.Write(setting.Markup())
			}
		}
	}
	fmt.Fprintf(out, `<%[1]sdLbl><%[1]sidx val="%d"/>`, model.Prefix(), index)
	settings("layout", "numFmt", "spPr")
	if look := model.Child(c, "txPr"); look.Child(a, "p", "pPr", "defRPr").Exists() {
		out.recoloured(look, colour)
	} else {
		fmt.Fprintf(out, `<%[1]stxPr xmlns:t="%s"><t:bodyPr/><t:p><t:pPr><t:defRPr>%s</t:defRPr></t:pPr></t:p></%[1]stxPr>`, model.Prefix(), a, fill("t:", colour))
	}
	settings("dLblPos", "showLegendKey", "showVal", "showCatName", "showSerName", "showPercent", "showBubbleSize", "separator")
	fmt.Fprintf(out, "</%sdLbl>", model.Prefix())
}

// recoloured writes the look of a chart's text with another colour.
func (out *copier) recoloured(n xmltree.Node, colour Colour) {
	if n.Is(a, "defRPr") {
		out.filled(n, colour)
		return
	}
	out.around(n, func() {
		for child := range n.Children() {
			out.recoloured(child, colour)
		}
	})
}
