package e2e

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/testenv"
)

func (p *project) watchOnce(more ...string) string {
	p.t.Helper()
	stdout, stderr, status := p.run(append([]string{"watch", "--once", "--wait", "0"}, more...)...)
	if status != 0 || stderr != "" {
		p.t.Fatalf("watch --once: exit %d\n%s%s", status, stdout, stderr)
	}
	return stdout
}

func TestWatchOnceSpeaksOnlyOfWhatIsNew(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	unchanged := p.watch("report.docx", "deck.pptx")
	silent := func() {
		t.Helper()
		if said := p.watchOnce("--every", "1d"); said != "" {
			t.Fatalf("it said:\n%s", said)
		}
	}
	silent()
	p.write("model.xlsx", model(3871, 2019))
	said := p.watchOnce()
	staged := p.ok("releases").Releases[0]
	wantText(t, said, "tieout approve "+staged.ID)
	wantChanges(t, staged.Changes, emeaChanges...)
	silent()

	p.write("model.xlsx", model(3900, 2019)[:900])
	wantText(t, p.refused("cut_short", "watch", "--once", "--wait", "0").Message, "model.xlsx")
	if items := p.ok("inbox").Items; len(items) != 2 || items[0].Kind != "watch_failed" || items[1].ID != staged.ID {
		t.Fatalf("the inbox has %+v", items)
	}
	p.write("model.xlsx", model(3871, 2019))
	p.ok("reject", staged.ID, "--yes")
	silent()
	unchanged()

	receipts, _, _ := p.run("watch", "receipts")
	wantText(t, receipts, "runs every 1d", "prepared", "failed", "were rejected as "+staged.ID)
	p.exits(2, "watch")
	p.exits(2, "watch", "--once", "--every", "often")
}

// The test waits for lines of output, never for a time.
func TestWatchGoesOnUntilInterrupted(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot send Ctrl-C to another on Windows")
	}
	p := linkedPack(t)
	c := p.command("watch", "--every", "1s")
	pipe, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Process.Kill() })
	lines := bufio.NewScanner(pipe)
	await := func(words string) string {
		t.Helper()
		for lines.Scan() {
			if _, rest, found := strings.Cut(lines.Text(), words); found {
				return rest
			}
		}
		t.Fatalf("it ended without saying %q", words)
		return ""
	}
	await("Watching")
	p.write("model.xlsx", model(3871, 2019))
	p.ok("approve", await("tieout approve "), "--yes", "--acknowledge")
	if err := c.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	await("Stopped")
	if err := c.Wait(); err != nil {
		t.Fatal(err)
	}
	receipts, _, _ := p.run("watch", "receipts")
	wantText(t, receipts, "No runs are expected", "ended")
}

// The commands are run as a scheduler would run them, with no environment and from another folder.
func TestScheduleLinesWork(t *testing.T) {
	t.Parallel()
	shell, python := testenv.Program(t, "sh"), testenv.Python(t)
	p := linkedPack(t)
	var lines struct {
		Cron   string
		Script string `json:"hermes_script"`
	}
	stdout, _, _ := p.run("watch", "schedule", "--every", "6h", "--json")
	if err := json.Unmarshal([]byte(stdout), &lines); err != nil {
		t.Fatal(err)
	}
	for i, c := range []*exec.Cmd{exec.Command(shell, "-c", strings.TrimPrefix(lines.Cron, "0 */6 * * * ")), exec.Command(python, "-c", lines.Script)} {
		p.write("model.xlsx", model(3871+100*float64(i), 2019))
		c.Dir, c.Env = t.TempDir(), []string{}
		out, err := c.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", c, err, out)
		}
		wantText(t, string(out), "approve "+p.ok("releases").Releases[0].ID)
	}
}
