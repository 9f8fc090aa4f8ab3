package ties

import (
	"slices"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/mention"
)

// Examine runs the linker and takes its word on every figure that is not
// settled. A link that stands is never replaced merely because its cell has
// changed: that is a change to release, not a reason to look elsewhere.
func (p *Pack) Examine() {
	if p.Examined == p.Files.Fingerprint {
		return
	}
	result := p.runLinker()
	earlier := p.stillOpen(result)
	var doubts []doubt
	for n, d := range p.Current {
		for i, f := range d.Figures {
			if earlier.covers[f.ID] {
				continue
			}
			f.Asked, f.Candidates = false, nil
			if why := d.review(i, result.Outcomes[n][i]); why != "" {
				doubts = append(doubts, doubt{d, i, why, result.Outcomes[n][i]})
			}
			f.New = false
			p.judge(d, i)
		}
		d.settlePrecision()
	}
	p.Questions = slices.Concat(earlier.questions, p.linkerQuestions(result, earlier.covers))
	p.Questions = append(p.Questions, doubtQuestions(doubts)...)
	slices.SortStableFunc(p.Questions, func(a, b Question) int { return len(b.Figures) - len(a.Figures) })
	p.Questions = slices.Concat(p.versionQuestions(), p.issuedQuestions(), p.Questions)
	p.Examined = p.Files.Fingerprint
	p.countHeld()
}

// RetireLost notes that the owner has been told of the figures and documents that have gone.
func (p *Pack) RetireLost() {
	for _, d := range p.Documents {
		d.Missed = !p.Has(d.File)
		if d.Inherited != nil {
			d.Inherited.Told = true
		}
		d.Retired, d.Lost = append(d.Retired, d.Lost...), nil
		d.Retired = d.Retired[max(0, len(d.Retired)-maxRetired):]
	}
}

// maxVersionsTried bounds how often the linker runs to tell which version of a
// workbook the documents were written from.
const maxVersionsTried = 4

// runLinker links against one version of each workbook. Where no link says
// yet which that is, it is the one that the documents agree with most: the
// newer ones then show up as changes, not as figures without a source.
func (p *Pack) runLinker() link.Result {
	docs := make([]*mention.Document, len(p.Current))
	known := map[link.At]link.Candidate{}
	for n, d := range p.Current {
		docs[n] = d.Text.Document
		for i, f := range d.Figures {
			if j := d.Judgements[i]; j.Facts != nil && f.Tie.Operation == "" && !f.Tie.Mismatch && !f.reworded() {
				known[link.At{Document: n, Mention: i}] = link.Candidate{Fact: j.Facts[0], Reading: f.Tie.Reading}
			}
		}
	}
	withheld := map[string]bool{}
	run := func() link.Result {
		sources := slices.DeleteFunc(slices.Clone(p.Facts.Sources), func(s *fact.Source) bool { return withheld[s.File] })
		if len(sources) == len(p.Facts.Sources) {
			return link.Link(docs, p.Facts, known)
		}
		return link.Link(docs, fact.NewSet(sources...), known)
	}

	tied := p.TiesTo()
	var undecided [][]SourceFile
	for _, group := range p.Versions {
		for _, s := range group {
			withheld[s.Name] = tied[s.Name] == 0
		}
		if !slices.ContainsFunc(group, func(s SourceFile) bool { return tied[s.Name] > 0 }) {
			withheld[group[0].Name] = false
			undecided = append(undecided, group)
		}
	}
	best := run()
	for _, group := range undecided {
		chosen := group[0].Name
		for _, older := range group[1:min(len(group), maxVersionsTried)] {
			withheld[chosen], withheld[older.Name] = true, false
			if result := run(); countLinked(result) > countLinked(best) {
				best, chosen = result, older.Name
			} else {
				withheld[chosen], withheld[older.Name] = false, true
			}
		}
	}
	return best
}

func countLinked(result link.Result) int {
	linked := 0
	for _, outcomes := range result.Outcomes {
		for _, outcome := range outcomes {
			if outcome.Status == link.Linked {
				linked++
			}
		}
	}
	return linked
}

// lightEdit is the likeness above which a reworded sentence, whose figure still
// agrees with its cell, is taken to say the same thing.
const lightEdit = 0.6

// review weighs the linker's outcome against what is known of figure i. If the
// figure's link is now in doubt, it returns what to ask the owner.
func (d *Current) review(i int, outcome link.Outcome) (doubt string) {
	f, j := d.Figures[i], d.Judgements[i]
	found := tieOf(outcome)
	certain := found != nil && !found.Mismatch
	altered := f.Tie != nil && (f.agreed().Text != f.Text || f.Tie.unsettledBy(f.agreed(), f.Setting))
	switch {
	case f.Ruling != "":
	case f.Tie == nil:
		f.adopt(outcome)
	case f.Tie.Mismatch && !f.Tie.Owner && (certain || altered || j.Lost != nil):
		f.adopt(outcome) // it was never more than a suspicion
	case certain && f.reworded() && (j.Lost != nil || altered && j.Facts != nil && !slices.Equal(found.Refs(), f.Tie.Refs())):
		f.adopt(outcome) // it has been rewritten to state another cell
	case j.Lost != nil:
		return j.Reason
	case j.Verdict == Unwritable && f.retypedCurrency() != "":
		return f.retypedCurrency()
	case j.Verdict == Edited && f.movedOn():
		return "the words around it now name another period or scenario"
	case certain && j.Verdict == Unwritable && f.reworded() && found.Operation == f.Tie.Operation:
		f.Tie.Reading, f.Tie.Agreed = found.Reading, nil // "rose 8%" was put right by hand, to "fell 3%"
	case j.Verdict == InStep && f.reworded():
		agreed := f.agreed()
		rewritten := !certain && anchor.Likeness(agreed, f.Setting) < lightEdit
		if f.Tie.retitled(agreed, f.Setting) {
			return retitledReason
		}
		if rewritten || f.Tie.unsettledBy(agreed, f.Setting) {
			return "the words around it were edited, and may no longer mean the same cell"
		}
		if f.Tie.Agreed = nil; certain && found.Operation == f.Tie.Operation {
			f.Tie.Reading = found.Reading // "was -3%" may have become "fell 3%"
		}
	case j.Verdict == InStep:
		f.Tie.Agreed = nil
	}
	return ""
}

func (f *Figure) adopt(outcome link.Outcome) {
	f.Tie, f.Asked = tieOf(outcome), outcome.Status == link.Asked
	if f.Asked {
		for _, candidate := range outcome.Candidates {
			f.Candidates = append(f.Candidates, candidate.Fact.Ref())
		}
	}
}

// tieOf returns the tie that an outcome stands for, or nil.
func tieOf(outcome link.Outcome) *Tie {
	switch outcome.Status {
	case link.Linked, link.Mismatch:
		t := tieOfChoice(link.Choice{Candidate: &outcome.Candidates[0]})
		t.Mismatch = outcome.Status == link.Mismatch
		return t
	case link.Calculated:
		return tieOfChoice(link.Choice{Calculation: outcome.Calculation})
	}
	return nil
}

func tieOfChoice(choice link.Choice) *Tie {
	switch {
	case choice.Candidate != nil:
		return &Tie{Cells: cellsOf(choice.Candidate.Fact), Reading: choice.Candidate.Reading, Reasons: choice.Candidate.Reasons}
	case choice.Calculation != nil:
		c := choice.Calculation
		return &Tie{Cells: cellsOf(c.Inputs...), Operation: c.Operation, Reading: c.Reading}
	}
	return nil
}

func cellsOf(facts ...fact.Fact) []Cell {
	cells := make([]Cell, len(facts))
	for i, f := range facts {
		cells[i] = Cell{Key: f.Key(), Value: f.Value}
	}
	return cells
}

// remembered returns the values that the tie's cells last had.
func (t *Tie) remembered() []float64 {
	values := make([]float64, len(t.Cells))
	for i, cell := range t.Cells {
		values[i] = cell.Value
	}
	return values
}
