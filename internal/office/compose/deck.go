package compose

import "fmt"

// Deck is a widescreen PowerPoint presentation.
type Deck struct {
	Slides []Slide
	// Footer stands at the foot of every slide but a cover, with the slide's
	// number. Without it there is neither.
	Footer string
}

// Slide is a title with blocks under it, from top to bottom.
type Slide struct {
	Title  string
	Blocks []Block
	// Notes are the speaker's, with a paragraph for each line.
	Notes string
	// Cover sets the title large on a dark ground, with the paragraphs as its subtitle.
	Cover bool
}

const (
	slideNS = `xmlns:a="` + schemas + `drawingml/2006/main" xmlns:r="` + relationNS +
		`" xmlns:p="` + schemas + `presentationml/2006/main"`
	deckMain    = "ppt/presentation.xml"
	slideMaster = "ppt/slideMasters/slideMaster1.xml"
	notesMaster = "ppt/notesMasters/notesMaster1.xml"
	coverLayout = "ppt/slideLayouts/slideLayout1.xml"
	bodyLayout  = "ppt/slideLayouts/slideLayout2.xml"
)

// Bytes returns the deck as a .pptx file.
func (d Deck) Bytes() ([]byte, error) {
	a := newArchive(deckMain)
	var m markup
	m.add(`<p:presentation ` + slideNS + `>`)
	addMasters(a, &m)

	m.add(`<p:sldIdLst>`)
	for i, s := range d.Slides {
		name := fmt.Sprintf("ppt/slides/slide%d.xml", i+1)
		layout := bodyLayout
		if s.Cover {
			layout = coverLayout
		}
		a.relate(name, "slideLayout", layout)
		a.add(name, "presentationml.slide", slideXML(host{a, name}, s, i+1, d.Footer))
		if s.Notes != "" {
			notes := fmt.Sprintf("ppt/notesSlides/notesSlide%d.xml", i+1)
			a.add(notes, "presentationml.notesSlide", notesXML(s.Notes))
			a.relate(name, "notesSlide", notes)
			a.relate(notes, "notesMaster", notesMaster)
			a.relate(notes, "slide", name)
		}
		// The format reserves the ids below 256.
		m.addf(`<p:sldId id="%d" r:id="%s"/>`, 256+i, a.relate(deckMain, "slide", name))
	}
	m.add(`</p:sldIdLst><p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/>`)
	m.add(`<p:defaultTextStyle><a:lvl1pPr><a:defRPr sz="1800">` + solid("tx1") + `<a:latin typeface="+mn-lt"/></a:defRPr></a:lvl1pPr></p:defaultTextStyle>`)
	m.add(`</p:presentation>`)
	a.add(deckMain, "presentationml.presentation.main", m.String())
	return a.bytes()
}

// addMasters stores what every deck needs besides its slides, and lists the
// masters in the main part m.
func addMasters(a *archive, m *markup) {
	// The master names its layouts as rId1 and rId2, so they are related first.
	for _, layout := range [][2]string{{coverLayout, "layout-cover.xml"}, {bodyLayout, "layout-body.xml"}} {
		a.addFixed(layout[0], "presentationml.slideLayout", layout[1])
		a.relate(layout[0], "slideMaster", slideMaster)
		a.relate(slideMaster, "slideLayout", layout[0])
	}
	a.addFixed(slideMaster, "presentationml.slideMaster", "slide-master.xml")
	a.addFixed(notesMaster, "presentationml.notesMaster", "notes-master.xml")
	// PowerPoint asks to repair a deck whose masters share a theme part.
	for i, master := range []string{slideMaster, notesMaster} {
		theme := fmt.Sprintf("ppt/theme/theme%d.xml", i+1)
		a.addFixed(theme, "theme", "theme.xml")
		a.relate(master, "theme", theme)
	}
	m.addf(`<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="%s"/></p:sldMasterIdLst>`, a.relate(deckMain, "slideMaster", slideMaster))
	m.addf(`<p:notesMasterIdLst><p:notesMasterId r:id="%s"/></p:notesMasterIdLst>`, a.relate(deckMain, "notesMaster", notesMaster))
	a.relate(deckMain, "theme", "ppt/theme/theme1.xml")
	a.add("ppt/presProps.xml", "presentationml.presProps", `<p:presentationPr `+slideNS+`/>`)
	a.relate(deckMain, "presProps", "ppt/presProps.xml")
}
