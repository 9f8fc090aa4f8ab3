package compose

import (
	"cmp"
	"fmt"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const (
	drawing      = xmlscan.Drawing
	presentation = xmlscan.Presentation
)

// paint is a colour as DrawingML names it, with what it comes to. The zero paint is inherited.
type paint struct {
	xml string
	rgb brand.Colour
}

func rgb(c brand.Colour) paint { return paint{`<a:srgbClr val="` + string(c) + `"/>`, c} }

func (p paint) fill() string {
	if p.xml == "" {
		return ""
	}
	return `<a:solidFill>` + p.xml + `</a:solidFill>`
}

func legibleOn(ground brand.Colour) paint {
	if brand.Contrast(ground, brand.White) >= 4 {
		return rgb(brand.White)
	}
	return rgb(brand.Black)
}

// theme is a file's colours, by the names that its slides use, and its two fonts.
type theme struct {
	colours            map[string]brand.Colour
	headings, bodyFont string
	// typeface is what gives a slide's own shapes the body font, whatever the deck's default text has. It is "" where that is the same.
	typeface string
	// isOurs says that it came from a brand, and so has a tint and a muted colour in known places.
	isOurs bool
}

// readTheme reads a theme under a colour map, which may be missing.
func readTheme(root, colourMap xmltree.Node) theme {
	elements := root.Child(drawing, "themeElements")
	font := func(kind string) string {
		return elements.Child(drawing, "fontScheme", kind, "latin").Attr("", "typeface")
	}
	const usual = "Arial"
	t := theme{colours: map[string]brand.Colour{}, headings: cmp.Or(font("majorFont"), usual), bodyFont: cmp.Or(font("minorFont"), usual), isOurs: root.Attr("", "name") == "tieout"}
	if font("minorFont") == "" {
		t.typeface = usual
	} else if !t.isOurs {
		t.typeface = "+mn-lt"
	}
	for slot := range elements.Child(drawing, "clrScheme").Children() {
		t.colours[slot.Local()] = t.paintOf(slot).rgb
	}
	for name, usual := range map[string]string{"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"} {
		t.colours[name] = t.colours[cmp.Or(colourMap.Attr("", name), usual)]
	}
	return t
}

func (t theme) named(name string) paint {
	if t.colours[name] == "" {
		return rgb(brand.Default().Accent)
	}
	return paint{`<a:schemeClr val="` + name + `"/>`, t.colours[name]}
}

// paintOf reads the colour inside an element such as solidFill. A changed shade is only approximated.
func (t theme) paintOf(parent xmltree.Node) (p paint) {
	n := parent.First()
	value := n.Attr("", "val")
	switch n.In(drawing) {
	case "schemeClr":
		p.rgb = t.colours[value]
	case "srgbClr":
		p.rgb, _ = brand.ParseColour(value)
	case "sysClr":
		p.rgb, _ = brand.ParseColour(n.Attr("", "lastClr"))
	case "prstClr":
		p.rgb = map[string]brand.Colour{"white": brand.White, "black": brand.Black}[value]
	}
	if p.rgb == "" {
		return paint{}
	}
	changes := ""
	for change := range n.Children() {
		amount, ok := numberIn(change, "", "val", 100_000)
		if !ok {
			continue
		}
		changes += fmt.Sprintf(`<a:%s val="%.0f"/>`, change.Local(), amount*100_000)
		switch lightens := n.Child(drawing, "lumOff").Exists(); {
		case change.Local() == "lumOff":
			p.rgb = p.rgb.Mix(brand.White, amount)
		case change.Local() == "lumMod" && !lightens, change.Local() == "shade":
			p.rgb = p.rgb.Mix(brand.Black, 1-amount)
		case change.Local() == "tint":
			p.rgb = p.rgb.Mix(brand.White, 1-amount)
		}
	}
	p.xml = fmt.Sprintf(`<a:%[1]s val="%s">%s</a:%[1]s>`, n.Local(), escape(value), changes)
	return p
}

// palette is the colours for what no placeholder styles: tables, cards and charts.
type palette struct {
	theme
	ground                          brand.Colour
	text, muted, strong, tint, rule paint
	// panel is a ground for charts and tables, where the slide's is a picture.
	panel paint
	// header is a ground for white text.
	header paint
	// accents are the theme's that show on the ground.
	accents []paint
}

// paletteFor picks colours of a theme that can be read on a ground, under which text has some colour.
func paletteFor(t theme, text paint, ground brand.Colour) palette {
	if text.xml == "" {
		text = rgb(brand.Default().Ink)
	}
	if ground == "" || brand.Contrast(text.rgb, ground) < 3 { // a picture or a shape is behind the text
		ground = legibleOn(text.rgb).rgb
	}
	p := palette{theme: t, ground: ground, text: text, muted: text, rule: rgb(text.rgb.Mix(ground, 0.78))}
	for n := 1; n <= 6; n++ {
		if accent := t.named(fmt.Sprintf("accent%d", n)); brand.Contrast(accent.rgb, ground) >= 1.5 {
			p.accents = append(p.accents, accent)
		}
	}
	if p.accents == nil {
		p.accents = []paint{text}
	}
	accent := p.accents[0]
	p.tint = rgb(accent.rgb.Mix(ground, 0.88))
	if t.isOurs {
		p.tint, p.muted = t.named("bg2"), rgb(t.named("folHlink").rgb)
		p.header, p.strong = t.named("tx2"), t.named("tx2")
		return p
	}
	p.header, p.strong = accent, text
	if brand.Contrast(accent.rgb, brand.White) < 4.5 {
		p.header = rgb(accent.rgb.Readable())
	}
	for _, candidate := range []paint{p.header, accent} {
		if brand.Contrast(candidate.rgb, p.tint.rgb) >= 4 {
			p.strong = candidate
		}
	}
	return p
}

// series is the colour of a chart's nth series. Once the accents are used up, they come again paler.
func (p palette) series(n int) paint {
	accent := p.accents[n%len(p.accents)]
	if round := n / len(p.accents); round > 0 {
		return rgb(accent.rgb.Mix(p.ground, min(0.25+0.2*float64(round), 0.8)))
	}
	return accent
}
