package board

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/board/report"
)

func TestTheWorstLinkedTestGivesTheOutcome(t *testing.T) {
	for want, cases := range map[report.Outcome][]string{
		report.Pass: {add, sub}, report.Skipped: {add, sub + "=skipped"}, report.NotRun: {sub + "=skipped"},
		report.Error: {sub + "=error"}, report.Fail: {add + "=error", sub + "=fail", sub},
	} {
		w := newWorld(t, trackAll)
		w.links.Linked[1].Requirement = "R1"
		w.run("a.xml", cases...)
		if b := w.board(); b.Requirements[0].Outcome != want || b.Summary.Untested != 1 {
			t.Errorf("%q: got %s, and %s", cases, b.Requirements[0].Outcome, b.Summary)
		}
	}
}

func TestAFixIsToldFromARetry(t *testing.T) {
	w := newWorld(t, trackAll)
	w.run("a.xml", add+"=fail")
	w.edit("src/add.py")
	w.want("linked|fail|stale|none")
	w.run("a.xml", add)
	w.want("linked|pass|current|none fixed, gate holds")

	w.run("a.xml", add+"=fail")
	w.run("a.xml", add)
	w.want("linked|pass|current|none flaky, gate holds")
	w.edit("src/add.py")
	w.run("a.xml", add)
	w.want("linked|pass|current|none, gate holds")
}

func TestAFailureStandsUntilItsOwnReportIsWrittenAgain(t *testing.T) {
	w := newWorld(t, trackAll)
	w.run("linux.xml", add)
	w.sign("R1", Accepted)
	w.run("linux.xml", add+"=fail")
	w.run("windows.xml", add+"=fail")
	w.run("windows.xml", add)
	w.want("linked|pass|current|stale disputed")
	wantIn(t, w.board().Chat(), "⚠️ R1", "it fails in linux.xml")
	wantIn(t, w.board().Rebuttal(), "failing: R1")
	wantIn(t, w.board().Markdown(nil), "| pass (see the cautions) |")
	w.run("linux.xml", add+"=skipped")
	w.run("windows.xml", add)
	w.want("linked|pass|current|stale disputed")
	w.run("new name.trx", add).Complete = true
	w.want("linked|pass|current|accepted flaky, gate holds")
}

func TestARetryElsewhereLeavesAnOlderFailureStanding(t *testing.T) {
	w := newWorld(t, trackAll)
	w.run("linux.xml", add+"=fail")
	w.edit("src/add.py")
	w.run("windows.xml", add+"=fail")
	w.run("windows.xml", add)
	w.files["src/add.py"] = ""
	w.run("windows.xml", add)
	w.want("linked|pass|current|none disputed")
}

func TestAnUnrelatedEditSettlesNoFailure(t *testing.T) {
	w := newWorld(t, trackAll+scopeR1)
	w.run("linux.xml", add+"=fail")
	w.edit("src/sub.py")
	w.run("windows.xml", add)
	w.want("linked|pass|current|none disputed")
	w.edit("src/add.py")
	w.run("windows.xml", add)
	w.want("linked|pass|current|none fixed, gate holds")
}

func TestAnOldReportSettlesNoFailure(t *testing.T) {
	w := newWorld(t, trackAll)
	w.run("a.xml", add+"=fail")
	old := w.run("a.xml", add)
	old.OlderReport, w.results[old.ID][0].Early = true, true
	w.want("linked|pass|unknown|none disputed")
}

func TestAFailureOutsideAnyCaseStandsWhileItsResultsDo(t *testing.T) {
	w := newWorld(t, trackAll+scopeR1)
	w.run("a.xml", add, sub).Failures = []string{"teardown failed"}
	w.want("linked|pass|current|none")
	w.run("a.xml", sub)
	w.edit("src/sub.py")
	w.run("b.xml", sub)
	w.want("linked|pass|current|none vanished")
	w.run("a.xml", add, sub)
	w.want("linked|pass|current|none, gate holds")
}

func TestARequirementsOwnFilesIncludeThoseOfItsTests(t *testing.T) {
	w := newWorld(t, trackAll+scopeR1)
	w.run("a.xml", add, sub)
	w.sign("R1", Accepted)
	w.edit("src/sub.py")
	w.edit("tests/test_b.py")
	w.want("linked|pass|current|accepted, gate holds")
	delete(w.files, "tests/test_a.py")
	if r := w.board().Requirements[0]; r.Freshness != Stale || !slices.Equal(r.Changed, []string{"tests/test_a.py"}) {
		t.Errorf("got %s, by %q", r.Freshness, r.Changed)
	}
}

func TestNarrowingWhatIsTrackedRevivesNothing(t *testing.T) {
	for _, narrowed := range []string{"tracked = ['tests/**']", "tracked = []", trackAll + "[requirements.R1]\ntracked = ['src/sub.py']"} {
		w := newWorld(t, trackAll)
		w.run("a.xml", add)
		w.sign("R1", Accepted)
		w.edit("src/add.py")
		w.settings = narrowed
		w.want("linked|pass|stale|stale")
	}
	w := newWorld(t, trackAll)
	w.run("a.xml", add)
	w.sign("R1", Accepted)
	w.settings += scopeR1
	w.want("linked|pass|current|accepted, gate holds")
}

func TestWithNothingTrackedNothingIsCurrent(t *testing.T) {
	w := newWorld(t, "")
	w.run("a.xml", add)
	w.want("linked|pass|unknown|none")
	wantIn(t, w.board().Chat(), "nothing is tracked", "❔ R1")
}

func TestAnAcceptanceLapsesWithItsTestsAndARejectionDoesNot(t *testing.T) {
	for name, change := range map[string]func(*world){
		"a new link": func(w *world) {
			w.links.Linked = append(w.links.Linked, Link{Requirement: "R1", Test: sub, Claimed: true})
		},
		"an unlink": func(w *world) { w.links.Linked = w.links.Linked[1:] },
		"a failure": func(w *world) { w.run("a.xml", add+"=error") },
		"a skip":    func(w *world) { w.run("a.xml", add+"=skipped") },
		"tampering": func(w *world) { w.altered = true },
	} {
		for decision, want := range map[Review]Review{Accepted: ReviewStale, Rejected: Rejected} {
			w := newWorld(t, trackAll)
			w.run("a.xml", add, sub)
			w.sign("R1", decision)
			change(w)
			if got := w.board().Requirements[0].Review; got != want {
				t.Errorf("%s after it was %s: got %s", name, decision, got)
			}
			if w.edit("src/add.py"); w.board().Requirements[0].Review != ReviewStale {
				t.Errorf("it is still %s after an edit", decision)
			}
		}
	}
}

func TestAPartialRunHidesNoUnlinkedFailure(t *testing.T) {
	w := newWorld(t, trackAll)
	w.run("a.xml", add, sub, "other=fail")
	w.run("a.xml", add, sub)
	wantIn(t, w.board().Rebuttal(), "1 other test failing")

	w = newWorld(t, trackAll)
	w.run("a.xml", add, sub, "deleted=fail")
	w.edit("tests/test_a.py")
	w.run("a.xml", add, sub)
	if against := w.board().Rebuttal(); against != "" {
		t.Errorf("a deleted test still counts: %s", against)
	}
}

func TestAFailingSubtestIsCountedOnce(t *testing.T) {
	w := newWorld(t, trackAll)
	w.run("a.xml", "p::TestA=fail", "p::TestA/x=fail", "p::TestB=fail", "p::TestB/x")
	wantIn(t, strings.Join(w.board().Warnings, "\n"), "2 tests", "p::TestA/x and p::TestB")
}

func TestARunAfreshReplacesEverySuite(t *testing.T) {
	w := newWorld(t, trackAll)
	w.run("old runner.tap", "R1 adds=fail").Failures = []string{"bailed out"}
	w.run("a.xml", add, sub).Complete = true
	w.want("linked|fail|current|none")
	w.run("a.xml", add, sub).Afresh = true
	w.want("linked|pass|current|none, gate holds")
}

func TestTestsVanishOnlyFromTheirOwnSuite(t *testing.T) {
	w := newWorld(t, trackAll)
	w.run("unit-monday.trx", "a", "b", "c")
	w.run("browser.xml", "x", "y")
	next := *w.run("unit-tuesday.trx", "a", "b")
	if vanished := w.standing(w.runs[:2]).Add(next, w.results[next.ID]); !slices.Equal(vanished, []string{"c"}) {
		t.Errorf("got %q", vanished)
	}
}

func TestEachRuleOfTheGateCanFail(t *testing.T) {
	for rule, spoil := range map[string]func(*world){
		"linked":    func(w *world) { w.links.Linked[0].Partial = true },
		"pass":      func(w *world) { w.results["run1"][0].Outcome = report.Skipped },
		"current":   func(w *world) { w.edit("src/add.py") },
		"steady":    func(w *world) { w.results["run1"][0].Flaky = true },
		"witnessed": func(w *world) { w.runs[0].Witnessed = false },
		"accepted":  func(w *world) { w.signoffs = w.signoffs[1:] },
	} {
		w, policy := newWorld(t, trackAll), Policy{Require: []string{rule}}
		w.run("a.xml", add, sub).Witnessed = true
		w.sign("R1", Accepted)
		w.sign("R2", Accepted)
		if v := policy.Judge(w.board()); !v.OK {
			t.Errorf("%s: a sound board has the breaches %+v", rule, v.Breaches)
		}
		spoil(w)
		if v := policy.Judge(w.board()); v.OK || v.Breaches[0].Rule != rule || v.Breaches[0].Requirement != "R1" {
			t.Errorf("%s: got %+v", rule, v.Breaches)
		}
	}
}

// The model is the plainest reading of the gate: on today's files the test has
// passed, and it has not failed in any report that was not written again since.
func TestTheGateNeverHoldsWithoutAPassOnTodaysFiles(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		settings := rapid.SampledFrom([]string{trackAll, trackAll + scopeR1}).Draw(r, "settings")
		w := newWorld(t, settings)
		type seen struct{ files, outcome string }
		reports := map[string]seen{}
		passedOn := map[string]bool{}
		today := func() string {
			if settings == trackAll {
				return w.files["src/add.py"] + "|" + w.files["src/sub.py"]
			}
			return w.files["src/add.py"]
		}
		r.Repeat(map[string]func(*rapid.T){
			"edit": func(r *rapid.T) {
				w.files[rapid.SampledFrom([]string{"src/add.py", "src/sub.py"}).Draw(r, "file")] = rapid.SampledFrom([]string{"", "x"}).Draw(r, "text")
			},
			"partial run": func(r *rapid.T) { w.run(rapid.SampledFrom([]string{"a", "b", "c"}).Draw(r, "path"), sub) },
			"run": func(r *rapid.T) {
				path, outcome := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(r, "path"), rapid.SampledFrom([]string{"pass", "fail", "skipped"}).Draw(r, "outcome")
				if w.run(path, add+"="+outcome); outcome != "skipped" {
					reports[path] = seen{today(), outcome}
				}
				passedOn[today()] = passedOn[today()] || outcome == "pass"
			},
			"": func(r *rapid.T) {
				sound := passedOn[today()]
				for _, last := range reports {
					sound = sound && last != seen{today(), "fail"}
				}
				if b := w.board(); !sound && (Policy{Except: []string{"R2"}}.Judge(b).OK || strings.Contains(b.Chat(), "✅ R1")) {
					r.Fatalf("it is green: %+v", b.Requirements[0])
				}
			},
		})
	})
}

func TestAnotherBranchOnlyFillsTheGaps(t *testing.T) {
	w := newWorld(t, trackAll)
	w.branch = "main"
	w.run("a.xml", add+"=fail")
	w.branch = "fix"
	w.edit("src/add.py")
	w.run("a.xml", add, sub)
	w.branch, w.files["src/add.py"] = "main", ""
	if b := w.board(); b.Requirements[0].Outcome != report.Fail || b.Requirements[0].Freshness != Current || b.Requirements[1].Freshness != Stale {
		t.Errorf("got %s", b.Chat())
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	w := newWorld(t, trackAll)
	w.links.Linked[0].Test = "a|b`<img>"
	w.run("a.xml", "a|b`<img>=fail")
	w.results["run1"][0].Message = "@team\n# [see](http://x) <script>"
	b := w.board()
	for _, text := range []string{b.Markdown(w.runs), Policy{}.Judge(b).Markdown(b)} {
		if wantIn(t, text, "| R1 | It adds | a\\|b\\`&lt;img&gt; | fail | current | not reviewed |"); strings.Contains(text, "<script") || strings.Contains(text, "@team") || strings.Contains(text, "\n# [") {
			t.Errorf("a message got through:\n%s", text)
		}
	}
}

func TestAGoTestsPassDoesNotSpeakForSubtestsThatDidNotRun(t *testing.T) {
	const split, easy, hard = "m::TestSplit", "m::TestSplit/easy", "m::TestSplit/hard"
	w := newWorld(t, trackAll)
	w.links.Linked[0].Test = split
	w.run("all", split+"=fail", easy, hard+"=fail")
	if n := w.board().UnlinkedFailing; n != 0 {
		t.Errorf("%d failing tests are said to be linked to nothing", n)
	}
	w.edit("src/add.py")
	w.run("some", split, easy)
	w.want("linked|fail|stale|none fixed")
	w.run("all", split, easy, hard)
	w.edit("src/add.py")
	w.run("some", split, easy)
	w.want("linked|pass|stale|none fixed")
	wantIn(t, Policy{}.Judge(w.board()).Breaches[0].Message, hard+" has vanished", "--complete")
	w.run("all", split, easy, hard+"-renamed")
	w.want("linked|pass|current|none fixed, gate holds")

	w = newWorld(t, trackAll)
	w.links.Linked[0].Test = split
	w.run("all", split, easy, hard, hard+"/a=skipped")
	w.want("linked|pass|current|none, gate holds")
	w.run("all", split, easy+"=skipped", hard, hard+"/a=skipped")
	w.want("linked|skipped|current|none")
}

func TestARunThatWasCutShortFailsOutsideAnyCase(t *testing.T) {
	goEvents := func(events ...string) string {
		return `{"Package":"m","Action":` + strings.Join(events, "}\n"+`{"Package":"m","Action":`) + "}\n"
	}
	const run, fail = `"run","Test":"TestA"`, `"fail","Test":"TestA"`
	for text, want := range map[string]string{
		`<testsuite><testcase classname="" name="" time="0" status="skipped"/></testsuite>`:                                  "",
		`<testsuite name="pytest"><testcase time="0.000" /></testsuite>`:                                                     "was interrupted",
		`<testsuite><testcase classname="" name="tests.test_a"><error message="collection failure"/></testcase></testsuite>`: "tests.test_a could not be collected",
		goEvents(run, `"output","Test":"TestA","Output":"panic: boom\n"`, fail, `"fail"`):                                    "stopped early",
		goEvents(run, `"fail"`): "stopped early",
		goEvents(run, `"output","Test":"TestA","Output":"    a_test.go:1: panic: boom\n"`, fail, `"fail"`): "",
	} {
		r, err := ReadReports([]ReportFile{{Name: "report", Data: []byte(text)}}, false, time.Time{})
		if got := strings.Join(r.Failures, ""); err != nil || !strings.Contains(got, want) || want == "" && got != "" || Count(r.Results).Pass > 0 {
			t.Errorf("%s: got %q and %s (%v), want %q", text, got, Count(r.Results), err, want)
		}
	}
}
