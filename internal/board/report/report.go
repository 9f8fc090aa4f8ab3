// Package report reads the reports that test runners write: JUnit XML, TRX,
// NUnit 2 and 3, TAP and the output of go test -json.
//
// [Read] tells the format from the contents. It counts cases and never trusts a
// header's totals. A report that is cut off or malformed is refused whole, so
// that the half which was written cannot pass for a run.
package report

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tieout/tieout/internal/problem"
)

// Outcome is what a test did.
type Outcome string

// The outcomes. No report holds NotRun; it is the outcome of a test that none holds.
const (
	Pass    Outcome = "pass"
	Skipped Outcome = "skipped"
	NotRun  Outcome = "not run"
	Error   Outcome = "error"
	Fail    Outcome = "fail"
)

var bestFirst = []Outcome{Pass, Skipped, NotRun, Error, Fail}

// WorseThan orders outcomes: fail, error, not run, skipped, pass.
func (o Outcome) WorseThan(other Outcome) bool {
	return slices.Index(bestFirst, o) > slices.Index(bestFirst, other)
}

// Failing reports whether o is a failure or an error.
func (o Outcome) Failing() bool { return o == Fail || o == Error }

// Case is one result in a report. Its JSON is stored.
type Case struct {
	// ID is "class::name", or the name alone where there is no class.
	ID      string  `json:"test_id"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message"`
	// File is where the runner says that the test is.
	File string `json:"file,omitempty"`
	// Flaky says that it passed only on a retry. Message is then of the failed attempt.
	Flaky bool `json:"flaky,omitempty"`
	// Inner is a subtest or data row that another case sums up. It can be linked, and is not counted.
	Inner bool `json:"inner,omitempty"`
}

// Report is what one file holds.
type Report struct {
	// Format is junit, trx, nunit, tap or go-test-json.
	Format string
	Cases  []Case
	// Failures are those outside any case, such as a build that failed.
	Failures []string
	// Notes are oddities that fail nothing.
	Notes []string
	// Dated says that the report tells when it ran, so that no two runs write the same bytes.
	Dated bool
}

// MaxMessage is how many characters of a message are kept.
const MaxMessage = 2000

// NotAReport is the code of the error for a file in none of the formats.
const NotAReport = "not_a_report"

// Read reads a report in any of the formats.
func Read(data []byte) (Report, error) {
	text := decode(data)
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return Report{}, cutOff("it is empty")
	case start[0] == '<':
		return readXML(text)
	case isGoTest(text):
		return readGoTest(text)
	case isTAP(text):
		return readTAP(text)
	}
	return Report{}, notAReport("it is in no format that tieout reads")
}

// Recognises reports whether the first part of a file is that of a report, whole or not.
func Recognises(start []byte) bool {
	_, err := Read(start)
	return len(bytes.TrimSpace(start)) > 0 && problem.Code(err) != NotAReport
}

// IsXML reports whether [Read] would take data for XML.
func IsXML(data []byte) bool {
	const enough = 256
	return bytes.HasPrefix(bytes.TrimSpace(decode(data[:min(len(data), enough)])), []byte("<"))
}

func notAReport(why string) error {
	return problem.New(NotAReport, "%s", why).
		WithHint("the formats are JUnit XML, TRX, NUnit, TAP and the output of go test -json")
}

func cutOff(format string, args ...any) error {
	return problem.New("bad_report", "the report is cut off or malformed, so none of it was used: %s", fmt.Sprintf(format, args...)).
		WithHint("let the tests finish, or run them again")
}

var declaredEncoding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)`)
})

// decode returns UTF-8. The bytes outrank an XML declaration, which .NET often gets wrong.
func decode(data []byte) []byte {
	fallback := textunicode.UTF8.NewDecoder()
	if declared := declaredEncoding().FindSubmatch(data); declared != nil && !utf8.Valid(data) && !bytes.HasPrefix(bytes.ToLower(declared[1]), []byte("utf")) {
		if encoding, err := htmlindex.Get(string(declared[1])); err == nil {
			fallback = encoding.NewDecoder()
		}
	}
	// These decoders replace what they cannot read; they do not fail.
	text, _, _ := transform.Bytes(textunicode.BOMOverride(fallback), data)
	// Among line feeds, a carriage return is a test's own output, such as a progress bar.
	if !bytes.Contains(bytes.TrimSpace(text), []byte("\n")) {
		return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text
}

func testID(class, name string) string {
	class, name = strings.TrimSpace(class), strings.TrimSpace(name)
	if class == "" {
		return name
	}
	return class + "::" + name
}

var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\x1b\uFFFD]\\[[0-9;]*m|#x1B\\[[0-9;]*m") })

// tidy makes a runner's words fit to be stored and shown.
func tidy(message string) string {
	if message == "" {
		return ""
	}
	message = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, colourCodes().ReplaceAllString(message, ""))
	message = strings.TrimSpace(message)
	if runes := []rune(message); len(runes) > MaxMessage {
		return string(runes[:MaxMessage])
	}
	return message
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

// fail notes a failure outside any case.
func (r *Report) fail(what, message string) {
	if message = tidy(message); message != "" {
		what += ": " + message
	}
	r.Failures = append(r.Failures, what)
}

func anyFailing(cases []Case) bool {
	return slices.ContainsFunc(cases, func(c Case) bool { return c.Outcome.Failing() })
}

var errTooDeep = errors.New("it is nested too deeply")

// maxDepth bounds the nesting of suites and subtests.
const maxDepth = 200
