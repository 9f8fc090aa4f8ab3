package compose

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// Report is a Word document.
type Report struct {
	Blocks []Block
	// Footer stands at the foot of every page, with the page number. Numbered asks
	// for the number alone. A base's own footer gives way to a Footer, and to nothing else.
	Footer   string
	Numbered bool
	// Base is a document or a template whose styles, page, headers and footers
	// are used. Without it, Brand gives the look, on A4 paper.
	Base  []byte
	Brand brand.Brand
	// Keep leaves the base's content where it is, with the blocks after it.
	Keep  bool
	Ruler Ruler
}

const (
	word     = xmlscan.Word
	wordNS   = `xmlns:w="` + word + `" xmlns:r="` + relationNS + `"`
	wordMain = "word/document.xml"
)

// Bytes returns the report as a .docx file.
func (r Report) Bytes() ([]byte, error) {
	file, err := r.Build()
	return file.Data, err
}

// reportWriter holds what the parts of a report share.
type reportWriter struct {
	Report
	*wordStyles
	*wordLists
	colours palette
	// textFont is that of ordinary text.
	textFont string
	// textWidth is that of a column of the page, in points.
	textWidth, textHeight float64
	// tooWide are indexes into Blocks.
	tooWide []int
	// footnotes are those whose marks have been written, numbered on from lastFootnote.
	footnotes    []string
	lastFootnote int
	drawings     int
}

// Build writes the report.
func (r Report) Build() (file File, err error) {
	a, main := newArchive(wordMain), wordMain
	if r.Base == nil {
		startReport(a, r.Brand)
	} else if a, main, err = openArchive(r.Base, "wordprocessingml", r.Keep); err != nil {
		return file, err
	}
	root := a.root(main)
	body := root.Child(word, "body")
	if !body.Exists() || body.Prefix() != "w:" {
		return file, cmp.Or(a.err, errors.New("it is not stored as Word stores a document; save it again from Word"))
	}
	section := pageSetup(body, r.Keep)
	if !r.Keep && r.Base != nil {
		dropContent(a, main, root, section)
	}
	w := wordWriter{host: host{a, main}, reportWriter: r.writerFor(a, main, section)}
	for n := range body.Descendants() {
		if id, ok := numberIn(n, "", "id", 1); ok && n.Local() == "docPr" && r.Keep {
			w.drawings = max(w.drawings, int(id))
		}
	}
	w.blocks(r.Blocks)
	w.add(w.section(section))
	a.add(main, "wordprocessingml.document.main", rebuilt(root, func(n xmltree.Node) string {
		if n != body {
			return asWritten(n)
		}
		return rebuilt(body, func(n xmltree.Node) string {
			if !r.Keep || n == section {
				return ""
			}
			return asWritten(n)
		}, w.afterKept(body)+w.String())
	}, ""))
	w.addFootnotes()
	w.wordLists.save(a, main)
	w.wordStyles.save(a, main)
	file.Data, err = a.bytes()
	file.Marks, file.TooWide = a.marks, w.tooWide
	return file, err
}

// startReport makes an empty document in a brand.
func startReport(a *archive, b brand.Brand) {
	a.brand = b.Over(brand.Default())
	a.addFixed("word/settings.xml", "wordprocessingml.settings", "word-settings.xml")
	a.relate(wordMain, "settings", "word/settings.xml")
	a.add(wordMain, "wordprocessingml.document.main", `<w:document `+wordNS+`><w:body><w:sectPr><w:pgSz w:w="11906" w:h="16838"/>`+
		`<w:pgMar w:top="1247" w:right="1247" w:bottom="1247" w:left="1247" w:header="624" w:footer="624" w:gutter="0"/></w:sectPr></w:body></w:document>`)
}

// pageSetup returns the last section's properties.
func pageSetup(body xmltree.Node, keep bool) xmltree.Node {
	last := body.Child(word, "sectPr")
	if keep || last.Child(word, "headerReference").Exists() || last.Child(word, "footerReference").Exists() {
		return last
	}
	// A section that names no header has that of an earlier one, which is about to go.
	for n := range body.Descendants() {
		if n.Is(word, "sectPr") && (n.Child(word, "headerReference").Exists() || n.Child(word, "footerReference").Exists()) {
			last = n
		}
	}
	return last
}

// dropContent leaves a template what gives it its look, and nothing that its text brought.
func dropContent(a *archive, main string, root, section xmltree.Node) {
	used := map[string]bool{}
	for _, holder := range []xmltree.Node{section, root.Child(word, "background")} {
		for n := range holder.Descendants() {
			used[n.Attr(xmlscan.Relationships, "id")] = true
		}
	}
	kept := []string{"styles", "stylesWithEffects", "numbering", "settings", "fontTable", "theme", "customXml", "footnotes", "endnotes"}
	a.unrelate(main, func(r relation) bool { return !used[r.id] && !slices.ContainsFunc(kept, r.is) })
	for _, r := range a.relationsOf(main) {
		if r.is("header") || r.is("footer") {
			dropPrompts(a, r.to, path.Base(r.kind))
		}
	}
	for _, kind := range []string{"footnotes", "endnotes"} {
		if part := a.related(main, kind); part != "" {
			a.add(part, "wordprocessingml."+kind, rebuilt(a.root(part), func(note xmltree.Node) string {
				if kind := note.Attr(word, "type"); kind == "" || kind == "normal" {
					return ""
				}
				return asWritten(note)
			}, ""))
			a.unrelate(part, func(relation) bool { return true })
		}
	}
	if part := a.related(main, "settings"); part != "" {
		a.add(part, "wordprocessingml.settings", rebuilt(a.root(part), func(n xmltree.Node) string {
			if slices.Contains([]string{"attachedTemplate", "mailMerge", "writeProtection", "documentProtection", "docVars"}, n.Local()) {
				return ""
			}
			return asWritten(n)
		}, ""))
		a.unrelate(part, func(r relation) bool {
			return r.is("attachedTemplate") || r.is("recipientData") || strings.Contains(r.kind, "mailMerge")
		})
	}
}

func (r Report) writerFor(a *archive, main string, section xmltree.Node) *reportWriter {
	length := func(element, attribute string, usual float64) float64 {
		if points, ok := numberIn(section.Child(word, element), word, attribute, 20); ok {
			return points
		}
		return usual
	}
	w := &reportWriter{Report: r, textWidth: length("pgSz", "w", 612) - length("pgMar", "left", 72) - length("pgMar", "right", 72) - length("pgMar", "gutter", 0)}
	if columns := 20 * length("cols", "num", 0); columns > 1 {
		w.textWidth = (w.textWidth - (columns-1)*length("cols", "space", 36)) / columns
	}
	w.textWidth = max(w.textWidth, 72)
	w.textHeight = max(length("pgSz", "h", 792)-length("pgMar", "top", 72)-length("pgMar", "bottom", 72), 144)

	if a.related(main, "theme") == "" { // a chart takes its colours from one
		part := a.newName("word/theme/theme%d.xml")
		a.addFixed(part, "theme", "theme.xml")
		a.relate(main, "theme", part)
	}
	t := readTheme(a.root(a.related(main, "theme")), xmltree.Node{})
	w.colours = paletteFor(t, t.named("tx1"), brand.White)
	if r.Base != nil { // the styles that it lacks are to look like its own
		a.brand = brand.Brand{Accent: w.colours.accents[0].rgb, Font: t.bodyFont, HeadingFont: t.headings}.Over(brand.Default())
	}
	w.wordStyles, w.wordLists = readStyles(a, main, twips(w.textWidth)), readLists(a, main)
	w.textFont = cmp.Or(w.namedFont(), t.bodyFont)
	for note := range a.root(a.related(main, "footnotes")).Children() {
		id, _ := numberIn(note, word, "id", 1)
		w.lastFootnote = max(w.lastFootnote, int(id))
	}
	return w
}

// afterKept parts a new table from one that ends the base.
func (w *wordWriter) afterKept(body xmltree.Node) string {
	last := ""
	for n := range body.Children() {
		if n.Local() != "sectPr" {
			last = n.Local()
		}
	}
	if w.Keep && last == "tbl" && strings.HasPrefix(w.String(), "<w:tbl>") {
		return `<w:p/>`
	}
	return ""
}

// section returns the page's setup, with a footer if one is wanted.
func (w *wordWriter) section(section xmltree.Node) string {
	isFooter := func(n xmltree.Node) bool { return n.Is(word, "footerReference") && n.Attr(word, "type") == "default" }
	pending, replaced := "", ""
	for n := range section.Children() {
		if isFooter(n) {
			replaced = n.Attr(xmlscan.Relationships, "id")
		}
	}
	a := w.archive
	isBlank := true
	for n := range a.root(a.target(w.part, replaced)).Descendants() {
		isBlank = isBlank && !n.Is(word, "r")
	}
	if w.Footer != "" || w.Numbered && isBlank && !w.Keep {
		footer := wordWriter{reportWriter: w.reportWriter}
		footer.add(`<w:ftr ` + wordNS + `>`)
		footer.styled(w.style("Footer")+w.rightTab(twips(w.textWidth)), Run{Text: w.Footer + "\tPage "}, Run{Text: "1", Field: "PAGE"})
		part := a.newName("word/footer%d.xml")
		a.add(part, "wordprocessingml.footer", footer.String()+`</w:ftr>`)
		pending = `<w:footerReference xmlns:r="` + relationNS + `" w:type="default" r:id="` + a.relate(w.part, "footer", part) + `"/>`
		if !w.Keep {
			a.unrelate(w.part, func(r relation) bool { return r.id == replaced })
		}
	}
	var m markup
	start := `<w:sectPr`
	if section.Exists() {
		start = strings.TrimSuffix(strings.TrimSuffix(string(section.StartTag()), ">"), "/")
	}
	m.add(start + ">" + pending)
	for n := range section.Children() {
		// A template's first page is its cover, whose content is gone.
		m.addIf((pending == "" || !isFooter(n)) && (w.Keep || !n.Is(word, "titlePg") && !n.Is(word, "vAlign")), asWritten(n))
	}
	return m.String() + `</w:sectPr>`
}

func (w *wordWriter) addFootnotes() {
	if len(w.footnotes) == 0 {
		return
	}
	notes := wordWriter{reportWriter: w.reportWriter}
	for i, note := range w.footnotes {
		notes.addf(`<w:footnote w:id="%d"><w:p><w:pPr>%s</w:pPr><w:r>%s<w:footnoteRef/></w:r>`, w.lastFootnote+i+1, w.style("FootnoteText"), w.raised())
		notes.run(Run{Text: " " + note})
		notes.add(`</w:p></w:footnote>`)
	}
	const separators = `<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>` +
		`<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>`
	part := wordPart(w.archive, w.part, "footnotes", separators)
	w.archive.add(part, "wordprocessingml.footnotes", rebuilt(w.archive.root(part), asWritten, notes.String()))
}

// wordPart returns the part of some kind, having made it with some content if there was none.
func wordPart(a *archive, main, kind, content string) string {
	if part := a.related(main, kind); part != "" {
		return part
	}
	part := "word/" + kind + ".xml"
	a.unrelate(main, func(r relation) bool { return r.is(kind) })
	a.add(part, "wordprocessingml."+kind, fmt.Sprintf(`<w:%[1]s %s>%s</w:%[1]s>`, kind, wordNS, content))
	a.relate(main, kind, part)
	return part
}
