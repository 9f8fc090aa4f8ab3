package align

import (
	"math"
	"slices"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/match"
)

// settleReadings gives every placement its scale and sign. A figure that
// agrees shows its own. A zero, a dash or a wrong number cannot, and takes them
// from the nearest figures of its kind that do.
func (s *search) settleReadings() {
	var shown []*Placement
	for i := range s.Placements {
		p := &s.Placements[i]
		if p.Known == p.Fact {
			p.Reading = p.KnownReading
		} else if p.Float()*p.Fact.Value < 0 && p.Agrees {
			p.Reading.Sign = match.Flipped
		}
		if p.Known == p.Fact || p.Agrees && p.Float() != 0 {
			shown = append(shown, p)
		}
	}
	w := newWitnesses(shown)
	readings := make([]match.Reading, len(s.Placements))
	for i := range s.Placements {
		p := &s.Placements[i]
		switch {
		case p.Known == p.Fact:
			readings[i] = p.Reading
		case p.Agrees && p.Float() != 0:
			readings[i] = s.ownReading(p, w)
		default:
			readings[i] = w.lend(p)
		}
	}
	s.Agreed = 0
	for i, r := range readings {
		p := &s.Placements[i]
		if lenient := (match.Reading{Shift: r.Shift, Sign: r.Sign, EitherHalf: true}); !match.Agrees(p.Figure, p.Fact.Value, r) && !p.Nil &&
			p.Known != p.Fact && match.Agrees(p.Figure, p.Fact.Value, lenient) {
			r = lenient
		}
		p.Reading, p.Agrees = r, match.Agrees(p.Figure, p.Fact.Value, r)
		if p.Agrees {
			s.Agreed++
		}
		if p.Known == p.Fact {
			s.Agreed++ // one answer is enough to settle a table
		}
	}
}

// ownReading is the reading that a figure shows, unless it is alone in both its
// row and its column: then a sign or some digits were mistyped.
func (s *search) ownReading(p *Placement, w *witnesses) match.Reading {
	r := p.Reading
	if w.alone(p, shiftOf) && r.Shift != statedShift(p.Entry, p.Fact) {
		r.Shift = w.lend(p).Shift
	}
	if w.alone(p, signOf) && r.Sign == match.Flipped {
		// Variances are often turned round on cost lines, so that good is positive.
		if s.grid.Axes[0].Label(p.At[0]).Movement || s.grid.Axes[1].Label(p.At[1]).Movement {
			p.Grade = Doubtful
		} else {
			r.Sign = match.Same
		}
	}
	return r
}

func shiftOf(p *Placement) int { return p.Reading.Shift }

func signOf(p *Placement) int {
	if p.Reading.Sign == match.Flipped {
		return -1
	}
	return 1
}

// witnesses are the placements that show their reading, by row and by column.
type witnesses struct {
	byLine [2]map[int][]*Placement
	all    []*Placement
	// shiftAxis and signAxis are the axes along whose lines each stays the same.
	shiftAxis, signAxis int
}

func newWitnesses(shown []*Placement) *witnesses {
	w := &witnesses{all: shown}
	var shiftChanges, signChanges [2]int
	for axis := range w.byLine {
		w.byLine[axis] = map[int][]*Placement{}
		for _, p := range shown {
			line := w.byLine[axis][p.At[axis]]
			if len(line) > 0 && isAlike(line[len(line)-1], p) {
				last := line[len(line)-1]
				shiftChanges[axis] += min(abs(shiftOf(last)-shiftOf(p)), 1)
				signChanges[axis] += min(abs(signOf(last)-signOf(p)), 1)
			}
			w.byLine[axis][p.At[axis]] = append(line, p)
		}
	}
	if shiftChanges[1] <= shiftChanges[0] {
		w.shiftAxis = 1
	}
	if signChanges[1] < signChanges[0] {
		w.signAxis = 1
	}
	return w
}

func abs(n int) int { return max(n, -n) }

// isAlike reports whether two figures are of one kind, and so should be scaled alike.
func isAlike(a, b *Placement) bool {
	kind := func(p *Placement) figure.Unit {
		if p.Unit.IsProportion() {
			return p.Unit
		}
		return figure.None
	}
	return a.Fact.Fraction() == b.Fact.Fraction() && (a.Nil || b.Nil || kind(a) == kind(b))
}

// near returns the few witnesses of p's kind that are nearest to it on its line.
func (w *witnesses) near(p *Placement, axis int) []*Placement {
	const reach = 6
	line := w.byLine[axis][p.At[axis]]
	at, _ := slices.BinarySearchFunc(line, p.At[1-axis], func(q *Placement, across int) int { return q.At[1-axis] - across })
	var found []*Placement
	for distance := range reach {
		for _, i := range [2]int{at - 1 - distance, at + distance} {
			if i >= 0 && i < len(line) && line[i] != p && isAlike(line[i], p) {
				found = append(found, line[i])
			}
		}
	}
	return found
}

// alone reports whether p differs in some way from all of its row and all of its column.
func (w *witnesses) alone(p *Placement, way func(*Placement) int) bool {
	for axis := range w.byLine {
		others := w.near(p, axis)
		if len(others) == 0 || slices.ContainsFunc(others, func(q *Placement) bool { return way(q) == way(p) }) {
			return false
		}
	}
	return true
}

// lend returns the reading that p's neighbours have.
func (w *witnesses) lend(p *Placement) match.Reading {
	r := match.Reading{Shift: statedShift(p.Entry, p.Fact)}
	models := slices.Concat(w.near(p, w.shiftAxis), w.near(p, 1-w.shiftAxis))
	if len(models) == 0 {
		if i := slices.IndexFunc(w.all[:min(len(w.all), 100)], func(q *Placement) bool { return isAlike(p, q) }); i >= 0 {
			models = w.all[i : i+1]
		}
	}
	if len(models) > 0 {
		model := models[0]
		r.Shift = model.Reading.Shift
		if p.Nil {
			r.NilPlace = match.Reading{}.Place(model.Figure)
		}
	}
	if p.Float() != 0 && p.Fact.Value != 0 && !p.Agrees {
		// A wrong number is still of about the right size.
		distance := func(shift int) float64 {
			return math.Abs(math.Log10(math.Abs(p.Fact.Value/p.Float())) + float64(shift))
		}
		others := []int{0, statedShift(p.Entry, p.Fact)}
		for _, model := range models {
			others = append(others, model.Reading.Shift)
		}
		for _, shift := range others {
			if distance(r.Shift) > 1.5 && distance(shift) < 0.5 && !p.Fact.Fraction() {
				r.Shift = shift
			}
		}
	}
	if signs := slices.Concat(w.near(p, w.signAxis), w.near(p, 1-w.signAxis)); len(signs) > 0 && signOf(signs[0]) < 0 {
		r.Sign = match.Flipped
	}
	return r
}
