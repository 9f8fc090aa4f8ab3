package flow

import (
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/slot"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// A placed is a chart or a description that was met among the prose. They are
// listed after it, so that the paragraphs on their two sides stay neighbours.
type placed struct {
	at   Place
	near int
	// chart is the element that names a chart's part; for a description it does not exist.
	chart       xmltree.Node
	description *slot.Slot
}

func (r *Reader) place(p placed) {
	if len(r.placed) == maxObjects {
		r.Exceed("it has more than %d pictures and other objects", maxObjects)
		return
	}
	p.near = len(r.Paragraphs) - 1
	p.at.Cell, p.at.Role, p.at.Level, p.at.Shrinks = nil, doc.Plain, 0, false
	r.placed = append(r.placed, p)
}

// AddChart notes the chart that an element names.
func (r *Reader) AddChart(at Place, n xmltree.Node) { r.place(placed{at: at, chart: n}) }

// AddDescription notes alternative text in an attribute. With repeated, it may be
// a second copy of one that this object has already.
func (r *Reader) AddDescription(at Place, spot xmltree.Spot, repeated bool) {
	text := spot.Text()
	if strings.TrimSpace(text) == "" || at.Invisible {
		return
	}
	// An object has a title and a description, so the first copy is one of the last two.
	recent := r.placed[max(len(r.placed)-2, r.copiesFrom):]
	if repeated && len(recent) > 0 && recent[len(recent)-1].near == len(r.Paragraphs)-1 && r.addCopy(recent, at, spot) {
		return
	}
	s := &slot.Slot{Spots: []xmltree.Spot{spot}, Hold: at.Hold}
	s.Text = text
	r.place(placed{at: at, description: s})
}

func (r *Reader) addCopy(originals []placed, at Place, spot xmltree.Spot) bool {
	for _, p := range originals {
		if p.description != nil && p.at.Part == at.Part && p.description.Text == spot.Text() {
			p.description.Spots = append(p.description.Spots, spot)
			return true
		}
	}
	return false
}

// placedCopies calls read for a second form of some content. Its descriptions
// become copies of those in r.placed[first:], and its charts are dropped.
func (r *Reader) placedCopies(first int, read func()) {
	end, outer := len(r.placed), r.copiesFrom
	r.copiesFrom = end
	read()
	for _, p := range r.placed[end:] {
		if p.description != nil && r.Spend(end-first) {
			for _, spot := range p.description.Spots {
				r.addCopy(r.placed[first:end], p.at, spot)
			}
		}
	}
	r.placed, r.copiesFrom = r.placed[:end], outer
}

// ListPlaced lists the descriptions, and has readChart list each chart, or say why it cannot.
func (r *Reader) ListPlaced(readChart func(at Place, n xmltree.Node) (why string)) {
	for _, p := range r.placed {
		if r.Stopped() {
			return
		}
		p.at.Host = &doc.Host{Near: p.near, Plot: -1}
		if p.description != nil {
			p.at.Form = doc.Description
			r.AddSlot(p.at, p.description)
		} else if why := readChart(p.at, p.chart); why != "" {
			r.Objects = append(r.Objects, doc.Object{Kind: doc.Chart, Part: p.at.Part.Part, Name: p.at.Shape, Slide: p.at.Slide, Near: p.near, Why: why})
		}
	}
}

// AddSlot lists text that is stored whole, in at.Part.
func (r *Reader) AddSlot(at Place, s *slot.Slot) {
	p := at.Paragraph
	p.Part, p.Index = at.Part.Part, len(at.Part.paragraphs)+at.Part.slots
	at.Part.slots++
	r.AddWhole(p, s)
}

// AddWhole lists a paragraph whose text is a slot's.
func (r *Reader) AddWhole(p doc.Paragraph, s *slot.Slot) {
	if r.paragraphs++; r.paragraphs > maxParagraphs {
		r.Exceed("it has more than %d paragraphs, chart points and cells", maxParagraphs)
		return
	}
	if r.Slots == nil {
		r.Slots = map[int]*slot.Slot{}
	}
	p.Text, r.Slots[len(r.Paragraphs)] = s.Shown(), s
	r.Paragraphs, r.Shown = append(r.Paragraphs, p), append(r.Shown, nil)
}
