package layout

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/say"
)

// The kinds of fault. Their values are part of the command-line contract.
const (
	Overflow    = "overflow"
	OffSlide    = "off_slide"
	TableHeight = "table_height"
	Overlap     = "overlap"
	LowContrast = "contrast"
	SmallText   = "small_text"
	EmptyTitle  = "empty_title"
)

// Report is what [Check] finds in a deck, in the order of its slides.
type Report struct {
	Slides int     `json:"slides"`
	Faults []Fault `json:"faults"`
	// Advice is text that can be read, but misses a guideline: 12 pt, or the contrast of WCAG AA; and what is borderline.
	Advice     []Fault   `json:"advice"`
	NotChecked []Skipped `json:"not_checked"`
}

// Fault is one thing that is wrong with one shape or table.
type Fault struct {
	Kind string `json:"kind"`
	// Blocking marks a fault that no deck should be created with.
	Blocking bool `json:"blocking"`
	// Slide counts from 1.
	Slide int    `json:"slide"`
	Part  string `json:"part"`
	// Paragraph is the first of its text, counted in the part from 0. A picture or chart has none.
	Paragraph *int `json:"paragraph,omitempty"`
	// Shape is its name, as PowerPoint's Selection Pane shows it.
	Shape   string `json:"shape"`
	Where   string `json:"where"`
	Message string `json:"message"`
	Hint    string `json:"hint"`

	// item and whole are the indexes, on the slide, of what is at fault and of the table that it is in, or itself.
	item, whole int
	// extent says how bad it is, in a unit that only compares faults of one kind and item.
	extent float64
}

// Skipped is something that could not be judged.
type Skipped struct {
	Slide int    `json:"slide"`
	What  string `json:"what"`
}

// Blocking returns the faults that no deck should be created with.
func (r Report) Blocking() []Fault {
	return slices.DeleteFunc(slices.Clone(r.Faults), func(f Fault) bool { return !f.Blocking })
}

// Check finds what would look wrong when a deck is shown. Its errors have the codes that package opc lists.
func Check(pptx []byte) (Report, error) { return check(pptx, false) }

// CheckNew is [Check] for slides that are being made. What is borderline, and
// only advice in someone's finished deck, is a fault while it is still easy to mend.
func CheckNew(pptx []byte) (Report, error) { return check(pptx, true) }

func check(pptx []byte, isNew bool) (Report, error) {
	d, err := openDeck(pptx)
	if err != nil {
		return Report{}, err
	}
	d.isNew = isNew
	report := Report{Slides: len(d.slides)}
	for i := range d.slides {
		s, err := d.inspect(i)
		if err != nil {
			return Report{}, err
		}
		report.Faults = append(report.Faults, oncePerShape(s.faults)...)
		report.Advice = append(report.Advice, oncePerShape(s.advice)...)
		for _, what := range s.skipped {
			report.NotChecked = append(report.NotChecked, Skipped{s.number, what})
		}
	}
	return report, nil
}

// Worsened returns the text that fits worse in after than it did in before,
// where after is that deck with other words or figures. It is stricter than
// [Check]: a new line outside its box counts even if it runs into nothing.
func Worsened(before, after []byte) ([]Fault, error) {
	was, err := openDeck(before)
	if err != nil {
		return nil, err
	}
	now, err := openDeck(after)
	if err != nil {
		return nil, err
	}
	changed, alike := was.Package.Differences(now.Package)
	var faults []Fault
	for i, part := range now.slides[:min(len(now.slides), len(was.slides))] {
		if alike && !slices.Contains(changed, part) {
			continue
		}
		old, err := was.inspect(i)
		if err != nil {
			return nil, err
		}
		s, err := now.inspect(i)
		if err != nil {
			return nil, err
		}
		known := slices.Concat(old.faults, old.tight)
		faults = append(faults, oncePerShape(slices.DeleteFunc(slices.Concat(s.faults, s.tight), func(f Fault) bool {
			asBad := func(k Fault) bool { return k.item == f.item && k.Kind == f.Kind && f.extent <= k.extent+1 }
			return f.Kind == LowContrast || f.Kind == SmallText || f.Kind == EmptyTitle || slices.ContainsFunc(known, asBad)
		}))...)
	}
	return faults, nil
}

// inspect lays out a slide and judges it.
func (d *deck) inspect(index int) (*slide, error) {
	s, err := d.read(index)
	if err != nil {
		return nil, err
	}
	for _, it := range s.items {
		if d.spend(len(s.items)); it.own && !d.Stopped() {
			s.judge(it)
		}
	}
	if d.Stopped() {
		_, err = d.Finish()
	}
	return s, err
}

func (s *slide) judge(it *item) {
	switch {
	case it.kind == tableItem:
		s.judgeTable(it)
	case it.kind == graphicItem, it.kind == pictureItem:
		s.judgeGraphic(it)
	case it.text == nil:
		s.judgeEmpty(it)
	case it.text.bounds().within(s.edges()).area() == 0:
		s.judgeUnseen(it)
	default:
		near := s.around(it)
		samples := it.text.samples()
		if !s.deck.spend((len(samples) + glyphCost) * len(near)) {
			return
		}
		s.judgeSize(it)
		if it.text.distorted {
			s.skip("the fit and contrast of WordArt, stacked or tilted text, and text that is turned in a cell")
			return
		}
		if s.isOrnament(it) {
			return
		}
		s.judgeContrast(it, near, samples)
		if it.overflows = s.judgeFit(it, near, samples); !it.overflows {
			s.judgeOverlap(it, near, slices.DeleteFunc(samples, func(l sample) bool { return !s.edges().has(l.at) }))
		}
		if !it.overflows || !s.holds(it) { // otherwise the overflow is the cause
			s.judgeEdges(it)
		}
	}
}

func (s *slide) fault(it *item, kind string, extent float64, hint, format string, args ...any) Fault {
	f := Fault{
		Kind: kind, Blocking: kind != Overlap && kind != EmptyTitle, Slide: s.number, Part: s.part.Part, Shape: it.name,
		Where: fmt.Sprintf("slide %d, %s", s.number, it.label()), Message: fmt.Sprintf(format, args...), Hint: hint,
		item: it.index, whole: it.index, extent: extent,
	}
	if it.opening.Exists() {
		index, _ := slices.BinarySearch(s.paragraphs, it.opening.Order())
		f.Paragraph = &index
	}
	if it.table != nil {
		f.whole = it.table.index
	}
	return f
}

func (s *slide) report(it *item, kind string, extent float64, hint, format string, args ...any) {
	s.faults = append(s.faults, s.fault(it, kind, extent, hint, format, args...))
}

func (s *slide) advise(f Fault) {
	f.Blocking = false
	s.advice = append(s.advice, f)
}

// reportUnless makes advice of a fault that is borderline, except on a new slide. It says whether it stayed a fault.
func (s *slide) reportUnless(borderline bool, f Fault) bool {
	if borderline && !s.deck.isNew {
		s.advise(f)
		return false
	}
	s.faults = append(s.faults, f)
	return true
}

func (s *slide) skip(what string) {
	if !slices.Contains(s.skipped, what) {
		s.skipped = append(s.skipped, what)
	}
}

// oncePerShape keeps the first fault of each kind in each shape or table, and counts the other cells in its message.
func oncePerShape(faults []Fault) []Fault {
	type key struct {
		whole int
		kind  string
	}
	var kept []Fault
	cells := map[key]map[int]bool{}
	for _, f := range faults {
		k := key{f.whole, f.Kind}
		if cells[k] == nil {
			cells[k], kept = map[int]bool{}, append(kept, f)
		}
		cells[k][f.item] = true
	}
	for i, f := range kept {
		if others := len(cells[key{f.whole, f.Kind}]) - 1; others > 0 && f.item != f.whole {
			kept[i].Message += "; likewise in " + say.Count(others, "other cell")
		}
	}
	return kept
}
