package board

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/board/fileset"
	"github.com/tieout/tieout/internal/board/report"
)

// TestMain makes the property test repeatable. Flags on the command line still win.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// world is a project in memory, with the requirements R1 and R2, linked to the tests add and sub.
type world struct {
	t        *testing.T
	settings string
	branch   string
	files    map[string]string
	links    Links
	runs     []Run
	results  map[string][]Result
	sets     map[string]fileset.Set
	signoffs []Signoff
	altered  bool
}

const (
	add = "tests.test_a::test_add"
	sub = "tests.test_b::test_sub"

	trackAll = "tracked = ['src/**', 'tests/**']\n"
	scopeR1  = "[requirements.R1]\ntracked = ['src/add.py']\n"
)

func newWorld(t *testing.T, settings string) *world {
	return &world{
		t: t, settings: settings, results: map[string][]Result{}, sets: map[string]fileset.Set{},
		files: map[string]string{"src/add.py": "", "src/sub.py": "", "tests/test_a.py": "", "tests/test_b.py": ""},
		links: Links{Linked: []Link{{Requirement: "R1", Test: add}, {Requirement: "R2", Test: sub}}},
	}
}

func (w *world) edit(file string) { w.files[file] += "x" }

func (w *world) state() *State {
	w.t.Helper()
	settings, err := ReadSettings(w.settings)
	if err != nil {
		w.t.Fatal(err)
	}
	s := &State{
		Branch: w.branch, Settings: settings, Links: w.links, Signoffs: w.signoffs, Altered: w.altered,
		Criteria: []Criterion{{ID: "R1", Text: "It adds"}, {ID: "R2", Text: "It subtracts"}},
	}
	for _, name := range slices.SortedFunc(maps.Keys(w.files), fileset.Compare) {
		s.Files = append(s.Files, fileset.File{Name: name, Hash: sha256.Sum256([]byte(w.files[name]))})
	}
	s.Files = s.Files.Within(fileset.Compile(settings.AllTracked()))
	s.Digest = s.Files.Digest()
	s.Runs = InOrder(w.runs, w.branch, s.Digest)
	s.Selection = w.standing(s.Runs).Select([]string{"R1", "R2"}, w.links, settings.LinkByName)
	s.Changed = map[string][]string{s.Digest: nil}
	for _, run := range s.RunsShown() {
		s.Changed[run.Files] = fileset.Changed(w.sets[run.Files], s.Files)
	}
	return s
}

func (w *world) standing(runs []Run) *Standing {
	standing := &Standing{}
	for _, run := range runs {
		standing.Add(run, w.results[run.ID])
	}
	return standing
}

// run imports a report of cases, each a passing id, or an id, "=" and an outcome.
func (w *world) run(path string, cases ...string) *Run {
	s := w.state()
	run := Run{ID: fmt.Sprint("run", len(w.runs)+1), ReportPath: path, Branch: w.branch, Files: s.Digest, CodeDigest: s.Code().Digest, Tracking: s.Settings.Tracking()}
	for _, c := range cases {
		id, outcome, given := strings.Cut(c, "=")
		if !given {
			outcome = "pass"
		}
		w.results[run.ID] = append(w.results[run.ID], Result{Case: report.Case{ID: id, Outcome: report.Outcome(outcome)}})
	}
	w.runs, w.sets[s.Digest] = append(w.runs, run), s.Files
	return &w.runs[len(w.runs)-1]
}

func (w *world) sign(id string, decision Review) {
	s := w.state()
	r, _ := s.Evaluate().Find(id)
	w.signoffs = append(w.signoffs, Signoff{s.SubjectOf(r), ReviewDetail{Decision: decision}})
}

func (w *world) board() Board { return w.state().Evaluate() }

// want holds R1 to its four answers, then any marks of its first test, and then what the default gate says of the board.
func (w *world) want(want string) {
	w.t.Helper()
	b := w.board()
	r := b.Requirements[0]
	got := fmt.Sprintf("%s|%s|%s|%s", r.Coverage, r.Outcome, r.Freshness, r.Review)
	for _, t := range r.Tests[:min(len(r.Tests), 1)] {
		marks := map[string]bool{" disputed": t.Disputed, " flaky": t.Flaky, " fixed": t.FailedBefore != nil, " vanished": t.Vanished}
		for _, mark := range slices.Sorted(maps.Keys(marks)) {
			if marks[mark] {
				got += mark
			}
		}
	}
	if (Policy{Except: []string{"R2"}}).Judge(b).OK {
		got += ", gate holds"
	}
	if got != want {
		w.t.Errorf("got %q, want %q", got, want)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
