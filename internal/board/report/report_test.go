package report

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/tieout/tieout/internal/problem"
)

// summary writes a report as its cases, each "id=outcome(message)", and a "!" for each failure outside them.
func summary(r Report) string {
	var parts []string
	for _, c := range r.Cases {
		part := strings.TrimSuffix(fmt.Sprintf("%s=%s(%s)", c.ID, c.Outcome, c.Message), "()")
		if c.Flaky {
			part += " flaky"
		}
		if c.Inner {
			part += " inner"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ") + strings.Repeat("!", len(r.Failures))
}

func suite(cases string) string { return "<testsuite>" + cases + "</testsuite>" }

// events writes go test's output from lines of "action test output", in the package p.
func events(lines ...string) (text string) {
	for _, line := range lines {
		fields := append(strings.SplitN(line, " ", 3), "", "")
		text += fmt.Sprintf(`{"Action":%q,"Package":"p","Test":%q,"Output":%q}`+"\n", fields[0], fields[1], fields[2])
	}
	return text
}

var samples = []struct{ name, text, want string }{
	{"nested suites", `<testsuites><testsuite><testsuite><testcase classname=" c " name="a"/></testsuite><testcase name="b"/></testsuite></testsuites>`, "c::a=pass; b=pass"},
	{"the worst child", suite(`<testcase name="a"><skipped/><error message="e"/><failure>first` + "\n" + `second</failure><error/></testcase>`), "a=fail(first)"},
	{"repeats", suite(`<testcase name="a"><failure/></testcase><testcase name="a"/>`), "a=fail; a=pass"},
	{"retries", suite(`<testcase name="a"><flakyFailure message="m"/></testcase><testcase name="b"><failure/><rerunFailure/></testcase>`), "a=pass(m) flaky; b=fail"},
	{"a header that counts retries", `<testsuite failures="1"><testcase name="a"><flakyError/></testcase></testsuite>`, "a=pass flaky"},
	{"statuses", suite(`<testcase name="a" status="notrun"><skipped message="m"/></testcase><testcase name="b" status="timeout"/><testcase name="c" status="failed"><skipped/></testcase>`), "a=skipped(m); b=error; c=fail"},
	{"an error under a suite", suite(`<error message="setup"/><testcase name="a"/>`), "a=pass!"},
	{"a failure in the header alone", `<testsuites errors="1"><testsuite><testcase name="a"/></testsuite></testsuites>`, "a=pass!"},
	{"colours", suite("<testcase name=\"a\"><failure message=\"&#27;[31mred\x1b[0m\"/></testcase>"), "a=fail(red)"},
	{"Latin-1 and a DTD", `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE testsuite SYSTEM "x.dtd">` + suite("<testcase name=\"\xe9\"/>"), "é=pass"},
	{"two reports in a file", suite(`<testcase name="a"/>`) + suite(`<testcase name="b"><error/></testcase>`), "a=pass; b=error"},

	{"TRX", "\uFEFF" + `<TestRun xmlns="x"><Results><UnitTestResult testId="1" testName="N.C.A" outcome="Failed"><Output><ErrorInfo><Message>m</Message></ErrorInfo></Output>
		<InnerResults><UnitTestResult testName="A (1)" outcome="Passed"/></InnerResults></UnitTestResult><UnitTestResult testName="B" outcome="NotExecuted"/><UnitTestResult testName="C"/></Results>
		<TestDefinitions><UnitTest id="1"><TestMethod className="N.C, N.Tests"/></UnitTest></TestDefinitions></TestRun>`, "N.C::A=fail(m); N.C::A (1)=pass inner; B=skipped; C=error"},
	{"TRX of a crashed host", `<TestRun><Results><UnitTestResult testName="A" outcome="Passed"/></Results><ResultSummary outcome="Failed"/></TestRun>`, "A=pass!"},
	{"NUnit 3", `<test-run result="Failed"><test-suite result="Failed" site="TearDown"><test-case name="A(1.5)" fullname="N.C.A(1.5)" result="Passed"/>
		<test-case name="B" classname="N.C" result="Failed" label="Error"/></test-suite></test-run>`, "N.C::A(1.5)=pass; N.C::B=error!"},
	{"NUnit 2", `<test-results><test-suite><results><test-case name="N.C.A(1.5)" result="Failure"><failure><message>m</message></failure></test-case>
		<test-case name="N.C.B" executed="False"/></results></test-suite></test-results>`, "N.C::A(1.5)=fail(m); N.C::B=skipped"},

	{"TAP", "1..5\r\nok 1 - a \\# b\r\nnot ok 2 b # TODO later\r\nok 3 # SKIP\r\nnot ok 4 - d # skip\r\n# why\r\nok 5 e # time=3ms", "a # b=pass; b=skipped(later); test 3=skipped; d=fail(why); e=pass"},
	{"TAP with subtests", "TAP version 14\n    not ok 1 - in\n      ---\n      error: |-\n        ok 9\n      ...\n    1..1\nnot ok 1 - out\n1..1\n", "out::in=fail(ok 9) inner; out=fail"},
	{"TAP in colour", "1..2\n\x1b[32mok 1 - a\x1b[0m\n\x1b[1;31mnot ok\x1b[0m 2 - b\n", "a=pass; b=fail"},
	{"TAP short of its plan", "1..2\nok 1 - a\n", "a=pass!"},
	{"TAP that bails out", "ok 1 - a\nBAIL OUT! no disk\n1..1\n", "a=pass!"},

	{"go test", events("start", "run A", "run A/b", "output A/b     a_test.go:3: m\n", "output A/b --- FAIL: A/b\n", "fail A/b", "fail A", "run B", "skip B", "fail"), "p::A=fail; p::A/b=fail(a_test.go:3: m); p::B=skipped"},
	{"a Go test that never ends", events("run A", "output A panic", "fail"), "p::A=fail(the test never ended\npanic)!"},
	{"a Go package that fails alone", events("run A", "pass A", "fail"), "p::A=pass!"},
	{"a Go build that fails in plain text", "FAIL\tq [build failed]\n" + events("run A", "pass A", "pass"), "p::A=pass!"},
}

func TestDialects(t *testing.T) {
	for _, s := range samples {
		if r, err := Read([]byte(s.text)); err != nil || summary(r) != s.want {
			t.Errorf("%s: got %q (%v), want %q", s.name, summary(r), err, s.want)
		}
		oldMac := strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(s.text)
		if r, err := Read([]byte(oldMac)); err != nil || summary(r) != s.want {
			t.Errorf("%s with lines that end in CR: got %q (%v)", s.name, summary(r), err)
		}
		if utf8.ValidString(s.text) { // as Windows PowerShell redirects it
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.TrimPrefix(s.text, "\uFEFF"))
			if r, err := Read([]byte(wide)); err != nil || summary(r) != s.want {
				t.Errorf("%s in UTF-16: got %q (%v)", s.name, summary(r), err)
			}
		}
	}
}

func TestACarriageReturnInATestsOutputEndsNoLine(t *testing.T) {
	if r, err := Read([]byte("1..1\nok 1 a\n# 50%\rok so far\n")); err != nil || len(r.Cases) != 1 || len(r.Failures) > 0 {
		t.Errorf("got %+v (%v)", r, err)
	}
}

func TestAStrayByteSpoilsNoOtherLetter(t *testing.T) {
	r, err := Read([]byte("\uFEFF" + suite("<testcase name=\"café\"><system-out>\xff</system-out></testcase>")))
	if err != nil || summary(r) != "café=pass" {
		t.Errorf("got %q (%v)", summary(r), err)
	}
}

func TestAReportThatIsCutOffNeverPasses(t *testing.T) {
	for _, whole := range []string{
		`<testsuites><testsuite><testcase name="a"/></testsuite><testsuite><testcase name="b"><failure/></testcase></testsuite></testsuites>`,
		`<TestRun><Results><UnitTestResult outcome="Passed"/><UnitTestResult outcome="Failed"/></Results></TestRun>`,
		"1..2\nok 1 - a\nnot ok 2 - b\n", "ok 1 - a\nnot ok 2 - b\n1..2\n",
		events("start", "run A", "pass A", "run B", "fail B", "fail"),
	} {
		for n := range len(whole) {
			if r, err := Read([]byte(whole[:n])); err == nil && len(r.Failures) == 0 && !anyFailing(r.Cases) {
				t.Errorf("%q passes: %s", whole[:n], summary(r))
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"": "bad_report", "ok 1 - a\n": "bad_report", suite("") + "<log/>": "bad_report", strings.Repeat("<testsuite>", 300) + strings.Repeat("</testsuite>", 300): "bad_report",
		`<!DOCTYPE t [<!ENTITY a "b">]>` + suite(""): "unsafe_report",
		"<coverage/>": NotAReport, "ok  \tp\t0.1s\n": NotAReport, `{"Action":"s3:GetObject"}`: NotAReport,
	} {
		if _, err := Read([]byte(text)); problem.Code(err) != want {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range samples {
		f.Add([]byte(s.text))
	}
	f.Add([]byte(suite(`<testcase><failure message="` + strings.Repeat("é", MaxMessage+1) + `"/></testcase>`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Read(data)
		if err != nil && (len(r.Cases) > 0 || problem.Code(err) == "") {
			t.Errorf("got %d cases with the error %v", len(r.Cases), err)
		}
		for _, c := range r.Cases {
			if c.Outcome == "" || c.Outcome == NotRun || !utf8.ValidString(c.ID+c.Message) || utf8.RuneCountInString(c.Message) > MaxMessage {
				t.Errorf("got %+v", c)
			}
		}
	})
}
