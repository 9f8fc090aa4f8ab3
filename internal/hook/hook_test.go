package hook

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

var events = []struct {
	host, input string
	want        ops.Event
}{
	{
		"hermes", `{"hook_event_name": "pre_tool_call", "tool_name": "patch", "session_id": "", "extra": {"task_id": "t"},
			"tool_input": {"patch": "*** Begin Patch\r\n*** Update File: a b.txt\r\n+*** Add File: no\n***Move File: c -> d\n"}}`,
		ops.Event{Moment: ops.BeforeTool, Conversation: "t", Tool: ops.ToolCall{Name: "patch", Kind: ops.FileTool, Paths: []string{"a b.txt", "c", "d"}}},
	},
	{
		"hermes", `{"hook_event_name": "post_tool_call", "tool_name": "new_tool", "tool_input": null, "extra": {"tool_call_id": 7, "result": {"a":1}, "status": "error"}}`,
		ops.Event{Moment: ops.AfterTool, Tool: ops.ToolCall{ID: "7", Name: "new_tool", Result: `{"a":1}`, Failed: true}},
	},
	{"hermes", `{"hook_event_name": "pre_verify", "extra": {"final_response": "done", "attempt": 1}}`, ops.Event{Moment: ops.FinalReply, Text: "done"}},
	{"hermes", `{"hook_event_name": "on_session_end"}`, ops.Event{}},
	{
		"hermes", `{"hook_event_name": "subagent_stop", "session_id": "s", "extra": {"child_session_id": "c", "child_summary": null, "duration_ms": 1500}}`,
		ops.Event{Moment: ops.SubagentStop, Conversation: "s", Subagent: ops.Subagent{ID: "c", Duration: 1500 * time.Millisecond}},
	},
	{
		"claude", `{"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": "make", "timeout": 5}, "error": "exit 2"}`,
		ops.Event{Moment: ops.AfterTool, Tool: ops.ToolCall{Name: "Bash", Kind: ops.ShellTool, Script: "make", Result: "exit 2", Failed: true}},
	},
	{"claude", `{"hook_event_name": "Stop", "stop_hook_active": true}`, ops.Event{Moment: ops.FinalReply, CanAddFooter: true}},
}

func TestEventsAreRead(t *testing.T) {
	for _, c := range events {
		h, err := read(c.host, strings.NewReader(c.input))
		if err != nil {
			t.Fatal(err)
		}
		got := h.event()
		if got.Tool.Input = nil; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s:\n got %+v\nwant %+v", c.input, got, c.want)
		}
	}
	for _, input := range []string{"", "[]", "{"} {
		if err := Run(t.Context(), &ops.Session{}, "claude", strings.NewReader(input), io.Discard, io.Discard); problem.Code(err) != "bad_input" {
			t.Errorf("%q: got %v", input, err)
		}
	}
}

func TestACrashOrADelayBlocksOnlyWritingInAProject(t *testing.T) {
	project, elsewhere := t.TempDir(), t.TempDir()
	if err := os.MkdirAll(filepath.Join(project, ".tieout", "project"), 0o755); err != nil {
		t.Fatal(err)
	}
	for why, c := range map[string]struct {
		limit  time.Duration
		handle func(context.Context) (ops.Response, error)
	}{
		"has a fault":    {time.Hour, func(context.Context) (ops.Response, error) { panic("oops") }},
		"took more than": {time.Millisecond, func(context.Context) (ops.Response, error) { <-t.Context().Done(); return ops.Response{}, nil }},
	} {
		for _, call := range []struct {
			folder  string
			tool    ops.ToolCall
			blocked bool
		}{
			{project, ops.ToolCall{}, true},
			{project, ops.ToolCall{Kind: ops.ReadingTool}, false},
			{elsewhere, ops.ToolCall{}, false},
			{elsewhere, ops.ToolCall{Kind: ops.ShellTool, Script: `cd "` + project + `" && make`}, true},
		} {
			r, err := withinLimits(t.Context(), c.limit, ops.Event{Moment: ops.BeforeTool, Folder: call.folder, Tool: call.tool}, c.handle)
			if err == nil || strings.Contains(r.Block, why) != call.blocked {
				t.Errorf("%s, %+v: got %+v, %v", why, call, r, err)
			}
		}
	}
}

func FuzzEvents(f *testing.F) {
	for _, c := range events {
		f.Add(c.input)
	}
	f.Add(" {} ")
	f.Fuzz(func(t *testing.T, input string) {
		for _, name := range Hosts() {
			if h, err := read(name, strings.NewReader(input)); err == nil && h.answer(h.event(), ops.Response{}) != nil {
				t.Error("an empty response was answered")
			}
		}
		var object map[string]any
		if noted := withNote(input, `a "note"`); json.Unmarshal([]byte(input), &object) == nil && object != nil && !json.Valid([]byte(noted)) {
			t.Errorf("%q is no longer JSON", noted)
		}
	})
}
