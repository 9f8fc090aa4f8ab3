package board

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/say"
)

// Latest is the last word on one test.
type Latest struct {
	Result
	// Run is the id of the run that it is from.
	Run string
	// MissingFrom is a later run of the same suite that lacked the test.
	MissingFrom string
	// FailedIn is the last run before Run in which it failed, and FailedWith that message.
	FailedIn, FailedWith string
	// StillFailing are the runs before Run in which it failed, and whose reports have not been written again since.
	StillFailing []string
}

// replace takes a later run's result, and remembers the failures that it would hide.
func (t *Latest) replace(r Result, run *Run, earlier map[string]*Run) {
	const mostRemembered = 20 // some runners give every report a new name
	failed := earlier[t.FailedIn]
	switch {
	case t.Outcome.Failing():
		t.FailedIn, t.FailedWith = t.Run, t.Message
		t.StillFailing = append(t.StillFailing[max(len(t.StillFailing)+1-mostRemembered, 0):], t.Run)
	case t.Outcome == report.Pass && failed != nil && failed.sameFiles(earlier[t.Run]) && !failed.sameFiles(run) && !slices.Contains(t.StillFailing, failed.ID):
		t.FailedIn, t.FailedWith = "", "" // it passed before any edit, so this edit is no fix
	}
	if r.Outcome != report.Skipped && !r.Early {
		t.StillFailing = slices.DeleteFunc(t.StillFailing, func(id string) bool { return run.Forgets() || earlier[id].ReportPath == run.ReportPath })
	}
	t.Result, t.Run, t.MissingFrom = r, run.ID, ""
}

// Standing is what a series of runs adds up to: each test's latest result, in order of id.
type Standing struct {
	// Runs are those that were added, in order.
	Runs  []Run
	Tests []Latest
}

// InOrder returns the order in which runs, given oldest first, add up. A run
// from another branch goes before this branch's, and so fills only their gaps,
// unless it tested the very files that are here now.
func InOrder(runs []Run, branch, files string) []Run {
	ours := func(r Run) int {
		if r.Branch == branch && branch != "" || r.Files == files {
			return 1
		}
		return 0
	}
	runs = slices.Clone(runs)
	if slices.ContainsFunc(runs, func(r Run) bool { return r.Branch != "" && r.Branch != branch }) {
		slices.SortStableFunc(runs, func(a, b Run) int { return ours(a) - ours(b) })
	}
	return runs
}

// Leads reports whether the standing is of the first few of some runs.
func (s *Standing) Leads(runs []Run) bool {
	return len(s.Runs) <= len(runs) && slices.EqualFunc(s.Runs, runs[:len(s.Runs)], func(a, b Run) bool { return a.ID == b.ID })
}

// Add lays a run over the standing. It returns the tests that vanished with it:
// those of an earlier run of the same suite that this one lacks. They keep
// their results, unless the run forgets them.
func (s *Standing) Add(run Run, results []Result) (vanished []string) {
	worst := make(map[string]Result, len(results))
	for _, r := range results {
		if first, repeated := worst[r.ID]; !repeated || r.Outcome.WorseThan(first.Outcome) || r.Outcome == first.Outcome && (r.Flaky || first.Early && !r.Early && !first.Flaky) {
			worst[r.ID] = r
		}
	}
	earlier := byID(s.Runs)
	// An earlier run is of the same suite if it has this one's path, or this one repeats most of it.
	balance := map[string]int{}
	for _, t := range s.Tests {
		if _, repeated := worst[t.ID]; repeated {
			balance[t.Run]++
		} else {
			balance[t.Run]--
		}
	}
	tests := make([]Latest, 0, max(len(s.Tests), len(worst)))
	for _, t := range s.Tests {
		if r, repeated := worst[t.ID]; repeated {
			t.replace(r, &run, earlier)
			delete(worst, t.ID)
		} else if run.Afresh || earlier[t.Run].ReportPath == run.ReportPath || balance[t.Run] > 0 || t.MissingFrom != "" && balance[t.MissingFrom] > 0 {
			if t.MissingFrom == "" || run.Forgets() {
				vanished, t.MissingFrom = append(vanished, t.ID), run.ID
			}
			if run.Forgets() {
				continue
			}
		}
		tests = append(tests, t)
	}
	for _, r := range worst {
		tests = append(tests, Latest{Result: r, Run: run.ID})
	}
	slices.SortFunc(tests, func(a, b Latest) int { return cmp.Compare(a.ID, b.ID) })
	s.Runs, s.Tests = append(s.Runs, run), tests
	return vanished
}

func (s *Standing) search(id string) (int, bool) {
	return slices.BinarySearchFunc(s.Tests, id, func(t Latest, id string) int { return cmp.Compare(t.ID, id) })
}

// Match returns the tests that a link names: the one with that very id, or else
// the family in which each * stands for any text.
func (s *Standing) Match(pattern string) (tests []Latest) {
	if i, found := s.search(pattern); found {
		return s.Tests[i : i+1]
	}
	prefix, _, isFamily := strings.Cut(pattern, "*")
	for i, _ := s.search(prefix); isFamily && i < len(s.Tests) && strings.HasPrefix(s.Tests[i].ID, prefix); i++ {
		if inFamily(pattern, s.Tests[i].ID) {
			tests = append(tests, s.Tests[i])
		}
	}
	return tests
}

func inFamily(pattern, id string) bool {
	first, rest, isFamily := strings.Cut(pattern, "*")
	id, starts := strings.CutPrefix(id, first)
	if !starts || !isFamily {
		return starts && id == ""
	}
	for {
		part, more, wild := strings.Cut(rest, "*")
		if !wild {
			return strings.HasSuffix(id, part)
		}
		_, after, found := strings.Cut(id, part)
		if !found {
			return false
		}
		id, rest = after, more
	}
}

// Spelling returns an id as the reports have it. That is the id itself, unless it is one of pytest's own, such as
// tests/test_a.py::Class::test_b, for a test or a family of cases that some run holds.
func (s *Standing) Spelling(id string) string {
	file, rest, isPytest := strings.Cut(id, ".py::")
	if !isPytest || len(s.Match(id)) > 0 {
		return id
	}
	path, parameters, hasParameters := strings.Cut(rest, "[")
	names := slices.Concat(strings.FieldsFunc(file, func(r rune) bool { return r == '/' || r == '\\' }), strings.Split(path, "::"))
	spelt := strings.TrimLeft(strings.Join(names[:len(names)-1], "."), ".") + "::" + names[len(names)-1]
	if hasParameters {
		spelt += "[" + parameters
	}
	for _, candidate := range []string{spelt, spelt + "[*]"} {
		if len(s.Match(candidate)) > 0 {
			return candidate
		}
	}
	return id
}

// Nearest returns what an id that no run holds was probably meant to be, or "".
func (s *Standing) Nearest(id string) string {
	if spelt := s.Spelling(id); spelt != id {
		return spelt
	}
	for _, family := range []string{id + "[*]", id + "(*", id + "/*"} {
		if len(s.Match(family)) > 0 {
			return family
		}
	}
	const slips = 3
	name := "::" + id[strings.LastIndex(id, ":")+1:]
	best, fewest := "", slips+1
	for _, t := range s.Tests {
		n := say.Edits(id, t.ID, fewest-1)
		if n > slips && strings.HasSuffix(t.ID, name) {
			n = slips // the name is right, and the class is missing or spelt as a path
		}
		if n < fewest {
			best, fewest = t.ID, n
		} else if at := strings.Index(t.ID, name+"["); at >= 0 && fewest > slips {
			best, fewest = t.ID[:at]+name+"[*]", slips
		}
	}
	return best
}

func notRun(id string) Latest {
	return Latest{Result: Result{Case: report.Case{ID: id, Outcome: report.NotRun}}}
}
