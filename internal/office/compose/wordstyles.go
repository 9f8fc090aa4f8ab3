package compose

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// wordStyles finds a document's own style for each of ours, by its name, and adds those that it lacks.
type wordStyles struct {
	root xmltree.Node
	// ours are by id, and theirs by name in lower case.
	ours, theirs map[string]xmltree.Node
	ids          map[string]string
	taken        map[string]bool
	added        string
}

func readStyles(a *archive, main string, textWidth int) *wordStyles {
	source := strings.ReplaceAll(a.branded("word-styles.xml"), "{textWidth}", strconv.Itoa(textWidth))
	if a.related(main, "styles") == "" {
		a.add(wordPart(a, main, "styles", ""), "wordprocessingml.styles", source)
	}
	s := &wordStyles{root: a.root(a.related(main, "styles")), ours: map[string]xmltree.Node{}, theirs: map[string]xmltree.Node{}, ids: map[string]string{}, taken: map[string]bool{}}
	for style := range s.root.All(word, "style") {
		s.theirs[styleKey(style)], s.taken[style.Attr(word, "styleId")] = style, true
	}
	ours, err := xmltree.Parse("styles", []byte(source), maxElements)
	a.fail(err)
	for style := range ours.Root().All(word, "style") {
		s.ours[style.Attr(word, "styleId")] = style
	}
	return s
}

// namedFont returns the font that a document names for ordinary text, or "" if it takes its theme's.
func (s *wordStyles) namedFont() string {
	fonts := cmp.Or(s.theirs["paragraph normal"].Child(word, "rPr", "rFonts"), s.root.Child(word, "docDefaults", "rPrDefault", "rPr", "rFonts"))
	if fonts.Attr(word, "asciiTheme") != "" {
		return ""
	}
	return fonts.Attr(word, "ascii")
}

func styleKey(style xmltree.Node) string {
	return style.Attr(word, "type") + " " + strings.ToLower(style.Child(word, "name").Attr(word, "val"))
}

func (s *wordStyles) styleID(ours string) string {
	if id, known := s.ids[ours]; known {
		return id
	}
	style := s.ours[ours]
	if own, has := s.theirs[styleKey(style)]; has {
		s.ids[ours] = escape(own.Attr(word, "styleId"))
		return s.ids[ours]
	}
	id := ours
	for s.taken[id] {
		id += "0"
	}
	s.ids[ours], s.taken[id] = id, true
	written := strings.Replace(asWritten(style), `w:styleId="`+ours+`"`, `w:styleId="`+id+`"`, 1)
	for _, link := range []string{"basedOn", "next"} {
		if other := style.Child(word, link); other.Exists() {
			written = strings.Replace(written, asWritten(other), `<w:`+link+` w:val="`+s.styleID(other.Attr(word, "val"))+`"/>`, 1)
		}
	}
	s.added += strings.Replace(written, ` w:default="1"`, "", 1)
	return id
}

func (s *wordStyles) style(ours string) string { return `<w:pStyle w:val="` + s.styleID(ours) + `"/>` }

// rightTab leaves the footer one tab stop, at the right margin, whatever its style has.
func (s *wordStyles) rightTab(position int) string {
	var m markup
	for stop := range s.theirs["paragraph footer"].Child(word, "pPr", "tabs").Children() {
		if at, ok := numberIn(stop, word, "pos", 1); ok && int(at) != position {
			m.addf(`<w:tab w:val="clear" w:pos="%d"/>`, int(at))
		}
	}
	return fmt.Sprintf(`<w:tabs>%s<w:tab w:val="right" w:pos="%d"/></w:tabs>`, m.String(), position)
}

func (s *wordStyles) save(a *archive, main string) {
	if s.added != "" {
		a.add(a.related(main, "styles"), "wordprocessingml.styles", rebuilt(s.root, asWritten, s.added))
	}
}

// wordLists adds the definitions of lists to those that a document has.
type wordLists struct {
	// last is the highest id of a definition or a list, and bullets that of our list of bullets, or 0.
	last, bullets      int
	definitions, lists markup
	colour             brand.Colour
}

func readLists(a *archive, main string) *wordLists {
	l := &wordLists{colour: a.brand.AccentText()}
	for n := range a.root(a.related(main, "numbering")).Children() {
		definition, _ := numberIn(n, word, "abstractNumId", 1)
		list, _ := numberIn(n, word, "numId", 1)
		l.last = max(l.last, int(definition), int(list))
	}
	return l
}

func (l *wordLists) define(formats, texts [levels]string, look string) int {
	l.last++
	l.definitions.addf(`<w:abstractNum w:abstractNumId="%d">`, l.last)
	for n := range levels {
		l.definitions.addf(`<w:lvl w:ilvl="%d"><w:start w:val="1"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/><w:lvlJc w:val="left"/>`+
			`<w:pPr><w:ind w:left="%d" w:hanging="340"/></w:pPr>%s</w:lvl>`, n, formats[n], texts[n], 340*(n+1), look)
	}
	l.definitions.add(`</w:abstractNum>`)
	l.lists.addf(`<w:num w:numId="%[1]d"><w:abstractNumId w:val="%[1]d"/></w:num>`, l.last)
	return l.last
}

func (l *wordLists) bulletList() int {
	if l.bullets == 0 {
		l.bullets = l.define([levels]string{"bullet", "bullet", "bullet"}, [levels]string{"•", "–", "•"}, `<w:rPr><w:color w:val="`+string(l.colour)+`"/></w:rPr>`)
	}
	return l.bullets
}

func (l *wordLists) newList() int {
	return l.define([levels]string{"decimal", "lowerLetter", "lowerRoman"}, [levels]string{"%1.", "%2.", "%3."}, "")
}

// save keeps the order that the format wants: all definitions, and then all lists.
func (l *wordLists) save(a *archive, main string) {
	if l.lists.Len() == 0 {
		return
	}
	part := wordPart(a, main, "numbering", "")
	root := a.root(part)
	var definitions, lists markup
	for n := range root.Children() {
		definitions.addIf(n.Local() == "numPicBullet" || n.Local() == "abstractNum", asWritten(n))
		lists.addIf(n.Local() == "num", asWritten(n))
	}
	a.add(part, "wordprocessingml.numbering", rebuilt(root, func(xmltree.Node) string { return "" }, definitions.String()+l.definitions.String()+lists.String()+l.lists.String()))
}
