package setup

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/hook"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/setup/settings"
	"github.com/tieout/tieout/internal/tools"
)

//go:embed before-tool.sh
var beforeTool string

// hookSeconds is over the 20 that the binary gives itself, and the 25 that before-tool.sh gives it.
const hookSeconds = 30

func (j *job) claude() error {
	folder := j.folder("CLAUDE_CONFIG_DIR", ".claude")
	script := strings.Replace(beforeTool, "HARMLESS_TOOLS", strings.Join(hook.Harmless("claude"), " | "), 1)
	j.own(filepath.Join(folder, "tieout"), map[string][]byte{"before-tool.sh": []byte(script)})
	skills, err := tools.Skills()
	if err != nil {
		return err
	}
	for _, skill := range skills {
		// The prefix keeps clear of the user's own skills.
		name := strings.TrimSuffix("tieout-"+strings.TrimPrefix(strings.TrimPrefix(skill.Name, "tieout"), "-"), "-")
		j.own(filepath.Join(folder, "skills", name), map[string][]byte{"SKILL.md": []byte(strings.Replace(skill.File, "name: "+skill.Name, "name: "+name, 1))})
	}
	j.advise("Start a new Claude Code session.")
	err = j.edit(filepath.Join(folder, "settings.json"), inJSON(func(document *settings.JSON) error {
		var off bool
		if document.Get([]string{"disableAllHooks"}, &off); off {
			j.advise("settings.json has disableAllHooks, so the guard will not run until you take that out.")
		}
		for event := range strings.FieldsSeq("SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop SubagentStart SubagentStop SessionEnd") {
			if err := j.claudeHook(document, event, j.claudeCommand(event, folder)); err != nil {
				return err
			}
		}
		return nil
	}))
	if err != nil {
		return err
	}
	return j.claudeServer()
}

// claudeCommand is for sh, which is Git Bash on Windows.
func (j *job) claudeCommand(event, folder string) string {
	word := func(path string) string { return "'" + strings.ReplaceAll(filepath.ToSlash(path), "'", `'\''`) + "'" }
	command := word(j.program) + " hook claude"
	if event == "PreToolUse" {
		command = word(filepath.Join(folder, "tieout", "before-tool.sh")) + " " + command
	} else {
		command += " || true" // a Go program that crashes exits with 2, which Claude Code takes for a block
	}
	if j.state != "" {
		command = "TIEOUT_HOME=" + word(j.state) + " " + command
	}
	return command
}

// claudeHook leaves an event with exactly one hook of tieout's, or none. It is told by its
// command, since the binary may have moved and the user may have put it beside hooks of their own.
func (j *job) claudeHook(document *settings.JSON, event, command string) error {
	var groups []struct{ Hooks []struct{ Command string } }
	document.Get([]string{"hooks", event}, &groups)
	wanted := !j.Remove
	for g, group := range slices.Backward(groups) {
		for h, present := range slices.Backward(group.Hooks) {
			at := []string{"hooks", event, strconv.Itoa(g), "hooks", strconv.Itoa(h)}
			switch {
			case !strings.Contains(present.Command, "tieout") && present.Command != command, !strings.Contains(present.Command, " hook claude"):
			case wanted:
				if err := document.Set(append(at, "command"), command); err != nil {
					return err
				}
				wanted = false
			case len(group.Hooks) == 1:
				document.Delete(at[:3])
			default:
				document.Delete(at)
			}
		}
	}
	if !wanted {
		return nil
	}
	type commandHook struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	return document.Append([]string{"hooks", event}, map[string]any{"hooks": []commandHook{{"command", command, hookSeconds}}})
}

// claudeServer registers the MCP server. Claude Code rewrites that file as it runs, so its own command makes the change if it is installed.
func (j *job) claudeServer() error {
	path := filepath.Join(j.folder("CLAUDE_CONFIG_DIR", ""), ".claude.json")
	claude, err := exec.LookPath("claude")
	if err != nil {
		return j.edit(path, inJSON(j.server))
	}
	f, err := readSettings(path)
	if err != nil {
		return err
	}
	var entry json.RawMessage
	var listed bool
	data, err := f.edited(inJSON(func(document *settings.JSON) error {
		at := []string{"mcpServers", "tieout"}
		listed = document.Get(at, new(any))
		err := j.server(document)
		document.Get(at, &entry)
		return err
	}))
	if data == nil {
		return err
	}
	j.steps = append(j.steps, func() (change Change, err error) {
		change = Change{Path: f.path, Action: f.action()}
		if change.Backup, err = f.backUp(); err == nil && listed {
			err = runClaude(claude, "mcp", "remove", "--scope", "user", "tieout")
		}
		if err == nil && !j.Remove {
			var oneLine bytes.Buffer
			_ = json.Compact(&oneLine, entry) // it was just decoded
			err = runClaude(claude, "mcp", "add-json", "--scope", "user", "tieout", oneLine.String())
		}
		return change, err
	})
	return nil
}

func runClaude(program string, arguments ...string) error {
	command := exec.Command(program, arguments...)
	command.Dir = os.TempDir() // so that no project's settings bear on it
	if said, err := command.CombinedOutput(); err != nil {
		return problem.New("host_failed", "claude %s failed (%w): %s", strings.Join(arguments[:2], " "), err, say.Clip(string(said), 300)).
			WithHint("the hooks are as they should be; when claude works again, run this again")
	}
	return nil
}
