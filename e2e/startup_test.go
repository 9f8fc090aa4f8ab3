package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// Hooks start the binary twice for each tool call. Bytes stand in for time, which a busy machine would not repeat.
func TestPackagesDoLittleWhenTheProgramStarts(t *testing.T) {
	t.Parallel()
	const mostEach, mostInAll, unavoidable = 128 << 10, 2400 << 10, "github.com/xuri/excelize/v2"
	c := newProject(t, nil).command("version")
	c.Env = append(c.Env, "GODEBUG=inittrace=1")
	out, err := c.CombinedOutput()
	total := 0
	for line := range strings.Lines(string(out)) {
		var name, skipped string
		var size int
		if n, _ := fmt.Sscanf(line, "init %s %s ms, %s ms clock, %d bytes", &name, &skipped, &skipped, &size); n == 4 {
			total += size
		}
		if size > mostEach && name != unavoidable {
			t.Errorf("%s takes %d bytes to start; build that on first use", name, size)
		}
	}
	if err != nil || total == 0 || total > mostInAll {
		t.Errorf("all packages take %d bytes to start (%v)", total, err)
	}
}
