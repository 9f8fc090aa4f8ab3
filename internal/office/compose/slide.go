package compose

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The area of a slide that blocks fill, in points. It matches the body
// placeholder in parts/slide-master.xml.
const (
	bodyLeft   = 48
	bodyTop    = 112
	bodyWidth  = 864
	bodyHeight = 376
	blockGap   = 16

	emuPerPoint = 12700
)

// slideWriter writes the shapes of one slide or notes page.
type slideWriter struct {
	markup
	host
	shapes int
	// top is where the next block starts, in points.
	top int
	// bodyUsed says that some text has taken the layout's body placeholder.
	bodyUsed bool
}

func slideXML(h host, s Slide, number int, footer string) string {
	w := slideWriter{host: h, top: bodyTop}
	w.open("sld")
	title, body := `type="title"`, `idx="1"`
	if s.Cover {
		title, body = `type="ctrTitle"`, `type="subTitle" idx="1"`
	}
	if s.Title != "" {
		w.placeholder("Title", title, "", slideParagraph(Text(Title, s.Title)))
	}
	for i := 0; i < len(s.Blocks); i++ {
		switch b := s.Blocks[i].(type) {
		case Paragraph:
			paragraphs := leadingParagraphs(s.Blocks[i:])
			w.text(paragraphs, body, s.Cover)
			i += len(paragraphs) - 1
		case Table:
			w.table(b)
		case Cards:
			w.cards(b)
		case Chart:
			w.chart(b, w.graphicHeight(s.Blocks[i:]))
		case Picture:
			w.picture(b, w.graphicHeight(s.Blocks[i:]))
		}
	}
	if footer != "" && !s.Cover {
		w.footer(footer, number)
	}
	return w.close("sld")
}

func notesXML(notes string) string {
	var w slideWriter
	w.open("notes")
	w.addf(`<p:sp><p:nvSpPr>%s<p:cNvSpPr/><p:nvPr><p:ph type="sldImg"/></p:nvPr></p:nvSpPr><p:spPr/></p:sp>`, w.identify("Slide Image"))
	var text markup
	for line := range strings.SplitSeq(notes, "\n") {
		text.add(slideParagraph(Text(Title, line)))
	}
	w.placeholder("Notes", `type="body" idx="1"`, "", text.String())
	return w.close("notes")
}

// footer repeats the master's positions and look, which LibreOffice does not inherit.
func (w *slideWriter) footer(text string, number int) {
	const top, height, numberWidth = 502, 20, 100
	small := look{size: 11, colour: "accent3"}
	w.placeholder("Footer", `type="ftr" sz="quarter" idx="11"`,
		rectangle(bodyLeft, top, bodyWidth-numberWidth, height), small.paragraph("", Run{Text: text}))
	field := fmt.Sprintf(`<a:p><a:fld id="{5B1C7A20-3E64-4D0F-9A57-6C2E8D41F093}" type="slidenum">%s<a:t>%d</a:t></a:fld></a:p>`,
		small.element("rPr"), number)
	w.placeholder("Slide Number", `type="sldNum" sz="quarter" idx="12"`,
		rectangle(bodyLeft+bodyWidth-numberWidth, top, numberWidth, height), field)
}

func leadingParagraphs(blocks []Block) []Paragraph {
	var paragraphs []Paragraph
	for _, b := range blocks {
		p, ok := b.(Paragraph)
		if !ok {
			break
		}
		paragraphs = append(paragraphs, p)
	}
	return paragraphs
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

// place claims the next strip of the slide, and returns its top.
func (w *slideWriter) place(height int) int {
	top := w.top
	w.top += height + blockGap
	return top
}

func rectangle(left, top, width, height int) string {
	return fmt.Sprintf(`<a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/>`,
		left*emuPerPoint, top*emuPerPoint, width*emuPerPoint, height*emuPerPoint)
}

// placeholder writes a shape that takes its look from the layout, and its
// position too unless one is given.
func (w *slideWriter) placeholder(kind, attributes, position, paragraphs string) {
	w.addf(`<p:sp><p:nvSpPr>%s<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph %s/></p:nvPr></p:nvSpPr><p:spPr>`, w.identify(kind), attributes)
	w.addIf(position != "", `<a:xfrm>`+position+`</a:xfrm>`)
	w.addf(`</p:spPr><p:txBody><a:bodyPr/><a:lstStyle/>%s</p:txBody></p:sp>`, paragraphs)
}

// box writes a free-standing shape with text, inset by the given points.
func (w *slideWriter) box(kind, position, fill string, inset int, paragraphs string) {
	w.addf(`<p:sp><p:nvSpPr>%s<p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr>`, w.identify(kind))
	w.addf(`<p:spPr><a:xfrm>%s</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>%s</p:spPr>`, position, fill)
	w.addf(`<p:txBody><a:bodyPr wrap="square" lIns="%[1]d" tIns="%[1]d" rIns="%[1]d" bIns="%[1]d"/><a:lstStyle/>%s</p:txBody></p:sp>`, inset*emuPerPoint, paragraphs)
}

// text writes neighbouring paragraphs as one shape: the body placeholder if
// that is still free, and otherwise a text box.
func (w *slideWriter) text(paragraphs []Paragraph, body string, cover bool) {
	var m markup
	height := 0
	for _, p := range paragraphs {
		m.add(slideParagraph(p))
		height += p.height()
	}
	position := rectangle(bodyLeft, w.place(height), bodyWidth, height)
	switch {
	case w.bodyUsed:
		w.box("TextBox", position, "", 0, m.String())
	case cover:
		w.placeholder("Subtitle", body, "", m.String())
	default:
		w.placeholder("Content", body, position, m.String())
	}
	w.bodyUsed = true
}

// look is how a stretch of a slide's text is set. What is zero is inherited.
type look struct {
	size   int // in points
	bold   bool
	colour string // a colour of the theme
}

func (s Style) look() look {
	switch s {
	case Title, Subtitle:
		return look{}
	case Heading, Subheading:
		return look{size: 20, bold: true, colour: "tx2"}
	case Caption:
		return look{size: 14, bold: true, colour: "accent2"}
	case Note:
		return look{size: 12, colour: "accent3"}
	default:
		return look{size: 20}
	}
}

// paragraphGap is the space under a paragraph of a slide's body, in points.
const paragraphGap = 14

// height estimates the points that p needs, taking a character to be half as wide as it is tall.
func (p Paragraph) height() int {
	size := p.Style.look().size
	if size == 0 {
		size = Body.look().size
	}
	characters, lines := 0, 1
	for _, r := range p.Runs {
		characters += utf8.RuneCountInString(r.Text)
		lines += strings.Count(r.Text, "\n")
	}
	lines += characters * size / 2 / bodyWidth
	return lines*size*6/5 + paragraphGap
}

func slideParagraph(p Paragraph) string {
	spacing := fmt.Sprintf(`<a:spcAft><a:spcPts val="%d"/></a:spcAft>`, paragraphGap*100)
	properties := `<a:pPr marL="0" indent="0">` + spacing + `<a:buNone/></a:pPr>`
	switch p.Style {
	case Title, Subtitle:
		properties = ""
	case Bullet:
		properties = `<a:pPr marL="285750" indent="-285750">` + spacing +
			`<a:buClr><a:schemeClr val="accent2"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="•"/></a:pPr>`
	}
	return p.Style.look().paragraph(properties, p.Runs...)
}

// paragraph returns an a:p element with the given properties and runs in this look.
func (l look) paragraph(properties string, runs ...Run) string {
	var m markup
	m.add(`<a:p>` + properties)
	for _, r := range runs {
		own := l
		own.bold = l.bold || r.Bold
		for i, line := range strings.Split(r.Text, "\n") {
			m.addIf(i > 0, `<a:br/>`)
			m.addIf(line != "", `<a:r>`+own.element("rPr")+`<a:t>`+escape(line)+`</a:t></a:r>`)
		}
	}
	m.add(l.element("endParaRPr") + `</a:p>`)
	return m.String()
}

func (l look) element(name string) string {
	var m markup
	m.addf(`<a:%s lang="en-GB"`, name)
	if l.size > 0 {
		m.addf(` sz="%d"`, l.size*100)
	}
	m.addIf(l.bold, ` b="1"`)
	m.add(`>`)
	m.addIf(l.colour != "", solid(l.colour))
	m.addf(`</a:%s>`, name)
	return m.String()
}

func solid(colour string) string {
	return `<a:solidFill><a:schemeClr val="` + colour + `"/></a:solidFill>`
}

func (w *slideWriter) cards(cards Cards) {
	if len(cards) == 0 {
		return
	}
	const height = 128
	top := w.place(height + blockGap)
	width := max((bodyWidth-blockGap*(len(cards)-1))/len(cards), 1)
	for i, c := range cards {
		text := look{size: 16, bold: true, colour: "accent2"}.paragraph("", Run{Text: c.Label}) +
			look{size: 40, bold: true, colour: "tx2"}.paragraph("", Run{Text: c.Value}) +
			look{size: 14, colour: "accent3"}.paragraph("", Run{Text: c.Detail})
		w.box("Card", rectangle(bodyLeft+i*(width+blockGap), top, width, height), solid("bg2"), 18, text)
	}
}

func (w *slideWriter) table(t Table) {
	if len(t.Rows) == 0 {
		return
	}
	rowHeight := min(max((bodyTop+bodyHeight-w.top)/len(t.Rows), 18), 40)
	height := rowHeight * len(t.Rows)
	w.addf(`<p:graphicFrame><p:nvGraphicFramePr>%s<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr/></p:nvGraphicFramePr>`, w.identify("Table"))
	w.addf(`<p:xfrm>%s</p:xfrm>`, rectangle(bodyLeft, w.place(height), bodyWidth, height))
	w.add(`<a:graphic><a:graphicData uri="` + schemas + `drawingml/2006/table"><a:tbl><a:tblPr`)
	w.addIf(t.HeaderRows > 0, ` firstRow="1"`)
	w.add(`/><a:tblGrid>`)
	widths := t.columnWidths(bodyWidth * emuPerPoint)
	for _, width := range widths {
		w.addf(`<a:gridCol w="%d"/>`, width)
	}
	w.add(`</a:tblGrid>`)
	for i, row := range t.Rows {
		text, fill := look{size: min(rowHeight/2, 18), bold: row.Total}, `<a:noFill/>`
		if i < t.HeaderRows {
			text.bold, text.colour, fill = true, "bg1", solid("tx2")
		} else if row.Total {
			fill = solid("bg2")
		}
		w.addf(`<a:tr h="%d">`, rowHeight*emuPerPoint)
		for j, cell := range row.padded(len(widths)) {
			properties := `<a:pPr algn="r"/>`
			if j == 0 {
				properties = fmt.Sprintf(`<a:pPr marL="%d"/>`, 12*emuPerPoint*row.Indent)
			} else if cell.span() > 1 {
				properties = `<a:pPr algn="ctr"/>`
			}
			w.tableCell(text.paragraph(properties, Run{Text: cell.Text}), fill, cell.span())
		}
		w.add(`</a:tr>`)
	}
	w.add(`</a:tbl></a:graphicData></a:graphic></p:graphicFrame>`)
}

// tableCell writes a cell with a rule under it, and then the empty cells that it covers.
func (w *slideWriter) tableCell(paragraph, fill string, span int) {
	w.add(`<a:tc`)
	if span > 1 {
		w.addf(` gridSpan="%d"`, span)
	}
	w.addf(`><a:txBody><a:bodyPr/><a:lstStyle/>%s</a:txBody><a:tcPr anchor="ctr">`, paragraph)
	w.add(`<a:lnL w="0"><a:noFill/></a:lnL><a:lnR w="0"><a:noFill/></a:lnR>`)
	w.addf(`<a:lnT w="6350">%[1]s</a:lnT><a:lnB w="6350">%[1]s</a:lnB>%s</a:tcPr></a:tc>`, solid("accent4"), fill)
	w.add(strings.Repeat(`<a:tc hMerge="1"><a:txBody><a:bodyPr/><a:lstStyle/><a:p/></a:txBody><a:tcPr/></a:tc>`, span-1))
}
