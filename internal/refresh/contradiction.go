package refresh

import (
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/ties"
)

// contradictions finds one fact stated two ways: figures tied to one cell, or
// written in the very same words, that cannot both be right.
func contradictions(p *ties.Pack, scope Scope) []Finding {
	var findings []Finding
	for _, pair := range append(sameCell(p), sameWords(p)...) {
		a, b := pair[0], pair[1]
		if !scope.has(a.Document.File) {
			a, b = b, a
		}
		if scope.has(a.Document.File) {
			findings = append(findings, found("stated_two_ways", Check, "this says %s, but %s (%s) says %s for the same thing",
				a.Figure().Text, b.Document.File, b.Figure().Where, b.Figure().Text).on(a))
		}
	}
	return findings
}

func written(s ties.Spot) figure.Figure { return s.Document.Text.Mentions[s.Index].Figure }

// sameCell pairs each figure that disagrees with its cell with one that agrees
// with that cell. Figures that are all stale together do not contradict each other.
func sameCell(p *ties.Pack) [][2]ties.Spot {
	agreeing := map[fact.Ref]ties.Spot{}
	var others []ties.Spot
	for _, s := range p.Spots() {
		f, j := s.Figure(), s.Judgement()
		if j.Facts == nil || f.Tie.Operation != "" || f.Asked || j.Verdict == ties.Left {
			continue
		}
		ref := j.Facts[0].Ref()
		if best, seen := agreeing[ref]; j.Verdict != ties.InStep {
			others = append(others, s)
		} else if !seen || lastPlace(s) < lastPlace(best) {
			agreeing[ref] = s
		}
	}
	var pairs [][2]ties.Spot
	for _, s := range others {
		if right, found := agreeing[s.Judgement().Facts[0].Ref()]; found {
			a, b := s.Figure().Tie.Reading.Shift, right.Figure().Tie.Reading.Shift
			if differ(written(s), a, written(right), b) {
				pairs = append(pairs, [2]ties.Spot{s, right})
			}
		}
	}
	return pairs
}

// lastPlace is the power of ten, in its cell's units, of a tied figure's last digit.
func lastPlace(s ties.Spot) int {
	reading := s.Figure().Tie.Reading
	return reading.Place(written(s)) - reading.Shift
}

// differ reports whether no one value rounds to both figures, each of which is
// that value times ten to the power of its shift. Signs are a matter of style.
func differ(a figure.Figure, shiftA int, b figure.Figure, shiftB int) bool {
	if a.Hedge != figure.Exact || b.Hedge != figure.Exact {
		return false
	}
	gap := a.Amount().Abs().Shift(int32(-shiftA)).Sub(b.Amount().Abs().Shift(int32(-shiftB))).Abs()
	half := figure.FromFloat(0.5)
	slack := half.Shift(int32(a.Scale - a.Decimals - shiftA)).Add(half.Shift(int32(b.Scale - b.Decimals - shiftB)))
	return gap.GreaterThanOrEqual(slack)
}

// sameWords pairs figures in different documents that have the same words,
// naming a period, and different values, where at least one has no source.
//
// Two documents from one template, for two regions say, share their words and
// differ throughout. So a pair counts only if most of what the two documents
// share agrees.
func sameWords(p *ties.Pack) [][2]ties.Spot {
	const fewestTerms = 4
	first := map[string]ties.Spot{}
	repeated := map[[2]string]bool{}
	balance := map[[2]string]int{}
	var differing [][2]ties.Spot
	spots := p.Spots()
	seen := map[[2]string]bool{}
	for _, s := range spots {
		at := [2]string{s.Document.File, s.Figure().Words}
		repeated[at], seen[at] = seen[at], true
	}
	for _, s := range spots {
		words := s.Figure().Words
		if repeated[[2]string{s.Document.File, words}] { // the words alone do not say what it is
			continue
		}
		earlier, found := first[words]
		if !found {
			first[words] = s
			continue
		}
		files := [2]string{earlier.Document.File, s.Document.File}
		if !differ(written(s), 0, written(earlier), 0) {
			balance[files]++
			continue
		}
		balance[files]--
		untied := s.Figure().Tie == nil || earlier.Figure().Tie == nil
		// A table's labels are short and recur, so its title must be the same too.
		specific := !strings.Contains(words, " | ") && len(anchor.Terms(words)) >= fewestTerms || s.Figure().Heading == earlier.Figure().Heading
		if untied && specific && s.Figure().Ruling != ties.Ignore && earlier.Figure().Ruling != ties.Ignore && len(period.Find(words)) > 0 {
			differing = append(differing, [2]ties.Spot{s, earlier})
		}
	}
	var pairs [][2]ties.Spot
	for _, pair := range differing {
		if balance[[2]string{pair[1].Document.File, pair[0].Document.File}] >= -1 {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
