package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

type goEvent struct {
	Time, Action, Package, Test, Output string
	// ImportPath names a build, and FailedBuild the build that kept a package from running.
	ImportPath, FailedBuild string
}

var goAction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"Action": ?"(start|run|pause|cont|pass|bench|fail|output|skip|build-\w+)"`)
})

func isGoTest(text []byte) bool {
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte(`{"Time":`)) || bytes.HasPrefix(line, []byte("{")) && goAction().Match(line) {
			return true
		}
	}
	return false
}

// goPackage is a package whose tests have not ended.
type goPackage struct {
	// running gives the place among the cases of each test that has started and not ended.
	running map[string]int
	// output is by test, and under "" for the package itself.
	output map[string]string
	failed bool
	// panicked is the line with which a panic or a timeout was told.
	panicked string
}

type goReader struct {
	Report
	packages map[string]*goPackage
	builds   map[string]string
}

func readGoTest(text []byte) (Report, error) {
	g := goReader{Report{Format: "go-test-json"}, map[string]*goPackage{}, map[string]string{}}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !bytes.HasPrefix(line, []byte("{")) {
			// Before Go 1.24 a failed build was told in plain text.
			if bytes.HasPrefix(line, []byte("FAIL")) && bytes.Contains(line, []byte(" failed]")) {
				g.fail("a package failed outside any test", string(line))
			}
			continue
		}
		var e goEvent
		if err := json.Unmarshal(line, &e); err != nil {
			return Report{}, cutOff("line %d is not a whole event", number)
		}
		g.read(e)
	}
	if unfinished := slices.Sorted(maps.Keys(g.packages)); len(unfinished) > 0 {
		return Report{}, cutOff("the package %s never ends", cmp.Or(unfinished[0], "under test"))
	}
	return g.Report, nil
}

func (g *goReader) read(e goEvent) {
	g.Dated = g.Dated || e.Time != ""
	if strings.HasPrefix(e.Action, "build-") {
		g.builds[e.ImportPath] = withOutput(g.builds[e.ImportPath], e.Output)
		return
	}
	p := g.packages[e.Package]
	if p == nil {
		if e.Action == "output" && e.Test == "" && strings.HasPrefix(e.Output, "coverage:") {
			return // may follow the package's end
		}
		p = &goPackage{running: map[string]int{}, output: map[string]string{}}
		g.packages[e.Package] = p
	}
	switch e.Action {
	case "run":
		g.start(p, e)
	case "output":
		if strings.HasPrefix(e.Output, "panic: ") {
			p.panicked = cmp.Or(p.panicked, e.Output)
		}
		p.output[e.Test] = withOutput(p.output[e.Test], e.Output)
	case "pass", "bench":
		g.end(p, e, Pass)
	case "fail":
		g.end(p, e, Fail)
	case "skip":
		g.end(p, e, Skipped)
	}
}

// start adds a test as failed, which it stays unless it ends otherwise.
func (g *goReader) start(p *goPackage, e goEvent) {
	p.running[e.Test] = len(g.Cases)
	g.Cases = append(g.Cases, Case{ID: testID(e.Package, e.Test), Outcome: Fail})
}

func (g *goReader) end(p *goPackage, e goEvent, outcome Outcome) {
	if e.Test == "" {
		g.endPackage(p, e, outcome)
		return
	}
	if _, started := p.running[e.Test]; !started {
		g.start(p, e)
	}
	c := &g.Cases[p.running[e.Test]]
	if c.Outcome = outcome; outcome != Pass {
		c.Message = tidy(p.output[e.Test])
	}
	p.failed = p.failed || outcome == Fail
	delete(p.running, e.Test)
	delete(p.output, e.Test)
}

func (g *goReader) endPackage(p *goPackage, e goEvent, outcome Outcome) {
	for test, at := range p.running {
		if strings.HasPrefix(test, "Benchmark") && outcome == Pass { // a benchmark has no event for its end
			g.Cases[at].Outcome = Pass
			continue
		}
		g.Cases[at].Message, p.failed = tidy("the test never ended\n"+cmp.Or(p.output[test], p.output[""])), true
	}
	if outcome == Fail && !p.failed {
		g.fail("the package "+e.Package+" failed outside any test", cmp.Or(g.builds[e.FailedBuild], p.output[""]))
	} else if outcome == Fail && (p.panicked != "" || len(p.running) > 0) {
		g.fail("the package "+e.Package+" stopped early, so some of its tests may not have run", p.panicked)
	}
	delete(g.packages, e.Package)
}

// withOutput adds a line to what a test has said, leaving out the runner's own.
func withOutput(said, line string) string {
	trimmed := strings.TrimLeft(line, " \t")
	if len(said) > MaxMessage || strings.HasPrefix(trimmed, "=== ") || strings.HasPrefix(trimmed, "--- ") {
		return said
	}
	return said + trimmed
}
