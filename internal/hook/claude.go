package hook

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/ops"
)

// claude is what Claude Code sends to a command hook.
type claude struct {
	Name      string          `json:"hook_event_name"`
	Session   text            `json:"session_id"`
	Folder    text            `json:"cwd"`
	Tool      text            `json:"tool_name"`
	Input     json.RawMessage `json:"tool_input"`
	Call      text            `json:"tool_use_id"`
	Result    text            `json:"tool_response"`
	Error     text            `json:"error"`
	Prompt    text            `json:"prompt"`
	Reply     text            `json:"last_assistant_message"`
	SentBack  text            `json:"stop_hook_active"`
	Agent     text            `json:"agent_id"`
	AgentType text            `json:"agent_type"`
}

func (c *claude) event() ops.Event {
	e := ops.Event{
		Conversation: string(c.Session), Folder: string(c.Folder),
		Subagent: ops.Subagent{ID: string(c.Agent), Role: string(c.AgentType)},
	}
	switch c.Name {
	case "SessionStart":
		e.Moment = ops.SessionStart
	case "UserPromptSubmit":
		e.Moment, e.Text = ops.UserTurn, string(c.Prompt)
	case "PreToolUse":
		e.Moment, e.Tool = ops.BeforeTool, c.tool()
	case "PostToolUse", "PostToolUseFailure":
		e.Moment, e.Tool = ops.AfterTool, c.tool()
	case "Stop":
		e.Moment, e.Text, e.CanSendBack, e.CanAddFooter = ops.FinalReply, string(c.Reply), c.SentBack != "true", true
	case "SubagentStart":
		e.Moment = ops.SubagentStart
	case "SubagentStop":
		e.Moment, e.Subagent.Summary = ops.SubagentStop, string(c.Reply)
	case "SessionEnd":
		e.Moment = ops.SessionEnd
	}
	return e
}

func (c *claude) tool() ops.ToolCall {
	args := arguments(c.Input)
	t := ops.ToolCall{ID: string(c.Call), Name: string(c.Tool), Input: c.Input, Result: first(c.Result, c.Error), Failed: c.Name == "PostToolUseFailure"}
	switch t.Name {
	case "Bash":
		t.Kind, t.Script = ops.ShellTool, string(args["command"])
	case "PowerShell":
		t.Kind, t.Script = ops.CodeTool, string(args["command"])
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		t.Kind, t.Paths = ops.FileTool, present(args["file_path"], args["notebook_path"])
	case "Read", "Grep", "Glob", "LS", "NotebookRead":
		t.Kind, t.Paths = ops.ReadingTool, present(args["file_path"], args["notebook_path"], args["path"])
	case "WebFetch", "WebSearch", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "AskUserQuestion",
		"EnterPlanMode", "ExitPlanMode", "Skill", "ToolSearch", "ListMcpResourcesTool", "ReadMcpResourceTool":
		t.Kind = ops.ReadingTool
	case "Task", "Agent":
		t.Kind, t.Started = ops.DelegatingTool, startedBy(args, arguments(json.RawMessage(c.Result)))
	default:
		if isOwn(t.Name) {
			t.Kind = ops.OwnTool
		}
	}
	return t
}

// startedBy reads a delegating tool's result. Only that joins a sub-agent's id to its task.
func startedBy(args, result map[string]text) ops.Subagent {
	milliseconds, _ := strconv.Atoi(string(result["totalDurationMs"])) // none is zero
	started := ops.Subagent{
		ID: string(result["agentId"]), Role: string(args["subagent_type"]),
		Goal: strings.Join(present(args["description"], args["prompt"]), ": "), Duration: time.Duration(milliseconds) * time.Millisecond,
	}
	if status := string(result["status"]); status != "async_launched" { // that one runs on, or has stopped already
		started.Status = status
	}
	return started
}

// answer never says "allow", which would skip the user's own permission prompt.
func (c *claude) answer(e ops.Event, r ops.Response) any {
	specific := func(fields map[string]string) any {
		fields["hookEventName"] = c.Name
		answer := map[string]any{"hookSpecificOutput": fields}
		if len(r.Alerts) > 0 {
			answer["systemMessage"] = lines(r.Alerts)
		}
		return answer
	}
	switch {
	case r.Block != "":
		return specific(map[string]string{"permissionDecision": "deny", "permissionDecisionReason": r.Block})
	case r.Ask != "":
		return specific(map[string]string{"permissionDecision": "ask", "permissionDecisionReason": r.Ask})
	case e.CanSendBack && len(r.SendBack) > 0:
		return map[string]string{"decision": "block", "reason": lines(r.SendBack)}
	case e.CanAddFooter && len(r.Footer) > 0:
		return map[string]string{"systemMessage": lines(r.Footer)}
	case len(r.Notes) > 0 && e.Moment != ops.FinalReply && e.Moment != ops.SubagentStop && e.Moment != ops.SessionEnd:
		return specific(map[string]string{"additionalContext": lines(r.Notes)})
	}
	return nil
}
