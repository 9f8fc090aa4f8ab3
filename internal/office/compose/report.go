package compose

import "strings"

// Report is a Word document on A4 paper.
type Report struct {
	Blocks []Block
	// Footer stands at the foot of every page, with the page number. Without
	// it there is neither.
	Footer string
}

const (
	wordNS   = `xmlns:w="` + schemas + `wordprocessingml/2006/main" xmlns:r="` + relationNS + `"`
	wordMain = "word/document.xml"
	// textWidth is the page's width between its margins, in twentieths of a point.
	textWidth = 9412
)

// Bytes returns the report as a .docx file.
func (r Report) Bytes() ([]byte, error) {
	a := newArchive(wordMain)
	addFixed := func(kind string) {
		a.addFixed("word/"+kind+".xml", "wordprocessingml."+kind, "word-"+kind+".xml")
		a.relate(wordMain, kind, "word/"+kind+".xml")
	}
	addFixed("styles")
	addFixed("numbering")
	addFixed("settings")

	w := wordWriter{host: host{a, wordMain}}
	w.add(`<w:document ` + wordNS + `><w:body>`)
	w.blocks(r.Blocks)
	w.add(`<w:sectPr>`)
	if r.Footer != "" {
		a.add("word/footer1.xml", "wordprocessingml.footer", wordFooter(r.Footer))
		w.addf(`<w:footerReference w:type="default" r:id="%s"/>`, a.relate(wordMain, "footer", "word/footer1.xml"))
	}
	w.add(`<w:pgSz w:w="11906" w:h="16838"/>`)
	w.add(`<w:pgMar w:top="1247" w:right="1247" w:bottom="1247" w:left="1247" w:header="624" w:footer="624" w:gutter="0"/>`)
	w.add(`</w:sectPr></w:body></w:document>`)
	a.add(wordMain, "wordprocessingml.document.main", w.String())

	if len(w.footnotes) > 0 {
		a.add("word/footnotes.xml", "wordprocessingml.footnotes", wordFootnotes(w.footnotes))
		a.relate(wordMain, "footnotes", "word/footnotes.xml")
	}
	return a.bytes()
}

// wordWriter writes one part of a report.
type wordWriter struct {
	markup
	host
	// footnotes are those whose marks have been written, numbered from 1.
	footnotes []string
}

func (w *wordWriter) blocks(blocks []Block) {
	afterTable := false
	for _, b := range blocks {
		_, isTable := b.(Table)
		_, isCards := b.(Cards)
		isText := !isTable && !isCards
		// Word joins two tables that have nothing between them.
		w.addIf(afterTable && !isText, `<w:p/>`)
		afterTable = !isText
		switch b := b.(type) {
		case Paragraph:
			w.paragraph(b)
		case Table:
			w.table(b)
		case Cards:
			w.cards(b)
		case Chart:
			w.chart(b)
		case Picture:
			w.picture(b)
		}
	}
}

func (w *wordWriter) paragraph(p Paragraph) {
	ids := map[Style]string{
		Title: "Title", Subtitle: "Subtitle", Heading: "Heading1", Subheading: "Heading2",
		Caption: "Caption", Bullet: "ListBullet", Note: "Note",
	}
	var properties markup
	if id, ok := ids[p.Style]; ok {
		properties.add(wordStyle(id))
	}
	properties.addIf(p.NewPage, `<w:pageBreakBefore/>`)
	w.styled(properties.String(), p.Runs...)
}

func wordStyle(id string) string { return `<w:pStyle w:val="` + id + `"/>` }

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
		w.addIf(r.Bold, `<w:rPr><w:b/></w:rPr>`)
		w.text(r.Text)
		w.add(`</w:r>`)
	}
	if r.Field != "" {
		w.addf(fieldMark, "end")
	}
	if r.Footnote != "" {
		w.footnotes = append(w.footnotes, r.Footnote)
		w.addf(`<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteReference w:id="%d"/></w:r>`, len(w.footnotes))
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

func (w *wordWriter) openTable(style string, widths []int) {
	w.addf(`<w:tbl><w:tblPr><w:tblStyle w:val="%s"/><w:tblW w:w="%d" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>`, style, textWidth)
	for _, width := range widths {
		w.addf(`<w:gridCol w:w="%d"/>`, width)
	}
	w.add(`</w:tblGrid>`)
}

// openCell starts a cell that covers columns of the given widths.
func (w *wordWriter) openCell(widths []int, fill string) {
	total := 0
	for _, width := range widths {
		total += width
	}
	w.addf(`<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/>`, total)
	if len(widths) > 1 {
		w.addf(`<w:gridSpan w:val="%d"/>`, len(widths))
	}
	w.addIf(fill != "", `<w:shd w:val="clear" w:color="auto" w:fill="`+fill+`"/>`)
	w.add(`</w:tcPr>`)
}

func (w *wordWriter) table(t Table) {
	if len(t.Rows) == 0 {
		return
	}
	widths := t.columnWidths(textWidth)
	w.openTable("Figures", widths)
	for i, row := range t.Rows {
		style, fill := "TableText", ""
		w.add(`<w:tr><w:trPr><w:cantSplit/>`)
		if i < t.HeaderRows {
			style, fill = "TableHeader", navy
			w.add(`<w:tblHeader/>`)
		} else if row.Total {
			fill = tint
		}
		w.add(`</w:trPr>`)
		column := 0
		for _, cell := range row.padded(len(widths)) {
			w.openCell(widths[column:column+cell.span()], fill)
			var properties markup
			properties.add(wordStyle(style))
			switch {
			case column == 0 && row.Indent > 0:
				properties.addf(`<w:ind w:left="%d"/>`, 200*row.Indent)
			case column > 0 && cell.span() > 1:
				properties.add(`<w:jc w:val="center"/>`)
			case column > 0:
				properties.add(`<w:jc w:val="right"/>`)
			}
			w.styled(properties.String(), Run{Text: cell.Text, Bold: row.Total})
			w.add(`</w:tc>`)
			column += cell.span()
		}
		w.add(`</w:tr>`)
	}
	w.add(`</w:tbl>`)
}

// cards writes a table of one row, which is how Word sets things side by side.
func (w *wordWriter) cards(cards Cards) {
	if len(cards) == 0 {
		return
	}
	widths := make([]int, len(cards))
	for i := range widths {
		widths[i] = textWidth / len(cards)
	}
	w.openTable("Cards", widths)
	w.add(`<w:tr>`)
	for _, c := range cards {
		w.openCell(widths[:1], tint)
		w.styled(wordStyle("CardText"), Run{Text: c.Label, Bold: true})
		w.styled(wordStyle("CardValue"), Run{Text: c.Value})
		w.styled(wordStyle("CardText"), Run{Text: c.Detail})
		w.add(`</w:tc>`)
	}
	w.add(`</w:tr></w:tbl>`)
}

func wordFooter(text string) string {
	var w wordWriter
	w.add(`<w:ftr ` + wordNS + `>`)
	w.styled(wordStyle("Footer"), Run{Text: text + "\tPage "}, Run{Text: "1", Field: "PAGE"})
	w.add(`</w:ftr>`)
	return w.String()
}

func wordFootnotes(notes []string) string {
	var w wordWriter
	w.add(`<w:footnotes ` + wordNS + `>`)
	w.add(`<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>`)
	w.add(`<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>`)
	for i, note := range notes {
		w.addf(`<w:footnote w:id="%d"><w:p><w:pPr>%s</w:pPr>`, i+1, wordStyle("FootnoteText"))
		w.add(`<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr><w:footnoteRef/></w:r>`)
		w.run(Run{Text: " " + note})
		w.add(`</w:p></w:footnote>`)
	}
	w.add(`</w:footnotes>`)
	return w.String()
}
