package layout

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
	"github.com/tieout/tieout/internal/problem"
)

const (
	p = xmlscan.Presentation
	a = xmlscan.Drawing
)

// The limits of one deck, beside those of reading it. Work is counted in
// comparisons of two things, and testing a point or setting a character costs as much as many.
const (
	maxItems  = 5000 // on one slide
	maxWork   = 200_000_000
	testCost  = 4
	glyphCost = 50
)

type node = xmltree.Node

// A deck is what its slides share.
type deck struct {
	*flow.Reader
	presentation  *flow.Part
	width, height float64
	slides        []string
	work          int
	// isNew says that what is borderline is a fault.
	isNew bool
}

func openDeck(data []byte) (*deck, error) {
	pkg, err := opc.Open(data)
	if err != nil {
		return nil, err
	}
	main, contentType, err := pkg.Main()
	if err != nil {
		return nil, err
	}
	if t := strings.ToLower(contentType); !strings.Contains(t, "presentationml") && !strings.Contains(t, "ms-powerpoint") {
		return nil, problem.New("not_office", "this is not a PowerPoint file, and only slides have their layout checked")
	}
	d := &deck{Reader: flow.NewReader(pkg, doc.PowerPoint)}
	if d.presentation, err = d.Open(main); err != nil {
		return nil, err
	}
	root := d.presentation.Root()
	if !root.Is(p, "presentation") {
		return nil, opc.Damaged("the part %s is not a presentation", main)
	}
	size := root.Child(p, "sldSz")
	d.width, d.height = cmp.Or(length(size, "cx"), 720), cmp.Or(length(size, "cy"), 540)
	for id := range root.Child(p, "sldIdLst").All(p, "sldId") {
		d.slides = append(d.slides, d.presentation.Target(id.Attr(xmlscan.Relationships, "id"), "slide"))
	}
	return d, nil
}

// spend counts work against the limit, and reports whether there was room.
func (d *deck) spend(n int) bool {
	if d.work += n; d.work > maxWork {
		d.Exceed("its slides hold too much text or too many shapes for their layout to be checked")
	}
	return !d.Stopped()
}

// related opens the part of some type that another leads to. One that is missing or damaged is empty.
func (d *deck) related(from *flow.Part, kind string) *flow.Part {
	for _, name := range from.Related(kind) {
		if part, err := d.Open(name); err == nil {
			return part
		}
	}
	return &flow.Part{}
}

// A slide is its items from back to front, with those of its master and layout, and what was found in them.
type slide struct {
	deck                 *deck
	number               int
	part, layout, master *flow.Part
	theme
	background paint
	items      []*item
	// paragraphs has the Order of each one in the part.
	paragraphs []int
	// animated has the ids of shapes that come, go or move, and so are not all seen at once.
	animated map[string]bool
	// morphs says that a Morph transition leads here or on from here. Such slides park shapes off their edges.
	morphs bool

	faults, advice []Fault
	// tight is text that is taller than its box, whether or not that shows.
	tight   []Fault
	skipped []string
	// stretched pairs each table with what it has grown into.
	stretched [][2]*item
}

func (d *deck) read(index int) (*slide, error) {
	s := &slide{deck: d, number: index + 1, animated: map[string]bool{}}
	if !d.Package.Has(d.slides[index]) {
		s.skip("the whole slide, which is missing from the file")
		return s, nil
	}
	var err error
	if s.part, err = d.Open(d.slides[index]); err != nil {
		return nil, err
	}
	if flow.False(s.part.Root().Attr("", "show")) {
		s.skip("the whole slide, which is hidden")
		return s, nil
	}
	s.layout = d.related(s.part, "slideLayout")
	s.master = d.related(s.layout, "slideMaster")
	own, layout, master := s.part.Root(), s.layout.Root(), s.master.Root()
	if !master.Exists() {
		s.skip("whatever comes from the slide's layout and master, which are missing or damaged")
	}
	if !d.spend(s.part.Size()) {
		return s, nil
	}
	s.theme = theme{
		elements: d.related(s.master, "theme").Root().Child(a, "themeElements"),
		mapping:  cmp.Or(colourOverride(own), colourOverride(layout), master.Child(p, "clrMap")),
	}
	s.background = s.backgroundOf(cmp.Or(own.Child(p, "cSld", "bg"), layout.Child(p, "cSld", "bg"), master.Child(p, "cSld", "bg")))
	for n := range own.Descendants() {
		if n.Is(a, "p") {
			s.paragraphs = append(s.paragraphs, n.Order())
		}
		if n.Is(p, "spTgt") {
			s.animated[n.Attr("", "spid")] = true
		}
	}
	s.morphs = d.morphsTo(index) || d.morphsTo(index+1)

	if !flow.False(own.Attr("", "showMasterSp")) {
		if !flow.False(layout.Attr("", "showMasterSp")) {
			s.addAll(shapeTree(master), group{part: s.master, placing: unmoved})
		}
		s.addAll(shapeTree(layout), group{part: s.layout, placing: unmoved})
	}
	s.addAll(shapeTree(own), group{part: s.part, placing: unmoved})
	if len(s.items) > maxItems {
		s.items, s.skipped = nil, []string{"the whole slide, which has more than " + strconv.Itoa(maxItems) + " shapes and cells"}
	}
	return s, nil
}

func shapeTree(root node) node { return root.Child(p, "cSld", "spTree") }

func colourOverride(root node) node {
	return root.Child(p, "clrMapOvr").Child(a, "overrideClrMapping")
}

// rootOf returns a slide's XML, for a look at it from its neighbour. It is empty if there is no such slide, or it is damaged.
func (d *deck) rootOf(index int) node {
	if index < 0 || index >= len(d.slides) || !d.Package.Has(d.slides[index]) {
		return node{}
	}
	part, err := d.Open(d.slides[index])
	if err != nil {
		return node{}
	}
	return part.Root()
}

func (d *deck) morphsTo(index int) bool {
	for n := range d.rootOf(index).Children() {
		if flow.IsAlternatives(n) || n.Is(p, "transition") {
			for inner := range n.Descendants() {
				if inner.Local() == "morph" {
					return true
				}
			}
		}
	}
	return false
}

// isOpaque reports whether a picture is of a kind that cannot have transparent parts.
func (d *deck) isOpaque(part string) bool {
	stream, err := d.Package.Stream(part)
	if err != nil {
		return false
	}
	defer stream.Close()
	raw, _ := io.ReadAll(io.LimitReader(stream, 4096)) // a damaged picture has too short a head
	head := string(raw)
	const colourType, hasAlpha = 25, 4
	if strings.HasPrefix(head, "\x89PNG") && len(head) > colourType {
		return head[colourType]&hasAlpha == 0 && strings.Contains(head, "IDAT") && !strings.Contains(head, "tRNS")
	}
	return strings.HasPrefix(head, "\xff\xd8")
}

// A lineage is the same element at each level that it inherits from, nearest first.
type lineage []node

func (l lineage) attr(name string) string {
	for _, n := range l {
		if value := n.Attr("", name); value != "" {
			return value
		}
	}
	return ""
}

// child returns the nearest child that has one of these DrawingML names.
func (l lineage) child(names ...string) node {
	for _, n := range l {
		for _, name := range names {
			if c := n.Child(a, name); c.Exists() {
				return c
			}
		}
	}
	return node{}
}

// each follows a path from every level.
func (l lineage) each(space string, path ...string) lineage {
	found := make(lineage, 0, len(l))
	for _, n := range l {
		if c := n.Child(space, path...); c.Exists() {
			found = append(found, c)
		}
	}
	return found
}

// length reads an attribute in points, with a default in points.
func (l lineage) length(name string, otherwise float64) float64 {
	if value := l.attr(name); value != "" {
		return flow.Points(value, emuPerPoint)
	}
	return otherwise
}

const emuPerPoint = 12700

func length(n node, name string) float64 { return flow.Points(n.Attr("", name), emuPerPoint) }

// share reads a percentage, which is in thousandths unless it has a % sign, as a fraction.
func share(value string, otherwise float64) float64 {
	if value == "" {
		return otherwise
	}
	if digits, ok := strings.CutSuffix(value, "%"); ok {
		return flow.Points(digits, 100)
	}
	return flow.Points(value, 100_000)
}

// degrees reads an angle.
func degrees(value string) float64 { return flow.Points(value, 60_000) }
