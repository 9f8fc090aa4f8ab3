package ties

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/match"
)

// Verdict is how a figure stands to its source.
type Verdict string

// The verdicts.
const (
	// Untied is a figure with no source.
	Untied Verdict = "untied"
	// InStep is a figure that states its source's present value.
	InStep Verdict = "in_step"
	// Stale is a figure that nobody has touched, and whose source says otherwise.
	Stale Verdict = "stale"
	// Edited is a figure that disagrees with its source and that someone has
	// edited, in its number or its words. Only the owner knows which is right.
	Edited Verdict = "edited"
	// Unwritable is a figure that cannot take its source's value and stay true.
	Unwritable Verdict = "unwritable"
	// Left is a disagreement that the owner chose to keep.
	Left Verdict = "kept"
	// Blocked is a figure whose source cannot be found.
	Blocked Verdict = "blocked"
)

// Judgement is a verdict with its grounds.
type Judgement struct {
	Verdict Verdict
	// Facts are the tie's cells as they are now; nil if Untied or Blocked.
	Facts []fact.Fact
	// Expected is the text that the figure should have, where there is one.
	Expected string
	// Reason explains Edited, Unwritable and Blocked.
	Reason string
	// Lost is set if the figure is Blocked by a cell of a file that was read.
	Lost *fact.Resolution
}

// Values returns the present values of the tie's cells.
func (j Judgement) Values() []float64 {
	values := make([]float64, len(j.Facts))
	for i, f := range j.Facts {
		values[i] = f.Value
	}
	return values
}

// Result returns the number that the figure should state when its cells have these values.
func (t *Tie) Result(values []float64) (float64, bool) {
	if t.Operation == "" {
		return values[0], true
	}
	return t.Operation.Apply(values)
}

func (p *Pack) judgeAll() {
	for _, d := range p.Current {
		d.Judgements = make([]Judgement, len(d.Figures))
		d.settlePrecision()
		for i := range d.Figures {
			p.judge(d, i)
		}
	}
	p.countHeld()
}

func (p *Pack) countHeld() {
	p.Held = 0
	for _, s := range p.Spots() {
		if s.Held() {
			p.Held++
		}
	}
}

// judge finds a figure's cells and compares. Whatever it learns is noted on
// the tie: the cells' new addresses and, if they agree, that they do.
func (p *Pack) judge(d *Current, i int) {
	f := d.Figures[i]
	if f.Tie == nil {
		d.Judgements[i] = Judgement{Verdict: Untied}
		return
	}
	j := p.Resolve(f.Tie)
	if f.Tie.seen = j.Facts; j.Lost != nil {
		f.Tie.seen = j.Lost.Candidates
	}
	if j.Verdict != Blocked {
		f.Tie.Reading = f.Tie.ReadingFor(j.Facts)
		j = d.Compare(i, j.Facts)
	}
	d.Judgements[i] = j
	for n, found := range j.Facts {
		f.Tie.Cells[n].Key = found.Key()
		if j.Verdict == InStep {
			f.Tie.Cells[n].Value = found.Value
		}
	}
	if j.Verdict == InStep {
		// A number that someone corrected to the right value stays linked.
		agreed := f.agreed()
		agreed.Text, agreed.Currency = f.Text, f.Currency
		f.agree(agreed)
		f.Tie.Mismatch, f.Tie.Kept = false, nil
	}
}

// Resolve finds a tie's cells. Its verdict is Blocked, or else empty.
func (p *Pack) Resolve(t *Tie) Judgement {
	facts := make([]fact.Fact, len(t.Cells))
	for i, cell := range t.Cells {
		if reason := p.unavailable(cell.Key.Ref.File); reason != "" {
			return Judgement{Verdict: Blocked, Reason: reason}
		}
		resolution := p.Facts.Resolve(cell.Key)
		if resolution.Outcome != fact.Found {
			return Judgement{Verdict: Blocked, Reason: resolution.Reason, Lost: &resolution}
		}
		facts[i] = resolution.Fact
	}
	return Judgement{Facts: facts}
}

// unavailable says why a source has no facts, or returns "".
func (p *Pack) unavailable(file string) string {
	if slices.ContainsFunc(p.Facts.Sources, func(s *fact.Source) bool { return s.File == file }) {
		return ""
	}
	if why, unread := p.Files.Unread[file]; unread {
		return file + ": " + why
	}
	if p.Has(file) && p.Document(file) != nil {
		return file + " is now a target, and so is no source"
	}
	return file + " is no longer in the project; if another file has taken its place, say so with tieout source replace"
}

// Compare judges figure i as if its cells were these facts. It changes nothing.
func (d *Current) Compare(i int, facts []fact.Fact) Judgement {
	f, written := d.Figures[i], d.Text.Mentions[i].Figure
	j := Judgement{Facts: facts}
	value, ok := f.Tie.Result(j.Values())
	if !ok {
		j.Verdict, j.Reason = Unwritable, "its calculation now divides by zero"
		return j
	}
	retyped := f.retypedCurrency()
	if retyped == "" && match.Agrees(written, value, f.Tie.Reading) {
		j.Verdict, j.Expected = InStep, f.Text
		return j
	}
	expected, err := d.expected(i, value)
	j.Expected = expected
	switch agreed, kept := f.agreed(), f.Tie.Kept; {
	case kept != nil && *kept == Kept{f.Text, expected}:
		j.Verdict = Left
	case err != nil:
		j.Verdict, j.Reason = Unwritable, err.Error()
	case retyped != "":
		j.Verdict, j.Reason = Unwritable, retyped+"; change it back, or answer the question that tieout link asks"
	case rescaled(agreed.Words, f.Words):
		j.Verdict, j.Reason = Unwritable, "its table's headings now give other units; correct its numbers, then run tieout link"
	case kept != nil:
		j.Verdict, j.Reason = Edited, "it was to be kept as written, but it or its cell has changed since"
	case f.movedOn():
		j.Verdict, j.Reason = Edited, "the words around it now name another period or scenario than its cell's"
	case agreed.Text != f.Text:
		j.Verdict, j.Reason = Edited, fmt.Sprintf("someone changed the number by hand, from %s", agreed.Text)
	case f.Tie.retitled(agreed, f.Setting):
		j.Verdict, j.Reason = Edited, retitledReason
	case f.reworded():
		j.Verdict, j.Reason = Edited, "someone edited the words around it by hand"+f.formerPeriod()
	default:
		j.Verdict = Stale
	}
	return j
}

// expected returns the text that figure i should have for a value.
func (d *Current) expected(i int, value float64) (string, error) {
	return d.Worded(i, value, d.Figures[i].Tie.Reading)
}

// Worded returns the text that tied figure i would have for a value that is read in some way.
func (d *Current) Worded(i int, value float64, reading match.Reading) (string, error) {
	written := d.Text.Mentions[i].Figure
	if d.Figures[i].Tie.Reading.Reverses(written, value) {
		if err := d.checkTurn(i); err != nil {
			return "", err
		}
	}
	if model, found := d.modelForDash(i, reading.Shift); found {
		written = written.Like(d.Text.Mentions[model].Figure)
	}
	return match.Expected(written, value, reading, d.habit())
}

// modelForDash finds the number whose style a dash in a table should take: the
// nearest in its column, else in its row, that is read from its cell at the same scale.
func (d *Current) modelForDash(dash, shift int) (int, bool) {
	const farthest = 200
	at := d.Text.Mentions[dash].Grid
	if at == nil || !d.Text.Mentions[dash].Nil {
		return 0, false
	}
	for _, byColumn := range []bool{true, false} {
		for distance := 1; distance <= farthest; distance++ {
			for _, i := range []int{dash + distance, dash - distance} {
				if i < 0 || i >= len(d.Figures) {
					continue
				}
				m, tie := d.Text.Mentions[i], d.Figures[i].Tie
				inLine := m.Grid != nil && m.Grid.Table == at.Table && (byColumn && m.Grid.Col == at.Col || !byColumn && m.Grid.Row == at.Row)
				if inLine && !m.Nil && tie != nil && tie.Reading.Shift == shift {
					return i, true
				}
			}
		}
	}
	return 0, false
}
