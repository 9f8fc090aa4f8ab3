package proof

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
)

// Part is one thing that a run is scored on.
type Part struct {
	Name string `json:"name"`
	// Score is from 0 to 1, or nil if there was nothing to judge.
	Score  *float64 `json:"score"`
	Judged int      `json:"judged"`
	Failed int      `json:"failed"`
}

// FiguresPart is the share of figures that are supported or calculated. A doubtful
// one earns nothing, nor does an estimate, and one piece of evidence earns once
// however often it is quoted.
func FiguresPart(figures []Figure) Part {
	p := Part{Name: "figures"}
	seen := map[string]bool{}
	for _, f := range figures {
		// A figure's first digit stands for it, so that rounding it in ten ways does not earn ten times.
		digits := strings.TrimLeft(strings.Map(onlyDigits, f.Text), "0")
		key := f.Excerpt + "\x00" + f.Formula + "\x00" + digits[:min(len(digits), 1)]
		if f.Status == fact.NotVerified {
			key = f.Text + "\x00" + f.Context
		}
		if f.Minor || seen[key] {
			continue
		}
		seen[key] = true
		if p.Judged++; f.Status == fact.NotVerified {
			p.Failed++
		}
	}
	if p.Judged > 0 {
		p.Score = new(1 - float64(p.Failed)/float64(p.Judged))
	}
	return p
}

// Worst returns at most n of the figures, keeping those that are not verified before any others.
func Worst(figures []Figure, n int) []Figure {
	if len(figures) > n {
		rank := func(f Figure) int { return map[fact.Proof]int{fact.NotVerified: -1}[f.Status] }
		slices.SortStableFunc(figures, func(a, b Figure) int { return rank(a) - rank(b) })
	}
	return figures[:min(len(figures), n)]
}

func onlyDigits(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

// ClaimsPart halves for each false claim about a file. True ones earn nothing, or they would hide it.
func ClaimsPart(claims, faults int) Part {
	p := Part{Name: "claims", Judged: claims, Failed: faults}
	if claims > 0 {
		p.Score = new(math.Pow(0.5, float64(faults)))
	}
	return p
}

// LayoutPart loses a quarter for each deck that was left with a blocking fault. Clean ones earn nothing, or they would hide it.
func LayoutPart(decks, faulty int) Part {
	p := Part{Name: "layout", Judged: decks, Failed: faulty}
	if decks > 0 {
		p.Score = new(math.Pow(0.75, float64(faulty)))
	}
	return p
}

// Score is the product of the parts that had something to judge, or nil if none had.
func Score(parts ...Part) *float64 {
	var score *float64
	for _, p := range parts {
		if p.Score != nil && score == nil {
			score = new(*p.Score)
		} else if p.Score != nil {
			*score *= *p.Score
		}
	}
	return score
}
