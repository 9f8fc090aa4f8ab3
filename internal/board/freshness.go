package board

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/board/fileset"
	"github.com/tieout/tieout/internal/board/locate"
)

// evaluation is a State with what has been worked out from it so far.
type evaluation struct {
	*State
	code     Code
	tracking string
	runs     map[string]*Run
	// backing has the runs that some current result comes from, and the lost runs that should have replaced one.
	backing map[string]bool
	// shared is the scope of the requirements that track no files of their own.
	shared   *scope
	digests  map[string]Code
	signoffs map[string][]*Signoff
	index    *locate.Index
}

func newEvaluation(s *State) *evaluation {
	e := &evaluation{State: s, tracking: s.Settings.Tracking(), runs: byID(s.Runs), backing: map[string]bool{}, digests: map[string]Code{}, signoffs: map[string][]*Signoff{}}
	for i := range s.Signoffs {
		id := s.Signoffs[i].Subject.Requirement
		e.signoffs[id] = append(e.signoffs[id], &s.Signoffs[i])
	}
	e.code = s.Code()
	e.digests[strings.Join(s.Settings.Tracked, "\x00")] = e.code
	e.shared = e.newScope(s.Settings.Tracked)
	return e
}

// Code sums up the files under the project's own tracked.
func (s *State) Code() Code {
	if len(s.Settings.Requirements) == 0 { // then no others were looked at
		return Code{s.Digest, len(s.Files)}
	}
	return s.codeOf(s.Settings.Tracked)
}

func (s *State) codeOf(patterns []string) Code {
	files := s.Files.Within(fileset.Compile(patterns))
	if len(files) == len(s.Files) {
		return Code{s.Digest, len(files)}
	}
	return Code{files.Digest(), len(files)}
}

func (e *evaluation) digestOf(patterns []string) string {
	key := strings.Join(patterns, "\x00")
	if _, known := e.digests[key]; !known {
		e.digests[key] = e.codeOf(patterns)
	}
	return e.digests[key].Digest
}

// scope is the files that a requirement's results depend on.
type scope struct {
	*evaluation
	globs fileset.Globs
	empty bool
	// tests are set where the globs are the requirement's own. The files that hold them count too.
	tests   []Picked
	holders map[string]bool
	// changed has the files that make a run stale, by its id.
	changed map[string][]string
}

func (e *evaluation) newScope(patterns []string) *scope {
	globs := fileset.Compile(patterns)
	return &scope{evaluation: e, globs: globs, empty: !e.Files.Any(globs), changed: map[string][]string{}}
}

func (e *evaluation) scopeOf(id string) *scope {
	patterns, own := e.Settings.TrackedFor(id)
	if !own {
		return e.shared
	}
	s := e.newScope(patterns)
	s.tests = e.Selection.Tests[id]
	return s
}

// freshness judges a result of a run, and returns the files that make it stale.
func (s *scope) freshness(run *Run, early bool) (Freshness, []string) {
	// Narrowing what is tracked must not revive a result, so until the next run every file counts.
	counts := func(file string) bool { return run.Tracking != s.tracking || s.holds(file) }
	if early && (len(run.Newer) == 0 || slices.ContainsFunc(run.Newer, counts)) {
		return Unknown, nil
	}
	changed, known := s.changed[run.ID]
	if all, stored := s.Changed[run.Files]; stored && !known {
		for _, file := range all {
			if counts(file) {
				changed = append(changed, file)
			}
		}
		s.changed[run.ID], known = changed, true
	}
	switch {
	case len(changed) > 0, !known && run.CodeDigest != s.code.Digest:
		return Stale, changed
	case s.empty:
		return Unknown, nil
	}
	return Current, nil
}

// alike reports whether a failure and a later pass were of the same files, as far as they count here.
func (s *scope) alike(failed, passed *Run) bool {
	current := func(run *Run) bool {
		freshness, _ := s.freshness(run, run.OlderReport)
		return freshness == Current
	}
	return failed.sameFiles(passed) || current(failed) && current(passed)
}

func (s *scope) holds(file string) bool {
	if s.globs.Match(file) {
		return true
	}
	if len(s.tests) == 0 || !locate.MayHoldTests(file) {
		return false
	}
	if s.holders == nil {
		s.holders = map[string]bool{}
		asked := map[[2]string]bool{}
		for _, p := range s.tests {
			test := locate.Test{ID: p.ID, File: p.File}
			if key := [2]string{p.ID[:max(strings.LastIndex(p.ID, "::"), 0)], p.File}; !asked[key] {
				asked[key] = true
				for _, holder := range s.testIndex().Holders(test) {
					s.holders[holder] = true
				}
			}
		}
	}
	return s.holders[file]
}

// testIndex has the test files of today and those that have gone.
func (e *evaluation) testIndex() *locate.Index {
	if e.index != nil {
		return e.index
	}
	var files []string
	for _, f := range e.Files {
		files = append(files, f.Name)
	}
	for _, changed := range e.Changed {
		files = append(files, changed...)
	}
	e.index = locate.NewIndex(slices.DeleteFunc(files, func(file string) bool { return !locate.MayHoldTests(file) }))
	return e.index
}
