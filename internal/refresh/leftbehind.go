package refresh

import (
	"slices"

	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// A straggler is a figure that is known to be out of date, and that a release does not write.
type straggler struct {
	// why is empty for one that waits on a question.
	why, wayOut string
}

// stragglers returns them by figure id: those that are held, and those that no answer to their question would fit any more.
func stragglers(p *ties.Pack, changes []Change) map[string]straggler {
	left := map[string]straggler{}
	spots := spotsByID(p)
	for _, c := range changes {
		if c.Action != Held || c.Figure == "" || hasTurned(spots[c.Figure], c) {
			continue
		}
		s := straggler{why: "it is held because " + c.Reason}
		if c.New != "" {
			s.why = "it should be " + c.New + ", and is held because " + c.Reason
		}
		switch spot := spots[c.Figure]; {
		case spot.Suits(ties.Accept):
			s.wayOut = "to update it too: tieout accept " + c.Figure + "; then tieout prepare"
		case spot.Judgement().Verdict == ties.Edited:
			s.wayOut = "to update it too: tieout held update " + c.Figure + "; then tieout prepare"
		}
		left[c.Figure] = s
	}
	for _, q := range p.Questions {
		for n, id := range q.Figures {
			if spot, known := spots[id]; known && spot.Figure().Tie == nil && p.Outrun(q, n, written(spot)) {
				left[id] = straggler{}
			}
		}
	}
	return left
}

// hasTurned reports whether a figure is held because its value has changed sign, and no one has reworded it since.
func hasTurned(s ties.Spot, c Change) bool {
	j, t := s.Judgement(), s.Figure().Tie
	if c.Action != Held || j.Verdict != ties.Unwritable || t.Agreed != nil {
		return false
	}
	earlier := make([]float64, len(c.Cells))
	for i, cell := range c.Cells {
		earlier[i] = cell.Was
	}
	was, _ := t.Result(earlier)
	now, _ := t.Result(j.Values())
	return was*now < 0
}

// addTurned flags the figures whose sign is in no word that a claim was made of, as in "▲ 7.5%".
func (r *claimReport) addTurned(p *ties.Pack, changes []Change, claimed map[string]bool) {
	if Count(changes, Held) == 0 {
		return
	}
	spots := spotsByID(p)
	for _, c := range changes {
		s, isFigure := spots[c.Figure]
		if !isFigure || claimed[c.Figure] || !hasTurned(s, c) {
			continue
		}
		f := found("turned_over", ReadFirst, "%s is not updated: %s", c.Old, c.Reason)
		for i, cell := range s.Judgement().Facts {
			f.Numbers = append(f.Numbers, numberOf(cell, c.Cells[i].Was, true))
		}
		r.findings = append(r.findings, f.resting(factsOf(f.Numbers)...).on(s).withHint("correct it in the document, and run: tieout link"))
	}
}

// addLeftBehind flags the figures of a changed sentence that stay as they are. A sentence
// that is part old and part new is false, though it was true before the release.
func (r *claimReport) addLeftBehind(v review, before, after string) {
	var asked []string
	for i := v.First; i < v.Last; i++ {
		s := ties.Spot{Document: v.document, Index: i}
		f := s.Figure()
		var finding Finding
		switch left, outOfDate := r.stragglers[f.ID]; {
		case slices.Contains(v.Names, i) || v.turns(i): // one that has turned over has its own finding
			continue
		case outOfDate && left.why == "":
			asked = append(asked, f.Text)
			continue
		case outOfDate:
			finding = found("half_updated", ReadFirst, "%s stays while the rest of its sentence changes: %s", f.Text, left.why)
			finding.Hint = left.wayOut
		case f.Tie == nil && f.Ruling == "":
			finding = found("untied_figure", Check, "%s is in a sentence that changes, and nothing updates it", f.Text).
				withHint("to link it: tieout tie %s CELL; if it has no source: tieout unlink %s", f.ID, f.ID)
		default:
			continue
		}
		finding.Before, finding.After = before, after
		r.findings = append(r.findings, finding.resting(after).on(s))
	}
	if len(asked) > 0 {
		r.unanswered = append(r.unanswered, Quoted{Place: v.place(v.Start), Before: before, After: after, Words: []string{}, Stale: asked})
	}
}

// unansweredFinding is one for all such sentences, since one command settles them.
func (r *claimReport) unansweredFinding() Finding {
	n := len(r.unanswered)
	return found("half_updated", ReadFirst, "%s a figure that is out of date: it waits on a question, and every cell that it may come from has changed",
		say.Count(n, "changed sentence")+say.Agree(n, " keeps", " keep")).withHint("tieout questions").listing(r.unanswered)
}
