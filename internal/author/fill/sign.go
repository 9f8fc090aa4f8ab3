package fill

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/say"
)

// signIn says how a figure's sign is to follow its quantity's, and refuses words that give it the other sign.
func (f *Filler) signIn(at string, q *Quantity, c clause, labels []string, signed bool) (r match.Reading) {
	q = f.asVariance(q, c)
	s := f.senseIn(q, c, labels)
	direction, ok := f.directionOf(at, q, s)
	if !ok || !f.checkOutcome(at, q, c, labels) || !f.checkArrival(at, q, c) || !f.checkLevel(at, q, s) {
		return r
	}
	// Under "Growth" a negative figure is true as it stands, but not under "Better", nor without its sign.
	opposed := direction*q.signed() < 0 && (!s.names || q.unsigned || s.way < 0)
	if s.names && s.judges && !q.unsigned {
		opposed = direction < 0
	}
	result, namesResult := float64(c.result()), c.result() != 0 && q.operation == "" && (isOutcome(q.cells[0]) || c.result() < 0 && isLossBelowZero(q.cells[0], c))
	switch {
	case direction != 0 && q.eitherWay && !s.judges && (!s.names || f.natureOf(q.cells[0]) != outcome):
		f.faults.AddLike(spec.DirectionMismatch, at, `"unsigned": true on both cells, or "moved by {`+q.name+`}"`,
			"%s is between two negative cells, so a rise could be taken for a fall; to speak of their size, as of a cost or a loss, make them unsigned", q.name)
	case opposed && s.judges && q.isMovement():
		f.faults.AddLike(spec.DirectionMismatch, at, `"rose {`+q.name+`}", "fell {`+q.name+`}", or "better": "lower" on the fact if less of it is better`,
			"%s is a change for the %s, and with %q it would say the opposite", q.name, map[bool]string{true: "worse", false: "better"}[(direction*q.signed() < 0) == (s.way > 0)], s.word)
	case opposed && q.isMovement() && direction != float64(s.way):
		f.faults.Add(spec.DirectionMismatch, at, "%s has the actual %s its plan, and the words beside it say the opposite", q.name, map[bool]string{true: "above", false: "below"}[s.way < 0])
	case opposed && q.isMovement():
		f.faults.Add(spec.DirectionMismatch, at, "%s is a %s, and the words beside it say the opposite", q.name, map[bool]string{true: "rise", false: "fall"}[s.way < 0])
	case namesResult && result*q.value < 0 && (q.unsigned || result < 0):
		f.faults.AddLike(spec.DirectionMismatch, at, `"a profit of {`+q.name+`}", or "a loss of {`+q.name+`}"`,
			"%s is %s zero, and the words beside it say the opposite", q.name, map[bool]string{true: "above", false: "below"}[result < 0])
	case q.unsigned, namesResult && result < 0 && !signed:
		r.Sign, r.Negative = match.Magnitude, q.value < 0
	case direction == 0 || signed || s.names:
		if q.turned {
			r.Sign = match.Flipped
		}
	case opposed && direction > 0:
		f.faults.Add(spec.DirectionMismatch, at, "%s is %s, and the words beside it say the opposite; if its cell's sign is only a convention, make the fact unsigned", q.name, say.Number(q.Amount()))
	default:
		r.Sign, r.Negative = match.Magnitude, q.value < 0 || q.value == 0 && (direction < 0) != q.turned
	}
	return r
}

// isLossBelowZero reports whether a cell that is no outcome is negative because it is a loss or an outflow, and not because it is a credit.
func isLossBelowZero(cell fact.Fact, c clause) bool {
	t := cell.Table
	if cell.Value >= 0 {
		return false
	}
	if anyAmong(wordsOf(c.before), "outflow outflows") && anyAmong(wordsOf(strings.Join(headingsOf(cell), " ")), "cash cashflow") {
		return true
	}
	for col := range t.Cols {
		if other, ok := t.Fact(cell.Row, col); ok && other.Value > 0 && !speaksOfChange(ownHeading(&t.Cols[col])) {
			return false
		}
	}
	words := wordsOf(ownHeading(&t.Rows[cell.Row]))
	return anyAmong(words, "loss losses deficit outflow") && !anyAmong(words, "gain gains")
}

// directionOf returns the sign that a sense gives a quantity, or 0.
func (f *Filler) directionOf(at string, q *Quantity, s sense) (float64, bool) {
	if !q.isMovement() || s.way == 0 {
		return float64(s.way), true
	}
	way := s.way
	if s.judges {
		merit := f.merit(q, s, q.cells[0].Value, q.cells[1].Value)
		switch {
		case merit == 0 && (!among(s.word, contests) || q.eitherWay):
			f.refuseToJudge(at, q, s)
			return 0, false
		case q.turned && merit != 0:
			way *= -merit
		default:
			way *= cmp.Or(merit, 1)
		}
	}
	// A variance may be the budget less the actual, and "over budget" still speaks of the actual.
	if s.isOfActual() && isPlan(q.meanings[0]) && !isPlan(q.meanings[1]) && !clashes(q.meanings[0].Period, q.meanings[1]) {
		way = -way
	}
	return float64(way), true
}

func (f *Filler) refuseToJudge(at string, q *Quantity, s sense) {
	f.faults.AddLike(spec.DirectionMismatch, at, `"better": "higher" or "better": "lower" on the fact`,
		`the headings of %s do not show whether more is better, so %q cannot be checked; add "better": "higher" or "better": "lower" to the fact %s, or write rose or fell`,
		describe(q.cells[0]), s.word, q.name)
}

// checkOutcome refuses a loss that would read as a profit: "Net income was {x}", unsigned, of a negative cell.
func (f *Filler) checkOutcome(at string, q *Quantity, c clause, labels []string) bool {
	if hidesSign := q.operation == "" && q.unsigned && q.value < 0 || q.isMovement() && q.turned; !hidesSign || !isOutcome(q.cells[0]) {
		return true
	}
	words := wordsOf(strings.ReplaceAll(c.before+" "+c.after+" "+strings.Join(labels, " "), ",", " "))
	if anyAmong(words, losing) || !anyAmong(words, outcomes+" income flow result") {
		return true
	}
	f.faults.AddLike(spec.DirectionMismatch, at, `"a loss of {x}", "the loss narrowed by {x}", or no "unsigned"`,
		"%s is negative, and without its sign it would read as if it were not; call it a loss, or keep its sign", describe(q.cells[0]))
	return false
}

// isSubject reports whether some words name a cell's own row, and no more.
func (f *Filler) isSubject(words []string, cell fact.Fact) bool {
	subject, own := strings.Join(words, " "), f.termsOf(ownHeading(&cell.Table.Rows[cell.Row]))
	return len(own) > 0 && f.covers(f.termsOf(subject), ownHeading(&cell.Table.Rows[cell.Row])) && f.covers(f.termsOf(headingsOf(cell)...), subject) && !speaksOfChange(subject)
}

func speaksOfChange(text string) bool {
	return slices.ContainsFunc(wordsOf(strings.ReplaceAll(text, ",", " ")), func(word string) bool {
		return senseOf(word).way != 0 || among(word, "change changes movement movements variance var difference delta δ vs versus yoy qoq mom bridge walk "+
			"impact effect additions new flow flows cashflow working")
	})
}

// checkLevel refuses "Revenue rose by {x}" where x is the revenue itself. A percentage, but for a margin, may be a rate of change.
func (f *Filler) checkLevel(at string, q *Quantity, s sense) bool {
	cell := q.cells[0]
	if q.operation != "" || senseOf(s.word).way == 0 || q.unit != figure.Money && !isOutcome(cell) ||
		!f.isSubject(s.subject, cell) || speaksOfChange(strings.Join(headingsOf(cell), " ")) || len(earlierThan(cell)) == 0 {
		return true
	}
	f.faults.AddLike(spec.DirectionMismatch, at, `"`+s.word+` to {`+q.name+`}", or a fact such as {"change": ["now", "before"]}`,
		"%s is %s itself, and the words beside it say that it is how far that moved", q.name, describe(cell))
	return false
}

// checkArrival judges the figure after "improved to", "widened to" or "better than". Package meaning
// judges "rose to", but takes these in whichever sense makes them true.
func (f *Filler) checkArrival(at string, q *Quantity, c clause) bool {
	s, cell := c.arrival(), q.cells[0]
	if s.way != 0 && !s.names && q.isMovement() && f.isSubject(s.subject, cell) && !slices.Contains(s.rest, slotMark) {
		f.faults.AddLike(spec.DirectionMismatch, at, `"`+s.word+` by {`+q.name+`}"`, "%s is a change, and the words beside it say that it is the level that was reached", q.name)
		return false
	}
	if q.operation == "" && (s.judges || among(s.word, "widened narrowed")) {
		return f.checkAgainst(at, q, s, startsOf(q, c))
	}
	if s = c.verdict(); s.judges && c.previous != nil && areAlike(c.previous, q) {
		return f.checkAgainst(at, c.previous, s, q.cells)
	}
	return true
}

// areAlike reports whether two quantities are cells whose stored numbers can be compared.
func areAlike(a, b *Quantity) bool {
	return a.operation == "" && b.operation == "" && a.scale == b.scale && a.comparable(b)
}

// checkAgainst refuses a word that is true of a cell against none of some others.
func (f *Filler) checkAgainst(at string, q *Quantity, s sense, bases []fact.Fact) bool {
	cell := q.cells[0]
	for _, other := range bases {
		way := cmp.Compare(math.Abs(cell.Value), math.Abs(other.Value))
		if s.judges {
			merit := f.merit(q, s, cell.Value, other.Value)
			if merit == 0 {
				f.refuseToJudge(at, q, s)
				return false
			}
			way = merit * cmp.Compare(cell.Value, other.Value)
		}
		if way == s.way {
			return true
		}
	}
	if len(bases) > 0 {
		f.faults.AddLike(spec.DirectionMismatch, at, `"rose to {`+q.name+`}", "fell to {`+q.name+`}", or "better": "lower" on the fact if less of it is better`,
			"%q is not true of %s, which is %s against %s in %s", s.word, describe(cell), say.Number(cell.Value), say.Number(bases[0].Value), describe(bases[0]))
	}
	return len(bases) == 0
}

// startsOf returns the cells that a level may be said to have come from.
func startsOf(q *Quantity, c clause) []fact.Fact {
	if from := c.start(); from != nil && areAlike(from, q) {
		return from.cells
	}
	cell := q.cells[0]
	earlier := earlierThan(cell)
	if len(earlier) == 0 || anyAmong(wordsOf(c.before+" "+c.after), comparing+" over") {
		return earlier
	}
	latest, yearBefore := earlier[0], cell.Meaning().Period
	for _, other := range earlier {
		if precedes(latest, other) {
			latest = other
		}
	}
	yearBefore.Year--
	return append([]fact.Fact{latest}, slices.DeleteFunc(earlier, func(other fact.Fact) bool { return other.Meaning().Period != yearBefore })...)
}

func precedes(a, b fact.Fact) bool { return isEarlier(a.Meaning(), b.Meaning()) || leadsUpTo(a, b) }

// earlierThan returns the cells of earlier periods in a cell's row, or else in its column.
func earlierThan(cell fact.Fact) (earlier []fact.Fact) {
	t := cell.Table
	keep := func(other fact.Fact, ok bool) {
		if ok && other.Ref() != cell.Ref() && other.Meaning().Unit == cell.Meaning().Unit && precedes(other, cell) {
			earlier = append(earlier, other)
		}
	}
	for col := range t.Cols {
		keep(t.Fact(cell.Row, col))
	}
	for row := 0; row < len(t.Rows) && t.Cols[cell.Col].Period.IsZero(); row++ {
		keep(t.Fact(row, cell.Col))
	}
	return earlier
}
