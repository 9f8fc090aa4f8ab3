package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/testenv"
)

// hooked is an agent whose host calls tieout's hooks, in Claude Code's JSON, round real commands.
type hooked struct {
	*project
	// folder is where it works, and away is a folder outside the project.
	folder, away string
	calls        int
}

const secret = "API_KEY=one\n"

// guardedPack is linkedPack with a protected and an ordinary file.
func guardedPack(t *testing.T) *hooked {
	t.Helper()
	testenv.Program(t, "sh")
	p := linkedPack(t)
	p.write(".env", []byte(secret))
	p.write("notes.md", []byte("first\nsecond\n"))
	return &hooked{project: p, folder: p.dir, away: t.TempDir()}
}

// hookAnswer is what Claude Code is told.
type hookAnswer struct {
	Output struct {
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
		Context  string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
	SystemMessage string
}

func (h *hooked) send(event map[string]any) (a hookAnswer) {
	h.t.Helper()
	event["session_id"], event["cwd"] = "chat-1", h.folder
	input, _ := json.Marshal(event)
	var log bytes.Buffer
	c := h.command("hook", "claude")
	c.Dir, c.Stdin, c.Stderr = h.away, bytes.NewReader(input), &log
	out, err := c.Output()
	if err != nil || len(out) > 0 && json.Unmarshal(out, &a) != nil {
		h.t.Errorf("the hook failed: %v\n%s%s", err, out, &log)
	}
	if log.Len() > 0 {
		h.t.Logf("the hook logged: %s", &log)
	}
	return a
}

// toolUse is a call that has begun.
type toolUse struct {
	hookAnswer
	// end tells the hook that the tool has run, and returns what is added to its result.
	end func() string
}

func (h *hooked) begin(tool string, input map[string]any) toolUse {
	h.t.Helper()
	h.calls++
	id := fmt.Sprint("call-", h.calls)
	event := func(name string) hookAnswer {
		return h.send(map[string]any{"hook_event_name": name, "tool_name": tool, "tool_input": input, "tool_use_id": id})
	}
	return toolUse{event("PreToolUse"), func() string { return event("PostToolUse").Output.Context }}
}

// during does something in a call whose text gives nothing away.
func (h *hooked) during(do func()) string {
	h.t.Helper()
	use := h.begin("mcp__other__edit", nil)
	do()
	return use.end()
}

// unseen runs a script in such a call.
func (h *hooked) unseen(script string) string {
	h.t.Helper()
	return h.during(func() { h.shell(script) })
}

// bash runs a command that the guard must let through, and that must succeed.
func (h *hooked) bash(command string) string {
	h.t.Helper()
	use := h.begin("Bash", map[string]any{"command": command})
	if use.Output.Decision != "" {
		h.t.Fatalf("%s: %+v", command, use.Output)
	}
	h.shell(command)
	return use.end()
}

func (h *hooked) shell(script string) string {
	h.t.Helper()
	c := exec.Command("sh", "-ec", script)
	c.Dir = h.folder
	c.Env = append(os.Environ(), "AWAY="+h.away, "GIT_CONFIG_GLOBAL="+filepath.Join(h.away, "gitconfig"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com")
	out, err := c.CombinedOutput()
	if err != nil {
		h.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

type beforeImage struct{ ID, File, Change, Outcome, Author, Call, Proposal, Lost string }

// images returns the before-images, newest first.
func (p *project) images(args ...string) []beforeImage {
	p.t.Helper()
	var out struct {
		Images []beforeImage `json:"before_images"`
	}
	p.into(&out, 0, append([]string{"before-images"}, args...)...)
	return out.Images
}

// wantImages compares all the before-images, in any order, as "file change outcome author".
func (p *project) wantImages(want ...string) {
	p.t.Helper()
	var got []string
	for _, i := range p.images() {
		got = append(got, strings.Join([]string{i.File, i.Change, i.Outcome, i.Author}, " "))
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		p.t.Fatalf("the before-images are\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func (p *project) wantInbox(want ...string) {
	p.t.Helper()
	var got []string
	items := p.ok("inbox").Items
	for _, item := range items {
		got = append(got, item.Kind)
	}
	if !slices.Equal(got, want) {
		p.t.Fatalf("the inbox has %+v, want %v", items, want)
	}
}

// printed returns what a command that succeeds shows a person.
func (p *project) printed(args ...string) string {
	p.t.Helper()
	stdout, stderr, status := p.run(args...)
	if status != 0 {
		p.t.Fatalf("tieout %v: exit %d\n%s", args, status, stderr)
	}
	return stdout
}

func (p *project) wantFile(name, want string) {
	p.t.Helper()
	if got := string(p.read(name)); got != want {
		p.t.Fatalf("%s holds %.80q, want %.80q", name, got, want)
	}
}
