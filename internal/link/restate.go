package link

import (
	"math"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/match"
)

// Restates reports whether one figure has the value, unit and direction of
// another that stands in a sentence, read as it would be against a cell. It
// says nothing of what the two are figures of.
func Restates(said, source *claim.Claim) (match.Reading, bool) {
	// "Growth stood at 7%" gives as a level what its source gives as a change.
	levelOfChange := said.Role == claim.Level && said.Unit == figure.Percent && said.Words[words.Change] > 0 && said.Direction*source.Direction >= 0
	rolesDiffer := said.Role != claim.Unspecified && source.Role != claim.Unspecified && said.Role != source.Role && !levelOfChange
	if rolesDiffer || said.Role == claim.Change && source.Role == claim.Change && said.Direction*source.Direction < 0 || said.Polarity*source.Polarity < 0 {
		return match.Reading{}, false
	}
	q := quantity{value: source.Float(), unit: source.Unit, currency: source.Currency, certain: source.Unit != figure.None}
	shifts := shiftsFor(said)
	switch isBare := source.Unit == figure.None && source.Scale == 0; {
	case isBare && source.Counted && said.Unit.IsProportion():
		return match.Reading{}, false
	case isBare && !source.Counted: // a field of some data may be a fraction, or count in thousands
	case said.Unit.IsProportion() != source.Unit.IsProportion():
		return match.Reading{}, false
	case source.Unit == figure.BasisPoints && said.Unit != figure.BasisPoints:
		shifts = []int{-2}
	default:
		shifts = []int{statedShift(said, q)}
	}
	return readAny(said, q, shifts)
}

// Gives reports whether a calculation's result is a figure. The result of one that gives a proportion is a fraction.
func Gives(op Operation, inputs []float64, said *claim.Claim) bool {
	result, ok := op.Apply(inputs)
	q := quantity{value: result, fraction: op == PercentChange || op == Share}
	if op == Points {
		q.unit = figure.Points
	}
	if falls := said.Direction < 0 && said.Role == claim.Change; !ok || falls && result > 0 && op != Total {
		return false
	}
	_, ok = readAny(said, q, []int{statedShift(said, q)})
	return ok
}

func readAny(c *claim.Claim, q quantity, shifts []int) (match.Reading, bool) {
	s := &subject{Claim: c, roundings: roundings(c)}
	for _, shift := range shifts {
		var e evidence
		if r, veto, ok := s.read(q, shift, &e); ok && veto == "" && r.Sign != match.Flipped {
			return r, true
		}
	}
	return match.Reading{}, false
}

// Sizes bounds the absolute values that a figure may have been rounded from, at its own scale.
func Sizes(f figure.Figure) (low, high float64) {
	low = math.Inf(1)
	for _, r := range roundings(&claim.Claim{Figure: f}) {
		from, to := r.Range(f)
		low, high = min(low, from), max(high, to)
	}
	return low, high
}
