package ops

import (
	"context"
	"slices"

	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/roll"
	"github.com/tieout/tieout/internal/ties"
)

// Tally counts figures. Each is in Figures and in exactly one of the other counts.
type Tally struct {
	Figures int `json:"figures"`
	// InStep state their source's present value.
	InStep int `json:"in_step"`
	// Stale will be updated by the next release.
	Stale int `json:"stale"`
	// Wrong never agreed with their cell, are held or kept at another value, or have lost their cell.
	Wrong    int `json:"wrong"`
	Asked    int `json:"asked"`
	Unlinked int `json:"unlinked"`
}

func (t *Tally) count(s ties.Spot) {
	t.Figures++
	switch f, verdict := s.Figure(), s.Judgement().Verdict; {
	case f.Status() == link.Asked:
		t.Asked++
	case f.Tie == nil:
		t.Unlinked++
	case verdict == ties.InStep:
		t.InStep++
	case verdict == ties.Stale && f.Status() != link.Mismatch && !s.Held():
		t.Stale++
	default:
		t.Wrong++
	}
}

// FileSummary is one file, with how its figures stand.
type FileSummary struct {
	FileInfo
	Tally Tally `json:"tally"`
	// Feeds counts, for a source, the links that lead to it.
	Feeds int `json:"feeds"`
	// Why says why the file is not read.
	Why string `json:"why,omitempty"`
}

// Summary is how a project stands.
type Summary struct {
	Files     []FileSummary `json:"files"`
	Tally     Tally         `json:"tally"`
	Questions int           `json:"open_questions"`
	// Unaccepted counts the calculations that wait to be accepted.
	Unaccepted int `json:"unaccepted"`
	// Unsaved says that there are documents or links which Link has not stored yet.
	Unsaved  bool              `json:"unsaved"`
	Findings []refresh.Finding `json:"findings"`
	Problems []FileProblem     `json:"problems"`
	// Faults counts the findings that make a check fail.
	Faults int `json:"faults"`
	// NextPeriod, if set, is a period that the sources already hold, and to which the documents can be rolled.
	NextPeriod string `json:"next_period,omitempty"`
}

// Overview sums a project up.
var Overview = declare("overview", Reader, "Count, for each document, the figures that are in step, stale, wrong, in question and unlinked.",
	inWorkspace(func(ctx context.Context, w *workspace, _ None) (out Summary, err error) {
		r, err := w.read(ctx)
		if err != nil {
			return out, err
		}
		before := r.TiesTo()
		w.session.progress("tying figures to cells")
		r.Examine()
		feeds := r.TiesTo()
		out = Summary{Questions: len(r.Questions), Findings: refresh.Notices(r.Pack), Problems: r.problems}
		for _, file := range r.files {
			out.Files = append(out.Files, FileSummary{FileInfo: file, Feeds: feeds[file.File], Why: r.Files.Unread[file.File]})
			out.Unsaved = out.Unsaved || feeds[file.File] > before[file.File]
		}
		for _, d := range r.Current {
			at := slices.IndexFunc(out.Files, func(f FileSummary) bool { return f.File == d.File })
			for i := range d.Figures {
				s := ties.Spot{Document: d, Index: i}
				out.Files[at].Tally.count(s)
				out.Tally.count(s)
				if s.Suits(ties.Accept) {
					out.Unaccepted++
				}
			}
			out.Unsaved = out.Unsaved || w.stored[documentPrefix+d.File] == nil
		}
		for _, finding := range r.verify(refresh.Scope{}).Findings {
			if finding.Severity != refresh.Info {
				out.Faults++
			}
		}
		out.NextPeriod = r.nextPeriod()
		return out, nil
	}))

// nextPeriod returns the period to which the documents could be rolled with nothing in their way, or "".
func (r *reading) nextPeriod() (next string) {
	documents, _, err := r.toRoll(RollInput{})
	if err != nil {
		return ""
	}
	calendars, err := roll.Calendars(r.Pack, documents, "")
	if err != nil {
		return ""
	}
	for i, d := range documents {
		e := roll.Plan(r.Pack, d, calendars[i], roll.Options{})
		if len(e.Obstacles) > 0 {
			return ""
		}
		if next == "" && e.Moves() {
			next = e.Next().String()
		}
	}
	return next
}
