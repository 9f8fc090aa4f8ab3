// Package board answers four questions about each requirement of a project, and
// never merges them: is a test linked to it, what did those tests do, have the
// files changed since, and has the owner signed it off?
//
// Runs add up to a [Standing], links pick a [Selection] from that, and
// [State.Evaluate] lays it over today's files to make a [Board]. A [Policy]
// turns a board into a verdict for CI. The formats are those of Show Your Work.
package board

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout/tieout/internal/board/fileset"
	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/say"
)

// Coverage says whether a test is linked.
type Coverage string

// The coverages.
const (
	Untested Coverage = "none"
	// Partial says that each of its links covers only a part.
	Partial Coverage = "partial"
	Linked  Coverage = "linked"
)

// Words is the coverage as people read it.
func (c Coverage) Words() string {
	if c == Untested {
		return "untested"
	}
	return string(c)
}

// Freshness says whether a result is of today's files.
type Freshness string

// The freshnesses.
const (
	Current Freshness = "current"
	Unknown Freshness = "unknown"
	Stale   Freshness = "stale"
)

// Board is every requirement's four answers.
type Board struct {
	Project      string        `json:"project"`
	CriteriaFile string        `json:"criteria_file"`
	Base         *string       `json:"base"`
	Branch       string        `json:"branch"`
	LatestRun    *Run          `json:"latest_run"`
	Code         Code          `json:"code"`
	Summary      Summary       `json:"summary"`
	Requirements []Requirement `json:"requirements"`
	OrphanLinks  []Link        `json:"orphan_links"`
	// Failures are those outside any case, in the runs that still stand.
	Failures []string `json:"failures"`
	// UnlinkedFailing counts the failing tests that are linked to nothing.
	UnlinkedFailing int      `json:"unlinked_failing"`
	Warnings        []string `json:"warnings"`
	// unread are the lines that seem meant as requirements and are none. Warnings include them.
	unread []NearMiss
}

// Code is the project's tracked files.
type Code struct {
	Digest       string `json:"digest"`
	TrackedFiles int    `json:"tracked_files"`
}

// Summary counts requirements. Passing includes stale passes, and Accepted only sign-offs that are still valid.
type Summary struct {
	Requirements int `json:"requirements"`
	Untested     int `json:"untested"`
	Passing      int `json:"passing"`
	Failing      int `json:"failing"`
	Stale        int `json:"stale"`
	Accepted     int `json:"accepted"`
}

func (s Summary) String() string {
	return fmt.Sprintf("%s: %d passing, %d untested, %d failing, %d stale, %d accepted",
		say.Count(s.Requirements, "requirement"), s.Passing, s.Untested, s.Failing, s.Stale, s.Accepted)
}

// Requirement is one row of the board.
type Requirement struct {
	Criterion
	Coverage     Coverage       `json:"coverage"`
	Outcome      report.Outcome `json:"outcome"`
	Freshness    Freshness      `json:"freshness"`
	Review       Review         `json:"review"`
	ReviewDetail *ReviewDetail  `json:"review_detail"`
	Tests        []Test         `json:"tests"`
	// Evidence are the links to files.
	Evidence []Link `json:"evidence"`
	// Changed are the first few of the files that make it stale.
	Changed []string `json:"changed_files"`
}

// Test is a linked test's latest result.
type Test struct {
	ID        string         `json:"test_id"`
	Outcome   report.Outcome `json:"outcome"`
	Message   string         `json:"message"`
	Freshness Freshness      `json:"freshness"`
	RunID     string         `json:"run_id,omitempty"`
	Witnessed bool           `json:"witnessed,omitempty"`
	// LinkedBy is who linked it, or "name". Family is the link, where that is not the id itself.
	LinkedBy string `json:"linked_by,omitempty"`
	Family   string `json:"family,omitempty"`
	Note     string `json:"note,omitempty"`
	Partial  bool   `json:"partial,omitempty"`
	Claimed  bool   `json:"claimed,omitempty"`
	// Flaky says that it passed only on a retry. Disputed says that another report of the same files has it failing.
	Flaky    bool `json:"flaky,omitempty"`
	Disputed bool `json:"disputed,omitempty"`
	// Vanished says that a later run of its suite lacks it.
	Vanished bool `json:"vanished,omitempty"`
	// FailedBefore is its last failure on other files, for a test that passes.
	FailedBefore *EarlierFailure `json:"failed_before,omitempty"`
	// Cautions say in words whatever the outcome alone would hide.
	Cautions []string `json:"cautions,omitempty"`
}

// EarlierFailure is a failure that has since been fixed.
type EarlierFailure struct {
	RunID   string `json:"run_id"`
	At      string `json:"at"`
	Message string `json:"message"`
}

// State is all that a board is made from.
type State struct {
	Project, Branch string
	Settings        Settings
	Criteria        []Criterion
	// NearMisses are the lines that look like requirements and are none.
	NearMisses []NearMiss
	// Links are those of the links file, and then the claims.
	Links Links
	// Runs are in the order in which they add up.
	Runs      []Run
	Selection Selection
	// Signoffs are oldest first.
	Signoffs []Signoff
	// Altered says that the ledger has faults, so that a rejection may be missing.
	Altered bool
	// Files are all the tracked ones, and Digest is theirs.
	Files  fileset.Set
	Digest string
	// Changed has the names that differ from today's in each set of files that [State.RunsShown] refers to, by its digest.
	Changed map[string][]string
	// Hashes has today's hash of each file that a sign-off is bound to.
	Hashes map[string]string
}

// RunsShown returns the runs whose freshness the board needs.
func (s *State) RunsShown() []Run {
	shown := map[string]bool{}
	for id, tests := range s.Selection.Tests {
		_, own := s.Settings.TrackedFor(id) // for any other, a run's digest tells whether its failure stands
		for i := range tests {
			shown[tests[i].Run] = true
			for _, failed := range tests[i].StillFailing {
				shown[failed] = shown[failed] || own
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Runs), func(r Run) bool { return !shown[r.ID] && r.ID != s.Runs[len(s.Runs)-1].ID })
}

// Evaluate makes the board.
func (s *State) Evaluate() Board {
	e := newEvaluation(s)
	b := Board{Project: s.Project, CriteriaFile: s.Criteria[0].File, Branch: s.Branch, Code: e.code, UnlinkedFailing: s.Selection.Failing, unread: s.unread()}
	if s.Settings.Base != "" {
		b.Base = &s.Settings.Base
	}
	if len(s.Runs) > 0 {
		b.LatestRun = &s.Runs[len(s.Runs)-1]
	}
	evidence := map[string][]Link{}
	for _, c := range s.Criteria {
		evidence[c.ID] = []Link{}
	}
	for _, l := range s.Links.Linked {
		if evidence[l.Requirement] == nil {
			b.OrphanLinks = append(b.OrphanLinks, l)
		} else if l.File != "" {
			evidence[l.Requirement] = append(evidence[l.Requirement], l)
		}
	}
	for _, c := range s.Criteria {
		r := e.requirement(c)
		r.Evidence = evidence[c.ID]
		r.Review, r.ReviewDetail = e.review(r)
		b.Requirements = append(b.Requirements, r)
		b.Summary.add(r)
	}
	b.Failures, b.Warnings = e.failures(), e.warnings(b)
	return b
}

func (s *Summary) add(r Requirement) {
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	s.Requirements++
	count(&s.Untested, r.Coverage == Untested)
	count(&s.Passing, r.Outcome == report.Pass)
	count(&s.Failing, r.Outcome.Failing())
	count(&s.Stale, r.Freshness == Stale)
	count(&s.Accepted, r.Review == Accepted)
}

// Find returns the requirement of an ID.
func (b Board) Find(id string) (Requirement, bool) {
	if i := slices.IndexFunc(b.Requirements, func(r Requirement) bool { return r.ID == id }); i >= 0 {
		return b.Requirements[i], true
	}
	return Requirement{}, false
}

func (e *evaluation) requirement(c Criterion) Requirement {
	r := Requirement{Criterion: c, Coverage: Untested, Outcome: report.NotRun, Freshness: Unknown}
	picked := e.Selection.Tests[c.ID]
	if len(picked) == 0 {
		return r
	}
	r.Coverage, r.Outcome, r.Tests = Partial, report.Pass, make([]Test, len(picked))
	scope := e.scopeOf(c.ID)
	var freshnesses []Freshness
	for i, p := range picked {
		t := scope.test(p)
		if i > 0 && p.Run == picked[i-1].Run && p.Early == picked[i-1].Early { // as for most of a large family
			t.Freshness = r.Tests[i-1].Freshness
		} else if run := e.runs[p.Run]; run != nil {
			var changed []string
			t.Freshness, changed = scope.freshness(run, p.Early)
			e.backing[run.ID] = e.backing[run.ID] || t.Freshness == Current
			if !slices.Contains(freshnesses, t.Freshness) {
				freshnesses = append(freshnesses, t.Freshness)
			}
			if r.Changed == nil {
				r.Changed = changed
			}
		}
		if later := e.runs[p.MissingFrom]; later != nil && later.Lost() && t.Freshness == Current {
			e.backing[later.ID] = true
		}
		if !t.Partial {
			r.Coverage = Linked
		}
		if t.Outcome.WorseThan(r.Outcome) {
			r.Outcome = t.Outcome
		}
		r.Tests[i] = t
	}
	switch {
	case len(freshnesses) == 0 && len(e.Runs) > 0: // how fresh is the news that they did not run?
		latest := &e.Runs[len(e.Runs)-1]
		r.Freshness, r.Changed = scope.freshness(latest, latest.OlderReport)
	case slices.Contains(freshnesses, Stale):
		r.Freshness = Stale
	case slices.Equal(freshnesses, []Freshness{Current}):
		r.Freshness = Current
	}
	const listed = 10
	r.Changed = r.Changed[:min(len(r.Changed), listed)]
	return r
}

func (s *scope) test(p Picked) Test {
	t := Test{ID: p.ID, Outcome: p.Outcome, Message: p.Message, Freshness: Unknown, RunID: p.Run, LinkedBy: "name", Flaky: p.Flaky}
	if p.Link != byName {
		l := s.Links.Linked[p.Link]
		t.LinkedBy, t.Note, t.Partial, t.Claimed = l.By, l.Note, l.Partial, l.Claimed
		if l.Test != p.ID {
			t.Family = l.Test
		}
	}
	caution := func(format string, args ...any) { t.Cautions = append(t.Cautions, fmt.Sprintf(format, args...)) }
	run := s.runs[p.Run]
	if run == nil {
		if p.Nearest != "" {
			caution("no run holds this id; was %s meant?", p.Nearest)
		}
		return t
	}
	t.Witnessed = run.Witnessed
	if p.Flaky {
		caution("flaky: it passed only on a retry")
	}
	if failed := s.runs[p.FailedIn]; p.Outcome == report.Pass {
		switch at := slices.IndexFunc(p.StillFailing, func(id string) bool { return s.alike(s.runs[id], run) }); {
		case at >= 0:
			t.Disputed, failed = true, s.runs[p.StillFailing[at]]
			caution("it fails in %s (run %s) on the same files", failed.ReportPath, failed.ID)
		case failed == nil:
		case failed.sameFiles(run):
			t.Flaky = true
			caution("flaky: it failed in run %s, and no tracked file changed before it passed", failed.ID)
		default:
			t.FailedBefore = &EarlierFailure{failed.ID, failed.ImportedAt, p.FailedWith}
		}
	}
	if later := s.runs[p.MissingFrom]; later != nil && later.Lost() {
		caution("run %s of its suite gave no results, so this is an earlier one", later.ID)
	} else if t.Vanished = p.MissingFrom != ""; t.Vanished {
		caution("it vanished: run %s lacks it, so this is an earlier result", p.MissingFrom)
	}
	if len(run.Failures) > 0 && p.Outcome == report.Pass {
		caution("its run had a failure outside any case")
	}
	return t
}

// failures returns the failures outside any case of the latest run, of each run that a current result comes from,
// and of the last run of each other report, while its files are today's or an earlier run of it has a current result.
func (e *evaluation) failures() (failures []string) {
	backed := map[string]bool{}
	for _, run := range e.Runs {
		backed[run.ReportPath] = backed[run.ReportPath] || e.backing[run.ID]
	}
	seen := map[string]bool{}
	for i, run := range slices.Backward(e.Runs) {
		latest := i == len(e.Runs)-1
		// A lost run counts for as long as it casts doubt on a current result. Any other may be a slip of the hand.
		if run.Lost() && !latest && !e.backing[run.ID] {
			continue
		}
		if e.backing[run.ID] || !seen[run.ReportPath] && (latest || run.Files == e.Digest || backed[run.ReportPath]) {
			for _, failure := range run.Failures {
				failures = append(failures, run.ReportPath+": "+failure)
			}
		}
		if seen[run.ReportPath] = true; run.Afresh {
			break
		}
	}
	return failures
}

func (e *evaluation) warnings(b Board) (warnings []string) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	warnings = slices.Clone(e.Settings.ignored)
	if len(e.Settings.Tracked) == 0 && slices.ContainsFunc(e.Criteria, func(c Criterion) bool { _, own := e.Settings.TrackedFor(c.ID); return !own }) {
		warn("nothing is tracked, so freshness is unknown; list the code and the tests under tracked in %s", SettingsFile)
	}
	for _, miss := range b.unread {
		warn("%s", miss)
	}
	if e.Altered {
		warn("the history of decisions was altered, so no acceptance holds until the owner has run: tieout log review")
	}
	for _, pattern := range e.Settings.AllTracked() {
		if !e.Files.Any(fileset.Compile([]string{pattern})) {
			warn("%q in %s matches no file", pattern, SettingsFile)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(e.Settings.Requirements)) {
		if _, found := b.Find(id); !found {
			warn("%s has settings for %s, which is no requirement", SettingsFile, id)
		}
	}
	if b.LatestRun != nil && b.LatestRun.OlderReport {
		warn("the latest report is older than the code (%s), so its freshness is unknown; run the tests again", cmp.Or(say.List(b.LatestRun.Newer), "tracked files are newer"))
	}
	if n := e.Selection.Failing; n > 0 {
		warn("%s linked to no requirement %s, such as %s", say.Count(n, "test"), say.Agree(n, "fails", "fail"), say.List(e.Selection.Examples))
	}
	for _, l := range b.OrphanLinks {
		warn("%s is linked to %s, which is no longer a requirement", l.Target(), l.Requirement)
	}
	return warnings
}
