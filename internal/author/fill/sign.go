package fill

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/meaning"
	"github.com/tieout/tieout/internal/say"
)

// baselines are what a figure may be "over" or "under".
const baselines = "budget plan target forecast guidance consensus expectations"

func motionOf(word string) int {
	if word == "growth" { // it names a rate, which may be negative
		return 0
	}
	return cmp.Or(meaning.Motion(word), map[string]int{"widened": 1, "gain": 1, "narrowed": -1, "shortfall": -1, "declines": -1}[word])
}

// direction is 1 if the words say that the figure is how far something rose, -1 if it fell, and otherwise 0.
func (c clause) direction() int {
	if c == (clause{}) { // as for most figures, which are a table's
		return 0
	}
	arrow, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(c.before))
	return cmp.Or(map[rune]int{'▲': 1, '↑': 1, '▼': -1, '↓': -1}[arrow], c.directionBefore(), c.directionAfter())
}

// directionBefore reads "fell", "fell sharply in Q3, by" and "missed budget by".
func (c clause) directionBefore() int {
	by := false
	for _, word := range slices.Backward(wordsOf(c.before)) {
		if by {
			word = strings.TrimSuffix(word, ",")
		}
		isAside := strings.ContainsAny(word, "0123456789") || among(word, "in on over the our its their this last year quarter month than against "+baselines)
		switch {
		case among(word, "by of about around some only just another a further"), strings.HasSuffix(word, "ly"), by && isAside:
			by = by || word == "by"
		case by:
			return cmp.Or(motionOf(word), meaning.Comparison(word), meaning.Comparison(word+" of"))
		default:
			return motionOf(word)
		}
	}
	return 0
}

// directionAfter reads "higher", "short of" and "under budget".
func (c clause) directionAfter() int {
	after := append(wordsOf(c.after), "", "")
	next := strings.TrimSuffix(after[0], ",")
	switch {
	case among(next, "over under") && among(strings.TrimSuffix(after[1], ","), baselines),
		among(next, "higher lower above below behind more less fewer"):
		return meaning.Comparison(next)
	case next == "ahead", next == "short" && after[1] == "of":
		return meaning.Comparison(next + " of")
	case among(next, "increase rise jump uplift decrease decline fall drop reduction shortfall"):
		return motionOf(next)
	}
	return 0
}

// result is 1 if the words call the figure a profit or the like, -1 if a loss, and otherwise 0.
func (c clause) result() int {
	for _, word := range slices.Backward(wordsOf(c.before)) {
		if !among(word, "of was is about around only just") {
			return meaning.Result(word)
		}
	}
	return 0
}

// isCalledProfit reports whether a cell's own heading makes a positive number a profit, and a negative one a loss.
func (q *Quantity) isCalledProfit() bool {
	cell := q.cells[0]
	return q.operation == "" && anyAmong(wordsOf(ownHeading(&cell.Table.Rows[cell.Row])), "profit profits surplus")
}

// signIn says how a figure's sign is to follow its quantity's, and refuses words that give it the other sign.
func (f *Filler) signIn(at string, q *Quantity, c clause, signed bool) (r match.Reading) {
	direction := float64(c.direction())
	opposed := direction*q.signed() < 0
	switch result := float64(c.result()); {
	case direction != 0 && q.eitherWay:
		f.faults.AddLike(spec.DirectionMismatch, at, `"unsigned": true on both cells, or "moved by {`+q.name+`}"`,
			"%s is between two negative cells, so a rise could be taken for a fall; to speak of their size, as of a cost or a loss, make them unsigned", q.name)
	case opposed && q.isMovement():
		f.faults.Add(spec.DirectionMismatch, at, "%s is a %s, and the words beside it say the opposite", q.name, map[bool]string{true: "rise", false: "fall"}[direction < 0])
	case result*q.value < 0 && (q.unsigned || result < 0) && q.isCalledProfit():
		f.faults.AddLike(spec.DirectionMismatch, at, `"a profit of {`+q.name+`}", or "a loss of {`+q.name+`}"`,
			"%s is a %s, and the words beside it say the opposite", q.name, map[bool]string{true: "profit", false: "loss"}[result < 0])
	case q.unsigned, result < 0 && !signed && q.isCalledProfit():
		r.Sign, r.Negative = match.Magnitude, q.value < 0
	case direction == 0 || signed:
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
