// Package chart reads the charts of Word and PowerPoint files: their text as
// paragraphs, and their data as tables with a row for each series.
package chart

import (
	"cmp"
	"math"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/drawing"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/slot"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
)

const (
	c  = "http://schemas.openxmlformats.org/drawingml/2006/chart"
	cx = "http://schemas.microsoft.com/office/drawing/2014/chartex"
	a  = xmlscan.Drawing
)

// A chart is often pasted with a whole model embedded behind it. Only workbooks
// within these limits, in bytes of XML, are compared with their charts on every
// reading; the others are when an edit reaches them.
const (
	smallBook     = 2 << 20
	allSmallBooks = 32 << 20
)

// Reader reads the charts of one document.
type Reader struct {
	*flow.Reader
	books    map[string]*slot.Book
	unpacked int64
	room     int
	// unread says what was left out of each chart part that has been met.
	unread map[string]string
}

// NewReader returns a Reader that adds to the document of r.
func NewReader(r *flow.Reader) *Reader {
	return &Reader{Reader: r, room: maxReferenced, books: map[string]*slot.Book{}, unread: map[string]string{}}
}

// chart is one chart that is being read.
type chart struct {
	*Reader
	plot doc.Plot
	at   flow.Place
	root xmltree.Node
	book *slot.Book
	// left is why some of its data is not listed, or "".
	left   string
	labels []dataLabel
}

// A dataLabel is a paragraph that stands on one point of a series.
type dataLabel struct {
	series           xmltree.Node
	point, paragraph int
}

// Read lists the chart that an element names. It returns why some or all of it could not be read, or "".
func (r *Reader) Read(at flow.Place, n xmltree.Node) (why string) {
	id := n.Attr(xmlscan.Relationships, "id")
	name := cmp.Or(at.Part.Target(id, "chart"), at.Part.Target(id, "chartEx"))
	part, err := r.Open(name)
	if err != nil {
		return "its data is missing from the file, or damaged"
	}
	if !part.Claim() {
		return r.unread[name]
	}
	ch := &chart{Reader: r, plot: doc.Plot{Name: at.Shape}, at: at, root: part.Root()}
	ch.at.Part, ch.at.Host.Plot = part, len(r.Plots)
	first := len(r.Paragraphs)
	ch.findWorkbook()
	ch.readText()
	switch {
	case ch.root.Is(c, "chartSpace"):
		ch.readClassic()
	case ch.root.Is(cx, "chartSpace"):
		ch.readExtended()
	}
	ch.readUserShapes()
	ch.compareWithWorkbook(first)
	r.Plots = append(r.Plots, ch.plot)
	if len(ch.plot.Tables) == 0 {
		ch.left = cmp.Or(ch.left, "it stores no values of its own")
	}
	r.unread[name] = ch.left
	return ch.left
}

func (ch *chart) findWorkbook() {
	space, _ := ch.root.Name()
	id := cmp.Or(ch.root.Child(space, "externalData"), ch.root.Child(space, "chartData", "externalData")).Attr(xmlscan.Relationships, "id")
	// Writers give this relationship several types.
	name, outside := ch.at.Part.AnyTarget(id)
	if outside {
		ch.plot.Link = name
	}
	if outside || !ch.Package.Has(name) {
		return
	}
	if ch.books[name] == nil {
		ch.books[name] = slot.Embedded(ch.Package, name)
	}
	ch.book = ch.books[name]
}

// compareWithWorkbook notes how the points listed since first stand to their cells.
func (ch *chart) compareWithWorkbook(first int) {
	if ch.book == nil || ch.unpacked > allSmallBooks || ch.Stopped() {
		return
	}
	file, unpacked, err := ch.book.Open(smallBook)
	if ch.unpacked += unpacked; err != nil {
		return
	}
	for i := first; i < len(ch.Paragraphs); i++ {
		if s, datum := ch.Slots[i], ch.Paragraphs[i].Datum; datum != nil && s.Book != nil {
			_, standing, why := s.Check(file)
			if datum.Calculated = standing == slot.Calculated; standing == slot.Differs {
				datum.OutOfStep = why
			}
		}
	}
}

// readText lists the titles and the typed labels.
func (ch *chart) readText() {
	space, _ := ch.root.Name()
	main := ch.root.Child(space, "chart", "title")
	var series xmltree.Node
	for n := range ch.root.Descendants() {
		first := len(ch.Paragraphs)
		switch name := n.In(space); {
		case ch.Stopped():
			return
		case n.Local() == "ser":
			series = n
		case n == main:
			ch.plot.Title = ch.textOf(n, "title")
		case name == "title":
			ch.addAxisTitle(ch.textOf(n, "axis title"))
		case name == "dispUnitsLbl", name == "unitsLabel":
			ch.textOf(n, "axis title") // it says how the axis is shown, and not what the points count in
		case name == "trendlineLbl":
			ch.textOf(n, "trendline label")
		case name == "dLbl":
			ch.textOf(n, "data label")
			for i := first; i < len(ch.Paragraphs); i++ {
				ch.labels = append(ch.labels, dataLabel{series, flow.Number(n.Child(c, "idx").Attr("", "val"), -1, math.MaxInt32), i})
			}
		case n.Local() == "datalabelsRange":
			cells := ch.cacheOf(n)
			ch.listText(cells, "data label")
			for i, p := range cells.points() {
				ch.labels = append(ch.labels, dataLabel{series, p.index, first + i})
			}
		}
	}
}

func (ch *chart) addAxisTitle(text string) {
	if text != "" {
		ch.plot.AxisTitles = append(ch.plot.AxisTitles, text)
	}
}

// textOf lists the text of a title or label, typed or taken from a cell, and returns it.
func (ch *chart) textOf(owner xmltree.Node, kind string) string {
	space, _ := owner.Name()
	tx := owner.Child(space, "tx")
	body := tx.Child(space, "rich")
	if !body.Exists() {
		source := ch.cacheOf(tx)
		// The newer charts repeat a title's text in its formatting.
		if run := owner.Child(space, "txPr").Child(a, "p", "r", "t"); len(source.points()) == 1 && run.Text() == source.points()[0].Text {
			source.points()[0].Spots = append(source.points()[0].Spots, xmltree.Spot{Node: run})
		}
		return ch.listText(source, kind)
	}
	at, first := ch.textPlace(kind), len(ch.Shown)
	drawing.TextBody(ch.Reader.Reader, at, body)
	var lines []string
	for _, p := range ch.Shown[first:] {
		lines = append(lines, p.Text())
	}
	return oneLine(lines)
}

func (ch *chart) textPlace(kind string) flow.Place {
	at := ch.at
	at.Form, at.Shape = doc.ChartText, kind
	return at
}

func (ch *chart) listText(source *cache, kind string) string {
	var texts []string
	for _, p := range source.points() {
		ch.AddSlot(ch.textPlace(kind), p.Slot)
		texts = append(texts, p.Shown())
	}
	return oneLine(texts)
}

func oneLine(texts []string) string {
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}

// readUserShapes lists the text boxes that are drawn on the chart.
func (ch *chart) readUserShapes() {
	for _, name := range ch.at.Part.Related("chartUserShapes") {
		at := ch.textPlace("text box")
		part, err := ch.Open(name)
		if err != nil {
			ch.left = cmp.Or(ch.left, "the shapes that are drawn on it are missing from the file, or damaged")
		} else if at.Part = part; part.Claim() {
			ch.shapes(at, part.Root())
		}
	}
}

func (ch *chart) shapes(at flow.Place, parent xmltree.Node) {
	for n := range parent.Children() {
		switch {
		case ch.Stopped():
			return
		case n.Local() == "txBody":
			drawing.TextBody(ch.Reader.Reader, at, n)
		case n.Is(a, "blip"), n.Is(a, "graphicData"):
			ch.left = cmp.Or(ch.left, "a picture or another object is drawn on it, which tieout does not read")
		case flow.IsAlternatives(n):
			ch.Alternatives(n, func(form xmltree.Node, _ bool) { ch.shapes(at, form) })
		default:
			ch.shapes(at, n)
		}
	}
}
