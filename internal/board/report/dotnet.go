package report

import (
	"cmp"
	"strings"
)

func (r *Report) readTRX(run *element) {
	r.Format, r.Dated = "trx", run.child("Times") != nil
	classes := map[string]string{}
	for _, test := range run.child("TestDefinitions").all() {
		// MSTest follows the class with its assembly.
		classes[test.attr("id")], _, _ = strings.Cut(test.child("TestMethod").attr("className"), ", ")
	}
	var read func(results *element, class string, inner bool)
	read = func(results *element, class string, inner bool) {
		for _, result := range results.all() {
			class := cmp.Or(classes[result.attr("testId")], class)
			r.Cases = append(r.Cases, Case{
				ID:      testID(class, strings.TrimPrefix(result.attr("testName"), class+".")),
				Outcome: trxOutcome(result.attr("outcome")),
				Message: tidy(result.child("Output", "ErrorInfo", "Message").content()),
				Inner:   inner,
			})
			read(result.child("InnerResults"), class, true)
		}
	}
	read(run.child("Results"), "", false)

	summary := run.child("ResultSummary")
	stopped := summary.attr("outcome") == "Aborted" || summary.attr("outcome") == "Timeout"
	if stopped || !anyFailing(r.Cases) && (summary.attr("outcome") == "Failed" || summary.attr("outcome") == "Error" || summary.child("Counters").count("failed") > 0) {
		message := ""
		for _, info := range summary.child("RunInfos").all() {
			if info.attr("outcome") == "Error" {
				message = info.child("Text").content()
			}
		}
		r.fail("the run failed outside any case", message)
	}
}

func trxOutcome(word string) Outcome {
	switch word {
	case "Passed", "PassedButRunAborted", "Completed", "Warning":
		return Pass
	case "Failed":
		return Fail
	case "NotExecuted", "Inconclusive", "Pending":
		return Skipped
	}
	return Error // which is also what the format means by no outcome
}

// readNUnit reads versions 2 and 3, which differ in their words but not in their shape.
func (r *Report) readNUnit(root *element) {
	r.Format, r.Dated = "nunit", root.attr("start-time") != "" || root.attr("date") != ""
	r.readFixture(root)
}

func (r *Report) readFixture(suite *element) {
	cases, failures := len(r.Cases), len(r.Failures)
	for _, child := range suite.children {
		switch child.name {
		case "test-case":
			r.Cases = append(r.Cases, Case{ID: nunitID(child), Outcome: nunitOutcome(child), Message: tidy(nunitMessage(child))})
		case "test-suite", "results":
			r.readFixture(child)
		}
	}
	failed := suite.attr("result") != "" && nunitOutcome(suite).Failing() || suite.count("failures")+suite.count("errors")+suite.count("failed") > 0
	if failed && (suite.attr("site") == "TearDown" || len(r.Failures) == failures && !anyFailing(r.Cases[cases:])) {
		r.fail(cmp.Or(suite.attr("fullname"), suite.attr("name"), "the run")+" failed outside any case", nunitMessage(suite))
	}
}

func nunitMessage(e *element) string {
	return cmp.Or(e.child("failure", "message"), e.child("reason", "message")).content()
}

func nunitID(e *element) string {
	full, name := e.attr("fullname"), e.attr("name")
	if class, found := strings.CutSuffix(full, "."+name); found {
		return testID(class, name) // unlike classname, this has the fixture's arguments
	}
	if class := e.attr("classname"); class != "" {
		return testID(class, name)
	}
	// Version 2 has only the whole name, whose arguments may hold dots.
	depth, dot := 0, -1
	for i, c := range name {
		switch {
		case c == '(' || c == '<':
			depth++
		case c == ')' || c == '>':
			depth--
		case c == '.' && depth == 0:
			dot = i
		}
	}
	return testID(name[:max(dot, 0)], name[dot+1:])
}

func nunitOutcome(e *element) Outcome {
	switch e.attr("label") {
	case "Error", "Invalid", "Cancelled":
		return Error
	}
	switch e.attr("result") {
	case "Passed", "Success", "Warning":
		return Pass
	case "Failed", "Failure":
		return Fail
	case "Skipped", "Ignored", "Inconclusive", "Explicit":
		return Skipped
	case "": // before version 2.5
		switch {
		case strings.EqualFold(e.attr("executed"), "false"):
			return Skipped
		case strings.EqualFold(e.attr("success"), "true"):
			return Pass
		}
		return Fail
	}
	return Error
}
