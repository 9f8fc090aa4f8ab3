package link

import (
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/align"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/mention"
)

// quantity is a number that a figure may state: a cell, or a calculation's result.
type quantity struct {
	value    float64
	unit     figure.Unit
	currency string
	// scale is the power of ten that value counts in.
	scale    int
	fraction bool
	// certain says that the unit is the cell's own, and not only its table's.
	certain bool
	// negated says that its line holds costs or outflows as negatives.
	negated bool
}

func quantityOf(f fact.Fact) quantity {
	m := f.Meaning()
	own := f.Table.Sheet.Styles[f.Cell().Style].Currency != "" || f.Fraction() ||
		m.Unit == f.Table.Rows[f.Row].Unit || m.Unit == f.Table.Cols[f.Col].Unit
	return quantity{value: f.Value, unit: m.Unit, currency: m.Currency, scale: m.Scale, fraction: f.Fraction(), certain: own}
}

// isNegated reports whether f's row is one whose levels are all negative.
func isNegated(t *catalog.Table, f fact.Fact) bool {
	const enough = 12
	negatives := 0
	for col, label := range t.Axes[1].Labels() {
		level, ok := t.Fact(f.Row, col)
		switch {
		case !ok || label.Movement || level.Fraction():
		case level.Value > 0:
			return false
		case level.Value < 0:
			negatives++
		}
		if negatives == enough {
			break
		}
	}
	return negatives > 0 && !t.Axes[0].Label(f.Row).Movement
}

// shiftsFor returns the powers of ten by which a claim may differ from its cell.
func shiftsFor(c *claim.Claim) []int {
	switch {
	case c.Unit == figure.BasisPoints:
		return []int{4, 2, 0}
	case c.Unit.IsProportion():
		return []int{0, 2}
	case c.Unit == figure.Multiple:
		return []int{0}
	case c.Counts != 0:
		return []int{0, -3, 3, -6, 6, -9}
	case c.Scale != 0 || len(c.Text) > len("1,000"):
		return []int{0, 3, 6, 9}
	}
	return []int{0, 3, 2}
}

// statedShift returns the shift that the units and scales on both sides give.
func statedShift(c *claim.Claim, q quantity) int {
	shift := 0
	if q.fraction {
		shift = 2
	}
	switch {
	case c.Unit == figure.BasisPoints && q.unit != figure.BasisPoints:
		return shift + 2
	case c.Unit.IsProportion() || q.fraction:
		return shift
	}
	return q.scale - c.Counts
}

// weighUnits notes how well a claim's unit and a shift suit a quantity, and
// reports false if they cannot: a percentage is never an amount of money.
func weighUnits(c *claim.Claim, q quantity, shift int, e *evidence) bool {
	proportion := q.fraction || q.unit.IsProportion()
	stated := statedShift(c, q)
	switch {
	case c.Unit.IsProportion() && q.unit == figure.Money, c.Unit == figure.Multiple && (proportion || q.unit == figure.Money),
		(c.Unit == figure.Money || c.Scale != 0) && proportion:
		if q.certain {
			return false
		}
		e.flag(otherUnit, true)
	case c.Currency != "" && q.currency != "" && !figure.SameCurrency(c.Currency, q.currency):
		return false
	case c.Unit == figure.None && proportion:
		if c.Counted && q.certain {
			return false
		}
		e.flag(otherUnit, true)
	default:
		e.flag(sameUnit, c.Unit != figure.None && c.Unit == q.unit || c.Unit.IsProportion() && proportion)
	}
	switch {
	case shift == stated:
	case q.fraction:
		return shift == 0 && c.Unit == figure.None
	case shift == 2 && !c.Unit.IsProportion():
		return false
	case q.scale == 0 && c.Scale == 0 && c.Counts == 0 && shift > 2 && math.Abs(q.value) < 100 && !c.Unit.IsProportion():
		return false // "5,000" is not a 5 that nothing says is in thousands
	case q.scale == 0 || c.Unit.IsProportion():
		e.flag(assumedScale, true)
	case shift == 0 && c.Scale == 0:
		e.flag(assumedScale, true) // quoted as its table shows it
	default:
		e.flag(otherScale, true)
	}
	return true
}

// signFor returns the reading of a claim's sign, and notes whether the words
// account for it. It reports false if they say the opposite.
func signFor(c *claim.Claim, q quantity, e *evidence) (match.Reading, bool) {
	value := q.value
	signed := c.Float() < 0 || c.Text[0] == '+'
	falling := c.Direction < 0 && c.Role != claim.Level
	switch {
	case q.negated && !signed && c.Role == claim.Change && value != 0:
		// Whether a cost's rise is shown as positive is anyone's choice.
		return match.Reading{Sign: match.Magnitude, Negative: value < 0}, true
	case q.negated && !signed && c.Polarity >= 0 && value <= 0 && !c.Unit.IsProportion():
		e.flag(signUnexplained, c.Polarity > 0)
		return match.Reading{Sign: match.Magnitude, Negative: true}, c.Polarity == 0
	case signed && c.Float()*value < 0:
		e.flag(signUnexplained, true)
		return match.Reading{Sign: match.Flipped}, c.Role != claim.Change
	case signed:
		e.flag(signInWords, c.Float() < 0)
		return match.Reading{}, true
	case value < 0 && (falling || c.Polarity < 0 || c.Bracketed && c.Unit == figure.Money):
		e.flag(signInWords, !c.Bracketed || falling)
		return match.Reading{Sign: match.Magnitude, Negative: true}, true
	case value < 0 && c.Role == claim.Change:
		e.flag(signUnexplained, c.Direction > 0)
		return match.Reading{Sign: match.Magnitude, Negative: true}, c.Direction == 0
	case value < 0:
		e.flag(signUnexplained, true)
		return match.Reading{Sign: match.Flipped}, true
	case c.Role == claim.Change && c.Direction != 0, c.Polarity != 0:
		return match.Reading{Sign: match.Magnitude, Negative: value == 0 && (falling || c.Polarity < 0)}, true
	}
	return match.Reading{}, true
}

// roundings returns the ways in which a claim may be rounded, likeliest first.
// A hedged figure is as round as it looks; a plain one is exact unless it
// looks very round.
func roundings(c *claim.Claim) []match.Reading {
	zeros, digits := 0, c.Value.Abs().String()
	for c.Decimals == 0 && zeros < len(digits)-1 && digits[len(digits)-1-zeros] == '0' {
		zeros++
	}
	// Two digits are kept if they can be, so that "about 100" may become "about 120".
	natural := min(zeros, max(len(digits)-2, 0))
	if c.Hedge == figure.Exact {
		ways := []match.Reading{{}, {EitherHalf: true}}
		if zeros >= 2 || zeros == 1 && len(digits) > 3 {
			ways = append(ways, match.Reading{Zeros: natural})
		}
		return ways
	}
	ways := []match.Reading{{Zeros: natural}}
	if zeros > natural {
		ways = append(ways, match.Reading{Zeros: zeros})
	}
	return append(ways, match.Reading{Rounded: true, EitherHalf: true})
}

// read returns the reading under which a claim states q at a shift, and notes
// the evidence of its digits, unit and sign. Veto says why it cannot be linked.
func (s *subject) read(q quantity, shift int, e *evidence) (r match.Reading, veto string, ok bool) {
	r, asWorded := signFor(s.Claim, q, e)
	r.Shift = shift
	for i, way := range s.roundings {
		r.Zeros, r.EitherHalf, r.Rounded = way.Zeros, way.EitherHalf, way.Rounded
		if !match.Agrees(s.Figure, q.value, r) {
			continue
		}
		const most = 9
		e.set(surprise, min(r.Surprise(s.Figure), most))
		e.flag(looseRounding, i > 0)
		// No word says that a plain figure is rounded, so it is taken to be no rounder than it must be.
		for finer := r; s.Hedge == figure.Exact && finer.Zeros > 1; {
			if finer.Zeros--; match.Agrees(s.Figure, q.value, finer) {
				r = finer
			}
		}
		if !asWorded {
			veto = "the words and the cell go in opposite directions"
		}
		return r, veto, weighUnits(s.Claim, q, shift, e)
	}
	return r, "", false
}

// ReadingFor says how a figure is got from a cell that the owner chose for it:
// by its value if that fits, else as its neighbours in a table are, else by the
// units and scales that are stated. It reports false if that cannot be told.
func ReadingFor(d *mention.Document, nth int, f fact.Fact) (match.Reading, bool) {
	l := newLinker([]*mention.Document{d}, fact.NewSet(), nil)
	s := l.subjectAt(At{0, nth})
	q := quantityOf(f)
	q.negated = isNegated(catalog.Describe(f.Table, l.catalog.Words), f)
	if q.value != 0 && s.Float() != 0 {
		for _, shift := range append([]int{statedShift(s.Claim, q)}, 0, 2, 3, -3, 4, 6, -6, 9, -9) {
			var e evidence
			if r, _, ok := s.read(q, shift, &e); ok && (e[surprise] > 3 || slices.Contains(shiftsFor(s.Claim), shift) || shift == statedShift(s.Claim, q)) {
				return r, true
			}
		}
	}
	if r, ok := readingByPlace(d, nth, f); ok {
		return r, true
	}
	return s.statedReading(q)
}

// statedReading returns how a claim would state q, though it does not. Where no
// scale is stated, the sizes must make it plain.
func (s *subject) statedReading(q quantity) (match.Reading, bool) {
	var e evidence
	r, asWorded := signFor(s.Claim, q, &e)
	if !asWorded { // the figure's own sign is what is wrong
		r = match.Reading{}
		if s.Float() >= 0 && s.Text[0] != '+' {
			r.Sign = match.Magnitude
		}
	}
	r.Shift, r.Zeros = statedShift(s.Claim, q), s.roundings[0].Zeros
	if q.value == 0 || s.Float() == 0 {
		return r, weighUnits(s.Claim, q, r.Shift, &e) && (q.scale != 0 || s.Scale == 0)
	}
	distance := func(shift int) float64 { return math.Abs(math.Log10(math.Abs(q.value/s.Float())) + float64(shift)) }
	const stated, plain = 1.3, 0.35 // powers of ten
	if distance(r.Shift) < stated {
		return r, weighUnits(s.Claim, q, r.Shift, &e)
	}
	for _, r.Shift = range shiftsFor(s.Claim) {
		if distance(r.Shift) < plain && weighUnits(s.Claim, q, r.Shift, &e) {
			return r, true
		}
	}
	return match.Reading{}, false
}

// readingByPlace returns the reading that the rest of a figure's table has.
func readingByPlace(d *mention.Document, index int, f fact.Fact) (match.Reading, bool) {
	const largest = 20_000
	ref := d.Mentions[index].Grid
	if ref == nil || len(f.Table.Rows)*len(f.Table.Cols) > largest {
		return match.Reading{}, false
	}
	l := newLinker([]*mention.Document{d}, fact.NewSet(&fact.Source{File: f.Table.File, Tables: []*fact.Table{f.Table}}), nil)
	grids := l.gridsOf(0, d)
	g := grids[slices.IndexFunc(grids, func(g *grid) bool { return g.index == ref.Table })]
	l.describe(g)
	for _, a := range align.Find(&g.Grid, g.entries, l.catalog) {
		for _, p := range a.Placements {
			if a.Convincing() && p.ID == index && (p.Fact.Row == f.Row || p.Fact.Col == f.Col) && p.Fact.Fraction() == f.Fraction() {
				return p.Reading, true
			}
		}
	}
	return match.Reading{}, false
}

// labelsOf returns the labels of a fact's row and column.
func labelsOf(t *catalog.Table, f fact.Fact) [2]*catalog.Label {
	return [2]*catalog.Label{t.Axes[0].Label(f.Row), t.Axes[1].Label(f.Col)}
}
