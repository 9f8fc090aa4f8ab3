package refresh

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// Severity says how much a finding matters.
type Severity string

// The severities, gravest first. Their values are part of the command-line contract.
const (
	// ReadFirst must be acknowledged before a release is approved.
	ReadFirst Severity = "read_first"
	Check     Severity = "check"
	Info      Severity = "info"
)

// Finding is something that the owner should know. Its id comes from its
// facts, so one that was dismissed returns as soon as they change.
type Finding struct {
	ID       string   `json:"id"`
	Kind     string   `json:"kind"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Hint is the way to settle it.
	Hint string `json:"hint,omitempty"`
	*anchor.Place
	Figure string `json:"figure,omitempty"`
	Evidence
}

// found makes a finding that is about no one place.
func found(kind string, severity Severity, format string, args ...any) Finding {
	message := fmt.Sprintf(format, args...)
	return Finding{ID: ties.ShortID("n", kind, message), Kind: kind, Severity: severity, Message: message}
}

func (f Finding) withHint(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// resting adds facts that the message does not state to those behind the finding's id.
func (f Finding) resting(facts ...string) Finding {
	f.ID = ties.ShortID("n", append(facts, f.ID)...)
	return f
}

func (f Finding) at(place anchor.Place, figure string) Finding {
	f.Place, f.Figure = &place, figure
	return f.resting(place.File, figure)
}

func (f Finding) on(s ties.Spot) Finding { return f.at(s.Place(), s.Figure().ID) }

// settle drops the findings that were dismissed, and puts the gravest first.
func settle(p *ties.Pack, findings []Finding) []Finding {
	return BySeverity(slices.DeleteFunc(findings, func(f Finding) bool { return slices.Contains(p.Dismissed, f.ID) }))
}

// BySeverity puts the gravest findings first.
func BySeverity(findings []Finding) []Finding {
	rank := map[Severity]int{ReadFirst: 0, Check: 1, Info: 2}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(rank[a.Severity], rank[b.Severity]) })
	return findings
}

// Findings lists what the owner should know before approving these changes.
func Findings(p *ties.Pack, scope Scope, changes []Change) []Finding {
	findings := slices.Concat(sourceFindings(p, changes), claimFindings(p, scope, changes), fileFindings(p, scope), lostFigures(p, scope), unsettled(p, scope))
	findings = append(findings, surfaceFindings(p, changes)...)
	findings = append(findings, filledDashes(p, scope)...)
	if !scope.Mismatches {
		findings = append(findings, mismatches(p, scope)...)
	}
	var written []string
	updates := updatesOf(changes)
	for _, d := range p.Current {
		updated := slices.ContainsFunc(changes, func(c Change) bool { return c.File == d.File && c.Action == Update })
		if why := p.SeemsIssued(d.Document); updated && why != "" {
			findings = append(findings, found("seems_issued", ReadFirst, "%s, and would be changed", why).
				withHint("if it has gone out: tieout mark issued %s", say.Quote(d.File)))
		}
		if updated {
			written, findings = append(written, d.File), append(findings, brokenTotals(d, updates)...)
		}
	}
	return settle(p, append(findings, Entered(p, written)...))
}

// Notices lists what has happened to the project's files since it was last linked.
func Notices(p *ties.Pack) []Finding {
	return settle(p, slices.Concat(fileFindings(p, Scope{}), lostFigures(p, Scope{})))
}

// fileFindings are about whole files: renamed, gone, unread, or overtaken by a newer version.
func fileFindings(p *ties.Pack, scope Scope) []Finding {
	var findings []Finding
	tied := p.TiesTo()
	for _, group := range p.Versions {
		latest := group[0]
		for _, older := range group[1:] {
			if tied[older.Name] > 0 && older.Hash != latest.Hash {
				findings = append(findings, found("newer_source", ReadFirst, "%s looks like a newer version of %s, which the figures are tied to", latest.Name, older.Name).
					withHint("to move to it: tieout source replace %s %s; or answer: tieout questions", say.Quote(older.Name), say.Quote(latest.Name)).
					resting(latest.Hash))
			}
		}
	}
	for _, s := range p.Files.Sources {
		if s.Facts != nil && tied[s.Name] > 0 {
			for _, caveat := range s.Facts.Workbook.Caveats {
				findings = append(findings, found("source_caveat", Info, "%s: %s", s.Name, caveat))
			}
		}
		if known := p.Sources[s.Name]; known.ReplacedBy != "" && known.Hash != s.Hash {
			findings = append(findings, found("replaced_source_edited", ReadFirst, "%s has been edited since %s replaced it, and those edits are not followed", s.Name, known.ReplacedBy).
				withHint("to go back to it: tieout source replace %s %s", say.Quote(known.ReplacedBy), say.Quote(s.Name)).resting(s.Hash))
		}
	}
	for _, d := range p.Documents {
		if d.EditedSinceIssue && scope.has(d.File) {
			findings = append(findings, found("issued_changed", Info, "%s has changed since it was issued, and is not checked", d.File).
				withHint("if it is a new edition: tieout mark live %s", say.Quote(d.File)))
		}
		if d.Standing == ties.Issued || !scope.has(d.File) || !slices.ContainsFunc(d.Figures, func(f *ties.Figure) bool { return f.Tie != nil }) {
			continue
		}
		if why, unread := p.Files.Unread[d.File]; unread {
			findings = append(findings, found("document_unread", ReadFirst, "%s has linked figures, but is not being kept in step: %s", d.File, why))
		} else if !d.Missed && !p.Has(d.File) {
			findings = append(findings, found("document_gone", Info, "%s is no longer in the project; its links are kept in case it returns", d.File))
		}
	}
	findings = append(findings, inheritances(p, scope)...)
	for _, name := range slices.Sorted(maps.Keys(p.Renamed)) {
		findings = append(findings, found("renamed", Info, "%s is now %s, and its links have followed it", p.Renamed[name], name))
	}
	return findings
}

func lostFigures(p *ties.Pack, scope Scope) []Finding {
	var findings []Finding
	for _, d := range p.Current {
		for _, f := range d.Lost {
			if f.Tie != nil && scope.has(d.File) {
				place := anchor.Place{File: d.File, Surface: f.Place(d.File).Surface, Where: f.Where}
				findings = append(findings, found("figure_lost", Check, "the linked figure %s was deleted, or rewritten beyond recognition", f.Text).at(place, f.ID))
			}
		}
	}
	return findings
}

// unsettled warns of figures that may be stale and that no link covers.
func unsettled(p *ties.Pack, scope Scope) []Finding {
	var findings []Finding
	untied := map[string]bool{}
	fresh := 0
	for _, s := range scope.Spots(p) {
		f := s.Figure()
		untied[f.ID] = f.Asked && f.Tie == nil
		if f.New {
			fresh++
		}
	}
	if fresh > 0 {
		findings = append(findings, found("not_linked_yet", Check, "%s new or edited since links were last found, and not kept in step",
			say.Count(fresh, "figure")+say.Agree(fresh, " is", " are")).withHint("tieout link"))
	}
	for _, q := range p.Questions {
		at := slices.IndexFunc(q.Figures, func(id string) bool { return untied[id] })
		if at < 0 || !p.Overtaken(q) {
			continue
		}
		if spots, err := p.Find(q.Figures[at]); err == nil {
			findings = append(findings, found("question_overtaken", Check, "%s may be out of date: a cell that it may come from has changed, and question %s is unanswered",
				spots[0].Figure().Text, q.ID).withHint("tieout questions").on(spots[0]))
		}
	}
	return findings
}

func mismatches(p *ties.Pack, scope Scope) []Finding {
	var findings []Finding
	for _, s := range scope.Spots(p) {
		if f, j := s.Figure(), s.Judgement(); f.Tie != nil && f.Tie.Mismatch && j.Verdict != ties.Left && j.Verdict != ties.Blocked {
			findings = append(findings, disagreement("mismatch", s).withHint("to correct it: tieout prepare --mismatches; if that is the wrong cell: tieout unlink %s", f.ID))
		}
	}
	return findings
}

// disagreement is a figure that does not state what its source holds.
func disagreement(kind string, s ties.Spot) Finding {
	f, j := s.Figure(), s.Judgement()
	finding := found(kind, Check, "%s should be %s, by %s", f.Text, j.Expected, f.Tie.Describe())
	if j.Expected == "" {
		finding = found(kind, Check, "%s does not agree with %s", f.Text, f.Tie.Describe())
	}
	if j.Reason != "" {
		finding.Message += "; " + j.Reason
	}
	return finding.resting(fmt.Sprint(j.Values())).on(s)
}
