package report

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/say"
)

var (
	tapSign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(TAP version \d|1\.\.\d+\s*(#|$)|(not )?ok \d+\b)`)
	})
	tapPlan      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^1\.\.(\d+)\s*(#.*)?$`) })
	tapPoint     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(not )?ok(?:$|\s+)(\d+\b)?\s*(?:-(?:\s+|$))?(.*)$`) })
	tapDirective = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:^|\s)#\s*(skip\S*|todo\b|time=\S*)\s*(.*)$`) })
)

func isTAP(text []byte) bool { return tapSign().Match(uncoloured(text)) }

// uncoloured is for a runner that takes its output for a terminal's.
func uncoloured(text []byte) []byte {
	if bytes.IndexByte(text, '\x1b') < 0 {
		return text
	}
	return colourCodes().ReplaceAll(text, nil)
}

// subtestIndent is how much deeper than its parent a subtest stands.
const subtestIndent = 4

type tapReader struct {
	Report
	// indents has the indent of each case.
	indents []int
	// planned is the sum of the plans, and points the number of top-level tests.
	planned, points int
	hasPlan, bailed bool
}

func readTAP(text []byte) (Report, error) {
	t := tapReader{Report: Report{Format: "tap"}}
	lines := strings.Split(strings.ReplaceAll(string(uncoloured(text)), "\r\n", "\n"), "\n")
	for i := 0; i < len(lines) && !t.bailed; i++ {
		line := strings.TrimSpace(lines[i])
		indent := len(lines[i]) - len(strings.TrimLeft(lines[i], " "))
		if indent > maxDepth*subtestIndent {
			continue
		}
		if point := tapPoint().FindStringSubmatch(line); point != nil && indent%subtestIndent == 0 {
			t.readPoint(indent, point[1] == "", point[2], point[3])
			i += t.readDiagnosis(lines[i+1:])
		} else if plan := tapPlan().FindStringSubmatch(line); plan != nil && indent == 0 {
			n, _ := strconv.Atoi(plan[1]) // one too large to read cannot be met either
			t.planned, t.hasPlan = t.planned+n, true
		} else if word, why, _ := strings.Cut(line, "!"); strings.EqualFold(word, "Bail out") {
			t.bailed = true
			t.fail("the run bailed out, which is a failure outside any case", why)
		}
	}
	switch {
	case t.bailed:
	case !t.hasPlan:
		return Report{}, cutOff("it has no plan, such as 1..%d", t.points)
	case t.planned != t.points:
		t.fail(fmt.Sprintf("the plan is for %s and %d ran, which is a failure outside any case", say.Count(t.planned, "test"), t.points), "")
	}
	return t.Report, nil
}

func (t *tapReader) readPoint(indent int, ok bool, number, description string) {
	c := Case{Outcome: Fail, Inner: indent > 0}
	if ok {
		c.Outcome = Pass
	}
	if at := tapDirective().FindStringSubmatchIndex(description); at != nil {
		// SKIP excuses no failure; TODO does.
		if word := strings.ToLower(description[at[2]:at[3]]); word == "todo" || ok && strings.HasPrefix(word, "skip") {
			c.Outcome, c.Message = Skipped, tidy(description[at[4]:at[5]])
		}
		description = description[:at[0]]
	}
	if indent == 0 {
		t.points++
	}
	name := strings.NewReplacer(`\#`, "#", `\\`, `\`).Replace(strings.TrimSpace(description))
	c.ID = cmp.Or(name, "test "+cmp.Or(number, strconv.Itoa(t.points)))
	// A parent follows its subtests.
	for i := len(t.Cases) - 1; i >= 0 && t.indents[i] > indent; i-- {
		t.Cases[i].ID = testID(c.ID, t.Cases[i].ID)
	}
	t.Cases, t.indents = append(t.Cases, c), append(t.indents, indent)
}

// readDiagnosis reads the YAML block or the comments that follow a test, and returns how many lines they take.
func (t *tapReader) readDiagnosis(lines []string) (taken int) {
	var said []string
	if len(lines) > 0 && strings.HasPrefix(lines[0], " ") && strings.TrimSpace(lines[0]) == "---" {
		margin, _, _ := strings.Cut(lines[0], "-")
		for taken = 1; taken < len(lines) && (strings.HasPrefix(lines[taken], margin) || strings.TrimSpace(lines[taken]) == ""); taken++ {
			line := strings.TrimPrefix(lines[taken], margin)
			if strings.TrimRight(line, " ") == "..." {
				break
			}
			said = append(said, line)
		}
	} else {
		for ; taken < len(lines); taken++ {
			comment, isComment := strings.CutPrefix(strings.TrimSpace(lines[taken]), "#")
			if !isComment || strings.HasPrefix(comment, " Subtest") {
				break
			}
			said = append(said, strings.TrimSpace(comment))
		}
	}
	if c := &t.Cases[len(t.Cases)-1]; c.Outcome == Fail {
		c.Message = tidy(tapMessage(said))
	}
	return taken
}

// tapMessage picks the message from a diagnosis, or else gives all of it.
func tapMessage(lines []string) string {
	for i, line := range lines {
		key, value, _ := strings.Cut(line, ":")
		if key != "message" && key != "error" {
			continue
		}
		if value = strings.TrimSpace(value); !strings.HasPrefix(value, "|") && !strings.HasPrefix(value, ">") {
			if len(value) > 1 && strings.ContainsRune(`'"`, rune(value[0])) && value[0] == value[len(value)-1] {
				return value[1 : len(value)-1]
			}
			return value
		}
		var block []string
		for _, next := range lines[i+1:] {
			if next != "" && !strings.HasPrefix(next, " ") {
				break
			}
			block = append(block, strings.TrimSpace(next))
		}
		return strings.Join(block, "\n")
	}
	return strings.Join(lines, "\n")
}
