package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/disk"
)

// hookedKey is a project with one protected file, and a tool call whose second hook can be traced.
type hookedKey struct{ *hooked }

func newHookedKey(t *testing.T) hookedKey {
	t.Helper()
	p := newProject(t, map[string][]byte{crashSource: crashWorkbook(1), ".env": []byte(secret)})
	p.ok("link")
	h := hookedKey{&hooked{project: p, folder: p.dir, away: t.TempDir()}}
	h.putKey()
	return h
}

// putKey is the owner's own save, which the guard takes in at the end of a turn.
func (h hookedKey) putKey() {
	h.t.Helper()
	h.write(".env", []byte(secret))
	if err := os.Chmod(h.path(".env"), 0o600); err != nil {
		h.t.Fatal(err)
	}
	h.send(map[string]any{"hook_event_name": "SessionEnd"})
}

// tracedCall asks decide about each change that the hook after a tool makes in the project.
func (h hookedKey) tracedCall(tool func(), decide func(fileCall) fate) (status int) {
	h.t.Helper()
	h.begin("mcp__other__edit", nil)
	tool()
	event := fmt.Sprintf(`{"hook_event_name": "PostToolUse", "session_id": "chat-1", "cwd": %q, "tool_name": "mcp__other__edit", "tool_use_id": "call-%d"}`, h.dir, h.calls)
	c := h.command("hook", "claude")
	c.Stdin = strings.NewReader(event)
	return trace(h.t, c, func(call fileCall) fate {
		if !strings.Contains(call.path, filepath.Base(h.dir)) {
			return fate{}
		}
		return decide(call)
	})
}

func (h hookedKey) litter() (names []string) {
	for name := range imageOf(h.t, h.dir) {
		if disk.IsScratch(name) {
			names = append(names, name)
		}
	}
	return names
}

func TestAHookKilledWhilePuttingBackLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	h := newHookedKey(t)
	for theirs, tool := range map[string]func(){
		"API_KEY=two\n": func() { h.write(".env", []byte("API_KEY=two\n")) },
		"":              func() { _ = os.Remove(h.path(".env")) },
	} {
		littered := 0
		for step, status := 0, -1; status != 0; step++ {
			calls := 0
			status = h.tracedCall(tool, func(fileCall) fate { calls++; return fate{kill: calls > step} })
			littered += min(len(h.litter()), 1)
			if step%2 == 0 { // either of these clears up
				h.ok("releases")
			} else {
				h.send(map[string]any{"hook_event_name": "SessionEnd"})
			}
			found, _ := os.ReadFile(h.path(".env"))
			if left := h.litter(); left != nil || string(found) != secret && (string(found) != theirs || status == 0) {
				t.Fatalf("killed at step %d: .env holds %q, beside %q", step, found, left)
			}
			if info, err := os.Stat(h.path(".env")); err == nil && info.Mode().Perm() != 0o600 {
				t.Fatalf("killed at step %d: .env has the mode %v", step, info.Mode())
			}
			h.putKey()
		}
		if littered == 0 {
			t.Error("no kill left a temporary file")
		}
	}
}

func TestASaveThatAKilledHookDisplacedComesBack(t *testing.T) {
	needExchange(t)
	t.Parallel()
	h, saved := newHookedKey(t), false
	h.tracedCall(func() { h.write(".env", []byte("the agent's")) }, func(call fileCall) fate {
		if saved {
			return fate{kill: true}
		}
		if saved = call.kind == "exchange"; saved {
			h.write(".env", []byte("the owner's"))
		}
		return fate{}
	})
	h.wantFile(".env", secret)
	h.begin("mcp__other__edit", nil)
	h.wantFile(".env", "the owner's")
	if left := h.litter(); left != nil {
		t.Errorf("%q were left behind", left)
	}
}
