package finpack

import (
	"fmt"
	"slices"
)

// Answer is what a linker said of one figure.
type Answer struct {
	Place
	// Status is linked, calculated, question, mismatch or unsourced.
	Status string
	// Cells are the source, the inputs, or the candidates with the best first.
	Cells []Cell
}

// Scores are those of prose and of tables, and all that went wrong.
type Scores struct {
	Prose, Tables Tally
	Misses        []Miss
}

// Tally counts outcomes. Optional figures count only under Links and Calculations.
type Tally struct {
	// Figures is how many there are, and the next three how many of each kind.
	Figures, Direct, Calculated, Stale int
	// Links and Calculations are the answers of those statuses, right or wrong.
	Links, RightLinks               int
	Calculations, RightCalculations int
	// DirectFound, CalculatedFound and StaleFound are the figures answered rightly.
	DirectFound, CalculatedFound, StaleFound int
	// Questions is how many figures were asked about. Answerable is how many of
	// them are direct, and Top3 how many of those have a right cell among the
	// first three candidates.
	Questions, Answerable, Top3 int
	// FalseMismatches blame a sound figure, or blame a stale one on the wrong cell.
	FalseMismatches int
}

// Miss is a figure that was not answered rightly.
type Miss struct {
	Gold Gold
	// Answer has no Status if the figure was not reported.
	Answer Answer
	// Wrong marks a link, a calculation or a mismatch that is untrue, as
	// against a question or silence.
	Wrong bool
}

// Score judges answers against the pack's gold. An answer belongs to the
// figure that it overlaps. One that overlaps none, such as a year or a table's
// number, is judged as an unsourced figure in prose. Of two answers for one
// figure, only the first can be right.
func (p *Pack) Score(answers []Answer) Scores {
	paragraphOf := func(p Place) Place { return Place{File: p.File, Part: p.Part, Paragraph: p.Paragraph} }
	inParagraph := map[Place][]int{}
	for i, g := range p.Gold {
		inParagraph[paragraphOf(g.Place)] = append(inParagraph[paragraphOf(g.Place)], i)
	}

	var s Scores
	given := make([]Answer, len(p.Gold))
	for _, a := range answers {
		near := inParagraph[paragraphOf(a.Place)]
		i := slices.IndexFunc(near, func(i int) bool {
			g := p.Gold[i]
			return a.Offset < g.Offset+len(g.Text) && g.Offset < a.Offset+len(a.Text) && given[i].Status == ""
		})
		if i >= 0 {
			given[near[i]] = a
		} else {
			s.judge(Gold{Place: a.Place, Kind: Unsourced, Optional: true, Context: "not a figure"}, a)
		}
	}
	for i, g := range p.Gold {
		s.judge(g, given[i])
	}
	return s
}

func (s *Scores) judge(g Gold, a Answer) {
	t := &s.Prose
	if g.InTable {
		t = &s.Tables
	}
	namesCell := len(a.Cells) > 0 && slices.Contains(g.Cells, a.Cells[0])
	right, claims := false, true
	switch a.Status {
	case "linked":
		right = g.Kind == Direct && namesCell
		t.Links++
		t.RightLinks += one(right)
	case "calculated":
		right = g.hasInputs(a.Cells)
		t.Calculations++
		t.RightCalculations += one(right)
	case "mismatch":
		right = g.Kind == Stale && namesCell
		t.FalseMismatches += one(!right)
	default:
		right, claims = g.Optional || g.Kind == Unsourced && a.Status != "question", false
	}
	if !right {
		s.Misses = append(s.Misses, Miss{Gold: g, Answer: a, Wrong: claims})
	}
	if !g.Optional {
		t.count(g, a, right)
	}
}

func (t *Tally) count(g Gold, a Answer, right bool) {
	t.Figures++
	asked := a.Status == "question"
	t.Questions += one(asked)
	switch g.Kind {
	case Direct:
		t.Direct++
		t.DirectFound += one(right)
		t.Answerable += one(asked)
		t.Top3 += one(asked && overlap(a.Cells[:min(3, len(a.Cells))], g.Cells))
	case Calculated:
		t.Calculated++
		t.CalculatedFound += one(right)
	case Stale:
		t.Stale++
		t.StaleFound += one(right)
	}
}

// hasInputs reports whether cells are exactly the figure's inputs, in any order.
func (g Gold) hasInputs(cells []Cell) bool {
	for _, input := range g.Inputs {
		if !overlap(cells, input) {
			return false
		}
	}
	return len(g.Inputs) > 0 && len(cells) == len(g.Inputs)
}

func overlap(a, b []Cell) bool {
	return slices.ContainsFunc(a, func(c Cell) bool { return slices.Contains(b, c) })
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Add adds the outcomes of another pack.
func (s *Scores) Add(other Scores) {
	s.Prose.add(other.Prose)
	s.Tables.add(other.Tables)
	s.Misses = append(s.Misses, other.Misses...)
}

func (t *Tally) add(u Tally) {
	*t = Tally{
		t.Figures + u.Figures, t.Direct + u.Direct, t.Calculated + u.Calculated, t.Stale + u.Stale,
		t.Links + u.Links, t.RightLinks + u.RightLinks, t.Calculations + u.Calculations, t.RightCalculations + u.RightCalculations,
		t.DirectFound + u.DirectFound, t.CalculatedFound + u.CalculatedFound, t.StaleFound + u.StaleFound,
		t.Questions + u.Questions, t.Answerable + u.Answerable, t.Top3 + u.Top3, t.FalseMismatches + u.FalseMismatches,
	}
}

// share is 1 when there is nothing to get wrong.
func share(part, whole int) float64 {
	if whole == 0 {
		return 1
	}
	return float64(part) / float64(whole)
}

// Precision is the share of links that are right, from 0 to 1.
func (t Tally) Precision() float64 { return share(t.RightLinks, t.Links) }

// Recall is the share of direct figures that were answered rightly.
func (t Tally) Recall() float64 { return share(t.DirectFound, t.Direct) }

// QuestionsPer100 is how many of every hundred figures were asked about.
func (t Tally) QuestionsPer100() float64 { return 100 * share(t.Questions, max(t.Figures, 1)) }

// Top3Share is the share of questions about direct figures that offer a right cell among the first three.
func (t Tally) Top3Share() float64 { return share(t.Top3, t.Answerable) }

// CalculatedPrecision is the share of calculations that have the right inputs.
func (t Tally) CalculatedPrecision() float64 { return share(t.RightCalculations, t.Calculations) }

// CalculatedRecall is the share of calculated figures that were given the right inputs.
func (t Tally) CalculatedRecall() float64 { return share(t.CalculatedFound, t.Calculated) }

// String gives the measures on one line.
func (t Tally) String() string {
	return fmt.Sprintf("%d figures: precision %.1f%% (%d/%d), recall %.1f%%, %.1f questions per 100 (top-3 %.0f%%), "+
		"calculated precision %.0f%% and recall %.0f%%, %d of %d stale found, %d false mismatches",
		t.Figures, 100*t.Precision(), t.RightLinks, t.Links, 100*t.Recall(), t.QuestionsPer100(), 100*t.Top3Share(),
		100*t.CalculatedPrecision(), 100*t.CalculatedRecall(), t.StaleFound, t.Stale, t.FalseMismatches)
}

// String shows the figure in its context, with what was expected and what was said.
func (m Miss) String() string {
	verdict := "missed"
	if m.Wrong {
		verdict = "WRONG"
	}
	return fmt.Sprintf("%s %s in %q (%s, paragraph %d)\n\twant %s %v %v\n\tgot  %s %v",
		verdict, m.Gold.Text, m.Gold.Context, m.Gold.Part, m.Gold.Paragraph,
		m.Gold.Kind, m.Gold.Cells, m.Gold.Inputs, m.Answer.Status, m.Answer.Cells)
}
