package layout

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tieout/tieout/internal/office/flow"
)

// A textStyle is where a body's paragraphs and runs get what they do not state.
type textStyle struct {
	// own are the body's list styles. A shape's or table's style comes between them and the inherited ones.
	own, inherited lineage
	// ink, typeface, bold and italic are from that style. They are zero if it says nothing.
	ink          *paint
	typeface     string
	bold, italic string
	// scale and squeeze are how far PowerPoint last shrank the text and its line spacing to fit.
	scale, squeeze float64
}

// A look is how a run is set.
type look struct {
	Font
	// nominal is the size before a superscript's reduction.
	nominal   float64
	tracking  float64
	capitals  string
	ink       paint
	highlight paint
	// edged says that an outline, shadow or glow sets the letters off from what is behind them.
	edged bool
}

func (s *slide) styleOf(role string, shapes lineage) textStyle {
	style := textStyle{own: lineage{shapes[0].Child(p, "txBody").Child(a, "lstStyle")}, scale: 1}
	style.inherited = shapes[1:].each(p, "txBody").each(a, "lstStyle")
	if role != "" {
		name := "otherStyle"
		if kind := masterRole(role); kind == "title" || kind == "body" {
			name = kind + "Style"
		}
		style.inherited = append(style.inherited, s.master.Root().Child(p, "txStyles", name))
	}
	style.inherited = append(style.inherited, s.deck.presentation.Root().Child(p, "defaultTextStyle"))

	reference := shapes.each(p, "style").child("fontRef")
	if reference.First().Exists() {
		style.ink = new(s.solid(reference.First()))
	}
	style.typeface = referredTypeface(reference)
	return style
}

func referredTypeface(fontRef node) string {
	switch fontRef.Attr("", "idx") {
	case "major":
		return "+mj-lt"
	case "minor":
		return "+mn-lt"
	}
	return ""
}

// atLevel returns the style with each list narrowed to a paragraph's level.
func (t textStyle) atLevel(properties node) textStyle {
	name := "lvl" + strconv.Itoa(flow.Number(properties.Attr("", "lvl"), 0, 8)+1) + "pPr"
	t.own, t.inherited = t.own.each(a, name), t.inherited.each(a, name)
	return t
}

// lookOf resolves a run's properties, with a style that is narrowed to its paragraph's level.
func (s *slide) lookOf(properties node, style textStyle) look {
	own, inherited := append(lineage{properties}, style.own.each(a, "defRPr")...), style.inherited.each(a, "defRPr")
	all := slices.Concat(own, inherited)
	l := look{
		Font: Font{
			Name:   s.typeface(cmp.Or(own.child("latin").Attr("", "typeface"), style.typeface, inherited.child("latin").Attr("", "typeface"))),
			Size:   float64(flow.Number(cmp.Or(all.attr("sz"), "1800"), 100, 400_000)) / 100 * style.scale,
			Bold:   flow.True(cmp.Or(own.attr("b"), style.bold, inherited.attr("b"))),
			Italic: flow.True(cmp.Or(own.attr("i"), style.italic, inherited.attr("i"))),
		},
		tracking: flow.Points(all.attr("spc"), 100),
		capitals: all.attr("cap"),
		edged:    s.fill(all.each(a, "ln").child(fillNames...), colour{}).shows() || all.child("effectLst").First().Exists(),
	}
	if l.nominal = l.Size; share(all.attr("baseline"), 0) != 0 {
		l.Size *= 2.0 / 3
	}
	if highlight := all.child("highlight"); highlight.Exists() {
		l.highlight = s.solid(highlight.First())
	}
	link := properties.Child(a, "hlinkClick")
	switch {
	case link.Exists() && !link.Child(a, "extLst").Exists(): // the extension lets a link keep the run's colour
		l.ink = s.namedPaint("hlink")
	case own.child(fillNames...).Exists():
		l.ink = s.fill(own.child(fillNames...), colour{})
	case style.ink != nil:
		l.ink = *style.ink
	case inherited.child(fillNames...).Exists():
		l.ink = s.fill(inherited.child(fillNames...), colour{})
	default:
		l.ink = s.namedPaint("tx1")
	}
	return l
}

func (t theme) namedPaint(name string) paint {
	if c, ok := t.named(name); ok {
		return paint{colours: []colour{c}}
	}
	return paint{unknown: true}
}
