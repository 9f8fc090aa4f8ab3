package hook

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/ops"
)

// hermes is what Hermes sends to a shell hook. The plugin sends the same for
// each of its hooks, and applies the answers that a shell hook cannot give.
type hermes struct {
	Name    string          `json:"hook_event_name"`
	Tool    text            `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
	Session text            `json:"session_id"`
	Folder  text            `json:"cwd"`
	Extra   struct {
		Task          text `json:"task_id"`
		Call          text `json:"tool_call_id"`
		Result        text `json:"result"`
		Status        text `json:"status"`
		Platform      text `json:"platform"`
		UserMessage   text `json:"user_message"`
		FirstTurn     text `json:"is_first_turn"`
		FinalResponse text `json:"final_response"`
		ResponseText  text `json:"response_text"`
		Attempt       text `json:"attempt"`
		Child         text `json:"child_session_id"`
		ChildTask     text `json:"child_subagent_id"`
		ChildRole     text `json:"child_role"`
		ChildGoal     text `json:"child_goal"`
		ChildStatus   text `json:"child_status"`
		ChildSummary  text `json:"child_summary"`
		Milliseconds  text `json:"duration_ms"`
	} `json:"extra"`
}

func (h *hermes) event() ops.Event {
	x := h.Extra
	// A tool that execute_code calls is reported with the task's id alone.
	e := ops.Event{Conversation: first(h.Session, x.Task), Folder: string(h.Folder), Platform: string(x.Platform)}
	switch h.Name {
	case "on_session_start":
		e.Moment = ops.SessionStart
	case "pre_llm_call":
		e.Moment, e.Text, e.FirstTurn = ops.UserTurn, string(x.UserMessage), x.FirstTurn == "true"
	case "pre_tool_call":
		e.Moment = ops.BeforeTool
		h.addTool(&e)
	case "post_tool_call", "transform_tool_result":
		e.Moment = ops.AfterTool
		h.addTool(&e)
	case "pre_verify":
		e.Moment, e.Text, e.CanSendBack = ops.FinalReply, string(x.FinalResponse), x.Attempt == "" || x.Attempt == "0"
	case "transform_llm_output":
		e.Moment, e.Text, e.CanAddFooter = ops.FinalReply, string(x.ResponseText), true
	case "subagent_start":
		e.Moment, e.Subagent = ops.SubagentStart, h.subagent()
	case "subagent_stop":
		e.Moment, e.Subagent = ops.SubagentStop, h.subagent()
	case "on_session_finalize": // on_session_end comes after every turn
		e.Moment = ops.SessionEnd
	}
	return e
}

func (h *hermes) subagent() ops.Subagent {
	x := h.Extra
	milliseconds, _ := strconv.Atoi(string(x.Milliseconds)) // none is zero
	return ops.Subagent{
		ID: string(x.Child), Task: string(x.ChildTask), Role: string(x.ChildRole), Goal: string(x.ChildGoal),
		Status: string(x.ChildStatus), Summary: string(x.ChildSummary), Duration: time.Duration(milliseconds) * time.Millisecond,
	}
}

func (h *hermes) addTool(e *ops.Event) {
	args := arguments(h.Input)
	t := ops.ToolCall{
		ID: string(h.Extra.Call), Name: string(h.Tool), Input: h.Input,
		Result: string(h.Extra.Result), Failed: h.Extra.Status != "" && h.Extra.Status != "ok", NeverRan: h.Extra.Status == "blocked",
	}
	switch t.Name {
	case "terminal":
		t.Kind, t.Script = ops.ShellTool, string(args["command"])
		if dir := string(args["workdir"]); filepath.IsAbs(dir) {
			e.Folder = dir
		} else if dir != "" {
			e.Folder = filepath.Join(e.Folder, dir)
		}
	case "process", "process_manage":
		// What is typed into a live process is most often typed into a shell.
		t.Kind, t.Script = ops.ShellTool, string(args["data"])
	case "execute_code":
		t.Kind, t.Script = ops.CodeTool, string(args["code"])
	case "write_file", "patch":
		t.Kind, t.Paths = ops.FileTool, append(present(args["path"]), patchedFiles(string(args["patch"]))...)
	case "text_to_speech":
		t.Kind, t.Paths = ops.FileTool, present(args["output_path"])
	case "read_file", "search_files":
		t.Kind, t.Paths = ops.ReadingTool, present(args["path"])
	case "web_search", "web_extract", "x_search", "session_search", "vision_analyze", "video_analyze", "read_terminal",
		"browser_navigate", "browser_snapshot", "browser_back", "browser_scroll", "browser_get_images", "browser_vision",
		"skill_view", "skills_list", "todo", "memory", "clarify", "kanban_list", "kanban_show", "project_list",
		"tool_search", "tool_describe":
		t.Kind = ops.ReadingTool
	case "delegate_task":
		t.Kind = ops.DelegatingTool
	default:
		if isOwn(t.Name) {
			t.Kind = ops.OwnTool
		}
	}
	e.Tool = t
}

// patchedFiles returns the files that a patch of several files names.
func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		heading, names, _ := strings.Cut(line, ":")
		if !strings.HasPrefix(heading, "***") || !strings.HasSuffix(heading, "File") {
			continue
		}
		if from, to, moves := strings.Cut(names, "->"); moves && strings.Contains(heading, "Move") {
			files, names = append(files, strings.TrimSpace(from)), to
		}
		files = append(files, strings.TrimSpace(names))
	}
	return files
}

func (h *hermes) answer(e ops.Event, r ops.Response) any {
	switch {
	case r.Block != "":
		return map[string]string{"action": "block", "message": r.Block}
	case r.Ask != "":
		// Hermes remembers "always" by this key, so it must cover this one question and no other.
		return map[string]string{"action": "approve", "message": r.Ask, "rule_key": "tieout:" + r.Ask}
	case e.CanSendBack && len(r.SendBack) > 0:
		return map[string]string{"action": "continue", "message": lines(r.SendBack)}
	case e.CanAddFooter && len(r.Footer) > 0:
		return map[string]string{"replace": e.Text + "\n\n" + lines(r.Footer)}
	case len(r.Notes) > 0 && e.Moment == ops.AfterTool:
		return map[string]string{"replace": withNote(e.Tool.Result, lines(r.Notes))}
	case len(r.Notes) > 0 && e.Moment == ops.UserTurn:
		return map[string]string{"context": lines(r.Notes)}
	}
	return nil
}

// withNote adds to a tool's result. Hermes reads results that are JSON
// objects, so those stay JSON. The note comes first, where no cap cuts it off.
func withNote(result, note string) string {
	rest, isObject := strings.CutPrefix(strings.TrimSpace(result), "{")
	if !isObject || !json.Valid([]byte(result)) {
		return note + "\n\n" + result
	}
	quoted, _ := json.Marshal(note) // a string always encodes
	if strings.TrimSpace(rest) != "}" {
		rest = ", " + rest
	}
	return `{"tieout": ` + string(quoted) + rest
}
