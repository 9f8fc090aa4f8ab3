// Package refresh says what changed sources reach, makes the new bytes of the
// documents that they reach, and finds what the owner should know first.
//
// It works on a ties.Pack, in which every figure is already judged, and it
// touches no disk.
package refresh

import (
	"slices"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/ties"
)

// Action is what a release does with a change.
type Action string

// The actions. Their values are part of the command-line contract.
const (
	// Update is written when the release is published.
	Update Action = "update"
	// Held is not written: someone edited it, or it cannot be written faithfully.
	Held Action = "held"
	// Blocked has no new value, because its source cannot be found.
	Blocked Action = "blocked"
)

// Change is one place that reads differently from what its source says.
type Change struct {
	anchor.Place
	// Figure is the figure's id, or "" for a change of words.
	Figure string `json:"figure"`
	Old    string `json:"old"`
	New    string `json:"new"`
	Action Action `json:"action"`
	Reason string `json:"reason"`
	// Sentence is the sentence as it stands, if the figure is in one.
	Sentence string `json:"sentence,omitempty"`
	// Cells are the cell that the figure states, or the inputs of Formula.
	Cells   []CellChange `json:"cells"`
	Formula string       `json:"formula,omitempty"`
	// Finding is the id of the finding whose wording was taken, on each change to its sentence.
	Finding string `json:"finding,omitempty"`
	// Turn is set if the new words give the figure the other sign.
	Turn *Turn `json:"turn,omitempty"`
}

// CellChange is a source cell's value when its figure last agreed with it, and now.
type CellChange struct {
	fact.Ref
	Label string  `json:"label"`
	Was   float64 `json:"was"`
	// Now is nil if the cell cannot be found.
	Now *float64 `json:"now"`
	// Percent says that the workbook shows these values times 100.
	Percent bool `json:"percent,omitempty"`
}

// Scope narrows what is looked at. The zero Scope is the whole project.
type Scope struct {
	// Files, if given, are the only documents.
	Files []string
	// Mismatches also corrects the figures that never agreed with their cells.
	Mismatches bool
	// LeaveOut are the ids of figures that the owner does not want updated this time.
	LeaveOut []string
}

func (s Scope) has(file string) bool { return len(s.Files) == 0 || slices.Contains(s.Files, file) }

// Spots returns the figures in scope.
func (s Scope) Spots(p *ties.Pack) []ties.Spot {
	return slices.DeleteFunc(p.Spots(), func(spot ties.Spot) bool { return !s.has(spot.Document.File) })
}

// Changes lists, in reading order, the tied figures that disagree with their sources.
func Changes(p *ties.Pack, scope Scope) []Change {
	var changes []Change
	for _, s := range scope.Spots(p) {
		f := s.Figure()
		if f.Tie == nil || f.Tie.Mismatch && !scope.Mismatches {
			continue
		}
		c, differs := ChangeAt(s, s.Judgement())
		if !differs {
			continue
		}
		if c.Action == Update && slices.Contains(scope.LeaveOut, f.ID) {
			c.Action, c.Reason = Held, "you left it out of this release"
		}
		changes = append(changes, c)
	}
	holdBrokenTables(p, changes)
	newReviewer(p).holdTurned(changes)
	return changes
}

// ChangeAt describes what a judgement means for a tied figure. It reports
// false if there is nothing to do.
func ChangeAt(s ties.Spot, j ties.Judgement) (Change, bool) {
	f := s.Figure()
	if j.Verdict == ties.InStep || j.Verdict == ties.Left {
		return Change{}, false
	}
	c := Change{Place: s.Place(), Figure: f.ID, Old: f.Text, New: j.Expected, Action: Held, Reason: j.Reason, Sentence: f.Sentence}
	for i, cell := range f.Tie.Cells {
		changed := CellChange{Ref: cell.Key.Ref, Label: cell.Key.Label(), Was: cell.Value}
		if j.Facts != nil {
			changed.Now, changed.Percent = &j.Facts[i].Value, j.Facts[i].Fraction()
		}
		c.Cells = append(c.Cells, changed)
	}
	if f.Tie.Operation != "" {
		c.Formula = f.Tie.Describe()
	}
	switch {
	case j.Verdict == ties.Blocked:
		c.Action = Blocked
	case j.Verdict != ties.Stale:
	case f.Tie.Operation != "" && !f.Tie.Owner:
		c.Reason = "it is calculated, and you have not accepted the calculation"
	case f.Status() == link.Mismatch:
		c.Action, c.Reason = Update, "it did not agree with its cell when it was linked"
	default:
		c.Action = Update
	}
	return c, true
}

// Count returns how many of the changes have an action.
func Count(changes []Change, action Action) int {
	n := 0
	for _, c := range changes {
		if c.Action == action {
			n++
		}
	}
	return n
}

// Reverse returns the changes that take published ones back.
func Reverse(changes []Change) []Change {
	var reversed []Change
	for _, c := range changes {
		if c.Action != Update {
			continue
		}
		c.Old, c.New, c.Reason, c.Sentence, c.Cells = c.New, c.Old, "", "", slices.Clone(c.Cells)
		for i, cell := range c.Cells {
			c.Cells[i].Was, c.Cells[i].Now = *cell.Now, &cell.Was
		}
		if c.Turn != nil {
			c.Turn = &Turn{From: c.Turn.To, To: c.Turn.From}
		}
		reversed = append(reversed, c)
	}
	return reversed
}

// StatedValues gives, by figure id, the cell values that the updated figures state.
func StatedValues(changes []Change) map[string][]float64 {
	values := map[string][]float64{}
	for _, c := range changes {
		for _, cell := range c.Cells {
			if c.Action == Update {
				values[c.Figure] = append(values[c.Figure], *cell.Now)
			}
		}
	}
	return values
}
