package meaning

import (
	"math"
	"slices"

	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/match"
)

// readSigns finds the figures whose sign is in their words: "fell 8%", "a loss of $2m".
func (s *sentence) readSigns() {
	for _, v := range s.values {
		// With no cell to say how far it fell, "rose 5%" cannot become "fell".
		if v.mover = s.moverOf(v); v.mover != nil && !v.tied() {
			v.mover.irreplaceable = true
		}
	}
	for _, v := range s.values {
		if !v.tied() {
			continue
		}
		c := v.mover
		if c == nil && v.role.Role == claim.Change && v.role.Direction != 0 {
			from, _ := s.clause(v.at) // "declines in Ontario (-4%) and Quebec (-3%)"
			c = s.cueBefore(from, v.at, motion)
		}
		if c == nil && (v.role.Polarity != 0 || v.source.Reading.Sign == match.Magnitude) {
			c = s.resultOf(v)
		}
		switch {
		case c != nil && !c.negated:
		case v.source.Reading.Sign == match.Magnitude:
			c = &cue{}
		default:
			continue
		}
		s.claim(Sign, c, v.mention, "sign", signTests(v, c)...)
	}
}

// moverOf returns the cue that v is the size of, or nil.
func (s *sentence) moverOf(v *value) *cue {
	for _, c := range s.cues {
		// "8% higher", "an 8% increase", "$2m ahead of budget"; but "$5m rose to" and "$5m exceeded" are levels.
		noun := c.class == motion && c.phrase != "up" && c.phrase != "down" && (s.word(v.at-1) == "a" || s.word(v.at-1) == "an" || v.role.Role == claim.Change && s.word(v.at-1) != "of")
		gap := c.class == comparative || c.class == relation && v.role.Role == claim.Change && !isVerb(c) || c.phrase == "up" || c.phrase == "down"
		if c.at == v.at+1 && !s.tokens[c.at].pause() && (noun || gap) && s.word(v.at-1) != "to" && (s.word(v.at-1) != "from" || s.word(c.end) != "to") {
			return c
		}
	}
	for _, c := range slices.Backward(s.cues) {
		if c.end > v.at || c.class != motion && c.class != relation {
			continue
		}
		by := s.word(v.at-1) == "by" || s.word(v.at-2) == "by"
		near := s.adjoins(c.end, v.at, "or") && !slices.ContainsFunc(s.tokens[c.end:v.at], func(t token) bool { return t.qualifies() || t.Word == "in" })
		if c.class == motion && near || by && s.adjoins(c.end, v.at, "on", "from") {
			return c
		}
		break
	}
	return nil
}

func isVerb(c *cue) bool {
	return !slices.Contains([]string{"above", "below", "over", "under", "ahead of", "behind", "short of"}, c.phrase)
}

// resultOf returns the "profit" or "loss" that names v, or nil.
func (s *sentence) resultOf(v *value) *cue {
	const near = 7
	for _, c := range s.cues {
		if c.class == result && c.at == v.at+1 && !s.tokens[c.at].pause() {
			return c
		}
	}
	// In "a loss of 3, against 2 last year" the one word speaks for both.
	from := v.at - near
	if i := slices.Index(s.values, v); i > 0 && v.role.Polarity == s.values[i-1].role.Polarity {
		from = s.values[i-1].at - near
	}
	return s.cueBefore(from, v.at, result)
}

func signTests(v *value, c *cue) []test {
	signTest := func(want float64, sure bool) test {
		return test{map[bool]string{true: "+", false: "-"}[want > 0], func(values Values) Verdict {
			raw := v.raw(values)
			stated := v.quantity
			stated.sign = 1
			verdict := Verdict{Holds: !(raw*want < 0), Sure: sure, Likely: sure, Cells: v.source.Facts}
			verdict.Why = stated.describe(values) + map[bool]string{true: " is negative", false: " is positive"}[raw < 0]
			if r := v.source.Reading; math.Abs(raw)*math.Pow10(r.Shift) < math.Pow10(r.Place(v.Figure))/2 {
				// Neither "rose 0%" nor "fell 0%" says anything.
				verdict.Alike = verdict.Holds && c.phrase != "" && c.class != result && v.Float() != 0
				verdict.Why = stated.describe(values) + " rounds to zero"
				if !verdict.Holds {
					verdict.Why = stated.describe(values) + " has the other sign, and rounds to zero"
				}
				return verdict
			}
			if verdict.Fix = c.fix(c.opposite, map[bool]string{true: "-", false: "+"}[want > 0]); verdict.Fix != nil {
				verdict.Fix.Turns = sure
			}
			return verdict
		}}
	}
	r := v.source.Reading
	switch unsigned := v.Float() >= 0 && v.Text[0] != '+'; {
	case r.Sign == match.Magnitude && r.Negative, unsigned && r.Sign == match.Flipped:
		return []test{signTest(-1, true)}
	case r.Sign == match.Magnitude, unsigned:
		return []test{signTest(1, true)}
	}
	// The figure shows its own sign, so it can be rewritten, and only the word may be left wrong.
	return []test{signTest(1, false), signTest(-1, false)}
}
