package refresh

import (
	"slices"

	"github.com/tieout/tieout/internal/ties"
)

// A straggler is a figure that is known to be out of date, and that a release does not write.
type straggler struct {
	why, wayOut string
}

// stragglers returns them by figure id: those that are held, and those that no answer to their question would fit any more.
func stragglers(p *ties.Pack, changes []Change) map[string]straggler {
	left := map[string]straggler{}
	spots := spotsByID(p)
	for _, c := range changes {
		if c.Action != Held || c.Figure == "" || c.New == "" {
			continue
		}
		s := straggler{why: "it should be " + c.New + ", and is held because " + c.Reason}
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
				left[id] = straggler{"every cell that it may come from has changed, and question " + q.ID + " is unanswered", "tieout questions"}
			}
		}
	}
	return left
}

// addLeftBehind flags the figures of a changed sentence that stay as they are. A sentence
// that is part old and part new is false, though it was true before the release.
func (r *claimReport) addLeftBehind(v review, before, after string) {
	for i := v.First; i < v.Last; i++ {
		s := ties.Spot{Document: v.document, Index: i}
		f := s.Figure()
		var finding Finding
		switch left, outOfDate := r.stragglers[f.ID]; {
		case slices.Contains(v.Names, i) || v.turns(i): // one that has turned over has its own finding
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
}
