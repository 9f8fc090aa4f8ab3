package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/say"
)

func (r *Report) readJUnit(root *element) {
	r.Format = "junit"
	before := len(r.Cases)
	r.readSuite(root, "")
	if claimed, held := junitTotal(root), len(r.Cases)-before; claimed > 0 && claimed != held {
		r.Notes = append(r.Notes, fmt.Sprintf("the report's header counts %s, but it holds %d; the cases were counted", say.Count(claimed, "test"), held))
	}
}

// junitTotal is the number of tests that the outermost headers claim.
func junitTotal(suite *element) (total int) {
	if suite.attr("tests") != "" {
		return suite.count("tests")
	}
	for _, child := range suite.children {
		total += junitTotal(child)
	}
	return total
}

func (r *Report) readSuite(suite *element, file string) {
	r.Dated = r.Dated || suite.attr("timestamp") != ""
	name := "the report"
	if named := suite.attr("name"); named != "" {
		name = "the suite " + named
		if slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(named)) {
			file = named
		}
	}
	file = cmp.Or(suite.attr("file"), suite.attr("filepath"), file)
	cases, failures := len(r.Cases), len(r.Failures)
	for _, child := range suite.children {
		switch child.name {
		case "testcase":
			// A time is all that pytest writes of the test in which it is stopped. Jest's nameless tests have empty names.
			if len(child.attributes) == 1 && child.attr("time") != "" && len(child.children) == 0 {
				r.fail(name+" was interrupted, so some of its tests did not run", "")
				continue
			}
			r.readCase(child, file)
		case "failure", "error":
			r.fail(name+" failed outside any case", junitMessage(child))
		default:
			r.readSuite(child, file)
		}
	}
	// Surefire's header counts every attempt, so a retry explains it too.
	explained := len(r.Failures) > failures || slices.ContainsFunc(r.Cases[cases:], func(c Case) bool { return c.Outcome.Failing() || c.Flaky })
	if claimed := suite.count("failures") + suite.count("errors"); claimed > 0 && !explained {
		r.fail(fmt.Sprintf("%s counts %s outside any case", name, say.Count(claimed, "failure")), firstLine(suite.child("system-err").content()))
	}
}

func (r *Report) readCase(e *element, file string) {
	c := Case{ID: testID(e.attr("classname"), e.attr("name")), Outcome: junitStatus(e), File: cmp.Or(e.attr("file"), file)}
	var retried *element
	decided := false
	for _, child := range e.children {
		var outcome Outcome
		switch child.name {
		case "failure":
			outcome = Fail
		case "error":
			outcome = Error
		case "skipped":
			outcome = Skipped
		case "flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun":
			retried = cmp.Or(retried, child)
			continue
		default:
			continue
		}
		if outcome.WorseThan(c.Outcome) || !decided && (outcome.Failing() || outcome == c.Outcome) {
			c.Outcome, c.Message, decided = outcome, junitMessage(child), true
		}
	}
	if retried != nil && c.Outcome == Pass {
		c.Flaky, c.Message = true, junitMessage(retried)
	}
	if c.StandsForAFile() {
		r.fail("the tests of "+c.ID+" could not be collected", "")
	}
	r.Cases = append(r.Cases, c)
	for _, child := range e.children { // Node's runner nests the subtests of a test
		switch child.name {
		case "testcase":
			r.readCase(child, c.File)
		case "testsuite":
			r.readSuite(child, c.File)
		}
	}
}

// StandsForAFile reports whether a case is no test, but pytest's word that it could not load a file of them.
func (c Case) StandsForAFile() bool { return c.Outcome == Error && c.Message == "collection failure" }

// junitStatus is the outcome of a case that has no child to tell it.
func junitStatus(e *element) Outcome {
	for _, word := range []string{e.attr("status"), e.attr("result")} {
		switch strings.ToLower(word) {
		case "disabled", "notrun", "skipped", "ignored", "suppressed", "pending", "untested":
			return Skipped
		case "fail", "failed", "failure":
			return Fail
		case "error", "errored", "aborted", "broken", "cancelled", "canceled", "crashed", "interrupted", "timeout", "timedout", "undefined":
			return Error
		}
	}
	return Pass
}

func junitMessage(e *element) string {
	return cmp.Or(tidy(e.attr("message")), firstLine(tidy(e.content())))
}
