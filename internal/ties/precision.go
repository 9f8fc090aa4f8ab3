package ties

import (
	"github.com/tieout/tieout/internal/match"
)

// settlePrecision decides, once for each link of a chart's point or a typed
// cell, how many of its source's digits it takes. It goes by the values that
// the cells had when the links were made.
func (d *Current) settlePrecision() {
	var open []int
	for i, f := range d.Figures {
		if f.Tie != nil && d.Text.Mentions[i].Stored && f.Tie.Reading.Precision == match.AsShown {
			open = append(open, i)
		}
	}
	if len(open) == 0 {
		return
	}
	habits := d.roundingHabits()
	for _, i := range open {
		r := &d.Figures[i].Tie.Reading
		own, places := d.rounding(i)
		var habit roundingHabit
		if at := d.Text.Mentions[i].Grid; at != nil {
			habit = habits[[2]int{at.Table, at.Row}]
		}
		switch inChart := d.Text.Paragraphs[d.Text.Mentions[i].Paragraph].Host != nil; {
		case own == rounded:
			// 12 for 12.004, among 12.37s, is rounded to two places.
			r.Precision, r.Places = match.ToPlaces, places
			for finer := habit.places; finer > r.Places; finer-- {
				if d.roundsTo(i, finer) {
					r.Places = finer
				}
			}
		case habit.prevails() && (inChart || own == unknown):
			// A row of a sheet may mix kinds of number, but a series does not.
			r.Precision, r.Places = match.ToPlaces, habit.places
		default:
			r.Precision = match.Full
		}
	}
}

// evidence is what a stored number shows of its precision.
type evidence uint8

const (
	// unknown is a dash, or a number that does not agree with its cell.
	unknown evidence = iota
	exact
	rounded
)

// rounding compares figure i with the value that its source had, and returns its decimals too.
func (d *Current) rounding(i int) (evidence, int) {
	f, tie := d.Text.Mentions[i].Figure, d.Figures[i].Tie
	value, ok := tie.Result(tie.remembered())
	places := -tie.Reading.Place(f)
	switch {
	case !ok || f.Nil && value == 0:
		return unknown, 0
	case match.Exactly(f, value, tie.Reading):
		return exact, f.Decimals
	case match.Agrees(f, value, tie.Reading):
		return rounded, places
	}
	return unknown, 0
}

func (d *Current) roundsTo(i, places int) bool {
	tie := d.Figures[i].Tie
	r := tie.Reading
	r.Precision, r.Places = match.ToPlaces, places
	value, _ := tie.Result(tie.remembered())
	return match.Agrees(d.Text.Mentions[i].Figure, value, r)
}

// roundingHabit is what the numbers of one series show between them.
type roundingHabit struct {
	rounded, exact int
	// places is the most decimals of a rounded number, and exactPlaces of an exact one.
	places, exactPlaces int
}

// prevails reports whether the series was typed rounded, so that its exact numbers are so only by chance.
func (h roundingHabit) prevails() bool {
	return h.rounded > 0 && h.rounded >= h.exact && h.exactPlaces <= h.places
}

// roundingHabits returns the habit of each row of each grid.
func (d *Current) roundingHabits() map[[2]int]roundingHabit {
	habits := map[[2]int]roundingHabit{}
	for i, m := range d.Text.Mentions {
		if !m.Stored || m.Grid == nil || d.Figures[i].Tie == nil {
			continue
		}
		row := [2]int{m.Grid.Table, m.Grid.Row}
		h := habits[row]
		switch shown, places := d.rounding(i); shown {
		case rounded:
			if h.rounded++; h.rounded == 1 || places > h.places {
				h.places = places
			}
		case exact:
			h.exact, h.exactPlaces = h.exact+1, max(h.exactPlaces, places)
		case unknown:
		}
		habits[row] = h
	}
	return habits
}
