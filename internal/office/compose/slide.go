package compose

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tieout/tieout/internal/brand"
)

// slideWriter writes the shapes of one slide or notes page.
type slideWriter struct {
	markup
	host
	fitter
	shapes int
}

func (d *deckWriter) slideXML(part string, p plan, number int) string {
	s, layout := p.Slide, p.layout
	w := slideWriter{host: host{d.archive, part}, fitter: p.fitter}
	w.open("sld")
	if s.Shapes != "" {
		w.add(s.Shapes)
		return w.close("sld")
	}
	if s.Title != "" {
		w.title(s.Title, layout, d.page)
	}
	if s.Cover || s.Section {
		w.subtitle(s.Blocks, layout, d.page)
		return w.close("sld")
	}
	for _, c := range p.columns {
		w.column(c)
	}
	if s.Source != "" {
		w.box("Source", p.source, paint{}, 0, w.lookOf(w.sourceFont(), w.colours.muted).paragraph("", Run{Text: s.Source}))
	}
	w.footer(d.Footer, layout.footer, number, layout.number, d.Numbered || d.Footer != "", d.page)
	return w.close("sld")
}

func notesXML(notes string) string {
	var w slideWriter
	w.open("notes")
	w.addf(`<p:sp><p:nvSpPr>%s<p:cNvSpPr/><p:nvPr><p:ph type="sldImg"/></p:nvPr></p:nvSpPr><p:spPr/></p:sp>`, w.identify("Slide Image"))
	var text markup
	for line := range strings.SplitSeq(notes, "\n") {
		text.add(look{}.paragraph("", Run{Text: line}))
	}
	w.placeholder("Notes", ` type="body" idx="1"`, box{}, "", text.String())
	return w.close("notes")
}

func (w *slideWriter) open(root string) {
	w.addf(`<p:%s %s><p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>`, root, slideNS)
}

func (w *slideWriter) close(root string) string {
	w.addf(`</p:spTree></p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:%s>`, root)
	return w.String()
}

// identify returns the element that names the next shape, as PowerPoint would: "Title 1".
func (w *slideWriter) identify(kind string) string {
	w.shapes++
	return fmt.Sprintf(`<p:cNvPr id="%d" name="%s %d"/>`, w.shapes+1, kind, w.shapes)
}

// placeholder writes a shape that takes its look from the layout, and its position too unless one is given.
func (w *slideWriter) placeholder(kind, attributes string, position box, frame, paragraphs string) {
	w.addf(`<p:sp><p:nvSpPr>%s<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph%s/></p:nvPr></p:nvSpPr><p:spPr>`, w.identify(kind), attributes)
	w.addIf(position != box{}, `<a:xfrm>`+position.xml()+`</a:xfrm>`)
	w.addf(`</p:spPr><p:txBody><a:bodyPr%s/><a:lstStyle/>%s</p:txBody></p:sp>`, frame, paragraphs)
}

// box writes a free-standing shape with text, inset by the given points.
func (w *slideWriter) box(kind string, position box, fill paint, inset float64, paragraphs string) {
	w.addf(`<p:sp><p:nvSpPr>%s<p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr>`, w.identify(kind))
	w.addf(`<p:spPr><a:xfrm>%s</a:xfrm>%s%s</p:spPr>`, position.xml(), plainRectangle, fill.fill())
	w.addf(`<p:txBody><a:bodyPr wrap="square" lIns="%[1]d" tIns="%[1]d" rIns="%[1]d" bIns="%[1]d"/><a:lstStyle/>%s</p:txBody></p:sp>`, emu(inset), paragraphs)
}

// inHolder writes each text as a paragraph of a placeholder, smaller than its own size if they need to be.
func (w *slideWriter) inHolder(kind string, h *holder, texts []string, properties string) {
	style, own := h.levels[0], look{}
	if size := w.shrunk(style, texts, h.inner(), min(style.Size, w.scaled(14))); size != style.Size || h.moved {
		own.size = size
	}
	position := box{}
	if h.moved {
		position = h.box
	}
	var m markup
	for _, text := range texts {
		m.add(own.paragraph(properties, Run{Text: text}))
	}
	w.placeholder(kind, h.attributes, position, "", m.String())
}

func (w *slideWriter) title(text string, layout *slideLayout, page box) {
	if layout.title != nil {
		w.inHolder("Title", layout.title, []string{text}, "")
		return
	}
	// A layout without a title has no room for one but above its body.
	body := layout.body().inner()
	room := box{body.left, page.height * 0.03, body.width, max(body.top-page.height*0.04, 24)}
	style := textStyle{Font: Font{w.colours.headings, w.scaled(28), true}, spacing: 1}
	own := look{size: w.shrunk(style, []string{text}, room, w.scaled(14)), bold: true, colour: w.colours.text}
	w.placeholder("Title", ` type="title"`, room, ` lIns="0" tIns="0" rIns="0" bIns="0" anchor="b"`, own.paragraph("", Run{Text: text}))
}

func (w *slideWriter) subtitle(blocks []Block, layout *slideLayout, page box) {
	var texts []string
	for _, b := range blocks {
		if p, isText := b.(Paragraph); isText {
			texts = append(texts, p.text())
		}
	}
	h := best(layout.bodies, func(h *holder) float64 { return 1 + oneIf(h.kind == "subTitle") })
	switch {
	case texts == nil:
	case h != nil && h.levels[0].bullet != "":
		w.inHolder("Subtitle", h, texts, `<a:pPr marL="0" indent="0"><a:buNone/></a:pPr>`)
	case h != nil:
		w.inHolder("Subtitle", h, texts, "")
	default:
		under := cmp.Or(layout.title, layout.plain)
		room := box{under.inner().left, under.top + under.height + 10, under.inner().width, 0}
		own := look{size: w.scaled(18), colour: w.colours.text}
		room.height = w.height(Font{w.colours.bodyFont, own.size, false}, strings.Join(texts, "\n"), room.width) + 2
		if room.top+room.height > page.height {
			room.top = under.top - room.height - 10
		}
		w.box("Subtitle", room, paint{}, 0, own.paragraph("", Run{Text: strings.Join(texts, "\n")}))
	}
}

// footer repeats the layout's positions and look, which LibreOffice does not inherit.
func (w *slideWriter) footer(text string, at *holder, number int, numberAt *holder, numbered bool, page box) {
	if text != "" && at == nil {
		room := box{w.style.inner().left, page.height - 22*w.unit, page.width / 2, 18 * w.unit}
		w.placeholder("Footer", ` type="ftr"`, room, ` lIns="0" tIns="0" bIns="0" anchor="ctr"`, look{size: w.scaled(10), colour: w.colours.muted}.paragraph(`<a:pPr algn="l"/>`, Run{Text: text}))
	} else if text != "" {
		style := at.levels[0]
		own := look{size: w.shrunk(style, []string{text}, at.inner(), min(style.Size, 8)), colour: style.colour}
		w.placeholder("Footer", at.attributes, at.box, "", own.paragraph("", Run{Text: text}))
	}
	if numbered && numberAt != nil {
		own := look{size: numberAt.levels[0].Size, colour: numberAt.levels[0].colour}
		w.placeholder("Slide Number", numberAt.attributes, numberAt.box, "",
			fmt.Sprintf(`<a:p><a:fld id="{5B1C7A20-3E64-4D0F-9A57-6C2E8D41F093}" type="slidenum">%s<a:t>%d</a:t></a:fld></a:p>`, own.element("rPr"), number))
	}
}

// column writes blocks down their room. Its placeholder goes to the first text, or to a block that is alone.
func (w *slideWriter) column(c column) {
	items, height, _ := w.stack(c.blocks, c.room.width)
	stretchers := 0.0
	for _, it := range items {
		stretchers += oneIf(it.stretches)
	}
	at, spare := c.room, c.room.height-height
	for i, it := range items {
		if at.height = it.height; it.stretches {
			at.height = max(it.height+spare/stretchers, 40)
		} else if i == len(items)-1 && it.paragraphs != nil {
			at.height = c.room.top + c.room.height - at.top
			if w.Ruler == nil || at.height <= 0 {
				at.height = max(at.height, it.height)
			}
		}
		held := ""
		if len(items) == 1 && c.holder != nil && c.holder.kind == "obj" {
			held = `<p:ph` + c.holder.attributes + `/>`
		}
		switch b := it.block.(type) {
		case nil:
			w.paragraphs(it.paragraphs, at, c.holder)
			c.holder = nil
		case Table:
			w.tableAt(b, at, held)
		case Cards:
			if len(items) == 1 {
				at.top += max(spare, 0) / 3
			}
			w.cards(b, at)
		case Chart:
			w.chart(b, at, held)
		case Picture:
			w.picture(b, at, len(items) == 1)
		case SideBySide:
			half := box{at.left, at.top, (at.width - gutter*w.unit) / 2, at.height}
			w.column(column{b.Left, half, c.holder})
			half.left += half.width + gutter*w.unit
			w.column(column{b.Right, half, nil})
			c.holder = nil
		}
		at.top += at.height + w.gapAfter(items, i)
	}
}

// paragraphs writes text as one shape: a placeholder if one is free, and otherwise a text box in the same style.
func (w *slideWriter) paragraphs(paragraphs []Paragraph, at box, h *holder) {
	var m markup
	for i, p := range paragraphs {
		s := w.settingOf(p, i == 0)
		own := look{size: s.Size, bold: s.Bold, regular: !s.Bold, colour: s.colour, typeface: s.typeface}
		bullet := `<a:buClr>` + w.colours.accents[0].xml + `</a:buClr>` + cmp.Or(s.bullet, plainBullet)
		if h != nil { // what the layout says already is left to it
			inherited := h.levels[p.level()]
			own = look{size: s.Size * oneIf(s.Size != inherited.Size), bold: s.Bold && !inherited.Bold}
			if s.colour != inherited.colour {
				own.colour = s.colour
			}
			if inherited.bullet != "" {
				bullet = ""
			}
		}
		if p.Style == Numbered {
			bullet = `<a:buClrTx/><a:buSzTx/><a:buFont typeface="+mn-lt"/><a:buAutoNum type="arabicPeriod"/>`
		} else if p.Style != Bullet {
			bullet = `<a:buNone/>`
		}
		m.add(own.paragraph(fmt.Sprintf(`<a:pPr marL="%d" lvl="%d" indent="%d"><a:lnSpc><a:spcPct val="%.0f"/></a:lnSpc>`+
			`<a:spcBef><a:spcPts val="%.0f"/></a:spcBef><a:spcAft><a:spcPts val="0"/></a:spcAft>%s</a:pPr>`,
			emu(s.margin), p.level(), emu(-s.hang), s.spacing*100_000, s.before*100, bullet), p.Runs...))
	}
	switch {
	case h == nil:
		w.box("TextBox", at, paint{}, 0, m.String())
	case at == h.inner():
		w.placeholder("Content", h.attributes, box{}, "", m.String())
	default:
		at.left, at.width = at.left-h.insets[0], at.width+h.insets[0]+h.insets[2]
		w.placeholder("Content", h.attributes, at, ` tIns="0" bIns="0" anchor="t"`, m.String())
	}
}

// look is how a stretch of a slide's text is set. What is zero is inherited.
type look struct {
	size float64 // in points
	// regular says that it is not bold, even where it would inherit that.
	bold, regular bool
	colour        paint
	typeface      string
}

// lookOf is for text in the body font that is in no placeholder.
func (w *slideWriter) lookOf(f Font, colour paint) look {
	return look{size: f.Size, bold: f.Bold, colour: colour, typeface: w.colours.typeface}
}

// paragraph returns an a:p element with the given properties and runs in this look.
func (l look) paragraph(properties string, runs ...Run) string {
	var m markup
	m.add(`<a:p>` + properties)
	for _, r := range runs {
		own := l
		own.bold = l.bold || r.Bold
		for i, line := range strings.Split(r.Text, "\n") {
			if i > 0 {
				m.add(`<a:br>` + own.element("rPr") + `</a:br>`)
			}
			m.addIf(line != "", `<a:r>`+own.element("rPr")+`<a:t>`+escape(line)+`</a:t></a:r>`)
		}
	}
	if len(runs) == 0 || runs[len(runs)-1].Text == "" {
		m.add(l.element("endParaRPr"))
	}
	m.add(`</a:p>`)
	return m.String()
}

func (l look) element(name string) string {
	var m markup
	m.add(`<a:` + name)
	if l.size > 0 {
		m.addf(` sz="%d"`, int(l.size*100))
	}
	m.addIf(l.bold, ` b="1"`)
	m.addIf(l.regular && !l.bold, ` b="0"`)
	m.add(`>` + l.colour.fill())
	if l.typeface != "" {
		m.add(`<a:latin typeface="` + escape(l.typeface) + `"/>`)
	}
	m.add(`</a:` + name + `>`)
	return m.String()
}

func (w *slideWriter) cards(cards Cards, at box) {
	g := w.cardsFor(cards, at.width)
	for i, c := range cards {
		labelLines := func(c Card) int { return w.lines(g.label, c.Label, g.width-2*g.inset) }
		short := float64(linesShort(cards, i, g.across, labelLines)) * g.label.Size * lineHeight
		const left = `<a:pPr algn="l"/>`
		text := w.lookOf(g.label, w.colours.muted).paragraph(left, Run{Text: c.Label}) +
			w.lookOf(g.value, w.colours.strong).paragraph(
				fmt.Sprintf(`<a:pPr algn="l"><a:spcBef><a:spcPts val="%.0f"/></a:spcBef></a:pPr>`, short*100), Run{Text: c.Value})
		if c.Detail != "" {
			text += w.lookOf(g.detail, w.colours.muted).paragraph(left, Run{Text: c.Detail})
		}
		position := box{at.left + float64(i%g.across)*(g.width+g.gap), at.top + float64(i/g.across)*(g.cardHeight+g.gap), g.width, g.cardHeight}
		w.box("Card", position, w.colours.tint, g.inset, text)
	}
}

func (w *slideWriter) tableAt(t Table, at box, held string) {
	if len(t.Rows) == 0 {
		return
	}
	g, heights := w.tableRows(t, at.width)
	w.addf(`<p:graphicFrame><p:nvGraphicFramePr>%s<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr>%s</p:nvPr></p:nvGraphicFramePr>`, w.identify("Table"), held)
	w.add(`<p:xfrm>` + at.xml() + `</p:xfrm><a:graphic><a:graphicData uri="` + schemas + `drawingml/2006/table"><a:tbl><a:tblPr`)
	w.addIf(t.HeaderRows > 0, ` firstRow="1"`)
	// The style is PowerPoint's "No Style, No Grid".
	w.add(`><a:tableStyleId>{2D5ABB26-0587-4C30-8999-92F81FD0307C}</a:tableStyleId></a:tblPr><a:tblGrid>`)
	for _, width := range g.widths {
		w.addf(`<a:gridCol w="%d"/>`, emu(width))
	}
	w.add(`</a:tblGrid>`)
	for i, row := range t.Rows {
		text, fill := w.lookOf(w.cellFont(row.Total), w.colours.text), w.colours.panel.fill()
		if text.colour == w.colours.named("tx1") {
			text.colour = paint{}
		}
		if i < t.HeaderRows {
			text.bold, text.colour, fill = true, rgb(brand.White), w.colours.header.fill()
		} else if row.Total {
			fill = w.colours.tint.fill()
		}
		ending := fmt.Sprintf(`<a:tcPr marL="%[1]d" marR="%[1]d" marT="%[2]d" marB="%[2]d" anchor="ctr"><a:lnB w="6350">%[3]s</a:lnB>%[4]s</a:tcPr></a:tc>`,
			emu(w.cellMargin()), emu(w.padding*w.unit), w.colours.rule.fill(), fill)
		w.addf(`<a:tr h="%d">`, emu(heights[i]))
		col := 0
		for _, cell := range row.padded(len(g.widths)) {
			properties := ""
			w.add(`<a:tc`)
			if cell.span() > 1 {
				w.addf(` gridSpan="%d"`, cell.span())
			}
			switch {
			case col == 0 && row.Indent > 0:
				properties = fmt.Sprintf(`<a:pPr marL="%d"/>`, emu(float64(indentStep*row.Indent)))
			case col > 0 && cell.span() > 1:
				properties = `<a:pPr algn="ctr"/>`
			case g.right[col]:
				properties = `<a:pPr algn="r"/>`
			}
			w.add(`><a:txBody><a:bodyPr/>` + text.paragraph(properties, Run{Text: cell.Text}) + `</a:txBody>` + ending)
			w.add(strings.Repeat(`<a:tc hMerge="1"><a:txBody><a:bodyPr/><a:lstStyle/><a:p/></a:txBody><a:tcPr/></a:tc>`, cell.span()-1))
			col += cell.span()
		}
		w.add(`</a:tr>`)
	}
	w.add(`</a:tbl></a:graphicData></a:graphic></p:graphicFrame>`)
}
