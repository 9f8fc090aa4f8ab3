package compose

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// Deck is a PowerPoint presentation.
type Deck struct {
	Slides []Slide
	// Footer stands at the foot of every slide but a cover, with the slide's
	// number. Numbered asks for the number alone.
	Footer   string
	Numbered bool
	// Base is a deck or a template whose masters and layouts are used. Of its
	// slides, those that a Slide names are kept. Without it, Brand gives the look.
	Base  []byte
	Brand brand.Brand
	// Width and Height, in points, are for a deck that has no Base and only Shapes.
	Width, Height float64
	// Ruler fits text to its room. With one, what does not fit runs on to another slide.
	Ruler Ruler
}

// Slide is a title with blocks under it, from top to bottom.
type Slide struct {
	Title  string
	Blocks []Block
	// Source is small print at the foot of its blocks.
	Source string
	// Notes are the speaker's, with a paragraph for each line.
	Notes string
	// Cover opens the deck, and Section a part of it. Their paragraphs are their subtitle.
	Cover, Section bool
	// Layout names one of the base's, in place of the one that suits the blocks.
	Layout string
	// Shapes, if given, are the elements of a blank slide's shape tree, with ids from 2.
	Shapes string
	// Kept, if given, is the id of a slide of the base, which stands here as it is.
	Kept string
}

// WrittenSlide is a slide of a finished deck.
type WrittenSlide struct {
	ID string
	// From is an index into Deck.Slides.
	From int
	// Overfull says that its blocks do not fit its layout, however tightly they are set.
	Overfull bool
}

// LayoutError says that a slide names a layout that the base does not have.
type LayoutError struct {
	// Slide is an index into Deck.Slides.
	Slide   int
	Layouts []string
}

func (e *LayoutError) Error() string {
	return "there is no such layout; there are: " + strings.Join(e.Layouts, ", ")
}

const (
	slideNS = `xmlns:a="` + schemas + `drawingml/2006/main" xmlns:r="` + relationNS +
		`" xmlns:p="` + schemas + `presentationml/2006/main"`
	deckMain    = "ppt/presentation.xml"
	slideMaster = "ppt/slideMasters/slideMaster1.xml"
)

// Bytes returns the deck as a .pptx file.
func (d Deck) Bytes() ([]byte, error) {
	file, err := d.Build()
	return file.Data, err
}

// deckWriter holds what the slides of a deck share.
type deckWriter struct {
	Deck
	archive *archive
	main    string
	root    xmltree.Node
	page    box
	layouts []*slideLayout
	choice
	// notesMaster is "" until there is one, and newNotesMaster is its relationship if it is not the base's.
	notesMaster, newNotesMaster string
}

// listedSlide is an entry of the deck's list of slides.
type listedSlide struct {
	id, relation string
	isNew        bool
}

// Build writes the deck.
func (d Deck) Build() (file File, err error) {
	w := &deckWriter{Deck: d, main: deckMain}
	if d.Base == nil {
		w.start()
	} else if w.archive, w.main, err = openArchive(d.Base, "presentationml", d.keeps()); err != nil {
		return file, err
	}
	a := w.archive
	w.root, w.notesMaster = a.root(w.main), a.related(w.main, "notesMaster")
	w.page.width, _ = numberIn(w.root.Child(presentation, "sldSz"), "", "cx", emuPerPoint)
	w.page.height, _ = numberIn(w.root.Child(presentation, "sldSz"), "", "cy", emuPerPoint)
	if w.page.width <= 0 || w.page.height <= 0 {
		w.page = box{width: 720, height: 540}
	}
	if w.layouts, err = readLayouts(a, w.main, w.root, w.page); err != nil {
		return file, err
	}
	w.choice = choose(w.layouts, w.page)

	old, lastID := map[string]string{}, 255 // the format reserves the ids below 256
	for n := range w.root.Child(presentation, "sldIdLst").Children() {
		old[n.Attr("", "id")] = n.Attr(xmlscan.Relationships, "id")
		if id, _ := strconv.Atoi(n.Attr("", "id")); d.keeps() {
			lastID = max(lastID, id)
		}
	}
	var listed []listedSlide
	for i, s := range d.Slides {
		if s.Kept != "" {
			listed, file.Slides = append(listed, listedSlide{s.Kept, old[s.Kept], false}), append(file.Slides, WrittenSlide{ID: s.Kept, From: i})
			delete(old, s.Kept)
			continue
		}
		layout := w.layoutFor(s)
		if layout == nil {
			return file, &LayoutError{i, w.layoutNames()}
		}
		for _, piece := range w.split(s, layout) {
			lastID++
			listed = append(listed, listedSlide{strconv.Itoa(lastID), w.addSlide(piece, len(listed)+1), true})
			file.Slides = append(file.Slides, WrittenSlide{strconv.Itoa(lastID), i, piece.overfull})
		}
	}
	w.dropSlides(old, listed)
	a.add(w.main, "presentationml.presentation.main", w.presentation(listed, len(old) > 0))
	file.Data, err = a.bytes()
	file.Marks = a.marks
	return file, err
}

func (d Deck) keeps() bool {
	return slices.ContainsFunc(d.Slides, func(s Slide) bool { return s.Kept != "" })
}

// start makes an empty deck in the brand.
func (w *deckWriter) start() {
	a := newArchive(deckMain)
	w.archive, a.brand = a, w.Brand.Over(brand.Default())
	// The master names its layouts as rId1 and on, so they are related first.
	for _, kind := range []string{"cover", "body", "section", "two", "title-only", "blank"} {
		layout := a.newName("ppt/slideLayouts/slideLayout%d.xml")
		a.addFixed(layout, "presentationml.slideLayout", "layout-"+kind+".xml")
		a.relate(layout, "slideMaster", slideMaster)
		a.relate(slideMaster, "slideLayout", layout)
	}
	a.addFixed(slideMaster, "presentationml.slideMaster", "slide-master.xml")
	theme := a.newName("ppt/theme/theme%d.xml")
	a.addFixed(theme, "theme", "theme.xml")
	a.relate(slideMaster, "theme", theme)
	a.relate(deckMain, "theme", theme)
	a.add("ppt/presProps.xml", "presentationml.presProps", `<p:presentationPr `+slideNS+`/>`)
	a.relate(deckMain, "presProps", "ppt/presProps.xml")

	var m markup
	m.addf(`<p:presentation %s><p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="%s"/></p:sldMasterIdLst>`, slideNS, a.relate(deckMain, "slideMaster", slideMaster))
	m.addf(`<p:sldSz cx="%d" cy="%d"/><p:notesSz cx="6858000" cy="9144000"/>`, emu(cmp.Or(w.Width, 960)), emu(cmp.Or(w.Height, 540)))
	m.add(`<p:defaultTextStyle><a:lvl1pPr><a:defRPr sz="1800"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill><a:latin typeface="+mn-lt"/></a:defRPr></a:lvl1pPr></p:defaultTextStyle>`)
	a.add(deckMain, "presentationml.presentation.main", m.String()+`</p:presentation>`)
}

func (w *deckWriter) layoutNames() (names []string) {
	for _, l := range w.layouts {
		if l.name != "" && !slices.Contains(names, l.name) {
			names = append(names, l.name)
		}
	}
	return names
}

func (w *deckWriter) layoutFor(s Slide) *slideLayout {
	isText := func(b Block) bool { _, is := b.(Paragraph); return is }
	switch _, sole := soleColumns(s); {
	case s.Layout != "":
		return best(w.layouts, func(l *slideLayout) float64 { return oneIf(strings.EqualFold(l.name, s.Layout)) })
	case s.Shapes != "":
		return w.blank
	case s.Cover:
		return w.cover
	case s.Section:
		return w.section
	case sole && w.two != nil:
		return w.two
	case len(s.Blocks) != 1 && !slices.ContainsFunc(s.Blocks, isText) && w.titleOnly != nil && w.titleOnly.titleBox() == w.content.titleBox():
		return w.titleOnly
	}
	return w.content
}

func soleColumns(s Slide) (columns SideBySide, is bool) {
	if len(s.Blocks) == 1 {
		columns, is = s.Blocks[0].(SideBySide)
	}
	return columns, is
}

// addSlide stores a slide with its notes, and returns the relationship to it.
func (w *deckWriter) addSlide(s plan, number int) string {
	a := w.archive
	name := a.newName("ppt/slides/slide%d.xml")
	a.relate(name, "slideLayout", s.layout.part)
	a.add(name, "presentationml.slide", w.slideXML(name, s, number))
	if s.Notes != "" {
		if w.notesMaster == "" {
			w.addNotesMaster()
		}
		// Most programs number a slide's notes as the slide.
		notes := "ppt/notesSlides/notesSlide" + strings.TrimPrefix(path.Base(name), "slide")
		if a.has(notes) {
			notes = a.newName("ppt/notesSlides/notesSlide%d.xml")
		}
		a.add(notes, "presentationml.notesSlide", notesXML(s.Notes))
		a.relate(name, "notesSlide", notes)
		a.relate(notes, "notesMaster", w.notesMaster)
		a.relate(notes, "slide", name)
	}
	return a.relate(w.main, "slide", name)
}

func (w *deckWriter) addNotesMaster() {
	a := w.archive
	w.notesMaster = a.newName("ppt/notesMasters/notesMaster%d.xml")
	a.addFixed(w.notesMaster, "presentationml.notesMaster", "notes-master.xml")
	// PowerPoint asks to repair a deck whose masters share a theme part.
	theme := a.newName("ppt/theme/theme%d.xml")
	a.addFixed(theme, "theme", "theme.xml")
	a.relate(w.notesMaster, "theme", theme)
	w.newNotesMaster = a.relate(w.main, "notesMaster", w.notesMaster)
}

// dropSlides removes slides of the base, given as relationships by their ids. A link to one now leads to the first slide.
func (w *deckWriter) dropSlides(dropped map[string]string, listed []listedSlide) {
	if len(dropped) == 0 {
		return
	}
	a, gone := w.archive, map[string]bool{}
	for _, id := range dropped {
		gone[a.target(w.main, id)] = true
	}
	// The state of the window and of a running show names slides too.
	a.unrelate(w.main, func(r relation) bool {
		return r.is("slide") && gone[r.to] || r.is("viewProps") || r.is("changesInfo") || r.is("revisionInfo") ||
			!w.keeps() && (r.is("commentAuthors") || r.is("authors") || r.is("presProps"))
	})
	if a.related(w.main, "presProps") == "" {
		a.add("ppt/presProps.xml", "presentationml.presProps", `<p:presentationPr `+slideNS+`/>`)
		a.unrelate("ppt/presProps.xml", func(relation) bool { return true })
		a.relate(w.main, "presProps", "ppt/presProps.xml")
	}
	if len(listed) == 0 {
		return
	}
	first := a.target(w.main, listed[0].relation)
	for _, from := range a.reachable() {
		for i, r := range a.relations[from] {
			if r.to != "" && gone[r.to] {
				a.relations[from][i].to, a.relations[from][i].target, a.rewired[from] = first, relative(path.Dir(from), first), true
			}
		}
	}
}

// presentation returns the main part with a new list of slides, and all else as it was.
func (w *deckWriter) presentation(listed []listedSlide, someDropped bool) string {
	var slides markup
	slides.add(`<p:sldIdLst ` + slideNS + `>`)
	for _, s := range listed {
		slides.addf(`<p:sldId id="%s" r:id="%s"/>`, escape(s.id), escape(s.relation))
	}
	pending := slides.String() + `</p:sldIdLst>`
	return rebuilt(w.root, func(n xmltree.Node) (written string) {
		name := n.In(presentation)
		switch {
		case name == "sldMasterIdLst" && w.newNotesMaster != "":
			return asWritten(n) + `<p:notesMasterIdLst ` + slideNS + `><p:notesMasterId r:id="` + w.newNotesMaster + `"/></p:notesMasterIdLst>`
		case name == "notesMasterIdLst" && w.newNotesMaster != "", name == "custShowLst" && someDropped, name == "modifyVerifier" && !w.keeps():
			return ""
		case strings.HasSuffix(name, "MasterIdLst"):
			return asWritten(n)
		case name == "extLst":
			written = rebuilt(n, func(ext xmltree.Node) string { return w.withSections(ext, listed) }, "")
		case name != "sldIdLst":
			written = asWritten(n)
		}
		written, pending = pending+written, ""
		return written
	}, "")
}

// withSections puts each new slide in the section of the one before it, if an extension lists sections.
func (w *deckWriter) withSections(ext xmltree.Node, listed []listedSlide) string {
	sections := ext.First()
	if sections.Local() != "sectionLst" {
		return asWritten(ext)
	}
	if !w.keeps() {
		return ""
	}
	sectionOf := map[string]xmltree.Node{}
	for section := range sections.Children() {
		for id := range section.First().Children() {
			sectionOf[id.Attr("", "id")] = section
		}
	}
	members, current := map[xmltree.Node]string{}, sections.First()
	for _, s := range listed {
		// Sections must follow the order of the slides.
		if own := sectionOf[s.id]; !s.isNew && own.Exists() && own.Order() > current.Order() {
			current = own
		}
		members[current] += fmt.Sprintf(`<%ssldId id="%s"/>`, sections.Prefix(), escape(s.id))
	}
	none := func(xmltree.Node) string { return "" }
	return rebuilt(ext, func(sections xmltree.Node) string {
		return rebuilt(sections, func(section xmltree.Node) string {
			return rebuilt(section, func(n xmltree.Node) string {
				if n.Local() != "sldIdLst" {
					return asWritten(n)
				}
				return rebuilt(n, none, members[section])
			}, "")
		}, "")
	}, "")
}
