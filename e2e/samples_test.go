package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/sample"
)

func TestOldSamplesGoUnlessSomeoneHasWorkedInThem(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	numbered := func(n int) *project {
		return &project{t: t, home: p.home, dir: filepath.Join(p.home, "samples", fmt.Sprint("board-pack-", n))}
	}
	makeSamples := func(count int) {
		for range count {
			if _, err := ops.MakeSample.Call(t.Context(), &ops.Session{Home: p.home, Role: ops.Agent}, ops.None{}); err != nil {
				t.Fatal(err)
			}
		}
	}
	p.ok("demo") // 1 and 2
	makeSamples(3)
	numbered(3).write("notes.txt", []byte("mine"))
	// Of the work in 4, only a backup is left.
	worked := numbered(4)
	worked.ok("link")
	revised, _, err := sample.Revised()
	if err != nil {
		t.Fatal(err)
	}
	worked.write(sample.WorkbookName, revised.Data)
	report := worked.read(sample.ReportName)
	worked.write(sample.ReportName, append(report, ' '))
	worked.ok("prepare")
	worked.write(sample.ReportName, report)
	for n := 6; n < 15; n++ {
		if err := os.Mkdir(numbered(n).dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	makeSamples(1)

	var left []string
	for n := 1; n <= 16; n++ {
		if _, err := os.Stat(numbered(n).dir); err == nil {
			left = append(left, fmt.Sprint(n))
		}
	}
	states, _ := os.ReadDir(filepath.Join(p.home, "projects"))
	if got := strings.Join(left, " "); got != "3 4 6 7 8 9 10 11 12 13 14 15" || len(states) != 1 {
		t.Errorf("the samples %s are left, and the state of %d", got, len(states))
	}
	worked.ok("inbox")
}
