package compose

import (
	"fmt"
	"strconv"
	"strings"
)

// wordWriter writes one part of a report.
type wordWriter struct {
	markup
	host
	*reportWriter
}

const keepNext = `<w:keepNext/>`

// twips gives a length in twentieths of a point.
func twips(points float64) int { return int(points * 20) }

func (w *wordWriter) blocks(blocks []Block) {
	afterTable, list := false, 0
	for i, b := range blocks {
		p, isParagraph := b.(Paragraph)
		_, isTable := b.(Table)
		_, isCards := b.(Cards)
		// Word joins two tables that have nothing between them.
		w.addIf(afterTable && (isTable || isCards), `<w:p/>`)
		keep := ""
		if next, is := blocks[min(i+1, len(blocks)-1)].(Paragraph); is && next.Style == Note {
			keep = keepNext
		}
		if !isParagraph || !p.Style.isListed() {
			list = 0
		} else if p.Style == Numbered && list == 0 {
			list = w.newList()
		}
		switch b := b.(type) {
		case Paragraph:
			w.paragraph(b, list, afterTable)
		case Table:
			if !w.table(b, keep) {
				w.tooWide = append(w.tooWide, i)
			}
		case Cards:
			w.cards(b)
		case Chart:
			w.chart(b, keep)
		case Picture:
			w.picture(b, keep)
		case SideBySide:
			w.blocks(append(b.Left[:len(b.Left):len(b.Left)], b.Right...))
		}
		afterTable = isTable || isCards
	}
}

func (w *wordWriter) paragraph(p Paragraph, list int, afterTable bool) {
	ids := map[Style]string{
		Title: "Title", Subtitle: "Subtitle", Heading: "Heading1", Subheading: "Heading" + strconv.Itoa(2+p.level()),
		Caption: "Caption", Bullet: "ListBullet", Numbered: "ListNumber", Note: "SourceNote",
	}
	var properties markup
	if id, ok := ids[p.Style]; ok {
		properties.add(w.style(id))
	}
	properties.addIf(p.Style.leads(), keepNext) // a template's own styles may not say so
	properties.addIf(p.NewPage, `<w:pageBreakBefore/>`)
	if p.Style == Bullet {
		list = w.bulletList()
	}
	if p.Style.isListed() {
		properties.addf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, p.level(), list)
	}
	properties.addIf(afterTable && (p.Style == Body || p.Style.isListed()), `<w:spacing w:before="200"/>`)
	w.styled(properties.String(), p.Runs...)
}

// styled writes a paragraph whose properties are given as XML.
func (w *wordWriter) styled(properties string, runs ...Run) {
	w.add(`<w:p>`)
	w.addIf(properties != "", `<w:pPr>`+properties+`</w:pPr>`)
	for _, r := range runs {
		w.run(r)
	}
	w.add(`</w:p>`)
}

func (w *wordWriter) run(r Run) {
	const fieldMark = `<w:r><w:fldChar w:fldCharType="%s"/></w:r>`
	if r.Field != "" {
		w.addf(fieldMark, "begin")
		w.addf(`<w:r><w:instrText xml:space="preserve"> %s </w:instrText></w:r>`, escape(r.Field))
		w.addf(fieldMark, "separate")
	}
	if r.Text != "" {
		w.add(`<w:r>`)
		if r.Bold || r.size > 0 {
			w.add(`<w:rPr>`)
			w.addIf(r.Bold, `<w:b/>`)
			w.addIf(r.size > 0, `<w:sz w:val="`+number(2*r.size)+`"/>`)
			w.add(`</w:rPr>`)
		}
		w.text(r.Text)
		w.add(`</w:r>`)
	}
	if r.Field != "" {
		w.addf(fieldMark, "end")
	}
	if r.Footnote != "" {
		w.footnotes = append(w.footnotes, r.Footnote)
		w.addf(`<w:r>%s<w:footnoteReference w:id="%d"/></w:r>`, w.raised(), w.lastFootnote+len(w.footnotes))
	}
}

// text writes the content of a run, in which tabs and line breaks are elements.
func (w *wordWriter) text(s string) {
	for i, line := range strings.Split(s, "\n") {
		w.addIf(i > 0, `<w:br/>`)
		for j, piece := range strings.Split(line, "\t") {
			w.addIf(j > 0, `<w:tab/>`)
			switch {
			case piece == "":
			case piece == strings.TrimSpace(piece):
				w.addf(`<w:t>%s</w:t>`, escape(piece))
			default:
				w.addf(`<w:t xml:space="preserve">%s</w:t>`, escape(piece))
			}
		}
	}
}

func (w *wordWriter) raised() string {
	return `<w:rPr><w:rStyle w:val="` + w.styleID("FootnoteReference") + `"/></w:rPr>`
}

func (w *wordWriter) openTable(style string, widths []float64, margins string) {
	w.addf(`<w:tbl><w:tblPr><w:tblStyle w:val="%s"/><w:tblW w:w="%d" w:type="dxa"/><w:tblLayout w:type="fixed"/>%s</w:tblPr><w:tblGrid>`, w.styleID(style), twips(w.textWidth), margins)
	for _, width := range widths {
		w.addf(`<w:gridCol w:w="%d"/>`, twips(width))
	}
	w.add(`</w:tblGrid>`)
}

// openCell starts a cell that covers columns of the given widths.
func (w *wordWriter) openCell(widths []float64, fill paint) {
	w.addf(`<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/>`, twips(sum(widths)))
	if len(widths) > 1 {
		w.addf(`<w:gridSpan w:val="%d"/>`, len(widths))
	}
	w.addIf(fill.rgb != "", `<w:shd w:val="clear" w:color="auto" w:fill="`+string(fill.rgb)+`"/>`)
	w.add(`</w:tcPr>`)
}

// table keeps a short table on one page, and repeats the headings of a long one. It reports whether the table fits the page's width.
func (w *wordWriter) table(t Table, keepLast string) bool {
	const usualSize, leastSize, mostKept = 10, 7, 20
	if len(t.Rows) == 0 {
		return true
	}
	g, size, margins := ruler{w.Ruler}.gridOf(t, Font{Name: w.textFont, Size: usualSize}, w.textWidth, 6), 0.0, ""
	// Labels that are squeezed to a word a line are worth a smaller size, but not the smallest.
	const narrowLabels = 80
	for smaller := float64(usualSize); g.cramped && smaller >= leastSize || g.wraps && g.right[len(g.right)-1] && g.widths[0] < narrowLabels && smaller > leastSize+0.5; smaller -= 0.5 {
		g, size = ruler{w.Ruler}.gridOf(t, Font{Name: w.textFont, Size: smaller}, w.textWidth, 2.5), smaller
		margins = `<w:tblCellMar><w:top w:w="50" w:type="dxa"/><w:left w:w="40" w:type="dxa"/><w:bottom w:w="50" w:type="dxa"/><w:right w:w="40" w:type="dxa"/></w:tblCellMar>`
	}
	w.openTable("Figures", g.widths, margins)
	for i, row := range t.Rows {
		style, fill, keep := "FiguresText", paint{}, ""
		w.add(`<w:tr><w:trPr><w:cantSplit/>`)
		if i < t.HeaderRows {
			style, fill = "FiguresHeader", w.colours.header
			w.add(`<w:tblHeader/>`)
		} else if row.Total {
			fill = w.colours.tint
		}
		w.add(`</w:trPr>`)
		if i == len(t.Rows)-1 {
			keep = keepLast
		} else if len(t.Rows) <= mostKept || i <= t.HeaderRows {
			keep = keepNext
		}
		column := 0
		for _, cell := range row.padded(len(g.widths)) {
			w.openCell(g.widths[column:column+cell.span()], fill)
			properties := w.style(style) + keep
			switch {
			case column == 0 && row.Indent > 0:
				properties += fmt.Sprintf(`<w:ind w:left="%d"/>`, 200*row.Indent)
			case column > 0 && cell.span() > 1:
				properties += `<w:jc w:val="center"/>`
			case g.right[column]:
				properties += `<w:jc w:val="right"/>`
			}
			w.styled(properties, Run{Text: cell.Text, Bold: row.Total, size: size})
			w.add(`</w:tc>`)
			column += cell.span()
		}
		w.add(`</w:tr>`)
	}
	w.add(`</w:tbl>`)
	return !g.cramped
}

// cards writes a table, which is how Word sets things side by side.
func (w *wordWriter) cards(cards Cards) {
	const most = 4
	if len(cards) == 0 {
		return
	}
	down := (len(cards) + most - 1) / most
	widths := make([]float64, (len(cards)+down-1)/down)
	for i := range widths {
		widths[i] = w.textWidth / float64(len(widths))
	}
	// The figures share a size, at which the longest has room for one more digit.
	const usualSize, leastSize, margins = 20, 10, 24
	value := Font{Name: w.textFont, Size: usualSize, Bold: true}
	for _, c := range cards {
		for value.Size > leastSize && (ruler{w.Ruler}).width(value, c.Value+"0") > widths[0]-margins {
			value.Size--
		}
	}
	label := Font{Name: w.textFont, Size: 9, Bold: true}
	labelLines := func(c Card) int { return ruler{w.Ruler}.lines(label, c.Label, widths[0]-margins) }
	w.openTable("Cards", widths, "")
	for i := range down * len(widths) {
		w.addIf(i%len(widths) == 0, `<w:tr><w:trPr><w:cantSplit/></w:trPr>`)
		if i >= len(cards) {
			w.openCell(widths[:1], paint{})
			w.add(`<w:p/>`)
		} else {
			w.openCell(widths[:1], w.colours.tint)
			w.styled(w.style("CardText"), Run{Text: cards[i].Label, Bold: true})
			lineUp := ""
			if short := linesShort(cards, i, len(widths), labelLines); short > 0 {
				lineUp = fmt.Sprintf(`<w:spacing w:before="%d"/>`, twips(float64(short)*label.Size*lineHeight))
			}
			w.styled(w.style("CardValue")+lineUp, Run{Text: cards[i].Value, size: value.Size * oneIf(value.Size < usualSize)})
			w.styled(w.style("CardText"), Run{Text: cards[i].Detail})
		}
		w.add(`</w:tc>`)
		w.addIf((i+1)%len(widths) == 0, `</w:tr>`)
	}
	w.add(`</w:tbl>`)
}
